//! Particles, as quads that face the eye. Each emitter is one draw.

use engine_core::material::Map;
use glam::{Vec2, Vec3};

use super::Renderer;
use super::lights::table;
use super::programs::{Features, Shader};
use crate::gl::{Depth, Format, GlError, State};
use crate::{Eye, Scene};

impl Renderer {
    pub(super) fn draw_sprites(&mut self, scene: &Scene, eye: &Eye) -> Result<(), GlError> {
        let (frustum, forward) = (eye.frustum([Vec2::ZERO, eye.size]), eye.forward());
        let mut clouds: Vec<_> = scene.sprites.values().filter(|it| frustum.touches(&it.bounds)).collect();
        clouds.sort_by(|a, b| b.bounds.center().dot(forward).total_cmp(&a.bounds.center().dot(forward)));
        for cloud in clouds {
            let mut texels: Vec<_> = cloud.particles.iter().map(|it| [it.position.extend(it.size), it.color]).collect();
            if !cloud.is_additive {
                texels.sort_unstable_by(|a, b| b[0].truncate().dot(forward).total_cmp(&a[0].truncate().dot(forward)));
            }
            let places = table(&self.gl, Format::Floats, texels.into_flattened())?;
            cloud
                .picture
                .as_ref()
                .map(|image| self.resources.bind_map(1, &Map::new(image.clone()), true))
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
            self.quad.draw_quads(cloud.particles.len());
            self.stats.draw_calls += 1;
        }
        Ok(())
    }
}
