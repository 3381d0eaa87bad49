//! Moves the target's root joint, which a game takes root motion from.

use std::f32::consts::FRAC_PI_6;

use glam::{Quat, Vec3};

use super::actor::{Actor, Frame};
use super::geometry::angle_about;
use super::puppet::Puppet;

/// In the creature's own size, how far a body may sway and still be in place.
const IN_PLACE: f32 = 0.5;

/// How the source's way over the ground becomes the target's.
pub struct Travel {
    /// The source's root joint.
    pub root: Option<usize>,
    /// The target's metres for each of the source's.
    pub scale: f32,
    /// The length of the target's legs, or else of its body.
    pub size: f32,
}

impl Travel {
    /// A capture starts wherever its actor stood. This is the way from there to where the source rests, unless that is
    /// near. `start` is the other way round.
    pub fn to_origin(&self, source: &Actor, start: Vec3) -> Vec3 {
        let start = start.with_y(0.0);
        let is_far = start.length() * self.scale > IN_PLACE * self.size;
        if is_far && !source.rig.skeleton.has_skin { -start } else { Vec3::ZERO }
    }

    /// The root follows the source's. If that has none, it goes under the body, in a clip that travels or turns.
    pub fn move_root(&self, [source, target]: [&Actor; 2], puppet: &Puppet, given: &[Frame], frames: &mut [Frame]) {
        let Some(root) = puppet.root else { return };
        let rest = target.rest.positions[root];
        let is_in_use = |own: &usize| {
            let has_moved = |frame: &Frame| {
                frame.positions[*own].distance(given[0].positions[*own]) * self.scale > 1e-3 * self.size
            };
            source.rig.skeleton.has_skin || given.iter().any(has_moved)
        };
        if let Some(own) = self.root.filter(is_in_use) {
            let home = source.rest.positions[own];
            let shift = self.to_origin(source, given[0].positions[own] - home);
            for (frame, given) in frames.iter_mut().zip(given) {
                frame.positions[root] = rest + (given.positions[own] - home + shift) * self.scale;
                frame.turns[root] = given.turns[own];
            }
            return;
        }
        let start = frames[0].positions[puppet.body];
        let way = |frame: &Frame| (frame.positions[puppet.body] - start).with_y(0.0);
        let headings = headings(frames, puppet.body);
        if headings.is_none() && frames.iter().all(|frame| way(frame).length() < IN_PLACE * self.size) {
            return;
        }
        for (number, frame) in frames.iter_mut().enumerate() {
            frame.positions[root] = rest + way(frame);
            frame.turns[root] = Quat::from_rotation_y(headings.as_ref().map_or(0.0, |headings| headings[number]));
        }
    }
}

/// How far the body has turned about the vertical in each frame. `None` if it ends as it began, or tumbles on the way.
fn headings(frames: &[Frame], body: usize) -> Option<Vec<f32>> {
    let mut previous = frames[0].turns[body] * Vec3::X;
    let mut heading = 0.0;
    let mut headings = Vec::new();
    for frame in frames {
        let left = frame.turns[body] * Vec3::X;
        if left.y.abs() > 0.8 {
            return None;
        }
        heading += angle_about(Vec3::Y, previous, left);
        headings.push(heading);
        previous = left;
    }
    (heading.abs() > FRAC_PI_6).then_some(headings)
}
