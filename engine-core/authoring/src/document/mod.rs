//! A document being edited: its history, its open gesture and its file.

mod file_steps;
mod history;
mod pages;
pub mod recovery;
mod saving;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use engine_core::Diagnostic;
use engine_core::assets::AssetId;
use engine_core::document::{Document, Format, Loaded, Record, RecordId};
use engine_core::level::{Instances, Prefab, ResolvedLevel};
use rustc_hash::FxHashSet;

pub use self::history::{FileChange, History};
pub use self::pages::Generated;
use self::recovery::Journal;
pub use self::saving::{SaveError, SaveJob};
use crate::edit::{EditError, Originals, Transaction, overrides};

/// A transaction held open across frames.
struct Gesture {
    label: String,
    originals: Originals,
    /// It only shows what a click would do, so it is never committed.
    is_preview: bool,
}

/// What the file held when it was last read or written.
#[derive(Clone, Debug)]
pub struct Saved {
    path: PathBuf,
    hash: u64,
    state: u64,
}

/// A document in an editor. It is read as a [`Document`], and changed only through a [`Transaction`].
pub struct OpenDocument {
    /// With the entities that its prefabs supply.
    document: Document,
    /// What the file held when it was last read or written.
    pub(crate) base: Document,
    instances: Instances,
    /// The levels that it may not place, since they would then contain themselves.
    pub containers: FxHashSet<AssetId>,
    pub(crate) journal: Journal,
    history: History,
    gesture: Option<Gesture>,
    changed: FxHashSet<RecordId>,
    revision: u64,
    saved: Option<Saved>,
    is_read_only: bool,
    /// Its file is gone, so this is the only copy.
    pub is_orphaned: bool,
    pub generated: Generated,
    /// The file that it was begun from, which names it until it is saved.
    pub origin: Option<PathBuf>,
}

impl std::ops::Deref for OpenDocument {
    type Target = Document;

    fn deref(&self) -> &Document {
        &self.document
    }
}

impl OpenDocument {
    /// A document with no file yet. Its first change set holds everything in it.
    pub fn untitled(mut document: Document) -> Self {
        let changed = FxHashSet::from_iter(document.ids());
        let mut instances = Instances::default();
        let placed = document
            .sorted()
            .into_iter()
            .filter(|(_, record)| record.has::<Prefab>())
            .map(|(id, _)| id)
            .collect::<Vec<_>>();
        instances.update(&mut document, placed);
        Self {
            base: document.clone(),
            document,
            instances,
            containers: FxHashSet::default(),
            journal: Journal::default(),
            history: History::default(),
            gesture: None,
            changed,
            revision: 0,
            saved: None,
            is_read_only: false,
            is_orphaned: false,
            generated: Generated::default(),
            origin: None,
        }
    }

    /// A document that is to be saved at `path`, where there is no file yet.
    pub fn begun(path: PathBuf, document: Document) -> Self {
        Self { saved: Some(Saved { path, hash: 0, state: 0 }), ..Self::untitled(document) }
    }

    /// Whether it has ever been in a file.
    pub fn has_been_saved(&self) -> bool {
        self.saved.as_ref().is_some_and(|saved| saved.hash != 0)
    }

    pub fn open(path: &Path, format: &Arc<Format>) -> Result<(Self, Vec<Diagnostic>), Diagnostic> {
        let Loaded { document, problems, is_newer, hash } = Document::read(path, format)?;
        let saved = Some(Saved { path: path.to_owned(), hash, state: 0 });
        Ok((Self { saved, is_read_only: is_newer, ..Self::untitled(document) }, problems))
    }

    pub fn path(&self) -> Option<&Path> {
        self.saved.as_ref().map(|saved| saved.path.as_path())
    }

    pub fn history(&self) -> &History {
        &self.history
    }

    pub fn is_read_only(&self) -> bool {
        self.is_read_only
    }

    /// Whether the file holds the state after `position` steps.
    pub fn is_saved_at(&self, position: usize) -> bool {
        !self.is_orphaned && self.history.state_at(position) == self.saved.as_ref().map_or(0, |saved| saved.state)
    }

