//! Whether the player can stand beside an entity, with nothing solid between them.

use glam::{Affine3A, Vec3, vec3};
use navmesh::{PolygonId, Reachable};
use rustc_hash::FxHashSet;

use super::agent_mesh::AgentMesh;
use crate::Bounds;
use crate::geometry::shapes::{self, Triangle};

/// The places that are tried around a target form a square with this many on a side.
const PLACES_ON_A_SIDE: u8 = 7;
/// The player reaches out from these shares of their height: the knee, the waist and the eye.
const REACHING_HEIGHTS: [f32; 3] = [0.2, 0.55, 0.95];
/// In metres. A hand must get this far into a box, so that a lever's back on a thin wall is not reached through it.
const GRASP: f32 = 0.05;
/// In metres. What is this near to the point that is reached for is not in the way, as a table under a key is not.
const CLEARANCE: f32 = 0.01;

/// One box of what is to be reached.
#[derive(Clone, Copy)]
pub struct Target {
    pub bounds: Bounds,
    pub world_from_local: Affine3A,
}

impl Target {
    /// For an entity with no shape. It rises a little, since such entities are often put just under a floor's surface.
    pub fn at(point: Vec3) -> Self {
        let bounds = Bounds { min: Vec3::ZERO, max: Vec3::Y * 0.25 };
        Self { bounds, world_from_local: Affine3A::from_translation(point) }
    }

    fn in_world(&self) -> Bounds {
        self.bounds.transformed(&self.world_from_local)
    }

    /// The point nearest to `from` of those that are `depth` metres inside the box.
    fn nearest(&self, from: Vec3, depth: f32) -> Vec3 {
        let mut nearest = self.world_from_local.transform_point3(self.bounds.center());
        let offset = from - nearest;
        for axis in Vec3::AXES {
            let half_side = self.world_from_local.transform_vector3(axis * self.bounds.size() * 0.5);
            let (direction, length) = half_side.normalize_and_length();
            let limit = (length - depth).max(0.0);
            nearest += direction * offset.dot(direction).min(limit).max(-limit);
        }
        nearest
    }
}

/// Asks about one marked entity.
pub struct ReachTest<'a> {
    pub mesh: &'a AgentMesh,
    pub reachable: &'a Reachable<'a>,
    /// How far from the player's body a target may be, in metres.
    pub within: f32,
    /// The owners of the pieces that belong to the entity, and so are not in the way.
    pub own: FxHashSet<u128>,
}

impl ReachTest<'_> {
    pub fn reaches(&self, target: &Target) -> bool {
        let agent = self.mesh.agent();
        let bounds = target.in_world();
        let sideways = self.within + agent.radius;
        // Where the feet may be.
        let region = Bounds {
            min: bounds.min - vec3(sideways, self.within + agent.height, sideways),
            max: bounds.max + vec3(sideways, self.within, sideways),
        };
        let mut places = vec![bounds.center()];
        places.extend(lattice(&region));
        self.ground_in(&region).any(|triangle| {
            places.iter().any(|place| {
                let feet = shapes::nearest_point(place.with_y(triangle[0].y), triangle);
                self.is_near(feet, target) && self.is_in_sight(feet, target)
            })
        })
    }

    /// The triangles of the ground that can be reached, whose boxes touch `region`.
    fn ground_in(&self, region: &Bounds) -> impl Iterator<Item = Triangle> {
        let tiles = self.mesh.builder().mesh().tiles().zip(0..);
        let near = tiles.filter(move |(tile, _)| region.touches(&Bounds { min: tile.min, max: tile.max }));
        let triangles = near.flat_map(move |(tile, index)| {
            let is_reached = move |polygon| self.reachable.contains(PolygonId { tile: index, polygon });
            let reached = tile.polygons.iter().zip(0..).filter(move |(_, polygon)| is_reached(*polygon));
            reached.flat_map(|(polygon, _)| tile.surface(polygon))
        });
        triangles.filter(move |&[a, b, c]| region.touches(&Bounds { min: a.min(b).min(c), max: a.max(b).max(c) }))
    }

    /// The body is an upright cylinder.
    fn is_near(&self, feet: Vec3, target: &Target) -> bool {
        let agent = self.mesh.agent();
        let offset = target.nearest(feet + Vec3::Y * agent.height * 0.5, 0.0) - feet;
        let sideways = (offset.with_y(0.0).length() - agent.radius).max(0.0);
        let upright = (offset.y - agent.height).max(-offset.y).max(0.0);
        sideways.hypot(upright) <= self.within
    }

    fn is_in_sight(&self, feet: Vec3, target: &Target) -> bool {
        REACHING_HEIGHTS.iter().any(|share| {
            let from = feet + Vec3::Y * self.mesh.agent().height * *share;
            self.is_clear(from, target.nearest(from, GRASP))
        })
    }

    fn is_clear(&self, from: Vec3, to: Vec3) -> bool {
        let (direction, length) = (to - from).normalize_and_length();
        let mut blocks = |owner: u128, triangle: Triangle| {
            let distance = shapes::ray_meets(from, direction, triangle);
            distance.is_some_and(|distance| distance < length - CLEARANCE) && !self.own.contains(&owner)
        };
        !self.mesh.builder().any_owned_triangle_in(from.min(to), from.max(to), &mut blocks)
    }
}

/// Places that cover a box as seen from above.
fn lattice(region: &Bounds) -> impl Iterator<Item = Vec3> {
    let share = |index: u8| (f32::from(index) + 0.5) / f32::from(PLACES_ON_A_SIDE);
    let row = move |z| (0..PLACES_ON_A_SIDE).map(move |x| region.min + region.size() * vec3(share(x), 0.0, share(z)));
    (0..PLACES_ON_A_SIDE).flat_map(row)
}
