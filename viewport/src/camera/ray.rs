//! Half-lines, such as the one under the pointer.

use glam::Vec3;

/// A half-line in world space.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ray {
    /// Where it starts.
    pub origin: Vec3,
    /// Of unit length, so that distances along it are in metres.
    pub direction: Vec3,
}

impl Ray {
    /// The point that far along it.
    pub fn at(&self, distance: f32) -> Vec3 {
        self.origin + self.direction * distance
    }

    /// How far along it meets the plane through `point`, if it does.
    pub fn distance_to_plane(&self, point: Vec3, normal: Vec3) -> Option<f32> {
        let slope = self.direction.dot(normal);
        let distance = (point - self.origin).dot(normal) / slope;
        (slope.abs() > 1e-5 && distance >= 0.0).then_some(distance)
    }
}
