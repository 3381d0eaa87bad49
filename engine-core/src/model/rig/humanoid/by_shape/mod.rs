//! Finds a humanoid among joints whose names tell nothing: two legs under a trunk, with two arms and a head on top.

mod evidence;
mod facing;
mod limb;
mod trunk;

use glam::{Affine3A, Vec3};

use self::evidence::Evidence;
use self::limb::Limb;
use self::trunk::Trunk;
use super::map::BoneMap;
use crate::model::Model;
use crate::model::rig::flesh::Flesh;
use crate::model::rig::name::JointName;
use crate::model::rig::skeleton::Skeleton;
use crate::model::rig::{Bone, FoundBy, Side};

/// Only so many of a joint's longest branches, and of the skeleton's longest pairs, are tried as limbs.
const MAX_BRANCHES: usize = 12;
/// The cosine of the most that the trunk may lean from the legs. An animal on all fours is far past it.
const UPRIGHT: f32 = 0.75;

/// Two like branches of one joint.
struct Pair {
    fork: usize,
    /// From the fork to a tip.
    paths: [Vec<usize>; 2],
    limbs: [Limb; 2],
    length: f32,
}

impl Pair {
    /// `None` unless both pass for limbs, of one length. Joints that are nearer together than `body_width` are in the body.
    fn of(evidence: &Evidence, fork: usize, paths: [Vec<usize>; 2], body_width: f32) -> Option<Self> {
        let [first, second] = &paths;
        let limbs =
            [limb::find(evidence, first, second, body_width)?, limb::find(evidence, second, first, body_width)?];
        let [length, other] = [0, 1].map(|index| evidence.skeleton.length_of(&limbs[index].joints));
        ((length - other).abs() < 0.1 * length).then_some(Self { fork, paths, limbs, length })
    }

    /// The root, the hinge or the end of both.
    fn joints(&self, part: usize) -> [usize; 2] {
        [self.limbs[0].joints[part], self.limbs[1].joints[part]]
    }

    /// From the root of the second to that of the first.
    fn across(&self, skeleton: &Skeleton) -> Vec3 {
        let [first, second] = self.joints(0);
        skeleton.offset(second, first).normalize_or_zero()
    }
}

struct Body<'a> {
    legs: &'a Pair,
    arms: Pair,
    hips: usize,
    head: usize,
    up: Vec3,
}

/// `poses` are moments of the model's clips.
pub fn recognize(model: &Model, skeleton: &Skeleton, names: &[JointName], poses: &[Vec<Affine3A>]) -> Option<BoneMap> {
    let evidence = &Evidence { skeleton, flesh: Flesh::of_nodes(model, &skeleton.placed), poses };
    let pairs = pairs_of(evidence);
    let mut bodies = Vec::new();
    for legs in &pairs {
        bodies.extend(pairs.iter().filter_map(|arms| Body::of(evidence, legs, arms)));
    }
    let body = bodies.iter().max_by(|a, b| a.score(evidence).total_cmp(&b.score(evidence)))?;
    let left = body.left(evidence, names);
    let mut map = BoneMap::default();
    map.offer(Bone::Hips, Some(body.hips), FoundBy::Shape);
    map.offer(Bone::Head, Some(body.head), FoundBy::Shape);
    for side in Side::BOTH {
        let on_side = |pair: &Pair| usize::from((pair.across(skeleton).dot(left) > 0.0) != (side == Side::Left));
        let leg = &body.legs.limbs[on_side(body.legs)];
        let arm = &body.arms.limbs[on_side(&body.arms)];
        for (bone, joint) in
            Bone::leg(side).into_iter().zip(leg.joints).chain(Bone::arm(side).into_iter().zip(arm.joints))
        {
            map.offer(bone, Some(joint), FoundBy::Shape);
        }
        map.offer(Bone::LeftShoulder.on(side), arm.before, FoundBy::Shape);
        let toes = leg.after.iter().copied().find(|toes| skeleton.distance(leg.joints[2], *toes) > 0.0);
        map.offer(Bone::LeftToes.on(side), toes, FoundBy::Shape);
    }
    map.missing().is_empty().then_some(map)
}

