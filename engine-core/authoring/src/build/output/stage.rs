//! The new files of a build, until they take their places.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};

use engine_core::assets::BUILD_STAGE;
use engine_core::{Diagnostic, text};
use serde::{Deserialize, Serialize};

use crate::build::tracking::{FileHashes, locked};

/// What a file holds, in short.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Contents {
    pub hash: u64,
    pub bytes: u64,
}

impl Contents {
    pub fn of(bytes: &[u8]) -> Self {
        Self { hash: text::content_hash(bytes), bytes: bytes.len() as u64 }
    }
}

/// By their paths from the output's root.
pub type Files = BTreeMap<String, Contents>;

/// Dropping it deletes the files that have not taken their places.
pub struct Stage {
    pub(super) output: PathBuf,
    pub(super) hashes: Arc<FileHashes>,
    /// Where each file waits, by its path in the build.
    pub(super) waiting: Mutex<BTreeMap<String, PathBuf>>,
    count: AtomicUsize,
}

pub(super) const JOURNAL: &str = "journal.json";

impl Stage {
    /// It deletes what a killed build left waiting.
    pub(super) fn new(output: &Path, hashes: Arc<FileHashes>) -> Self {
        let stage = Self { output: output.to_owned(), hashes, waiting: Mutex::default(), count: AtomicUsize::new(0) };
        stage.clear();
        stage
    }

    pub(super) fn folder(&self) -> PathBuf {
        self.output.join(BUILD_STAGE)
    }

    /// Whether the file in the output is this one.
    pub fn is_in_place(&self, path: &str, contents: Contents) -> bool {
        self.hashes.of(&self.output.join(path)) == Some(contents.hash)
    }

    /// Writes a file here, unless the output has it already.
    pub fn put(&self, path: &str, bytes: &[u8]) -> Result<Contents, Diagnostic> {
        let contents = Contents::of(bytes);
        if !self.is_in_place(path, contents) {
            let file = self.write(bytes).map_err(Diagnostic::io(&self.output.join(path), "write"))?;
            locked(&self.waiting).insert(path.to_owned(), file);
        }
        Ok(contents)
    }

    pub(super) fn write(&self, bytes: &[u8]) -> std::io::Result<PathBuf> {
        let number = self.count.fetch_add(1, Ordering::Relaxed);
        let file = self.folder().join(format!("{number}.tmp"));
        if fs::write(&file, bytes).is_err() {
            fs::create_dir_all(self.folder())?;
            fs::write(&file, bytes)?;
        }
        Ok(file)
    }

    /// The journal stays until a build has succeeded, and so does the stage around it.
    fn clear(&self) {
        for entry in fs::read_dir(self.folder()).into_iter().flatten().flatten() {
            if entry.path().extension() == Some("tmp".as_ref()) {
                _ = fs::remove_file(entry.path());
            }
        }
        _ = fs::remove_dir(self.folder());
    }
}

impl Drop for Stage {
    fn drop(&mut self) {
        self.clear();
    }
}
