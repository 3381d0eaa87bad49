//! Imports a BMFont file.

use std::path::{Path, PathBuf};

use engine_core::assets::{self, AssetId, AssetKind, Catalog, HandleFile};
use engine_core::font::FontData;
use engine_core::image::Image;
use engine_core::{Diagnostic, text};

use super::Plan;

impl Plan {
    /// Plans a BMFont file as a font document, with its pages beside it.
    pub(super) fn add_bmfont(&mut self, file: &Path, target: &Path) -> Result<PathBuf, Diagnostic> {
        let (mut data, warnings) = FontData::read(file)?;
        let target = crate::font::path_for(target);
        let mut paths = Vec::new();
        self.problems.extend(warnings);
        let project = Catalog::empty(assets::find_root(&target).unwrap_or_default());
        for page in &mut data.font.pages {
            let is_image = |found: &PathBuf| text::read_file(found).is_ok_and(|bytes| Image::size_of(&bytes).is_ok());
            let found = page.find(file, &project).filter(is_image);
            page.file = page.file.rsplit(['/', '\\']).next().unwrap_or_default().to_owned();
            let Some(source) = found else {
                self.problems
                    .push(Diagnostic::warning(file, format!("its page {} is missing, or is not an image", page.file)));
                continue;
            };
            let place = target.with_file_name(source.file_name().unwrap_or_default());
            self.copy(&source, &place, None)?;
            if AssetKind::of(&place) == Some(AssetKind::Texture)
                && let Some(copy) = self.copies.get_mut(&place)
            {
                let id = *copy
                    .id
                    .get_or_insert_with(|| HandleFile::of(&place).map_or_else(AssetId::random, |handle| handle.id));
                page.image = id.into();
                page.file.clear();
                paths.extend(project.relative(&place).map(|path| (id, path)));
            }
        }
        let mut document = data.to_document();
        document.asset_paths.extend(paths);
        self.copy(file, &target, Some(document.to_ron().into_bytes()))?;
        Ok(target)
    }
}
