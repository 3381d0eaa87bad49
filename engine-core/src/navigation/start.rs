//! Where the player begins, on a mesh.

use glam::Vec3;
use navmesh::{NavGraph, Reach, Spot};
use rustc_hash::FxHashSet;

use super::agent_mesh::AgentMesh;
use super::source::entity_of;
use crate::collision::{Colliders, EntityCollider, Geometry};
use crate::document::{Document, Record, RecordId};
use crate::geometry::shapes;
use crate::level::{Hierarchy, PlayerStart};

/// In metres. Ground is looked for this far below a start that is in the air.
const LONGEST_FALL: u16 = 100;

/// Whether [`find_start`] may pick this entity. `player` is the name that the project gives its player.
pub fn may_be_start(record: &Record, player: &str) -> bool {
    record.has::<PlayerStart>() || (!player.is_empty() && record.name() == player)
}

/// Of the entities that [`may_be_start`], the first Player start in the tree, or else the project's player.
pub fn find_start(
    candidates: impl IntoIterator<Item = RecordId>,
    document: &Document,
    hierarchy: &Hierarchy,
) -> Option<RecordId> {
    let candidates = hierarchy.in_tree_order(candidates);
    let is_player_start = |id: &&RecordId| document.record(**id).is_some_and(Record::has::<PlayerStart>);
    candidates.iter().find(is_player_start).or(candidates.first()).copied()
}

/// The spot where one who is put at `point` comes to stand.
pub fn landing_spot(graph: &NavGraph, point: Vec3) -> Option<Spot> {
    let reach = Reach { vertical: 0.5, ..graph.reach() };
    let below = |metres: u16| graph.nearest_within(point - Vec3::Y * f32::from(metres), reach);
    graph.nearest(point).or_else(|| (1..=LONGEST_FALL).find_map(below))
}

/// Whether something static and solid is where the agent's waist would be. `own` are the entities that do not count.
pub(super) fn is_walled_in(mesh: &AgentMesh, colliders: &Colliders, feet: Vec3, own: &[RecordId]) -> bool {
    let waist = feet + Vec3::Y * mesh.agent().height / 2.0;
    let room = mesh.agent().radius.min(mesh.agent().height / 2.0) / 2.0;
    // A solid that holds the point has a face above it.
    let mut above = FxHashSet::default();
    let top = (waist + room).with_y(navmesh::limits::MAX_COORDINATE);
    let is_cut = mesh.builder().any_owned_triangle_in(waist - room, top, &mut |owner, triangle| {
        let id = entity_of(owner);
        if own.contains(&id) {
            return false;
        }
        above.insert(id);
        shapes::nearest_point(waist, triangle).distance(waist) < room
    });
    is_cut || above.into_iter().filter_map(|id| colliders.get(id)).any(|collider| holds(collider, waist))
}

/// Whether a point is inside one of a collider's convex parts. A triangle mesh has no inside.
fn holds(collider: &EntityCollider, point: Vec3) -> bool {
    collider.parts().iter().filter(|part| !matches!(part.shape.geometry(), Geometry::Mesh(_))).any(|part| {
        let local = (collider.world_from_local * part.transform).inverse().transform_point3(point);
        let surface = part.shape.triangles();
        let is_behind = |indices: &[u32; 3]| {
            let triangle = indices.map(|index| surface.vertices[index as usize]);
            shapes::normal(triangle).dot(local - triangle[0]) <= 0.0
        };
        !surface.triangles.is_empty() && surface.triangles.iter().all(is_behind)
    })
}

/// Whether there are triangles under the agent, and all of them face down.
pub(super) fn is_over_reversed_floor(mesh: &AgentMesh, feet: Vec3) -> bool {
    let waist = feet + Vec3::Y * mesh.agent().height / 2.0;
    let bottom = feet - Vec3::Y * f32::from(LONGEST_FALL);
    let mut has_floor = false;
    let has_upward_face = mesh.builder().any_owned_triangle_in(bottom, waist, &mut |_, triangle| {
        let is_below = shapes::ray_meets(waist, Vec3::NEG_Y, triangle).is_some();
        has_floor |= is_below;
        is_below && shapes::normal(triangle).y > 0.0
    });
    has_floor && !has_upward_face
}
