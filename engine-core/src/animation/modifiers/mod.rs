//! Modifiers, compiled for one model.
//!
//! Each works in two steps. `advance` runs once in a tick, and changes only its memory. `apply` changes only the pose.
//! So an animator that is restored from a snapshot gets the same pose by `apply` alone.
//!
//! A build writes these types as JSON, so their fields' names are part of a file format.

pub mod feet;
pub mod gaze;
mod lean;
pub mod limb;
pub mod posing;
mod smoothing;
pub mod springs;
pub mod surroundings;
pub mod target;

use glam::{Affine3A, Vec3A};
use serde::{Deserialize, Serialize};

use self::feet::{Feet, Footing};
use self::gaze::{Gaze, Glance};
use self::limb::Reach;
use self::posing::Posing;
use self::springs::{SpringChains, Swing, Track};
use self::surroundings::Situation;

#[derive(Debug, Serialize)]
#[serde(tag = "type")]
pub enum Modifier {
    TwoBoneIk(Box<Reach>),
    GroundFeet(Feet),
    LookAt(Gaze),
    Springs(SpringChains),
}

/// What a modifier carries from one tick to the next. Each kind uses only its own fields.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Memory {
    /// The last tick in which its node played.
    pub tick: Option<u64>,
    /// Its weight after fading, without its curve.
    pub weight: f32,
    /// Whether the fields below hold what that tick worked out.
    pub is_running: bool,
    footings: Vec<Footing>,
    glance: Glance,
    swings: Vec<Swing>,
    colliders: Vec<Track>,
}

impl Memory {
    /// Takes over the memory of the same modifier, and allocates nothing.
    pub fn copy_from(&mut self, other: &Self) {
        self.tick = other.tick;
        self.weight = other.weight;
        self.is_running = other.is_running;
        self.footings.copy_from_slice(&other.footings);
        self.glance = other.glance;
        self.swings.copy_from_slice(&other.swings);
        self.colliders.copy_from_slice(&other.colliders);
    }

    pub fn has_shape_of(&self, other: &Self) -> bool {
        self.footings.len() == other.footings.len()
            && self.swings.len() == other.swings.len()
            && self.colliders.len() == other.colliders.len()
    }
}

impl Modifier {
    /// A memory of the right size, in which nothing has played.
    pub fn new_memory(&self) -> Memory {
        let mut memory = Memory::default();
        match self {
            Self::TwoBoneIk(_) | Self::LookAt(_) => {}
            Self::GroundFeet(feet) => memory.footings.resize(feet.legs.len(), Footing::default()),
            Self::Springs(springs) => {
                memory.swings.resize(springs.bones.len(), Swing::default());
                memory.colliders.resize(springs.colliders.len(), Track::default());
            }
        }
        memory
    }

    /// Whether it does nothing until it has played for a tick.
    pub fn needs_past(&self) -> bool {
        matches!(self, Self::GroundFeet(_) | Self::Springs(_))
    }

    /// Moves its memory on by a tick. `joints` are those of the pose that it is given.
    pub fn advance(&self, memory: &mut Memory, joints: &[Affine3A], situation: &Situation, seconds: f32) {
        let Memory { is_running, footings, glance, swings, colliders, .. } = memory;
        match self {
            Self::TwoBoneIk(_) => {}
            Self::GroundFeet(feet) => feet.advance(footings, *is_running, joints, situation, seconds),
            Self::LookAt(gaze) => gaze.advance(glance, *is_running, joints, situation, seconds),
            Self::Springs(springs) => springs.advance(swings, colliders, *is_running, joints, situation, seconds),
        }
        *is_running = true;
    }

    /// Changes the pose. There is no memory until it has played for a tick.
    pub fn apply(&self, memory: Option<&Memory>, posing: &mut Posing, situation: &Situation, weight: f32) {
        match (self, memory) {
            (Self::TwoBoneIk(reach), _) => reach.apply(posing, situation, weight),
            (Self::LookAt(gaze), _) => gaze.apply(memory.map(|memory| &memory.glance), posing, situation, weight),
            (Self::GroundFeet(feet), Some(memory)) => feet.apply(&memory.footings, posing, weight),
            (Self::Springs(springs), Some(memory)) => springs.apply(&memory.swings, posing, weight),
            (Self::GroundFeet(_) | Self::Springs(_), None) => {}
        }
    }

    /// Gives `draw` the two ends and the radius of each line and capsule that shows what it does.
    pub fn draw(&self, joints: &[Affine3A], situation: &Situation, draw: &mut dyn FnMut(Vec3A, Vec3A, f32)) {
        match self {
            Self::TwoBoneIk(reach) => reach.draw(joints, situation, draw),
            Self::GroundFeet(feet) => feet.draw(joints, situation, draw),
            Self::LookAt(gaze) => gaze.draw(joints, situation, draw),
            Self::Springs(springs) => springs.draw(joints, draw),
        }
    }
}
