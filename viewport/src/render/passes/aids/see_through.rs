//! The see-through surfaces that are drawn after tone mapping, where no effect touches them.

use crate::gl::GlError;
use crate::render::frame::Frame;
use crate::render::gpu::Gpu;
use crate::render::passes::{Layer, Pass};
use crate::render::surfaces::{self, Shading, Style};
use crate::render::targets::{Target, Targets};

/// Triggers and the like, text on the screen, and dimmed glass.
pub const AIDS: Pass = Pass { layer: Layer::Scene, target: Target::Screen, is_needed: has_aids, draw: draw_aids };
/// A tool's previews.
pub const GHOSTS: Pass = Pass { layer: Layer::Scene, target: Target::Screen, is_needed: has_ghosts, draw: draw_ghosts };

fn has_aids(frame: &Frame, _: &Targets) -> bool {
    frame.is_for_screen() && !frame.is_wireframe() && !frame.batches.aids().is_empty()
}

fn draw_aids(gpu: &mut Gpu, frame: &Frame, targets: &mut Targets) -> Result<(), GlError> {
    surfaces::draw_shaded(gpu, frame, targets, frame.batches.aids())
}

fn has_ghosts(frame: &Frame, _: &Targets) -> bool {
    frame.is_for_screen() && !frame.batches.ghosts().is_empty()
}

/// Their depth goes first, so that only their nearest surface shows.
fn draw_ghosts(gpu: &mut Gpu, frame: &Frame, targets: &mut Targets) -> Result<(), GlError> {
    surfaces::draw(gpu, frame.batches.ghosts(), &Style::ShadedDepth(Shading::of(frame)))?;
    surfaces::draw_shaded(gpu, frame, targets, frame.batches.ghosts())
}
