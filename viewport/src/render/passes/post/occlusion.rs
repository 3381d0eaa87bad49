//! Ambient occlusion, at half the picture's size. It is measured before surfaces are shaded, so that they can take it
//! from their ambient light alone.

use glam::{Mat3, Vec2};

use crate::gl::{GlError, State};
use crate::render::frame::Frame;
use crate::render::gpu::Gpu;
use crate::render::passes::{Layer, Pass};
use crate::render::shaders::{Shader, ShaderKey, units};
use crate::render::surfaces::{self, Style};
use crate::render::targets::{Target, Targets, half_size};

pub const IDS: Pass = Pass { layer: Layer::Scene, target: Target::OcclusionIds, is_needed, draw: draw_ids };
pub const MEASURE: Pass = Pass { layer: Layer::Scene, target: Target::Occlusion, is_needed, draw: measure };
pub const BLUR_ACROSS: Pass =
    Pass { layer: Layer::Scene, target: Target::HalfBlurredOcclusion, is_needed, draw: blur_across };
pub const BLUR_UP: Pass = Pass { layer: Layer::Scene, target: Target::Occlusion, is_needed, draw: blur_up };

const SOURCE_UNIT: u32 = units::FIRST_MAP;

fn is_needed(frame: &Frame, _: &Targets) -> bool {
    frame.effects.occlusion.is_some() && !frame.batches.all().is_empty()
}

fn draw_ids(gpu: &mut Gpu, frame: &Frame, _: &mut Targets) -> Result<(), GlError> {
    gpu.gl.clear_depth_and_ids();
    surfaces::draw(gpu, frame.batches.solid(), &Style::Ids(frame.view))
}

fn measure(gpu: &mut Gpu, frame: &Frame, targets: &mut Targets) -> Result<(), GlError> {
    let Some(occlusion) = frame.effects.occlusion else { return Ok(()) };
    let view = frame.view;
    targets.bind_texture(Target::OcclusionIds, SOURCE_UNIT);
    let program = gpu.programs.bind(ShaderKey::new(Shader::Occlusion))?;
    program.set_unit("u_ids", SOURCE_UNIT);
    program.set("u_view_from_world", Mat3::from_cols(view.right(), view.up(), view.forward()).transpose());
    program.set("u_texel_size", view.half_extent(1.0) * 2.0 / half_size(frame.pixels).as_vec2());
    program.set("u_orthographic", f32::from(view.is_orthographic()));
    program.set("u_radius", occlusion.radius);
    gpu.gl.set_state(State::REPLACE);
    gpu.quad.draw_quad();
    Ok(())
}

fn blur_across(gpu: &mut Gpu, _: &Frame, targets: &mut Targets) -> Result<(), GlError> {
    targets.bind_texture(Target::Occlusion, SOURCE_UNIT);
    blur(gpu, Vec2::X)
}

fn blur_up(gpu: &mut Gpu, _: &Frame, targets: &mut Targets) -> Result<(), GlError> {
    targets.bind_texture(Target::HalfBlurredOcclusion, SOURCE_UNIT);
    blur(gpu, Vec2::Y)
}

fn blur(gpu: &mut Gpu, axis: Vec2) -> Result<(), GlError> {
    let program = gpu.programs.bind(ShaderKey::new(Shader::OcclusionBlur))?;
    program.set_unit("u_source", SOURCE_UNIT);
    program.set("u_axis", axis);
    gpu.gl.set_state(State::REPLACE);
    gpu.quad.draw_quad();
    Ok(())
}
