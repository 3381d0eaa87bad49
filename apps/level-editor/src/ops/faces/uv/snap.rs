//! Where a dragged texture catches on the corners and edges of its face.

use engine_core::level::UvMapping;
use glam::DVec3;

use super::{UvField, ViewAxes};

/// A turned texture catches on multiples of this, in degrees.
const ANGLE_STEP: f64 = 15.0;

/// `value` with the least of `corrections` that is within `reach`, if any is.
fn corrected(value: f64, corrections: impl Iterator<Item = f64>, reach: f64) -> f64 {
    let near = corrections.filter(|correction| correction.abs() <= reach);
    value + near.min_by(|a, b| a.abs().total_cmp(&b.abs())).unwrap_or(0.0)
}

/// A slide along one axis, or a near one that puts the border of a repeat on a corner. Both numbers are in repeats.
pub fn slide(uv: &UvMapping, corners: &[DVec3], axis: usize, repeats: f64, reach: f64) -> f64 {
    let after = corners.iter().map(|corner| uv.at(*corner)[axis] - repeats);
    corrected(repeats, after.map(|place| place - place.round()), reach)
}

/// A factor about the U or V `fixed`, or a near one that puts the border of a repeat on a corner.
pub fn factor(uv: &UvMapping, corners: &[DVec3], axis: usize, fixed: f64, factor: f64, reach: f64) -> f64 {
    let to_border = |corner: &DVec3| {
        let distance = uv.at(*corner)[axis] - fixed;
        let border = (fixed + distance / factor).round();
        distance / (border - fixed) - factor
    };
    corrected(factor, corners.iter().map(to_border), reach)
}

/// A turn, or a near one that leaves the texture square to an edge or at a round angle.
pub fn turn(uv: &UvMapping, normal: DVec3, corners: &[DVec3], degrees: f64, reach: f64) -> f64 {
    let view = ViewAxes::facing(normal);
    let angle = UvField::Angle.get(uv, normal) + degrees;
    let to_multiple = |angle: f64, step: f64| (angle / step).round() * step - angle;
    let edges = corners.iter().zip(corners.iter().cycle().skip(1));
    let to_edges = edges.map(|(from, to)| to_multiple(angle - view.angle_of(*to - *from), 90.0));
    corrected(degrees, to_edges.chain([to_multiple(angle, ANGLE_STEP)]), reach)
}
