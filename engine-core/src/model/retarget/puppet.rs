//! Poses the target from the turns of some of its joints, whatever its hierarchy, and writes the result as keys.
//!
//! Each joint hangs from a leader. That is its parent, unless the rig's parents are not the body's: a foot may be a
//! child of the root, or a thigh of a control.

use std::cell::LazyCell;

use glam::{Affine3A, Quat, Vec3};

use super::actor::{Actor, Frame};
use crate::geometry::decompose;
use crate::model::rig::skin_movers;
use crate::model::{Channel, Interpolation, Pose, Property};

/// Rotations, and translations as a share of the skeleton's size, that differ by less than this are one.
const TOLERANCE: f32 = 2e-5;
/// As a share of the skeleton's size, how near two joints are if one is a copy of the other.
const SAME_PLACE: f32 = 0.005;

pub struct Puppet {
    /// The joint that is placed freely, and that the others hang from.
    pub body: usize,
    /// The joint above that, which is placed freely too.
    pub root: Option<usize>,
    leaders: Vec<Option<usize>>,
    /// The joints that are given turns, each after its leader.
    driven: Vec<usize>,
    is_driven: Vec<bool>,
    /// The nodes that get keys, parents first.
    keyed: Vec<usize>,
}

impl Puppet {
    pub fn new(actor: &Actor, body: usize) -> Self {
        let mut leaders: Vec<_> = actor.model.nodes.iter().map(|node| node.parent).collect();
        let mut is_driven = vec![false; leaders.len()];
        let root = actor.rig.root_above(body).filter(|root| *root != body);
        for free in root.into_iter().chain([body]) {
            leaders[free] = None;
            is_driven[free] = true;
        }
        Self { body, root, leaders, driven: vec![body], is_driven, keyed: Vec::new() }
    }

    /// `leader` must be driven already. Returns whether `joint` was not.
    pub fn drive(&mut self, joint: usize, leader: usize) -> bool {
        if self.is_driven[joint] {
            return false;
        }
        self.leaders[joint] = Some(leader);
        self.is_driven[joint] = true;
        self.driven.push(joint);
        true
    }

    /// The nearest joint of the body above `joint`.
    pub fn driven_above(&self, actor: &Actor, joint: usize) -> Option<usize> {
        actor.rig.skeleton.ancestors(joint).find(|above| self.is_driven[*above] && Some(*above) != self.root)
    }

    /// The joint that a driven one hangs from.
    pub fn leader(&self, joint: usize) -> usize {
        self.leaders[joint].unwrap_or(joint)
    }

    /// To be called when all its joints are driven.
    pub fn finish(&mut self, actor: &Actor) {
        self.lead_strays(actor);
        let nodes = &actor.model.nodes;
        let mut is_keyed = self.is_driven.clone();
        for &node in actor.model.node_order.iter().rev() {
            is_keyed[node] |= self.leaders[node] != nodes[node].parent;
            if let Some(parent) = nodes[node].parent {
                is_keyed[parent] |= is_keyed[node];
            }
        }
        self.keyed = actor.model.node_order.iter().copied().filter(|node| is_keyed[*node]).collect();
    }

    /// Joints outside the body's tree would stay behind. One that is a copy of a driven joint follows that, as Unreal's
    /// `ik_foot_l` should. One that moves skin follows the nearest bone, or the body if it is above that.
    fn lead_strays(&mut self, actor: &Actor) {
        let skeleton = &actor.rig.skeleton;
        let tolerance = SAME_PLACE * skeleton.reach(self.body);
        let moves_skin = LazyCell::new(|| skin_movers(actor.model));
        let mut is_carried = vec![false; self.leaders.len()];
        for &joint in &skeleton.joints {
            is_carried[joint] = skeleton.parent(joint).is_some_and(|parent| is_carried[parent]);
            if self.is_driven[joint] {
                is_carried[joint] |= Some(joint) != self.root;
                continue;
            }
            if self.driven_above(actor, joint).is_some() {
                continue;
            }
            if skeleton.is_below(self.body, joint) {
                if skeleton.is_bound[joint] && moves_skin[joint] {
                    let root_below = self.root.filter(|root| skeleton.is_below(*root, joint));
                    self.leaders[joint] = root_below.or(Some(self.body));
                    is_carried[joint] = root_below.is_none();
                }
                continue;
            }
            let twins = self.driven.iter().copied().filter(|twin| skeleton.distance(joint, *twin) <= tolerance);
            let mut leader = twins.max_by_key(|twin| actor.rig.names[joint].likeness(&actor.rig.names[*twin]));
            let is_loose = leader.is_none() && !is_carried[joint] && skeleton.is_bound[joint];
            if is_loose && (moves_skin[joint] || actor.rig.names[joint].deforms) {
                leader = Some(self.nearest_bone(actor, joint));
            }
            if leader.is_some() {
                self.leaders[joint] = leader;
                is_carried[joint] = true;
            }
        }
    }

