//! Lays textures on flat faces by the metre.

use glam::{Affine3A, Mat3A, Vec3, vec2};

use super::Geometry;

/// The direction in which U grows on a face. It is horizontal, so that a texture stands upright on walls and slopes.
fn rightward(normal: Vec3, axes: &Mat3A) -> Vec3 {
    let across = Vec3::Y.cross(normal);
    if across.length() > 1e-3 {
        return across.normalize();
    }
    // A floor follows the edge that is nearest to X, so that floors which differ by quarter turns line up.
    let edges = Vec3::AXES.map(|axis| (*axes * axis).normalize_or_zero().reject_from_normalized(normal));
    let nearest = edges.into_iter().max_by(|a, b| a.x.abs().total_cmp(&b.x.abs())).unwrap_or(Vec3::X);
    (nearest * nearest.x.signum()).normalize_or(Vec3::X)
}

impl Geometry {
    /// Gives flat faces tangents, and UVs of which one unit is a metre once `texture_from_local` is applied.
    ///
    /// Faces that lie in one plane there get one mapping, whichever geometry they belong to.
    pub(crate) fn map_by_the_metre(&mut self, texture_from_local: &Affine3A) {
        let is_flattened = !texture_from_local.inverse().is_finite();
        let placed = if is_flattened { Affine3A::IDENTITY } else { *texture_from_local };
        let back = placed.matrix3.inverse();
        // A mirroring transform turns the bitangent round once more.
        let handedness = placed.matrix3.determinant().signum();
        self.uvs[0].clear();
        self.tangents.clear();
        for (position, normal) in self.positions.iter().zip(&self.normals) {
            let normal = (back.transpose() * *normal).normalize_or(Vec3::Y);
            let right = rightward(normal, &placed.matrix3);
            let down = right.cross(normal);
            let point = placed.transform_point3(*position);
            self.uvs[0].push(vec2(point.dot(right), point.dot(down)));
            self.tangents.push((back * right).normalize_or(Vec3::X).extend(handedness));
        }
    }
}
