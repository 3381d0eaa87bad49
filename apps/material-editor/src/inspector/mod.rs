//! The material's fields in sections, with overrides marked.

pub mod sections;

use authoring::presets::Preset;
use egui::{Frame, Margin, Rect, ScrollArea, Ui, UiBuilder, vec2};
use engine_core::Reflect;
use engine_core::assets::{AssetKind, AssetRef};
use engine_core::image::{NormalConvention, TextureSettings};
use engine_core::material::{AlphaMode, ColorParts, MapKind};
use engine_core::reflect::{About, Field, Fields, Hints, Step, Value};
use glam::Vec4;
use shell::inspector::{Form, optional_section, section};
use shell::widgets::{self, Item, Number};
use shell::{Workspace, icons, theme};

use self::sections::{OPACITY, Section};
use crate::live::Live;
use crate::{ops, presets};

const MARGIN: Margin = Margin { left: 10, right: 8, top: 4, bottom: 4 };

pub fn show(ui: &mut Ui, workspace: &mut Workspace, live: &Live) {
    if workspace.tab.document.is_read_only() {
        ui.disable();
    }
    let edit = Form::detached(workspace, |form| {
        ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            Frame::new().inner_margin(MARGIN).show(ui, |ui| {
                marked_row(ui, form, live, "inherits");
                preset_row(ui, form, live);
            });
            let changed = live.material.to_value().as_fields().cloned().unwrap_or_default();
            for section in sections::of(&live.material) {
                show_section(ui, form, live, &section, &changed);
            }
        });
    });
    if let Some(edit) = edit {
        workspace.gesture(edit.owner, &format!("Change {}", edit.label.to_lowercase()), |tx| {
            let applied = |own| edit.applied(&live.schema, &Value::Struct(own));
            ops::change_own(tx, live.record, |own| ops::with_whole_color(&own, live.inherited_color, applied))
        });
    }
}

fn is_overridden(live: &Live, name: &str) -> bool {
    let is_set = match name {
        "inherits" => false,
        ColorParts::BOTH => ColorParts::of(&live.own).color.is_some(),
        // Every whole base colour sets it, which is not worth a row where opacity has no effect.
        OPACITY if live.material.alpha_mode == AlphaMode::Opaque => live.own.get(OPACITY).is_some(),
        OPACITY => ColorParts::of(&live.own).opacity.is_some(),
        _ => live.own.get(name).is_some(),
    };
    is_set && live.material.inherits.is_set()
}

/// `changed` holds the fields that differ from those of a new material. An override shows even if it has no effect.
fn show_section(ui: &mut Ui, form: &mut Form, live: &Live, own: &Section, changed: &Fields) {
    let shown = own.rows.iter().filter(|(name, has_effect)| *has_effect || is_overridden(live, name));
    let names: Vec<_> = shown.map(|(name, _)| *name).collect();
    if names.is_empty() {
        return;
    }
    let is_open = if own.is_optional {
        let is_used = names.iter().any(|name| changed.get(name).is_some() || is_overridden(live, name));
        // Each tab folds its sections for itself.
        let name = format!("{} {}", own.title, form.workspace.tab.id());
        optional_section(ui, &About::new(&name, own.title, ""), own.icon, is_used)
    } else {
        section(ui, own.title, own.icon)
    };
    if is_open {
        Frame::new().inner_margin(MARGIN).show(ui, |ui| {
            for name in names {
                marked_row(ui, form, live, name);
            }
        });
    }
}

fn marked_row(ui: &mut Ui, form: &mut Form, live: &Live, name: &str) {
    let field = Field::find(live.schema.fields(), name);
    let has_marks = live.material.inherits.is_set();
    let space = ui.available_rect_before_wrap();
    let narrowed = space.with_max_x(space.right() - if has_marks && name != "inherits" { 26.0 } else { 0.0 });
    let builder = UiBuilder::new().max_rect(narrowed).id(egui::Id::new(("material", name)));
    let shown = ui.scope_builder(builder, |ui| match field {
        Some(field) => row(ui, form, live, field),
        None if name == OPACITY => opacity_row(ui, form, live),
        None => {}
    });
    if is_overridden(live, name) {
        let about = field.map_or_else(about_opacity, |field| field.about.clone());
        mark_override(ui, form.workspace, live, &about, shown.response.rect.with_max_x(space.right()));
    }
}

