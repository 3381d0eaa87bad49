//! A struct edited outside any document, such as an asset's import settings.

use egui::{Id, Ui};
use engine_core::reflect::{Schema, Value};

use super::{Form, Widgets, values};
use crate::Workspace;

pub struct Draft {
    pub value: Value,
    /// The widget being dragged or typed in, and the value when that began.
    gesture: Option<(Id, Value)>,
}

impl Draft {
    pub fn new(value: Value) -> Self {
        Self { value, gesture: None }
    }

    pub fn show(&mut self, ui: &mut Ui, workspace: &mut Workspace, schema: &Schema) {
        let (widgets, mixed) = (Widgets::default(), Default::default());
        let mut form = Form::new(workspace, &widgets, &mixed, Vec::new());
        self.value.as_fields().into_iter().for_each(|given| values::fields(ui, &mut form, schema.fields(), given));
        if let Some(edit) = form.edit {
            let kept = self.gesture.take().filter(|(owner, _)| *owner == edit.owner);
            let (_, before) = self.gesture.insert(kept.unwrap_or((edit.owner, self.value.clone())));
            self.value = schema.edited(before, &edit.path, &edit.change).unwrap_or(before.clone());
        }
        if !ui.input(|input| input.pointer.any_down()) && !ui.ctx().text_edit_focused() {
            self.gesture = None;
        }
    }
}
