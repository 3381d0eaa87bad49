//! Tells which joints of a nameless limb are its root, its hinge and its end.

use crate::model::rig::skeleton::Skeleton;

/// No limb has more joints than this before its hand or its foot.
const MAX_JOINTS: usize = 12;
/// The two halves of a limb are in a ratio within this range.
const PROPORTIONS: std::ops::Range<f32> = 0.45..2.2;
/// In radians, how far a limb may bend at a twist joint.
const MAX_KINK: f32 = 0.26;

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

/// `path` runs from the trunk to a tip. `twin` is the same on the other side.
pub fn find(skeleton: &Skeleton, path: &[usize], twin: &[usize]) -> Option<Limb> {
    let length = skeleton.length_of(path);
    let last = last_possible_end(skeleton, path).min(MAX_JOINTS);
    let mut best = None;
    let mut best_score = 0.0;
    for root in 0..last {
        // A joint in the middle of the body only leads to the limb.
        if twin.get(root).is_some_and(|other| skeleton.distance(path[root], *other) < 0.04 * length) {
            continue;
        }
        for hinge in root + 1..last {
            for end in hinge + 1..=last {
                let share_before_end = 1.0 - skeleton.length_of(&path[end..]) / length;
                let score = likeness(skeleton, &path[root..=hinge], &path[hinge..=end]) * share_before_end;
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

/// The index of the joint from which fingers fan out, or else of the tip.
fn last_possible_end(skeleton: &Skeleton, path: &[usize]) -> usize {
    let length = skeleton.length_of(path);
    let is_palm = |index: &usize| {
        let runs = skeleton.children(path[*index]).iter().filter(|child| !skeleton.children(**child).is_empty());
        runs.count() >= 2 && skeleton.length_of(&path[*index..]) < 0.35 * length
    };
    (2..path.len()).find(is_palm).unwrap_or(path.len() - 1)
}

/// How well two runs of joints pass for the halves of a limb. Long and equal ones do best.
fn likeness(skeleton: &Skeleton, upper: &[usize], lower: &[usize]) -> f32 {
    let [upper_length, lower_length] = [upper, lower].map(|half| skeleton.length_of(half));
    if !PROPORTIONS.contains(&(upper_length / lower_length)) {
        return 0.0;
    }
    upper_length.min(lower_length) * straightness(skeleton, upper) * straightness(skeleton, lower)
}

/// 1 for a single bone, and less for each joint on the way that would have to be a twist joint.
fn straightness(skeleton: &Skeleton, half: &[usize]) -> f32 {
    let first = half[0];
    let last = half[half.len() - 1];
    let length = skeleton.length_of(half);
    let mut straightness = 1.0;
    for (index, &joint) in half.iter().enumerate().take(half.len() - 1).skip(1) {
        let share = skeleton.distance(first, joint) / length;
        if !(0.02..0.98).contains(&share) {
            continue;
        }
        if skeleton.offset(first, joint).angle_between(skeleton.offset(joint, last)) > MAX_KINK {
            return 0.0;
        }
        let even_share = index as f32 / (half.len() - 1) as f32;
        straightness *= if (share - even_share).abs() < 0.15 { 0.9 } else { 0.65 };
    }
    straightness
}
