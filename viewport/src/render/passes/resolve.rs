//! Averages the samples of each pixel into the picture.

use super::{Layer, Pass};
use crate::gl::GlError;
use crate::render::frame::Frame;
use crate::render::gpu::Gpu;
use crate::render::targets::{Target, Targets};

pub const PASS: Pass = Pass { layer: Layer::Scene, target: Target::Picture, is_needed, draw };

fn is_needed(frame: &Frame, _: &Targets) -> bool {
    frame.settings.antialiasing
}

fn draw(_: &mut Gpu, _: &Frame, targets: &mut Targets) -> Result<(), GlError> {
    targets.copy(Target::Scene, Target::Picture);
    Ok(())
}
