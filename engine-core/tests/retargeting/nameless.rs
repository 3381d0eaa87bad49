//! Rigs whose names tell nothing, or mislead.

use engine_core::glam::{Quat, Vec3, vec3};
use engine_core::model::Model;
use engine_core::model::rig::{Bone, Rig};

use crate::conventions::{BIPED, Convention, MIXAMO, UNITY};
use crate::mannequin::Mannequin;
use crate::recognition::mistakes;
use crate::scene::{Scene, accessor, floats};
use crate::{Moment, load, retargeted};

const TRUNK: &str = "Hips@!hips > Spine@waist > Chest@chest > Neck@!neck > Head@!head";
const ARMS: &str = "Chest > ~Collar@!collar > ~UpperArm@!shoulder > ~ForeArm@!elbow > ~Hand@!wrist";
const LEGS: &str = "Hips > ~Thigh@!thigh > ~Shin@!knee > ~Foot@!ankle";

fn made_of(parts: &[&str]) -> Mannequin {
    Mannequin::new(&Convention { title: "", sides: ["Left", "Right"], joints: parts.join(" | ").leak() }, 1)
}

fn nameless(mannequin: Mannequin) -> Mannequin {
    Mannequin { has_names: false, ..mannequin }
}

/// Skins a small ball to each of these nodes, at an offset from it.
fn with_flesh(scene: &Scene, balls: &[(usize, Vec3)]) -> Model {
    let mut positions = Vec::new();
    let mut joints = Vec::new();
    for (node, offset) in balls {
        let center = Vec3::from(scene.rest[*node].translation) + *offset;
        for direction in Vec3::AXES.into_iter().flat_map(|axis| [axis, -axis]) {
            positions.extend((center + 0.04 * direction).to_array());
            joints.extend([*node as u8 - 1, 0, 0, 0]);
        }
    }
    let count = positions.len() / 3;
    let mut file = scene.gltf();
    file["meshes"][0]["primitives"][0]["attributes"] = fixtures::json!({
        "POSITION": floats(&mut file, &positions, "VEC3", count),
        "JOINTS_0": accessor(&mut file, &joints, 5121, "VEC4", count),
        "WEIGHTS_0": floats(&mut file, &[1.0, 0.0, 0.0, 0.0].repeat(count), "VEC4", count),
    });
    load("rig.gltf", &file.to_string())
}

#[test]
fn a_joint_that_leads_to_a_limb_is_not_taken_for_it() {
    let legs = [
        "Hips > ~HipJoint@hips > ~Hip@!thigh > ~Knee@!knee > ~Ankle@!ankle",
        "Hips > ~Thigh@hips > ~Femur1@!thigh > ~Knee@!knee > ~Ankle@!ankle",
        "Hips > hip.~@hips > leg.~@!thigh > leg2.~@!knee > foot.~@!ankle > toe.~@!ball",
        "Hips > Hip_~@!thigh > HipPart1_~@lap > Knee_~@!knee > Ankle_~@!ankle",
    ];
    let arms = [
        "Chest > shoulder.~@!collar > arm_stretch.~@!shoulder > forearm_stretch.~@!elbow > hand.~@!wrist",
        "Chest > shoulder.~@!collar > arm.~@!shoulder > arm2.~@!elbow > hand.~@!wrist",
        "Chest > shoulder.~@!collar > bicep.~@!shoulder > forearm.~@!elbow > hand.~@!wrist",
        "Chest > Scapula_~@!collar > Shoulder_~@!shoulder > Shoulder2_~@biceps > Elbow_~@!elbow > Wrist_~@!wrist",
    ];
    let rigs = legs.map(|legs| [TRUNK, ARMS, legs]).into_iter().chain(arms.map(|arms| [TRUNK, arms, LEGS]));
    for parts in rigs {
        let mannequin = made_of(&parts);
        assert_eq!(mistakes(&mannequin, &Rig::of(&mannequin.model()), |_| true), [], "{parts:?}");
    }
}

#[test]
fn thighs_that_start_in_one_place_are_a_problem() {
    let model = made_of(&[TRUNK, ARMS, "Hips > ~Thigh@hips > ~Shin@knee > ~Foot@ankle"]).model();
    let cause = "its left upper leg \"LeftThigh\" is in the same place as the right one, \"RightThigh\"";
    assert_eq!(Rig::of(&model).problems(), [cause]);
}

