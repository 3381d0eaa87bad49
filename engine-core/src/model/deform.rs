//! Morphing and skinning.

use std::sync::{Arc, OnceLock};

use glam::{Mat3, Mat4, Vec3};

use super::Geometry;
use crate::Bounds;
use crate::material::Surface;

/// Each joint's node, and the mesh's place in that joint's space when it was bound.
#[derive(Debug)]
pub struct Skin(pub Vec<(usize, Mat4)>);

#[derive(Clone, Debug, Default)]
pub struct Deformation {
    /// For each morph target, its offsets to positions and to normals. Either may be empty.
    pub morphs: Vec<[Vec<Vec3>; 2]>,
    /// Sets of four joints and weights for each vertex.
    pub influences: Vec<Vec<([u16; 4], [f32; 4])>>,
}

impl Deformation {
    pub fn is_empty(&self) -> bool {
        self.morphs.is_empty() && self.influences.is_empty()
    }
}

#[derive(Clone, Debug)]
pub struct Primitive {
    pub geometry: Arc<Geometry>,
    pub surface: Arc<Surface>,
    pub deformation: Arc<Deformation>,
    /// A box around the vertices that each joint moves, and last one around all. Morphs are allowed for.
    pub reaches: OnceLock<Vec<Bounds>>,
}

/// A pose, as what is to be done to one geometry: first the morphs, then the skin.
#[derive(Debug)]
pub struct Deform {
    pub deformation: Arc<Deformation>,
    pub morph_weights: Vec<f32>,
    /// Empty if it is not skinned.
    pub joints: Arc<[Mat4]>,
}

impl Primitive {
    pub fn new(geometry: Geometry, surface: Arc<Surface>, deformation: Deformation) -> Self {
        Self { geometry: geometry.into(), surface, deformation: deformation.into(), reaches: OnceLock::new() }
    }

    /// A box that holds it under `joints`, with morph weights from 0 to 1.
    pub fn reach(&self, joints: &[Mat4]) -> Bounds {
        let reaches = self.reaches.get_or_init(|| {
            let (mut reaches, mut all) = (Vec::<Bounds>::new(), Bounds::default());
            for (vertex, position) in self.geometry.positions.iter().enumerate() {
                let offsets = self.deformation.morphs.iter().filter_map(|[offsets, _]| offsets.get(vertex));
                let (min, max) = offsets.fold((*position, *position), |(min, max), offset| {
                    (min + offset.min(Vec3::ZERO), max + offset.max(Vec3::ZERO))
                });
                let sets = self.deformation.influences.iter().filter_map(|set| set.get(vertex));
                for (joint, _) in
                    sets.flat_map(|(joints, weights)| joints.iter().zip(weights)).filter(|(_, weight)| **weight > 0.0)
                {
                    reaches.resize(reaches.len().max(usize::from(*joint) + 1), Bounds::default());
                    reaches[usize::from(*joint)] = reaches[usize::from(*joint)].union(Bounds { min, max });
                }
                all = all.union(Bounds { min, max });
            }
            reaches.into_iter().chain([all]).collect()
        });
        match reaches.split_last() {
            Some((all, by_joint)) if joints.is_empty() || by_joint.is_empty() => *all,
            _ => reaches[..reaches.len() - 1]
                .iter()
                .zip(joints)
                .map(|(reach, joint)| reach.transformed(&glam::Affine3A::from_mat4(*joint)))
                .collect(),
        }
    }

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
