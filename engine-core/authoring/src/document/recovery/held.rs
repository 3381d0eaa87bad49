//! A journal's file, and who holds it.

use std::fs::{File, TryLockError};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use engine_core::document::{Document, Format};

/// The folder, among the journals, for the copies of their documents' files.
const COPIES: &str = "saved";

/// A journal's file, locked for as long as this exists.
pub struct Held {
    pub path: PathBuf,
    pub file: Arc<File>,
}

impl Held {
    pub fn create(path: PathBuf) -> io::Result<Self> {
        let file = File::create_new(&path)?;
        // Some network drives cannot lock, and a journal is better than none.
        _ = file.lock();
        Ok(Self { path, file: file.into() })
    }

    /// `None` if a running program has it.
    pub fn take(path: PathBuf) -> io::Result<Option<Self>> {
        // NFS gives an exclusive lock only on a file that is open for writing.
        let opened = File::options().read(true).write(true).open(&path).or_else(|_| File::open(&path));
        let file = match opened {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(None),
            opened => opened?,
        };
        let is_in_use = match file.try_lock() {
            Ok(()) => false,
            Err(TryLockError::WouldBlock) => true,
            Err(TryLockError::Error(_)) => times_open(&path) > 1,
        };
        // Its last holder may have removed it just before letting go.
        Ok((!is_in_use && path.exists()).then(|| Self { path, file: file.into() }))
    }

    pub fn name(&self) -> String {
        self.path.file_name().unwrap_or_default().to_string_lossy().into_owned()
    }

    /// Where the document's file is copied to, as it was when the journal began.
    pub fn copy_path(&self) -> PathBuf {
        self.path.with_file_name(COPIES).join(self.name()).with_extension("ron")
    }

    pub fn read_copy(&self, format: &Arc<Format>) -> Option<Document> {
        Document::read(&self.copy_path(), format).ok().map(|loaded| loaded.document)
    }

    pub fn remove(self) {
        _ = std::fs::remove_file(self.copy_path());
        // This fails, as it should, while another journal has a copy.
        _ = std::fs::remove_dir(self.path.with_file_name(COPIES));
        _ = std::fs::remove_file(&self.path);
    }
}

/// A program that is being started shares the descriptor for a moment, so closing it would not be enough.
impl Drop for Held {
    fn drop(&mut self) {
        _ = self.file.unlock();
    }
}

/// How many descriptors of running programs lead to `path`, where the system lists those as Linux does.
fn times_open(path: &Path) -> usize {
    let real = crate::project::real_path(path);
    let processes = std::fs::read_dir("/proc").into_iter().flatten().flatten();
    let processes =
        processes.filter(|entry| entry.file_name().to_str().is_some_and(|name| name.parse::<u32>().is_ok()));
    let descriptors = processes.flat_map(|process| std::fs::read_dir(process.path().join("fd"))).flatten().flatten();
    descriptors.filter(|descriptor| descriptor.path().read_link().is_ok_and(|file| file == real)).count()
}
