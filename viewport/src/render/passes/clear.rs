//! Starts the picture with the backdrop's colour, and nothing in the depth buffer.

use glam::Vec4;

use super::{Layer, Pass};
use crate::gl::GlError;
use crate::render::frame::Frame;
use crate::render::gpu::Gpu;
use crate::render::settings::Backdrop;
use crate::render::targets::{Target, Targets};

pub const PASS: Pass = Pass { layer: Layer::Scene, target: Target::Scene, is_needed: |_, _| true, draw };

fn draw(gpu: &mut Gpu, frame: &Frame, _: &mut Targets) -> Result<(), GlError> {
    let color = match frame.settings.backdrop {
        Backdrop::Color(color) => color,
        Backdrop::Sky => Vec4::W,
    };
    gpu.gl.clear_to_color(color);
    Ok(())
}
