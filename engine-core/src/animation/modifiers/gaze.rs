//! Look-at over a chain of joints.

use std::f32::consts::{PI, TAU};

use glam::{Affine3A, Mat3A, Vec2, Vec3, Vec3A};
use serde::{Deserialize, Serialize};

use super::posing::{NamedJoint, Posing};
use super::smoothing::Lag;
use super::surroundings::Situation;
use super::target::TargetPlan;
use crate::animation::solvers::Aim;

/// Past the yaw limit, it holds on to a target for this many degrees, and lets go of it over as many more.
const HOLD: f32 = 35.0;
/// A direction counts as a point this many metres away.
const FAR: f32 = 1e4;

#[derive(Debug, Serialize)]
pub struct Gaze {
    pub target: TargetPlan,
    pub is_direction: bool,
    pub chain: Vec<Link>,
    /// Where the last joint looks, in its own space.
    pub forward: Vec3A,
    /// The parent of the chain, which the limits turn with.
    pub body: Option<NamedJoint>,
    /// In that joint's space, or else the model's.
    pub body_forward: Vec3A,
    pub body_up: Vec3A,
    /// Degrees, as are the next two.
    pub max_yaw: f32,
    pub max_up: f32,
    pub max_down: f32,
    pub smoothing: f32,
    /// The last joint of the chain.
    #[serde(skip)]
    pub head: usize,
    /// The nodes from the first joint to the last.
    #[serde(skip)]
    pub path: Vec<usize>,
}

#[derive(Debug, Serialize)]
pub struct Link {
    pub joint: NamedJoint,
    /// Those of a chain add up to 1.
    pub share: f32,
    /// Its place in the path.
    #[serde(skip)]
    pub depth: usize,
}

/// Where the head has got to.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Glance {
    /// In the model's space, so that the sway of the body does not move it.
    direction: Vec3A,
    /// It falls from 1 to 0 as the target goes behind the character.
    attention: f32,
    /// Of the yaw, the pitch and the attention.
    lag: Lag,
}

/// The yaw and the pitch of a direction.
fn angles_of(direction: Vec3A, model_from_body: Mat3A) -> Vec2 {
    let [x, y, z] = (model_from_body.transpose() * direction).to_array();
    Vec2::new(x.atan2(z), y.atan2((x * x + z * z).sqrt()))
}

fn direction_of(angles: Vec2, model_from_body: Mat3A) -> Vec3A {
    let (yaw_sine, yaw_cosine) = angles.x.sin_cos();
    let (pitch_sine, pitch_cosine) = angles.y.sin_cos();
    model_from_body * Vec3A::new(yaw_sine * pitch_cosine, pitch_sine, yaw_cosine * pitch_cosine)
}

impl Gaze {
    /// A rotation whose Z is ahead and whose Y is up.
    fn model_from_body(&self, joints: &[Affine3A]) -> Mat3A {
        let axes = self.body.as_ref().map_or(Mat3A::IDENTITY, |body| joints[body.node].matrix3);
        let forward = (axes * self.body_forward).normalize_or(Vec3A::Z);
        let side = (axes * self.body_up).cross(forward).normalize_or(Vec3A::X);
        Mat3A::from_cols(side, forward.cross(side), forward)
    }

    /// At the head, and turned as the limits are.
    pub fn frame(&self, joints: &[Affine3A]) -> Affine3A {
        Affine3A { matrix3: self.model_from_body(joints), translation: joints[self.head].translation }
    }

    /// From the head to the target.
    fn sight(&self, joints: &[Affine3A], situation: &Situation) -> Vec3A {
        if self.is_direction {
            return self.target.direction(joints, situation).normalize_or_zero() * FAR;
        }
        self.target.point(joints, situation) - joints[self.head].translation
    }

    fn turns_right_round(&self) -> bool {
        self.max_yaw >= 180.0
    }

