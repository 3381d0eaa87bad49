use std::path::Path;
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
    /// Every field that it or an ancestor sets.
    pub fields: Fields,
    /// What it inherits from, nearest first.
    pub ancestors: Vec<AssetId>,
    pub surface: Arc<Surface>,
    /// Faults that did not stop it from loading, such as a missing texture.
    pub warnings: Vec<Diagnostic>,
}

impl Load for LoadedMaterial {
    fn load(path: &Path, sources: &Sources) -> Result<Self, Diagnostic> {
        let (catalog, loaded) = (&sources.catalog, Document::read_in(path, &super::format(), &sources.catalog)?);
        let (mut document, mut warnings, mut ancestors) = (loaded.document, loaded.problems, Vec::new());
        let mut fields = Material::own_fields(&document).1;
        let mut parent = fields.read::<AssetRef>("inherits").unwrap_or_default();
        while parent.is_set() {
            let file = catalog
                .file(parent.id)
                .filter(|_| parent.part.is_none() && catalog.kind_of(&parent) == Some(AssetKind::Material));
            let Some(file) = file else {
                warnings.push(document.missing(&parent.id.into(), catalog));
                break;
            };
            if ancestors.contains(&parent.id) {
                return Err(Diagnostic::error(
                    path,
                    format!(
                        "what it inherits from goes round in a circle, through {}",
                        AssetKind::title(&file.to_string_lossy())
                    ),
                ));
            }
            ancestors.push(parent.id);
            let mut above = Document::read_from(sources.files(), &file, &super::format())?.document;
            warnings.extend(above.use_stand_ins(&file, catalog));
            let inherited = Material::own_fields(&above).1;
            document.asset_paths.extend(above.asset_paths);
            (parent, fields) =
                (inherited.read("inherits").unwrap_or_default(), Material::overridden(&inherited, &fields));
        }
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
        let surface =
            Arc::new(Material::from_fields(&fields).surface(AssetKind::title(&path.to_string_lossy()), image));
        warnings.dedup();
        Ok(Self { fields, ancestors, surface, warnings })
    }
}
