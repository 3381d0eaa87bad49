//! Changing how an asset is imported.

use authoring::project::{Index, Operation};
use engine_core::assets::AssetId;
use engine_core::level::Collider;
use engine_core::model::ModelSettings;
use engine_core::reflect::Value;
use engine_core::{Diagnostic, Reflect};

use crate::Workspace;
use crate::window::panel_ids;

impl Workspace {
    pub fn set_import_settings<T: Reflect>(&mut self, id: AssetId, settings: &T) {
        self.set_settings_value(id, settings.to_value());
    }

    /// As [`Self::set_import_settings`], from a panel that edits the document: it becomes one of the document's steps.
    pub fn edit_import_settings<T: Reflect>(&mut self, label: &'static str, id: AssetId, settings: &T) {
        if let Some(handle) = self.project.handle_with_settings(id, &settings.to_value()) {
            self.operate_as_step(label, move |index| Operation::change_handle(index, &handle));
        }
    }

    /// Gives each model a collider. An edit of the document that `then` makes is one undo step with that.
    pub fn set_model_colliders(&mut self, colliders: Vec<(AssetId, Collider)>, then: impl FnOnce(&mut Self) + 'static) {
        let plan = move |index: &Index| {
            let mut operation = Operation::named("Set the collider of a model");
            for (id, collider) in colliders {
                let Some(old) = index.catalog.entry(id).and_then(|entry| index.handles.get(&entry.path)) else {
                    return Err(Diagnostic::error(index.root(), "the model is not in the project"));
                };
                let schema = ModelSettings::schema();
                let settings: ModelSettings = old.settings();
                let wanted = ModelSettings { collider: Some(collider), ..settings.clone() };
                let mut handle = old.clone();
                handle.set_settings_value(
                    &schema,
                    &old.settings_value(&schema).patched(&settings.to_value(), &wanted.to_value()),
                );
                if wanted != settings {
                    operation.set_handle(index, &handle)?;
                }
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

    pub(crate) fn set_settings_value(&mut self, id: AssetId, value: Value) {
        if let Some(handle) = self.project.handle_with_settings(id, &value) {
            self.operate(move |index| Operation::change_handle(index, &handle), |_, _| ());
        }
    }
}
