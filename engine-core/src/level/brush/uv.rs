//! How a texture lies on a face.

use glam::{DAffine3, DVec2, DVec3, UVec2, dvec2};

use super::tidy::{DIRECTION_NOISE, LENGTH_NOISE, tidy, tidy_direction};

/// Gives each point a UV: `(u · point, v · point) + offset`. U grows to the right of a texture, and V down it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct UvMapping {
    /// How much U grows in a metre along each axis. It need not lie in the face.
    pub u: DVec3,
    /// The same for V.
    pub v: DVec3,
    /// The UV of the origin.
    pub offset: DVec2,
    /// It counts texels, as a Quake map does, and not repeats. So it holds for a texture of any size.
    pub counts_texels: bool,
}

impl Default for UvMapping {
    fn default() -> Self {
        Self::aligned(DVec3::Y)
    }
}

impl UvMapping {
    /// The size in texels that counts for a face with no texture.
    pub const PLACEHOLDER_SIZE: UVec2 = UVec2::splat(64);

    /// One repeat a metre, upright on walls and slopes. Faces that lie in one plane line up, also with blockouts.
    pub fn aligned(normal: DVec3) -> Self {
        let across = DVec3::Y.cross(normal);
        let right = if across.length() > 1e-3 { across } else { DVec3::X.reject_from(normal) };
        let u = right.normalize_or(DVec3::X);
        let v = u.cross(normal).normalize_or(DVec3::Z);
        Self { u, v, offset: DVec2::ZERO, counts_texels: false }.tidied()
    }

    /// The UV of a point, in repeats or in texels as it counts.
    pub fn at(&self, point: DVec3) -> DVec2 {
        dvec2(self.u.dot(point), self.v.dot(point)) + self.offset
    }

    /// Texture lock: the mapping that gives each point, once `matrix` has moved it, the UV that it had.
    /// A matrix that flattens space changes nothing.
    #[must_use]
    pub fn transformed(&self, matrix: DAffine3) -> Self {
        let back = matrix.inverse();
        if !back.is_finite() {
            return *self;
        }
        let axes = back.matrix3.transpose();
        Self { u: axes * self.u, v: axes * self.v, offset: self.at(back.translation), ..*self }
    }

    /// The same picture, counted in repeats of a texture of this size.
    #[must_use]
    pub fn in_repeats(&self, texture_size: UVec2) -> Self {
        let factor = if self.counts_texels { texture_size.max(UVec2::ONE).as_dvec2().recip() } else { DVec2::ONE };
        Self { counts_texels: false, ..self.times(factor) }
    }

    /// The same picture, counted in texels of a texture of this size.
    #[must_use]
    pub fn in_texels(&self, texture_size: UVec2) -> Self {
        let factor = if self.counts_texels { DVec2::ONE } else { texture_size.max(UVec2::ONE).as_dvec2() };
        Self { counts_texels: true, ..self.times(factor) }
    }

    fn times(&self, factor: DVec2) -> Self {
        Self { u: self.u * factor.x, v: self.v * factor.y, offset: self.offset * factor, ..*self }
    }

    /// Cleared of rounding noise.
    #[must_use]
    pub fn tidied(&self) -> Self {
        let offset = self.offset.map(|number| tidy(number, LENGTH_NOISE));
        Self { u: tidy_direction(self.u), v: tidy_direction(self.v), offset, ..*self }
    }

    /// Whether both are the same but for rounding.
    pub fn matches(&self, other: &Self) -> bool {
        let is_same = |a: DVec3, b: DVec3| a.abs_diff_eq(b, DIRECTION_NOISE * a.abs().max_element());
        self.counts_texels == other.counts_texels
            && is_same(self.u, other.u)
            && is_same(self.v, other.v)
            && self.offset.abs_diff_eq(other.offset, LENGTH_NOISE)
    }
}
