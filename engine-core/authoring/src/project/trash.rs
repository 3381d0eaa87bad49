//! The project's trash: a folder for each deletion, which holds the files at the paths they had.

use std::path::{Path, PathBuf};

use engine_core::Diagnostic;
use engine_core::assets::Catalog;

use super::{Index, ignored_folder};

/// In the project's root.
pub const TRASH: &str = ".trash";

/// What one deletion took away.
#[derive(Clone, Debug)]
pub struct Trashed {
    pub(super) bin: PathBuf,
    pub paths: Vec<String>,
    /// Nanoseconds since 1970.
    pub when: u64,
}

impl Trashed {
    pub fn summary(&self) -> String {
        match self.paths.len() - 1 {
            0 => self.paths[0].clone(),
            more => format!("{} and {more} more", self.paths[0]),
        }
    }
}

/// A place in the trash that nothing else will use.
pub(crate) fn bin(index: &Index) -> Result<PathBuf, Diagnostic> {
    ignored_folder(&index.file(TRASH))?;
    let now = std::time::SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_nanos();
    Ok(index.file(TRASH).join(format!("{now}-{:04x}", fastrand::u16(..))))
}

/// Keeps the contents of a file that is about to be replaced.
pub fn copy_to_trash(index: &Index, path: &str) -> Result<(), Diagnostic> {
    stage_copy(&index.file(path), &bin(index)?.join(path))
}

/// The files under `folder` in name order. A link counts as a file: what it leads to was not deleted.
fn contents(folder: &Path) -> Vec<PathBuf> {
    let mut entries: Vec<_> = folder.read_dir().into_iter().flatten().flatten().collect();
    entries.sort_by_key(std::fs::DirEntry::file_name);
    let mut files = Vec::new();
    for entry in entries {
        if entry.file_type().is_ok_and(|it| it.is_dir()) {
            files.extend(contents(&entry.path()));
        } else {
            files.push(entry.path());
        }
    }
    files
}

/// The latest first.
pub fn trashed(index: &Index) -> Vec<Trashed> {
    let read = |bin: PathBuf| {
        let when = bin.file_name()?.to_str()?.split_once('-')?.0.parse().ok()?;
        let inside = Catalog::empty(bin.clone());
        let paths: Vec<_> = contents(&bin)
            .iter()
            .filter_map(|file| inside.relative(file))
            .filter(|path| !path.ends_with(".handle"))
            .collect();
        (!paths.is_empty()).then_some(Trashed { bin, paths, when })
    };
    let mut all: Vec<_> = std::fs::read_dir(index.file(TRASH))
        .into_iter()
        .flatten()
        .flatten()
        .filter_map(|entry| read(entry.path()))
        .collect();
    all.sort_by_key(|trashed| std::cmp::Reverse(trashed.when));
    all
}

pub fn empty_trash(index: &Index) -> Result<(), Diagnostic> {
    let trash = index.file(TRASH);
    if trash.exists() { std::fs::remove_dir_all(&trash).map_err(Diagnostic::io(&trash, "delete")) } else { Ok(()) }
}

/// Copies a file to a new one, or makes a folder.
pub(in crate::project) fn stage_copy(from: &Path, to: &Path) -> Result<(), Diagnostic> {
    let copy = || {
        if from.is_dir() {
            return std::fs::create_dir_all(to);
        }
        std::fs::create_dir_all(to.parent().unwrap_or(to))?;
        let mut source = std::fs::File::open(from)?;
        let mut target = std::fs::File::create_new(to)?;
        std::io::copy(&mut source, &mut target)?;
        // A copy is made to be changed, so it is never read-only. Some shares refuse to set permissions at all.
        let permissions = source.metadata()?.permissions();
        if !permissions.readonly() {
            _ = target.set_permissions(permissions);
        }
        Ok(())
    };
    copy().map_err(Diagnostic::io(from, "copy"))
}
