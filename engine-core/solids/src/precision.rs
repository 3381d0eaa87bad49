//! Tolerances and limits.

use glam::DVec3;

/// Points nearer than this, in metres, are one point, and a point this near a plane is on it.
pub const TOLERANCE: f64 = 1e-6;
/// Faces this near each other are in contact. It is wide enough for the rounding of an `f32` position within 128 m.
pub const GAP: f64 = 2e-5;
/// Lengths below this are errors of the sums, and never details.
pub(crate) const NOISE: f64 = 1e-9;
/// Solids whose boxes are this near affect each other.
pub const REACH: f64 = 1e-3;
/// The most faces of one solid.
pub const MAX_FACES: usize = 1024;
/// How far from the origin a vertex may be along each axis, in metres.
pub const MAX_COORDINATE: f64 = 100_000.0;

/// Every grid of halved metres down to 1/1024, and of decimals down to a millimetre, is part of this one.
const GRID_STEPS: f64 = 128_000.0;

/// Takes rounding errors off a length that is meant to be on a grid, so that they do not add up over many edits.
pub(crate) fn tidy(length: f64) -> f64 {
    let on_grid = (length * GRID_STEPS).round() / GRID_STEPS;
    let noise = 1e-11 + length.abs() * 1e-14;
    // Adding zero turns -0 into 0.
    if (length - on_grid).abs() <= noise { on_grid + 0.0 } else { length }
}

pub(crate) fn tidy_point(point: DVec3) -> DVec3 {
    point.map(tidy)
}
