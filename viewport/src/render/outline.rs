use engine_core::Bounds;
use glam::{Vec2, vec2};

use super::Renderer;
use super::batches::Batches;
use super::programs::{Features, Shader};
use super::surfaces::Pass;
use crate::gl::{GlError, State, Target};
use crate::{CameraView, Scene};

impl Renderer {
    /// Traces each outlined object onto `picture`, also where others hide it.
    pub(super) fn draw_outlines(
        &mut self,
        picture: &Target,
        ids: &Target,
        scene: &Scene,
        eye: &CameraView,
        rows: Option<u32>,
    ) -> Result<(), GlError> {
        let frustum = eye.frustum([Vec2::ZERO, eye.size]);
        let places = scene.outlined.iter().filter_map(|id| scene.places.get(id).copied());
        let places: Vec<usize> = places.filter(|place| frustum.touches(&scene.objects[*place].bounds)).collect();
        if places.is_empty() {
            return Ok(());
        }
        ids.bind();
        self.gl.clear_to(None);
        let batches = self.upload(Batches::for_pixels(scene, places.iter().copied(), Some(eye), rows));
        self.draw_batches(&batches.all, &Pass::Ids(eye))?;

        let (pixels, bounds) = (picture.size.as_vec2(), places.iter().map(|place| scene.objects[*place].bounds));
        let [min, max] = eye.project_bounds(&bounds.collect::<Bounds>()).map(|corner| corner / eye.size * pixels);
        let width = (pixels.y / eye.size.y * 1.6).round().max(1.0);
        let corners = [vec2(min.x, pixels.y - max.y) - width - 1.0, vec2(max.x, pixels.y - min.y) + width + 1.0];
        picture.bind();
        self.gl.set_scissor(corners.map(|corner| corner.clamp(Vec2::ZERO, pixels).as_uvec2()));
        self.gl.set_state(State::OVERLAY);
        ids.bind_texture(0);
        let active = scene.active.and_then(|id| scene.places.get(&id)).map_or(0, |place| *place as u32 + 1);
        let program = self.programs.bind(Shader::Outline, Features::empty())?;
        program
            .set("u_active", active)
            .set("u_width", width as i32)
            .set("u_dimmed", i32::from(scene.is_outline_dimmed));
        self.quad.draw_quad();
        Ok(())
    }
}
