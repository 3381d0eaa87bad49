//! What a user has said about a model's skeleton.

use super::Bone;
use crate::Reflect;
use crate::model::Joint;

/// Corrections to how a skeleton is recognised, for playing clips from other rigs.
#[derive(Clone, Debug, Default, PartialEq, Reflect)]
pub struct RigSettings {
    /// The bones of a humanoid that were recognised wrongly, or not at all.
    pub bones: Vec<BoneChoice>,
    /// Runs of joints, such as a tail. Each follows the chain of the same name in a clip's own model.
    pub chains: Vec<ChainChoice>,
}

/// The joint that moves one bone of a humanoid.
#[derive(Clone, Debug, Default, PartialEq, Reflect)]
#[reflect(one_line)]
pub struct BoneChoice {
    /// The part of the body.
    pub bone: Bone,
    /// Left empty, the skeleton has no such bone.
    pub joint: Joint,
}

/// A run of joints, from a parent down to one below it.
#[derive(Clone, Debug, Default, PartialEq, Reflect)]
#[reflect(one_line)]
pub struct ChainChoice {
    /// Chains of the same name are matched.
    pub name: String,
    /// The joint nearest to the body.
    pub first: Joint,
    /// The joint at the tip. Left empty, the chain runs to the farthest.
    pub last: Joint,
}

impl RigSettings {
    /// Gives a bone to a joint, in place of any other bone that it was given. An empty name says that there is none.
    pub fn set(&mut self, bone: Bone, joint: &str) {
        self.bones.retain(|choice| choice.bone != bone && (joint.is_empty() || choice.joint.0 != joint));
        self.bones.push(BoneChoice { bone, joint: Joint(joint.to_owned()) });
        self.bones.sort_by_key(|choice| choice.bone);
    }

    /// Lets a bone be recognised again.
    pub fn reset(&mut self, bone: Bone) {
        self.bones.retain(|choice| choice.bone != bone);
    }
}
