//! Recognises a humanoid: by the settings and the file first, then by names, and last by shape.

mod by_names;
mod by_shape;
mod fingers;
mod map;
mod posture;
mod roots;

use glam::Affine3A;

use self::by_names::Named;
pub use self::map::BoneMap;
pub use self::posture::Posture;
pub use self::roots::start_together;
use super::flesh::skin_movers;
use super::name::JointName;
use super::skeleton::Skeleton;
use super::{Bone, FoundBy, Side};
use crate::model::Model;

/// As much of a humanoid as a skeleton has.
#[derive(Clone, Debug, Default)]
pub struct Humanoid {
    pub map: BoneMap,
    /// The joints above the hips and below the neck.
    pub spine: Vec<usize>,
    /// The joints from there to below the head.
    pub neck: Vec<usize>,
    /// The skeleton's reference pose is a moment of some motion.
    pub is_posed: bool,
}

/// A joint for a bone, or none if the skeleton is said to lack it.
pub type Choice = (Bone, Option<usize>);

impl Humanoid {
    /// If the skeleton's reference pose makes no sense, it is given one from the model's clips.
    pub fn recognize(model: &Model, skeleton: &mut Skeleton, names: &[JointName], choices: &[Choice]) -> Self {
        let mut map = BoneMap::default();
        for (bone, node) in &model.declared_bones {
            map.offer(*bone, Some(*node), FoundBy::File);
        }
        let named = Named::new(skeleton, names);
        named.add_bones(&mut map);
        // A person may be caught crawling, but is not rigged so.
        let has_tail = names.iter().any(|name| name.has("tail") && !name.has_any(&["pony", "hair"]));
        let is_animal = Posture::of(&map, &skeleton.placed)
            .is_some_and(|posture| posture.is_on_all_fours() && (posture.is_symmetric() || has_tail));
        if is_animal && model.declared_bones.is_empty() {
            for bone in Side::BOTH.into_iter().flat_map(Bone::arm) {
                map.clear(bone);
            }
        }
        apply(choices, &mut map);
        named.add_hips(&mut map);
        let mut is_posed = false;
        if !map.missing().is_empty() {
            is_posed = complete_by_shape(model, skeleton, names, &mut map);
        }
        is_posed |= replace_implausible_pose(model, skeleton, &map);
        is_posed |= Posture::of(&map, &skeleton.placed).is_some_and(|posture| !posture.is_symmetric());
        let named = Named::new(skeleton, names);
        for side in Side::BOTH {
            fingers::add(&named, &mut map, side);
            let toes = map.node(Bone::LeftFoot.on(side)).and_then(|foot| toes_of(skeleton, names, foot));
            map.offer(Bone::LeftToes.on(side), toes, FoundBy::Shape);
        }
        // Sides that the shape gave have been weighed against the toes already.
        let has_given_sides = map.node(Bone::LeftUpperLeg).is_some_and(|thigh| names[thigh].side.is_some())
            || map.found_by(Bone::LeftUpperLeg) == Some(FoundBy::File);
        if choices.is_empty() && !is_posed && has_given_sides && has_toes_behind(skeleton, &map) {
            map.swap_sides();
        }
        let root = map.node(Bone::Hips).and_then(|hips| root_above(skeleton, names, hips));
        map.offer(Bone::Root, root.filter(|root| !is_in_body(model, skeleton, &map, *root)), FoundBy::Shape);
        apply(choices, &mut map);
        let mut humanoid = Self { map, is_posed, ..Self::default() };
        humanoid.find_trunk(&named, choices);
        humanoid
    }

