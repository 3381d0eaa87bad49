//! New, open, save and close. Each asks before it drops unsaved work.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use authoring::{OpenDocument, SaveError, SaveJob, project};
use engine_core::Diagnostic;
use engine_core::assets::{self, AssetKind, Catalog};
use engine_core::document::Format;

use crate::dialogs::{FileRequest, Prompt, Purpose};
use crate::jobs::Then;
use crate::workspace::Incoming;
use crate::{Program, Workspace};

pub(crate) const BMFONT_ENDINGS: &[&str] = &[".fnt", ".xml", ".json"];

impl Workspace {
    pub(crate) fn kind(&self) -> AssetKind {
        self.document.format().kind()
    }

    pub(crate) fn current_folder(&self) -> PathBuf {
        let known = self
            .document
            .path()
            .and_then(Path::parent)
            .map(Path::to_owned)
            .or_else(|| Some(self.project.as_ref()?.root().to_owned()));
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

    /// Asks about each tab with unsaved changes, from `first` on.
    fn after_settling_tabs(&mut self, first: usize, then: impl FnOnce(&mut Self) + Clone + 'static) {
        self.when_idle(move |this| {
            this.document.commit_gesture();
            let Some(skipped) = this.documents().skip(first).position(OpenDocument::is_dirty) else {
                return then(this);
            };
            this.switch_to(first + skipped);
            this.after_settling_changes(move |this| this.after_settling_tabs(first + skipped + 1, then));
        });
    }

    pub(crate) fn new_document(&mut self) {
        self.when_idle(|this| {
            this.document.commit_gesture();
            let project = this.project.as_ref().map(|_| this.assets.catalog().clone());
            this.incoming = Some(Incoming::Document(Box::new(this.program.untitled()), Vec::new(), project));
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
        self.after_settling_changes(|this| this.incoming = Some(Incoming::Closing));
    }

    pub(crate) fn quit(&mut self) {
        self.after_settling_tabs(0, |this| {
            this.may_quit = true;
            this.ctx.send_viewport_cmd(egui::ViewportCommand::Close);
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
        let request = FileRequest::new(format!("Open a {}", self.kind().noun()), Purpose::Open, self.current_folder());
        let sources = [AssetKind::Texture.suffixes(), AssetKind::Typeface.suffixes(), BMFONT_ENDINGS].concat();
        let endings = [self.kind().suffixes(), if self.kind() == AssetKind::Font { &sources } else { &[] }].concat();
        self.pick_one(request.ending_in(&endings), Self::open);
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
        self.recovery.was_given_file = path.is_file();
        let keeps_tabs = assets::find_root(&path).as_deref() == self.project.as_ref().map(|project| project.root());
        self.after_settling_tabs(if keeps_tabs { usize::MAX } else { 0 }, move |this| {
            let (program, recent) = (this.program, this.prefs.recent.clone());
            let label = format!("Opening {}", path.file_name().unwrap_or_default().display());
            if let Some(tab) = this.tab_of(&project::resolved(&path)) {
                return this.switch_to(tab);
            }
            let revision = this.document.revision();
            this.spawn(
                label,
                move |_| read(&path, program, &recent),
                move |this, result| match result {
                    Ok(Incoming::Document(document, ..))
                        if let Some(tab) = document.path().and_then(|file| this.tab_of(file)) =>
                    {
                        this.switch_to(tab)
                    }
                    Ok(_) if !keeps_tabs && this.document.revision() != revision && this.document.is_dirty() => {
                        this.warn("Nothing was opened, as this file was edited meanwhile");
                    }
                    Ok(incoming) => this.incoming = Some(incoming),
                    Err(problem) => {
                        this.report(&Diagnostic { message: format!("not opened: {}", problem.message), ..problem })
                    }
                },
            );
        });
    }

    pub(crate) fn take_in(&mut self, incoming: Incoming) {
        self.notices.clear_errors();
        let is_last = self.documents().count() == 1;
        self.is_open = !(is_last && matches!(incoming, Incoming::Closing));
        match incoming {
            Incoming::Tab(tab) => self.bring_tab_forward(tab),
            Incoming::Closing if !is_last => self.drop_front_tab(),
            Incoming::Closing => self.set_only_document(self.program.untitled(), Vec::new(), None),
            Incoming::Document(document, problems, project) if self.is_project(project.as_deref()) => {
                self.add_tab(*document, problems)
            }
            Incoming::Document(document, problems, project) => self.set_only_document(*document, problems, project),
        }
        let root = self.project.as_ref().map(|project| project.root()).filter(|_| self.program.blank.is_none());
        self.document.path().or(root).iter().for_each(|path| self.prefs.add_recent(path));
        self.follow_document();
        self.follow_components();
        self.recovery.look_again();
        if self.document.is_read_only() {
            self.warn("This file is from a newer Quintet, so it is open read-only");
        }
    }

    fn set_only_document(&mut self, document: OpenDocument, problems: Vec<Diagnostic>, project: Option<Arc<Catalog>>) {
        self.add_tab(document, problems);
        self.tabs = Default::default();
        self.recovery.passed_over.clear();
        self.set_project(project);
    }

    /// `then` runs only if all were saved.
    pub(crate) fn save_all(&mut self, first: usize, then: Then) {
        self.when_idle(move |this| {
            let (front, dirty) = (this.tabs.front, this.documents().skip(first).position(OpenDocument::is_dirty));
            let Some(tab) = dirty.map(|skipped| first + skipped) else { return then(this) };
            this.switch_to(tab);
            this.save(move |this| {
                this.switch_to(front);
                this.save_all(tab + 1, then);
            });
        });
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
        let is_sibling = |entry: &&assets::Entry| {
            entry.kind == self.kind() && !project::is_within(&entry.path, authoring::prefab::FOLDER)
        };
        let sibling = self.catalog().entries().find(is_sibling).filter(|_| self.document.path().is_none());
        let beside_sibling = sibling.and_then(|entry| Some(self.catalog().file(entry.id)?.parent()?.to_owned()));
        let request =
            FileRequest::new("Save as", Purpose::Save(name), beside_sibling.unwrap_or_else(|| self.current_folder()));
        self.pick_one(request.ending_in(self.kind().suffixes()), |this, path| {
            this.when_idle(move |this| match project::resolved(&path) {
                path if this.tab_of(&path).is_some_and(|tab| tab != this.tabs.front) => {
                    this.warn("That file is open in another tab")
                }
                path => this.write(path, |job| job, Box::new(then)),
            });
        });
    }

    fn write(&mut self, path: PathBuf, adjust: fn(SaveJob) -> SaveJob, then: Then) {
        self.write_journals();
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
                    this.review_saved_file();
                    this.export_saved_file();
                    then(this);
                }
                Err(SaveError::Failed(problem)) => this.report(&problem),
                Err(SaveError::ChangedOnDisk(_)) => this.read_again(move |this, merged| match merged {
                    Ok(0) => this.write(path, |job| job, then),
                    Ok(_) => this.warn(
                        "It was not saved yet. Settle the conflicts, or save again to keep both sides in the file",
                    ),
                    Err(problem) => {
                        let (title, cause) =
                            (format!("{} was changed by another program", this.file_name()), problem.message);
                        let prompt =
                            Prompt::new(title, format!("That cannot be merged: {cause}. Overwriting loses it."))
                                .choice("Save as…", |this| this.save_as(|_| ()));
                        this.ask(prompt.risky_choice("Overwrite", |this| this.write(path, SaveJob::overwriting, then)));
                    }
                }),
            },
        );
    }

    /// Gives a saved file its handle, and follows it if it went to another project.
    fn enter_in_project(&mut self, path: &Path) {
        match assets::find_root(path) {
            Some(root) if self.project.as_ref().is_none_or(|project| project.root() != root) => {
                self.switch_project(root)
            }
            Some(_) if self.catalog().relative(path).is_some_and(|path| self.catalog().at(&path).is_none()) => {
                self.in_project("Entering it in the project", |_, _| Ok(()), |_, ()| ());
            }
            None if self.project.is_some() => {
                self.warn("Saved outside the project, where its assets will not be found")
            }
            _ => {}
        }
    }

    pub(crate) fn switch_project(&mut self, root: PathBuf) {
        self.spawn("Reading the project", move |_| catalog_of(&root), |this, found| this.set_project(Some(found)));
    }
}

/// Enough to start loading assets, while the index is still being made.
pub(crate) fn catalog_of(root: &Path) -> Arc<Catalog> {
    Arc::new(Catalog::read(root).0)
}

pub(crate) fn read(path: &Path, program: Program, recent: &[PathBuf]) -> Result<Incoming, Diagnostic> {
    let (path, format) = (project::resolved(path), program.untitled().format().clone());
    if program.kind() == Some(AssetKind::Font) && authoring::font::is_source(&path) {
        return begin_font(&path, program);
    }
    let catalog = assets::find_root(&path).map(|root| catalog_of(&root));
    let format = catalog.as_ref().map_or(format, |catalog| program.format_in(catalog));
    let is_projects = path.is_dir()
        || path.ends_with(assets::PROJECT_FILE)
        || (AssetKind::of(&path) == Some(AssetKind::Components) && format.kind() == AssetKind::Level);
    if program.blank.is_some() && !is_projects {
        let (document, problems) = read_document(&path, &format)?;
        return Ok(Incoming::Document(Box::new(document), problems, catalog));
    }
    let root = project::root_of(&path)?;
    let used_last = recent.iter().filter(|file| file.starts_with(&root)).cloned();
    let mut files = used_last.chain([root.join(project::DEMO_LEVEL)]).chain(assets::files_under(&root));
    let file = program.kind().and_then(|kind| files.find(|file| AssetKind::of(file) == Some(kind) && file.is_file()));
    let opened =
        file.map(|file| read_document(&file, &format).unwrap_or_else(|problem| (program.untitled(), vec![problem])));
    let (document, problems) = opened.unwrap_or_else(|| (program.untitled(), Vec::new()));
    Ok(Incoming::Document(Box::new(document), problems, catalog))
}

/// The font beside a sheet, a typeface or a BMFont file, which is begun if there is none.
fn begin_font(source: &Path, program: Program) -> Result<Incoming, Diagnostic> {
    let path = authoring::font::path_for(source);
    if path.exists() {
        return read(&path, program, &[]);
    }
    let mut catalog = assets::find_root(source).map(|root| Catalog::read(&root).0);
    let (document, problems) = authoring::font::begun_from(source, catalog.as_mut())?;
    let mut document = OpenDocument::begun(path, document);
    document.origin = Some(source.to_owned());
    Ok(Incoming::Document(Box::new(document), problems, catalog.map(Arc::new)))
}

fn read_document(path: &Path, format: &Arc<Format>) -> Result<(OpenDocument, Vec<Diagnostic>), Diagnostic> {
    match AssetKind::of(path).filter(|kind| *kind != format.kind()) {
        Some(kind) => {
            Err(Diagnostic::error(path, format!("this is a {}, not a {}", kind.noun(), format.kind().noun())))
        }
        None => OpenDocument::open(path, format),
    }
}
