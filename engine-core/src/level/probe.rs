//! Boxes that are lit by their surroundings, and not by the sky.

use glam::{Vec3, vec3};

use crate::Reflect;
use crate::document::Component;

/// Captures what is seen from a point. Inside its box, that takes the sky's place in reflections and ambient light.
#[derive(Clone, Copy, Debug, PartialEq, Reflect)]
#[reflect(icon = "sphere")]
pub struct ReflectionProbe {
    /// The width, height and depth of its box, around the entity. Put its faces on a room's walls.
    #[reflect(range = 0.01.., step = 0.02)]
    pub size: Vec3,
    /// How far outside the box it fades away. Make it as long as the doorways are deep.
    #[reflect(range = 0.0.., step = 0.01, unit = "m")]
    pub blend_distance: f32,
    /// Where it looks from, relative to the entity. Keep this out of pillars and lamps.
    #[reflect(step = 0.02)]
    pub capture_point: Vec3,
    /// Multiplies the light that it gives.
    #[reflect(range = 0.0.., step = 0.01)]
    pub intensity: f32,
    /// What it reflects lies on the box's faces, as a room's walls do. Otherwise it seems far away, as the sky does.
    pub box_projection: bool,
}

impl ReflectionProbe {
    /// Of a level's probes, only so many have an effect: those of the entities with the least ids.
    pub const MAX_IN_LEVEL: usize = 128;
}

impl Default for ReflectionProbe {
    fn default() -> Self {
        Self {
            size: vec3(8.0, 4.0, 8.0),
            blend_distance: 0.5,
            capture_point: Vec3::ZERO,
            intensity: 1.0,
            box_projection: true,
        }
    }
}

crate::document::components!(ReflectionProbe);
