//! Keeps the open document in step with its file.

use std::path::Path;

use engine_core::Diagnostic;
use engine_core::assets::AssetKind;
use engine_core::document::{Document, Loaded};

use crate::Workspace;
use crate::document::DiskState;
use crate::services::jobs::{Claim, Job};

impl Workspace {
    /// Follows the file if it has moved, and reads it again if it has changed.
    pub(crate) fn follow_document(&mut self) {
        let Some(mut file) = self.tab.document.path().map(Path::to_owned) else { return };
        let index = self.project.index();
        if let Some(moved) = self.tab.disk.id.and_then(|id| index.catalog.file(id))
            && moved != file
            && !file.exists()
        {
            self.services.prefs.recent.retain(|known| *known != file);
            self.services.prefs.add_recent(&moved);
            self.carry_export_places(&file, &moved);
            self.tab.document.follow(moved.clone());
            file = moved;
        }
        if self.project.watched.is_none() {
            return;
        }
        let Some(path) = index.catalog.relative(&file) else { return };
        self.tab.disk.id = index.catalog.at(&path).map(|entry| entry.id).or(self.tab.disk.id);
        let hash = index.hash_of(&path);
        self.tab.document.is_orphaned = !file.exists() && self.tab.document.has_been_saved();
        if self.tab.document.is_orphaned {
            self.tab.disk.problem = Some(Diagnostic::warning(file, "the file is gone; saving writes it again"));
        } else if hash == self.tab.document.file_hash() {
            self.tab.disk.problem = None;
        } else if hash.is_some() && hash != self.tab.disk.seen {
            self.tab.disk.is_due = true;
        }
        self.tab.disk.seen = hash;
    }

    /// Takes in a change on disk, though not in the middle of a drag, which that would cut in two.
    pub(crate) fn catch_up_with_file(&mut self) {
        if !self.is_free(&Claim::Tabs) {
            return;
        }
        let Some(file) = self.tab.document.path() else { return };
        // No watcher covers a file outside the project, so its time of change is polled.
        if self.project.watched.is_none() || self.catalog().relative(file).is_none() {
            let modified = file.metadata().and_then(|metadata| metadata.modified()).ok();
            let known = self.tab.disk.modified.replace(modified);
            self.tab.document.is_orphaned = modified.is_none() && self.tab.document.has_been_saved();
            self.tab.disk.is_due |= modified.is_some() && known.is_some_and(|known| known != modified);
        }
        if !self.window.ctx.input(|input| input.pointer.any_down()) && std::mem::take(&mut self.tab.disk.is_due) {
            self.read_again(|_, _| ());
        }
    }

    /// Merges what the file holds into the document, as a step that can be undone. `then` gets the number of conflicts.
    pub(crate) fn read_again(&mut self, then: impl FnOnce(&mut Self, Result<usize, Diagnostic>) + 'static) {
        self.read_file_again(move |this, loaded| {
            let merged = loaded.and_then(|loaded| this.merge_loaded(loaded));
            this.tab.disk.problem = merged.clone().err();
            then(this, merged);
        });
    }

    /// Returns the number of conflicts.
    fn merge_loaded(&mut self, loaded: Loaded) -> Result<usize, Diagnostic> {
        if Some(loaded.hash) == self.tab.document.file_hash() {
            return Ok(0);
        }
        let was_dirty = self.tab.document.is_dirty();
        if loaded.is_newer && was_dirty {
            let file = self.tab.document.path().unwrap_or("".as_ref());
            return Err(Diagnostic::warning(file, "it is now from a newer Quintet"));
        }
        let (problems, conflicts) = self.tab.document.take_in(loaded);
        self.tab.file_problems = problems;
        if was_dirty && conflicts == 0 && self.tab.document.is_dirty() {
            self.window.tell("A change on disk was merged into your work");
        }
        Ok(conflicts)
    }

    /// Reads the open levels again by the components that the project declares now.
    pub(crate) fn follow_components(&mut self) {
        if self.window.program.kind() != Some(AssetKind::Level) || self.project.is_renaming {
            return;
        }
        let format = self.window.program.format_in(self.catalog());
        if self.documents().any(|document| *document.format() != format) {
            for document in self.documents_mut() {
                document.set_format(format.clone());
            }
            self.project
                .assets
                .reload(|id, catalog| catalog.entry(id).is_some_and(|entry| entry.kind == AssetKind::Level));
        }
    }

    /// Drops the file's problems that the save has put right.
    pub(crate) fn review_saved_file(&mut self) {
        self.tab.disk = DiskState::default();
        self.follow_document();
        if !self.tab.file_problems.is_empty() {
            self.read_file_again(|this, loaded| {
                this.tab.file_problems = loaded.map(|it| it.problems).unwrap_or_default()
            });
        }
    }

    /// `then` does not run if the document has been saved or moved meanwhile.
    fn read_file_again(&mut self, then: impl FnOnce(&mut Self, Result<Loaded, Diagnostic>) + 'static) {
        let Some(file) = self.tab.document.path().map(Path::to_owned) else { return };
        let format = self.tab.document.format().clone();
        let known_file = file.clone();
        let known_hash = self.tab.document.file_hash();
        self.services.jobs.start(
            Job::reading(format!("Reading {}", self.file_name()), Claim::Document),
            move |_| Document::read(&file, &format),
            move |this, loaded| {
                if this.tab.document.path() == Some(&known_file) && this.tab.document.file_hash() == known_hash {
                    then(this, loaded);
                }
            },
        );
    }
}
