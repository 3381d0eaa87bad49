//! Spring joints.
//!
//! The tip of each bone is a mass, which a spring pulls to where the bone would point in the animation. The masses move
//! along the world's axes, but around the character's origin, so that distance from the world's costs no precision.
//! A tick is split into short implicit steps, between which the animation is interpolated.

mod constraints;

use std::f32::consts::TAU;

use glam::{Affine3A, Quat, Vec3A};
use serde::{Deserialize, Serialize};

use self::constraints::{Segment, outside_capsule, within_cone};
use super::posing::{NamedJoint, Posing};
use super::surroundings::Situation;
use crate::animation::solvers::{share_of, unit_arc};

const STEPS_A_SECOND: f32 = 240.0;
/// A long tick takes longer steps, which are less exact but as stable.
const MAX_STEPS: f32 = 60.0;
/// In a shorter tick nothing swings, since speeds would be all rounding error.
const MIN_SECONDS: f32 = 1e-5;
const MAX_SECONDS: f32 = 10.0;

#[derive(Debug, Serialize)]
pub struct SpringChains {
    /// Parents first.
    pub bones: Vec<SpringBone>,
    pub colliders: Vec<Capsule>,
    pub damping: f32,
    pub drag: f32,
    pub gravity: f32,
    pub inertia: f32,
    /// Degrees.
    pub max_angle: f32,
    pub radius: f32,
    /// The cosine of `max_angle`.
    #[serde(skip)]
    pub min_cosine: f32,
}

#[derive(Debug, Serialize)]
pub struct SpringBone {
    pub joint: NamedJoint,
    /// An index into the bones. `None` for a root.
    pub parent: Option<usize>,
    /// In the joint's space.
    pub tip: Vec3A,
    /// Hertz.
    pub stiffness: f32,
}

/// For a sphere, both ends are the same.
#[derive(Debug, Serialize)]
pub struct Capsule {
    pub joints: [NamedJoint; 2],
    /// Each in the space of its joint.
    pub ends: [Vec3A; 2],
    pub radius: f32,
}

/// Where the animation has a bone or a collider, before and after a tick.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Track {
    before: Segment,
    after: Segment,
}

/// What one bone remembers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Swing {
    animated: Track,
    /// Where it has swung to.
    bone: Segment,
    /// That of its tip, in the world.
    velocity: Vec3A,
    /// From its animated pose.
    turn: Quat,
    /// From its joint to its tip, in the model's space.
    direction: Vec3A,
}

/// One step of a tick.
#[derive(Clone, Copy)]
struct Step<'a> {
    /// The share of the tick that has passed at its end.
    share: f32,
    seconds: f32,
    tick_seconds: f32,
    colliders: &'a [Track],
    /// The character's size in the world.
    scale: f32,
}

/// A swing that dies away would end in subnormal numbers, which processors are very slow with.
fn flushed(vector: Vec3A) -> Vec3A {
    Vec3A::select(vector.abs().cmplt(Vec3A::splat(1e-9)), Vec3A::ZERO, vector)
}

impl SpringBone {
    fn in_model(&self, joints: &[Affine3A]) -> Segment {
        let joint = joints[self.joint.node];
        Segment { start: joint.translation, end: joint.transform_point3a(self.tip) }
    }
}

impl Capsule {
    fn in_model(&self, joints: &[Affine3A]) -> Segment {
        let [start, end] = [0, 1].map(|side| joints[self.joints[side].node].transform_point3a(self.ends[side]));
        Segment { start, end }
    }
}

impl SpringChains {
    pub fn advance(
        &self,
        swings: &mut [Swing],
        colliders: &mut [Track],
        is_running: bool,
        joints: &[Affine3A],
        situation: &Situation,
        seconds: f32,
    ) {
        let axes = situation.surroundings.world_from_model.matrix3;
        let is_carried = seconds < MIN_SECONDS || situation.is_teleported(seconds);
        let seconds = seconds.min(MAX_SECONDS);
        let travel = if is_carried { Vec3A::ZERO } else { situation.travel() * self.inertia };
        let carry = axes * situation.last_place.matrix3.inverse();
        // Takes a point of the last tick to where it is seen from the character's new place.
        let left_behind = |point: Vec3A| if is_carried { carry * point } else { point - travel };
        let follow = |track: &mut Track, in_model: Segment, goes_on: bool| {
            let after = in_model.map(|point| axes * point);
            let before = if goes_on { track.after.map(left_behind) } else { after.map(|point| point - travel) };
            *track = Track { before, after };
        };
        for (capsule, track) in self.colliders.iter().zip(colliders.iter_mut()) {
            follow(track, capsule.in_model(joints), is_running);
        }
        for (bone, swing) in self.bones.iter().zip(swings.iter_mut()) {
            let goes_on = is_running && swing.bone.end.is_finite() && swing.velocity.is_finite();
            follow(&mut swing.animated, bone.in_model(joints), goes_on);
            if goes_on {
                swing.bone = swing.bone.map(left_behind);
                swing.velocity = if is_carried { carry * swing.velocity } else { swing.velocity };
            } else {
                swing.bone = swing.animated.before;
                swing.velocity = travel / seconds.max(MIN_SECONDS);
            }
        }
        if seconds >= MIN_SECONDS {
            self.simulate(swings, colliders, axes.y_axis.length(), seconds);
        }
        for swing in swings {
            swing.bone = swing.bone.map(flushed);
            swing.velocity = flushed(swing.velocity);
            swing.direction = situation.model_from_world.transform_vector3a(swing.bone.end - swing.bone.start);
        }
    }

