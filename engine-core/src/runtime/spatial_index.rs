//! Finds the triangles near a shape, among a level's collision meshes.

use std::cell::Cell;
use std::sync::{Arc, Weak};

use glam::{Affine3A, Vec3};
use rustc_hash::{FxHashMap, FxHashSet};

use super::shapes::{self, Triangle};
use crate::Bounds;
use crate::document::RecordId;
use crate::geometry::Bvh;
use crate::level::Facing;
use crate::model::Geometry;
use crate::scene::Look;

struct Solid {
    look: Arc<Look>,
    world_from_local: Affine3A,
    /// In the world.
    bounds: Bounds,
}

/// The trees over the triangles of each geometry that a query has reached.
#[derive(Default)]
struct TriangleTrees {
    /// By the geometry's address, which the weak pointer keeps from being reused.
    trees: FxHashMap<usize, (Weak<Geometry>, Bvh<usize>)>,
    /// How many were left when those of freed geometry were last dropped.
    in_use: usize,
}

impl TriangleTrees {
    fn of(&mut self, geometry: &Arc<Geometry>) -> &Bvh<usize> {
        let (_, tree) = self.trees.entry(Arc::as_ptr(geometry).addr()).or_insert_with(|| {
            let boxed = |number| (triangle(geometry, number).into_iter().collect(), number);
            (Arc::downgrade(geometry), Bvh::new((0..geometry.triangles()).map(boxed).collect()))
        });
        tree
    }

    fn drop_unused(&mut self) {
        if self.trees.len() > self.in_use * 2 {
            self.trees.retain(|_, (geometry, _)| geometry.strong_count() > 0);
            self.in_use = self.trees.len();
        }
    }
}

fn triangle(geometry: &Geometry, number: usize) -> Triangle {
    [0, 1, 2].map(|corner| {
        let vertex = geometry.indices[number * 3 + corner] as usize;
        geometry.positions.get(vertex).copied().unwrap_or_default()
    })
}

/// Trees are built when a query first needs them.
#[derive(Default)]
pub struct SpatialIndex {
    solids: FxHashMap<RecordId, Solid>,
    tree: Bvh<RecordId>,
    /// Changed since the tree was built, and so looked at one by one.
    loose: FxHashSet<RecordId>,
    triangles: TriangleTrees,
    /// What the tree was last built from. It is kept for its memory.
    boxed: Vec<(Bounds, RecordId)>,
}

impl SpatialIndex {
    pub(super) fn reserve(&mut self, entities: usize) {
        self.solids.reserve(entities);
        self.loose.reserve(entities);
    }

    /// Adds an entity, changes it, or with no look takes it out.
    pub fn set(&mut self, id: RecordId, look: Option<Arc<Look>>, world_from_local: Affine3A) {
        let bounds = look.as_ref().map(|look| look.bounds().transformed(&world_from_local));
        let old = match look.zip(bounds) {
            Some((look, bounds)) => self.solids.insert(id, Solid { look, world_from_local, bounds }),
            None => self.solids.remove(&id),
        };
        if old.map(|old| old.bounds) != bounds {
            self.loose.insert(id);
        }
    }

    pub(super) fn move_to(&mut self, id: RecordId, world_from_local: Affine3A) {
        if let Some(solid) = self.solids.get_mut(&id) {
            solid.world_from_local = world_from_local;
            solid.bounds = solid.look.bounds().transformed(&world_from_local);
            self.loose.insert(id);
        }
    }

    fn rebuild_if_worn(&mut self) {
        if self.loose.len() > 64 + self.solids.len() / 16 {
            self.boxed.clear();
            self.boxed.extend(self.solids.iter().map(|(id, solid)| (solid.bounds, *id)));
            self.tree.rebuild(&mut self.boxed);
            self.loose.clear();
        }
    }

    /// The first entity that a ray meets, how far away, and the normal on the ray's side. `direction` has length 1.
    pub fn cast_ray(
        &mut self,
        origin: Vec3,
        direction: Vec3,
        reach: f32,
        accepts: impl Fn(RecordId) -> bool,
    ) -> Option<(RecordId, f32, Vec3)> {
        // Each hit shortens the ray, so that what lies behind it is passed over.
        let reach = &Cell::new(reach);
        let test_in = |space: &Affine3A| {
            let origin = space.transform_point3(origin);
            let direction = space.transform_vector3(direction);
            move |bounds: &Bounds| shapes::ray_meets_box(origin, direction, reach.get(), bounds)
        };
        let mut nearest = None;
        self.visit(test_in, accepts, |id, triangle| {
            if let Some(distance) = shapes::ray_meets(origin, direction, triangle)
                && distance <= reach.get()
            {
                reach.set(distance);
                let normal = shapes::normal(triangle);
                nearest = Some((id, distance, normal * -normal.dot(direction).signum()));
            }
        });
        nearest
    }

    /// Visits each triangle near a shape, in the world.
    ///
    /// `test_in` is given the transform from the world to some space. It returns a test of whether the shape reaches a
    /// box in that space.
    pub(super) fn visit<F: Fn(&Bounds) -> bool>(
        &mut self,
        test_in: impl Fn(&Affine3A) -> F,
        accepts: impl Fn(RecordId) -> bool,
        mut visit: impl FnMut(RecordId, Triangle),
    ) {
        self.rebuild_if_worn();
        self.triangles.drop_unused();
        let reaches_in_world = test_in(&Affine3A::IDENTITY);
        let unchanged = self.tree.near(&reaches_in_world).filter(|id| !self.loose.contains(id));
        for id in unchanged.chain(self.loose.iter().copied()) {
            let Some(solid) = self.solids.get(&id) else { continue };
            if !reaches_in_world(&solid.bounds) || !accepts(id) {
                continue;
            }
            for part in solid.look.figure().parts.iter().filter(|part| part.facing == Facing::Fixed) {
                let world_from_part = solid.world_from_local * part.figure_from_part;
                // A scale of zero leaves no way into the part's space, so then every triangle is tried.
                let part_from_world = Some(world_from_part.inverse()).filter(Affine3A::is_finite);
                let reaches_in_part = part_from_world.as_ref().map(&test_in);
                let reaches = |bounds: &Bounds| reaches_in_part.as_ref().is_none_or(|reaches| reaches(bounds));
                for number in self.triangles.of(&part.geometry).near(reaches) {
                    visit(id, triangle(&part.geometry, number).map(|corner| world_from_part.transform_point3(corner)));
                }
            }
        }
    }
}
