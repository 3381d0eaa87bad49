//! Undo steps that changed files of the project. The document only keeps them; its window takes them.

use engine_core::document::Document;
use engine_core::text::content_hash;

use super::OpenDocument;
use crate::FileChange;
use crate::project::Operation;

impl OpenDocument {
    /// Makes `operation`, which has just run, part of the last step.
    pub fn attach_files(&mut self, operation: Operation) {
        self.adopt_rewrite(&operation);
        self.history.attach(operation);
    }

    /// Adds a step that has changed files, and no records.
    pub fn record_files(&mut self, label: &str, files: FileChange) {
        self.commit_gesture();
        self.history.push(label.to_owned(), Vec::new(), Some(files));
    }

    /// From now on, the step that Undo (-1) or Redo (1) would take leaves the files as they are.
    pub fn detach_files(&mut self, steps: isize) {
        self.history.detach(steps);
    }

    /// Notes that the last step is about to be undone, but not yet its files.
    pub fn leave_files_until_saved(&mut self) {
        self.history.leave_files();
    }

    /// Whether the files of the step to redo were never taken away. They then belong to it again.
    pub fn reclaim_leftover(&mut self) -> bool {
        self.history.next_serial(1).is_some_and(|serial| self.history.forget_leftover(serial))
    }

    /// Notes that the files of an undone step have been taken away.
    pub fn forget_leftover(&mut self, serial: u64) {
        self.history.forget_leftover(serial);
    }

    /// Whether `operation` rewrites this document's file, starting from what that held when last read or written.
    pub fn knows_rewrite(&self, operation: &Operation) -> bool {
        let rewrite = self.path().and_then(|file| operation.rewrite_of(file));
        rewrite.is_some_and(|(before, _)| Some(content_hash(before)) == self.file_hash())
    }

    /// Notes that `operation` has made the same change to the file as a step has to the records, so that it is not
    /// taken for a change on disk.
    pub fn adopt_rewrite(&mut self, operation: &Operation) {
        let Some(file) = self.path() else { return };
        if self.knows_rewrite(operation)
            && let Some((_, after)) = operation.rewrite_of(file)
            && let Ok(loaded) = Document::parse(after, file, self.format())
        {
            self.note_file(loaded.document, loaded.hash);
        }
    }
}
