//! Shearing the selected brushes by a side of the box around them. The opposite side stays.

use std::rc::Rc;

use engine_core::level::{Brush, BrushFace};
use engine_core::solids::shapes::cuboid;
use engine_core::solids::{Bounds, Error};
use glam::{DAffine3, DMat3, DVec3, Vec2};
use shell::{icons, named};

use super::following::{Progress, Travel, offset_text, show_reshaped, snapped_offset};
use super::pick::{FacePoint, face_to_drag};
use super::support::{SelectedBrushes, button, draw_face, edge_lines, start_snapping};
use crate::ops::brushes::{PlacedBrush, Reshaped, WorldSolid, bounds_of};
use crate::overlay::{Color, Overlay, Shape};
use crate::tools::select::SELECT;
use crate::tools::support::work_plane::{exact_grid, flat_axis};
use crate::tools::tool::{Context, Drag, Input, Pointer, Reply, Tool, ToolEntry};

pub const SHEAR: ToolEntry = ToolEntry {
    id: "shear",
    button: Some(button(named("shear_brushes", "Shear"), icons::PARALLELOGRAM, "Shift+S")),
    new: || Box::new(ShearTool { select: (SELECT.new)(), selected: SelectedBrushes::default(), cage: None }),
};

struct ShearTool {
    select: Box<dyn Tool>,
    selected: SelectedBrushes,
    /// The box around the selected brushes.
    cage: Option<WorldSolid>,
}

impl ShearTool {
    fn side_at(&self, input: &Input, pointer: Pointer) -> Option<(&WorldSolid, FacePoint)> {
        let cage = self.cage.as_ref()?;
        Some((cage, face_to_drag(&[cage], &input.camera, pointer)?))
    }
}

impl Tool for ShearTool {
    fn update(&mut self, cx: &mut Context, input: &Input) {
        start_snapping(cx);
        if !input.is_button_held && self.selected.update(cx) {
            let bounds = bounds_of(self.selected.brushes.iter().map(|brush| &brush.solid));
            self.cage = cuboid(bounds).ok().map(|cage| cage.map(|face| BrushFace::on(face.plane)));
        }
    }

    fn start_drag(&mut self, cx: &mut Context, input: &Input, origin: Vec2) -> Reply {
        let pressed_at = Pointer::at(&input.camera, origin);
        let side = if input.is_navigating { None } else { self.side_at(input, pressed_at) };
        let Some((cage, side)) = side else {
            return self.select.start_drag(cx, input, origin);
        };
        let normal = cage.faces()[side.face].plane.normal;
        let across = flat_axis(&input.camera).map_or(normal, |axis| DVec3::AXES[axis]);
        Reply::Drag(Box::new(ShearDrag {
            brushes: self.selected.brushes.clone(),
            bounds: cage.bounds(),
            normal,
            point: side.point,
            travel: Travel::in_plane(pressed_at, side.point.as_vec3(), across.as_vec3()),
            progress: Progress::default(),
        }))
    }

    fn click(&mut self, cx: &mut Context, input: &Input) -> Reply {
        self.select.click(cx, input)
    }

    fn draw(&self, input: &Input, overlay: &mut Overlay) {
        let Some(cage) = &self.cage else {
            return overlay.push(Shape::Hint("Select the brushes to shear. Esc ends".into()));
        };
        if input.is_dragging {
            return;
        }
        overlay.push(Shape::Lines { segments: edge_lines(cage), width: 1.0, color: Color::Tool });
        if let Some((_, side)) = input.free_pointer().and_then(|pointer| self.side_at(input, pointer)) {
            draw_face(cage, side.face, overlay);
        }
        overlay.push(Shape::Hint("Slide a side of the box. Esc ends".into()));
    }
}

struct ShearDrag {
    brushes: Rc<[PlacedBrush]>,
    bounds: Bounds,
    /// Of the side that is held.
    normal: DVec3,
    point: DVec3,
    travel: Travel,
    progress: Progress,
}

/// Moves the side of `bounds` that faces along `normal` by `offset`.
fn sheared(brushes: &[PlacedBrush], bounds: Bounds, normal: DVec3, offset: DVec3) -> Result<Reshaped<'_>, Error> {
    let slope = normal / bounds.size().dot(normal.abs());
    let base = slope.dot(bounds.min).min(slope.dot(bounds.max));
    let columns = DMat3::from_cols(offset * slope.x, offset * slope.y, offset * slope.z);
    let matrix = DAffine3::from_mat3_translation(DMat3::IDENTITY + columns, -offset * base);
    brushes.iter().map(|brush| Ok((brush, Brush::transform_solid(&brush.solid, matrix)?))).collect()
}

impl Drag for ShearDrag {
    fn update(&mut self, cx: &mut Context, input: &Input) {
        let grid = exact_grid(cx, input);
        let in_side = |offset: DVec3| offset.reject_from_normalized(self.normal);
        let snapped = |offset: DVec3| snapped_offset(DVec3::ZERO, in_side(offset), grid);
        let dragged = self.travel.dragged(input);
        let wanted = self.travel.typed(input).map_or_else(|| snapped(dragged), in_side);
        let attempt = |offset| sheared(&self.brushes, self.bounds, self.normal, offset);
        if let Some(reshaped) = self.progress.advance(wanted, snapped, attempt) {
            show_reshaped(cx, "Shear", &reshaped);
        }
    }

    fn draw(&self, overlay: &mut Overlay) {
        overlay.push(Shape::Trail([self.point, self.point + self.progress.reached].map(|end| end.as_vec3())));
        self.progress.draw(offset_text(self.progress.reached), "Type a number, with X, Y or Z for the axis", overlay);
    }
}
