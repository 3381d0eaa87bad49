//! Undo and redo. A step that changed files as well as the document is taken as a whole, or refused as a whole.

use std::collections::BTreeSet;
use std::sync::Arc;

use authoring::project::clip_uses::ClipRename;
use authoring::project::{Index, Operation, is_within};
use authoring::rename::{Planned, Rename};
use authoring::{FileChange, OpenDocument};
use engine_core::Diagnostic;
use engine_core::assets::AssetId;

use crate::services::jobs::Claim;
use crate::{Prompt, Workspace};

impl Workspace {
    /// Undoes (-1) or redoes (1) one step.
    pub(crate) fn step_history(&mut self, steps: isize) {
        let step = move |this: &mut Self| {
            if this.steps_through_files(steps) {
                this.step_file_history(steps);
            } else {
                this.go_to(this.tab.document.history().position().saturating_add_signed(steps));
            }
        };
        // A change of files that is under way is the step that the user means.
        if self.project.history.is_changing_files() || self.tab.document.history().next_files(steps).is_some() {
            self.when_idle(step);
        } else {
            step(self);
        }
    }

    /// What Undo (-1) or Redo (1) would take back or do again.
    pub(crate) fn step_label(&self, steps: isize) -> Option<&str> {
        if self.steps_through_files(steps) {
            self.project.history.next_label(steps)
        } else if steps < 0 {
            self.tab.document.history().undo_label()
        } else {
            self.tab.document.history().redo_label()
        }
    }

    /// Undoes or redoes until `position` steps are in effect, or one is refused.
    pub(crate) fn go_to(&mut self, position: usize) {
        if self.tab.document.history().reach_without_files(position) == position {
            self.tab.swap_records(position);
        } else {
            self.when_idle(move |this| this.go_through_files_to(position));
        }
    }

    fn go_through_files_to(&mut self, position: usize) {
        loop {
            let reached = self.tab.document.history().reach_without_files(position);
            self.tab.swap_records(reached);
            let steps = if position < reached { -1 } else { 1 };
            let Some(files) = self.tab.document.history().next_files(steps).cloned() else { return };
            if reached == position {
                return;
            }
            let unseen = self.tab.document.history().next_unseen_label(steps).map(str::to_owned);
            let taken = match files {
                FileChange::Operation(operation) => self.take_operation_step(operation, steps),
                FileChange::Rename(rename) => self.take_rename_step(rename, steps),
                FileChange::ClipRename(rename) => self.take_clip_rename_step(rename, steps),
            };
            self.follow_project();
            if let Err(problem) = taken {
                return self.refuse_step(&problem, position, steps);
            }
            if let Some(label) = unseen {
                self.tell_of_step(&label, steps);
            }
        }
    }

    /// Says what was undone (-1) or redone (1), for a step that changes only files and so may not be seen.
    pub(crate) fn tell_of_step(&mut self, label: &str, steps: isize) {
        let verb = if steps < 0 { "Undone" } else { "Done again" };
        self.window.tell(format!("{verb}: {label}"));
    }

    /// The project as it is on disk now.
    fn scanned_index(&mut self) -> Result<Arc<Index>, Diagnostic> {
        // The watcher scans after any work.
        self.project.with_scanner(|_| Ok(()))?;
        self.follow_project();
        Ok(self.project.index())
    }

    fn take_operation_step(&mut self, done: Operation, steps: isize) -> Result<(), Diagnostic> {
        if steps > 0 && self.tab.document.reclaim_leftover() {
            self.tab.swap_one_step(steps);
            return Ok(());
        }
        let index = self.scanned_index()?;
        let mut operation = if steps < 0 { done.reversed() } else { done.clone() };
        if steps < 0 {
            done.check_added_assets(&index)?;
        }
        // A file that has been saved since follows the document when it is saved again.
        if let Some(file) = self.tab.document.path()
            && !self.tab.document.knows_rewrite(&operation)
        {
            operation.spare(file);
        }
        if self.is_needed_until_saved(&index, &operation)? && steps < 0 {
            self.tab.document.leave_files_until_saved();
            self.tab.swap_one_step(steps);
            self.window.tell(format!("The files that this step made stay until {} is saved again", self.file_name()));
            return Ok(());
        }
        let operation = self.project.with_scanner(move |scanner| operation.run(scanner).map(|_| operation))?;
        self.tab.swap_one_step(steps);
        self.tab.document.adopt_rewrite(&operation);
        if steps < 0 {
            self.follow_project();
            self.close_tabs_of_undone(&done.results);
        }
        Ok(())
    }

