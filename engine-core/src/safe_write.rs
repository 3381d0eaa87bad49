//! Writes that leave a whole old file or a whole new one, whenever they are interrupted.
//!
//! Network shares and removable disks may refuse to set permissions, to sync, to lock or to link. A write needs none of
//! those, and uses each where it can.

use std::fs::{File, Permissions};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use tempfile::TempPath;

use crate::Diagnostic;

/// As many as Linux follows.
const MAX_LINKS: usize = 40;

/// Writes beside `path`, syncs, then renames over it. A link is written through, and permissions are kept.
pub fn replace(path: &Path, bytes: &[u8]) -> Result<(), Diagnostic> {
    let mut batch = Batch::default();
    batch.replace(path, bytes)?;
    batch.commit()
}

/// Creates `path` in one step unless it exists. Returns whether this call made it.
pub fn create(path: &Path, bytes: &[u8]) -> Result<bool, Diagnostic> {
    let mut batch = Batch::default();
    match batch.create(path, bytes).and_then(|()| batch.commit()) {
        Ok(()) => Ok(true),
        Err(_) if path.exists() => Ok(false),
        Err(problem) => Err(problem),
    }
}

/// Waits until `file` is on the disk. A disk that has no such request is no fault; one that failed to write is.
pub fn sync(file: &File) -> io::Result<()> {
    match file.sync_all() {
        Err(error) if is_refusal(&error) => Ok(()),
        result => result,
    }
}

fn is_refusal(error: &io::Error) -> bool {
    // ENOTTY and ENOTSUP, which the standard library gives no kind.
    let is_macos_refusal = cfg!(target_os = "macos") && matches!(error.raw_os_error(), Some(25 | 45));
    is_macos_refusal
        || matches!(error.kind(), ErrorKind::Unsupported | ErrorKind::InvalidInput | ErrorKind::PermissionDenied)
}

/// Files that are written together or not at all. Each is whole on the disk, under a temporary name, before the first
/// takes its place. Dropping the batch leaves every file as it is.
#[derive(Default)]
pub struct Batch {
    /// Part of the temporary names.
    tag: &'static str,
    files: Vec<Staged>,
}

struct Staged {
    /// As the caller named it, for messages.
    path: PathBuf,
    /// With links followed.
    target: PathBuf,
    contents: TempPath,
    may_replace: bool,
}

/// A file that is in its place, with what it takes to undo that.
struct Placed {
    target: PathBuf,
    earlier: Option<TempPath>,
}

impl Batch {
    /// For a caller that holds a lock on `tag`. It removes what a killed batch with that tag left in `folders`.
    pub fn tagged<'a>(tag: &'static str, folders: impl IntoIterator<Item = &'a Path>) -> Self {
        let batch = Self { tag, files: Vec::new() };
        let prefix = batch.prefix();
        for entry in folders.into_iter().flat_map(std::fs::read_dir).flatten().flatten() {
            if entry.file_name().to_str().is_some_and(|name| name.starts_with(&prefix) && name.ends_with(".tmp")) {
                _ = std::fs::remove_file(entry.path());
            }
        }
        batch
    }

    fn prefix(&self) -> String {
        format!(".quintet-{}-", self.tag)
    }

    /// Adds a file that takes the place of whatever is at `path`.
    pub fn replace(&mut self, path: &Path, bytes: &[u8]) -> Result<(), Diagnostic> {
        let target = through_links(path);
        let old = target.metadata().ok();
        if old.as_ref().is_some_and(|old| !old.is_file()) {
            return Err(Diagnostic::error(path, "cannot write: something that is not a file has this name"));
        }
        let permissions = old.map(|old| old.permissions());
        if permissions.as_ref().is_some_and(Permissions::readonly) {
            return Err(Diagnostic::error(path, "cannot write: the file is read-only"));
        }
        let (file, contents) = self.stage(&target, bytes, permissions).map_err(failure(path))?;
        sync(&file).map_err(failure(path))?;
        self.files.push(Staged { path: path.to_owned(), target, contents, may_replace: true });
        Ok(())
    }

    /// Adds a new file. If one has appeared at `path` by the commit, the whole batch fails.
    ///
    /// It does not wait for the disk: no earlier work is at stake, and an import makes thousands of files.
    pub fn create(&mut self, path: &Path, bytes: &[u8]) -> Result<(), Diagnostic> {
        let (_, contents) = self.stage(path, bytes, None).map_err(failure(path))?;
        self.files.push(Staged { path: path.to_owned(), target: path.to_owned(), contents, may_replace: false });
        Ok(())
    }

    fn stage(&self, target: &Path, bytes: &[u8], permissions: Option<Permissions>) -> io::Result<(File, TempPath)> {
        std::fs::create_dir_all(folder_of(target))?;
        let mut options = File::options();
        options.write(true).create_new(true);
        // Private from the start, in case the disk will not change that later.
        #[cfg(unix)]
        if let Some(permissions) = &permissions {
            use std::os::unix::fs::{OpenOptionsExt, PermissionsExt};
            options.mode(permissions.mode());
        }
        let (mut file, contents) = temporary(target, &self.prefix(), |name| options.open(name))?;
        if let Some(permissions) = permissions {
            _ = file.set_permissions(permissions);
        }
        file.write_all(bytes)?;
        Ok((file, contents))
    }

    /// Puts the files in place, in the order they were added. If one fails, those before it are taken back.
    pub fn commit(self) -> Result<(), Diagnostic> {
        self.commit_if(|| Ok(()))
    }

    /// As [`Self::commit`]. No other Quintet program can write the last file between `check` and the commit.
    pub fn commit_if<E: From<Diagnostic>>(self, check: impl FnOnce() -> Result<(), E>) -> Result<(), E> {
        let Some(last) = self.files.last() else { return check() };
        let folder = File::open(folder_of(&last.target)).ok();
        if let Some(folder) = &folder {
            _ = folder.lock();
        }
        check()?;
        let must_be_durable = self.files.iter().any(|file| file.may_replace);
        self.place_all()?;
        if must_be_durable && let Some(folder) = &folder {
            _ = folder.unlock();
            _ = folder.sync_all();
        }
        Ok(())
    }

    fn place_all(self) -> Result<(), Diagnostic> {
        let prefix = self.prefix();
        let count = self.files.len();
        let mut placed = Vec::new();
        for file in self.files {
            let path = file.path.clone();
            let is_last = placed.len() + 1 == count;
            match file.place(&prefix, is_last) {
                Ok(done) => placed.push(done),
                Err(error) => {
                    for done in placed.into_iter().rev() {
                        done.take_back();
                    }
                    return Err(failure(&path)(error));
                }
            }
        }
        Ok(())
    }
}

