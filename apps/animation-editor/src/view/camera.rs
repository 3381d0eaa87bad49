//! Frames those in the preview, and follows them.

use engine_core::assets::AssetId;
use glam::{Vec2, Vec3};
use viewport::OrbitCamera;

use super::cast::Cast;
use crate::ground::{Ground, GroundShape};

/// Seconds for the camera to go two thirds of the way to a character that was dragged.
const CATCH_UP: f32 = 0.5;
/// A clip on its own may sway by this share of the character's size before the camera goes along.
const SLACK: f32 = 0.12;
/// The camera stays this share of the character's size above a slope or stairs.
const CLEARANCE: f32 = 0.3;
/// Radians from the front, for a character alone and for one beside its source.
const YAW_ALONE: f32 = 0.6;
const YAW_FOR_TWO: f32 = 0.35;
/// A creature that is longer than it is tall shows little from the front.
const YAW_FOR_ANIMALS: f32 = 1.2;
/// Radians from uphill. From here a slope is seen in profile.
const YAW_FOR_SLOPES: f32 = 1.6;
const PITCH: f32 = -0.25;

#[derive(Default)]
pub struct Follower {
    /// The models that the camera was fitted to.
    framed: Vec<(AssetId, usize)>,
    shape: GroundShape,
    /// The point on the ground that the camera goes with.
    followed: Vec3,
    /// How far that is behind a character that was dragged.
    lag: Vec3,
    /// From the character to the middle of the picture.
    aside: Vec3,
}

/// To the left of the picture, and level.
pub fn left_of(camera: &OrbitCamera) -> Vec3 {
    camera.orientation() * Vec3::NEG_X
}

impl Follower {
    /// The next update frames the cast anew.
    pub fn forget_framing(&mut self) {
        self.framed.clear();
    }

    /// Fits the cast into a picture of `size`, if it has changed, and turns to the side of a new slope.
    pub fn frame(&mut self, camera: &mut OrbitCamera, cast: &Cast, ground: &Ground, size: Vec2) {
        let shown: Vec<_> = cast.actors().map(|actor| (actor.asset, actor.model.nodes.len())).collect();
        let is_new_slope = self.shape == GroundShape::Flat && ground.shape != GroundShape::Flat;
        self.shape = ground.shape;
        if shown == self.framed && !is_new_slope {
            return;
        }
        // From one source to the next, the user's own direction stays.
        if shown.len() != self.framed.len() || is_new_slope {
            let yaw_of = |direction: Vec3| direction.x.atan2(direction.z);
            let is_animal = cast.bounds.size().dot(cast.forward.abs()) > cast.bounds.size().y;
            camera.pitch = PITCH;
            camera.yaw = match (ground.shape, shown.len()) {
                (GroundShape::Flat, _) if is_animal => yaw_of(cast.facing()) + YAW_FOR_ANIMALS,
                (GroundShape::Flat, 1) => yaw_of(cast.facing()) + YAW_ALONE,
                (GroundShape::Flat, _) => yaw_of(cast.facing()) + YAW_FOR_TWO,
                _ => yaw_of(ground.uphill()) + YAW_FOR_SLOPES,
            };
        }
        self.framed = shown;
        let half_view = OrbitCamera { distance: 1.0, ..*camera }.camera_view(size).half_extent(1.0);
        let for_both = cast.gap() * 1.08 / half_view.x;
        camera.distance = for_both.max(cast.size() * 2.0);
        camera.target = cast.footing + Vec3::Y * cast.bounds.center().y;
        self.followed = cast.footing;
        self.lag = Vec3::ZERO;
        self.aside = Vec3::ZERO;
    }

    /// While the character `is_dragged`, the camera trails it, so that holding it off centre carries it on and on.
    pub fn follow(&mut self, camera: &mut OrbitCamera, cast: &Cast, is_dragged: bool, seconds: f32) {
        if is_dragged {
            self.lag = cast.footing - self.followed;
        }
        self.lag *= (-seconds / CATCH_UP).exp();
        if self.lag.length() < cast.size() * 1e-3 {
            self.lag = Vec3::ZERO;
        }
        let slack = if cast.solo.is_some() { cast.size() * SLACK } else { 0.0 };
        let goal = cast.footing - self.lag;
        let followed = goal + (self.followed - goal).clamp_length_max(slack);
        let aside = left_of(camera) * cast.gap() / 2.0;
        let shift = (followed - self.followed) + (aside - self.aside);
        // Rounding must not keep a still picture from resting.
        if shift.length() > cast.size() * 1e-5 {
            camera.target += shift;
            self.followed = followed;
            self.aside = aside;
        }
    }

    pub fn is_catching_up(&self) -> bool {
        self.lag != Vec3::ZERO
    }
}

/// Tilts the camera until the ground no longer hides the character.
pub fn keep_above(camera: &mut OrbitCamera, ground: &Ground, size: f32) {
    const STEP: f32 = 0.01;
    const STEEPEST: f32 = -1.5;
    if ground.is_grid() {
        return;
    }
    while camera.pitch > STEEPEST && camera.position().y < ground.ramp_at(camera.position()).y + size * CLEARANCE {
        camera.pitch -= STEP;
    }
}
