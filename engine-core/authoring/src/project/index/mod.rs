//! A snapshot of a project: its files, its assets, who uses what, and what is wrong.
//!
//! Paths are from the root, with forward slashes. The root itself is "".

pub(super) mod matching;
mod material_links;
pub(super) mod model_links;
pub(super) mod references;
pub(super) mod stand_ins;

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use engine_core::assets::{AssetId, AssetRef, Catalog, Entry, HandleFile};
use engine_core::{Diagnostic, text};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use crate::kinds::Facts;
use crate::paths::{folder_of, is_within, joined};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct File {
    pub is_folder: bool,
    pub size: u64,
    /// Nanoseconds since 1970.
    pub modified: u64,
}

/// An id that could belong to any of several files. Only a person can say which.
#[derive(Clone, Debug, PartialEq)]
pub struct Choice {
    pub id: AssetId,
    /// Where the asset was.
    pub old_path: String,
    pub candidates: Vec<String>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Index {
    pub catalog: Arc<Catalog>,
    /// Every file and folder but handles and hidden ones.
    pub files: BTreeMap<String, File>,
    /// By their asset's path, whether it is there or not.
    pub handles: BTreeMap<String, HandleFile>,
    pub choices: Vec<Choice>,
    /// Handles that cannot be read or written, and documents that rely on a stand-in.
    pub problems: Vec<Diagnostic>,
    pub(in crate::project) facts: BTreeMap<String, Arc<Facts>>,
    /// The symbolic links among its files and handles, each with the path of its target if that is in the project.
    pub(in crate::project) symlinks: BTreeMap<String, Option<String>>,
    users: FxHashMap<AssetId, BTreeSet<AssetId>>,
    fingerprints: FxHashMap<AssetId, u64>,
}

impl Index {
    pub fn root(&self) -> &Path {
        self.catalog.root()
    }

    pub fn file(&self, path: &str) -> PathBuf {
        self.root().join(path)
    }

    /// Everything under a folder, at any depth.
    pub fn under(&self, folder: &str) -> impl Iterator<Item = (&String, &File)> {
        let prefix = joined(folder, "");
        self.files.range(prefix.clone()..).take_while(move |(path, _)| path.starts_with(&prefix))
    }

    fn path_of(&self, id: AssetId) -> &str {
        self.catalog.entry(id).map_or("", |entry| &entry.path)
    }

    /// What an asset refers to, whether that is there or not.
    pub fn uses(&self, id: AssetId) -> BTreeSet<AssetRef> {
        let path = self.path_of(id);
        let facts = self.facts.get(path);
        let handle = self.handles.get(path);
        let linked =
            handle.iter().flat_map(|handle| handle.links.values()).filter_map(|link| link.parse::<AssetId>().ok());
        let mentioned =
            facts.iter().flat_map(|facts| &facts.mentions).copied().filter(|id| self.catalog.entry(*id).is_some());
        facts
            .iter()
            .flat_map(|facts| facts.uses.iter().cloned())
            .chain(linked.chain(mentioned).map(AssetRef::from))
            .collect()
    }

    pub fn used_by(&self, id: AssetId) -> impl Iterator<Item = AssetId> {
        self.users.get(&self.own_id(id)).into_iter().flatten().copied()
    }

    /// `id`, or that of the asset that stands in for it.
    fn own_id(&self, id: AssetId) -> AssetId {
        self.catalog.entry(id).map_or(id, |entry| entry.id)
    }

    /// Maps each id that means an asset among `paths` to `new`, if it is of the same kind.
    pub fn replacements(&self, paths: &[String], new: &Entry) -> BTreeMap<AssetId, AssetId> {
        let is_going = |id: &AssetId| {
            let entry = self.catalog.entry(*id);
            entry.is_some_and(|old| old.kind == new.kind && paths.iter().any(|path| is_within(&old.path, path)))
        };
        let ids = self.catalog.entries().map(|entry| entry.id).chain(self.catalog.stand_ins().map(|(id, _)| id));
        ids.filter(is_going).map(|id| (id, new.id)).collect()
    }

