//! The skins and blend shapes of FBX files.

use std::cell::LazyCell;

use glam::{Affine3A, Mat4, Vec3};
use rustc_hash::FxHashSet;

use super::morph_normals::Shading;
use super::{MEMORY_LIMIT, finite_or, node_index, vector};
use crate::model::deform::{Deformation, Skin};
use crate::model::{Channel, Geometry, Model, Property};

/// The most joints that may move one vertex. ufbx lists the strongest first.
const MAX_INFLUENCES: usize = 16;

/// One blend shape, which becomes one morph target. A channel has several if it passes through in-betweens.
pub struct Shape<'a> {
    pub channel: &'a ufbx::BlendChannel,
    keyframe: &'a ufbx::BlendKeyframe,
}

pub fn shapes(mesh: &ufbx::Mesh) -> impl Iterator<Item = Shape<'_>> {
    let channels = mesh.blend_deformers.iter().flat_map(|deformer| deformer.channels.iter());
    channels.flat_map(|channel| channel.keyframes.iter().map(|keyframe| Shape { channel, keyframe }))
}

impl Shape<'_> {
    pub fn name(&self) -> String {
        let own = if self.channel.keyframes.len() > 1 { &self.keyframe.shape.element } else { &self.channel.element };
        own.name.to_string()
    }

    pub fn rest_weight(&self) -> f32 {
        self.weight_at(self.channel.weight)
    }

    /// Its weight when its channel is at `position`: 1 at its own target weight, fading to 0 at its neighbours'.
    pub fn weight_at(&self, position: f64) -> f32 {
        let own = self.keyframe.target_weight;
        let mut places: Vec<_> = self.channel.keyframes.iter().map(|keyframe| keyframe.target_weight).collect();
        places.push(0.0);
        places.sort_by(f64::total_cmp);
        // Past either end, the outermost two go on as they were.
        let upper = places.partition_point(|place| *place <= position).clamp(1, places.len() - 1);
        let neighbour = match places[upper - 1..=upper] {
            [lower, upper] if lower == own => upper,
            [lower, upper] if upper == own => lower,
            _ => return 0.0,
        };
        finite_or(((position - neighbour) / (own - neighbour)) as f32, 0.0)
    }

    /// The offset of each of `vertices`, from the shape's sparse `values`. Empty if all are zero.
    fn offsets(&self, values: &[ufbx::Vec3], vertices: &[u32]) -> Vec<Vec3> {
        let shape = &self.keyframe.shape;
        let offset = |vertex: &u32| {
            let index = ufbx::get_blend_shape_offset_index(shape, *vertex as usize) as usize;
            // Blender limits a shape to a vertex group with these.
            let weight = shape.offset_weights.get(index).copied().filter(|weight| weight.is_finite()).unwrap_or(1.0);
            values.get(index).map_or(Vec3::ZERO, |value| vector(*value) * weight as f32)
        };
        let offsets: Vec<_> = vertices.iter().map(offset).collect();
        if offsets.iter().all(|offset| *offset == Vec3::ZERO) { Vec::new() } else { offsets }
    }
}

/// Refuses a small file whose shapes would fill memory.
///
/// A file lists only the vertices that a shape moves, but we hold a position and a normal for every vertex.
pub fn check_size(scene: &ufbx::Scene) -> Result<(), &'static str> {
    let offsets: usize = scene.meshes.iter().map(|mesh| shapes(mesh).count().saturating_mul(mesh.num_vertices)).sum();
    if offsets > MEMORY_LIMIT / size_of::<[Vec3; 2]>() {
        return Err("its blend shapes would pass the limit of 2 GiB");
    }
    Ok(())
}

fn skin_of(mesh: &ufbx::Mesh) -> Option<&ufbx::SkinDeformer> {
    mesh.skin_deformers.first().map(|skin| &**skin).filter(|skin| skin.max_weights_per_vertex > 0)
}

/// `None` if no joint moves the vertex.
fn weights_of(skin: &ufbx::SkinDeformer, vertex: usize) -> Option<&[ufbx::SkinWeight]> {
    let own = skin.vertices.get(vertex)?;
    let weights = skin.weights.get(own.weight_begin as usize..)?.get(..own.num_weights as usize)?;
    let is_moved = weights.iter().any(|influence| influence.weight > 0.0);
    is_moved.then_some(weights)
}

/// `vertices` gives the mesh's own vertex for each of ours.
pub fn deformation(mesh: &ufbx::Mesh, geometry: &Geometry, vertices: &[u32]) -> Deformation {
    let shading = LazyCell::new(|| Shading::of(geometry, vertices));
    let morph = |shape: Shape| {
        let positions = shape.offsets(&shape.keyframe.shape.position_offsets, vertices);
        let mut normals = shape.offsets(&shape.keyframe.shape.normal_offsets, vertices);
        if normals.is_empty() && !positions.is_empty() && !geometry.normals.is_empty() {
            normals = shading.normal_offsets(&positions);
        }
        [positions, normals]
    };
    let influences = skin_of(mesh).map(|skin| influences(skin, vertices)).unwrap_or_default();
    Deformation { morphs: shapes(mesh).map(morph).collect(), influences }
}

