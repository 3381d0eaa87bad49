//! Works out from a capture itself what its file does not say.

use glam::{Quat, Vec3};

use super::capture::{Capture, Local};
use super::settings::{BvhFirstFrame, BvhSettings, BvhUnits, BvhUp};
use crate::model::clip::Property;

/// The way along a person's bones from a toe to a fingertip, in metres.
const PERSON_SPAN: f32 = 2.2;
/// Feet are left out: few files are in them, and a horse in metres would pass for a person in feet.
const USUAL_UNITS: [BvhUnits; 6] = [
    BvhUnits::Metres,
    BvhUnits::Decimetres,
    BvhUnits::Cmu,
    BvhUnits::Inches,
    BvhUnits::Centimetres,
    BvhUnits::Millimetres,
];

/// `given`, with a guess in the place of each `Auto`.
pub fn settled(capture: &Capture, given: BvhSettings) -> BvhSettings {
    let mut settled = given;
    let span = span(capture);
    if given.units == BvhUnits::Auto {
        settled.units = units_for(span);
    }
    if given.up == BvhUp::Auto {
        settled.up = if is_z_up(capture, span) { BvhUp::Z } else { BvhUp::Y };
    }
    if given.first_frame == BvhFirstFrame::Auto {
        let is_at_rest = starts_with_rest_pose(capture);
        settled.first_frame = if is_at_rest { BvhFirstFrame::RestPose } else { BvhFirstFrame::Motion };
    }
    settled
}

/// The longest way along the bones from one tip to another. It is the same in every pose.
fn span(capture: &Capture) -> f32 {
    let pose = capture.zero_pose();
    let mut reaches = vec![0.0_f32; pose.len()];
    let mut longest = 0.0_f32;
    for (index, joint) in capture.joints.iter().enumerate().rev() {
        if let Some(parent) = joint.parent
            && capture.is_limb(index)
        {
            let reach = reaches[index] + pose[index].translation.length();
            longest = longest.max(reach + reaches[parent]);
            reaches[parent] = reaches[parent].max(reach);
        }
    }
    longest
}

fn units_for(span: f32) -> BvhUnits {
    if span == 0.0 {
        return BvhUnits::Centimetres;
    }
    let misfit = |units: &BvhUnits| (span * units.metres().unwrap_or(1.0) / PERSON_SPAN).ln().abs();
    USUAL_UNITS.into_iter().min_by(|a, b| misfit(a).total_cmp(&misfit(b))).unwrap_or_default()
}

/// How far along `axis` the lowest limb is.
pub fn lowest(capture: &Capture, positions: &[Vec3], axis: Vec3) -> f32 {
    let limbs = positions[capture.hips()..].iter();
    limbs.map(|position| position.dot(axis)).fold(f32::INFINITY, f32::min)
}

fn is_z_up(capture: &Capture, span: f32) -> bool {
    let at_rest = capture.positions(&capture.zero_pose());
    let mut poses: Vec<_> = capture.some_frames().map(|frame| capture.positions(&capture.pose(frame))).collect();
    if poses.is_empty() {
        poses.push(at_rest.clone());
    }
    let share = |test: &dyn Fn(&[Vec3]) -> bool| {
        poses.iter().filter(|positions| test(positions)).count() as f32 / poses.len() as f32
    };
    let stands_on_floor = |positions: &[Vec3], up: Vec3| {
        let lowest = lowest(capture, positions, up);
        lowest.abs() < span * 0.1 && positions[capture.hips()].dot(up) - lowest > span * 0.2
    };
    let along_y = share(&|positions| stands_on_floor(positions, Vec3::Y));
    let along_z = share(&|positions| stands_on_floor(positions, Vec3::Z));
    if along_y.max(along_z) > 0.5 {
        return along_z > along_y * 2.0;
    }
    // With no floor to go by, the offsets tell, unless the motion stands them up along Y. A swimmer's feet trail along Z.
    let stands_along_y = share(&|positions| towards_feet(capture, positions).y < -0.5) > 0.5;
    towards_feet(capture, &at_rest).z < -0.8 && !stands_along_y
}

/// The mean of their directions from the hips, which is short for legs that are split.
fn towards_feet(capture: &Capture, positions: &[Vec3]) -> Vec3 {
    let mut directions = Vec::new();
    for (joint, position) in capture.joints.iter().zip(positions) {
        let name = joint.name.to_lowercase();
        if name.contains("foot") || name.contains("ankle") {
            directions.extend((*position - positions[capture.hips()]).try_normalize());
        }
    }
    directions.iter().sum::<Vec3>() / directions.len().max(1) as f32
}

/// Whether the first frame is mostly straight, and the body jumps from it as it does from none of the next.
fn starts_with_rest_pose(capture: &Capture) -> bool {
    const COMPARED_FRAMES: usize = 8;
    const MIN_JOINTS: usize = 8;
    const STRAIGHT: f32 = 0.02;
    const MIN_JUMP: f32 = 0.08;
    let turning = (0..capture.joints.len()).filter(|joint| capture.joints[*joint].has(Property::Rotation));
    let turning: Vec<_> = turning.collect();
    if turning.len() < MIN_JOINTS || capture.frames.count() <= COMPARED_FRAMES {
        return false;
    }
    let rotation = |joint: usize, frame: usize| capture.local(joint, frame).rotation;
    let mean_turn_after = |frame: usize| {
        let turns = turning.iter().map(|joint| rotation(*joint, frame).angle_between(rotation(*joint, frame + 1)));
        turns.sum::<f32>() / turning.len() as f32
    };
    let straight = turning.iter().filter(|joint| rotation(**joint, 0).angle_between(Quat::IDENTITY) < STRAIGHT);
    let usual_turn = (1..COMPARED_FRAMES).map(mean_turn_after).fold(0.0, f32::max);
    straight.count() * 2 > turning.len() && mean_turn_after(0) > MIN_JUMP.max(usual_turn * 3.0)
}

/// Whether all the limbs lie along one line, as they do at zero angles where each bone runs along its joint's X.
pub fn is_folded_flat(capture: &Capture, pose: &[Local]) -> bool {
    const MIN_TIPS: usize = 4;
    let positions = capture.positions(pose);
    let mut is_tip = vec![true; positions.len()];
    for parent in capture.joints.iter().filter_map(|joint| joint.parent) {
        is_tip[parent] = false;
    }
    let tips = (0..positions.len()).filter(|joint| is_tip[*joint]);
    let directions: Vec<_> =
        tips.filter_map(|tip| (positions[tip] - positions[capture.hips()]).try_normalize()).collect();
    let lies_along = |axis: &Vec3| directions.iter().all(|direction| direction.dot(*axis).abs() > 0.9);
    directions.len() >= MIN_TIPS && Vec3::AXES.iter().any(lies_along)
}
