//! A built folder as its manifest describes it, so that finding a file asks nothing of the disk or of the host.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{fmt, io};

use super::manifest::{BuiltAsset, BuiltFile, Manifest};
use crate::files::{FileReader, PathKind, normalized};

/// It reads only the files that the manifest lists.
pub(crate) struct BuiltFolder {
    pub manifest: Manifest,
    /// Where the bytes come from.
    pub files: Arc<dyn FileReader>,
    /// Without `.` and `..`.
    root: PathBuf,
}

impl fmt::Debug for BuiltFolder {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.manifest.fmt(f)
    }
}

impl PartialEq for BuiltFolder {
    fn eq(&self, other: &Self) -> bool {
        self.manifest == other.manifest
    }
}

impl BuiltFolder {
    pub fn new(manifest: Manifest, files: Arc<dyn FileReader>, root: &Path) -> Self {
        Self { manifest, files, root: normalized(root) }
    }

    /// `path` as the manifest would write it.
    fn name_of(&self, path: &Path) -> Option<String> {
        let path = normalized(path);
        let inside = path.strip_prefix(&self.root).ok()?.to_str()?;
        Some(inside.replace(std::path::MAIN_SEPARATOR, "/"))
    }

    /// The asset whose source would lie at `path`, if this were the project.
    pub fn asset(&self, path: &Path) -> Option<&BuiltAsset> {
        self.manifest.asset(&self.name_of(path)?)
    }

    /// The manifest's entry for the file at `path`.
    pub fn listed(&self, path: &Path) -> io::Result<&BuiltFile> {
        let file = self.name_of(path).and_then(|name| self.manifest.files.get(&name));
        file.ok_or_else(|| io::Error::new(io::ErrorKind::NotFound, "it is not part of the build"))
    }
}

impl FileReader for BuiltFolder {
    fn read(&self, file: &Path) -> io::Result<Vec<u8>> {
        self.listed(file)?;
        self.files.read(file)
    }

    fn kind(&self, path: &Path) -> io::Result<PathKind> {
        Ok(PathKind::File { size: self.listed(path)?.bytes })
    }

    fn names_in(&self, _folder: &Path) -> Vec<OsString> {
        Vec::new()
    }

    fn real_path(&self, path: &Path) -> Option<PathBuf> {
        self.files.real_path(path)
    }
}
