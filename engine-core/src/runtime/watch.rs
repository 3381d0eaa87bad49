//! Follows the project's files while the game runs.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::Arc;

use super::{Game, ProjectSettings};
use crate::Diagnostic;
use crate::assets::{AssetId, AssetKind, Catalog, HandleFile, Monitor};
use crate::document::{Format, Record};
use crate::model::{Model, ModelSettings};
use crate::reflect::Value;

/// Gives the files that have changed.
pub(super) type Watch = Monitor;

/// The kinds of asset that may be made from a file of this kind.
fn dependants(file: &std::path::Path) -> &'static [AssetKind] {
    use AssetKind::*;
    match AssetKind::of(file) {
        Some(Texture) => &[Model, Material, Font],
        Some(Material) => &[Material],
        Some(Model) => &[Graph],
        Some(Level | Components) => &[Level],
        None if file.extension().is_some_and(|it| it.eq_ignore_ascii_case("bin") || it.eq_ignore_ascii_case("mtl")) => {
            &[Model, Graph]
        }
        _ => &[],
    }
}

/// Applies to the game's record, `now`, the edit that took the file's record from `was` to `saved`.
fn with_saved_edit(now: &Record, was: &Record, saved: &Record, format: &Format) -> Record {
    let mut was = was.clone();
    for component in format.components() {
        let name = &component.about.name;
        // A component that both the game and the file have added began, for both, at its defaults.
        if was.get(name).is_none() && now.get(name).is_some() && saved.get(name).is_some() {
            was = was.with(name, Some(component.default.clone()));
        }
    }
    let filled = |record: &Record| {
        format.record().filled(&Value::Struct(record.clone())).as_fields().cloned().unwrap_or_default()
    };
    filled(now).patched(&filled(&was), &filled(saved))
}

impl Game {
    /// From now on, each [`Self::tick`] takes in what has been saved. An edit of the level changes only the fields that
    /// were edited, so the game carries on from where it is.
    pub fn watch(&mut self) -> Result<(), Diagnostic> {
        self.watch = Some(Monitor::start(self.catalog().root())?);
        Ok(())
    }

    /// Looks for changes soon, without waiting for the system to report any. Call it when the window gains focus.
    pub fn rescan(&self) {
        if let Some(monitor) = &self.watch {
            monitor.rescan();
        }
    }

    pub(super) fn follow_files(&mut self) {
        let Some(monitor) = &self.watch else { return };
        let mut touched = BTreeSet::new();
        for file in monitor.changed_files() {
            let is_handle = file.extension() == Some("handle".as_ref());
            touched.insert(if is_handle { file.with_extension("") } else { file });
        }
        if touched.is_empty() {
            return;
        }
        self.reload_project(&touched);
        self.refresh(Vec::new());
        self.follow_level();
    }

    /// Reads the catalog and the settings again, and starts to load what the `touched` files may have changed.
    fn reload_project(&mut self, touched: &BTreeSet<PathBuf>) {
        let root = self.assets.catalog().root().to_owned();
        let (catalog, problems) = Catalog::read(&root);
        let catalog = Arc::new(catalog);
        let kinds: BTreeSet<_> = touched.iter().flat_map(|file| dependants(file)).collect();
        self.project_problems = problems;
        match ProjectSettings::read(&root) {
            Ok(settings) => self.settings = settings,
            Err(problem) => self.project_problems.push(problem),
        }
        self.project_problems.extend(self.settings.warnings(&root));
        // When a file has got another id, any document may need it as a stand-in for the old one.
        let old = self.assets.catalog().clone();
        let ids_differ = old.entries().any(|entry| catalog.at(&entry.path).is_some_and(|new| new.id != entry.id));
        let models = if kinds.contains(&AssetKind::Material) { self.models_with_material_files() } else { Vec::new() };
        self.assets.update(catalog.clone(), |id| {
            let Some(entry) = catalog.entry(id) else { return false };
            let is_touched = kinds.contains(&entry.kind) || touched.contains(&root.join(&entry.path));
            is_touched || models.contains(&id) || (ids_differ && entry.kind.format().is_some())
        });
    }

    /// The loaded models whose import settings name a material file, whether that is there or not.
    fn models_with_material_files(&self) -> Vec<AssetId> {
        let has_links = |id: &AssetId| {
            let handle = self.catalog().file(*id).and_then(|file| HandleFile::of(&file));
            handle.is_some_and(|handle| !handle.settings::<ModelSettings>().materials.is_empty())
        };
        self.assets.held::<Model>().map(|(id, _)| id).filter(has_links).collect()
    }

    /// Takes in the latest version of the level's file, and keeps what the game has changed.
    fn follow_level(&mut self) {
        let Some(source) = &mut self.world.source else { return };
        let Some(new) = source.asset.get().filter(|new| !Arc::ptr_eq(new, &source.level)) else { return };
        let mut old = std::mem::replace(&mut source.level, new.clone()).document.clone();
        let document = &mut self.world.document;
        let format = new.document.format();
        old.set_format(format.clone());
        document.set_format(format.clone());
        let mut changed = Vec::new();
        for (id, saved) in new.document.records().filter(|(id, record)| old.record(*id) != Some(record)) {
            let edited = match old.record(id) {
                Some(was) => document.record(id).map(|now| with_saved_edit(now, was, saved, format)),
                None => Some(saved.clone()),
            };
            document.replace(id, edited);
            changed.push(id);
        }
        let gone: Vec<_> = old.ids().filter(|id| new.document.record(*id).is_none()).collect();
        for id in
            self.world.hierarchy.with_descendants(&gone).into_iter().filter(|id| new.document.record(*id).is_none())
        {
            document.replace(id, None);
            changed.push(id);
        }
        self.refresh(changed);
    }
}