    /// A level, and all that place it at any depth.
    pub fn containers_of(&self, level: AssetId) -> rustc_hash::FxHashSet<AssetId> {
        let mut found = rustc_hash::FxHashSet::from_iter([level]);
        let mut next = vec![level];
        while let Some(inner) = next.pop() {
            let places = |user: &AssetId| {
                let facts = self.facts.get(self.path_of(*user));
                facts.is_some_and(|facts| facts.prefabs.iter().any(|prefab| self.own_id(*prefab) == inner))
            };
            next.extend(self.used_by(inner).filter(places).filter(|user| found.insert(*user)));
        }
        found
    }

    /// The files that are not assets but that the model at `path` needs, such as its buffer.
    pub fn companions(&self, path: &str) -> impl Iterator<Item = &String> {
        let links = self.handles.get(path).into_iter().flat_map(|handle| handle.links.values());
        links.filter(|link| link.parse::<AssetId>().is_err())
    }

    /// The assets that would miss something without `paths`, and are not among them.
    pub fn dependents(&self, paths: &[String]) -> BTreeSet<&str> {
        let is_among = |path: &str| paths.iter().any(|folder| is_within(path, folder));
        let going = self.catalog.entries().filter(|entry| is_among(&entry.path));
        let by_id = going.flat_map(|entry| self.used_by(entry.id)).map(|user| self.path_of(user));
        let by_file = self
            .catalog
            .entries()
            .map(|entry| entry.path.as_str())
            .filter(|path| self.companions(path).any(|file| is_among(file)));
        let by_link = self.symlinks.iter().filter(|(_, target)| target.as_deref().is_some_and(is_among));
        let by_link = by_link.filter_map(|(link, _)| Some(self.catalog.at(link)?.path.as_str()));
        by_id.chain(by_file).chain(by_link).filter(|path| !is_among(path)).collect()
    }

    /// Changes whenever the asset, its settings or anything it uses does. It does not depend on where things lie.
    pub fn fingerprint(&self, id: AssetId) -> Option<u64> {
        self.fingerprints.get(&self.own_id(id)).copied()
    }

    /// The names of one kind of part, such as "clip", of the model at `path`.
    pub fn parts(&self, path: &str, kind: &str) -> impl Iterator<Item = &str> {
        let parts = self.facts.get(path).into_iter().flat_map(|facts| &facts.parts);
        parts.filter_map(move |part| part.strip_prefix(kind)?.strip_prefix('/'))
    }

    /// The name of each clip of the model at `path`, and its length in seconds.
    pub fn clips(&self, path: &str) -> impl Iterator<Item = (&str, f32)> {
        let clips = self.facts.get(path).into_iter().flat_map(|facts| &facts.clips);
        clips.map(|(name, seconds)| (name.as_str(), *seconds))
    }

    /// Whether the model at `path` has joints or clips, and so can be a graph's character.
    pub fn is_rigged(&self, path: &str) -> bool {
        self.facts.get(path).is_some_and(|facts| facts.joints > 0 || !facts.clips.is_empty())
    }

    /// How many records a document has of its own, or how many parts a model draws.
    pub fn objects(&self, id: AssetId) -> usize {
        self.facts.get(self.path_of(id)).map_or(0, |facts| facts.objects)
    }

    /// Whether the texture at `path` is a sky. See [`Image::is_panorama`](engine_core::image::Image::is_panorama).
    pub fn is_panorama(&self, path: &str) -> bool {
        self.facts.get(path).is_some_and(|facts| facts.is_panorama)
    }

    /// The hash of the bytes of the asset at `path`.
    pub fn hash_of(&self, path: &str) -> Option<u64> {
        u64::from_str_radix(&self.facts.get(path)?.hash, 16).ok()
    }

    /// The id of a missing asset that some document last saw at `path`.
    pub fn lost_at(&self, path: &str) -> Option<AssetId> {
        let mut named = self.facts.values().flat_map(|facts| &facts.last_paths);
        named.find(|(id, last)| *last == path && !self.catalog.has(**id)).map(|(id, _)| *id)
    }

