//! Three-way merge, by record and field. Git's driver, a change on disk and crash recovery all use it.

mod conflicts;
mod declarations;
mod handles;
mod instances;
mod lists;
mod named_items;
mod sequences;
mod timelines;
mod twins;
mod undecided;
mod values;

use std::cell::RefCell;
use std::collections::BTreeSet;

use engine_core::document::{Component, Conflict, Conflicts, Document, Prefab, Record, RecordId, Side};
use rustc_hash::{FxHashMap, FxHashSet};

pub use self::conflicts::{conflicts, describe, settle, sides, unsettled};
pub use self::declarations::Declared;
pub use self::handles::merge_handles;
use self::sequences::ORDER;
use self::values::fields;

struct Merge<'a> {
    /// The base, ours and theirs.
    sides: [&'a Document; 3],
    merged: Document,
    found: Vec<(RecordId, Conflict)>,
    /// The instances of all three, by the half of their id that is part of their entities' ids.
    instances: FxHashMap<u64, RecordId>,
}

/// The records that a record names, as its parent or in any field.
fn references(record: &Record) -> Vec<RecordId> {
    let found = RefCell::new(Vec::new());
    _ = record.with_ids(&|id| {
        found.borrow_mut().push(RecordId(id));
        None
    });
    found.into_inner()
}

/// What the records of `side` name that they did not in `base`.
fn new_references(base: &Document, side: &Document) -> BTreeSet<RecordId> {
    let mut targets = BTreeSet::new();
    for (id, record) in side.records().filter(|(id, record)| base.record(*id) != Some(record)) {
        let old: FxHashSet<_> = base.record(id).into_iter().flat_map(references).collect();
        targets.extend(references(record).into_iter().filter(|target| !old.contains(target)));
    }
    targets
}

/// By the half of their id that is part of their entities' ids.
fn instances_in(document: &Document) -> impl Iterator<Item = (u64, RecordId)> {
    document.records().filter(|(_, record)| record.has::<Prefab>()).map(|(id, _)| (id.half(), id))
}

/// What hangs from an entity of an instance that is not filled in counts as that instance's child.
fn children_in(document: &Document) -> FxHashMap<RecordId, Vec<RecordId>> {
    let instances: FxHashMap<_, _> = instances_in(document).collect();
    let mut children = FxHashMap::<_, Vec<_>>::default();
    for (id, parent) in document.sorted().into_iter().filter_map(|(id, record)| Some((id, record.parent()?))) {
        let holder = if document.record(parent).is_none() { instances.get(&parent.halves().0) } else { None };
        children.entry(*holder.unwrap_or(&parent)).or_default().push(id);
    }
    children
}

