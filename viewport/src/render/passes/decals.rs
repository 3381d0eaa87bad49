//! Decals, over the solid surfaces that they lie on and under all that is see-through.

use super::{Layer, Pass};
use crate::gl::GlError;
use crate::render::frame::Frame;
use crate::render::gpu::Gpu;
use crate::render::surfaces;
use crate::render::targets::{Target, Targets};

pub const PASS: Pass = Pass { layer: Layer::Scene, target: Target::Scene, is_needed, draw };

fn is_needed(frame: &Frame, _: &Targets) -> bool {
    !frame.is_wireframe() && !frame.batches.decals().is_empty()
}

fn draw(gpu: &mut Gpu, frame: &Frame, targets: &mut Targets) -> Result<(), GlError> {
    surfaces::draw_shaded(gpu, frame, targets, frame.batches.decals())
}
