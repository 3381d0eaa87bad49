//! What the game is seen through: the walker's eyes, the level's first camera, or else one that flies.

use engine_core::input::Input;
use engine_core::level::{Camera, Transform};
use engine_core::runtime::{Entity, Game};
use glam::{Affine3A, Vec2, Vec3, vec3};
use viewport::CameraView;

use crate::start::Viewpoint;
use crate::walk::{FLYING_BOOST, FLYING_SPEED, WalkTest, controls};

fn fly(camera: &mut Transform, input: &Input, seconds: f32) {
    camera.rotation.y -= input.axis(controls::TURN);
    camera.rotation.x = (camera.rotation.x - input.axis(controls::TILT)).clamp(-89.0, 89.0);
    let level = vec3(input.axis(controls::RIGHT), 0.0, -input.axis(controls::FORWARD));
    let speed = FLYING_SPEED * if input.held(controls::RUN) { FLYING_BOOST } else { 1.0 };
    camera.position += (camera.orientation() * level + Vec3::Y * input.axis(controls::UP)) * speed * seconds;
}

pub enum View {
    Walking(Box<WalkTest>),
    Through(Entity),
    Flying(Transform),
}

impl View {
    /// For a level that is played with no walker.
    pub fn of(game: &Game) -> Self {
        match game.all::<Camera>().next() {
            Some((camera, _)) => Self::Through(camera),
            None => Self::Flying(Viewpoint::of_level(game).0),
        }
    }

    pub fn walk_test(&self) -> Option<&WalkTest> {
        match self {
            Self::Walking(test) => Some(test),
            _ => None,
        }
    }

    pub fn before_tick(&mut self, game: &mut Game, input: &Input, seconds: f32) {
        match self {
            Self::Walking(test) => test.steer(game, input, seconds),
            Self::Through(_) => {}
            Self::Flying(camera) => fly(camera, input, seconds),
        }
    }

    pub fn after_tick(&mut self, game: &mut Game, seconds: f32) {
        match self {
            Self::Walking(test) => test.follow(game, seconds),
            Self::Through(camera) if game.get::<Camera>(*camera).is_none() => *self = Self::of(game),
            Self::Through(_) | Self::Flying(_) => {}
        }
    }

    pub fn camera_view(&self, game: &Game, size: Vec2) -> CameraView {
        match self {
            Self::Walking(test) => CameraView::through(test.shot.lens, &test.shot.world_from_camera, size),
            Self::Through(camera) => {
                let place = game.world_from_local(*camera).unwrap_or(Affine3A::IDENTITY);
                CameraView::through(game.get(*camera).unwrap_or_default(), &place, size)
            }
            Self::Flying(camera) => CameraView::through(Camera::default(), &camera.parent_from_local(), size),
        }
    }
}
