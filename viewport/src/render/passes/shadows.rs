//! Shadow maps. Each is kept until an object or the section moves, or one of its lights looks elsewhere.

use glam::Mat4;

use super::{Layer, Pass};
use crate::camera::Frustum;
use crate::gl::GlError;
use crate::render::batches::{Batches, Extent};
use crate::render::frame::Frame;
use crate::render::gpu::Gpu;
use crate::render::lights::shadows;
use crate::render::surfaces::{self, Style};
use crate::render::targets::DrawnShadows;
use crate::render::targets::{Target, Targets};

pub const SUN: Pass = Pass { layer: Layer::Scene, target: Target::SunShadow, is_needed: is_sun_stale, draw: draw_sun };
pub const SPOTS: Pass =
    Pass { layer: Layer::Scene, target: Target::SpotShadows, is_needed: are_spots_stale, draw: draw_spots };

fn is_sun_stale(frame: &Frame, targets: &Targets) -> bool {
    let Some(shadow) = frame.lights.sun_shadow else { return false };
    !is_up_to_date(&targets.drawn_sun_shadow, frame, &[shadow.clip_from_world])
}

fn are_spots_stale(frame: &Frame, targets: &Targets) -> bool {
    let views = &frame.lights.spot_shadows;
    !views.is_empty() && !is_up_to_date(&targets.drawn_spot_shadows, frame, views)
}

fn draw_sun(gpu: &mut Gpu, frame: &Frame, targets: &mut Targets) -> Result<(), GlError> {
    let Some(shadow) = frame.lights.sun_shadow else { return Ok(()) };
    gpu.gl.clear_depth_and_ids();
    draw_casters(gpu, frame, shadow.clip_from_world)?;
    remember(&mut targets.drawn_sun_shadow, frame, &[shadow.clip_from_world]);
    Ok(())
}

fn draw_spots(gpu: &mut Gpu, frame: &Frame, targets: &mut Targets) -> Result<(), GlError> {
    gpu.gl.clear_depth_and_ids();
    for (cell, clip_from_world) in frame.lights.spot_shadows.iter().enumerate() {
        gpu.gl.set_viewport(shadows::cell_origin(cell), shadows::CELL_SIZE);
        draw_casters(gpu, frame, *clip_from_world)?;
    }
    remember(&mut targets.drawn_spot_shadows, frame, &frame.lights.spot_shadows);
    Ok(())
}

fn draw_casters(gpu: &mut Gpu, frame: &Frame, clip_from_world: Mat4) -> Result<(), GlError> {
    let frustum = Frustum::whole(&clip_from_world);
    let section = frame.view.section_plane();
    let objects = &frame.scene.objects;
    let casters = (0..objects.len()).filter(|index| {
        let object = &objects[*index];
        frustum.touches(&object.bounds) && object.casts_shadow() && !object.is_removed_by(section)
    });
    let batches = Batches::new(frame.scene, casters, None, Extent::AtLeast);
    surfaces::draw(gpu, batches.solid(), &Style::Shadow { clip_from_world, section })
}

fn is_up_to_date(drawn: &DrawnShadows, frame: &Frame, views: &[Mat4]) -> bool {
    drawn.shape_revision == frame.scene.shape_revision
        && drawn.section == frame.view.section_plane()
        && drawn.views == views
}

fn remember(drawn: &mut DrawnShadows, frame: &Frame, views: &[Mat4]) {
    drawn.shape_revision = frame.scene.shape_revision;
    drawn.section = frame.view.section_plane();
    views.clone_into(&mut drawn.views);
}
