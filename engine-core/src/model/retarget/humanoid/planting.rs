//! Brings the feet to their footholds in one frame, while the legs keep pointing as the source's do.
//!
//! Legs may only turn a little, so the pelvis does the rest. It moves, and where hips are wide for their legs it tilts less.

use glam::{Quat, Vec3};

use super::body::Body;
use super::footholds::Foothold;
use super::hull::Support;
use crate::model::retarget::actor::{Actor, Frame};
use crate::model::retarget::geometry::{arc, bend_towards, limited};
use crate::model::rig::{Bone, Side};

/// In degrees, the most that a thigh or a shin is turned, and the most that the pelvis is.
const MAX_LEG_TURN: f32 = 7.0;
const MAX_PELVIS_TURN: f32 = 15.0;
/// In degrees, how much further they turn to let a body sit or lie on the floor.
const RECLINING_TURN: f32 = 2.5;
/// In leg lengths, how far a heel may then sink.
const MAX_SINKING: f32 = 0.04;
const STEPS: usize = 10;

struct Legs {
    pelvis: Vec3,
    /// From the pelvis to the left hip joint, before any tilt.
    to_left: Vec3,
    /// The thigh and the shin of each leg as they were.
    given: [[Vec3; 2]; 2],
    footholds: [Foothold; 2],
    /// From the pelvis to each ankle as it was.
    ankles: [Vec3; 2],
    bones: [[Vec3; 2]; 2],
    shift: Vec3,
    tilt: Quat,
}

pub fn plant(body: &Body, frame: &mut Frame, footholds: [Foothold; 2], support: Support) {
    let pelvis = body.pelvis(frame);
    let given = body.legs.map(|[hip, knee, ankle]| [frame.offset(hip, knee), frame.offset(knee, ankle)]);
    let mut legs = Legs {
        pelvis,
        to_left: frame.positions[body.legs[0][0]] - pelvis,
        given,
        footholds,
        ankles: body.legs.map(|[.., ankle]| frame.positions[ankle] - pelvis),
        bones: given,
        shift: Vec3::ZERO,
        tilt: Quat::IDENTITY,
    };
    for _ in 0..STEPS {
        legs.move_pelvis();
        for side in 0..2 {
            legs.bend(side, legs.miss(side), MAX_LEG_TURN);
        }
        legs.tilt_pelvis(body.leg_length);
    }
    legs.move_pelvis();
    // What is left over is better above the floor than in it.
    legs.shift.y += [0, 1].map(|side| legs.miss(side).y * footholds[side].contact).into_iter().fold(0.0, f32::max);
    if support.share > 0.0 {
        legs.recline(support, [0, 1].map(|side| body.foot_height(frame, side)), body.leg_length);
    }
    frame.positions[body.hips] = legs.pelvis + legs.shift + legs.tilt * (frame.positions[body.hips] - pelvis);
    frame.turns[body.hips] = legs.tilt * frame.turns[body.hips];
    for (side, joints) in body.legs.iter().enumerate() {
        for (half, joint) in joints[..2].iter().enumerate() {
            frame.turns[*joint] = arc(given[side][half], legs.bones[side][half]) * frame.turns[*joint];
        }
    }
}

impl Legs {
    /// From where an ankle is to where it should be. One that is in the air rises and falls with the pelvis.
    fn miss(&self, side: usize) -> Vec3 {
        let Foothold { shift, contact } = self.footholds[side];
        let goal = self.ankles[side] + shift + Vec3::Y * self.shift.y * (1.0 - contact);
        goal - self.ankle(side)
    }

    /// Where an ankle is now, from where the pelvis was.
    fn ankle(&self, side: usize) -> Vec3 {
        let hip = self.tilt * if side == 0 { self.to_left } else { -self.to_left };
        self.shift + hip + self.bones[side][0] + self.bones[side][1]
    }

    /// Lets the rest of the body set its height, as far as the legs can turn out of the way. `feet` are their heights as they were.
    fn recline(&mut self, Support { rise, share }: Support, feet: [f32; 2], leg_length: f32) {
        let step = (rise - self.shift.y) * share;
        let before = [self.ankle(0), self.ankle(1)];
        self.shift.y += step;
        let mut sunk = 0.0_f32;
        for (side, ankle) in before.into_iter().enumerate() {
            let on_floor = self.ankles[side].y - feet[side];
            let lowest = on_floor - (on_floor - ankle.y).max(0.0) * (1.0 - share);
            let goal = ankle.with_y((ankle.y + step * (1.0 - self.footholds[side].contact)).max(lowest));
            for _ in 0..STEPS {
                // A straight leg cannot rise and also keep its reach.
                let miss = (goal - self.ankle(side)) * Vec3::new(1.0 - share, 1.0, 1.0 - share);
                self.bend(side, miss, MAX_LEG_TURN + RECLINING_TURN * share);
            }
            sunk = sunk.max(lowest - self.ankle(side).y - MAX_SINKING * leg_length * share);
        }
        self.shift.y += sunk;
    }

    fn move_pelvis(&mut self) {
        let misses = [self.miss(0), self.miss(1)];
        let [left, right] = self.footholds.map(|foothold| foothold.contact);
        let rise = (misses[0].y * left + misses[1].y * right) / (left + right).max(1.0);
        self.shift += misses[0].midpoint(misses[1]).with_y(rise);
    }

    /// `limit` is in degrees.
    fn bend(&mut self, side: usize, miss: Vec3, limit: f32) {
        bend_towards(&mut self.bones[side], miss);
        for (bone, given) in self.bones[side].iter_mut().zip(self.given[side]) {
            *bone = limited(arc(given, *bone), limit.to_radians()) * given;
        }
    }

    fn tilt_pelvis(&mut self, leg_length: f32) {
        let across = self.tilt * self.to_left * 2.0;
        let contact = self.footholds[0].contact * self.footholds[1].contact;
        let stiffness = across.length_squared() + (0.35 * leg_length).powi(2);
        let step = across.cross(self.miss(0) - self.miss(1)) * contact / stiffness;
        self.tilt = limited(Quat::from_scaled_axis(step) * self.tilt, MAX_PELVIS_TURN.to_radians());
    }
}

/// Bends up toes that would point into the floor, as they do when the source has no joint for them.
pub fn bend_toes(actor: &Actor, body: &Body, frame: &mut Frame) {
    for side in Side::BOTH {
        let Some(toes) = actor.rig.node(Bone::LeftToes.on(side)) else { continue };
        let length = actor.rig.skeleton.reach(toes).max(0.7 * body.ball.z);
        let [_, ball] = body.sole(frame, side as usize);
        let height = (ball.y - body.floor) / length;
        let ahead = body.turn(frame, toes) * Vec3::Z;
        // Toes that are far under the floor are not standing on it.
        let lowest = -height.abs();
        if ahead.y < lowest {
            let level = ahead.with_y(0.0).normalize_or_zero() * (1.0 - lowest * lowest).max(0.0).sqrt();
            // A foot that is dragged on its instep keeps its toes as they are.
            let share = (4.0 * (body.turn(frame, toes) * Vec3::Y).y).clamp(0.0, 1.0);
            frame.turns[toes] = Quat::IDENTITY.slerp(arc(ahead, level.with_y(lowest)), share) * frame.turns[toes];
        }
    }
}
