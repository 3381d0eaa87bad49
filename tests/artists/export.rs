use std::f32::consts::PI;

use image::ImageFormat;
use serde_json::json;

use crate::{Studio, assert_near, bounds_at, png};

const WITH_MATERIAL: &str = r#"Mesh: (materials: ["@51"])"#;

#[test]
fn lights_are_scaled_by_the_exposure_and_for_the_projects_engine() {
    let engines = [
        ("", [683.0; 2]),
        ("engine: Bevy", [998.1; 2]),
        ("engine: Godot", [1.0 / PI, 0.5 / PI]),
        ("engine: Other", [1.0; 2]),
    ];
    for (setting, factors) in engines {
        let studio = Studio::new();
        studio.write("game/project.ron", format!("({setting})"));
        let export = studio.export_level(&[
            (1, "Light: (kind: Sun, intensity: 0.5)"),
            (2, "Light: (intensity: 0.5)"),
            (3, "Environment: (exposure: 1)"),
        ]);
        assert_near(&[0, 1].map(|at| export.lights()[at]["intensity"].as_f64().unwrap() as f32), &factors);
    }
}

#[test]
fn a_mesh_and_a_light_get_a_node_each() {
    let export = Studio::new().export_level(&[(1, r#"name: "Torch", Mesh: (), Light: ()"#)]);
    let torch = export.node("Torch");
    let light = export.node("Torch light");
    assert!(torch["mesh"].is_u64() && torch["extensions"].as_object().unwrap().keys().eq(["OMI_physics_body"]));
    assert_eq!(light["extensions"], json!({ "KHR_lights_punctual": { "light": 0 } }));
}

#[test]
fn a_jpeg_is_exported_as_it_is() {
    let studio = Studio::new();
    let jpeg = fixtures::image(ImageFormat::Jpeg, 8, [200, 90, 10, 255]);
    studio.asset("a.jpg", 52, &jpeg);
    studio.asset("a.material.ron", 51, fixtures::material(r#"base_color_texture: "@52""#));
    let export = studio.export_level(&[(1, WITH_MATERIAL)]);
    assert_eq!(export.json["images"][0]["mimeType"], "image/jpeg");
    assert_eq!(export.model.materials[0].base_color_map.as_ref().unwrap().image.jpeg.as_deref(), Some(&jpeg[..]));
}

#[test]
fn an_hdr_texture_gives_the_same_light() {
    let studio = Studio::new();
    studio.asset("a.hdr", 52, b"#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 1 +X 1\n\x80\x00\x80\x83");
    let fields = r#"base_color: (0.125, 0.125, 0.125, 1), base_color_texture: "@52", emission: (1, 1, 1), emission_texture: "@52""#;
    studio.asset("a.material.ron", 51, fixtures::material(fields));
    let surface = &studio.export_level(&[(1, WITH_MATERIAL)]).model.materials[0];
    let [color, glow] =
        [&surface.base_color_map, &surface.emission_map].map(|it| it.as_ref().unwrap().image.texel(0, 0, true));
    assert_near(&[color.x * surface.base_color.x, glow.x * surface.emission.x], &[0.5, 4.0]);
}

#[test]
fn packing_enlarges_a_map_by_its_own_filter() {
    let studio = Studio::new();
    studio.asset("small.png", 52, png(&[[0, 0, 0, 255], [255; 4]]));
    studio.asset("large.png", 53, png(&[[9; 4]; 8]));
    let fields = r#"metallic: 1, metallic_texture: "@52", roughness_texture: "@53", filter: Nearest"#;
    studio.asset("a.material.ron", 51, fixtures::material(fields));
    let surface = &studio.export_level(&[(1, WITH_MATERIAL)]).model.materials[0];
    let metal: Vec<_> = surface.metallic_map.as_ref().unwrap().image.byte_pixels().iter().map(|it| it[2]).collect();
    assert_eq!(metal, [0, 0, 0, 0, 255, 255, 255, 255]);
}

#[test]
fn a_clip_from_a_file_in_other_units_is_exported_under_a_name_of_its_own() {
    let studio = Studio::new();
    let slide = |to: f32| {
        fixtures::rigged(&[("walk", &[(1, "translation", "LINEAR", &[0.0, 1.0], &[0.0, 0.0, 0.0, to, 0.0, 0.0])])])
    };
    studio.asset("hero.gltf", 90, slide(1.0).to_string());
    let mut in_centimetres = slide(300.0);
    in_centimetres["nodes"][0]["scale"] = json!([0.01, 0.01, 0.01]);
    studio.asset("clips.gltf", 94, in_centimetres.to_string());
    let graph = fixtures::graph(&[(1, "plays walk")])
        .replace(&format!("{}#clip", fixtures::id(90)), &format!("{}#clip", fixtures::id(94)));
    studio.asset("hero.anim.ron", 93, graph);
    let export = studio.export_level(&[(1, r#"name: "Hero", Mesh: (model: "@90"), Animator: (graph: "@93")"#)]);
    let names = export.clip_names();
    assert!(names.len() == 2 && names[0] == "walk" && names[1] != "walk", "{names:?}");
    assert_near(&[0, 1].map(|clip| bounds_at(&export.model, clip, 1.0)[1][0]), &[1.5, 3.5]);
}

#[test]
fn an_unsettled_conflict_is_a_warning() {
    let studio = Studio::new();
    for (name, height) in [("base", 1), ("ours", 2), ("theirs", 3)] {
        let level = fixtures::level(&[(1, &format!("Light: (intensity: {height})"))]);
        studio.write(&format!("{name}.level.ron"), level);
    }
    studio.run(&["merge", "base.level.ron", "ours.level.ron", "theirs.level.ron", "-o", "game/a.level.ron"]);
    assert!(studio.export("game/a.level.ron").warnings.contains("conflict"));
}

#[test]
fn characters_that_a_font_lacks_are_a_warning() {
    let studio = Studio::new();
    studio.write("face.ttf", fixtures::typeface());
    studio.run(&["font", "bake", "face.ttf", "-o", "game/a.font.ron", "--size", "16"]).ok();
    let font = engine_core::assets::HandleFile::of(&studio.path("game/a.font.ron")).unwrap().id;
    let warnings = studio.export_level(&[(1, &format!("Text: (text: \"A Ж\", font: \"{font}\")"))]).warnings;
    assert!(warnings.contains("1 character: Ж"), "{warnings}");
}

#[test]
fn a_choice_may_be_called_none() {
    let studio = Studio::new();
    let declared = fixtures::level(&[
        (1, r#"name: "Chest", Declaration: ()"#),
        (2, r#"name: "loot", parent: "@1", Property: (kind: Enum)"#),
        (3, r#"name: "Gold", parent: "@2", order: "A", Choice: ()"#),
        (4, r#"name: "None", parent: "@2", order: "B", Choice: ()"#),
    ]);
    studio.asset("game.components.ron", 60, declared.replace("kind: Level", "kind: Components"));
    let export = studio.export_level(&[(1, r#"name: "Box", Chest: (loot: None)"#)]);
    assert_eq!(export.node("Box")["extras"]["Chest"], json!({ "loot": "None" }));
    assert_eq!(studio.run(&["check", "game", "--json"]).json(), json!([]));
}

#[test]
fn what_is_hidden_stays_hidden_in_an_engine_that_does_not_read_visibility() {
    for (engine, scale, intensity) in [("Blender", json!([0.0, 0.0, 0.0]), 0.0), ("Other", json!(null), 10.0)] {
        let studio = Studio::new();
        studio.write("game/project.ron", format!("(engine: {engine})"));
        let export = studio.export_level(&[(1, r#"name: "A", Mesh: (hidden: true), Light: (hidden: true)"#)]);
        assert_eq!(
            (&export.node("A mesh")["scale"], export.lights()[0]["intensity"].as_f64()),
            (&scale, Some(intensity))
        );
        assert!(export.model.nodes.iter().all(|node| node.scale == glam::Vec3::ONE));
    }
}

#[test]
fn a_model_that_is_placed_whole_keeps_its_tree() {
    let studio = Studio::new();
    studio.asset("gun.gltf", 90, fixtures::rigged(&[]).to_string());
    let export = studio.export_level(&[(1, r#"Mesh: (model: "@90")"#)]);
    assert!(export.node("hand")["mesh"].is_u64() && export.node("arm")["children"].is_array());
}
