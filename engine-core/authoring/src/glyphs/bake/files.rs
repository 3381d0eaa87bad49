//! The files that a bake reads.

use std::path::{Path, PathBuf};

use engine_core::assets::{AssetRef, Catalog};
use engine_core::font::Bake;
use engine_core::{Diagnostic, text};

use super::{looks, typeface};

pub struct Files<'a> {
    pub catalog: &'a Catalog,
    /// The font that is baked, to name in diagnostics.
    pub font: &'a Path,
}

impl Files<'_> {
    pub fn read(&self, asset: &AssetRef) -> Result<(PathBuf, Vec<u8>), Diagnostic> {
        let missing = || Diagnostic::error(self.font, "a typeface, icon or texture is missing; choose one");
        let file = self.catalog.file(asset.id).ok_or_else(missing)?;
        let bytes = text::read_file(&file)?;
        Ok((file, bytes))
    }

    /// The main typeface and then its fallbacks, unpacked.
    pub fn typefaces(&self, settings: &Bake) -> Result<Vec<(PathBuf, Vec<u8>)>, Diagnostic> {
        let fallbacks = settings.fallbacks.iter().filter(|fallback| fallback.is_set());
        let mut all = Vec::new();
        for asset in std::iter::once(&settings.typeface).chain(fallbacks) {
            let (file, bytes) = self.read(asset)?;
            let bytes = typeface::unpacked(bytes).map_err(|cause| Diagnostic::error(&file, cause))?;
            all.push((file, bytes));
        }
        Ok(all)
    }
}

/// The typeface, its fallbacks and those of the styles.
pub fn typefaces_of(settings: &Bake) -> Vec<&AssetRef> {
    let mut typefaces = vec![&settings.typeface];
    typefaces.extend(&settings.fallbacks);
    typefaces.extend(settings.styles.iter().map(|style| &style.typeface));
    typefaces.retain(|typeface| typeface.is_set());
    typefaces
}

/// What a bake reads, as paths from the project's root. A string table may be given by its folder.
pub fn inputs(settings: &Bake, catalog: &Catalog) -> Vec<String> {
    let mut assets: Vec<_> = typefaces_of(settings).into_iter().cloned().collect();
    assets.extend(settings.icons.iter().map(|icon| icon.image.clone()));
    assets.extend(looks::textures(settings));
    let mut paths: Vec<_> = assets.iter().filter_map(|asset| catalog.relative(&catalog.file(asset.id)?)).collect();
    paths.push(settings.text_file.clone());
    paths.extend(settings.strings.iter().cloned());
    paths.retain(|path| !path.is_empty());
    paths.sort();
    paths.dedup();
    paths
}
