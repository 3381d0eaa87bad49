//! Tells which joints of a nameless limb are its root, its hinge and its end.

use super::evidence::Evidence;
use crate::model::rig::skeleton::Skeleton;

/// No limb has more joints than this before its hand or its foot.
const MAX_JOINTS: usize = 12;
/// The two halves of a limb are in a ratio within this range.
const PROPORTIONS: std::ops::Range<f32> = 0.33..3.0;
/// In radians, how far a limb may bend at a twist joint.
const MAX_KINK: f32 = 0.26;
/// In radians, how much further a clip may bend it there.
const MAX_CURVE: f32 = 0.15;
/// In radians. Only a joint that was put on a bone on purpose is so straight.
const IN_LINE: f32 = 0.02;
/// Multiplies the score of an unusual reading.
const DOUBT: f32 = 0.4;

/// A branch of the skeleton, taken for an arm or a leg.
#[derive(Clone, Debug)]
pub struct Limb {
    /// The joint before its root, such as a collarbone.
    pub before: Option<usize>,
    /// Its root, its hinge and its end.
    pub joints: [usize; 3],
    /// The joints past its end.
    pub after: Vec<usize>,
}

/// A branch of the skeleton, beside the same on the other side.
struct Branch<'a> {
    evidence: &'a Evidence<'a>,
    /// From the trunk to a tip. Joints are given by their index into this.
    path: &'a [usize],
    twin: &'a [usize],
    length: f32,
    /// The joint from which fingers fan out.
    palm: Option<usize>,
    body_width: f32,
    /// Whether the clips turn each joint.
    turns: Vec<bool>,
}

/// `path` runs from the trunk to a tip. `twin` is the same on the other side. An arm seldom starts within `body_width`.
pub fn find(evidence: &Evidence, path: &[usize], twin: &[usize], body_width: f32) -> Option<Limb> {
    let length = evidence.skeleton.length_of(path);
    let palm = palm_of(evidence.skeleton, path);
    let last = palm.unwrap_or(path.len() - 1).min(MAX_JOINTS);
    let turns = path[..=last].iter().map(|joint| evidence.turns(*joint)).collect();
    let branch = Branch { evidence, path, twin, length, palm, body_width, turns };
    let mut best = None;
    let mut best_score = 0.0;
    // A joint in the middle of the body only leads to the limb.
    for root in (0..last).filter(|root| branch.width_at(*root) >= 0.04 * length) {
        for hinge in root + 1..last {
            for end in hinge + 1..=last {
                let score = likeness(evidence, path, [root, hinge, end]) * branch.trust([root, hinge, end]);
                // Of joints in one place, the first is taken.
                if score > best_score * 1.001 {
                    best_score = score;
                    best = Some([root, hinge, end]);
                }
            }
        }
    }
    let [root, hinge, end] = best?;
    let before = root.checked_sub(1).map(|index| path[index]);
    Some(Limb { before, joints: [path[root], path[hinge], path[end]], after: path[end + 1..].to_vec() })
}

