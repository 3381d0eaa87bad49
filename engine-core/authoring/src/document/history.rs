//! The undo steps of one document.

use std::sync::atomic::{AtomicU64, Ordering};

use engine_core::document::{Document, Record, RecordId};
use rustc_hash::FxHashSet;

use crate::edit::Originals;
use crate::project::Operation;
use crate::project::clip_uses::ClipRename;
use crate::rename::Rename;

/// What a step did to the project's files.
#[derive(Clone)]
pub enum FileChange {
    Operation(Operation),
    Rename(Rename),
    ClipRename(ClipRename),
}

/// Each record as it is on the other side of a step: undo and redo both swap these in.
type Records = Vec<(RecordId, Option<Record>)>;

struct Step {
    label: String,
    /// Tells this step from any other, and which of two came first.
    serial: u64,
    /// Names the state of the records after this step.
    state: u64,
    records: Records,
    files: Option<FileChange>,
}

/// The steps taken, and how many of them are in effect.
#[derive(Default)]
pub struct History {
    steps: Vec<Step>,
    position: usize,
    /// What undone steps did to files, where that is still in effect because the saved document needs it.
    leftovers: Vec<(u64, Operation)>,
}

impl History {
    /// A number above that of every step so far, in any history.
    pub fn new_serial() -> u64 {
        static NEXT: AtomicU64 = AtomicU64::new(1);
        NEXT.fetch_add(1, Ordering::Relaxed)
    }

    pub fn labels(&self) -> impl ExactSizeIterator<Item = &str> {
        self.steps.iter().map(|step| step.label.as_str())
    }

    /// Of each step, in the order of [`Self::labels`].
    pub fn serials(&self) -> impl Iterator<Item = u64> {
        self.steps.iter().map(|step| step.serial)
    }

    pub fn position(&self) -> usize {
        self.position
    }

    pub fn undo_label(&self) -> Option<&str> {
        self.next(-1).map(|step| step.label.as_str())
    }

    pub fn redo_label(&self) -> Option<&str> {
        self.next(1).map(|step| step.label.as_str())
    }

    fn next_index(&self, steps: isize) -> Option<usize> {
        let index = if steps < 0 { self.position.checked_sub(1)? } else { self.position };
        (index < self.steps.len()).then_some(index)
    }

    fn next(&self, steps: isize) -> Option<&Step> {
        self.steps.get(self.next_index(steps)?)
    }

    /// The serial of the step that Undo (-1) or Redo (1) would take.
    pub fn next_serial(&self, steps: isize) -> Option<u64> {
        self.next(steps).map(|step| step.serial)
    }

    /// What the step that Undo (-1) or Redo (1) would take did to files.
    pub fn next_files(&self, steps: isize) -> Option<&FileChange> {
        self.next(steps)?.files.as_ref()
    }

    /// The label of the step that Undo (-1) or Redo (1) would take, if that changes no record.
    pub fn next_unseen_label(&self, steps: isize) -> Option<&str> {
        self.next(steps).filter(|step| step.records.is_empty()).map(|step| step.label.as_str())
    }

    /// The position nearest to `position` that is reached without taking a step that changed files.
    pub fn reach_without_files(&self, position: usize) -> usize {
        let has_files = |index: &usize| self.steps.get(*index).is_some_and(|step| step.files.is_some());
        if position < self.position {
            (position..self.position).rfind(has_files).map_or(position, |index| index + 1)
        } else {
            (self.position..position).find(has_files).unwrap_or(position)
        }
    }

    /// What undone steps did to files and is still in effect, by the steps' serials, in the order of their undoing.
    pub fn leftovers(&self) -> &[(u64, Operation)] {
        &self.leftovers
    }

    /// Names the state of the records after `position` steps; no other state has the same name.
    pub(crate) fn state_at(&self, position: usize) -> u64 {
        position.checked_sub(1).and_then(|index| self.steps.get(index)).map_or(0, |step| step.state)
    }

    pub(crate) fn map_records(&mut self, change: impl Fn(&Record) -> Record) {
        for record in self.steps.iter_mut().flat_map(|step| &mut step.records).flat_map(|(_, record)| record) {
            *record = change(record);
        }
    }

    /// Adds a step, unless everything is as it was.
    pub(crate) fn record(&mut self, label: String, originals: Originals, document: &Document) {
        let records: Vec<_> = originals.into_iter().filter(|(id, old)| old.as_ref() != document.record(*id)).collect();
        if !records.is_empty() {
            self.push(label, records, None);
        }
    }

    pub(crate) fn push(&mut self, label: String, records: Records, files: Option<FileChange>) {
        let serial = Self::new_serial();
        let state = if records.is_empty() { self.state_at(self.position) } else { serial };
        self.steps.truncate(self.position);
        self.steps.push(Step { label, serial, state, records, files });
        self.position += 1;
    }

    /// The state in effect has changed from `originals`. Undo and Redo still lead to the states that they did.
    pub(crate) fn amend(&mut self, originals: &Originals) {
        for index in [self.next_index(-1), self.next_index(1)].into_iter().flatten() {
            let records = &mut self.steps[index].records;
            let known: FxHashSet<RecordId> = records.iter().map(|(id, _)| *id).collect();
            records.extend(originals.iter().filter(|(id, _)| !known.contains(*id)).map(|(id, old)| (*id, old.clone())));
        }
        if let Some(index) = self.next_index(-1) {
            self.steps[index].state = Self::new_serial();
        }
    }

    /// Makes `operation` part of the last step in effect.
    pub(crate) fn attach(&mut self, operation: Operation) {
        let Some(index) = self.next_index(-1) else { return };
        match &mut self.steps[index].files {
            Some(FileChange::Operation(earlier)) => earlier.append(operation),
            files => *files = Some(FileChange::Operation(operation)),
        }
    }

    pub(crate) fn detach(&mut self, steps: isize) {
        if let Some(index) = self.next_index(steps) {
            self.steps[index].files = None;
        }
    }

    pub(crate) fn leave_files(&mut self) {
        if let Some(Step { serial, files: Some(FileChange::Operation(operation)), .. }) = self.next(-1) {
            self.leftovers.push((*serial, operation.clone()));
        }
    }

    /// Returns whether the step had one.
    pub(crate) fn forget_leftover(&mut self, serial: u64) -> bool {
        let count = self.leftovers.len();
        self.leftovers.retain(|(own, _)| *own != serial);
        self.leftovers.len() < count
    }

    /// Undoes or redoes until `position` steps are in effect. `touched` is told each record and whether it was absent.
    pub(crate) fn go_to(&mut self, position: usize, document: &mut Document, mut touched: impl FnMut(RecordId, bool)) {
        let position = position.min(self.steps.len());
        while self.position != position {
            let next = if position < self.position { self.position - 1 } else { self.position + 1 };
            for (id, record) in &mut self.steps[self.position.min(next)].records {
                *record = document.replace(*id, record.take());
                touched(*id, record.is_none());
            }
            self.position = next;
        }
    }
}
