//! What a skeleton's joints are: the bones of a humanoid, the chains of another creature, and its left and right.

mod axes;
mod binding;
mod bone;
mod chains;
mod flesh;
mod humanoid;
mod name;
mod settings;
mod sides;
mod skeleton;

use glam::{Affine3A, Quat, Vec3};

pub(super) use self::axes::{frame_of, nearest_axis, rotation_of, squared_up};
pub use self::bone::{Bone, FoundBy, Side};
pub use self::chains::Chain;
use self::chains::Creature;
pub(super) use self::flesh::skin_movers;
use self::humanoid::{Choice, Humanoid};
pub(super) use self::humanoid::{Posture, sampled_poses};
pub(super) use self::name::{JointName, bare};
pub use self::settings::{BoneChoice, ChainChoice, RigSettings};
use self::sides::Partners;
pub(super) use self::skeleton::Skeleton;
use super::Model;

/// A skeleton with more joints than this is not recognised. Its clips still play on its own copies.
pub const MAX_JOINTS: usize = 4096;

/// A model's skeleton, as it is recognised and as its import settings correct that.
#[derive(Clone, Debug, Default)]
pub struct Rig {
    pub(super) skeleton: Skeleton,
    /// By the index of a node.
    pub(super) names: Vec<JointName>,
    /// Takes +Y to its up, and +Z to the way that it faces.
    pub(super) stance: Quat,
    humanoid: Humanoid,
    partners: Partners,
    chains: Vec<Chain>,
    problems: Vec<String>,
}

impl Rig {
    /// Recognises a model's skeleton. This is too slow to do in each frame.
    pub fn of(model: &Model) -> Self {
        Self::with_settings(model, &model.rig_settings)
    }

    /// As [`Self::of`], with other settings than the model's own.
    pub fn with_settings(model: &Model, settings: &RigSettings) -> Self {
        let mut rig = Self { skeleton: Skeleton::of(model), ..Self::default() };
        if rig.skeleton.joints.len() > MAX_JOINTS {
            rig.problems.push(format!("it has more than the {MAX_JOINTS} joints that can be retargeted"));
            return rig;
        }
        rig.names = model.nodes.iter().map(JointName::of).collect();
        let choices = rig.bone_choices(model, settings);
        rig.humanoid = Humanoid::recognize(model, &mut rig.skeleton, &rig.names, &choices);
        rig.stance = match rig.posture(&rig.skeleton.placed) {
            Some(posture) => posture.stance(rig.is_posed()),
            None => frame_of(Vec3::Y, sides::creature_left(&rig.skeleton, &rig.names)),
        };
        rig.pair_sides(model);
        rig.chains = if rig.is_humanoid() {
            chains::of_humanoid(&rig.skeleton, &rig.names, &rig.humanoid)
        } else {
            Creature { skeleton: &rig.skeleton, names: &rig.names, partners: &rig.partners, stance: rig.stance }
                .chains()
        };
        for choice in &settings.chains {
            rig.add_chain(model, choice);
        }
        rig.check_limbs(model);
        rig
    }

    fn joint_named(&mut self, model: &Model, name: &str, purpose: &str) -> Option<usize> {
        let found = self.skeleton.joints.iter().copied().find(|joint| model.nodes[*joint].name == name);
        if found.is_none() {
            self.problems.push(format!("it has no joint named \"{name}\", which its settings give as {purpose}"));
        }
        found
    }

    fn bone_choices(&mut self, model: &Model, settings: &RigSettings) -> Vec<Choice> {
        let mut choices = Vec::new();
        for BoneChoice { bone, joint } in &settings.bones {
            if joint.0.is_empty() {
                choices.push((*bone, None));
            } else if let Some(node) = self.joint_named(model, &joint.0, &format!("the {}", bone.label())) {
                choices.push((*bone, Some(node)));
            }
        }
        choices
    }

    /// It takes the place of any found chain that has its name or its first joint.
    fn add_chain(&mut self, model: &Model, ChainChoice { name, first, last }: &ChainChoice) {
        // A row that has just been added says nothing yet.
        if first.0.is_empty() {
            return;
        }
        let Some(start) = self.joint_named(model, &first.0, &format!("the start of \"{name}\"")) else { return };
        let nodes = if last.0.is_empty() {
            Some(self.skeleton.longest_path(start))
        } else {
            let Some(end) = self.joint_named(model, &last.0, &format!("the end of \"{name}\"")) else { return };
            self.skeleton.path(start, end)
        };
        let Some(nodes) = nodes else {
            self.problems.push(format!("in its chain \"{name}\", \"{}\" is not below \"{}\"", last.0, first.0));
            return;
        };
        let name = name.trim().to_lowercase();
        self.chains.retain(|old| old.name != name && (old.found_by == FoundBy::Settings || old.nodes[0] != start));
        self.chains.push(Chain { name, nodes, found_by: FoundBy::Settings });
    }

