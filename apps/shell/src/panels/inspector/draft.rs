//! Structs edited outside the selection, such as an asset's import settings.

use egui::{Id, Ui};
use engine_core::reflect::{Field, Fields, Reflect, Schema, Value};
use rustc_hash::FxHashSet;

use super::form::Edit;
use super::{Form, Widgets, values};
use crate::Workspace;

impl Edit {
    /// `before` is the struct as it was when the drag or the typing began.
    pub fn applied(&self, schema: &Schema, before: &Value) -> Value {
        schema.edited(before, &self.path, &self.change).unwrap_or(before.clone())
    }
}

impl Form<'_> {
    /// A form whose rows are laid out by `show`, and whose edit is the caller's to apply.
    pub fn detached(workspace: &mut Workspace, show: impl FnOnce(&mut Form)) -> Option<Edit> {
        Self::detached_with(workspace, &Widgets::default(), show)
    }

    /// As [`Self::detached`], with widgets of the caller's own.
    pub fn detached_with(workspace: &mut Workspace, widgets: &Widgets, show: impl FnOnce(&mut Form)) -> Option<Edit> {
        let mixed = FxHashSet::default();
        let mut form = Form::new(workspace, widgets, &mixed, Vec::new());
        show(&mut form);
        form.edit
    }

    /// The row of one field of the struct that `values` holds.
    pub fn field(&mut self, ui: &mut Ui, field: &Field, values: &Fields) {
        let alone = Fields::default().with(&field.about.name, values.get(&field.about.name).cloned());
        values::fields(ui, self, std::slice::from_ref(field), &alone);
    }
}

/// A struct that is being edited, apart from any document.
pub struct Draft {
    value: Value,
    /// The widget being dragged or typed in, and the value when that began.
    gesture: Option<(Id, Value)>,
}

impl Draft {
    pub fn new(value: Value) -> Self {
        Self { value, gesture: None }
    }

    /// As it stands, also in the middle of an edit.
    pub fn value(&self) -> &Value {
        &self.value
    }

    /// Whether a drag or some typing is under way.
    pub fn is_being_edited(&self) -> bool {
        self.gesture.is_some()
    }

    /// Edits a struct that has no undo history, such as a preference. Returns whether it changed.
    pub fn edit<T: Reflect + PartialEq>(
        ui: &mut Ui,
        workspace: &mut Workspace,
        typed: &mut T,
        left_out: &[&str],
    ) -> bool {
        let schema = T::schema().hiding(left_out);
        let mut value = typed.to_value();
        Self::edit_value(ui, workspace, &schema, &mut value);
        let Some(new) = T::from_value(&value) else { return false };
        let has_changed = *typed != new;
        *typed = new;
        has_changed
    }

    /// As [`Self::edit`], for a struct that has a schema but no Rust type.
    pub fn edit_value(ui: &mut Ui, workspace: &mut Workspace, schema: &Schema, value: &mut Value) {
        let id = ui.id().with(("draft", &schema.about.name));
        let mut draft = Self { value: value.clone(), gesture: ui.data_mut(|data| data.remove_temp(id)).flatten() };
        draft.show(ui, workspace, schema);
        ui.data_mut(|data| data.insert_temp(id, draft.gesture));
        *value = draft.value;
    }

    /// Returns the value when an edit has ended.
    pub fn show(&mut self, ui: &mut Ui, workspace: &mut Workspace, schema: &Schema) -> Option<Value> {
        self.show_with(ui, workspace, schema, &Widgets::default())
    }

    /// As [`Self::show`], with widgets of the caller's own.
    pub fn show_with(
        &mut self,
        ui: &mut Ui,
        workspace: &mut Workspace,
        schema: &Schema,
        widgets: &Widgets,
    ) -> Option<Value> {
        let given = self.value.as_fields().cloned().unwrap_or_default();
        let rows = |form: &mut Form| values::fields(ui, form, schema.fields(), &given);
        if let Some(edit) = Form::detached_with(workspace, widgets, rows) {
            let kept = self.gesture.take().filter(|(owner, _)| *owner == edit.owner);
            let (_, before) = self.gesture.insert(kept.unwrap_or((edit.owner, self.value.clone())));
            self.value = edit.applied(schema, before);
        }
        if ui.input(|input| input.key_pressed(egui::Key::Escape))
            && let Some((_, before)) = self.gesture.take()
        {
            self.value = before;
        }
        let (owner, _) = self.gesture.as_ref()?;
        let is_typing = ui.memory(|memory| memory.has_focus(*owner)) && ui.ctx().text_edit_focused();
        if is_typing || ui.ctx().is_being_dragged(*owner) {
            return None;
        }
        self.gesture = None;
        Some(self.value.clone())
    }
}
