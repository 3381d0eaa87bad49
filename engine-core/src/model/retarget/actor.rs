//! One of the two models, seen from where both look alike: Y is up, and it faces +Z.

use glam::{Affine3A, Quat, Vec3};

use crate::model::rig::{Rig, nearest_axis, rotation_of, sampled_poses};
use crate::model::{Clip, Model, Pose};

/// Clips with sparser keys get this many frames a second, since feet are planted frame by frame.
const MIN_RATE: f32 = 24.0;
/// Frames a second at which steps are found.
const EVEN_RATE: f32 = 60.0;
/// Above this many frames times nodes, frames are left out evenly.
const MAX_SAMPLES: usize = 1 << 23;

/// A pose in the common space, by the index of each node.
#[derive(Clone)]
pub struct Frame {
    pub positions: Vec<Vec3>,
    /// How far each node has turned from the reference pose. That does not depend on the joint's own axes.
    pub turns: Vec<Quat>,
}

impl Frame {
    pub fn offset(&self, from: usize, to: usize) -> Vec3 {
        self.positions[to] - self.positions[from]
    }

    /// The length of the way through these joints.
    pub fn length_of(&self, path: &[usize]) -> f32 {
        path.array_windows().map(|[from, to]| self.offset(*from, *to).length()).sum()
    }
}

pub struct Actor<'a> {
    pub model: &'a Model,
    pub rig: Rig,
    /// The reference pose.
    pub rest: Frame,
    /// What its clips start from.
    pub played: Pose,
    /// The nodes above its whole skeleton, whose scale is that of its travel.
    carriers: Vec<usize>,
    /// From the common space to that in which its clips play.
    stage: Quat,
    /// Takes each node's own axes out of its rotation.
    unturned: Vec<Quat>,
}

impl<'a> Actor<'a> {
    pub fn new(model: &'a Model) -> Self {
        let rig = Rig::of(model);
        let placed = &rig.skeleton.placed;
        let positions = placed.iter().map(|node| rig.stance.inverse() * Vec3::from(node.translation)).collect();
        Self {
            model,
            rest: Frame { positions, turns: vec![Quat::IDENTITY; placed.len()] },
            played: model.played_pose(),
            carriers: model.carriers(),
            stage: stage_of(model, &rig),
            unturned: placed.iter().map(|node| rotation_of(node).inverse() * rig.stance).collect(),
            rig,
        }
    }

    fn frame_of(&self, mut pose: Pose) -> Frame {
        for &node in &self.carriers {
            pose.nodes[node].scale = self.played.nodes[node].scale;
        }
        let placed = self.model.model_from_nodes(&pose);
        let from_stage = self.stage.inverse();
        let turn = |(node, unturned): (&Affine3A, &Quat)| (from_stage * rotation_of(node) * *unturned).normalize();
        Frame {
            positions: placed.iter().map(|node| from_stage * Vec3::from(node.translation)).collect(),
            turns: placed.iter().zip(&self.unturned).map(turn).collect(),
        }
    }

    pub fn frame_at(&self, clip: &Clip, time: f32) -> Frame {
        let mut pose = self.played.clone();
        clip.apply(time, &mut pose);
        self.frame_of(pose)
    }

    /// Frames from all over its clips.
    pub fn samples(&self) -> Vec<Frame> {
        self.model.sampled_from(&self.played, 128).map(|pose| self.frame_of(pose)).collect()
    }

    /// A node's own axes in the reference pose.
    pub fn axes(&self, node: usize) -> Quat {
        self.unturned[node].inverse()
    }

    /// Where a frame puts a node, in the model's space.
    pub fn placed(&self, frame: &Frame, node: usize) -> Affine3A {
        let turn = Affine3A::from_quat(self.stage * frame.turns[node] * self.rig.stance.inverse());
        Affine3A { translation: (self.stage * frame.positions[node]).into(), ..turn * self.rig.skeleton.placed[node] }
    }
}

/// A capture's zero pose may stand along another axis than its motion does, or face another way.
fn stage_of(model: &Model, rig: &Rig) -> Quat {
    let is_trusted = rig.posture(&rig.skeleton.placed).is_none_or(|posture| posture.is_grounded(rig.up()));
    if rig.skeleton.has_skin || is_trusted {
        return rig.stance;
    }
    let postures: Vec<_> = sampled_poses(model, 16).filter_map(|placed| rig.posture(&placed)).collect();
    let up = nearest_axis(postures.iter().map(|posture| posture.pelvis() - posture.feet()).sum());
    let grounded = postures.iter().filter(|posture| posture.is_grounded(up)).count();
    if up.dot(rig.up()) < 0.5 && up.max_element() > 0.0 && grounded * 2 > postures.len() {
        return Quat::from_rotation_arc(Vec3::Y, up);
    }
    let starts_as_it_rests = postures.first().is_none_or(|posture| posture.hip_line().dot(rig.left()) > 0.7);
    if starts_as_it_rests { rig.stance } else { Quat::from_rotation_arc(Vec3::Y, rig.up()) }
}

/// The times at which a clip is retargeted: those of its keys, and more between keys that are far apart.
pub fn frame_times(clip: &Clip, node_count: usize) -> Vec<f32> {
    let most = (MAX_SAMPLES / node_count.max(1)).max(2);
    let keys = clip.frame_times();
    if keys.len() as f32 + clip.duration * MIN_RATE > most as f32 {
        let count = most.min(keys.len().max((clip.duration * MIN_RATE) as usize)).max(2);
        return (0..count).map(|frame| clip.duration * frame as f32 / (count - 1) as f32).collect();
    }
    let mut times = Vec::new();
    for &[from, to] in keys.array_windows() {
        let pieces = ((to - from) * MIN_RATE - 0.01).ceil().max(1.0);
        times.extend((0..pieces as usize).map(|piece| from + (to - from) * piece as f32 / pieces));
    }
    times.push(clip.duration);
    times.dedup();
    times
}

/// Times that are evenly spread over a clip, whatever its keys.
pub fn even_times(clip: &Clip, node_count: usize) -> Vec<f32> {
    let gaps = ((clip.duration * EVEN_RATE).round() as usize).min(MAX_SAMPLES / 2 / node_count.max(1)).max(1);
    (0..=gaps).map(|frame| clip.duration * frame as f32 / gaps as f32).collect()
}
