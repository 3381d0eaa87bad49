//! The sun's shadow map. It is kept until an object or the section moves, or it has to look elsewhere.

use crate::camera::Frustum;
use crate::gl::GlError;
use crate::render::batches::{Batches, Extent};
use crate::render::frame::Frame;
use crate::render::gpu::Gpu;
use crate::render::passes::{Layer, Pass};
use crate::render::surfaces::{self, Style};
use crate::render::targets::{DrawnShadows, Target, Targets};

pub(in crate::render::passes) const SUN: Pass =
    Pass { layer: Layer::Scene, target: Target::SunShadow, is_needed: is_stale, draw };

/// `None` if the sun casts no shadow.
fn wanted(frame: &Frame) -> Option<DrawnShadows> {
    let clip_from_world = frame.lights.sun_shadow?.clip_from_world;
    let section = frame.view.section_plane();
    Some(DrawnShadows { shape_revision: frame.scene.shape_revision, section, clip_from_world })
}

fn is_stale(frame: &Frame, targets: &Targets) -> bool {
    wanted(frame).is_some_and(|wanted| wanted != targets.drawn_sun_shadow)
}

fn draw(gpu: &mut Gpu, frame: &Frame, targets: &mut Targets) -> Result<(), GlError> {
    let Some(wanted) = wanted(frame) else { return Ok(()) };
    let DrawnShadows { clip_from_world, section, .. } = wanted;
    gpu.gl.clear_depth_and_ids();
    gpu.stats.shadow_faces += 1;
    let frustum = Frustum::whole(&clip_from_world);
    let objects = &frame.scene.objects;
    let casters = (0..objects.len()).filter(|index| {
        let object = &objects[*index];
        frustum.touches(&object.bounds) && object.casts_shadow() && !object.is_removed_by(section)
    });
    let batches = Batches::new(frame.scene, casters, None, Extent::AtLeast);
    surfaces::draw(gpu, batches.casters(), &Style::Shadow { clip_from_world, section, source: None })?;
    targets.drawn_sun_shadow = wanted;
    Ok(())
}
