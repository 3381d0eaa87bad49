//! Puts a stage's files in their places, and takes away those of the last build that are no longer wanted.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File};
use std::path::{Component, Path, PathBuf};

use engine_core::assets::BUILD_RECORD;
use engine_core::built::{BuiltFile, MANIFEST_FILE, Manifest};
use engine_core::{Diagnostic, safe_write, text};
use serde::Deserialize;

use super::stage::{Files, JOURNAL, Stage};
use crate::build::names::folders_above;
use crate::build::tracking::locked;
use crate::outputs::Monitor;

/// Files that builds have written, as paths with the hashes that they had.
type Written = BTreeSet<(String, u64)>;

/// What a commit did.
#[derive(Default)]
pub struct Committed {
    pub written: Vec<String>,
    pub removed: Vec<String>,
    pub warnings: Vec<Diagnostic>,
}

/// The files in the folder that are a build's own.
struct Owned {
    /// Those that the manifest or the record lists. One that has been altered is still written over.
    listed: BTreeSet<String>,
    written: Written,
}

/// Whether a path that was read from a file stays inside the folder, as far as its text tells.
fn is_plain(path: &str) -> bool {
    !path.is_empty() && Path::new(path).components().all(|part| matches!(part, Component::Normal(_)))
}

fn list_of(files: &Files) -> Written {
    files.iter().map(|(path, contents)| (path.clone(), contents.hash)).collect()
}

/// The journal or the record. One that is lost or damaged lists nothing.
fn read_list(file: &Path) -> Written {
    serde_json::from_slice(&text::read_file(file).unwrap_or_default()).unwrap_or_default()
}

/// Whether the record in the folder lists just these files.
pub(super) fn has_record_of(output: &Path, files: &Files) -> bool {
    read_list(&output.join(BUILD_RECORD)) == list_of(files)
}

impl Stage {
    fn owned(&self, remembered: &Files) -> Owned {
        let mut written = read_list(&self.output.join(BUILD_RECORD));
        let mut listed: BTreeSet<_> = written.iter().map(|(path, _)| text::folded(path)).collect();
        written.extend(read_list(&self.folder().join(JOURNAL)));
        written.extend(list_of(remembered));
        let manifest = text::read_file(&self.output.join(MANIFEST_FILE)).unwrap_or_default();
        if let Some(files) = listed_files(&manifest) {
            listed.extend(files.iter().map(|(path, _)| text::folded(path)));
            listed.insert(MANIFEST_FILE.to_owned());
            written.extend(files);
        }
        written.retain(|(path, _)| is_plain(path));
        Owned { listed, written }
    }

