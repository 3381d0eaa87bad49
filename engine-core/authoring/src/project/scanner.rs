//! Reads a project into an [`Index`], with a cache in `.quintet/` that may be deleted at any time.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, SystemTime};

use engine_core::assets::{AssetId, AssetKind, Catalog, Entry, HandleFile, Sources};
use engine_core::model::ModelSettings;
use engine_core::{Diagnostic, safe_write, text};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::facts::Facts;
use super::{File, Index, ignored_folder, stand_ins};

const CACHE_FILE: &str = ".quintet/index-2.json";
/// A file this new could change again without its time changing, on a file system with a coarse clock.
const TOO_NEW_TO_TRUST: Duration = Duration::from_secs(2);

#[derive(Clone, PartialEq, Serialize, Deserialize)]
struct Cached<T> {
    /// `None` if it was too new to trust.
    file: Option<File>,
    content: T,
}

/// With the state of the other files that they were read from, and what the handle adds: clips, and which files count.
type FactsWithCompanions = (Arc<Facts>, (Vec<Option<File>>, Vec<String>));

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Cache {
    handles: BTreeMap<String, Cached<String>>,

    facts: BTreeMap<String, Cached<FactsWithCompanions>>,
    /// Each asset's path and hash at the last repair.
    pub last_seen: BTreeMap<AssetId, (String, String)>,
}

pub struct Scanner {
    pub(super) root: PathBuf,
    pub(super) cache: Cache,
    stored: Cache,
}

fn since_1970(time: SystemTime) -> u64 {
    time.duration_since(SystemTime::UNIX_EPOCH).map_or(0, |time| time.as_nanos() as u64)
}

impl Scanner {
    pub fn new(root: &Path) -> Self {
        let cache = read_cache(root);
        Self { root: root.to_owned(), stored: cache.clone(), cache }
    }

    /// Keeps other Quintet programs from changing handles or moving files until it is dropped. `None` in a read-only project.
    pub fn lock(&self) -> Option<std::fs::File> {
        ignored_folder(&self.root.join(".quintet")).ok()?;
        let file = std::fs::File::options().create(true).append(true).open(self.root.join(".quintet/lock")).ok()?;
        // Some network drives cannot lock. Creating a handle is atomic all the same.
        _ = file.lock();
        Some(file)
    }

    pub(super) fn store(&mut self) {
        if self.cache != self.stored || !self.root.join(CACHE_FILE).exists() {
            // A link here came with the project, and could lead to any file.
            if self.root.join(CACHE_FILE).is_symlink() && std::fs::remove_file(self.root.join(CACHE_FILE)).is_err() {
                return;
            }
            _ = serde_json::to_vec(&self.cache).map(|bytes| safe_write::replace(&self.root.join(CACHE_FILE), &bytes));
            self.stored.clone_from(&self.cache);
        }
    }

