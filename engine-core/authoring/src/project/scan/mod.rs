//! Reads a project into an [`Index`], with a cache in `.quintet/` that may be deleted at any time.

mod repair;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, SystemTime};

use engine_core::assets::{AssetId, AssetKind, Catalog, Entry, HandleFile, Sources};
use engine_core::model::ModelSettings;
use engine_core::{Diagnostic, safe_write, text};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::ignored_folder;
use super::index::{File, Index, stand_ins};
use crate::kinds::Facts;
use crate::paths::folder_of;
use engine_core::document::Document;

const CACHE_FILE: &str = ".quintet/index-6.json";
/// A file this new could change again without its time changing, on a file system with a coarse clock.
const TOO_NEW_TO_TRUST: Duration = Duration::from_secs(2);

#[derive(Clone, PartialEq, Serialize, Deserialize)]
struct Cached<T> {
    /// `None` if it was too new to trust.
    file: Option<File>,
    content: T,
}

/// What facts depend on beyond their own file: the state of its companions, and what its handle adds.
type Circumstances = (Vec<Option<File>>, Vec<String>);
type CachedFacts = Cached<(Arc<Facts>, Circumstances)>;

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(in crate::project) struct Cache {
    handles: BTreeMap<String, Cached<String>>,

    facts: BTreeMap<String, CachedFacts>,
    /// Each asset's path and hash at the last repair.
    pub last_seen: BTreeMap<AssetId, (String, String)>,
    /// The text of the handle that each of those had then, if it held import settings or links.
    last_handles: BTreeMap<AssetId, String>,
}

pub struct Scanner {
    pub(in crate::project) root: PathBuf,
    pub(in crate::project) cache: Cache,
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

    pub(in crate::project) fn store(&mut self) {
        if self.cache != self.stored || !self.root.join(CACHE_FILE).exists() {
            // A link here came with the project, and could lead to any file.
            if self.root.join(CACHE_FILE).is_symlink() && std::fs::remove_file(self.root.join(CACHE_FILE)).is_err() {
                return;
            }
            if let Ok(bytes) = serde_json::to_vec(&self.cache) {
                _ = safe_write::replace(&self.root.join(CACHE_FILE), &bytes);
            }
            self.stored.clone_from(&self.cache);
        }
    }

    /// Spares the next survey from parsing a document that has just been written to `path` as bytes with this `hash`.
    ///
    /// That survey still reads the file, and parses it if it holds anything else.
    pub fn note_saved(&mut self, path: &str, document: &Document, hash: u64) {
        let is_known = self.cache.facts.get(path).is_some_and(|known| known.content.0.has_hash(hash));
        if !is_known {
            let content = (Arc::new(Facts::of_saved(document, hash)), Circumstances::default());
            self.cache.facts.insert(path.to_owned(), Cached { file: None, content });
        }
    }

    /// Looks, and writes nothing.
    pub fn survey(&mut self) -> Index {
        let trusted_before = since_1970(SystemTime::now() - TOO_NEW_TO_TRUST);
        let mut index = Index::default();
        let mut catalog = Catalog::empty(self.root.clone());
        let is_handle =
            |path: &String| path.strip_suffix(".handle").is_some_and(|asset| AssetKind::of(asset).is_some());
        let (handles, files) = walk(&mut catalog, &mut index).into_iter().partition(|(path, _)| is_handle(path));
        index.files = files;
        self.read_handles(&handles, trusted_before, &mut index);
        enter_assets(&index, &mut catalog);

        let sources = Sources { catalog: Arc::new(catalog), images: None };
        let read = |(path, file): (&String, &File)| {
            let content = self.facts_of(&index, path, file, &sources)?;
            Some((path.clone(), Cached::new(file, trusted_before, content)))
        };
        self.cache.facts = index.files.par_iter().filter_map(read).collect();
        index.facts = self.cache.facts.iter().map(|(path, known)| (path.clone(), known.content.0.clone())).collect();
        index.catalog = sources.catalog;
        stand_ins::enter(&mut index, &self.cache.last_seen);
        index.cross_reference();
        index
    }

