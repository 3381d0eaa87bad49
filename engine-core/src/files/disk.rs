//! The reader that is used unless a game gives its own.

use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};

use super::walk::entries_under;
use super::{FileReader, Listing, PathKind};

/// The system's own files. Symbolic links are followed.
#[derive(Clone, Copy, Debug, Default)]
pub struct Disk;

impl FileReader for Disk {
    fn read(&self, file: &Path) -> io::Result<Vec<u8>> {
        std::fs::read(file)
    }

    fn kind(&self, path: &Path) -> io::Result<PathKind> {
        let metadata = path.metadata()?;
        if metadata.is_file() {
            Ok(PathKind::File { size: metadata.len() })
        } else if metadata.is_dir() {
            Ok(PathKind::Folder)
        } else {
            Ok(PathKind::Other)
        }
    }

    fn names_in(&self, folder: &Path) -> Vec<OsString> {
        // The dot makes an empty path mean the current folder.
        let Ok(entries) = folder.join(".").read_dir() else { return Vec::new() };
        entries.flatten().map(|entry| entry.file_name()).collect()
    }

    fn real_path(&self, path: &Path) -> Option<PathBuf> {
        path.canonicalize().ok()
    }

    fn walk(&self, root: &Path) -> Listing {
        let mut listing = Listing::default();
        for found in entries_under(root) {
            if let Some(listed_at) = found.listed_at {
                listing.second_ways.push((found.entry.into_path(), listed_at));
            } else if found.entry.file_type().is_file() {
                listing.files.push(found.entry.into_path());
            }
        }
        listing
    }
}
