//! A light, as a model's node or a level's entity has one.

use glam::Vec3;

use crate::Reflect;
use crate::document::Component;

/// Lights the level. A sun or spot shines along the entity's −Z axis.
#[derive(Clone, Copy, Debug, PartialEq, Reflect)]
#[reflect(icon = "lightbulb")]
pub struct Light {
    /// Whether it is a sun, a bulb or a spotlight.
    pub kind: LightKind,
    /// Tints the light. Intensity sets how bright it is.
    #[reflect(color, label = "Colour")]
    pub color: Vec3,
    /// Lux for a sun, candela for the others, as in glTF. About 3 lux looks like daylight.
    #[reflect(range = 0.0.., step = 0.1)]
    pub intensity: f32,
    /// Whether things block this light. The first sun and spot lights cast shadows; point lights do not.
    pub shadows: bool,
    /// It gives no light, but is still exported.
    pub hidden: bool,
}

impl Default for Light {
    fn default() -> Self {
        Self { kind: LightKind::default(), color: Vec3::ONE, intensity: 10.0, shadows: true, hidden: false }
    }
}

/// The way that a light spreads.
#[derive(Clone, Copy, Debug, PartialEq, Reflect)]
pub enum LightKind {
    /// Parallel light from far away.
    Sun,
    /// Shines in all directions.
    Point {
        /// The light fades to nothing at this distance.
        #[reflect(default = 10.0, range = 0.0.., unit = "m")]
        range: f32,
    },
    /// Shines in a cone.
    Spot {
        /// The light fades to nothing at this distance.
        #[reflect(default = 10.0, range = 0.0.., unit = "m")]
        range: f32,
        /// From the axis to where the light starts to fade.
        #[reflect(default = 25.0, range = 0.0..=90.0, unit = "°")]
        inner_angle: f32,
        /// From the axis to the edge of the cone.
        #[reflect(default = 35.0, range = 0.0..=90.0, unit = "°")]
        outer_angle: f32,
    },
}

impl Default for LightKind {
    fn default() -> Self {
        Self::Point { range: 10.0 }
    }
}

crate::document::components!(Light);