    fn read_handles(&mut self, handles: &BTreeMap<String, File>, trusted_before: u64, index: &mut Index) {
        let read: Vec<_> = handles.par_iter().map(|(path, file)| (path, file, self.read_handle(path, file))).collect();
        self.cache.handles.clear();
        for (path, file, parsed) in read {
            match parsed {
                Ok((handle, text)) => {
                    index.handles.insert(path.trim_end_matches(".handle").to_owned(), handle);
                    self.cache.handles.insert(path.clone(), Cached::new(file, trusted_before, text));
                }
                Err(problem) => index.problems.push(problem),
            }
        }
    }

    /// The handle at `path`, and its text.
    fn read_handle(&self, path: &str, file: &File) -> Result<(HandleFile, String), Diagnostic> {
        let place = self.root.join(path);
        let text = match self.cache.handles.get(path) {
            Some(known) if known.file == Some(*file) => known.content.clone(),
            _ => text::decode(&text::read_file(&place)?, &place)?.into_owned(),
        };
        Ok((text::parse_ron(text.as_bytes(), &place)?, text))
    }

    /// `None` for a file that is no asset.
    fn facts_of(
        &self,
        index: &Index,
        path: &str,
        file: &File,
        sources: &Sources,
    ) -> Option<(Arc<Facts>, Circumstances)> {
        let kind = kind_at(index, path)?;
        let circumstances = circumstances_of(index, path);
        let known = self.cache.facts.get(path).filter(|known| {
            let (facts, earlier) = &known.content;
            // A model's faults may lie in other files, so those are never taken on trust.
            *earlier == circumstances && (kind != AssetKind::Model || facts.fault.is_none())
        });
        let facts = match known {
            Some(known) if known.file == Some(*file) => known.content.0.clone(),
            _ => Arc::new(Facts::of(&self.root.join(path), kind, sources, known.map(|known| &*known.content.0))),
        };
        Some((facts, circumstances))
    }
}

impl<T> Cached<T> {
    fn new(file: &File, trusted_before: u64, content: T) -> Self {
        Self { file: (file.modified < trusted_before).then_some(*file), content }
    }
}

/// The kind of the asset at `path`, if a file is there.
fn kind_at(index: &Index, path: &str) -> Option<AssetKind> {
    let kind = AssetKind::of(path)?;
    let is_file = !index.files.get(path)?.is_folder;
    is_file.then_some(kind)
}

/// Enters each asset that has a handle. Of several with one id, one whose handle names its own path is preferred.
fn enter_assets(index: &Index, catalog: &mut Catalog) {
    let mut held: Vec<_> =
        index.handles.iter().filter_map(|(path, handle)| Some((path, handle, kind_at(index, path)?))).collect();
    held.sort_by_key(|(path, handle, _)| handle.path != **path);
    for (path, handle, kind) in held {
        if catalog.entry(handle.id).is_none() {
            catalog.insert(Entry { id: handle.id, path: path.clone(), kind });
        }
    }
}

fn circumstances_of(index: &Index, path: &str) -> Circumstances {
    let Some(handle) = index.handles.get(path) else { return Circumstances::default() };
    let companions = index.companions(path).map(|file| index.files.get(file).copied()).collect();
    let ModelSettings { cuts, clip_edits, materials, .. } = handle.settings();
    let mut from_handle: Vec<_> = cuts.iter().map(|cut| format!("{cut:?}")).collect();
    from_handle.extend(clip_edits.iter().map(|edit| format!("{:?} {:?}", edit.clip, edit.name)));
    from_handle.extend(materials.iter().map(|link| format!("{} {}", link.file, link.path)));
    // Whether a companion counts over a namesake depends on these.
    if index.companions(path).any(|file| folder_of(file) != folder_of(path)) {
        from_handle.extend([handle.path.clone(), handle.hash.clone()]);
    }
    (companions, from_handle)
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
