//! Starts the picture with the backdrop's colour, and nothing in the depth buffer.

use engine_core::image::srgb;
use glam::{Vec3, Vec4};

use super::{Layer, Pass};
use crate::gl::GlError;
use crate::render::frame::Frame;
use crate::render::gpu::Gpu;
use crate::render::settings::Backdrop;
use crate::render::shaders::Encoding;
use crate::render::targets::{Target, Targets};

pub const PASS: Pass = Pass { layer: Layer::Scene, target: Target::Scene, is_needed: |_, _| true, draw };

fn draw(gpu: &mut Gpu, frame: &Frame, _: &mut Targets) -> Result<(), GlError> {
    let color = match frame.settings.backdrop {
        Backdrop::Color(color) => color,
        Backdrop::Sky => Vec4::W,
    };
    if frame.effects.layout.has_coverage {
        // Tone mapping puts a see-through backdrop behind the picture.
        gpu.gl.clear_to_color(Vec4::ZERO);
        gpu.gl.clear_coverage();
        return Ok(());
    }
    gpu.gl.clear_to_color(match frame.effects.encoding {
        Encoding::Screen => color,
        Encoding::Exposed => linear(color).extend(0.0),
        Encoding::Radiance => linear(color).extend(color.w),
    });
    Ok(())
}

/// Both colours are premultiplied.
fn linear(color: Vec4) -> Vec3 {
    (color.truncate() / color.w.max(1e-6)).map(srgb::decoded) * color.w
}