fn preset_row(ui: &mut Ui, form: &mut Form, live: &Live) {
    let about = About::new("preset", "Preset", "Sets the fields for a kind of surface. The textures stay.");
    form.row(ui, &about, None, |ui, form| {
        let button = widgets::field_button(ui, icons::SWATCHES, "Apply…", Some(theme::palette(ui).weak));
        widgets::name_widget(&button, egui::WidgetType::ComboBox, "Preset");
        let items = Preset::ALL.map(|preset| Item { tooltip: preset.about(), ..Item::new(preset.label()) });
        if let Some(index) = widgets::dropdown(&button, &items, None) {
            presets::apply(form.workspace, ops::Basis::of(live), Preset::ALL[index]);
        }
    });
}

fn about_opacity() -> About {
    About::new(OPACITY, "Opacity", "0 is invisible. It is the alpha of the base colour.")
}

fn opacity_row(ui: &mut Ui, form: &mut Form, live: &Live) {
    let about = about_opacity();
    let hints = Hints { min: Some(0.0), max: Some(1.0), ..Hints::default() };
    let value = live.material.base_color.w.into();
    let slider = Number { name: "Opacity", value, hints: &hints, is_whole: false, is_mixed: false, tint: None };
    form.inside(Step::Field("base_color".into()), |form| {
        form.row(ui, &about, None, |ui, form| {
            if let Some(edit) = slider.show(ui, ui.available_width()) {
                form.change(edit.owner, move |color: &mut Vec4| color.w = edit.apply(color.w.into()) as f32);
            }
        });
    });
}

fn mark_override(ui: &mut Ui, workspace: &mut Workspace, live: &Live, about: &About, row: Rect) {
    ui.painter().rect_filled(
        Rect::from_min_size(row.min - vec2(7.0, 0.0), vec2(3.0, row.height())),
        1.5,
        theme::palette(ui).accent,
    );
    let place = Rect::from_min_size(row.right_top() - vec2(24.0, 0.0), vec2(24.0, theme::ROW_HEIGHT));
    let name = format!("Revert {}", about.label.to_lowercase());
    if ui.place(place, |ui: &mut Ui| widgets::tool(ui, icons::ARROW_COUNTER_CLOCKWISE, &name, false)).clicked() {
        ops::revert(workspace, live, &about.name, &about.label);
    }
}

fn row(ui: &mut Ui, form: &mut Form, live: &Live, field: &Field) {
    let Value::Asset(asset) = field.value_in(&live.own) else {
        return form.field(ui, field, &ColorParts::joined(&live.own, live.inherited_color));
    };
    let mut picked = None;
    let unset = if field.hints.asset == Some(AssetKind::Material) { "Nothing" } else { "None" };
    form.row(ui, &field.about, None, |ui, form| picked = form.asset_picker(ui, asset, field.hints.asset, unset));
    let name = field.about.name.as_str();
    let label = field.about.label.to_lowercase();
    match (MapKind::ALL.into_iter().find(|kind| kind.texture_field() == name), picked) {
        (None, Some(parent)) => ops::inherit(form.workspace, live, &parent),
        (Some(kind), Some(texture)) if texture.is_set() => {
            ops::fill_slot(form.workspace, live, kind, &texture, &format!("Change {label}"))
        }
        (Some(_), Some(none)) => {
            let value = Some(Value::Asset(none)).filter(|it| *it != field.default);
            let cleared = |own: Fields| Value::Struct(own.with(name, value));
            form.workspace.edit(&format!("Clear {label}"), |tx| ops::change_own(tx, live.record, cleared));
        }
        (Some(kind), None) if kind.is_normal() => convention(ui, form, asset),
        _ => {}
    }
}

fn convention(ui: &mut Ui, form: &mut Form, texture: &AssetRef) {
    let Some(settings) = form.workspace.project.import_settings::<TextureSettings>(texture.id) else { return };
    let doc =
        "Switch this if bumps look like dents from above. It is the texture's setting, so it holds in every material.";
    form.row(ui, &About::new("convention", "Convention", doc), None, |ui, form| {
        for (normals, name) in [(NormalConvention::OpenGl, "OpenGL"), (NormalConvention::DirectX, "DirectX")] {
            if ui.selectable_label(settings.normals == normals, name).clicked() && settings.normals != normals {
                let switched = TextureSettings { normals, ..settings.clone() };
                form.workspace.edit_import_settings("Switch the convention", texture.id, &switched);
            }
        }
    });
}
