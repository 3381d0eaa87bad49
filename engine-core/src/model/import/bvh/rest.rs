//! Chooses a capture's rest pose, which its file does not hold.

use std::f32::consts::FRAC_PI_2;

use glam::{Quat, Vec3};

use super::capture::{Capture, Local};
use super::guesses::{is_folded_flat, lowest};
use super::settings::{BvhFirstFrame, BvhSettings, BvhUp};
use crate::Bounds;
use crate::model::clip::Property;

/// What stands the file's motion up.
pub fn upright(settings: BvhSettings) -> Quat {
    if settings.up == BvhUp::Z { Quat::from_rotation_x(-FRAC_PI_2) } else { Quat::IDENTITY }
}

impl Local {
    pub fn turned(self, turn: Quat) -> Self {
        Self { translation: turn * self.translation, rotation: turn * self.rotation, ..self }
    }
}

fn turn_roots(capture: &Capture, pose: &mut [Local], turn: Quat) {
    for (joint, local) in capture.joints.iter().zip(pose) {
        if joint.parent.is_none() {
            *local = local.turned(turn);
        }
    }
}

/// In the file's units, with Y up. `up` is the axis that is up in the model, once every import setting is applied.
pub fn rest_pose(capture: &Capture, settings: BvhSettings, up: Vec3) -> Vec<Local> {
    let mut pose = capture.zero_pose();
    let has_frames = capture.frames.count() > 0;
    let lacks_a_pose = has_frames && is_folded_flat(capture, &pose) && !is_folded_flat(capture, &capture.pose(0));
    if lacks_a_pose || (has_frames && settings.first_frame == BvhFirstFrame::RestPose) {
        pose = capture.pose(0);
        turn_roots(capture, &mut pose, upright(settings));
        let hips = capture.positions(&pose)[capture.hips()];
        shift(capture, &mut pose, -hips.reject_from_normalized(up));
    } else {
        // Some writers turn only the motion to Z up, and leave the offsets with Y up.
        let size = capture.positions(&pose).into_iter().collect::<Bounds>().size();
        if size.z > size.y || !has_frames || moves_as_it_rests(capture) {
            turn_roots(capture, &mut pose, upright(settings));
        }
    }
    stand_on_floor(capture, &mut pose, settings, up);
    pose
}

/// Whether the hips start with their Z about where the offsets have it.
fn moves_as_it_rests(capture: &Capture) -> bool {
    let turn: Quat = capture.trunk.iter().map(|joint| capture.local(*joint, 0).rotation).product();
    (turn * Vec3::Z).z > 0.7
}

/// Offsets often put the hips at the origin, though the motion has them above a floor.
fn stand_on_floor(capture: &Capture, pose: &mut [Local], settings: BvhSettings, up: Vec3) {
    let at_rest = lowest(capture, &capture.positions(pose), up);
    let up_in_file = upright(settings).inverse() * up;
    let lowest_in = |frame: usize| lowest(capture, &capture.positions(&capture.pose(frame)), up_in_file);
    let mut in_motion: Vec<_> = capture.some_frames().map(lowest_in).collect();
    in_motion.sort_by(f32::total_cmp);
    if at_rest < 0.0 && in_motion.get(in_motion.len() / 2).is_some_and(|usual| *usual > at_rest / 2.0) {
        shift(capture, pose, up * -at_rest);
    }
}

/// Moves the body by the lowest joint of its trunk that the motion moves too.
fn shift(capture: &Capture, pose: &mut [Local], by: Vec3) {
    let Some(&moved) = capture.trunk.iter().rfind(|joint| capture.joints[**joint].has(Property::Translation)) else {
        return;
    };
    let above: Quat = pose[..moved].iter().map(|local| local.rotation).product();
    pose[moved].translation += above.inverse() * by;
}
