//! Splits a matrix into scale, rotation and translation.

use glam::{Affine3A, Mat3, Quat, Vec3};

/// Scale, rotation and translation, never NaN. The scale takes the signs of `like` if the matrix allows.
pub fn decompose(matrix: &Affine3A, like: Vec3) -> (Vec3, Quat, Vec3) {
    let basis = Mat3::from(matrix.matrix3);
    let mut signs = like.map(|scale| if scale < 0.0 { -1.0 } else { 1.0 });
    if basis.determinant() * signs.element_product() < 0.0 {
        let flipped = signs.min_position();
        signs[flipped] *= -1.0;
    }
    let columns = [0, 1, 2].map(|axis| basis.col(axis) * signs[axis]);
    let lengths = Vec3::from_array(columns.map(Vec3::length));
    let rotation = rotation_along(columns, lengths.max_position());
    (lengths * signs, rotation, matrix.translation.into())
}

/// The rotation whose axes follow `columns`.
///
/// It is built from the `longest` column outward, so that an axis scaled to nothing follows from the others.
fn rotation_along(columns: [Vec3; 3], longest: usize) -> Quat {
    let second = (longest + 1) % 3;
    let third = (longest + 2) % 3;
    let mut axes = Vec3::AXES;
    let main_axis = columns[longest].normalize_or(axes[longest]);
    let across = columns[second]
        .reject_from_normalized(main_axis)
        .try_normalize()
        .or_else(|| columns[third].cross(main_axis).try_normalize())
        .or_else(|| axes[second].reject_from_normalized(main_axis).try_normalize())
        .unwrap_or_else(|| main_axis.any_orthonormal_vector());
    axes[longest] = main_axis;
    axes[second] = across;
    axes[third] = main_axis.cross(across);
    Quat::from_mat3(&Mat3::from_cols(axes[0], axes[1], axes[2])).normalize()
}
