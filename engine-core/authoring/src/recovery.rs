//! Keeps unsaved work in a journal outside the project, so that it outlives a crash.
//!
//! A journal only grows. Each entry holds the records that changed since the last one, both as the file has them and as
//! they are now, so its cost follows the edit, and it can be merged into a file that has changed since. The program that
//! writes a journal holds a lock on it; one that nobody holds was left by a crash.

use std::fs::File;
use std::io::{Read, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, Sender};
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

/// A journal's file, locked for as long as this exists.
struct Held {
    path: PathBuf,
    file: Arc<File>,
}

impl Held {
    fn name(&self) -> String {
        self.path.file_name().unwrap_or_default().to_string_lossy().into_owned()
    }

    fn remove(self) {
        _ = std::fs::remove_file(&self.path);
    }
}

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
        (self.unwritten, self.is_stale, self.is_saving) = (unsaved.collect(), true, false);
    }

    /// Waits for the writing to end.
    fn close(&mut self) -> std::io::Result<()> {
        let Some(Writer { held, entries, thread, .. }) = self.writer.take() else { return Ok(()) };
        drop(entries);
        let (earlier, result) = thread.join().unwrap_or((Vec::new(), Ok(())));
        self.superseded.extend(earlier.into_iter().chain([held]));
        result
    }

    fn start(&mut self, folder: &Path, subject: &Subject) -> std::io::Result<Writer> {
        std::fs::create_dir_all(folder)?;
        let path = folder.join(format!("{}{}", RecordId::random(), ending(subject.kind)));
        let held = Held { file: File::create_new(&path)?.into(), path };
        // Some network drives cannot lock, and a journal is better than none.
        _ = held.file.lock();
        let (file, mut earlier) = (held.file.clone(), std::mem::take(&mut self.superseded));
        let first = [Entry::Subject(subject.clone()), Entry::Replaces(earlier.iter().map(Held::name).collect())];
        let (entries, inbox) = mpsc::channel::<Pending>();
        let thread = std::thread::spawn(move || {
            let result = first.into_iter().chain(inbox.iter().filter_map(|make| make())).try_for_each(|entry| {
                (&*file).write_all(&[serde_json::to_vec(&entry)?, vec![b'\n']].concat())?;
                if let Entry::Records { .. } = entry {
                    file.sync_data()?;
                    earlier.drain(..).for_each(Held::remove);
                }
                Ok(())
            });
            (earlier, result)
        });
        Ok(Writer { held, entries, thread, pages: FxHashSet::default() })
    }
}

