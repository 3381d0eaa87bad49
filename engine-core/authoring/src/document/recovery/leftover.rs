//! Finds the journals that crashed programs left, and merges their work into a document.

use std::io::Read;
use std::path::{Path, PathBuf};

use base64::prelude::{BASE64_STANDARD, Engine};
use engine_core::Diagnostic;
use engine_core::assets::AssetKind;
use engine_core::document::Document;
use rustc_hash::FxHashSet;

use super::held::Held;
use super::{Entry, RECOVERED, Subject, ending};
use crate::{OpenDocument, merge};

/// A journal that no running program holds. No other program can take it while this exists.
pub struct Leftover {
    pub subject: Subject,
    held: Held,
    entries: Vec<Entry>,
}

impl Leftover {
    fn read(path: PathBuf) -> std::io::Result<Option<Self>> {
        let Some(held) = Held::take(path)? else { return Ok(None) };
        let mut bytes = Vec::new();
        (&*held.file).read_to_end(&mut bytes)?;
        // The last line may have been cut off.
        let entries: Vec<Entry> =
            bytes.split(|byte| *byte == b'\n').map_while(|line| serde_json::from_slice(line).ok()).collect();
        let subject = |entry: &Entry| if let Entry::Subject(subject) = entry { Some(subject.clone()) } else { None };
        Ok(entries.iter().rev().find_map(subject).map(|subject| Self { subject, held, entries }))
    }

    fn has_records(&self) -> bool {
        self.entries.iter().any(|entry| matches!(entry, Entry::Records { .. }))
    }
}

/// The oldest first. Those that hold nothing, or whose place another has taken, are removed.
pub fn leftovers(folder: &Path, kind: AssetKind) -> Vec<Leftover> {
    survey(folder, kind).0
}

/// The [`leftovers`], and a problem for each journal that cannot be read.
pub fn survey(folder: &Path, kind: AssetKind) -> (Vec<Leftover>, Vec<Diagnostic>) {
    let files = std::fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
    let mut files: Vec<_> = files.filter(|file| file.to_string_lossy().ends_with(&ending(kind))).collect();
    files.sort_by_cached_key(|file| file.metadata().and_then(|it| it.modified()).ok());
    let mut all = Vec::new();
    let mut problems = Vec::new();
    for file in files {
        match Leftover::read(file.clone()) {
            Ok(leftover) => all.extend(leftover),
            Err(error) => problems.push(Diagnostic::io(&file, "recover the unsaved work in it")(error)),
        }
    }
    let entries = all.iter().filter(|leftover| leftover.has_records()).flat_map(|leftover| &leftover.entries);
    let replaced: FxHashSet<_> =
        entries.flat_map(|entry| if let Entry::Replaces(names) = entry { names.clone() } else { Vec::new() }).collect();
    for spent in all.extract_if(.., |leftover| !leftover.has_records() || replaced.contains(&leftover.held.name())) {
        spent.held.remove();
    }
    (all, problems)
}

impl OpenDocument {
    /// Merges a crashed program's unsaved work in, as one undo step. Returns whether the file lacked any of it.
    pub fn recover(&mut self, Leftover { subject, held, entries }: Leftover) -> bool {
        let copy = if self.has_been_saved() { None } else { held.read_copy(self.format()) };
        let recovered = match copy {
            Some(copy) => {
                let [was, ours] = self.replay(entries, Some(&copy), &held.path);
                merge::merge(&was, &ours, &copy).0
            }
            None if self.has_been_saved() => {
                let [was, ours] = self.replay(entries, Some(&self.base.clone()), &held.path);
                merge::merge(&was, &ours, &self.stored()).0
            }
            None => {
                let [_, ours] = self.replay(entries, None, &held.path);
                ours
            }
        };
        self.commit_gesture();
        let steps = self.history().position();
        self.turn_into(RECOVERED, recovered);
        self.journal.place = held.path.parent().map(|folder| (folder.to_owned(), subject));
        self.journal.superseded.push(held);
        self.rebase(self.base.clone());
        self.history().position() > steps
    }

    /// The document as the crashed program had read it, and as it had edited it. `file` gives the records that it left alone.
    fn replay(&mut self, entries: Vec<Entry>, file: Option<&Document>, journal: &Path) -> [Document; 2] {
        let blank = Document::new(self.format().clone());
        let on_disk = file.unwrap_or(&blank);
        let mut was = on_disk.clone();
        let mut ours = on_disk.clone();
        let mut saved = FxHashSet::default();
        for entry in entries {
            match entry {
                Entry::Records { ids, base, now } => {
                    let read = |text: &str| Document::parse(text.as_bytes(), journal, self.format());
                    let Ok(base) = read(&base).map(|it| it.document) else { continue };
                    let Ok(now) = read(&now).map(|it| it.document) else { continue };
                    for id in ids {
                        // A record that the file has as it once was here was saved then, and is no one else's change.
                        if now.record(id) == on_disk.record(id) {
                            saved.insert(id);
                        }
                        was.replace(id, if saved.contains(&id) { on_disk } else { &base }.record(id).cloned());
                        ours.replace(id, now.record(id).cloned());
                    }
                    if file.is_none() {
                        ours.merge_margins(&blank, &now);
                    }
                    ours.asset_paths.extend(now.asset_paths);
                }
                Entry::Page(text) => {
                    if let Ok(bytes) = BASE64_STANDARD.decode(text) {
                        self.generated.keep(&bytes);
                    }
                }
                Entry::Subject(_) | Entry::Replaces(_) => {}
            }
        }
        [was, ours]
    }
}
