//! The open project: its index, kept current by a watcher, its loaded assets and its problems.

pub(crate) mod browser;
mod checks;
mod file_history;
pub(crate) mod listing;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use authoring::project::{Index, Scanner, Watcher};
use engine_core::assets::{AssetId, AssetRef, Assets, Catalog, HandleFile};
use engine_core::reflect::Value;
use engine_core::runtime::ProjectSettings;
use engine_core::{Diagnostic, Reflect};

use self::browser::Browser;
use self::checks::Checks;
use self::file_history::FileHistory;

/// While many assets load, views take them in batches this far apart, and do not redraw for each.
const ARRIVAL_INTERVAL: Duration = Duration::from_millis(300);

/// The project that the window's documents are in. It is empty while they are in none.
pub struct OpenProject {
    pub assets: Assets,
    /// `None` while no project is open.
    pub(crate) watched: Option<Watched>,
    pub(crate) browser: Browser,
    pub(crate) history: FileHistory,
    pub(crate) checks: Checks,
    /// A declared component or field is being renamed in the project's files.
    pub(crate) is_renaming: bool,
    settings: Arc<ProjectSettings>,
    /// Why `project.ron` cannot be read, while that is so.
    pub(crate) settings_error: Option<Diagnostic>,
    /// What the status bar says of the last build, if that succeeded.
    pub(crate) build_status: Option<String>,
    last_arrival: f64,
    /// The user's own folder for data, outside any project.
    user_data: PathBuf,
    ctx: egui::Context,
}

/// A project's folder, as its watcher last saw it.
pub(crate) struct Watched {
    pub watcher: Watcher,
    pub index: Arc<Index>,
    /// Until then the index holds only a catalog.
    pub is_read: bool,
    had_focus: bool,
    /// What is wrong with each broken asset, by path.
    pub faults: BTreeMap<String, Vec<Diagnostic>>,
}

impl Watched {
    fn start(ctx: egui::Context, catalog: Arc<Catalog>) -> Self {
        let watcher = Watcher::start(catalog.root(), move || ctx.request_repaint());
        let mut index = Index::default();
        index.catalog = catalog;
        Self { watcher, index: Arc::new(index), is_read: false, had_focus: true, faults: BTreeMap::new() }
    }

    pub fn root(&self) -> &Path {
        self.index.root()
    }
}

pub(crate) fn not_followed(root: &Path) -> Diagnostic {
    Diagnostic::error(root, "the project is no longer followed; open it again")
}

impl OpenProject {
    pub(crate) fn new(ctx: &egui::Context, user_data: PathBuf) -> Self {
        let waker = ctx.clone();
        Self {
            assets: Assets::new(Arc::default()).waking(move || waker.request_repaint()),
            watched: None,
            browser: Browser::default(),
            history: FileHistory::default(),
            checks: Checks::default(),
            is_renaming: false,
            settings: Arc::default(),
            settings_error: None,
            build_status: None,
            last_arrival: 0.0,
            user_data,
            ctx: ctx.clone(),
        }
    }

    /// Leaves the open project for that of `catalog`, or for none.
    pub(crate) fn switch_to(&mut self, catalog: Option<Arc<Catalog>>) {
        self.assets.set_catalog(catalog.clone().unwrap_or_default());
        self.watched = catalog.map(|catalog| Watched::start(self.ctx.clone(), catalog));
        self.history = FileHistory::default();
        self.build_status = None;
        self.settings = Arc::default();
        self.read_settings();
    }

    /// What `project.ron` held when it could last be read. The `Arc` is new only when they have changed.
    pub fn settings(&self) -> &Arc<ProjectSettings> {
        &self.settings
    }

    pub(crate) fn read_settings(&mut self) {
        self.settings_error = None;
        let Some(project) = &self.watched else { return };
        match ProjectSettings::read(project.root()) {
            Ok(settings) if settings == *self.settings => {}
            Ok(settings) => self.settings = Arc::new(settings),
            Err(problem) => self.settings_error = Some(problem),
        }
    }

    pub fn catalog(&self) -> &Catalog {
        self.assets.catalog()
    }

    /// From the project's root, if it is in the project.
    pub fn short_path(&self, path: &Path) -> String {
        if self.watched.is_some()
            && let Some(inside) = self.catalog().relative(path)
            && !inside.is_empty()
        {
            return inside;
        }
        path.display().to_string()
    }

    /// The assets that have finished loading since the last call.
    pub fn take_arrivals(&mut self) -> Vec<AssetId> {
        let now = self.ctx.input(|input| input.time);
        if self.assets.loading() > 0 && now - self.last_arrival < ARRIVAL_INTERVAL.as_secs_f64() {
            self.ctx.request_repaint_after(ARRIVAL_INTERVAL);
            return Vec::new();
        }
        self.last_arrival = now;
        self.assets.poll()
    }

    /// Empty while no project is open.
    pub fn index(&self) -> Arc<Index> {
        self.watched.as_ref().map(|project| project.index.clone()).unwrap_or_default()
    }

    pub(crate) fn is_reading(&self) -> bool {
        self.watched.as_ref().is_some_and(|project| !project.is_read)
    }

    pub(crate) fn is_project(&self, catalog: Option<&Catalog>) -> bool {
        self.watched.as_ref().map(Watched::root) == catalog.map(Catalog::root)
    }

    /// The user may be coming back from another program, whose changes the system has not reported.
    pub(crate) fn rescan_on_focus(&mut self) {
        let Some(project) = &mut self.watched else { return };
        let has_focus = self.ctx.input(|input| input.focused);
        let had_focus = std::mem::replace(&mut project.had_focus, has_focus);
        if has_focus && !had_focus {
            project.watcher.rescan();
            self.checks.look_at_bakes_again();
        }
    }

    /// Runs `work` with the project to itself, and waits, so that no edit can come between `work` and what follows from it.
    pub(crate) fn with_scanner<T: Send + 'static>(
        &self,
        work: impl FnOnce(&mut Scanner) -> Result<T, Diagnostic> + Send + 'static,
    ) -> Result<T, Diagnostic> {
        let result = self.watched.as_ref().and_then(|project| project.watcher.remote().run(work));
        result.unwrap_or_else(|| Err(not_followed(self.catalog().root())))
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

    pub fn import_settings<T: Reflect>(&self, id: AssetId) -> Option<T> {
        Some(self.index().handles.get(&self.catalog().entry(id)?.path)?.settings())
    }

    pub(crate) fn handle_with_settings(&self, id: AssetId, settings: &Value) -> Option<HandleFile> {
        let index = self.index();
        let mut handle = index.handles.get(&index.catalog.entry(id)?.path)?.clone();
        handle.set_settings_value(&handle.kind.settings()?, settings);
        Some(handle)
    }

    /// Refuses to replace an asset that is in use, and keeps a copy of any other in the trash.
    pub(crate) fn make_way_for(&self, file: &Path) -> Result<(), Diagnostic> {
        let index = self.index();
        let Some(path) = index.catalog.relative(file) else { return Ok(()) };
        if !file.is_file() {
            return Ok(());
        }
        if let Some(user) = index.dependents(std::slice::from_ref(&path)).first() {
            let cause = format!("{user} uses this file, so it was not replaced; choose another name");
            return Err(Diagnostic::error(file, cause));
        }
        authoring::project::copy_to_trash(&index, &path)
    }
}
