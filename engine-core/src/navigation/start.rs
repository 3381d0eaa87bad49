//! Where the player begins, on a mesh.

use glam::Vec3;
use navmesh::{NavGraph, Reach, Spot};

use crate::document::{Document, Record, RecordId};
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
