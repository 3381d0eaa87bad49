//! Takes in the files of a project that have changed.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::animation::Graph;
use crate::assets::{AssetId, AssetKind, Catalog, HandleFile};
use crate::declared::{self, Declarations};
use crate::document::Document;
use crate::files::normalized;
use crate::level::ResolvedLevel;
use crate::model::{Model, ModelSettings};
use crate::runtime::{Game, ProjectSettings};
use crate::{Diagnostic, Severity};

/// The kinds of asset that may be made from a file of this kind.
fn dependants(file: &Path) -> &'static [AssetKind] {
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

/// The asset that a handle is for, or any other file itself.
fn without_handle(file: PathBuf) -> PathBuf {
    if file.extension() == Some("handle".as_ref()) { file.with_extension("") } else { file }
}

/// What is wrong with a project's `.components.ron` files.
pub fn declaration_errors(catalog: &Catalog) -> Vec<Diagnostic> {
    let (_, mut problems) = Declarations::of_project(catalog, None);
    for entry in catalog.entries().filter(|entry| entry.kind == AssetKind::Components) {
        match Document::read_in(&catalog.root().join(&entry.path), &declared::format(), catalog) {
            Ok(loaded) => problems.extend(loaded.problems),
            Err(problem) => problems.push(problem),
        }
    }
    problems.retain(|problem| problem.severity == Severity::Error);
    problems
}

impl Game {
    /// Starts to load what differs from when it was read, and returns whether anything does.
    pub(super) fn reload_recorded(&mut self) -> bool {
        let old = self.catalog().clone();
        let Some(recorder) = &self.reloading.recorder else { return false };
        let changed = recorder.changed_files();
        if changed.is_empty() && recorder.lists_the_same(old.root()) {
            return false;
        }
        let (catalog, problems) = old.read_again();
        if changed.is_empty() && catalog == *old {
            return false;
        }
        let added = catalog.entries().filter(|entry| old.at(&entry.path).is_none());
        let gone = old.entries().filter(|entry| catalog.at(&entry.path).is_none());
        let come_or_gone: Vec<_> = added.chain(gone).map(|entry| old.root().join(&entry.path)).collect();
        self.reload_project((catalog, problems), changed.into_iter().chain(come_or_gone));
        true
    }

    /// Takes the catalog as it is now, reads the settings again, and starts to load what `changed` may bear on.
    pub(super) fn reload_project(
        &mut self,
        (catalog, problems): (Catalog, Vec<Diagnostic>),
        changed: impl IntoIterator<Item = PathBuf>,
    ) {
        let root = catalog.root().to_owned();
        let touched: BTreeSet<_> = changed.into_iter().map(|file| normalized(&without_handle(file))).collect();
        let catalog = Arc::new(catalog);
        let kinds: BTreeSet<_> = touched.iter().flat_map(|file| dependants(file)).collect();
        self.project_problems = problems;
        match ProjectSettings::read_from(catalog.files(), &root) {
            Ok(settings) => self.settings = settings,
            Err(problem) => self.project_problems.push(problem),
        }
        self.project_problems.extend(self.settings.warnings_from(catalog.files(), &root));
        self.project_problems.extend(declaration_errors(&catalog));
        // When a file has got another id, any document may need it as a stand-in for the old one.
        let old = self.assets.catalog().clone();
        let ids_differ = old.entries().any(|entry| catalog.at(&entry.path).is_some_and(|new| new.id != entry.id));
        let models = if kinds.contains(&AssetKind::Material) { self.models_with_material_files() } else { Vec::new() };
        let followers = self.graphs_following(|original| {
            catalog.file(original).is_none_or(|file| touched.contains(&normalized(&file)))
        });
        self.assets.update(catalog.clone(), |id| {
            let Some(entry) = catalog.entry(id) else { return false };
            let is_touched = kinds.contains(&entry.kind) || touched.contains(&normalized(&root.join(&entry.path)));
            let is_document = entry.kind.format().is_some();
            let is_stale = is_touched || models.contains(&id) || followers.contains(&id) || (ids_differ && is_document);
            // Without its handle, a model or a texture would lose its import settings.
            is_stale && (is_document || HandleFile::read_from(catalog.files(), &root.join(&entry.path)).is_some())
        });
    }

    /// Frees the last good versions of the prefabs and graphs that nothing loaded uses. Other documents are small.
    pub(in crate::runtime) fn forget_unused_versions(&self) {
        let catalog = self.catalog();
        let Some(last_good) = catalog.last_good() else { return };
        let mut used: BTreeSet<_> = self.assets.held::<Graph>().map(|(id, _)| id).collect();
        used.extend(self.assets.held::<Graph>().filter_map(|(_, graph)| graph.original()));
        for (_, level) in self.assets.held::<ResolvedLevel>() {
            used.extend(&level.prefabs);
        }
        last_good.retain(|id| match catalog.entry(id).map(|entry| entry.kind) {
            Some(AssetKind::Level | AssetKind::Graph) => used.contains(&id),
            kind => kind.is_some(),
        });
    }

    /// The loaded graphs that follow one which `is_meant` picks.
    fn graphs_following(&self, is_meant: impl Fn(AssetId) -> bool) -> Vec<AssetId> {
        let followers = self.assets.held::<Graph>().filter(|(_, graph)| graph.original().is_some_and(&is_meant));
        followers.map(|(id, _)| id).collect()
    }

    /// The loaded models whose import settings name a material file, whether that is there or not.
    fn models_with_material_files(&self) -> Vec<AssetId> {
        let has_links = |id: &AssetId| {
            let catalog = self.catalog();
            let handle = catalog.file(*id).and_then(|file| HandleFile::read_from(catalog.files(), &file));
            handle.is_some_and(|handle| !handle.settings::<ModelSettings>().materials.is_empty())
        };
        self.assets.held::<Model>().map(|(id, _)| id).filter(has_links).collect()
    }
}
