//! Keeps the list of problems current. It is that of `quintet check`, with the open document as it is in the window.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, TryRecvError};

use authoring::project::Index;
use authoring::project::check::{self, Checker};
use engine_core::bake::Bake;
use engine_core::document::RecordId;
use engine_core::{Diagnostic, Severity, text};
use rustc_hash::FxHashSet;

use super::OpenProject;
use crate::document::{DocumentTab, TabId};

/// Unsaved work is checked after this many seconds without an edit, and a second more for each so many records.
const PAUSE: f64 = 0.3;
const RECORDS_A_SECOND_OF_PAUSE: f64 = 50_000.0;

/// A check on a thread of its own. It is not a job, so nothing waits for it.
struct Background<Input, Output> {
    /// What the last one that was started is for.
    started_for: Option<Input>,
    running: Option<Receiver<Output>>,
    found: Output,
}

impl<Input, Output: Default> Default for Background<Input, Output> {
    fn default() -> Self {
        Self { started_for: None, running: None, found: Output::default() }
    }
}

impl<Input: PartialEq, Output: Send + 'static> Background<Input, Output> {
    fn start(&mut self, ctx: &egui::Context, input: Input, work: impl FnOnce() -> Output + Send + 'static) {
        let (sender, receiver) = mpsc::channel();
        let ctx = ctx.clone();
        std::thread::spawn(move || {
            // A pool of one thread, so that loading and drawing keep the other cores.
            let pool = rayon::ThreadPoolBuilder::new().num_threads(1).build();
            let found = match pool {
                Ok(pool) => pool.install(work),
                Err(_) => work(),
            };
            _ = sender.send(found);
            ctx.request_repaint();
        });
        self.started_for = Some(input);
        self.running = Some(receiver);
    }

    /// Returns whether it has just ended.
    fn poll(&mut self) -> bool {
        match self.running.as_ref().map(Receiver::try_recv) {
            None | Some(Err(TryRecvError::Empty)) => return false,
            Some(Ok(found)) => self.found = found,
            Some(Err(TryRecvError::Disconnected)) => {}
        }
        self.running = None;
        true
    }

    fn is_due(&self, input: &Input) -> bool {
        self.running.is_none() && self.started_for.as_ref() != Some(input)
    }

    fn is_done(&self, input: &Input) -> bool {
        self.running.is_none() && self.started_for.as_ref() == Some(input)
    }
}

/// All that the open document's problems depend on.
#[derive(Clone, PartialEq)]
struct DocumentState {
    revision: u64,
    index_revision: u64,
    file: Option<PathBuf>,
    /// Its path in the project, if the file there holds just what the window does.
    saved_as: Option<String>,
}

#[derive(Default)]
struct DocumentProblems {
    problems: Vec<Diagnostic>,
    is_from_file: bool,
}

#[derive(Default)]
struct ProjectProblems {
    general: Vec<Diagnostic>,
    of_assets: Vec<Diagnostic>,
}

#[derive(Default)]
pub(crate) struct Checks {
    index: Arc<Index>,
    index_revision: u64,
    checker: Arc<Checker>,
    tab: TabId,
    /// The document's revision, and when that was first seen.
    last_edit: (u64, f64),
    document: Background<DocumentState, DocumentProblems>,
    project: Background<u64, ProjectProblems>,
    has_checked_project: bool,
    /// The open document's first, and errors before warnings.
    pub listed: Vec<Diagnostic>,
    faulty_records: FxHashSet<RecordId>,
    /// Why the last build failed, as far as no check has found that too.
    pub of_build: Vec<Diagnostic>,
}

impl Checks {
    /// Whether the project has yet to be checked once, so that an empty list means nothing.
    pub fn is_first_running(&self) -> bool {
        !self.has_checked_project
    }

    /// Checks again if a bake is, or may soon be, listed as stale. The index does not follow bakes.
    pub fn look_at_bakes_again(&mut self) {
        let is_running = self.document.running.is_some() || self.project.running.is_some();
        if is_running || self.listed.iter().any(Bake::would_mend) {
            self.index_revision += 1;
        }
    }

    /// Leaves a file in which a check has found an error to the checks, which see at once when it is mended.
    fn drop_known_build_errors(&mut self) {
        if self.of_build.is_empty() {
            return;
        }
        let errors = self.listed.iter().filter(|problem| problem.severity == Severity::Error);
        let faulty_files: FxHashSet<_> = errors.map(|error| &error.path).collect();
        self.of_build.retain(|error| !faulty_files.contains(&error.path));
    }

    #[cfg(feature = "testing")]
    pub fn is_running(&self) -> bool {
        self.document.running.is_some() || self.project.running.is_some()
    }

    /// Whether the list holds all that is wrong with the document, as it was checked from its file.
    pub fn is_from_file(&self) -> bool {
        self.document.found.is_from_file
    }
}

impl OpenProject {
    /// Whether the last check found a problem with this record of the open document.
    pub fn has_problem(&self, id: RecordId) -> bool {
        self.checks.faulty_records.contains(&id)
    }

