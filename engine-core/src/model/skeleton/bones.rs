//! Files that hold only a skeleton and its motion: which nodes are their joints, and a figure of their bones.

use std::sync::{Arc, LazyLock};

use glam::{Affine3A, Mat4, Quat, Vec3, vec3, vec4};

use crate::Bounds;
use crate::geometry::Geometry;
use crate::material::Surface;
use crate::model::deform::Skin;
use crate::model::{Clip, Facing, Figure, Model, Part};

/// A bone's half width as a share of its length, and the most and least that it is of the whole skeleton's size.
const WIDTH_OF_LENGTH: f32 = 0.1;
const MAX_WIDTH: f32 = 0.018;
const MIN_WIDTH: f32 = 0.003;

/// An octahedron from the origin to 1 on Y, which is widest near its start, as modelling programs draw a bone.
fn bone_geometry() -> Arc<Geometry> {
    static BONE: LazyLock<Arc<Geometry>> = LazyLock::new(|| {
        let waist = [vec3(1.0, 0.15, 0.0), vec3(0.0, 0.15, -1.0), vec3(-1.0, 0.15, 0.0), vec3(0.0, 0.15, 1.0)];
        let mut geometry = Geometry { positions: [&waist[..], &[Vec3::ZERO, Vec3::Y]].concat(), ..Geometry::default() };
        for corner in 0..4 {
            let next = (corner + 1) % 4;
            geometry.indices.extend([corner, next, 5, next, corner, 4]);
        }
        Arc::new(geometry)
    });
    BONE.clone()
}

fn bone_surface() -> Arc<Surface> {
    static IVORY: LazyLock<Arc<Surface>> = LazyLock::new(|| {
        let base_color = vec4(0.85, 0.8, 0.68, 1.0);
        Arc::new(Surface { name: "Bone".into(), base_color, metallic: 0.0, roughness: 0.6, ..Surface::default() })
    });
    IVORY.clone()
}

impl Model {
    /// Whether it has joints and no meshes, as a motion capture does. A game draws nothing of it.
    pub fn is_only_skeleton(&self) -> bool {
        self.meshes.is_empty() && !self.skins.is_empty()
    }

    /// Gives it a skin of these joints, bound at rest, that no mesh uses. That is how glTF marks a bare skeleton too.
    pub(in crate::model) fn make_joints(&mut self, joints: impl Iterator<Item = usize>) {
        let placed = self.model_from_nodes(&self.rest_pose());
        let bound = |node: usize| {
            let inverse_bind = placed[node].inverse() * self.model_from_file;
            (node, if inverse_bind.is_finite() { inverse_bind.into() } else { Mat4::IDENTITY })
        };
        let joints: Vec<_> = joints.map(bound).collect();
        if !joints.is_empty() {
            self.skins.push(Skin(joints));
        }
    }

    /// For a file that has no meshes and marks no joints: takes the nodes that its clips move, and those below them.
    ///
    /// Cameras and lights on the move, and nodes that each move alone, make no skeleton.
    pub(in crate::model) fn find_bare_joints(&mut self) {
        if !self.meshes.is_empty() || !self.skins.is_empty() {
            return;
        }
        let mut is_joint = vec![false; self.nodes.len()];
        for node in self.clips.iter().flat_map(Clip::moved_nodes) {
            if let Some(is_joint) = is_joint.get_mut(node) {
                *is_joint = true;
            }
        }
        let mut has_bone = false;
        for &index in &self.node_order {
            let node = &self.nodes[index];
            let is_below_joint = node.parent.is_some_and(|parent| is_joint[parent]);
            is_joint[index] |= is_below_joint;
            has_bone |= is_below_joint;
            if is_joint[index] && (node.camera.is_some() || node.light.is_some()) {
                return;
            }
        }
        if has_bone {
            self.make_joints(self.node_order.clone().into_iter().filter(|node| is_joint[*node]));
        }
    }

    /// For each node, whether it is a joint or marks the tip of one.
    fn skeleton_nodes(&self) -> Vec<bool> {
        let mut is_joint = vec![false; self.nodes.len()];
        for joint in self.joint_nodes() {
            is_joint[joint] = true;
        }
        let mut is_in_skeleton = is_joint.clone();
        for (index, node) in self.nodes.iter().enumerate() {
            is_in_skeleton[index] |= node.mesh.is_none() && node.parent.is_some_and(|parent| is_joint[parent]);
        }
        is_in_skeleton
    }

    /// The box around its scene at rest or, if it is only a skeleton, around its joints.
    pub fn bounds(&self) -> Bounds {
        if !self.is_only_skeleton() {
            return self.scene.exact_bounds(&Affine3A::IDENTITY);
        }
        let placed = self.model_from_nodes(&self.rest_pose());
        let in_skeleton = placed.iter().zip(self.skeleton_nodes()).filter(|(_, is_in_skeleton)| *is_in_skeleton);
        in_skeleton.map(|(node, _)| Vec3::from(node.translation)).collect()
    }

    /// A figure with a bone from each joint to each of its children. `placed` is from [`Self::model_from_nodes`].
    pub fn bones(&self, placed: &[Affine3A]) -> Figure {
        let mut figure = Figure { slots: vec![bone_surface()], ..Figure::default() };
        if placed.len() != self.nodes.len() {
            return figure;
        }
        let ends = self.bone_ends(placed);
        let size = ends.iter().flatten().copied().collect::<Bounds>().size().max_element();
        for [start, end] in ends {
            let Some(direction) = (end - start).try_normalize() else { continue };
            let length = start.distance(end);
            let width = (length * WIDTH_OF_LENGTH).min(size * MAX_WIDTH).max(size * MIN_WIDTH);
            let rotation = Quat::from_rotation_arc(Vec3::Y, direction);
            let figure_from_part =
                Affine3A::from_scale_rotation_translation(vec3(width, length, width), rotation, start);
            let geometry = bone_geometry();
            figure.parts.push(Part { geometry, figure_from_part, slot: 0, deform: None, facing: Facing::Fixed });
        }
        figure
    }

    /// A root that stays on the ground has no bone to the hips, which may walk far from it.
    fn bone_ends(&self, placed: &[Affine3A]) -> Vec<[Vec3; 2]> {
        let is_in_skeleton = self.skeleton_nodes();
        let position = |node: usize| Vec3::from(placed[node].translation);
        let mut child_counts = vec![0; self.nodes.len()];
        let mut bones = Vec::new();
        for &node in &self.node_order {
            if let Some(parent) =
                self.nodes[node].parent.filter(|parent| is_in_skeleton[*parent] && is_in_skeleton[node])
            {
                child_counts[parent] += 1;
                bones.push([parent, node]);
            }
        }
        let is_top = |node: usize| self.nodes[node].parent.is_none_or(|parent| !is_in_skeleton[parent]);
        bones.retain(|[parent, node]| !(is_top(*parent) && child_counts[*parent] == 1 && child_counts[*node] > 1));
        bones.into_iter().map(|ends| ends.map(position)).collect()
    }
}