    /// It is planned afresh, so that it covers the levels that have come to use the name since.
    fn take_rename_step(&mut self, done: Rename, steps: isize) -> Result<(), Diagnostic> {
        let wanted = if steps < 0 { done.reversed() } else { done };
        let Planned { rename, operation, .. } = self.project.with_scanner(move |scanner| {
            let planned = wanted.plan_again(&scanner.survey())?;
            planned.operation.run(scanner)?;
            Ok(planned)
        })?;
        self.migrate_documents(&rename);
        self.tab.swap_one_step(steps);
        self.tab.document.adopt_rewrite(&operation);
        Ok(())
    }

    /// It too is planned afresh.
    fn take_clip_rename_step(&mut self, done: ClipRename, steps: isize) -> Result<(), Diagnostic> {
        let rename = if steps < 0 { done.reversed() } else { done };
        let planned = rename.clone();
        let operation = self.project.with_scanner(move |scanner| {
            let operation = planned.plan(&scanner.survey())?;
            operation.run(scanner).map(|_| operation)
        })?;
        self.follow_clip_rename(&rename, &operation);
        self.tab.swap_one_step(steps);
        Ok(())
    }

    /// Whether the document's file, as it was last saved, needs what `operation` takes away. Refuses if any other does.
    fn is_needed_until_saved(&self, index: &Index, operation: &Operation) -> Result<bool, Diagnostic> {
        let refusal = |user: &str| {
            let file = index.file(operation.sources().first().map_or("", String::as_str));
            Diagnostic::error(file, format!("{user} has come to use it, so nothing was done"))
        };
        let is_going = |id: &AssetId| {
            let entry = index.catalog.entry(*id);
            entry.is_some_and(|entry| operation.sources().iter().any(|path| is_within(&entry.path, path)))
        };
        let is_unsaved_user =
            |document: &&OpenDocument| document.is_dirty() && document.used_assets().iter().any(is_going);
        if let Some(user) = self.window.tabs.parked_documents().find(is_unsaved_user) {
            let name = user.path().map_or("an untitled document".to_owned(), |file| self.project.short_path(file));
            return Err(refusal(&name));
        }
        let is_edited = |path: &&String| {
            self.window
                .tabs
                .parked_documents()
                .any(|document| document.is_dirty() && document.path() == Some(&index.file(path)))
        };
        if let Some(path) = operation.sources().iter().find(is_edited) {
            return Err(Diagnostic::error(
                index.file(path),
                "it has unsaved changes in another tab, so nothing was done",
            ));
        }
        let own_file = self.tab.document.path().and_then(|file| index.catalog.relative(file));
        let leftovers = self.tab.document.history().leftovers().iter().flat_map(|(_, operation)| &operation.results);
        let own: BTreeSet<&str> = leftovers.chain(&own_file).map(String::as_str).collect();
        let mut users = index.dependents(operation.sources());
        users.retain(|user| !operation.rewrites_asset(&index.file(user)));
        match users.difference(&own).next() {
            Some(user) => Err(refusal(user)),
            None => Ok(!users.is_empty()),
        }
    }

    /// A step that cannot be undone must not bar all those before it, so the user may pass it by.
    fn refuse_step(&mut self, problem: &Diagnostic, position: usize, steps: isize) {
        let history = self.tab.document.history();
        let verb = if steps < 0 { "undo" } else { "redo" };
        let label = if steps < 0 { history.undo_label() } else { history.redo_label() };
        let title = format!("Cannot {verb} “{}”", label.unwrap_or_default());
        let text = format!("{}: {}.", self.project.short_path(&problem.path), problem.message);
        let serial = history.next_serial(steps);
        let choice = format!("Leave the files, and {verb} the rest");
        self.window.ask(Prompt::new(title, text).risky_choice(choice, move |this| {
            if this.tab.document.history().next_serial(steps) == serial {
                this.tab.document.detach_files(steps);
                this.go_to(position);
            }
        }));
    }

    /// After a save, takes away the files of undone steps that only the old save needed.
    pub(crate) fn clear_leftovers(&mut self) {
        if self.tab.document.history().leftovers().is_empty() {
            return;
        }
        let tab = self.tab.id;
        let revision = self.tab.document.revision();
        // The window would stand still while an import has the scanner. After an edit, the next save does it.
        self.when_free(Claim::Project, move |this| {
            if this.tab.id == tab && this.tab.document.revision() == revision {
                this.remove_leftover_files();
            }
        });
    }

    fn remove_leftover_files(&mut self) {
        for (serial, done) in self.tab.document.history().leftovers().to_vec() {
            let cleared = self.scanned_index().and_then(|index| {
                let operation = done.reversed();
                done.check_added_assets(&index)?;
                if self.is_needed_until_saved(&index, &operation)? {
                    return Ok(false);
                }
                self.project.with_scanner(move |scanner| operation.run(scanner).map(|_| true))
            });
            // Files that have been changed or have come into use simply stay.
            if cleared == Ok(true) {
                self.tab.document.forget_leftover(serial);
                self.follow_project();
            }
        }
    }
}
