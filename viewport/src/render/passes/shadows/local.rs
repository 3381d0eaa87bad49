//! The shadow maps of point and spot lights. A face is drawn again only when what it sees has changed.

use glam::UVec2;

use super::casters::{self, Caster};
use super::lamp;
use crate::camera::Frustum;
use crate::gl::GlError;
use crate::render::frame::Frame;
use crate::render::gpu::Gpu;
use crate::render::lights::shadows::{Face, ShadowMap};
use crate::render::resources::shadow_atlas::MapContents;
use crate::render::surfaces::Style;
use crate::scene::{PlacedLight, Scene};

/// Brings the maps that a picture uses up to date.
pub fn refresh_atlas(gpu: &mut Gpu, frame: &Frame) -> Result<(), GlError> {
    if frame.lights.shadow_maps.is_empty() {
        return Ok(());
    }
    gpu.resources.shadow_atlas.bind(&gpu.gl)?;
    for map in &frame.lights.shadow_maps {
        let mut contents = gpu.resources.shadow_atlas.contents(map.key);
        let result = refresh(gpu, frame, map, &mut contents);
        gpu.resources.shadow_atlas.set_contents(map.key, contents);
        result?;
    }
    Ok(())
}

fn refresh(gpu: &mut Gpu, frame: &Frame, map: &ShadowMap, contents: &mut MapContents) -> Result<(), GlError> {
    let section = frame.view.section_plane();
    let is_undisturbed = contents.checked.take().is_some_and(|(revision, old_section)| {
        old_section == section && !frame.scene.shape_log.may_have_changed(revision, &map.light.reach())
    });
    if !is_undisturbed {
        draw_stale_faces(gpu, frame, map, contents)?;
    }
    contents.checked = Some((frame.scene.shape_revision, section));
    Ok(())
}

fn draw_stale_faces(gpu: &mut Gpu, frame: &Frame, map: &ShadowMap, contents: &mut MapContents) -> Result<(), GlError> {
    let light = &map.light;
    let section = frame.view.section_plane();
    let mut casters = casters::near(frame.scene, light, section, &mut gpu.resources);
    let size = match light.light.size {
        Some(size) => size.max(0.0),
        None => {
            casters.retain(|caster| !lamp::holds_light(caster, light.position()));
            automatic_size(light, &casters, contents)
        }
    };
    for (face, drawn) in map.faces().iter().zip(&mut contents.faces) {
        let frustum = Frustum::whole(&face.clip_from_world);
        let seen: Vec<&Caster> = casters.iter().filter(|caster| frustum.touches(&caster.bounds)).collect();
        let stamp = Some(casters::stamp(&seen) ^ u64::from(size.to_bits()));
        if drawn.take() != stamp {
            let source = Some(light.position().extend(size));
            let style = Style::Shadow { clip_from_world: face.clip_from_world, section, source };
            draw_face(gpu, face, map.side, &seen, &style)?;
        }
        *drawn = stamp;
    }
    Ok(())
}

/// The size that lets a light out of its lamp as an automatic one does.
pub fn size_like_automatic(gpu: &mut Gpu, scene: &Scene, light: &PlacedLight) -> f32 {
    let position = light.position();
    let casters = casters::near(scene, light, None, &mut gpu.resources);
    let (own, others): (Vec<&Caster>, Vec<&Caster>) = casters.iter().partition(|it| lamp::holds_light(it, position));
    let of_casing = lamp::radius_of_casing(&others, position, light.light.least_automatic_size());
    lamp::radius_of_lamp(&own, position).max((of_casing * 1000.0).round() / 1000.0)
}

/// Worked out again only when something close to the light has changed.
fn automatic_size(light: &PlacedLight, casters: &[Caster], contents: &mut MapContents) -> f32 {
    let region = lamp::casing_region(light.position());
    let close: Vec<&Caster> = casters.iter().filter(|caster| caster.bounds.touches(&region)).collect();
    let stamp = casters::stamp(&close);
    let size = match contents.automatic_size {
        Some((known, size)) if known == stamp => size,
        _ => lamp::radius_of_casing(&close, light.position(), light.light.least_automatic_size()),
    };
    contents.automatic_size = Some((stamp, size));
    size
}

fn draw_face(gpu: &mut Gpu, face: &Face, side: u32, casters: &[&Caster], style: &Style) -> Result<(), GlError> {
    gpu.gl.set_viewport(face.origin.as_ivec2(), UVec2::splat(side));
    gpu.gl.set_scissor([face.origin, face.origin + side]);
    gpu.gl.clear_depth_and_ids();
    gpu.stats.shadow_faces += 1;
    casters::draw(gpu, casters, style)
}
