//! New and Open, and changing which document is in front.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use authoring::{OpenDocument, project};
use engine_core::Diagnostic;
use engine_core::assets::{self, AssetKind, Catalog};

use super::closing::Discarded;
use crate::Workspace;
use crate::document::Incoming;
use crate::document::loading::{catalog_of, read};
use crate::services::jobs::{Claim, Job};
use crate::window::dialogs::{FileRequest, Purpose};

pub(crate) const BMFONT_ENDINGS: &[&str] = &[".fnt", ".xml", ".json"];

impl Workspace {
    pub(crate) fn current_folder(&self) -> PathBuf {
        if let Some(folder) = self.tab.document.path().and_then(Path::parent) {
            folder.to_owned()
        } else if let Some(project) = &self.project.watched {
            project.root().to_owned()
        } else {
            std::env::current_dir().unwrap_or_default()
        }
    }

    pub(crate) fn new_document(&mut self) {
        self.when_free(Claim::Tabs, |this| {
            this.tab.document.commit_gesture();
            let project = this.project.watched.as_ref().map(|_| this.project.assets.catalog().clone());
            this.window.incoming =
                Some(Incoming::Document(Box::new(this.window.program.untitled()), Vec::new(), project));
        });
    }

    pub(crate) fn new_project(&mut self) {
        let request = FileRequest::new("Choose a folder for the new project", Purpose::Folder, self.current_folder());
        self.pick_one(request, |this, folder| match project::create(&folder) {
            Ok(()) => this.open(folder),
            Err(problem) => this.report(&problem),
        });
    }

    /// Asks for any file with one of these endings.
    pub fn pick_file(
        &mut self,
        title: &str,
        endings: &[&'static str],
        then: impl FnOnce(&mut Self, PathBuf) + 'static,
    ) {
        self.pick_one(FileRequest::new(title, Purpose::Open, self.current_folder()).ending_in(endings), then);
    }

    pub(crate) fn pick_and_open(&mut self) {
        let request =
            FileRequest::new(format!("Open a {}", self.tab.kind().noun()), Purpose::Open, self.current_folder());
        let mut endings = self.tab.kind().suffixes().to_vec();
        // A font can also be begun from any of its sources.
        if self.tab.kind() == AssetKind::Font {
            endings.extend(AssetKind::Texture.suffixes());
            endings.extend(AssetKind::Typeface.suffixes());
            endings.extend(BMFONT_ENDINGS);
        }
        self.pick_one(request.ending_in(&endings), Self::open);
    }

    pub(crate) fn pick_and_open_project(&mut self) {
        self.pick_one(FileRequest::new("Open a project", Purpose::Folder, self.current_folder()), Self::open);
    }

    /// The user's own copy, made on first use.
    pub(crate) fn open_demo(&mut self) {
        let folder = self.services.home.data.join("demo");
        if !folder.join(assets::PROJECT_FILE).exists()
            && let Err(problem) = project::create_demo(&folder)
        {
            return self.report(&problem);
        }
        self.open(folder);
    }

    /// Opens a document, or a project at the document last used in it.
    pub fn open(&mut self, path: PathBuf) {
        self.services.recovery.was_given_file = path.is_file();
        let keeps_tabs =
            assets::find_root(&path).as_deref() == self.project.watched.as_ref().map(|project| project.root());
        // Only a change of project closes tabs, so only then is there any to ask about.
        if keeps_tabs {
            self.when_free(Claim::Tabs, |this| this.start_opening(path, Claim::Tabs));
        } else {
            self.after_settling_tabs(Claim::Everything, Discarded::default(), |this, _| {
                this.start_opening(path, Claim::Everything);
            });
        }
    }

    fn start_opening(&mut self, path: PathBuf, claim: Claim) {
        self.tab.document.commit_gesture();
        if let Some(tab) = self.tab_of(&project::resolved(&path)) {
            return self.switch_to(tab);
        }
        let program = self.window.program;
        let recent = self.services.prefs.recent.clone();
        let label = format!("Opening {}", path.file_name().unwrap_or_default().display());
        let revision = self.tab.document.revision();
        let closes_tabs = claim == Claim::Everything;
        let finish = move |this: &mut Self, result| {
            // A job that began meanwhile is for the tab that is still in front.
            this.when_free(Claim::Tabs, move |this| {
                let is_edited = this.tab.document.revision() != revision && this.tab.document.is_dirty();
                this.finish_opening(result, is_edited && closes_tabs);
            });
        };
        self.services.jobs.start(Job::reading(label, claim), move |_| read(&path, program, &recent), finish);
    }

    fn finish_opening(&mut self, result: Result<Incoming, Diagnostic>, would_lose_edits: bool) {
        let incoming = match result {
            Ok(incoming) => incoming,
            Err(problem) => {
                return self.report(&Diagnostic { message: format!("not opened: {}", problem.message), ..problem });
            }
        };
        if let Incoming::Document(document, ..) = &incoming
            && let Some(tab) = document.path().and_then(|file| self.tab_of(file))
        {
            self.switch_to(tab);
        } else if would_lose_edits {
            self.window.warn("Nothing was opened, as this file was edited meanwhile");
        } else {
            self.window.incoming = Some(incoming);
        }
    }

    /// Changes which document is in front.
    pub(crate) fn take_in(&mut self, incoming: Incoming) {
        self.window.notices.clear_errors();
        let is_last = self.documents().count() == 1;
        self.window.is_open = !(is_last && matches!(incoming, Incoming::Closing));
        match incoming {
            Incoming::Tab(position) => {
                self.window.tabs.bring_forward(&mut self.tab, position);
                self.window.give_keys_to(self.window.focus.main_panel());
            }
            Incoming::Closing if !is_last => self.window.tabs.close_front(&mut self.tab),
            Incoming::Closing => self.set_only_document(self.window.program.untitled(), Vec::new(), None),
            Incoming::Document(document, problems, project) if self.project.is_project(project.as_deref()) => {
                self.window.tabs.add(&mut self.tab, *document, problems)
            }
            Incoming::Document(document, problems, project) => self.set_only_document(*document, problems, project),
        }
        if let Some(path) = self.tab.document.path() {
            self.services.prefs.add_recent(path);
        } else if self.window.program.blank.is_none()
            && let Some(project) = &self.project.watched
        {
            self.services.prefs.add_recent(project.root());
        }
        self.follow_document();
        self.follow_components();
        self.services.recovery.look_again();
        if self.tab.document.is_read_only() {
            self.window.warn("This file is from a newer Quintet, so it is open read-only");
        }
    }

    fn set_only_document(&mut self, document: OpenDocument, problems: Vec<Diagnostic>, project: Option<Arc<Catalog>>) {
        self.window.tabs.add(&mut self.tab, document, problems);
        self.window.tabs.drop_parked();
        self.services.recovery.passed_over.clear();
        self.set_project(project);
    }

    pub(crate) fn switch_project(&mut self, root: PathBuf) {
        self.services.jobs.start(
            Job::uninterrupted("Reading the project", Claim::Everything),
            move |_| catalog_of(&root),
            |this, found| this.set_project(Some(found)),
        );
    }
}
