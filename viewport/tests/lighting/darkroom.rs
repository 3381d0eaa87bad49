//! A stage on which only the lights that a test adds shine.

use std::sync::Arc;

use engine_core::document::RecordId;
use engine_core::level::{Environment, Light, ToneMapping};
use engine_core::material::Surface;
use engine_core::model::{Figure, Shape};
use glam::{Affine3A, Quat, Vec3};
use viewport::{Look, SceneEnvironment};

use crate::stage::Stage;

impl Stage {
    /// The linear light that the picture has where it shows `point`.
    pub fn radiance_at(&mut self, point: Vec3) -> Vec3 {
        let pixel = self.view.project(point).unwrap().as_uvec2();
        let radiance = self.renderer.radiance(&self.scene, &self.view, &self.settings).unwrap();
        Vec3::from_slice(&radiance.get_pixel(pixel.x, pixel.y).0)
    }

    /// With no sun, no light from the sky and no tone mapping.
    pub fn dark() -> Self {
        let mut stage = Self::new();
        let settings = Environment { intensity: 0.0, tone_mapping: ToneMapping::Off, ..Environment::default() };
        stage.scene.set_environment(SceneEnvironment { settings, is_complete: true, ..SceneEnvironment::default() });
        stage
    }

    /// Adds a light that shines along `direction`.
    pub fn light(&mut self, light: Light, position: [f32; 3], direction: Vec3) -> RecordId {
        let id = RecordId::random();
        let rotation = Quat::from_rotation_arc(Vec3::NEG_Z, direction.normalize());
        self.scene.set(id, Affine3A::from_rotation_translation(rotation, position.into()), None, Some(light));
        id
    }
}

pub fn made_of(shape: Shape, surface: Surface) -> Arc<Look> {
    Look::of(Figure::single(shape.geometry(), surface))
}
