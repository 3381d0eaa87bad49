//! The rows of a light that depend on its kind, or on the level's other lights.

use std::sync::LazyLock;

use egui::Ui;
use engine_core::Reflect;
use engine_core::document::{Document, RecordId};
use engine_core::level::{Light, LightKind};
use engine_core::reflect::{Field, Schema, Step};
use shell::inspector::{Form, Widgets};
use shell::widgets::Number;

use crate::components::editor::Inspected;
use crate::components::rows;

pub fn widgets<'a>(widgets: Widgets<'a>, inspected: &mut Inspected<'a, '_>) -> Widgets<'a> {
    let document = &inspected.workspace.tab.document;
    let Some(light) = document.component::<Light>(inspected.id) else { return widgets };
    if light.kind != LightKind::Sun {
        let scene = inspected.scene;
        let place = inspected.hierarchy.world_from_local(inspected.id);
        let in_force = move |form: &mut Form| form.workspace.services.renderer.size_like_automatic(scene, place, light);
        return widgets.with_field::<Light, _>("size", move |ui, form, _, size| size_row(ui, form, size, in_force));
    }
    let widgets = widgets.with_field::<Light, Option<f32>>("size", |_, _, _, _| ());
    let Some(name) = overruling_sun(document, inspected.id) else { return widgets };
    widgets.with_field::<Light, bool>("shadows", move |ui, form, about, _| {
        let doc = "Only one sun casts shadows. Turn off that one's to choose this one.";
        rows::fact(ui, form, &about.label, doc, &format!("Cast by {name}"));
    })
}

/// The name of the sun that casts shadows whatever `id` is set to. The renderer takes the first by id.
fn overruling_sun(document: &Document, id: RecordId) -> Option<String> {
    let casts = |light: &Light| light.kind == LightKind::Sun && light.shadows && !light.hidden;
    let first = document.all::<Light>().filter(|(other, light)| *other < id && casts(light)).map(|(id, _)| id).min()?;
    let name = document.record(first)?.name();
    Some(if name.is_empty() { "another sun".into() } else { name.into() })
}

/// `in_force` gives the size to start from when it stops being automatic.
fn size_row(ui: &mut Ui, form: &mut Form, size: Option<f32>, in_force: impl Fn(&mut Form) -> f32) {
    static SCHEMA: LazyLock<Schema> = LazyLock::new(Light::schema);
    let Some(field) = Field::find(SCHEMA.fields(), "size") else { return };
    form.row(ui, &field.about, Some(&field.default), |ui, form| {
        let mut is_automatic = size.is_none();
        let response = ui.checkbox(&mut is_automatic, "Automatic");
        if response.changed() {
            let chosen = (!is_automatic).then(|| in_force(form));
            form.change(response.id, move |size: &mut Option<f32>| *size = chosen);
        }
        if let Some(radius) = size {
            let is_mixed = form.inside(Step::Index(0), |form| form.is_mixed());
            let hints = &field.hints;
            let number = Number { name: "Size", value: radius.into(), hints, is_whole: false, is_mixed, tint: None };
            if let Some(edit) = number.show(ui, ui.available_width()) {
                form.change(edit.owner, move |size: &mut Option<f32>| {
                    *size = Some(edit.apply(size.unwrap_or(radius).into()) as f32);
                });
            }
        }
    });
}