/// The skin weights of `vertices`, in sets of four.
fn influences(skin: &ufbx::SkinDeformer, vertices: &[u32]) -> Vec<Vec<([u16; 4], [f32; 4])>> {
    // `add_skins` puts the joint for these after the skin's own.
    let unweighted = [ufbx::SkinWeight { cluster_index: skin.clusters.len() as u32, weight: 1.0 }];
    let set = |first: usize| {
        let of_vertex = |vertex: &u32| {
            let all = weights_of(skin, *vertex as usize).unwrap_or(&unweighted);
            let four: [_; 4] = std::array::from_fn(|at| all.get(first + at).copied().unwrap_or_default());
            let joints = four.map(|influence| influence.cluster_index as u16);
            let weights = four.map(|influence| influence.weight as f32);
            (joints, weights)
        };
        vertices.iter().map(of_vertex).collect()
    };
    (0..skin.max_weights_per_vertex.min(MAX_INFLUENCES)).step_by(4).map(set).collect()
}

fn matrix(given: ufbx::Matrix) -> Mat4 {
    let ufbx::Matrix { m00, m10, m20, m01, m11, m21, m02, m12, m22, m03, m13, m23 } = given;
    let columns = [m00, m10, m20, m01, m11, m21, m02, m12, m22, m03, m13, m23].map(|number| number as f32);
    Affine3A::from_cols_array(&columns).into()
}

/// A joint's node and its inverse bind matrix.
fn joint(cluster: &ufbx::SkinCluster) -> (usize, Mat4) {
    (cluster.bone_node.as_deref().and_then(node_index).unwrap_or(0), matrix(cluster.geometry_to_bone))
}

/// A node and its ancestors.
fn lineage(node: &ufbx::Node) -> impl Iterator<Item = &ufbx::Node> {
    std::iter::successors(Some(node), |node| node.parent.as_deref())
}

/// The node that holds a skin's joints, as Blender's armature does.
fn armature_of(skin: &ufbx::SkinDeformer) -> Option<&ufbx::Node> {
    let bones = skin.clusters.iter().filter_map(|cluster| cluster.bone_node.as_deref());
    let top = bones.min_by_key(|bone| bone.node_depth)?;
    top.parent.as_deref().filter(|parent| !parent.is_root)
}

/// The joint for vertices that have no weights, and so follow their mesh's node.
///
/// If neither that node nor the armature moves, the armature is used instead. Blender shades a skin wrongly if it has a
/// joint outside its armature.
fn unweighted_joint(node: &ufbx::Node, skin: &ufbx::SkinDeformer, moving: &FxHashSet<usize>) -> Option<(usize, Mat4)> {
    let is_still = |node: &ufbx::Node| lineage(node).filter_map(node_index).all(|index| !moving.contains(&index));
    if let Some(armature) = armature_of(skin)
        && is_still(armature)
        && is_still(node)
    {
        let bind = matrix(armature.node_to_world).inverse() * matrix(node.node_to_world);
        if bind.is_finite() {
            return Some((node_index(armature)?, bind));
        }
    }
    Some((node_index(node)?, Mat4::IDENTITY))
}

/// The nodes that some clip takes from where they rest.
fn moving_nodes(model: &Model) -> FxHashSet<usize> {
    let leaves_rest = |channel: &&Channel| {
        let node = &model.nodes[channel.node];
        let rest: &[f32] = match channel.property {
            Property::Translation => &node.translation.to_array(),
            Property::Rotation => &node.rotation.to_array(),
            Property::Scale => &node.scale.to_array(),
            Property::Weights => return false,
        };
        channel.values.iter().zip(rest.iter().cycle()).any(|(value, rest)| (value - rest).abs() > 1e-4)
    };
    model.clips.iter().flat_map(|clip| clip.channels.iter()).filter(leaves_rest).map(|channel| channel.node).collect()
}

/// Gives each skinned node its skin. The model must have its clips already.
pub fn add_skins(scene: &ufbx::Scene, model: &mut Model) {
    let moving = moving_nodes(model);
    for given in &scene.nodes {
        let Some(index) = node_index(given) else { continue };
        let Some(mesh) = given.mesh.as_deref() else { continue };
        let Some(skin) = skin_of(mesh) else { continue };
        let mut joints: Vec<_> = skin.clusters.iter().map(|cluster| joint(cluster)).collect();
        if mesh.vertex_indices.iter().any(|vertex| weights_of(skin, *vertex as usize).is_none()) {
            joints.extend(unweighted_joint(given, skin, &moving));
        }
        model.nodes[index].skin = Some(model.skins.len());
        model.skins.push(Skin(joints));
    }
}
