//! The walker's camera. It moves with each frame, though the walker moves only with each step.

use engine_core::level::{Camera, Projection};
use engine_core::runtime::{Entity, Game, WalkerSettings};
use glam::{Affine3A, Quat, Vec3};

/// As a share of the walker's height.
const EYE_HEIGHT: f32 = 0.92;
/// The most that the eye trails by on stairs, likewise.
const MAX_TRAIL: f32 = 0.25;
/// In the walker's heights.
const BOOM_LENGTH: f32 = 2.0;
/// The share of its trail that the eye would make up in a second, at its present rate.
const CATCH_UP: f32 = 12.0;
/// In the walker's heights a second.
const BOOM_SPEED: f32 = 3.0;
/// In metres. A longer move in one step is a teleport, which is not smoothed.
const LONGEST_MOVE: f32 = 3.0;

pub fn eye_height(walker: &WalkerSettings) -> f32 {
    walker.height * EYE_HEIGHT
}

/// The near plane's corners stay within the spheres that keep the camera from walls.
pub fn lens(walker: &WalkerSettings) -> Camera {
    let half_height = (walker.field_of_view.to_radians() / 2.0).tan();
    let near = clearance(walker) / (1.0 + 5.0 * half_height * half_height).sqrt();
    let projection = Projection::Perspective { field_of_view: walker.field_of_view };
    Camera { projection, near, ..Camera::default() }
}

fn clearance(walker: &WalkerSettings) -> f32 {
    (walker.radius / 2.0).min(walker.height * (1.0 - EYE_HEIGHT))
}

/// Where the walker is, and what it stands on.
#[derive(Clone, Copy)]
pub struct Stance {
    pub feet: Vec3,
    ground: Option<(Entity, Affine3A)>,
}

impl Stance {
    pub fn of(game: &Game, walker: Entity) -> Self {
        let ground = game.ground(walker).and_then(|it| Some((it.entity, game.world_from_local(it.entity)?)));
        Self { feet: game.position(walker).unwrap_or_default(), ground }
    }

    pub fn is_grounded(&self) -> bool {
        self.ground.is_some()
    }

    /// Where the ground has carried these feet since.
    fn carried(&self, game: &Game) -> Vec3 {
        let moved = self.ground.and_then(|(ground, was)| {
            let now = game.world_from_local(ground).filter(|now| *now != was)?;
            Some(now.transform_point3(was.inverse().transform_point3(self.feet)))
        });
        moved.filter(|feet| feet.is_finite()).unwrap_or(self.feet)
    }
}

#[derive(Default)]
pub struct Eye {
    /// The walker's own move in the last step. A platform's is left out, since that is drawn where the step left it.
    stride: Vec3,
    /// How far the eye is above its true height, before and after the last step.
    trail: [f32; 2],
    /// How far the third-person camera is behind the eye. `None` until it has been placed.
    boom: Option<f32>,
}

impl Eye {
    /// Takes in a step. A rise or a fall along the ground is spread over the steps that follow.
    pub fn follow(&mut self, game: &Game, [before, after]: [Stance; 2], seconds: f32) {
        self.stride = after.feet - before.carried(game);
        if self.stride.length() > LONGEST_MOVE {
            *self = Self::default();
            return;
        }
        let climb = if before.is_grounded() && after.is_grounded() { self.stride.y } else { 0.0 };
        let limit = game.settings().walker.height * MAX_TRAIL;
        let trail = (self.trail[1] - climb) * (-CATCH_UP * seconds).exp();
        self.trail = [self.trail[1], trail.clamp(-limit, limit)];
    }

    /// Where the feet are drawn, when `share` of the next step has passed.
    pub fn drawn_feet(&self, feet: Vec3, share: f32) -> Vec3 {
        feet - self.stride * (1.0 - share)
    }

    /// On the way down stairs, the trail must not lift it through a low ceiling.
    pub fn position(&self, game: &Game, walker: Entity, drawn_feet: Vec3, share: f32) -> Vec3 {
        let settings = &game.settings().walker;
        let eye = drawn_feet + Vec3::Y * eye_height(settings);
        let trail = self.trail[0] + (self.trail[1] - self.trail[0]) * share;
        if trail <= 0.0 {
            return eye + Vec3::Y * trail;
        }
        let ceiling = game.cast_sphere(eye, Vec3::Y, clearance(settings), trail, Some(walker));
        eye + Vec3::Y * ceiling.map_or(trail, |hit| hit.distance)
    }

    /// The length of the boom. It shortens at once when something is in the way, and grows back slowly.
    pub fn swing_boom(&mut self, game: &Game, walker: Option<Entity>, eye: Vec3, turn: Quat, seconds: f32) -> f32 {
        let settings = &game.settings().walker;
        let longest = settings.height * BOOM_LENGTH;
        let cast = |walker| game.cast_sphere(eye, turn * Vec3::Z, clearance(settings), longest, Some(walker));
        let room = walker.and_then(cast).map_or(longest, |hit| hit.distance);
        let grown = self.boom.map_or(room, |boom| boom + settings.height * BOOM_SPEED * seconds);
        *self.boom.insert(room.min(grown))
    }
}
