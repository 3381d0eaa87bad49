//! Remembers what a reader gave, to tell later which files differ.
//!
//! On the disk, a file whose size and time are as they were is not read again. A game's own reader has no times to go by.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, SystemTime};

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use crate::files::{Disk, FileReader, Listing, PathKind};
use crate::text::content_hash;

/// The coarsest step of a file system's clock. A file younger than this could be written again and keep its time.
const CLOCK_STEP: Duration = Duration::from_secs(2);

/// A file's size and time.
type Stamp = (u64, SystemTime);

/// A file as it was when it was read.
#[derive(Clone, Copy, Default)]
struct Version {
    /// `None` if it was not there.
    hash: Option<u64>,
    /// `None` if only the bytes can tell.
    stamp: Option<Stamp>,
}

#[derive(Default)]
struct Seen {
    versions: FxHashMap<PathBuf, Version>,
    /// What the last walk found.
    listed: Vec<PathBuf>,
}

pub struct Recorder {
    files: Arc<dyn FileReader>,
    is_disk: bool,
    seen: Mutex<Seen>,
}

impl Recorder {
    pub fn new(files: Arc<dyn FileReader>) -> Self {
        Self { files, is_disk: false, seen: Mutex::default() }
    }

    pub fn of_disk() -> Self {
        Self { is_disk: true, ..Self::new(Arc::new(Disk)) }
    }

    fn seen(&self) -> MutexGuard<'_, Seen> {
        self.seen.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Take it before the file is read, so that a write in between shows later.
    fn stamp(&self, file: &Path) -> Option<Stamp> {
        if !self.is_disk {
            return None;
        }
        let metadata = file.metadata().ok()?;
        let time = metadata.modified().ok()?;
        (time.elapsed().ok()? > CLOCK_STEP).then_some((metadata.len(), time))
    }

    /// An earlier version stays, since what was loaded from that may still be in use.
    fn note(&self, file: &Path, version: Version) {
        self.seen().versions.entry(file.to_owned()).or_insert(version);
    }

    /// The file as it is now, unless its size and time show that it is still `old`.
    fn read_unless_same(&self, file: &Path, old: Version) -> Option<Version> {
        let stamp = self.stamp(file);
        if stamp.is_some() && stamp == old.stamp {
            return None;
        }
        let bytes = if self.files.is_file(file) { self.files.read(file).ok() } else { None };
        Some(Version::of(bytes.as_deref(), stamp))
    }

    /// Returns the known files that differ, and takes them as they are now.
    pub fn changed_files(&self) -> BTreeSet<PathBuf> {
        let known = self.seen().versions.clone();
        let read_again = |(file, old): (PathBuf, Version)| Some((self.read_unless_same(&file, old)?, old, file));
        let read: Vec<_> = known.into_par_iter().filter_map(read_again).collect();
        let mut changed = BTreeSet::new();
        for (new, old, file) in read {
            if new.hash != old.hash {
                changed.insert(file.clone());
            }
            self.seen().versions.insert(file, new);
        }
        changed
    }

    /// Whether no file has come or gone since the last walk.
    pub fn lists_the_same(&self, root: &Path) -> bool {
        let files = self.files.walk(root).files;
        files == self.seen().listed
    }
}

impl Version {
    /// A file that could not be read has no stamp, since it can become readable and keep its time.
    fn of(bytes: Option<&[u8]>, stamp: Option<Stamp>) -> Self {
        bytes.map_or_else(Self::default, |bytes| Self { hash: Some(content_hash(bytes)), stamp })
    }
}

impl FileReader for Recorder {
    fn read(&self, file: &Path) -> io::Result<Vec<u8>> {
        let stamp = self.stamp(file);
        let bytes = self.files.read(file);
        self.note(file, Version::of(bytes.as_deref().ok(), stamp));
        bytes
    }

    fn kind(&self, path: &Path) -> io::Result<PathKind> {
        let kind = self.files.kind(path);
        match kind {
            Err(_) => self.note(path, Version::default()),
            // An empty file may be taken as such, and never be read.
            Ok(PathKind::File { size: 0 }) => self.note(path, Version::of(Some(&[]), None)),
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
        let listing = self.files.walk(root);
        self.seen().listed.clone_from(&listing.files);
        listing
    }
}
