//! What a game tells an animator of the world around its character.

use glam::{Affine3A, Vec3, Vec3A};
use serde::{Deserialize, Serialize};

/// A character that goes further in a tick than this, plus [`MAX_SPEED`] times its length, has been teleported.
const MAX_HOP: f32 = 1.0;
const MAX_SPEED: f32 = 50.0;
/// Both grow in proportion for a character that reaches further than this from its origin.
const USUAL_SIZE: f32 = 2.0;

/// A ray that looks for the ground under a foot, in the world.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct GroundRay {
    /// Above the foot, by its step limit.
    pub origin: Vec3,
    /// Of length 1. It is the character's own down.
    pub direction: Vec3,
    /// In metres.
    pub length: f32,
}

/// Where a [`GroundRay`] met the ground, in the world.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct GroundHit {
    /// A point of the ground.
    pub point: Vec3,
    /// The ground's normal there.
    pub normal: Vec3,
}

/// Each part stays until it is set again.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Surroundings {
    /// One for each parameter, or none if no parameter is a vector.
    pub vectors: Vec<Vec3>,
    pub world_from_model: Affine3A,
    /// The answer to each ground ray.
    pub ground: Vec<Option<GroundHit>>,
}

/// The surroundings in one tick.
pub struct Situation<'a> {
    pub surroundings: &'a Surroundings,
    pub model_from_world: Affine3A,
    /// The character's place in the tick before.
    pub last_place: Affine3A,
    /// How far its joints reach from its origin, in the model.
    size: f32,
}

impl<'a> Situation<'a> {
    pub fn new(surroundings: &'a Surroundings, last_place: Option<Affine3A>, size: f32) -> Self {
        let place = surroundings.world_from_model;
        Self { surroundings, model_from_world: place.inverse(), last_place: last_place.unwrap_or(place), size }
    }

    /// How far the character has come since the tick before, in the world.
    pub fn travel(&self) -> Vec3A {
        self.surroundings.world_from_model.translation - self.last_place.translation
    }

    /// Whether it has gone further than it could have run, or turned by over a right angle.
    pub fn is_teleported(&self, seconds: f32) -> bool {
        let now = self.surroundings.world_from_model.matrix3;
        let has_spun = (0..3).any(|axis| now.col(axis).dot(self.last_place.matrix3.col(axis)) < 0.0);
        let largeness = (self.size * now.y_axis.length() / USUAL_SIZE).max(1.0);
        has_spun || self.travel().length() > (MAX_HOP + MAX_SPEED * seconds) * largeness
    }
}
