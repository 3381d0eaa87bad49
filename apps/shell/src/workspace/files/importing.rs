//! Brings files into the project, from a dialog or dropped on the window.

use std::path::PathBuf;

use authoring::import::{OnClash, Plan};
use authoring::maps::{self, Units};
use authoring::project::{self, Scanner};
use engine_core::assets::AssetKind;
use engine_core::document::RecordId;
use engine_core::font::Bake;
use engine_core::text::counted;

use crate::document::TabId;
use crate::services::jobs::{Claim, Job, Progress};
use crate::widgets::Choice;
use crate::window::dialogs::{FileRequest, Purpose};
use crate::window::{DroppedAssets, panel_ids};
use crate::workspace::documents::opening::BMFONT_ENDINGS;
use crate::{Pick, Prompt, Workspace, icons};

const MAP_UNITS: &str = "map units";
const SCALES: [(&str, &str); 7] = [
    ("1", "A unit is a metre"),
    ("16", ""),
    ("32", "Quake, and most games built in TrenchBroom"),
    ("39.37", "A unit is an inch, as in Half-Life and Doom 3"),
    ("64", ""),
    ("100", "A unit is a centimetre"),
    ("128", ""),
];

/// Where an import was asked for.
#[derive(Clone, Copy)]
struct Origin {
    tab: TabId,
    dropped_at: Option<egui::Pos2>,
}

impl Workspace {
    pub(crate) fn pick_and_import(&mut self, is_folder: bool) {
        let purpose = if is_folder { Purpose::Folder } else { Purpose::OpenMany };
        let suffixes: Vec<_> = AssetKind::ALL
            .iter()
            .flat_map(|kind| kind.suffixes())
            .chain(BMFONT_ENDINGS)
            .chain(&maps::ENDINGS)
            .copied()
            .collect();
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
        if self.bake_record().is_some() && paths.iter().all(|path| is_string_table(path)) {
            return match inside {
                Some(tables) => self.add_string_tables(tables),
                None => self.window.warn("A string table must lie in the project. Copy it there first"),
            };
        }
        let dropped_at = self.window.ctx.pointer_latest_pos();
        match inside {
            Some(inside) if self.project.watched.is_some() && !paths.iter().any(|path| maps::claims(path)) => {
                self.offer_to_panels(&inside, dropped_at);
                self.take_dropped_from_project(inside)
            }
            _ => self.import_from(Origin { tab: self.tab.id, dropped_at }, paths),
        }
    }

    /// The record that holds the open font's settings, if it is baked.
    fn bake_record(&self) -> Option<(RecordId, Bake)> {
        self.tab.document.all::<Bake>().next()
    }

    /// Has the open font baked for these tables or folders too. Their paths are from the project's root.
    pub fn add_string_tables(&mut self, mut paths: Vec<String>) {
        let Some((font, settings)) = self.bake_record() else { return };
        paths.retain(|path| !settings.strings.iter().any(|own| std::path::Path::new(path).starts_with(own)));
        if paths.is_empty() {
            self.window.tell("The font has these strings already");
        } else {
            self.edit("Add a string table", |tx| tx.update(font, |bake: &mut Bake| bake.strings.extend(paths)));
        }
        self.window.show_panel("panel.strings");
    }

    fn offer_to_panels(&mut self, paths: &[String], dropped_at: Option<egui::Pos2>) {
        let assets = paths.iter().filter_map(|path| Some(self.catalog().at(path)?.id.into())).collect();
        self.window.dropped = dropped_at.map(|place| DroppedAssets { assets, place });
        self.window.ctx.request_repaint();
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
        self.import_from(Origin { tab: self.tab.id, dropped_at: None }, sources);
    }

    fn import_from(&mut self, origin: Origin, sources: Vec<PathBuf>) {
        let folder = self.project.browser.folder().to_owned();
        self.when_free(Claim::Project, move |this| {
            let Some(project) = &this.project.watched else { return this.offer_project(sources) };
            let into = project.root().join(folder);
            let units = this.map_units();
            this.with_remote(
                Job::reading("Checking the files to import", Claim::Project),
                move |remote, progress| {
                    let index = remote.run(|scanner| scanner.survey())?;
                    Some(Plan::monitored(&sources, &into, units, &index, progress).map_err(Into::into))
                },
                move |this, plan| this.settle_clashes(plan, origin),
            );
        });
    }

