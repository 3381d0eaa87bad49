//! Two-bone IK. The puppet's arm is 0.3 m and 0.25 m long.

use glam::Quat;

use super::*;

const SHOULDER: Vec3 = vec3(-0.2, 1.45, 0.0);
const TO_TARGET: &str = r#"TwoBoneIk: (target: (parameter: "@81"), softness: 0)"#;

fn reach(animator: &mut Animator, target: Vec3) {
    assert!(animator.set_vector("target", target));
    animator.tick(STEP);
}

#[test]
fn the_hand_reaches_and_the_elbow_faces_the_pole_whatever_the_axes_and_the_scale() {
    let mut random = fastrand::Rng::with_seed(1);
    for model in puppets() {
        let ik = r#"TwoBoneIk: (target: (parameter: "@81"), pole: (parameter: "@82"), softness: 0)"#;
        let mut animator = modified(&model, "sway", ik);
        for _ in 0..500 {
            animator.tick(STEP);
            let shoulder = at(&animator, "RightArm");
            let aim = any_direction(&mut random);
            let side = any_direction(&mut random).cross(aim).normalize();
            let target = shoulder + aim * (0.07 + 0.47 * random.f32());
            animator.set_vector("pole", shoulder + side + aim * (random.f32() - 0.5));
            animator.set_vector("target", target);
            animator.tick(0.0);
            assert_near(at(&animator, "RightHand"), target, 1e-4);
            let elbow = (at(&animator, "RightForeArm") - shoulder).reject_from(aim);
            assert!(degrees_between(elbow, side) < 0.1, "{elbow} {side}");
            assert_whole(&animator);
        }
    }
}

