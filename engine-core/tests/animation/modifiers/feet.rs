//! Feet on the ground. The puppet's ankles are 8 cm above its soles.

use glam::Quat;

use super::*;

const FEET: &str = "GroundFeet: ()";

fn stand(animator: &mut Animator, position: Vec3, ground: impl Fn(Vec3) -> (f32, Vec3)) {
    animator.set_place(Affine3A::from_translation(position));
    find_ground(animator, ground);
    animator.tick(STEP);
}

#[test]
fn soles_lie_on_a_slope_whichever_way_the_character_faces() {
    let ground = slope(25.0);
    let (_, normal) = ground(Vec3::ZERO);
    for model in puppets() {
        let mut animator = modified(&model, "stand", FEET);
        for tick in 0..100 {
            let turn = Quat::from_rotation_y(tick as f32 * 0.07);
            let position = vec3(tick as f32 * 0.05, 0.0, 0.0);
            animator.set_place(Affine3A::from_rotation_translation(turn, position.with_y(ground(position).0)));
            find_ground(&mut animator, ground);
            animator.tick(STEP);
            for (joint, height) in [("LeftFoot", 0.08), ("RightFoot", 0.08), ("LeftToeBase", 0.02)] {
                assert!((in_world(&animator, joint).dot(normal) - height).abs() < 2e-4, "{joint} {tick}");
            }
            assert_near(turn * carried(&animator, "RightFoot", Vec3::Y), normal, 1e-3);
            assert_whole(&animator);
        }
    }
}

#[test]
fn a_raised_foot_keeps_its_lift_and_the_pelvis_follows_the_lower_one() {
    let model = puppet();
    let lift = at(&Animator::new(graph_of(&model, "lift", &[])), "LeftFoot").y;
    assert!(lift > 0.25);
    let mut animator = modified(&model, "lift", FEET);
    stand(&mut animator, Vec3::ZERO, |point| (if point.x > 0.0 { 0.1 } else { -0.2 }, Vec3::Y));
    assert!((at(&animator, "LeftFoot").y - (lift + 0.1)).abs() < 1e-4);
    assert_near(at(&animator, "RightFoot"), vec3(-0.1, -0.12, 0.0), 1e-4);
    assert_near(at(&animator, "Hips"), vec3(0.0, 0.8, 0.0), 1e-5);
    assert_near(at(&animator, "Head"), vec3(0.0, 1.4, 0.0), 1e-5);
}

#[test]
fn the_pelvis_goes_down_less_for_a_foot_in_the_air_which_still_keeps_its_lift() {
    let mut animator = modified(&puppet(), "lift", FEET);
    let lift = at(&animator, "LeftFoot").y - 0.08;
    stand(&mut animator, Vec3::ZERO, |point| (if point.x > 0.0 { -0.2 } else { 0.0 }, Vec3::Y));
    assert!((at(&animator, "LeftFoot").y - (0.08 + lift - 0.2)).abs() < 1e-4);
    assert!((at(&animator, "Hips").y - (0.8 + lift / 2.0)).abs() < 1e-3);
}

#[test]
fn a_foot_is_never_raised_into_its_hip() {
    let mut animator = modified(&puppet(), "lift", FEET);
    stand(&mut animator, Vec3::ZERO, |point| (0.4_f32.copysign(point.x), Vec3::Y));
    assert!((at(&animator, "LeftUpLeg").y - at(&animator, "LeftFoot").y - 0.35 * 0.87).abs() < 1e-3);
    assert!(at(&animator, "LeftLeg").z > 0.3);
}

#[test]
fn a_moving_foot_starts_to_rise_before_it_meets_a_step() {
    let mut animator = modified(&puppet(), "stand", FEET);
    let mut position = Vec3::ZERO;
    while in_world(&animator, "LeftToeBase").z < 1.0 {
        position.z += 2.0 * STEP;
        stand(&mut animator, position, |point| (if point.z > 1.0 { 0.2 } else { 0.0 }, Vec3::Y));
    }
    assert!(at(&animator, "LeftFoot").y > 0.08 + 0.1);
}

