//! Geometry as seen from above, where heights do not count.

use glam::{Vec3, Vec3Swizzles};

/// Positive if `to` points left of `from`, negative if right, and zero if they are parallel.
pub fn turn(from: Vec3, to: Vec3) -> f32 {
    from.z * to.x - from.x * to.z
}

pub fn dot(a: Vec3, b: Vec3) -> f32 {
    a.x * b.x + a.z * b.z
}

pub fn distance_squared(a: Vec3, b: Vec3) -> f32 {
    dot(a - b, a - b)
}

/// Whether one point is straight above the other, or is the other.
pub fn coincide(a: Vec3, b: Vec3) -> bool {
    a.xz() == b.xz()
}

pub fn nearest_on_segment([start, end]: [Vec3; 2], point: Vec3) -> Vec3 {
    let along = end - start;
    let reach = dot(point - start, along);
    if reach <= 0.0 {
        start
    } else if reach >= dot(along, along) {
        end
    } else {
        start + along * (reach / dot(along, along))
    }
}

/// The distance within which points near this one count as the same. It grows with the steps of an `f32`.
pub fn tolerance(point: Vec3) -> f32 {
    (point.xz().abs().max_element() * 2.0 * f32::EPSILON).max(0.001)
}
