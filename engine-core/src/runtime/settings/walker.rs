//! The size and pace of the project's player.

use serde::Deserialize;

use crate::Reflect;
use crate::level::CharacterSize;

/// The size and pace of the player. The walk test, characters and navigation go by these, so make them match your game's.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize, Reflect)]
#[serde(default)]
#[non_exhaustive]
pub struct WalkerSettings {
    /// From the feet to the top of the head.
    #[reflect(range = 0.04.., step = 0.01, unit = "m")]
    pub height: f32,
    /// A doorway must be wider than twice this.
    #[reflect(range = 0.02.., step = 0.005, unit = "m")]
    pub radius: f32,
    /// The highest step that is climbed without a jump.
    #[reflect(range = 0.0.., step = 0.005, unit = "m")]
    pub step_height: f32,
    /// The steepest slope that can be stood on.
    #[reflect(range = 0.0..=85.0, unit = "°")]
    pub max_slope: f32,
    /// At a walk.
    #[reflect(range = 0.0.., step = 0.02, unit = "m/s")]
    pub speed: f32,
    /// At a run.
    #[reflect(range = 0.0.., step = 0.02, unit = "m/s")]
    pub run_speed: f32,
    /// How far a jump lifts the feet.
    #[reflect(range = 0.0.., step = 0.01, unit = "m")]
    pub jump_height: f32,
    /// How fast characters and dynamic bodies gain speed as they fall.
    #[reflect(range = 0.0.., step = 0.05, unit = "m/s²")]
    pub gravity: f32,
    /// The view that the walk test begins in.
    pub view: WalkerView,
    /// Of the walk test, from the bottom of the picture to the top.
    #[reflect(range = 10.0..=150.0, unit = "°")]
    pub field_of_view: f32,
}

/// Where the walk test's camera is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, Reflect)]
pub enum WalkerView {
    /// At the walker's eyes.
    #[default]
    FirstPerson,
    /// Behind the walker, which shows at its true size.
    ThirdPerson,
}

impl Default for WalkerSettings {
    fn default() -> Self {
        let CharacterSize { height, radius, step_height, max_slope } = CharacterSize::default();
        Self {
            height,
            radius,
            step_height,
            max_slope,
            speed: 4.0,
            run_speed: 7.0,
            jump_height: 1.0,
            gravity: 9.81,
            view: WalkerView::default(),
            field_of_view: 65.0,
        }
    }
}
