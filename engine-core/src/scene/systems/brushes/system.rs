//! Runs the steps of an update, and hands out their looks.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::state::Brushes;
use crate::Diagnostic;
use crate::assets::{AssetId, Assets, Catalog};
use crate::document::{Component, Document, RecordId};
use crate::level::{Brush, Hierarchy, Patch};
use crate::scene::{EntityContext, GeometrySystem, LevelContext, Meshes, Use};

impl Brushes {
    /// Those of a whole level, after waiting for their materials. Prefabs count only if they are already filled in.
    pub fn of(document: &Document, hierarchy: &Hierarchy, catalog: Arc<Catalog>) -> Self {
        let mut brushes = Self::default();
        let assets = &mut Assets::new(catalog);
        let mut stale = Vec::from_iter(document.ids());
        while !stale.is_empty() {
            brushes.prepare(&mut LevelContext { document, hierarchy, assets, is_left_out: &|_| false }, &stale);
            let arrived = assets.wait().into_iter().collect();
            stale = brushes.users_of(&arrived, document, assets);
        }
        brushes
    }

    /// Those of `stale` and below them that have a brush or a patch, or had one.
    fn affected(&mut self, level: &LevelContext, stale: &[RecordId]) -> Vec<RecordId> {
        let unsettled = self.frames.unsettled(level, stale);
        let is_ours = |id: &RecordId| {
            let has_one =
                level.document.record(*id).is_some_and(|record| record.has::<Brush>() || record.has::<Patch>());
            has_one || self.brushes.contains_key(id) || self.patches.contains_key(id)
        };
        let mut ids: Vec<_> = stale.iter().copied().chain(unsettled).filter(is_ours).collect();
        ids.sort_unstable_by_key(|id| id.0.as_u128());
        ids.dedup();
        ids
    }
}

impl GeometrySystem for Brushes {
    fn reads(&self) -> &'static [&'static str] {
        &[Brush::NAME, Patch::NAME]
    }

    fn prepare(&mut self, level: &mut LevelContext, stale: &[RecordId]) -> Vec<RecordId> {
        let mut ids = self.affected(level, stale);
        if !ids.is_empty() {
            let frames = self.frames.of(level, &ids);
            let disturbance = self.place(level, &ids, &frames);
            self.place_patches(level.document, &ids, &frames);
            let (reviewed, carved) = self.carve(level, &ids, &disturbance);
            ids.extend(self.dress(reviewed, &carved));
        }
        self.repainted = FxHashSet::default();
        self.shape_revision = level.hierarchy.shape_revision();
        ids
    }

    fn build(&mut self, entity: &mut EntityContext, meshes: &mut Meshes) {
        if let Some(placed) = self.brushes.get(&entity.id) {
            let solid = if placed.brush.role.is_solid() { Use::SOLID } else { Use::empty() };
            if let Some(look) = &placed.dressed.drawn {
                meshes.add(Use::DRAWING | Use::DECALS | solid, look.clone());
            }
            if let Some(look) = &placed.dressed.undrawn {
                meshes.add(Use::EDITING | solid, look.clone());
            }
        }
        if let Some(patch) = self.patches.get(&entity.id) {
            let shown = if patch.is_drawn { Use::DRAWING | Use::DECALS } else { Use::EDITING };
            meshes.add(shown | Use::SOLID, patch.look.clone());
        }
    }

    fn users_of(&mut self, arrived: &FxHashSet<AssetId>, document: &Document, assets: &mut Assets) -> Vec<RecordId> {
        let users = self.materials.reload(arrived, document, assets);
        self.repainted.extend(&users);
        users
    }

    fn finish(&mut self) {
        self.materials.drop_unused();
    }

    fn problems(&self) -> Vec<Diagnostic> {
        self.materials.problems()
    }
}
