//! Turning one brush into several, or into none.

use authoring::{EditError, Transaction};
use engine_core::document::{Component, Record, RecordId};
use engine_core::level::{Brush, Hierarchy, Layer, Transform};
use glam::DAffine3;

use super::placed::{ORIGIN_GRID, PlacedBrush, WorldSolid, centred, has_only};
use crate::ops::Spot;

/// The place in the tree of a brush that is about to be added.
pub struct Piece {
    pub id: RecordId,
    record: Record,
    world_from_parent: DAffine3,
}

impl Piece {
    pub fn write(&self, tx: &mut Transaction, solid: &WorldSolid) -> Result<(), EditError> {
        tx.insert(self.id, centred(&self.record, self.world_from_parent, solid, ORIGIN_GRID)?);
        Ok(())
    }
}

impl PlacedBrush {
    /// Makes room for more brushes like it, which the same cuts carve.
    ///
    /// They follow it among its siblings. If it is more than a brush, such as a door, they go below it and move with it.
    pub fn new_pieces(
        &self,
        tx: &mut Transaction,
        hierarchy: &Hierarchy,
        count: usize,
    ) -> Result<Vec<Piece>, EditError> {
        let source = tx.document().record(self.id).ok_or("It no longer exists")?;
        let is_holder = !self.is_cut() && !has_only(tx.document(), source, &[Brush::NAME]);
        let mut like = Record::default().with_name(source.name()).with_component(&Transform::default());
        for name in [Brush::NAME, Layer::NAME] {
            like = like.with(name, source.get(name).cloned());
        }
        let spot = if is_holder { Spot::Inside(Some(self.id)) } else { Spot::After(self.id) };
        let world_from_parent = if is_holder { self.world_from_local } else { self.world_from_parent };
        let piece = |key: String| Piece {
            id: RecordId::random(),
            record: like.with_place(spot.parent(hierarchy), &key),
            world_from_parent,
        };
        Ok(spot.keys(tx, hierarchy, count)?.into_iter().map(piece).collect())
    }

    /// Gives it the first of `solids`, and adds a brush for each other one. Returns all of them.
    pub fn replace_with(
        &self,
        tx: &mut Transaction,
        hierarchy: &Hierarchy,
        solids: &[WorldSolid],
    ) -> Result<Vec<RecordId>, EditError> {
        let Some((first, others)) = solids.split_first() else {
            self.remove(tx, hierarchy)?;
            return Ok(Vec::new());
        };
        self.write(tx, first)?;
        let mut ids = vec![self.id];
        if !others.is_empty() {
            for (piece, solid) in self.new_pieces(tx, hierarchy, others.len())?.iter().zip(others) {
                piece.write(tx, solid)?;
                ids.push(piece.id);
            }
        }
        Ok(ids)
    }

    /// An entity that is more than a brush stays, without one. A plain group goes with its last member.
    pub fn remove(&self, tx: &mut Transaction, hierarchy: &Hierarchy) -> Result<(), EditError> {
        if !self.is_bare {
            return tx.change(self.id, |record| record.with(Brush::NAME, None));
        }
        tx.remove(self.id);
        remove_emptied_groups(tx, hierarchy, self.id);
        Ok(())
    }
}

/// Removes the plain groups that `id` has been taken out of, if nothing is left in them.
pub(super) fn remove_emptied_groups(tx: &mut Transaction, hierarchy: &Hierarchy, id: RecordId) {
    for group in hierarchy.lineage(id).skip(1) {
        let document = tx.document();
        let is_plain = document.record(group).is_some_and(|record| has_only(document, record, &[]));
        let is_still_in = |id| document.record(id).is_some_and(|record| record.parent() == Some(group));
        if !is_plain || hierarchy.children(Some(group)).rev().any(is_still_in) {
            break;
        }
        tx.remove(group);
    }
}
