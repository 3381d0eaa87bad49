//! Places that a level is looked at from.

use engine_core::Bounds;
use engine_core::level::{Camera, Transform};
use engine_core::runtime::Game;
use glam::{Affine3A, Vec2, Vec3, vec3};

/// A camera's place, with no roll.
#[derive(Clone, Copy)]
pub struct Viewpoint(pub Transform);

impl Viewpoint {
    /// From `X,Y,Z,YAW,PITCH`, with the angles in degrees.
    pub fn parse(text: &str) -> Result<Self, &'static str> {
        let finite = |word: &str| word.trim().parse::<f32>().ok().filter(|number| number.is_finite());
        let numbers: Option<Vec<f32>> = text.split(',').map(finite).collect();
        let Some(&[x, y, z, yaw, pitch]) = numbers.as_deref() else {
            return Err("expected five numbers, as in 0,2,5,90,-10");
        };
        Ok(Self(Transform { rotation: vec3(pitch, yaw, 0.0), ..Transform::at(vec3(x, y, z)) }))
    }

    /// At an entity, looking along its −Z.
    pub(crate) fn at(place: &Affine3A) -> Self {
        let back = Vec3::from(place.z_axis).normalize_or(Vec3::Z);
        let radians = vec3(-back.y.clamp(-1.0, 1.0).asin(), back.x.atan2(back.z), 0.0);
        Self(Transform { rotation: radians.map(f32::to_degrees), ..Transform::at(place.translation.into()) })
    }

    /// That of the level's first camera, or else one from which the whole level is seen.
    pub(crate) fn of_level(game: &Game) -> Self {
        let camera = game.all::<Camera>().find_map(|(camera, _)| game.world_from_local(camera));
        Self::at(&camera.filter(Affine3A::is_finite).unwrap_or_else(|| overview(game)))
    }

    pub(crate) fn direction(self) -> Vec3 {
        self.0.orientation() * Vec3::NEG_Z
    }

    pub(crate) fn yaw(self) -> f32 {
        self.0.rotation.y
    }
}

/// The box in the world of each entity that is drawn.
pub fn drawn_boxes(game: &Game) -> impl Iterator<Item = Bounds> {
    let bounds_of = |entity| Some(game.look(entity)?.bounds().transformed(&game.world_from_local(entity)?));
    game.entities().filter_map(bounds_of).filter(|bounds| !bounds.is_empty())
}

fn overview(game: &Game) -> Affine3A {
    let mut camera = viewport::OrbitCamera::default();
    camera.frame(&drawn_boxes(game).collect(), Vec2::new(16.0, 9.0));
    Affine3A::from_rotation_translation(camera.orientation(), camera.position())
}
