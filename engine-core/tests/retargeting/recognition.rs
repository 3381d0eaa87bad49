//! Which joint is taken for which bone.

use engine_core::glam::{Quat, Vec3};
use engine_core::model::retarget::{Relation, Retargeter};
use engine_core::model::rig::{Bone, FoundBy, MAX_JOINTS, Rig, RigSettings, Side};
use engine_core::model::{Model, SkeletonJoint};
use fixtures::json;

use crate::conventions::{self, BIPED, CMU, Convention, DAZ, MIXAMO, QUATERNIUS, UNITY, UNREAL};
use crate::mannequin::{DWARF, Mannequin, Stance};
use crate::{load, node};

/// The bones that are found at another joint than they should be.
pub fn mistakes(mannequin: &Mannequin, rig: &Rig, counts: impl Fn(Bone) -> bool) -> Vec<Bone> {
    let wrong = mannequin.bones().filter(|(bone, node, ..)| counts(*bone) && rig.node(*bone) != Some(*node));
    wrong.map(|(bone, ..)| bone).collect()
}

#[test]
fn every_convention_is_recognised_by_its_names() {
    for convention in conventions::all() {
        let mannequin = Mannequin::new(&convention, 1).standing(Stance::A);
        let rig = Rig::of(&mannequin.model());
        assert_eq!(mistakes(&mannequin, &rig, |_| true), [], "{}", convention.title);
        for bone in Bone::arm(Side::Right).into_iter().chain(Bone::leg(Side::Left)) {
            assert_eq!(rig.found_by(bone), Some(FoundBy::Name), "{bone:?} of {}", convention.title);
        }
    }
}

#[test]
fn a_skeleton_with_no_names_is_recognised_by_its_shape() {
    let facings = [Quat::IDENTITY, Quat::from_rotation_y(2.5), Quat::from_rotation_x(90_f32.to_radians())];
    for convention in [MIXAMO, UNREAL, CMU, DAZ, BIPED, UNITY, QUATERNIUS] {
        for (seed, facing) in facings.into_iter().enumerate() {
            let (stance, build) = [(Stance::T, [1.0; 4]), (Stance::A, DWARF), (Stance::Astride, [1.0; 4])][seed];
            let named = Mannequin::new(&convention, seed as u64).standing(stance);
            let mannequin = Mannequin { has_names: false, facing, build, unit: 0.01, ..named };
            let rig = Rig::of(&mannequin.model());
            let title = format!("{} {seed}", convention.title);
            let is_limb = |bone: Bone| bone.is_required() && bone.side().is_some();
            assert_eq!(mistakes(&mannequin, &rig, is_limb), [], "{title}");
            assert_eq!(rig.found_by(Bone::Head), Some(FoundBy::Shape), "{title}");
            assert!(rig.forward().distance(facing * Vec3::Z) < 1e-3, "{title}: {}", rig.forward());
        }
    }
    let mixamo = Mannequin { has_names: false, ..Mannequin::new(&MIXAMO, 1) };
    assert_eq!(mistakes(&mixamo, &Rig::of(&mixamo.model()), |_| true), []);
}

#[test]
fn sides_that_are_named_the_wrong_way_round_are_put_right() {
    let mannequin = Mannequin::new(&Convention { sides: ["Right", "Left"], ..MIXAMO }, 1);
    assert_eq!(mistakes(&mannequin, &Rig::of(&mannequin.model()), |_| true), []);
}

#[test]
fn each_joint_on_one_side_has_its_partner_on_the_other() {
    for convention in conventions::all() {
        let mannequin = Mannequin::new(&convention, 2);
        let model = mannequin.model();
        let rig = Rig::of(&model);
        let rest = mannequin.pose(Stance::T);
        for (joint, own) in rest.iter().enumerate() {
            let other = rig.opposite(joint);
            let reflection = Vec3::from(rest[other].translation).reflect(Vec3::X);
            assert!(reflection.distance(own.translation.into()) < 1e-4, "{}", model.nodes[joint].name);
            assert_eq!(rig.opposite(other), joint);
        }
    }
}

