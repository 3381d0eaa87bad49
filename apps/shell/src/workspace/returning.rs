//! Going back to the tab that another was opened from.

use crate::Workspace;
use crate::document::TabId;

impl Workspace {
    /// Saves the document in front if it has changes, and then brings `tab` to the front. Its own tab stays open.
    pub fn save_and_return_to(&mut self, tab: TabId) {
        let go_back = move |this: &mut Self| match this.window.tabs.position_of(tab) {
            Some(position) => this.switch_to(position),
            None => this.window.tell("That tab has been closed"),
        };
        self.tab.document.commit_gesture();
        if self.tab.document.is_dirty() { self.save(go_back) } else { go_back(self) }
    }
}
