//! Glass, with the blended surfaces and the particles among it, layer by layer as the frame's plan has them.

use glam::UVec2;
use rustc_hash::FxHashMap;

use super::sprites;
use crate::gl::{GlError, State};
use crate::render::batches::BatchList;
use crate::render::frame::Frame;
use crate::render::glass::{Area, Step, union};
use crate::render::gpu::Gpu;
use crate::render::passes::{Layer, Pass};
use crate::render::shaders::{ColorFeatures, Shader, ShaderKey, units};
use crate::render::surfaces;
use crate::render::targets::{Target, Targets};

pub const PASS: Pass = Pass { layer: Layer::Scene, target: Target::Scene, is_needed, draw };

const SCENE_UNIT: u32 = units::FIRST_MAP;
const COVERAGE_UNIT: u32 = units::FIRST_MAP + 1;

fn is_needed(frame: &Frame, _: &Targets) -> bool {
    !frame.glass.layers.is_empty()
}

fn draw(gpu: &mut Gpu, frame: &Frame, targets: &mut Targets) -> Result<(), GlError> {
    let in_scene = sprites::in_view(frame).into_iter().filter(|seen| seen.is_in_scene);
    let emitters: FxHashMap<_, _> = in_scene.map(|seen| (seen.id, seen)).collect();
    let whole = [UVec2::ZERO, frame.pixels];
    let mut refracting = frame.glass.layers.iter().flat_map(|layer| layer.refracting.all().batches);
    if refracting.any(|batch| batch.surface.thickness > 0.0) {
        copy_depth(gpu, frame, targets, [Target::Scene, Target::BehindDepth], whole)?;
        targets.prepare(&gpu.gl, Target::Scene, frame.pixels)?.bind();
    }
    // What the copy of the picture lacks.
    let mut stale = whole;
    for layer in &frame.glass.layers {
        if let Some(area) = layer.refracting_area {
            copy_light(gpu, frame, targets, stale)?;
            draw_refracting(gpu, frame, targets, layer.refracting.all(), area)?;
            stale = area;
        }
        for step in &layer.steps {
            match step {
                Step::Surfaces(batches) => surfaces::draw_shaded(gpu, frame, targets, batches.all())?,
                Step::Emitter(id) => {
                    if let Some(seen) = emitters.get(id) {
                        sprites::draw_emitter(gpu, frame, seen)?;
                    }
                }
            }
        }
        stale = union(stale, layer.area.unwrap_or(stale));
    }
    Ok(())
}

/// It writes depth, so that its nearest faces win. That is undone, or it would hide what is drawn behind it later.
fn draw_refracting(
    gpu: &mut Gpu,
    frame: &Frame,
    targets: &mut Targets,
    list: BatchList,
    area: Area,
) -> Result<(), GlError> {
    copy_depth(gpu, frame, targets, [Target::Scene, Target::SolidDepth], area)?;
    targets.prepare(&gpu.gl, Target::Scene, frame.pixels)?.bind();
    targets.bind_texture(Target::Behind, units::BEHIND);
    targets.bind_texture(Target::BehindDepth, units::BEHIND_DEPTH);
    surfaces::draw_shaded(gpu, frame, targets, list)?;
    copy_depth(gpu, frame, targets, [Target::SolidDepth, Target::Scene], area)
}

/// Leaves `to` bound.
fn copy_depth(
    gpu: &Gpu,
    frame: &Frame,
    targets: &mut Targets,
    [from, to]: [Target; 2],
    area: Area,
) -> Result<(), GlError> {
    targets.prepare(&gpu.gl, to, frame.pixels)?;
    if let (Some(from), Some(to)) = (targets.get(from), targets.get(to)) {
        to.copy_depth_from(from, area);
    }
    Ok(())
}

fn copy_light(gpu: &mut Gpu, frame: &Frame, targets: &mut Targets, area: Area) -> Result<(), GlError> {
    targets.prepare(&gpu.gl, Target::Behind, frame.pixels)?;
    let (Some(scene), Some(behind)) = (targets.get(Target::Scene), targets.get(Target::Behind)) else { return Ok(()) };
    behind.bind();
    scene.bind_texture(SCENE_UNIT);
    scene.bind_coverage(COVERAGE_UNIT);
    let layout = frame.effects.layout;
    let color = ColorFeatures {
        is_multisampled: layout.is_multisampled,
        has_coverage: layout.has_coverage,
        ..Default::default()
    };
    let program = gpu.programs.bind(ShaderKey { color, ..ShaderKey::new(Shader::SceneCopy) })?;
    program.set_unit("u_scene", SCENE_UNIT);
    program.set_unit("u_coverage", COVERAGE_UNIT);
    gpu.gl.set_scissor(area);
    gpu.gl.set_state(State::REPLACE);
    gpu.quad.draw_quad();
    behind.make_mipmaps();
    gpu.stats.glass_copies += 1;
    Ok(())
}
