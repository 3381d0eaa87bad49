//! Particles, as quads that face the camera. Each emitter is one draw.

use engine_core::Bounds;
use engine_core::document::RecordId;
use engine_core::image::ImageUse;
use engine_core::material::{Map, MapKind};
use glam::{Vec2, Vec3};

use super::{Layer, Pass};
use crate::camera::CameraView;
use crate::gl::GlError;
use crate::gl::{Depth, Format, State, Texture};
use crate::render::frame::Frame;
use crate::render::gpu::Gpu;
use crate::render::shaders::{AlphaMode, MapSet, Output, Shader, ShaderKey, units};
use crate::render::targets::{Target, Targets};
use crate::scene::{Emphasis, ParticleBatch};

/// The particles that are part of the scene's light.
pub const GLOWING: Pass =
    Pass { layer: Layer::Scene, target: Target::Scene, is_needed: has_glowing, draw: draw_glowing };
/// The others, which blend in screen colours.
pub const PAINTED: Pass =
    Pass { layer: Layer::Scene, target: Target::Screen, is_needed: has_painted, draw: draw_painted };

/// How many times over particles may cover a picture. Drawing them costs what they cover, however few they are.
const MAX_COVERAGE: f32 = 256.0;
/// Of the particles of a ghost, or of what is dimmed.
const FAINT_OPACITY: f32 = 0.35;
const PICTURE_UNIT: u32 = units::FIRST_MAP;
const PARTICLES_UNIT: u32 = units::FIRST_MAP + 1;

/// An emitter that is in view.
pub struct SeenEmitter<'a> {
    pub id: RecordId,
    pub emitter: &'a ParticleBatch,
    /// As [`Frame::is_in_scene`] has it. It says which target the particles are drawn for.
    pub is_in_scene: bool,
    emphasis: Emphasis,
    /// One particle in this many is drawn.
    stride: usize,
}

fn has_glowing(frame: &Frame, _: &Targets) -> bool {
    // Where glass is in view, its pass draws them.
    frame.glass.layers.is_empty() && frame.scene.emitters.iter().any(|(id, emitter)| frame.is_in_scene(*id, emitter))
}

fn draw_glowing(gpu: &mut Gpu, frame: &Frame, _: &mut Targets) -> Result<(), GlError> {
    for seen in in_view(frame).iter().filter(|seen| seen.is_in_scene) {
        draw_emitter(gpu, frame, seen)?;
    }
    Ok(())
}

fn has_painted(frame: &Frame, _: &Targets) -> bool {
    frame.scene.emitters.iter().any(|(id, emitter)| !frame.is_in_scene(*id, emitter))
}

fn draw_painted(gpu: &mut Gpu, frame: &Frame, _: &mut Targets) -> Result<(), GlError> {
    for seen in in_view(frame).iter().filter(|seen| !seen.is_in_scene) {
        draw_emitter(gpu, frame, seen)?;
    }
    Ok(())
}

/// From far to near.
pub fn in_view<'a>(frame: &Frame<'a>) -> Vec<SeenEmitter<'a>> {
    if frame.settings.is_probe_capture {
        return Vec::new();
    }
    let frustum = frame.view.frustum();
    let forward = frame.view.forward();
    let depth = |emitter: &ParticleBatch| emitter.bounds.center().dot(forward);
    let cut = frame.view.section_plane().map_or(f32::INFINITY, |section| section.cut);
    let is_seen = |emitter: &ParticleBatch| frustum.touches(&emitter.bounds) && emitter.bounds.min.y < cut;
    let mut seen: Vec<_> = frame.scene.emitters.iter().filter(|(_, emitter)| is_seen(emitter)).collect();
    seen.sort_by(|(_, a), (_, b)| depth(b).total_cmp(&depth(a)));
    let emitters: Vec<_> = seen.iter().map(|(_, emitter)| *emitter).collect();
    let mut listed = Vec::new();
    for ((id, emitter), stride) in seen.into_iter().zip(strides(&emitters, frame.view)) {
        let is_in_scene = frame.is_in_scene(*id, emitter);
        listed.push(SeenEmitter { id: *id, emitter, is_in_scene, emphasis: frame.scene.emphasis(*id), stride });
    }
    listed
}

