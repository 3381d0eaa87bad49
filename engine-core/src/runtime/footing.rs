//! Tells animators where their characters are, and what ground is under their feet.

use super::Game;
use crate::animation::{Animator, GroundHit, GroundRay};
use crate::document::RecordId;
use crate::scene::AnimationSystem;

impl Game {
    /// Plays the animators that need their place. It comes after physics, or their feet and targets would lag a tick.
    pub(super) fn tick_placed_animators(&mut self, seconds: f32) {
        let mut ids = std::mem::take(&mut self.world.placed_animators);
        ids.clear();
        ids.extend(self.world.scene.animation.placed_animators().map(|(id, _)| id));
        for &id in &ids {
            self.surround(id);
        }
        if !ids.is_empty() {
            self.world.play_animators(seconds, &mut self.assets, |animator| animator.graph().needs_place());
        }
        self.world.placed_animators = ids;
    }

    fn animator_of(&mut self, id: RecordId) -> Option<&mut Animator> {
        self.world.scene.animation.animator(id)
    }

    fn surround(&mut self, id: RecordId) -> Option<()> {
        let place = self.world.hierarchy.world_from_local(id);
        let animator = self.animator_of(id)?;
        animator.set_place(place);
        let count = animator.ground_rays().len();
        let is_standing = count > 0 && !self.is_in_air(id);
        for number in 0..count {
            let ray = self.animator_of(id)?.ground_rays().nth(number)?;
            let hit = if is_standing { self.ground_under(id, ray) } else { None };
            self.animator_of(id)?.set_ground(number, hit);
        }
        Some(())
    }

    /// The surfaces come first, so that feet stand on stairs that are walked as a ramp.
    fn ground_under(&self, id: RecordId, ray: GroundRay) -> Option<GroundHit> {
        let world = &self.world;
        let is_ground = |other| AnimationSystem::is_ground(&world.document, &world.hierarchy, other, id);
        match self.cast_ray(ray.origin, ray.direction, ray.length, |entity| is_ground(entity.id)) {
            Some(hit) => Some(GroundHit { point: hit.point, normal: hit.normal }),
            None => self.collider_under(id, ray),
        }
    }
}

#[cfg(feature = "physics")]
impl Game {
    /// The entity with a `Character` that an animated one is, or lies below.
    fn walker_of(&self, id: RecordId) -> Option<super::Entity> {
        self.world.hierarchy.lineage(id).map(|id| self.handle(id)).find(|entity| self.is_character(*entity))
    }

    fn is_in_air(&self, id: RecordId) -> bool {
        self.walker_of(id).is_some_and(|walker| self.ground(walker).is_none())
    }

    /// For a floor that is only a collider.
    fn collider_under(&self, id: RecordId, ray: GroundRay) -> Option<GroundHit> {
        let own = self.walker_of(id).unwrap_or(self.handle(id));
        let hit = self.cast_sphere(ray.origin, ray.direction, 0.0, ray.length, Some(own))?;
        let is_ground = AnimationSystem::is_ground(&self.world.document, &self.world.hierarchy, hit.entity.id, id);
        let point = ray.origin + ray.direction * hit.distance;
        (is_ground && hit.distance > 0.0).then_some(GroundHit { point, normal: hit.normal })
    }
}

#[cfg(not(feature = "physics"))]
impl Game {
    fn is_in_air(&self, _: RecordId) -> bool {
        false
    }

    fn collider_under(&self, _: RecordId, _: GroundRay) -> Option<GroundHit> {
        None
    }
}
