//! Going over the tabs, and between them.

use std::path::Path;

use authoring::OpenDocument;
use engine_core::assets::AssetId;

use crate::Workspace;
use crate::document::{DocumentTab, Incoming};
use crate::services::jobs::Claim;

impl Workspace {
    /// From left to right.
    pub(crate) fn tabs(&self) -> impl Iterator<Item = &DocumentTab> {
        let (before, after) = self.window.tabs.parked.split_at(self.window.tabs.front);
        before.iter().chain([&self.tab]).chain(after)
    }

    /// In the order of their tabs.
    pub(crate) fn documents(&self) -> impl Iterator<Item = &OpenDocument> {
        self.tabs().map(|tab| &tab.document)
    }

    /// The documents of this window, the one in front included, that are in the project and have unsaved changes.
    pub fn unsaved_documents(&self) -> impl Iterator<Item = (AssetId, &OpenDocument)> {
        self.documents().filter(|document| document.is_dirty()).filter_map(|document| {
            let path = self.catalog().relative(document.path()?)?;
            Some((self.catalog().at(&path)?.id, document))
        })
    }

    pub(crate) fn documents_mut(&mut self) -> impl Iterator<Item = &mut OpenDocument> {
        self.window.tabs.parked.iter_mut().map(|tab| &mut tab.document).chain([&mut self.tab.document])
    }

    pub(crate) fn tab_of(&self, file: &Path) -> Option<usize> {
        self.documents().position(|document| document.path() == Some(file))
    }

    pub(crate) fn switch_to(&mut self, tab: usize) {
        self.when_free(Claim::Tabs, move |this| {
            this.tab.document.commit_gesture();
            let is_other_tab = tab != this.window.tabs.front && tab <= this.window.tabs.parked.len();
            this.window.incoming = if is_other_tab { Some(Incoming::Tab(tab)) } else { None };
            this.window.ctx.request_repaint();
        });
    }

    pub(crate) fn step_tabs(&mut self, steps: isize) {
        let count = self.documents().count() as isize;
        let position = (self.window.tabs.front as isize + steps).rem_euclid(count);
        self.switch_to(position as usize);
    }
}
