//! Entities that walk.

use crate::Reflect;
use crate::document::Component;

/// Walks as an upright capsule that stands on the entity's origin: it falls, climbs steps and slides along walls.
/// A script or the game tells it where to go.
#[derive(Clone, Copy, Debug, PartialEq, Reflect)]
#[reflect(icon = "person-simple-walk")]
pub struct Character {
    /// Without a size of its own, it has that of the project's walker. The entity's scale has no effect on it.
    #[reflect(label = "Own size")]
    pub size: Option<CharacterSize>,
    /// How hard it pushes dynamic bodies. 600 N moves a crate of about 120 kg.
    #[reflect(range = 0.0.., step = 5.0, unit = "N")]
    pub push_force: f32,
}

impl Default for Character {
    fn default() -> Self {
        Self { size: None, push_force: 600.0 }
    }
}

/// How large a character is, and what it can climb.
#[derive(Clone, Copy, Debug, PartialEq, Reflect)]
pub struct CharacterSize {
    /// From its feet to the top of its head.
    #[reflect(range = 0.04.., step = 0.01, unit = "m")]
    pub height: f32,
    /// Half its width. At most half the height counts.
    #[reflect(range = 0.02.., step = 0.005, unit = "m")]
    pub radius: f32,
    /// The highest step that it walks up.
    #[reflect(range = 0.0.., step = 0.005, unit = "m")]
    pub step_height: f32,
    /// The steepest slope that it can stand on.
    #[reflect(range = 0.0..=85.0, unit = "°")]
    pub max_slope: f32,
}

impl Default for CharacterSize {
    fn default() -> Self {
        // Stairs in low-poly kits rise half a metre, and those in Quake maps up to 0.5625 m.
        Self { height: 1.8, radius: 0.3, step_height: 0.6, max_slope: 45.0 }
    }
}

crate::document::components!(Character);
