//! The leap, from one humanoid to another. It never touches the floor, so the result is known exactly.

use engine_core::glam::{Affine3A, Quat, Vec3};
use engine_core::model::retarget::{Relation, Retargeter};
use engine_core::model::rig::{Bone, Side};
use engine_core::model::{Clip, Model};

use crate::conventions::{self, CMU, DAZ, KAYKIT, MIXAMO, QUATERNIUS, RIGIFY, UNITY, UNREAL};
use crate::mannequin::{DWARF, Mannequin, Part, Stance};
use crate::{Moment, node, retargeted};

const TIMES: [f32; 4] = [0.0, 0.35, 0.6, 1.0];

fn rotation(placed: &Affine3A) -> Quat {
    placed.to_scale_rotation_translation().1.normalize()
}

/// In degrees: how far any limb is from pointing as it should, and how far the hips, the head, a hand or a foot is turned wrongly.
fn worst_angles(target: &Mannequin, model: &Model, clip: &Clip) -> [f32; 2] {
    let mut worst = [0.0_f32; 2];
    for time in TIMES {
        let found = Moment::of(model, clip, time).placed;
        let wanted = target.pose(Stance::Leap(time));
        for limb in Side::BOTH.into_iter().flat_map(|side| [Bone::arm(side), Bone::leg(side)]) {
            for &[from, to] in limb.map(|bone| target.node(bone)).array_windows() {
                let [own, other] = [&found, &wanted].map(|pose| pose[to].translation - pose[from].translation);
                assert!((own.length() / other.length() - 1.0).abs() < 1e-3, "a bone has changed its length");
                worst[0] = worst[0].max(own.angle_between(other).to_degrees());
            }
        }
        let is_end = |part| matches!(part, Part::Hips | Part::Head | Part::Hand | Part::Foot);
        for (_, joint, ..) in target.bones().filter(|(bone, _, part, _)| bone.is_required() && is_end(*part)) {
            worst[1] = worst[1].max(rotation(&found[joint]).angle_between(rotation(&wanted[joint])).to_degrees());
        }
    }
    worst
}

#[track_caller]
fn assert_follows(source: &Model, target: &Mannequin, title: &str) {
    let model = target.model();
    let worst = worst_angles(target, &model, &retargeted(source, &model));
    assert!(worst[0] < 0.2 && worst[1] < 0.5, "{title}: {worst:?}");
}

#[test]
fn every_convention_plays_on_every_other() {
    let all = conventions::all();
    let dwarf =
        |convention| Mannequin { build: DWARF, unit: 0.01, ..Mannequin::new(convention, 2).standing(Stance::A) };
    let targets: Vec<_> = all.iter().map(dwarf).map(|target| (target.model(), target)).collect();
    for from in &all {
        let source = Mannequin::new(from, 1).leaping();
        for (to, (model, target)) in all.iter().zip(&targets) {
            let worst = worst_angles(target, model, &retargeted(&source, model));
            assert!(worst[0] < 0.2 && worst[1] < 0.5, "{} on {}: {worst:?}", from.title, to.title);
        }
    }
}

#[test]
fn rest_poses_and_facings_make_no_difference() {
    let about = Quat::from_rotation_y(180_f32.to_radians());
    let on_its_face = Quat::from_rotation_x(90_f32.to_radians());
    let astride = Mannequin::new(&CMU, 1).standing(Stance::Astride).leaping();
    assert_follows(&astride, &Mannequin { facing: about, ..Mannequin::new(&MIXAMO, 2) }, "astride");
    let nameless =
        Mannequin { has_names: false, facing: on_its_face, ..Mannequin::new(&MIXAMO, 3).standing(Stance::A) };
    assert_follows(&nameless.leaping(), &Mannequin::new(&UNREAL, 4), "from Z up");
    assert_follows(&astride, &nameless, "to Z up");
    let caught = Mannequin { rest: Stance::Leap(0.3), ..Mannequin::new(&UNREAL, 5) };
    assert_follows(&caught.leaping(), &Mannequin::new(&DAZ, 6), "from a rest pose in motion");
    assert_follows(&astride, &caught, "to a rest pose in motion");
}

#[test]
fn limbs_follow_a_file_with_no_mesh_that_rests_in_its_first_frame() {
    let source = Mannequin { rest: Stance::Leap(0.0), bind: None, ..Mannequin::new(&MIXAMO, 1) }.leaping();
    let target = Mannequin::new(&UNREAL, 2);
    let model = target.model();
    let [limbs, _] = worst_angles(&target, &model, &retargeted(&source, &model));
    assert!(limbs < 10.0, "{limbs}");
}

#[test]
fn the_same_names_are_one_rig_only_with_the_same_build_and_axes() {
    let source = Mannequin::new(&MIXAMO, 1).leaping();
    let twin = || Mannequin::new(&MIXAMO, 1);
    let cases = [
        (twin(), Relation::SameRig),
        (twin().standing(Stance::A), Relation::SameRig),
        (Mannequin { unit: 0.01, ..twin() }, Relation::SameRig),
        (Mannequin { axes: 2, ..twin() }, Relation::Humanoid),
        (Mannequin { build: [1.0, 1.0, 1.15, 1.15], ..twin() }, Relation::Humanoid),
    ];
    for (number, (target, relation)) in cases.into_iter().enumerate() {
        assert_eq!(Relation::between(&source, &target.model()), Ok(relation), "{number}");
        assert_follows(&source, &target, &number.to_string());
    }
}

