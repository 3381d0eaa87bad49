//! Live cuts, and where in the tree one has to be to carve what it is meant to.

use authoring::{EditError, Transaction};
use engine_core::document::{Document, RecordId};
use engine_core::level::{Brush, BrushRole, Hierarchy, Prefab, Transform};
use glam::DAffine3;

use super::looks::seen_from_behind;
use super::pieces::{referred_in, remove_emptied_groups};
use super::placed::{PlacedBrush, with_solid};
use crate::ops::{Spot, arrange};

/// The innermost group that holds all of `brushes` and `accepts` a cut. A prefab instance is never entered.
pub fn group_around(
    document: &Document,
    hierarchy: &Hierarchy,
    brushes: &[RecordId],
    accepts: impl Fn(RecordId) -> bool,
) -> Option<RecordId> {
    let is_own = |id| document.record(id).is_some_and(|record| record.instance().is_none() && !record.has::<Prefab>());
    let holds_all = |group| brushes.iter().all(|id| hierarchy.lineage(*id).skip(1).any(|above| above == group));
    let mut groups = hierarchy.lineage(*brushes.first()?).skip(1);
    groups.find(|group| is_own(*group) && accepts(*group) && holds_all(*group))
}

/// A cut's faces are seen from within, so their textures are turned round.
pub fn set_role(tx: &mut Transaction, id: RecordId, role: BrushRole) -> Result<(), EditError> {
    tx.update(id, |brush: &mut Brush| {
        if (brush.role == BrushRole::Cut) != (role == BrushRole::Cut) {
            brush.faces = brush.faces.iter().map(seen_from_behind).collect();
        }
        brush.role = role;
    })
}

/// Makes `brushes` the last in `group`. Each stays exactly where it is in the world.
pub fn move_to_end(
    tx: &mut Transaction,
    hierarchy: &Hierarchy,
    brushes: &[&PlacedBrush],
    group: Option<RecordId>,
) -> Result<(), EditError> {
    if brushes.is_empty() {
        return Ok(());
    }
    let ids: Vec<_> = brushes.iter().map(|brush| brush.id).collect();
    arrange::move_to(tx, hierarchy, &ids, Spot::Inside(group))?;
    let world_from_group = world_from_group(tx.document(), hierarchy, group);
    let referred = referred_in(tx.document());
    // A transform is rounded and holds no shear. The planes make up for both.
    for brush in brushes {
        let record = tx.document().record(brush.id).ok_or("It no longer exists")?;
        let transform: Transform = record.component().unwrap_or_default();
        tx.insert(brush.id, with_solid(record, world_from_group * transform.exact_parent_from_local(), &brush.solid)?);
        remove_emptied_groups(tx, hierarchy, &referred, brush.id);
    }
    Ok(())
}

pub fn world_from_group(document: &Document, hierarchy: &Hierarchy, group: Option<RecordId>) -> DAffine3 {
    group.map_or(DAffine3::IDENTITY, |group| hierarchy.exact_world_from_local(document, group))
}
