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
    // Built from the longest axis outward, so that an axis scaled to nothing follows from the others.
    let first = lengths.max_position();
    let (second, third) = ((first + 1) % 3, (first + 2) % 3);
    let mut axes = Vec3::AXES;
    axes[first] = columns[first].normalize_or(axes[first]);
    let across = columns[second].reject_from_normalized(axes[first]).try_normalize();
    let across = across.or_else(|| columns[third].cross(axes[first]).try_normalize());
    let across = across.or_else(|| axes[second].reject_from_normalized(axes[first]).try_normalize());
    axes[second] = across.unwrap_or_else(|| axes[first].any_orthonormal_vector());
    axes[third] = axes[first].cross(axes[second]);
    let rotation = Quat::from_mat3(&Mat3::from_cols(axes[0], axes[1], axes[2])).normalize();
    (lengths * signs, rotation, matrix.translation.into())
}
