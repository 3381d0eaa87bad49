//! The operations on files that went with no edit of a document, and so have a history of their own.

use std::rc::Rc;

use authoring::History;
use authoring::project::Operation;

pub struct Entry {
    pub operation: Operation,
    /// Orders it among the steps of documents.
    pub serial: u64,
}

#[derive(Default)]
pub struct FileHistory {
    pub done: Vec<Entry>,
    pub undone: Vec<Entry>,
    /// Within `Workspace::as_one_step`: the serial at which that began.
    pub step_began: Option<u64>,
    /// Each operation under way holds a clone.
    pub under_way: Rc<()>,
}

impl FileHistory {
    pub fn record(&mut self, operation: Operation) {
        if !operation.is_empty() {
            self.done.push(Entry { operation, serial: History::new_serial() });
            self.undone.clear();
        }
    }

    pub fn is_changing_files(&self) -> bool {
        Rc::strong_count(&self.under_way) > 1
    }

    /// What Undo (-1) or Redo (1) would run.
    pub fn next_step(&self, steps: isize) -> Option<&Entry> {
        if steps < 0 { self.done.last() } else { self.undone.last() }
    }

    pub fn next_label(&self, steps: isize) -> Option<&str> {
        self.next_step(steps).map(|entry| entry.operation.label.as_str())
    }
}
