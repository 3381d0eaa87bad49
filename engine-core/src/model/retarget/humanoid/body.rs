//! What is measured of a humanoid: its T-pose, its legs, its soles and the floor that it stands on.

use glam::{Quat, Vec3};

use super::t_pose;
use crate::model::retarget::actor::{Actor, Frame};
use crate::model::rig::{Bone, Side};

/// In leg lengths, how far a capture's floor may be from where its rest pose has it.
const FLOOR_SLACK: f32 = 0.12;
/// The cosine of the most that a foot is tilted while it is stood on.
const FLAT: f32 = 0.87;

pub struct Body {
    pub hips: usize,
    pub head: usize,
    /// The upper arm, the lower arm and the hand, on the left and on the right.
    pub arms: [[usize; 3]; 2],
    pub legs: [[usize; 3]; 2],
    /// For each node, the turn from the reference pose to the T-pose.
    pub corrections: Vec<Quat>,
    pub leg_length: f32,
    pub floor: f32,
    /// The point between its hip joints, brought down to the level of its ankles when it stands.
    pub origin: Vec3,
    /// From the ankle to the ground under the ball of a flat foot.
    pub ball: Vec3,
}

impl Body {
    /// `None` unless it is a humanoid.
    pub fn of(actor: &Actor) -> Option<Self> {
        let rig = &actor.rig;
        let arms = [rig.arm(Side::Left)?, rig.arm(Side::Right)?];
        let legs = [rig.leg(Side::Left)?, rig.leg(Side::Right)?];
        let samples = if rig.is_posed() || !rig.skeleton.has_skin { actor.samples() } else { Vec::new() };
        let mut body = Self {
            hips: rig.node(Bone::Hips)?,
            head: rig.node(Bone::Head)?,
            arms,
            legs,
            corrections: t_pose::corrections(actor, &samples),
            leg_length: actor.rest.length_of(&legs[0]).midpoint(actor.rest.length_of(&legs[1])),
            floor: 0.0,
            origin: Vec3::ZERO,
            ball: Vec3::ZERO,
        };
        body.measure_ground(actor, &samples);
        Some(body)
    }

    fn measure_ground(&mut self, actor: &Actor, samples: &[Frame]) {
        let leg = self.leg_length;
        let foot = self.legs[0][2];
        let toes = actor.rig.node(Bone::LeftToes).map(|toes| self.corrections[foot] * actor.rest.offset(foot, toes));
        let ankle = actor.rest.positions[foot].y.min(actor.rest.positions[self.legs[1][2]].y);
        let drop = toes.map_or(0.06 * leg, |toes| (-toes.y).max(0.0));
        let slack = if toes.is_some() { 0.15 } else { 0.4 };
        let stands_at_zero = !actor.rig.is_posed() && (drop - 0.07 * leg..drop + slack * leg).contains(&ankle);
        let ankle_height = if stands_at_zero { ankle } else { drop + 0.02 * leg };
        self.ball = Vec3::new(0.0, -ankle_height, toes.map_or(0.15 * leg, |toes| toes.z.max(0.0)));
        let mut heights: Vec<_> =
            samples.iter().map(|frame| self.sole_height(frame, 0).min(self.sole_height(frame, 1))).collect();
        heights.sort_by(f32::total_cmp);
        // A clip may never touch the floor, as a fall does not.
        self.floor = match heights.get(heights.len() / 10) {
            Some(&measured) if self.is_raised_floor(samples, measured) => measured,
            Some(&measured) if stands_at_zero && measured.abs() > FLOOR_SLACK * leg => 0.0,
            Some(&measured) if actor.rig.is_posed() && measured > 3.0 * FLOOR_SLACK * leg => 0.0,
            Some(&measured) => measured,
            None => ankle - ankle_height,
        };
        let at_rest = self.pelvis(&actor.rest).with_y(0.0);
        // A capture's root may have an offset that its motion knows nothing of.
        let starts_nearer_zero = samples.first().is_some_and(|first| {
            let start = self.pelvis(first).with_y(0.0);
            actor.model.bvh.is_some() && start.length() < start.distance(at_rest)
        });
        let place = if actor.rig.is_posed() || starts_nearer_zero { Vec3::ZERO } else { at_rest };
        self.origin = place.with_y(self.floor + ankle_height);
    }

    /// Whether both feet are stood on at this height, and neither ever is at zero. The floor is still taken to be there.
    fn is_raised_floor(&self, samples: &[Frame], height: f32) -> bool {
        let times_stood = |side: usize, height: f32, slack: f32| {
            let foot = self.legs[side][2];
            let stands = |frame: &&Frame| {
                let is_flat = (self.turn(frame, foot) * Vec3::Y).y > FLAT;
                is_flat && (self.sole_height(frame, side) - height).abs() < slack * self.leg_length
            };
            samples.iter().filter(stands).count()
        };
        (0..2).all(|side| {
            times_stood(side, height, 0.04) * 12 > samples.len() && times_stood(side, 0.0, FLOOR_SLACK) == 0
        })
    }

    /// From the soles to the hip joints, when it stands.
    pub fn hip_height(&self) -> f32 {
        self.leg_length - self.ball.y
    }

    /// How far a node has turned from the T-pose.
    pub fn turn(&self, frame: &Frame, node: usize) -> Quat {
        frame.turns[node] * self.corrections[node].inverse()
    }

    /// The point between the hip joints. Rigs differ in where they put the hips' own joint.
    pub fn pelvis(&self, frame: &Frame) -> Vec3 {
        frame.positions[self.legs[0][0]].midpoint(frame.positions[self.legs[1][0]])
    }

    /// The heel and the ball of a foot. `side` is 0 for the left.
    pub fn sole(&self, frame: &Frame, side: usize) -> [Vec3; 2] {
        let foot = self.legs[side][2];
        [self.ball.with_z(0.0), self.ball].map(|point| frame.positions[foot] + self.turn(frame, foot) * point)
    }

    /// As [`Self::sole_height`], also for a foot that lies on its side or its instep.
    pub fn foot_height(&self, frame: &Frame, side: usize) -> f32 {
        let ankle = frame.positions[self.legs[side][2]].y - self.floor;
        self.sole_height(frame, side).min(ankle + self.ball.y / 2.0)
    }

    /// Of the lowest point of a sole, above the floor.
    pub fn sole_height(&self, frame: &Frame, side: usize) -> f32 {
        let [heel, ball] = self.sole(frame, side);
        heel.y.min(ball.y) - self.floor
    }
}
