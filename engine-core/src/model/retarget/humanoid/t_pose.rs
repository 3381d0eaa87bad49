//! Brings any reference pose to one T-pose: upright, arms level with the palms down, legs straight and feet flat.

use glam::{Quat, Vec3};

use crate::model::retarget::actor::{Actor, Frame};
use crate::model::retarget::geometry::{angle_about, arc};
use crate::model::rig::{Bone, Side, frame_of, squared_up};

/// In degrees. A limb that is bent less than this does not show which way its hinge faces.
const CLEAR_BEND: f32 = 20.0;
/// In degrees. A hand or a leg that is off by less than this at rest is so by design.
const HAND_STYLE: f32 = 35.0;
const LEG_STYLE: f32 = 12.0;

/// For each node, the turn that takes it from the reference pose to the T-pose. `samples` are frames of its clips.
pub fn corrections(actor: &Actor, samples: &[Frame]) -> Vec<Quat> {
    let mut straightener = Straightener { actor, turns: vec![None; actor.model.nodes.len()] };
    let [hips, chest] = if actor.rig.is_posed() { straightener.trunk() } else { None }.unwrap_or([Quat::IDENTITY; 2]);
    for side in Side::BOTH {
        straightener.arm(side, chest);
        straightener.leg(side, hips, samples);
    }
    let mut turns = vec![Quat::IDENTITY; straightener.turns.len()];
    for &node in &actor.model.node_order {
        let inherited = actor.model.nodes[node].parent.map_or(Quat::IDENTITY, |parent| turns[parent]);
        turns[node] = straightener.turns[node].unwrap_or(inherited).normalize();
    }
    turns
}

struct Straightener<'a> {
    actor: &'a Actor<'a>,
    turns: Vec<Option<Quat>>,
}

fn outward(side: Side) -> Vec3 {
    if side == Side::Left { Vec3::X } else { Vec3::NEG_X }
}

