//! Two-bone IK on a pose.

use glam::{Affine3A, Mat3A, Vec3, Vec3A};
use serde::Serialize;

use super::posing::{NamedJoint, Posing};
use super::surroundings::Situation;
use super::target::TargetPlan;
use crate::animation::solvers::TwoBone;
use crate::hierarchy::Transform;

#[derive(Debug, Serialize)]
pub struct LimbPlan {
    pub upper: NamedJoint,
    pub lower: NamedJoint,
    pub end: NamedJoint,
    /// See [`TwoBone::fold`].
    pub fold: Vec3A,
    /// The end does not hang from the lower joint, as in rigs whose feet are their own IK controls.
    pub is_detached: bool,
    /// The nodes from the upper joint to the end.
    #[serde(skip)]
    pub path: Vec<usize>,
}

impl LimbPlan {
    /// Bends it towards a target, and places its joints.
    pub fn bend(&self, posing: &mut Posing, target: Vec3A, pole: Option<Vec3A>, softness: f32, weight: f32) {
        let [upper, lower, end] = [&self.upper, &self.lower, &self.end].map(|joint| posing.joints[joint.node]);
        let limb = TwoBone { upper: &upper, lower: &lower, end: &end, target, pole, fold: self.fold, softness, weight };
        let [upper_turn, lower_turn] = limb.solve();
        posing.turn(self.upper.node, upper_turn);
        posing.turn(self.lower.node, lower_turn);
        posing.place(&self.path);
        if self.is_detached {
            let carried = (posing.joints[self.lower.node] * lower.inverse()).transform_point3a(end.translation);
            posing.shift(self.end.node, carried - end.translation);
            posing.place(&[self.end.node]);
        }
    }
}

/// How the end of a limb is turned.
#[derive(Debug, Serialize)]
#[serde(tag = "as")]
pub enum EndTurn {
    Limb,
    Clip,
    Target {
        /// Degrees, as in a level's transforms.
        angles: Vec3,
        /// A vector that is added to them.
        parameter: Option<usize>,
        /// The end's axes when the angles are zero, in the space of the target.
        #[serde(skip)]
        rest: Mat3A,
    },
}

/// A limb that reaches for a target.
#[derive(Debug, Serialize)]
pub struct Reach {
    pub limb: LimbPlan,
    pub target: TargetPlan,
    pub pole: Option<TargetPlan>,
    pub softness: f32,
    pub end_rotation: EndTurn,
}

impl Reach {
    pub fn apply(&self, posing: &mut Posing, situation: &Situation, weight: f32) {
        let target = self.target.point(posing.joints, situation);
        let pole = self.pole.as_ref().map(|pole| pole.point(posing.joints, situation));
        let end = self.limb.end.node;
        let axes_in_clip = posing.joints[end].matrix3;
        self.limb.bend(posing, target, pole, self.softness, weight);
        match self.end_rotation {
            EndTurn::Limb => {}
            EndTurn::Clip => posing.orient(end, axes_in_clip, 1.0),
            EndTurn::Target { angles, parameter, rest } => {
                let added = parameter.map_or(Vec3::ZERO, |parameter| situation.surroundings.vectors[parameter]);
                let turn = Transform { rotation: angles + added, ..Transform::default() }.parent_from_local().matrix3;
                posing.orient(end, self.target.axes(posing.joints, situation) * turn * rest, weight);
            }
        }
    }

    pub fn draw(&self, joints: &[Affine3A], situation: &Situation, draw: &mut dyn FnMut(Vec3A, Vec3A, f32)) {
        let LimbPlan { upper, lower, end, .. } = &self.limb;
        let [upper, lower, end] = [upper, lower, end].map(|joint| joints[joint.node].translation);
        draw(upper, lower, 0.0);
        draw(lower, end, 0.0);
        draw(end, self.target.point(joints, situation), 0.0);
        if let Some(pole) = &self.pole {
            draw(lower, pole.point(joints, situation), 0.0);
        }
    }
}
