//! The one material that each of a system's entities wears, loaded once for all that share it.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::held_assets::HeldAssets;
use crate::Diagnostic;
use crate::assets::{AssetId, AssetRef, Assets};
use crate::document::{Document, RecordId};
use crate::material::Surface;
use crate::scene::EntityContext;

/// A material, and the entities that wear it.
#[derive(Default)]
struct Material {
    takes_texture: bool,
    held: HeldAssets,
    /// `None` while it loads.
    surface: Option<Arc<Surface>>,
    users: FxHashSet<RecordId>,
}

impl Material {
    fn resolve(&mut self, reference: &AssetRef, document: &Document, assets: &mut Assets) {
        // The old handles keep their assets loaded until the new ones are taken.
        let _old = std::mem::take(&mut self.held);
        self.surface = if self.takes_texture {
            self.held.surface_or_texture(reference, document, assets)
        } else {
            self.held.surface(reference, document, assets)
        };
    }
}

#[derive(Default)]
pub struct WornMaterials {
    takes_textures: bool,
    materials: FxHashMap<AssetRef, Material>,
    worn: FxHashMap<RecordId, AssetRef>,
    /// The materials that have lost their last user in this update.
    unused: Vec<AssetRef>,
}

impl WornMaterials {
    /// A texture will do for a material.
    pub fn with_textures() -> Self {
        Self { takes_textures: true, ..Self::default() }
    }

    /// Returns its surface, which is `None` while it loads.
    pub fn put_on(&mut self, entity: &mut EntityContext, reference: &AssetRef) -> Option<Arc<Surface>> {
        self.take_off(entity.id);
        self.worn.insert(entity.id, reference.clone());
        let material = self.materials.entry(reference.clone()).or_insert_with(|| {
            let mut material = Material { takes_texture: self.takes_textures, ..Material::default() };
            material.resolve(reference, entity.document, entity.assets);
            material
        });
        material.users.insert(entity.id);
        material.surface.clone()
    }

    pub fn take_off(&mut self, id: RecordId) {
        let Some(reference) = self.worn.remove(&id) else { return };
        let Some(material) = self.materials.get_mut(&reference) else { return };
        material.users.remove(&id);
        if material.users.is_empty() {
            self.unused.push(reference);
        }
    }

    /// Takes in assets that have arrived or changed. Returns the entities that wear them.
    pub fn reload(&mut self, arrived: &FxHashSet<AssetId>, document: &Document, assets: &mut Assets) -> Vec<RecordId> {
        let mut users = Vec::new();
        for (reference, material) in &mut self.materials {
            if material.held.holds_any(arrived) {
                material.resolve(reference, document, assets);
                users.extend(&material.users);
            }
        }
        users
    }

    /// Call it at the end of an update, so that a material passed between entities is not loaded again.
    pub fn drop_unused(&mut self) {
        for reference in self.unused.drain(..) {
            if self.materials.get(&reference).is_some_and(|material| material.users.is_empty()) {
                self.materials.remove(&reference);
            }
        }
    }

    pub fn problems(&self) -> impl Iterator<Item = Diagnostic> {
        self.materials.values().flat_map(|material| material.held.problems_of(&material.users))
    }
}