impl Straightener<'_> {
    fn offset(&self, from: usize, to: usize) -> Vec3 {
        self.actor.rest.offset(from, to)
    }

    fn set(&mut self, bone: Bone, turn: Quat) {
        if let Some(joint) = self.actor.rig.node(bone) {
            self.turns[joint] = Some(turn);
        }
    }

    /// For a pose that was caught in motion. Returns the turns of the hips and of the chest.
    fn trunk(&mut self) -> Option<[Quat; 2]> {
        let rig = &self.actor.rig;
        let posture = rig.posture(&rig.skeleton.placed)?;
        let [trunk, hip_line, shoulder_line] =
            [posture.trunk(), posture.hip_line(), posture.shoulder_line()].map(|way| rig.stance.inverse() * way);
        let up = if trunk.angle_between(Vec3::Y) < LEG_STYLE.to_radians() { Vec3::Y } else { trunk };
        let [hips, chest] = [hip_line, shoulder_line].map(|left| frame_of(up, left).inverse());
        // Nothing in a skeleton's shape shows where its head looks. Its axes do, in a rig that has them square.
        let has_square_axes = (self.actor.axes(rig.node(Bone::Hips)?).inverse() * hip_line).abs().max_element() > 0.998;
        let head_axes = self.actor.axes(rig.node(Bone::Head)?);
        let squared = squared_up(chest * head_axes) * head_axes.inverse();
        let head =
            if has_square_axes && squared.angle_between(chest) < HAND_STYLE.to_radians() { squared } else { chest };
        for (number, &joint) in rig.spine().iter().enumerate() {
            self.turns[joint] = Some(hips.slerp(chest, (number + 1) as f32 / rig.spine().len() as f32));
        }
        for &joint in rig.neck() {
            self.turns[joint] = Some(chest.slerp(head, 0.5));
        }
        self.set(Bone::Hips, hips);
        self.set(Bone::Head, head);
        Some([hips, chest])
    }

    /// Lays a limb along `along`, so that it bends towards `bend`. Returns the turn of its lower half.
    fn limb(&mut self, [upper, lower, end]: [usize; 3], above: Quat, along: Vec3, bend: Vec3) -> Quat {
        let mut turn = arc(above * self.offset(upper, lower), along) * above;
        let lower_half = turn * self.offset(lower, end);
        let roll = angle_about(along, lower_half, bend);
        let max_roll: f32 = if self.actor.rig.is_posed() { 120.0 } else { 50.0 };
        if lower_half.angle_between(along) > CLEAR_BEND.to_radians() && roll.abs() < max_roll.to_radians() {
            turn = Quat::from_axis_angle(along, roll) * turn;
        }
        self.turns[upper] = Some(turn);
        turn = arc(turn * self.offset(lower, end), along) * turn;
        self.turns[lower] = Some(turn);
        turn
    }

    fn arm(&mut self, side: Side, chest: Quat) {
        let rig = &self.actor.rig;
        let Some(arm @ [.., hand]) = rig.arm(side) else { return };
        self.set(Bone::LeftShoulder.on(side), chest);
        let forearm = self.limb(arm, chest, outward(side), Vec3::Z);
        let palm = self.palm(side, hand, forearm);
        self.turns[hand] = Some(palm);
        for (number, finger) in Bone::fingers(side).into_iter().enumerate() {
            let along = if number == 0 { outward(side) + Vec3::new(0.0, -0.4, 0.8) } else { outward(side) };
            let joints: Vec<_> = finger.into_iter().map_while(|bone| rig.node(bone)).collect();
            let mut turn = palm;
            for (index, &joint) in joints.iter().enumerate() {
                if let Some(&next) = joints.get(index + 1) {
                    turn = arc(turn * self.offset(joint, next), along) * turn;
                }
                self.turns[joint] = Some(turn);
            }
        }
    }

    /// The knuckles show how a hand lies. Without them it is taken to be in line with the forearm.
    fn palm(&self, side: Side, hand: usize, forearm: Quat) -> Quat {
        let rig = &self.actor.rig;
        let knuckles: Vec<_> = Bone::fingers(side)[1..].iter().filter_map(|finger| rig.node(finger[0])).collect();
        let [first, .., last] = knuckles[..] else { return forearm };
        let slack = if rig.is_posed() { 0.0 } else { HAND_STYLE.to_radians() };
        let mut turn = forearm;
        let along = turn * (self.offset(hand, first) + self.offset(hand, last));
        if along.angle_between(outward(side)) > slack {
            turn = arc(along, outward(side)) * turn;
        }
        let roll = angle_about(outward(side), turn * self.offset(last, first), Vec3::Z);
        if roll.abs() > slack { Quat::from_axis_angle(outward(side), roll) * turn } else { turn }
    }

    fn leg(&mut self, side: Side, hips: Quat, samples: &[Frame]) {
        let rig = &self.actor.rig;
        let Some(leg @ [thigh, _, foot]) = rig.leg(side) else { return };
        let shin = self.limb(leg, hips, Vec3::NEG_Y, Vec3::NEG_Z);
        let toes = rig.node(Bone::LeftToes.on(side));
        let is_on_tiptoe = toes.is_some_and(|toes| self.offset(foot, toes).normalize_or_zero().y < -0.93);
        let splay = angle_about(Vec3::Z, self.offset(thigh, foot), Vec3::NEG_Y);
        let turn = if rig.is_posed() || (is_on_tiptoe && !rig.skeleton.has_skin) {
            self.flat_foot(foot, toes, hips, samples).unwrap_or(shin)
        } else if splay.abs() > LEG_STYLE.to_radians() {
            Quat::from_rotation_z(splay)
        } else {
            Quat::IDENTITY
        };
        self.turns[foot] = Some(turn);
        self.set(Bone::LeftToes.on(side), turn);
    }

    /// A foot is flat when it is lowest.
    fn flat_foot(&self, foot: usize, toes: Option<usize>, hips: Quat, samples: &[Frame]) -> Option<Quat> {
        let hips_joint = self.actor.rig.node(Bone::Hips)?;
        let height = |frame: &Frame| frame.positions[foot].y + frame.positions[toes.unwrap_or(foot)].y;
        let mut lowest: Vec<_> = samples.iter().collect();
        lowest.sort_by(|a, b| height(a).total_cmp(&height(b)));
        lowest.truncate(samples.len().div_ceil(4));
        let mut up = Vec3::ZERO;
        let mut forward = Vec3::ZERO;
        for frame in lowest {
            let to_rest = frame.turns[foot].inverse();
            up += to_rest * Vec3::Y;
            forward += to_rest * frame.turns[hips_joint] * hips.inverse() * Vec3::Z;
        }
        let up = up.try_normalize()?;
        let forward = toes.map_or(forward, |toes| self.offset(foot, toes));
        Some(frame_of(up, up.cross(forward)).inverse())
    }
}
