//! Points where cells meet. Seen from above they are whole numbers, so every test on them is exact.

use glam::Vec3;

#[derive(Debug, Clone, Copy)]
pub struct Corner {
    pub x: i32,
    pub z: i32,
    pub height: f32,
}

impl Corner {
    pub fn place(self) -> (i32, i32) {
        (self.x, self.z)
    }

    /// Where it is in the grid's space.
    pub fn point(self) -> Vec3 {
        Vec3::new(self.x as f32, self.height, self.z as f32)
    }

    /// Twice the area of the triangle that it makes with a line. It is positive on the line's left.
    pub fn left_of(self, from: Self, to: Self) -> i32 {
        (to.z - from.z) * (self.x - from.x) - (to.x - from.x) * (self.z - from.z)
    }

    /// How far along a line it is, times the line's length.
    pub fn along(self, from: Self, to: Self) -> i32 {
        (to.x - from.x) * (self.x - from.x) + (to.z - from.z) * (self.z - from.z)
    }

    pub fn distance_squared(self, other: Self) -> i32 {
        other.along(self, other)
    }
}