    pub fn is_dirty(&self) -> bool {
        self.is_orphaned || self.has_unsaved_edits()
    }

    /// Whether it differs from its last save, even if that file is gone.
    pub fn has_unsaved_edits(&self) -> bool {
        self.history.state_at(self.history.position()) != self.saved.as_ref().map_or(0, |saved| saved.state)
    }

    /// Goes up with every change, so that views know when to look again.
    pub fn revision(&self) -> u64 {
        self.revision
    }

    /// The records touched since the last call, for caches to catch up with.
    pub fn take_changes(&mut self) -> Vec<RecordId> {
        let mut changed = Vec::from_iter(std::mem::take(&mut self.changed));
        changed.sort_unstable_by_key(|id| id.0.as_u128());
        changed
    }

    /// Makes the next change set hold everything, for caches that start afresh.
    pub fn touch_all(&mut self) {
        self.changed.extend(self.document.ids());
    }

    /// Makes one undo step, or none if `edit` fails or changes nothing.
    pub fn transact<R>(
        &mut self,
        label: &str,
        edit: impl FnOnce(&mut Transaction) -> Result<R, EditError>,
    ) -> Result<R, EditError> {
        self.commit_gesture();
        let result = self.gesture(label, edit);
        self.commit_gesture();
        result
    }

    /// Makes changes that follow from the last step in effect part of that step. The steps to redo stay.
    pub(crate) fn amend(&mut self, changes: Vec<(RecordId, Option<Record>)>) {
        self.commit_gesture();
        let originals: Originals = changes.into_iter().map(|(id, new)| (id, self.document.replace(id, new))).collect();
        if !originals.is_empty() {
            self.touch(originals.keys().copied());
            self.history.amend(&originals);
        }
    }

    /// Starts a gesture or replaces its effect. `edit` always starts from the values before the gesture.
    pub fn gesture<R>(
        &mut self,
        label: &str,
        edit: impl FnOnce(&mut Transaction) -> Result<R, EditError>,
    ) -> Result<R, EditError> {
        if self.is_read_only {
            return Err("This file is from a newer Quintet, so it cannot be changed".into());
        }
        self.cancel_gesture();
        let mut originals = Originals::default();
        let mut tx =
            Transaction { document: &mut self.document, originals: &mut originals, instances: &self.instances };
        let result = edit(&mut tx);
        let absorbed = overrides::absorb(&mut tx, &self.containers);
        let result = result.and_then(|result| absorbed.map(|()| result));
        self.touch(originals.keys().copied());
        self.gesture = Some(Gesture { label: label.to_owned(), originals, is_preview: false });
        if result.is_err() {
            self.cancel_gesture();
        }
        result
    }

    /// As [`Self::gesture`], but whatever happens next takes it back.
    pub fn preview(&mut self, edit: impl FnOnce(&mut Transaction) -> Result<(), EditError>) -> Result<(), EditError> {
        self.gesture("", edit)?;
        if let Some(gesture) = &mut self.gesture {
            gesture.is_preview = true;
        }
        Ok(())
    }

    pub fn has_gesture(&self) -> bool {
        self.gesture.as_ref().is_some_and(|gesture| !gesture.is_preview)
    }

    pub fn has_preview(&self) -> bool {
        self.gesture.is_some() && !self.has_gesture()
    }

    /// Whether a record is there only because the preview added it.
    pub fn is_only_previewed(&self, id: RecordId) -> bool {
        self.document.record(id).is_some() && self.settled(id).is_none()
    }

    pub fn commit_gesture(&mut self) {
        match self.gesture.take_if(|gesture| !gesture.is_preview) {
            Some(Gesture { label, originals, .. }) => self.history.record(label, originals, &self.document),
            None => self.cancel_gesture(),
        }
    }

    pub fn cancel_gesture(&mut self) {
        if let Some(Gesture { originals, .. }) = self.gesture.take() {
            let ids: Vec<_> = originals.keys().copied().collect();
            for (id, record) in originals {
                self.document.replace(id, record);
            }
            self.touch(ids.into_iter());
        }
    }

