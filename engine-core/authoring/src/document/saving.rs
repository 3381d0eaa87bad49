//! Writing a document to its file, and taking in what others have written there.

use std::path::{Path, PathBuf};

use engine_core::assets::{AssetId, AssetKind, Catalog};
use engine_core::document::{Document, Loaded};
use engine_core::font::{FontData, Page};
use engine_core::{Diagnostic, safe_write, text};

use super::pages::{PageFile, would_change_another_font};
use super::{OpenDocument, Saved};
use crate::edit::Originals;
use crate::merge;
use crate::paths::refuse_built_place;
use crate::recovery::Written;

/// The state of a file that holds none of the history's.
const NO_STATE: u64 = u64::MAX;

impl OpenDocument {
    /// Becomes `new`, which holds no supplied records, as one undo step.
    pub(crate) fn turn_into(&mut self, label: &str, mut new: Document) {
        self.commit_gesture();
        let own = self.document.records().filter(|(_, record)| record.instance().is_none()).map(|(id, _)| id);
        let differing = new.ids().chain(own).filter(|id| new.record(*id) != self.document.record(*id));
        let originals: Originals = differing.map(|id| (id, self.document.record(id).cloned())).collect();
        for (id, record) in self.document.records().filter(|(_, record)| record.instance().is_some()) {
            new.replace(id, Some(record.clone()));
        }
        let old = std::mem::replace(&mut self.document, new);
        self.learn_asset_paths(&old);
        self.touch(originals.keys().copied());
        self.history.record(label.to_owned(), originals, &self.document);
    }

    /// Merges what its file holds now into the unsaved work, as one undo step.
    /// Returns the file's problems, and how many conflicts there were.
    pub fn take_in(&mut self, Loaded { mut document, problems, is_newer, hash }: Loaded) -> (Vec<Diagnostic>, usize) {
        self.commit_gesture();
        document.set_format(self.format().clone());
        let (merged, conflicts) = merge::merge(&self.base, &self.document.stored(), &document);
        self.turn_into("Change on disk", merged);
        self.is_read_only = is_newer;
        self.note_file(document, hash);
        (problems, conflicts.len())
    }

    /// Notes that its file now holds `on_disk`. It counts as saved if its own records are the same.
    pub(super) fn note_file(&mut self, on_disk: Document, hash: u64) {
        let own = self.document.stored();
        let is_same = own.len() == on_disk.len()
            && own.records().all(|(id, record)| {
                on_disk.record(id).is_some_and(|theirs| self.format().differing_fields(record, theirs).is_empty())
            });
        let state = if is_same { self.history.state_at(self.history.position()) } else { NO_STATE };
        if let Some(saved) = &mut self.saved {
            saved.hash = hash;
            saved.state = state;
        }
        self.rebase(on_disk);
    }

    /// A snapshot to write, on any thread. Hand its result to [`Self::finish_save`].
    pub fn prepare_save(&mut self, path: &Path, catalog: &Catalog) -> SaveJob {
        self.commit_gesture();
        self.document.asset_paths.extend(catalog.entries().map(|entry| (entry.id, entry.path.clone())));
        self.document.asset_paths.extend(catalog.stand_ins().map(|(id, path)| (id, path.clone())));
        let pages = if self.format().kind() == AssetKind::Font { self.page_files(path, catalog) } else { Vec::new() };
        SaveJob {
            journal: self.journal_before_save(),
            pages,
            document: self.document.stored(),
            path: path.to_owned(),
            state: self.history.state_at(self.history.position()),
            known: self.saved.clone().filter(|saved| saved.path == path),
            is_read_only: self.is_read_only,
        }
    }

    fn page_files(&mut self, path: &Path, catalog: &Catalog) -> Vec<PageFile> {
        let is_copy = self.has_been_saved() && self.path() != Some(path);
        let FontData { id, mut font, .. } = FontData::of(self);
        let needs_own_file = |page: &&mut Page| {
            self.generated.holds(page) && (is_copy || would_change_another_font(page, path, catalog))
        };
        let shared: Vec<_> = font.pages.iter_mut().filter(needs_own_file).collect();
        if !shared.is_empty() {
            for page in shared {
                page.image = AssetId::random().into();
            }
            _ = self.transact("Give the font its own pages", |tx| tx.update(id, |own| *own = font));
        }
        let files = self.generated.files(&FontData::of(self), path, catalog);
        self.document
            .asset_paths
            .extend(files.iter().filter_map(|page| Some((page.id, catalog.relative(&page.file)?))));
        files
    }

    pub fn finish_save(&mut self, (saved, written): (Saved, Document)) {
        if saved.state == self.history.state_at(self.history.position())
            && self.gesture.is_none()
            && written.format() == self.format()
        {
            self.base = written;
            self.journal.restart(std::iter::empty());
        } else {
            self.rebase(written);
        }
        self.saved = Some(saved);
        self.is_orphaned = false;
        self.origin = None;
    }

    pub fn save(&mut self, path: &Path, catalog: &Catalog) -> Result<(), SaveError> {
        let saved = self.prepare_save(path, catalog).run()?;
        self.finish_save(saved);
        Ok(())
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
    journal: Written,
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
    pub fn run(self) -> Result<(Saved, Document), SaveError> {
        // Refuses a file that has changed. Otherwise tells whether the known file is still there.
        let check = || match (&self.known, text::file_hash(&self.path)) {
            (None, _) => Ok(false),
            (Some(known), Ok(hash)) if hash == known.hash => Ok(true),
            (Some(_), Ok(_)) => Err(SaveError::ChangedOnDisk(self.path.clone())),
            (Some(_), Err(error)) if error.kind() == std::io::ErrorKind::NotFound => Ok(false),
            (Some(_), Err(error)) => Err(Diagnostic::io(&self.path, "read it to check for changes")(error).into()),
        };
        if check()?
            && let Some(known) = self.known.clone().filter(|known| known.state == self.state)
        {
            return Ok((known, self.document));
        }
        if self.is_read_only {
            return Err(Diagnostic::error(self.path, "it is from a newer Quintet, so saving could lose data").into());
        }
        if !self.path.exists() {
            refuse_built_place(&self.path)?;
        }
        let text = self.document.to_ron();
        let mut batch = safe_write::Batch::default();
        for page in &self.pages {
            page.stage(&mut batch)?;
        }
        batch.replace(&self.path, text.as_bytes())?;
        self.journal.wait();
        // Writing a large level takes a while, so it is checked again at the last moment.
        batch.commit_if(|| check().map(drop))?;
        Ok((Saved { path: self.path, hash: text::content_hash(text.as_bytes()), state: self.state }, self.document))
    }
}
