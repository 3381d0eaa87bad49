//! A captured walk on bodies of other proportions.

use engine_core::glam::Vec3;
use engine_core::model::{Clip, Model};

use crate::conventions::{KAYKIT, QUATERNIUS, UNREAL};
use crate::mannequin::{DWARF, Mannequin};
use crate::{Moment, load, retargeted};

/// The walk, with hips that turn from side to side. Its legs point as they did, so its feet slide a little.
fn swaying_walk(speed: f32) -> Model {
    let angles = |joint: &str, time: f32| {
        let sway = 6.0 * (time * std::f32::consts::TAU).cos();
        match (joint, fixtures::walking(joint, time)) {
            ("Hips", _) => [sway, 0.0, 0.0],
            ("LeftUpLeg" | "RightUpLeg", [_, pitch, roll]) => [-sway, pitch, roll],
            (_, angles) => angles,
        }
    };
    load("walk.bvh", &fixtures::capture(1.0, |time| [0.0, 88.0, speed * 100.0 * time], angles))
}

/// A joint's position in each frame in which the left foot is planted.
fn while_planted(model: &Model, clip: &Clip, joint: &str) -> Vec<Vec3> {
    (2..14).map(|frame| Moment::of(model, clip, frame as f32 / 30.0).position(joint)).collect()
}

#[test]
fn a_planted_foot_stays_planted_and_on_the_floor() {
    let builds = [DWARF, [1.0, 1.0, 1.3, 0.9], [0.7, 1.0, 0.9, 1.2]];
    for speed in [1.2, 0.0] {
        let source = swaying_walk(speed);
        let given = while_planted(&source, &source.clips[0], "LeftFoot");
        for ((convention, foot), build) in
            [(KAYKIT, "foot.l"), (UNREAL, "foot_l"), (QUATERNIUS, "Foot.L")].into_iter().zip(builds)
        {
            let target = Mannequin { build, ..Mannequin::new(&convention, 1) };
            let model = target.model();
            let own = while_planted(&model, &retargeted(&source, &model), foot);
            for (own_now, given_now) in own.iter().zip(&given) {
                let slide = (own_now - own[0]) - (given_now - given[0]) * target.leg_length() / 0.84;
                assert!(slide.length() < 0.003, "{} at {speed} m/s: {slide}", convention.title);
                assert!((own_now.y - 0.08).abs() < 0.003, "{} at {speed} m/s: {own_now}", convention.title);
            }
        }
    }
}

#[test]
fn planting_leaves_the_legs_within_ten_degrees_and_a_loop_closed() {
    let source = swaying_walk(0.0);
    let model = Mannequin { build: [2.5, 1.0, 0.6, 0.3], ..Mannequin::new(&KAYKIT, 1) }.model();
    let clip = retargeted(&source, &model);
    for time in (0..=120).map(|step| step as f32 / 120.0) {
        let [given, own] = [Moment::of(&source, &source.clips[0], time), Moment::of(&model, &clip, time)];
        let given = ["RightUpLeg", "RightLeg", "RightFoot"].map(|joint| given.position(joint));
        let own = ["upperleg.r", "lowerleg.r", "foot.r"].map(|joint| own.position(joint));
        for half in 0..2 {
            assert!((given[half + 1] - given[half]).angle_between(own[half + 1] - own[half]).to_degrees() < 10.0);
        }
    }
    let [start, end] = [0.0, 1.0].map(|time| Moment::of(&model, &clip, time));
    for (first, last) in start.placed.iter().zip(&end.placed) {
        assert!(first.abs_diff_eq(*last, 1e-3));
    }
}

#[test]
fn a_capture_starts_at_the_character_and_on_its_floor_wherever_it_was_made() {
    let elsewhere =
        load("walk.bvh", &fixtures::capture(1.0, |time| [300.0, 81.0, 120.0 * time - 500.0], fixtures::walking));
    let model = Mannequin::new(&UNREAL, 1).model();
    let start = Moment::of(&model, &retargeted(&elsewhere, &model), 0.0);
    assert!(start.position("pelvis").with_y(0.0).length() < 0.03, "{}", start.position("pelvis"));
    assert!((start.position("foot_l").y - 0.08).abs() < 0.003, "{}", start.position("foot_l"));
}

#[test]
fn a_zero_pose_that_is_no_body_is_passed_over() {
    // Its legs point up at rest, and every frame turns them down.
    let angles = |joint: &str, time| {
        let [yaw, pitch, roll] = fixtures::walking(joint, time);
        [yaw, if joint.ends_with("UpLeg") { pitch + 180.0 } else { pitch }, roll]
    };
    let text = fixtures::capture(1.0, |time| [0.0, 88.0, 120.0 * time], angles);
    let text = text
        .replace(" -42.0 ", " 42.0 ")
        .replace(" -6.0 12.0", " 6.0 -12.0")
        .replace("0.0 0.0 6.0\n", "0.0 0.0 -6.0\n");
    let model = Mannequin::new(&UNREAL, 1).model();
    let [odd, plain] = [text, fixtures::walk_capture(1.2)].map(|text| retargeted(&load("walk.bvh", &text), &model));
    for time in [0.1, 0.4, 0.8] {
        let [odd, plain] = [&odd, &plain].map(|clip| Moment::of(&model, clip, time));
        for joint in ["thigh_l", "calf_r", "foot_l", "foot_r", "head"] {
            assert!(odd.rotation(joint).angle_between(plain.rotation(joint)) < 0.1, "{joint} at {time}");
            assert!(odd.position(joint).distance(plain.position(joint)) < 0.02, "{joint} at {time}");
        }
    }
}
