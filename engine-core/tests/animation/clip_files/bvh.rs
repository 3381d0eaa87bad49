//! What BVH files mean, as their many writers write them.

use engine_core::model::{BvhFirstFrame, BvhSettings, BvhUnits, BvhUp, Model, ModelSettings};
use fixtures::{capture, walk_capture, walking};
use glam::{EulerRot, Quat, Vec3, vec3};

use super::{assert_near, flailing, load, node, position, positions, try_load};

fn load_as(text: &str, bvh: BvhSettings) -> Model {
    try_load("a.bvh", text, ModelSettings { bvh, ..ModelSettings::default() }).unwrap()
}

/// A root and one joint, in metres, with one frame.
fn arm(root_channels: &str, joint_channels: &str, frame: &str) -> Model {
    let counted = |channels: &str| format!("CHANNELS {} {channels}", channels.split_whitespace().count());
    let text = format!(
        "HIERARCHY\nROOT A\n{{\nOFFSET 0 5 0\n{}\nJOINT B\n{{\nOFFSET 1 2 3\n{}\nEnd Site\n{{\nOFFSET 0 1 0\n}}\n}}\n}}\n\
         MOTION\nFrames: 1\nFrame Time: 0.1\n{frame}\n",
        counted(root_channels),
        counted(joint_channels)
    );
    load_as(&text, BvhSettings { units: BvhUnits::Metres, up: BvhUp::Y, ..BvhSettings::default() })
}

/// The text with `offset` applied to each OFFSET, and `frame` to the numbers of each frame.
fn rewritten(text: &str, offset: impl Fn(Vec3) -> Vec3, frame: impl Fn(&mut [f32])) -> String {
    let numbers = |line: &str| line.split(' ').filter_map(|word| word.parse().ok()).collect::<Vec<f32>>();
    let mut lines = Vec::new();
    for line in text.lines() {
        let mut values = numbers(line);
        if line.starts_with("OFFSET") {
            let [x, y, z] = offset(Vec3::from_slice(&values)).to_array();
            lines.push(format!("OFFSET {x} {y} {z}"));
        } else if values.len() > 3 {
            frame(&mut values);
            lines.push(values.iter().map(f32::to_string).collect::<Vec<_>>().join(" "));
        } else {
            lines.push(line.to_owned());
        }
    }
    lines.join("\n")
}

#[track_caller]
fn assert_same_motion(found: &Model, wanted: &Model) {
    assert_eq!((found.joints, found.clips[0].duration, &found.warnings), (21, wanted.clips[0].duration, &vec![]));
    for time in [0.0, 0.5, 1.0] {
        let wanted = positions(wanted, &wanted.clips[0], time);
        for (found, wanted) in positions(found, &found.clips[0], time).into_iter().zip(wanted) {
            assert_near(found, wanted, 1e-4);
        }
    }
}

#[test]
fn a_capture_is_a_person_who_stands_on_the_floor_with_one_clip() {
    let model = load(&walk_capture(1.2));
    assert_eq!((model.joints, model.nodes.len(), model.is_only_skeleton()), (21, 26, true));
    assert_near(model.bounds().min, vec3(-0.85, 0.0, 0.0), 1e-5);
    assert_near(model.bounds().max, vec3(0.85, 1.75, 0.18), 1e-5);
    assert_eq!((model.clips.len(), model.clips[0].name.as_str()), (1, "Motion"));
    assert!((model.clips[0].duration - 1.0).abs() < 1e-6);
    assert_near(position(&model, "LeftFoot", 0.2), vec3(0.09, 0.06, 0.3), 1e-4);
    assert_near(position(&model, "Head_End", 0.5), vec3(0.0, 1.68, 0.6), 1e-4);
}

#[test]
fn rotations_apply_in_the_order_of_their_channels() {
    use EulerRot::{XYZ, XZY, YXZ, YZX, ZXY, ZXZ, ZYX};
    for order in [XYZ, XZY, YXZ, YZX, ZXY, ZYX, ZXZ] {
        let channels: String = format!("{order:?}").chars().map(|axis| format!("{axis}rotation ")).collect();
        let turn = Quat::from_euler(order, 30_f32.to_radians(), 50_f32.to_radians(), -70_f32.to_radians());
        assert_near(
            position(&arm(&channels, "", "30 50 -70"), "B", 0.0),
            Vec3::Y * 5.0 + turn * vec3(1.0, 2.0, 3.0),
            1e-5,
        );
    }
}

