//! Where loaders get their bytes. The default is the [`Disk`]; a game can read from an archive or from memory instead.
//!
//! ```
//! use std::sync::Arc;
//!
//! use engine_core::assets::Catalog;
//! use engine_core::files::MemoryFiles;
//!
//! let mut files = MemoryFiles::default();
//! files.insert("game/project.ron", "()");
//! // All that is loaded with this catalog is read from `files`.
//! let (catalog, problems) = Catalog::read_from(Arc::new(files), "game".as_ref());
//! ```

mod disk;
mod memory;
pub(crate) mod walk;

use std::ffi::OsString;
use std::io;
use std::path::{Component, Path, PathBuf};

pub use disk::Disk;
pub use memory::MemoryFiles;

/// What lies at a path.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PathKind {
    /// A regular file.
    File {
        /// In bytes.
        size: u64,
    },
    /// What holds other files and folders.
    Folder,
    /// Such as a pipe or a device, which is never read.
    Other,
}

/// What a walk through a project found.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Listing {
    /// In name order, without hidden ones.
    pub files: Vec<PathBuf>,
    /// Each link that is a second way into a folder, and the path under which that folder's files are listed.
    pub second_ways: Vec<(PathBuf, PathBuf)>,
}

/// Read-only access to a tree of files. Loads call it from many threads at once.
///
/// A path starts with the catalog's root. It may hold `.` and `..`, which [`normalized`] removes.
pub trait FileReader: Send + Sync {
    /// All of a file's bytes.
    fn read(&self, file: &Path) -> io::Result<Vec<u8>>;

    /// What is at `path`, or an error if nothing is.
    fn kind(&self, path: &Path) -> io::Result<PathKind>;

    /// The names of what lies directly in a folder, in any order. Empty if there is no such folder.
    fn names_in(&self, folder: &Path) -> Vec<OsString>;

    /// The one path that all ways to a file or folder share. `None` if nothing is there.
    fn real_path(&self, path: &Path) -> Option<PathBuf> {
        self.kind(path).ok()?;
        Some(normalized(path))
    }

    /// The files under `root`, at any depth. Only a reader that has links needs its own.
    fn walk(&self, root: &Path) -> Listing {
        let mut listing = Listing::default();
        let mut names = self.names_in(root);
        names.retain(|name| !walk::is_hidden(name.as_ref()));
        names.sort();
        for name in names {
            let path = root.join(name);
            match self.kind(&path) {
                Ok(PathKind::File { .. }) => listing.files.push(path),
                Ok(PathKind::Folder) => listing.files.extend(self.walk(&path).files),
                Ok(PathKind::Other) | Err(_) => {}
            }
        }
        listing
    }

    /// Whether anything is at `path`.
    fn exists(&self, path: &Path) -> bool {
        self.kind(path).is_ok()
    }

    /// Whether a regular file is at `path`.
    fn is_file(&self, path: &Path) -> bool {
        matches!(self.kind(path), Ok(PathKind::File { .. }))
    }

    /// Whether a regular file of no bytes is at `path`.
    fn is_empty_file(&self, path: &Path) -> bool {
        matches!(self.kind(path), Ok(PathKind::File { size: 0 }))
    }
}

/// `path` without each `.`, and without each `..` that follows a name or the root. It does not look at any file.
pub fn normalized(path: &Path) -> PathBuf {
    let mut plain = PathBuf::new();
    for part in path.components() {
        match part {
            Component::CurDir => {}
            Component::ParentDir if plain.file_name().is_some() => _ = plain.pop(),
            Component::ParentDir if plain.has_root() => {}
            _ => plain.push(part),
        }
    }
    plain
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_relative_path_keeps_its_way_up_and_an_absolute_one_stops_at_the_root() {
        for (path, plain) in [("./a/./b/../c", "a/c"), ("a/../../../b", "../../b"), ("/a/../../b", "/b")] {
            assert_eq!(normalized(path.as_ref()), Path::new(plain));
        }
    }
}
