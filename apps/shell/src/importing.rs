//! Brings files into the project, from a dialog or dropped on the window.

use std::path::PathBuf;
use std::sync::Arc;

use authoring::import::{OnClash, Plan};
use authoring::project;
use engine_core::assets::AssetKind;
use engine_core::text::counted;

use crate::Workspace;
use crate::dialogs::{FileRequest, Prompt, Purpose};

impl Workspace {
    pub(crate) fn pick_and_import(&mut self, is_folder: bool) {
        let purpose = if is_folder { Purpose::Folder } else { Purpose::OpenMany };
        let suffixes: Vec<_> = AssetKind::ALL.iter().flat_map(|kind| kind.suffixes()).copied().collect();
        let start = self.setting::<Option<PathBuf>>("import from").unwrap_or_else(|| self.current_folder());
        self.pick(FileRequest::new("Import", purpose, start).ending_in(&suffixes), |this, sources| {
            this.set_setting("import from", &sources.first().and_then(|source| source.parent()));
            this.import(sources);
        });
    }

    /// A document of this editor's kind or a project is opened; anything else is imported.
    pub(crate) fn take_dropped(&mut self, paths: Vec<PathBuf>) {
        match &paths[..] {
            [path] if !self.has_document || AssetKind::of(path) == Some(self.kind()) => self.open(path.clone()),
            _ => self.import(paths),
        }
    }

    fn import(&mut self, sources: Vec<PathBuf>) {
        self.when_idle(|this| {
            let Some(root) = &this.project else { return this.offer_project(sources) };
            let into = root.join(&this.asset_folder);
            this.spawn("Checking the files to import", move |_| Plan::new(&sources, &into), Self::settle_clashes);
        });
    }

    fn offer_project(&mut self, sources: Vec<PathBuf>) {
        let text = "Assets are copied into a project, and none is open. Choose a project's folder, or any folder to make one there.";
        self.ask(Prompt::new("Importing needs a project", text).choice("Choose a folder…", |this| {
            let request = FileRequest::new("Choose the project's folder", Purpose::Folder, this.current_folder());
            this.pick_one(request, |this, folder| {
                match project::root_of(&folder).or_else(|_| project::create(&folder).and(project::root_of(&folder))) {
                    Ok(root) => {
                        this.scan_project(root);
                        this.import(sources);
                    }
                    Err(problem) => this.report(&problem),
                }
            });
        }));
    }

    fn settle_clashes(&mut self, plan: Plan) {
        plan.problems.iter().for_each(|problem| self.report(problem));
        let clashes: Vec<_> = plan.clashes().map(|path| self.short_path(path)).collect();
        if clashes.is_empty() {
            return self.copy_in(plan, OnClash::KeepExisting);
        }
        let title = format!("{} of the same name would be replaced", counted(clashes.len(), "different file"));
        let (prompt, same) = (Prompt::listing(title, &clashes), plan.clone());
        let prompt = prompt.choice("Keep the existing", |this| this.copy_in(plan, OnClash::KeepExisting));
        self.ask(prompt.risky_choice("Replace", |this| this.copy_in(same, OnClash::Replace)));
    }

    fn copy_in(&mut self, plan: Plan, on_clash: OnClash) {
        let (mut catalog, count) = (self.catalog().clone(), plan.assets.len());
        let replaces = on_clash == OnClash::Replace;
        let work = move |progress: &crate::jobs::Progress| {
            (plan.run(&mut catalog, on_clash, |share| progress.set(share)), catalog)
        };
        self.spawn("Importing", work, move |this, (result, catalog)| {
            this.assets.set_catalog(Arc::new(catalog));
            this.assets.reload(|_, _| replaces);
            match result {
                Ok(()) => this.tell(format!("Imported {}", counted(count, "asset"))),
                Err(problem) => this.report(&problem),
            }
            this.show_panel("Assets");
        });
    }
}
