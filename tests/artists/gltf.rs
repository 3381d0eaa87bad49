use engine_core::assets::{Load, Sources};
use engine_core::material::LoadedMaterial;
use glam::{Affine3A, Vec2};
use serde_json::{Value, json};

use crate::{Studio, assert_near, bounds_at, geometry, png};

/// Each of its morphs doubles the square's size.
fn with_morphs(count: usize, weights: &[f32]) -> Value {
    let mut model = fixtures::square([0.0, 1.0, 0.0]);
    model["meshes"][0]["primitives"][0]["targets"] = vec![json!({ "POSITION": 0 }); count].into();
    model["meshes"][0]["weights"] = weights.into();
    model
}

fn with_sun(intensity: f32) -> Value {
    let mut model = fixtures::square([0.5; 3]);
    model["materials"][0] =
        json!({ "pbrMetallicRoughness": { "baseColorFactor": [0.4, 0.4, 0.4, 1], "metallicFactor": 0 } });
    model["extensions"] =
        json!({ "KHR_lights_punctual": { "lights": [{ "type": "directional", "intensity": intensity }] } });
    model["nodes"][0]["extensions"] = json!({ "KHR_lights_punctual": { "light": 0 } });
    model
}

#[test]
fn morphs_that_no_clip_moves_keep_their_names_and_weights() {
    let mut model = with_morphs(2, &[0.0, 0.5]);
    model["meshes"][0]["extras"] = json!({ "targetNames": ["Smile", "Frown"] });
    let back = Studio::new().there_and_back("a.gltf", model.to_string()).model;
    assert_eq!(back.meshes[0].morph_names, ["Smile", "Frown"]);
    assert_near(&[back.scene.exact_bounds(&Affine3A::IDENTITY).max.x], &[0.75]);
}

#[test]
fn the_last_of_many_morphs_is_drawn() {
    let studio = Studio::new();
    let mut weights = [0.0; 300];
    weights[299] = 1.0;
    studio.write("many.gltf", with_morphs(300, &weights).to_string());
    studio.write("one.gltf", with_morphs(1, &[1.0]).to_string());
    assert!(studio.render("many.gltf") == studio.render("one.gltf"));
}

#[test]
fn extras_and_the_copyright_come_back() {
    let mut model = fixtures::square([1.0; 3]);
    model["asset"]["copyright"] = "CC0 Somebody".into();
    model["nodes"][0]["extras"] = json!({ "hit_points": 40, "drops": ["key"] });
    model["materials"][0]["extras"] = json!({ "sound": "wood" });
    let studio = Studio::new();
    studio.write("game/project.ron", "(copyright: \"Our game\")");
    let export = studio.there_and_back("a.gltf", model.to_string());
    let extras = &export.node("Square")["extras"];
    assert_eq!((&extras["hit_points"], &extras["drops"]), (&json!(40), &json!(["key"])));
    assert_eq!(export.json["materials"][0]["extras"]["sound"], "wood");
    assert_eq!(export.json["asset"]["copyright"], "Our game; CC0 Somebody");
}

#[test]
fn a_map_on_the_third_uv_set_is_drawn_and_exported_there() {
    let studio = Studio::new();
    studio.write("a.png", png(&[[255, 0, 0, 255], [0, 0, 255, 255]]));
    let mut model = fixtures::textured_square("a.png");
    studio.write("first.gltf", model.to_string());
    model["accessors"].as_array_mut().unwrap().push(json!({ "componentType": 5126, "type": "VEC2", "count": 4 }));
    model["meshes"][0]["primitives"][0]["attributes"] =
        json!({ "POSITION": 0, "TEXCOORD_0": 2, "TEXCOORD_1": 2, "TEXCOORD_2": 1 });
    model["materials"][0]["pbrMetallicRoughness"]["baseColorTexture"]["texCoord"] = 2.into();
    let back = studio.there_and_back("third.gltf", model.to_string()).model;
    assert_eq!(back.materials[0].base_color_map.as_ref().unwrap().uv_set, 2);
    assert!(geometry(&back).uvs[2].contains(&Vec2::ONE));
    assert!(studio.render("third.gltf") == studio.render("first.gltf"));
}

