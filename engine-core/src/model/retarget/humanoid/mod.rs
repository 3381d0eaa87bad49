//! Retargets between humanoids: each bone turns from the T-pose as the source's does, and limbs point the same way.

mod body;
mod footholds;
mod hull;
mod planting;
mod t_pose;
mod twist;

use std::sync::OnceLock;

use glam::{Quat, Vec3};

pub use self::body::Body;
use self::footholds::{Foothold, Playing, Steps};
use self::hull::Hull;
use self::twist::Twist;
use super::actor::{Actor, Frame};
use super::creature;
use super::geometry::arc;
use super::link::{self, Link, Run};
use super::namesakes::Namesakes;
use super::puppet::Puppet;
use super::travel::Travel;
use crate::model::Pose;
use crate::model::rig::{Bone, FoundBy, Side};

pub struct HumanoidTransfer {
    pub puppet: Puppet,
    pub links: Vec<Link>,
    pub travel: Travel,
    /// The source's and the target's.
    bodies: [Body; 2],
    /// Measured when first needed.
    hulls: OnceLock<[Hull; 2]>,
    twists: Vec<Twist>,
}

/// Whether each joint has the same axes in both, when both are in the T-pose and face the same way.
pub fn have_same_axes(actors: [&Actor; 2], bodies: &[Body; 2]) -> bool {
    let slack: f32 = if actors.iter().any(|actor| actor.rig.is_posed()) { 35.0 } else { 12.0 };
    let is_same = |bone: Bone| {
        let [given, own] = [0, 1].map(|side| {
            let joint = actors[side].rig.node(bone)?;
            Some(actors[side].rig.stance * bodies[side].corrections[joint] * actors[side].axes(joint))
        });
        given.zip(own).is_some_and(|(given, own)| given.angle_between(own) < slack.to_radians())
    };
    Bone::ALL.into_iter().filter(|bone| bone.is_required()).all(is_same)
}

/// A puppet of the trunk and the limbs.
fn puppet_of(actor: &Actor, body: &Body) -> Puppet {
    let rig = &actor.rig;
    let mut puppet = Puppet::new(actor, body.hips);
    let mut drive = |strand: Vec<usize>| {
        for &[leader, joint] in strand.array_windows() {
            puppet.drive(joint, leader);
        }
    };
    drive([&[body.hips], rig.spine(), rig.neck(), &[body.head]].concat());
    for side in Side::BOTH {
        let [shoulder, toes] = [Bone::LeftShoulder, Bone::LeftToes].map(|bone| rig.node(bone.on(side)));
        drive([&[chest_of(actor, body)], shoulder.as_slice(), &body.arms[side as usize]].concat());
        drive([&[body.hips][..], &body.legs[side as usize], toes.as_slice()].concat());
    }
    puppet
}

/// The joint that the arms hang from.
fn chest_of(actor: &Actor, body: &Body) -> usize {
    actor.rig.spine().last().copied().unwrap_or(body.hips)
}

impl HumanoidTransfer {
    pub fn new(actors: [&Actor; 2], bodies: [Body; 2], namesakes: &Namesakes) -> Self {
        let [source, target] = actors;
        let size = bodies[1].leg_length;
        let travel = Travel { root: source.rig.node(Bone::Root), scale: size / bodies[0].leg_length, size };
        let puppet = puppet_of(target, &bodies[1]);
        let mut transfer =
            Self { puppet, links: Vec::new(), travel, bodies, hulls: OnceLock::new(), twists: Vec::new() };
        transfer.link_trunk(actors);
        for side in Side::BOTH {
            transfer.link_limbs(actors, side);
            transfer.link_fingers(actors, side);
        }
        let extras = creature::link_chains(actors, &mut transfer.puppet, |chain| chain.found_by != FoundBy::Shape);
        transfer.links.extend(extras);
        transfer.link_namesakes(actors, namesakes);
        transfer.puppet.finish(target);
        transfer
    }

