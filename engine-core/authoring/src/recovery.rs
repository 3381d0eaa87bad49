//! Keeps unsaved work in a journal outside the project, so that it outlives a crash.
//!
//! A journal only grows. Each entry holds the records that changed since the last one, both as the file has them and as
//! they are now, so its cost follows the edit, and it can be merged into a file that has changed since. The program that
//! writes a journal holds a lock on it; one that nobody holds was left by a crash.

use std::fs::File;
use std::io::{Read, Write};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Sender};
use std::thread::JoinHandle;

use base64::prelude::{BASE64_STANDARD, Engine};
use engine_core::Diagnostic;
use engine_core::assets::{AssetId, AssetKind};
use engine_core::document::{Document, RecordId};
use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use crate::{OpenDocument, merge};

/// What the undo step is called.
pub const RECOVERED: &str = "Recover unsaved work";

/// Which document a journal is for.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Subject {
    pub kind: AssetKind,
    pub path: Option<PathBuf>,
    pub asset: Option<AssetId>,
    pub project: Option<PathBuf>,
}

#[derive(Serialize, Deserialize)]
enum Entry {
    Subject(Subject),
    Records {
        ids: Vec<RecordId>,
        base: String,
        now: String,
    },
    /// A generated page, in Base64.
    Page(String),
}

type Pending = Box<dyn FnOnce() -> Entry + Send>;

struct Writer {
    file: PathBuf,
    subject: Subject,
    entries: Sender<Pending>,
    thread: JoinHandle<std::io::Result<()>>,
    pages: FxHashSet<String>,
}

#[derive(Default)]
pub(crate) struct Journal {
    unwritten: FxHashSet<RecordId>,
    /// The file has changed, so the entries so far no longer fit it.
    is_stale: bool,
    writer: Option<Writer>,
    /// Journals that the present one takes the place of.
    superseded: Vec<(PathBuf, Option<File>)>,
}

impl Journal {
    pub fn note(&mut self, ids: impl Iterator<Item = RecordId>) {
        self.unwritten.extend(ids);
    }

    pub fn restart(&mut self, unsaved: impl Iterator<Item = RecordId>) {
        (self.unwritten, self.is_stale) = (unsaved.collect(), true);
    }

    /// Waits for the writing to end.
    fn close(&mut self) -> std::io::Result<()> {
        let Some(Writer { file, entries, thread, .. }) = self.writer.take() else { return Ok(()) };
        drop(entries);
        self.superseded.push((file, None));
        thread.join().unwrap_or(Ok(()))
    }

    fn remove_superseded(superseded: Vec<(PathBuf, Option<File>)>) {
        for (file, lock) in superseded {
            drop(lock);
            _ = std::fs::remove_file(file);
        }
    }
}

/// A document that is closed on purpose needs no journal. One that a panic drops does.
impl Drop for Journal {
    fn drop(&mut self) {
        _ = self.close();
        if !std::thread::panicking() {
            Self::remove_superseded(std::mem::take(&mut self.superseded));
        }
    }
}

fn start(folder: &Path, subject: Subject, mut superseded: Vec<(PathBuf, Option<File>)>) -> Writer {
    let (file, (entries, inbox)) = (folder.join(format!("{}.journal", RecordId::random())), mpsc::channel::<Pending>());
    let (path, first) = (file.clone(), Entry::Subject(subject.clone()));
    let thread = std::thread::spawn(move || {
        path.parent().map(std::fs::create_dir_all).transpose()?;
        let mut file = File::create_new(path)?;
        _ = file.lock();
        for entry in [first].into_iter().chain(inbox.iter().map(|make| make())) {
            file.write_all(&[serde_json::to_vec(&entry)?, vec![b'\n']].concat())?;
            if let Entry::Records { .. } = entry {
                file.sync_data()?;
                Journal::remove_superseded(std::mem::take(&mut superseded));
            }
        }
        Journal::remove_superseded(superseded);
        Ok(())
    });
    Writer { file, subject, entries, thread, pages: FxHashSet::default() }
}

impl OpenDocument {
    /// Whether [`Self::write_journal`] has anything to do.
    pub fn needs_journal(&self) -> bool {
        !self.journal.unwritten.is_empty() || self.journal.is_stale
    }

