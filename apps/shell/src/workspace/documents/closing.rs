//! Closing a tab, leaving the project and quitting. Each asks before it drops unsaved work.

use std::collections::BTreeMap;

use authoring::project::is_within;

use crate::document::{DocumentTab, Incoming, TabId};
use crate::services::jobs::Claim;
use crate::workspace::Then;
use crate::{Prompt, Workspace};

/// The tabs whose changes the user has given up, each with its document's revision at the time.
#[derive(Clone, Default)]
pub(super) struct Discarded(BTreeMap<TabId, u64>);

impl Discarded {
    fn would_lose_work(&self, tab: &DocumentTab) -> bool {
        tab.document.is_dirty() && self.0.get(&tab.id) != Some(&tab.document.revision())
    }
}

impl Workspace {
    /// Runs `then` once the changes of the tab in front have been saved, or with the revision that was given up.
    fn ask_to_save(&mut self, then: impl FnOnce(&mut Self, Option<u64>) + Clone + 'static) {
        let tab = self.tab.id;
        let after_saving = then.clone();
        let save: Then = Box::new(|this| this.save(|this| after_saving(this, None)));
        let discard: Then = Box::new(|this| {
            let revision = this.tab.document.revision();
            then(this, Some(revision));
        });
        let title = format!("Save the changes to {}?", self.file_name());
        let prompt = Prompt::new(title, "They will be lost if you do not.")
            .choice("Save", move |this| this.in_tab(tab, save))
            .risky_choice("Don't save", move |this| this.in_tab(tab, discard));
        self.window.ask(prompt);
    }

    /// Asks about each tab with unsaved changes, again if it is edited meanwhile. `then` runs with `claim` free.
    pub(super) fn after_settling_tabs(
        &mut self,
        claim: Claim,
        mut discarded: Discarded,
        then: impl FnOnce(&mut Self, Discarded) + Clone + 'static,
    ) {
        self.when_free(claim.clone(), move |this| {
            this.tab.document.commit_gesture();
            let Some(tab) = this.tabs().find(|tab| discarded.would_lose_work(tab)).map(|tab| tab.id) else {
                return then(this, discarded);
            };
            let go_on = move |this: &mut Self, revision: Option<u64>| {
                if let Some(revision) = revision {
                    discarded.0.insert(tab, revision);
                }
                this.after_settling_tabs(claim, discarded, then);
            };
            this.in_tab(tab, |this| this.ask_to_save(go_on));
        });
    }

    pub(crate) fn close(&mut self) {
        self.when_free(Claim::Tabs, |this| {
            // The project goes with its last tab.
            if this.window.tabs.parked.is_empty() {
                return this.after_settling_tabs(Claim::Everything, Discarded::default(), |this, _| {
                    this.window.incoming = Some(Incoming::Closing);
                });
            }
            this.tab.document.commit_gesture();
            if !this.tab.document.is_dirty() {
                this.window.incoming = Some(Incoming::Closing);
                return;
            }
            this.ask_to_save(|this, discarded| match discarded {
                Some(_) => this.when_free(Claim::Tabs, |this| this.window.incoming = Some(Incoming::Closing)),
                // It may have been edited while it was being saved.
                None => this.close(),
            });
        });
    }

    /// Closes the tabs of the files that an undone step had `made`, unless they have unsaved changes.
    pub(crate) fn close_tabs_of_undone(&mut self, made: &[String]) {
        let index = self.project.index();
        let is_undone = |tab: &DocumentTab| {
            let Some(path) = tab.document.path().and_then(|file| index.catalog.relative(file)) else { return false };
            let has_moved = tab.disk.id.is_some_and(|id| index.catalog.entry(id).is_some());
            let is_gone = !has_moved && !index.files.contains_key(&path);
            is_gone && !tab.document.has_unsaved_edits() && made.iter().any(|made| is_within(&path, made))
        };
        self.window.tabs.close_parked(is_undone);
        if !is_undone(&self.tab) {
            return;
        }
        let tab = self.tab.id;
        self.when_free(Claim::Tabs, move |this| {
            if this.tab.id != tab || this.tab.document.has_unsaved_edits() {
                return;
            }
            if this.window.tabs.parked.is_empty() {
                // Closing the last tab would close the project too.
                this.tab.is_obsolete = true;
                this.new_document();
            } else {
                this.window.incoming = Some(Incoming::Closing);
            }
        });
    }

    pub(crate) fn quit(&mut self) {
        self.services.jobs.pending_quit = None;
        let settle = |this: &mut Self| this.quit_once_settled(Discarded::default());
        let under_way = self.services.jobs.background_labels();
        if under_way.is_empty() {
            return settle(self);
        }
        let prompt = Prompt::listing("Quit before this has finished?", &under_way)
            .with_note("What is stopped leaves every file as it was.")
            .choice("Quit when done", settle)
            .risky_choice("Stop and quit", move |this| {
                this.services.jobs.cancel_background();
                settle(this);
            });
        self.window.ask(prompt);
    }

    fn quit_once_settled(&mut self, discarded: Discarded) {
        self.after_settling_tabs(Claim::Tabs, discarded, |this, discarded| {
            this.quit_after_jobs(|this| this.finish_quitting(discarded));
        });
    }

    fn finish_quitting(&mut self, discarded: Discarded) {
        // A job that was waited for has asked something, which must be answered first.
        if !self.window.dialogs.is_empty() {
            return;
        }
        self.tab.document.commit_gesture();
        if self.tabs().any(|tab| discarded.would_lose_work(tab)) {
            return self.quit_once_settled(discarded);
        }
        self.window.may_quit = true;
        self.window.ctx.send_viewport_cmd(egui::ViewportCommand::Close);
    }
}
