//! Closed loops, and root motion that is taken out, added or handed to the root.

use std::f32::consts::{FRAC_PI_2, PI, TAU};

use engine_core::model::{ClipEdit, Joint, Model, ModelSettings, RootMotionEdit};
use fixtures::{capture, json, walk_capture, walking};
use glam::{Quat, Vec3, vec3};

use super::{
    as_gltf, assert_near, copy, edited, flailing, load, node, placed, position, positions, scrambled, try_load,
};

fn with(text: &str, root_motion: RootMotionEdit) -> Model {
    edited(text, vec![ClipEdit { root_motion, ..copy() }])
}

/// The capture with a root above its hips, and axes that have no pattern.
fn with_root(text: &str) -> String {
    as_gltf(&load(text), scrambled, None).to_string()
}

/// Four seconds of walking round a quarter of a circle of radius 3 m.
fn curve() -> String {
    let turn = |time: f32| time / 4.0 * FRAC_PI_2;
    let angles =
        |joint: &str, time| if joint == "Hips" { [turn(time).to_degrees(), 0.0, 0.0] } else { walking(joint, time) };
    capture(4.0, |time| [300.0 - 300.0 * turn(time).cos(), 88.0, 300.0 * turn(time).sin()], angles)
}

#[test]
fn a_closed_loop_ends_as_it_starts_and_keeps_its_travel() {
    let angles = |joint: &str, time: f32| {
        let [y, x, z] = walking(joint, time);
        [y + 4.0 * time, x - 6.0 * time, z + 5.0 * time]
    };
    let text = capture(1.0, |time| [0.0, 88.0 - 3.0 * time, 120.0 * time], angles);
    for text in [with_root(&text), text] {
        let model = edited(&text, vec![ClipEdit { close_loop: true, ..copy() }]);
        let first = positions(&model, &model.clips[0], 0.0);
        for (joint, first) in first.into_iter().enumerate().take(26) {
            assert_near(positions(&model, &model.clips[1], 0.0)[joint], first, 1e-5);
            assert_near(positions(&model, &model.clips[1], 1.0)[joint], first + Vec3::Z * 1.2, 1e-4);
        }
    }
}

#[test]
fn a_closed_loop_keeps_a_real_turn_and_a_climb_but_not_a_drift() {
    let closed = |text: &str| edited(text, vec![ClipEdit { close_loop: true, ..copy() }]);
    assert_near(position(&closed(&curve()), "LeftUpLeg", 4.0), vec3(3.0, 0.83, 2.91), 1e-3);
    let stairs = closed(&capture(1.0, |time| [0.0, 88.0 + 36.0 * time, 60.0 * time], walking));
    assert_near(position(&stairs, "Hips", 1.0), vec3(0.0, 1.24, 0.6), 1e-4);
    let idle = closed(&capture(1.0, |time| [3.0 * time, 88.0, 0.0], walking));
    assert_near(position(&idle, "Hips", 1.0), vec3(0.0, 0.88, 0.0), 1e-5);
}

#[test]
fn in_place_takes_out_the_travel_and_leaves_the_sway() {
    let sway = |time: f32| vec3(4.0 * (time * TAU).cos(), 88.0 + 2.0 * (time * 2.0 * TAU).sin(), 0.0);
    let text = capture(1.0, |time| (sway(time) + Vec3::Z * 120.0 * time).to_array(), walking);
    let model = with(&text, RootMotionEdit::InPlace { turn: true });
    for time in [0.0, 0.2, 0.5, 1.0] {
        assert_near(position(&model, "Hips", time), sway(time) / 100.0, 1e-4);
    }
}

