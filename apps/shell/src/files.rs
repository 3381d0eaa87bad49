//! New, open, save and close. Each asks before it drops unsaved work.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use authoring::{OpenDocument, SaveError, SaveJob, Selection, project};
use engine_core::Diagnostic;
use engine_core::assets::{self, AssetId, AssetKind, Catalog};
use engine_core::document::Format;

use crate::dialogs::{FileRequest, Prompt, Purpose};
use crate::jobs::Then;
use crate::workspace::Incoming;
use crate::{Program, Workspace};

impl Workspace {
    pub(crate) fn kind(&self) -> AssetKind {
        self.document.format().kind()
    }

    pub(crate) fn current_folder(&self) -> PathBuf {
        let known = self.document.path().and_then(Path::parent).map(Path::to_owned).or_else(|| self.project.clone());
        known.or_else(|| std::env::current_dir().ok()).unwrap_or_default()
    }

    fn after_settling_changes(&mut self, then: impl FnOnce(&mut Self) + Clone + 'static) {
        self.when_idle(|this| {
            this.document.commit_gesture();
            if !this.document.is_dirty() {
                return then(this);
            }
            let (title, after_saving) = (format!("Save the changes to {}?", this.file_name()), then.clone());
            let prompt = Prompt::new(title, "They will be lost if you do not.");
            this.ask(prompt.choice("Save", |this| this.save(after_saving)).risky_choice("Don't save", then));
        });
    }

    pub(crate) fn new_document(&mut self) {
        self.after_settling_changes(|this| {
            let document = Some((OpenDocument::untitled((this.program.blank)()), Vec::new()));
            let project = this.project.as_ref().map(|_| (this.catalog().clone(), this.project_problems.clone()));
            this.incoming = Some(Incoming { document, project });
        });
    }

    pub(crate) fn new_project(&mut self) {
        let request = FileRequest::new("Choose a folder for the new project", Purpose::Folder, self.current_folder());
        self.pick_one(request, |this, folder| match project::create(&folder) {
            Ok(()) => this.open(folder),
            Err(problem) => this.report(&problem),
        });
    }

    pub(crate) fn close(&mut self) {
        self.after_settling_changes(|this| this.incoming = Some(Incoming { document: None, project: None }));
    }

    pub(crate) fn quit(&mut self) {
        self.after_settling_changes(|this| {
            this.may_quit = true;
            this.ctx.send_viewport_cmd(egui::ViewportCommand::Close);
        });
    }

    pub(crate) fn pick_and_open(&mut self) {
        let request = FileRequest::new(format!("Open a {}", self.kind().noun()), Purpose::Open, self.current_folder());
        self.pick_one(request.ending_in(self.kind().suffixes()), Self::open);
    }

    pub(crate) fn pick_and_open_project(&mut self) {
        self.pick_one(FileRequest::new("Open a project", Purpose::Folder, self.current_folder()), Self::open);
    }

    /// The user's own copy, made on first use.
    pub(crate) fn open_demo(&mut self) {
        let folder = self.home.data.join("demo");
        match if folder.join(assets::PROJECT_FILE).exists() { Ok(()) } else { project::create_demo(&folder) } {
            Ok(()) => self.open(folder),
            Err(problem) => self.report(&problem),
        }
    }

    /// Opens a document, or a project at the document last used in it.
    pub fn open(&mut self, path: PathBuf) {
        self.after_settling_changes(move |this| {
            let (program, recent) = (this.program, this.prefs.recent.clone());
            let label = format!("Opening {}", path.file_name().unwrap_or_default().display());
            let revision = this.document.revision();
            this.spawn(
                label,
                move |_| read(&path, program, &recent),
                move |this, result| match result {
                    Ok(_) if this.document.revision() != revision && this.document.is_dirty() => {
                        this.warn("Nothing was opened, as this file was edited meanwhile");
                    }
                    Ok(incoming) => this.incoming = Some(incoming),
                    Err(problem) => this.report(&problem),
                },
            );
        });
    }

    pub(crate) fn take_in(&mut self, Incoming { document, project }: Incoming) {
        self.has_document = document.is_some();
        let blank = || (OpenDocument::untitled((self.program.blank)()), Vec::new());
        (self.document, self.file_problems) = document.unwrap_or_else(blank);
        self.selection = Selection::default();
        self.set_project(project);
        self.document.path().iter().for_each(|path| self.prefs.add_recent(path));
        if self.document.is_read_only() {
            self.warn("This file is from a newer Quintet, so it is open read-only");
        }
    }

