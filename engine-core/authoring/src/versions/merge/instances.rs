//! Removals and moves inside prefab instances that merge as overrides, but clash with what the other side did.
//!
//! The prefabs are not at hand here. What only they could tell is found when an instance is filled in, as an orphan.

use std::collections::{BTreeMap, BTreeSet};

use engine_core::assets::AssetId;
use engine_core::document::{Component, Document, Record, RecordId, Side};
use engine_core::level::{Override, Prefab};
use rustc_hash::FxHashSet;

use super::lists::OVERRIDES;
use super::{Merge, new_references};

fn overrides_in(document: &Document, instance: RecordId) -> Vec<Override> {
    document.component::<Prefab>(instance).unwrap_or_default().overrides.0
}

/// The overrides by which `instance` gives the entity `id` its place.
fn placing(document: &Document, instance: RecordId, id: RecordId) -> Vec<Override> {
    let mut overrides = overrides_in(document, instance);
    overrides.retain(|own| own.is_placing() && own.target(instance) == Some(id));
    overrides
}

fn move_of(document: &Document, instance: RecordId, id: RecordId) -> Option<Option<RecordId>> {
    placing(document, instance, id).iter().find(|own| own.is_move()).map(Override::new_parent)
}

fn prefab_in(document: &Document, instance: RecordId) -> Option<AssetId> {
    Some(document.component::<Prefab>(instance)?.level.id)
}

