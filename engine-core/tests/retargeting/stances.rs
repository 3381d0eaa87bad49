//! Files whose nodes were not saved as the character stands: in a frame of a clip, or with other units than its clips.

use std::f32::consts::{FRAC_PI_2, PI};

use engine_core::glam::{Affine3A, Mat4, Quat, Vec3, vec3};
use engine_core::model::Model;
use fixtures::{Value, json};

use crate::conventions::{MIXAMO, UNREAL};
use crate::mannequin::{DWARF, Mannequin, Stance};
use crate::scene::{KEYS, Scene, floats};
use crate::{Moment, load, retargeted};

fn leap(mannequin: &Mannequin) -> Scene {
    let keys = (0..KEYS).map(|key| mannequin.pose(Stance::Leap(key as f32 / (KEYS - 1) as f32))).collect();
    Scene { keys, ..mannequin.scene() }
}

/// With its nodes in mid-leap, and all but the armature moved by `step`.
fn saved(mannequin: &Mannequin, step: Affine3A) -> Scene {
    let mut rest = mannequin.pose(Stance::Leap(0.3));
    for joint in &mut rest[1..] {
        *joint = step * *joint;
    }
    Scene { rest, ..leap(mannequin) }
}

fn model_of(file: &Value) -> Model {
    load("rig.gltf", &file.to_string())
}

/// `odd` must give and take clips as the mannequin's plain file does.
#[track_caller]
fn assert_is_as_plain(odd: &Model, mannequin: &Mannequin, other: &Mannequin, title: &str) {
    let plain = mannequin.leaping();
    let partner = other.leaping();
    let cases = [
        ("source", other, [(odd, &partner), (&plain, &partner)]),
        ("target", mannequin, [(&partner, odd), (&partner, &plain)]),
    ];
    for (role, target, pairs) in cases {
        let [found, wanted] = pairs.map(|(from, to)| Moment::of(to, &retargeted(from, to), 0.8).placed);
        for (bone, joint, ..) in target.bones().filter(|(bone, ..)| bone.is_required()) {
            let miss = found[joint].translation.distance(wanted[joint].translation);
            assert!(miss < 2e-3, "{title}, as the {role}: {bone:?} is {miss} m off");
        }
    }
}

fn dwarf() -> Mannequin {
    Mannequin { build: DWARF, ..Mannequin::new(&UNREAL, 2) }
}

#[test]
fn the_frame_that_a_skinned_file_was_saved_in_makes_no_difference() {
    let steps = [
        ("lying", Affine3A::from_rotation_translation(Quat::from_rotation_x(-FRAC_PI_2), vec3(0.0, -0.4, 2.0))),
        ("turned away", Affine3A::from_rotation_translation(Quat::from_rotation_y(PI), vec3(3.0, -1.1, 1.0))),
        ("upside down", Affine3A::from_rotation_translation(Quat::from_rotation_z(3.0), vec3(0.0, 3.0, 0.0))),
    ];
    for mannequin in [Mannequin { unit: 0.01, ..Mannequin::new(&MIXAMO, 1) }, Mannequin::new(&UNREAL, 3)] {
        for (title, step) in steps {
            assert_is_as_plain(&saved(&mannequin, step).model(), &mannequin, &dwarf(), title);
        }
    }
}

#[test]
fn skins_that_each_have_some_of_the_joints_give_one_pose() {
    let mannequin = Mannequin::new(&MIXAMO, 1);
    let scene = saved(&mannequin, Affine3A::from_rotation_y(2.0));
    let bind = mannequin.pose(Stance::T);
    let mut file = scene.gltf();
    let is_leg = |joint: &usize| ["Leg", "Foot", "Toe"].iter().any(|word| scene.names[*joint].contains(word));
    let (mut legs, rest): (Vec<_>, Vec<_>) = (1..bind.len()).partition(is_leg);
    legs.push(1);
    let mut skins = Vec::new();
    for (joints, space) in [(rest, Affine3A::IDENTITY), (legs, Affine3A::from_translation(Vec3::X))] {
        let inverse = |joint: &usize| Mat4::from(bind[*joint].inverse() * space).to_cols_array();
        let inverses: Vec<_> = joints.iter().flat_map(inverse).collect();
        let matrices = floats(&mut file, &inverses, "MAT4", joints.len());
        skins.push(json!({ "joints": joints, "inverseBindMatrices": matrices }));
    }
    file["skins"] = skins.into();
    assert_is_as_plain(&model_of(&file), &mannequin, &dwarf(), "two skins");
}

#[test]
fn an_armature_counts_as_its_clips_hold_it() {
    let mannequin = Mannequin { unit: 0.01, ..Mannequin::new(&MIXAMO, 1) };
    let scene = leap(&mannequin);

    let mut large = scene.gltf();
    large["nodes"][0]["scale"] = json!([1.0, 1.0, 1.0]);
    let input = floats(&mut large, &[0.0], "SCALAR", 1);
    let output = floats(&mut large, &[0.01; 3], "VEC3", 1);
    let samplers = large["animations"][0]["samplers"].as_array_mut().unwrap();
    let channel = json!({ "sampler": samplers.len(), "target": { "node": 0, "path": "scale" } });
    samplers.push(json!({ "input": input, "output": output }));
    large["animations"][0]["channels"].as_array_mut().unwrap().push(channel);

    let mut lying = scene.gltf();
    lying["nodes"][0]["rotation"] =
        json!(Quat::from_rotation_x(FRAC_PI_2) * scene.rest[0].to_scale_rotation_translation().1);

    for (title, file) in [("scale", large), ("rotation", lying)] {
        assert_is_as_plain(&model_of(&file), &mannequin, &dwarf(), title);
        assert_is_as_plain(&model_of(&file), &mannequin, &mannequin, &format!("{title} on the same rig"));
    }
}
