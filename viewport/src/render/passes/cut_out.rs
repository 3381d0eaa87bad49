//! Surfaces with holes. They follow the opaque ones, since a shader that discards gains less from the depth test.

use super::{Layer, Pass};
use crate::gl::GlError;
use crate::render::frame::Frame;
use crate::render::gpu::Gpu;
use crate::render::surfaces;
use crate::render::targets::{Target, Targets};

pub const PASS: Pass = Pass { layer: Layer::Scene, target: Target::Scene, is_needed, draw };

fn is_needed(frame: &Frame, _: &Targets) -> bool {
    !frame.is_wireframe() && !frame.batches.cut_out().is_empty()
}

fn draw(gpu: &mut Gpu, frame: &Frame, targets: &mut Targets) -> Result<(), GlError> {
    surfaces::draw_shaded(gpu, frame, targets, frame.batches.cut_out())
}
