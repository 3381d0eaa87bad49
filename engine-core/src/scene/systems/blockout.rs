//! Boxes, ramps and stairs. Plain ones share their geometry, while one with a material has UVs of its own.

use std::sync::Arc;

use glam::Affine3A;
use rustc_hash::{FxHashMap, FxHashSet};

use super::held_assets::HeldAssets;
use crate::Diagnostic;
use crate::assets::{AssetId, AssetRef, Assets};
use crate::document::{Component, Document, RecordId};
use crate::level::Blockout;
use crate::material::Surface;
use crate::scene::{EntityContext, GeometrySystem, Look, Meshes, Use};

/// A material, and the entities that wear it.
#[derive(Default)]
struct Material {
    held: HeldAssets,
    /// `None` while it loads.
    surface: Option<Arc<Surface>>,
    users: FxHashSet<RecordId>,
}

impl Material {
    fn resolve(&mut self, reference: &AssetRef, document: &Document, assets: &mut Assets) {
        // The old handles keep their assets loaded until the new ones are taken.
        let _old = std::mem::take(&mut self.held);
        self.surface = self.held.surface(reference, document, assets);
    }
}

/// An entity's last look, and what that was made from.
struct Textured {
    blockout: Blockout,
    texture_from_local: Affine3A,
    /// `None` until its material has loaded, and again when that changes.
    look: Option<Arc<Look>>,
}

#[derive(Default)]
pub struct BlockoutSystem {
    materials: FxHashMap<AssetRef, Material>,
    textured: FxHashMap<RecordId, Textured>,
    /// The materials that have lost their last user in this update.
    unused: Vec<AssetRef>,
}

impl BlockoutSystem {
    /// `None` while its material loads.
    fn textured_look(&mut self, entity: &mut EntityContext, blockout: &Blockout) -> Option<Arc<Look>> {
        let texture_from_local = blockout.texture_from_local(&entity.world_from_local());
        if let Some(last) = self.textured.get(&entity.id)
            && last.blockout == *blockout
            && last.texture_from_local == texture_from_local
            && last.look.is_some()
        {
            return last.look.clone();
        }
        self.forget(entity.id);
        let material = self.materials.entry(blockout.material.clone()).or_insert_with(|| {
            let mut material = Material::default();
            material.resolve(&blockout.material, entity.document, entity.assets);
            material
        });
        material.users.insert(entity.id);
        let look = material.surface.clone().map(|surface| Look::of(blockout.textured(surface, &texture_from_local)));
        self.textured
            .insert(entity.id, Textured { blockout: blockout.clone(), texture_from_local, look: look.clone() });
        look
    }
}

impl GeometrySystem for BlockoutSystem {
    fn reads(&self) -> &'static [&'static str] {
        &[Blockout::NAME]
    }

    fn build(&mut self, entity: &mut EntityContext, meshes: &mut Meshes) {
        let Some(blockout) = entity.component::<Blockout>() else { return self.forget(entity.id) };
        let plain = Look::of(blockout.figure());
        if !blockout.material.is_set() {
            self.forget(entity.id);
            return meshes.add(Use::DRAWING | Use::SOLID, plain);
        }
        meshes.add(Use::DRAWING, self.textured_look(entity, &blockout).unwrap_or_else(|| plain.clone()));
        // Rays need no UVs, so they share one tree of triangles for each shape.
        meshes.add(Use::SOLID, plain);
    }

    fn forget(&mut self, id: RecordId) {
        let Some(Textured { blockout, .. }) = self.textured.remove(&id) else { return };
        let Some(material) = self.materials.get_mut(&blockout.material) else { return };
        material.users.remove(&id);
        if material.users.is_empty() {
            self.unused.push(blockout.material);
        }
    }

    fn users_of(&mut self, arrived: &FxHashSet<AssetId>, document: &Document, assets: &mut Assets) -> Vec<RecordId> {
        let mut users = Vec::new();
        for (reference, material) in &mut self.materials {
            if material.held.holds_any(arrived) {
                material.resolve(reference, document, assets);
                users.extend(&material.users);
            }
        }
        for id in &users {
            self.textured.entry(*id).and_modify(|textured| textured.look = None);
        }
        users
    }

    fn finish(&mut self) {
        for reference in self.unused.drain(..) {
            if self.materials.get(&reference).is_some_and(|material| material.users.is_empty()) {
                self.materials.remove(&reference);
            }
        }
    }

    fn problems(&self) -> Vec<Diagnostic> {
        self.materials.values().flat_map(|material| material.held.problems_of(&material.users)).collect()
    }
}