#[test]
fn in_place_leaves_the_twist_of_a_run_that_starts_at_one_end_of_it() {
    let twisting = |joint: &str, time: f32| [if joint == "Hips" { 40.0 * (time * TAU).cos() } else { 0.0 }, 0.0, 0.0];
    let model = with(&capture(1.0, |time| [0.0, 88.0, 400.0 * time], twisting), RootMotionEdit::InPlace { turn: true });
    let wanted = Vec3::Y * 0.83 + Quat::from_rotation_y(-40_f32.to_radians()) * Vec3::X * 0.09;
    assert_near(position(&model, "LeftUpLeg", 0.5), wanted, 1e-4);
}

#[test]
fn in_place_follows_a_curve() {
    let model = with(&curve(), RootMotionEdit::InPlace { turn: true });
    for time in [0.0, 1.0, 2.0, 3.0, 4.0] {
        assert_near(position(&model, "LeftUpLeg", time), vec3(0.09, 0.83, 0.0), 0.03);
    }
    let turning = with(&curve(), RootMotionEdit::InPlace { turn: false });
    assert_near(position(&turning, "LeftUpLeg", 4.0), vec3(0.0, 0.83, -0.09), 1e-3);
}

#[test]
fn a_given_velocity_and_turn_rate_lead_round_a_circle_and_come_out_again() {
    let add = RootMotionEdit::Add { velocity: Vec3::Z * PI, turn_rate: 180.0, joint: Joint::default() };
    for text in [with_root(&walk_capture(0.0)), walk_capture(0.0)] {
        let model = with(&text, add.clone());
        assert_near(position(&model, "Hips", 0.5), vec3(1.0, 0.88, 1.0), 1e-4);
        assert_near(position(&model, "LeftUpLeg", 1.0), vec3(1.91, 0.83, 0.0), 1e-4);
    }
    let on_root = RootMotionEdit::Add { velocity: Vec3::Z * PI, turn_rate: 180.0, joint: Joint("Root".into()) };
    let out = ClipEdit { root_motion: RootMotionEdit::InPlace { turn: true }, ..ClipEdit::of("Copy") };
    let model = edited(&with_root(&walk_capture(0.0)), vec![ClipEdit { root_motion: on_root, ..copy() }, out]);
    assert_near(
        position(&model, "LeftHand", 0.7),
        positions(&model, &model.clips[0], 0.7)[node(&model, "LeftHand")],
        1e-4,
    );
}

#[test]
fn root_motion_from_the_feet_holds_a_planted_foot_still() {
    for steady in [true, false] {
        let model = with(&walk_capture(0.0), RootMotionEdit::FromFeet { steady, turn: false, joint: Joint::default() });
        assert_near(position(&model, "Hips", 1.0), vec3(0.0, 0.88, 1.2), 1e-3);
        for time in [0.1, 0.3, 0.5] {
            assert_near(position(&model, "LeftFoot", time), vec3(0.09, 0.06, 0.3), 1e-3);
        }
    }
}

#[test]
fn feet_that_turn_on_the_spot_turn_the_root() {
    let angles = |joint: &str, time: f32| [if joint == "Hips" { -90.0 * time } else { 0.0 }, 0.0, 0.0];
    let text = with_root(&capture(1.0, |_| [0.0, 95.0, 0.0], angles));
    let model = with(&text, RootMotionEdit::FromFeet { steady: false, turn: true, joint: Joint("Root".into()) });
    assert_near(position(&model, "LeftToeBase", 1.0), vec3(0.09, 0.0, 0.12), 1e-3);
    assert_near(placed(&model, &model.clips[1], 1.0)[node(&model, "Root")].z_axis.into(), Vec3::X, 1e-3);
}

#[test]
fn the_root_can_take_over_from_the_hips_and_the_body_moves_as_before() {
    let model = with(&with_root(&curve()), RootMotionEdit::HipsToRoot { turn: true, joint: Joint::default() });
    let root = placed(&model, &model.clips[1], 4.0)[node(&model, "Root")];
    assert_near(root.translation.into(), vec3(3.0, 0.0, 3.0), 1e-3);
    assert_near(root.z_axis.into(), Vec3::X, 1e-3);
    for time in [0.5, 2.0, 4.0] {
        let before = positions(&model, &model.clips[0], time);
        for (now, before) in positions(&model, &model.clips[1], time).into_iter().zip(before).take(26) {
            assert_near(now, before, 1e-4);
        }
    }
}

