use engine_core::animation::Animator;
use glam::Quat;

use crate::{compiled_for, model};

/// The root leans in "lean". The arm turns by a quarter to each side in "left" and "right".
fn aiming(aim: &str, layer: Option<&str>) -> Animator {
    let lean = Quat::from_rotation_x(0.7).to_array();
    let [left, right, ahead] =
        [90_f32, -90.0, 0.0].map(|degrees| Quat::from_rotation_y(degrees.to_radians()).to_array());
    let gltf = fixtures::rigged(&[
        ("lean", &[(0, "rotation", "LINEAR", &[0.0], &lean)]),
        ("left", &[(1, "rotation", "LINEAR", &[0.0], &left)]),
        ("right", &[(1, "rotation", "LINEAR", &[0.0], &right)]),
        ("ahead", &[(1, "rotation", "LINEAR", &[0.0], &ahead)]),
    ]);
    let aim = format!(r#"parent: "@1", AimOffset: (other: "@4", {aim})"#);
    let own_layer = format!("Layer: ({}), Machine: ()", layer.unwrap_or_default());
    let mut records = vec![
        (2, aim.as_str()),
        (3, r#"parent: "@1", Clip: (clip: "@90#clip/lean")"#),
        (4, r#"parent: "@1", Blendspace: (kind: Line, x: (parameter: "@81", min: -90, max: 90))"#),
        (5, r#"parent: "@4", Sample: (at: (90, 0)), Clip: (clip: "@90#clip/left")"#),
        (6, r#"parent: "@4", Sample: (at: (-90, 0)), Clip: (clip: "@90#clip/right")"#),
        (7, r#"parent: "@4", Sample: (), Clip: (clip: "@90#clip/ahead")"#),
    ];
    if layer.is_some() {
        records.extend([(8, "plays lean"), (9, own_layer.as_str()), (1, r#"parent: "@9", State: (motion: "@2")"#)]);
    } else {
        records.push((1, r#"State: (motion: "@2")"#));
    }
    Animator::new(compiled_for(&model(&gltf), &fixtures::graph(&records)))
}

/// That at this yaw the arm and the hand have the lean, and then a turn about the model's vertical.
#[track_caller]
fn assert_turns(mut animator: Animator, yaw: f32, degrees: f32) {
    animator.set("speed", yaw);
    animator.tick(0.1);
    let lean = Quat::from_rotation_x(0.7);
    let turned = Quat::from_rotation_y(degrees.to_radians()) * lean;
    for (joint, expected) in animator.joints().iter().zip([lean, turned, turned]) {
        assert!(joint.matrix3.abs_diff_eq(glam::Mat3A::from_quat(expected), 1e-4), "{joint} is not {expected}");
    }
}

#[test]
fn an_aim_turns_about_the_models_axes_however_the_base_leans() {
    for yaw in [0.0, 45.0, 90.0, -90.0] {
        assert_turns(aiming(r#"base: "@3""#, None), yaw, yaw);
    }
}

#[test]
fn an_aim_goes_by_its_weight_its_centre_and_its_mask() {
    assert_turns(aiming(r#"base: "@3", weight: 0.5"#, None), 90.0, 45.0);
    assert_turns(aiming(r#"base: "@3", centre: "@90#clip/left""#, None), 45.0, -45.0);
    let only_arm = r#"base: "@3", mask: [(joint: "arm", weight: 0.5), (joint: "hand")]"#;
    assert_turns(aiming(only_arm, None), 90.0, 45.0);
}

#[test]
fn an_aim_with_no_base_aims_the_layers_before() {
    assert_turns(aiming("", Some("")), 90.0, 90.0);
    assert_turns(aiming("", Some("additive: true")), 90.0, 90.0);
}