    fn simulate(&self, swings: &mut [Swing], colliders: &[Track], scale: f32, seconds: f32) {
        let count = (seconds * STEPS_A_SECOND - 0.01).ceil().clamp(1.0, MAX_STEPS);
        for number in 1..=count as u32 {
            let share = number as f32 / count;
            let step = Step { share, seconds: seconds / count, tick_seconds: seconds, colliders, scale };
            for (index, bone) in self.bones.iter().enumerate() {
                let (earlier, rest) = swings.split_at_mut(index);
                self.step(bone, &mut rest[0], bone.parent.map(|parent| &earlier[parent]), step);
            }
        }
    }

    fn step(&self, bone: &SpringBone, swing: &mut Swing, parent: Option<&Swing>, step: Step) {
        let Track { before, after } = swing.animated;
        let animated = before.lerp(after, step.share);
        let parent_turn = parent.map_or(Quat::IDENTITY, |parent| parent.turn);
        let start = parent.map_or(animated.start, |parent| {
            let parent_start = parent.animated.before.start.lerp(parent.animated.after.start, step.share);
            parent.bone.start + parent_turn * (animated.start - parent_start)
        });
        let rest = animated.end - animated.start;
        let length = rest.length();
        let animated_velocity = (after.end - before.end) / step.tick_seconds;
        if length < 1e-5 {
            swing.bone = Segment { start, end: start };
            swing.velocity = animated_velocity;
            swing.turn = parent_turn;
            return;
        }

        // The goal does not turn with the parent, and the damping is not against it. Either would make each bone of a
        // long chain swing wider than the last.
        let rate = bone.stiffness * TAU;
        let damping = 2.0 * self.damping * rate;
        let pull = (start + rest - swing.bone.end) * (rate * rate);
        let force = pull + animated_velocity * damping - Vec3A::Y * self.gravity;
        let resistance = 1.0 + step.seconds * (damping + self.drag + step.seconds * rate * rate);
        let free_end = swing.bone.end + (swing.velocity + force * step.seconds) * (step.seconds / resistance);
        let unbent = parent_turn * rest / length;
        let free = (free_end - start).normalize_or(unbent);
        swing.velocity = (start + free * length - swing.bone.end) / step.seconds;

        let direction = self.held_back(within_cone(free, unbent, self.min_cosine), start, length, step);
        if let Some(push) = (direction - free).try_normalize() {
            // What stops a bone does not throw it back.
            swing.velocity += push * (animated_velocity - swing.velocity).dot(push).max(0.0);
        }
        swing.bone = Segment { start, end: start + direction * length };
        swing.turn = (unit_arc(unbent, direction, unbent.any_orthonormal_vector()) * parent_turn).normalize();
    }

    /// The nearest direction that keeps a bone out of the colliders.
    fn held_back(&self, mut direction: Vec3A, start: Vec3A, length: f32, step: Step) -> Vec3A {
        for (capsule, track) in self.colliders.iter().zip(step.colliders) {
            let axis = track.before.lerp(track.after, step.share);
            direction = outside_capsule(direction, start, length, axis, (capsule.radius + self.radius) * step.scale);
        }
        direction
    }

    pub fn apply(&self, swings: &[Swing], posing: &mut Posing, weight: f32) {
        for (bone, swing) in self.bones.iter().zip(swings) {
            let node = bone.joint.node;
            posing.place(&[node]);
            let wanted = posing.joints[node].matrix3.inverse() * swing.direction;
            let (Some(from), Some(to)) = (bone.tip.try_normalize(), wanted.try_normalize()) else { continue };
            let correction = unit_arc(from, to, from.any_orthonormal_vector()).normalize();
            posing.turn(node, share_of(correction, weight));
            // The joints below measure their own turns from the whole of this one, whatever the weight.
            posing.joints[node] *= Affine3A::from_quat(correction);
        }
    }

    pub fn draw(&self, joints: &[Affine3A], draw: &mut dyn FnMut(Vec3A, Vec3A, f32)) {
        for bone in &self.bones {
            let Segment { start, end } = bone.in_model(joints);
            draw(start, end, 0.0);
        }
        for capsule in &self.colliders {
            let Segment { start, end } = capsule.in_model(joints);
            draw(start, end, capsule.radius);
        }
    }
}
