//! Brushes. The inspector sums up their faces, whose planes only the tools change.

use std::sync::LazyLock;

use egui::Ui;
use engine_core::Reflect;
use engine_core::assets::AssetRef;
use engine_core::document::{Component, Format, Record};
use engine_core::level::{Brush, BrushFace, BrushRole, UvMapping};
use engine_core::reflect::{About, Fields, Schema};
use engine_core::solids::{Bounds, shapes};
use engine_core::text::counted;
use glam::{DAffine3, DVec3};
use shell::inspector::{Form, Widgets};
use shell::widgets::{self, number_text};
use shell::{icons, theme};

use super::editor::{ComponentEditor, Inspected, RowTint};
use super::rows;
use crate::ops::faces::{FaceMaterial, MATERIAL_KINDS, TextureFiles, TextureSizes};

pub const EDITOR: ComponentEditor = ComponentEditor {
    is_on: |_, record| record.has::<Brush>(),
    icon,
    row_tint: Some(RowTint::Geometry),
    has_body: Some(|record| stored(record).is_some_and(|fields| fields.get("faces").is_some())),
    is_hidden_in_games: |record| matches!(role_of(record), Some(BrushRole::Undrawn | BrushRole::Trigger)),
    inspector,
    ..ComponentEditor::PLAIN
};

/// Reading a whole brush for each row and icon would cost far more than reading a field.
fn stored(record: &Record) -> Option<&Fields> {
    record.get(Brush::NAME)?.as_fields()
}

fn role_of(record: &Record) -> Option<BrushRole> {
    Some(stored(record)?.read("role").unwrap_or_default())
}

fn icon(_: &Format, record: &Record) -> Option<&'static str> {
    Some(match role_of(record)? {
        BrushRole::Solid => icons::POLYGON,
        BrushRole::Passable => icons::WAVES,
        BrushRole::Cut => icons::SUBTRACT_SQUARE,
        BrushRole::Undrawn => icons::CUBE_TRANSPARENT,
        BrushRole::Trigger => icons::LIGHTNING,
    })
}

fn inspector<'a>(widgets: Widgets<'a>, inspected: &mut Inspected<'a, '_>) -> Widgets<'a> {
    static SCHEMA: LazyLock<Schema> = LazyLock::new(Brush::schema);
    let world_from_local = inspected.hierarchy.exact_world_from_local(&inspected.workspace.tab.document, inspected.id);
    widgets.with(move |ui, form, _, brush: Brush| {
        rows::fields_but(ui, form, &SCHEMA, &brush.to_value(), &["faces"]);
        material_row(ui, form, &brush);
        if form.workspace.tab.selection.len() == 1 {
            shape_rows(ui, form, &brush, world_from_local);
        }
    })
}

fn material_row(ui: &mut Ui, form: &mut Form, brush: &Brush) {
    let first = brush.faces.first().cloned().unwrap_or_default();
    let is_mixed = brush.faces.iter().any(|face| face.material != first.material);
    let shown = if is_mixed { AssetRef::default() } else { first.material };
    let unset = if is_mixed { "Several" } else { rows::unset_material(&first.texture) };
    let about = About::new("material", "Material", "A material or a texture, for all its faces.");
    form.row(ui, &about, None, |ui, form| {
        let Some(picked) = form.asset_picker_of(ui, &shown, MATERIAL_KINDS, unset) else { return };
        let files = TextureFiles::new(form.workspace.project.assets.catalog());
        let material = FaceMaterial::read(&picked, &files);
        form.change(ui.id(), move |brush: &mut Brush| {
            for face in &mut brush.faces {
                if brush.role == BrushRole::Cut && !face.material.is_set() && face.texture.is_empty() {
                    face.uv = UvMapping::aligned(-face.plane.normal);
                }
                material.put_on(face, files.texture_size(&face.material));
            }
        });
    });
}

fn shape_rows(ui: &mut Ui, form: &mut Form, brush: &Brush, world_from_local: DAffine3) {
    let shape = match brush.shape().and_then(|shape| shape.transformed(world_from_local)) {
        Ok(shape) => shape,
        Err(cause) => {
            ui.colored_label(theme::palette(ui).error, format!("It has no shape: {cause}."));
            return make_box_button(ui, form);
        }
    };
    let [x, y, z] = shape.bounds().size().to_array().map(number_text);
    rows::fact(ui, form, "Size", "Along the world's axes.", &format!("{x} × {y} × {z} m"));
    rows::fact(ui, form, "Volume", "Before any cuts.", &format!("{} m³", number_text(shape.volume())));
    let mut faces = counted(shape.faces().len(), "face");
    let undrawn = brush.faces.iter().filter(|face| face.undrawn).count();
    if undrawn > 0 {
        faces += &format!(", {undrawn} undrawn");
    }
    form.row(ui, &About::new("faces", "Faces", ""), None, |ui, form| {
        let name = form.workspace.window.with_keys("Select its faces", "select_faces_of_brushes");
        if widgets::flat_button(ui, icons::CHECKERBOARD, &faces, &name).clicked() {
            form.workspace.window.run("select_faces_of_brushes");
        }
    });
}

fn make_box_button(ui: &mut Ui, form: &mut Form) {
    let button = widgets::main_button(ui, icons::CUBE, "Make it a box");
    if button.clicked()
        && let Ok(cube) = shapes::cuboid(Bounds { min: DVec3::ZERO, max: DVec3::ONE })
    {
        let cube = cube.map(|face| BrushFace::on(face.plane));
        form.name_step("shape");
        form.change(button.id, move |brush: &mut Brush| *brush = brush.with_solid(&cube));
    }
}