    fn pair_sides(&mut self, model: &Model) {
        let mut partners = Partners::none(model.nodes.len());
        if self.is_humanoid() {
            for [left, right] in Bone::ALL.into_iter().filter_map(|bone| self.humanoid.map.pair(bone)) {
                partners.join(left, right);
            }
        }
        let given: Vec<_> = model.nodes.iter().map(|node| node.given_name.as_str()).collect();
        partners.add_by_names(&self.names, &given);
        partners.add_by_shape(&self.skeleton, self.left());
        self.partners = partners;
    }

    /// A limb that is upside down or has no length cannot be pointed anywhere.
    fn check_limbs(&mut self, model: &Model) {
        if !self.is_humanoid() {
            return;
        }
        for bones_of in [Bone::arm, Bone::leg] {
            if let [Some(left), Some(right)] = Side::BOTH.map(|side| self.humanoid.map.limb(bones_of(side)))
                && self.found_by(bones_of(Side::Left)[0]) == Some(FoundBy::Name)
                && humanoid::start_together(&self.skeleton, [left, right])
            {
                let bone = bones_of(Side::Left)[0].label();
                let [left, right] = [left, right].map(|[root, ..]| &model.nodes[root].name);
                self.problems.push(format!("its {bone} \"{left}\" is in the same place as the right one, \"{right}\""));
            }
        }
        for limb in Side::BOTH.into_iter().flat_map(|side| [Bone::arm(side), Bone::leg(side)]) {
            for [upper, lower] in limb.array_windows() {
                let (Some(from), Some(to)) = (self.node(*upper), self.node(*lower)) else { continue };
                let fault = if self.skeleton.is_below(from, to) {
                    "hangs from"
                } else if !self.skeleton.distance(from, to).is_normal() {
                    "is in the same place as"
                } else {
                    continue;
                };
                let [from, to] = [from, to].map(|joint| &model.nodes[joint].name);
                self.problems.push(format!("its {} \"{from}\" {fault} its {} \"{to}\"", upper.label(), lower.label()));
            }
        }
    }

    /// The joint that moves a bone, as an index into the model's nodes.
    pub fn node(&self, bone: Bone) -> Option<usize> {
        self.humanoid.map.node(bone)
    }

    /// `None` if the bone has no joint.
    pub fn found_by(&self, bone: Bone) -> Option<FoundBy> {
        self.humanoid.map.found_by(bone)
    }

    /// The bone that a node moves.
    pub fn bone_of(&self, node: usize) -> Option<Bone> {
        self.humanoid.map.bone_of(node)
    }

    /// The bones that it lacks to be a humanoid.
    pub fn missing(&self) -> Vec<Bone> {
        self.humanoid.map.missing()
    }

    /// Whether it has hips, a head, and two whole arms and legs.
    pub fn is_humanoid(&self) -> bool {
        self.missing().is_empty()
    }

    /// All the joints above the hips and below the neck, from the bottom up.
    pub fn spine(&self) -> &[usize] {
        &self.humanoid.spine
    }

    /// All the joints of the neck, from the bottom up, without the head.
    pub fn neck(&self) -> &[usize] {
        &self.humanoid.neck
    }

    /// The upper leg, the lower leg and the foot. One need not be the parent of the next.
    pub fn leg(&self, side: Side) -> Option<[usize; 3]> {
        self.humanoid.map.limb(Bone::leg(side))
    }

    /// The upper arm, the lower arm and the hand. One need not be the parent of the next.
    pub fn arm(&self, side: Side) -> Option<[usize; 3]> {
        self.humanoid.map.limb(Bone::arm(side))
    }

    /// The way that is up for it, in the model's space.
    pub fn up(&self) -> Vec3 {
        self.stance * Vec3::Y
    }

    /// The way that it faces, in the model's space.
    pub fn forward(&self) -> Vec3 {
        self.stance * Vec3::Z
    }

    /// Towards its left, in the model's space.
    pub fn left(&self) -> Vec3 {
        self.stance * Vec3::X
    }

    /// The nodes that can be joints, parents first.
    pub fn joints(&self) -> &[usize] {
        &self.skeleton.joints
    }

    /// The chains that were found, and those of the settings.
    pub fn chains(&self) -> &[Chain] {
        &self.chains
    }

    /// A node's partner on the other side. One in the middle, or with no partner, is its own.
    pub fn opposite(&self, node: usize) -> usize {
        self.partners.of(node)
    }

    /// What keeps it from being retargeted, such as a setting that names no joint.
    pub fn problems(&self) -> &[String] {
        &self.problems
    }

    /// Whether the skeleton's reference pose is a moment of some motion, and was not made for rigging.
    pub(super) fn is_posed(&self) -> bool {
        self.humanoid.is_posed
    }

    /// `None` unless it has all four limbs.
    pub(super) fn posture(&self, placed: &[Affine3A]) -> Option<Posture> {
        Posture::of(&self.humanoid.map, placed)
    }

    /// The joint above `body` that carries it over the ground.
    pub(crate) fn root_above(&self, body: usize) -> Option<usize> {
        if self.is_humanoid() { self.node(Bone::Root) } else { humanoid::root_above(&self.skeleton, &self.names, body) }
    }
}