/// A document that is closed on purpose needs no journal. One that a panic drops does.
impl Drop for Journal {
    fn drop(&mut self) {
        _ = self.close();
        if !std::thread::panicking() {
            self.superseded.drain(..).for_each(Held::remove);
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
        let journal = &mut self.journal;
        let has_failed = journal.writer.as_ref().is_some_and(|writer| writer.thread.is_finished());
        let is_newly_orphaned = !std::mem::replace(&mut journal.was_orphaned, self.is_orphaned) && self.is_orphaned;
        let last = journal.place.replace((folder.to_owned(), subject.clone()));
        if std::mem::take(&mut journal.is_stale) || is_clean || has_failed || is_newly_orphaned {
            journal.close().or_else(|error| if is_clean { Ok(()) } else { Err(error) })?;
        }
        if is_clean {
            journal.unwritten.clear();
            journal.superseded.drain(..).for_each(Held::remove);
            return Ok(());
        }
        let entry = self.unwritten_records();
        let writer = self.journal.writer.take().map_or_else(|| self.journal.start(folder, &subject), Ok)?;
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
        let [mut base, mut now] = [(); 2].map(|()| Document::new(self.format().clone()));
        let mut ids = std::mem::take(&mut self.journal.unwritten);
        // With no file to hold the rest, a journal starts with everything.
        if self.journal.writer.is_none() && (self.is_orphaned || !self.has_been_saved()) {
            ids.extend(self.ids().chain(self.base.ids()));
            now.merge_margins(&base, self);
        }
        for id in &ids {
            base.replace(*id, self.base.record(*id).filter(|_| self.has_been_saved()).cloned());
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
        if let Some((folder, subject)) = self.journal.place.clone().filter(|_| self.needs_journal()) {
            // It is tried again, and reported, with the next entry.
            _ = self.write_journal(&folder, subject);
        }
        let (signal, written) = mpsc::channel();
        if let Some(writer) = &self.journal.writer {
            _ = writer.entries.send(Box::new(move || signal.send(()).ok().and(None)));
        }
        Written(written)
    }

    /// Leaves the journal behind, as a crash would.
    pub fn abandon_journal(&mut self) {
        _ = self.journal.close();
        self.journal.superseded.clear();
    }

    /// Merges a crashed program's unsaved work in, as one undo step. Returns whether the file lacked any of it.
    pub fn recover(&mut self, Leftover { subject, held, entries }: Leftover) -> bool {
        let (present, blank) = (self.stored(), Document::new(self.format().clone()));
        let mut was = if self.has_been_saved() { self.base.clone() } else { blank.clone() };
        let (mut ours, mut saved) = (was.clone(), FxHashSet::default());
        for entry in entries {
            match entry {
                Entry::Records { ids, base, now } => {
                    let read = |text: &str| Document::parse(text.as_bytes(), &held.path, self.format());
                    let (Ok(base), Ok(now)) = (read(&base).map(|it| it.document), read(&now).map(|it| it.document))
                    else {
                        continue;
                    };
                    for id in ids {
                        // A record that the file has as it once was here was saved then, and is no one else's change.
                        saved.extend((now.record(id) == self.base.record(id)).then_some(id));
                        was.replace(id, if saved.contains(&id) { &self.base } else { &base }.record(id).cloned());
                        ours.replace(id, now.record(id).cloned());
                    }
                    if !self.has_been_saved() {
                        ours.merge_margins(&blank, &now);
                    }
                    ours.asset_paths.extend(now.asset_paths);
                }
                Entry::Page(text) => {
                    BASE64_STANDARD.decode(text).into_iter().for_each(|bytes| self.generated.keep(&bytes))
                }
                Entry::Subject(_) | Entry::Replaces(_) => {}
            }
        }
        self.commit_gesture();
        let steps = self.history().position();
        self.turn_into(RECOVERED, if self.has_been_saved() { merge::merge(&was, &ours, &present).0 } else { ours });
        self.journal.place = held.path.parent().map(|folder| (folder.to_owned(), subject));
        self.journal.superseded.push(held);
        self.rebase(self.base.clone());
        self.history().position() > steps
    }
}

/// A journal that no running program holds. No other program can take it while this exists.
pub struct Leftover {
    pub subject: Subject,
    held: Held,
    entries: Vec<Entry>,
}

impl Leftover {
    fn read(path: PathBuf) -> Option<Self> {
        let (mut file, mut bytes) = (File::open(&path).ok()?, Vec::new());
        // Its last holder may have removed it just before letting go.
        file.try_lock().ok().filter(|()| path.exists())?;
        file.read_to_end(&mut bytes).ok()?;
        // The last line may have been cut off.
        let entries: Vec<Entry> =
            bytes.split(|byte| *byte == b'\n').map_while(|line| serde_json::from_slice(line).ok()).collect();
        let subject = |entry: &Entry| if let Entry::Subject(subject) = entry { Some(subject.clone()) } else { None };
        Some(Self { subject: entries.iter().rev().find_map(subject)?, held: Held { path, file: file.into() }, entries })
    }

    fn has_records(&self) -> bool {
        self.entries.iter().any(|entry| matches!(entry, Entry::Records { .. }))
    }
}

/// The oldest first. Those that hold nothing, or whose place another has taken, are removed.
pub fn leftovers(folder: &Path, kind: AssetKind) -> Vec<Leftover> {
    let files = std::fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
    let mut files: Vec<_> = files.filter(|file| file.to_string_lossy().ends_with(&ending(kind))).collect();
    files.sort_by_cached_key(|file| file.metadata().and_then(|it| it.modified()).ok());
    let mut all: Vec<_> = files.into_iter().filter_map(Leftover::read).collect();
    let entries = all.iter().filter(|it| it.has_records()).flat_map(|it| &it.entries);
    let replaced: FxHashSet<_> =
        entries.flat_map(|entry| if let Entry::Replaces(names) = entry { names.clone() } else { Vec::new() }).collect();
    all.extract_if(.., |it| !it.has_records() || replaced.contains(&it.held.name())).for_each(|it| it.held.remove());
    all
}
