//! The environment's background, wherever no solid surface was drawn.

use engine_core::image::ImageUse;
use engine_core::level::Background;
use engine_core::material::{Map, Wrap};
use glam::{Mat3, Vec2, Vec3};

use super::{Layer, Pass};
use crate::camera::CameraView;
use crate::gl::GlError;
use crate::gl::{Depth, State};
use crate::render::frame::Frame;
use crate::render::gpu::Gpu;
use crate::render::settings::Backdrop;
use crate::render::shaders::{Output, Shader, ShaderKey, units};
use crate::render::targets::{Target, Targets};

pub const PASS: Pass = Pass { layer: Layer::Scene, target: Target::Scene, is_needed, draw };

fn is_needed(frame: &Frame, _: &Targets) -> bool {
    frame.settings.backdrop == Backdrop::Sky
}

fn draw(gpu: &mut Gpu, frame: &Frame, targets: &mut Targets) -> Result<(), GlError> {
    let environment = &frame.lights.environment;
    let (color, blur) = match environment.settings.background {
        // A capture wants the light itself. Any blur chooses the cube map, which no small sun slips through.
        _ if frame.settings.is_probe_capture => (None, f32::EPSILON),
        Background::Sky { blur } => (None, blur.clamp(0.0, 1.0)),
        Background::Color { color } => (Some(color), 1.0),
    };
    let mut key = ShaderKey {
        output: Output::Lit,
        color: frame.effects.in_scene(),
        environment: frame.lights.environment_features(),
        has_flat_background: color.is_some(),
        ..ShaderKey::new(Shader::Sky)
    };
    // The cube map is too coarse to be seen sharp.
    if let Some(sky) = &environment.sky
        && blur == 0.0
    {
        let mut map = Map::new(sky.panorama.clone());
        map.sampler.wrap[1] = Wrap::Clamp;
        gpu.resources.bind_map(units::FIRST_MAP, &map, ImageUse::COLOR)?;
        key.shows_panorama = true;
    }
    frame.lights.bind(&mut gpu.resources, targets)?;
    let program = gpu.programs.bind(key)?;
    frame.lights.set_uniforms(program);
    frame.effects.set_uniforms(program);
    program.set("u_rays", rays(frame.view));
    program.set("u_color", color.unwrap_or_default());
    program.set("u_painted_gain", (frame.effects.exposure * environment.settings.intensity.max(0.0)).powf(1.0 / 2.2));
    program.set("u_blur", blur);
    program.set("u_is_capture", i32::from(frame.settings.is_probe_capture));
    program.set_unit("u_panorama", units::FIRST_MAP);
    gpu.gl.set_state(State { depth: Depth::Test, blends: false, ..State::OVERLAY });
    gpu.quad.draw_quad();
    Ok(())
}

/// Turns `(x, y, 1)` in clip space into the direction seen there.
fn rays(view: &CameraView) -> Mat3 {
    let mut spread = view.half_extent(1.0);
    let mut forward = view.forward();
    if view.is_orthographic() {
        // Parallel rays would all see one colour, which may as well be the calm one below the horizon.
        spread = Vec2::ZERO;
        forward = Vec3::NEG_Y;
    }
    Mat3::from_cols(view.right() * spread.x, view.up() * spread.y, forward)
}