#[test]
fn a_capture_can_start_at_the_origin_and_face_forward() {
    let way = Quat::from_rotation_y(130_f32.to_radians());
    let angles = |joint: &str, time| if joint == "Hips" { [130.0, 0.0, 0.0] } else { walking(joint, time) };
    let text = capture(1.0, |time| (vec3(200.0, 88.0, -400.0) + way * Vec3::Z * 120.0 * time).to_array(), angles);
    let model = edited(&text, vec![ClipEdit { start_at_origin: true, ..copy() }]);
    assert_near(position(&model, "LeftUpLeg", 1.0), vec3(0.09, 0.83, 1.2), 1e-3);

    let askew = |joint: &str, time| if joint == "Hips" { [140.0, 0.0, 0.0] } else { walking(joint, time) };
    let text = capture(1.0, |time| (Vec3::Y * 88.0 + way * Vec3::X * 120.0 * time).to_array(), askew);
    let sidestep = edited(&text, vec![ClipEdit { start_at_origin: true, ..copy() }]);
    assert_near(position(&sidestep, "Hips", 1.0), vec3(1.2, 0.88, 0.0), 1e-3);
}

#[test]
fn a_root_s_offset_is_not_the_origin() {
    let text = capture(1.0, |time| [200.0, 88.0, 120.0 * time - 400.0], walking);
    let root_offset = text.lines().find(|line| line.starts_with("OFFSET")).unwrap();
    let text = text.replacen(root_offset, "OFFSET 30 95 -140", 1);
    let model = edited(&text, vec![ClipEdit { start_at_origin: true, ..copy() }]);
    assert_near(position(&model, "Hips", 0.0), Vec3::Y * 0.88, 1e-4);
}

#[test]
fn edits_go_by_the_up_of_the_rig() {
    let z_up = Quat::from_rotation_x(FRAC_PI_2);
    let laid_down = |speed: f32| {
        let mut file = as_gltf(&load(&walk_capture(speed)), scrambled, None);
        file["nodes"].as_array_mut().unwrap().last_mut().unwrap()["rotation"] = json!(z_up);
        file.to_string()
    };
    let in_place = with(&laid_down(1.2), RootMotionEdit::InPlace { turn: true });
    assert_near(position(&in_place, "Hips", 1.0), z_up * vec3(0.0, 0.88, 0.0), 1e-3);
    let by_feet =
        with(&laid_down(0.0), RootMotionEdit::FromFeet { steady: true, turn: false, joint: Joint::default() });
    assert_near(position(&by_feet, "Hips", 1.0), z_up * vec3(0.0, 0.88, 1.2), 1e-3);
}

#[test]
fn root_motion_that_has_no_joint_to_go_on_says_so() {
    let add = |velocity, joint: &str| RootMotionEdit::Add { velocity, turn_rate: 0.0, joint: Joint(joint.into()) };
    for (root_motion, cause) in [
        (
            RootMotionEdit::HipsToRoot { turn: true, joint: Joint::default() },
            "there is no joint above \"Hips\" to take it",
        ),
        (add(Vec3::Z, "Head"), "\"Head\" is neither \"Hips\" nor a joint above it"),
        (add(Vec3::splat(1e30), ""), "a velocity or a turn rate may be no more than 10000"),
    ] {
        let settings =
            ModelSettings { clip_edits: vec![ClipEdit { root_motion, ..copy() }], ..ModelSettings::default() };
        let model = try_load("a.bvh", flailing(), settings).unwrap();
        assert_eq!(model.warnings[0].message, format!("the root motion of \"Copy\" stays as it is: {cause}"));
        assert_eq!(model.clips.len(), 2);
    }
}