impl Branch<'_> {
    fn distance(&self, from: usize, to: usize) -> f32 {
        self.evidence.skeleton.distance(self.path[from], self.path[to])
    }

    /// How far a joint is from its twin.
    fn width_at(&self, index: usize) -> f32 {
        self.twin.get(index).map_or(self.length, |other| self.evidence.skeleton.distance(self.path[index], *other))
    }

    fn is_in_body(&self, index: usize) -> bool {
        self.width_at(index) < 0.9 * self.body_width
    }

    /// Whether a joint lies exactly between its neighbours.
    fn is_in_line(&self, index: usize) -> bool {
        let Some(&[before, joint, after]) = self.path.get(index.saturating_sub(1)..index + 2) else { return false };
        let skeleton = self.evidence.skeleton;
        skeleton.offset(before, joint).angle_between(skeleton.offset(joint, after)) < IN_LINE
    }

    /// Whether a joint divides a bone evenly, as twist joints do.
    fn divides_bone(&self, index: usize) -> bool {
        self.is_in_line(index) && (self.distance(index - 1, index) / self.distance(index, index + 1) - 1.0).abs() < 0.05
    }

    /// 1, and less for each thing that is unusual in a limb of these joints.
    fn trust(&self, [root, hinge, end]: [usize; 3]) -> f32 {
        let stops_short = self.palm.is_some_and(|palm| self.distance(end, palm) > 0.02 * self.length);
        let is_collarbone = self.is_in_body(root) || (root == 0 && self.width_at(1) > 3.0 * self.width_at(0));
        let follows_limb = root > 0 && !self.is_in_body(root - 1);
        // A longer bone before it is the limb's real start, unless the count from the fingers says otherwise.
        let follows_longer = follows_limb
            && self.distance(root - 1, root) > self.distance(root, hinge)
            && (self.palm.is_none() || stops_short);
        let runs_on = follows_limb && self.is_in_line(root) && self.width_at(root - 1) > 0.75 * self.width_at(root);
        // That is more often a wrist and the tip of a hand than a twist joint and a wrist.
        let skips_to_tip = end + 1 == self.path.len()
            && end > hinge + 1
            && !self.divides_bone(end - 1)
            && !self.evidence.has_flesh(self.path[end]);
        let is_animated = self.turns.iter().filter(|turns| **turns).count() >= 2;
        let doubts = [
            stops_short || is_collarbone,
            follows_longer || skips_to_tip,
            runs_on || (follows_limb && self.divides_bone(root)),
            self.divides_bone(end) && !self.turns[end],
            is_animated && !self.turns[root],
            is_animated && !self.turns[hinge],
        ];
        doubts.into_iter().map(|is_doubted| if is_doubted { DOUBT } else { 1.0 }).product()
    }
}

/// The index of the joint from which fingers fan out.
fn palm_of(skeleton: &Skeleton, path: &[usize]) -> Option<usize> {
    let length = skeleton.length_of(path);
    let is_palm = |index: &usize| {
        let [palm, next] = [path[*index], path[*index + 1]];
        // Twist joints lie along the bone, and end before it does.
        let is_finger = |start: &usize| {
            let run = skeleton.longest_path(*start);
            let tip = run[run.len() - 1];
            run.len() > 1 && skeleton.length_of(&[palm, tip, next]) > 1.05 * skeleton.distance(palm, next)
        };
        let fingers = skeleton.children(palm).iter().copied().filter(is_finger);
        skeleton.length_of(&path[*index..]) < 0.35 * length && fingers.count() >= 2
    };
    (2..path.len() - 1).find(is_palm)
}

/// How well three of a path's joints pass for a limb. Its halves should be long, equal and in line, and take up the path.
fn likeness(evidence: &Evidence, path: &[usize], [root, hinge, end]: [usize; 3]) -> f32 {
    let skeleton = evidence.skeleton;
    let halves = [&path[root..=hinge], &path[hinge..=end]];
    let [upper, lower] = halves.map(|half| skeleton.length_of(half));
    if !PROPORTIONS.contains(&(upper / lower)) {
        return 0.0;
    }
    let balance = upper.min(lower) / upper.max(lower);
    let coverage = (upper + lower) / skeleton.length_of(path);
    let extension = skeleton.distance(path[root], path[end]) / (upper + lower);
    let shape = balance * coverage * extension.powi(2);
    upper.min(lower) * shape * straightness(evidence, halves[0]) * straightness(evidence, halves[1])
}

/// 1 for a single bone, and less for each joint on the way that would have to be a twist joint.
fn straightness(evidence: &Evidence, half: &[usize]) -> f32 {
    let skeleton = evidence.skeleton;
    let first = half[0];
    let last = half[half.len() - 1];
    let length = skeleton.length_of(half);
    let mut straightness = 1.0;
    for (index, &joint) in half.iter().enumerate().take(half.len() - 1).skip(1) {
        let share = skeleton.distance(first, joint) / length;
        if !(0.02..0.98).contains(&share) {
            continue;
        }
        let kink = skeleton.offset(first, joint).angle_between(skeleton.offset(joint, last));
        if kink > MAX_KINK {
            return 0.0;
        }
        if evidence.greatest_bend([first, joint, last]) > kink + MAX_CURVE {
            straightness *= DOUBT * DOUBT;
        }
        let even_share = index as f32 / (half.len() - 1) as f32;
        straightness *= if (share - even_share).abs() < 0.1 { 0.8 } else { 0.4 };
    }
    straightness
}