    fn limited(&self, angles: Vec2) -> Vec2 {
        let max_yaw = if self.turns_right_round() { f32::MAX } else { self.max_yaw.to_radians() };
        angles.max(Vec2::new(-max_yaw, -self.max_down.to_radians())).min(Vec2::new(max_yaw, self.max_up.to_radians()))
    }

    /// The yaw, pitch and attention that it would have with no smoothing.
    ///
    /// The attention is gone by the time that the target is straight behind, where the yaw changes sides.
    fn goal(&self, sight: Vec3A, model_from_body: Mat3A) -> Vec3 {
        let Some(direction) = sight.try_normalize() else { return Vec3::ZERO };
        let angles = angles_of(direction, model_from_body);
        if self.turns_right_round() {
            return self.limited(angles).extend(1.0);
        }
        let hold = HOLD.min((180.0 - self.max_yaw) * 0.5);
        let lost = ((angles.x.abs().to_degrees() - self.max_yaw - hold) / hold).clamp(0.0, 1.0);
        self.limited(angles).extend(1.0 - lost * lost * (3.0 - 2.0 * lost))
    }

    pub fn advance(
        &self,
        glance: &mut Glance,
        is_running: bool,
        joints: &[Affine3A],
        situation: &Situation,
        seconds: f32,
    ) {
        let model_from_body = self.model_from_body(joints);
        let goal = self.goal(self.sight(joints, situation), model_from_body);
        if is_running {
            glance.lag.gap = angles_of(glance.direction, model_from_body).extend(glance.attention) - goal;
            if self.turns_right_round() {
                glance.lag.gap.x = (glance.lag.gap.x + PI).rem_euclid(TAU) - PI;
            }
            glance.lag.close(seconds, self.smoothing);
        } else {
            glance.lag = Lag::default();
        }
        let present = goal + glance.lag.gap;
        glance.direction = direction_of(self.limited(present.truncate()), model_from_body);
        glance.attention = present.z.clamp(0.0, 1.0);
    }

    pub fn apply(&self, glance: Option<&Glance>, posing: &mut Posing, situation: &Situation, weight: f32) {
        let glance = glance.copied().unwrap_or_else(|| {
            let mut at_once = Glance::default();
            self.advance(&mut at_once, false, posing.joints, situation, 0.0);
            at_once
        });
        let weight = weight * glance.attention;
        if weight <= 0.0 {
            return;
        }
        let model_from_body = self.model_from_body(posing.joints);
        let distance = self.sight(posing.joints, situation).length();
        let distance = if distance > 0.0 { distance.min(FAR) } else { FAR };
        let point = posing.joints[self.head].translation + glance.direction * distance;
        // The share of the whole turn that is still to be made.
        let mut left = 1.0;
        for link in &self.chain {
            let head = posing.joints[self.head];
            let mut sight = point - head.translation;
            if link.joint.node == self.head {
                // The joints before have moved the head, and from there a near point may be past the limits.
                sight = direction_of(self.limited(angles_of(sight, model_from_body)), model_from_body);
            }
            let share = weight * link.share;
            let aim = Aim {
                joint: &posing.joints[link.joint.node],
                eye: Vec3A::ZERO,
                forward: head.matrix3 * self.forward,
                up: model_from_body.y_axis,
                target: sight,
                weight: share / f32::max(left, 1e-6),
            };
            let correction = aim.solve();
            posing.turn(link.joint.node, correction);
            posing.place(&self.path[link.depth..]);
            left -= share;
        }
    }

    /// Draws where the head looks, as far as the target is.
    pub fn draw(&self, joints: &[Affine3A], situation: &Situation, draw: &mut dyn FnMut(Vec3A, Vec3A, f32)) {
        let head = joints[self.head];
        let length = if self.is_direction { 1.0 } else { self.sight(joints, situation).length() };
        draw(head.translation, head.translation + (head.matrix3 * self.forward).normalize_or_zero() * length, 0.0);
    }
}