#[test]
fn specular_gold_becomes_metal() {
    let mut model = fixtures::square([1.0; 3]);
    let gold = json!({ "diffuseFactor": [0, 0, 0, 1], "specularFactor": [1.0, 0.77, 0.34], "glossinessFactor": 0.8 });
    model["materials"][0] = json!({ "extensions": { "KHR_materials_pbrSpecularGlossiness": gold } });
    let surface = Studio::new().model("a.gltf", model.to_string()).materials[0].clone();
    assert_near(&surface.base_color.to_array(), &[1.0, 0.77, 0.34, 1.0]);
    assert_near(&[surface.metallic, surface.roughness], &[1.0, 0.2]);
}

#[test]
fn a_hidden_node_hides_what_is_below_it() {
    let mut model = fixtures::rigged(&[]);
    model["nodes"][0]["mesh"] = 0.into();
    model["nodes"][1]["extensions"] = json!({ "KHR_node_visibility": { "visible": false } });
    let back = Studio::new().there_and_back("a.gltf", model.to_string()).model;
    assert_eq!((back.scene.triangles(), back.nodes.iter().filter(|node| node.mesh.is_some()).count()), (2, 2));
}

#[test]
fn an_unpacked_model_keeps_its_clips_and_a_pointer_moves_a_node() {
    let mut model =
        fixtures::rigged(&[("Open", &[(1, "translation", "LINEAR", &[0.0, 1.0], &[0.0, 0.0, 0.0, 2.0, 0.0, 0.0])])]);
    let pointer = json!({ "KHR_animation_pointer": { "pointer": "/nodes/1/translation" } });
    for target in [json!({ "node": 1, "path": "translation" }), json!({ "path": "pointer", "extensions": pointer })] {
        model["animations"][0]["channels"][0]["target"] = target;
        let export = Studio::new().there_and_back("a.gltf", model.to_string());
        assert_eq!(export.clip_names(), ["Open"]);
        assert_near(&bounds_at(&export.model, 0, 1.0)[1], &[2.5, 0.5, 0.0]);
    }
}

#[test]
fn an_extension_that_is_not_understood_is_named_on_import_in_check_and_on_export() {
    let mut model = fixtures::square([1.0; 3]);
    model["extensionsUsed"] = json!(["KHR_materials_iridescence"]);
    model["materials"][0]["extensions"] = json!({ "KHR_materials_iridescence": { "iridescenceFactor": 1 } });
    let studio = Studio::new();
    studio.write("a.gltf", model.to_string());
    let imported = studio.run(&["import", "a.gltf", "--into", "game", "--level"]).ok().err;
    let checked = studio.run(&["check", "game", "--json"]).ok().out;
    for said in [imported, checked, studio.export("game/a.level.ron").warnings] {
        assert_eq!(said.matches("KHR_materials_iridescence").count(), 1, "{said}");
    }
}

#[test]
fn a_material_file_places_each_map_by_itself() {
    let studio = Studio::new();
    studio.asset("a.png", 52, png(&[[255; 4]]));
    let apart = "uv_tiling: (2, 2), own_placings: [(map: Normal, tiling: (8, 8))]";
    let fields = format!(r#"base_color_texture: "@52", normal_texture: "@52", {apart}"#);
    let file = studio.asset("a.material.ron", 51, fixtures::material(&fields));
    let loaded = LoadedMaterial::load(&file, &Sources::for_project(&file)).unwrap().surface;
    let exported = studio.export_level(&[(1, r#"Mesh: (materials: ["@51"])"#)]).model.materials[0].clone();
    for surface in [loaded, exported] {
        let tilings: Vec<_> = surface.maps().map(|(_, map)| map.transform.matrix2.x_axis.x).collect();
        assert_near(&tilings, &[2.0, 8.0]);
    }
}

#[test]
fn a_blender_sun_keeps_its_intensity_and_looks_as_a_plain_one_does() {
    let studio = Studio::new();
    let export = studio.there_and_back("blender.gltf", with_sun(3.0 * 683.0).to_string());
    assert_eq!(export.lights()[0]["intensity"], 2049.0);
    assert!(std::fs::read_to_string(studio.path("game/blender.level.ron")).unwrap().contains("intensity: 2049.0"));

    studio.there_and_back("plain.gltf", with_sun(3.0).to_string());
    let middle = |name| studio.render(name).get_pixel(48, 48)[1];
    let plain = middle("game/plain.level.ron");
    assert!(plain < 230);
    assert!(middle("game/blender.level.ron").abs_diff(plain) <= 2 && middle("blender.gltf").abs_diff(plain) <= 2);
}