impl Merge<'_> {
    /// The record that stands for `id` in a file: its instance, if one supplies it.
    fn holder_of(&self, id: RecordId) -> RecordId {
        self.instances.get(&id.halves().0).copied().unwrap_or(id)
    }

    fn differ(&mut self, id: RecordId, field: String, records: [&Record; 2]) {
        let [mine, theirs] = records.map(|record| self.merged.format().field_ron(record, &field));
        self.found.push((id, Conflict { field, mine, theirs, deleted_in: None }));
    }

    /// Gives a field that did merge our value after all, and offers theirs.
    fn dispute(&mut self, id: RecordId, field: &str) {
        let format = self.merged.format().clone();
        let [mine, theirs] = [self.sides[1], self.sides[2]]
            .map(|side| side.record(id).map(|record| format.field_ron(record, field)).unwrap_or_default());
        let is_known = self.found.iter().any(|(own, conflict)| *own == id && conflict.field == field);
        if mine != theirs
            && !is_known
            && let Some(record) = self.merged.record(id).and_then(|record| format.with_field(record, field, &mine))
        {
            self.merged.replace(id, Some(record));
            self.found.push((id, Conflict { field: field.to_owned(), mine, theirs, deleted_in: None }));
        }
    }

    /// Leaves a record where ours has it, and offers the parent that theirs gives it.
    fn differ_in_parent(&mut self, id: RecordId) -> Option<()> {
        let now = self.merged.record(id)?;
        let ours = self.sides[1].record(id)?;
        let theirs = self.sides[2].record(id)?;
        self.merged.replace(id, Some(now.with_place(ours.parent(), ours.order())));
        self.differ(id, "parent".into(), [ours, theirs]);
        Some(())
    }

    /// Brings back a record that one side deleted, since the other still needs it.
    fn keep(&mut self, id: RecordId) -> Option<()> {
        let (record, side) = match self.sides[1].record(id) {
            Some(ours) => (ours, Side::Theirs),
            None => (self.sides[2].record(id)?, Side::Mine),
        };
        self.merged.replace(id, Some(record.clone()));
        self.found.push((id, Conflict { deleted_in: Some(side), ..Conflict::default() }));
        Some(())
    }

    fn record(&mut self, id: RecordId) {
        let format = self.merged.format().clone();
        match self.sides.map(|side| side.record(id)) {
            [base, ours, theirs] if base == ours => _ = self.merged.replace(id, theirs.cloned()),
            [base, Some(ours), Some(theirs)] => {
                let base = &match base {
                    Some(base) => undecided::base_after_conflicts(&format, base, ours, theirs),
                    None => undecided::base_of_added(&format, ours, theirs),
                };
                let mut clashes = Vec::new();
                let merged = fields([base, ours, theirs], "", &mut clashes);
                // A place among siblings goes with the parent. Where it is logic, `sequences` looks at it.
                let order = if ours.parent() == theirs.parent() {
                    merged.order()
                } else if merged.parent() == ours.parent() {
                    ours.order()
                } else {
                    theirs.order()
                };
                self.merged.replace(id, Some(merged.with_place(merged.parent(), order)));
                for field in clashes.into_iter().filter(|field| field != ORDER && field != Conflicts::NAME) {
                    // Either choice keeps the parts of the field that did merge.
                    self.differ(id, field, [&merged, &fields([base, theirs, ours], "", &mut Vec::new())]);
                }
            }
            [Some(base), ours, theirs]
                if ours.or(theirs).is_some_and(|kept| !format.differing_fields(base, kept).is_empty()) =>
            {
                _ = self.keep(id)
            }
            _ => _ = self.merged.replace(id, None),
        }
    }

    /// One side may have begun to refer to what the other deleted, as a new transition does to its state.
    fn restore_targets(&mut self) {
        let base = self.sides[0];
        let mut wanted = BTreeSet::new();
        for side in [self.sides[1], self.sides[2]] {
            let targets = new_references(base, side).into_iter().map(|target| self.holder_of(target));
            wanted.extend(targets.filter(|target| side.record(*target).is_some()));
        }
        wanted.retain(|id| self.merged.record(*id).is_none());
        for id in wanted {
            self.keep(id);
        }
    }

    fn restore_parents(&mut self) {
        let mut lacking: Vec<_> = self
            .merged
            .sorted()
            .into_iter()
            .filter_map(|(_, record)| Some(self.holder_of(record.parent()?)))
            .filter(|id| self.merged.record(*id).is_none())
            .collect();
        while let Some(id) = lacking.pop() {
            // One that a side had lost already is that side's own fault.
            if self.merged.record(id).is_none() && self.keep(id).is_some() {
                lacking.extend(self.merged.record(id).and_then(Record::parent).map(|above| self.holder_of(above)));
            }
        }
    }

    /// What was deleted along with a record comes back with it, so that choosing to keep it keeps it whole.
    /// What was moved into it is a conflict too, so that choosing to delete it does not take that along.
    fn restore_descendants(&mut self) {
        for (side, keeper, deleter) in [(Side::Mine, 2, 1), (Side::Theirs, 1, 2)] {
            let kept = self.found.iter().filter(|(_, it)| it.deleted_in == Some(side));
            let mut next: Vec<_> = kept.map(|(id, _)| *id).collect();
            let mut children = if next.is_empty() { FxHashMap::default() } else { children_in(self.sides[keeper]) };
            while let Some(parent) = next.pop() {
                for id in children.remove(&parent).unwrap_or_default() {
                    let is_disputed = || self.found.iter().any(|(own, it)| *own == id && it.field == "parent");
                    match (self.merged.record(id), self.sides[deleter].record(id)) {
                        (Some(now), Some(other)) => {
                            if now.parent() == Some(parent) && other.parent() != Some(parent) && !is_disputed() {
                                self.differ_in_parent(id);
                            }
                        }
                        (now, _) => {
                            self.merged.replace(id, now.or(self.sides[keeper].record(id)).cloned());
                            next.push(id);
                        }
                    }
                }
            }
        }
    }

    /// Two reparentings can close a cycle that neither side had. Theirs is then left out.
    fn break_cycles(&mut self, changed: &[RecordId]) {
        let ours = self.sides[1];
        let mut rooted = FxHashSet::default();
        for &id in changed {
            let Some((now, own)) = self.merged.record(id).zip(ours.record(id)) else { continue };
            if now.parent() == own.parent() {
                continue;
            }
            let mut seen = FxHashSet::default();
            let above = std::iter::successors(now.parent(), |id| self.merged.record(*id)?.parent());
            if above.take_while(|above| !rooted.contains(above) && seen.insert(*above)).any(|above| above == id) {
                self.differ_in_parent(id);
            } else if seen
                .iter()
                .any(|id| self.merged.record(*id).and_then(Record::parent).is_none_or(|above| rooted.contains(&above)))
            {
                rooted.extend(seen);
            }
        }
    }
}