#[test]
fn nameless_hierarchies_of_every_kind_are_read() {
    let twisted_arms = "Chest > ~Collar@!collar > ~A@!shoulder > ~B@biceps > ~C@!elbow > ~D@forearm > ~E@!wrist";
    let twisted_legs = "Hips > ~F@!thigh > ~G@lap > ~H@!knee > ~I@shin > ~J@!ankle > ~K@!ball";
    let rigs = [
        Mannequin::new(&BIPED, 1),
        made_of(&[TRUNK, twisted_arms, twisted_legs]),
        made_of(&[TRUNK, ARMS, LEGS, "~ForeArm > ~Twist1@forearm > ~Twist2@cuff"]),
        made_of(&[TRUNK, ARMS, "~Thigh@!thigh > ~Shin@!knee > ~Foot@!ankle"]),
        made_of(&[TRUNK, "~A@!shoulder > ~B@!elbow > ~C@!wrist", "~Thigh@!thigh > ~Shin@!knee > ~Foot@!ankle"]),
    ];
    for (number, mannequin) in rigs.into_iter().map(nameless).enumerate() {
        assert_eq!(mistakes(&mannequin, &Rig::of(&mannequin.leaping()), Bone::is_required), [], "{number}");
    }
}

#[test]
fn a_collarbone_as_long_as_the_upper_arm_is_still_a_collarbone() {
    for convention in [MIXAMO, UNITY] {
        let mannequin = Mannequin { build: [1.0, 0.42, 1.0, 1.0], ..nameless(Mannequin::new(&convention, 1)) };
        let rig = Rig::of(&mannequin.model());
        assert_eq!(mistakes(&mannequin, &rig, Bone::is_required), [], "{}", convention.title);
    }
}

#[test]
fn with_no_toes_the_feet_or_the_knees_tell_the_facing() {
    for facing in [Quat::IDENTITY, Quat::from_rotation_y(180_f32.to_radians())] {
        let mannequin = Mannequin { facing, ..nameless(made_of(&[TRUNK, ARMS, LEGS])) };
        let shoes =
            [Bone::LeftFoot, Bone::RightFoot].map(|foot| (mannequin.node(foot), facing * vec3(0.0, -0.04, 0.05)));
        let walking = Mannequin { facing, bind: None, ..nameless(made_of(&[TRUNK, ARMS, LEGS])) };
        for model in [with_flesh(&mannequin.scene(), &shoes), walking.leaping()] {
            assert_eq!(mistakes(&mannequin, &Rig::of(&model), Bone::is_required), [], "{facing}");
        }
    }
}

#[test]
fn skin_above_the_hips_goes_with_them() {
    let source = Mannequin::new(&MIXAMO, 2).leaping();
    let mannequin =
        made_of(&["Pelvis@hips > Spine@waist > Chest@chest > Head@head", ARMS, &LEGS.replace("Hips", "Chest")]);
    // The pelvis is near enough to be passed over in the one, and far enough to pass for a root in the other.
    for hips in ["Spine", "Chest"] {
        let mut model = with_flesh(&mannequin.scene(), &[(1, Vec3::ZERO), (2, Vec3::ZERO)]);
        model.rig_settings.set(Bone::Hips, hips);
        let clip = retargeted(&source, &model);
        let at_rest = Moment::at_rest(&model);
        let moment = Moment::of(&model, &clip, 0.7);
        assert!(moment.position(hips).distance(at_rest.position(hips)) > 1.0);
        let from_hips =
            |moment: &Moment| moment.rotation(hips).inverse() * (moment.position("Pelvis") - moment.position(hips));
        assert!(from_hips(&moment).distance(from_hips(&at_rest)) < 1e-3, "{hips}");
    }
}

#[test]
fn an_animal_with_a_tail_is_no_humanoid_in_mid_stride() {
    let mannequin = made_of(&[TRUNK, ARMS, LEGS, "Hips > Tail@buttock", "~Hand > ~Hand_End@index1"]);
    let mut scene = Scene { bind: None, ..mannequin.scene() };
    let hips = Vec3::from(scene.rest[1].translation);
    for (name, joint) in scene.names.iter().zip(&mut scene.rest).skip(1) {
        let point = Vec3::from(joint.translation);
        if point.y > hips.y {
            // The trunk is level, and the arms hang from it, the left one ahead.
            let drop = (point.x.abs() - 0.17).max(0.0);
            let stride = if name.starts_with("Left") { 0.3 * drop } else { 0.0 };
            joint.translation = vec3(point.x.clamp(-0.17, 0.17), hips.y - drop, point.y - hips.y + stride).into();
        }
        if name.ends_with("End") {
            joint.translation.x *= -0.5;
        }
    }
    let model = scene.model();
    let rig = Rig::of(&model);
    assert!(!rig.is_humanoid());
    let on_left = rig.chains().iter().filter(|chain| chain.name.starts_with("left"));
    let starts: Vec<_> = on_left.map(|chain| &model.nodes[chain.nodes[0]].name).collect();
    assert_eq!(starts, ["LeftCollar", "LeftThigh"]);
}
