//! The hashes of files, which are read again only if their sizes or times have changed.

use std::fs::Metadata;
use std::path::Path;
use std::sync::Mutex;
use std::time::{Duration, SystemTime};
use std::{fs, io};

use engine_core::text;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::locked;

/// The longest tick of a clock that gives files fractions of a second, and of one that does not.
const FINE_TICK: Duration = Duration::from_millis(20);
const COARSE_TICK: Duration = Duration::from_secs(2);

/// What changes whenever a file does, unless both changes fall in one tick of the clock.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
struct Stamp(u64);

impl Stamp {
    fn of(metadata: &Metadata) -> Self {
        let modified = since_1970(metadata.modified());
        let changed = status_changed(metadata);
        let numbers = [metadata.len(), modified.as_nanos() as u64, changed.as_nanos() as u64, inode(metadata)];
        Self(text::content_hash(bytemuck::cast_slice(&numbers)))
    }
}

fn since_1970(time: io::Result<SystemTime>) -> Duration {
    time.ok().and_then(|time| time.duration_since(SystemTime::UNIX_EPOCH).ok()).unwrap_or(Duration::MAX)
}

/// A copy can bring an old time of modification with it, but not this one.
#[cfg(unix)]
fn status_changed(metadata: &Metadata) -> Duration {
    use std::os::unix::fs::MetadataExt;
    Duration::new(metadata.ctime().max(0) as u64, metadata.ctime_nsec() as u32)
}

#[cfg(not(unix))]
fn status_changed(metadata: &Metadata) -> Duration {
    since_1970(metadata.created().or_else(|_| metadata.modified()))
}

#[cfg(unix)]
fn inode(metadata: &Metadata) -> u64 {
    std::os::unix::fs::MetadataExt::ino(metadata)
}

#[cfg(not(unix))]
fn inode(_: &Metadata) -> u64 {
    0
}

/// Whether a change from now on would get a later time than this.
fn is_past(time: Duration) -> bool {
    let tick = if time.subsec_nanos() == 0 { COARSE_TICK } else { FINE_TICK };
    time.saturating_add(tick) < since_1970(Ok(SystemTime::now()))
}

/// Each file's stamp, and the hash that it had with that.
#[derive(Default, PartialEq, Serialize, Deserialize)]
pub struct KnownHashes(FxHashMap<String, (Stamp, u64)>);

pub struct FileHashes {
    earlier: KnownHashes,
    /// Those that this build has asked for, and that the next can rely on.
    current: Mutex<KnownHashes>,
}

impl FileHashes {
    pub fn new(earlier: KnownHashes) -> Self {
        Self { earlier, current: Mutex::default() }
    }

    /// `None` for what is not a file that can be read.
    pub fn of(&self, file: &Path) -> Option<u64> {
        let metadata = file.metadata().ok().filter(Metadata::is_file)?;
        let stamp = Stamp::of(&metadata);
        let has_stamp = |known: &KnownHashes| known.0.get(file.to_str()?).filter(|(old, _)| *old == stamp).copied();
        if let Some((_, hash)) = has_stamp(&self.earlier).or_else(|| has_stamp(&locked(&self.current))) {
            self.keep(file, &metadata, hash);
            return Some(hash);
        }
        let is_settled = is_settled(&metadata);
        let hash = text::file_hash(file).ok()?;
        if is_settled {
            self.keep(file, &metadata, hash);
        }
        Some(hash)
    }

    /// A file's bytes and their hash.
    pub fn read(&self, file: &Path) -> io::Result<(Vec<u8>, u64)> {
        let metadata = file.metadata()?;
        let is_settled = is_settled(&metadata);
        let bytes = fs::read(file)?;
        let hash = text::content_hash(&bytes);
        if is_settled {
            self.keep(file, &metadata, hash);
        }
        Ok((bytes, hash))
    }

    /// Notes a file that has just been renamed into place. That has changed its status, but not its time of writing.
    pub fn note_placed(&self, file: &Path, hash: u64) {
        if let Ok(metadata) = file.metadata()
            && is_past(since_1970(metadata.modified()))
        {
            self.keep(file, &metadata, hash);
        }
    }

    fn keep(&self, file: &Path, metadata: &Metadata, hash: u64) {
        if let Some(name) = file.to_str() {
            locked(&self.current).0.insert(name.to_owned(), (Stamp::of(metadata), hash));
        }
    }

    /// Whether [`Self::take_known`] would give other hashes than those that it began with.
    pub fn has_news(&self) -> bool {
        *locked(&self.current) != self.earlier
    }

    pub fn take_known(&self) -> KnownHashes {
        std::mem::take(&mut locked(&self.current))
    }
}

fn is_settled(metadata: &Metadata) -> bool {
    is_past(since_1970(metadata.modified())) && is_past(status_changed(metadata))
}
