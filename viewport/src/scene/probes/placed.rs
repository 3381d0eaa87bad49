//! A reflection probe in the world.

use engine_core::Bounds;
use engine_core::level::ReflectionProbe;
use glam::{Affine3A, Mat3, Quat, Vec3};

/// In metres. Changes this near to a probe's box are captured before others.
const NEARBY: f32 = 4.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PlacedProbe {
    pub center: Vec3,
    pub orientation: Quat,
    /// In metres, along the box's own axes.
    pub half_size: Vec3,
    pub blend_distance: f32,
    /// In the world.
    pub capture_point: Vec3,
    pub intensity: f32,
    pub has_box_projection: bool,
}

impl PlacedProbe {
    /// Scale goes into the size, and shear is left out. `None` if the box has no volume.
    pub fn new(probe: &ReflectionProbe, world_from_local: &Affine3A) -> Option<Self> {
        let axes = Mat3::from(world_from_local.matrix3);
        let right = axes.x_axis.try_normalize()?;
        let up = axes.y_axis.reject_from_normalized(right).try_normalize()?;
        let scale = Vec3::new(axes.x_axis.length(), axes.y_axis.length(), axes.z_axis.length());
        let placed = Self {
            center: world_from_local.translation.into(),
            orientation: Quat::from_mat3(&Mat3::from_cols(right, up, right.cross(up))).normalize(),
            half_size: probe.size * scale * 0.5,
            blend_distance: probe.blend_distance.max(0.0),
            capture_point: world_from_local.transform_point3(probe.capture_point),
            intensity: probe.intensity.max(0.0),
            has_box_projection: probe.box_projection,
        };
        let is_finite = placed.reach().size().is_finite() && placed.capture_point.is_finite();
        (is_finite && placed.half_size.min_element() > 0.0).then_some(placed)
    }

    pub fn world_from_box(&self) -> Affine3A {
        Affine3A::from_rotation_translation(self.orientation, self.center)
    }

    pub fn volume(&self) -> f32 {
        self.half_size.element_product() * 8.0
    }

    /// Around all that it lights.
    pub fn reach(&self) -> Bounds {
        Bounds::around(Vec3::ZERO, self.half_size + self.blend_distance).transformed(&self.world_from_box())
    }

    pub fn is_near(&self, region: &Bounds) -> bool {
        self.reach().grown(Vec3::splat(NEARBY)).touches(region)
    }

    /// As it lights the surfaces in a capture. Its intensity would compound with each bounce.
    pub fn in_captures(self) -> Self {
        Self { intensity: 1.0, ..self }
    }
}
