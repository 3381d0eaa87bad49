//! A mapping as the offset, scale and angle that a person reads and types.

use engine_core::level::UvMapping;
use glam::{DVec2, DVec3};

use super::{ViewAxes, scaled, turned};

/// The least size of a repeat, in metres.
const MIN_SCALE: f64 = 1e-3;

/// Each changes about the world's origin, so faces that lined up still do.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum UvField {
    /// Along U or V, in repeats.
    Offset(usize),
    /// The size of one repeat along U or V, in metres. It is negative for a mirrored texture.
    Scale(usize),
    Angle,
}

/// A mirrored texture has two readings, of which this takes the one with the smaller angle.
fn scale_and_angle(uv: &UvMapping, normal: DVec3) -> (DVec2, f64) {
    let view = ViewAxes::facing(normal);
    let [u, v] = [uv.u, uv.v].map(|axis| view.flatten(axis));
    let mut scale = DVec2::new(u.length(), v.length()).map(|rate| if rate > 1e-9 { rate.recip() } else { 0.0 });
    let mut angle = view.angle_of(uv.u);
    if u.perp_dot(v) < 0.0 {
        if angle.abs() > 90.0 + 1e-9 {
            scale.x = -scale.x;
            angle = view.angle_of(-uv.u);
        } else {
            scale.y = -scale.y;
        }
    }
    (scale, if angle < -180.0 + 1e-9 { 180.0 } else { angle })
}

impl UvField {
    pub const ALL: [Self; 5] = [Self::Offset(0), Self::Offset(1), Self::Scale(0), Self::Scale(1), Self::Angle];

    /// Cleared of rounding noise.
    pub fn get(self, uv: &UvMapping, normal: DVec3) -> f64 {
        (self.exact(uv, normal) * 1e7).round() / 1e7 + 0.0
    }

    fn exact(self, uv: &UvMapping, normal: DVec3) -> f64 {
        match self {
            Self::Offset(axis) => uv.offset[axis],
            Self::Scale(axis) => scale_and_angle(uv, normal).0[axis],
            Self::Angle => scale_and_angle(uv, normal).1,
        }
    }

    pub fn set(self, uv: &UvMapping, normal: DVec3, value: f64) -> UvMapping {
        let old = self.exact(uv, normal);
        match self {
            Self::Offset(axis) => {
                let mut new = *uv;
                new.offset[axis] = value;
                new
            }
            // A texture that is seen edge on has no size to start from.
            Self::Scale(_) if old == 0.0 => self.set(&UvMapping::aligned(normal), normal, value),
            Self::Scale(axis) => {
                let mut factor = DVec2::ONE;
                factor[axis] = value.abs().max(MIN_SCALE).copysign(value) / old;
                scaled(uv, factor, uv.offset)
            }
            Self::Angle => turned(uv, normal, value - old, DVec3::ZERO),
        }
    }
}
