//! Finds a humanoid's bones by the names that rigging tools and capture systems give them.

use super::map::BoneMap;
use super::roots;
use crate::model::rig::name::JointName;
use crate::model::rig::skeleton::Skeleton;
use crate::model::rig::{Bone, FoundBy, Side};

/// The names of each bone, the surest first. A joint goes to the first bone that asks for it, which settles whether
/// "leg" is the shin, "shoulder" the upper arm and "foot" the toes.
const LIMB_NAMES: &[(Bone, &[&str])] = &[
    (Bone::LeftLowerLeg, &["lowerleg", "leglower", "lowleg", "loleg", "calf", "shin", "tibia", "knee", "leg"]),
    (Bone::LeftUpperLeg, &["upperleg", "legupper", "upleg", "thigh", "femur", "leg", "hip"]),
    (Bone::LeftFoot, &["ankle", "foot"]),
    (Bone::LeftToes, &["ball", "toebase", "toesbase", "toes", "toe", "forefoot", "foot"]),
    (Bone::LeftLowerArm, &["lowerarm", "armlower", "lowarm", "loarm", "forearm", "radius", "elbow"]),
    (Bone::LeftUpperArm, &["upperarm", "armupper", "uparm", "shldr", "humerus", "arm", "shoulder"]),
    (Bone::LeftHand, &["hand", "wrist", "fist", "palm"]),
    (Bone::LeftShoulder, &["clavicle", "collar", "shoulder", "scapula"]),
];

/// These say nothing of which part of a limb a joint is, if several have them.
const WHOLE_LIMBS: [&str; 2] = ["arm", "leg"];
const SPINE_WORDS: &[&str] = &["spine", "chest", "abdomen", "torso", "waist", "ribs", "thorax", "neck"];

/// The joints whose names count.
pub struct Named<'a> {
    pub skeleton: &'a Skeleton,
    pub names: &'a [JointName],
    pub candidates: Vec<usize>,
}

impl<'a> Named<'a> {
    pub fn new(skeleton: &'a Skeleton, names: &'a [JointName]) -> Self {
        let mut candidates = skeleton.joints.clone();
        candidates.retain(|joint| !names[*joint].is_helper() && !names[*joint].is_twist());
        // Rigify's controls have the plainest names, but move no skin.
        if candidates.iter().filter(|joint| names[**joint].deforms).count() >= 12 {
            candidates.retain(|joint| names[*joint].deforms);
        }
        Self { skeleton, names, candidates }
    }

    /// The joints that are called `part`, the likeliest first.
    pub fn called(&self, part: &str, side: Option<Side>) -> Vec<usize> {
        let mut found = Vec::new();
        for &joint in &self.candidates {
            let name = &self.names[joint];
            if let Some(other_words) = name.words_before(part)
                && name.side == side
                && !name.has("front")
            {
                found.push((!self.skeleton.is_bound[joint], other_words, joint));
            }
        }
        // The sort is stable, so a parent stays before its children.
        found.sort_by_key(|(is_loose, other_words, _)| (*is_loose, *other_words));
        found.into_iter().map(|(.., joint)| joint).collect()
    }

    /// Adds the limbs and the head.
    pub fn add_bones(&self, map: &mut BoneMap) {
        for side in Side::BOTH {
            // Where joints are named and not bones, as Kinect's are, the "hand" is at the knuckles.
            let is_named_by_joints = !self.called("elbow", Some(side)).is_empty();
            if is_named_by_joints {
                self.offer(map, Bone::LeftHand.on(side), "wrist");
            }
            for (bone, parts) in LIMB_NAMES {
                for part in *parts {
                    self.offer(map, bone.on(side), part);
                }
            }
            // With no hinge to measure it against, a "shoulder" or a "hip" is left for the shape to place.
            for [root, hinge, _] in [Bone::arm(side), Bone::leg(side)] {
                let is_vague = map.node(root).is_some_and(|joint| roots::is_vague(&self.names[joint]));
                if is_vague && map.node(hinge).is_none() && map.found_by(root) == Some(FoundBy::Name) {
                    map.clear(root);
                }
            }
        }
        roots::correct(self.skeleton, self.names, map);
        self.offer(map, Bone::Head, "head");
        // Rigify numbers its spine from the hips to the head.
        let spine = self.called("spine", None);
        if let [_, .., last] = spine[..]
            && self.names[last].numbers == [6]
            && map.node(Bone::LeftUpperArm).is_some()
        {
            map.offer(Bone::Head, Some(last), FoundBy::Name);
        }
    }

