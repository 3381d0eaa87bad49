//! An editor's diagrams, drawn in order against the scene's depth.

use glam::Vec2;

use crate::gl::{Bias, Depth, GlError, Instance, State};
use crate::render::frame::Frame;
use crate::render::gpu::Gpu;
use crate::render::passes::{Layer, Pass};
use crate::render::shaders::{Shader, ShaderKey};
use crate::render::targets::{Target, Targets};

pub const PASS: Pass = Pass { layer: Layer::Scene, target: Target::Screen, is_needed, draw };

/// In pixels. A plain part is drawn at the first of these, and a bold one at all.
const SHIFTS: [Vec2; 3] = [Vec2::ZERO, Vec2::X, Vec2::Y];

fn is_needed(frame: &Frame, _: &Targets) -> bool {
    frame.has_diagrams()
}

fn draw(gpu: &mut Gpu, frame: &Frame, _: &mut Targets) -> Result<(), GlError> {
    let view = frame.view;
    let section = view.section_plane();
    let eye = if view.is_orthographic() { -view.forward().extend(0.0) } else { view.position.extend(1.0) };
    let program =
        gpu.programs.bind(ShaderKey { is_sectioned: section.is_some(), ..ShaderKey::new(Shader::Diagram) })?;
    program.set("u_clip_from_world", view.clip_from_world());
    program.set("u_eye", eye);
    if let Some(section) = section {
        program.set("u_cut_height", section.cut);
    }
    gpu.gl.set_state(State { depth: Depth::Test, bias: Bias::Wins, is_clipped: section.is_some(), ..State::OVERLAY });

    let frustum = view.frustum();
    let mut instances = Vec::new();
    for part in frame.scene.diagrams.values().flatten() {
        let in_view = part.places.iter().filter(|place| frustum.touches(&part.bounds.transformed(place)));
        instances.clear();
        instances.extend(in_view.map(|place| Instance { matrix: place.to_cols_array(), pick: [0, 0] }));
        if instances.is_empty() {
            continue;
        }
        gpu.instances.set_instances(&instances);
        let uploaded = gpu.resources.mesh(&part.geometry, None, None)?;
        program.set("u_color", part.color);
        for shift in &SHIFTS[..if part.is_bold { SHIFTS.len() } else { 1 }] {
            program.set("u_shift", *shift * 2.0 / frame.pixels.as_vec2());
            uploaded.mesh.draw(&gpu.instances, 0..instances.len());
            gpu.stats.draw_calls += 1;
        }
    }
    Ok(())
}
