//! Keeps the open document in step with its file.

use engine_core::Diagnostic;
use engine_core::assets::AssetId;
use engine_core::document::Document;

use crate::Workspace;

/// What is known of the document's file.
#[derive(Default)]
pub struct DiskState {
    id: Option<AssetId>,
    /// The hash of the last version that was looked at.
    seen: Option<u64>,
    /// Why the document is not what the file holds.
    pub problem: Option<Diagnostic>,
}

impl Workspace {
    /// Follows the file if it has moved, and reads it again if it has changed.
    pub(crate) fn follow_document(&mut self) {
        let (index, Some(mut file)) = (self.index(), self.document.path().map(std::path::Path::to_owned)) else {
            return;
        };
        if let Some(moved) =
            self.disk.id.and_then(|id| index.catalog.file(id)).filter(|now| *now != file && !file.exists())
        {
            self.prefs.recent.retain(|known| *known != file);
            self.prefs.add_recent(&moved);
            self.document.follow(moved.clone());
            file = moved;
        }
        let Some(path) = index.catalog.relative(&file).filter(|_| self.project.is_some()) else { return };
        self.disk.id = index.catalog.at(&path).map(|entry| entry.id).or(self.disk.id);
        let hash = index.hash_of(&path);
        self.document.is_orphaned = !file.exists() && self.document.has_been_saved();
        if self.document.is_orphaned {
            self.disk.problem = Some(Diagnostic::warning(file, "the file is gone; saving writes it again"));
        } else if hash == self.document.file_hash() {
            self.disk.problem = None;
        } else if hash.is_some() && hash != self.disk.seen {
            self.when_idle(|this| this.read_again(false));
        }
        self.disk.seen = hash;
    }

    /// Makes the document what its file holds, as a step that can be undone.
    pub(crate) fn read_again(&mut self, replaces_unsaved_work: bool) {
        self.read_file_again(move |this, loaded| match loaded {
            Err(problem) => this.disk.problem = Some(problem),
            Ok(loaded) if Some(loaded.hash) == this.document.file_hash() => this.disk.problem = None,
            Ok(_) if (this.document.is_dirty() || this.document.has_gesture()) && !replaces_unsaved_work => {
                let cause = "another program has changed it; saving will ask which version to keep";
                let problem = Diagnostic::warning(this.document.path().unwrap_or("".as_ref()), cause);
                this.report(&problem);
                this.disk.problem = Some(problem);
            }
            Ok(loaded) => (this.file_problems, this.disk.problem) = (this.document.take_in(loaded), None),
        });
    }

    /// Drops the file's problems that the save has put right.
    pub(crate) fn review_saved_file(&mut self) {
        self.disk = DiskState::default();
        self.follow_document();
        if !self.file_problems.is_empty() {
            self.read_file_again(|this, loaded| this.file_problems = loaded.map(|it| it.problems).unwrap_or_default());
        }
    }

    fn read_file_again(
        &mut self,
        then: impl FnOnce(&mut Self, Result<engine_core::document::Loaded, Diagnostic>) + 'static,
    ) {
        let Some(file) = self.document.path().map(std::path::Path::to_owned) else { return };
        let (format, known) = (self.document.format().clone(), (file.clone(), self.document.file_hash()));
        self.spawn(
            format!("Reading {}", self.file_name()),
            move |_| Document::read(&file, &format),
            move |this, loaded| {
                if (this.document.path(), this.document.file_hash()) == (Some(&known.0), known.1) {
                    then(this, loaded);
                }
            },
        );
    }
}
