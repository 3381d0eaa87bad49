//! Brings the generated code and the build up to date for a game: on request, before Play, or after each change.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use authoring::build::{Builder, Report};
use authoring::codegen;
use engine_core::Diagnostic;
use engine_core::text::counted;

use crate::services::game_places::{GamePlaces, GamePlacesFile};
use crate::services::jobs::{Claim, Job, Progress};
use crate::window::dialogs::{FileRequest, Purpose};
use crate::window::panel_ids;
use crate::{Prompt, Workspace};

/// The roots of the projects that this editor builds on every save.
const KEPT_BUILT: &str = "built on every save";
/// How many problems a notice lists.
const MAX_SHOWN: usize = 4;

/// Why a build runs.
#[derive(Clone, Copy, PartialEq)]
enum Cause {
    Request,
    /// Success shows only in the status bar.
    Play,
    /// As for Play, and a failure opens no dialog.
    Change,
}

/// The work of one job.
struct Update {
    root: PathBuf,
    code_files: Vec<PathBuf>,
    builder: Option<Builder>,
    /// Those of `code_files` that have changed so far.
    regenerated: Vec<PathBuf>,
}

impl Update {
    /// The code comes first, so that whatever watches the build finds both.
    fn run(&mut self, progress: &Progress) -> Result<Option<Report>, Vec<Diagnostic>> {
        for file in &self.code_files {
            if codegen::refresh(&self.root, file)? {
                self.regenerated.push(file.clone());
            }
        }
        self.builder.as_mut().map(|builder| builder.build(progress)).transpose()
    }
}

impl Workspace {
    pub(crate) fn game_places(&self) -> GamePlacesFile {
        GamePlacesFile::new(&self.services.home.data, self.catalog().root())
    }

    pub(crate) fn build_folder(&self) -> Option<PathBuf> {
        self.game_places().read().build_folder
    }

    pub(crate) fn is_kept_built(&self) -> bool {
        self.services.setting::<BTreeSet<PathBuf>>(KEPT_BUILT).contains(self.catalog().root())
    }

    fn set_kept_built(&mut self, is_kept_built: bool) {
        let own = self.catalog().root().to_owned();
        let mut roots: BTreeSet<PathBuf> = self.services.setting(KEPT_BUILT);
        roots.retain(|root| root.exists() && *root != own);
        roots.extend(is_kept_built.then_some(own));
        self.services.set_setting(KEPT_BUILT, &roots);
    }

    pub(crate) fn build_project(&mut self) {
        self.with_build_folder(Self::save_all_and_build);
    }

    pub(crate) fn build_project_into(&mut self) {
        self.pick_build_folder(Self::save_all_and_build);
    }

    pub(crate) fn toggle_build_on_save(&mut self) {
        if self.is_kept_built() {
            return self.set_kept_built(false);
        }
        self.with_build_folder(|this| {
            this.set_kept_built(true);
            this.save_all_and_build();
        });
    }

    /// Call it when any of the project's files has changed, whichever program did that.
    pub(crate) fn keep_built(&mut self) {
        if self.is_kept_built() {
            self.queue_build(Cause::Change, |_| ());
        }
    }

    /// Runs `then` once whatever code and build this user has are up to date, and not if that fails.
    pub(crate) fn after_building(&mut self, then: impl FnOnce(&mut Self) + 'static) {
        self.queue_build(Cause::Play, then);
    }

    /// Runs `then` once there is a folder. It is asked for only the first time.
    pub(crate) fn with_build_folder(&mut self, then: impl FnOnce(&mut Self) + 'static) {
        match self.build_folder() {
            Some(_) => then(self),
            None => self.pick_build_folder(then),
        }
    }

    fn pick_build_folder(&mut self, then: impl FnOnce(&mut Self) + 'static) {
        let root = self.catalog().root().to_owned();
        let places = self.game_places();
        let last = self.build_folder().filter(|folder| folder.is_dir());
        let start = last.unwrap_or_else(|| self.folder_outside(&root));
        self.pick_one(
            FileRequest::new("Choose a folder for the build", Purpose::Folder, start),
            move |this, folder| {
                if let Err(refusal) = Builder::check_folder(&root, &folder) {
                    return this.report(&refusal);
                }
                places.change(|places| places.build_folder = Some(folder.clone()));
                if this.build_folder().as_ref() != Some(&folder) {
                    let cause = "it cannot be noted as the build's folder in your data folder, so nothing was built";
                    return this.report(&Diagnostic::error(folder, cause));
                }
                then(this);
            },
        );
    }

