use glam::DVec3;

use crate::precision::REACH;

/// A box along the axes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bounds {
    /// The lowest corner.
    pub min: DVec3,
    /// The highest corner.
    pub max: DVec3,
}

impl Bounds {
    /// The smallest box around the points. That of no points touches nothing.
    pub fn of(points: impl IntoIterator<Item = DVec3>) -> Self {
        let empty = Self { min: DVec3::INFINITY, max: DVec3::NEG_INFINITY };
        points.into_iter().fold(empty, |bounds, point| Self { min: bounds.min.min(point), max: bounds.max.max(point) })
    }

    /// Its length along each axis.
    pub fn size(&self) -> DVec3 {
        self.max - self.min
    }

    /// Its middle.
    pub fn center(&self) -> DVec3 {
        self.min.midpoint(self.max)
    }

    /// With each side moved outward.
    pub fn grown(&self, by: f64) -> Self {
        Self { min: self.min - by, max: self.max + by }
    }

    /// Whether they overlap or are within `surface::REACH` of each other.
    #[inline]
    pub fn touches(&self, other: &Self) -> bool {
        (self.min - other.max).cmple(DVec3::splat(REACH)).all()
            && (other.min - self.max).cmple(DVec3::splat(REACH)).all()
    }

    #[inline]
    pub(crate) fn overlaps(&self, other: &Self) -> bool {
        (0..3).all(|axis| self.min[axis] <= other.max[axis] && other.min[axis] <= self.max[axis])
    }
}
