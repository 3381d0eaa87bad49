//! Boxes, ramps and stairs. Plain ones share their geometry, while one with a material has UVs of its own.

use std::sync::Arc;

use glam::Affine3A;
use rustc_hash::{FxHashMap, FxHashSet};

use super::worn::WornMaterials;
use crate::Diagnostic;
use crate::assets::{AssetId, Assets};
use crate::document::{Component, Document, RecordId};
use crate::level::Blockout;
use crate::scene::{EntityContext, GeometrySystem, Look, Meshes, Use};

/// An entity's last look, and what that was made from.
struct Textured {
    blockout: Blockout,
    texture_from_local: Affine3A,
    /// `None` until its material has loaded, and again when that changes.
    look: Option<Arc<Look>>,
}

#[derive(Default)]
pub struct BlockoutSystem {
    materials: WornMaterials,
    textured: FxHashMap<RecordId, Textured>,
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
        let surface = self.materials.put_on(entity, &blockout.material);
        let look = surface.map(|surface| Look::of(blockout.textured(surface, &texture_from_local)));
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
            return meshes.add(Use::DRAWING | Use::DECALS | Use::SOLID, plain);
        }
        let drawn = self.textured_look(entity, &blockout).unwrap_or_else(|| plain.clone());
        meshes.add(Use::DRAWING | Use::DECALS, drawn);
        // Rays need no UVs, so they share one tree of triangles for each shape.
        meshes.add(Use::SOLID, plain);
    }

    fn forget(&mut self, id: RecordId) {
        if self.textured.remove(&id).is_some() {
            self.materials.take_off(id);
        }
    }

    fn users_of(&mut self, arrived: &FxHashSet<AssetId>, document: &Document, assets: &mut Assets) -> Vec<RecordId> {
        let users = self.materials.reload(arrived, document, assets);
        for id in &users {
            self.textured.entry(*id).and_modify(|textured| textured.look = None);
        }
        users
    }

    fn finish(&mut self) {
        self.materials.drop_unused();
    }

    fn problems(&self) -> Vec<Diagnostic> {
        self.materials.problems().collect()
    }
}
