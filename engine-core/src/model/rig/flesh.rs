//! Where the skin is that each joint moves.

use glam::{Affine3A, Mat3, Vec3};

use crate::model::Model;

/// The vertices that a joint moves more than any other does, as offsets from that joint.
#[derive(Clone, Copy, Debug)]
pub struct Flesh {
    count: f32,
    sum: Vec3,
    /// The sum of each offset's outer product with itself.
    squares: Mat3,
}

fn outer_square(vector: Vec3) -> Mat3 {
    Mat3::from_cols(vector * vector.x, vector * vector.y, vector * vector.z)
}

impl Flesh {
    /// That of each node, with the nodes at `placed`.
    pub fn of_nodes(model: &Model, placed: &[Affine3A]) -> Vec<Self> {
        let mut flesh = vec![Self { count: 0.0, sum: Vec3::ZERO, squares: Mat3::ZERO }; model.nodes.len()];
        for node in &model.nodes {
            let skin = model.skin_of(node);
            for primitive in node.mesh.iter().flat_map(|mesh| &model.meshes[*mesh].primitives) {
                let influences = primitive.deformation.influences.first().into_iter().flatten();
                for ((joints, weights), position) in influences.zip(&primitive.geometry.positions) {
                    let strongest = glam::Vec4::from_array(*weights).max_position();
                    if let Some((joint, inverse_bind)) = skin.get(usize::from(joints[strongest])) {
                        flesh[*joint].add(placed[*joint].transform_vector3(inverse_bind.transform_point3(*position)));
                    }
                }
            }
        }
        flesh
    }

    fn add(&mut self, offset: Vec3) {
        if offset.is_finite() {
            self.count += 1.0;
            self.sum += offset;
            self.squares += outer_square(offset);
        }
    }

    pub fn is_empty(&self) -> bool {
        self.count == 0.0
    }

    /// From the joint to its middle. Zero if it is empty.
    pub fn center(&self) -> Vec3 {
        self.sum / self.count.max(1.0)
    }

    /// It grows as the volume does, however that is turned and however many vertices it has.
    pub fn bulk(&self) -> f32 {
        let covariance = self.squares / self.count.max(1.0) - outer_square(self.center());
        covariance.as_dmat3().determinant().max(0.0).sqrt() as f32
    }
}

/// For each node, whether some vertex has weight on it, or a rigid mesh hangs from it.
pub fn skin_movers(model: &Model) -> Vec<bool> {
    let mut moves_skin = vec![false; model.nodes.len()];
    for node in &model.nodes {
        let Some(mesh) = node.mesh else { continue };
        let skin = model.skin_of(node);
        if let Some(parent) = node.parent {
            moves_skin[parent] |= skin.is_empty();
        }
        let primitives = model.meshes[mesh].primitives.iter();
        for (joints, weights) in primitives.flat_map(|primitive| primitive.deformation.influences.iter().flatten()) {
            for (joint, weight) in joints.iter().zip(weights) {
                if let Some((mover, _)) = skin.get(usize::from(*joint)) {
                    moves_skin[*mover] |= *weight > 0.0;
                }
            }
        }
    }
    moves_skin
}
