//! The joints that carry a character over the ground, and where a clip puts them.

use glam::{Affine3A, Quat, Vec3};
use rustc_hash::{FxHashMap, FxHashSet};

use super::keys;
use crate::Bounds;
use crate::geometry::{decompose, headings};
use crate::model::clip::{Channel, Clip, Property};
use crate::model::rig::{Bone, Rig, nearest_axis};
use crate::model::{Joint, Model};

/// Frames are added where a clip has fewer than this many a second, so that a curved path stays curved.
const MIN_FRAME_RATE: f32 = 24.0;
const MAX_ADDED_FRAMES: f32 = 100_000.0;
/// So many nodes above the hips are looked at for travel. A rig has two or three.
const MAX_ROOTS: usize = 16;

/// A character that plays one clip. It is measured and moved in the model's space, turned so that its up is Y.
pub struct Body<'a> {
    pub model: &'a Model,
    pub rig: &'a Rig,
    pub hips: usize,
    /// In metres, how high the hips rest above the lowest joint. Every tolerance is a share of it.
    pub height: f32,
    /// The frames at which it is measured and moved. The first is at 0 and the last at the clip's end.
    pub times: Vec<f32>,
    upright_from_file: Affine3A,
    at_rest: Vec<Affine3A>,
    floor: f32,
}

/// Where a node is in each frame.
pub struct Track {
    pub positions: Vec<Vec3>,
    /// In radians about the vertical, since the first frame.
    pub headings: Vec<f32>,
}

/// What carries a body in a clip.
pub struct Carrier {
    pub node: usize,
    pub track: Track,
    /// It stays on the ground, so all its movement is travel. That of hips is partly sway.
    pub is_root: bool,
}

/// `node`, then each of its ancestors.
fn lineage(model: &Model, node: usize) -> impl Iterator<Item = usize> {
    std::iter::successors(Some(node), |node| model.nodes[*node].parent)
}

fn is_motion(channel: &Channel) -> bool {
    matches!(channel.property, Property::Translation | Property::Rotation)
}

fn moved_nodes(clip: &Clip) -> FxHashSet<usize> {
    clip.channels
        .iter()
        .filter(|channel| is_motion(channel) && keys::varies(channel))
        .map(|channel| channel.node)
        .collect()
}

/// A humanoid's hips, the top joint that has a pair of limbs, or the top of whatever moves.
fn hips_of(model: &Model, rig: &Rig, clip: &Clip) -> Option<usize> {
    let first_limb = || rig.joints().iter().copied().find(|joint| rig.opposite(*joint) != *joint);
    let moved = moved_nodes(clip);
    let first_moved = || model.node_order.iter().copied().find(|node| moved.contains(node));
    rig.node(Bone::Hips)
        .or_else(|| model.nodes[first_limb()?].parent)
        .or_else(first_moved)
        .or(model.scene_nodes.first().copied())
}

/// Y, unless it is a humanoid that stands on another floor. A capture was stood up as it was read.
fn up_of(model: &Model, rig: &Rig) -> Vec3 {
    let up = nearest_axis(rig.up());
    let stands = rig.posture(&rig.skeleton.placed).is_some_and(|posture| posture.is_grounded(up));
    if stands && model.bvh.is_none() { up } else { Vec3::Y }
}

fn times_of(clip: &Clip) -> Vec<f32> {
    let rate = MIN_FRAME_RATE.min(MAX_ADDED_FRAMES / clip.duration);
    let mut times = vec![0.0];
    for &[from, to] in clip.frame_times().array_windows() {
        let pieces = ((to - from) * rate - 0.01).ceil().max(1.0) as u32;
        times.extend((1..pieces).map(|piece| from + (to - from) * piece as f32 / pieces as f32));
        times.push(to);
    }
    times.dedup();
    times
}

