//! The disk as a build sees it, and the questions that can be asked of that.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use engine_core::assets::{AssetKind, is_hidden};
use engine_core::files::{Disk, FileReader, Listing, PathKind, normalized};
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::hashes::FileHashes;
use super::{hash_of_debug, locked};

/// What is asked about a path. Each stands for a method of [`FileReader`].
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Question {
    Bytes,
    Kind,
    Names,
    RealPath,
    Assets,
}

/// Questions, each with the hash of its answer. One about a file that changed meanwhile is there twice.
///
/// A path that is not Unicode is kept as another, so its answer never holds.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Answers(BTreeSet<(String, Question, u64)>);

impl Answers {
    pub(super) fn insert(&mut self, path: &Path, question: Question, answer: u64) {
        self.0.insert((path.to_string_lossy().into_owned(), question, answer));
    }

    /// Drops the questions of what lies at a path whose bytes are asked for too.
    pub(super) fn shortened(mut self) -> Self {
        let read = self.0.iter().filter(|(_, question, answer)| *question == Question::Bytes && *answer != UNREADABLE);
        let read: BTreeSet<_> = read.map(|(path, ..)| path.clone()).collect();
        self.0.retain(|(path, question, _)| *question != Question::Kind || !read.contains(path));
        self
    }

    pub fn extend(&mut self, other: &Self) {
        self.0.extend(other.0.iter().cloned());
    }
}

/// The answer for the bytes of what cannot be read.
pub(super) const UNREADABLE: u64 = 0;

/// The disk without the folder that is being built, which must never feed back into the build.
pub struct SourceFiles {
    pub root: PathBuf,
    output: PathBuf,
    pub hashes: Arc<FileHashes>,
    /// Many jobs ask the same.
    answered: Mutex<FxHashMap<(String, Question), u64>>,
}

impl SourceFiles {
    pub fn new(root: &Path, output: &Path, hashes: Arc<FileHashes>) -> Self {
        Self { root: root.to_owned(), output: output.to_owned(), hashes, answered: Mutex::default() }
    }

    fn is_output(&self, path: &Path) -> bool {
        normalized(path).starts_with(&self.output)
    }

    pub(super) fn read(&self, file: &Path) -> io::Result<(Vec<u8>, u64)> {
        if self.is_output(file) { Err(io::ErrorKind::NotFound.into()) } else { self.hashes.read(file) }
    }

    pub(super) fn hash(&self, file: &Path) -> u64 {
        if self.is_output(file) { UNREADABLE } else { self.hashes.of(file).unwrap_or(UNREADABLE) }
    }

    pub(super) fn kind(&self, path: &Path) -> io::Result<PathKind> {
        if self.is_output(path) { Err(io::ErrorKind::NotFound.into()) } else { Disk.kind(path) }
    }

    pub(super) fn names_in(&self, folder: &Path) -> Vec<OsString> {
        let mut names = Disk.names_in(folder);
        names.retain(|name| !is_hidden(name.as_ref()) && !self.is_output(&folder.join(name)));
        names.sort();
        names
    }

    /// Only the files that are assets.
    pub(super) fn assets_under(&self, folder: &Path) -> Listing {
        let mut listing = Disk.walk(folder);
        listing.files.retain(|file| AssetKind::of(file).is_some() && !file.starts_with(&self.output));
        listing
    }

    fn answer(&self, path: &Path, question: Question) -> u64 {
        match question {
            Question::Bytes => self.hash(path),
            Question::Kind => hash_of_debug(self.kind(path).ok()),
            Question::Names => hash_of_debug(self.names_in(path)),
            Question::RealPath => hash_of_debug(Disk.real_path(path)),
            Question::Assets => hash_of_debug(self.assets_under(path)),
        }
    }

    fn holds(&self, (path, question, answer): &(String, Question, u64)) -> bool {
        let key = (path.clone(), *question);
        let known = locked(&self.answered).get(&key).copied();
        let present = known.unwrap_or_else(|| self.answer(path.as_ref(), *question));
        locked(&self.answered).insert(key, present);
        present == *answer
    }

    /// As [`Self::still_give`], for all the questions of a build. Each comes once, so no answer is kept.
    pub fn are_unchanged(&self, answers: &Answers) -> bool {
        answers.0.par_iter().all(|(path, question, answer)| self.answer(path.as_ref(), *question) == *answer)
    }

    /// Whether each question still has the same answer.
    pub fn still_give(&self, answers: &Answers) -> bool {
        answers.0.par_iter().all(|answer| self.holds(answer))
    }
}
