//! Renaming a clip, or replacing it, in all that uses it.

use authoring::FileChange;
use authoring::project::clip_uses::{ClipRename, ClipReplacement};
use authoring::project::{Index, Operation};

use crate::Workspace;

impl Workspace {
    /// Renames a clip that a cut or an edit makes, as one step. Returns false if its model has one of the new name.
    pub fn rename_clip(&mut self, rename: ClipRename) -> bool {
        if self.project.index().lacks(&rename.replacement().new).is_none() {
            let model = self.asset_name(&rename.model.into());
            self.window.warn(format!("{model} already has a clip named {}", rename.new));
            return false;
        }
        let planned = rename.clone();
        self.run_planned(
            move |index| planned.plan(index),
            move |this, operation| {
                this.follow_clip_rename(&rename, &operation);
                this.record_settings_step(FileChange::ClipRename(rename), operation);
            },
        );
        true
    }

    /// Gives the new name to the open documents, with their unsaved work and their undo steps. `operation` has run.
    pub(crate) fn follow_clip_rename(&mut self, rename: &ClipRename, operation: &Operation) {
        let replacement = rename.replacement();
        for document in self.documents_mut() {
            document.migrate(document.format().clone(), |record| replacement.carry(record));
            document.adopt_rewrite(operation);
        }
    }

    /// Puts one clip in place of another in the document and in all the project's files, as one step.
    pub fn replace_clip(&mut self, replacement: ClipReplacement) {
        let label = format!("Replace {}", self.asset_name(&replacement.old));
        let mut operation = Operation::named(&label);
        let in_files = replacement.clone();
        let plan = move |index: &Index| in_files.carry_documents(index, &mut operation).map(|()| operation);
        self.operate(plan, move |this, _| {
            this.edit(&label, |tx| {
                let users = tx.document().records().filter(|(_, record)| replacement.carry(record) != **record);
                let users: Vec<_> = users.map(|(id, _)| id).collect();
                for id in users {
                    tx.change(id, |record| replacement.carry(record))?;
                }
                Ok(())
            });
        });
    }
}