#[test]
fn the_tilt_stops_at_its_limit() {
    let mut animator = modified(&puppet(), "stand", "GroundFeet: (max_tilt: 15)");
    stand(&mut animator, Vec3::ZERO, slope(40.0));
    assert!((degrees_between(carried(&animator, "LeftFoot", Vec3::Y), Vec3::Y) - 15.0).abs() < 0.01);
}

#[test]
fn stairs_do_not_pop_and_the_feet_come_to_rest_on_them() {
    let mut animator = modified(&puppet(), "stand", FEET);
    let mut last: Option<[Vec3; 2]> = None;
    for tick in 0..260_u16 {
        // The character itself jumps up by a whole step, as its origin crosses each edge.
        let position = Vec3::Z * (0.01 + f32::from(tick.min(200)) * 0.011);
        stand(&mut animator, position.with_y(stairs(position).0), stairs);
        let now = ["LeftFoot", "Hips"].map(|joint| in_world(&animator, joint));
        for (now, last) in now.iter().zip(last.unwrap_or(now)) {
            assert!((now.y - last.y).abs() < 0.035, "{tick}: {last} to {now}");
        }
        last = Some(now);
    }
    assert!((in_world(&animator, "LeftFoot").y - (7.0 * 0.18 + 0.08)).abs() < 1e-4);
}

#[test]
fn toes_stay_out_of_the_next_step() {
    let mut animator = modified(&puppet(), "stand", FEET);
    stand(&mut animator, Vec3::Z * 0.2, stairs);
    assert!((in_world(&animator, "LeftToeBase").y - 0.2).abs() < 1e-4);
}

#[test]
fn feet_do_not_sink_into_a_lift() {
    let mut animator = modified(&puppet(), "stand", FEET);
    for tick in 0..40 {
        let height = tick as f32 * 3.0 * STEP;
        stand(&mut animator, Vec3::Y * height, |_| (height, Vec3::Y));
    }
    assert!((at(&animator, "LeftFoot").y - 0.08).abs() < 1e-4);
}

#[test]
fn with_level_ground_or_none_or_one_past_the_step_limit_the_clip_plays_untouched() {
    let model = puppet();
    let plain = Animator::new(graph_of(&model, "lift", &[]));
    let mut animator = modified(&model, "lift", "GroundFeet: (max_step: Some(0.3))");
    stand(&mut animator, Vec3::ZERO, slope(0.0));
    assert_eq!(animator.joints(), plain.joints());
    animator.find_ground(|_| Some(GroundHit { point: Vec3::Y * -0.31, normal: Vec3::Y }));
    animator.tick(STEP);
    assert_eq!(animator.joints(), plain.joints());

    for _ in 0..60 {
        stand(&mut animator, Vec3::ZERO, slope(30.0));
    }
    let lowered = at(&animator, "Hips").y;
    animator.find_ground(|_| None);
    animator.tick(STEP);
    assert!(lowered < 0.95 && (at(&animator, "Hips").y - lowered).abs() < 0.01);
    tick_for(&mut animator, 60);
    assert_eq!(animator.joints(), plain.joints());
}

#[test]
fn any_number_of_legs_follow_the_ground() {
    let legs = r#"GroundFeet: (legs: [(foot: "LeftFoot"), (foot: "RightFoot"), (foot: "TailA"),
        (upper: "LeftArm", lower: "LeftForeArm", foot: "LeftHand")], max_tilt: 0)"#;
    let mut animator = modified(&puppet(), "stand", legs);
    stand(&mut animator, Vec3::ZERO, |point| (if point.z < -0.5 { -0.1 } else { 0.0 }, Vec3::Y));
    assert_eq!(animator.ground_rays().len(), 7);
    assert_near(at(&animator, "TailA"), vec3(0.1, 0.9, -0.7), 1e-4);
    assert_near(at(&animator, "RightFoot"), vec3(-0.1, 0.08, 0.0), 1e-4);
    assert!(at(&animator, "LeftHand").y > 1.44);
}

