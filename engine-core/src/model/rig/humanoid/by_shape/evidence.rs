//! What a model tells of its joints besides their names: where they are, what skin they move, and how its clips bend them.

use glam::{Affine3A, Vec3};

use crate::model::rig::axes::rotation_of;
use crate::model::rig::flesh::Flesh;
use crate::model::rig::skeleton::Skeleton;

/// In radians. A joint that turns less than this in all the clips is not animated.
const STILL: f32 = 0.02;

pub struct Evidence<'a> {
    pub skeleton: &'a Skeleton,
    /// By the index of a node.
    pub flesh: Vec<Flesh>,
    /// Moments from all over its clips.
    pub poses: &'a [Vec<Affine3A>],
}

pub fn offset_in(pose: &[Affine3A], from: usize, to: usize) -> Vec3 {
    (pose[to].translation - pose[from].translation).into()
}

impl Evidence<'_> {
    pub fn has_flesh(&self, joint: usize) -> bool {
        !self.flesh[joint].is_empty()
    }

    /// In radians, the most that the clips bend the way through three joints.
    pub fn greatest_bend(&self, [first, middle, last]: [usize; 3]) -> f32 {
        let bend = |pose: &Vec<Affine3A>| offset_in(pose, first, middle).angle_between(offset_in(pose, middle, last));
        self.poses.iter().map(bend).fold(0.0, f32::max)
    }

    /// Whether the clips turn a joint against its parent. One that only marks the end of a bone never turns.
    pub fn turns(&self, joint: usize) -> bool {
        let Some(parent) = self.skeleton.parent(joint) else { return false };
        let mut turns = self.poses.iter().map(|pose| rotation_of(&pose[parent]).inverse() * rotation_of(&pose[joint]));
        let Some(first) = turns.next() else { return false };
        turns.any(|turn| turn.angle_between(first) > STILL)
    }

    /// Whether two joints stay about as far apart in the clips as they rest.
    pub fn stay_together(&self, first: usize, second: usize) -> bool {
        let length = self.skeleton.distance(first, second);
        self.poses.iter().all(|pose| (offset_in(pose, first, second).length() - length).abs() < 0.1 * length)
    }
}
