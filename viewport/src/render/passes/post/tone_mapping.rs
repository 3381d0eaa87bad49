//! Turns the scene's light into screen colours, with bloom and grading, and hands its depth on to the passes that follow.

use crate::gl::{Depth, GlError, State};
use crate::render::frame::Frame;
use crate::render::gpu::Gpu;
use crate::render::passes::{Layer, Pass};
use crate::render::settings::Backdrop;
use crate::render::shaders::{Encoding, Shader, ShaderKey, units};
use crate::render::targets::{Target, Targets};

pub const PASS: Pass = Pass { layer: Layer::Scene, target: Target::Screen, is_needed, draw };
pub const DEPTH: Pass =
    Pass { layer: Layer::Scene, target: Target::Screen, is_needed: is_depth_needed, draw: copy_depth };

const SCENE_UNIT: u32 = units::FIRST_MAP;
const COVERAGE_UNIT: u32 = units::FIRST_MAP + 1;
const BLOOM_UNIT: u32 = units::FIRST_MAP + 2;

fn is_needed(frame: &Frame, _: &Targets) -> bool {
    frame.effects.encoding == Encoding::Exposed
}

fn draw(gpu: &mut Gpu, frame: &Frame, targets: &mut Targets) -> Result<(), GlError> {
    if let Some(scene) = targets.get(Target::Scene) {
        scene.bind_texture(SCENE_UNIT);
        scene.bind_coverage(COVERAGE_UNIT);
    }
    targets.bind_texture(Target::Bloom(0), BLOOM_UNIT);
    let key = ShaderKey { color: frame.effects.tone_mapping(), ..ShaderKey::new(Shader::ToneMapping) };
    let program = gpu.programs.bind(key)?;
    frame.effects.set_uniforms(program);
    program.set_unit("u_scene", SCENE_UNIT);
    program.set_unit("u_coverage", COVERAGE_UNIT);
    program.set_unit("u_bloom", BLOOM_UNIT);
    if let Backdrop::Color(color) = frame.settings.backdrop {
        program.set("u_backdrop", color);
    }
    gpu.gl.set_state(State::REPLACE);
    gpu.quad.draw_quad();
    Ok(())
}

fn is_depth_needed(frame: &Frame, targets: &Targets) -> bool {
    is_needed(frame, targets) && frame.screen_area().is_some()
}

fn copy_depth(gpu: &mut Gpu, frame: &Frame, targets: &mut Targets) -> Result<(), GlError> {
    let screen = targets.get(frame.stand_in(Target::Screen));
    if let (Some(screen), Some(scene), Some(area)) = (screen, targets.get(Target::Scene), frame.screen_area()) {
        gpu.gl.set_state(State { depth: Depth::TestAndWrite, ..State::REPLACE });
        screen.copy_depth_from(scene, area);
    }
    Ok(())
}