#[test]
fn a_body_on_three_legs_leans_with_a_slope_and_keeps_each_foot_as_far_from_it() {
    let legs = r#"GroundFeet: (legs: [(foot: "LeftFoot"), (foot: "RightFoot"), (foot: "TailA")])"#;
    let normal = Quat::from_rotation_x(-20_f32.to_radians()) * Vec3::Y;
    let mut gltf = fixtures::puppet(0, [1.0; 3]);
    for node in gltf["nodes"].as_array_mut().unwrap() {
        if node["name"] == "Tail3" || node["name"] == "TailA" {
            node["translation"] = fixtures::json!([0.0, -0.45, if node["name"] == "Tail3" { -0.3 } else { 0.0 }]);
        }
    }
    let mut animator = modified(&model(&gltf), "stand", legs);
    stand(&mut animator, Vec3::ZERO, |point| (-point.z * normal.z / normal.y, normal));
    for (foot, height) in [("LeftFoot", 0.08), ("RightFoot", 0.08), ("TailA", 0.1)] {
        assert!((at(&animator, foot).dot(normal) - height).abs() < 2e-4, "{foot}");
        assert_near(carried(&animator, foot, Vec3::Y), normal, 1e-3);
    }
    assert!(degrees_between(carried(&animator, "Head", Vec3::Y), normal) < 1.5);
    assert_whole(&animator);
}

#[test]
fn feet_that_hang_from_the_root_go_with_their_legs() {
    let mut gltf = fixtures::puppet(0, [1.0; 3]);
    let nodes = gltf["nodes"].as_array_mut().unwrap();
    for (name, x) in [("LeftFoot", 0.1), ("RightFoot", -0.1)] {
        let foot = nodes.iter().position(|node| node["name"] == name).unwrap();
        nodes[foot - 1]["children"] = fixtures::json!([]);
        nodes[foot]["translation"] = fixtures::json!([x, 0.08, 0.0]);
        nodes[1]["children"].as_array_mut().unwrap().push(foot.into());
    }
    let mut animator = modified(&model(&gltf), "stand", FEET);
    stand(&mut animator, Vec3::ZERO, |point| (point.x, Vec3::Y));
    assert_near(at(&animator, "LeftFoot"), vec3(0.1, 0.18, 0.0), 1e-4);
    assert_near(at(&animator, "RightFoot"), vec3(-0.1, -0.02, 0.0), 1e-4);
    assert!((at(&animator, "LeftFoot").distance(at(&animator, "LeftLeg")) - 0.44).abs() < 1e-4);
}

#[test]
fn smoothing_is_the_same_at_any_rate() {
    let heights = [30, 240].map(|rate| {
        let mut animator = modified(&puppet(), "stand", FEET);
        stand(&mut animator, Vec3::ZERO, slope(0.0));
        find_ground(&mut animator, |_| (-0.2, Vec3::Y));
        for _ in 0..rate / 10 {
            animator.tick(1.0 / rate as f32);
        }
        at(&animator, "Hips").y
    });
    // A critically damped spring has (1 + x) / e^x of its way left, where x is 2 × 0.1 s / 0.08 s.
    let expected = 0.8 + 0.2 * 3.5 * (-2.5_f32).exp();
    assert!(heights.iter().all(|height| (height - expected).abs() < 1e-4), "{heights:?}");
}

#[test]
fn feet_that_are_added_twice_are_raised_once() {
    let mut animator = Animator::new(graph_of(&puppet(), "stand", &[(10, FEET), (11, FEET)]));
    stand(&mut animator, Vec3::ZERO, |_| (0.1, Vec3::Y));
    assert!((at(&animator, "LeftFoot").y - 0.18).abs() < 1e-4);
    let problems = animator.graph().problems.iter();
    assert_eq!(problems.filter(|problem| problem.message.contains("on the ground already")).count(), 1);
}
