//! Look-at.

use super::*;

const AT_ONCE: &str = r#"LookAt: (target: (parameter: "@81"), smoothing: 0)"#;
const HEAD: Vec3 = vec3(0.0, 1.6, 0.0);

fn direction(yaw: f32, pitch: f32) -> Vec3 {
    glam::Quat::from_euler(glam::EulerRot::YXZ, yaw.to_radians(), -pitch.to_radians(), 0.0) * Vec3::Z
}

/// Returns where the head then looks.
fn look(animator: &mut Animator, target: Vec3) -> Vec3 {
    animator.set_vector("target", target);
    animator.tick(STEP);
    carried(animator, "Head", Vec3::Z)
}

#[test]
fn the_head_faces_a_near_target_and_does_not_roll_whatever_the_axes_and_the_scale() {
    let mut random = fastrand::Rng::with_seed(2);
    for model in puppets() {
        let mut animator = modified(&model, "sway", AT_ONCE);
        for _ in 0..300 {
            let target =
                HEAD + direction(random.f32() * 110.0 - 55.0, random.f32() * 76.0 - 38.0) * (0.6 + random.f32());
            let forward = look(&mut animator, target);
            assert!(degrees_between(forward, target - at(&animator, "Head")) < 0.02);
            assert!(carried(&animator, "Head", Vec3::X).y.abs() < 1e-4);
            assert_whole(&animator);
        }
    }
}

#[test]
fn each_joint_makes_its_share_of_the_turn_and_a_weight_scales_them() {
    let chain = r#"chain: [(joint: "Spine", share: 0.1), (joint: "Neck", share: 0.1), (joint: "Head", share: 0.2)]"#;
    for weight in [1.0, 0.5] {
        let look_at = format!(r#"LookAt: (target: (parameter: "@81"), is_direction: true, weight: {weight}, {chain})"#);
        let mut animator = modified(&puppet(), "stand", &look_at);
        look(&mut animator, direction(60.0, 0.0));
        for (joint, yaw) in [("Hips", 0.0), ("Spine", 15.0), ("Chest", 15.0), ("Neck", 30.0), ("Head", 60.0)] {
            let error = degrees_between(carried(&animator, joint, Vec3::Z), direction(yaw * weight, 0.0));
            assert!(error < 0.5, "{joint} is off by {error}");
        }
    }
}

#[test]
fn the_limits_hold_and_turn_with_the_body() {
    let limits = r#"LookAt: (target: (parameter: "@81"), smoothing: 0, max_yaw: 50, max_up: 20, max_down: 30)"#;
    let mut animator = modified(&puppet(), "stand", limits);
    for (asked, got) in [([75.0, 60.0], [50.0, 20.0]), ([-75.0, -70.0], [-50.0, -30.0])] {
        let forward = look(&mut animator, HEAD + direction(asked[0], asked[1]) * 100.0);
        assert!(degrees_between(forward, direction(got[0], got[1])) < 0.1);
    }
    let mut animator = modified(&puppet(), "sway", limits);
    let mut random = fastrand::Rng::with_seed(3);
    for _ in 0..500 {
        let forward = look(&mut animator, HEAD + any_direction(&mut random) * random.f32());
        assert!(degrees_between(forward.with_y(0.0), carried(&animator, "Hips", Vec3::Z)) < 50.01);
        assert!((-30.01..20.01).contains(&forward.y.asin().to_degrees()));
    }
}

#[test]
fn a_target_that_goes_round_behind_is_let_go_with_no_flip() {
    let mut animator = modified(&puppet(), "stand", AT_ONCE);
    let mut last = Vec3::Z;
    for yaw in 0..=360 {
        let forward = look(&mut animator, HEAD + direction(yaw as f32, 0.0) * 3.0);
        assert!(degrees_between(forward, last) < 4.0, "{yaw}");
        assert!(yaw != 180 || degrees_between(forward, Vec3::Z) < 1e-3);
        last = forward;
    }
}

#[test]
fn a_turret_takes_the_short_way_behind_itself() {
    let turret = r#"LookAt: (target: (parameter: "@81"), max_yaw: 180, chain: [(joint: "Head")])"#;
    let mut animator = modified(&puppet(), "stand", turret);
    look(&mut animator, HEAD + direction(160.0, 0.0));
    for _ in 0..90 {
        assert!(look(&mut animator, HEAD + direction(-160.0, 0.0)).z < -0.9);
    }
    assert!(degrees_between(carried(&animator, "Head", Vec3::Z), direction(-160.0, 0.0)) < 0.01);
}

#[test]
fn smoothing_is_the_same_at_any_rate_and_the_bodys_sway_does_not_shake_it() {
    let smooth = r#"LookAt: (target: (parameter: "@81"), is_direction: true, smoothing: 0.2)"#;
    for rate in [30, 240] {
        let mut animator = modified(&puppet(), "sway", smooth);
        look(&mut animator, Vec3::Z);
        animator.set_vector("target", direction(50.0, 0.0));
        for _ in 0..rate / 5 {
            animator.tick(1.0 / rate as f32);
        }
        let expected = direction(50.0 * (1.0 - 3.0 * (-2.0_f32).exp()), 0.0);
        assert!(degrees_between(carried(&animator, "Head", Vec3::Z), expected) < 0.05, "{rate}");
    }
}

#[test]
fn it_looks_before_the_first_tick() {
    let animator = modified(&puppet(), "stand", r#"LookAt: (target: (offset: (2, 1.6, 2)))"#);
    assert!(degrees_between(carried(&animator, "Head", Vec3::Z), direction(45.0, 0.0)) < 0.01);
}
