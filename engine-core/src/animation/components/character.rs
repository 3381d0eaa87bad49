//! The character that a graph animates, and the parameters by which a game steers it.

use glam::Vec3;

use crate::Reflect;
use crate::assets::AssetRef;
use crate::document::Component;
use crate::model::Joint;

/// What the graph animates.
#[derive(Clone, Debug, Default, PartialEq, Reflect)]
#[reflect(icon = "person")]
pub struct Character {
    /// The rigged model whose joints the graph moves.
    #[reflect(asset = Model)]
    pub model: AssetRef,
    /// This joint's travel over the ground is taken out of the pose and handed to the game.
    #[reflect(label = "Root motion")]
    pub root_joint: Joint,
    /// Its turn about the vertical is taken out too.
    #[reflect(label = "With turns")]
    pub root_turns: bool,
}

/// A value that the game sets.
#[derive(Clone, Copy, Debug, Default, PartialEq, Reflect)]
#[reflect(icon = "sliders-horizontal")]
pub struct Parameter {
    /// What sort of value it holds.
    pub kind: ParameterKind,
}

/// What sort of value a parameter holds.
#[derive(Clone, Copy, Debug, PartialEq, Reflect)]
pub enum ParameterKind {
    /// Any number, such as a speed.
    Float {
        /// Its value until the game sets it.
        initial: f32,
    },
    /// A whole number, such as which weapon is held.
    Int {
        /// Its value until the game sets it.
        initial: i32,
    },
    /// On or off.
    Bool {
        /// Its value until the game sets it.
        initial: bool,
    },
    /// Set for one tick, or until a transition takes it.
    Trigger {
        /// Keeps it set for this long, so that a press just too early still counts.
        #[reflect(range = 0.0.., step = 0.01, unit = "s")]
        buffer: f32,
    },
    /// A point or a direction, such as what to look at.
    Vector {
        /// Its value until the game sets it.
        #[reflect(step = 0.01)]
        initial: Vec3,
        /// What it is measured from.
        space: VectorSpace,
    },
}

/// What a Vector parameter is measured from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Reflect)]
pub enum VectorSpace {
    /// The character's origin and axes, so that it moves with the character.
    #[default]
    Model,
    /// The world's origin and axes.
    World,
}

impl Default for ParameterKind {
    fn default() -> Self {
        Self::Float { initial: 0.0 }
    }
}

crate::document::components!(Character Parameter);
