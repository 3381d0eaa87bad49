//! A model's joints as a tree of points, in the pose that tells most about its build.

use glam::{Affine3A, Vec3};

use super::binding::bind_pose;
use crate::model::Model;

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
        let rest = model.played_pose();
        skeleton.place(bind_pose(model, &rest).unwrap_or_else(|| model.model_from_nodes(&rest)));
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
