//! Lists a project's files. Symbolic links are followed, but each folder is entered only once.

use std::collections::hash_map::Entry;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::time::Duration;

use rustc_hash::FxHashMap;
use walkdir::{DirEntry, WalkDir};

/// The folder in which a build gathers its files. It is there from before the first of them until the manifest is.
#[doc(hidden)]
pub const BUILD_STAGE: &str = ".quintet-build";

/// The list of the files that a build wrote. It marks the folder as built, even if the manifest is lost.
#[doc(hidden)]
pub const BUILD_RECORD: &str = ".quintet-files";

/// A file or folder that a walk came to.
#[doc(hidden)]
pub struct Found {
    /// Its path and type, with links followed.
    pub entry: DirEntry,
    /// For a second way into a folder: the path under which its contents are listed.
    pub listed_at: Option<PathBuf>,
}

struct Walk {
    entries: walkdir::IntoIter,
    root: PathBuf,
    real_root: PathBuf,
    /// The outermost linked folder that the walk last entered.
    link: Option<PathBuf>,
    /// Where each folder that only a link leads to is listed, by its real path.
    linked_folders: FxHashMap<PathBuf, PathBuf>,
}

/// Whether any name in a relative path starts with a dot.
#[doc(hidden)]
pub fn is_hidden(path: &Path) -> bool {
    path.iter().any(|name| name.as_encoded_bytes().starts_with(b"."))
}

/// Whether `quintet build` writes to this folder. What lies in such a one is no part of a project.
#[doc(hidden)]
pub fn is_build_folder(folder: &Path) -> bool {
    if folder.join(BUILD_RECORD).is_file() || folder.join(BUILD_STAGE).is_dir() {
        return true;
    }
    let manifest = folder.join("manifest.json");
    let mut start = Vec::new();
    if manifest.is_file() {
        _ = std::fs::File::open(manifest).and_then(|file| file.take(64).read_to_end(&mut start));
    }
    start.retain(|byte| !byte.is_ascii_whitespace());
    start.starts_with(br#"{"kind":"build","#)
}

/// How long a watcher waits before it looks unprompted, if its last look took `cost`.
///
/// The system reports nothing of a link's target, nor of what another machine does to a share. A large or distant
/// project is looked at less often.
#[doc(hidden)]
pub fn rescan_interval(cost: Duration) -> Duration {
    (cost * 50).clamp(Duration::from_secs(1), Duration::from_secs(30))
}

impl Walk {
    /// The other path under which a folder is listed, if it has one. A real path always wins over a link.
    fn other_listing(&mut self, folder: &DirEntry) -> Option<PathBuf> {
        let is_behind_link = self.link.as_ref().is_some_and(|link| folder.path().starts_with(link));
        if !is_behind_link {
            if !folder.path_is_symlink() {
                return None;
            }
            self.link = Some(folder.path().to_owned());
        }
        let real = folder.path().canonicalize().ok()?;
        if let Ok(inside) = real.strip_prefix(&self.real_root)
            && !is_hidden(inside)
        {
            return Some(self.root.join(inside));
        }
        match self.linked_folders.entry(real) {
            Entry::Occupied(first) => Some(first.get().clone()),
            Entry::Vacant(free) => {
                free.insert(folder.path().to_owned());
                None
            }
        }
    }
}

impl Iterator for Walk {
    type Item = Found;

    fn next(&mut self) -> Option<Found> {
        loop {
            // A link that dangles or loops is an error here, and is left out.
            let Ok(entry) = self.entries.next()? else { continue };
            if entry.depth() == 0 {
                return Some(Found { entry, listed_at: None });
            }
            let is_folder = entry.file_type().is_dir();
            if is_hidden(entry.file_name().as_ref()) || is_folder && is_build_folder(entry.path()) {
                if is_folder {
                    self.entries.skip_current_dir();
                }
                continue;
            }
            let listed_at = if is_folder { self.other_listing(&entry) } else { None };
            if listed_at.is_some() {
                self.entries.skip_current_dir();
            }
            return Some(Found { entry, listed_at });
        }
    }
}

/// `folder` and all under it in name order, without hidden things and builds.
#[doc(hidden)]
pub fn entries_under(folder: &Path) -> impl Iterator<Item = Found> + use<> {
    // Siblings differ only in their names, and whole paths compare without being split.
    let by_name = |a: &DirEntry, b: &DirEntry| a.path().as_os_str().cmp(b.path().as_os_str());
    Walk {
        entries: WalkDir::new(folder).follow_links(true).sort_by(by_name).into_iter(),
        root: folder.to_owned(),
        real_root: folder.canonicalize().unwrap_or_else(|_| folder.to_owned()),
        link: None,
        linked_folders: FxHashMap::default(),
    }
}

/// The files that are part of a project, under `folder`.
#[doc(hidden)]
pub fn files_under(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    entries_under(folder).filter(|found| found.entry.file_type().is_file()).map(|found| found.entry.into_path())
}
