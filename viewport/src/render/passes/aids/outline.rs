//! Outlines around the selected objects, also where others hide them: their ids are drawn, and the edges traced.

use engine_core::Bounds;

use crate::gl::GlError;
use crate::gl::State;
use crate::render::batches::Extent;
use crate::render::frame::Frame;
use crate::render::gpu::Gpu;
use crate::render::passes::{Layer, Pass};
use crate::render::shaders::{Shader, ShaderKey, units};
use crate::render::surfaces::{self, Style};
use crate::render::targets::{Target, Targets};
use crate::scene::pick_id;

pub const IDS: Pass = Pass { layer: Layer::Overlay, target: Target::OutlineIds, is_needed, draw: draw_ids };
pub const TRACE: Pass = Pass { layer: Layer::Overlay, target: Target::Overlaid, is_needed, draw: trace };

/// In the units of the view's size.
const LINE_WIDTH: f32 = 1.6;

fn is_needed(frame: &Frame, _: &Targets) -> bool {
    !frame.outlined.is_empty()
}

fn draw_ids(gpu: &mut Gpu, frame: &Frame, _: &mut Targets) -> Result<(), GlError> {
    gpu.gl.clear_depth_and_ids();
    let batches = frame.batch(frame.outlined.iter().copied(), Extent::Exact);
    surfaces::draw(gpu, batches.all(), &Style::Ids(frame.view))
}

fn trace(gpu: &mut Gpu, frame: &Frame, targets: &mut Targets) -> Result<(), GlError> {
    let scene = frame.scene;
    let width = (frame.pixels.y as f32 / frame.view.size.y * LINE_WIDTH).round().max(1.0);
    let active = scene.active.and_then(|id| scene.index_of(id)).map_or(0, pick_id);
    let bounds: Bounds = frame.outlined.iter().map(|index| scene.objects[*index].bounds).collect();
    gpu.gl.set_scissor(frame.pixels_around(&bounds, width));
    gpu.gl.set_state(State::OVERLAY);
    targets.bind_texture(Target::OutlineIds, units::SCRATCH);
    let program = gpu.programs.bind(ShaderKey::new(Shader::Outline))?;
    program.set_unit("u_ids", units::SCRATCH);
    program.set("u_active", active);
    program.set("u_width", width as i32);
    program.set("u_dimmed", i32::from(scene.is_outline_dimmed));
    gpu.quad.draw_quad();
    Ok(())
}
