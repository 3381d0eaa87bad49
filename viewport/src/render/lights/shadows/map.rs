//! What the shadow map of a point or spot light looks at. `local_shadows.glsl` does the same sums to read it.

use engine_core::level::LightKind;
use glam::{Mat3, Mat4, UVec2, Vec3, Vec4};

use super::budget::Share;
use crate::render::resources::shadow_atlas::{MapKey, ShadowAtlas, TIERS};
use crate::scene::PlacedLight;

/// Each face sees this many texels past its edge, so that the filter finds no seam. The shader has the same constant.
const BORDER: f32 = 2.0;
/// In degrees from the axis. A wider cone would stretch one face too far, and gets a cube.
const WIDEST_SINGLE_FACE: f32 = 60.0;
/// In metres.
const NEAR: f32 = 0.002;

/// A light's map in one tier, as one picture uses it.
pub struct ShadowMap {
    pub light: PlacedLight,
    pub key: MapKey,
    /// The lower left texel of its block in the atlas.
    origin: UVec2,
    /// Of each face, in texels.
    pub side: u32,
    weight: f32,
}

pub struct Face {
    pub clip_from_world: Mat4,
    /// Its lower left texel in the atlas.
    pub origin: UVec2,
}

/// For a light that needs only one face, the way to its right, divided by the tangent of the angle that it covers.
pub fn single_face_right(light: &PlacedLight) -> Option<Vec3> {
    let LightKind::Spot { outer_angle, .. } = light.light.kind else { return None };
    if outer_angle.abs() > WIDEST_SINGLE_FACE {
        return None;
    }
    let spread = (outer_angle.abs() + 2.0).to_radians().tan();
    Some(light.direction().any_orthonormal_vector() / spread)
}

impl ShadowMap {
    pub fn claim(atlas: &mut ShadowAtlas, light: &PlacedLight, share: Share) -> Self {
        let (key, origin) = atlas.claim(&light.shadow_token, share.tier);
        let scale = if single_face_right(light).is_some() { 2 } else { 1 };
        Self { light: light.clone(), key, origin, side: TIERS[share.tier].side * scale, weight: share.weight }
    }

    /// As the shader reads it.
    pub fn texel(&self) -> Vec4 {
        self.origin.as_vec2().extend(self.side as f32).extend(self.weight)
    }

    /// One or six.
    pub fn faces(&self) -> Vec<Face> {
        if let Some(right) = single_face_right(&self.light) {
            let forward = self.light.direction();
            return vec![self.face(right, forward.cross(right), forward, UVec2::ZERO)];
        }
        let mut faces = Vec::new();
        for (row, sign) in [(0, 1.0), (1, -1.0)] {
            for column in 0..3 {
                let [forward, right, up] = [0, 1, 2].map(|step| Vec3::AXES[(column + step) % 3]);
                faces.push(self.face(right, up, forward * sign, UVec2::new(column as u32, row)));
            }
        }
        faces
    }

    fn face(&self, right: Vec3, up: Vec3, forward: Vec3, place: UVec2) -> Face {
        let inset = 1.0 - 2.0 * BORDER / self.side as f32;
        let view_from_light = Mat4::from_mat3(Mat3::from_cols(right * inset, up * inset, forward).transpose());
        // Depth is written as distance from the light, so only a near plane is needed. A far one would be imprecise.
        let clip_from_view = Mat4::from_cols(Vec4::X, Vec4::Y, Vec4::W, Vec4::NEG_Z * NEAR);
        let clip_from_world = clip_from_view * view_from_light * Mat4::from_translation(-self.light.position());
        Face { clip_from_world, origin: self.origin + place * self.side }
    }
}
