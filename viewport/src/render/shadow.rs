//! The sun's shadow map. It covers what is near the eye's focus, and is kept while that stays the same.

use engine_core::Bounds;
use glam::camera::rh::{proj::opengl, view};
use glam::{Affine3A, Mat4, UVec2, Vec2, Vec3};

use super::Renderer;
use super::batches::Batches;
use super::surfaces::Pass;
use crate::eye::Frustum;
use crate::gl::{Format, GlError, Target};
use crate::{Eye, Scene};

const SIDE: u32 = 2048;

#[derive(Default)]
pub struct ShadowMap {
    pub target: Option<Target>,
    drawn: Option<(u64, Mat4)>,
}

#[derive(Clone, Copy)]
pub struct Shadow {
    pub clip_from_world: Mat4,
    /// The width of one of its pixels, in metres.
    pub texel: f32,
}

fn fitted(scene: &Scene, eye: &Eye, towards_sun: Vec3) -> Option<Shadow> {
    let sun_from_world: Affine3A =
        view::look_to_affine3a(Vec3::ZERO, -towards_sun, towards_sun.any_orthonormal_vector());
    let all: Bounds = scene.objects.iter().map(|object| object.bounds.transformed(&sun_from_world)).collect();
    // In steps, so that a moving camera seldom needs a new map.
    let reach = (eye.focus * 1.5).max(all.radius().min(12.0)).log2().ceil().exp2();
    let focus = sun_from_world.transform_point3(eye.position + eye.forward() * eye.focus).truncate();
    let focus = (focus / reach * 4.0).round() * reach / 4.0;
    let margin = all.radius() * 0.05;
    let min = (all.min.truncate() - margin).max(focus - reach);
    let max = (all.max.truncate() + margin).min(focus + reach);
    let clip = opengl::orthographic(min.x, max.x, min.y, max.y, -all.max.z - margin, margin - all.min.z);
    let shadow = Shadow { clip_from_world: clip * sun_from_world, texel: (max - min).max_element() / SIDE as f32 };
    (min.cmplt(max).all() && shadow.clip_from_world.is_finite()).then_some(shadow)
}

impl Renderer {
    pub(super) fn update_shadow(
        &mut self,
        map: &mut ShadowMap,
        scene: &Scene,
        eye: &Eye,
        towards_sun: Vec3,
    ) -> Result<Option<Shadow>, GlError> {
        let Some(shadow) =
            Some(scene).filter(|scene| !scene.objects.is_empty()).and_then(|scene| fitted(scene, eye, towards_sun))
        else {
            return Ok(None);
        };
        let wanted = Some((scene.revision, shadow.clip_from_world));
        if map.drawn != wanted {
            let kept = map.target.take().map_or_else(|| Target::new(&self.gl, Format::Depth, UVec2::splat(SIDE)), Ok);
            map.target.insert(kept?).bind();
            self.gl.clear_to(None);
            let frustum = Frustum::of(&shadow.clip_from_world, Vec2::NEG_ONE, Vec2::ONE);
            let casters = (0..scene.objects.len()).filter(|place| frustum.touches(&scene.objects[*place].bounds));
            let batches = self.upload(Batches::new(scene, casters, None));
            self.draw_batches(batches.solid(), &Pass::Shadow(shadow.clip_from_world))?;
            map.drawn = wanted;
        }
        Ok(Some(shadow))
    }
}
