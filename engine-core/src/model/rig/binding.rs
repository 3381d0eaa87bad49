//! The pose in which a model's skins were bound. Exporters often save the frame that was showing as the rest pose.
//!
//! A skin's matrices give that pose in its mesh's space, and no file says where that is. It is that of the mesh's node,
//! of the armature or of the model, as the exporter saw fit.

use std::cmp::Reverse;

use glam::{Affine3A, Mat4, Quat, Vec3};
use rustc_hash::FxHashMap;

use super::axes::{rotation_of, squared_up};
use crate::Bounds;
use crate::geometry::decompose;
use crate::model::{Model, Pose};

/// In radians. Joints that are turned less than this from how they were bound are in their bind pose.
const SAME_TURN: f32 = 0.02;
/// So many skins, nodes above a node, and frames are looked at.
const MAX_SKINS: usize = 64;
const MAX_ANCESTORS: usize = 16;
const SAMPLES: usize = 8;

/// What counts against a space, in the heights of the body by which it could miss the floor instead.
const LYING: f32 = 0.3;
const OTHER_UP: f32 = 0.2;
const OTHER_UNITS: f32 = 0.25;
const NO_NODE: f32 = 0.3;
const TIE: f32 = 0.02;

/// Where joints are in a mesh's space.
type Joints = FxHashMap<usize, Affine3A>;

/// Where the nodes were when the skins were bound, if that is not where they are in `rest`. `None` too if the skins'
/// matrices do not fit their joints.
pub fn bind_pose(model: &Model, rest: &Pose) -> Option<Vec<Affine3A>> {
    let at_rest = model.model_from_nodes(rest);
    let binding = Binding::of(model, &at_rest)?;
    let (scale, rotation, _) = decompose(&binding.space_in(&at_rest), Vec3::ONE);
    let is_turned = |(node, matrix): (&usize, &Affine3A)| {
        (rotation * rotation_of(matrix)).angle_between(rotation_of(&at_rest[*node])) > SAME_TURN
    };
    if scale.min_element() <= 0.0 || !binding.joints.iter().any(is_turned) {
        return None;
    }
    let model_from_mesh = binding.model_from_mesh(rest, &at_rest);
    let mut placed = at_rest.clone();
    for &index in &model.node_order {
        let node = &rest.nodes[index];
        if let Some(matrix) = binding.joints.get(&index) {
            placed[index] = model_from_mesh * *matrix;
        } else if let Some(parent) = model.nodes[index].parent {
            let local = Affine3A::from_scale_rotation_translation(node.scale, node.rotation, node.translation);
            placed[index] = placed[parent] * local;
        }
    }
    let bones = binding.joints.keys().filter_map(|node| Some([model.nodes[*node].parent?, *node]));
    let misfits = bones.filter(|bone| !has_same_length(*bone, &at_rest, &placed)).count();
    (misfits * 3 <= binding.joints.len()).then_some(placed)
}

fn has_same_length([parent, joint]: [usize; 2], first: &[Affine3A], second: &[Affine3A]) -> bool {
    let [one, other] = [first, second].map(|placed| placed[joint].translation.distance(placed[parent].translation));
    (one - other).abs() <= 0.05 * one.max(other) + 1e-5
}

fn joints_of(skin: &[(usize, Mat4)]) -> Option<Joints> {
    let joints: Joints = skin.iter().map(|(node, inverse)| (*node, Affine3A::from_mat4(*inverse).inverse())).collect();
    joints.values().all(Affine3A::is_finite).then_some(joints)
}

fn node_with(model: &Model, skin: &[(usize, Mat4)]) -> Option<usize> {
    model.nodes.iter().position(|node| std::ptr::eq(model.skin_of(node), skin))
}

/// Whether some joint of `lower` is the child of one of `upper`.
fn hangs_from(model: &Model, lower: &Joints, upper: &Joints) -> bool {
    lower.keys().filter_map(|joint| model.nodes[*joint].parent).any(|parent| upper.contains_key(&parent))
}

/// The largest skin, with the joints that the others add to it.
struct Binding<'a> {
    model: &'a Model,
    joints: Joints,
    top: usize,
    mesh_node: Option<usize>,
    /// Of the joints, in the mesh's space.
    bounds: Bounds,
    /// The axis along which it stands on the origin of that space, if it does.
    up: Option<Vec3>,
}

