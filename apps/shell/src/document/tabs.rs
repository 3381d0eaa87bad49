//! The tabs behind the one in front. All of a window's documents are of one project.

use authoring::OpenDocument;
use engine_core::Diagnostic;

use super::{DocumentTab, TabId};

#[derive(Default)]
pub struct Tabs {
    pub parked: Vec<DocumentTab>,
    /// Where among them the one in front goes.
    pub front: usize,
    last_id: TabId,
}

impl Tabs {
    pub fn is_parked(&self, id: TabId) -> bool {
        self.parked.iter().any(|tab| tab.id == id)
    }

    /// Of a parked tab, among all from left to right.
    pub fn position_of(&self, id: TabId) -> Option<usize> {
        let index = self.parked.iter().position(|tab| tab.id == id)?;
        Some(index + usize::from(index >= self.front))
    }

    pub fn drop_parked(&mut self) {
        self.parked.clear();
        self.front = 0;
    }

    pub fn close_parked(&mut self, is_closed: impl Fn(&DocumentTab) -> bool) {
        self.front -= self.parked[..self.front].iter().filter(|tab| is_closed(tab)).count();
        self.parked.retain(|tab| !is_closed(tab));
    }

    pub fn parked_documents(&self) -> impl Iterator<Item = &OpenDocument> {
        self.parked.iter().map(|tab| &tab.document)
    }

    pub fn bring_forward(&mut self, front: &mut DocumentTab, position: usize) {
        let old_position = std::mem::replace(&mut self.front, position);
        let new = self.parked.remove(position - usize::from(position > old_position));
        let old = front.exchange(new);
        self.parked.insert(old_position - usize::from(old_position > position), old);
    }

    /// There must be another tab to take its place.
    pub fn close_front(&mut self, front: &mut DocumentTab) {
        self.front = self.front.min(self.parked.len() - 1);
        front.exchange(self.parked.remove(self.front));
    }

    /// Opens a tab in front. An untouched new document that was there is not worth keeping.
    pub fn add(&mut self, front: &mut DocumentTab, document: OpenDocument, file_problems: Vec<Diagnostic>) {
        self.last_id += 1;
        let old = front.exchange(DocumentTab::new(self.last_id, document, file_problems));
        let has_content = old.document.path().is_some() || old.document.history().labels().len() > 0;
        if has_content && (!old.is_obsolete || old.document.has_unsaved_edits()) {
            self.parked.insert(self.front, old);
            self.front += 1;
        }
    }
}
