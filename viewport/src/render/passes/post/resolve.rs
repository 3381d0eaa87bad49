//! Averages the samples of each pixel.

use crate::gl::GlError;
use crate::render::frame::Frame;
use crate::render::gpu::Gpu;
use crate::render::passes::{Layer, Pass};
use crate::render::shaders::Encoding;
use crate::render::targets::{Target, Targets};

pub const PICTURE: Pass =
    Pass { layer: Layer::Scene, target: Target::Picture, is_needed: is_picture_needed, draw: resolve_picture };
pub const RADIANCE: Pass =
    Pass { layer: Layer::Scene, target: Target::Radiance, is_needed: is_radiance_needed, draw: resolve_radiance };

fn is_picture_needed(frame: &Frame, _: &Targets) -> bool {
    frame.stand_in(Target::Screen) == Target::Screen
}

fn resolve_picture(_: &mut Gpu, _: &Frame, targets: &mut Targets) -> Result<(), GlError> {
    targets.copy(Target::Screen, Target::Picture);
    Ok(())
}

fn is_radiance_needed(frame: &Frame, _: &Targets) -> bool {
    frame.effects.encoding == Encoding::Radiance
}

fn resolve_radiance(_: &mut Gpu, _: &Frame, targets: &mut Targets) -> Result<(), GlError> {
    targets.copy(Target::Scene, Target::Radiance);
    Ok(())
}