    /// The driven joint whose bone passes nearest to `joint`.
    fn nearest_bone(&self, actor: &Actor, joint: usize) -> usize {
        let rest = &actor.rest;
        let mut nearest = self.body;
        let mut least = f32::INFINITY;
        for &end in &self.driven {
            let start = self.leader(end);
            let bone = rest.offset(start, end);
            let share =
                (rest.offset(start, joint).dot(bone) / bone.length_squared().max(f32::MIN_POSITIVE)).clamp(0.0, 1.0);
            let distance = rest.offset(start, joint).distance(bone * share);
            if distance < least {
                least = distance;
                nearest = if share < 1.0 { start } else { end };
            }
        }
        nearest
    }

    /// Works out the rest of a frame from the turns of the driven joints, and from where the body and the root are.
    pub fn settle(&self, actor: &Actor, frame: &mut Frame) {
        let followers = self.keyed.iter().filter(|node| !self.is_driven[**node]);
        for &node in self.driven.iter().chain(followers) {
            let Some(leader) = self.leaders[node] else { continue };
            frame.positions[node] = frame.positions[leader] + frame.turns[leader] * actor.rest.offset(leader, node);
            if !self.is_driven[node] {
                frame.turns[node] = frame.turns[leader];
            }
        }
    }

    /// The translation and the rotation of each keyed node, relative to its parent. Scales stay as they are at rest.
    fn locals(&self, actor: &Actor, frame: &Frame) -> Vec<(Vec3, Quat)> {
        let model = actor.model;
        let mut placed = vec![model.model_from_file; model.nodes.len()];
        let mut locals = Vec::with_capacity(self.keyed.len());
        for &index in &self.keyed {
            let node = &actor.played.nodes[index];
            let model_from_parent = model.nodes[index].parent.map_or(model.model_from_file, |parent| placed[parent]);
            let local = model_from_parent.inverse() * actor.placed(frame, index);
            let (_, rotation, translation) = if local.is_finite() {
                decompose(&local, node.scale)
            } else {
                (node.scale, node.rotation, node.translation)
            };
            placed[index] =
                model_from_parent * Affine3A::from_scale_rotation_translation(node.scale, rotation, translation);
            locals.push((translation, rotation));
        }
        locals
    }

    pub fn pose(&self, actor: &Actor, frame: &Frame) -> Pose {
        let mut pose = actor.played.clone();
        for (&node, (translation, rotation)) in self.keyed.iter().zip(self.locals(actor, frame)) {
            pose.nodes[node].translation = translation;
            pose.nodes[node].rotation = rotation;
        }
        pose
    }

    /// Keys for all that is not at rest. The body's span the whole clip, so that it keeps its length in any file.
    pub fn channels(&self, actor: &Actor, times: &[f32], frames: &[Frame]) -> Vec<Channel> {
        let locals: Vec<_> = frames.iter().map(|frame| self.locals(actor, frame)).collect();
        let size = actor.rig.skeleton.reach(self.body);
        let mut channels = Vec::new();
        for (slot, &index) in self.keyed.iter().enumerate() {
            let node = &actor.model.nodes[index];
            let mut translations = Vec::new();
            let mut rotations = Vec::new();
            let mut previous = node.rotation;
            for (translation, rotation) in locals.iter().map(|frame| frame[slot]) {
                previous = if rotation.dot(previous) < 0.0 { -rotation } else { rotation };
                translations.extend(translation.to_array());
                rotations.extend(previous.to_array());
            }
            let unit = node.parent.map_or(actor.model.model_from_file, |parent| actor.rig.skeleton.placed[parent]);
            let slack = if index == self.body { -1.0 } else { TOLERANCE * size / unit.x_axis.length() };
            let keys = |property, width, values| Channel {
                node: index,
                property,
                interpolation: Interpolation::Linear,
                width,
                times: times.to_vec(),
                values,
            };
            channels.extend(thinned(keys(Property::Translation, 3, translations), &node.translation.to_array(), slack));
            channels.extend(thinned(keys(Property::Rotation, 4, rotations), &node.rotation.to_array(), TOLERANCE));
        }
        channels.extend(actor.model.holding_channels(&actor.played, &channels));
        channels
    }
}

/// A channel that never changes keeps one key, and none if that is `at_rest`.
fn thinned(mut channel: Channel, at_rest: &[f32], slack: f32) -> Option<Channel> {
    let stays_at = |value: &[f32]| channel.values.iter().zip(value.iter().cycle()).all(|(a, b)| (a - b).abs() <= slack);
    if stays_at(at_rest) {
        return None;
    }
    if stays_at(&channel.values[..channel.width]) {
        channel.times.truncate(1);
        channel.values.truncate(channel.width);
    }
    Some(channel)
}