    /// Why `asset` would not load, if the index can tell.
    pub fn lacks(&self, asset: &AssetRef) -> Option<String> {
        let Some(entry) = self.catalog.entry(asset.id) else {
            let by_handle = self.handles.iter().find(|(_, handle)| handle.id == asset.id).map(|(path, _)| path);
            let last = by_handle.or_else(|| self.facts.values().find_map(|facts| facts.last_paths.get(&asset.id)));
            return Some(last.map_or_else(|| format!("no asset has the id {}", asset.id), |path| self.absence(path)));
        };
        let facts = self.facts.get(&entry.path)?;
        let (kind, name) = asset.split_part()?;
        let is_there = facts.fault.is_some() || kind == "node" || facts.parts.contains(asset.part.as_deref()?);
        (!is_there).then(|| format!("{} has no {kind} named \"{name}\"", entry.path))
    }

    /// Why the asset that was last at `path` is not found.
    pub(in crate::project) fn absence(&self, path: &str) -> String {
        let lacks_only_a_handle = self.facts.contains_key(path) && !self.handles.contains_key(path);
        if lacks_only_a_handle {
            format!("{path} has no handle; run `quintet scan`")
        } else {
            format!("{path} is missing")
        }
    }

    /// What is wrong with the asset at `path`: that it cannot be read, or what it needs and lacks.
    pub fn faults(&self, path: &str) -> Vec<Diagnostic> {
        let Some(facts) = self.facts.get(path) else { return Vec::new() };
        let file = self.file(path);
        if let Some((line, message)) = &facts.fault {
            return vec![Diagnostic { line: *line, ..Diagnostic::error(file, message) }];
        }
        let is_there =
            |link: &String| link.parse().map_or(self.files.contains_key(link), |id| self.catalog.entry(id).is_some());
        let is_lost = |uri: &&String| match self.handles.get(path).and_then(|handle| handle.links.get(*uri)) {
            Some(link) if is_there(link) => false,
            _ => {
                !engine_core::model::link::resolve(&self.file(folder_of(path)), uri).is_some_and(|file| file.is_file())
            }
        };
        let lost = facts.uris.iter().filter(is_lost).map(|uri| format!("it needs {uri}, which is missing"));
        facts
            .uses
            .iter()
            .filter_map(|asset| self.lacks(asset))
            .chain(lost)
            .map(|cause| Diagnostic::error(&file, cause))
            .collect()
    }

    /// The hash of an asset, its settings and its companions, without the assets that it uses.
    fn own_fingerprint(&self, id: AssetId) -> u64 {
        let path = self.path_of(id);
        let mut settings = self.handles.get(path).cloned();
        if let Some(handle) = &mut settings {
            handle.path.clear();
            handle.hash.clear();
            handle.links.clear();
            material_links::edit_links(handle, |links| {
                for link in links {
                    link.path.clear();
                }
            });
        }
        let companions: Vec<_> = self.companions(path).map(|file| self.files.get(file)).collect();
        let all = (self.facts.get(path).map(|facts| (&facts.hash, &facts.fault)), settings, companions);
        text::content_hash(format!("{all:?}").as_bytes())
    }

    /// Works out the users and the fingerprints from the rest.
    pub(in crate::project) fn cross_reference(&mut self) {
        let ids: Vec<_> = self.catalog.entries().map(|entry| entry.id).collect();
        let uses: FxHashMap<_, BTreeSet<_>> = ids
            .iter()
            .map(|id| (*id, self.uses(*id).into_iter().map(|asset| self.own_id(asset.id)).collect()))
            .collect();
        for (user, all_used) in &uses {
            for used in all_used {
                self.users.entry(*used).or_default().insert(*user);
            }
        }
        let own: FxHashMap<_, _> = ids.iter().map(|id| (*id, self.own_fingerprint(*id))).collect();
        for id in ids {
            let mut reached = BTreeSet::from([id]);
            let mut next = vec![id];
            while let Some(id) = next.pop() {
                next.extend(uses.get(&id).into_iter().flatten().filter(|used| reached.insert(**used)));
            }
            let all = std::iter::once(&id).chain(&reached).flat_map(|id| own.get(id).unwrap_or(&0).to_le_bytes());
            self.fingerprints.insert(id, text::content_hash(&all.collect::<Vec<u8>>()));
        }
    }
}

impl Choice {
    pub fn question(&self) -> String {
        format!("it could now be {}", self.candidates.join(" or "))
    }
}
