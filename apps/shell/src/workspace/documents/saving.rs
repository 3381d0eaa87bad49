//! Saving, and what follows from it.

use std::path::{Path, PathBuf};

use authoring::{OpenDocument, SaveError, SaveJob, project};
use engine_core::Diagnostic;
use engine_core::assets::{self, AssetKind};

use crate::services::jobs::{Claim, Job};
use crate::window::dialogs::{FileRequest, Purpose};
use crate::workspace::Then;
use crate::{Prompt, Workspace};

impl Workspace {
    /// `then` runs only if all were saved.
    pub(crate) fn save_all(&mut self, first: usize, then: Then) {
        self.when_free(Claim::Tabs, move |this| {
            let Some(skipped) = this.documents().skip(first).position(OpenDocument::is_dirty) else {
                return then(this);
            };
            let front = this.window.tabs.front;
            let tab = first + skipped;
            this.switch_to(tab);
            this.save(move |this| {
                this.switch_to(front);
                this.save_all(tab + 1, then);
            });
        });
    }

    /// `then` runs only if the file was saved.
    pub(crate) fn save(&mut self, then: impl FnOnce(&mut Self) + 'static) {
        self.when_free(Claim::Document, |this| match this.tab.document.path().map(Path::to_owned) {
            Some(path) => this.write(path, |job| job, Box::new(then)),
            None => this.save_as(then),
        });
    }

    pub(crate) fn save_as(&mut self, then: impl FnOnce(&mut Self) + 'static) {
        let name = AssetKind::title(&self.file_name()).to_owned() + self.tab.kind().suffixes()[0];
        let request = FileRequest::new("Save as", Purpose::Save(name), self.folder_to_save_in());
        let tab = self.tab.id;
        self.pick_one(request.ending_in(self.tab.kind().suffixes()), move |this, path| {
            let path = project::resolved(&path);
            let claim = if this.other_project_of(&path).is_some() { Claim::Everything } else { Claim::Document };
            this.in_tab(tab, |this| this.when_free(claim, |this| this.save_to(path, Box::new(then))));
        });
    }

    /// The root of the project that `path` lies in, unless that is the open one.
    fn other_project_of(&self, path: &Path) -> Option<PathBuf> {
        let open = self.project.watched.as_ref().map(|project| project.root());
        assets::find_root(path).filter(|root| Some(root.as_path()) != open)
    }

    /// An untitled document goes beside the project's others of its kind.
    fn folder_to_save_in(&self) -> PathBuf {
        let is_sibling = |entry: &&assets::Entry| {
            entry.kind == self.tab.kind() && !project::is_within(&entry.path, authoring::prefab::FOLDER)
        };
        if self.tab.document.path().is_none()
            && let Some(sibling) = self.catalog().entries().find(is_sibling)
            && let Some(file) = self.catalog().file(sibling.id)
            && let Some(folder) = file.parent()
        {
            return folder.to_owned();
        }
        self.current_folder()
    }

    /// Saves under a name that the user has chosen, unless that would replace a file that is in use.
    fn save_to(&mut self, path: PathBuf, then: Then) {
        if self.tab_of(&path).is_some_and(|tab| tab != self.window.tabs.front) {
            return self.window.warn("That file is open in another tab");
        }
        if self.tab.document.path() != Some(&path) {
            if self.is_used_by_document(&path) {
                return self.window.warn("This document uses that file, so it was not replaced; choose another name");
            }
            if let Err(problem) = self.project.make_way_for(&path) {
                return self.report(&problem);
            }
        }
        self.write(path, |job| job, then);
    }

    /// At any depth, as a prefab inside a prefab is.
    fn is_used_by_document(&self, file: &Path) -> bool {
        if !file.exists() {
            return false;
        }
        let used: Vec<_> =
            self.tab.document.used_assets().into_iter().filter_map(|id| self.catalog().file(id)).collect();
        project::Usage::of(&self.project.index()).is_needed_by(file, &used)
    }

    fn write(&mut self, path: PathBuf, adjust: fn(SaveJob) -> SaveJob, then: Then) {
        // A font that cannot be baked is saved all the same.
        self.catch_up_with_bake(move |this, _| this.write_as_it_is(path, adjust, then));
    }

    fn write_as_it_is(&mut self, path: PathBuf, adjust: fn(SaveJob) -> SaveJob, then: Then) {
        self.write_journals();
        let job = adjust(self.tab.document.prepare_save(&path, self.project.assets.catalog()));
        let label = format!("Saving {}", path.file_name().unwrap_or_default().display());
        self.services.jobs.start(
            Job::uninterrupted(label, Claim::Document),
            |_| job.run(),
            move |this, result| match result {
                Ok(saved) => {
                    this.tab.document.finish_save(saved);
                    this.services.prefs.add_recent(&path);
                    this.enter_in_project(&path);
                    this.review_saved_file();
                    this.clear_leftovers();
                    this.export_saved_file();
                    then(this);
                }
                Err(SaveError::Failed(problem)) => this.report(&problem),
                Err(SaveError::ChangedOnDisk(_)) => this.merge_and_write(path, then),
            },
        );
    }

    /// Merges what another program has written to the file, and saves if that leaves no conflict.
    fn merge_and_write(&mut self, path: PathBuf, then: Then) {
        self.read_again(move |this, merged| match merged {
            Ok(0) => this.write(path, |job| job, then),
            Ok(_) => this
                .window
                .warn("It was not saved yet. Settle the conflicts, or save again to keep both sides in the file"),
            Err(problem) => this.offer_to_overwrite(path, &problem, then),
        });
    }

    fn offer_to_overwrite(&mut self, path: PathBuf, problem: &Diagnostic, then: Then) {
        let title = format!("{} was changed by another program", self.file_name());
        let text = format!("That cannot be merged: {}. Overwriting loses it.", problem.message);
        let prompt = Prompt::new(title, text)
            .choice("Save as…", |this| this.save_as(|_| ()))
            .risky_choice("Overwrite", |this| this.write(path, SaveJob::overwriting, then));
        self.window.ask(prompt);
    }

    /// Gives a saved file its handle, and follows it if it went to another project.
    fn enter_in_project(&mut self, path: &Path) {
        if let Some(root) = self.other_project_of(path) {
            return self.switch_project(root);
        }
        match assets::find_root(path) {
            Some(_) if self.catalog().relative(path).is_some_and(|path| self.catalog().at(&path).is_none()) => {
                self.in_project(
                    Job::uninterrupted("Entering it in the project", Claim::Project),
                    |_, _| Ok(()),
                    |_, ()| (),
                );
            }
            None if self.project.watched.is_some() => {
                self.window.warn("Saved outside the project, where its assets will not be found")
            }
            _ => {}
        }
    }
}
