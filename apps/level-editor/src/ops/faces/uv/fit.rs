//! Laying a texture by the corners and edges of a face.

use engine_core::level::UvMapping;
use glam::{DVec2, DVec3};

use super::{UvField, ViewAxes, moved, scaled};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Side {
    Left,
    Right,
    Top,
    Bottom,
    Center,
}

/// The least and the greatest UV of the corners.
fn extent(uv: &UvMapping, corners: &[DVec3]) -> [DVec2; 2] {
    let all = || corners.iter().map(|corner| uv.at(*corner));
    [all().fold(DVec2::INFINITY, DVec2::min), all().fold(DVec2::NEG_INFINITY, DVec2::max)]
}

/// With so many repeats across the corners and down them. A direction with `None` stays as it is.
pub fn fitted(uv: &UvMapping, normal: DVec3, corners: &[DVec3], repeats: [Option<f64>; 2]) -> UvMapping {
    let [min, max] = extent(uv, corners);
    let mut start = DVec2::ZERO;
    let mut factor = DVec2::ONE;
    for (axis, repeats) in ViewAxes::facing(normal).texture_axes(uv, normal).into_iter().zip(repeats) {
        let span = (max - min)[axis.index];
        if let Some(repeats) = repeats
            && span > 1e-9
        {
            start[axis.index] = min[axis.index];
            factor[axis.index] = span / repeats;
        }
    }
    scaled(&moved(uv, start), factor, DVec2::ZERO)
}

/// Slid so that the border of a repeat lies on one side of the corners, or the middle of one in their middle.
pub fn aligned_to(uv: &UvMapping, normal: DVec3, corners: &[DVec3], side: Side) -> UvMapping {
    let [min, max] = extent(uv, corners);
    let [across, down] = ViewAxes::facing(normal).texture_axes(uv, normal);
    let (axis, towards) = match side {
        Side::Left => (across, -1.0),
        Side::Right => (across, 1.0),
        Side::Top => (down, -1.0),
        Side::Bottom => (down, 1.0),
        Side::Center => return moved(uv, min.midpoint(max) - 0.5),
    };
    let mut slide = DVec2::ZERO;
    slide[axis.index] = if axis.sign * towards > 0.0 { max[axis.index] - 1.0 } else { min[axis.index] };
    moved(uv, slide)
}

/// Upright as seen from `direction`, with its size kept and no offset.
pub fn projected(uv: &UvMapping, direction: DVec3) -> UvMapping {
    let size = DVec2::new(uv.u.length(), uv.v.length()).map(|rate| if rate > 1e-9 { rate.recip() } else { 1.0 });
    scaled(&UvMapping::aligned(direction), size, DVec2::ZERO)
}

/// Turned anticlockwise until it stands on the next edge of the face.
pub fn turned_to_next_edge(uv: &UvMapping, normal: DVec3, corners: &[DVec3]) -> UvMapping {
    let view = ViewAxes::facing(normal);
    let angle = UvField::Angle.get(uv, normal);
    let edges = corners.iter().zip(corners.iter().cycle().skip(1));
    let edges = edges.map(|(from, to)| (*from, view.angle_of(*to - *from)));
    let turn_to = |edge_angle: f64| (edge_angle - angle - 1e-3).rem_euclid(360.0);
    let Some((start, edge_angle)) = edges.min_by(|a, b| turn_to(a.1).total_cmp(&turn_to(b.1))) else { return *uv };
    let along_edge = UvField::Angle.set(uv, normal, edge_angle);
    moved(&along_edge, along_edge.at(start) - DVec2::Y)
}
