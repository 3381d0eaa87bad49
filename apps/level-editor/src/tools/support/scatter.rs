//! The random choices that vary placed pieces.

use engine_core::document::Record;
use engine_core::level::Transform;
use glam::{Quat, Vec3};

use crate::ops::snapped;
use crate::scene::pieces::Piece;

/// How one piece differs from the others.
#[derive(Clone, Copy, Debug, Default)]
pub struct Scatter {
    /// About its own vertical, in degrees.
    pub turn: f32,
    /// Added to a scale of one.
    pub growth: f32,
}

impl Scatter {
    /// `most` is the greatest turn and growth either way. The turn comes in steps of `angle_step` degrees.
    pub fn random(random: &mut fastrand::Rng, most: [f32; 2], angle_step: f32) -> Self {
        let [turn, growth] = most.map(|most| (random.f32() * 2.0 - 1.0) * most);
        Self { turn: snapped(turn, angle_step), growth: snapped(growth, 0.01) }
    }

    /// The entity for `piece`, with its origin at `position`.
    pub fn place(self, piece: &Piece, position: Vec3, orientation: Quat) -> Record {
        let orientation = orientation * Quat::from_rotation_y(self.turn.to_radians());
        // Starting from its heading, a half turn is written as 180° about Y and not about the other two axes.
        let front = orientation * Vec3::Z;
        let heading =
            Transform { rotation: Vec3::Y * front.x.atan2(front.z).to_degrees().round(), ..Transform::at(position) };
        let placed = heading.turned_to(orientation).scaled_to(Vec3::splat(1.0 + self.growth));
        piece.record.with_component(&Transform { rotation: placed.rotation + 0.0, ..placed })
    }
}
