//! What the game is seen through: the level's first camera, or else one that flies.

use std::f32::consts::PI;

use engine_core::input::Input;
use engine_core::level::{Camera, Transform};
use engine_core::runtime::{Entity, Game};
use glam::{Affine3A, Quat, Vec2, Vec3, vec3};
use viewport::CameraView;

/// Of the flying camera, in metres a second.
const SPEED: f32 = 6.0;
const DEGREES_PER_MOUSE_STEP: f32 = 0.15;

/// The point of view that a designer plays from.
#[derive(Clone, Copy)]
pub struct StartPoint(pub Transform);

impl StartPoint {
    pub fn parse(text: &str) -> Result<Self, &'static str> {
        let finite = |word: &str| word.trim().parse::<f32>().ok().filter(|number| number.is_finite());
        let numbers: Option<Vec<f32>> = text.split(',').map(finite).collect();
        let Some(&[x, y, z, yaw, pitch]) = numbers.as_deref() else {
            return Err("expected five numbers, as in 0,2,5,90,-10");
        };
        Ok(Self(Transform { rotation: vec3(pitch, yaw, 0.0), ..Transform::at(vec3(x, y, z)) }))
    }

    /// Stands the project's player entity on the ground under it, or else on what it looks at. Returns whether there is one.
    pub fn place_player(self, game: &mut Game) -> bool {
        let Self(view) = self;
        if game.settings().player.is_empty() {
            return false;
        }
        let Some(player) = game.find(&game.settings().player) else { return false };
        let ground = |direction| {
            let hit = game.cast_ray(view.position, direction, 1e4, |entity| !game.is_within(entity, player))?;
            Some(hit.point + hit.normal * 0.3)
        };
        let foot = ground(Vec3::NEG_Y).or_else(|| ground(view.orientation() * Vec3::NEG_Z)).unwrap_or(view.position);
        // A camera looks along −Z, and a glTF character along +Z.
        let facing = Quat::from_rotation_y(view.rotation.y.to_radians() + PI);
        let scale = game.world_from_local(player).map_or(Vec3::ONE, |place| place.to_scale_rotation_translation().0);
        game.set_world_from_local(player, Affine3A::from_scale_rotation_translation(scale, facing, foot))
    }
}

/// A place from which the whole level is seen.
fn overview(game: &Game) -> Transform {
    let bounds_of = |entity| Some(game.look(entity)?.bounds().transformed(&game.world_from_local(entity)?));
    let mut camera = viewport::OrbitCamera::default();
    camera.frame(&game.entities().filter_map(bounds_of).collect(), Vec2::new(16.0, 9.0));
    Transform::at(camera.position()).turned_to(camera.orientation())
}

fn fly(camera: &mut Transform, input: &Input, seconds: f32) {
    camera.rotation.y -= input.axis("MouseX") * DEGREES_PER_MOUSE_STEP;
    camera.rotation.x = (camera.rotation.x - input.axis("MouseY") * DEGREES_PER_MOUSE_STEP).clamp(-89.0, 89.0);
    let right = input.axis("D") - input.axis("A");
    let up = input.axis("E") - input.axis("Q");
    let back = input.axis("S") - input.axis("W");
    let speed = SPEED * if input.held("ShiftLeft") { 3.0 } else { 1.0 };
    camera.position += (camera.orientation() * vec3(right, 0.0, back) + Vec3::Y * up) * speed * seconds;
}

pub enum View {
    Through(Entity),
    Flying(Transform),
}

impl View {
    pub fn of(game: &Game) -> Self {
        match game.all::<Camera>().next() {
            Some((camera, _)) => Self::Through(camera),
            None => Self::Flying(overview(game)),
        }
    }

    pub fn step(&mut self, game: &Game, input: &Input, seconds: f32) {
        match self {
            Self::Through(camera) if game.get::<Camera>(*camera).is_none() => *self = Self::of(game),
            Self::Through(_) => {}
            Self::Flying(camera) => fly(camera, input, seconds),
        }
    }

    pub fn camera_view(&self, game: &Game, size: Vec2) -> CameraView {
        match self {
            Self::Through(camera) => {
                let place = game.world_from_local(*camera).unwrap_or(Affine3A::IDENTITY);
                CameraView::through(game.get(*camera).unwrap_or_default(), &place, size)
            }
            Self::Flying(camera) => CameraView::through(Camera::default(), &camera.parent_from_local(), size),
        }
    }
}