    /// It is the files that are built.
    fn save_all_and_build(&mut self) {
        // A document that has just been saved for the first time is still being entered in the project.
        let build = |this: &mut Self| this.when_free(Claim::Project, |this| this.queue_build(Cause::Request, |_| ()));
        self.save_all(0, Box::new(build));
    }

    fn queue_build(&mut self, cause: Cause, then: impl FnOnce(&mut Self) + 'static) {
        let GamePlaces { build_folder, code_files } = self.game_places().read();
        let code_files: Vec<_> = code_files.into_values().collect();
        let job = match (&build_folder, code_files.first()) {
            (Some(folder), _) => Job::reading("Building the project", Claim::File(folder.clone())),
            (None, Some(file)) => Job::reading("Generating code", Claim::File(file.clone())),
            (None, None) => return then(self),
        };
        // One that has not begun will see this change too.
        if cause == Cause::Change && self.services.jobs.has_waiting(&job.claim) {
            return;
        }
        let root = self.catalog().root().to_owned();
        let caches = self.services.home.build_caches.as_deref();
        let builder = build_folder.as_ref().map(|folder| Builder::new(&root, folder).with_cache_in(caches));
        let mut update = Update { root, code_files, builder, regenerated: Vec::new() };
        let work = move |progress: &Progress| {
            let result = update.run(progress);
            (update.regenerated, result)
        };
        self.queue_job(job, work, move |this, (regenerated, result)| {
            for file in regenerated {
                let file = this.project.short_path(&file);
                this.window.warn(format!("{file} was generated again and has changed, so compile your game again"));
            }
            let report = match result {
                Ok(report) => report,
                Err(errors) => return this.tell_of_failure(&errors, cause, build_folder.is_some()),
            };
            this.project.checks.of_build.clear();
            if let Some((report, folder)) = report.zip(build_folder) {
                this.tell_of_build(&report, &folder, cause);
            }
            then(this);
        });
    }

    fn tell_of_build(&mut self, report: &Report, folder: &Path, cause: Cause) {
        // One save can set off several builds, of which the later find nothing to do.
        if report.has_changes() || self.project.build_status.is_none() {
            let changed = counted(report.written.len() + report.removed.len(), "file");
            self.project.build_status = Some(format!("Last build changed {changed}"));
        }
        if cause != Cause::Request {
            return;
        }
        let summary = report.summary(self.project.short_path(folder));
        if report.warnings.is_empty() {
            self.window.tell(summary);
        } else {
            let heading = format!("{summary}. It has {}:", counted(report.warnings.len(), "warning"));
            self.window.warn(self.notice_of(heading, &report.warnings));
        }
    }

    fn tell_of_failure(&mut self, errors: &[Diagnostic], cause: Cause, has_folder: bool) {
        // A window that was to quit stays, so that this is read.
        self.services.jobs.pending_quit = None;
        let what = if has_folder { "The build" } else { "Generating code" };
        let kept = |error: &Diagnostic| Diagnostic {
            message: format!("{}. {what} failed on this when it last ran", error.message),
            ..error.clone()
        };
        self.project.checks.of_build = errors.iter().map(kept).collect();
        self.project.build_status = None;
        let heading = format!("{what} failed with {}", counted(errors.len(), "error"));
        if cause == Cause::Change {
            return self.window.warn(self.notice_of(format!("{heading}:"), errors));
        }
        let mut prompt = Prompt::listing(heading, &self.lines_of(errors));
        if has_folder {
            prompt = prompt.with_note("The folder still holds the last build that succeeded, if there was one.");
        }
        self.window.ask(prompt.choice("Show Problems", |this: &mut Self| this.window.show_panel(panel_ids::PROBLEMS)));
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
