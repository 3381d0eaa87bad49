//! The joints that two skeletons name alike, and whether that makes them one rig.

use rustc_hash::{FxHashMap, FxHashSet};

use super::actor::Actor;
use crate::model::Clip;
use crate::model::rig::{Bone, Chain, bare};

/// Skeletons with fewer joints than this are props, whose clips go by names alone.
const FEW_JOINTS: usize = 8;
/// The bones of one rig differ by no more than this share of their whole length.
const SAME_BUILD: f32 = 0.02;

pub struct Namesakes {
    /// The target's node for each of the source's.
    nodes: Vec<Option<usize>>,
    /// The source's nodes that its clips move, or all its joints if it has no clips.
    pub moved: Vec<usize>,
}

impl Namesakes {
    pub fn of(source: &Actor, target: &Actor) -> Self {
        let by_name: FxHashMap<_, _> =
            target.model.nodes.iter().enumerate().rev().map(|(at, node)| (bare(&node.name), at)).collect();
        let nodes = source.model.nodes.iter().map(|node| by_name.get(bare(&node.name)).copied()).collect();
        let animated: FxHashSet<_> = source.model.clips.iter().flat_map(Clip::moved_nodes).collect();
        let mut moved = source.model.node_order.clone();
        if !animated.is_empty() {
            moved.retain(|node| animated.contains(node));
        }
        Self { nodes, moved }
    }

    pub fn target_of(&self, node: usize) -> Option<usize> {
        self.nodes[node]
    }

    /// Each of the source's nodes that has a namesake, with that.
    pub fn pairs(&self) -> impl Iterator<Item = (usize, usize)> {
        self.nodes.iter().enumerate().filter_map(|(from, to)| Some((from, (*to)?)))
    }

    /// Whether the parents of a node and of its namesake are namesakes too.
    pub fn has_same_parent(&self, [source, target]: [&Actor; 2], node: usize) -> bool {
        let parent = source.model.nodes[node].parent.and_then(|parent| self.nodes[parent]);
        parent.is_some() && self.nodes[node].is_some_and(|own| target.model.nodes[own].parent == parent)
    }

    pub fn are_few(&self) -> bool {
        self.pairs().count() < FEW_JOINTS
    }

    /// Whether the target has most of what the source moves, or is mostly made of that, and in the same order.
    pub fn cover(&self, actors: [&Actor; 2]) -> bool {
        let matched: Vec<_> = self.moved.iter().copied().filter(|node| self.nodes[*node].is_some()).collect();
        let possible = self.moved.len().min(actors[1].rig.joints().len());
        if possible < FEW_JOINTS {
            return !matched.is_empty() && matched.len() * 3 >= possible;
        }
        // Names such as "Bone.007" are shared by any two creatures.
        let in_order = matched.iter().filter(|node| self.has_same_parent(actors, **node)).count();
        matched.len() * 4 >= possible * 3 && (in_order + 2) * 5 >= matched.len() * 4
    }

    /// The length of the target's bones over that of their namesakes, or 1 if they have none.
    pub fn size_ratio(&self, [source, target]: [&Actor; 2]) -> f32 {
        let length = |actor: &Actor, node: usize| {
            actor.model.nodes[node].parent.map_or(0.0, |parent| actor.rest.offset(parent, node).length())
        };
        let own: f32 = self.pairs().map(|(_, to)| length(target, to)).sum();
        let ratio = own / self.pairs().map(|(from, _)| length(source, from)).sum::<f32>();
        if ratio.is_normal() { ratio } else { 1.0 }
    }

    /// Whether their bones have the same lengths, and lie along the same axes of their joints, whatever the units.
    pub fn have_same_build(&self, actors: [&Actor; 2]) -> bool {
        let [source, target] = actors;
        let spine = source.rig.chains().iter().find(|chain| chain.name == Chain::SPINE);
        let body = source.rig.node(Bone::Hips).or(spine.map(|spine| spine.nodes[0]));
        let mut bones = Vec::new();
        let mut lengths_in_files = [0.0; 2];
        for (from, to) in self.pairs() {
            let (Some(parent), Some(other)) = (source.model.nodes[from].parent, target.model.nodes[to].parent) else {
                continue;
            };
            let is_in_body = body.map_or(self.nodes[parent].is_some(), |body| source.rig.skeleton.is_below(from, body));
            if is_in_body && source.model.nodes[from].mesh.is_none() {
                let own = source.axes(parent).inverse() * source.rest.offset(parent, from);
                bones.push([own, target.axes(other).inverse() * target.rest.offset(other, to)]);
                lengths_in_files[0] += source.model.nodes[from].translation.length();
                lengths_in_files[1] += target.model.nodes[to].translation.length();
            }
        }
        let [source_length, target_length] =
            [0, 1].map(|side| bones.iter().map(|bone| bone[side].length()).sum::<f32>());
        let ratio = target_length / source_length;
        let is_one = |ratio: f32| (ratio - 1.0).abs() < SAME_BUILD;
        // Clips that go by names are converted for other units, and for a character that was scaled as a whole.
        let is_convertible =
            is_one(ratio) || is_one(lengths_in_files[1] / lengths_in_files[0]) || !(0.5..2.0).contains(&ratio);
        let miss: f32 = bones.iter().map(|[own, other]| other.distance(*own * ratio)).sum();
        is_convertible && miss <= SAME_BUILD * target_length
    }
}
