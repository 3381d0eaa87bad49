//! A mirrored clip is the reflection of its original, whatever the rig's axes.

use engine_core::model::{ClipCut, ClipEdit, Model, ModelSettings};
use fixtures::json;
use glam::{Quat, Vec3};

use super::{as_gltf, assert_near, copy, edited, flailing, load, node, positions, scrambled, try_load};

fn mirrored() -> ClipEdit {
    ClipEdit { mirror: true, ..copy() }
}

/// Each node of the last clip must be at the reflection of its partner in the first, `delay` seconds later.
#[track_caller]
fn assert_reflects(model: &Model, delay: f32) {
    for time in [0.0, 0.21, 0.5] {
        let original = positions(model, &model.clips[0], time + delay);
        let mirrored = positions(model, model.clips.last().unwrap(), time);
        for (own, found) in model.nodes.iter().zip(mirrored) {
            let other = own.name.replace("Left", "?").replace("Right", "Left").replace('?', "Right");
            assert_near(found, original[node(model, &other)].reflect(Vec3::X), 2e-4);
        }
    }
}

#[test]
fn every_joint_lands_on_the_reflection_of_its_partner() {
    assert_reflects(&edited(&flailing(), vec![mirrored()]), 0.0);
    assert_reflects(&edited(&as_gltf(&load(&flailing()), scrambled, None).to_string(), vec![mirrored()]), 0.0);
}

#[test]
fn a_rig_that_rests_in_the_middle_of_its_motion_mirrors_too() {
    let angles = |joint: &str, time: f32| {
        if joint == "Hips" { [12.0 * (time * 6.0).cos(), 0.0, 4.0] } else { fixtures::walking(joint, time) }
    };
    let walk = load(&fixtures::capture(1.0, |time| [3.0, 88.0, 120.0 * time], angles));
    // As Maya mirrors joints: those on the right have all their axes reversed, in effect.
    let axes = |index: usize| {
        let is_right = walk.nodes[index].name.starts_with("Right");
        Quat::from_rotation_x(if is_right { std::f32::consts::PI } else { 0.0 })
            * Quat::from_rotation_z(90_f32.to_radians())
    };
    for gltf in [as_gltf(&walk, |_| Quat::IDENTITY, Some(0.1)), as_gltf(&walk, axes, Some(0.1))] {
        assert_reflects(&edited(&gltf.to_string(), vec![mirrored()]), 0.0);
    }
}

#[test]
fn far_nodes_that_are_named_for_sides_do_not_hide_a_lopsided_rest_pose() {
    let mut gltf = as_gltf(&load(&fixtures::walk_capture(1.2)), |_| Quat::IDENTITY, Some(0.1));
    for (name, x) in [("Producer Left", 100.0), ("Producer Right", -100.0)] {
        let nodes = gltf["nodes"].as_array_mut().unwrap();
        nodes.push(json!({ "name": name, "translation": [x, 0.0, 0.0] }));
        let index = nodes.len() - 1;
        gltf["scenes"][0]["nodes"].as_array_mut().unwrap().push(index.into());
    }
    assert_reflects(&edited(&gltf.to_string(), vec![mirrored()]), 0.0);
}

#[test]
fn mirroring_twice_gives_the_original_and_a_cut_can_be_mirrored() {
    let gltf = as_gltf(&load(&flailing()), scrambled, None).to_string();
    let model = edited(&gltf, vec![mirrored(), ClipEdit { mirror: true, ..ClipEdit::of("Copy") }]);
    for (twice, original) in
        positions(&model, &model.clips[1], 0.4).into_iter().zip(positions(&model, &model.clips[0], 0.4))
    {
        assert_near(twice, original, 1e-4);
    }
    let cuts = vec![ClipCut { clip: "Motion".into(), name: "End".into(), start: 0.4, end: 0.0 }];
    let clip_edits = vec![ClipEdit { mirror: true, ..ClipEdit::of("End") }];
    assert_reflects(
        &try_load("a.gltf", gltf, ModelSettings { cuts, clip_edits, ..ModelSettings::default() }).unwrap(),
        0.4,
    );
}

#[test]
fn morphs_change_sides_by_their_names() {
    let names = ["Blink_L", "eyeWideRight", "Smile", "Blink_R", "eyeWideLeft", "Lips", "LBrow", "RBrow"];
    let floats = [0.0_f32, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8];
    let bytes: Vec<u8> = floats.iter().flat_map(|float| float.to_le_bytes()).collect();
    let accessor = |offset: usize, count: usize, kind: &str| json!({ "bufferView": 0, "byteOffset": offset, "componentType": 5126, "type": kind, "count": count });
    let primitive = json!({ "attributes": { "POSITION": 2 }, "targets": vec![json!({ "POSITION": 2 }); 8] });
    let gltf = json!({
        "asset": { "version": "2.0" },
        "scenes": [{ "nodes": [0] }],
        "nodes": [{ "name": "Face", "mesh": 0 }],
        "meshes": [{ "primitives": [primitive], "extras": { "targetNames": names } }],
        "buffers": [{ "byteLength": bytes.len(), "uri": fixtures::data_uri(&bytes) }],
        "bufferViews": [{ "buffer": 0, "byteLength": bytes.len() }],
        "accessors": [accessor(0, 1, "SCALAR"), accessor(4, 8, "SCALAR"), accessor(0, 3, "VEC3")],
        "animations": [{
            "name": "Motion",
            "samplers": [{ "input": 0, "output": 1 }],
            "channels": [{ "sampler": 0, "target": { "node": 0, "path": "weights" } }],
        }],
    });
    let model = edited(&gltf.to_string(), vec![mirrored()]);
    let mut pose = model.rest_pose();
    model.clips[1].apply(0.0, &mut pose);
    assert_eq!(pose.morph_weights(0), [0.4, 0.5, 0.3, 0.1, 0.2, 0.6, 0.8, 0.7]);
}

#[test]
fn a_creature_that_is_no_humanoid_mirrors_by_its_shape() {
    let leg = |name: &str, x: f32, z: f32| {
        format!(
            "JOINT {name}\n{{\nOFFSET {x} 0 {z}\nCHANNELS 2 Xrotation Zrotation\nEnd Site\n{{\nOFFSET {x} -0.6 0\n}}\n}}\n"
        )
    };
    let legs = [leg("a", 0.2, 0.5), leg("b", -0.2, -0.3), leg("c", -0.2, 0.5), leg("d", 0.2, -0.3)].concat();
    let text = format!(
        "HIERARCHY\nROOT body\n{{\nOFFSET 0 0.6 0\n{legs}}}\nMOTION\nFrames: 1\nFrame Time: 1\n10 20 30 -5 0 15 -25 8\n"
    );
    let model = edited(&text, vec![mirrored()]);
    let [original, mirrored] = [0, 1].map(|clip| positions(&model, &model.clips[clip], 0.0));
    for [own, other] in [["a_End", "c_End"], ["c_End", "a_End"], ["b_End", "d_End"]] {
        assert_near(mirrored[node(&model, own)], original[node(&model, other)].reflect(Vec3::X), 1e-5);
    }
}