#[test]
fn straight_elbows_bend_backwards_and_straight_knees_forwards() {
    for model in puppets() {
        let mut arm = modified(&model, "stand", TO_TARGET);
        reach(&mut arm, SHOULDER - Vec3::X * 0.4);
        assert!(at(&arm, "RightForeArm").z < -0.15);
        let mut leg = modified(&model, "stand", r#"TwoBoneIk: (limb: LeftLeg, target: (parameter: "@81"))"#);
        reach(&mut leg, vec3(0.1, 0.3, 0.0));
        assert_near(at(&leg, "LeftFoot"), vec3(0.1, 0.3, 0.0), 1e-4);
        assert!(at(&leg, "LeftLeg").z > 0.25);
    }
}

#[test]
fn a_target_that_leaves_the_reach_straightens_the_limb_with_no_snap() {
    let mut animator = modified(&puppet(), "stand", r#"TwoBoneIk: (target: (parameter: "@81"), softness: 0.1)"#);
    let direction = vec3(-0.6, 0.0, 0.8);
    let mut last: Option<Vec3> = None;
    for millimetres in 400..1500 {
        reach(&mut animator, SHOULDER + direction * millimetres as f32 * 1e-3);
        let hand = at(&animator, "RightHand") - SHOULDER;
        assert!(degrees_between(hand, direction) < 0.01 && hand.length() < 0.55);
        let elbow = at(&animator, "RightForeArm");
        // With no softness, the elbow would cover 17 mm in the last millimetre.
        assert!(last.is_none_or(|last| last.distance(elbow) < 0.002), "{millimetres}");
        last = Some(elbow);
    }
    assert!(at(&animator, "RightHand").distance(SHOULDER) > 0.549);
}

#[test]
fn no_target_or_pole_breaks_the_limb() {
    let spots = [SHOULDER, SHOULDER + Vec3::X * 0.55, SHOULDER - Vec3::X * 0.55, SHOULDER + Vec3::Y * 1e-6, Vec3::MAX];
    for model in puppets() {
        let ik = r#"TwoBoneIk: (target: (parameter: "@81"), pole: (parameter: "@82"), softness: 0)"#;
        let mut animator = modified(&model, "stand", ik);
        for target in spots {
            for pole in spots {
                animator.set_vector("pole", pole);
                reach(&mut animator, target);
                assert_whole(&animator);
            }
        }
        animator.set_vector("pole", Vec3::ZERO);
        reach(&mut animator, SHOULDER + Vec3::X * 0.5);
        assert_near(at(&animator, "RightHand"), SHOULDER + Vec3::X * 0.5, 1e-3);
    }
}

#[test]
fn a_weight_fades_and_at_zero_leaves_the_clip_untouched() {
    let model = puppet();
    let mut animator = modified(&model, "sway", r#"TwoBoneIk: (target: (parameter: "@81"), parameter: "@84")"#);
    let mut plain = Animator::new(graph_of(&model, "sway", &[]));
    reach(&mut animator, vec3(-0.2, 1.3, 0.3));
    animator.set("weight", 0.0);
    tick_for(&mut animator, 6);
    tick_for(&mut plain, 7);
    assert!(at(&animator, "RightHand").distance(vec3(-0.2, 1.3, 0.3)) > 0.1);
    assert!(at(&animator, "RightHand").distance(at(&plain, "RightHand")) > 0.1);
    tick_for(&mut animator, 7);
    tick_for(&mut plain, 7);
    assert_eq!(animator.joints(), plain.joints());
}

#[test]
fn a_curve_of_the_clip_weighs_it() {
    let model = puppet();
    let timeline = r#"Timeline: (clip: "@90#clip/stand", curves: [(name: "grip", keys: [(time: 0, value: 0)])])"#;
    let ik = r#"TwoBoneIk: (target: (parameter: "@81"), curve: "grip")"#;
    for (clip, hand) in [("stand", vec3(-0.75, 1.45, 0.0)), ("lift", vec3(-0.2, 1.3, 0.3))] {
        let mut animator = Animator::new(graph_of(&model, clip, &[(10, ik), (11, timeline)]));
        reach(&mut animator, vec3(-0.2, 1.3, 0.3));
        assert_near(at(&animator, "RightHand"), hand, 1e-4);
    }
}

#[test]
fn a_target_in_the_world_holds_the_hand_as_the_character_moves() {
    let ik = r#"TwoBoneIk: (target: (parameter: "@83"), end_rotation: Target, angles: (0, 90, 0))"#;
    for model in puppets() {
        let mut animator = modified(&model, "sway", ik);
        let spot = vec3(9.7, 2.8, 5.4);
        animator.set_vector("spot", spot);
        for tick in 0..20 {
            let turn = Quat::from_rotation_y(tick as f32 * 0.02);
            let place = Affine3A::from_scale_rotation_translation(Vec3::splat(2.0), turn, vec3(10.0, 0.0, 5.0));
            animator.set_place(place);
            animator.tick(STEP);
            assert_near(in_world(&animator, "RightHand"), spot, 1e-4);
            assert_near(turn * carried(&animator, "RightHand", Vec3::NEG_X), Vec3::Z, 1e-4);
        }
    }
}

#[test]
fn the_left_hand_holds_the_weapon_that_the_right_hand_has_moved() {
    let right = r#"order: "M", TwoBoneIk: (target: (parameter: "@81"), end_rotation: Clip)"#;
    let left = r#"order: "N", TwoBoneIk: (
        limb: Joints(upper: "LeftArm", lower: "LeftForeArm", end: "LeftHand"),
        target: (joint: "RightWeapon", offset: (0, 0.05, 0)), end_rotation: Target)"#;
    for model in puppets() {
        let mut animator = Animator::new(graph_of(&model, "stand", &[(11, left), (10, right)]));
        reach(&mut animator, vec3(0.0, 1.3, 0.3));
        assert_near(at(&animator, "RightWeapon"), vec3(-0.05, 1.3, 0.3), 1e-4);
        let [hand, weapon] = ["LeftHand", "RightWeapon"].map(|name| animator.joints()[node(&animator, name)]);
        let grip = weapon.translation + weapon.matrix3.y_axis.normalize() * 0.05;
        assert_near(hand.translation.into(), grip.into(), 1e-4);
        assert!(hand.matrix3.abs_diff_eq(weapon.matrix3, 1e-4 * weapon.matrix3.x_axis.length()));
    }
}

#[test]
fn it_reaches_under_an_armature_that_is_stretched() {
    let mut gltf = fixtures::puppet(1, [1.0; 3]);
    gltf["nodes"][0]["scale"] = fixtures::json!([1.5, 1.0, 0.7]);
    let mut animator = modified(&model(&gltf), "stand", TO_TARGET);
    reach(&mut animator, vec3(-0.5, 1.2, 0.2));
    assert_near(at(&animator, "RightHand"), vec3(-0.5, 1.2, 0.2), 1e-4);
}
