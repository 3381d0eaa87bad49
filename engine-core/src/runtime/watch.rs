//! Follows the project's files while the game runs.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::{Game, ProjectSettings, World};
use crate::Diagnostic;
use crate::assets::{AssetKind, Catalog, Monitor};
use crate::document::Record;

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
        let root = self.assets.catalog().root().to_owned();
        let (catalog, problems) = Catalog::read(&root);
        let (catalog, kinds): (_, BTreeSet<_>) =
            (Arc::new(catalog), touched.iter().flat_map(|file| dependants(file)).collect());
        self.project_problems = problems;
        match ProjectSettings::read(&root) {
            Ok(settings) => self.settings = settings,
            Err(problem) => self.project_problems.push(problem),
        }
        self.project_problems.extend(self.settings.warnings(&root));
        // When a file has got another id, any document may need it as a stand-in for the old one.
        let old = self.assets.catalog().clone();
        let ids_differ = old.entries().any(|it| catalog.at(&it.path).is_some_and(|new| new.id != it.id));
        self.assets.update(catalog.clone(), |id| {
            let Some(entry) = catalog.entry(id) else { return false };
            let is_touched = kinds.contains(&entry.kind) || touched.contains(&root.join(&entry.path));
            is_touched || (ids_differ && entry.kind.format().is_some())
        });
        self.refresh(Vec::new());
        self.follow_level();
    }

    fn follow_level(&mut self) {
        let World { source: Some((asset, applied)), document, hierarchy, .. } = &mut self.world else { return };
        let Some(new) = asset.get().filter(|new| !Arc::ptr_eq(new, applied)) else { return };
        let mut old = std::mem::replace(applied, new.clone()).document.clone();
        [&mut old, document].into_iter().for_each(|it| it.set_format(new.document.format().clone()));
        let (schema, mut changed) = (new.document.format().record(), Vec::new());
        let filled = |record: &Record| {
            schema.filled(&crate::reflect::Value::Struct(record.clone())).as_fields().cloned().unwrap_or_default()
        };
        for (id, record) in new.document.records().filter(|(id, record)| old.record(*id) != Some(record)) {
            let edited = old.record(id).map_or(Some(record.clone()), |was| {
                let now = document.record(id)?;
                // A component that both the game and the file have added began, for both, at its defaults.
                let added = new.document.format().components().filter(|it| {
                    [was, now, record].map(|own| own.get(&it.about.name).is_some()) == [false, true, true]
                });
                let was = added.fold(was.clone(), |was, it| was.with(&it.about.name, Some(it.default.clone())));
                Some(filled(now).patched(&filled(&was), &filled(record)))
            });
            document.replace(id, edited);
            changed.push(id);
        }
        let gone: Vec<_> = old.ids().filter(|id| new.document.record(*id).is_none()).collect();
        for id in hierarchy.with_descendants(&gone).into_iter().filter(|id| new.document.record(*id).is_none()) {
            document.replace(id, None);
            changed.push(id);
        }
        self.refresh(changed);
    }
}
