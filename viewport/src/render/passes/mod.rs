//! The steps of a picture, in order. Each is a module with a [`Pass`], and one line in [`PASSES`].
//!
//! A pass finds its target bound, and sets all the other state that it needs. So it can be moved, or left out,
//! without breaking the next. Passes hand things on only through targets.

mod aids;
mod blended;
mod clear;
mod cut_out;
mod decals;
mod glass;
mod opaque;
mod post;
mod shadows;
mod sky;
mod sprites;

use self::aids::{diagrams, edges, grid, outline, probe_balls, see_through, wireframe};
use self::post::{bloom, occlusion, resolve, tone_mapping};
pub(super) use self::shadows::size_like_automatic;
use super::frame::Frame;
use super::gpu::Gpu;
use super::targets::{Target, Targets};
use crate::gl::GlError;

const PASSES: &[Pass] = &[
    shadows::SUN,
    occlusion::IDS,
    occlusion::MEASURE,
    occlusion::BLUR_ACROSS,
    occlusion::BLUR_UP,
    clear::PASS,
    opaque::PASS,
    cut_out::PASS,
    wireframe::PASS,
    sky::PASS,
    decals::PASS,
    glass::PASS,
    blended::PASS,
    sprites::GLOWING,
    resolve::RADIANCE,
    bloom::SOURCE,
    bloom::BLUR,
    tone_mapping::PASS,
    tone_mapping::DEPTH,
    grid::COVER,
    grid::PASS,
    diagrams::PASS,
    sprites::PAINTED,
    see_through::AIDS,
    see_through::GHOSTS,
    resolve::PICTURE,
    edges::IDS,
    edges::COPY,
    edges::TRACE,
    outline::IDS,
    outline::TRACE,
    probe_balls::PASS,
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
    // All views share the atlas, so it is no target of this one.
    if layer == Layer::Scene {
        shadows::refresh_atlas(gpu, frame)?;
    }
    for pass in PASSES {
        if pass.layer != layer || !(pass.is_needed)(frame, targets) {
            continue;
        }
        targets.prepare(&gpu.gl, frame.stand_in(pass.target), frame.pixels)?.bind();
        (pass.draw)(gpu, frame, targets)?;
    }
    Ok(())
}
