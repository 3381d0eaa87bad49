//! Spreads the twist of a limb over its twist joints, so that wrists and shoulders do not pinch.

use std::f32::consts::PI;

use glam::{Quat, Vec3};

use crate::model::retarget::actor::{Actor, Frame};
use crate::model::retarget::geometry::fade_out;
use crate::model::retarget::puppet::Puppet;

/// A joint that turns as a half of a limb does, but for a share of some twist about that.
pub struct Twist {
    joint: usize,
    half: usize,
    /// Along that half, in the reference pose.
    axis: Vec3,
    /// The twist is that of the second relative to the first.
    measured: [usize; 2],
    share: f32,
}

/// The twist joints of a limb's upper half and of its lower half, whether they lie in its line or branch off it.
pub fn joints_of(actor: &Actor, [upper, lower, end]: [usize; 3]) -> [Vec<usize>; 2] {
    let skeleton = &actor.rig.skeleton;
    let mut halves = [Vec::new(), Vec::new()];
    for &joint in &skeleton.joints {
        if !skeleton.is_below(joint, upper) || skeleton.is_below(joint, end) || actor.rig.bone_of(joint).is_some() {
            continue;
        }
        if skeleton.is_below(lower, joint) {
            halves[0].push(joint);
        } else if skeleton.is_below(end, joint) {
            halves[1].push(joint);
        } else if actor.rig.names[joint].is_twist() {
            // A Biped's forearm twist hangs from the upper arm.
            let is_past_hinge = share_along(actor, upper, lower, joint) > 0.98;
            halves[usize::from(is_past_hinge || skeleton.is_below(joint, lower))].push(joint);
        }
    }
    halves
}

fn share_along(actor: &Actor, start: usize, end: usize, joint: usize) -> f32 {
    let bone = actor.rest.offset(start, end);
    (actor.rest.offset(start, joint).dot(bone) / bone.length_squared()).clamp(0.0, 1.0)
}

/// Drives a limb's twist joints. `is_shared_in_source` says that the source's own lower half does not twist.
pub fn plan(actor: &Actor, puppet: &mut Puppet, limb: [usize; 3], is_shared_in_source: bool) -> Vec<Twist> {
    let [upper, lower, end] = limb;
    let [in_upper, in_lower] = joints_of(actor, limb);
    let mut twists = Vec::new();
    let axis = actor.rest.offset(lower, end).normalize();
    let of_lower = |joint, share| Twist { joint, half: lower, axis, measured: [lower, end], share };
    for &joint in &in_lower {
        if puppet.drive(joint, lower) {
            twists.push(of_lower(joint, share_along(actor, lower, end, joint)));
        }
    }
    if in_lower.is_empty() && is_shared_in_source {
        twists.push(of_lower(lower, 0.5));
    }
    // Near the shoulder or the hip, the skin is held back.
    let axis = actor.rest.offset(upper, lower).normalize();
    let measured = [puppet.leader(upper), upper];
    let of_upper = |joint, share| Twist { joint, half: upper, axis, measured, share };
    let is_in_line = |joint: &usize| actor.rig.skeleton.is_below(lower, *joint);
    for joint in &in_upper {
        if puppet.drive(*joint, upper) {
            let share = if is_in_line(joint) { 0.0 } else { share_along(actor, upper, lower, *joint) - 1.0 };
            twists.push(of_upper(*joint, share));
        }
    }
    if in_upper.iter().any(is_in_line) {
        twists.push(of_upper(upper, -0.5));
    }
    twists
}

impl Twist {
    pub fn apply(&self, frame: &mut Frame) {
        let [from, to] = self.measured.map(|joint| frame.turns[joint]);
        let relative = from.inverse() * to;
        let angle = 2.0 * (relative.xyz().dot(self.axis) * relative.w.signum()).atan2(relative.w.abs());
        // At half a turn the angle changes its sign, which would make the joint jump.
        let steadiness = fade_out(angle.abs(), 0.7 * PI, PI);
        frame.turns[self.joint] =
            frame.turns[self.half] * Quat::from_axis_angle(self.axis, angle * steadiness * self.share);
    }
}
