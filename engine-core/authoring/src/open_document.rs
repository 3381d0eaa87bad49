//! A document being edited: its history, its open gesture and its file.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use engine_core::assets::{AssetId, AssetKind, Catalog};
use engine_core::document::{Document, Format, Loaded, RecordId};
use engine_core::font::FontData;
use engine_core::{Diagnostic, text};
use rustc_hash::FxHashSet;

use crate::font::generated::{Generated, PageFile};
use crate::transaction::Originals;
use crate::{EditError, History, Transaction, safe_write};

/// A transaction held open across frames.
struct Gesture {
    label: String,
    originals: Originals,
}

/// What the file held when it was last read or written.
#[derive(Clone, Debug)]
pub struct Saved {
    path: PathBuf,
    hash: u64,
    state: u64,
}

pub struct OpenDocument {
    document: Document,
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
    pub fn untitled(document: Document) -> Self {
        let changed = document.ids().collect();
        let history = History::default();
        Self {
            document,
            history,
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
        !self.is_saved_at(self.history.position())
    }

    /// Goes up with every change, so that views know when to look again.
    pub fn revision(&self) -> u64 {
        self.revision
    }

    /// The records touched since the last call, for caches to catch up with.
    pub fn take_changes(&mut self) -> Vec<RecordId> {
        std::mem::take(&mut self.changed).into_iter().collect()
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
        let result = edit(&mut Transaction { document: &mut self.document, originals: &mut originals });
        self.changed.extend(originals.keys());
        self.revision += 1;
        self.gesture = Some(Gesture { label: label.to_owned(), originals });
        if result.is_err() {
            self.cancel_gesture();
        }
        result
    }

    pub fn has_gesture(&self) -> bool {
        self.gesture.is_some()
    }

    pub fn commit_gesture(&mut self) {
        if let Some(Gesture { label, originals }) = self.gesture.take() {
            self.history.record(label, originals, &self.document);
        }
    }

    pub fn cancel_gesture(&mut self) {
        for (id, record) in self.gesture.take().into_iter().flat_map(|gesture| gesture.originals) {
            self.document.replace(id, record);
            self.changed.insert(id);
            self.revision += 1;
        }
    }

    /// Undoes or redoes until `position` steps are in effect. Returns the records that came back.
    pub fn go_to(&mut self, position: usize) -> Vec<RecordId> {
        self.cancel_gesture();
        self.revision += 1;
        let mut returned = Vec::new();
        self.history.go_to(position, &mut self.document, |id, was_absent| {
            self.changed.insert(id);
            returned.extend(was_absent.then_some(id));
        });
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
        self.saved.iter_mut().for_each(|saved| saved.path.clone_from(&path));
    }

    /// Becomes what its file holds now, as one undo step. Returns the file's problems.
    pub fn take_in(&mut self, Loaded { document, problems, is_newer, hash }: Loaded) -> Vec<Diagnostic> {
        self.commit_gesture();
        let differing =
            document.ids().chain(self.document.ids()).filter(|id| document.record(*id) != self.document.record(*id));
        let originals: Originals = differing.map(|id| (id, self.document.record(id).cloned())).collect();
        let old = std::mem::replace(&mut self.document, document);
        self.learn_asset_paths(&old);
        self.changed.extend(originals.keys());
        self.history.record("Change on disk".to_owned(), originals, &self.document);
        let state = self.history.state_at(self.history.position());
        self.saved.iter_mut().for_each(|saved| (saved.hash, saved.state) = (hash, state));
        (self.is_read_only, self.revision) = (is_newer, self.revision + 1);
        problems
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

    /// A snapshot to write, on any thread. Hand its result to [`Self::finish_save`].
    pub fn prepare_save(&mut self, path: &Path, catalog: &Catalog) -> SaveJob {
        self.commit_gesture();
        self.document.asset_paths.extend(catalog.entries().map(|entry| (entry.id, entry.path.clone())));
        let pages = if self.format().kind() == AssetKind::Font { self.page_files(path, catalog) } else { Vec::new() };
        SaveJob {
            pages,
            document: self.document.clone(),
            path: path.to_owned(),
            state: self.history.state_at(self.history.position()),
            known: self.saved.clone().filter(|saved| saved.path == path),
            is_read_only: self.is_read_only,
        }
    }

    fn page_files(&mut self, path: &Path, catalog: &Catalog) -> Vec<PageFile> {
        if self.has_been_saved() && self.path() != Some(path) {
            // A copy must not write over the pages of its original.
            let generated = self.generated.clone();
            let renew = |data: &mut FontData| {
                data.font
                    .pages
                    .iter_mut()
                    .filter(|it| generated.holds(it))
                    .for_each(|it| it.image = AssetId::random().into())
            };
            _ = self.transact("Give the copy its own pages", |tx| crate::font::edit(tx, renew));
        }
        let files = self.generated.files(&FontData::of(self), path, catalog);
        self.document.asset_paths.extend(files.iter().filter_map(|it| Some((it.id, catalog.relative(&it.file)?))));
        files
    }

    pub fn finish_save(&mut self, saved: Saved) {
        (self.saved, self.is_orphaned, self.origin) = (Some(saved), false, None);
    }

    pub fn save(&mut self, path: &Path, catalog: &Catalog) -> Result<(), SaveError> {
        self.prepare_save(path, catalog).run().map(|saved| self.finish_save(saved))
    }
}

#[derive(Debug, thiserror::Error)]
pub enum SaveError {
    #[error("{}: another program changed the file since it was opened", .0.display())]
    ChangedOnDisk(PathBuf),
    #[error(transparent)]
    Failed(#[from] Diagnostic),
}

pub struct SaveJob {
    pages: Vec<PageFile>,
    document: Document,
    path: PathBuf,
    state: u64,
    known: Option<Saved>,
    is_read_only: bool,
}

impl SaveJob {
    /// Replaces the file whatever it holds now.
    #[must_use]
    pub fn overwriting(self) -> Self {
        Self { known: None, ..self }
    }

    /// Never replaces a change it has not seen, and never rewrites an unchanged file.
    pub fn run(self) -> Result<Saved, SaveError> {
        if let Some(known) = self.known
            && let Ok(bytes) = std::fs::read(&self.path)
        {
            if text::content_hash(&bytes) != known.hash {
                return Err(SaveError::ChangedOnDisk(self.path));
            }
            if known.state == self.state {
                return Ok(known);
            }
        }
        if self.is_read_only {
            return Err(Diagnostic::error(self.path, "it is from a newer Quintet, so saving could lose data").into());
        }
        self.pages.iter().try_for_each(PageFile::write)?;
        let text = self.document.to_ron();
        safe_write::replace(&self.path, text.as_bytes())?;
        Ok(Saved { path: self.path, hash: text::content_hash(text.as_bytes()), state: self.state })
    }
}
