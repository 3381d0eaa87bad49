use engine_core::document::{Document, Record, RecordId};

use crate::transaction::Originals;

struct Step {
    label: String,
    /// Tells this step from one that later takes its place in the list.
    serial: u64,
    /// Each record as it is on the other side of this step: undo and redo both swap these in.
    records: Vec<(RecordId, Option<Record>)>,
}

/// The steps taken, and how many of them are in effect.
#[derive(Default)]
pub struct History {
    steps: Vec<Step>,
    position: usize,
    last_serial: u64,
}

impl History {
    pub fn labels(&self) -> impl ExactSizeIterator<Item = &str> {
        self.steps.iter().map(|step| step.label.as_str())
    }

    pub fn position(&self) -> usize {
        self.position
    }

    pub fn undo_label(&self) -> Option<&str> {
        self.labels().nth(self.position.checked_sub(1)?)
    }

    pub fn redo_label(&self) -> Option<&str> {
        self.labels().nth(self.position)
    }

    /// Names the state after `position` steps; no other state has the same name.
    pub(crate) fn state_at(&self, position: usize) -> u64 {
        position.checked_sub(1).and_then(|index| self.steps.get(index)).map_or(0, |step| step.serial)
    }

    pub(crate) fn map_records(&mut self, change: impl Fn(&Record) -> Record) {
        self.steps
            .iter_mut()
            .flat_map(|step| &mut step.records)
            .flat_map(|(_, record)| record)
            .for_each(|record| *record = change(record));
    }

    /// Adds a step, unless everything is as it was.
    pub(crate) fn record(&mut self, label: String, originals: Originals, document: &Document) {
        let records: Vec<_> = originals.into_iter().filter(|(id, old)| old.as_ref() != document.record(*id)).collect();
        if !records.is_empty() {
            self.last_serial += 1;
            self.steps.truncate(self.position);
            self.steps.push(Step { label, serial: self.last_serial, records });
            self.position += 1;
        }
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
