//! What the game is seen through: the level's first camera, or else one that flies.

use std::f32::consts::PI;

use engine_core::input::Input;
use engine_core::level::{Camera, Transform};
use engine_core::runtime::{Entity, Game};
use glam::{Affine3A, Quat, Vec2, Vec3, vec3};
use viewport::CameraView;

/// Metres a second, and degrees for each step of the mouse.
const SPEED: f32 = 6.0;
const TURN: f32 = 0.15;

#[derive(Clone, Copy)]
pub struct Spot(pub Transform);

impl Spot {
    pub fn parse(text: &str) -> Result<Self, &'static str> {
        let numbers: Option<Vec<f32>> =
            text.split(',').map(|it| it.trim().parse().ok().filter(|it: &f32| it.is_finite())).collect();
        let Some(&[x, y, z, yaw, pitch]) = numbers.as_deref() else {
            return Err("expected five numbers, as in 0,2,5,90,-10");
        };
        Ok(Self(Transform { rotation: vec3(pitch, yaw, 0.0), ..Transform::at(vec3(x, y, z)) }))
    }

    /// Stands the project's player entity on the ground under it, or else on what it looks at. Returns whether there is one.
    pub fn place_player(self, game: &mut Game) -> bool {
        let Some(player) = game.find(&game.settings().player).filter(|_| !game.settings().player.is_empty()) else {
            return false;
        };
        let ground = |direction| {
            game.cast_ray(self.0.position, direction, 1e4, |it| !game.is_within(it, player))
                .map(|hit| hit.point + hit.normal * 0.3)
        };
        let foot =
            ground(Vec3::NEG_Y).or_else(|| ground(self.0.orientation() * Vec3::NEG_Z)).unwrap_or(self.0.position);
        // A camera looks along −Z, and a glTF character along +Z.
        let (facing, size) =
            (Quat::from_rotation_y(self.0.rotation.y.to_radians() + PI), game.world_from_local(player));
        let size = size.map_or(Vec3::ONE, |it| it.to_scale_rotation_translation().0);
        game.set_world_from_local(player, Affine3A::from_scale_rotation_translation(size, facing, foot))
    }
}

pub enum View {
    Through(Entity),
    Flying(Transform),
}

impl View {
    pub fn of(game: &Game) -> Self {
        let overview = || {
            let placed = |it| Some(game.look(it)?.bounds().transformed(&game.world_from_local(it)?));
            let mut camera = viewport::OrbitCamera::default();
            camera.frame(&game.entities().filter_map(placed).collect(), Vec2::new(16.0, 9.0));
            Self::Flying(Transform::at(camera.position()).turned_to(camera.orientation()))
        };
        game.having("Camera").next().map_or_else(overview, Self::Through)
    }

    pub fn step(&mut self, game: &Game, input: &Input, seconds: f32) {
        match self {
            Self::Through(camera) if game.get::<Camera>(*camera).is_none() => *self = Self::of(game),
            Self::Through(_) => {}
            Self::Flying(own) => {
                own.rotation.y -= input.axis("MouseX") * TURN;
                own.rotation.x = (own.rotation.x - input.axis("MouseY") * TURN).clamp(-89.0, 89.0);
                let [right, up, back] =
                    [["D", "A"], ["E", "Q"], ["S", "W"]].map(|[more, less]| input.axis(more) - input.axis(less));
                let speed = SPEED * if input.held("ShiftLeft") { 3.0 } else { 1.0 };
                own.position += (own.orientation() * vec3(right, 0.0, back) + Vec3::Y * up) * speed * seconds;
            }
        }
    }

    pub fn camera_view(&self, game: &Game, size: Vec2) -> CameraView {
        match self {
            Self::Through(it) => CameraView::through(
                game.get(*it).unwrap_or_default(),
                &game.world_from_local(*it).unwrap_or(Affine3A::IDENTITY),
                size,
            ),
            Self::Flying(own) => CameraView::through(Camera::default(), &own.parent_from_local(), size),
        }
    }
}
