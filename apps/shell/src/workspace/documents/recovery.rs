//! Keeps unsaved work safe from a crash, and brings it back after one.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use authoring::OpenDocument;
use authoring::recovery::{self, Leftover, RECOVERED, Subject};
use engine_core::Diagnostic;

use crate::Workspace;
use crate::document::{Incoming, Program, loading};
use crate::services::jobs::{Claim, Job};

const INTERVAL: Duration = Duration::from_millis(500);
const NOTICE: &str = "Unsaved work from before a crash is back.";
/// The id of the action that the notice offers.
pub const DISCARD: &str = "discard_recovered_work";

fn has_recovered(document: &OpenDocument) -> bool {
    document.history().undo_label() == Some(RECOVERED) && document.is_dirty()
}

/// Opens the document that `leftover` is of, with its work put back. `None` if that work could not be put back.
fn read_and_recover(leftover: Leftover, program: Program) -> Result<Option<Incoming>, Diagnostic> {
    let subject = &leftover.subject;
    let catalog = subject.project.as_deref().filter(|root| root.is_dir()).map(loading::catalog_of);
    let moved = catalog.as_ref().zip(subject.asset).and_then(|(catalog, id)| catalog.file(id));
    let mut incoming = match moved.or(subject.path.clone()) {
        Some(file) if file.exists() => loading::read(&file, program, &[])?,
        Some(file) => {
            let document = OpenDocument::begun(file, program.untitled().stored());
            Incoming::Document(document.into(), Vec::new(), catalog)
        }
        None => Incoming::Document(program.untitled().into(), Vec::new(), catalog),
    };
    if let Incoming::Document(document, ..) = &mut incoming
        && !document.recover(leftover)
    {
        return Ok(None);
    }
    Ok(Some(incoming))
}

impl Workspace {
    fn journals(&self) -> PathBuf {
        self.services.home.data.join("recovery")
    }

    pub(crate) fn keep_journals(&mut self) {
        if !self.documents().any(OpenDocument::needs_journal) {
            return;
        }
        match self.services.recovery.written.and_then(|last| INTERVAL.checked_sub(last.elapsed())) {
            Some(wait) => self.window.ctx.request_repaint_after(wait),
            None => self.write_journals(),
        }
    }

    pub(crate) fn write_journals(&mut self) {
        let folder = self.journals();
        let catalog = self.project.assets.catalog().clone();
        let project = self.project.watched.as_ref().map(|project| project.root().to_owned());
        let write = |document: &mut OpenDocument| {
            let path = document.path().map(Path::to_owned);
            let kind = document.format().kind();
            let asset = path.as_ref().and_then(|file| Some(catalog.at(&catalog.relative(file)?)?.id));
            document.write_journal(&folder, Subject { kind, path, asset, project: project.clone() }).err()
        };
        let problems: Vec<_> =
            self.documents_mut().filter(|document| document.needs_journal()).filter_map(write).collect();
        for problem in &problems {
            self.report(problem);
        }
        self.services.recovery.written = Some(Instant::now());
    }

    /// For an end that the user did not ask for.
    pub(crate) fn abandon_journals(&mut self) {
        self.write_journals();
        for document in self.documents_mut() {
            document.abandon_journal();
        }
    }

    /// Takes one leftover of the open project at a time, or on the start page any.
    pub(crate) fn recover(&mut self) {
        // Once it has been saved or built on, it is ordinary work.
        if self.is_free(&Claim::Tabs) && !self.has_recovered_work() {
            self.window.notices.0.retain(|notice| notice.text != NOTICE);
        }
        if self.services.recovery.has_looked || !self.is_free(&Claim::Tabs) {
            return;
        }
        let Some(kind) = self.window.program.kind() else { return };
        self.services.recovery.has_looked = true;
        let (leftovers, problems) = recovery::survey(&self.journals(), kind);
        for problem in &problems {
            self.report(problem);
        }
        self.recover_one_of(leftovers);
    }

    /// That of the document in front comes first, then any of this project. Of any other, the user is only told.
    fn recover_one_of(&mut self, mut leftovers: Vec<Leftover>) {
        let root = self.project.watched.as_ref().map(|project| project.root().to_owned());
        let front_asset = self.document_id();
        let has_front_path =
            |subject: &Subject| subject.path.is_some() && subject.path.as_deref() == self.tab.document.path();
        leftovers.retain(|Leftover { subject, .. }| {
            !self.services.recovery.passed_over.contains(subject) || has_front_path(subject)
        });
        let is_front = |Leftover { subject, .. }: &Leftover| {
            let is_front_asset = front_asset.is_some() && subject.asset == front_asset && subject.project == root;
            is_front_asset || has_front_path(subject)
        };
        let can_open_here = |leftover: &Leftover| !self.window.is_open || leftover.subject.project == root;
        if let Some(at) = leftovers.iter().position(is_front) {
            self.window.ctx.request_repaint();
            if self.tab.document.recover(leftovers.swap_remove(at)) {
                self.offer_to_discard();
            } else {
                self.services.recovery.look_again();
            }
        } else if let Some(at) = leftovers.iter().position(can_open_here) {
            self.reopen(leftovers.swap_remove(at));
        } else if let Some(leftover) = leftovers.pop() {
            self.tell_of_work_elsewhere(leftover.subject);
        }
    }

    fn tell_of_work_elsewhere(&mut self, subject: Subject) {
        let place = match subject.project.as_ref().or(subject.path.as_ref()) {
            Some(path) => path.display().to_string(),
            None => "a window with no project".to_owned(),
        };
        self.window.tell(format!("There is unsaved work to recover in {place}. It comes back when you open that"));
        self.services.recovery.passed_over.push(subject);
    }

    fn reopen(&mut self, leftover: Leftover) {
        let subject = leftover.subject.clone();
        if let Some(tab) = subject.path.as_ref().and_then(|file| self.tab_of(file)) {
            return self.switch_to(tab);
        }
        let program = self.window.program;
        let front = self.window.tabs.front;
        let front_has_file = self.tab.document.path().is_some();
        self.services.jobs.start(
            Job::uninterrupted("Recovering unsaved work", Claim::Everything),
            move |_| read_and_recover(leftover, program),
            move |this, incoming| match incoming {
                Ok(None) => this.services.recovery.look_again(),
                Ok(Some(incoming)) => {
                    this.window.incoming = Some(incoming);
                    this.offer_to_discard();
                    if front_has_file && this.services.recovery.was_given_file {
                        this.switch_to(front);
                    }
                }
                Err(Diagnostic { message, path, .. }) => {
                    let file = this.project.short_path(&path);
                    this.window
                        .warn(format!("Unsaved work on {file} will be recovered once it can be read: {message}"));
                    this.services.recovery.passed_over.push(subject);
                    this.services.recovery.look_again();
                }
            },
        );
    }

    fn offer_to_discard(&mut self) {
        self.window.notices.offer(&self.window.ctx, NOTICE, "Discard it", DISCARD);
        self.services.recovery.look_again();
    }

    pub(crate) fn has_recovered_work(&self) -> bool {
        self.documents().any(has_recovered)
    }

    pub(crate) fn discard_recovered_work(&mut self) {
        for document in self.documents_mut() {
            if has_recovered(document) {
                _ = document.undo();
            }
        }
    }
}