    /// Whether the list of problems is that of the project and the document as they are now.
    pub(crate) fn is_checked(&self, tab: &DocumentTab) -> bool {
        let checks = &self.checks;
        checks.document.is_done(&self.document_state(tab)) && checks.project.is_done(&checks.index_revision)
    }

    /// Takes in the checks that have ended, and starts those that are due.
    pub(crate) fn keep_checking(&mut self, tab: &DocumentTab) {
        let is_outdated = self.follow_index_and_tab(tab);
        let has_document_news = self.checks.document.poll();
        let has_project_news = self.checks.project.poll();
        self.checks.has_checked_project |= has_project_news;
        if is_outdated || has_document_news || has_project_news {
            self.list_problems(tab);
        }
        if self.is_checked(tab) {
            return self.checks.drop_known_build_errors();
        }
        if self.is_reading() || self.assets.loading() > 0 {
            return;
        }
        self.check_document(tab);
        if self.checks.document.running.is_none() && self.checks.project.is_due(&self.checks.index_revision) {
            self.check_project();
        }
    }

    /// Returns whether the list holds problems of another project or tab.
    fn follow_index_and_tab(&mut self, tab: &DocumentTab) -> bool {
        let index = self.index();
        let checks = &mut self.checks;
        let is_other_project = index.root() != checks.index.root();
        if is_other_project {
            *checks = Checks::default();
        }
        if self.watched.is_some() && !Arc::ptr_eq(&index, &checks.index) {
            checks.index = index;
            checks.index_revision += 1;
        }
        let is_other_tab = checks.tab != tab.id;
        if is_other_tab {
            checks.tab = tab.id;
            checks.document = Background::default();
        }
        is_other_project || is_other_tab
    }

    fn document_state(&self, tab: &DocumentTab) -> DocumentState {
        let index = &self.checks.index;
        let path = tab.document.path().and_then(|file| index.catalog.relative(file));
        let is_saved = |path: &String| !tab.document.is_dirty() && index.hash_of(path) == tab.document.file_hash();
        DocumentState {
            revision: tab.document.revision(),
            index_revision: self.checks.index_revision,
            file: tab.document.path().map(PathBuf::from),
            saved_as: path.filter(is_saved),
        }
    }

    fn check_document(&mut self, tab: &DocumentTab) {
        let state = self.document_state(tab);
        if !self.checks.document.is_due(&state) || tab.document.has_gesture() {
            return;
        }
        let index = self.checks.index.clone();
        if let Some(path) = state.saved_as.clone() {
            let checker = self.checks.checker.clone();
            let passed_file = self.passed_file();
            let work = move || {
                checker.recall(&passed_file);
                DocumentProblems { problems: checker.one_asset(&index, &path), is_from_file: true }
            };
            self.checks.document.start(&self.ctx, state, work);
        } else if self.has_editing_paused(tab) {
            let document = engine_core::document::Document::clone(&tab.document);
            let file = state.file.clone().unwrap_or("Untitled".into());
            let checker = self.checks.checker.clone();
            let work = move || DocumentProblems {
                problems: checker.unsaved(&index, &file, &document.stored()),
                is_from_file: false,
            };
            self.checks.document.start(&self.ctx, state, work);
        }
    }

    fn has_editing_paused(&mut self, tab: &DocumentTab) -> bool {
        let now = self.ctx.input(|input| input.time);
        let (revision, since) = &mut self.checks.last_edit;
        if *revision != tab.document.revision() {
            *revision = tab.document.revision();
            *since = now;
        }
        let left = *since + PAUSE + tab.document.len() as f64 / RECORDS_A_SECOND_OF_PAUSE - now;
        if left > 0.0 {
            self.ctx.request_repaint_after_secs(left as f32);
        }
        left <= 0.0
    }

    fn check_project(&mut self) {
        let checks = &self.checks;
        let index = checks.index.clone();
        let checker = checks.checker.clone();
        let passed_file = self.passed_file();
        let has_project = self.watched.is_some();
        let work = move || {
            if !has_project {
                return ProjectProblems::default();
            }
            checker.recall(&passed_file);
            let of_assets = checker.all_assets(&index);
            checker.remember(&passed_file);
            ProjectProblems { general: check::project_problems(&index), of_assets }
        };
        self.checks.project.start(&self.ctx, self.checks.index_revision, work);
    }

    /// Where the assets that have passed are noted, so that the next window need not read them again.
    fn passed_file(&self) -> PathBuf {
        let hash = text::content_hash(self.checks.index.root().as_os_str().as_encoded_bytes());
        self.user_data.join(format!("checked/{hash:016x}"))
    }

    fn list_problems(&mut self, tab: &DocumentTab) {
        let checks = &mut self.checks;
        let file = tab.document.path().unwrap_or("Untitled".as_ref());
        let own = &checks.document.found.problems;
        let of_project = &checks.project.found;
        let of_others = of_project.of_assets.iter().filter(|problem| problem.path != file);
        checks.listed = own.iter().chain(&of_project.general).chain(of_others).cloned().collect();
        check::put_in_order(&mut checks.listed);
        checks.listed.sort_by_key(|problem| (problem.path != file, problem.severity));
        checks.faulty_records = own.iter().filter_map(|problem| problem.record).collect();
        self.ctx.request_repaint();
    }
}
