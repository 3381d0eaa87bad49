//! Turning one brush into several, or into none.

use std::cell::RefCell;

use authoring::{EditError, Transaction};
use engine_core::document::{Component, Document, Record, RecordId};
use engine_core::level::{Brush, Hierarchy, Layer, Patch, Transform};
use glam::DAffine3;
use rustc_hash::FxHashSet;

use super::placed::{ORIGIN_GRID, PlacedBrush, WorldSolid, centred, has_only};
use crate::ops::Spot;

/// The entities that a component refers to, as a door does to its trigger.
pub type Referred = FxHashSet<RecordId>;

pub(super) fn referred_in(document: &Document) -> Referred {
    // These refer to no entity, and are most of a level.
    let skipped = [Transform::NAME, Brush::NAME, Patch::NAME];
    let referred = RefCell::new(Referred::default());
    let note = |id| {
        referred.borrow_mut().insert(RecordId(id));
        None
    };
    for (name, value) in document.records().flat_map(|(_, record)| record.iter()) {
        if !skipped.contains(&name.as_str()) && document.format().is_component(name) {
            _ = value.with_ids(&note);
        }
    }
    referred.into_inner()
}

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
    /// Whether it is more than a brush, as a door is, or has children.
    fn holds_its_pieces(&self) -> bool {
        !self.is_cut() && !self.is_bare
    }

    /// Makes room for more brushes like it, which the same cuts carve.
    ///
    /// They follow it among its siblings, or else go below it and move with it.
    pub fn new_pieces(
        &self,
        tx: &mut Transaction,
        hierarchy: &Hierarchy,
        count: usize,
    ) -> Result<Vec<Piece>, EditError> {
        let source = tx.document().record(self.id).ok_or("It no longer exists")?;
        let is_holder = self.holds_its_pieces();
        let mut like = Record::default().with_name(source.name()).with_component(&Transform::default());
        for name in [Brush::NAME, Layer::NAME] {
            like = like.with(name, source.get(name).cloned());
        }
        // Before its children, so that cuts among those carve the pieces too.
        let below = hierarchy.children(Some(self.id)).next().map_or(Spot::Inside(Some(self.id)), Spot::Before);
        let spot = if is_holder { below } else { Spot::After(self.id) };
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
        referred: &Referred,
        solids: &[WorldSolid],
    ) -> Result<Vec<RecordId>, EditError> {
        let Some((first, others)) = solids.split_first() else {
            self.remove(tx, hierarchy, referred)?;
            return Ok(Vec::new());
        };
        let mut ids = vec![self.id];
        if others.is_empty() {
            self.write(tx, first)?;
        } else {
            // A branch that has moved the whole brush then conflicts in a merge, and does not move this piece alone.
            self.write_with_new_origin(tx, first)?;
            for (piece, solid) in self.new_pieces(tx, hierarchy, others.len())?.iter().zip(others) {
                piece.write(tx, solid)?;
                ids.push(piece.id);
            }
        }
        Ok(ids)
    }

    /// An entity that is more than a brush, or is referred to, stays without one. A plain group goes with its last member.
    pub fn remove(&self, tx: &mut Transaction, hierarchy: &Hierarchy, referred: &Referred) -> Result<(), EditError> {
        if !self.is_bare || referred.contains(&self.id) {
            return tx.change(self.id, |record| record.with(Brush::NAME, None));
        }
        tx.remove(self.id);
        remove_emptied_groups(tx, hierarchy, referred, self.id);
        Ok(())
    }
}

/// Removes the plain groups that `id` has been taken out of, if nothing is left in them or refers to them.
pub(super) fn remove_emptied_groups(tx: &mut Transaction, hierarchy: &Hierarchy, referred: &Referred, id: RecordId) {
    for group in hierarchy.lineage(id).skip(1) {
        let document = tx.document();
        let is_plain = document.record(group).is_some_and(|record| has_only(document, record, &[]));
        let is_still_in = |id| document.record(id).is_some_and(|record| record.parent() == Some(group));
        if !is_plain || referred.contains(&group) || hierarchy.children(Some(group)).rev().any(is_still_in) {
            break;
        }
        tx.remove(group);
    }
}
