//! The wireframe view, in place of the shaded passes: dark faces that hide what is behind them, and then their edges.

use crate::gl::GlError;
use crate::render::frame::Frame;
use crate::render::gpu::Gpu;
use crate::render::passes::{Layer, Pass};
use crate::render::surfaces::{self, Style};
use crate::render::targets::{Target, Targets};

pub const PASS: Pass = Pass { layer: Layer::Scene, target: Target::Scene, is_needed, draw };

fn is_needed(frame: &Frame, _: &Targets) -> bool {
    frame.is_wireframe()
}

fn draw(gpu: &mut Gpu, frame: &Frame, _: &mut Targets) -> Result<(), GlError> {
    surfaces::draw(gpu, frame.batches.without_ghosts(), &Style::WireFaces(frame.view))?;
    surfaces::draw(gpu, frame.batches.without_ghosts(), &Style::WireEdges(frame.view))
}
