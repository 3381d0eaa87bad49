//! A mirror ball at the capture point of each selected probe, which shows what it has captured.

use glam::{Mat3, Vec2, vec2};

use crate::gl::{GlError, State};
use crate::render::frame::Frame;
use crate::render::gpu::Gpu;
use crate::render::passes::{Layer, Pass};
use crate::render::probes::ProbeLighting;
use crate::render::shaders::{Shader, ShaderKey, units};
use crate::render::targets::{Target, Targets};

pub const PASS: Pass = Pass { layer: Layer::Overlay, target: Target::Overlaid, is_needed, draw };

/// In the units of the view's size.
const RADIUS: f32 = 44.0;

fn is_needed(frame: &Frame, _: &Targets) -> bool {
    let probes = &frame.scene.probes;
    let may_show = frame.settings.outlines && frame.settings.shows_light() && !probes.is_empty();
    may_show && frame.scene.outlined.iter().any(|id| probes.contains(*id))
}

fn draw(gpu: &mut Gpu, frame: &Frame, _: &mut Targets) -> Result<(), GlError> {
    let view = frame.view;
    let probes = frame.scene.probes.lighting(false);
    let Some(lighting) = ProbeLighting::of(&gpu.gl, &mut gpu.resources.probe_atlas, &probes)? else { return Ok(()) };
    lighting.bind();
    let key = ShaderKey { color: frame.effects.aid_on_screen(), ..ShaderKey::new(Shader::ProbeBall) };
    let program = gpu.programs.bind(key)?;
    program.set_unit("u_probe_atlas", units::PROBES);
    program.set("u_exposure", frame.effects.exposure);
    program.set("u_world_from_view", Mat3::from_quat(view.orientation));
    program.set("u_radius", Vec2::splat(RADIUS * 2.0) / view.size);
    gpu.gl.set_state(State::OVERLAY);
    for (index, probe) in probes.iter().enumerate() {
        if frame.scene.outlined.contains(&probe.id)
            && let Some(screen) = view.project(probe.placed.capture_point)
        {
            program.set("u_probe", index as i32);
            program.set("u_center", (screen / view.size * 2.0 - 1.0) * vec2(1.0, -1.0));
            gpu.quad.draw_quad();
        }
    }
    Ok(())
}