impl Merge<'_> {
    pub(super) fn check_instances(&mut self) {
        if self.instances.is_empty() {
            return;
        }
        let wanted = [1, 2].map(|side| self.wanted_by(side));
        self.check_replaced_prefabs(&wanted);
        let mut moves = BTreeMap::new();
        for instance in self.instances.values().copied().collect::<BTreeSet<_>>() {
            for own in overrides_in(&self.merged, instance) {
                if own.is_removal() {
                    self.check_removal(instance, &own, &wanted);
                } else if own.is_move() {
                    moves.extend(own.target(instance).map(|id| (id, own.new_parent())));
                }
            }
        }
        let hangs_in_instance =
            |record: &Record| record.parent().is_some_and(|parent| self.holder_of(parent) != parent);
        let added = self.merged.records().filter(|(_, record)| hangs_in_instance(record)).map(|(id, _)| id);
        for id in moves.keys().copied().chain(added).collect::<BTreeSet<_>>() {
            while let Some(cycle) = self.cycle_through(id, &moves)
                && self.break_cycle(&cycle, &mut moves).is_some()
            {}
        }
    }

    /// What a side has begun to refer to, and the parents of its records that the other side deleted but a conflict keeps.
    fn wanted_by(&self, side: usize) -> BTreeSet<RecordId> {
        let document = self.sides[side];
        let mut wanted = new_references(self.sides[0], document);
        let kept = self.found.iter().filter(|(_, conflict)| conflict.deleted_in.is_some());
        wanted.extend(kept.filter_map(|(id, _)| document.record(*id)?.parent()));
        wanted
    }

    /// An instance that is unpacked, or given another prefab such as a variant, no longer has the entities that the other
    /// side may have changed or begun to refer to.
    fn check_replaced_prefabs(&mut self, wanted: &[BTreeSet<RecordId>; 2]) {
        let [base, ours, theirs] = self.sides;
        for (editor, replacer, wanted) in [(ours, theirs, &wanted[0]), (theirs, ours, &wanted[1])] {
            let entered: FxHashSet<_> = wanted.iter().map(|id| id.halves().0).collect();
            for id in self.instances.values().copied().collect::<BTreeSet<_>>() {
                let is_untouched = base.record(id) == replacer.record(id);
                if is_untouched || replacer.record(id).is_none() || editor.record(id).is_none() {
                    continue;
                }
                let old = prefab_in(base, id);
                let is_replaced = old.is_some() && prefab_in(editor, id) == old && prefab_in(replacer, id) != old;
                if is_replaced && (entered.contains(&id.half()) || overrides_in(editor, id) != overrides_in(base, id)) {
                    self.found.retain(|(own, conflict)| *own != id || conflict.field != OVERRIDES);
                    self.dispute(id, Prefab::NAME);
                }
            }
        }
    }

    /// Makes a conflict of an instance's overrides, or adds to the one that it has. `change` gives each side's version.
    fn offer(&mut self, instance: RecordId, change: impl Fn(Side, &mut Vec<Override>)) -> Option<()> {
        let mine = self.merged.record(instance)?.clone();
        let known = self.found.iter().position(|(id, conflict)| *id == instance && conflict.field == OVERRIDES);
        let offered = known.map(|index| self.found.remove(index).1.theirs);
        let theirs = offered.and_then(|list| self.merged.format().with_field(&mine, OVERRIDES, &list));
        let theirs = theirs.unwrap_or_else(|| mine.clone());
        let [mine, theirs] = [(Side::Mine, mine), (Side::Theirs, theirs)].map(|(side, record)| {
            record.updated(|prefab: &mut Prefab| {
                change(side, &mut prefab.overrides.0);
                prefab.overrides.sort();
            })
        });
        self.differ(instance, OVERRIDES.to_owned(), [&mine, &theirs]);
        self.merged.replace(instance, Some(mine));
        Some(())
    }

    /// One side may have removed what the other has put something under, or has begun to refer to.
    fn check_removal(&mut self, instance: RecordId, removal: &Override, wanted: &[BTreeSet<RecordId>; 2]) {
        let Some(id) = removal.target(instance) else { return };
        for (keeper, document, wanted) in
            [(Side::Mine, self.sides[1], &wanted[0]), (Side::Theirs, self.sides[2], &wanted[1])]
        {
            if wanted.contains(&id) && !overrides_in(document, instance).contains(removal) {
                self.offer(instance, |side, overrides| overrides.retain(|own| side != keeper || own != removal));
            }
        }
    }

    /// The entities from `id` upwards, if they lead back to it. `moves` holds the new parent of each moved entity.
    fn cycle_through(&self, id: RecordId, moves: &BTreeMap<RecordId, Option<RecordId>>) -> Option<Vec<RecordId>> {
        let parent_of = |id: &RecordId| match (moves.get(id), self.merged.record(*id)) {
            (Some(parent), _) => *parent,
            (None, Some(record)) => record.parent(),
            (None, None) => self.instances.get(&id.halves().0).copied(),
        };
        let mut seen = FxHashSet::default();
        let lineage: Vec<_> = std::iter::successors(Some(id), parent_of).take_while(|id| seen.insert(*id)).collect();
        (parent_of(lineage.last()?) == Some(id)).then_some(lineage)
    }

    /// Leaves out one of their moves or reparentings, and offers it. `None` if the cycle has none.
    fn break_cycle(&mut self, cycle: &[RecordId], moves: &mut BTreeMap<RecordId, Option<RecordId>>) -> Option<()> {
        let [_, ours, theirs] = self.sides;
        let moved: Vec<_> = cycle.iter().filter_map(|id| Some((*id, *self.instances.get(&id.halves().0)?))).collect();
        let is_theirs = |(id, instance): &(RecordId, RecordId)| {
            moves.get(id).is_some_and(|parent| Some(*parent) != move_of(ours, *instance, *id))
        };
        let Some((id, instance)) = moved.iter().copied().find(is_theirs) else {
            let parent_in = |document: &Document, id: &RecordId| document.record(*id).map(|record| record.parent());
            let is_reparented =
                |id: &&RecordId| parent_in(ours, id).is_some_and(|own| Some(own) != parent_in(&self.merged, id));
            let reparented = *cycle.iter().find(is_reparented)?;
            return self.differ_in_parent(reparented);
        };
        let members: Vec<_> = moved.into_iter().filter(|(_, holder)| *holder == instance).map(|(id, _)| id).collect();
        match move_of(ours, instance, id) {
            Some(parent) => moves.insert(id, parent),
            None => moves.remove(&id),
        };
        self.offer(instance, |side, overrides| {
            let (document, ids) = if side == Side::Mine { (ours, vec![id]) } else { (theirs, members.clone()) };
            for id in ids {
                overrides.retain(|own| !own.is_placing() || own.target(instance) != Some(id));
                overrides.extend(placing(document, instance, id));
            }
        })
    }
}
