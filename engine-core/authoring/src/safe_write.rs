//! Writes that leave a whole old file or a whole new one, whenever they are interrupted.

use std::io::{ErrorKind, Write};
use std::path::Path;

use engine_core::Diagnostic;
use tempfile::NamedTempFile;

/// Writes beside `path`, syncs, then renames over it. A link is written through, and permissions are kept.
pub fn replace(path: &Path, bytes: &[u8]) -> Result<(), Diagnostic> {
    replace_if(path, bytes, || Ok(()))
}

/// As [`replace`], if `check` passes just before the rename. No other Quintet program can write between the two.
pub fn replace_if<E: From<Diagnostic>>(
    path: &Path,
    bytes: &[u8],
    check: impl FnOnce() -> Result<(), E>,
) -> Result<(), E> {
    let target = path.canonicalize().unwrap_or_else(|_| path.to_owned());
    let permissions = target.metadata().ok().map(|metadata| metadata.permissions());
    if permissions.as_ref().is_some_and(std::fs::Permissions::readonly) {
        return Err(Diagnostic::error(path, "cannot write: the file is read-only").into());
    }
    let stage = || {
        let file = staged(&target, bytes)?;
        permissions.map(|permissions| file.as_file().set_permissions(permissions)).transpose()?;
        file.as_file().sync_all().map(|()| file)
    };
    let file = stage().map_err(failure(path))?;
    // Not every system can lock or sync a folder.
    let folder = std::fs::File::open(folder_of(&target)).ok();
    folder.iter().for_each(|folder| _ = folder.lock());
    check()?;
    file.persist(&target).map_err(|error| failure(path)(error.error))?;
    // Makes the rename itself durable.
    folder.iter().for_each(|folder| _ = folder.unlock().and(folder.sync_all()));
    Ok(())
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
