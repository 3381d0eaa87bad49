//! Shadow maps. Each is kept until an object moves or one of its lights looks elsewhere.

use glam::Mat4;

use super::{Layer, Pass};
use crate::camera::Frustum;
use crate::gl::GlError;
use crate::render::batches::Batches;
use crate::render::frame::Frame;
use crate::render::gpu::Gpu;
use crate::render::lights::shadows;
use crate::render::surfaces::{self, Style};
use crate::render::targets::DrawnShadows;
use crate::render::targets::{Target, Targets};
use crate::scene::Scene;

pub const SUN: Pass = Pass { layer: Layer::Scene, target: Target::SunShadow, is_needed: is_sun_stale, draw: draw_sun };
pub const SPOTS: Pass =
    Pass { layer: Layer::Scene, target: Target::SpotShadows, is_needed: are_spots_stale, draw: draw_spots };

fn is_sun_stale(frame: &Frame, targets: &Targets) -> bool {
    let Some(shadow) = frame.lights.sun_shadow else { return false };
    !is_up_to_date(&targets.drawn_sun_shadow, frame.scene, &[shadow.clip_from_world])
}

fn are_spots_stale(frame: &Frame, targets: &Targets) -> bool {
    let views = &frame.lights.spot_shadows;
    !views.is_empty() && !is_up_to_date(&targets.drawn_spot_shadows, frame.scene, views)
}

fn draw_sun(gpu: &mut Gpu, frame: &Frame, targets: &mut Targets) -> Result<(), GlError> {
    let Some(shadow) = frame.lights.sun_shadow else { return Ok(()) };
    gpu.gl.clear_depth_and_ids();
    draw_casters(gpu, frame.scene, shadow.clip_from_world)?;
    remember(&mut targets.drawn_sun_shadow, frame.scene, &[shadow.clip_from_world]);
    Ok(())
}

fn draw_spots(gpu: &mut Gpu, frame: &Frame, targets: &mut Targets) -> Result<(), GlError> {
    gpu.gl.clear_depth_and_ids();
    for (cell, clip_from_world) in frame.lights.spot_shadows.iter().enumerate() {
        gpu.gl.set_viewport(shadows::cell_origin(cell), shadows::CELL_SIZE);
        draw_casters(gpu, frame.scene, *clip_from_world)?;
    }
    remember(&mut targets.drawn_spot_shadows, frame.scene, &frame.lights.spot_shadows);
    Ok(())
}

fn draw_casters(gpu: &mut Gpu, scene: &Scene, clip_from_world: Mat4) -> Result<(), GlError> {
    let frustum = Frustum::whole(&clip_from_world);
    let casters = (0..scene.objects.len()).filter(|index| frustum.touches(&scene.objects[*index].bounds));
    let batches = Batches::new(scene, casters, None);
    surfaces::draw(gpu, batches.solid(), &Style::Shadow(clip_from_world))
}

fn is_up_to_date(drawn: &DrawnShadows, scene: &Scene, views: &[Mat4]) -> bool {
    drawn.shape_revision == scene.shape_revision && drawn.views == views
}

fn remember(drawn: &mut DrawnShadows, scene: &Scene, views: &[Mat4]) {
    drawn.shape_revision = scene.shape_revision;
    views.clone_into(&mut drawn.views);
}
