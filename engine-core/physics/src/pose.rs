//! A position and a rotation, without scale.

use glam::{Affine3A, DAffine3, Mat3, Quat, Vec3};

/// Where a body is.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pose {
    pub position: Vec3,
    pub rotation: Quat,
}

impl Default for Pose {
    fn default() -> Self {
        Self::IDENTITY
    }
}

impl Pose {
    pub const IDENTITY: Self = Self::at(Vec3::ZERO);

    pub const fn at(position: Vec3) -> Self {
        Self { position, rotation: Quat::IDENTITY }
    }

    pub fn to_affine(self) -> Affine3A {
        Affine3A::from_rotation_translation(self.rotation, self.position)
    }

    /// Splits a transform into a pose and the scale, mirror and shear that are left: `pose.to_affine() * rest`.
    pub fn split(transform: Affine3A) -> (Self, Affine3A) {
        let matrix = Mat3::from(transform.matrix3);
        // An axis that is scaled to nothing takes its direction from the other two.
        let x = matrix.x_axis.try_normalize().or(matrix.y_axis.cross(matrix.z_axis).try_normalize()).unwrap_or(Vec3::X);
        let z = x.cross(matrix.y_axis).try_normalize().or(matrix.z_axis.reject_from_normalized(x).try_normalize());
        let z = z.filter(|z| z.dot(x).abs() < 1e-5).unwrap_or_else(|| x.any_orthonormal_vector());
        let rotation = Quat::from_mat3(&Mat3::from_cols(x, z.cross(x), z)).normalize();
        let rest = Mat3::from_quat(rotation).transpose() * matrix;
        (Self { position: transform.translation.into(), rotation }, Affine3A::from_mat3(rest))
    }

    /// The pose with a rotation of unit length, or `None` if its numbers are of no use.
    pub(crate) fn checked(self) -> Option<Self> {
        let length = self.rotation.length();
        let is_usable = self.position.is_finite() && length.is_normal();
        let rotation = if (length - 1.0).abs() < 1e-6 { self.rotation } else { self.rotation / length };
        is_usable.then_some(Self { rotation, ..self })
    }

    pub(crate) fn to_double(self) -> DAffine3 {
        DAffine3::from_rotation_translation(self.rotation.as_dquat().normalize(), self.position.as_dvec3())
    }

    pub(crate) fn lerp(self, to: Self, share: f32) -> Self {
        let position = self.position + (to.position - self.position) * share;
        Self { position, rotation: self.rotation.slerp(to.rotation, share).normalize() }
    }
}
