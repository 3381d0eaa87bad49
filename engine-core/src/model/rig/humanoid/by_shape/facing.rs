//! Tells which of a nameless body's sides is its left.

use glam::{Affine3A, Vec3};

use super::evidence::{Evidence, offset_in};
use super::limb::Limb;

/// How much each sign counts, against an offset of the toes. A nose counts little, since hair sticks out behind.
const BENT_KNEES: f32 = 0.5;
const FEET: f32 = 2.0;
const ELBOWS: f32 = 0.5;
const NOSE: f32 = 0.15;
const CONVENTION: f32 = 0.004;

/// Whether the first of the legs is the left one. Toes, knees and the nose point forward, and elbows back.
pub fn is_first_left(evidence: &Evidence, legs: &[Limb; 2], arms: &[Limb; 2], head: usize, up: Vec3) -> bool {
    let skeleton = evidence.skeleton;
    let length = skeleton.length_of(&legs[0].joints);
    let bulge = |limb: &Limb| {
        let [root, hinge, end] = limb.joints;
        skeleton.position(hinge) - skeleton.midpoint([root, end])
    };
    // With no sign at all, it faces as glTF's characters do, or as Blender's if Z is up.
    let mut forward = (Vec3::Z - Vec3::Y) * CONVENTION * length + evidence.flesh[head].center() * NOSE;
    for (leg, arm) in legs.iter().zip(arms) {
        let foot = leg.joints[2];
        forward += (bulge(leg) - bulge(arm) * ELBOWS) / 2.0;
        // Where the toes have skin, the foot's own is mostly the heel.
        let fleshy = leg.after.iter().copied().rfind(|joint| evidence.has_flesh(*joint));
        forward += evidence.flesh[fleshy.unwrap_or(foot)].center() * FEET;
        if let Some(tip) = leg.after.last() {
            forward += skeleton.offset(foot, *tip);
        }
    }
    let across = skeleton.offset(legs[1].joints[0], legs[0].joints[0]).normalize_or_zero();
    let in_clips: f32 = evidence.poses.iter().map(|pose| knee_bend(pose, legs)).sum();
    up.cross(forward).dot(across) / length + BENT_KNEES * in_clips / evidence.poses.len().max(1) as f32 >= 0.0
}

/// The sine of the knees' bend, about the line from the second hip to the first. Knees bend about the body's left.
fn knee_bend(pose: &[Affine3A], legs: &[Limb; 2]) -> f32 {
    let direction = |from, to| offset_in(pose, from, to).normalize_or_zero();
    let across = direction(legs[1].joints[0], legs[0].joints[0]);
    let bend = |[hip, knee, ankle]: [usize; 3]| direction(hip, knee).cross(direction(knee, ankle)).dot(across);
    bend(legs[0].joints).midpoint(bend(legs[1].joints))
}
