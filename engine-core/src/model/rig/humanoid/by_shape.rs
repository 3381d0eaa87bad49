//! Finds a humanoid among joints whose names tell nothing: two legs under a trunk, with two arms and a head on top.

use glam::Vec3;

use super::limb::{self, Limb};
use super::map::BoneMap;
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
    limbs: [Limb; 2],
    length: f32,
}

impl Pair {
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
    arms: &'a Pair,
    hips: usize,
    head: usize,
    up: Vec3,
}

pub fn recognize(skeleton: &Skeleton, names: &[JointName]) -> Option<BoneMap> {
    let pairs = pairs_of(skeleton);
    let mut bodies = Vec::new();
    for legs in &pairs {
        bodies.extend(pairs.iter().filter_map(|arms| Body::of(skeleton, legs, arms)));
    }
    let body = bodies.iter().max_by(|a, b| a.score(skeleton).total_cmp(&b.score(skeleton)))?;
    let left = body.left(skeleton, names);
    let mut map = BoneMap::default();
    map.offer(Bone::Hips, Some(body.hips), FoundBy::Shape);
    map.offer(Bone::Head, Some(body.head), FoundBy::Shape);
    for side in Side::BOTH {
        let on_side = |pair: &Pair| usize::from((pair.across(skeleton).dot(left) > 0.0) != (side == Side::Left));
        let leg = &body.legs.limbs[on_side(body.legs)];
        let arm = &body.arms.limbs[on_side(body.arms)];
        for (bone, joint) in
            Bone::leg(side).into_iter().zip(leg.joints).chain(Bone::arm(side).into_iter().zip(arm.joints))
        {
            map.offer(bone, Some(joint), FoundBy::Shape);
        }
        map.offer(Bone::LeftShoulder.on(side), arm.before, FoundBy::Shape);
        map.offer(Bone::LeftToes.on(side), leg.after.first().copied(), FoundBy::Shape);
    }
    map.missing().is_empty().then_some(map)
}

fn pairs_of(skeleton: &Skeleton) -> Vec<Pair> {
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
        let [first, second] = starts.map(|start| path_with_foot(skeleton, start));
        let limbs = [limb::find(skeleton, &first, &second)?, limb::find(skeleton, &second, &first)?];
        let [length, other] = [0, 1].map(|index| skeleton.length_of(&limbs[index].joints));
        ((length - other).abs() < 0.1 * length).then_some(Pair { fork, limbs, length })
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
    fn of(skeleton: &Skeleton, legs: &'a Pair, arms: &'a Pair) -> Option<Self> {
        let pelvis = skeleton.midpoint(legs.joints(0));
        let trunk = skeleton.midpoint(arms.joints(0)) - pelvis;
        let up = trunk.try_normalize()?;
        let stands = (pelvis - skeleton.midpoint(legs.joints(2))).normalize_or_zero().dot(up) > UPRIGHT;
        let is_square = legs.across(skeleton).dot(arms.across(skeleton)).abs() > 0.7;
        let is_in_proportion = (0.25..2.5).contains(&(trunk.length() / legs.length));
        if !stands || !is_square || !is_in_proportion {
            return None;
        }
        let hips = skeleton.common_ancestor(legs.limbs[0].joints[0], arms.limbs[0].joints[0])?;
        if skeleton.position(hips).distance(pelvis) > 0.5 * trunk.length() {
            return None;
        }
        let head = head_above(skeleton, arms, trunk)?;
        Some(Self { legs, arms, hips, head, up })
    }

    /// Long limbs win over straps and skirts, and arms with fingers over wings.
    fn score(&self, skeleton: &Skeleton) -> f32 {
        let has_fingers = skeleton.children(self.arms.limbs[0].joints[2]).len() >= 2;
        let has_toes = !self.legs.limbs[0].after.is_empty();
        self.legs.length * if has_toes { 1.5 } else { 1.0 } + self.arms.length * if has_fingers { 3.0 } else { 1.0 }
    }

    /// Towards its left. Names tell if they can. Otherwise toes and knees point forward, and elbows back.
    fn left(&self, skeleton: &Skeleton, names: &[JointName]) -> Vec3 {
        let across = self.legs.across(skeleton);
        match self.legs.joints(0).map(|joint| names[joint].side) {
            [Some(Side::Left), Some(Side::Right)] => return across,
            [Some(Side::Right), Some(Side::Left)] => return -across,
            _ => {}
        }
        let bulge = |pair: &Pair| {
            let [root, hinge, end] = [0, 1, 2].map(|part| skeleton.midpoint(pair.joints(part)));
            hinge - root.midpoint(end)
        };
        // With no sign at all, it faces as glTF's characters do, or as Blender's if Z is up.
        let usual = (Vec3::Z - Vec3::Y) * 0.002 * self.legs.length;
        let mut forward = usual + bulge(self.legs) - bulge(self.arms) * 0.5;
        for leg in &self.legs.limbs {
            if let Some(tip) = leg.after.last() {
                forward += skeleton.offset(leg.joints[2], *tip);
            }
        }
        across * self.up.cross(forward).dot(across).signum()
    }
}

/// The head is on the branch that rises highest between the arms.
fn head_above(skeleton: &Skeleton, arms: &Pair, trunk: Vec3) -> Option<usize> {
    let shoulders = skeleton.midpoint(arms.joints(0));
    let across = arms.across(skeleton);
    let rise = |joint: &usize| (skeleton.position(*joint) - shoulders).dot(trunk);
    let is_central = |joint: &usize| (skeleton.position(*joint) - shoulders).dot(across).abs() < 0.15 * trunk.length();
    let is_arm = |joint: usize| arms.joints(0).iter().any(|root| *root == joint || skeleton.is_below(*root, joint));
    let mut necks = Vec::new();
    for &start in skeleton.children(arms.fork).iter().filter(|start| !is_arm(**start)) {
        let mut neck = Vec::new();
        for joint in skeleton.longest_path(start).into_iter().take_while(is_central) {
            neck.push(joint);
            // Eyes, a jaw or hair branch off the head.
            if skeleton.children(joint).len() > 1 {
                break;
            }
        }
        necks.extend(neck.last().map(rise).map(|height| (height, neck)));
    }
    let (_, neck) = necks
        .into_iter()
        .filter(|(height, _)| *height > 0.08 * trunk.length_squared())
        .max_by(|a, b| a.0.total_cmp(&b.0))?;
    let last = *neck.last()?;
    let [.., before, _] = neck[..] else { return Some(last) };
    let is_long = skeleton.distance(before, last) > 0.35 * trunk.length();
    let is_crown = skeleton.children(last).is_empty() && (neck.len() > 2 || is_long);
    let is_face = skeleton.distance(before, last) < 0.02 * trunk.length();
    Some(if is_crown || is_face { before } else { last })
}