#[test]
fn a_position_takes_the_place_of_the_offset_unless_that_would_collapse_the_bones() {
    let positions = "Xposition Yposition Zposition";
    assert_near(position(&arm("Zrotation Zposition Xposition", "", "90 7 8"), "B", 0.0), vec3(6.0, 6.0, 10.0), 1e-5);
    assert_near(position(&arm(positions, positions, "0 1 0 1 2 4"), "B", 0.0), vec3(1.0, 3.0, 4.0), 1e-5);
    assert_near(position(&arm(positions, positions, "0 1 0 0 0 0.1"), "B", 0.0), vec3(1.0, 8.0, 3.1), 1e-5);
}

#[test]
fn scale_channels_stretch_what_is_below_them() {
    assert_near(position(&arm("Xscale Yscale Zscale", "", "2 3 1"), "B_End", 0.0), vec3(2.0, 14.0, 3.0), 1e-5);
}

#[test]
fn several_roots_and_odd_names_are_kept_apart() {
    let text = b"HIERARCHY\nROOT Bip01 L Thigh\n{ OFFSET 0 0 0 CHANNELS 1 Xposition\nJOINT ns:a{ OFFSET 0 1 0 } }\n\
        ROOT Bip01 L Thigh {\nOFFSET 0 0 0\nCHANNELS 1 Zposition\nJOINT \x93\xaa\n{\nOFFSET 0 1 0\n}\nJOINT\n{\nOFFSET 1 0 0\n}\n}\n\
        MOTION\nFrames:1\nFrame Time:0\n2 3\n\x1a";
    let model = try_load("A.BVH", text, ModelSettings::default()).unwrap();
    let names: Vec<_> = model.nodes.iter().map(|node| node.name.as_str()).collect();
    assert_eq!(names, ["Bip01 L Thigh", "ns:a", "Bip01 L Thigh 2", "%93%AA", "Joint"]);
    assert_eq!(
        (position(&model, "ns:a", 0.0), position(&model, "Joint", 0.0)),
        (vec3(2.0, 1.0, 0.0), vec3(1.0, 0.0, 3.0))
    );
}

#[test]
fn every_way_of_saving_the_text_gives_the_same_motion() {
    let text = flailing();
    let (head, frames) = text.split_once("333\n").unwrap();
    let wrapped: String = frames.lines().map(|line| line.replacen(' ', "\n", 3) + "\n\n").collect();
    let utf16: Vec<u8> = format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let variants = [
        text.replace('\n', "\r\n"),
        text.replace('\n', "\r"),
        format!("\u{feff}{text}"),
        text.replace(' ', "\t"),
        text.to_lowercase(),
        text.replace('.', ","),
        text.replace("\n{", " {"),
        text.trim_end().to_owned(),
        format!("# Made by a script\n{text}\0\0"),
        format!("{head}333\n{wrapped}"),
    ];
    let wanted = load(&text);
    for bytes in variants.map(String::into_bytes).into_iter().chain([utf16]) {
        assert_same_motion(&try_load("a.bvh", bytes, ModelSettings::default()).unwrap(), &wanted);
    }
}

#[test]
fn units_are_those_that_make_it_a_person_unless_the_settings_say() {
    use BvhUnits::{Cmu, Decimetres, Feet, Inches, Metres, Millimetres};
    let in_units = |units: BvhUnits| {
        let factor = 0.01 / units.metres().unwrap();
        let scale_hips = |frame: &mut [f32]| (Vec3::from_slice(frame) * factor).write_to_slice(frame);
        rewritten(&flailing(), |offset| offset * factor, scale_hips)
    };
    let wanted = load(&flailing());
    for units in [Metres, Decimetres, Millimetres, Inches, Cmu] {
        let model = load(&in_units(units));
        assert_eq!(model.bvh.unwrap().units, units);
        assert_same_motion(&model, &wanted);
    }
    assert_same_motion(&load_as(&in_units(Feet), BvhSettings { units: Feet, ..BvhSettings::default() }), &wanted);
}

