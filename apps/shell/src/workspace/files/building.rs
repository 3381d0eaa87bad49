//! Builds the project for a game, on request or after each change of its files.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use authoring::build::{Builder, Report};
use engine_core::Diagnostic;
use engine_core::text::counted;
use serde::{Deserialize, Serialize};

use crate::services::jobs::{Claim, Job};
use crate::window::dialogs::{FileRequest, Purpose};
use crate::window::panel_ids;
use crate::{Prompt, Workspace};

/// The [`BuildPlace`] of each project, by its root.
const PLACES: &str = "build folders";
/// How many problems a notice lists.
const MAX_SHOWN: usize = 4;

#[derive(Clone, Serialize, Deserialize)]
struct BuildPlace {
    folder: PathBuf,
    is_kept_built: bool,
}

/// Why a build runs. One that nobody has just asked for says little, and opens no dialog.
#[derive(Clone, Copy, PartialEq)]
enum Cause {
    Request,
    Change,
}

impl Workspace {
    fn project_root(&self) -> Option<PathBuf> {
        Some(self.project.watched.as_ref()?.root().to_owned())
    }

    fn build_place(&self) -> Option<BuildPlace> {
        self.services.setting::<BTreeMap<PathBuf, BuildPlace>>(PLACES).remove(&self.project_root()?)
    }

    fn set_build_place(&mut self, place: BuildPlace) {
        let mut places: BTreeMap<PathBuf, BuildPlace> = self.services.setting(PLACES);
        places.retain(|root, _| root.exists());
        places.extend(self.project_root().map(|root| (root, place)));
        self.services.set_setting(PLACES, &places);
    }

    pub(crate) fn is_kept_built(&self) -> bool {
        self.build_place().is_some_and(|place| place.is_kept_built)
    }

    /// Asks for the folder only the first time.
    pub(crate) fn build_project(&mut self) {
        match self.build_place() {
            Some(place) => self.save_all_and_build(place.folder),
            None => self.build_project_into(),
        }
    }

    pub(crate) fn build_project_into(&mut self) {
        self.pick_build_folder(self.is_kept_built());
    }

    pub(crate) fn toggle_build_on_save(&mut self) {
        match self.build_place() {
            Some(place) => {
                self.set_build_place(BuildPlace { is_kept_built: !place.is_kept_built, ..place.clone() });
                if !place.is_kept_built {
                    self.save_all_and_build(place.folder);
                }
            }
            None => self.pick_build_folder(true),
        }
    }

    /// Call it when any of the project's files has changed, whichever program did that.
    pub(crate) fn keep_built(&mut self) {
        if let Some(place) = self.build_place().filter(|place| place.is_kept_built) {
            self.queue_build(place.folder, Cause::Change);
        }
    }

    /// Runs `then` once a project that is built on every save is up to date, and not if that build fails.
    pub(crate) fn after_building(&mut self, then: impl FnOnce(&mut Self) + 'static) {
        match self.build_place().filter(|place| place.is_kept_built) {
            Some(place) => self.queue_build_then(place.folder, Cause::Request, then),
            None => then(self),
        }
    }

    fn pick_build_folder(&mut self, is_kept_built: bool) {
        let Some(root) = self.project_root() else { return };
        let last = self.build_place().map(|place| place.folder).filter(|folder| folder.is_dir());
        let start = last.unwrap_or_else(|| self.folder_outside(&root));
        self.pick_one(
            FileRequest::new("Choose a folder for the build", Purpose::Folder, start),
            move |this, folder| {
                if let Err(refusal) = Builder::check_folder(&root, &folder) {
                    return this.report(&refusal);
                }
                this.set_build_place(BuildPlace { folder: folder.clone(), is_kept_built });
                this.save_all_and_build(folder);
            },
        );
    }

    /// It is the files that are built.
    fn save_all_and_build(&mut self, folder: PathBuf) {
        // A document that has just been saved for the first time is still being entered in the project.
        let build = |this: &mut Self| this.when_free(Claim::Project, |this| this.queue_build(folder, Cause::Request));
        self.save_all(0, Box::new(build));
    }

    fn queue_build(&mut self, folder: PathBuf, cause: Cause) {
        self.queue_build_then(folder, cause, |_| ());
    }

    fn queue_build_then(&mut self, folder: PathBuf, cause: Cause, then: impl FnOnce(&mut Self) + 'static) {
        let Some(root) = self.project_root() else { return };
        let claim = Claim::File(folder.clone());
        // One that has not begun will see this change too.
        if cause == Cause::Change && self.services.jobs.has_waiting(&claim) {
            return;
        }
        let mut builder = Builder::new(&root, &folder).with_cache_in(self.services.home.build_caches.as_deref());
        self.queue_job(
            Job::reading("Building the project", claim),
            move |progress| builder.build(progress),
            move |this, result| match result {
                Ok(report) => {
                    this.tell_of_build(&report, &folder, cause);
                    then(this);
                }
                Err(errors) => this.tell_of_failed_build(&errors, cause),
            },
        );
    }

    fn tell_of_build(&mut self, report: &Report, folder: &Path, cause: Cause) {
        let summary = report.summary(self.project.short_path(folder));
        if cause == Cause::Request && !report.warnings.is_empty() {
            let heading = format!("{summary}. It has {}:", counted(report.warnings.len(), "warning"));
            self.window.warn(self.notice_of(heading, &report.warnings));
        } else if cause == Cause::Request || report.has_changes() {
            self.window.tell(summary);
        }
    }

    fn tell_of_failed_build(&mut self, errors: &[Diagnostic], cause: Cause) {
        // A window that was to quit stays, so that this is read.
        self.services.jobs.pending_quit = None;
        let heading = format!("The build failed with {}", counted(errors.len(), "error"));
        if cause == Cause::Change {
            return self.window.warn(self.notice_of(format!("{heading}:"), errors));
        }
        let prompt = Prompt::listing(heading, &self.lines_of(errors))
            .with_note("The folder still holds the last build that succeeded, if there was one.")
            .choice("Show Problems", |this: &mut Self| this.window.show_panel(panel_ids::PROBLEMS));
        self.window.ask(prompt);
    }

    fn lines_of(&self, problems: &[Diagnostic]) -> Vec<String> {
        let shortened = |it: &Diagnostic| Diagnostic { path: self.project.short_path(&it.path).into(), ..it.clone() };
        problems.iter().map(|problem| shortened(problem).to_string()).collect()
    }

    fn notice_of(&self, heading: String, problems: &[Diagnostic]) -> String {
        let (shown, rest) = problems.split_at(problems.len().min(MAX_SHOWN));
        let mut lines = vec![heading];
        lines.extend(self.lines_of(shown));
        if !rest.is_empty() {
            lines.push(format!("and {} more", rest.len()));
        }
        lines.join("\n")
    }
}
