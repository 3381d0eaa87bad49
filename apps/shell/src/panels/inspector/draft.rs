//! Structs edited outside the selection, such as an asset's import settings.

use egui::{Id, Ui};
use engine_core::reflect::{Field, Fields, Kind, Reflect, Schema, Value};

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
        let (widgets, mixed) = (Widgets::default(), Default::default());
        let mut form = Form::new(workspace, &widgets, &mixed, Vec::new());
        show(&mut form);
        form.edit
    }

    /// The row of one field of the struct that `values` holds.
    pub fn field(&mut self, ui: &mut Ui, field: &Field, values: &Fields) {
        let alone = Fields::default().with(&field.about.name, values.get(&field.about.name).cloned());
        values::fields(ui, self, std::slice::from_ref(field), &alone);
    }
}

pub struct Draft {
    value: Value,
    /// The widget being dragged or typed in, and the value when that began.
    gesture: Option<(Id, Value)>,
}

impl Draft {
    pub fn new(value: Value) -> Self {
        Self { value, gesture: None }
    }

    /// Edits a struct that is the user's own and has no history. Returns whether it changed.
    pub fn edit<T: Reflect + PartialEq>(
        ui: &mut Ui,
        workspace: &mut Workspace,
        typed: &mut T,
        left_out: &[&str],
    ) -> bool {
        let (mut schema, mut value) = (T::schema(), typed.to_value());
        if let Kind::Struct(fields) = &mut schema.kind {
            for field in fields {
                field.hints.hidden |= left_out.contains(&field.about.name.as_str());
            }
        }
        Self::edit_value(ui, workspace, &schema, &mut value);
        T::from_value(&value).is_some_and(|new| std::mem::replace(typed, new) != *typed)
    }

    /// As [`Self::edit`], for a struct that has no type.
    pub fn edit_value(ui: &mut Ui, workspace: &mut Workspace, schema: &Schema, value: &mut Value) {
        let id = ui.id().with(("draft", &schema.about.name));
        let mut draft = Self { value: value.clone(), gesture: ui.data_mut(|data| data.remove_temp(id)).flatten() };
        draft.show(ui, workspace, schema);
        ui.data_mut(|data| data.insert_temp(id, draft.gesture));
        *value = draft.value;
    }

    /// Returns the value when an edit has ended.
    pub fn show(&mut self, ui: &mut Ui, workspace: &mut Workspace, schema: &Schema) -> Option<Value> {
        let given = self.value.as_fields().cloned().unwrap_or_default();
        if let Some(edit) = Form::detached(workspace, |form| values::fields(ui, form, schema.fields(), &given)) {
            let kept = self.gesture.take().filter(|(owner, _)| *owner == edit.owner);
            let (_, before) = self.gesture.insert(kept.unwrap_or((edit.owner, self.value.clone())));
            self.value = edit.applied(schema, before);
        }
        if ui.input(|input| input.key_pressed(egui::Key::Escape)) {
            self.value = self.gesture.take().map_or(self.value.clone(), |(_, before)| before);
        }
        let is_under_way = |(owner, _): &(Id, Value)| {
            ui.ctx().is_being_dragged(*owner)
                || (ui.memory(|memory| memory.has_focus(*owner)) && ui.ctx().text_edit_focused())
        };
        self.gesture.take_if(|gesture| !is_under_way(gesture)).map(|_| self.value.clone())
    }
}
