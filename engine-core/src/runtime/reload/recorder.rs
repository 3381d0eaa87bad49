//! Remembers what a reader gave, to tell later which files differ. A game's own reader has no times to go by.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use crate::files::{FileReader, Listing, PathKind};
use crate::text::content_hash;

/// The hash of each file when it was first read, or `None` if it was not there.
type Hashes = FxHashMap<PathBuf, Option<u64>>;

pub struct Recorder {
    files: Arc<dyn FileReader>,
    hashes: Mutex<Hashes>,
}

impl Recorder {
    pub fn new(files: Arc<dyn FileReader>) -> Self {
        Self { files, hashes: Mutex::default() }
    }

    fn hashes(&self) -> MutexGuard<'_, Hashes> {
        self.hashes.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// An earlier hash stays, since what was loaded from that version may still be in use.
    fn note(&self, file: &Path, hash: Option<u64>) {
        self.hashes().entry(file.to_owned()).or_insert(hash);
    }

    /// Reads every known file again. Returns those that differ, and takes them as they are now.
    pub fn changed_files(&self) -> BTreeSet<PathBuf> {
        let known = self.hashes().clone();
        let if_changed = |(file, old): (PathBuf, Option<u64>)| {
            let is_file = self.files.is_file(&file);
            let new = if is_file { self.files.read(&file).ok().map(|bytes| content_hash(&bytes)) } else { None };
            (new != old).then_some((file, new))
        };
        let changed: Vec<_> = known.into_par_iter().filter_map(if_changed).collect();
        let files = changed.iter().map(|(file, _)| file.clone()).collect();
        self.hashes().extend(changed);
        files
    }
}

impl FileReader for Recorder {
    fn read(&self, file: &Path) -> io::Result<Vec<u8>> {
        let bytes = self.files.read(file);
        self.note(file, bytes.as_deref().ok().map(content_hash));
        bytes
    }

    fn kind(&self, path: &Path) -> io::Result<PathKind> {
        let kind = self.files.kind(path);
        match kind {
            Err(_) => self.note(path, None),
            // An empty file may be taken as such, and never be read.
            Ok(PathKind::File { size: 0 }) => self.note(path, Some(content_hash(&[]))),
            Ok(_) => {}
        }
        kind
    }

    fn names_in(&self, folder: &Path) -> Vec<OsString> {
        self.files.names_in(folder)
    }

    fn real_path(&self, path: &Path) -> Option<PathBuf> {
        self.files.real_path(path)
    }

    fn walk(&self, root: &Path) -> Listing {
        self.files.walk(root)
    }
}
