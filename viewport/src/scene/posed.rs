//! Where a part's vertices are drawn, worked out on the processor. `deform.glsl` does the same sums.

use engine_core::model::{Deform, Part};
use glam::{Affine3A, Vec3, Vec4};

/// The position of a vertex after morphing, skinning and `transform`. `None` if the part has no such vertex.
pub fn posed_position(part: &Part, vertex: u32, transform: &Affine3A) -> Option<Vec3> {
    let vertex = vertex as usize;
    let mut position = *part.geometry.positions.get(vertex)?;
    if let Some(deform) = &part.deform {
        position = skinned(deform, vertex, morphed(deform, vertex, position));
    }
    Some(transform.transform_point3(position))
}

fn morphed(deform: &Deform, vertex: usize, mut position: Vec3) -> Vec3 {
    for ([offsets, _], weight) in deform.deformation.morphs.iter().zip(&deform.morph_weights) {
        if let Some(offset) = offsets.get(vertex) {
            position += *offset * *weight;
        }
    }
    position
}

fn skinned(deform: &Deform, vertex: usize, position: Vec3) -> Vec3 {
    let mut sum = Vec4::ZERO;
    for (joints, weights) in deform.deformation.influences.iter().filter_map(|set| set.get(vertex)) {
        for (joint, weight) in joints.iter().zip(weights) {
            if let Some(matrix) = deform.joints.get(usize::from(*joint)) {
                sum += *matrix * position.extend(1.0) * weight.max(0.0);
            }
        }
    }
    // The last element is the sum of the weights, which exporters do not always make one.
    if sum.w > 0.0 { sum.truncate() / sum.w } else { position }
}
