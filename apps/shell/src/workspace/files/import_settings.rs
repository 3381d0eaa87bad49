//! Changing how an asset is imported.

use authoring::FileChange;
use authoring::project::{Index, Operation};
use engine_core::Reflect;
use engine_core::assets::AssetId;
use engine_core::level::Collider;
use engine_core::model::ModelSettings;
use engine_core::reflect::Value;

use crate::Workspace;
use crate::window::panel_ids;

impl Workspace {
    pub fn set_import_settings<T: Reflect>(&mut self, id: AssetId, settings: &T) {
        if let Some(handle) = self.project.handle_with_settings(id, &settings.to_value()) {
            self.operate(move |index| Operation::change_handle(index, &handle), |_, _| ());
        }
    }

    /// As [`Self::set_import_settings`], from a panel that edits the document: it becomes one of the document's steps.
    pub fn edit_import_settings<T: Reflect>(&mut self, label: &'static str, id: AssetId, settings: &T) {
        if let Some(handle) = self.project.handle_with_settings(id, &settings.to_value()) {
            self.operate_as_step(label, move |index| Operation::change_handle(index, &handle));
        }
    }

    /// Makes `change` to the import settings as they are on disk by then, so that nobody else's change is lost.
    ///
    /// It becomes one of the document's steps, unless it changes nothing.
    pub fn change_import_settings<T: Reflect>(
        &mut self,
        label: &'static str,
        id: AssetId,
        change: impl FnOnce(&mut T) + Send + 'static,
    ) {
        self.change_settings_of_each(label, vec![(id, change)], |settings, change| change(settings));
    }

    /// As [`Self::change_import_settings`], for several assets in one step. `change` is given what comes with each.
    pub fn change_settings_of_each<T: Reflect, D: Send + 'static>(
        &mut self,
        label: &'static str,
        assets: Vec<(AssetId, D)>,
        change: impl Fn(&mut T, D) + Send + 'static,
    ) {
        self.operate_as_step(label, move |index| {
            let mut operation = Operation::named(label);
            for (id, detail) in assets {
                operation.patch_settings(index, id, |settings| change(settings, detail))?;
            }
            Ok(operation)
        });
    }

    /// Gives each model a collider. An edit of the document that `then` makes is one undo step with that.
    pub fn set_model_colliders(&mut self, colliders: Vec<(AssetId, Collider)>, then: impl FnOnce(&mut Self) + 'static) {
        let plan = move |index: &Index| {
            let mut operation = Operation::named("Set the collider of a model");
            for (id, collider) in colliders {
                let set_collider = |settings: &mut ModelSettings| settings.collider = Some(collider);
                operation.patch_settings(index, id, set_collider)?;
            }
            Ok(operation)
        };
        self.operate(plan, |this, _| then(this));
    }

    /// Selects an asset, and brings its preview and its import settings forward.
    pub fn show_import_settings(&mut self, id: AssetId) {
        let Some(path) = self.catalog().entry(id).map(|entry| entry.path.clone()) else { return };
        self.reveal(&path);
        self.window.show_panel(panel_ids::PREVIEW);
    }

    /// From the form in Preview. Other panels change the same settings as steps of the document, and Undo keeps
    /// their order only if this is one too.
    pub(crate) fn set_settings_value(&mut self, id: AssetId, value: &Value) {
        let Some(handle) = self.project.handle_with_settings(id, value) else { return };
        self.run_planned(
            move |index| Operation::change_handle(index, &handle),
            |this, operation| this.record_settings_step(FileChange::Operation(operation.clone()), operation),
        );
    }

    /// Keeps a change of import settings among the document's steps or, with no document, among those of files.
    pub(super) fn record_settings_step(&mut self, change: FileChange, operation: Operation) {
        if self.has_document() {
            self.tab.document.record_files(&operation.label, change);
        } else {
            self.project.history.record(operation);
        }
    }
}
