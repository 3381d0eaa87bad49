//! A model's joints as a tree of points, in the pose that tells most about its build.

use glam::{Affine3A, Mat3, Quat, Vec3, Vec3A};
use rustc_hash::FxHashMap;

use crate::geometry::decompose;
use crate::model::Model;

/// In radians. Joints that are turned less than this from how they were bound are in their bind pose.
const SAME_TURN: f32 = 0.02;

/// All lists but `joints` go by the index of a node.
#[derive(Clone, Debug, Default)]
pub struct Skeleton {
    /// The nodes that can be joints, parents first.
    pub joints: Vec<usize>,
    /// The reference pose: that in which the skin was bound, or else the rest pose.
    pub placed: Vec<Affine3A>,
    /// Whether a node is a joint of some skin.
    pub is_bound: Vec<bool>,
    /// Whether a mesh is skinned to it. A file of motion alone often has a rest pose that nobody chose.
    pub has_skin: bool,
    parents: Vec<Option<usize>>,
    children: Vec<Vec<usize>>,
    /// The length of the longest way down from a node.
    reaches: Vec<f32>,
}

/// The way that a node's axes are turned, whatever their scale.
pub fn rotation_of(model_from_node: &Affine3A) -> Quat {
    decompose(model_from_node, Vec3::ONE).1
}

/// The nearest of the six directions along the axes.
pub fn nearest_axis(direction: Vec3) -> Vec3 {
    let axis = direction.abs().max_position();
    Vec3::AXES[axis] * direction[axis].signum()
}

/// The rotation that takes +Y to `up`, and +X as near as it can to `left`.
pub fn frame_of(up: Vec3, left: Vec3) -> Quat {
    let up = up.normalize_or(Vec3::Y);
    let left = left.reject_from_normalized(up).try_normalize().unwrap_or_else(|| up.any_orthonormal_vector());
    Quat::from_mat3(&Mat3::from_cols(left, up, left.cross(up))).normalize()
}

/// The nearest rotation that takes axes to axes.
pub fn squared_up(rotation: Quat) -> Quat {
    let up = nearest_axis(rotation * Vec3::Y);
    frame_of(up, nearest_axis((rotation * Vec3::X).reject_from_normalized(up)))
}

impl Skeleton {
    pub fn of(model: &Model) -> Self {
        let count = model.nodes.len();
        let mut is_bound = vec![false; count];
        for joint in model.joint_nodes() {
            is_bound[joint] = true;
        }
        let has_skin = model.nodes.iter().any(|node| !model.skin_of(node).is_empty());
        let mut has_children = vec![false; count];
        for parent in model.nodes.iter().filter_map(|node| node.parent) {
            has_children[parent] = true;
        }
        let mut joints = Vec::new();
        let mut children = vec![Vec::new(); count];
        for &index in &model.node_order {
            let node = &model.nodes[index];
            let is_prop = node.camera.is_some() || node.light.is_some() || (has_skin && node.mesh.is_some());
            if is_prop && !has_children[index] && !is_bound[index] {
                continue;
            }
            joints.push(index);
            if let Some(parent) = node.parent {
                children[parent].push(index);
            }
        }
        let parents = model.nodes.iter().map(|node| node.parent).collect();
        let mut skeleton = Self { joints, is_bound, has_skin, parents, children, ..Self::default() };
        let at_rest = model.model_from_nodes(&model.rest_pose());
        skeleton.place(bind_pose(model, &at_rest).unwrap_or(at_rest));
        skeleton
    }

    /// Takes another pose for its reference.
    pub fn place(&mut self, placed: Vec<Affine3A>) {
        self.placed = placed;
        self.reaches = vec![0.0; self.placed.len()];
        for &joint in self.joints.iter().rev() {
            if let Some(parent) = self.parents[joint] {
                self.reaches[parent] = self.reaches[parent].max(self.distance(parent, joint) + self.reaches[joint]);
            }
        }
    }

    pub fn position(&self, node: usize) -> Vec3 {
        self.placed[node].translation.into()
    }

    pub fn offset(&self, from: usize, to: usize) -> Vec3 {
        self.position(to) - self.position(from)
    }

    pub fn distance(&self, from: usize, to: usize) -> f32 {
        self.offset(from, to).length()
    }

    pub fn midpoint(&self, [first, second]: [usize; 2]) -> Vec3 {
        self.position(first).midpoint(self.position(second))
    }

    /// The length of the way through these joints.
    pub fn length_of(&self, path: &[usize]) -> f32 {
        path.array_windows().map(|[from, to]| self.distance(*from, *to)).sum()
    }

    pub fn parent(&self, node: usize) -> Option<usize> {
        self.parents[node]
    }

