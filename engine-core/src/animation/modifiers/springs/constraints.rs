//! What holds a swinging bone back: its angle limit and the colliders. Both keep its direction in a cone.

use glam::Vec3A;
use serde::{Deserialize, Serialize};

/// A bone, or the axis of a capsule.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Segment {
    pub start: Vec3A,
    pub end: Vec3A,
}

impl Segment {
    pub fn map(self, change: impl Fn(Vec3A) -> Vec3A) -> Self {
        Self { start: change(self.start), end: change(self.end) }
    }

    pub fn lerp(self, other: Self, share: f32) -> Self {
        Self { start: self.start.lerp(other.start, share), end: self.end.lerp(other.end, share) }
    }

    fn nearest_to(self, point: Vec3A) -> Vec3A {
        let along = self.end - self.start;
        let share = (point - self.start).dot(along) / along.length_squared().max(1e-12);
        self.start + along * share.clamp(0.0, 1.0)
    }
}

/// The nearest unit vector whose cosine with a unit axis is at least `cosine`.
pub fn within_cone(direction: Vec3A, axis: Vec3A, cosine: f32) -> Vec3A {
    if direction.dot(axis) >= cosine {
        return direction;
    }
    let side = direction.reject_from_normalized(axis).try_normalize().unwrap_or_else(|| axis.any_orthonormal_vector());
    axis * cosine + side * (1.0 - cosine * cosine).max(0.0).sqrt()
}

/// The nearest direction in which a bone that starts at `start` stays out of a capsule.
pub fn outside_capsule(direction: Vec3A, start: Vec3A, length: f32, capsule: Segment, radius: f32) -> Vec3A {
    let bone = Segment { start, end: start + direction * length };
    let centre = capsule.nearest_to(bone.nearest_to(capsule.nearest_to(bone.end)));
    let away = start - centre;
    let distance = away.length();
    if distance >= length + radius || distance < 1e-6 {
        return direction;
    }
    // A bone that is long enough touches the sphere with its side, and any other with its tip.
    let tangent_squared = distance * distance - radius * radius;
    let cosine_to_centre = if tangent_squared > 0.0 && tangent_squared < length * length {
        tangent_squared.sqrt() / distance
    } else {
        (length * length + tangent_squared) / (2.0 * length * distance)
    };
    within_cone(direction, away / distance, -cosine_to_centre.clamp(-1.0, 1.0))
}
