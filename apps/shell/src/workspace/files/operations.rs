//! Runs operations on files. One that goes with an edit joins that edit's undo step; the others are kept here.

use authoring::project::{Index, Operation, Scanner};
use authoring::{FileChange, History};
use engine_core::Diagnostic;

use crate::Workspace;
use crate::services::jobs::{Claim, Job};
use crate::window::panel_ids;

impl Workspace {
    /// Plans against the project as it is on disk, and runs the plan as one step that can be undone.
    ///
    /// If `then` edits the document, the edit and the operation are one step.
    pub fn operate(
        &mut self,
        plan: impl FnOnce(&Index) -> Result<Operation, Diagnostic> + Send + 'static,
        then: impl FnOnce(&mut Self, &Operation) + 'static,
    ) {
        self.operate_for(|index| Ok((plan(index)?, ())), |this, operation, ()| then(this, operation));
    }

    /// As [`Self::operate`], for a plan that also returns a value for `then`.
    pub fn operate_for<T: Send + 'static>(
        &mut self,
        plan: impl FnOnce(&Index) -> Result<(Operation, T), Diagnostic> + Send + 'static,
        then: impl FnOnce(&mut Self, &Operation, T) + 'static,
    ) {
        self.operate_with(|scanner| plan_and_run(scanner, plan), then);
    }

    /// As [`Self::operate_for`], for `work` that runs its operation itself.
    pub(crate) fn operate_with<T: Send + 'static>(
        &mut self,
        work: impl FnOnce(&mut Scanner) -> Result<(Operation, T), Diagnostic> + Send + 'static,
        then: impl FnOnce(&mut Self, &Operation, T) + 'static,
    ) {
        let began = self.project.history.step_began;
        // The step that the document has gained within `as_one_step`, if any.
        let own_step =
            self.tab.document.history().next_serial(-1).filter(|step| began.is_some_and(|began| *step > began));
        self.run_operation(work, move |this, operation, told| {
            let now = History::new_serial();
            then(this, &operation, told);
            let last_step = this.tab.document.history().next_serial(-1);
            let has_step = last_step.is_some_and(|step| step > now || Some(step) == own_step);
            if has_step && !operation.is_empty() {
                this.tab.document.attach_files(operation);
            } else {
                this.project.history.record(operation);
            }
        });
    }

    /// Runs a plan as a step in the document's own history, though it changes no record.
    pub(crate) fn operate_as_step(
        &mut self,
        label: &'static str,
        plan: impl FnOnce(&Index) -> Result<Operation, Diagnostic> + Send + 'static,
    ) {
        self.run_planned(plan, move |this, operation| {
            if !operation.is_empty() {
                this.tab.document.record_files(label, FileChange::Operation(operation));
            }
        });
    }

    /// Runs a plan, and leaves it to `then` to make an undo step of it.
    pub(super) fn run_planned(
        &mut self,
        plan: impl FnOnce(&Index) -> Result<Operation, Diagnostic> + Send + 'static,
        then: impl FnOnce(&mut Self, Operation) + 'static,
    ) {
        self.run_operation(
            |scanner| plan_and_run(scanner, |index| Ok((plan(index)?, ()))),
            move |this, operation, ()| then(this, operation),
        );
    }

    /// Whether a document is being edited, whose history can take steps.
    pub(crate) fn has_document(&self) -> bool {
        self.window.program.blank.is_some() && self.window.is_open
    }

    /// Runs `work` as a step that Undo reaches from the panel that has the keys: among the files, or in the document.
    pub(crate) fn operate_where_keys_are<T: Send + 'static>(
        &mut self,
        work: impl FnOnce(&mut Scanner) -> Result<(Operation, T), Diagnostic> + Send + 'static,
        then: impl FnOnce(&mut Self, &Operation, T) + 'static,
    ) {
        let is_among_files = self.files_have_keys() || !self.has_document();
        self.run_operation(work, move |this, operation, told| {
            if is_among_files {
                this.project.history.record(operation.clone());
            } else if !operation.is_empty() {
                this.tab.document.record_files(&operation.label, FileChange::Operation(operation.clone()));
            }
            then(this, &operation, told);
        });
    }

    /// An operation that `actions` begins after an edit of the document joins that edit's undo step.
    pub fn as_one_step(&mut self, actions: impl FnOnce(&mut Self)) {
        self.tab.document.commit_gesture();
        self.project.history.step_began = Some(History::new_serial());
        actions(self);
        self.project.history.step_began = None;
    }

    fn run_operation<T: Send + 'static>(
        &mut self,
        work: impl FnOnce(&mut Scanner) -> Result<(Operation, T), Diagnostic> + Send + 'static,
        then: impl FnOnce(&mut Self, Operation, T) + 'static,
    ) {
        let under_way = self.project.history.under_way.clone();
        self.when_idle(|this| {
            let folder = this.project.browser.folder().to_owned();
            let work = |scanner: &mut Scanner, _: &_| work(scanner);
            this.in_project(
                Job::uninterrupted("Changing files", Claim::Everything),
                work,
                move |this, (operation, told)| {
                    drop(under_way);
                    this.follow_operation_in_browser(&operation, &folder);
                    then(this, operation, told);
                },
            );
        });
    }

    /// The favourites, and the `folder` that was shown, follow what has moved. What was made is selected.
    fn follow_operation_in_browser(&mut self, operation: &Operation, folder: &str) {
        let browser = &mut self.project.browser;
        if let Some(moved) = operation.destination_of(folder) {
            browser.wanted.folder = moved;
        }
        let favourites =
            browser.favourites.iter().map(|key| operation.destination_of(key).unwrap_or(key.clone())).collect();
        if !operation.results.is_empty() && self.window.last_clicked_panel != panel_ids::VIEWPORT {
            browser.select(operation.results.iter().cloned());
        }
        self.set_favourites(favourites);
    }

    /// Undo and Redo keep the order in which things were done. They reach an operation only from a panel that changes
    /// files, or where the document's next step depends on the same files.
    pub(crate) fn steps_through_files(&self, steps: isize) -> bool {
        let Some(entry) = self.project.history.next_step(steps) else { return false };
        let history = self.tab.document.history();
        let is_next = match history.next_serial(steps) {
            Some(step) if steps < 0 => entry.serial > step,
            Some(step) => entry.serial < step,
            None => true,
        };
        let is_in_the_way = match history.next_files(steps) {
            Some(FileChange::Operation(own)) => entry.operation.builds_on(own),
            _ => false,
        };
        let edits_files = [panel_ids::COMPONENTS, panel_ids::SETTINGS].contains(&self.window.last_clicked_panel);
        is_next && (is_in_the_way || self.files_have_keys() || edits_files)
    }

    /// Undoes or redoes operations on files until `position` of them are in effect.
    pub(crate) fn go_to_in_file_history(&mut self, position: usize) {
        self.when_idle(move |this| {
            let done = this.project.history.done.len();
            for _ in 0..position.abs_diff(done) {
                this.step_file_history(if position < done { -1 } else { 1 });
            }
        });
    }

    pub(crate) fn step_file_history(&mut self, steps: isize) {
        self.when_idle(move |this| {
            let history = &mut this.project.history;
            // A step that can no longer be taken is dropped, so that it does not bar those before it.
            let entry = if steps < 0 { history.done.pop() } else { history.undone.pop() };
            let Some(entry) = entry else { return };
            let to_run = if steps < 0 { entry.operation.reversed() } else { entry.operation.clone() };
            this.run_operation(
                |scanner| plan_and_run(scanner, |_| Ok((to_run, ()))),
                move |this, _, ()| {
                    this.tell_of_step(&entry.operation.label, steps);
                    if steps < 0 {
                        this.close_tabs_of_undone(&entry.operation.results);
                    }
                    let history = &mut this.project.history;
                    if steps < 0 { history.undone.push(entry) } else { history.done.push(entry) }
                },
            );
        });
    }
}

fn plan_and_run<T>(
    scanner: &mut Scanner,
    plan: impl FnOnce(&Index) -> Result<(Operation, T), Diagnostic>,
) -> Result<(Operation, T), Diagnostic> {
    let (operation, told) = plan(&scanner.repair().0)?;
    operation.run(scanner)?;
    Ok((operation, told))
}
