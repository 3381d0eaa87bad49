//! Bloom. Bright light is blurred into ever smaller levels, which are then mixed back up into the largest.
//!
//! The levels' weights add up to one, so no light is made. They go by a level's share of the picture's height, so the
//! glow is the same at any resolution.

use crate::gl::{GlError, State};
use crate::render::frame::Frame;
use crate::render::gpu::Gpu;
use crate::render::passes::{Layer, Pass};
use crate::render::shaders::{ColorFeatures, Shader, ShaderKey, units};
use crate::render::targets::{Target, Targets};

pub const SOURCE: Pass = Pass { layer: Layer::Scene, target: Target::Bloom(0), is_needed, draw: draw_source };
pub const BLUR: Pass = Pass { layer: Layer::Scene, target: Target::Bloom(0), is_needed, draw: blur_levels };

const SOURCE_UNIT: u32 = units::FIRST_MAP;
/// The finest blur is that of a picture 256 rows high. Each of the others is half an octave wider.
const FINEST_ROWS: f32 = 256.0;
const BLURS: u8 = 11;
/// In texels of the source. Four filtered taps this far out weigh its texels 1, 3, 3, 1.
const SHRINKING_REACH: f32 = 0.75;
const GROWING_REACH: f32 = 0.7;

fn is_needed(frame: &Frame, _: &Targets) -> bool {
    frame.effects.bloom.is_some()
}

fn draw_source(gpu: &mut Gpu, frame: &Frame, targets: &mut Targets) -> Result<(), GlError> {
    targets.bind_texture(Target::Scene, SOURCE_UNIT);
    let color = ColorFeatures { is_multisampled: frame.effects.layout.is_multisampled, ..ColorFeatures::default() };
    let program = gpu.programs.bind(ShaderKey { color, ..ShaderKey::new(Shader::BloomSource) })?;
    frame.effects.set_uniforms(program);
    program.set_unit("u_scene", SOURCE_UNIT);
    program.set("u_pixels", frame.pixels.as_vec2());
    gpu.gl.set_state(State::REPLACE);
    gpu.quad.draw_quad();
    Ok(())
}

fn blur_levels(gpu: &mut Gpu, frame: &Frame, targets: &mut Targets) -> Result<(), GlError> {
    let Some(bloom) = frame.effects.bloom else { return Ok(()) };
    let weights = level_weights(frame.pixels.y, bloom.spread);
    let last = weights.len() - 1;
    let program = gpu.programs.bind(ShaderKey::new(Shader::BloomBlur))?;
    program.set_unit("u_source", SOURCE_UNIT);
    let mut blur = |from: usize, to: usize| {
        targets.prepare(&gpu.gl, Target::Bloom(to), frame.pixels)?.bind();
        targets.bind_texture(Target::Bloom(from), SOURCE_UNIT);
        gpu.quad.draw_quad();
        Ok::<_, GlError>(())
    };

    gpu.gl.set_state(State::REPLACE);
    program.set("u_reach", SHRINKING_REACH);
    program.set("u_share", 1.0);
    for level in 0..last {
        blur(level, level + 1)?;
    }

    gpu.gl.set_state(State::OVERLAY);
    program.set("u_reach", GROWING_REACH);
    for level in (0..last).rev() {
        let wider: f32 = weights[level + 1..].iter().sum();
        program.set("u_share", wider / (wider + weights[level]));
        blur(level + 1, level)?;
    }
    Ok(())
}

/// How much each level counts, from the largest. A blur whose width lies between two levels is shared by them.
fn level_weights(picture_rows: u32, spread: f32) -> Vec<f32> {
    let finest_level = (picture_rows as f32 * 0.5 / FINEST_ROWS).log2();
    let stops_per_octave = (spread.clamp(0.0, 1.0) - 0.5) * 2.0;
    let mut weights = Vec::new();
    for blur in 0..BLURS {
        let octaves = f32::from(blur) * 0.5;
        let weight = (octaves * stops_per_octave).exp2();
        let level = (finest_level + octaves).max(0.0);
        weights.resize(level.ceil() as usize + 1, 0.0);
        weights[level.floor() as usize] += weight * (1.0 - level.fract());
        weights[level.ceil() as usize] += weight * level.fract();
    }
    weights
}
