//! Keeps the open document in step with its file.

use engine_core::Diagnostic;
use engine_core::assets::{AssetId, AssetKind};
use engine_core::document::Document;

use crate::Workspace;

/// What is known of the document's file.
#[derive(Default)]
pub struct DiskState {
    id: Option<AssetId>,
    /// The hash of the last version that was looked at.
    seen: Option<u64>,
    /// The file has changed, and is yet to be read.
    is_due: bool,
    /// When a file that no project's watcher covers was last written, if it was there at the last look.
    modified: Option<Option<std::time::SystemTime>>,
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
            self.disk.is_due = true;
        }
        self.disk.seen = hash;
    }

    /// Takes in a change on disk, though not in the middle of a drag, which that would cut in two.
    pub(crate) fn catch_up_with_file(&mut self) {
        let Some(file) = self.document.path().filter(|_| self.is_idle()) else { return };
        if self.project.is_none() || self.catalog().relative(file).is_none() {
            let modified = file.metadata().and_then(|it| it.modified()).ok();
            let known = self.disk.modified.replace(modified);
            self.document.is_orphaned = modified.is_none() && self.document.has_been_saved();
            self.disk.is_due |= modified.is_some() && known.is_some_and(|known| known != modified);
        }
        if !self.ctx.input(|input| input.pointer.any_down()) && std::mem::take(&mut self.disk.is_due) {
            self.read_again(|_, _| ());
        }
    }

    /// Merges what the file holds into the document, as a step that can be undone. `then` gets the number of conflicts.
    pub(crate) fn read_again(&mut self, then: impl FnOnce(&mut Self, Result<usize, Diagnostic>) + 'static) {
        self.read_file_again(move |this, loaded| {
            let merged = loaded.and_then(|loaded| match loaded {
                _ if Some(loaded.hash) == this.document.file_hash() => Ok(0),
                _ if loaded.is_newer && this.document.is_dirty() => Err(Diagnostic::warning(
                    this.document.path().unwrap_or("".as_ref()),
                    "it is now from a newer Quintet",
                )),
                _ => {
                    let (was_dirty, (problems, conflicts)) = (this.document.is_dirty(), this.document.take_in(loaded));
                    this.file_problems = problems;
                    if was_dirty && conflicts == 0 && this.document.is_dirty() {
                        this.tell("A change on disk was merged into your work");
                    }
                    Ok(conflicts)
                }
            });
            this.disk.problem = merged.clone().err();
            then(this, merged);
        });
    }

    /// Reads the open levels again by the components that the project declares now.
    pub(crate) fn follow_components(&mut self) {
        if self.program.kind() != Some(AssetKind::Level) || self.is_renaming {
            return;
        }
        let format = self.program.format_in(self.catalog());
        if self.documents().any(|document| *document.format() != format) {
            self.documents_mut().for_each(|document| document.set_format(format.clone()));
            self.assets.reload(|id, catalog| catalog.entry(id).is_some_and(|entry| entry.kind == AssetKind::Level));
        }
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