    /// The first folder above `path` that is there as a link or as a file.
    fn false_folder<'a>(&self, path: &'a str) -> Option<&'a str> {
        folders_above(path).find(|folder| self.output.join(folder).symlink_metadata().is_ok_and(|it| !it.is_dir()))
    }

    /// Whether the file at `path` lies inside the folder, and is as a build wrote it.
    fn is_as_written(&self, path: &str, owned: &Owned) -> bool {
        let file = self.output.join(path);
        file.symlink_metadata().is_ok_and(|it| it.is_file())
            && self.false_folder(path).is_none()
            && self.hashes.of(&file).is_some_and(|hash| owned.written.contains(&(path.to_owned(), hash)))
    }

    /// Why the build cannot have `path`. `going` are the files that are removed first.
    fn refusal(&self, path: &str, owned: &Owned, going: &BTreeSet<&str>) -> Option<Diagnostic> {
        let refusal = |path: &str, cause: &str| {
            let advice = "so nothing was written; move it away, or choose another folder";
            Some(Diagnostic::error(self.output.join(path), format!("{cause}, {advice}")))
        };
        if let Some(folder) = self.false_folder(path) {
            let is_going = going.contains(folder);
            return if is_going {
                None
            } else {
                refusal(folder, "the build needs a folder here, not a file or a link")
            };
        }
        let found = self.output.join(path).symlink_metadata().ok()?;
        if found.is_dir() {
            let is_emptied = going.iter().any(|old| folders_above(old).any(|folder| folder == path));
            return if is_emptied { None } else { refusal(path, "a folder is in the way of the build's file") };
        }
        let is_own = owned.listed.contains(&text::folded(path)) || self.is_as_written(path, owned);
        if found.is_file() && is_own { None } else { refusal(path, "no build wrote this file") }
    }

    /// Makes the folder hold `files`, of which those that it lacks are waiting here.
    ///
    /// `remembered` are the files of the last build, as the cache has them.
    pub fn commit(
        self,
        files: &Files,
        remembered: &Files,
        monitor: &dyn Monitor,
    ) -> Result<Committed, Vec<Diagnostic>> {
        let owned = self.owned(remembered);
        let mut committed = Committed::default();
        let old: BTreeSet<_> = owned.written.iter().map(|(path, _)| path.as_str()).collect();
        let mut unwanted = BTreeSet::new();
        for path in old.into_iter().filter(|path| !files.contains_key(*path)) {
            if self.is_as_written(path, &owned) {
                unwanted.insert(path);
            } else if self.output.join(path).exists() && owned.listed.contains(&text::folded(path)) {
                let cause = "it is no longer part of the build, but is not as that wrote it, so it stays";
                committed.warnings.push(Diagnostic::warning(self.output.join(path), cause));
            }
        }
        let mut waiting = std::mem::take(&mut *locked(&self.waiting));
        let obstacles = self.obstacles(&mut unwanted, files, &mut waiting)?;
        let mut refusals: Vec<_> = files.keys().filter_map(|path| self.refusal(path, &owned, &obstacles)).collect();
        refusals.dedup();
        if !refusals.is_empty() {
            return Err(refusals);
        }
        monitor.commit().map_err(|cancelled| vec![cancelled.into()])?;
        if !(waiting.is_empty() && unwanted.is_empty()) {
            let all = &owned.written | &list_of(files);
            self.write_list(&all, &self.folder().join(JOURNAL)).map_err(|problem| vec![problem])?;
        }
        self.remove(&obstacles, &mut committed);
        committed.written = self.place(waiting, files).map_err(|problem| vec![problem])?;
        self.remove(&unwanted, &mut committed);
        if !has_record_of(&self.output, files) {
            self.write_list(&list_of(files), &self.output.join(BUILD_RECORD)).map_err(|problem| vec![problem])?;
            // It changes with every manifest, which is no news.
            if committed.written.is_empty() {
                committed.written.push(BUILD_RECORD.to_owned());
            }
        }
        _ = fs::remove_file(self.folder().join(JOURNAL));
        Ok(committed)
    }

    /// Takes from `unwanted` the files that have to go before the new ones come: those that differ from a new one only
    /// by letter case, that lie where a new folder will, or that lie in a folder where a new file will.
    fn obstacles<'a>(
        &self,
        unwanted: &mut BTreeSet<&'a str>,
        files: &Files,
        waiting: &mut BTreeMap<String, PathBuf>,
    ) -> Result<BTreeSet<&'a str>, Vec<Diagnostic>> {
        if unwanted.is_empty() {
            return Ok(BTreeSet::new());
        }
        let new_files: BTreeMap<_, _> = files.keys().map(|path| (text::folded(path), path)).collect();
        let new_folders: BTreeSet<_> = files.keys().flat_map(|path| folders_above(path)).map(text::folded).collect();
        let mut obstacles = BTreeSet::new();
        for &old in unwanted.iter() {
            let folded = text::folded(old);
            let namesake = new_files.get(&folded).copied();
            // Where letter case is ignored, the old file has passed for the new one, which so was never staged.
            if let Some(new) = namesake.filter(|new| !waiting.contains_key(*new)) {
                let file = self.output.join(new);
                let copy = fs::read(&file).and_then(|bytes| self.write(&bytes));
                waiting.insert(new.clone(), copy.map_err(|error| vec![Diagnostic::io(&file, "write")(error)])?);
            }
            let is_in_new_file = folders_above(&folded).any(|folder| new_files.contains_key(folder));
            if namesake.is_some() || is_in_new_file || new_folders.contains(&folded) {
                obstacles.insert(old);
            }
        }
        unwanted.retain(|path| !obstacles.contains(path));
        Ok(obstacles)
    }

    fn write_list(&self, list: &Written, file: &Path) -> Result<(), Diagnostic> {
        // Lists of text and numbers cannot fail.
        let bytes = serde_json::to_vec(list).unwrap_or_default();
        self.write(&bytes).and_then(|staged| fs::rename(staged, file)).map_err(Diagnostic::io(file, "write"))
    }

    /// New files come before those that replace others, which may refer to them, and the manifest comes last.
    fn place(&self, waiting: BTreeMap<String, PathBuf>, files: &Files) -> Result<Vec<String>, Diagnostic> {
        let mut ordered = Vec::from_iter(waiting);
        ordered.sort_by_cached_key(|(path, _)| (path == MANIFEST_FILE, self.output.join(path).exists()));
        let mut placed = Vec::new();
        for (path, staged) in ordered {
            let file = self.output.join(&path);
            let failure = Diagnostic::io(&file, "write");
            // The hashes of the other files tell whether a power cut has spoilt them.
            if path == MANIFEST_FILE {
                let opened = File::options().write(true).open(&staged);
                opened.and_then(|opened| safe_write::sync(&opened)).map_err(&failure)?;
            }
            if fs::rename(&staged, &file).is_err() {
                fs::create_dir_all(file.parent().unwrap_or(&self.output)).map_err(&failure)?;
                fs::rename(&staged, &file).map_err(&failure)?;
            }
            if let Some(contents) = files.get(&path) {
                self.hashes.note_placed(&file, contents.hash);
            }
            placed.push(path);
        }
        placed.sort();
        Ok(placed)
    }

    /// Also removes the folders that this leaves empty.
    fn remove(&self, paths: &BTreeSet<&str>, committed: &mut Committed) {
        for &path in paths {
            let file = self.output.join(path);
            match fs::remove_file(&file) {
                Ok(()) => committed.removed.push(path.to_owned()),
                Err(error) => {
                    let cause = Diagnostic::io(&file, "remove it")(error).message;
                    committed.warnings.push(Diagnostic::warning(&file, cause));
                }
            }
            for folder in Vec::from_iter(folders_above(path)).into_iter().rev() {
                _ = fs::remove_dir(self.output.join(folder));
            }
        }
    }
}

/// The files that a build's manifest lists, or none if it is damaged. `None` if it is not a build's.
fn listed_files(manifest: &[u8]) -> Option<Written> {
    #[derive(Default, Deserialize)]
    struct Listing {
        files: BTreeMap<String, BuiltFile>,
    }
    if !Manifest::is_claimed_by(manifest) {
        return None;
    }
    let listing: Listing = serde_json::from_slice(manifest).unwrap_or_default();
    let with_hash = |(path, file): (String, BuiltFile)| Some((path, u64::from_str_radix(&file.hash, 16).ok()?));
    Some(listing.files.into_iter().filter_map(with_hash).collect())
}