    /// Hands what has changed to the journal's thread, or removes the journal if nothing is unsaved.
    pub fn write_journal(&mut self, folder: &Path, subject: Subject) -> Result<(), Diagnostic> {
        let has_failed = self.journal.writer.as_ref().is_some_and(|writer| writer.thread.is_finished());
        let is_clean = !self.is_dirty() && !self.has_gesture();
        if std::mem::take(&mut self.journal.is_stale) || is_clean || has_failed {
            let closed = self.journal.close();
            if has_failed && !is_clean {
                let own = self.records().filter(|(_, record)| record.instance().is_none()).map(|(id, _)| id);
                self.journal.unwritten =
                    own.chain(self.base.ids()).filter(|id| self.base.record(*id) != self.record(*id)).collect();
                return closed.map_err(Diagnostic::io(folder, "keep unsaved work safe from a crash"));
            }
        }
        let mut ids: Vec<_> = self.journal.unwritten.drain().collect();
        if is_clean {
            Journal::remove_superseded(std::mem::take(&mut self.journal.superseded));
            return Ok(());
        } else if self.journal.writer.is_none() && !self.has_been_saved() {
            ids.extend(self.base.ids());
        }
        let [mut base, mut now] = [(); 2].map(|()| Document::new(self.format().clone()));
        for id in &ids {
            base.replace(*id, self.base.record(*id).cloned());
            now.replace(*id, self.settled(*id).cloned());
        }
        now.asset_paths =
            now.used_assets().into_iter().filter_map(|id| Some((id, self.asset_paths.get(&id)?.clone()))).collect();
        let Journal { writer, superseded, .. } = &mut self.journal;
        let writer = writer.get_or_insert_with(|| start(folder, subject.clone(), std::mem::take(superseded)));
        if std::mem::replace(&mut writer.subject, subject.clone()) != subject {
            _ = writer.entries.send(Box::new(|| Entry::Subject(subject)));
        }
        for (_, bytes) in self.generated.iter().filter(|(digest, _)| writer.pages.insert(digest.to_string())) {
            let bytes = bytes.clone();
            _ = writer.entries.send(Box::new(move || Entry::Page(BASE64_STANDARD.encode(bytes))));
        }
        _ = writer.entries.send(Box::new(move || Entry::Records { ids, base: base.to_ron(), now: now.to_ron() }));
        Ok(())
    }

    /// Leaves the journal behind, as a crash would.
    pub fn abandon_journal(&mut self) {
        _ = self.journal.close();
        self.journal.superseded.clear();
    }

    /// Merges a crashed program's unsaved work in, as one undo step. Returns how many conflicts there were.
    pub fn recover(&mut self, left: Leftover) -> usize {
        let (disk, mut conflicts) = (self.stored(), 0);
        // The journal of a document that was never saved holds all of it.
        let mut was = if self.has_been_saved() { self.base.clone() } else { Document::new(self.format().clone()) };
        let mut ours = was.clone();
        for entry in left.entries {
            match entry {
                Entry::Records { ids, base, now } => {
                    let read = |text: &str| {
                        Document::parse(text.as_bytes(), &left.file, self.format()).map(|loaded| loaded.document)
                    };
                    let (Ok(base), Ok(now)) = (read(&base), read(&now)) else { continue };
                    for id in ids {
                        was.replace(id, base.record(id).cloned());
                        ours.replace(id, now.record(id).cloned());
                    }
                    ours.asset_paths.extend(now.asset_paths);
                }
                Entry::Page(text) => {
                    BASE64_STANDARD.decode(text).into_iter().for_each(|bytes| self.generated.keep(&bytes))
                }
                Entry::Subject(_) => {}
            }
        }

        if self.has_been_saved() {
            let (merged, found) = merge::merge(&was, &ours, &disk);
            (ours, conflicts) = (merged, found.len());
        }
        self.turn_into(RECOVERED, ours);
        self.journal.superseded.push((left.file, Some(left.lock)));
        self.journal.is_stale = true;
        conflicts
    }
}

/// A journal that no running program holds. No other program can take it while this exists.
pub struct Leftover {
    pub subject: Subject,
    file: PathBuf,
    lock: File,
    entries: Vec<Entry>,
}

/// The oldest first.
pub fn leftovers(folder: &Path, kind: AssetKind) -> Vec<Leftover> {
    let read = |file: PathBuf| {
        let (mut lock, mut bytes) = (File::open(&file).ok().filter(|lock| lock.try_lock().is_ok())?, Vec::new());
        lock.read_to_end(&mut bytes).ok()?;
        // The last line may have been cut off.
        let entries: Vec<Entry> =
            bytes.split(|byte| *byte == b'\n').map_while(|line| serde_json::from_slice(line).ok()).collect();
        let subject = entries
            .iter()
            .rev()
            .find_map(|entry| if let Entry::Subject(subject) = entry { Some(subject.clone()) } else { None })?;
        (subject.kind == kind).then_some(Leftover { subject, file, lock, entries })
    };
    let mut files: Vec<_> =
        std::fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path()).collect();
    files.sort_by_cached_key(|file| file.metadata().and_then(|it| it.modified()).ok());
    files.into_iter().filter_map(read).collect()
}