impl Staged {
    /// Nothing can fail after the last file, so its earlier contents need no keeping.
    fn place(self, prefix: &str, is_last: bool) -> io::Result<Placed> {
        let Self { target, contents, may_replace, .. } = self;
        if !may_replace {
            rename_unless_taken(contents, &target)?;
            return Ok(Placed { target, earlier: None });
        }
        let earlier = if is_last || !target.exists() { None } else { Some(set_aside(&target, prefix)?) };
        contents.persist(&target)?;
        Ok(Placed { target, earlier })
    }
}

impl Placed {
    fn take_back(self) {
        match self.earlier {
            Some(earlier) => {
                if let Err(failed) = earlier.persist(&self.target) {
                    _ = failed.path.keep();
                }
            }
            None => _ = std::fs::remove_file(&self.target),
        }
    }
}

/// A second name for a file's contents, or a copy of them.
fn set_aside(target: &Path, prefix: &str) -> io::Result<TempPath> {
    if let Ok(((), link)) = temporary(target, prefix, |name| std::fs::hard_link(target, name)) {
        return Ok(link);
    }
    let (mut file, copy) = temporary(target, prefix, |name| File::create_new(name))?;
    io::copy(&mut File::open(target)?, &mut file)?;
    Ok(copy)
}

fn rename_unless_taken(contents: TempPath, target: &Path) -> io::Result<()> {
    let Err(failed) = contents.persist_noclobber(target) else { return Ok(()) };
    if target.symlink_metadata().is_ok() {
        return Err(ErrorKind::AlreadyExists.into());
    }
    // The disk has neither an exclusive rename nor hard links.
    Ok(failed.path.persist(target)?)
}

fn temporary<T>(beside: &Path, prefix: &str, make: impl FnMut(&Path) -> io::Result<T>) -> io::Result<(T, TempPath)> {
    let made = tempfile::Builder::new().prefix(prefix).suffix(".tmp").make_in(folder_of(beside), make);
    // Only the kind is kept: the full error would name the temporary file.
    Ok(made.map_err(|error| io::Error::from(error.kind()))?.into_parts())
}

/// Where a link leads, even if nothing is there yet.
fn through_links(path: &Path) -> PathBuf {
    let mut target = path.to_owned();
    for _ in 0..MAX_LINKS {
        let Ok(next) = target.read_link() else { break };
        target = folder_of(&target).join(next);
    }
    target
}

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

fn failure(path: &Path) -> impl Fn(io::Error) -> Diagnostic {
    move |error| match error.kind() {
        ErrorKind::StorageFull | ErrorKind::QuotaExceeded => Diagnostic::error(path, "cannot write: the disk is full"),
        ErrorKind::AlreadyExists => Diagnostic::error(path, "cannot write: another file is in the way"),
        _ => Diagnostic::io(path, "write")(error),
    }
}
