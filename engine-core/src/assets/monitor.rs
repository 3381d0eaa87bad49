//! Finds which of a project's files have changed, on a thread of its own.
//!
//! Events from the system are only hints. Each leads to a comparison of every file's size and time, which is also made
//! now and then unprompted.

use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::time::{Duration, Instant, SystemTime};

use notify::Watcher as _;
use rustc_hash::FxHashMap;

use super::{entries_under, is_hidden, rescan_interval};
use crate::Diagnostic;

/// A save is several events. They are taken together once they have stopped for this long.
const LULL: Duration = Duration::from_millis(100);
/// Events that never stop, as from a log file, hold a comparison back for this long at most.
const LONGEST_WAIT: Duration = Duration::from_secs(1);

/// Each file's size and time. A link has those of its target.
type Stamps = FxHashMap<PathBuf, (u64, Option<SystemTime>)>;

/// Its thread ends when it is dropped.
pub(crate) struct Monitor {
    /// `None` where the system has no events to give.
    _events: Option<notify::RecommendedWatcher>,
    hints: Sender<Vec<PathBuf>>,
    changes: Receiver<Vec<PathBuf>>,
}

impl Monitor {
    pub fn start(root: &Path) -> Result<Self, Diagnostic> {
        let (hints, inbox) = mpsc::channel();
        let (outbox, changes) = mpsc::channel();
        let events = subscribe(root, hints.clone());
        let stamps = stamps_under(root);
        let folder = root.to_owned();
        std::thread::Builder::new()
            .spawn(move || follow(&folder, stamps, &inbox, &outbox))
            .map_err(Diagnostic::io(root, "follow its changes"))?;
        Ok(Self { _events: events, hints, changes })
    }

    /// Has the files compared soon.
    pub fn rescan(&self) {
        _ = self.hints.send(Vec::new());
    }

    /// The files that have come, gone or changed since the last call.
    pub fn changed_files(&self) -> impl Iterator<Item = PathBuf> {
        self.changes.try_iter().flatten()
    }
}

fn subscribe(root: &Path, hints: Sender<Vec<PathBuf>>) -> Option<notify::RecommendedWatcher> {
    let base = root.to_owned();
    let on_event = move |event: notify::Result<notify::Event>| {
        let Ok(mut event) = event else { return };
        event.paths.retain(|path| !path.strip_prefix(&base).is_ok_and(is_hidden));
        if !event.kind.is_access() && !event.paths.is_empty() {
            _ = hints.send(event.paths);
        }
    };
    let mut watcher = notify::recommended_watcher(on_event).ok()?;
    watcher.watch(root, notify::RecursiveMode::Recursive).ok()?;
    Some(watcher)
}

fn stamps_under(root: &Path) -> Stamps {
    let mut stamps = Stamps::default();
    for found in entries_under(root) {
        if let Ok(metadata) = found.entry.metadata()
            && metadata.is_file()
        {
            stamps.insert(found.entry.into_path(), (metadata.len(), metadata.modified().ok()));
        }
    }
    stamps
}

fn follow(root: &Path, mut stamps: Stamps, hints: &Receiver<Vec<PathBuf>>, changes: &Sender<Vec<PathBuf>>) {
    let mut cost = Duration::ZERO;
    // A file that an event names counts as changed even if a coarse clock hides that.
    while let Some(mut changed) = wait_for_hints(hints, rescan_interval(cost)) {
        let began = Instant::now();
        let mut old = std::mem::replace(&mut stamps, stamps_under(root));
        cost = began.elapsed();
        for (file, stamp) in &stamps {
            if old.remove(file) != Some(*stamp) {
                changed.push(file.clone());
            }
        }
        changed.extend(old.into_keys());
        if !changed.is_empty() && changes.send(changed).is_err() {
            return;
        }
    }
}

/// The paths of the next burst of hints, or none after `timeout`. `None` once the monitor is dropped.
fn wait_for_hints(hints: &Receiver<Vec<PathBuf>>, timeout: Duration) -> Option<Vec<PathBuf>> {
    let mut paths = match hints.recv_timeout(timeout) {
        Ok(paths) => paths,
        Err(RecvTimeoutError::Timeout) => return Some(Vec::new()),
        Err(RecvTimeoutError::Disconnected) => return None,
    };
    let began = Instant::now();
    while began.elapsed() < LONGEST_WAIT
        && let Ok(more) = hints.recv_timeout(LULL)
    {
        paths.extend(more);
    }
    Some(paths)
}