#[test]
fn a_capture_with_z_up_is_stood_up_once() {
    let lay_down = |vector: Vec3| vec3(vector.x, -vector.z, vector.y);
    let lay_frame_down = |frame: &mut [f32]| {
        lay_down(Vec3::from_slice(frame)).write_to_slice(frame);
        for angle in frame.iter_mut().skip(5).step_by(3) {
            *angle = -*angle;
        }
    };
    let text = rewritten(&flailing(), lay_down, lay_frame_down)
        .replace("Yrotation Xrotation Zrotation", "Zrotation Xrotation Yrotation");
    let wanted = load(&flailing());
    let by_setting = try_load("a.bvh", &text, ModelSettings { z_is_up: true, ..ModelSettings::default() }).unwrap();
    for model in [load(&text), by_setting] {
        assert_same_motion(&model, &wanted);
        assert_near(model.bounds().max, wanted.bounds().max, 1e-4);
    }
    let lying = load_as(&text, BvhSettings { up: BvhUp::Y, ..BvhSettings::default() });
    assert!(position(&lying, "Head", 0.0).z > 1.3);
}

#[test]
fn a_single_pose_with_z_up_is_stood_up_whatever_its_legs_do() {
    let splits = |joint: &str, _| match joint {
        "LeftUpLeg" => [0.0, 170.0, 0.0],
        _ => [0.0; 3],
    };
    let text = rewritten(&capture(0.0, |_| [0.0; 3], splits), |offset| vec3(offset.x, -offset.z, offset.y), |_| {});
    assert_eq!(load(&text).bvh.unwrap().up, BvhUp::Z);
}

#[test]
fn a_swimmer_and_someone_who_lies_down_keep_y_up() {
    for height in [0.0, 10.0, 100.0] {
        let prone = |joint: &str, _| [0.0, if joint == "Hips" { 90.0 } else { 0.0 }, 0.0];
        let model = load(&capture(1.0, |time| [0.0, height, time * 300.0], prone));
        assert_eq!(model.bvh.unwrap().up, BvhUp::Y, "{height}");
    }
}

#[test]
fn a_leading_t_pose_is_the_rest_pose_and_no_part_of_the_clip() {
    let angles = |joint: &str, time: f32| match (joint, time == 0.0) {
        ("LeftArm", true) => [0.0, 0.0, -10.0],
        (_, true) => [0.0; 3],
        _ => walking(joint, time * 0.25),
    };
    let text = capture(1.0, |time| [300.0, 88.0, time * 30.0], angles);
    let model = load(&text);
    assert_near(position(&model, "LeftHand", 0.0), position(&model, "LeftHand", 1.0 / 30.0), 1e-6);
    let at_rest = model.model_from_nodes(&model.rest_pose());
    assert_near(at_rest[node(&model, "LeftHand")].translation.into(), vec3(0.6919, 1.308, 0.0), 1e-3);
    let kept = load_as(&text, BvhSettings { first_frame: BvhFirstFrame::Motion, ..BvhSettings::default() });
    assert_near(position(&kept, "LeftHand", 0.0), vec3(3.6919, 1.238, 0.0), 1e-3);
    assert_eq!(position(&kept, "LeftHand", 0.5), position(&model, "LeftHand", 0.5));
    let folder = tempfile::tempdir().unwrap();
    let loose = Model::load_untextured(&fixtures::write(folder.path(), "a.bvh", &text)).unwrap();
    assert_eq!((position(&loose, "LeftHand", 0.0), loose.bounds()), (position(&kept, "LeftHand", 0.0), model.bounds()));
    assert_eq!(load(&walk_capture(1.2)).bvh.unwrap().first_frame, BvhFirstFrame::Motion);
}

#[test]
fn offsets_that_all_run_along_x_rest_in_the_first_frame() {
    let limb = |name: &str| {
        format!("JOINT {name}\n{{\nOFFSET 0 0 0\nCHANNELS 1 Zrotation\nEnd Site\n{{\nOFFSET 1 0 0\n}}\n}}\n")
    };
    let limbs = ["a", "b", "c", "d"].map(limb).concat();
    let model = load(&format!("HIERARCHY\nROOT r\n{{\n{limbs}}}\nMOTION\nFrames: 1\nFrame Time: 1\n0 90 180 270\n"));
    assert_near(model.bounds().size(), vec3(2.0, 2.0, 0.0), 1e-5);
}