    fn link_trunk(&mut self, [source, target]: [&Actor; 2]) {
        let [given, own] = &self.bodies;
        // Daz and Character Creator turn the legs with a pelvis of their own, below the hips.
        let skeleton = &source.rig.skeleton;
        let is_pelvis = |joint: &usize| skeleton.is_below(*joint, given.hips) && !source.rig.spine().contains(joint);
        let pelvis = skeleton.common_ancestor(given.legs[0][0], given.legs[1][0]).filter(is_pelvis);
        self.links.push(Link::direct(pelvis.unwrap_or(given.hips), own.hips));
        self.links.push(Link::direct(given.head, own.head));
        let runs = |actor: &'_ Actor, body: &Body| {
            let neck_start = actor.rig.neck().first().copied().unwrap_or(body.head);
            [(actor.rig.spine().to_vec(), neck_start), (actor.rig.neck().to_vec(), body.head)]
        };
        let stand_ins = [[given.hips; 2], [chest_of(source, given), given.head]];
        for (((from, from_end), (to, to_end)), stand_in) in
            runs(source, given).into_iter().zip(runs(target, own)).zip(stand_ins)
        {
            if from.is_empty() || to.is_empty() {
                self.links.extend(to.iter().map(|joint| Link::between(stand_in, 0.5, *joint)));
            } else {
                let from = Run { rest: &source.rest, joints: &from, end: from_end };
                self.links.extend(link::along(from, Run { rest: &target.rest, joints: &to, end: to_end }));
            }
        }
    }

    fn link_limbs(&mut self, [source, target]: [&Actor; 2], side: Side) {
        let [given, own] = &self.bodies;
        let index = side as usize;
        for (bone, stand_in) in [(Bone::LeftShoulder, chest_of(source, given)), (Bone::LeftToes, given.legs[index][2])]
        {
            if let Some(joint) = target.rig.node(bone.on(side)) {
                self.links.push(Link::direct(source.rig.node(bone.on(side)).unwrap_or(stand_in), joint));
            }
        }
        for (from, to) in [(given.arms[index], own.arms[index]), (given.legs[index], own.legs[index])] {
            // Where a twist joint lies in the line of the upper half, only that has all its twist.
            let skeleton = &source.rig.skeleton;
            let upper =
                skeleton.parent(from[1]).filter(|parent| skeleton.is_below(*parent, from[0])).unwrap_or(from[0]);
            self.links.extend([upper, from[1], from[2]].into_iter().zip(to).map(|(from, to)| Link::direct(from, to)));
            let [_, in_lower_half] = twist::joints_of(source, from);
            self.twists.extend(twist::plan(target, &mut self.puppet, to, !in_lower_half.is_empty()));
        }
    }

    /// A finger of one joint is only a marker, so the target's is left as it rests.
    fn link_fingers(&mut self, actors: [&Actor; 2], side: Side) {
        for finger in Bone::fingers(side) {
            let [given, own] =
                actors.map(|actor| finger.iter().map_while(|bone| actor.rig.node(*bone)).collect::<Vec<_>>());
            if given.len() < 2 || own.len() < 2 {
                continue;
            }
            let mut leader = self.bodies[1].arms[side as usize][2];
            for (number, joint) in own.into_iter().enumerate() {
                self.puppet.drive(joint, leader);
                self.links.push(Link::direct(given[number.min(given.len() - 1)], joint));
                leader = joint;
            }
        }
    }

    /// Links what else both have on the same bone under the same name, such as a cape or a weapon's slot.
    fn link_namesakes(&mut self, actors: [&Actor; 2], namesakes: &Namesakes) {
        let [source, target] = actors;
        let bone_above =
            |actor: &Actor, joint| actor.rig.skeleton.ancestors(joint).find_map(|above| actor.rig.bone_of(above));
        let mut extras = Vec::new();
        for &from in &namesakes.moved {
            let Some(to) = namesakes.target_of(from) else { continue };
            let bone = bone_above(source, from).filter(|bone| *bone != Bone::Root);
            let is_extra = source.rig.bone_of(from).is_none() && target.rig.bone_of(to).is_none();
            let has_words = !source.rig.names[from].words.is_empty();
            if is_extra
                && has_words
                && bone.is_some()
                && bone == bone_above(target, to)
                && namesakes.has_same_parent(actors, from)
            {
                extras.push(Link::direct(from, to));
            }
        }
        self.links.extend(creature::drive_all(target, &mut self.puppet, extras));
    }

    /// `given` are the source's frames. The result does not yet meet the floor.
    pub fn frames(&self, actors: [&Actor; 2], given: &[Frame]) -> Vec<Frame> {
        let [source, target] = actors;
        let [from, to] = &self.bodies;
        let shift = self.travel.to_origin(source, from.pelvis(&given[0]) - from.origin);
        let mut frames = Vec::new();
        for given in given {
            let mut frame = self.turned_like(target, given);
            let pelvis = to.origin + (from.pelvis(given) - from.origin + shift) * self.travel.scale;
            frame.positions[to.hips] =
                pelvis + frame.turns[to.hips] * (target.rest.positions[to.hips] - to.pelvis(&target.rest));
            self.puppet.settle(target, &mut frame);
            frames.push(frame);
        }
        self.travel.move_root(actors, &self.puppet, given, &mut frames);
        frames
    }

    /// `given` are the source's frames at `times`, which are evenly spread, so that only the motion counts and not its keys.
    pub fn steps(&self, actors: [&Actor; 2], times: Vec<f32>, given: &[Frame]) -> Steps {
        let frames = self.frames(actors, given);
        let shifts = Playing { bodies: self.bodies.each_ref(), frames: [given, &frames], times: &times }.shifts();
        Steps { times, shifts }
    }

    /// Brings whatever the source has on the floor onto it. `given` and `frames` are at `times`.
    pub fn ground(&self, actors: [&Actor; 2], steps: &Steps, times: &[f32], given: &[Frame], frames: &mut [Frame]) {
        let [_, target] = actors;
        let [_, body] = &self.bodies;
        let hulls = self.hulls.get_or_init(|| [0, 1].map(|side| Hull::of(actors[side], &self.bodies[side])));
        for ((frame, given), time) in frames.iter_mut().zip(given).zip(times) {
            let footholds =
                [0, 1].map(|side| Foothold::of(&self.bodies, [given, frame], side, steps.shift(side, *time)));
            let support = hull::support(hulls, &self.bodies, [given, frame]);
            planting::plant(body, frame, footholds, support);
            self.puppet.settle(target, frame);
            planting::bend_toes(target, body, frame);
        }
    }

    /// Gives the twist joints their shares.
    pub fn twist(&self, frames: &mut [Frame]) {
        for frame in frames {
            for twist in &self.twists {
                twist.apply(frame);
            }
        }
    }

    fn turned_like(&self, target: &Actor, given: &Frame) -> Frame {
        let [from, to] = &self.bodies;
        let mut frame = target.rest.clone();
        for link in &self.links {
            frame.turns[link.target] = link.turn(|joint| from.turn(given, joint)) * to.corrections[link.target];
        }
        // A source may stretch its bones, or bend at its twist joints.
        for (source_limb, limb) in from.arms.iter().chain(&from.legs).zip(to.arms.iter().chain(&to.legs)) {
            for half in 0..2 {
                let turn = frame.turns[limb[half]];
                let own = turn * target.rest.offset(limb[half], limb[half + 1]);
                frame.turns[limb[half]] = arc(own, given.offset(source_limb[half], source_limb[half + 1])) * turn;
            }
        }
        frame
    }

    /// The source and the target in the T-pose.
    pub fn t_poses(&self, actors: [&Actor; 2]) -> [Pose; 2] {
        [0, 1].map(|side| {
            let actor = actors[side];
            let body = &self.bodies[side];
            let mut puppet = puppet_of(actor, body);
            puppet.finish(actor);
            let mut frame = Frame { turns: body.corrections.clone(), ..actor.rest.clone() };
            if let Some(root) = puppet.root {
                frame.turns[root] = Quat::IDENTITY;
            }
            let to_hips = body.corrections[body.hips] * (actor.rest.positions[body.hips] - body.pelvis(&actor.rest));
            frame.positions[body.hips] = body.origin + Vec3::Y * body.leg_length + to_hips;
            puppet.settle(actor, &mut frame);
            puppet.pose(actor, &frame)
        })
    }
}
