//! The open project, kept current by a watcher.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use authoring::project::{Index, Operation, Scanner, Watcher, folder_of, name_of};
use engine_core::Diagnostic;
use engine_core::assets::{AssetRef, Catalog};

use crate::browser::Browser;
use crate::dialogs::{Pick, Prompt};
use crate::jobs::Progress;
use crate::{Workspace, icons, widgets};

pub struct Project {
    watcher: Watcher,
    index: Arc<Index>,
    /// Until then the index holds only a catalog.
    is_read: bool,
    had_focus: bool,
    /// What is wrong with each broken asset, by path.
    pub faults: BTreeMap<String, Vec<Diagnostic>>,
}

impl Project {
    pub fn root(&self) -> &Path {
        self.index.root()
    }
}

fn not_followed(root: &Path) -> Diagnostic {
    Diagnostic::error(root, "the project is no longer followed; open it again")
}

impl Workspace {
    /// Empty while no project is open.
    pub fn index(&self) -> Arc<Index> {
        self.project.as_ref().map(|project| project.index.clone()).unwrap_or_default()
    }

    pub(crate) fn is_reading_project(&self) -> bool {
        self.project.as_ref().is_some_and(|project| !project.is_read)
    }

    pub(crate) fn is_project(&self, catalog: Option<&Catalog>) -> bool {
        self.project.as_ref().map(Project::root) == catalog.map(Catalog::root)
    }

    pub(crate) fn set_project(&mut self, catalog: Option<Arc<Catalog>>) {
        if self.is_project(catalog.as_deref()) {
            return;
        }
        self.assets.set_catalog(catalog.clone().unwrap_or_default());
        self.project = catalog.map(|catalog| {
            let (ctx, mut index) = (self.ctx.clone(), Index::default());
            let watcher = Watcher::start(catalog.root(), move || ctx.request_repaint());
            index.catalog = catalog;
            Project { watcher, index: Arc::new(index), is_read: false, had_focus: true, faults: BTreeMap::new() }
        });
        self.browser = Browser::recalled(self);
    }

    /// The user may be coming back from another program, whose changes the system has not reported.
    fn rescan_on_focus(&mut self) {
        let Some(project) = &mut self.project else { return };
        let has_focus = self.ctx.input(|input| input.focused);
        if has_focus && !project.had_focus {
            project.watcher.rescan();
        }
        project.had_focus = has_focus;
    }

    /// Takes in what has changed on disk.
    pub(crate) fn follow_project(&mut self) {
        self.rescan_on_focus();
        let Some((new, project)) = self.project.as_mut().and_then(|project| Some((project.watcher.latest()?, project)))
        else {
            return;
        };
        let (old, was_read) =
            (std::mem::replace(&mut project.index, new.clone()), std::mem::replace(&mut project.is_read, true));
        let faults = new.catalog.entries().map(|entry| (entry.path.clone(), new.faults(&entry.path)));
        project.faults = faults.filter(|(_, faults)| !faults.is_empty()).collect();
        let gone = old.catalog.entries().filter(|entry| !new.catalog.has(entry.id));
        gone.for_each(|entry| self.document.learn_asset_path(entry.id, &entry.path));
        let is_repaired = !was_read && old.catalog != new.catalog;
        self.assets
            .update(new.catalog.clone(), |id| is_repaired || (was_read && old.fingerprint(id) != new.fingerprint(id)));
        if new.choices.iter().any(|choice| old.choices.iter().all(|known| known.id != choice.id)) {
            self.warn("It is unclear where a moved asset went. Choose in the Problems panel");
        }
        let declared = |index: &Index| {
            index
                .catalog
                .entries()
                .filter(|it| it.kind == engine_core::assets::AssetKind::Components)
                .map(|it| index.fingerprint(it.id))
                .collect::<Vec<_>>()
        };
        if declared(&old) != declared(&new) {
            self.follow_components();
        }
        self.follow_document();
    }

    /// Runs `work` in the background with the project to itself. `then` sees the project as it is afterwards.
    pub(crate) fn in_project<T: Send + 'static>(
        &mut self,
        label: impl ToString,
        work: impl FnOnce(&mut Scanner, &Progress) -> Result<T, Diagnostic> + Send + 'static,
        then: impl FnOnce(&mut Self, T) + 'static,
    ) {
        let Some(project) = &self.project else { return self.warn("No project is open") };
        let (remote, root) = (project.watcher.remote(), project.root().to_owned());
        let work = move |progress: &Progress| {
            let progress = progress.clone();
            remote.run(move |scanner| work(scanner, &progress)).unwrap_or_else(|| Err(not_followed(&root)))
        };
        self.spawn(label, work, |this, result| {
            this.follow_project();
            match result {
                Ok(result) => then(this, result),
                Err(problem) => this.report(&problem),
            }
        });
    }

    /// As [`Self::in_project`], but it waits, so that no edit can come between `work` and what follows from it.
    pub(crate) fn with_scanner<T: Send + 'static>(
        &self,
        work: impl FnOnce(&mut Scanner) -> Result<T, Diagnostic> + Send + 'static,
    ) -> Result<T, Diagnostic> {
        let result = self.project.as_ref().and_then(|project| project.watcher.remote().run(work));
        result.unwrap_or_else(|| Err(not_followed(self.catalog().root())))
    }

    /// Leads the user to a problem with the file at `path`.
    pub(crate) fn attend_to(&mut self, path: &str) {
        let index = self.index();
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
        self.choose(Pick::new(format!("Which file is {path} now?"), offers, move |this, chosen| {
            let settle = move |scanner: &mut Scanner, _: &Progress| match chosen {
                // Its neighbours went the same way.
                Some(path) if name_of(&path) == name_of(&choice.old_path) => {
                    scanner.settle_folder(folder_of(&choice.old_path), folder_of(&path)).map(drop)
                }
                chosen => scanner.settle(&choice, chosen.as_deref()).map(drop),
            };
            this.in_project("Repairing", settle, |_, ()| ());
        }));
    }

    /// Asks whether the document at `path` is to keep the files that it finds by their paths alone, if there are any.
    fn offer_to_keep_stand_ins(&mut self, path: &str) {
        let files: Vec<_> = self.index().stand_ins_of(path).into_values().map(|entry| entry.path.clone()).collect();
        if files.is_empty() {
            return;
        }
        let prompt = Prompt::listing(format!("Are these the files that {} means?", name_of(path)), &files);
        let path = path.to_owned();
        self.ask(prompt.choice("Keep them", move |this| {
            let is_open = this.document.path() == Some(&this.index().file(&path));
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

    /// The assets among these files.
    pub(crate) fn assets_among<P: AsRef<Path>>(&self, files: impl IntoIterator<Item = P>) -> Vec<AssetRef> {
        let asset = |file: P| Some(self.catalog().at(&self.catalog().relative(file.as_ref())?)?.id.into());
        files.into_iter().filter_map(asset).collect()
    }

    /// The assets whose files are listed in copied text, one a line.
    pub(crate) fn assets_named_in(&self, text: &str) -> Vec<AssetRef> {
        self.assets_among(text.lines().map(str::trim))
    }
}
