//! Keeps unsaved work safe from a crash, and brings it back after one.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use authoring::OpenDocument;
use authoring::recovery::{self, Leftover, RECOVERED, Subject};

use crate::Workspace;
use crate::document::{Incoming, loading};
use crate::services::jobs::{Claim, Job};

const INTERVAL: Duration = Duration::from_millis(500);
const NOTICE: &str = "Unsaved work from before a crash is back.";
/// The id of the action that the notice offers.
pub const DISCARD: &str = "discard_recovered_work";

fn has_recovered(document: &OpenDocument) -> bool {
    document.history().undo_label() == Some(RECOVERED) && document.is_dirty()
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
        let (folder, catalog, project) = (
            self.journals(),
            self.project.assets.catalog().clone(),
            self.project.watched.as_ref().map(|it| it.root().to_owned()),
        );
        let write = |document: &mut OpenDocument| {
            let (path, kind) = (document.path().map(Path::to_owned), document.format().kind());
            let asset = path.as_ref().and_then(|file| Some(catalog.at(&catalog.relative(file)?)?.id));
            document.write_journal(&folder, Subject { kind, path, asset, project: project.clone() }).err()
        };
        let problems: Vec<_> = self.documents_mut().filter(|it| it.needs_journal()).filter_map(write).collect();
        for problem in &problems {
            self.report(problem);
        }
        self.services.recovery.written = Some(Instant::now());
    }

    /// For an end that the user did not ask for.
    pub(crate) fn abandon_journals(&mut self) {
        self.write_journals();
        self.documents_mut().for_each(OpenDocument::abandon_journal);
    }

    /// Takes one leftover of the open project at a time, or on the start page any.
    pub(crate) fn recover(&mut self) {
        // Once it has been saved or built on, it is ordinary work.
        if self.is_idle() && !self.has_recovered_work() {
            self.window.notices.0.retain(|notice| notice.text != NOTICE);
        }
        let Some(kind) = self.window.program.kind().filter(|_| !self.services.recovery.has_looked && self.is_idle())
        else {
            return;
        };
        self.services.recovery.has_looked = true;
        let (root, own) = (self.project.watched.as_ref().map(|it| it.root().to_owned()), self.document_id());
        let (mut all, problems) = recovery::survey(&self.journals(), kind);
        for problem in &problems {
            self.report(problem);
        }
        all.retain(|it| {
            !self.services.recovery.passed_over.contains(&it.subject)
                || (it.subject.path.is_some() && it.subject.path.as_deref() == self.tab.document.path())
        });
        let is_front = |it: &Leftover| {
            (own.is_some() && it.subject.asset == own && it.subject.project == root)
                || (it.subject.path.is_some() && it.subject.path.as_deref() == self.tab.document.path())
        };
        if let Some(at) = all.iter().position(is_front) {
            self.window.ctx.request_repaint();
            if self.tab.document.recover(all.swap_remove(at)) {
                self.offer_to_discard()
            } else {
                self.services.recovery.look_again()
            }
        } else if let Some(at) = all.iter().position(|it| !self.window.is_open || it.subject.project == root) {
            self.reopen(all.swap_remove(at));
        } else if let Some(Leftover { subject, .. }) = all.pop() {
            let place = subject
                .project
                .as_ref()
                .or(subject.path.as_ref())
                .map_or("a window with no project".into(), |it| it.display().to_string());
            self.window.tell(format!("There is unsaved work to recover in {place}. It comes back when you open that"));
            self.services.recovery.passed_over.push(subject);
        }
    }

    fn reopen(&mut self, left: Leftover) {
        let (program, subject, stays) =
            (self.window.program, left.subject.clone(), self.tab.document.path().map(|_| self.window.tabs.front));
        if let Some(tab) = subject.path.as_ref().and_then(|file| self.tab_of(file)) {
            return self.switch_to(tab);
        }
        let read = move |_: &_| {
            let catalog = left.subject.project.as_deref().filter(|root| root.is_dir()).map(loading::catalog_of);
            let moved = catalog.as_ref().zip(left.subject.asset).and_then(|(catalog, id)| catalog.file(id));
            let mut incoming = match moved.or(left.subject.path.clone()) {
                Some(file) if file.exists() => loading::read(&file, program, &[])?,
                Some(file) => Incoming::Document(
                    OpenDocument::begun(file, program.untitled().stored()).into(),
                    Vec::new(),
                    catalog,
                ),
                None => Incoming::Document(program.untitled().into(), Vec::new(), catalog),
            };
            if let Incoming::Document(document, ..) = &mut incoming
                && !document.recover(left)
            {
                return Ok(None);
            }
            Ok(Some(incoming))
        };
        self.services.jobs.start(
            Job::uninterrupted("Recovering unsaved work", Claim::Everything),
            read,
            move |this, incoming| match incoming {
                Ok(None) => this.services.recovery.look_again(),
                Ok(Some(incoming)) => {
                    this.window.incoming = Some(incoming);
                    this.offer_to_discard();
                    stays
                        .filter(|_| this.services.recovery.was_given_file)
                        .into_iter()
                        .for_each(|tab| this.switch_to(tab));
                }
                Err(engine_core::Diagnostic { message, path, .. }) => {
                    this.window.warn(format!(
                        "Unsaved work on {} will be recovered once it can be read: {message}",
                        this.project.short_path(&path)
                    ));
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
        self.documents_mut().filter(|it| has_recovered(it)).for_each(|it| _ = it.undo());
    }
}
