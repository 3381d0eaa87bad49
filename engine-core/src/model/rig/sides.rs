//! Pairs the joints on the left of any creature with those on its right.

use glam::Vec3;
use rustc_hash::FxHashMap;

use super::Side;
use super::name::JointName;
use super::skeleton::Skeleton;

/// As a share of the skeleton's size, how far a joint may be from where its partner's reflection is.
const TOLERANCE: f32 = 0.04;

/// Each node's partner. One in the middle is its own.
#[derive(Clone, Debug, Default)]
pub struct Partners(Vec<usize>);

impl Partners {
    pub fn none(count: usize) -> Self {
        Self((0..count).collect())
    }

    pub fn of(&self, node: usize) -> usize {
        self.0.get(node).copied().unwrap_or(node)
    }

    pub fn is_paired(&self, node: usize) -> bool {
        self.of(node) != node
    }

    pub fn count(&self) -> usize {
        (0..self.0.len()).filter(|node| self.is_paired(*node)).count()
    }

    /// Does nothing if either has a partner.
    pub fn join(&mut self, first: usize, second: usize) {
        if !self.is_paired(first) && !self.is_paired(second) {
            self.0.swap(first, second);
        }
    }

    /// Pairs the nodes whose names differ only in their side.
    pub fn add_by_names(&mut self, names: &[JointName], given: &[&str]) {
        let mut by_name = FxHashMap::<_, [Vec<usize>; 2]>::default();
        for (node, name) in names.iter().enumerate() {
            if let Some(side) = name.side {
                // Rigify has a joint of each name in each of its layers, which only their first letters tell apart.
                let layer = given[node].split_once('-').map(|(layer, _)| layer).filter(|layer| layer.len() == 3);
                by_name.entry((&name.words, &name.numbers, layer)).or_default()[side as usize].push(node);
            }
        }
        for [left, right] in by_name.values().filter(|[left, right]| left.len() == right.len()) {
            for (left, right) in left.iter().zip(right) {
                self.join(*left, *right);
            }
        }
    }

    /// Pairs the joints that lead to partners, and then those that mirror each other across the plane with this normal.
    pub fn add_by_shape(&mut self, skeleton: &Skeleton, normal: Vec3) {
        for &joint in skeleton.joints.iter().rev() {
            if let (Some(parent), Some(other)) = (skeleton.parent(joint), skeleton.parent(self.of(joint))) {
                self.join(parent, other);
            }
        }
        let centers = branch_centers(skeleton);
        for &joint in &skeleton.joints {
            let Some(parent) = skeleton.parent(joint) else { continue };
            let other_parent = self.of(parent);
            if let ([_], [only]) = (skeleton.children(parent), skeleton.children(other_parent)) {
                self.join(joint, *only);
                continue;
            }
            let miss = |other: &usize| {
                let of_joint = skeleton.offset(parent, joint).reflect(normal) - skeleton.offset(other_parent, *other);
                let own_branch = centers[joint] - skeleton.position(parent);
                let of_branch = own_branch.reflect(normal) - (centers[*other] - skeleton.position(other_parent));
                of_joint.length() + of_branch.length()
            };
            let free = skeleton.children(other_parent).iter().copied().filter(|other| !self.is_paired(*other));
            let size = skeleton.reach(skeleton.ancestors(joint).last().unwrap_or(parent));
            if let Some(other) = free.min_by(|a, b| miss(a).total_cmp(&miss(b)))
                && miss(&other) < TOLERANCE * size
                && miss(&other) < 0.5 * miss(&joint) + if other_parent == parent { 0.0 } else { size }
            {
                self.join(joint, other);
            }
        }
    }
}

/// The mean position of each joint with all those below it. It tells apart branches that start at one point.
fn branch_centers(skeleton: &Skeleton) -> Vec<Vec3> {
    let mut sums: Vec<_> = (0..skeleton.placed.len()).map(|node| skeleton.position(node).extend(1.0)).collect();
    for &joint in skeleton.joints.iter().rev() {
        if let Some(parent) = skeleton.parent(joint) {
            let own = sums[joint];
            sums[parent] += own;
        }
    }
    sums.into_iter().map(|sum| sum.truncate() / sum.w).collect()
}

/// Towards the left of a creature that is no humanoid, if Y is up.
pub fn creature_left(skeleton: &Skeleton, names: &[JointName]) -> Vec3 {
    let mean_of = |is_counted: &dyn Fn(&JointName) -> bool| {
        let joints = skeleton.joints.iter().filter(|joint| is_counted(&names[**joint]));
        let sum: glam::Vec4 = joints.map(|joint| skeleton.position(*joint).extend(1.0)).sum();
        sum.truncate() / sum.w
    };
    let by_names = mean_of(&|name| name.side == Some(Side::Left)) - mean_of(&|name| name.side == Some(Side::Right));
    if let Some(left) = by_names.with_y(0.0).try_normalize() {
        let axis = super::axes::nearest_axis(left);
        return if left.dot(axis) > 0.9 { axis } else { left };
    }
    let [along_x, along_z] = [Vec3::X, Vec3::Z].map(|normal| {
        let mut partners = Partners::none(names.len());
        partners.add_by_shape(skeleton, normal);
        partners.count()
    });
    let left = if along_z > along_x { Vec3::NEG_Z } else { Vec3::X };
    let to_head = mean_of(&|name| name.has("head")) - mean_of(&|_| true);
    if to_head.dot(left.cross(Vec3::Y)) < 0.0 { -left } else { left }
}