#[test]
fn travel_is_scaled_by_the_legs_and_goes_to_the_root() {
    let target = Mannequin { build: DWARF, ..Mannequin::new(&KAYKIT, 2) };
    let model = target.model();
    for convention in [UNREAL, MIXAMO] {
        let giver = Mannequin::new(&convention, 1);
        let source = giver.leaping();
        let scale = target.leg_length() / giver.leg_length();
        assert!((Retargeter::new(&source, &model).unwrap().scale() - scale).abs() < 1e-4);
        let clip = retargeted(&source, &model);
        let [start, end] = [0.0, 1.0].map(|time| Moment::of(&model, &clip, time));
        let travel = end.position("root") - start.position("root");
        assert!(travel.distance(Vec3::Z * 2.0 * scale) < 0.03, "{}: {travel}", convention.title);
        let pelvis = start.position("upperleg.l").midpoint(start.position("upperleg.r"));
        assert!((pelvis.y - 0.08 - target.leg_length() - scale).abs() < 0.01, "{}: {pelvis}", convention.title);
    }
}

#[test]
fn joints_outside_the_body_s_tree_go_with_it() {
    let source = Mannequin::new(&UNITY, 1).leaping();
    let cases = [
        (UNREAL, "ik_foot_l", "foot_l"),
        (RIGIFY, "ORG-spine.003", "DEF-spine.003"),
        (RIGIFY, "hand_ik.R", "DEF-hand.R"),
    ];
    for (convention, copy, joint) in cases {
        let model = Mannequin::new(&convention, 2).model();
        let moment = Moment::of(&model, &retargeted(&source, &model), 0.5);
        assert!(moment.position(copy).distance(moment.position(joint)) < 1e-4, "{copy}");
    }
    let target = Mannequin::new(&QUATERNIUS, 2);
    let model = target.model();
    let moment = Moment::of(&model, &retargeted(&source, &model), 0.5);
    assert!(
        moment.position("Foot.L").distance(target.pose(Stance::Leap(0.5))[node(&model, "Foot.L")].translation.into())
            < 0.01
    );
}

#[test]
fn a_twist_joint_takes_its_share_of_the_hand_s_twist() {
    let giver = Mannequin::new(&UNITY, 1);
    let mut scene = giver.scene();
    let hand = giver.node(Bone::LeftHand);
    let mut twisted = scene.rest.clone();
    let to_wrist = Affine3A::from_translation(twisted[hand].translation.into());
    twisted[hand] = to_wrist * Affine3A::from_rotation_x(1.0) * to_wrist.inverse() * twisted[hand];
    scene.keys = vec![twisted; 2];
    let source = scene.model();
    for (convention, twist, forearm) in
        [(UNREAL, "lowerarm_twist_01_l", "lowerarm_l"), (DAZ, "lForearmTwist", "lForearmBend")]
    {
        let model = Mannequin::new(&convention, 2).model();
        let moment = Moment::of(&model, &retargeted(&source, &model), 0.5);
        let turn = |name| (moment.rotation(name) * Moment::at_rest(&model).rotation(name).inverse()).to_scaled_axis();
        let is_turned_by =
            |name, angle: f32| Quat::from_scaled_axis(turn(name)).angle_between(Quat::from_rotation_x(angle)) < 0.01;
        assert!(is_turned_by(twist, 0.5) && is_turned_by(forearm, 0.0), "{twist}: {}", turn(twist));
    }
}

#[test]
fn a_bend_is_spread_over_a_spine_of_more_joints() {
    let giver = Mannequin::new(&KAYKIT, 1);
    let mut scene = giver.scene();
    let mut bent = scene.rest.clone();
    let chest = scene.names.iter().position(|name| name == "chest").unwrap();
    bent[chest] = Affine3A { translation: bent[chest].translation, ..Affine3A::from_rotation_x(0.8) * bent[chest] };
    scene.keys = vec![bent; 2];
    let model = Mannequin::new(&UNREAL, 2).model();
    let moment = Moment::of(&model, &retargeted(&scene.model(), &model), 0.0);
    let bend = |name| moment.rotation(name).angle_between(Moment::at_rest(&model).rotation(name));
    let bends = ["spine_01", "spine_03", "spine_05"].map(bend);
    assert!(bends[0] < 0.01 && (0.2..0.6).contains(&bends[1]) && (bends[2] - 0.8).abs() < 0.01, "{bends:?}");
}

#[test]
fn both_are_shown_in_one_t_pose() {
    let source = Mannequin::new(&CMU, 1).standing(Stance::Astride).leaping();
    let target = Mannequin::new(&RIGIFY, 2).standing(Stance::A);
    let model = target.model();
    let [_, pose] = Retargeter::new(&source, &model).unwrap().t_poses();
    let found = model.model_from_nodes(&pose);
    let wanted = target.pose(Stance::T);
    for (bone, joint, ..) in target.bones().filter(|(bone, ..)| bone.is_required()) {
        assert!(found[joint].translation.distance(wanted[joint].translation) < 1e-3, "{bone:?}");
    }
}
