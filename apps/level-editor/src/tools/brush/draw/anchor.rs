//! The plane that a brush is drawn on, and its first corner there.

use engine_core::solids::Bounds;
use glam::DVec3;
use viewport::Hit;

use crate::ops::rounded_to;
use crate::tools::brush::pick::{is_on_section, plane_of_face, surface_hit};
use crate::tools::support::sketch::standing_point;
use crate::tools::support::work_plane::{WorkPlane, exact_grid, flat_axis};
use crate::tools::tool::{Context, Input, Pointer};

/// How far under a roof a floor is looked for, in metres.
const MAX_DROP: f64 = 16.0;

/// The plane of the surface that was hit, with its anchor on the grid. In a flat view it has to face the camera.
fn on_surface(cx: &Context, input: &Input, pointer: Pointer, hit: Hit) -> Option<WorkPlane> {
    if is_on_section(&input.camera, hit) {
        return None;
    }
    let plane = plane_of_face(cx, &input.camera, pointer, hit).unwrap_or_else(|| {
        let axis = hit.normal.abs().max_position();
        if hit.normal[axis].abs() > 0.999 {
            let corner = standing_point(cx, input, pointer, Some(hit), false);
            return WorkPlane::along_axes(corner, axis, hit.normal[axis].signum().into());
        }
        WorkPlane::on_surface(hit.position.as_dvec3(), hit.normal.as_dvec3().normalize(), &[])
    });
    if flat_axis(&input.camera).is_some_and(|axis| plane.normal()[axis].abs() < 0.999) {
        return None;
    }
    let step = exact_grid(cx, input).unwrap_or(0.01);
    Some(WorkPlane { anchor: plane.snapped(plane.anchor, DVec3::ZERO, step), ..plane })
}

/// On the ground, or facing the camera in a flat view. What a section has cut through is stood beside, not on.
fn along_axes(cx: &Context, input: &Input, pointer: Pointer, hit: Option<Hit>, is_upright: bool) -> WorkPlane {
    let mut corner = standing_point(cx, input, pointer, hit, is_upright);
    if let Some(hit) = hit.filter(|hit| is_on_section(&input.camera, *hit)) {
        corner.y = base_of(cx, hit);
    }
    let axis = flat_axis(&input.camera);
    let outward = axis.map_or(1.0, |axis| -input.camera.forward()[axis].signum());
    WorkPlane::along_axes(corner, axis.unwrap_or(1), outward.into())
}

fn base_of(cx: &Context, hit: Hit) -> f64 {
    match cx.world.level.brushes().solid(hit.id) {
        Some(solid) => solid.bounds().min.y,
        None => rounded_to(cx.world.bounds(&[hit.id]).min.y.into(), 0.001),
    }
}

/// Around the selected brushes, or the first of a great many.
fn selected_bounds(cx: &Context) -> Option<Bounds> {
    const MAX_MEASURED: usize = 256;
    let tops = &cx.world.tops[..cx.world.tops.len().min(MAX_MEASURED)];
    let members = tops.iter().flat_map(|top| cx.world.hierarchy.children(Some(*top)).chain([*top]));
    let solids = members.take(MAX_MEASURED).filter_map(|id| cx.world.level.brushes().solid(id));
    let corners: Vec<_> = solids.flat_map(|solid| [solid.bounds().min, solid.bounds().max]).collect();
    (!corners.is_empty()).then(|| Bounds::of(corners))
}

/// From the front or the side, a shape starts on the near side of the selection.
fn before_selection(cx: &Context, mut plane: WorkPlane) -> WorkPlane {
    if let Some(bounds) = selected_bounds(cx) {
        plane.anchor[plane.across] = if plane.outward > 0.0 { bounds.max } else { bounds.min }[plane.across];
    }
    plane
}

/// From the front or the side, a shape is as deep as the selection. With none, it is one `step` deep.
pub fn depth_in_flat_view(cx: &Context, plane: &WorkPlane, step: f64) -> f64 {
    match selected_bounds(cx) {
        Some(bounds) => -bounds.size()[plane.across],
        None if plane.edges.is_some() => step,
        None => -step,
    }
}

pub fn for_solid(cx: &mut Context, input: &Input, pointer: Pointer) -> WorkPlane {
    let hit = surface_hit(cx, pointer);
    let surface = hit.and_then(|hit| on_surface(cx, input, pointer, hit));
    let free = along_axes(cx, input, pointer, hit, cx.settings.brush.height > 0.0);
    match flat_axis(&input.camera) {
        None => surface.unwrap_or(free),
        // `free` is at the foot of a wall that is seen from above.
        Some(1) => surface.filter(|plane| (plane.anchor.y - free.anchor.y).abs() < 0.2).unwrap_or(free),
        Some(_) => before_selection(cx, surface.unwrap_or(free)),
    }
}

/// The top of the lowest brush at or under `point`, or its foot if it is a wall.
fn ground_floor(cx: &Context, point: DVec3) -> Option<f64> {
    let brushes = cx.world.level.brushes();
    let column = brushes.touching(Bounds::of([point, point - DVec3::Y * MAX_DROP])).into_iter();
    let boxes = column.filter(|id| !cx.world.is_hidden(*id)).filter_map(|id| Some(brushes.solid(id)?.bounds()));
    let lowest = boxes.min_by(|a, b| a.min.y.total_cmp(&b.min.y))?;
    let size = lowest.size();
    Some(if size.y > size.x.min(size.z) { lowest.min.y } else { lowest.max.y })
}

/// A room is level. One that is begun on a wall, or from above on a roof, belongs beside the room that is there.
pub fn for_room(cx: &mut Context, input: &Input, pointer: Pointer) -> WorkPlane {
    let hit = surface_hit(cx, pointer);
    let mut plane = along_axes(cx, input, pointer, hit, true);
    if plane.across != 1 {
        return before_selection(cx, plane);
    }
    if flat_axis(&input.camera).is_some() {
        plane.anchor.y = ground_floor(cx, plane.anchor).unwrap_or(plane.anchor.y);
    } else if let Some(hit) = hit.filter(|hit| hit.normal.y < 0.5) {
        let foot = base_of(cx, hit);
        let step = exact_grid(cx, input).unwrap_or(0.01);
        // The side of a floor is thinner than a step, and counts as its top.
        plane.anchor.y = if (rounded_to(foot, step) - foot).abs() < 0.3 { rounded_to(foot, step) } else { foot };
    }
    plane
}

pub fn for_cut(cx: &mut Context, input: &Input, pointer: Pointer) -> WorkPlane {
    let hit = surface_hit(cx, pointer);
    if let Some(plane) = hit.and_then(|hit| on_surface(cx, input, pointer, hit)) {
        return plane;
    }
    let free = along_axes(cx, input, pointer, hit, false);
    if free.across == 1 { free } else { before_selection(cx, free) }
}