    fn map_units(&self) -> Units {
        self.services.setting::<String>(MAP_UNITS).parse().unwrap_or_default()
    }

    /// Asks how many units of the maps that are imported from now on make a metre.
    pub(crate) fn choose_map_units(&mut self) {
        let current = self.map_units().to_string();
        let choice = |(value, usual_in): (&'static str, &str)| {
            let icon = if value == current { icons::CHECK } else { icons::RULER };
            Choice { value, icon, label: value.to_owned(), detail: usual_in.to_owned() }
        };
        let set = |this: &mut Self, units: &str| this.services.set_setting(MAP_UNITS, &units);
        self.window.choose(Pick::new("Units in a metre of an imported map", SCALES.map(choice).into(), set));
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

    fn settle_clashes(&mut self, plan: Plan, origin: Origin) {
        for problem in &plan.problems {
            self.report(problem);
        }
        let clashes: Vec<_> = plan.clashes().map(|path| self.project.short_path(path)).collect();
        if clashes.is_empty() {
            return self.copy_in(plan, OnClash::KeepExisting, origin);
        }
        let title = format!("{} of the same name would be replaced", counted(clashes.len(), "different file"));
        let same_plan = plan.clone();
        let prompt = Prompt::listing(title, &clashes)
            .choice("Keep the existing", move |this| this.copy_in(plan, OnClash::KeepExisting, origin))
            .risky_choice("Replace", move |this| this.copy_in(same_plan, OnClash::Replace, origin));
        self.window.ask(prompt);
    }

    fn copy_in(&mut self, plan: Plan, on_clash: OnClash, origin: Origin) {
        let imported: Vec<_> = plan.assets.iter().map(|file| self.project.short_path(file)).collect();
        let is_from_map = plan.has_maps();
        // A save must not come between the copy that is kept of a document and its replacement.
        let is_document = |file: &std::path::Path| AssetKind::of(file) == Some(self.tab.kind());
        let replaces_document = on_clash == OnClash::Replace && plan.clashes().any(is_document);
        let claim = if replaces_document { Claim::Everything } else { Claim::Project };
        let work = move |scanner: &mut Scanner, progress: &Progress| match plan.run(scanner, on_clash, progress.clone())
        {
            Err(_) if progress.is_cancelled() => Ok(None),
            result => result.map(Some),
        };
        self.in_project(Job::stoppable("Importing", claim), work, move |this, operation| {
            let Some(operation) = operation else { return this.window.tell("Nothing was imported") };
            this.project.history.record(operation);
            this.window.tell(format!("Imported {}", counted(imported.len(), "asset")));
            this.project.browser.select_holders_of(&imported);
            this.window.show_panel(panel_ids::ASSETS);
            this.when_free(Claim::Document, move |this| {
                if this.tab.id == origin.tab {
                    this.offer_to_panels(&imported, origin.dropped_at);
                    this.use_imported(imported, is_from_map);
                }
            });
        });
    }

    fn use_imported(&mut self, imported: Vec<String>, is_from_map: bool) {
        let are_textures = imported.iter().all(|path| AssetKind::of(path) == Some(AssetKind::Texture));
        match (self.window.program.kind(), &imported[..]) {
            (Some(AssetKind::Material), _) if are_textures => self.use_textures(imported),
            (Some(AssetKind::Font), [only]) => self.open_file(only),
            (Some(AssetKind::Level), [only]) if is_from_map => self.open_file(only),
            _ => {}
        }
    }
}

/// A BMFont may have the same ending as a table, and is imported.
fn is_string_table(file: &std::path::Path) -> bool {
    let name = file.to_string_lossy().to_lowercase();
    authoring::strings::ENDINGS.iter().any(|ending| name.ends_with(ending)) && !authoring::import::is_converted(file)
}