impl<'a> Body<'a> {
    /// `None` if the model has no nodes.
    pub fn of(model: &'a Model, rig: &'a Rig, clip: &Clip) -> Option<Self> {
        let hips = hips_of(model, rig, clip)?;
        let upright = Affine3A::from_quat(Quat::from_rotation_arc(up_of(model, rig), Vec3::Y));
        let skeleton = &rig.skeleton;
        let placed =
            if skeleton.has_skin { skeleton.placed.clone() } else { model.model_from_nodes(&model.played_pose()) };
        let at_rest: Vec<_> = placed.into_iter().map(|node| upright * node).collect();
        let upright_from_file = upright * model.model_from_file;
        let joints = rig.joints().iter().chain([&hips]);
        let bounds: Bounds = joints.map(|joint| Vec3::from(at_rest[*joint].translation)).collect();
        let height = (at_rest[hips].translation.y - bounds.min.y).max(bounds.size().max_element() * 0.2);
        let height = if height.is_normal() { height } else { 1.0 };
        Some(Self { model, rig, hips, height, times: times_of(clip), upright_from_file, at_rest, floor: bounds.min.y })
    }

    /// The point on the ground under a node, when the body stands over the origin.
    pub fn home(&self, node: usize) -> Vec3 {
        let at_rest = Vec3::from(self.at_rest[node].translation).with_y(0.0);
        // A file of motion alone may rest wherever its actor stood. An animal's hips are behind its middle.
        let is_astray = !self.rig.skeleton.has_skin && self.rig.is_humanoid() && at_rest.length() > 0.1 * self.height;
        if is_astray || self.model.bvh.is_some() { Vec3::ZERO } else { at_rest }
    }

    fn rests_on_ground(&self, node: usize) -> bool {
        self.at_rest[node].translation.y - self.floor < self.height * 0.25
    }

    /// The joint that `chosen` names, or the top of the skeleton.
    pub fn root(&self, chosen: &Joint) -> Result<usize, String> {
        let mut above = lineage(self.model, self.hips);
        if chosen.0.is_empty() {
            let top = above.filter(|node| self.rig.joints().contains(node)).last();
            return Ok(self.rig.node(Bone::Root).or(top).unwrap_or(self.hips));
        }
        let hips = &self.model.nodes[self.hips].name;
        let named = above.find(|node| self.model.nodes[*node].name == chosen.0);
        named.ok_or_else(|| format!("\"{}\" is neither \"{hips}\" nor a joint above it", chosen.0))
    }

    /// The joints that it stands on.
    pub fn feet(&self) -> Vec<usize> {
        if self.rig.is_humanoid() {
            let bones = [Bone::LeftFoot, Bone::RightFoot, Bone::LeftToes, Bone::RightToes];
            return bones.into_iter().filter_map(|bone| self.rig.node(bone)).collect();
        }
        let is_foot = |joint: &usize| self.rig.opposite(*joint) != *joint && self.rests_on_ground(*joint);
        self.rig.joints().iter().copied().filter(is_foot).collect()
    }

    /// Where a node is in the model in each frame. `None` stands for the file's own space.
    fn placements(&self, clip: &Clip, node: Option<usize>) -> Vec<Affine3A> {
        let mut placed = vec![self.upright_from_file; self.times.len()];
        let upwards: Vec<_> = node.into_iter().flat_map(|node| lineage(self.model, node)).collect();
        let channels: FxHashMap<_, _> =
            clip.channels.iter().map(|channel| ((channel.node, channel.property as usize), channel)).collect();
        for &index in upwards.iter().rev() {
            let node = &self.model.nodes[index];
            let channel = |property: Property| channels.get(&(index, property as usize)).copied();
            let translations = channel(Property::Translation);
            let rotations = channel(Property::Rotation);
            let scales = channel(Property::Scale);
            for (placed, time) in placed.iter_mut().zip(&self.times) {
                let time = clip.start + time;
                let vector = |channel: &Channel| {
                    let span = channel.span(time);
                    Vec3::from_array(std::array::from_fn(|axis| channel.number(span, axis)))
                };
                *placed *= Affine3A::from_scale_rotation_translation(
                    scales.map_or(node.scale, vector),
                    rotations.map_or(node.rotation, |channel| channel.rotation(channel.span(time))),
                    translations.map_or(node.translation, vector),
                );
            }
        }
        placed
    }

