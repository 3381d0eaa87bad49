//! Follows the project's files while the game runs.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};

use notify::Watcher as _;

use super::{Game, ProjectSettings, World};
use crate::Diagnostic;
use crate::assets::{AssetKind, Catalog};
use crate::document::Record;

/// A save is several events. They are taken together once they have stopped for this long.
const LULL: Duration = Duration::from_millis(100);

pub(super) struct Watch {
    _watcher: notify::RecommendedWatcher,
    events: Receiver<(PathBuf, Instant)>,
    touched: BTreeSet<PathBuf>,
    last: Instant,
}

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
        let (root, (sender, events)) = (self.catalog().root().to_owned(), mpsc::channel());
        let inside = root.clone();
        let on_event = move |event: notify::Result<notify::Event>| {
            let is_hidden = |path: &PathBuf| {
                path.strip_prefix(&inside).unwrap_or(path).iter().any(|name| name.as_encoded_bytes().starts_with(b"."))
            };
            let paths = event.into_iter().filter(|it| !it.kind.is_access()).flat_map(|it| it.paths);
            paths.filter(|path| !is_hidden(path)).for_each(|path| _ = sender.send((path, Instant::now())));
        };
        let watcher = notify::recommended_watcher(on_event)
            .and_then(|mut it| it.watch(&root, notify::RecursiveMode::Recursive).map(|()| it));
        let _watcher =
            watcher.map_err(|error| Diagnostic::error(&root, format!("cannot follow its changes: {error}")))?;
        self.watch = Some(Watch { _watcher, events, touched: BTreeSet::new(), last: Instant::now() });
        Ok(())
    }

    pub(super) fn follow_files(&mut self) {
        let Some(watch) = &mut self.watch else { return };
        for (path, time) in watch.events.try_iter() {
            watch.touched.insert(if path.extension() == Some("handle".as_ref()) {
                path.with_extension("")
            } else {
                path
            });
            watch.last = time;
        }
        if watch.touched.is_empty() || watch.last.elapsed() < LULL {
            return;
        }
        let (touched, root) = (std::mem::take(&mut watch.touched), self.assets.catalog().root().to_owned());
        let (catalog, problems) = Catalog::read(&root);
        let (catalog, kinds): (_, BTreeSet<_>) =
            (Arc::new(catalog), touched.iter().flat_map(|file| dependants(file)).collect());
        self.project_problems = problems;
        match ProjectSettings::read(&root) {
            Ok(settings) => self.settings = settings,
            Err(problem) => self.project_problems.push(problem),
        }
        self.project_problems.extend(self.settings.warnings(&root));
        self.assets.update(catalog.clone(), |id| {
            catalog.entry(id).is_some_and(|it| kinds.contains(&it.kind) || touched.contains(&root.join(&it.path)))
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
