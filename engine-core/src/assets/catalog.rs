//! Which asset is where, read from the handles that lie beside them.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::{AssetId, AssetKind, HandleFile, handle_path};
use crate::{Diagnostic, text};

/// The file that marks a project's root.
pub const PROJECT_FILE: &str = "project.ron";

/// The project that `path` lies in, as an absolute path.
pub fn find_root(path: &Path) -> Option<PathBuf> {
    let absolute = std::path::absolute(path).ok()?;
    let existing = absolute.ancestors().find_map(|folder| folder.canonicalize().ok())?;
    existing.ancestors().find(|folder| folder.join(PROJECT_FILE).is_file()).map(Path::to_owned)
}

/// `folder` and all under it in name order, without hidden things. Links are followed, and loops of them end.
#[doc(hidden)]
pub fn entries_under(folder: &Path) -> impl Iterator<Item = walkdir::DirEntry> + use<> {
    // Siblings differ only in their names, and whole paths compare without being split.
    let walk = walkdir::WalkDir::new(folder)
        .follow_links(true)
        .sort_by(|a, b| a.path().as_os_str().cmp(b.path().as_os_str()))
        .into_iter();
    walk.filter_entry(|entry| entry.depth() == 0 || !entry.file_name().as_encoded_bytes().starts_with(b".")).flatten()
}

/// The files that are part of a project, under `folder`.
pub fn files_under(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    entries_under(folder).filter(|entry| entry.file_type().is_file()).map(walkdir::DirEntry::into_path)
}

#[derive(Clone, Debug, PartialEq)]
pub struct Entry {
    pub id: AssetId,
    /// From the project's root, with forward slashes.
    pub path: String,
    pub kind: AssetKind,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Catalog {
    root: PathBuf,
    by_path: BTreeMap<String, Entry>,
    paths: FxHashMap<AssetId, String>,
}

impl Catalog {
    pub fn empty(root: PathBuf) -> Self {
        Self { root, ..Self::default() }
    }

    /// Lists the assets under `root` that have a handle. Writes nothing.
    pub fn read(root: &Path) -> (Self, Vec<Diagnostic>) {
        Self::read_some(root, |_| true)
    }

    /// As [`Self::read`], but it may leave out the assets whose paths are not `wanted`, and so reads fewer handles.
    #[doc(hidden)]
    pub fn read_some(root: &Path, wanted: impl Fn(&str) -> bool + Sync) -> (Self, Vec<Diagnostic>) {
        let (mut catalog, files) = (Self::empty(root.to_owned()), files_under(root).collect::<Vec<_>>());
        let read = |wanted: &(dyn Fn(&str) -> bool + Sync)| -> Vec<_> {
            let handle_of = |file: &PathBuf| {
                let (kind, path, handle) =
                    (AssetKind::of(file)?, catalog.relative(file).filter(|it| wanted(it))?, handle_path(file));
                let read = text::read_ron::<HandleFile>(&handle).map(|it| (it.id, it.path != path));
                (read.is_ok() || handle.exists()).then_some((kind, path, read))
            };
            files.par_iter().filter_map(handle_of).collect()
        };
        // Of two assets with one id, the original is the one still at the path in its handle.
        let mut found = read(&wanted);
        if found.iter().any(|(.., handle)| matches!(handle, Ok((_, true)))) {
            found = read(&|_| true);
        }
        found.sort_by_key(|(.., handle)| !matches!(handle, Ok((_, false))));
        let mut problems = Vec::new();
        for (kind, path, handle) in found {
            match handle.map(|(id, _)| (id, catalog.entry(id))) {
                Ok((id, None)) => catalog.insert(Entry { id, path, kind }),
                Ok((_, Some(first))) => {
                    problems.push(Diagnostic::error(root.join(path), format!("it has the same id as {}", first.path)));
                }
                Err(problem) => problems.push(problem),
            }
        }
        (catalog, problems)
    }

    pub fn insert(&mut self, entry: Entry) {
        self.paths.insert(entry.id, entry.path.clone());
        self.by_path.insert(entry.path.clone(), entry);
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    pub fn entry(&self, id: AssetId) -> Option<&Entry> {
        self.by_path.get(self.paths.get(&id)?)
    }

    /// A model's material counts as a material, and its clip as a clip. `None` for what is missing.
    pub fn kind_of(&self, asset: &super::AssetRef) -> Option<AssetKind> {
        match (self.entry(asset.id)?.kind, asset.split_part()) {
            (_, Some(("material", _))) => Some(AssetKind::Material),
            (_, Some(("clip", _))) => Some(AssetKind::Clip),
            (kind, _) => Some(kind),
        }
    }

    /// A reference as its path from the root, with `#` and its part if it has one.
    pub fn path_of(&self, asset: &super::AssetRef) -> Option<String> {
        let path = &self.entry(asset.id)?.path;
        Some(asset.part.as_ref().map_or(path.clone(), |part| format!("{path}#{part}")))
    }

    /// The asset at a path from the root.
    pub fn at(&self, path: &str) -> Option<&Entry> {
        self.by_path.get(path)
    }

    /// Every asset, in path order.
    pub fn entries(&self) -> impl ExactSizeIterator<Item = &Entry> {
        self.by_path.values()
    }

    pub fn file(&self, id: AssetId) -> Option<PathBuf> {
        self.paths.get(&id).map(|path| self.root.join(path))
    }

    /// `file` from the root, with forward slashes; `None` if it is outside the project.
    pub fn relative(&self, file: &Path) -> Option<String> {
        let parts: Option<Vec<&str>> = file.strip_prefix(&self.root).ok()?.iter().map(|part| part.to_str()).collect();
        Some(parts?.join("/"))
    }
}
