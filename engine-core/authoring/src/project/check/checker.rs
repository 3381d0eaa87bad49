//! Checks a project's assets again and again, and reads only those that have changed.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::sync::{Mutex, MutexGuard, Once, PoisonError};

use engine_core::assets::AssetKind;
use engine_core::bake::{self, Bake};
use engine_core::document::Document;
use engine_core::runtime::ProjectSettings;
use engine_core::{Diagnostic, safe_write, text};
use rayon::prelude::*;

use super::navigation::{self, KeptMesh};
use crate::kinds::{self, Dependence};
use crate::project::Index;

/// Keeps each asset's problems under a hash of all that they depend on.
pub struct Checker {
    known: Mutex<BTreeMap<u64, Vec<Diagnostic>>>,
    recalled: Once,
    /// Of the level that was last checked on its own.
    mesh: Mutex<KeptMesh>,
}

impl Default for Checker {
    fn default() -> Self {
        Self { known: Mutex::default(), recalled: Once::new(), mesh: Mutex::default() }
    }
}

/// What an asset's problems depend on beyond its fingerprint.
struct Surroundings {
    declarations: Vec<Option<u64>>,
    /// A font reads pages and texts that are not assets.
    plain_files: u64,
    /// Who must be able to reach what a level marks.
    navigation: String,
    collision_layers: Option<Vec<String>>,
}

impl Surroundings {
    fn of(index: &Index) -> Self {
        let declarations = index.catalog.entries().filter(|entry| entry.kind == AssetKind::Components);
        let is_plain = |path: &str| AssetKind::of(path).is_none_or(|kind| kind == AssetKind::Texture);
        let plain_files: Vec<_> = index.files.iter().filter(|(path, file)| !file.is_folder && is_plain(path)).collect();
        Self {
            declarations: declarations.map(|entry| index.fingerprint(entry.id)).collect(),
            plain_files: text::content_hash(format!("{plain_files:?}").as_bytes()),
            navigation: navigation::settings_key(index),
            collision_layers: ProjectSettings::read(index.root()).ok().map(|settings| settings.collision_layers),
        }
    }

    /// `None` for an asset with no handle yet.
    fn key(&self, index: &Index, path: &str) -> Option<u64> {
        let entry = index.catalog.at(path)?;
        let beyond = match kinds::of(entry.kind).checks.depend_on {
            Dependence::Declarations => format!("{:?}", self.declarations),
            Dependence::PlainFiles => self.plain_files.to_string(),
            Dependence::Nothing => String::new(),
        };
        let bakes = if entry.kind == AssetKind::Level { states_of_bakes(index, path) } else { Vec::new() };
        let reach = (entry.kind == AssetKind::Level).then(|| (&self.navigation, navigation::is_prefab(index, path)));
        let layers = matches!(entry.kind, AssetKind::Level | AssetKind::Model).then_some(&self.collision_layers);
        let own = (path, index.fingerprint(entry.id)?, index.faults(path));
        let all = (env!("CARGO_PKG_VERSION"), own, beyond, bakes, reach, layers);
        Some(text::content_hash(format!("{all:?}").as_bytes()))
    }
}

/// Bakes are hidden files, so the index knows nothing of them.
fn states_of_bakes(index: &Index, level: &str) -> Vec<u64> {
    let file = index.file(level);
    bake::KINDS.iter().filter_map(|kind| Some(Bake::of(kind, &file, &index.catalog)?.state())).collect()
}

impl Checker {
    /// The problems of the asset at `path`.
    pub fn one_asset(&self, index: &Index, path: &str) -> Vec<Diagnostic> {
        self.with_mesh(|mesh| self.problems(index, path, Surroundings::of(index).key(index, path), mesh))
    }

    /// The problems of a document that would be saved at `file`, without their lines.
    pub fn unsaved(&self, index: &Index, file: &Path, document: &Document) -> Vec<Diagnostic> {
        self.with_mesh(|mesh| super::document_problems(index, file, document, mesh))
    }

    /// The lock is not held meanwhile, so no check waits for another.
    fn with_mesh(&self, check: impl FnOnce(&mut KeptMesh) -> Vec<Diagnostic>) -> Vec<Diagnostic> {
        let kept = || self.mesh.lock().unwrap_or_else(PoisonError::into_inner);
        let mut mesh = kept().take();
        let problems = check(&mut mesh);
        *kept() = mesh;
        problems
    }

    /// The problems of every asset. What is known of their earlier versions is dropped.
    pub fn all_assets(&self, index: &Index) -> Vec<Diagnostic> {
        let surroundings = Surroundings::of(index);
        let keyed: Vec<_> = index.facts.keys().map(|path| (path, surroundings.key(index, path))).collect();
        let current: BTreeSet<u64> = keyed.iter().filter_map(|(_, key)| *key).collect();
        self.known().retain(|key, _| current.contains(key));
        keyed.into_par_iter().flat_map_iter(|(path, key)| self.problems(index, path, key, &mut None)).collect()
    }

    /// Takes in what [`Self::remember`] wrote, on the first call. A missing or damaged file only costs time.
    pub fn recall(&self, file: &Path) {
        self.recalled.call_once(|| {
            let text = std::fs::read_to_string(file).unwrap_or_default();
            let keys = text.lines().filter_map(|line| u64::from_str_radix(line, 16).ok());
            self.known().extend(keys.map(|key| (key, Vec::new())));
        });
    }

    /// Notes in `file` which assets have no problems.
    pub fn remember(&self, file: &Path) {
        let mut text = String::new();
        for (key, problems) in self.known().iter() {
            if problems.is_empty() {
                text += &format!("{key:016x}\n");
            }
        }
        if std::fs::read_to_string(file).unwrap_or_default() != text {
            _ = safe_write::replace(file, text.as_bytes());
        }
    }

    fn known(&self) -> MutexGuard<'_, BTreeMap<u64, Vec<Diagnostic>>> {
        self.known.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn problems(&self, index: &Index, path: &str, key: Option<u64>, mesh: &mut KeptMesh) -> Vec<Diagnostic> {
        if let Some(known) = key.and_then(|key| self.known().get(&key).cloned()) {
            return known;
        }
        engine_core::work::count(1);
        let problems = super::asset_problems(index, path, mesh).unwrap_or_else(|problem| vec![problem]);
        if let Some(key) = key
            && is_as_indexed(index, path)
        {
            self.known().insert(key, problems.clone());
        }
        problems
    }
}

/// False if the file has changed since the index was made, so that what was read is not what the key stands for.
fn is_as_indexed(index: &Index, path: &str) -> bool {
    let modified = index.file(path).metadata().and_then(|it| it.modified()).ok();
    let since_1970 = modified.and_then(|time| time.duration_since(std::time::UNIX_EPOCH).ok());
    since_1970.map(|age| age.as_nanos() as u64) == index.files.get(path).map(|file| file.modified)
}
