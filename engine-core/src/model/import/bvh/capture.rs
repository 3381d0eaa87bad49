//! The poses that a BVH file's numbers mean, in the file's own units and axes.

use glam::{Affine3A, Quat, Vec3};

use super::frames::Frames;
use super::hierarchy::Joint;
use crate::model::clip::Property;

/// A joint relative to its parent.
#[derive(Clone, Copy)]
pub struct Local {
    pub translation: Vec3,
    pub rotation: Quat,
    pub scale: Vec3,
}

pub struct Capture {
    pub joints: Vec<Joint>,
    pub frames: Frames,
    /// The first root, and the joints below it down to where the skeleton first forks. The last is the hips.
    pub trunk: Vec<usize>,
    /// Most writers give a joint's whole position in its channels. A few give what is added to its offset.
    adds_positions: bool,
}

fn trunk_of(joints: &[Joint]) -> Vec<usize> {
    let mut child_counts = vec![0; joints.len()];
    for parent in joints.iter().filter_map(|joint| joint.parent) {
        child_counts[parent] += 1;
    }
    // An only child comes right after its parent. What never forks is all limb, as a snake is.
    let last = child_counts.iter().position(|count| *count != 1).unwrap_or(0);
    if child_counts[last] == 0 { vec![0] } else { (0..=last).collect() }
}

impl Capture {
    /// There is at least one joint.
    pub fn new(joints: Vec<Joint>, frames: Frames) -> Self {
        let mut capture = Self { trunk: trunk_of(&joints), joints, frames, adds_positions: false };
        capture.adds_positions = capture.would_collapse();
        capture
    }

    pub fn hips(&self) -> usize {
        self.trunk[self.trunk.len() - 1]
    }

    /// Whether a joint's distance from its parent is the length of a bone, and not a way travelled.
    pub fn is_limb(&self, joint: usize) -> bool {
        joint > self.hips() && self.joints[joint].parent.is_some()
    }

    /// Whether the limbs' position channels are far nearer to zero than to their offsets, in every frame looked at.
    fn would_collapse(&self) -> bool {
        let mut from_zero = 0.0;
        let mut from_offsets = 0.0;
        for frame in self.some_frames() {
            for joint in (0..self.joints.len()).filter(|joint| self.is_limb(*joint)) {
                if self.joints[joint].has(Property::Translation) {
                    let position = self.local(joint, frame).translation;
                    from_zero += position.length();
                    from_offsets += position.distance(self.joints[joint].offset);
                }
            }
        }
        from_zero < from_offsets * 0.25
    }

    /// A few frames, spread over the whole motion.
    pub fn some_frames(&self) -> impl Iterator<Item = usize> + use<> {
        const ENOUGH: usize = 48;
        let count = self.frames.count();
        (0..count).step_by(count.div_ceil(ENOUGH).max(1))
    }

    fn at_offset(&self, joint: usize) -> Local {
        Local { translation: self.joints[joint].offset, rotation: Quat::IDENTITY, scale: Vec3::ONE }
    }

    pub fn local(&self, joint: usize, frame: usize) -> Local {
        let mut local = self.at_offset(joint);
        let joint = &self.joints[joint];
        for (column, &value) in joint.columns.iter().zip(&self.frames.row(frame)[joint.first_column..]) {
            let axis = column.axis;
            match column.property {
                Property::Translation if self.adds_positions => local.translation[axis] += value,
                Property::Translation => local.translation[axis] = value,
                // Each turn is about the axis as the earlier ones have left it.
                Property::Rotation => local.rotation *= Quat::from_axis_angle(Vec3::AXES[axis], value.to_radians()),
                Property::Scale | Property::Weights => local.scale[axis] = value,
            }
        }
        local
    }

    pub fn pose(&self, frame: usize) -> Vec<Local> {
        (0..self.joints.len()).map(|joint| self.local(joint, frame)).collect()
    }

    /// The pose of the offsets alone. A limb with no offset has the length that the first frame gives it.
    pub fn zero_pose(&self) -> Vec<Local> {
        let mut pose: Vec<_> = (0..self.joints.len()).map(|joint| self.at_offset(joint)).collect();
        for (joint, local) in pose.iter_mut().enumerate() {
            if self.is_limb(joint) && local.translation == Vec3::ZERO && self.frames.count() > 0 {
                local.translation = self.local(joint, 0).translation;
            }
        }
        pose
    }

    /// Where each joint is.
    pub fn positions(&self, pose: &[Local]) -> Vec<Vec3> {
        let mut placed: Vec<Affine3A> = Vec::with_capacity(pose.len());
        for (joint, local) in self.joints.iter().zip(pose) {
            let own = Affine3A::from_scale_rotation_translation(local.scale, local.rotation, local.translation);
            placed.push(joint.parent.map_or(own, |parent| placed[parent] * own));
        }
        placed.iter().map(|joint| joint.translation.into()).collect()
    }
}
