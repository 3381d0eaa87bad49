//! Runs operations on files, and takes them back.

use authoring::project::{Index, Operation};
use engine_core::Diagnostic;

use crate::Workspace;

#[derive(Default)]
pub struct FileHistory {
    done: Vec<Operation>,
    undone: Vec<Operation>,
    /// How many edits the document had had when files were last changed.
    edits: u64,
}

impl Workspace {
    /// Plans against the project as it is on disk, and runs the plan as one step that can be undone.
    pub fn operate(
        &mut self,
        plan: impl FnOnce(&Index) -> Result<Operation, Diagnostic> + Send + 'static,
        then: impl FnOnce(&mut Self, &Operation) + 'static,
    ) {
        self.operate_for(|index| Ok((plan(index)?, ())), |this, operation, ()| then(this, operation));
    }

    /// As [`Self::operate`], for a plan that has something to tell.
    pub fn operate_for<T: Send + 'static>(
        &mut self,
        plan: impl FnOnce(&Index) -> Result<(Operation, T), Diagnostic> + Send + 'static,
        then: impl FnOnce(&mut Self, &Operation, T) + 'static,
    ) {
        self.run_operation(plan, |this, operation, told| {
            this.record_operation(operation.clone());
            then(this, &operation, told);
        });
    }

    pub(crate) fn record_operation(&mut self, operation: Operation) {
        let history = &mut self.browser.history;
        if !operation.is_empty() {
            history.done.push(operation);
            (history.undone, history.edits) = (Vec::new(), self.edits);
        }
    }

    fn run_operation<T: Send + 'static>(
        &mut self,
        plan: impl FnOnce(&Index) -> Result<(Operation, T), Diagnostic> + Send + 'static,
        then: impl FnOnce(&mut Self, Operation, T) + 'static,
    ) {
        self.when_idle(|this| {
            let folder = this.browser.folder().to_owned();
            let work = |scanner: &mut authoring::project::Scanner, _: &_| {
                let (operation, told) = plan(&scanner.repair().0)?;
                operation.run(scanner).map(|_| (operation, told))
            };
            this.in_project("Changing files", work, move |this, (operation, told)| {
                let browser = &mut this.browser;
                browser.history.edits = this.edits;
                browser.wanted.folder = operation.destination_of(&folder).unwrap_or(browser.wanted.folder.clone());
                let moved = browser.favourites.iter().map(|key| operation.destination_of(key).unwrap_or(key.clone()));
                let favourites = moved.collect();
                if !operation.results.is_empty() && this.last_clicked_panel != "Viewport" {
                    browser.select(operation.results.iter().cloned());
                }
                this.set_favourites(favourites);
                then(this, operation, told);
            });
        });
    }

    fn file_step(&self, steps: isize) -> Option<&Operation> {
        if steps < 0 { self.browser.history.done.last() } else { self.browser.history.undone.last() }
    }

    pub(crate) fn file_step_label(&self, steps: isize) -> Option<&str> {
        self.file_step(steps).map(|operation| operation.label.as_str())
    }

    /// Undo reaches files only from a panel that changes them, and never past a later edit that could be undone.
    pub(crate) fn steps_through_files(&self, steps: isize) -> bool {
        let is_latest = self.browser.history.edits == self.edits || self.document.history().position() == 0;
        (self.files_have_keys() || self.last_clicked_is("Components")) && is_latest && self.file_step(steps).is_some()
    }

    pub(crate) fn step_file_history(&mut self, steps: isize) {
        self.when_idle(move |this| {
            let history = &mut this.browser.history;
            // A step that can no longer be taken is dropped, so that it does not bar those before it.
            let Some(operation) = (if steps < 0 { history.done.pop() } else { history.undone.pop() }) else { return };
            let to_run = if steps < 0 { operation.reversed() } else { operation.clone() };
            this.run_operation(
                |_| Ok((to_run, ())),
                move |this, _, ()| {
                    this.tell(format!("{}: {}", if steps < 0 { "Undone" } else { "Done again" }, operation.label));
                    let history = &mut this.browser.history;
                    if steps < 0 { history.undone.push(operation) } else { history.done.push(operation) }
                },
            );
        });
    }
}
