//! Rotations from directions, and their nearest axes.

use glam::{Affine3A, Mat3, Quat, Vec3};

use crate::geometry::decompose;

/// The way that a node's axes are turned, whatever their scale.
pub fn rotation_of(model_from_node: &Affine3A) -> Quat {
    decompose(model_from_node, Vec3::ONE).1
}

/// The nearest of the six directions along the axes.
pub fn nearest_axis(direction: Vec3) -> Vec3 {
    let axis = direction.abs().max_position();
    Vec3::AXES[axis] * direction[axis].signum()
}

/// The rotation that takes +Y to `up`, and +X as near as it can to `left`.
pub fn frame_of(up: Vec3, left: Vec3) -> Quat {
    let up = up.normalize_or(Vec3::Y);
    let left = left.reject_from_normalized(up).try_normalize().unwrap_or_else(|| up.any_orthonormal_vector());
    Quat::from_mat3(&Mat3::from_cols(left, up, left.cross(up))).normalize()
}

/// The nearest rotation that takes axes to axes.
pub fn squared_up(rotation: Quat) -> Quat {
    let up = nearest_axis(rotation * Vec3::Y);
    frame_of(up, nearest_axis((rotation * Vec3::X).reject_from_normalized(up)))
}
