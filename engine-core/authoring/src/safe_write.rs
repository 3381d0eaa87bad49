//! Writes that leave a whole old file or a whole new one, whenever they are interrupted.

use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};

use engine_core::Diagnostic;
use tempfile::NamedTempFile;

/// Writes beside `path`, syncs, then renames over it. A link is written through, and permissions are kept.
pub fn replace(path: &Path, bytes: &[u8]) -> Result<(), Diagnostic> {
    Replacement::new(path, bytes)?.put_in_place_if(|| Ok(()))
}

/// A file's new contents, whole on the disk beside it. Dropping it leaves the file as it is.
pub(crate) struct Replacement<'a> {
    path: &'a Path,
    target: PathBuf,
    file: NamedTempFile,
}

impl<'a> Replacement<'a> {
    pub fn new(path: &'a Path, bytes: &[u8]) -> Result<Self, Diagnostic> {
        let target = path.canonicalize().unwrap_or_else(|_| path.to_owned());
        let permissions = target.metadata().ok().map(|metadata| metadata.permissions());
        if permissions.as_ref().is_some_and(std::fs::Permissions::readonly) {
            return Err(Diagnostic::error(path, "cannot write: the file is read-only"));
        }
        let file = staged(&target, bytes).map_err(failure(path))?;
        let kept = permissions.map_or(Ok(()), |permissions| file.as_file().set_permissions(permissions));
        kept.and_then(|()| file.as_file().sync_all()).map_err(failure(path))?;
        Ok(Self { path, target, file })
    }

    /// No other Quintet program can replace the file between `check` and the rename.
    pub fn put_in_place_if<E: From<Diagnostic>>(self, check: impl FnOnce() -> Result<(), E>) -> Result<(), E> {
        // Not every system can lock or sync a folder.
        let folder = std::fs::File::open(folder_of(&self.target)).ok();
        folder.iter().for_each(|folder| _ = folder.lock());
        check()?;
        self.file.persist(&self.target).map_err(|error| failure(self.path)(error.error))?;
        // Makes the rename itself durable.
        folder.iter().for_each(|folder| _ = folder.unlock().and(folder.sync_all()));
        Ok(())
    }
}

fn failure(path: &Path) -> impl Fn(std::io::Error) -> Diagnostic {
    move |error| match error.kind() {
        ErrorKind::StorageFull | ErrorKind::QuotaExceeded => Diagnostic::error(path, "cannot write: the disk is full"),
        _ => Diagnostic::io(path, "write")(error),
    }
}

/// Creates `path` in one step unless it exists. Returns whether this call made it.
///
/// It does not wait for the disk: no earlier work is at stake, and an import makes thousands of files.
pub fn create(path: &Path, bytes: &[u8]) -> Result<bool, Diagnostic> {
    match staged(path, bytes).and_then(|file| Ok(file.persist_noclobber(path)?)) {
        Ok(_) => Ok(true),
        Err(_) if path.exists() => Ok(false),
        Err(error) => Err(failure(path)(error)),
    }
}

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

fn staged(path: &Path, bytes: &[u8]) -> std::io::Result<NamedTempFile> {
    std::fs::create_dir_all(folder_of(path))?;
    let open = |name: &Path| std::fs::File::create_new(name);
    let made = tempfile::Builder::new().prefix(".quintet-").suffix(".tmp").make_in(folder_of(path), open);
    // Only the kind is kept: the full error would name the temporary file.
    let mut file = made.map_err(|error| std::io::Error::from(error.kind()))?;
    file.as_file_mut().write_all(bytes).map(|()| file)
}