impl<'a> Binding<'a> {
    fn of(model: &'a Model, at_rest: &[Affine3A]) -> Option<Self> {
        let mut skins: Vec<_> = model.skins().collect();
        skins.sort_by_key(|skin| Reverse(skin.len()));
        skins.truncate(MAX_SKINS);
        let (largest, others) = skins.split_first()?;
        let mut joints = joints_of(largest)?;
        let mesh_node = node_with(model, largest);
        let space_of = |node: Option<usize>| node.map_or(model.model_from_file, |node| at_rest[node]);
        // A skin may be joined to the largest only by a later one.
        for skin in others.iter().chain(others) {
            let Some(own) = joints_of(skin) else { continue };
            let shared = skin.iter().map(|(node, _)| node).find(|node| joints.contains_key(node));
            let from_own = match shared {
                Some(node) => joints[node] * own[node].inverse(),
                None if hangs_from(model, &own, &joints) || hangs_from(model, &joints, &own) => {
                    space_of(mesh_node).inverse() * space_of(node_with(model, skin))
                }
                None => continue,
            };
            if from_own.is_finite() {
                for (node, matrix) in own {
                    joints.entry(node).or_insert(from_own * matrix);
                }
            }
        }
        let top = model.node_order.iter().copied().find(|node| joints.contains_key(node))?;
        let bounds: Bounds = joints.values().map(|matrix| Vec3::from(matrix.translation)).collect();
        let standing = [1, 2].into_iter().filter(|axis| bounds.stands_along(*axis));
        let up = standing.max_by(|a, b| bounds.max[*a].total_cmp(&bounds.max[*b])).map(|axis| Vec3::AXES[axis]);
        Some(Self { model, joints, top, mesh_node, bounds, up })
    }

    /// Where the mesh's space would be, if the top joint were as it was bound in this pose.
    fn space_in(&self, placed: &[Affine3A]) -> Affine3A {
        placed[self.top] * self.joints[&self.top].inverse()
    }

    /// The spaces that an exporter may have taken for the mesh's.
    fn spaces(&self, at_rest: &[Affine3A]) -> Vec<Affine3A> {
        let nodes = &self.model.nodes;
        let lineage = |node| std::iter::successors(node, |node: &usize| nodes[*node].parent).take(MAX_ANCESTORS);
        let above = lineage(self.mesh_node).chain(lineage(nodes[self.top].parent));
        above.map(|node| at_rest[node]).chain([self.model.model_from_file]).collect()
    }

    fn model_from_mesh(&self, rest: &Pose, at_rest: &[Affine3A]) -> Affine3A {
        let by_top = self.space_in(at_rest);
        let (scale, rotation, origin) = decompose(&by_top, Vec3::ONE);
        let size = (self.bounds.size() * scale).max_element();
        let spaces = self.spaces(at_rest);
        let is_square = squared_up(rotation).angle_between(rotation) < SAME_TURN;
        let is_unmoved = spaces.iter().any(|space| origin.distance(space.translation.into()) < 0.005 * size);
        // A top joint that is in no pose may hold the file's axes itself. A quantised mesh has an origin of its own.
        if is_square && (is_unmoved || self.up.is_none()) {
            return Affine3A::from_scale_rotation_translation(scale, squared_up(rotation), origin);
        }
        let armature = self.model.nodes[self.top].parent.map_or(Vec3::ZERO, |node| at_rest[node].translation.into());
        let mut candidates = Vec::new();
        for space in spaces {
            let (own_scale, own_rotation, own_origin) = decompose(&space, Vec3::ONE);
            let doubt = if own_scale.abs_diff_eq(scale, 0.05 * scale.max_element()) { 0.0 } else { OTHER_UNITS };
            candidates.push((self.grounded(scale, own_rotation, own_origin), doubt));
        }
        candidates.push((self.grounded(scale, squared_up(rotation), armature), NO_NODE));
        let mut poses = vec![at_rest.to_vec()];
        poses.extend(self.model.sampled_from(rest, SAMPLES).map(|pose| self.model.model_from_nodes(&pose)));
        let judged = candidates.into_iter().map(|(space, doubt)| (space, doubt + self.misfit(&space, &poses, size)));
        judged.min_by(|a, b| a.1.total_cmp(&b.1)).map_or(by_top, |(space, _)| space)
    }

    /// A space in which the body stands at `origin`.
    fn grounded(&self, scale: Vec3, rotation: Quat, origin: Vec3) -> Affine3A {
        let space = Affine3A::from_scale_rotation_translation(scale, rotation, origin);
        if self.up.is_some() {
            return space;
        }
        let top = space.transform_point3(self.joints[&self.top].translation.into());
        Affine3A::from_translation(origin - top.with_y(self.bounds.transformed(&space).min.y)) * space
    }

    /// How ill a space suits these poses. Bodies are mostly upright and on the floor, and Y is mostly up.
    fn misfit(&self, space: &Affine3A, poses: &[Vec<Affine3A>], size: f32) -> f32 {
        let own_up = self.up.unwrap_or(Vec3::Y);
        let rotation = rotation_of(space);
        let up = rotation * own_up;
        let bound = self.joints.values().map(|matrix| space.transform_point3(matrix.translation.into()).dot(up));
        let floor = bound.fold(f32::INFINITY, f32::min);
        let top = space.transform_point3a(self.joints[&self.top].translation);
        let mut sum = 0.0;
        for placed in poses {
            let heights = self.joints.keys().map(|joint| Vec3::from(placed[*joint].translation).dot(up));
            let clearance = (heights.fold(f32::INFINITY, f32::min) - floor) / size;
            let turn = rotation_of(&self.space_in(placed));
            sum += clearance.clamp(-0.5, 0.1).abs() + LYING * (1.0 - (turn * own_up).dot(up));
            sum += TIE * (turn.angle_between(rotation) + (placed[self.top].translation.distance(top) / size).min(3.0));
        }
        sum / poses.len() as f32 + if up.y > 0.99 { 0.0 } else { OTHER_UP }
    }
}
