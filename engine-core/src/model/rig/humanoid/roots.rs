//! Checks where names say that a limb starts. A "shoulder" may be a collarbone, and a "hip" may lie in the pelvis.

use super::map::BoneMap;
use crate::model::rig::name::JointName;
use crate::model::rig::skeleton::Skeleton;
use crate::model::rig::{Bone, FoundBy, Side};

/// As a share of a limb's lower half, how far apart the two sides' limbs start at least.
const MIN_WIDTH: f32 = 0.05;

/// Whether its name is given both to the root of a limb and to the joint before that.
pub fn is_vague(name: &JointName) -> bool {
    ["shoulder", "hip"].into_iter().any(|word| name.words_before(word).is_some())
}

/// Whether both limbs start at one point, as the joints that only lead to them do.
pub fn start_together(skeleton: &Skeleton, [left, right]: [[usize; 3]; 2]) -> bool {
    skeleton.distance(left[0], right[0]) < MIN_WIDTH * skeleton.distance(left[1], left[2])
}

/// Moves each doubtful root down its limb, to the joint that fits best.
pub fn correct(skeleton: &Skeleton, names: &[JointName], map: &mut BoneMap) {
    for bones_of in [Bone::arm, Bone::leg] {
        let (Some(left), Some(right)) = (map.limb(bones_of(Side::Left)), map.limb(bones_of(Side::Right))) else {
            continue;
        };
        let is_central = start_together(skeleton, [left, right]);
        for (side, limb) in Side::BOTH.into_iter().zip([left, right]) {
            let bone = bones_of(side)[0];
            let is_doubtful = is_central || is_vague(&names[limb[0]]);
            if is_doubtful
                && map.found_by(bone) == Some(FoundBy::Name)
                && let Some(root) = better_root(skeleton, names, limb, is_central)
                && map.bone_of(root).is_none()
            {
                let found_by = if names[root].side.is_some() { FoundBy::Name } else { FoundBy::Shape };
                map.set(bone, root, found_by);
                if bone == Bone::LeftUpperArm.on(side) {
                    map.offer(Bone::LeftShoulder.on(side), Some(limb[0]), FoundBy::Name);
                }
            }
        }
    }
}

/// The joint between the root and the hinge that makes the limb's halves most alike, if any does.
fn better_root(skeleton: &Skeleton, names: &[JointName], limb: [usize; 3], is_central: bool) -> Option<usize> {
    let [root, hinge, end] = limb;
    let lower = skeleton.distance(hinge, end);
    let imbalance = |joint: usize| (skeleton.distance(joint, hinge) / lower).ln().abs();
    let mut best = None;
    let mut least = if is_central { f32::INFINITY } else { imbalance(root) };
    for joint in skeleton.path(root, hinge)?.into_iter().skip(1).filter(|joint| *joint != hinge) {
        let name = &names[joint];
        let is_apart = skeleton.distance(root, joint) > MIN_WIDTH * lower;
        // A twist joint halfway down leaves too little of the limb. So does one that is called a part of it.
        let is_long_enough = skeleton.distance(joint, hinge) > 0.7 * lower || name.has_any(&["arm", "leg"]);
        if name.is_twist() || name.has("part") || !is_apart || !(is_long_enough || is_central) {
            continue;
        }
        let is_named_so = best.is_none() && name.has_any(&["arm", "leg"]);
        if is_named_so || imbalance(joint) < least - 0.01 {
            least = imbalance(joint);
            best = Some(joint);
        }
    }
    best
}