    pub fn children(&self, node: usize) -> &[usize] {
        &self.children[node]
    }

    /// From its parent up.
    pub fn ancestors(&self, node: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(self.parents[node], |above| self.parents[*above])
    }

    pub fn is_below(&self, node: usize, above: usize) -> bool {
        self.ancestors(node).any(|ancestor| ancestor == above)
    }

    /// The joints from `first` down to `last`, with both. `None` unless one leads to the other.
    pub fn path(&self, first: usize, last: usize) -> Option<Vec<usize>> {
        let mut path = vec![last];
        let mut joint = last;
        while joint != first {
            joint = self.parents[joint]?;
            path.push(joint);
        }
        path.reverse();
        Some(path)
    }

    /// The lowest joint that is above both.
    pub fn common_ancestor(&self, first: usize, second: usize) -> Option<usize> {
        let above_first: Vec<_> = self.ancestors(first).collect();
        self.ancestors(second).find(|ancestor| above_first.contains(ancestor))
    }

    /// The longest way down from a joint, with that joint.
    pub fn longest_path(&self, first: usize) -> Vec<usize> {
        let next = |joint: &usize| {
            let length = |child: &usize| self.distance(*joint, *child) + self.reaches[*child];
            self.children[*joint].iter().copied().max_by(|a, b| length(a).total_cmp(&length(b)))
        };
        std::iter::successors(Some(first), next).collect()
    }

    /// The length of the longest way down from a joint.
    pub fn reach(&self, joint: usize) -> f32 {
        self.reaches[joint]
    }
}

/// Where the nodes were when the largest skin was bound, if that is not where they rest. Exporters often save the
/// frame that was showing as the rest pose. `None` too if the skin's matrices do not fit its joints.
fn bind_pose(model: &Model, at_rest: &[Affine3A]) -> Option<Vec<Affine3A>> {
    let skin = model.skins().max_by_key(|joints| joints.len())?;
    let bound: FxHashMap<_, _> =
        skin.iter().map(|(node, inverse)| (*node, Affine3A::from_mat4(*inverse).inverse())).collect();
    if !bound.values().all(|matrix| matrix.is_finite()) {
        return None;
    }
    let top = model.node_order.iter().copied().find(|node| bound.contains_key(node))?;
    // The mesh has units and axes of its own.
    let (scale, rotation, _) = decompose(&(at_rest[top] * bound[&top].inverse()), Vec3::ONE);
    let is_turned = |(node, matrix): (&usize, &Affine3A)| {
        (rotation * rotation_of(matrix)).angle_between(rotation_of(&at_rest[*node])) > SAME_TURN
    };
    if scale.min_element() <= 0.0 || !bound.iter().any(is_turned) {
        return None;
    }
    let mut model_from_mesh = Affine3A::from_scale_rotation_translation(scale, squared_up(rotation), Vec3::ZERO);
    let drift = at_rest[top].translation - (model_from_mesh * bound[&top]).translation;
    let distances = bound.keys().map(|node| at_rest[*node].translation.distance(at_rest[top].translation));
    let size = distances.fold(0.0, f32::max);
    // Its origin is the model's or the armature's, unless it has one of its own, as a quantised mesh has.
    let armature = model.nodes[top].parent.map_or(Vec3A::ZERO, |parent| at_rest[parent].translation);
    let origin = if drift.distance(armature) < drift.length() { armature } else { Vec3A::ZERO };
    let is_top_at_origin = (model_from_mesh * bound[&top]).translation.length() < 0.01 * size;
    model_from_mesh.translation = if is_top_at_origin || drift.distance(origin) < 0.5 * size { origin } else { drift };
    let mut placed = at_rest.to_vec();
    for &index in &model.node_order {
        let node = &model.nodes[index];
        if let Some(matrix) = bound.get(&index) {
            placed[index] = model_from_mesh * *matrix;
        } else if let Some(parent) = node.parent {
            let local = Affine3A::from_scale_rotation_translation(node.scale, node.rotation, node.translation);
            placed[index] = placed[parent] * local;
        }
    }
    let bones = skin.iter().filter_map(|(node, _)| Some([model.nodes[*node].parent?, *node]));
    let misfits = bones.filter(|bone| !has_same_length(*bone, at_rest, &placed)).count();
    (misfits * 3 <= skin.len()).then_some(placed)
}

fn has_same_length([parent, joint]: [usize; 2], first: &[Affine3A], second: &[Affine3A]) -> bool {
    let [one, other] = [first, second].map(|placed| placed[joint].translation.distance(placed[parent].translation));
    (one - other).abs() <= 0.05 * one.max(other) + 1e-5
}
