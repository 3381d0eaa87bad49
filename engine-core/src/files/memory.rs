//! A reader that needs no disk.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};

use super::{FileReader, PathKind, normalized};

/// Files that are held in memory. A folder exists if a file lies in it.
#[derive(Clone, Debug, Default)]
pub struct MemoryFiles(BTreeMap<PathBuf, Vec<u8>>);

impl MemoryFiles {
    /// Adds a file, or replaces the one at that path.
    pub fn insert(&mut self, path: impl AsRef<Path>, bytes: impl Into<Vec<u8>>) {
        self.0.insert(normalized(path.as_ref()), bytes.into());
    }

    /// The paths from `folder` to each file under it, in order.
    fn paths_under(&self, folder: PathBuf) -> impl Iterator<Item = &Path> {
        self.0.range(folder.clone()..).map_while(move |(file, _)| file.strip_prefix(&folder).ok())
    }
}

fn not_found() -> io::Error {
    io::Error::new(io::ErrorKind::NotFound, "no such file or directory")
}

impl FileReader for MemoryFiles {
    fn read(&self, file: &Path) -> io::Result<Vec<u8>> {
        self.0.get(&normalized(file)).cloned().ok_or_else(not_found)
    }

    fn kind(&self, path: &Path) -> io::Result<PathKind> {
        let path = normalized(path);
        if let Some(bytes) = self.0.get(&path) {
            Ok(PathKind::File { size: bytes.len() as u64 })
        } else if self.paths_under(path).next().is_some() {
            Ok(PathKind::Folder)
        } else {
            Err(not_found())
        }
    }

    fn names_in(&self, folder: &Path) -> Vec<OsString> {
        let first_names = self.paths_under(normalized(folder)).filter_map(|path| path.iter().next());
        let mut names: Vec<_> = first_names.map(OsString::from).collect();
        names.dedup();
        names
    }
}
