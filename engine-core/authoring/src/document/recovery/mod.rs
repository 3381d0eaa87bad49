//! Keeps unsaved work in a journal outside the project, so that it outlives a crash.
//!
//! A journal only grows. Each entry holds the records that changed since the last one, both as the file has them and as
//! they are now, so its cost follows the edit, and it can be merged into a file that has changed since. The program that
//! writes a journal holds a lock on it; one that nobody holds was left by a crash.
//!
//! A journal begins by copying the document's file, which is read only if that file is gone when the work is recovered.

mod held;
mod leftover;

use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread::JoinHandle;

use base64::prelude::{BASE64_STANDARD, Engine};
use engine_core::assets::{AssetId, AssetKind};
use engine_core::document::{Document, RecordId};
use engine_core::{Diagnostic, safe_write};
use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use self::held::Held;
pub use self::leftover::{Leftover, leftovers, survey};
use crate::OpenDocument;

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
    /// The names of the journals that this one takes the place of, once it holds records.
    Replaces(Vec<String>),
    Records {
        ids: Vec<RecordId>,
        base: String,
        now: String,
    },
    /// A generated page, in Base64.
    Page(String),
}

/// Work for the journal's thread, which gives what to write.
type Pending = Box<dyn FnOnce() -> Option<Entry> + Send>;

struct Writer {
    held: Held,
    entries: Sender<Pending>,
    /// It gives back the journals that it failed to take the place of.
    thread: JoinHandle<(Vec<Held>, std::io::Result<()>)>,
    pages: FxHashSet<String>,
}

#[derive(Default)]
pub(crate) struct Journal {
    unwritten: FxHashSet<RecordId>,
    /// The file has changed, so the entries so far no longer fit it.
    is_stale: bool,
    was_orphaned: bool,
    /// A save has begun, so what the file holds is not known until that has finished.
    is_saving: bool,
    /// The folder and the subject that it was last written with.
    place: Option<(PathBuf, Subject)>,
    writer: Option<Writer>,
    /// Journals that the next one takes the place of.
    superseded: Vec<Held>,
}

impl Journal {
    pub fn note(&mut self, ids: impl Iterator<Item = RecordId>) {
        self.unwritten.extend(ids);
    }

    pub fn restart(&mut self, unsaved: impl Iterator<Item = RecordId>) {
        self.unwritten = unsaved.collect();
        self.is_stale = true;
        self.is_saving = false;
    }

    /// Waits for the writing to end.
    fn close(&mut self) -> std::io::Result<()> {
        let Some(Writer { held, entries, thread, .. }) = self.writer.take() else { return Ok(()) };
        drop(entries);
        let (earlier, result) = thread.join().unwrap_or((Vec::new(), Ok(())));
        self.superseded.extend(earlier.into_iter().chain([held]));
        result
    }

    /// `saved` is the file that holds the rest of the document.
    fn start(&mut self, folder: &Path, subject: &Subject, saved: Option<PathBuf>) -> std::io::Result<Writer> {
        std::fs::create_dir_all(folder)?;
        let held = Held::create(folder.join(format!("{}{}", RecordId::random(), ending(subject.kind))))?;
        let file = held.file.clone();
        let copy = held.copy_path();
        let mut earlier = std::mem::take(&mut self.superseded);
        let first = [Entry::Subject(subject.clone()), Entry::Replaces(earlier.iter().map(Held::name).collect())];
        let (entries, inbox) = mpsc::channel::<Pending>();
        let thread = std::thread::spawn(move || {
            // The edits matter more than the copy, so they are written even if it cannot be.
            if let Some(bytes) = saved.and_then(|saved| std::fs::read(saved).ok()) {
                _ = safe_write::create(&copy, &bytes);
            }
            let all = first.into_iter().chain(inbox.iter().filter_map(|make| make()));
            let result = append(&file, all, &mut earlier);
            (earlier, result)
        });
        Ok(Writer { held, entries, thread, pages: FxHashSet::default() })
    }
}

/// The `earlier` journals are removed once this one holds records.
fn append(
    mut file: &std::fs::File,
    entries: impl Iterator<Item = Entry>,
    earlier: &mut Vec<Held>,
) -> std::io::Result<()> {
    for entry in entries {
        file.write_all(&[serde_json::to_vec(&entry)?, vec![b'\n']].concat())?;
        if let Entry::Records { .. } = entry {
            safe_write::sync(file)?;
            remove_all(earlier);
        }
    }
    Ok(())
}

fn remove_all(journals: &mut Vec<Held>) {
    for journal in journals.drain(..) {
        journal.remove();
    }
}

/// A document that is closed on purpose needs no journal. One that a panic drops does.
impl Drop for Journal {
    fn drop(&mut self) {
        _ = self.close();
        if !std::thread::panicking() {
            remove_all(&mut self.superseded);
        }
    }
}

