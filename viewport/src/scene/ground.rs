//! Finds the ground under the feet of characters that play in a level's view.

use engine_core::Bounds;
use engine_core::animation::{GroundHit, GroundRay};
use engine_core::document::RecordId;
use engine_core::level::Hierarchy;
use engine_core::runtime::SpatialIndex;

use super::Scene;

/// It holds no entity between rays, and keeps only the trees over the meshes that they have reached.
#[derive(Default)]
pub struct GroundFinder(SpatialIndex);

impl GroundFinder {
    pub fn cast(
        &mut self,
        ray: GroundRay,
        scene: &Scene,
        hierarchy: &Hierarchy,
        is_ground: impl Fn(RecordId) -> bool,
    ) -> Option<GroundHit> {
        let region: Bounds = [ray.origin, ray.origin + ray.direction * ray.length].into_iter().collect();
        let mut near = scene.touching(&region);
        near.retain(|(id, _)| is_ground(*id));
        for &(id, _) in &near {
            self.0.set(id, scene.look(id).cloned(), hierarchy.world_from_local(id));
        }
        let hit = self.0.cast_ray(ray.origin, ray.direction, ray.length, |_| true);
        for &(id, _) in &near {
            self.0.set(id, None, hierarchy.world_from_local(id));
        }
        let (_, distance, normal) = hit?;
        Some(GroundHit { point: ray.origin + ray.direction * distance, normal })
    }
}
