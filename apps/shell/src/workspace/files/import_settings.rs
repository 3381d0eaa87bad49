//! Changing how an asset is imported.

use authoring::project::Operation;
use engine_core::Reflect;
use engine_core::assets::AssetId;
use engine_core::reflect::Value;

use crate::Workspace;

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

    pub(crate) fn set_settings_value(&mut self, id: AssetId, value: Value) {
        if let Some(handle) = self.project.handle_with_settings(id, &value) {
            self.operate(move |index| Operation::change_handle(index, &handle), |_, _| ());
        }
    }
}
