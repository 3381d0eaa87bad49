//! A world's tick. Poses and places are changed where they lie, so that it allocates nothing.
//!
//! An entity goes through the geometry systems only if its meshes depend on its place or on more than its pose.

use std::sync::Arc;

use glam::Affine3A;

use super::world::{Entity, World};
use crate::animation::Animator;
use crate::assets::Assets;
use crate::document::RecordId;
use crate::level::Transform;
use crate::particles;
use crate::scene::Changes;

impl World {
    /// Advances every emitter, and the animators that need no place.
    pub fn tick(&mut self, seconds: f32, assets: &mut Assets) {
        self.play_animators(seconds, assets, |animator| !animator.graph().needs_place());
        let limit =
            particles::limit_for_each(self.emitters.values().map(|emitter| emitter.particles.settings().max_count));
        for (id, emitter) in &mut self.emitters {
            emitter.particles.set_limit(limit);
            emitter.particles.step(seconds.into(), &self.hierarchy.world_from_local(*id));
        }
    }

    /// Advances the animators that `plays` picks, and shows their poses.
    pub fn play_animators(&mut self, seconds: f32, assets: &mut Assets, plays: fn(&Animator) -> bool) {
        self.scene.animation.advance(seconds, plays);
        let unposed = self.show_poses(plays);
        self.scene.animation.move_sockets(&self.document, &mut self.hierarchy, &mut self.moved);
        self.show_moves(unposed, assets);
    }

    /// Returns the animated entities that must be built again to show their poses.
    fn show_poses(&mut self, has_played: fn(&Animator) -> bool) -> Vec<RecordId> {
        let looks = &self.scene.looks;
        let mut unposed = Vec::new();
        for (id, animator) in self.scene.animation.animators().filter(|(_, animator)| has_played(animator)) {
            self.output.changes.insert(Entity { id, epoch: self.output.epoch });
            let (Some(look), Some(record)) = (self.output.drawn.get_mut(&id), self.document.record(id)) else {
                continue;
            };
            if !(looks.shows_only_mesh(record) && Arc::make_mut(look).repose(animator, looks.mask(id))) {
                unposed.push(id);
            }
        }
        unposed
    }

    /// Gives an entity another transform. It shows after [`Self::show_moves`].
    pub fn place(&mut self, id: RecordId, transform: Transform) {
        let Some(record) = self.document.record_mut(id) else { return };
        let old = record.component();
        if old == Some(transform) {
            return;
        }
        transform.write_to(record);
        if old.is_none() {
            self.directory.set(id, Some(record));
        }
        self.hierarchy.set_local(id, transform.parent_from_local(), &mut self.moved);
        self.output.changes.insert(Entity { id, epoch: self.output.epoch });
    }

    /// Brings every cache up to date with the entities in `self.moved`, and builds those in `stale` again.
    pub fn show_moves(&mut self, mut stale: Vec<RecordId>, assets: &mut Assets) {
        let mut moved = std::mem::take(&mut self.moved);
        for (id, before) in moved.drain(..) {
            #[cfg(feature = "navigation")]
            self.navigation.get_mut().reader.note(&[id]);
            if !self.move_whole(id, before) {
                stale.push(id);
            }
        }
        self.moved = moved;
        if !stale.is_empty() {
            let changes = Changes { touched: stale, ..Changes::default() };
            self.scene.update_and_wait(&self.document, &mut self.hierarchy, assets, changes, &mut self.output);
        }
    }

    /// Moves an entity with its meshes as they are, if it can. `before` is where it was in the world.
    fn move_whole(&mut self, id: RecordId, before: Affine3A) -> bool {
        let Some(record) = self.document.record(id) else { return false };
        let world_from_local = self.hierarchy.world_from_local(id);
        // One that was flattened to nothing had no collider, and may have one now.
        let was_flat = !before.is_finite() || before.matrix3.determinant() == 0.0;
        if was_flat || !self.scene.looks.move_whole(id, record, world_from_local) {
            return false;
        }
        #[cfg(feature = "colliders")]
        if self.colliders.get_mut().depends_on_place_of(id) {
            self.scene.looks.log_as_rebuilt(id);
        }
        self.output.solids.get_mut().move_to(id, world_from_local);
        self.output.changes.insert(Entity { id, epoch: self.output.epoch });
        true
    }
}
