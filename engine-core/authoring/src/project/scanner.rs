//! Reads a project into an [`Index`], with a cache in `.quintet/` that may be deleted at any time.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, SystemTime};

use engine_core::assets::{AssetId, AssetKind, Catalog, Entry, HandleFile, Sources};
use engine_core::model::ModelSettings;
use engine_core::{Diagnostic, text};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::facts::Facts;
use super::{File, Index, ignored_folder};
use crate::safe_write;

const CACHE_FILE: &str = ".quintet/index-1.json";
/// A file this new could change again without its time changing, on a file system with a coarse clock.
const TOO_NEW_TO_TRUST: Duration = Duration::from_secs(2);

#[derive(Clone, PartialEq, Serialize, Deserialize)]
struct Cached<T> {
    /// `None` if it was too new to trust.
    file: Option<File>,
    content: T,
}

/// With the state of the other files that they were read from, and the names of the clips that settings add.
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
            walk(&catalog, &mut index.problems).into_iter().partition(|(path, _)| is_handle(path));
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
            let companions = (companions, cuts.into_iter().map(|cut| cut.name).collect::<Vec<_>>());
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
        index.cross_reference();
        index
    }
}

fn read_cache(root: &Path) -> Cache {
    std::fs::read(root.join(CACHE_FILE)).ok().and_then(|bytes| serde_json::from_slice(&bytes).ok()).unwrap_or_default()
}

fn walk(catalog: &Catalog, problems: &mut Vec<Diagnostic>) -> Vec<(String, File)> {
    let entries = engine_core::assets::entries_under(catalog.root()).skip(1).filter_map(|entry| {
        let (path, metadata) = (catalog.relative(entry.path()), entry.metadata().ok()?);
        problems.extend(
            path.is_none().then(|| Diagnostic::warning(entry.path(), "its name is not Unicode, so it is left out")),
        );
        let (size, modified) = (metadata.len(), metadata.modified().map_or(0, since_1970));
        let file = if metadata.is_dir() {
            File { is_folder: true, ..File::default() }
        } else {
            File { is_folder: false, size, modified }
        };
        Some((path?, file))
    });
    entries.collect()
}
