//! An editor's ground grid: one quad around what the camera looks at, whose shader draws the lines.

use glam::{Vec2, Vec3, Vec4};

use crate::gl::GlError;
use crate::gl::{Bias, Depth, State};
use crate::render::frame::Frame;
use crate::render::gpu::Gpu;
use crate::render::passes::{Layer, Pass};
use crate::render::shaders::{Shader, ShaderKey};
use crate::render::surfaces::{self, Style};
use crate::render::targets::{Target, Targets};

pub const PASS: Pass = Pass { layer: Layer::Scene, target: Target::Screen, is_needed, draw };
/// The grid comes after blended surfaces, which have no depth. This lets their solid parts, such as letters, hide it.
pub const COVER: Pass =
    Pass { layer: Layer::Scene, target: Target::Screen, is_needed: is_cover_needed, draw: draw_cover };

/// The finest lines start to fade when they come this close on screen.
const CROWDED_PIXELS: f32 = 45.0;
const TINT: Vec4 = Vec4::new(0.85, 0.85, 0.85, 1.0);
/// Blue and stronger, to show on a pale floor and not be taken for edges.
const PLAN_TINT: Vec4 = Vec4::new(0.25, 0.62, 0.92, 2.6);

fn is_needed(frame: &Frame, _: &Targets) -> bool {
    frame.settings.grid.is_some()
}

fn is_cover_needed(frame: &Frame, targets: &Targets) -> bool {
    is_needed(frame, targets) && !frame.batches.blended().is_empty()
}

fn draw_cover(gpu: &mut Gpu, frame: &Frame, _: &mut Targets) -> Result<(), GlError> {
    surfaces::draw(gpu, frame.batches.blended(), &Style::SolidParts(frame.view))
}

fn draw(gpu: &mut Gpu, frame: &Frame, _: &mut Targets) -> Result<(), GlError> {
    let Some(grid) = frame.settings.grid else { return Ok(()) };
    let view = frame.view;
    let [normal, u, v] = [0, 1, 2].map(|turn| Vec3::AXES[(grid.axis + turn) % 3]);
    let height = view.position.dot(normal).abs();
    let distance = if view.is_orthographic() { view.focus } else { height.max(view.focus * 0.3) };
    let looked_at = view.focus_point();
    // The grid grows coarser by tens as the view widens. The level's fraction is how far the finest lines have faded.
    let spacing = grid.spacing.max(1e-4);
    let metres_per_pixel = view.half_extent(distance).y * 2.0 / frame.pixels.y as f32;
    let level = (metres_per_pixel * CROWDED_PIXELS / spacing).log10().max(0.0);

    let program = gpu.programs.bind(ShaderKey::new(Shader::Grid))?;
    program.set("u_clip_from_world", view.clip_from_world());
    program.set("u_u", u);
    program.set("u_v", v);
    program.set("u_center", Vec2::new(looked_at.dot(u), looked_at.dot(v)));
    program.set("u_reach", distance * 14.0);
    program.set("u_spacing", spacing * 10_f32.powf(level.floor()));
    program.set("u_fade", level.fract());
    // A plan is drawn against its grid, which the floor would hide.
    let is_plan = frame.settings.edges && view.is_orthographic() && view.forward().dot(normal).abs() > 0.999;
    program.set("u_tint", if is_plan { PLAN_TINT } else { TINT });
    let depth = if is_plan { Depth::Ignore } else { Depth::Test };
    gpu.gl.set_state(State { depth, bias: Bias::Loses, ..State::OVERLAY });
    gpu.quad.draw_quad();
    Ok(())
}
