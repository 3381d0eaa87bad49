//! Morphing and skinning.

use std::sync::Arc;

use glam::{Mat3, Mat4, Vec3};

use super::Geometry;
use crate::material::Surface;

/// Each joint's node, and the mesh's place in that joint's space when it was bound.
#[derive(Debug)]
pub struct Skin(pub Vec<(usize, Mat4)>);

#[derive(Debug, Default)]
pub struct Deformation {
    /// For each morph target, its offsets to positions and to normals.
    pub morphs: Vec<[Vec<Vec3>; 2]>,
    /// Sets of four joints and weights for each vertex.
    pub influences: Vec<Vec<([u16; 4], [f32; 4])>>,
}

impl Deformation {
    pub fn is_empty(&self) -> bool {
        self.morphs.is_empty() && self.influences.is_empty()
    }
}

#[derive(Debug)]
pub struct Primitive {
    pub geometry: Arc<Geometry>,
    pub surface: Arc<Surface>,
    pub deformation: Deformation,
}

impl Primitive {
    /// Morphed by `weights`, then skinned by `joints`. The geometry is shared if neither changes it.
    pub fn deformed(&self, weights: &[f32], joints: &[Mat4]) -> Arc<Geometry> {
        let mut result = self.geometry.clone();
        for (offsets, weight) in self.deformation.morphs.iter().zip(weights).filter(|(_, weight)| **weight != 0.0) {
            let Geometry { positions, normals, .. } = Arc::make_mut(&mut result);
            for (values, offsets) in [positions, normals].into_iter().zip(offsets) {
                values.iter_mut().zip(offsets).for_each(|(value, offset)| *value += *offset * *weight);
            }
        }
        if !joints.is_empty() && !self.deformation.influences.is_empty() {
            self.skin(Arc::make_mut(&mut result), joints);
        }
        result
    }

    fn skin(&self, geometry: &mut Geometry, joints: &[Mat4]) {
        for (vertex, position) in geometry.positions.iter_mut().enumerate() {
            let sets = self.deformation.influences.iter().filter_map(|set| set.get(vertex));
            let weighted =
                sets.flat_map(|(joints, weights)| joints.iter().zip(weights)).filter(|(_, weight)| **weight > 0.0);
            let blend: Mat4 =
                weighted.filter_map(|(joint, weight)| Some(*joints.get(usize::from(*joint))? * *weight)).sum();
            if blend.w_axis.w <= 0.0 {
                continue;
            }
            // The last element is the sum of the weights, which exporters do not always make one.
            let blend = blend / blend.w_axis.w;
            let turn = Mat3::from_mat4(blend);
            *position = (blend * position.extend(1.0)).truncate();
            if let Some(normal) = geometry.normals.get_mut(vertex) {
                *normal = (turn.inverse().transpose() * *normal).normalize_or(*normal);
            }
            if let Some(tangent) = geometry.tangents.get_mut(vertex) {
                *tangent = (turn * tangent.truncate()).normalize_or_zero().extend(tangent.w);
            }
        }
    }
}
