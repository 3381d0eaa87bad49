//! Particles, as quads that face the camera. Each emitter is one draw.

use engine_core::Bounds;
use engine_core::image::ImageUse;
use engine_core::material::{Map, MapKind};
use glam::{Vec2, Vec3};

use super::{Layer, Pass};
use crate::camera::CameraView;
use crate::gl::GlError;
use crate::gl::{Depth, Format, State, Texture};
use crate::render::frame::Frame;
use crate::render::gpu::Gpu;
use crate::render::shaders::{MapSet, Shader, ShaderKey, units};
use crate::render::targets::{Target, Targets};
use crate::scene::{Emphasis, ParticleBatch};

pub const PASS: Pass = Pass { layer: Layer::Scene, target: Target::Scene, is_needed, draw };

/// How many times over particles may cover a picture. Drawing them costs what they cover, however few they are.
const MAX_COVERAGE: f32 = 256.0;
/// Of the particles of a ghost, or of what is dimmed.
const FAINT_OPACITY: f32 = 0.35;
const PICTURE_UNIT: u32 = units::FIRST_MAP;
const PARTICLES_UNIT: u32 = units::FIRST_MAP + 1;

fn is_needed(frame: &Frame, _: &Targets) -> bool {
    !frame.scene.emitters.is_empty()
}

fn draw(gpu: &mut Gpu, frame: &Frame, _: &mut Targets) -> Result<(), GlError> {
    let frustum = frame.view.frustum();
    let forward = frame.view.forward();
    let depth = |emitter: &ParticleBatch| emitter.bounds.center().dot(forward);
    let cut = frame.view.section_plane().map_or(f32::INFINITY, |section| section.cut);
    let is_seen = |emitter: &ParticleBatch| frustum.touches(&emitter.bounds) && emitter.bounds.min.y < cut;
    let mut seen: Vec<_> = frame.scene.emitters.iter().filter(|(_, emitter)| is_seen(emitter)).collect();
    seen.sort_by(|(_, a), (_, b)| depth(b).total_cmp(&depth(a)));
    let emitters: Vec<_> = seen.iter().map(|(_, emitter)| *emitter).collect();
    for ((id, emitter), stride) in seen.into_iter().zip(strides(&emitters, frame.view)) {
        let opacity = if frame.scene.emphasis(*id) == Emphasis::Normal { 1.0 } else { FAINT_OPACITY };
        draw_emitter(gpu, frame.view, emitter, stride, opacity)?;
    }
    Ok(())
}

/// Draws one particle in every `stride`.
fn draw_emitter(
    gpu: &mut Gpu,
    view: &CameraView,
    emitter: &ParticleBatch,
    stride: usize,
    opacity: f32,
) -> Result<(), GlError> {
    let drawn = emitter.particles.iter().step_by(stride);
    let mut texels: Vec<_> = drawn.map(|particle| [particle.position.extend(particle.size), particle.color]).collect();
    let count = texels.len();
    if !emitter.is_additive {
        let forward = view.forward();
        texels.sort_unstable_by(|a, b| b[0].truncate().dot(forward).total_cmp(&a[0].truncate().dot(forward)));
    }
    let particles = Texture::table(&gpu.gl, Format::Floats, texels.into_flattened())?;
    let section = view.section_plane();
    let mut key = ShaderKey { is_sectioned: section.is_some(), ..ShaderKey::new(Shader::Sprites) };
    if let Some(picture) = &emitter.picture {
        gpu.resources.bind_map(PICTURE_UNIT, &Map::new(picture.clone()), ImageUse::PICTURE)?;
        key.maps = MapSet::of(|kind| kind == MapKind::Color);
    }
    particles.bind(PARTICLES_UNIT, None);
    let program = gpu.programs.bind(key)?;
    program.set("u_clip_from_world", view.clip_from_world());
    program.set("u_right", view.right());
    program.set("u_up", view.up());
    program.set("u_covers", f32::from(!emitter.is_additive));
    program.set("u_opacity", opacity);
    if let Some(section) = section {
        program.set("u_cut_height", section.cut);
    }
    program.set_unit("u_picture", PICTURE_UNIT);
    program.set_unit("u_sprites", PARTICLES_UNIT);
    gpu.gl.set_state(State { depth: Depth::Test, is_clipped: key.is_sectioned, ..State::OVERLAY });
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
