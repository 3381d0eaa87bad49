//! Takes in what changes in the project's folder, and runs work on it.

use std::sync::Arc;

use authoring::project::{Index, Operation, Remote, Scanner, folder_of, name_of};
use engine_core::Diagnostic;
use engine_core::assets::{AssetKind, Catalog};

use crate::project::browser::Browser;
use crate::project::listing::Looks;
use crate::project::not_followed;
use crate::services::jobs::{Claim, Job, Progress};
use crate::{Pick, Prompt, Workspace, icons, widgets};

/// The fingerprint of each file that declares components.
fn declarations_in(index: &Index) -> Vec<Option<u64>> {
    let files = index.catalog.entries().filter(|entry| entry.kind == AssetKind::Components);
    files.map(|entry| index.fingerprint(entry.id)).collect()
}

impl Workspace {
    pub(crate) fn set_project(&mut self, catalog: Option<Arc<Catalog>>) {
        if self.project.is_project(catalog.as_deref()) {
            return;
        }
        self.project.switch_to(catalog);
        let mut default_looks = Looks::default();
        if self.window.program.blank.is_none() {
            default_looks.tile = 112.0;
        }
        let looks = self.services.setting::<Option<Looks>>("browser").unwrap_or(default_looks);
        self.project.browser = Browser::new(looks, self.services.setting(&self.favourites_setting()));
    }

    /// Takes in what has changed on disk.
    pub(crate) fn follow_project(&mut self) {
        self.project.rescan_on_focus();
        let Some(project) = &mut self.project.watched else { return };
        let Some(new) = project.watcher.latest() else { return };
        let old = std::mem::replace(&mut project.index, new.clone());
        let was_read = std::mem::replace(&mut project.is_read, true);
        let faults = new.catalog.entries().map(|entry| (entry.path.clone(), new.faults(&entry.path)));
        project.faults = faults.filter(|(_, faults)| !faults.is_empty()).collect();
        self.project.read_settings();
        for gone in old.catalog.entries().filter(|entry| !new.catalog.has(entry.id)) {
            self.tab.document.learn_asset_path(gone.id, &gone.path);
        }
        let is_repaired = !was_read && old.catalog != new.catalog;
        self.project
            .assets
            .update(new.catalog.clone(), |id| is_repaired || (was_read && old.fingerprint(id) != new.fingerprint(id)));
        if new.choices.iter().any(|choice| old.choices.iter().all(|known| known.id != choice.id)) {
            self.window.warn("It is unclear where a moved asset went. Choose in the Problems panel");
        }
        if declarations_in(&old) != declarations_in(&new) {
            self.follow_components();
        }
        self.follow_document();
        self.keep_built();
    }

    /// Runs `work` in the background with the project to itself. `then` sees the project as it is afterwards.
    pub(crate) fn in_project<T: Send + 'static>(
        &mut self,
        job: Job,
        work: impl FnOnce(&mut Scanner, &Progress) -> Result<T, Diagnostic> + Send + 'static,
        then: impl FnOnce(&mut Self, T) + 'static,
    ) {
        self.with_remote(
            job,
            |remote, progress| {
                let progress = progress.clone();
                remote.run(move |scanner| work(scanner, &progress))
            },
            then,
        );
    }

    /// As [`Self::in_project`], for `work` that needs the scanner for only a part. It gives `None` if that is gone.
    pub(super) fn with_remote<T: Send + 'static>(
        &mut self,
        job: Job,
        work: impl FnOnce(&Remote, &Progress) -> Option<Result<T, Diagnostic>> + Send + 'static,
        then: impl FnOnce(&mut Self, T) + 'static,
    ) {
        self.when_free(job.claim.clone(), |this| {
            let Some(project) = &this.project.watched else { return this.window.warn("No project is open") };
            let remote = project.watcher.remote();
            let root = project.root().to_owned();
            let work = move |progress: &Progress| work(&remote, progress).unwrap_or_else(|| Err(not_followed(&root)));
            this.services.jobs.start(job, work, |this, result| {
                this.follow_project();
                match result {
                    Ok(result) => then(this, result),
                    Err(problem) => this.report_failed_job(&problem),
                }
            });
        });
    }

    /// Leads the user to a problem with the file at `path`.
    pub(crate) fn attend_to(&mut self, path: &str) {
        let index = self.project.index();
        let Some(choice) = index.choices.iter().find(|choice| choice.old_path == path).cloned() else {
            self.offer_to_keep_stand_ins(path);
            return self.reveal(path);
        };
        let offer = |value: Option<String>, icon, label: &str| widgets::Choice {
            value,
            icon,
            label: label.to_owned(),
            detail: String::new(),
        };
        let candidates = choice.candidates.iter().map(|path| offer(Some(path.clone()), icons::FILE, path));
        let offers = candidates.chain([offer(None, icons::PROHIBIT, "None of these")]).collect();
        self.window.choose(Pick::new(format!("Which file is {path} now?"), offers, move |this, chosen| {
            let settle = move |scanner: &mut Scanner, _: &Progress| match chosen {
                // Its neighbours went the same way.
                Some(path) if name_of(&path) == name_of(&choice.old_path) => {
                    scanner.settle_folder(folder_of(&choice.old_path), folder_of(&path)).map(drop)
                }
                chosen => scanner.settle(&choice, chosen.as_deref()).map(drop),
            };
            this.in_project(Job::uninterrupted("Repairing", Claim::Project), settle, |_, ()| ());
        }));
    }

    /// Asks whether the document at `path` is to keep the files that it finds by their paths alone, if there are any.
    fn offer_to_keep_stand_ins(&mut self, path: &str) {
        let files: Vec<_> =
            self.project.index().stand_ins_of(path).into_values().map(|entry| entry.path.clone()).collect();
        if files.is_empty() {
            return;
        }
        let prompt = Prompt::listing(format!("Are these the files that {} means?", name_of(path)), &files);
        let path = path.to_owned();
        self.window.ask(prompt.choice("Keep them", move |this| {
            let is_open = this.tab.document.path() == Some(&this.project.index().file(&path));
            this.operate_for(
                move |index| Operation::keep_stand_ins(index, &path),
                move |this, operation, ids| {
                    if is_open {
                        this.replace_references(&operation.label, &ids);
                    }
                },
            );
        }));
    }
}
