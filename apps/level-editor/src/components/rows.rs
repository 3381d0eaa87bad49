//! Rows of the inspector that the widgets of brushes and patches share.

use egui::{Align2, Sense, Ui, WidgetType, vec2};
use engine_core::reflect::{About, Schema, Value};
use shell::inspector::Form;
use shell::{theme, widgets};

/// The usual rows of a struct's fields, without those named.
pub fn fields_but(ui: &mut Ui, form: &mut Form, schema: &Schema, value: &Value, left_out: &[&str]) {
    let Some(values) = value.as_fields() else { return };
    for field in schema.fields().iter().filter(|field| !left_out.contains(&field.about.name.as_str())) {
        form.field(ui, field, values);
    }
}

/// A row that only tells.
pub fn fact(ui: &mut Ui, form: &mut Form, label: &str, doc: &str, text: &str) {
    form.row(ui, &About::new(label, label, doc), None, |ui, _| {
        let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), theme::ROW_HEIGHT), Sense::hover());
        widgets::paint_text(ui, rect.shrink2(vec2(6.0, 0.0)), Align2::LEFT_CENTER, text, theme::palette(ui).text);
        widgets::name_widget(&response, WidgetType::Label, text);
    });
}

/// What stands for no material: the name that a map gave the texture, if it gave one.
pub fn unset_material(texture: &str) -> &str {
    if texture.is_empty() { "None" } else { texture }
}
