//! Real models from many exporters, against figures computed by other programs.

mod common;

use std::path::Path;

use common::{corpus, quintet, with_project};
use engine_core::assets::{AssetKind, Load, Sources};
use engine_core::model::Model;
use serde_json::Value;

fn expected(folder: &str) -> serde_json::Map<String, Value> {
    serde_json::from_slice(&std::fs::read(corpus().join(folder).join("expected.json")).unwrap()).unwrap()
}

fn assert_same_shape(name: &str, found: &Value, wanted: &Value) {
    assert_eq!(found["triangles"], wanted["triangles"], "{name}");
    let corners = |facts: &Value| serde_json::from_value::<[glam::DVec3; 2]>(facts["bounds"].clone()).unwrap();
    let found = corners(found);
    let wanted = corners(wanted);
    let tolerance = wanted[0].distance(wanted[1]) * 1e-4;
    assert!((0..2).all(|at| found[at].abs_diff_eq(wanted[at], tolerance)), "{name}: {found:?} is not {wanted:?}");
}

/// The warnings that a model should give.
fn expected_warnings(name: &str) -> &[&str] {
    if name.starts_with("MultipleScenes/") {
        return &["these are not supported, and are left out: scenes other than the default one"];
    }
    &[]
}

fn assert_matches(folder: &str) {
    let all = expected(folder);
    assert!(!all.is_empty());
    for (name, wanted) in &all {
        let found = quintet(&corpus().join(folder), &["info", name, "--json"]).json();
        assert_same_shape(name, &found, wanted);
        assert_eq!((&found["materials"], &found["joints"]), (&wanted["materials"], &wanted["joints"]), "{name}");
        let clips = found["clips"].as_array().unwrap();
        let wanted = wanted["clips"].as_array().unwrap();
        assert_eq!(clips.len(), wanted.len(), "{name}");
        for (clip, wanted) in clips.iter().zip(wanted) {
            assert_eq!(clip["name"], wanted["name"], "{name}");
            assert!((clip["duration"].as_f64().unwrap() - wanted["duration"].as_f64().unwrap()).abs() < 1e-4, "{name}");
        }
        let textured = Model::load(&corpus().join(folder).join(name), &Sources::for_file(&corpus())).unwrap();
        let warnings: Vec<_> = textured.warnings.iter().map(|warning| warning.message.as_str()).collect();
        assert_eq!(warnings, expected_warnings(name), "{name}");
    }
}

#[test]
#[cfg_attr(not(corpus), ignore = "QUINTET_CORPUS is not set")]
fn every_conformance_model_matches() {
    assert_matches("gltf");
}

#[test]
#[cfg_attr(not(corpus), ignore = "QUINTET_CORPUS is not set")]
fn every_kit_piece_matches() {
    assert_matches("kits");
}

#[test]
#[cfg_attr(not(corpus), ignore = "QUINTET_CORPUS is not set")]
fn a_model_imported_as_a_level_keeps_its_shape_and_can_be_seen() {
    for (name, wanted) in &expected("gltf") {
        let folder = with_project();
        let source = corpus().join("gltf").join(name);
        quintet(folder.path(), &["import", source.to_str().unwrap(), "--into", "game", "--level"]).ok();
        let level = format!("game/{}.level.ron", Path::new(name).file_stem().unwrap().display());
        assert_same_shape(name, &quintet(folder.path(), &["info", &level, "--json"]).json(), wanted);
        let said = quintet(folder.path(), &["render", &level, "-o", "out.png", "--size", "96x96"]).ok().err;
        let warnings: Vec<_> = said.lines().map(|line| line.split_once(".gltf: ").map_or(line, |it| it.1)).collect();
        assert_eq!(warnings, expected_warnings(name), "{name}");
        let picture = image::open(folder.path().join("out.png")).unwrap().to_rgba8();
        assert!(picture.pixels().filter(|pixel| *pixel != picture.get_pixel(0, 0)).count() > 100, "{name}");
    }
}

