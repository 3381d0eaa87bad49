//! Rays and overlaps, against the triangles of the scene's collision meshes.

use std::collections::BTreeSet;

use glam::{Affine3A, Vec3};
use rustc_hash::FxHashMap;

use super::shapes::{self, Triangle};
use super::{Entity, Game};
use crate::Bounds;
use crate::document::RecordId;

/// Where a ray first meets a surface.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct RayHit {
    /// The entity that was hit.
    pub entity: Entity,
    /// In the world.
    pub point: Vec3,
    /// Of the triangle, on the ray's side.
    pub normal: Vec3,
    /// From the ray's origin, in metres.
    pub distance: f32,
}

/// Where an entity reaches furthest into a sphere.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Contact {
    /// The entity that touches the sphere.
    pub entity: Entity,
    /// The point of its surface that is nearest to the sphere's centre, in the world.
    pub point: Vec3,
    /// Moving the sphere `depth` along this frees it from that point.
    pub normal: Vec3,
    /// How far inside the sphere's surface the point lies, in metres.
    pub depth: f32,
}

impl Game {
    /// The first surface within `reach` metres, among the entities that `accepts` picks.
    pub fn cast_ray(
        &self,
        origin: Vec3,
        direction: Vec3,
        reach: f32,
        accepts: impl Fn(Entity) -> bool,
    ) -> Option<RayHit> {
        let direction = direction.try_normalize()?;
        let mut solids = self.world.output.solids.borrow_mut();
        let (id, distance, normal) = solids.cast_ray(origin, direction, reach, |id| accepts(self.handle(id)))?;
        Some(RayHit { entity: self.handle(id), point: origin + direction * distance, normal, distance })
    }

    fn visit_near(&self, around: Bounds, accepts: impl Fn(Entity) -> bool, visit: impl FnMut(RecordId, Triangle)) {
        let test_in = |space: &Affine3A| {
            let around = around.transformed(space);
            move |bounds: &Bounds| shapes::boxes_touch(&around, bounds)
        };
        self.world.output.solids.borrow_mut().visit(test_in, |id| accepts(self.handle(id)), visit);
    }

    /// One contact for each entity whose surface is in a sphere, the deepest first.
    pub fn overlap_sphere(&self, center: Vec3, radius: f32, accepts: impl Fn(Entity) -> bool) -> Vec<Contact> {
        let mut deepest = FxHashMap::<RecordId, Contact>::default();
        self.visit_near(Bounds::around(center, Vec3::splat(radius)), accepts, |id, triangle| {
            let point = shapes::nearest_point(center, triangle);
            let depth = radius - point.distance(center);
            if depth > deepest.get(&id).map_or(0.0, |it| it.depth) {
                let normal = (center - point).normalize_or(shapes::normal(triangle));
                deepest.insert(id, Contact { entity: self.handle(id), point, normal, depth });
            }
        });
        let mut contacts: Vec<_> = deepest.into_values().collect();
        contacts.sort_by(|a, b| b.depth.total_cmp(&a.depth).then(a.entity.cmp(&b.entity)));
        contacts
    }

    /// The entities whose surface is in a box: the cube of one metre around the origin, after `world_from_box`.
    pub fn overlap_box(&self, world_from_box: Affine3A, accepts: impl Fn(Entity) -> bool) -> Vec<Entity> {
        let box_from_world = world_from_box.inverse();
        let around = Bounds::around(Vec3::ZERO, Vec3::splat(0.5)).transformed(&world_from_box);
        let touches = |triangle: Triangle| {
            shapes::touches_unit_box(triangle.map(|corner| box_from_world.transform_point3(corner)))
        };
        let mut found = BTreeSet::new();
        self.visit_near(around, accepts, |id, triangle| {
            if !found.contains(&id) && touches(triangle) {
                found.insert(id);
            }
        });
        found.into_iter().map(|id| self.handle(id)).collect()
    }
}