    /// Splits the joints between the hips and the head into the spine and the neck.
    fn find_trunk(&mut self, named: &Named, choices: &[Choice]) {
        let (Some(hips), Some(head)) = (self.map.node(Bone::Hips), self.map.node(Bone::Head)) else { return };
        let mut trunk = named.skeleton.path(hips, head).unwrap_or_else(|| named.spine_between(hips, head));
        let is_of_trunk = |bone: Bone| (Bone::Spine..=Bone::Neck).contains(&bone);
        trunk.retain(|joint| self.map.bone_of(*joint).is_none_or(is_of_trunk));
        // A Biped has a pelvis above its hips, which is no part of the spine.
        trunk.retain(|joint| !named.names[*joint].has_any(&["pelvis", "hips"]) || self.map.bone_of(*joint).is_some());
        // A joint that was chosen counts even if it is off the way.
        for (_, joint, _) in self.map.entries().filter(|(bone, ..)| is_of_trunk(*bone)) {
            if !trunk.contains(&joint) {
                let height = |joint: usize| named.skeleton.distance(hips, joint);
                trunk.insert(trunk.partition_point(|other| height(*other) < height(joint)), joint);
            }
        }
        let has_no_neck = choices.contains(&(Bone::Neck, None));
        let neck_start = if has_no_neck { trunk.len() } else { self.neck_start(named, &trunk) };
        self.neck = trunk.split_off(neck_start);
        self.spine = trunk;
        let upper_chest = self.spine.get(2..).and_then(<[usize]>::last);
        let chest = self.spine.get((self.spine.len().saturating_sub(1) / 2).max(1));
        let joints = [self.spine.first(), chest, upper_chest, self.neck.first()];
        for (bone, joint) in [Bone::Spine, Bone::Chest, Bone::UpperChest, Bone::Neck].into_iter().zip(joints) {
            let found_by =
                if self.map.found_by(Bone::Head) == Some(FoundBy::Shape) { FoundBy::Shape } else { FoundBy::Name };
            if !choices.contains(&(bone, None)) {
                self.map.offer(bone, joint.copied(), found_by);
            }
        }
    }

    fn neck_start(&self, named: &Named, trunk: &[usize]) -> usize {
        let skeleton = named.skeleton;
        let chosen = trunk.iter().position(|joint| self.map.node(Bone::Neck) == Some(*joint));
        let is_neck = |joint: &usize| named.names[*joint].words.iter().any(|word| word.ends_with("neck"));
        if let Some(start) = chosen.or_else(|| trunk.iter().position(is_neck)) {
            return start;
        }
        let (Some(arms), Some(hips)) = (self.map.pair(Bone::LeftUpperArm), self.map.node(Bone::Hips)) else {
            return trunk.len();
        };
        let shoulder_height = skeleton.midpoint(arms).distance(skeleton.position(hips));
        let is_high = |joint: &usize| skeleton.distance(hips, *joint) > shoulder_height;
        let fork = skeleton.common_ancestor(arms[0], arms[1]);
        match trunk.iter().position(|joint| Some(*joint) == fork) {
            // A Biped's collarbones hang from its neck.
            Some(last) if last + 1 == trunk.len() && last > 0 && is_high(&trunk[last]) => last,
            Some(chest) => chest + 1,
            None => trunk.iter().position(is_high).unwrap_or(trunk.len()),
        }
    }
}

/// A joint that moves skin, and is nearer to the hips than to the feet, must stay with the hips.
fn is_in_body(model: &Model, skeleton: &Skeleton, map: &BoneMap, joint: usize) -> bool {
    let (Some(hips), Some(feet)) = (map.node(Bone::Hips), map.pair(Bone::LeftFoot)) else { return false };
    let is_high = skeleton.distance(joint, hips) < skeleton.position(joint).distance(skeleton.midpoint(feet));
    is_high && skin_movers(model)[joint]
}

/// Whatever its name, the joint after a foot is its toes, if another comes after that.
fn toes_of(skeleton: &Skeleton, names: &[JointName], foot: usize) -> Option<usize> {
    let [_, toes, _, ..] = skeleton.longest_path(foot)[..] else { return None };
    (!names[toes].is_helper() && !names[toes].has("heel")).then_some(toes)
}