/// Each editor leaves the journals of the others alone, so that it never holds one just as its own editor looks.
fn ending(kind: AssetKind) -> String {
    format!(".{}.journal", kind.noun())
}

/// Waits until all that the journal had been handed is on the disk, or cannot be.
pub struct Written(Receiver<()>);

impl Written {
    pub fn wait(self) {
        _ = self.0.recv();
    }
}

impl OpenDocument {
    /// Whether [`Self::write_journal`] has anything to do.
    pub fn needs_journal(&self) -> bool {
        !self.journal.unwritten.is_empty() || self.journal.is_stale || self.journal.was_orphaned != self.is_orphaned
    }

    /// Hands what has changed to the journal's thread, or removes the journal if nothing is unsaved.
    pub fn write_journal(&mut self, folder: &Path, subject: Subject) -> Result<(), Diagnostic> {
        let result = self.hand_to_journal(folder, subject);
        if result.is_err() {
            self.rebase(self.base.clone());
        }
        result.map_err(Diagnostic::io(folder, "keep unsaved work safe from a crash"))
    }

    fn hand_to_journal(&mut self, folder: &Path, subject: Subject) -> std::io::Result<()> {
        let is_clean = !self.is_dirty() && !self.has_gesture() && !self.journal.is_saving;
        // On a disk with no locks, another program may have taken it for a leftover.
        if self.journal.writer.as_ref().is_some_and(|writer| !writer.held.path.exists()) {
            self.rebase(self.base.clone());
        }
        let journal = &mut self.journal;
        let has_failed = journal.writer.as_ref().is_some_and(|writer| writer.thread.is_finished());
        let is_newly_orphaned = self.is_orphaned && !journal.was_orphaned;
        journal.was_orphaned = self.is_orphaned;
        let last = journal.place.replace((folder.to_owned(), subject.clone()));
        if std::mem::take(&mut journal.is_stale) || is_clean || has_failed || is_newly_orphaned {
            let closed = journal.close();
            // With nothing unsaved, it does not matter that the journal could not be written.
            if !is_clean {
                closed?;
            }
        }
        if is_clean {
            journal.unwritten.clear();
            remove_all(&mut journal.superseded);
            return Ok(());
        }
        let entry = self.unwritten_records();
        let saved = self.path().map(Path::to_owned);
        let writer = match self.journal.writer.take() {
            Some(writer) => writer,
            None => self.journal.start(folder, &subject, saved)?,
        };
        let Writer { entries, pages, .. } = self.journal.writer.insert(writer);
        if last.is_some_and(|(_, last)| last != subject) {
            _ = entries.send(Box::new(|| Some(Entry::Subject(subject))));
        }
        for (_, bytes) in self.generated.iter().filter(|(digest, _)| pages.insert(digest.to_string())) {
            let bytes = bytes.clone();
            _ = entries.send(Box::new(move || Some(Entry::Page(BASE64_STANDARD.encode(bytes)))));
        }
        _ = entries.send(entry);
        Ok(())
    }

    fn unwritten_records(&mut self) -> Pending {
        let mut base = Document::new(self.format().clone());
        let mut now = Document::new(self.format().clone());
        let mut ids = std::mem::take(&mut self.journal.unwritten);
        // With no file to hold the rest, a journal starts with everything.
        if self.journal.writer.is_none() && (self.is_orphaned || !self.has_been_saved()) {
            ids.extend(self.ids().chain(self.base.ids()));
            now.merge_margins(&base, self);
        }
        for id in &ids {
            if self.has_been_saved() {
                base.replace(*id, self.base.record(*id).cloned());
            }
            now.replace(*id, self.settled(*id).cloned());
        }
        now.asset_paths =
            now.used_assets().into_iter().filter_map(|id| Some((id, self.asset_paths.get(&id)?.clone()))).collect();
        Box::new(move || Some(Entry::Records { ids: Vec::from_iter(ids), base: base.to_ron(), now: now.to_ron() }))
    }

    /// A save waits for the journal. A crash just after it would otherwise leave one that is older than the file.
    pub(crate) fn journal_before_save(&mut self) -> Written {
        let written = self.flush_journal();
        self.journal.is_saving = true;
        written
    }

    /// Brings a journal that has been begun up to date.
    pub fn flush_journal(&mut self) -> Written {
        if self.needs_journal()
            && let Some((folder, subject)) = self.journal.place.clone()
        {
            // It is tried again, and reported, with the next entry.
            _ = self.write_journal(&folder, subject);
        }
        let (signal, written) = mpsc::channel();
        if let Some(writer) = &self.journal.writer {
            _ = writer.entries.send(Box::new(move || {
                _ = signal.send(());
                None
            }));
        }
        Written(written)
    }

    /// Leaves the journal behind, as a crash would.
    pub fn abandon_journal(&mut self) {
        _ = self.journal.close();
        self.journal.superseded.clear();
    }
}
