//! What the sun's shadow map looks at: what is near the camera's focus.

use engine_core::Bounds;
use glam::camera::rh::proj::opengl;
use glam::camera::rh::view::look_to_affine3a;
use glam::{Mat4, Vec3};

use crate::camera::CameraView;
use crate::render::targets::SHADOW_MAP_SIDE;
use crate::scene::Scene;

#[derive(Clone, Copy)]
pub struct SunShadow {
    pub clip_from_world: Mat4,
    /// The width of one of its pixels, in metres.
    pub texel_size: f32,
}

impl SunShadow {
    /// `None` if there is nothing near the focus to cast a shadow.
    pub fn fit(scene: &Scene, view: &CameraView, towards_sun: Vec3) -> Option<Self> {
        let sun_from_world = look_to_affine3a(Vec3::ZERO, -towards_sun, towards_sun.any_orthonormal_vector());
        let casters = scene.objects.iter().filter(|object| object.casts_shadow());
        let all: Bounds = casters.map(|object| object.bounds.transformed(&sun_from_world)).collect();
        if all.is_empty() {
            return None;
        }
        // The reach and the focus go in steps, so that a moving camera seldom needs a new map.
        let reach = (view.focus * 1.5).max(all.radius().min(12.0)).log2().ceil().exp2();
        let focus = sun_from_world.transform_point3(view.focus_point()).truncate();
        let focus = (focus / reach * 4.0).round() * reach / 4.0;
        let margin = all.radius() * 0.05;
        let min = (all.min.truncate() - margin).max(focus - reach);
        let max = (all.max.truncate() + margin).min(focus + reach);
        let clip_from_sun = opengl::orthographic(min.x, max.x, min.y, max.y, -all.max.z - margin, margin - all.min.z);
        let clip_from_world = clip_from_sun * sun_from_world;
        if !min.cmplt(max).all() || !clip_from_world.is_finite() {
            return None;
        }
        Some(Self { clip_from_world, texel_size: (max - min).max_element() / SHADOW_MAP_SIDE as f32 })
    }
}