/// They seem to be in a rig that was mirrored, or whose sides were named as its maker saw them.
fn has_toes_behind(skeleton: &Skeleton, map: &BoneMap) -> bool {
    let (Some(feet), Some(toes)) = (map.pair(Bone::LeftFoot), map.pair(Bone::LeftToes)) else { return false };
    let ahead = (skeleton.midpoint(toes) - skeleton.midpoint(feet)).normalize_or_zero();
    Posture::of(map, &skeleton.placed)
        .is_some_and(|posture| ahead.dot(posture.hip_line().cross(posture.trunk())) < -0.5)
}

fn apply(choices: &[Choice], map: &mut BoneMap) {
    for (bone, joint) in choices {
        match joint {
            Some(joint) => map.set(*bone, *joint, FoundBy::Settings),
            None => map.clear(*bone),
        }
    }
}

/// Returns whether that took a pose from a clip.
fn complete_by_shape(model: &Model, skeleton: &mut Skeleton, names: &[JointName], map: &mut BoneMap) -> bool {
    let poses: Vec<_> = sampled_poses(model, 24).collect();
    let mut found = by_shape::recognize(model, skeleton, names, &poses);
    let mut in_motion = None;
    if found.is_none()
        && !skeleton.has_skin
        && let Some(first_frame) = sampled_poses(model, 1).next()
    {
        let mut moving = skeleton.clone();
        moving.place(first_frame);
        found = by_shape::recognize(model, &moving, names, &poses);
        in_motion = Some(moving);
    }
    let Some(found) = found else { return false };
    // A limb that lacks a joint must not be made up from its neighbours.
    let is_disputed = |(bone, joint, found_by): (Bone, usize, FoundBy)| {
        let is_limb = |bone: &Bone| bone.is_required() && bone.side().is_some();
        found_by == FoundBy::Name && found.bone_of(joint).filter(is_limb).is_some_and(|other| other != bone)
    };
    if map.entries().any(is_disputed) {
        return false;
    }
    for (bone, joint, found_by) in found.entries() {
        map.offer(bone, Some(joint), found_by);
    }
    let Some(moving) = in_motion else { return false };
    *skeleton = moving;
    true
}

/// Returns whether it did so.
fn replace_implausible_pose(model: &Model, skeleton: &mut Skeleton, map: &BoneMap) -> bool {
    let is_fit = |posture: Posture| posture.is_plausible() && (posture.is_symmetric() || posture.straightness() > 0.8);
    if skeleton.has_skin || Posture::of(map, &skeleton.placed).is_none_or(is_fit) {
        return false;
    }
    let straightness = |placed: &[Affine3A]| Posture::of(map, placed).map_or(0.0, |posture| posture.straightness());
    match sampled_poses(model, 64).max_by(|a, b| straightness(a).total_cmp(&straightness(b))) {
        Some(best) if straightness(&best) > straightness(&skeleton.placed) => {
            skeleton.place(best);
            true
        }
        _ => false,
    }
}

/// Where the nodes are at `count` moments, spread evenly over the model's clips.
pub fn sampled_poses(model: &Model, count: usize) -> impl Iterator<Item = Vec<Affine3A>> {
    model.sampled_from(&model.played_pose(), count).map(|pose| model.model_from_nodes(&pose))
}

/// The joint under the body that carries it over the ground.
pub fn root_above(skeleton: &Skeleton, names: &[JointName], body: usize) -> Option<usize> {
    let is_apart = |joint: &usize| skeleton.distance(*joint, body) > 0.1 * skeleton.reach(body);
    let above: Vec<_> = skeleton.ancestors(body).filter(is_apart).collect();
    let is_named = |joint: &usize| names[*joint].words_before("root").is_some() || names[*joint].has("reference");
    let is_joint = |joint: &usize| skeleton.is_bound[*joint] || !skeleton.has_skin;
    let named = above.iter().copied().find(|joint| is_named(joint) && is_joint(joint));
    named.or_else(|| above.iter().copied().rfind(|joint| skeleton.is_bound[*joint]))
}
