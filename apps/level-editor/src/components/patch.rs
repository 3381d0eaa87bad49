//! Curved patches, with a handle on each control point.

use std::sync::LazyLock;

use authoring::{EditError, Transaction};
use egui::Ui;
use engine_core::Reflect;
use engine_core::document::{Format, Record};
use engine_core::level::{Patch, PatchPoint, as_typed};
use engine_core::reflect::{About, Schema, Step};
use engine_core::solids::TOLERANCE;
use glam::{DVec3, Vec3, uvec2};
use shell::inspector::Form;
use shell::{icons, widgets};

use super::editor::{ComponentEditor, Entity, RowTint};
use super::handle::{Handle, HandleEdit};
use super::rows;
use crate::ops::faces::{MATERIAL_KINDS, set_patch_material};
use crate::overlay::{Color, Overlay, Shape};

pub const EDITOR: ComponentEditor = ComponentEditor {
    is_on: |_, record| record.has::<Patch>(),
    icon: |_, _| Some(icons::BEZIER_CURVE),
    row_tint: Some(RowTint::Geometry),
    has_body: Some(|record| record.component::<Patch>().is_some_and(|patch| !patch.points.is_empty())),
    is_hidden_in_games: |record| record.component::<Patch>().is_some_and(|patch| patch.undrawn),
    handles: point_handles,
    overlay: draw_control_grid,
    inspector: |widgets, _| widgets.with(|ui, form, _, patch| show(ui, form, &patch)),
    ..ComponentEditor::PLAIN
};

fn show(ui: &mut Ui, form: &mut Form, patch: &Patch) {
    static SCHEMA: LazyLock<Schema> = LazyLock::new(Patch::schema);
    let mut picked = None;
    form.row(ui, &About::new("material", "Material", "A material or a texture."), None, |ui, form| {
        let unset = rows::unset_material(&patch.texture);
        picked = form.inside(Step::Field("material".into()), |form| {
            form.asset_picker_of(ui, &patch.material, MATERIAL_KINDS, unset)
        });
    });
    if let Some(material) = picked {
        form.change(ui.id(), move |patch: &mut Patch| set_patch_material(patch, &material));
    }
    rows::fields_but(ui, form, &SCHEMA, &patch.to_value(), &["material", "texture", "columns", "points"]);
    if patch.points.is_empty() {
        return make_sheet_button(ui, form);
    }
    let row_count = patch.points.len() / patch.columns.max(1) as usize;
    let doc = "Its control points, in columns and rows. Drag them in the viewport, with Shift up and down.";
    rows::fact(ui, form, "Points", doc, &format!("{} × {row_count}", patch.columns));
}

fn make_sheet_button(ui: &mut Ui, form: &mut Form) {
    let button = widgets::main_button(ui, icons::GRID_FOUR, "Make it a flat sheet");
    if button.clicked() {
        let point = |index: u32| {
            let uv = uvec2(index % 3, index / 3).as_dvec2();
            PatchPoint { position: DVec3::new(uv.x - 1.0, 0.0, 1.0 - uv.y), uv: uv.with_y(2.0 - uv.y) }
        };
        form.name_step("shape");
        form.change(button.id, move |patch: &mut Patch| {
            patch.columns = 3;
            patch.points = (0..9).map(point).collect();
        });
    }
}

fn point_handles(_: &Format, record: &Record) -> Vec<Handle> {
    let points = record.component::<Patch>().unwrap_or_default().points;
    points.iter().map(|point| Handle::new(point.position.as_vec3(), None, MovePoint(point.position))).collect()
}

/// Moves all the points that are at this place, so that the seam of a closed patch stays closed.
struct MovePoint(DVec3);

impl HandleEdit for MovePoint {
    fn apply(&self, tx: &mut Transaction, handle: &Handle, to: Vec3) -> Result<(), EditError> {
        // A handle goes by millimetres, which must not round a coordinate that it has not changed.
        let is_unchanged = (to - handle.local).abs().cmplt(Vec3::splat(6e-4));
        let to = DVec3::select(is_unchanged, self.0, as_typed(to));
        tx.update(handle.id, |patch: &mut Patch| {
            for point in patch.points.iter_mut().filter(|point| point.position.abs_diff_eq(self.0, TOLERANCE)) {
                point.position = to;
            }
        })
    }

    fn lands_on_grid(&self) -> bool {
        true
    }
}

fn draw_control_grid(entity: &Entity, overlay: &mut Overlay) {
    let Some(patch) = entity.record.component::<Patch>() else { return };
    let world_from_local = entity.hierarchy.world_from_local(entity.id);
    let points: Vec<_> =
        patch.points.iter().map(|it| world_from_local.transform_point3(it.position.as_vec3())).collect();
    let columns = patch.columns.max(1) as usize;
    let along_rows = points.chunks(columns).flat_map(|row| row.array_windows().copied());
    let between_rows = points.iter().zip(points.iter().skip(columns)).map(|(from, to)| [*from, *to]);
    overlay.push(Shape::Lines {
        segments: along_rows.chain(between_rows).collect(),
        width: 1.0,
        color: Color::Selection,
    });
}
