//! Loads a material file, with what it inherits and its textures.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::{Material, Surface};
use crate::Diagnostic;
use crate::assets::{AssetId, AssetKind, AssetRef, Load, Sources};
use crate::document::Document;
use crate::reflect::Fields;

/// A material file with what it inherits, and its textures.
#[derive(Debug)]
#[non_exhaustive]
pub struct LoadedMaterial {
    /// Every field that it or an ancestor sets. [`Material::from_fields`] reads them.
    pub fields: Fields,
    /// What it inherits from, nearest first.
    pub ancestors: Vec<AssetId>,
    /// What a renderer draws it with.
    pub surface: Arc<Surface>,
    /// Faults that did not stop it from loading, such as a missing texture.
    pub warnings: Vec<Diagnostic>,
}

impl Load for LoadedMaterial {
    fn load(path: &Path, sources: &Sources) -> Result<Self, Diagnostic> {
        let catalog = &sources.catalog;
        let loaded = Document::read_or_last_good(path, &super::format(), catalog)?;
        let mut document = loaded.document;
        let mut warnings = loaded.problems;
        let (fields, ancestors) = inherit(&mut document, path, sources, &mut warnings)?;
        let image = |texture: &AssetRef, usage| {
            // A missing texture is no fault where textures are not wanted.
            sources.images.as_ref()?;
            let (image, problem) = match catalog.file(texture.id) {
                Some(file) => sources.texture(&file, usage),
                None => (None, Some(document.missing(texture, catalog))),
            };
            warnings.extend(problem);
            image
        };
        let surface = Material::from_fields(&fields).surface(AssetKind::title(&path.to_string_lossy()), image);
        warnings.dedup();
        Ok(Self { fields, ancestors, surface: Arc::new(surface), warnings })
    }
}

/// Follows `inherits` from the material at `path`. Returns the merged fields, and the ancestors, nearest first.
///
/// `document` is given the paths that its ancestors record, so that it can name their missing textures.
fn inherit(
    document: &mut Document,
    path: &Path,
    sources: &Sources,
    warnings: &mut Vec<Diagnostic>,
) -> Result<(Fields, Vec<AssetId>), Diagnostic> {
    let catalog = &sources.catalog;
    let mut ancestors = Vec::new();
    let (_, mut fields) = Material::own_fields(document);
    let mut parent = parent_of(&fields);
    while parent.is_set() {
        let Some(file) = material_file(&parent, sources) else {
            warnings.push(document.missing(&parent.id.into(), catalog));
            break;
        };
        if ancestors.contains(&parent.id) {
            let file = file.to_string_lossy();
            let cause = format!("what it inherits from goes round in a circle, through {}", AssetKind::title(&file));
            return Err(Diagnostic::error(path, cause));
        }
        ancestors.push(parent.id);
        let (ancestor, stand_ins) = Document::read_used(&file, &super::format(), catalog)?;
        warnings.extend(stand_ins);
        let (_, inherited) = Material::own_fields(&ancestor);
        document.asset_paths.extend(ancestor.asset_paths);
        parent = parent_of(&inherited);
        fields = Material::overridden(&inherited, &fields);
    }
    Ok((fields, ancestors))
}

fn parent_of(fields: &Fields) -> AssetRef {
    fields.read("inherits").unwrap_or_default()
}

/// `None` unless `reference` names a whole material file. A material inside a model cannot be inherited from.
fn material_file(reference: &AssetRef, sources: &Sources) -> Option<PathBuf> {
    let file = sources.catalog.file(reference.id)?;
    let is_material = reference.part.is_none() && sources.catalog.kind_of(reference) == Some(AssetKind::Material);
    is_material.then_some(file)
}
