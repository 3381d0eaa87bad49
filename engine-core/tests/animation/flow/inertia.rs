use engine_core::animation::Animator;
use glam::{Quat, Vec3};

use super::assert_near;
use crate::{arm, compiled_for, model, playing, run};

fn there_and_back(settings: &str, other: &str) -> [(u32, String); 4] {
    let transition = |from: u32, to: u32| {
        format!(r#"Transition: (from: "@{from}", to: "@{to}", {settings}, conditions: [(parameter: "@83")])"#)
    };
    [(1, "plays walk".into()), (2, format!("plays {other}")), (3, transition(1, 2)), (4, transition(2, 1))]
}

fn animator(settings: &str, other: &str) -> Animator {
    playing(&there_and_back(settings, other).each_ref().map(|(number, fields)| (*number, fields.as_str())))
}

/// The most that a velocity changes from one tick to the next, with transitions at the given ticks of 1 ms.
fn worst_jolt(animator: &mut Animator, transitions: &[u32], read: impl Fn(&Animator) -> Vec3) -> f32 {
    let mut positions = Vec::new();
    for tick in 0..950 {
        animator.set("go", f32::from(transitions.contains(&tick)));
        animator.tick(0.001);
        positions.push(read(animator));
    }
    positions.windows(3).map(|three| (three[0] + three[2] - 2.0 * three[1]).length() / 0.001).fold(0.0, f32::max)
}

#[test]
fn pose_and_velocity_carry_on_through_a_transition_and_through_its_interruption() {
    for transitions in [&[300][..], &[300, 420], &[300, 301, 302]] {
        let inertial = worst_jolt(&mut animator("fade: 0.4, inertial: true", "up"), transitions, arm);
        assert!(inertial < 0.2, "{inertial} with {transitions:?}");
    }
    // A cross-fade that is interrupted freezes the pose, which this measure must see.
    assert!(worst_jolt(&mut animator("fade: 0.4", "up"), &[300, 420], arm) > 2.0);
}

#[test]
fn a_turning_joint_keeps_its_pace() {
    let turning = |axis: Vec3, from: f32| -> Vec<f32> {
        (0..=20).flat_map(|key| Quat::from_axis_angle(axis, from + key as f32 * 0.2).to_array()).collect()
    };
    let times: Vec<_> = (0..=20).map(|key| key as f32 / 20.0).collect();
    let gltf = fixtures::rigged(&[
        ("walk", &[(1, "rotation", "LINEAR", &times, &turning(Vec3::Y, 0.0))]),
        ("other", &[(1, "rotation", "LINEAR", &times, &turning(Vec3::NEG_X, 1.0))]),
    ]);
    let records = there_and_back("fade: 0.5, inertial: true", "other");
    let graph = fixtures::graph(&records.each_ref().map(|(number, fields)| (*number, fields.as_str())));
    let mut animator = Animator::new(compiled_for(&model(&gltf), &graph));
    let jolt = worst_jolt(&mut animator, &[200, 400], |animator| animator.joints()[1].transform_vector3(Vec3::Z));
    assert!(jolt < 0.3, "{jolt}, at 4 radians a second");
}

#[test]
fn only_the_new_state_plays_and_the_offset_is_gone_on_time_at_any_rate() {
    for rate in [5.0, 30.0, 240.0] {
        let mut animator = animator("fade: 0.4, inertial: true", "up");
        run(&mut animator, 0.4, rate);
        animator.set("go", 1);
        run(&mut animator, 0.2, rate);
        assert!((0.5..0.75).contains(&arm(&animator).y), "{} at {rate} Hz", arm(&animator));
        assert!(animator.activity().iter().all(|(id, _)| id.to_string() != fixtures::id(1)));
        run(&mut animator, 0.2, rate);
        assert!(arm(&animator).abs_diff_eq(Vec3::Y, 1e-4));
    }
}

#[test]
fn root_motion_dies_away() {
    let mut animator = animator("fade: 0.5, inertial: true", "up");
    run(&mut animator, 0.5, 100.0);
    animator.set("go", 1);
    animator.tick(0.001);
    assert_near(animator.root_motion().translation.z / 0.001, 1.0);
    // The integral of what is left of the offset is two fifths.
    assert_near(run(&mut animator, 1.0, 100.0).1.z, 0.2 - 0.001);
}

#[test]
fn a_jump_of_the_pose_is_not_taken_for_its_velocity() {
    // The walk's arm jumps back by a metre as it loops.
    let mut jumped = animator("fade: 0.4, inertial: true", "up");
    jumped.tick(0.975);
    run(&mut jumped, 0.03, 100.0);
    jumped.set("go", 1);
    for _ in 0..40 {
        jumped.tick(0.01);
        assert!(arm(&jumped).x.abs() < 0.15, "{}", arm(&jumped));
    }
}
