//! A tool's previews, see-through. Their depth goes first, so that only their nearest surface shows.

use crate::gl::GlError;
use crate::render::frame::Frame;
use crate::render::gpu::Gpu;
use crate::render::passes::{Layer, Pass};
use crate::render::surfaces::{self, Shading, Style};
use crate::render::targets::{Target, Targets};

pub const PASS: Pass = Pass { layer: Layer::Scene, target: Target::Scene, is_needed, draw };

fn is_needed(frame: &Frame, _: &Targets) -> bool {
    !frame.batches.ghosts().is_empty()
}

fn draw(gpu: &mut Gpu, frame: &Frame, targets: &mut Targets) -> Result<(), GlError> {
    surfaces::draw(gpu, frame.batches.ghosts(), &Style::ShadedDepth(Shading::of(frame)))?;
    surfaces::draw_shaded(gpu, frame, targets, frame.batches.ghosts())
}
