//! `render` through cameras and as radiance, and a level's effects in exports.

use serde_json::json;

use crate::{Studio, assert_near};

const LEVEL: &str = "game/main.level.ron";
/// Looks at the cube at the origin from three metres.
const FACING: &str = "Transform: (position: (0, 0, 3)), Camera: ()";
/// Stands in the same place, and sees only the background.
const TURNED_AWAY: &str = "Transform: (position: (0, 0, 3), rotation: (0, 180, 0)), Camera: ()";
const CUBE: [f32; 3] = [1.0, 0.25, 40.0];
const BACKGROUND: [f32; 3] = [0.0, 0.5, 0.0];

/// A level with a glowing cube, a green background, and these records.
fn studio_with(records: &[(u32, &str)]) -> Studio {
    let studio = Studio::new();
    let glow = "base_color: (0, 0, 0, 1), emission: (0.025, 0.00625, 1), emission_strength: 40";
    studio.asset("glow.material.ron", 51, fixtures::material(glow));
    let environment = "Environment: (intensity: 0, exposure: -3, background: Color(color: (0, 0.5, 0)), \
                       bloom: Some(()), fog: Some((density: 0.5)))";
    let stage = [(1, r#"Mesh: (materials: ["@51"])"#), (2, environment)];
    studio.asset("main.level.ron", 70, fixtures::level(&[&stage, records].concat()));
    studio
}

fn radiance_through(studio: &Studio, file: &str, camera: &str) -> [f32; 3] {
    studio.run(&["render", file, "-o", "out.hdr", "--size", "40x30", "--camera", camera]).ok();
    let picture = image::open(studio.path("out.hdr")).unwrap().to_rgb32f();
    assert_eq!(picture.dimensions(), (40, 30));
    picture.get_pixel(20, 15).0
}

#[test]
fn an_hdr_holds_the_radiance_that_a_camera_sees() {
    let flat = "name: \"Flat\", Transform: (position: (0, 0, 3)), Camera: (projection: Orthographic(height: 2))";
    let studio = studio_with(&[(3, &format!("name: \"Away\", {TURNED_AWAY}")), (4, flat)]);
    assert_eq!(radiance_through(&studio, LEVEL, "Away"), BACKGROUND);
    assert_eq!(radiance_through(&studio, LEVEL, "Flat"), CUBE);
    // The cube is a metre wide, which is half of the picture's height.
    let picture = image::open(studio.path("out.hdr")).unwrap().to_rgb32f();
    assert_near(&[(0..40).map(|x| picture.get_pixel(x, 15)[0]).sum()], &[15.0]);
}

#[test]
fn a_doubled_or_unknown_camera_is_refused_with_the_names_that_would_do() {
    let studio = studio_with(&[
        (3, r#"name: "Left""#),
        (4, &format!(r#"name: "Eye", parent: "@3", {FACING}"#)),
        (5, &format!(r#"name: "Eye", parent: "@6", {TURNED_AWAY}"#)),
        (6, r#"name: "Right""#),
        (7, &format!(r#"name: "Twin", {FACING}"#)),
        (8, &format!(r#"name: "Twin", {TURNED_AWAY}"#)),
    ]);
    let render = |camera| studio.run(&["render", LEVEL, "-o", "out.png", "--camera", camera]);
    render("Eye").fails_saying(&["main.level.ron", "2 cameras", "\"Left/Eye\"", "\"Right/Eye\""]);
    render("Twin").fails_saying(&[&fixtures::id(7), &fixtures::id(8)]);
    render("ye").fails_saying(&["no camera named \"ye\"", "\"Left/Eye\""]);
    assert!(!studio.path("out.png").exists());
    assert_eq!(radiance_through(&studio, LEVEL, "Left/Eye"), CUBE);
    assert_eq!(radiance_through(&studio, LEVEL, &fixtures::id(8)), BACKGROUND);
}

#[test]
fn cameras_in_prefabs_and_models_move_with_them() {
    let studio = studio_with(&[
        (3, r#"name: "Rig", Transform: (position: (0, 0, 3)), Prefab: (level: "@71")"#),
        (4, r#"name: "Set", Transform: (position: (0, 0, 3)), Mesh: (model: "@72")"#),
    ]);
    studio.asset("rig.level.ron", 71, fixtures::level(&[(1, r#"name: "Lens", Camera: ()"#)]));
    let mut model = fixtures::square([1.0; 3]);
    model["cameras"] = json!([{ "type": "perspective", "perspective": { "yfov": 0.8, "znear": 0.1 } }]);
    model["nodes"] =
        json!([{ "children": [1, 2] }, { "name": "Shot", "camera": 0 }, { "mesh": 0, "translation": [9, 0, 0] }]);
    studio.asset("set.gltf", 72, model.to_string());
    for name in ["Lens", "Rig/Lens", "Rig", "Shot", "Set/Shot"] {
        assert_eq!(radiance_through(&studio, LEVEL, name), CUBE, "{name}");
    }
    assert!(radiance_through(&studio, "game/set.gltf", "Shot")[2] > 0.1);
}

#[test]
fn an_hdr_in_a_project_is_replaced_only_if_it_was_rendered() {
    let studio = studio_with(&[]);
    let render = || studio.run(&["render", LEVEL, "-o", "game/out.hdr", "--size", "16x16"]);
    render().ok();
    studio.run(&["scan", "game"]).ok();
    render().ok();
    let mut painted = std::fs::read(studio.path("game/out.hdr")).unwrap();
    *painted.last_mut().unwrap() ^= 1;
    studio.write("game/out.hdr", painted);
    render().fails_saying(&["out.hdr", "nothing was written"]);
    studio.run(&["render", LEVEL, "-o", "out.jpg"]).fails_saying(&[".png", ".hdr"]);
}

#[test]
fn effects_reach_a_game_with_every_field() {
    let export = studio_with(&[(3, r#"name: "Other""#)]).export(LEVEL);
    let nodes = export.json["nodes"].as_array().unwrap();
    let environment = nodes.iter().find_map(|node| node["extras"].get("Environment")).unwrap();
    assert_eq!(environment["bloom"], json!({ "strength": 0.15, "threshold": 1.0, "spread": 0.5 }));
    assert!(environment["fog"]["density"] == 0.5 && environment["fog"]["falloff"] == 1.0);
    assert!(environment["ambient_occlusion"].is_null());
}

#[test]
fn a_bright_material_glows_in_its_own_colour() {
    let studio = Studio::new();
    studio.asset("lava.material.ron", 51, fixtures::material("emission: (1, 0.0908, 0), emission_strength: 20"));
    let picture = studio.render("game/lava.material.ron");
    // In the ball, and just outside it.
    for [red, green, blue, _] in [48, 3].map(|x| picture.get_pixel(x, 48).0.map(i32::from)) {
        let hue = 60 * (green - blue) / (red - blue);
        assert!(red > 150 && (15..35).contains(&hue), "{red} {green} {blue}");
    }
}
