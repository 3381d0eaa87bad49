//! How many metres a change to a channel can move any point that depends on it, in any pose of a model's clips.

use engine_core::model::{Channel, Deformation, Mesh, Model, Property};
use glam::{Affine3A, Mat3A, Mat4, Vec3};

use super::measure::peak;

/// In metres. Points this near to a node count as its skin, as a game may attach things to it.
const SHELL: f32 = 1.0;
/// In metres, the least that a morph target counts as moving. Its weight may also turn normals, or be read by a game.
const MIN_MORPH: f32 = 0.01;

/// For each node, a number for each [`Property`].
pub type ByProperty = Vec<[f32; 4]>;

/// The most that the rest pose and the clips make of one node.
#[derive(Clone, Copy, Default)]
struct Extremes {
    /// The length of its translation.
    offset: f32,
    /// Its scale along any axis.
    scale: f32,
    /// The size of any morph weight.
    weight: f32,
}

fn length(numbers: &[f32]) -> f32 {
    Vec3::from_slice(numbers).length()
}

fn largest(numbers: &[f32]) -> f32 {
    numbers.iter().fold(0.0, |most, number| number.abs().max(most))
}

fn extremes<'a>(model: &Model, channels: impl Iterator<Item = &'a Channel>) -> Vec<Extremes> {
    let mut all = Vec::new();
    for node in &model.nodes {
        let scale = node.scale.abs().max_element();
        all.push(Extremes { offset: node.translation.length(), scale, weight: largest(&node.weights) });
    }
    for channel in channels {
        let own = &mut all[channel.node];
        match channel.property {
            Property::Translation => own.offset = own.offset.max(peak(channel, length)),
            Property::Scale => own.scale = own.scale.max(peak(channel, largest)),
            Property::Weights => own.weight = own.weight.max(peak(channel, largest)),
            Property::Rotation => {}
        }
    }
    all
}

/// At least the most that a matrix lengthens a vector, and just that if it has no shear.
fn stretch(matrix: Mat3A) -> f32 {
    let squared = (matrix.transpose() * matrix).abs();
    (squared.x_axis + squared.y_axis + squared.z_axis).max_element().sqrt()
}

/// The lengths of a vertex's offsets in each morph target.
fn morph_lengths(deformation: &Deformation, vertex: usize) -> impl Iterator<Item = f32> {
    deformation.morphs.iter().filter_map(move |[offsets, _]| Some(offsets.get(vertex)?.length()))
}

/// The size of a mesh, in its own space.
#[derive(Clone, Copy, Default)]
struct MeshSize {
    radius: f32,
    /// The longest offset in one morph target.
    one_morph: f32,
    /// How far all its targets together can move a vertex.
    all_morphs: f32,
}

impl MeshSize {
    fn of(mesh: &Mesh) -> Self {
        let mut size = Self::default();
        for primitive in &mesh.primitives {
            for (vertex, position) in primitive.geometry.positions.iter().enumerate() {
                size.radius = size.radius.max(position.length());
                size.one_morph = morph_lengths(&primitive.deformation, vertex).fold(size.one_morph, f32::max);
                size.all_morphs = size.all_morphs.max(morph_lengths(&primitive.deformation, vertex).sum());
            }
        }
        size
    }
}

/// For each joint of a skin, how far the vertices that it moves are from it, in its own units. `None` if there are none.
fn skin_radii(mesh: &Mesh, skin: &[(usize, Mat4)]) -> Vec<Option<f32>> {
    let mut radii = vec![None; skin.len()];
    for primitive in &mesh.primitives {
        for set in &primitive.deformation.influences {
            for (position, (joints, weights)) in primitive.geometry.positions.iter().zip(set) {
                for (joint, weight) in joints.iter().map(|joint| usize::from(*joint)).zip(weights) {
                    let Some((_, joint_from_mesh)) = skin.get(joint) else { continue };
                    if *weight > 0.0 {
                        let radius = Affine3A::from_mat4(*joint_from_mesh).transform_point3(*position).length();
                        radii[joint] = Some(radius.max(radii[joint].unwrap_or(0.0)));
                    }
                }
            }
        }
    }
    radii
}

/// What a model's meshes add to its nodes, in metres.
struct Skin {
    /// How far from each node the points are that it moves itself.
    reaches: Vec<f32>,
    /// How far one morph target of each node's mesh moves a point.
    morphs: Vec<f32>,
}

impl Skin {
    /// `scales` has the most metres that one of each node's units ever is.
    fn of(model: &Model, extremes: &[Extremes], scales: &[f32]) -> Self {
        let sizes: Vec<_> = model.meshes.iter().map(MeshSize::of).collect();
        let mut skin = Self { reaches: vec![SHELL; scales.len()], morphs: vec![MIN_MORPH; scales.len()] };
        for (index, node) in model.nodes.iter().enumerate() {
            let Some((mesh, used)) = node.mesh.zip(model.mesh_of_node(node)) else { continue };
            let size = sizes[mesh];
            let mut carry = |carrier: usize, radius: f32, stretch: f32| {
                let radius = radius + stretch * size.all_morphs * extremes[index].weight;
                skin.reaches[carrier] = skin.reaches[carrier].max(radius * scales[carrier]);
                skin.morphs[index] = skin.morphs[index].max(size.one_morph * stretch * scales[carrier]);
            };
            let joints = model.skin_of(node);
            for ((joint, joint_from_mesh), radius) in joints.iter().zip(skin_radii(used.mesh, joints)) {
                if let Some(radius) = radius {
                    carry(*joint, radius, stretch(Mat3A::from_mat4(*joint_from_mesh)));
                }
            }
            if joints.is_empty() {
                carry(index, size.radius, 1.0);
            }
            for instance in used.instances {
                let stretch = stretch(instance.matrix3);
                carry(index, instance.translation.length() + size.radius * stretch, stretch);
            }
        }
        skin
    }
}

/// `channels` are those of all the model's clips.
pub fn levers<'a>(model: &Model, channels: impl Iterator<Item = &'a Channel>) -> ByProperty {
    let extremes = extremes(model, channels);
    let of_file = stretch(model.model_from_file.matrix3);
    let mut parent_scales = vec![of_file; model.nodes.len()];
    let mut scales = parent_scales.clone();
    for &node in &model.node_order {
        parent_scales[node] = model.nodes[node].parent.map_or(of_file, |parent| scales[parent]);
        scales[node] = parent_scales[node] * extremes[node].scale;
    }
    let Skin { mut reaches, morphs } = Skin::of(model, &extremes, &scales);
    // As if every limb were stretched out straight.
    for &node in model.node_order.iter().rev() {
        if let Some(parent) = model.nodes[node].parent {
            reaches[parent] = reaches[parent].max(extremes[node].offset * scales[parent] + reaches[node]);
        }
    }
    let of_node =
        |node: usize| [parent_scales[node], reaches[node], reaches[node] / extremes[node].scale, morphs[node]];
    (0..model.nodes.len()).map(of_node).collect()
}
