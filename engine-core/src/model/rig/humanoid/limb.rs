//! Tells which joints of a nameless limb are its root, its hinge and its end.

use crate::model::rig::skeleton::Skeleton;

/// No limb has more joints than this before its hand or its foot.
const MAX_JOINTS: usize = 12;
/// The two halves of a limb are in a ratio within this range.
const PROPORTIONS: std::ops::Range<f32> = 0.45..2.2;
/// In radians, how far a limb may bend at a twist joint.
const MAX_KINK: f32 = 0.26;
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

/// `path` runs from the trunk to a tip. `twin` is the same on the other side.
pub fn find(skeleton: &Skeleton, path: &[usize], twin: &[usize]) -> Option<Limb> {
    let length = skeleton.length_of(path);
    let palm = palm_of(skeleton, path);
    let last = palm.unwrap_or(path.len() - 1).min(MAX_JOINTS);
    let width_at = |index: usize| twin.get(index).map_or(length, |other| skeleton.distance(path[index], *other));
    let mut best = None;
    let mut best_score = 0.0;
    for root in 0..last {
        // A joint in the middle of the body only leads to the limb, and one near the middle is likely a collarbone.
        if width_at(root) < 0.04 * length {
            continue;
        }
        let is_collarbone = width_at(root + 1) > 3.0 * width_at(root) && root == 0;
        for hinge in root + 1..last {
            for end in hinge + 1..=last {
                let stops_short = palm.is_some_and(|palm| skeleton.distance(path[end], path[palm]) > 0.02 * length);
                let score = likeness(skeleton, path, [root, hinge, end])
                    * if stops_short || is_collarbone { DOUBT } else { 1.0 };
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

/// The index of the joint from which fingers fan out.
fn palm_of(skeleton: &Skeleton, path: &[usize]) -> Option<usize> {
    let length = skeleton.length_of(path);
    let is_palm = |index: &usize| {
        let runs = skeleton.children(path[*index]).iter().filter(|child| !skeleton.children(**child).is_empty());
        runs.count() >= 2 && skeleton.length_of(&path[*index..]) < 0.35 * length
    };
    (2..path.len()).find(is_palm)
}

/// How well three of a path's joints pass for a limb. Its halves should be long, equal and in line, and take up the path.
fn likeness(skeleton: &Skeleton, path: &[usize], [root, hinge, end]: [usize; 3]) -> f32 {
    let halves = [&path[root..=hinge], &path[hinge..=end]];
    let [upper, lower] = halves.map(|half| skeleton.length_of(half));
    if !PROPORTIONS.contains(&(upper / lower)) {
        return 0.0;
    }
    let balance = upper.min(lower) / upper.max(lower);
    let coverage = (upper + lower) / skeleton.length_of(path);
    let extension = skeleton.distance(path[root], path[end]) / (upper + lower);
    let has_longer_bone_before = root > 0 && skeleton.distance(path[root - 1], path[root]) > upper;
    // That is more often a wrist and the tip of a hand than a twist joint and a wrist.
    let skips_to_tip = end + 1 == path.len() && end > hinge + 1;
    let doubt = if has_longer_bone_before || skips_to_tip { DOUBT } else { 1.0 };
    let shape = balance * coverage * extension.powi(2) * doubt;
    upper.min(lower) * shape * straightness(skeleton, halves[0]) * straightness(skeleton, halves[1])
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
        straightness *= if (share - even_share).abs() < 0.1 { 0.8 } else { 0.4 };
    }
    straightness
}
