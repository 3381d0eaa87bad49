//! Particles, as quads that face the eye. Each emitter is one draw.

use engine_core::Bounds;
use engine_core::image::ImageUse;
use engine_core::material::Map;
use glam::{Vec2, Vec3};

use super::Renderer;
use super::lights::table;
use super::programs::{Features, Shader};
use crate::gl::{Depth, Format, GlError, State};
use crate::scene::ParticleBatch;
use crate::{CameraView, Scene};

/// How many times over particles may cover a picture. Drawing them costs what they cover, however few they are.
const MAX_COVERAGE: f32 = 256.0;

/// How many times over an emitter's particles cover the picture.
fn coverage(cloud: &ParticleBatch, eye: &CameraView) -> f32 {
    let frustum = eye.frustum([Vec2::ZERO, eye.size]);
    let forward = eye.forward();
    let mut total = 0.0;
    for particle in &cloud.particles {
        let depth = (particle.position - eye.position).dot(forward);
        let is_in_front = depth > 0.0 || eye.is_orthographic();
        if is_in_front && frustum.touches(&Bounds::around(particle.position, Vec3::splat(particle.size * 0.5))) {
            let share = (particle.size * 0.5 / eye.half_extent(depth)).min(Vec2::ONE);
            total += f64::from(share.element_product());
        }
    }
    total as f32
}

/// For each emitter, one in how many of its particles are drawn.
fn strides(clouds: &[&ParticleBatch], eye: &CameraView) -> Vec<usize> {
    let coverages: Vec<f32> = clouds.iter().map(|cloud| coverage(cloud, eye)).collect();
    if coverages.iter().sum::<f32>() <= MAX_COVERAGE {
        return vec![1; clouds.len()];
    }
    let allowed = MAX_COVERAGE / clouds.len() as f32;
    coverages.into_iter().map(|coverage| ((coverage / allowed).ceil() as usize).max(1)).collect()
}

impl Renderer {
    pub(super) fn draw_sprites(&mut self, scene: &Scene, eye: &CameraView) -> Result<(), GlError> {
        let (frustum, forward) = (eye.frustum([Vec2::ZERO, eye.size]), eye.forward());
        let mut clouds: Vec<_> = scene.sprites.values().filter(|it| frustum.touches(&it.bounds)).collect();
        clouds.sort_by(|a, b| b.bounds.center().dot(forward).total_cmp(&a.bounds.center().dot(forward)));
        for (cloud, stride) in clouds.iter().zip(strides(&clouds, eye)) {
            let drawn = cloud.particles.iter().step_by(stride);
            let mut texels: Vec<_> = drawn.map(|it| [it.position.extend(it.size), it.color]).collect();
            let count = texels.len();
            if !cloud.is_additive {
                texels.sort_unstable_by(|a, b| b[0].truncate().dot(forward).total_cmp(&a[0].truncate().dot(forward)));
            }
            let places = table(&self.gl, Format::Floats, texels.into_flattened())?;
            cloud
                .picture
                .as_ref()
                .map(|image| self.resources.bind_map(1, &Map::new(image.clone()), ImageUse::PICTURE))
                .transpose()?;
            places.bind(2, None);
            let program = self.programs.bind(
                Shader::Sprites,
                if cloud.picture.is_some() { Features::BASE_COLOR_MAP } else { Features::empty() },
            )?;
            program
                .set("u_clip_from_world", eye.clip_from_world())
                .set("u_right", eye.orientation * Vec3::X)
                .set("u_up", eye.orientation * Vec3::Y);
            program.set("u_picture", 1).set("u_sprites", 2).set("u_covers", f32::from(!cloud.is_additive));
            self.gl.set_state(State { depth: Depth::Test, ..State::OVERLAY });
            self.quad.draw_quads(count);
            self.stats.particles += count;
            self.stats.draw_calls += 1;
        }
        Ok(())
    }
}
