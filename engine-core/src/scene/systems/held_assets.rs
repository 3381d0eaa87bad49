//! Loads the models and materials of a look, keeps them loaded, and notes what is wrong with them.

use std::sync::{Arc, LazyLock};

use glam::{Vec3, Vec4, vec4};
use rustc_hash::FxHashSet;

use crate::Diagnostic;
use crate::assets::{Asset, AssetId, AssetKind, AssetRef, Assets};
use crate::document::{Document, RecordId};
use crate::image::Image;
use crate::material::{Alpha, LoadedMaterial, Map, Surface};
use crate::model::{Figure, Model, Shape};
use crate::scene::fault_of;

#[derive(Default)]
pub struct HeldAssets {
    models: Vec<Asset<Model>>,
    materials: Vec<Asset<LoadedMaterial>>,
    images: Vec<Asset<Arc<Image>>>,
    problems: Vec<Diagnostic>,
}

impl HeldAssets {
    pub fn holds_any(&self, ids: &FxHashSet<AssetId>) -> bool {
        let held = self.models.iter().map(Asset::id).chain(self.materials.iter().map(Asset::id));
        held.chain(self.images.iter().map(Asset::id)).any(|id| ids.contains(&id))
    }

    /// Each fault, as one of the first of `users`.
    pub fn problems_of(&self, users: &FxHashSet<RecordId>) -> impl Iterator<Item = Diagnostic> {
        let record = if self.problems.is_empty() { None } else { users.iter().min().copied() };
        self.problems.iter().map(move |problem| Diagnostic { record, ..problem.clone() })
    }

    /// `None` if it is not set, and while it loads.
    pub fn surface(&mut self, reference: &AssetRef, document: &Document, assets: &mut Assets) -> Option<Arc<Surface>> {
        if !reference.is_set() {
            return None;
        }
        let placeholder = &PLACEHOLDER.slots[0];
        if assets.catalog().entry(reference.id).is_some_and(|entry| entry.kind == AssetKind::Model) {
            let find = |model: &Model| model.surface(reference).cloned();
            return self.part_of_model(reference, document, assets, find, placeholder);
        }
        let asset = self.materials.push_mut(assets.load(reference.id));
        let fault = fault_of(asset, reference, document, assets);
        self.problems.extend(fault.clone());
        let is_in_project = assets.catalog().entry(reference.id).is_some();
        match asset.get() {
            Some(material) if is_in_project => {
                self.problems.extend(material.warnings.iter().cloned());
                Some(material.surface.clone())
            }
            _ => fault.map(|_| placeholder.clone()),
        }
    }

    /// As [`Self::surface`], but a texture will do. It becomes a matt surface, with holes where it is clear.
    pub fn surface_or_texture(
        &mut self,
        reference: &AssetRef,
        document: &Document,
        assets: &mut Assets,
    ) -> Option<Arc<Surface>> {
        let texture = assets.catalog().entry(reference.id).filter(|entry| entry.kind == AssetKind::Texture);
        let Some(name) = texture.map(|entry| AssetKind::title(&entry.path).to_owned()) else {
            return self.surface(reference, document, assets);
        };
        let asset = self.images.push_mut(assets.load(reference.id));
        self.problems.extend(asset.problem());
        let Some(image) = asset.get() else { return asset.problem().map(|_| PLACEHOLDER.slots[0].clone()) };
        let has_holes = image.byte_pixels().iter().any(|[.., alpha]| *alpha < 128);
        Some(Arc::new(Surface {
            name,
            base_color: Vec4::ONE,
            base_color_map: Some(Map::new(Arc::clone(&image))),
            roughness: 0.9,
            alpha: if has_holes { Alpha::CutOut(0.5) } else { Alpha::Opaque },
            ..Surface::default()
        }))
    }

    /// The figure or the surface that `reference` names in a model. `None` while the model loads.
    pub fn part_of_model<T>(
        &mut self,
        reference: &AssetRef,
        document: &Document,
        assets: &mut Assets,
        find: impl FnOnce(&Model) -> Option<Arc<T>>,
        placeholder: &Arc<T>,
    ) -> Option<Arc<T>> {
        let asset = self.models.push_mut(assets.load(reference.id));
        let fault = fault_of(asset, reference, document, assets);
        self.problems.extend(fault.clone());
        let is_in_project = assets.catalog().entry(reference.id).is_some();
        let model = match asset.get() {
            Some(model) if is_in_project => model,
            _ => return fault.map(|_| placeholder.clone()),
        };
        self.problems.extend(model.warnings.iter().cloned());
        let found = find(&model);
        if found.is_none() {
            self.problems.push(document.missing(reference, assets.catalog()));
        }
        Some(found.unwrap_or_else(|| placeholder.clone()))
    }
}

/// A magenta cube, for what is missing or broken.
pub static PLACEHOLDER: LazyLock<Arc<Figure>> = LazyLock::new(|| {
    let surface =
        Surface { base_color: vec4(0.8, 0.02, 0.6, 1.0), emission: Vec3::new(0.2, 0.0, 0.15), ..Surface::default() };
    Arc::new(Figure::single(Shape::Cube.geometry(), surface))
});