    /// Notes that the document's own records have changed, and fills its prefab instances again.
    fn touch(&mut self, ids: impl Iterator<Item = RecordId> + Clone) {
        self.journal.note(ids.clone());
        self.changed.extend(self.instances.update(&mut self.document, ids.clone()).into_iter().chain(ids));
        self.revision += 1;
    }

    /// A record as it is, not counting a preview.
    pub(crate) fn settled(&self, id: RecordId) -> Option<&Record> {
        let previewed =
            self.gesture.as_ref().filter(|gesture| gesture.is_preview).and_then(|gesture| gesture.originals.get(&id));
        previewed.map_or(self.document.record(id), Option::as_ref)
    }

    /// Takes `base` for what the file holds, and starts the journal again with the records that differ from it.
    pub(crate) fn rebase(&mut self, base: Document) {
        self.base = base;
        let own = self.document.records().filter(|(_, record)| record.instance().is_none()).map(|(id, _)| id);
        self.journal
            .restart(own.chain(self.base.ids()).filter(|id| self.base.record(*id) != self.document.record(*id)));
    }

    pub fn instances(&self) -> &Instances {
        &self.instances
    }

    /// Gives the instances of a prefab their entities, or with `None` leaves them empty.
    pub fn set_prefab(&mut self, asset: AssetId, prefab: Option<Arc<ResolvedLevel>>) {
        if let Some(prefab) = &prefab {
            self.learn_asset_paths(&prefab.document);
        }
        let changed = self.instances.set_prefab(&mut self.document, asset, prefab);
        if !changed.is_empty() {
            self.revision += 1;
        }
        self.changed.extend(changed);
    }

    /// Reads its records, and those in its history, again as `format` would.
    pub fn set_format(&mut self, format: Arc<Format>) {
        let old = self.format().clone();
        if old != format {
            self.migrate(format.clone(), format.retyping(&old));
        }
    }

    /// Changes the format and every record to suit it. This is no undo step: it is as if they had always been so.
    pub fn migrate(&mut self, format: Arc<Format>, change: impl Fn(&Record) -> Record) {
        self.commit_gesture();
        self.history.map_records(&change);
        for document in [&mut self.document, &mut self.base] {
            document.map_records(&change);
            document.assume_format(format.clone());
        }
        self.rebase(self.base.clone());
        let ids: Vec<_> = self.document.ids().collect();
        self.changed.extend(self.instances.update(&mut self.document, ids.iter().copied()).into_iter().chain(ids));
        self.revision += 1;
    }

    /// Undoes or redoes the records until `position` steps are in effect. Returns the records that came back.
    pub fn go_to(&mut self, position: usize) -> Vec<RecordId> {
        self.cancel_gesture();
        let mut touched = Vec::new();
        let mut returned = Vec::new();
        self.history.go_to(position, &mut self.document, |id, was_absent| {
            touched.push(id);
            if was_absent {
                returned.push(id);
            }
        });
        self.touch(touched.into_iter());
        returned.retain(|id| self.document.record(*id).is_some());
        returned
    }

    pub fn undo(&mut self) -> Vec<RecordId> {
        self.go_to(self.history.position().saturating_sub(1))
    }

    pub fn redo(&mut self) -> Vec<RecordId> {
        self.go_to(self.history.position() + 1)
    }

    /// The hash of the bytes last read or written.
    pub fn file_hash(&self) -> Option<u64> {
        self.saved.as_ref().map(|saved| saved.hash)
    }

    /// Its file has moved.
    pub fn follow(&mut self, path: PathBuf) {
        if let Some(saved) = &mut self.saved {
            saved.path = path;
        }
    }

    /// Keeps the paths of assets that came from elsewhere, to name them if they are missing here.
    pub fn learn_asset_paths(&mut self, other: &Document) {
        for (id, path) in &other.asset_paths {
            self.document.asset_paths.entry(*id).or_insert_with(|| path.clone());
        }
    }

    pub fn learn_asset_path(&mut self, id: AssetId, path: &str) {
        self.document.asset_paths.insert(id, path.to_owned());
    }
}