#[test]
#[cfg_attr(not(corpus), ignore = "QUINTET_CORPUS is not set")]
fn obj_and_fbx_pieces_import_with_the_shape_of_their_gltf_twins() {
    let kits = expected("kits");
    let folder = with_project();
    let mut count = 0;
    quintet(folder.path(), &["import", corpus().join("other-formats").to_str().unwrap(), "--into", "game"]).ok();
    for entry in quintet(folder.path(), &["list", "game", "--kind", "model", "--json"]).json().as_array().unwrap() {
        let path = entry["path"].as_str().unwrap();
        let is_twin = |name: &str| {
            AssetKind::title(name) == AssetKind::title(path) && path.contains(name.split('/').next().unwrap())
        };
        let (twin, mut wanted) =
            kits.iter().find(|(name, _)| is_twin(name)).map(|(name, it)| (name, it.clone())).unwrap();
        // An OBJ file of the kit leaves out the piece's lid or door, which is a child node in glTF.
        let twin = Model::load_untextured(&corpus().join("kits").join(twin)).unwrap();
        if path.ends_with(".obj") && twin.meshes.len() > 1 {
            let body = &twin.meshes[twin.nodes[twin.scene_nodes[0]].mesh.unwrap()].figure;
            let bounds = body.exact_bounds(&glam::Affine3A::IDENTITY);
            wanted = serde_json::json!({ "triangles": body.triangles(), "bounds": [bounds.min, bounds.max] });
        }
        assert_same_shape(path, &quintet(&folder.path().join("game"), &["info", path, "--json"]).json(), &wanted);
        let file = folder.path().join("game").join(path);
        let model = Model::load(&file, &Sources::for_file(&file)).unwrap();
        assert!(
            model.warnings.is_empty() && model.materials[0].base_color_map.is_some(),
            "{path}: {:?}",
            model.warnings
        );
        count += 1;
    }
    assert_eq!(count, 20);
}

#[test]
#[cfg_attr(not(corpus), ignore = "QUINTET_CORPUS is not set")]
fn every_sampled_pose_matches() {
    let all: serde_json::Map<String, Value> =
        serde_json::from_slice(&std::fs::read(corpus().join("gltf/poses.json")).unwrap()).unwrap();
    let point = |value: &Value| serde_json::from_value::<glam::Vec3>(value.clone()).unwrap();
    for (name, clips) in &all {
        let model = Model::load_untextured(&corpus().join("gltf").join(name)).unwrap();
        for (clip, sample) in clips
            .as_array()
            .unwrap()
            .iter()
            .flat_map(|clip| clip["samples"].as_array().unwrap().iter().map(move |it| (clip, it)))
        {
            let mut pose = model.rest_pose();
            model.clips[clip["clip"].as_u64().unwrap() as usize]
                .apply(sample["time"].as_f64().unwrap() as f32, &mut pose);
            let [min, max] = [0, 1].map(|at| point(&sample["bounds"][at]));
            let found = model.posed(&pose).exact_bounds(&glam::Affine3A::IDENTITY);
            let tolerance = min.distance(max) * 1e-4;
            let placed = model.model_from_nodes(&pose);
            assert!(
                found.min.abs_diff_eq(min, tolerance) && found.max.abs_diff_eq(max, tolerance),
                "{name} at {}",
                sample["time"]
            );
            for (index, node) in sample["nodes"].as_object().unwrap() {
                assert!(
                    point(&node["position"])
                        .abs_diff_eq(placed[index.parse::<usize>().unwrap()].translation.into(), tolerance),
                    "{name}, node {index}"
                );
            }
        }
    }
}

#[test]
#[cfg_attr(not(corpus), ignore = "QUINTET_CORPUS is not set")]
fn skinning_and_morphing_while_drawing_give_the_picture_and_the_picks_of_moved_vertices() {
    let mut renderer = viewport::Renderer::headless().unwrap();
    let mut count = 0;
    for name in expected("gltf").keys() {
        let model = Model::load_untextured(&corpus().join("gltf").join(name)).unwrap();
        let Some(clip) = model.clips.first() else { continue };
        let mut pose = model.rest_pose();
        clip.apply(clip.duration * 0.4, &mut pose);
        let moved = viewport::AssetPreview::of_figure(viewport::Look::new(&model.posed(&pose).into(), |_| None));
        let deferred = viewport::Scene::of(viewport::clip_frame(&model, clip, clip.duration * 0.4).1);
        let eye = moved.framed(glam::Vec2::splat(64.0)).camera_view(glam::Vec2::splat(64.0));
        let settings = viewport::Settings { mode: viewport::ViewMode::Normals, antialiasing: false, ..moved.settings };
        let [a, b] = [&moved.scene, &deferred].map(|scene| renderer.image(scene, &eye, &settings).unwrap());
        assert!(a.iter().zip(b.iter()).filter(|(a, b)| a.abs_diff(**b) > 8).count() < 40, "{name}");
        let [a, b] = [&moved.scene, &deferred].map(|scene| {
            renderer
                .pick(scene, &eye, glam::UVec2::splat(64), eye.size / 2.0, |_| true)
                .unwrap()
                .map(|hit| hit.position)
        });
        assert!(a.unwrap_or_default().distance(b.unwrap_or_default()) < eye.focus * 1e-3, "{name}");
        count += 1;
    }
    assert!(count > 5);
}

