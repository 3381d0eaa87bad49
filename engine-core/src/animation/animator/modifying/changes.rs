//! How a trace records the surroundings. Its names are part of a file format.

use glam::{Affine3A, Vec3};
use serde::{Deserialize, Serialize};

use crate::animation::modifiers::surroundings::{GroundHit, Surroundings};

/// Something that the game set before a tick.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub enum Change {
    /// By its parameter's number.
    Vector(usize, Vec3),
    Place(Affine3A),
    /// By its ray's number.
    Ground(usize, Option<GroundHit>),
}

/// Gives `visit` what has to be set to get from `old` to `new`.
pub fn each_change(old: &Surroundings, new: &Surroundings, mut visit: impl FnMut(Change)) {
    for (number, vector) in new.vectors.iter().enumerate() {
        if old.vectors.get(number) != Some(vector) {
            visit(Change::Vector(number, *vector));
        }
    }
    if old.world_from_model != new.world_from_model {
        visit(Change::Place(new.world_from_model));
    }
    for (number, hit) in new.ground.iter().enumerate() {
        if old.ground.get(number) != Some(hit) {
            visit(Change::Ground(number, *hit));
        }
    }
}
