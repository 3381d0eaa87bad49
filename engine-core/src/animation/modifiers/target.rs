//! Where a target is.

use glam::{Affine3A, Mat3A, Vec3A};
use serde::Serialize;

use super::posing::NamedJoint;
use super::surroundings::Situation;

/// What a target's offset is measured from.
#[derive(Debug, Serialize)]
#[serde(tag = "from")]
pub enum Anchor {
    Model,
    Parameter {
        parameter: usize,
        #[serde(skip)]
        is_in_world: bool,
    },
    Joint {
        joint: NamedJoint,
    },
}

#[derive(Debug, Serialize)]
pub struct TargetPlan {
    #[serde(flatten)]
    pub anchor: Anchor,
    /// In the anchor's own space. For a joint that includes its scale.
    pub offset: Vec3A,
}

impl TargetPlan {
    pub fn joint(&self) -> Option<usize> {
        match &self.anchor {
            Anchor::Joint { joint } => Some(joint.node),
            _ => None,
        }
    }

    /// The transform from the anchor's space to the model's, and the target in the first.
    fn in_own_space(&self, joints: &[Affine3A], situation: &Situation) -> (Affine3A, Vec3A) {
        match &self.anchor {
            Anchor::Model => (Affine3A::IDENTITY, self.offset),
            Anchor::Joint { joint } => (joints[joint.node], self.offset),
            Anchor::Parameter { parameter, is_in_world } => {
                let space = if *is_in_world { situation.model_from_world } else { Affine3A::IDENTITY };
                (space, Vec3A::from(situation.surroundings.vectors[*parameter]) + self.offset)
            }
        }
    }

    /// In the model's space, as are the two below.
    pub fn point(&self, joints: &[Affine3A], situation: &Situation) -> Vec3A {
        let (space, point) = self.in_own_space(joints, situation);
        space.transform_point3a(point)
    }

    pub fn direction(&self, joints: &[Affine3A], situation: &Situation) -> Vec3A {
        let (space, direction) = self.in_own_space(joints, situation);
        space.transform_vector3a(direction)
    }

    pub fn axes(&self, joints: &[Affine3A], situation: &Situation) -> Mat3A {
        let (space, _) = self.in_own_space(joints, situation);
        space.matrix3
    }
}
