//! A project as one build has read it.

use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};

use engine_core::assets::{AssetId, AssetKind, Catalog, Entry, PROJECT_FILE};
use engine_core::files::FileReader;
use engine_core::runtime::ProjectSettings;
use engine_core::{Diagnostic, text};
use serde::{Deserialize, Serialize};

use super::names::Names;
use super::tracking::{SourceFiles, Trace, hash_of_debug};
use crate::kinds::{self, BuiltWhen};
use crate::paths::is_within;
use crate::project::check::unfound_build_paths;

/// What a job can ask about the project, other than what its files hold.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Lookup {
    Id(AssetId),
    Path(String),
    IsTaken(String),
    TexturesWithHash(u64),
}

pub struct Project {
    pub files: Arc<SourceFiles>,
    /// Notes what is read for the project as a whole.
    pub trace: Arc<Trace>,
    pub catalog: Catalog,
    pub settings: ProjectSettings,
    pub names: Names,
    /// With its handles and its settings.
    pub problems: Vec<Diagnostic>,
    textures_by_hash: OnceLock<BTreeMap<u64, Vec<Entry>>>,
}

/// Gives the path that an asset's main file has unless that clashes.
pub type WantedPath = fn(&Entry, &ProjectSettings, &Catalog) -> String;

impl Project {
    pub fn read(files: &Arc<SourceFiles>, trace: &Arc<Trace>, wanted_path: WantedPath) -> Result<Self, Diagnostic> {
        let root = &files.root;
        let file = root.join(PROJECT_FILE);
        let bytes = if trace.is_empty_file(&file) { Vec::new() } else { text::read_file_from(&**trace, &file)? };
        let settings = ProjectSettings::parse(&bytes, &file)?;
        let (catalog, mut problems) = Catalog::read_from(trace.clone(), root);
        problems.extend(settings.warnings(root));
        problems.extend(trace.warnings());
        let wanted = catalog.entries().map(|entry| (entry.path.clone(), wanted_path(entry, &settings, &catalog)));
        let names = Names::settle(wanted.collect());
        let textures_by_hash = OnceLock::new();
        Ok(Self { files: files.clone(), trace: trace.clone(), catalog, settings, names, problems, textures_by_hash })
    }

    /// In path order.
    pub fn textures_with_hash(&self, hash: u64) -> &[Entry] {
        let by_hash = self.textures_by_hash.get_or_init(|| {
            let mut by_hash = BTreeMap::<_, Vec<_>>::new();
            for entry in self.catalog.entries().filter(|entry| entry.kind == AssetKind::Texture) {
                let hash = self.trace.hash_of(&self.files.root.join(&entry.path));
                by_hash.entry(hash).or_default().push(entry.clone());
            }
            by_hash
        });
        by_hash.get(&hash).map_or(&[], Vec::as_slice)
    }

    /// The hash of the answer.
    pub fn answer(&self, lookup: &Lookup) -> u64 {
        let placed = |entry: &Entry| hash_of_debug((entry, self.names.main_of(&entry.path)));
        match lookup {
            Lookup::Id(id) => self.catalog.entry(*id).map_or(0, placed),
            Lookup::Path(path) => self.catalog.at(path).map_or(0, placed),
            Lookup::IsTaken(path) => self.names.is_taken(path).into(),
            Lookup::TexturesWithHash(hash) => hash_of_debug(self.textures_with_hash(*hash)),
        }
    }

    /// The assets that are built whether or not another uses them. An error is about a path in `build.only`.
    pub fn roots(&self) -> (Vec<&Entry>, Vec<Diagnostic>) {
        // A row that has just been added in the form is empty, and must not stand for the whole project.
        let only: Vec<_> = self.settings.build.chosen_paths().filter(|path| !path.is_empty()).collect();
        let is_root = |entry: &&Entry| match kinds::of(entry.kind).builder.when {
            BuiltWhen::Always => true,
            BuiltWhen::Chosen => only.is_empty() || only.iter().any(|path| is_within(&entry.path, path)),
            BuiltWhen::Used => only.contains(&entry.path.as_str()),
        };
        let assets: Vec<_> = self.catalog.entries().map(|entry| entry.path.as_str()).collect();
        let errors = unfound_build_paths(&self.settings, &self.files.root, &assets);
        (self.catalog.entries().filter(is_root).collect(), errors)
    }
}