    pub fn track(&self, clip: &Clip, node: usize) -> Track {
        let placed = self.placements(clip, Some(node));
        let from_first = rotation_of(&placed[0]).inverse();
        let turns: Vec<_> = placed.iter().map(|placed| rotation_of(placed) * from_first).collect();
        Track { positions: placed.iter().map(|placed| placed.translation.into()).collect(), headings: headings(&turns) }
    }

    /// How far a node is turned about the vertical in the first frame, from how it rests.
    pub fn first_heading(&self, clip: &Clip, node: usize) -> f32 {
        let turn = rotation_of(&self.placements(clip, Some(node))[0]) * rotation_of(&self.at_rest[node]).inverse();
        2.0 * turn.y.atan2(turn.w)
    }

    /// The highest of the hips and the nodes above them that moves or turns.
    pub fn carrier(&self, clip: &Clip) -> Carrier {
        let moved = moved_nodes(clip);
        let above: Vec<_> = lineage(self.model, self.hips).skip(1).filter(|node| moved.contains(node)).collect();
        for &node in above.iter().rev().take(MAX_ROOTS) {
            let track = self.track(clip, node);
            let moves = track.positions.iter().any(|at| at.distance(track.positions[0]) > self.height * 0.02);
            if moves || track.headings.iter().any(|heading| heading.abs() > 0.02) {
                return Carrier { node, track, is_root: self.rests_on_ground(node) };
            }
        }
        Carrier { node: self.hips, track: self.track(clip, self.hips), is_root: false }
    }

    /// `node`, and those beside it that must go along: some rigs hang their feet or their IK targets from the root.
    pub fn with_companions(&self, clip: &Clip, node: usize) -> Vec<usize> {
        let parent = self.model.nodes[node].parent;
        let is_shifted = |channel: &&Channel| channel.property == Property::Translation && keys::varies(channel);
        let shifted = clip.channels.iter().filter(is_shifted).map(|channel| channel.node);
        let is_beside = |other: &usize| self.model.nodes.get(*other).is_some_and(|other| other.parent == parent);
        let mut nodes: Vec<_> = shifted.filter(is_beside).chain([node]).collect();
        nodes.sort_unstable();
        nodes.dedup();
        nodes
    }

    /// The clip with `nodes` moved in the model's space, by one of `moves` in each frame. None is above another.
    pub fn moved(&self, clip: &Clip, nodes: &[usize], moves: &[Affine3A]) -> Clip {
        let is_replaced = |channel: &Channel| is_motion(channel) && nodes.contains(&channel.node);
        let mut channels: Vec<_> = clip.trimmed_channels().filter(|channel| !is_replaced(channel)).collect();
        for &node in nodes {
            let rest = &self.model.nodes[node];
            let parents = self.placements(clip, rest.parent);
            let mut translations = Vec::new();
            let mut rotations = Vec::new();
            let mut previous = rest.rotation;
            for ((placed, parent), step) in self.placements(clip, Some(node)).iter().zip(&parents).zip(moves) {
                let local = parent.inverse() * *step * *placed;
                // Below a parent that is scaled to nothing, no place is better than another.
                let (_, rotation, translation) = if local.is_finite() {
                    decompose(&local, rest.scale)
                } else {
                    (rest.scale, previous, rest.translation)
                };
                previous = if rotation.dot(previous) < 0.0 { -rotation } else { rotation };
                translations.extend(translation.to_array());
                rotations.extend(previous.to_array());
            }
            channels.push(keys::linear(node, Property::Translation, self.times.clone(), translations));
            channels.push(keys::linear(node, Property::Rotation, self.times.clone(), rotations));
        }
        keys::with_channels(clip, channels)
    }
}

fn rotation_of(placed: &Affine3A) -> Quat {
    decompose(placed, Vec3::ONE).1
}
