//! Where a source's floor is, and bodies that are on it with something other than their feet.

use std::f32::consts::FRAC_PI_2;

use engine_core::glam::{Affine3A, Quat, Vec3};
use engine_core::model::Model;
use engine_core::model::rig::Bone;
use fixtures::{capture, walking};

use crate::conventions::{MIXAMO, UNREAL};
use crate::mannequin::{DWARF, Mannequin, Stance};
use crate::scene::Scene;
use crate::{Moment, load, retargeted};

fn person() -> Mannequin {
    Mannequin::new(&UNREAL, 1)
}

fn dwarf() -> Mannequin {
    Mannequin { build: DWARF, ..Mannequin::new(&MIXAMO, 2) }
}

/// Its clip has a key for each of `steps`, which move it stiffly from the T-pose.
fn stiff(mannequin: &Mannequin, steps: impl Iterator<Item = Affine3A>) -> Model {
    let key = |step: Affine3A| {
        let mut pose = mannequin.pose(Stance::T);
        for joint in &mut pose[1..] {
            *joint = step * *joint;
        }
        pose
    };
    Scene { keys: steps.map(key).collect(), ..mannequin.scene() }.model()
}

fn held(mannequin: &Mannequin, turn: Quat, height: f32) -> Model {
    stiff(mannequin, [Affine3A::from_rotation_translation(turn, Vec3::Y * height); 2].into_iter())
}

fn position(source: &Model, target: &Mannequin, bone: Bone, time: f32) -> Vec3 {
    let model = target.model();
    Moment::of(&model, &retargeted(source, &model), time).placed[target.node(bone)].translation.into()
}

#[track_caller]
fn assert_height(source: &Model, target: &Mannequin, bone: Bone, wanted: f32, slack: f32) {
    let found = position(source, target, bone, 0.2).y;
    assert!((found - wanted).abs() < slack, "{bone:?} is at {found}, and not at {wanted}");
}

#[test]
fn a_capture_s_floor_is_where_its_feet_stand() {
    for floor in [-30.0, 20.0, 50.0, 300.0] {
        let walk = load("walk.bvh", &capture(1.0, |time| [0.0, floor + 88.0, 120.0 * time], walking));
        assert_height(&walk, &person(), Bone::LeftFoot, 0.08, 0.003);
    }
}

#[test]
fn a_body_that_hangs_or_has_climbed_stays_up() {
    let dangling = |joint: &str, _| [0.0, if joint.ends_with("Foot") { 50.0 } else { 0.0 }, 0.0];
    let hanging = load("hang.bvh", &capture(1.0, |_| [0.0, 195.0, 0.0], dangling));
    assert_height(&hanging, &person(), Bone::LeftFoot, 1.1, 0.04);
    let climbing = capture(1.0, |time| [0.0, if time < 0.06 { 95.0 } else { 195.0 }, 0.0], |_, _| [0.0; 3]);
    assert_height(&load("climb.bvh", &climbing), &person(), Bone::LeftFoot, 1.1, 0.04);
}

#[test]
fn a_body_lies_on_the_floor_by_its_own_girth() {
    let on_its_back = Quat::from_rotation_x(-FRAC_PI_2);
    assert_height(&held(&dwarf(), on_its_back, 0.19), &person(), Bone::Hips, 0.11, 0.02);
    assert_height(&held(&person(), on_its_back, 0.11), &dwarf(), Bone::Hips, 0.19, 0.02);
}

#[test]
fn a_hand_that_is_stood_on_meets_the_floor() {
    let on_its_side = Quat::from_rotation_z(-FRAC_PI_2);
    assert_height(&held(&person(), on_its_side, 0.75), &dwarf(), Bone::LeftHand, 0.06, 0.02);
    assert_height(&held(&dwarf(), on_its_side, 0.67), &person(), Bone::LeftHand, 0.04, 0.02);
}

#[test]
fn planting_goes_by_the_motion_and_not_by_its_keys() {
    let turning = |keys: usize| {
        stiff(&dwarf(), (0..keys).map(move |key| Affine3A::from_rotation_y(0.3 * key as f32 / (keys - 1) as f32)))
    };
    let [sparse, dense] = [2, 201].map(turning);
    for time in [0.0, 0.5, 1.0] {
        let [one, other] = [&sparse, &dense].map(|source| position(source, &person(), Bone::RightFoot, time));
        assert!(one.distance(other) < 2e-4, "{one} and {other} at {time}");
    }
}

#[test]
fn feet_that_slide_apart_are_treated_alike_whichever_is_a_hair_lower() {
    let squatting = |joint: &str, time: f32| match joint {
        "Hips" => [0.0, 0.0, 0.001],
        "LeftUpLeg" => [0.0, -40.0 * time, 18.0 * time],
        "RightUpLeg" => [0.0, -40.0 * time, -18.0 * time],
        "LeftLeg" | "RightLeg" => [0.0, 80.0 * time, 0.0],
        "LeftFoot" | "RightFoot" => [0.0, -40.0 * time, 0.0],
        _ => [0.0; 3],
    };
    let hips = |time: f32| [0.0, 11.0 + 84.0 * (40.0 * time).to_radians().cos(), 0.0];
    let source = load("squat.bvh", &capture(1.0, hips, squatting));
    for time in [0.0, 0.5, 1.0] {
        let [left, right] = [Bone::LeftFoot, Bone::RightFoot].map(|bone| position(&source, &dwarf(), bone, time));
        assert!(left.reflect(Vec3::X).distance(right) < 1e-3, "{left} and {right} at {time}");
    }
}
