//! A clip as whole poses at the times of its keys, so that sampling is one search and one pass over two frames.

use glam::{Affine3A, Quat, Vec3, vec3};
use serde::{Deserialize, Serialize};

use super::frame_times::{Between, FrameTimes};
use super::frames::{Frames, Sample};
use super::lanes::PoseLayout;
use crate::geometry::{decompose, headings};
use crate::model::{Clip, Model, Pose};

/// Above this many rows, which is 64 MiB, frames are left out evenly.
const MAX_ROWS: usize = 1 << 22;

/// A move over the ground, in the character's own axes as they were before it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct RootMotion {
    /// Metres, in the XZ plane.
    pub translation: Vec3,
    /// Radians about Y.
    pub turn: f32,
}

impl RootMotion {
    /// This move followed by `next`, which starts from where this one ends and faces.
    #[must_use]
    pub fn then(self, next: Self) -> Self {
        Self {
            translation: self.translation + Quat::from_rotation_y(self.turn) * next.translation,
            turn: self.turn + next.turn,
        }
    }

    /// The move as a transform. Multiply the character's own by it, on the right.
    pub fn to_affine(self) -> Affine3A {
        Affine3A::from_rotation_translation(Quat::from_rotation_y(self.turn), self.translation)
    }

    /// The move that leads from this one to `later`.
    fn until(self, later: Self) -> Self {
        Self {
            translation: Quat::from_rotation_y(-self.turn) * (later.translation - self.translation),
            turn: later.turn - self.turn,
        }
    }

    pub(in crate::animation) fn scaled(self, factor: f32) -> Self {
        Self::default().plus(self, factor)
    }

    /// Adds `weight` of another move, as a blend does.
    pub(in crate::animation) fn plus(self, other: Self, weight: f32) -> Self {
        Self { translation: self.translation + other.translation * weight, turn: self.turn + other.turn * weight }
    }
}

#[derive(Debug)]
pub struct BakedClip {
    pub duration: f64,
    pub is_additive: bool,
    times: FrameTimes,
    /// One pose for each of `times`.
    frames: Frames,
    /// The rest pose, if what this adds to another pose is its difference from that and not from its first frame.
    rest: Option<Frames>,
    /// How far the root has come at each frame; empty without root motion.
    travel: Vec<RootMotion>,
    /// How far each node ends from where it began, over the ground, after root motion has been taken out.
    pub drifts: Vec<Vec3>,
}

/// The joint that gives root motion.
#[derive(Clone, Copy)]
pub struct RootJoint {
    pub node: usize,
    /// Whether its turn about the vertical is part of the motion.
    pub turns: bool,
}

impl BakedClip {
    pub fn new(clip: &Clip, model: &Model, layout: &PoseLayout, root: Option<RootJoint>) -> Self {
        let times = frame_times(clip, layout);
        let turns = match root {
            Some(RootJoint { node, turns: true }) => turns_of(node, clip, model, &times),
            _ => vec![0.0; times.len()],
        };
        let mut travel = Vec::new();
        let mut first_position = None;
        let mut at_ends = Vec::new();
        let poses = times.iter().zip(turns).map(|(time, turn)| {
            let mut pose = pose_at(clip, model, *time);
            if let Some(root) = root {
                let model_from_nodes = model.model_from_nodes(&pose);
                let position = Vec3::from(model_from_nodes[root.node].translation);
                let first_position = *first_position.get_or_insert(position);
                let translation = (position - Quat::from_rotation_y(turn) * first_position) * vec3(1.0, 0.0, 1.0);
                let motion = RootMotion { translation, turn };
                remove_motion(motion, root.node, model, &model_from_nodes, &mut pose);
                travel.push(motion);
            }
            if [times.first(), times.last()].contains(&Some(time)) {
                at_ends.push(model.model_from_nodes(&pose));
            }
            layout.pack(&pose)
        });
        let frames = Frames::new(layout, poses);
        // A single pose never differs from its first frame.
        let adds_to_rest = clip.is_additive || clip.duration == 0.0;
        let rest = if adds_to_rest { Some(Frames::new(layout, [layout.pack(&model.rest_pose())])) } else { None };
        let times = FrameTimes::new(times);
        let drifts = drifts(&at_ends);
        Self { duration: clip.duration.into(), is_additive: clip.is_additive, times, frames, rest, travel, drifts }
    }