    /// Looks, and writes nothing.
    pub fn survey(&mut self) -> Index {
        let trusted = since_1970(SystemTime::now() - TOO_NEW_TO_TRUST);
        let stamp = |file: &File| Some(*file).filter(|file| file.modified < trusted);
        let (mut index, mut catalog) = (Index::default(), Catalog::empty(self.root.clone()));
        let is_handle =
            |path: &String| path.strip_suffix(".handle").is_some_and(|asset| AssetKind::of(asset).is_some());
        let (handles, files): (BTreeMap<_, _>, _) =
            walk(&mut catalog, &mut index).into_iter().partition(|(path, _)| is_handle(path));
        index.files = files;

        let read = |(path, file): (&String, &File)| {
            let known = self.cache.handles.get(path).filter(|known| known.file == Some(*file));
            let place = self.root.join(path);
            let text = known.map_or_else(
                || text::read_file(&place).and_then(|bytes| Ok(text::decode(&bytes, &place)?.into_owned())),
                |known| Ok(known.content.clone()),
            );
            let parsed = text.and_then(|text| {
                Ok((
                    text::parse_ron::<HandleFile>(text.as_bytes(), &place)?,
                    Cached { file: stamp(file), content: text },
                ))
            });
            (path.clone(), parsed)
        };
        let read: Vec<_> = handles.par_iter().map(read).collect();
        self.cache.handles.clear();
        for (path, parsed) in read {
            match parsed {
                Ok((handle, cached)) => {
                    index.handles.insert(path.trim_end_matches(".handle").to_owned(), handle);
                    self.cache.handles.insert(path, cached);
                }
                Err(problem) => index.problems.push(problem),
            }
        }
        let kind_of =
            |path: &str| AssetKind::of(path).filter(|_| index.files.get(path).is_some_and(|file| !file.is_folder));
        let mut held: Vec<_> =
            index.handles.iter().filter_map(|(path, handle)| Some((path, handle, kind_of(path)?))).collect();
        held.sort_by_key(|(path, handle, _)| handle.path != **path);
        for (path, handle, kind) in held {
            if catalog.entry(handle.id).is_none() {
                catalog.insert(Entry { id: handle.id, path: path.clone(), kind });
            }
        }
        let sources = Sources { catalog: Arc::new(catalog), images: None };

        let read = |(path, file): (&String, &File)| {
            let (kind, companions) =
                (kind_of(path)?, index.companions(path).map(|it| index.files.get(it).copied()).collect::<Vec<_>>());
            // A model's faults may lie in other files, so those are never taken on trust.
            let cuts =
                index.handles.get(path).map(|handle| handle.settings::<ModelSettings>().cuts).unwrap_or_default();
            let mut from_handle: Vec<_> = cuts.into_iter().map(|cut| cut.name).collect();
            // Whether a companion counts over a namesake depends on these.
            if let Some(handle) = index.handles.get(path)
                && index.companions(path).any(|file| super::folder_of(file) != super::folder_of(path))
            {
                from_handle.extend([handle.path.clone(), handle.hash.clone()]);
            }
            let companions = (companions, from_handle);
            let known = self.cache.facts.get(path).filter(|known| {
                known.content.1 == companions && (kind != AssetKind::Model || known.content.0.fault.is_none())
            });
            let facts = match known {
                Some(known) if known.file == Some(*file) => known.content.0.clone(),
                _ => Arc::new(Facts::of(&self.root.join(path), kind, &sources, known.map(|known| &*known.content.0))),
            };
            Some((path.clone(), Cached { file: stamp(file), content: (facts, companions) }))
        };
        self.cache.facts = index.files.par_iter().filter_map(read).collect();
        index.facts = self.cache.facts.iter().map(|(path, known)| (path.clone(), known.content.0.clone())).collect();
        index.catalog = sources.catalog;
        stand_ins::enter(&mut index, &self.cache.last_seen);
        index.cross_reference();
        index
    }
}

fn read_cache(root: &Path) -> Cache {
    std::fs::read(root.join(CACHE_FILE)).ok().and_then(|bytes| serde_json::from_slice(&bytes).ok()).unwrap_or_default()
}

/// Every file and folder, by path. Links are noted in `catalog` and `index`.
fn walk(catalog: &mut Catalog, index: &mut Index) -> Vec<(String, File)> {
    let mut files = Vec::new();
    for found in engine_core::assets::entries_under(catalog.root()).skip(1) {
        let Ok(metadata) = found.entry.metadata() else { continue };
        let Some(path) = catalog.relative(found.entry.path()) else {
            index.problems.push(Diagnostic::warning(found.entry.path(), "its name is not Unicode, so it is left out"));
            continue;
        };
        catalog.note_second_way(&found);
        if found.entry.path_is_symlink() {
            let target = found.entry.path().canonicalize().ok().and_then(|real| catalog.relative(&real));
            index.symlinks.insert(path.clone(), target);
        }
        let file = if metadata.is_dir() {
            File { is_folder: true, ..File::default() }
        } else {
            File { is_folder: false, size: metadata.len(), modified: metadata.modified().map_or(0, since_1970) }
        };
        files.push((path, file));
    }
    files
}
