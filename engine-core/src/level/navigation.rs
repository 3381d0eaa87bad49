//! What a designer adds to a level's navigation: volumes, links and marks.

use glam::{Vec3, vec3};

use crate::Reflect;
use crate::document::Component;

/// A box that agents keep out of, or in which walking costs more or less. It does not stop anything from colliding.
#[derive(Clone, Debug, PartialEq, Reflect)]
#[reflect(icon = "selection-slash")]
pub struct NavigationVolume {
    /// The width, height and depth of its box, around the entity.
    #[reflect(range = 0.01.., step = 0.02)]
    pub size: Vec3,
    /// Where volumes overlap, a block wins, and then the highest cost.
    pub effect: NavigationEffect,
    /// The names of the agents that it is for. With none, it is for all.
    pub agents: Vec<String>,
}

impl Default for NavigationVolume {
    fn default() -> Self {
        Self { size: Vec3::splat(2.0), effect: NavigationEffect::Block, agents: Vec::new() }
    }
}

/// What a volume does to the ground in it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Reflect)]
#[non_exhaustive]
pub enum NavigationEffect {
    /// Agents keep out, as from a wall.
    #[default]
    Block,
    /// Paths avoid it or favour it.
    Cost {
        /// A metre here counts as this many. Plain ground costs 1.
        #[reflect(default = 4.0, range = 0.01.., step = 0.02)]
        cost: f32,
    },
}

/// A way that is not walked, such as a ladder or a lift. It starts at the entity, and nothing is checked along it.
#[derive(Clone, Debug, PartialEq, Reflect)]
#[reflect(icon = "bezier-curve")]
pub struct NavigationLink {
    /// Where it ends, relative to the entity.
    #[reflect(step = 0.02)]
    pub end: Vec3,
    /// Whether it can also be taken from its end to its start.
    pub two_way: bool,
    /// A metre between its ends counts as this many. Plain ground costs 1.
    #[reflect(range = 0.01.., step = 0.02)]
    pub cost: f32,
    /// The names of the agents that may take it. With none, all may.
    pub agents: Vec<String>,
}

impl Default for NavigationLink {
    fn default() -> Self {
        Self { end: vec3(0.0, 0.0, -2.0), two_way: true, cost: 1.0, agents: Vec::new() }
    }
}

/// The player must be able to get from the start to beside this entity. If they cannot, it is listed as a problem.
#[derive(Clone, Copy, Debug, PartialEq, Reflect)]
#[reflect(icon = "target")]
pub struct MustBeReachable {
    /// How far from the player's body it may be, with nothing solid between them.
    #[reflect(range = 0.0..=10.0, step = 0.01, unit = "m")]
    pub within: f32,
}

impl Default for MustBeReachable {
    fn default() -> Self {
        Self { within: 1.0 }
    }
}

crate::document::components!(NavigationVolume NavigationLink MustBeReachable);
