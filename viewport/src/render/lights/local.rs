//! Point and spot lights.

use engine_core::Bounds;
use engine_core::level::LightKind;
use glam::{Vec3, Vec4};

use super::shadows::{ShadowMap, single_face_right};
use crate::camera::CameraView;
use crate::scene::{PlacedLight, Scene};

pub struct LocalLight<'a> {
    pub placed: &'a PlacedLight,
    position: Vec3,
    direction: Vec3,
    color: Vec3,
    range: f32,
    /// The shader scales and offsets the cosine of an angle by these, to fade across a cone's edge.
    cone_scale: f32,
    cone_offset: f32,
    /// A sphere around all that it lights.
    pub sphere_center: Vec3,
    pub sphere_radius: f32,
}

impl<'a> LocalLight<'a> {
    /// `None` for a sun.
    fn new(placed: &'a PlacedLight) -> Option<Self> {
        let (LightKind::Point { range } | LightKind::Spot { range, .. }) = placed.light.kind else { return None };
        let position = placed.position();
        let mut local = Self {
            placed,
            position,
            direction: placed.direction(),
            color: placed.color(),
            range,
            cone_scale: 0.0,
            cone_offset: 1.0,
            sphere_center: position,
            sphere_radius: range,
        };
        if let LightKind::Spot { inner_angle, outer_angle, .. } = placed.light.kind {
            let cos_outer = outer_angle.to_radians().cos();
            local.cone_scale = 1.0 / (inner_angle.to_radians().cos() - cos_outer).max(1e-3);
            local.cone_offset = -cos_outer * local.cone_scale;
            // The sphere through a cone's tip and rim is the smaller one below 60 degrees.
            if cos_outer > 0.5 {
                local.sphere_radius = range / (2.0 * cos_outer);
                local.sphere_center = position + local.direction * local.sphere_radius;
            }
        }
        Some(local)
    }

    /// Roughly how much light it adds to the picture.
    fn importance(&self, view: &CameraView) -> f32 {
        self.color.max_element() * (self.sphere_radius / self.sphere_center.distance(view.position)).min(1.0).powi(2)
    }

    /// As the shader reads it. A negative range says that shadow maps follow, after a texel that counts them.
    pub fn texels(&self, maps: &[ShadowMap]) -> Vec<Vec4> {
        let mut texels = vec![
            self.position.extend(if maps.is_empty() { self.range } else { -self.range }),
            self.color.extend(self.placed.light.size.unwrap_or(0.0).max(0.0)),
            (self.direction * self.cone_scale).extend(self.cone_offset),
        ];
        if !maps.is_empty() {
            texels.push(single_face_right(self.placed).unwrap_or(Vec3::ZERO).extend(maps.len() as f32));
            texels.extend(maps.iter().map(ShadowMap::texel));
        }
        texels
    }
}

/// The most important first.
pub fn in_view<'a>(scene: &'a Scene, view: &CameraView) -> Vec<LocalLight<'a>> {
    let frustum = view.frustum();
    let mut lights: Vec<_> = scene
        .all_lights()
        .filter_map(LocalLight::new)
        .filter(|light| light.range > 0.0)
        .filter(|light| frustum.touches(&Bounds::around(light.sphere_center, Vec3::splat(light.sphere_radius))))
        .collect();
    lights.sort_by(|a, b| b.importance(view).total_cmp(&a.importance(view)));
    lights
}
