//! The sums behind moving, scaling, turning and fitting a texture. Mappings here count repeats.
//!
//! A face's `normal` points at the viewer, and angles are in degrees, anticlockwise for that viewer.

mod fit;
mod numbers;
pub mod snap;

use engine_core::level::UvMapping;
use engine_core::solids::Plane;
pub use fit::{Side, aligned_to, fitted, projected, turned_to_next_edge};
use glam::{DAffine3, DVec2, DVec3, dvec2};
pub use numbers::UvField;

/// The directions that are to the right and down for a viewer.
#[derive(Clone, Copy, Debug)]
pub struct ViewAxes {
    pub right: DVec3,
    pub down: DVec3,
}

/// One of a texture's two axes, as it lies along a direction of the view.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TextureAxis {
    /// 0 for U, and 1 for V.
    pub index: usize,
    /// 1 if it grows in that direction, and otherwise −1.
    pub sign: f64,
}

impl ViewAxes {
    /// For someone who stands upright in front of a face.
    pub fn facing(normal: DVec3) -> Self {
        let upright = UvMapping::aligned(normal);
        Self { right: upright.u, down: upright.v }
    }

    pub fn flatten(&self, vector: DVec3) -> DVec2 {
        dvec2(vector.dot(self.right), vector.dot(self.down))
    }

    /// The reverse of [`Self::flatten`], for a vector in the plane of the view.
    pub fn lift(&self, flat: DVec2) -> DVec3 {
        self.right * flat.x + self.down * flat.y
    }

    /// The middle of the rectangle around points that lie in the plane of the view.
    pub fn center_of(&self, points: &[DVec3]) -> DVec3 {
        let first = points.first().copied().unwrap_or_default();
        let flat = || points.iter().map(|point| self.flatten(*point - first));
        first + self.lift(flat().fold(DVec2::ZERO, DVec2::min).midpoint(flat().fold(DVec2::ZERO, DVec2::max)))
    }

    /// The angle of a direction, from the right.
    pub fn angle_of(&self, direction: DVec3) -> f64 {
        -self.flatten(direction).to_angle().to_degrees()
    }

    /// The axis of a texture that runs most nearly across this view, and the one that runs down it.
    pub fn texture_axes(&self, uv: &UvMapping, normal: DVec3) -> [TextureAxis; 2] {
        let seen = [uv.u, uv.v].map(|axis| self.flatten(axis.reject_from(normal)).normalize_or_zero());
        let across = usize::from(seen[1].x.abs() > seen[0].x.abs() + 1e-9);
        let down = 1 - across;
        [
            TextureAxis { index: across, sign: seen[across].x.signum() },
            TextureAxis { index: down, sign: seen[down].y.signum() },
        ]
    }
}

/// The texture slid by so many repeats along its own axes.
pub fn moved(uv: &UvMapping, repeats: DVec2) -> UvMapping {
    UvMapping { offset: uv.offset - repeats, ..*uv }
}

/// The texture slid by so many repeats to the right of a view and down it.
pub fn nudged(uv: &UvMapping, normal: DVec3, view: &ViewAxes, repeats: DVec2) -> UvMapping {
    let mut own = DVec2::ZERO;
    for (axis, amount) in view.texture_axes(uv, normal).into_iter().zip(repeats.to_array()) {
        own[axis.index] = amount * axis.sign;
    }
    moved(uv, own)
}

/// The texture made `factor` times as large. The texel at the UV `fixed` stays in its place.
pub fn scaled(uv: &UvMapping, factor: DVec2, fixed: DVec2) -> UvMapping {
    UvMapping { u: uv.u / factor.x, v: uv.v / factor.y, offset: fixed + (uv.offset - fixed) / factor, ..*uv }
}

/// The texture turned about a point of the world.
pub fn turned(uv: &UvMapping, normal: DVec3, degrees: f64, pivot: DVec3) -> UvMapping {
    let turn = DAffine3::from_axis_angle(normal, degrees.to_radians());
    uv.transformed(DAffine3::from_translation(pivot) * turn * DAffine3::from_translation(-pivot))
}

/// The texture mirrored, across for a `direction` of 0 and down for 1. Its repeats keep their borders.
pub fn flipped(uv: &UvMapping, normal: DVec3, direction: usize) -> UvMapping {
    let mut factor = DVec2::ONE;
    factor[ViewAxes::facing(normal).texture_axes(uv, normal)[direction].index] = -1.0;
    scaled(uv, factor, DVec2::ZERO)
}

/// The texture on `from`, folded onto `to` along the line where the two planes meet, so that it shows no seam.
pub fn wrapped(uv: &UvMapping, from: &Plane, to: &Plane) -> UvMapping {
    let hinge = from.normal.cross(to.normal);
    let sine = hinge.length();
    let cosine = from.normal.dot(to.normal);
    if sine < 1e-6 {
        // Parallel planes have no such line. The far side of a wall gets the texture the right way round.
        let upright = ViewAxes::facing(from.normal).down;
        return if cosine > 0.0 { *uv } else { turned(uv, upright, 180.0, DVec3::ZERO) };
    }
    let on_both = (to.normal.cross(hinge) * from.distance + hinge.cross(from.normal) * to.distance) / (sine * sine);
    turned(uv, hinge / sine, sine.atan2(cosine).to_degrees(), on_both)
}