    /// The pose at `time`, for [`PoseLayout::sum`].
    pub fn sample(&self, time: f64, weight: f32) -> Sample<'_> {
        let Between { from, to, share } = self.times.around(time);
        Sample { frames: &self.frames, from, to, share, weight }
    }

    /// The pose that its difference is taken from, when it is added to another.
    pub fn reference(&self, weight: f32) -> Sample<'_> {
        match &self.rest {
            Some(frames) => Sample { frames, from: 0, to: 0, share: 0.0, weight },
            None => self.sample(0.0, weight),
        }
    }

    fn travel_at(&self, time: f64) -> RootMotion {
        let Between { from, to, share } = self.times.around(time);
        self.travel[from].scaled(1.0 - share).plus(self.travel[to], share)
    }

    /// The root motion between two times, which for a loop may be passes apart.
    pub fn travel(&self, from: f64, to: f64, loops: bool) -> RootMotion {
        if self.travel.is_empty() {
            return RootMotion::default();
        }
        let pass_at = |time: f64| if loops { (time / self.duration).floor() } else { 0.0 };
        let first_pass = pass_at(from);
        let last_pass = pass_at(to);
        let mut whole_passes = RootMotion::default();
        for _ in 0..(last_pass - first_pass).min(1e4) as usize {
            whole_passes = whole_passes.then(self.travel_at(self.duration));
        }
        let start = self.travel_at(from - first_pass * self.duration);
        let end = whole_passes.then(self.travel_at(to - last_pass * self.duration));
        start.until(end)
    }
}

/// The clip's own times, or fewer and evenly spaced ones if those would take too much memory.
fn frame_times(clip: &Clip, layout: &PoseLayout) -> Vec<f32> {
    let times = clip.frame_times();
    if times.len() * layout.rows <= MAX_ROWS {
        return times;
    }
    let count = (MAX_ROWS / layout.rows).max(2);
    (0..count).map(|frame| clip.duration * frame as f32 / (count - 1) as f32).collect()
}

/// From the first of some placed poses to the last. A single pose has none.
fn drifts(poses: &[Vec<Affine3A>]) -> Vec<Vec3> {
    let [first, .., last] = poses else { return Vec::new() };
    first.iter().zip(last).map(|(from, to)| Vec3::from(to.translation - from.translation).with_y(0.0)).collect()
}

fn pose_at(clip: &Clip, model: &Model, time: f32) -> Pose {
    let mut pose = model.rest_pose();
    clip.apply(time, &mut pose);
    pose
}

/// How far a node has turned about the vertical at each of `times`, since the first.
fn turns_of(node: usize, clip: &Clip, model: &Model, times: &[f32]) -> Vec<f32> {
    let rotation_at = |time: f32| {
        let model_from_nodes = model.model_from_nodes(&pose_at(clip, model, time));
        let (_, rotation, _) = decompose(&model_from_nodes[node], Vec3::ONE);
        rotation
    };
    let from_first = rotation_at(times[0]).inverse();
    let rotations: Vec<_> = times.iter().map(|time| rotation_at(*time) * from_first).collect();
    headings(&rotations)
}

/// Takes `motion` out of the root joint, so that the pose stays in place.
fn remove_motion(motion: RootMotion, root: usize, model: &Model, model_from_nodes: &[Affine3A], pose: &mut Pose) {
    let model_from_parent = model.nodes[root].parent.map_or(model.model_from_file, |parent| model_from_nodes[parent]);
    let parent_from_root = model_from_parent.inverse() * motion.to_affine().inverse() * model_from_nodes[root];
    if parent_from_root.is_finite() {
        let joint = &mut pose.nodes[root];
        let (_, rotation, translation) = decompose(&parent_from_root, joint.scale);
        joint.rotation = rotation;
        joint.translation = translation;
    }
}
