use glam::{DAffine3, DVec3};

use crate::precision::{TOLERANCE, tidy};

/// A part of a normal that is smaller than this is a rounding error.
const NORMAL_NOISE: f64 = 1e-13;

/// The points where `normal.dot(point) == distance`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Plane {
    /// Has length one, and points out of a solid.
    pub normal: DVec3,
    /// From the origin, along the normal.
    pub distance: f64,
}

impl Plane {
    /// Scales both so that the normal has length one. `None` if it has no length or a number is not finite.
    ///
    /// A plane that came from here comes through again with the same bits.
    pub fn new(normal: DVec3, distance: f64) -> Option<Self> {
        let length = normal.length();
        if !length.is_normal() || !(distance / length).is_finite() {
            return None;
        }
        let scale = if (length - 1.0).abs() < 1e-15 { 1.0 } else { length };
        let normal = (normal / scale).map(|part| if part.abs() < NORMAL_NOISE { 0.0 } else { part });
        let plane = Self { normal, distance: distance / scale };
        if plane.axis().is_some() {
            return Some(Self { normal: normal.round(), distance: tidy(plane.distance) });
        }
        Some(plane)
    }

    /// The plane through a point. The normal may have any length but zero.
    pub fn through(point: DVec3, normal: DVec3) -> Option<Self> {
        let normal = Self::new(normal, 0.0)?.normal;
        Self::new(normal, normal.dot(point))
    }

    /// Anticlockwise seen from the front (a Quake map's points are clockwise). `None` if they are on a line.
    pub fn from_points(a: DVec3, b: DVec3, c: DVec3) -> Option<Self> {
        let normal = (b - a).cross(c - a);
        if normal.length_squared() <= 1e-24 * a.distance_squared(b) * a.distance_squared(c) {
            return None;
        }
        Self::through(a, normal)
    }

    /// The axis that it faces along or against, if there is one.
    pub fn axis(&self) -> Option<usize> {
        match self.normal.cmpne(DVec3::ZERO).bitmask() {
            0b001 => Some(0),
            0b010 => Some(1),
            0b100 => Some(2),
            _ => None,
        }
    }

    /// How far the point is in front.
    #[inline]
    pub fn height(&self, point: DVec3) -> f64 {
        self.normal.dot(point) - self.distance
    }

    /// The nearest point on it.
    pub fn project(&self, point: DVec3) -> DVec3 {
        point - self.normal * self.height(point)
    }

    /// Facing the other way.
    #[inline]
    pub fn flipped(&self) -> Self {
        Self { normal: DVec3::ZERO - self.normal, distance: 0.0 - self.distance }
    }

    /// Moved along its normal.
    pub fn moved(&self, by: f64) -> Self {
        Self { normal: self.normal, distance: self.distance + by }
    }

    /// What was in front stays in front, in a mirror too. `None` if the matrix flattens space.
    pub fn transformed(&self, matrix: DAffine3) -> Option<Self> {
        let determinant = matrix.matrix3.determinant();
        if !determinant.is_normal() {
            return None;
        }
        let [x, y, z] = [0, 1, 2].map(|axis| matrix.matrix3.col(axis));
        let normal = y.cross(z) * self.normal.x + z.cross(x) * self.normal.y + x.cross(y) * self.normal.z;
        let normal = normal / determinant;
        Self::new(normal, self.distance + normal.dot(matrix.translation))
    }

    /// The same plane facing the same way, but for rounding.
    pub fn coincides(&self, other: &Self) -> bool {
        self.normal.abs_diff_eq(other.normal, TOLERANCE) && (self.distance - other.distance).abs() <= 10.0 * TOLERANCE
    }
}