fn shader_key(frame: &Frame, seen: &SeenEmitter) -> ShaderKey {
    let color = if seen.is_in_scene {
        frame.effects.in_scene()
    } else if seen.emphasis == Emphasis::Normal {
        frame.effects.on_screen()
    } else {
        frame.effects.aid_on_screen()
    };
    ShaderKey {
        output: if seen.is_in_scene && seen.emitter.glow > 0.0 { Output::Lit } else { Output::Unlit },
        alpha: if seen.emitter.is_additive { AlphaMode::Additive } else { AlphaMode::Blend },
        maps: MapSet::of(|kind| kind == MapKind::Color && seen.emitter.picture.is_some()),
        color,
        is_sectioned: frame.view.section_plane().is_some(),
        ..ShaderKey::new(Shader::Sprites)
    }
}

pub fn draw_emitter(gpu: &mut Gpu, frame: &Frame, seen: &SeenEmitter) -> Result<(), GlError> {
    let SeenEmitter { emitter, stride, .. } = *seen;
    let view = frame.view;
    let drawn = emitter.particles.iter().step_by(stride);
    let mut texels: Vec<_> = drawn.map(|particle| [particle.position.extend(particle.size), particle.color]).collect();
    let count = texels.len();
    if !emitter.is_additive {
        let forward = view.forward();
        texels.sort_unstable_by(|a, b| b[0].truncate().dot(forward).total_cmp(&a[0].truncate().dot(forward)));
    }
    let particles = Texture::table(&gpu.gl, Format::Floats, texels.into_flattened())?;
    let key = shader_key(frame, seen);
    if let Some(picture) = &emitter.picture {
        gpu.resources.bind_map(PICTURE_UNIT, &Map::new(picture.clone()), ImageUse::PICTURE)?;
    }
    particles.bind(PARTICLES_UNIT, None);
    let program = gpu.programs.bind(key)?;
    program.set("u_clip_from_world", view.clip_from_world());
    program.set("u_right", view.right());
    program.set("u_up", view.up());
    program.set("u_glow", emitter.glow * frame.scene.environment.settings.glow.max(0.0));
    program.set("u_opacity", if seen.emphasis == Emphasis::Normal { 1.0 } else { FAINT_OPACITY });
    frame.effects.set_uniforms(program);
    if let Some(section) = view.section_plane() {
        program.set("u_cut_height", section.cut);
    }
    program.set_unit("u_picture", PICTURE_UNIT);
    program.set_unit("u_sprites", PARTICLES_UNIT);
    let only_lowers_alpha = key.is_unlit_in_scene();
    gpu.gl.set_state(State { depth: Depth::Test, is_clipped: key.is_sectioned, only_lowers_alpha, ..State::OVERLAY });
    gpu.quad.draw_quads(count);
    gpu.stats.particles += count;
    gpu.stats.draw_calls += 1;
    Ok(())
}

/// For each emitter, one in how many of its particles are drawn, to stay within [`MAX_COVERAGE`].
fn strides(emitters: &[&ParticleBatch], view: &CameraView) -> Vec<usize> {
    let coverages: Vec<f32> = emitters.iter().map(|emitter| coverage(emitter, view)).collect();
    if coverages.iter().sum::<f32>() <= MAX_COVERAGE {
        return vec![1; emitters.len()];
    }
    let allowed = MAX_COVERAGE / emitters.len() as f32;
    coverages.into_iter().map(|coverage| ((coverage / allowed).ceil() as usize).max(1)).collect()
}

/// How many times over an emitter's particles cover the picture.
fn coverage(emitter: &ParticleBatch, view: &CameraView) -> f32 {
    let frustum = view.frustum();
    let forward = view.forward();
    let mut total = 0.0;
    for particle in &emitter.particles {
        let depth = (particle.position - view.position).dot(forward);
        let is_in_front = depth > 0.0 || view.is_orthographic();
        if is_in_front && frustum.touches(&Bounds::around(particle.position, Vec3::splat(particle.size * 0.5))) {
            let share = (particle.size * 0.5 / view.half_extent(depth)).min(Vec2::ONE);
            total += f64::from(share.element_product());
        }
    }
    total as f32
}
