//! Boxes along the axes.

use glam::{Affine3A, Vec3};

/// Whatever reaches farther from the origin than this touches nothing.
pub(crate) const MAX_COORDINATE: f32 = 1e6;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Bounds {
    pub min: Vec3,
    pub max: Vec3,
}

impl Bounds {
    pub fn around(centre: Vec3, half_extents: Vec3) -> Self {
        Self { min: centre - half_extents, max: centre + half_extents }
    }

    pub fn of(points: impl IntoIterator<Item = Vec3>) -> Option<Self> {
        points.into_iter().map(|point| Self { min: point, max: point }).reduce(Self::union)
    }

    pub fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    pub fn centre(self) -> Vec3 {
        (self.min + self.max) / 2.0
    }

    pub fn size(self) -> Vec3 {
        self.max - self.min
    }

    pub fn grown(self, margin: f32) -> Self {
        Self { min: self.min - margin, max: self.max + margin }
    }

    pub fn shifted(self, offset: Vec3) -> Self {
        Self { min: self.min + offset, max: self.max + offset }
    }

    pub fn swept(self, motion: Vec3) -> Self {
        self.union(self.shifted(motion))
    }

    pub fn transformed(self, transform: &Affine3A) -> Self {
        Self::around(transform.transform_point3(self.centre()), transform.matrix3.abs() * (self.size() / 2.0))
    }

    pub fn touches(self, other: Self) -> bool {
        self.min.cmple(other.max).all() && other.min.cmple(self.max).all()
    }

    pub fn is_in_range(self) -> bool {
        let limit = Vec3::splat(MAX_COORDINATE);
        self.min.cmpge(-limit).all() && self.max.cmple(limit).all()
    }

    /// Whether a ray meets the box within `length`.
    pub fn is_on_ray(self, origin: Vec3, direction: Vec3, length: f32) -> bool {
        let mut enter = 0.0_f32;
        let mut leave = length;
        for axis in 0..3 {
            let low = self.min[axis] - origin[axis];
            let high = self.max[axis] - origin[axis];
            if direction[axis] == 0.0 {
                if low > 0.0 || high < 0.0 {
                    return false;
                }
                continue;
            }
            let first = low / direction[axis];
            let second = high / direction[axis];
            enter = enter.max(first.min(second));
            leave = leave.min(first.max(second));
        }
        enter <= leave
    }
}
