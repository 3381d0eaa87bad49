//! Morphing and skinning.

use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};

use glam::{Affine3A, Mat3, Mat4, Vec3};

use super::Geometry;
use crate::Bounds;
use crate::material::Surface;

/// Each joint's node, and its inverse bind matrix.
#[derive(Debug)]
pub(super) struct Skin(pub Vec<(usize, Mat4)>);

impl Skin {
    /// The skinning matrices, with the model's nodes at `placed`.
    pub fn matrices(&self, placed: &[Affine3A]) -> Arc<[Mat4]> {
        self.0.iter().map(|(node, inverse_bind)| placed[*node] * *inverse_bind).collect()
    }
}

/// The morph targets and skin weights of one geometry. They are the same in every pose.
#[derive(Clone, Debug, Default)]
pub struct Deformation {
    /// For each morph target, its offsets to positions and to normals. Either may be empty.
    pub morphs: Vec<[Vec<Vec3>; 2]>,
    /// Sets of skin weights. Each set has four joints and their weights for each vertex.
    /// The joints are indices into [`Deform::joints`].
    pub influences: Vec<Vec<([u16; 4], [f32; 4])>>,
}

impl Deformation {
    /// Whether it has neither morph targets nor skin weights.
    pub fn is_empty(&self) -> bool {
        self.morphs.is_empty() && self.influences.is_empty()
    }

    /// The joints that move a vertex, each with its weight.
    fn influences_on(&self, vertex: usize) -> impl Iterator<Item = (usize, f32)> {
        let sets = self.influences.iter().filter_map(move |set| set.get(vertex));
        let pairs = sets.flat_map(|(joints, weights)| joints.iter().zip(weights));
        pairs.map(|(joint, weight)| (usize::from(*joint), *weight)).filter(|(_, weight)| *weight > 0.0)
    }

    /// The box that a vertex at `position` stays in, for morph weights from 0 to 1.
    fn morph_bounds(&self, vertex: usize, position: Vec3) -> Bounds {
        let mut bounds = Bounds { min: position, max: position };
        for offset in self.morphs.iter().filter_map(|[position_offsets, _]| position_offsets.get(vertex)) {
            bounds.min += offset.min(Vec3::ZERO);
            bounds.max += offset.max(Vec3::ZERO);
        }
        bounds
    }
}

/// The part of a mesh that has one material, as in glTF.
#[derive(Clone, Debug)]
pub struct Primitive {
    /// Before morphing and skinning.
    pub geometry: Arc<Geometry>,
    /// Its material.
    pub surface: Arc<Surface>,
    /// The material that it has instead in a variant. Both are indices into the model's lists.
    pub variant_materials: BTreeMap<usize, usize>,
    /// Its morph targets and skin weights.
    pub deformation: Arc<Deformation>,
    /// Measured when first needed.
    pub(super) bind_bounds: OnceLock<BindBounds>,
}

/// Boxes around a primitive's vertices before skinning, with room for its morphs.
#[derive(Clone, Debug, Default)]
pub(super) struct BindBounds {
    /// Around the vertices that each joint moves.
    by_joint: Vec<Bounds>,
    whole: Bounds,
}

/// What a renderer does to one geometry to show a pose: first the morphs, then the skin.
#[derive(Clone, Debug)]
pub struct Deform {
    /// The geometry's morph targets and skin weights.
    pub deformation: Arc<Deformation>,
    /// The weight of each morph target.
    pub morph_weights: Vec<f32>,
    /// The skinning matrices: each joint's transform times its inverse bind matrix. Empty if it is not skinned.
    pub joints: Arc<[Mat4]>,
}

impl Primitive {
    pub(super) fn new(geometry: Geometry, surface: Arc<Surface>, deformation: Deformation) -> Self {
        Self {
            geometry: geometry.into(),
            surface,
            variant_materials: BTreeMap::new(),
            deformation: deformation.into(),
            bind_bounds: OnceLock::new(),
        }
    }

    /// A box that holds it under `joints`, with morph weights from 0 to 1.
    pub(super) fn reach(&self, joints: &[Mat4]) -> Bounds {
        let BindBounds { by_joint, whole } = self.bind_bounds.get_or_init(|| self.measure_bind_bounds());
        if joints.is_empty() || by_joint.is_empty() {
            return *whole;
        }
        by_joint.iter().zip(joints).map(|(bounds, joint)| bounds.transformed(&Affine3A::from_mat4(*joint))).collect()
    }

    fn measure_bind_bounds(&self) -> BindBounds {
        let mut by_joint = Vec::new();
        let mut whole = Bounds::default();
        for (vertex, position) in self.geometry.positions.iter().enumerate() {
            let morphed = self.deformation.morph_bounds(vertex, *position);
            for (joint, _) in self.deformation.influences_on(vertex) {
                if by_joint.len() <= joint {
                    by_joint.resize(joint + 1, Bounds::default());
                }
                by_joint[joint] = by_joint[joint].union(morphed);
            }
            whole = whole.union(morphed);
        }
        BindBounds { by_joint, whole }
    }

    /// Morphed by `weights`, then skinned by `joints`. The geometry is shared if neither changes it.
    pub(super) fn deformed(&self, weights: &[f32], joints: &[Mat4]) -> Arc<Geometry> {
        let mut result = self.geometry.clone();
        for ([position_offsets, normal_offsets], &weight) in self.deformation.morphs.iter().zip(weights) {
            if weight != 0.0 {
                let geometry = Arc::make_mut(&mut result);
                add_weighted(&mut geometry.positions, position_offsets, weight);
                add_weighted(&mut geometry.normals, normal_offsets, weight);
            }
        }
        if !joints.is_empty() && !self.deformation.influences.is_empty() {
            self.skin(Arc::make_mut(&mut result), joints);
        }
        result
    }

    /// Linear blend skinning.
    fn skin(&self, geometry: &mut Geometry, joints: &[Mat4]) {
        for (vertex, position) in geometry.positions.iter_mut().enumerate() {
            let influences = self.deformation.influences_on(vertex);
            let blend: Mat4 = influences.filter_map(|(joint, weight)| Some(*joints.get(joint)? * weight)).sum();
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

fn add_weighted(values: &mut [Vec3], offsets: &[Vec3], weight: f32) {
    for (value, offset) in values.iter_mut().zip(offsets) {
        *value += *offset * weight;
    }
}