#[test]
fn a_vrm_names_its_own_bones() {
    let mannequin = Mannequin { has_names: false, ..Mannequin::new(&MIXAMO, 1) };
    let thumb = mannequin.node(Bone::LeftIndex1);
    let tables = [
        json!({ "VRM": { "humanoid": { "humanBones": [{ "bone": "leftThumbProximal", "node": thumb }, { "node": 1 }] } } }),
        json!({ "VRMC_vrm": { "humanoid": { "humanBones": {
            "leftThumbMetacarpal": { "node": thumb }, "head": { "node": 9999 },
        } } } }),
    ];
    for table in tables {
        let mut file = mannequin.scene().gltf();
        file["extensions"] = table;
        let rig = Rig::of(&load("avatar.vrm", &file.to_string()));
        assert_eq!((rig.node(Bone::LeftThumb1), rig.found_by(Bone::LeftThumb1)), (Some(thumb), Some(FoundBy::File)));
        assert!(rig.is_humanoid());
    }
}

#[test]
fn settings_correct_a_bone_or_take_it_away() {
    let mut model = Mannequin::new(&UNREAL, 1).model();
    let mut settings = RigSettings::default();
    settings.set(Bone::Head, "neck_02");
    settings.set(Bone::LeftToes, "");
    let rig = Rig::with_settings(&model, &settings);
    assert_eq!(
        (rig.node(Bone::Head), rig.found_by(Bone::Head)),
        (Some(node(&model, "neck_02")), Some(FoundBy::Settings))
    );
    assert_eq!((rig.neck(), rig.node(Bone::LeftToes)), (&[node(&model, "neck_01")][..], None));

    let source = Mannequin::new(&MIXAMO, 2).leaping();
    for (joint, cause) in [
        ("", "the character lacks left hand"),
        ("paw", "no joint named \"paw\", which its settings give as the left hand"),
        ("spine_01", "its left lower arm \"lowerarm_l\" hangs from its left hand \"spine_01\""),
    ] {
        model.rig_settings.set(Bone::LeftHand, joint);
        let error = Relation::between(&source, &model).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn a_limb_that_lacks_a_joint_is_an_error_that_names_it() {
    let whole = Mannequin::new(&UNITY, 1).leaping();
    let mut maimed = Mannequin::new(&UNITY, 1);
    maimed.entries.retain(|entry| !entry.name.ends_with("LowerArm"));
    for entry in &mut maimed.entries {
        entry.parent = entry.parent.as_ref().map(|parent| parent.replace("LowerArm", "UpperArm"));
    }
    let error = Relation::between(&whole, &maimed.model()).unwrap_err();
    assert_eq!(error.to_string(), "the character lacks left lower arm, right lower arm");
    let error = Relation::between(&maimed.leaping(), &whole).unwrap_err();
    assert_eq!(error.missing_in_source, ["left lower arm", "right lower arm"]);
}

#[test]
fn a_skeleton_past_the_limit_is_refused() {
    let joint = |index: usize| SkeletonJoint {
        name: format!("link {index}"),
        parent: index.checked_sub(1),
        translation: Vec3::Y,
        rotation: Quat::IDENTITY,
        scale: Vec3::ONE,
        morph_count: 0,
    };
    let rope = Model::skeleton((0..=MAX_JOINTS).map(joint).collect()).unwrap();
    let error = Relation::between(&Mannequin::new(&UNITY, 1).leaping(), &rope).unwrap_err();
    assert!(error.to_string().contains("more than the 4096 joints"), "{error}");
    assert_eq!(Relation::between(&rope, &rope), Ok(Relation::SameRig));
}

#[test]
fn damaged_skeletons_and_settings_never_panic_or_give_bad_numbers() {
    let all = conventions::all();
    let sound = Mannequin::new(&MIXAMO, 1).leaping();
    for seed in 0..60 {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut model =
            Mannequin { has_names: seed % 4 > 0, ..Mannequin::new(&all[seed as usize % all.len()], seed) }.leaping();
        for _ in 0..random.usize(1..4) {
            let [first, second] = [(); 2].map(|()| random.usize(..model.nodes.len()));
            let name = model.nodes[second].name.clone();
            match random.u8(..5) {
                0 => model.nodes[first].translation = Vec3::ZERO,
                1 => model.nodes[first].scale = Vec3::splat([0.0, -1.0, 1e6][random.usize(..3)]),
                2 => model.nodes[first].given_name = name,
                _ => model.rig_settings.set(Bone::ALL[random.usize(..15)], &name),
            }
        }
        for (source, target) in [(&sound, &model), (&model, &sound)] {
            let Ok(retargeter) = Retargeter::new(source, target) else { continue };
            let clip = retargeter.clip(&source.clips[0]);
            assert!(
                clip.exact_channels().all(|channel| channel.values.iter().all(|value| value.is_finite())),
                "{seed}"
            );
        }
    }
}
