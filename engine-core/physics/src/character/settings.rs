//! A character's size and abilities.

use glam::{Affine3A, Vec3};

use crate::body::{Body, Layers, Motion};
use crate::pose::Pose;
use crate::shape::{Geometry, Part};
use crate::sweep::Capsule;

/// An upright capsule that walks. Its position is that of its feet.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Character {
    pub height: f32,
    /// At most half the height counts.
    pub radius: f32,
    /// The highest step that it walks up, and the deepest that it walks down without falling.
    pub step_height: f32,
    /// The steepest slope that it can stand on, in degrees. At most 85 counts.
    pub max_slope: f32,
    /// How hard it pushes dynamic bodies, in newtons.
    pub push_force: f32,
    pub layers: Layers,
}

impl Default for Character {
    fn default() -> Self {
        Self { height: 1.8, radius: 0.35, step_height: 0.35, max_slope: 45.0, push_force: 600.0, layers: Layers::ALL }
    }
}

impl Character {
    /// With every number in its range.
    pub(super) fn checked(self) -> Self {
        let default = Self::default();
        let within = |value: f32, default: f32, min: f32, max: f32| {
            let value = if value.is_nan() { default } else { value };
            value.clamp(min, max)
        };
        let height = within(self.height, default.height, 0.02, 100.0);
        Self {
            height,
            radius: within(self.radius, default.radius, 0.01, height / 2.0),
            step_height: within(self.step_height, default.step_height, 0.0, height),
            max_slope: within(self.max_slope, default.max_slope, 0.0, 85.0),
            push_force: within(self.push_force, default.push_force, 0.0, 1e9),
            layers: self.layers,
        }
    }

    pub(super) fn capsule(&self) -> Capsule {
        Capsule { radius: self.radius, height: self.height }
    }

    /// The least Y of the normal of a slope that it can stand on. A ramp built at the very limit counts.
    pub(super) fn min_ground_normal(&self) -> f32 {
        (self.max_slope + 0.1).to_radians().cos()
    }

    /// What others meet.
    pub(super) fn body(&self, pose: Pose) -> Body {
        let capsule = Part::from(Geometry::Capsule { radius: self.radius, height: self.height });
        let part = Part { transform: Affine3A::from_translation(Vec3::Y * (self.height / 2.0)), ..capsule };
        Body { parts: vec![part], pose, motion: Motion::Moved, layers: self.layers, ..Body::default() }
    }
}
