//! Rays and overlaps, against the triangles of meshes and blockout. A character counts as it stands at rest.

use std::sync::{Arc, Weak};

use glam::{Affine3A, Vec3};
use rustc_hash::{FxHashMap, FxHashSet};

use super::bvh::Bvh;
use super::shapes::{self, Triangle};
use super::{Entity, Game, Look};
use crate::Bounds;
use crate::document::RecordId;
use crate::level::Facing;
use crate::model::Geometry;

#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct RayHit {
    pub entity: Entity,
    pub point: Vec3,
    /// Of the triangle, on the ray's side.
    pub normal: Vec3,
    pub distance: f32,
}

/// Where an entity reaches furthest into a sphere.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Contact {
    pub entity: Entity,
    pub point: Vec3,
    /// Moving the sphere `depth` along this frees it from that point.
    pub normal: Vec3,
    pub depth: f32,
}

/// Trees are built when a query first needs them.
#[derive(Default)]
pub(super) struct SpatialIndex {
    all: FxHashMap<RecordId, (Arc<Look>, Affine3A, Bounds)>,
    tree: Bvh<RecordId>,
    /// Changed since the tree was built, and so looked at one by one.
    loose: FxHashSet<RecordId>,
    meshes: FxHashMap<usize, (Weak<Geometry>, Bvh<usize>)>,
    /// When the others were last dropped.
    meshes_in_use: usize,
}

fn triangle(geometry: &Geometry, number: usize) -> Triangle {
    [0, 1, 2].map(|corner| {
        geometry.positions.get(geometry.indices[number * 3 + corner] as usize).copied().unwrap_or_default()
    })
}

impl SpatialIndex {
    pub fn set(&mut self, id: RecordId, look: Option<&Arc<Look>>, place: Affine3A) {
        let old = match look {
            Some(look) => self.all.insert(id, (look.clone(), place, look.bounds().transformed(&place))),
            None => self.all.remove(&id),
        };
        if old.map(|it| it.2) != self.all.get(&id).map(|it| it.2) {
            self.loose.insert(id);
        }
    }

    /// Visits, in the world, each triangle near a shape. `reaches` gives the shape's test of a box in some space.
    fn visit<F: Fn(&Bounds) -> bool>(
        &mut self,
        reaches: impl Fn(&Affine3A) -> F,
        accepts: impl Fn(RecordId) -> bool,
        mut visit: impl FnMut(RecordId, Triangle),
    ) {
        if self.loose.len() > 64 + self.all.len() / 16 {
            self.tree = Bvh::new(self.all.iter().map(|(id, it)| (it.2, *id)).collect());
            self.loose.clear();
        }
        if self.meshes.len() > self.meshes_in_use * 2 {
            self.meshes.retain(|_, (source, _)| source.strong_count() > 0);
            self.meshes_in_use = self.meshes.len();
        }
        let in_world = reaches(&Affine3A::IDENTITY);
        for id in self.tree.near(&in_world).filter(|id| !self.loose.contains(id)).chain(self.loose.iter().copied()) {
            let Some((look, place, _)) = self.all.get(&id).filter(|it| in_world(&it.2) && accepts(id)) else {
                continue;
            };
            for part in look.figure().parts.iter().filter(|part| part.facing == Facing::Fixed) {
                let (geometry, world_from_part) = (&part.geometry, *place * part.figure_from_part);
                let boxed = || {
                    (0..geometry.triangles())
                        .map(|number| (triangle(geometry, number).into_iter().collect(), number))
                        .collect()
                };
                let (_, tree) = self
                    .meshes
                    .entry(Arc::as_ptr(geometry).addr())
                    .or_insert_with(|| (Arc::downgrade(geometry), Bvh::new(boxed())));
                // A scale of zero leaves no way into the part's space, so then every triangle is tried.
                let own = Some(world_from_part.inverse()).filter(Affine3A::is_finite).map(|it| reaches(&it));
                for number in tree.near(|bounds| own.as_ref().is_none_or(|reaches| reaches(bounds))) {
                    visit(id, triangle(geometry, number).map(|corner| world_from_part.transform_point3(corner)));
                }
            }
        }
    }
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
        let (direction, reach, mut nearest) = (direction.try_normalize()?, &std::cell::Cell::new(reach), None);
        let reaches = |space: &Affine3A| {
            let (origin, direction) = (space.transform_point3(origin), space.transform_vector3(direction));
            move |bounds: &Bounds| shapes::ray_meets_box(origin, direction, reach.get(), bounds)
        };
        self.world.solids.borrow_mut().visit(
            reaches,
            |id| accepts(self.handle(id)),
            |id, triangle| {
                if let Some(distance) = shapes::ray_meets(origin, direction, triangle).filter(|it| *it <= reach.get()) {
                    let normal = shapes::normal(triangle);
                    reach.set(distance);
                    nearest = Some(RayHit {
                        entity: self.handle(id),
                        point: origin + direction * distance,
                        normal: normal * -normal.dot(direction).signum(),
                        distance,
                    });
                }
            },
        );
        nearest
    }

    fn visit_near(&self, around: Bounds, accepts: impl Fn(Entity) -> bool, visit: impl FnMut(RecordId, Triangle)) {
        let reaches = |space: &Affine3A| {
            let around = around.transformed(space);
            move |bounds: &Bounds| shapes::boxes_touch(&around, bounds)
        };
        self.world.solids.borrow_mut().visit(reaches, |id| accepts(self.handle(id)), visit);
    }

    /// One contact for each entity whose surface is in a sphere, the deepest first.
    pub fn overlap_sphere(&self, center: Vec3, radius: f32, accepts: impl Fn(Entity) -> bool) -> Vec<Contact> {
        let mut deepest = FxHashMap::<RecordId, Contact>::default();
        self.visit_near(Bounds::around(center, Vec3::splat(radius)), accepts, |id, triangle| {
            let point = shapes::nearest_point(center, triangle);
            let depth = radius - point.distance(center);
            if depth > deepest.get(&id).map_or(0.0, |it| it.depth) {
                deepest.insert(
                    id,
                    Contact {
                        entity: self.handle(id),
                        point,
                        normal: (center - point).normalize_or(shapes::normal(triangle)),
                        depth,
                    },
                );
            }
        });
        let mut contacts: Vec<_> = deepest.into_values().collect();
        contacts.sort_by(|a, b| b.depth.total_cmp(&a.depth).then(a.entity.cmp(&b.entity)));
        contacts
    }

    /// The entities whose surface is in a box: the cube of one metre around the origin, after `world_from_box`.
    pub fn overlap_box(&self, world_from_box: Affine3A, accepts: impl Fn(Entity) -> bool) -> Vec<Entity> {
        let (box_from_world, mut found) = (world_from_box.inverse(), std::collections::BTreeSet::new());
        self.visit_near(
            Bounds::around(Vec3::ZERO, Vec3::splat(0.5)).transformed(&world_from_box),
            accepts,
            |id, triangle| {
                if !found.contains(&id)
                    && shapes::touches_unit_box(triangle.map(|corner| box_from_world.transform_point3(corner)))
                {
                    found.insert(id);
                }
            },
        );
        found.into_iter().map(|id| self.handle(id)).collect()
    }
}
