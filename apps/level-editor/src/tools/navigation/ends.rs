//! Placing and taking hold of the two ends of a path or a link.

use glam::Vec3;

use crate::overlay::{Overlay, Shape};
use crate::tools::faces::pick_past_volumes;
use crate::tools::support::landing_point;
use crate::tools::tool::{Context, Input};

/// How near the pointer has to be to an end, in points.
const REACH: f32 = 10.0;

/// The point of the surface under the pointer. Triggers and cuts are looked through.
pub fn point_under(cx: &mut Context, input: &Input, snaps: bool) -> Option<Vec3> {
    let screen = input.free_pointer()?.screen;
    let hit = pick_past_volumes(cx.host, screen, &|_| false);
    Some(landing_point(&input.camera, screen, hit, cx.snapping(input).filter(|_| snaps)))
}

/// The index of the end under the pointer. Where they coincide, it is the last.
pub fn end_under(ends: [Vec3; 2], input: &Input) -> Option<usize> {
    let screen = input.free_pointer()?.screen;
    let distances = [1, 0].into_iter().filter_map(|end| Some((end, input.camera.project(ends[end])?.distance(screen))));
    distances.filter(|(_, distance)| *distance < REACH).min_by(|a, b| a.1.total_cmp(&b.1)).map(|(end, _)| end)
}

/// A handle on each end, and a crosshair unless the pointer is on one.
pub fn draw_handles(ends: Option<[Vec3; 2]>, input: &Input, overlay: &mut Overlay) {
    let lit = ends.and_then(|ends| end_under(ends, input));
    for (end, position) in ends.into_iter().flatten().enumerate() {
        overlay.push(Shape::Handle { position, is_lit: lit == Some(end), adds: false });
    }
    if lit.is_none() && input.free_pointer().is_some() {
        overlay.push(Shape::Crosshair);
    }
}
