//! Runs operations on files. One that goes with an edit joins that edit's undo step; the others are kept here.

use std::rc::Rc;

use authoring::project::{Index, Operation, Scanner};
use authoring::{FileChange, History};
use engine_core::Diagnostic;

use crate::Workspace;

struct Entry {
    operation: Operation,
    /// Orders it among the steps of documents.
    serial: u64,
}

#[derive(Default)]
pub struct FileHistory {
    done: Vec<Entry>,
    undone: Vec<Entry>,
    /// Within [`Workspace::as_one_step`]: the serial at which that began.
    step_began: Option<u64>,
    /// Each operation under way holds a clone.
    under_way: Rc<()>,
}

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

    /// As [`Self::operate`], for a plan that has something to tell.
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
        let began = self.browser.history.step_began;
        let own_step = self.document.history().next_serial(-1).filter(|step| began.is_some_and(|it| *step > it));
        self.run_operation(work, move |this, operation, told| {
            let now = History::new_serial();
            then(this, &operation, told);
            let last_step = this.document.history().next_serial(-1);
            let has_step = last_step.is_some_and(|step| step > now || Some(step) == own_step);
            if has_step && !operation.is_empty() {
                this.document.attach_files(operation);
            } else {
                this.record_operation(operation);
            }
        });
    }

    /// Runs a plan as a step in the document's own history, though it changes no record.
    pub(crate) fn operate_as_step(
        &mut self,
        label: &'static str,
        plan: impl FnOnce(&Index) -> Result<Operation, Diagnostic> + Send + 'static,
    ) {
        self.run_operation(
            |scanner| plan_and_run(scanner, |index| Ok((plan(index)?, ()))),
            move |this, operation, ()| this.document.record_files(label, FileChange::Operation(operation)),
        );
    }

    /// An operation that `actions` begins after an edit of the document joins that edit's undo step.
    pub fn as_one_step(&mut self, actions: impl FnOnce(&mut Self)) {
        self.document.commit_gesture();
        self.browser.history.step_began = Some(History::new_serial());
        actions(self);
        self.browser.history.step_began = None;
    }

    pub(crate) fn record_operation(&mut self, operation: Operation) {
        let history = &mut self.browser.history;
        if !operation.is_empty() {
            history.done.push(Entry { operation, serial: History::new_serial() });
            history.undone.clear();
        }
    }

    pub(crate) fn is_changing_files(&self) -> bool {
        Rc::strong_count(&self.browser.history.under_way) > 1
    }

    fn run_operation<T: Send + 'static>(
        &mut self,
        work: impl FnOnce(&mut Scanner) -> Result<(Operation, T), Diagnostic> + Send + 'static,
        then: impl FnOnce(&mut Self, Operation, T) + 'static,
    ) {
        let under_way = self.browser.history.under_way.clone();
        self.when_idle(|this| {
            let folder = this.browser.folder().to_owned();
            let work = |scanner: &mut Scanner, _: &_| work(scanner);
            this.in_project("Changing files", work, move |this, (operation, told)| {
                drop(under_way);
                let browser = &mut this.browser;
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

    fn file_step(&self, steps: isize) -> Option<&Entry> {
        if steps < 0 { self.browser.history.done.last() } else { self.browser.history.undone.last() }
    }

    pub(crate) fn file_step_label(&self, steps: isize) -> Option<&str> {
        self.file_step(steps).map(|entry| entry.operation.label.as_str())
    }

    /// Undo and Redo keep the order in which things were done. They reach an operation only from a panel that changes
    /// files, or where the document's next step depends on the same files.
    pub(crate) fn steps_through_files(&self, steps: isize) -> bool {
        let Some(entry) = self.file_step(steps) else { return false };
        let history = self.document.history();
        let is_next = match history.next_serial(steps) {
            Some(step) if steps < 0 => entry.serial > step,
            Some(step) => entry.serial < step,
            None => true,
        };
        let is_in_the_way = match history.next_files(steps) {
            Some(FileChange::Operation(own)) => entry.operation.builds_on(own),
            _ => false,
        };
        is_next && (is_in_the_way || self.files_have_keys() || self.last_clicked_is("Components"))
    }

    pub(crate) fn step_file_history(&mut self, steps: isize) {
        self.when_idle(move |this| {
            let history = &mut this.browser.history;
            // A step that can no longer be taken is dropped, so that it does not bar those before it.
            let Some(entry) = (if steps < 0 { history.done.pop() } else { history.undone.pop() }) else { return };
            let to_run = if steps < 0 { entry.operation.reversed() } else { entry.operation.clone() };
            this.run_operation(
                |scanner| plan_and_run(scanner, |_| Ok((to_run, ()))),
                move |this, _, ()| {
                    let verb = if steps < 0 { "Undone" } else { "Done again" };
                    this.tell(format!("{verb}: {}", entry.operation.label));
                    let history = &mut this.browser.history;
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