fn pairs_of(evidence: &Evidence) -> Vec<Pair> {
    let skeleton = evidence.skeleton;
    let mut twins = Vec::new();
    for &fork in &skeleton.joints {
        let mut branches = skeleton.children(fork).to_vec();
        branches.sort_by(|a, b| skeleton.reach(*b).total_cmp(&skeleton.reach(*a)));
        branches.truncate(MAX_BRANCHES);
        for (index, &first) in branches.iter().enumerate() {
            let is_alike = |second: &&usize| skeleton.reach(**second) > 0.85 * skeleton.reach(first);
            twins.extend(branches[index + 1..].iter().filter(is_alike).map(|second| (fork, [first, *second])));
        }
    }
    twins.sort_by(|(_, a), (_, b)| skeleton.reach(b[0]).total_cmp(&skeleton.reach(a[0])));
    let pair = |(fork, starts): (usize, [usize; 2])| {
        Pair::of(evidence, fork, starts.map(|start| path_with_foot(skeleton, start)), 0.0)
    };
    twins.into_iter().take(4 * MAX_BRANCHES).filter_map(pair).take(MAX_BRANCHES).collect()
}

/// The longest way down from a joint. A leg that stops at the knee goes on to a foot that hangs from the root.
fn path_with_foot(skeleton: &Skeleton, start: usize) -> Vec<usize> {
    let mut path = skeleton.longest_path(start);
    if let [hip, knee] = path[..] {
        let expected = skeleton.position(knee) + skeleton.offset(hip, knee);
        let miss = |joint: &usize| skeleton.position(*joint).distance(expected);
        let is_loose = |joint: &usize| skeleton.parent(*joint).is_some_and(|parent| skeleton.is_below(hip, parent));
        let foot = skeleton.joints.iter().copied().filter(is_loose).min_by(|a, b| miss(a).total_cmp(&miss(b)));
        if let Some(foot) = foot.filter(|foot| miss(foot) < 0.5 * skeleton.distance(hip, knee)) {
            path.extend(skeleton.longest_path(foot));
        }
    }
    path
}

impl<'a> Body<'a> {
    fn of(evidence: &Evidence, legs: &'a Pair, arms: &Pair) -> Option<Self> {
        let skeleton = evidence.skeleton;
        let is_square = legs.across(skeleton).dot(arms.across(skeleton)).abs() > 0.7;
        if !is_square || legs.paths[0][0] == arms.paths[0][0] {
            return None;
        }
        let thighs = legs.joints(0);
        let arms = Pair::of(evidence, arms.fork, arms.paths.clone(), skeleton.distance(thighs[0], thighs[1]))?;
        let marks_tips = legs.limbs[0].after.len() >= 2;
        let trunk = Trunk { evidence, thighs, upper_arms: arms.joints(0), chest: arms.fork, marks_tips };
        let up = trunk.span().try_normalize()?;
        let rise = skeleton.midpoint(thighs) - skeleton.midpoint(legs.joints(2));
        let stands = rise.normalize_or_zero().dot(up) > UPRIGHT;
        let is_in_proportion = (0.25..2.5).contains(&(trunk.span().length() / legs.length));
        if !stands || !is_in_proportion {
            return None;
        }
        let [hips, head] = trunk.hips_and_head()?;
        Some(Self { legs, arms, hips, head, up })
    }

    /// Long limbs win over straps and skirts, arms with fingers over wings, and joints that move skin over controls.
    fn score(&self, evidence: &Evidence) -> f32 {
        let has_fingers = evidence.skeleton.children(self.arms.limbs[0].joints[2]).len() >= 2;
        let has_toes = !self.legs.limbs[0].after.is_empty();
        let weight = |pair: &Pair| {
            let has_flesh = pair.paths[0].iter().any(|joint| evidence.has_flesh(*joint));
            pair.length * if has_flesh { 4.0 } else { 1.0 }
        };
        weight(self.legs) * if has_toes { 1.5 } else { 1.0 } + weight(&self.arms) * if has_fingers { 3.0 } else { 1.0 }
    }

    /// Towards its left. Names tell if they can.
    fn left(&self, evidence: &Evidence, names: &[JointName]) -> Vec3 {
        let is_first_left = match self.legs.joints(0).map(|joint| names[joint].side) {
            [Some(first), Some(second)] if first != second => first == Side::Left,
            _ => facing::is_first_left(evidence, &self.legs.limbs, &self.arms.limbs, self.head, self.up),
        };
        let across = self.legs.across(evidence.skeleton);
        if is_first_left { across } else { -across }
    }
}
