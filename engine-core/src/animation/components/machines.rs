//! Layers, machines and states.

use glam::{Vec2, vec2};

use super::masks::Mask;
use crate::Reflect;
use crate::document::{Component, RecordId};

/// A state machine that plays over the layers before it.
#[derive(Clone, Debug, PartialEq, Reflect)]
#[reflect(icon = "stack")]
pub struct Layer {
    /// How strongly it shows over the layers before it.
    #[reflect(range = 0.0..=1.0)]
    pub weight: f32,
    /// Multiplies the weight.
    #[reflect(record = "Parameter", label = "Weight by")]
    pub parameter: RecordId,
    /// Adds how its clips differ from their first frame, and does not override.
    pub additive: bool,
    /// The joints that it plays on. With none chosen, it plays on all.
    pub mask: Mask,
}

/// Holds states and the transitions between them. One of its states plays at a time.
#[derive(Clone, Debug, PartialEq, Reflect)]
#[reflect(icon = "graph")]
pub struct Machine {
    /// The state that it starts in, which may be in a machine inside it. Without one, the first state.
    #[reflect(hidden)]
    pub entry: RecordId,
    /// Entered again, it carries on where it was left, and does not start over.
    pub resumes: bool,
    /// Where Entry is drawn on the canvas.
    #[reflect(hidden)]
    pub entry_at: Vec2,
    /// Where Any state is drawn on the canvas.
    #[reflect(hidden)]
    pub any_at: Vec2,
    /// Where a nested machine's canvas draws Outside, which stands for the states that are not in it.
    #[reflect(hidden)]
    pub outside_at: Vec2,
}

/// Plays a tree, or holds a machine. With neither it lets the layers before show through.
#[derive(Clone, Debug, PartialEq, Reflect)]
#[reflect(icon = "rectangle")]
pub struct State {
    /// The root of its tree.
    #[reflect(hidden)]
    pub motion: RecordId,
    /// Multiplies the speed of all that plays in it.
    #[reflect(range = 0.0.., step = 0.01, unit = "×")]
    pub speed: f32,
    /// Where its tree's output is drawn on the canvas.
    #[reflect(hidden)]
    pub output_at: Vec2,
    /// Where the parameters are drawn on its tree's canvas.
    #[reflect(hidden)]
    pub parameters_at: Vec2,
}

/// Where a state or a node is drawn.
#[derive(Clone, Copy, Debug, Default, PartialEq, Reflect)]
pub struct Place {
    /// Its position on the canvas.
    #[reflect(hidden)]
    pub at: Vec2,
}

crate::reflect::defaults! {
    Layer { weight: 1.0; parameter, additive, mask }
    Machine { entry_at: vec2(-220.0, 0.0), any_at: vec2(-220.0, 120.0), outside_at: vec2(420.0, -160.0); entry, resumes }
    State { speed: 1.0, output_at: vec2(300.0, 0.0), parameters_at: vec2(-300.0, 0.0); motion }
}

crate::document::components!(Layer Machine State Place);