/// Also returns the new conflicts, which the merged records hold too.
pub fn merge(base: &Document, ours: &Document, theirs: &Document) -> (Document, Vec<(RecordId, Conflict)>) {
    merge_disputing([base, ours, theirs], &[])
}

/// The `disputed` fields are conflicts if the sides differ in them, whichever has changed them.
fn merge_disputing(sides: [&Document; 3], disputed: &[(RecordId, String)]) -> (Document, Vec<(RecordId, Conflict)>) {
    let twins = twins::find(sides);
    let [base, ours, theirs] = &twins::united(sides, &twins);
    let sides = [base, ours, theirs].map(|side| -> &Document { side });
    let instances = sides.into_iter().flat_map(instances_in).collect();
    let mut merge = Merge { sides, merged: Document::clone(ours), found: Vec::new(), instances };
    merge.merged.merge_margins(base, theirs);
    let gone = base.ids().filter(|id| theirs.record(*id).is_none());
    let differing = theirs.sorted().into_iter().filter(|(id, record)| base.record(*id) != Some(record));
    let mut changed: Vec<_> = differing.map(|(id, _)| id).chain(gone).collect();
    changed.sort_unstable();
    for id in &changed {
        merge.record(*id);
    }
    merge.restore_targets();
    loop {
        let before = merge.found.len();
        merge.restore_parents();
        merge.restore_descendants();
        merge.break_cycles(&changed);
        if merge.found.len() == before {
            break;
        }
    }
    merge.check_instances();
    for (id, field) in disputed {
        merge.dispute(*id, field);
    }
    for id in sequences::disputed(merge.sides) {
        merge.dispute(id, ORDER);
    }
    for id in sequences::with_taken_numbers(merge.sides) {
        merge.dispute(id, "Choice.number");
    }
    for pair in &twins {
        if let Some((id, fields)) = pair.clash(ours, &merge.merged) {
            for field in fields {
                merge.dispute(id, field);
            }
        }
    }
    for (id, conflict) in &merge.found {
        let noted = |conflicts: &mut Conflicts| {
            conflicts.0.retain(|old| old != conflict);
            conflicts.0.push(conflict.clone());
        };
        merge.merged.replace(*id, merge.merged.record(*id).map(|record| record.updated(noted)));
    }
    merge.found.sort_by(|a, b| (a.0, &a.1.field).cmp(&(b.0, &b.1.field)));
    (merge.merged, merge.found)
}
