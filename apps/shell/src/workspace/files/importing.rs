//! Brings files into the project, from a dialog or dropped on the window.

use std::path::PathBuf;

use authoring::import::{OnClash, Plan};
use authoring::project::{self, Operation, Scanner};
use engine_core::Diagnostic;
use engine_core::assets::AssetKind;
use engine_core::text::counted;

use crate::services::jobs::{Claim, Job, Progress};
use crate::window::dialogs::{FileRequest, Purpose};
use crate::window::panel_ids;
use crate::workspace::documents::opening::BMFONT_ENDINGS;
use crate::{Prompt, Workspace};

/// `None` if it was cancelled, and all that had been copied is taken away again.
fn copy_unless_cancelled(
    plan: Plan,
    on_clash: OnClash,
    scanner: &mut Scanner,
    report: impl Fn(f32),
    is_cancelled: impl Fn() -> bool,
) -> Result<Option<Operation>, Diagnostic> {
    if is_cancelled() {
        return Ok(None);
    }
    let operation = plan.run(scanner, on_clash, report)?;
    if is_cancelled() {
        operation.reversed().run(scanner)?;
        return Ok(None);
    }
    Ok(Some(operation))
}

impl Workspace {
    pub(crate) fn pick_and_import(&mut self, is_folder: bool) {
        let purpose = if is_folder { Purpose::Folder } else { Purpose::OpenMany };
        let suffixes: Vec<_> =
            AssetKind::ALL.iter().flat_map(|kind| kind.suffixes()).chain(BMFONT_ENDINGS).copied().collect();
        let start = self.services.setting::<Option<PathBuf>>("import from").unwrap_or_else(|| self.current_folder());
        self.pick(FileRequest::new("Import", purpose, start).ending_in(&suffixes), |this, sources| {
            this.services.set_setting("import from", &sources.first().and_then(|source| source.parent()));
            this.import(sources);
        });
    }

    /// A document of this editor's kind or a project is opened; anything else is imported.
    pub(crate) fn take_dropped(&mut self, paths: Vec<PathBuf>) {
        if let [path] = &paths[..]
            && (self.would_open(path) || (!self.window.is_open && project::root_of(path).is_ok()))
        {
            return self.open(path.clone());
        }
        let inside: Option<Vec<_>> = paths.iter().map(|file| self.catalog().relative(file)).collect();
        match inside {
            Some(inside) if self.project.watched.is_some() => self.take_dropped_from_project(inside),
            _ => self.import(paths),
        }
    }

    fn take_dropped_from_project(&mut self, paths: Vec<String>) {
        match self.window.program.kind() {
            Some(AssetKind::Material) => self.use_textures(paths),
            Some(AssetKind::Font) => {
                for path in &paths {
                    self.open_file(path);
                }
            }
            _ => {
                if let Some(first) = paths.first() {
                    self.reveal(first);
                }
            }
        }
    }

    pub(crate) fn would_open(&self, file: &std::path::Path) -> bool {
        let begins_font = self.window.program.kind() == Some(AssetKind::Font)
            && self.project.watched.is_none()
            && authoring::font::is_source(file);
        begins_font || (AssetKind::of(file).is_some() && AssetKind::of(file) == self.window.program.kind())
    }

    /// Into the folder that the asset panel shows.
    pub(crate) fn import(&mut self, sources: Vec<PathBuf>) {
        self.when_idle(|this| {
            let Some(project) = &this.project.watched else { return this.offer_project(sources) };
            let into = project.root().join(this.project.browser.folder());
            this.in_project(
                Job::reading("Checking the files to import", Claim::Everything),
                move |scanner, _| Ok(Plan::new(&sources, &into, &scanner.survey())),
                Self::settle_clashes,
            );
        });
    }

    fn offer_project(&mut self, sources: Vec<PathBuf>) {
        let text = "Assets are copied into a project, and none is open. Choose a project's folder, or any folder to make one there.";
        self.window.ask(Prompt::new("Importing needs a project", text).choice("Choose a folder…", |this| {
            let request = FileRequest::new("Choose the project's folder", Purpose::Folder, this.current_folder());
            this.pick_one(request, |this, folder| {
                match project::root_of(&folder).or_else(|_| project::create(&folder).and(project::root_of(&folder))) {
                    Ok(root) => {
                        this.switch_project(root);
                        this.import(sources);
                    }
                    Err(problem) => this.report(&problem),
                }
            });
        }));
    }

    fn settle_clashes(&mut self, plan: Plan) {
        for problem in &plan.problems {
            self.report(problem);
        }
        let clashes: Vec<_> = plan.clashes().map(|path| self.project.short_path(path)).collect();
        if clashes.is_empty() {
            return self.copy_in(plan, OnClash::KeepExisting);
        }
        let title = format!("{} of the same name would be replaced", counted(clashes.len(), "different file"));
        let same_plan = plan.clone();
        let prompt = Prompt::listing(title, &clashes)
            .choice("Keep the existing", |this| this.copy_in(plan, OnClash::KeepExisting))
            .risky_choice("Replace", |this| this.copy_in(same_plan, OnClash::Replace));
        self.window.ask(prompt);
    }

    fn copy_in(&mut self, plan: Plan, on_clash: OnClash) {
        let imported: Vec<_> = plan.assets.iter().map(|file| self.project.short_path(file)).collect();
        let work = move |scanner: &mut _, progress: &Progress| {
            copy_unless_cancelled(plan, on_clash, scanner, |share| progress.set(share), || progress.is_cancelled())
        };
        self.in_project(Job::stoppable("Importing", Claim::Everything), work, move |this, operation| {
            let Some(operation) = operation else { return this.window.tell("Nothing was imported") };
            this.project.history.record(operation);
            if this.window.program.kind() == Some(AssetKind::Material)
                && imported.iter().all(|path| AssetKind::of(path) == Some(AssetKind::Texture))
            {
                this.use_textures(imported.clone());
            } else if let (Some(AssetKind::Font), [only]) = (this.window.program.kind(), &imported[..]) {
                this.open_file(only);
            }
            this.window.tell(format!("Imported {}", counted(imported.len(), "asset")));
            this.project.browser.select_holders_of(&imported);
            this.window.show_panel(panel_ids::ASSETS);
        });
    }
}

#[cfg(test)]
mod tests {
    use std::cell::Cell;

    use super::*;
    use crate::testing::Sandbox;

    #[test]
    fn an_import_that_is_cancelled_halfway_leaves_no_file() {
        let sandbox = Sandbox::default();
        let sources = ["a.png", "b.png"].map(|name| sandbox.outside(name));
        for (shade, source) in (1..).zip(&sources) {
            std::fs::write(source, fixtures::png([shade; 4])).unwrap();
        }
        let mut scanner = Scanner::new(&sandbox.project());
        let before = scanner.survey();
        let plan = Plan::new(&sources, &sandbox.project(), &before);
        let is_cancelled = Cell::new(false);
        let copied = copy_unless_cancelled(
            plan,
            OnClash::KeepExisting,
            &mut scanner,
            |_| is_cancelled.set(true),
            || is_cancelled.get(),
        );
        assert!(is_cancelled.get() && copied.unwrap().is_none());
        assert!(scanner.survey().files.keys().eq(before.files.keys()));
    }
}
