//! The steps of a picture, in order. Each is a module with a [`Pass`], and one line in [`PASSES`].
//!
//! A pass finds its target bound, and sets all the other state that it needs. So it can be moved, or left out,
//! without breaking the next. Passes hand things on only through targets.

mod aids;
mod blended;
mod clear;
mod cut_out;
mod opaque;
mod resolve;
mod shadows;
mod sky;
mod sprites;

use self::aids::{edges, ghosts, grid, outline, wireframe};
use super::frame::Frame;
use super::gpu::Gpu;
use super::targets::{Target, Targets};
use crate::gl::GlError;

const PASSES: &[Pass] = &[
    shadows::SPOTS,
    shadows::SUN,
    clear::PASS,
    opaque::PASS,
    cut_out::PASS,
    wireframe::PASS,
    sky::PASS,
    grid::PASS,
    blended::PASS,
    sprites::PASS,
    ghosts::PASS,
    resolve::PASS,
    edges::IDS,
    edges::COPY,
    edges::TRACE,
    outline::IDS,
    outline::TRACE,
];

/// The parts of a picture that go out of date separately.
#[derive(Clone, Copy, PartialEq)]
pub enum Layer {
    /// Drawn when the scene, the view or the settings change. It ends in [`Target::Picture`].
    Scene,
    /// Drawn after that, and alone when only the selection changes. It ends in [`Target::Overlaid`], which starts as a
    /// copy of the picture.
    Overlay,
}

struct Pass {
    layer: Layer,
    /// What it draws into.
    target: Target,
    /// A pass that is not needed costs nothing: not even its target is made.
    is_needed: fn(&Frame, &Targets) -> bool,
    draw: fn(&mut Gpu, &Frame, &mut Targets) -> Result<(), GlError>,
}

pub fn any_needed(layer: Layer, frame: &Frame, targets: &Targets) -> bool {
    PASSES.iter().any(|pass| pass.layer == layer && (pass.is_needed)(frame, targets))
}

/// Draws the passes of a layer that are needed.
pub fn run(layer: Layer, gpu: &mut Gpu, frame: &Frame, targets: &mut Targets) -> Result<(), GlError> {
    for pass in PASSES {
        if pass.layer != layer || !(pass.is_needed)(frame, targets) {
            continue;
        }
        let target = match pass.target {
            Target::Scene if !frame.settings.antialiasing => Target::Picture,
            target => target,
        };
        targets.prepare(&gpu.gl, target, frame.pixels)?.bind();
        (pass.draw)(gpu, frame, targets)?;
    }
    Ok(())
}
