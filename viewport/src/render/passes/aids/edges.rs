//! Lines along silhouettes, creases and the boundaries between objects: ids, depths and normals are drawn, and traced.
//!
//! The lines go onto the finished picture, so they stay one pixel wide and cost nothing for each sample.

use glam::Mat3;

use crate::gl::{GlError, State};
use crate::render::frame::Frame;
use crate::render::gpu::Gpu;
use crate::render::passes::{Layer, Pass};
use crate::render::shaders::{Shader, ShaderKey, units};
use crate::render::surfaces::{self, Style};
use crate::render::targets::{Target, Targets};

pub const IDS: Pass = Pass { layer: Layer::Scene, target: Target::EdgeIds, is_needed, draw: draw_ids };
pub const COPY: Pass = Pass { layer: Layer::Scene, target: Target::WithoutEdges, is_needed, draw: copy };
pub const TRACE: Pass = Pass { layer: Layer::Scene, target: Target::Picture, is_needed, draw: trace };

const IDS_UNIT: u32 = units::FIRST_MAP;
const PICTURE_UNIT: u32 = units::FIRST_MAP + 1;

fn is_needed(frame: &Frame, _: &Targets) -> bool {
    frame.settings.edges && !frame.is_wireframe() && !frame.batches.all().is_empty()
}

fn draw_ids(gpu: &mut Gpu, frame: &Frame, _: &mut Targets) -> Result<(), GlError> {
    gpu.gl.clear_depth_and_ids();
    surfaces::draw(gpu, frame.batches.solid(), &Style::Ids(frame.view))?;
    surfaces::draw(gpu, frame.batches.ghosts(), &Style::Ids(frame.view))
}

fn copy(_: &mut Gpu, _: &Frame, targets: &mut Targets) -> Result<(), GlError> {
    targets.copy(Target::Picture, Target::WithoutEdges);
    Ok(())
}

fn trace(gpu: &mut Gpu, frame: &Frame, targets: &mut Targets) -> Result<(), GlError> {
    let view = frame.view;
    let pixel_size = view.half_extent(1.0) * 2.0 / frame.pixels.as_vec2();
    targets.bind_texture(Target::EdgeIds, IDS_UNIT);
    targets.bind_texture(Target::WithoutEdges, PICTURE_UNIT);
    let program = gpu.programs.bind(ShaderKey::new(Shader::Edges))?;
    program.set_unit("u_ids", IDS_UNIT);
    program.set_unit("u_picture", PICTURE_UNIT);
    program.set("u_axes", Mat3::from_cols(view.right() * pixel_size.x, view.up() * pixel_size.y, view.forward()));
    program.set("u_pixels", frame.pixels.as_vec2());
    program.set("u_pixel_size", pixel_size.y);
    program.set("u_orthographic", f32::from(view.is_orthographic()));
    gpu.gl.set_state(State { blends: false, ..State::OVERLAY });
    gpu.quad.draw_quad();
    Ok(())
}