    fn offer(&self, map: &mut BoneMap, bone: Bone, part: &str) {
        let mut found = self.called(part, bone.side());
        if let [first, second, ..] = found[..]
            && WHOLE_LIMBS.contains(&part)
            && self.names[first].words == self.names[second].words
        {
            return;
        }
        // "LeftForeArm" ends in "arm" too, but is taken.
        found.retain(|joint| map.bone_of(*joint).is_none());
        if let Some(side) = bone.side()
            && bone == Bone::LeftShoulder.on(side)
            && let Some(upper_arm) = map.node(Bone::LeftUpperArm.on(side))
        {
            found.retain(|joint| !self.skeleton.is_below(*joint, upper_arm));
        }
        // A mesh that is called "Hand.L" has its origin where the right one's is.
        let twins = self.called(part, bone.side().map(Side::other));
        let has_twin_on_it = |joint: usize| twins.iter().any(|twin| self.skeleton.distance(joint, *twin) == 0.0);
        if bone.is_required() && bone.side().is_some() {
            found.retain(|joint| self.skeleton.is_bound[*joint] || !has_twin_on_it(*joint));
        }
        if WHOLE_LIMBS.contains(&part) {
            found.retain(|joint| !self.names[*joint].has_any(&["up", "upper", "lower", "fore"]));
        }
        map.offer(bone, found.first().copied(), FoundBy::Name);
    }

    /// Adds the hips, which are what the legs and the spine both hang from, where the skeleton has such a joint.
    pub fn add_hips(&self, map: &mut BoneMap) {
        let skeleton = self.skeleton;
        let named: Vec<_> = ["hips", "pelvis", "hip"].iter().flat_map(|part| self.called(part, None)).collect();
        if let (Some(thighs), Some(head)) = (map.pair(Bone::LeftUpperLeg), map.node(Bone::Head)) {
            let holds_all = |joint: &usize| thighs.iter().chain([&head]).all(|end| skeleton.is_below(*end, *joint));
            map.offer(Bone::Hips, named.iter().copied().find(holds_all), FoundBy::Name);
            let center = skeleton.midpoint(thighs);
            let height = skeleton.position(head).distance(center);
            let is_near = |joint: &usize| skeleton.position(*joint).distance(center) < 0.4 * height;
            map.offer(Bone::Hips, skeleton.ancestors(head).find(holds_all).filter(is_near), FoundBy::Shape);
        }
        map.offer(Bone::Hips, named.first().copied(), FoundBy::Name);
        if map.pair(Bone::LeftUpperLeg).is_some() {
            map.offer(Bone::Hips, self.called("spine", None).first().copied(), FoundBy::Name);
        }
    }

    /// The joints between the hips and the head, by their names, for a skeleton in which one does not lead to the other.
    pub fn spine_between(&self, hips: usize, head: usize) -> Vec<usize> {
        let skeleton = self.skeleton;
        let mut spine = self.candidates.clone();
        spine.retain(|joint| self.names[*joint].side.is_none() && self.names[*joint].has_any(SPINE_WORDS));
        spine.retain(|joint| *joint != hips && skeleton.distance(hips, *joint) < skeleton.distance(hips, head));
        spine.sort_by(|a, b| skeleton.distance(hips, *a).total_cmp(&skeleton.distance(hips, *b)));
        spine
    }
}
