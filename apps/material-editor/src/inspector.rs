//! The material's fields in sections, with overrides marked.

use authoring::import::Role;
use egui::{Frame, Margin, Rect, ScrollArea, Ui, UiBuilder, vec2};
use engine_core::assets::{AssetKind, AssetRef};
use engine_core::image::{NormalConvention, TextureSettings};
use engine_core::material::{AlphaMode, Channel, Material};
use engine_core::reflect::{About, Field, Value};
use shell::inspector::{Form, section};
use shell::{Workspace, icons, theme, widgets};

use crate::live::Live;
use crate::ops;

/// A title, an icon, and each field's name with whether it has any effect just now.
type Section = (&'static str, &'static str, Vec<(&'static str, bool)>);

fn sections(material: &Material) -> [Section; 6] {
    let metallic = material.metallic_texture.is_set();
    let rough = material.roughness_texture.is_set();
    let bumpy = material.normal_texture.is_set();
    let occluded = material.occlusion_texture.is_set();
    let is_lit = !material.unlit;
    let if_lit = |fields: Vec<(&'static str, bool)>| if is_lit { fields } else { Vec::new() };
    [
        ("Colour", icons::PALETTE, vec![("base_color", true), ("base_color_texture", true), ("unlit", true)]),
        (
            "Surface",
            icons::SPARKLE,
            if_lit(vec![
                ("roughness", true),
                ("roughness_texture", true),
                ("roughness_channel", rough),
                ("roughness_is_gloss", rough),
                ("metallic", true),
                ("metallic_texture", true),
                ("metallic_channel", metallic),
            ]),
        ),
        (
            "Relief",
            icons::MOUNTAINS,
            if_lit(vec![
                ("normal_texture", true),
                ("normal_strength", bumpy),
                ("occlusion_texture", true),
                ("occlusion_channel", occluded),
                ("occlusion_strength", occluded),
                ("occlusion_is_baked", occluded),
            ]),
        ),
        (
            "Placing",
            icons::GRID_FOUR,
            ["uv_tiling", "uv_offset", "uv_rotation", "uv_set", "filter", "wrap_u", "wrap_v", "own_placings"]
                .map(|name| (name, true))
                .into(),
        ),
        (
            "Glow",
            icons::LIGHTBULB,
            if_lit(vec![("emission", true), ("emission_strength", true), ("emission_texture", true)]),
        ),
        transparency(material),
    ]
}

fn transparency(material: &Material) -> Section {
    let has_alpha = material.alpha_mode != AlphaMode::Opaque;
    let masked = material.opacity_texture.is_set();
    (
        "Transparency",
        icons::DROP_HALF,
        vec![
            ("alpha_mode", true),
            ("alpha_cut_off", material.alpha_mode == AlphaMode::CutOut),
            ("opacity_texture", has_alpha),
            ("opacity_channel", has_alpha && masked),
            ("double_sided", true),
        ],
    )
}

pub fn show(ui: &mut Ui, workspace: &mut Workspace, live: &Live) {
    if workspace.tab.document.is_read_only() {
        ui.disable();
    }
    let edit = Form::detached(workspace, |form| {
        ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            rows(ui, form, live, &[("inherits", true)]);
            for (title, glyph, fields) in sections(&live.material) {
                if !fields.is_empty() && section(ui, title, glyph) {
                    rows(ui, form, live, &fields);
                }
            }
        });
    });
    if let Some(edit) = edit {
        workspace.gesture(edit.owner, &format!("Change {}", edit.label.to_lowercase()), |tx| {
            ops::change_own(tx, live.record, |own| edit.applied(&live.schema, &Value::Struct(own)))
        });
    }
}

fn rows(ui: &mut Ui, form: &mut Form, live: &Live, fields: &[(&str, bool)]) {
    Frame::new().inner_margin(Margin { left: 10, right: 8, top: 4, bottom: 4 }).show(ui, |ui| {
        let shown = fields.iter().filter(|(name, has_effect)| {
            *has_effect || (live.material.inherits.is_set() && live.own.get(name).is_some())
        });
        for field in shown.filter_map(|(name, _)| Field::find(live.schema.fields(), name)) {
            let is_variant = live.material.inherits.is_set() && field.about.name != "inherits";
            let space = ui.available_rect_before_wrap();
            let narrowed = space.with_max_x(space.right() - if is_variant { 26.0 } else { 0.0 });
            let rect = ui
                .scope_builder(
                    UiBuilder::new().max_rect(narrowed).id(egui::Id::new(("material", &field.about.name))),
                    |ui| row(ui, form, live, field),
                )
                .response
                .rect;
            if is_variant && live.own.get(&field.about.name).is_some() {
                mark_override(ui, form.workspace, live, &field.about, rect.with_max_x(space.right()));
            }
        }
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
        return form.field(ui, field, &live.own);
    };
    let mut picked = None;
    let unset = if field.hints.asset == Some(AssetKind::Material) { "Nothing" } else { "None" };
    form.row(ui, &field.about, None, |ui, form| picked = form.asset_picker(ui, asset, field.hints.asset, unset));
    match (field.about.name.as_str(), picked) {
        ("inherits", Some(parent)) => ops::inherit(form.workspace, live, &parent),
        (_, Some(texture)) if texture.is_set() => set_texture(form.workspace, live, &field.about, &texture),
        (name, Some(none)) => {
            let cleared = |own: engine_core::reflect::Fields| {
                Value::Struct(own.with(name, Some(Value::Asset(none)).filter(|it| *it != field.default)))
            };
            form.workspace.edit(&format!("Clear {}", field.about.label.to_lowercase()), |tx| {
                ops::change_own(tx, live.record, cleared)
            });
        }
        ("normal_texture", None) => convention(ui, form, asset),
        _ => {}
    }
}

/// Fills this one slot. A packed map's name says which channel to take.
fn set_texture(workspace: &mut Workspace, live: &Live, about: &About, texture: &AssetRef) {
    let named = workspace.catalog().entry(texture.id).and_then(|entry| Some(Role::of(&entry.path)?.0));
    let is_gltf = matches!(named, Some(Role::Orm | Role::MetallicRoughness));
    let is_unity = named == Some(Role::MetallicSmoothness);
    let role = match about.name.as_str() {
        "normal_texture" if named == Some(Role::NormalDirectX) => {
            return ops::fill(workspace, live, Role::NormalDirectX, texture);
        }
        "normal_texture" => Role::Normal,
        "roughness_texture" if is_unity || named == Some(Role::Gloss) => Role::Gloss,
        "roughness_texture" => Role::Roughness,
        "metallic_texture" => Role::Metallic,
        "occlusion_texture" => Role::Occlusion,
        "emission_texture" => Role::Emission,
        "opacity_texture" => Role::Opacity,
        _ => Role::Color,
    };
    ops::update(workspace, live, &format!("Change {}", about.label.to_lowercase()), |material| {
        role.fill(material, texture);
        match role {
            Role::Roughness if is_gltf => material.roughness_channel = Channel::Green,
            Role::Gloss if is_unity => material.roughness_channel = Channel::Alpha,
            Role::Metallic if is_gltf => material.metallic_channel = Channel::Blue,
            _ => {}
        }
    });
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