#[test]
#[cfg_attr(not(corpus), ignore = "QUINTET_CORPUS is not set")]
fn paths_agree_with_detour_on_what_is_reachable_and_are_no_longer() {
    for (name, pairs) in &expected("navigation") {
        let folder = with_project();
        let source = corpus().join("navigation").join(name);
        quintet(folder.path(), &["import", source.to_str().unwrap(), "--into", "game", "--level"]).ok();
        let level = format!("game/{}.level.ron", Path::new(name).file_stem().unwrap().display());
        for pair in pairs.as_array().unwrap() {
            let [from, to] =
                ["from", "to"].map(|end| format!("--{end}={},{},{}", pair[end][0], pair[end][1], pair[end][2]));
            let found =
                quintet(folder.path(), &["path", &level, &from, &to, "--agent", "0.6,2,0.9,45", "--json"]).json();
            let points: Option<Vec<glam::DVec3>> = serde_json::from_value(found["points"].clone()).unwrap();
            assert_eq!(points.is_some(), pair["length"].is_number(), "{name}: {pair}");
            if let Some(points) = points {
                let length: f64 = points.windows(2).map(|step| (step[1] - step[0]).with_y(0.0).length()).sum();
                let ratio = length / pair["length"].as_f64().unwrap();
                assert!((0.94..=1.05).contains(&ratio), "{name}: {length} for {pair}");
            }
        }
    }
}

#[test]
#[cfg_attr(not(corpus), ignore = "QUINTET_CORPUS is not set")]
fn retargeted_limbs_point_as_the_source_s_do() {
    let capture = ("rigs/cmu-91_48.fbx", ["lShldr", "lForeArm", "lHand", "rThigh", "rShin", "rFoot"]);
    let human = ("rigs/human-male.glb", ["upperarm_l", "lowerarm_l", "hand_l", "thigh_r", "calf_r", "foot_r"]);
    let knight =
        ("gltf/KayKitKnight/Knight.glb", ["upperarm.l", "lowerarm.l", "hand.l", "upperleg.r", "lowerleg.r", "foot.r"]);
    let folder = tempfile::tempdir().unwrap();
    for (number, (source, target)) in [(capture, knight), (capture, human), (knight, human)].into_iter().enumerate() {
        let out = folder.path().join(format!("{number}.glb"));
        quintet(&corpus(), &["retarget", source.0, "--onto", target.0, "-o", out.to_str().unwrap()]).ok();
        let [given, own] = [corpus().join(source.0), out].map(|file| Model::load_untextured(&file).unwrap());
        assert_eq!(given.clips.len(), own.clips.len());
        for (before, after) in given.clips.iter().zip(&own.clips) {
            assert_eq!(before.name, after.name);
            for time in (0..=40).map(|step| before.duration * step as f32 / 40.0) {
                let wanted = limb_directions(&given, before, time, source.1);
                for (found, wanted) in limb_directions(&own, after, time, target.1).into_iter().zip(wanted) {
                    assert!(
                        found.angle_between(wanted).to_degrees() < 10.0,
                        "{} at {time} on {}",
                        before.name,
                        target.0
                    );
                }
            }
        }
    }
    let out = folder.path().join("fox.glb");
    quintet(&corpus(), &["retarget", capture.0, "--onto", "gltf/Fox/glTF-Binary/Fox.glb", "-o", out.to_str().unwrap()])
        .fails_saying(&["the character lacks left upper leg"]);
}

/// `joints` are the three of an arm, and the three of a leg.
fn limb_directions(model: &Model, clip: &engine_core::model::Clip, time: f32, joints: [&str; 6]) -> [glam::Vec3A; 4] {
    let mut pose = model.rest_pose();
    clip.apply(time, &mut pose);
    let placed = model.model_from_nodes(&pose);
    let points = joints.map(|name| placed[model.nodes.iter().position(|node| node.name == name).unwrap()].translation);
    [0, 1, 3, 4].map(|start| points[start + 1] - points[start])
}
