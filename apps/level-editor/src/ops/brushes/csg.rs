//! Subtracting, intersecting, merging and hollowing.

use authoring::{EditError, Transaction};
use engine_core::document::RecordId;
use engine_core::level::{Brush, Hierarchy};
use engine_core::solids::{Error, Solid};

use super::create::fill;
use super::looks::{realigned, seen_from_behind};
use super::pieces::{Referred, referred_in};
use super::placed::{PlacedBrush, WorldSolid, refusal};

/// The most pieces that a subtraction may leave of one brush.
const MAX_PIECES: usize = 4096;

/// A brush, and those that are to be taken out of it.
pub struct Carving<'a> {
    pub brush: PlacedBrush,
    pub cutters: Vec<&'a PlacedBrush>,
}

/// The cutter's faces as the walls of its hole in `carved`.
fn as_hole(cutter: &PlacedBrush, carved: &WorldSolid) -> WorldSolid {
    cutter.solid.map(|face| {
        let inner = if cutter.is_cut() { face.data.clone() } else { seen_from_behind(&face.data) };
        inner.as_wall_in(carved)
    })
}

/// Carves for good, and removes the `cutters`. Returns what is left of the carved brushes.
pub fn subtract(
    tx: &mut Transaction,
    hierarchy: &Hierarchy,
    carvings: &[Carving],
    cutters: &[PlacedBrush],
) -> Result<Vec<RecordId>, EditError> {
    let referred = referred_in(tx.document());
    let mut left = Vec::new();
    for Carving { brush, cutters } in carvings {
        let mut pieces = vec![brush.solid.clone()];
        for cutter in cutters {
            let hole = as_hole(cutter, &brush.solid);
            let carved: Result<Vec<_>, _> = pieces.iter().map(|piece| piece.subtract(&hole)).collect();
            pieces = carved.map_err(refusal)?.concat();
            if pieces.len() > MAX_PIECES {
                return Err(EditError(format!("That would break a brush into more than {MAX_PIECES} pieces")));
            }
        }
        left.extend(brush.replace_with(tx, hierarchy, &referred, &pieces)?);
    }
    for cutter in cutters {
        cutter.remove(tx, hierarchy, &referred)?;
    }
    Ok(left)
}

/// Leaves what all of them share.
pub fn intersect(tx: &mut Transaction, hierarchy: &Hierarchy, brushes: &[PlacedBrush]) -> Result<RecordId, EditError> {
    let [first, others @ ..] = brushes else { return Err("Select two or more brushes".into()) };
    let mut shared = first.solid.clone();
    for other in others {
        shared = match shared.intersect(&other.solid) {
            Err(Error::Empty | Error::Flat) => return Err("These brushes have no part in common".into()),
            result => result.map_err(refusal)?,
        };
    }
    combine(tx, hierarchy, first, others, &shared)
}

/// Leaves the smallest convex brush that holds all of them.
pub fn merge(tx: &mut Transaction, hierarchy: &Hierarchy, brushes: &[PlacedBrush]) -> Result<RecordId, EditError> {
    let [first, others @ ..] = brushes else { return Err("Select two or more brushes".into()) };
    if let Some(other) = others.iter().find(|other| other.role != first.role) {
        let reason = format!("Brushes with the roles {:?} and {:?} cannot be merged", first.role, other.role);
        return Err(EditError(reason));
    }
    let hull = Solid::merge(brushes.iter().map(|brush| &brush.solid)).map_err(refusal)?;
    combine(tx, hierarchy, first, others, &realigned(&hull, 1.0))
}

/// What referred to one of the `others` that goes refers to `kept` afterwards.
fn combine(
    tx: &mut Transaction,
    hierarchy: &Hierarchy,
    kept: &PlacedBrush,
    others: &[PlacedBrush],
    solid: &WorldSolid,
) -> Result<RecordId, EditError> {
    kept.write(tx, solid)?;
    let mut referred = referred_in(tx.document());
    let going: Referred = others.iter().filter(|other| other.is_bare).map(|other| other.id).collect();
    if !going.is_disjoint(&referred) {
        tx.replace_ids(&|id| going.contains(&RecordId(id)).then_some(kept.id.0));
        // The references that a prefab supplies are still there.
        referred = referred_in(tx.document());
    }
    for other in others {
        other.remove(tx, hierarchy, &referred)?;
    }
    Ok(kept.id)
}

/// Makes each brush a group of walls.
pub fn hollow(
    tx: &mut Transaction,
    hierarchy: &Hierarchy,
    brushes: &[PlacedBrush],
    thickness: f64,
) -> Result<(), EditError> {
    for brush in brushes {
        let walls = match brush.solid.hollow(thickness) {
            Err(Error::TooThick) => {
                let reason = format!("Walls of {thickness} m, the grid's step, leave no room inside. Halve the grid");
                return Err(EditError(reason));
            }
            result => result.map_err(refusal)?,
        };
        let walls: Vec<_> = walls.iter().map(|wall| realigned(wall, 1.0)).collect();
        let like = tx.document().component::<Brush>(brush.id).unwrap_or_default();
        fill(tx, hierarchy, brush.id, like, &walls)?;
    }
    Ok(())
}
