//! Translucent surfaces, from far to near, over everything solid and the backdrop.
//! Where glass is in view, its pass draws them instead.

use super::{Layer, Pass};
use crate::gl::GlError;
use crate::render::frame::Frame;
use crate::render::gpu::Gpu;
use crate::render::surfaces;
use crate::render::targets::{Target, Targets};

pub const PASS: Pass = Pass { layer: Layer::Scene, target: Target::Scene, is_needed, draw };

fn is_needed(frame: &Frame, _: &Targets) -> bool {
    !frame.is_wireframe() && frame.glass.layers.is_empty() && !frame.batches.blended().is_empty()
}

fn draw(gpu: &mut Gpu, frame: &Frame, targets: &mut Targets) -> Result<(), GlError> {
    surfaces::draw_shaded(gpu, frame, targets, frame.batches.blended())
}
