//! The reader of one job, which notes all that the job asks.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use engine_core::Diagnostic;
use engine_core::assets::{AssetId, AssetKind, Tracer, is_hidden};
use engine_core::files::{Disk, FileReader, Listing, PathKind, normalized};
use rustc_hash::FxHashSet;

use super::sources::{Answers, Question, SourceFiles, UNREADABLE};
use super::{hash_of_debug, locked};
use crate::kinds;

/// An asset that has no handle yet is given the one that a scan would write, with an id made from its path.
pub struct Trace {
    files: Arc<SourceFiles>,
    answers: Mutex<Answers>,
    ids: Mutex<FxHashSet<AssetId>>,
    paths: Mutex<BTreeSet<String>>,
    warnings: Mutex<BTreeSet<Diagnostic>>,
}

impl Trace {
    pub fn new(files: &Arc<SourceFiles>) -> Arc<Self> {
        Arc::new(Self {
            files: files.clone(),
            answers: Mutex::default(),
            ids: Mutex::default(),
            paths: Mutex::default(),
            warnings: Mutex::default(),
        })
    }

    fn note(&self, path: &Path, question: Question, answer: u64) {
        locked(&self.answers).insert(path, question, answer);
    }

    /// The hash of a file, which is not read if it is known.
    pub fn hash_of(&self, file: &Path) -> u64 {
        let hash = self.files.hash(file);
        self.note(file, Question::Bytes, hash);
        hash
    }

    /// What has been asked of the disk.
    pub fn answers(&self) -> Answers {
        locked(&self.answers).clone().shortened()
    }

    /// The ids that have been looked for in the catalog.
    pub fn ids(&self) -> BTreeSet<AssetId> {
        locked(&self.ids).iter().copied().collect()
    }

    /// The paths that have been looked for in the catalog.
    pub fn paths(&self) -> BTreeSet<String> {
        locked(&self.paths).clone()
    }

    /// About the assets that have no handles, and those that a catalog cannot name.
    pub fn warnings(&self) -> BTreeSet<Diagnostic> {
        locked(&self.warnings).clone()
    }

    fn kind_on_disk(&self, path: &Path) -> io::Result<PathKind> {
        let kind = self.files.kind(path);
        self.note(path, Question::Kind, hash_of_debug(kind.as_ref().ok()));
        kind
    }

    /// The text for a handle that is not on the disk, if its asset is.
    fn made_up_handle(&self, handle: &Path) -> Option<String> {
        if handle.extension()? != "handle" {
            return None;
        }
        let asset = normalized(&handle.with_extension(""));
        let kind = AssetKind::of(&asset)?;
        let inside = asset.strip_prefix(&self.files.root).ok().filter(|inside| !is_hidden(inside))?;
        if !matches!(self.kind_on_disk(&asset), Ok(PathKind::File { .. })) {
            return None;
        }
        let names: Vec<_> = inside.iter().map(|name| name.to_string_lossy()).collect();
        let path = names.join("/");
        let cause = "it has no handle, so its id in the build will change; run `quintet scan`";
        locked(&self.warnings).insert(Diagnostic::warning(&asset, cause));
        Some(kinds::first_handle(AssetId::derived(path.as_bytes()), path, kind).to_ron())
    }
}

fn is_absence(error: &io::Error) -> bool {
    error.kind() == io::ErrorKind::NotFound
}

impl FileReader for Trace {
    fn read(&self, file: &Path) -> io::Result<Vec<u8>> {
        let read = self.files.read(file);
        self.note(file, Question::Bytes, read.as_ref().map_or(UNREADABLE, |(_, hash)| *hash));
        match read {
            Ok((bytes, _)) => Ok(bytes),
            Err(error) if is_absence(&error) => self.made_up_handle(file).map(String::into_bytes).ok_or(error),
            Err(error) => Err(error),
        }
    }

    fn kind(&self, path: &Path) -> io::Result<PathKind> {
        match self.kind_on_disk(path) {
            Err(error) if is_absence(&error) => {
                self.made_up_handle(path).map(|text| PathKind::File { size: text.len() as u64 }).ok_or(error)
            }
            kind => kind,
        }
    }

    fn names_in(&self, folder: &Path) -> Vec<OsString> {
        let names = self.files.names_in(folder);
        self.note(folder, Question::Names, hash_of_debug(&names));
        names
    }

    fn real_path(&self, path: &Path) -> Option<PathBuf> {
        let real = Disk.real_path(path);
        self.note(path, Question::RealPath, hash_of_debug(&real));
        real
    }

    fn walk(&self, root: &Path) -> Listing {
        let listing = self.files.assets_under(root);
        self.note(root, Question::Assets, hash_of_debug(&listing));
        for file in listing.files.iter().filter(|file| file.strip_prefix(root).is_ok_and(|it| it.to_str().is_none())) {
            let file = file.to_string_lossy().into_owned();
            locked(&self.warnings).insert(Diagnostic::warning(file, "its path is not Unicode, so it is left out"));
        }
        listing
    }
}

impl Tracer for Trace {
    fn note_id(&self, id: AssetId) {
        locked(&self.ids).insert(id);
    }

    fn note_path(&self, path: &str) {
        locked(&self.paths).insert(path.to_owned());
    }
}