    fn set_project(&mut self, project: Option<(Catalog, Vec<Diagnostic>)>) {
        let root = project.as_ref().map(|(catalog, _)| catalog.root().to_owned());
        if std::mem::replace(&mut self.project, root) != self.project {
            self.asset_folder.clear();
        }
        let (catalog, problems) = project.unwrap_or_default();
        self.project_problems = problems;
        self.assets.set_catalog(Arc::new(catalog));
    }

    /// `then` runs only if the file was saved.
    pub(crate) fn save(&mut self, then: impl FnOnce(&mut Self) + 'static) {
        self.when_idle(|this| match this.document.path().map(Path::to_owned) {
            Some(path) => this.write(path, |job| job, Box::new(then)),
            None => this.save_as(then),
        });
    }

    pub(crate) fn save_as(&mut self, then: impl FnOnce(&mut Self) + 'static) {
        let name = AssetKind::title(&self.file_name()).to_owned() + self.kind().suffixes()[0];
        let request = FileRequest::new("Save as", Purpose::Save(name), self.current_folder());
        self.pick_one(request.ending_in(self.kind().suffixes()), |this, path| {
            this.when_idle(move |this| this.write(project::resolved(&path), |job| job, Box::new(then)));
        });
    }

    fn write(&mut self, path: PathBuf, adjust: fn(SaveJob) -> SaveJob, then: Then) {
        let job = adjust(self.document.prepare_save(&path, self.assets.catalog()));
        let label = format!("Saving {}", path.file_name().unwrap_or_default().display());
        self.spawn(
            label,
            |_| job.run(),
            move |this, result| match result {
                Ok(saved) => {
                    this.document.finish_save(saved);
                    this.prefs.add_recent(&path);
                    this.enter_in_project(&path);
                    then(this);
                }
                Err(SaveError::Failed(problem)) => this.report(&problem),
                Err(SaveError::ChangedOnDisk(_)) => {
                    let title = format!("{} was changed by another program", this.file_name());
                    let prompt = Prompt::new(title, "Saving over it would lose that change.");
                    let prompt = prompt.choice("Save as…", |this| this.save_as(|_| ()));
                    this.ask(prompt.risky_choice("Overwrite", |this| this.write(path, SaveJob::overwriting, then)));
                }
            },
        );
    }

    /// Gives a saved file its handle, and follows it if it went to another project.
    fn enter_in_project(&mut self, path: &Path) {
        match assets::find_root(path) {
            Some(root) if Some(&root) != self.project.as_ref() => self.scan_project(root),
            Some(_) if self.catalog().relative(path).is_some_and(|path| self.catalog().at(&path).is_none()) => {
                let mut catalog = self.catalog().clone();
                match project::adopt(&mut catalog, path, AssetId::random()) {
                    Ok(_) => self.assets.set_catalog(Arc::new(catalog)),
                    Err(problem) => self.report(&problem),
                }
            }
            None if self.project.is_some() => {
                self.warn("Saved outside the project, where its assets will not be found")
            }
            _ => {}
        }
    }

    pub(crate) fn scan_project(&mut self, root: PathBuf) {
        self.spawn("Reading the project", move |_| project::scan(&root), |this, found| this.set_project(Some(found)));
    }
}

fn read(path: &Path, program: Program, recent: &[PathBuf]) -> Result<Incoming, Diagnostic> {
    let (path, format) = (project::resolved(path), (program.format)());
    if !path.is_dir() && !path.ends_with(assets::PROJECT_FILE) {
        let document = Some(read_document(&path, &format)?);
        return Ok(Incoming { document, project: assets::find_root(&path).map(|root| project::scan(&root)) });
    }
    let (catalog, mut problems) = project::scan(&project::root_of(&path)?);
    let used_last = recent.iter().filter_map(|file| catalog.at(&catalog.relative(file)?));
    let first = used_last.chain(catalog.at(project::DEMO_LEVEL)).chain(catalog.entries());
    let file = first.filter(|entry| entry.kind == format.kind()).find_map(|entry| catalog.file(entry.id));
    let opened = file.and_then(|file| read_document(&file, &format).map_err(|problem| problems.push(problem)).ok());
    let document = opened.or_else(|| Some((OpenDocument::untitled((program.blank)()), Vec::new())));
    Ok(Incoming { document, project: Some((catalog, problems)) })
}

fn read_document(path: &Path, format: &Arc<Format>) -> Result<(OpenDocument, Vec<Diagnostic>), Diagnostic> {
    match AssetKind::of(path).filter(|kind| *kind != format.kind()) {
        Some(kind) => {
            Err(Diagnostic::error(path, format!("this is a {}, not a {}", kind.noun(), format.kind().noun())))
        }
        None => OpenDocument::open(path, format),
    }
}
