//! Renaming and removing the components and fields that a project declares.

use authoring::FileChange;
use authoring::project::{Index, Operation, Scanner};
use authoring::rename::{Planned, Rename};
use engine_core::document::{Document, RecordId};
use engine_core::level::Hierarchy;
use engine_core::{Diagnostic, declared};

use crate::services::jobs::{Claim, Job};
use crate::{Prompt, Workspace};

/// Takes a declaration, and all inside it, out of a components file.
fn removal(index: &Index, file: std::path::PathBuf, id: RecordId, name: &str) -> Result<Operation, Diagnostic> {
    let mut document = Document::read(&file, &declared::format())?.document;
    for gone in Hierarchy::new(&document).with_descendants(&[id]) {
        document.replace(gone, None);
    }
    let mut operation = Operation::named(format!("Remove {name}"));
    operation.set_document(index, file, document)?;
    Ok(operation)
}

impl Workspace {
    /// Renames what a record of a components file declares, after showing which levels that changes.
    pub fn rename_declared(&mut self, file: std::path::PathBuf, id: RecordId, new: String) {
        let plan = move |scanner: &mut Scanner, _: &_| Rename::plan(&scanner.repair().0, &file, id, &new);
        self.when_idle(|this| {
            this.in_project(Job::reading("Looking through the levels", Claim::Everything), plan, |this, planned| {
                if planned.preview.is_empty() {
                    return this.carry_out(planned);
                }
                let title = format!("{}? Its values are carried over in:", planned.operation.label);
                let prompt = Prompt::listing(title, &planned.preview);
                this.window.ask(prompt.choice("Rename", |this| this.carry_out(planned)));
            })
        });
    }

    pub(crate) fn migrate_documents(&mut self, rename: &Rename) {
        for document in self.documents_mut() {
            document.migrate(rename.format.clone(), |record| rename.carry(record));
        }
    }

    /// Removes what a record of a components file declares. If levels have values for it, it names them and asks first.
    pub fn remove_declared(&mut self, file: std::path::PathBuf, id: RecordId, name: String) {
        let unused_name = format!("{name}_removed");
        let declarations = file.clone();
        // A rename changes just those records that have a value for it.
        let plan =
            move |scanner: &mut Scanner, _: &_| Ok(Rename::plan(&scanner.repair().0, &declarations, id, &unused_name));
        let title = format!("Remove {name}? Values for it are in:");
        let remove = move |this: &mut Self| this.operate(move |index| removal(index, file, id, &name), |_, _| ());
        self.when_idle(|this| {
            this.in_project(Job::reading("Looking through the levels", Claim::Everything), plan, |this, planned| {
                let users = match planned {
                    Ok(planned) => this.levels_changed_by(planned),
                    Err(problem) => {
                        vec![format!("perhaps {}, which cannot be read", this.project.short_path(&problem.path))]
                    }
                };
                if users.is_empty() {
                    return remove(this);
                }
                let note = "The levels keep those values as text, but they are no longer edited or checked.";
                this.window.ask(Prompt::listing(title, &users).with_note(note).risky_choice("Remove anyway", remove));
            });
        });
    }

    fn levels_changed_by(&self, planned: Planned) -> Vec<String> {
        let mut levels = planned.preview;
        for document in self.documents().filter(|document| document.is_dirty()) {
            let name = document.path().map_or("Untitled".to_owned(), |file| self.project.short_path(file));
            let is_listed = levels.iter().any(|line| line.starts_with(&name));
            if !is_listed && document.records().any(|(_, record)| planned.rename.carry(record) != *record) {
                levels.push(format!("{name}: unsaved work"));
            }
        }
        levels
    }

    /// The open levels go first, as their unsaved values could not be read once the old name is gone.
    fn carry_out(&mut self, Planned { rename, operation, .. }: Planned) {
        self.when_idle(move |this| {
            this.migrate_documents(&rename);
            this.project.is_renaming = true;
            let back = rename.reversed();
            let work = |scanner: &mut Scanner, _: &_| operation.run(scanner).map(|_| operation);
            this.in_project(Job::uninterrupted("Changing files", Claim::Everything), work, move |this, operation| {
                this.project.is_renaming = false;
                this.tab.document.record_files(&operation.label, FileChange::Rename(rename));
                this.tab.document.adopt_rewrite(&operation);
            });
            this.when_idle(move |this| {
                // The flag is still set only if the files could not be changed.
                if std::mem::take(&mut this.project.is_renaming) {
                    this.migrate_documents(&back);
                }
                this.follow_components();
            });
        });
    }
}
