//! A built model loads as its source does, and shares its images.

use std::path::{Path, PathBuf};

use engine_core::assets::{Load, Sources};
use engine_core::model::Model;
use fixtures::{data_uri, id, json, material, png, square, square_with_variants, textured_square};
use glam::{Affine3A, Mat4, Vec3};

use super::Site;
use super::alike::Likeness;

fn corpus() -> PathBuf {
    std::env::var_os("QUINTET_CORPUS").unwrap().into()
}

#[test]
fn the_demos_models_survive() {
    let site = Site::new();
    authoring::project::create_demo(&site.root()).unwrap();
    assert!(site.assert_models_survive("navigation: Never, clip_error_mm: 0", Likeness::Exact) > 20);
    site.assert_models_survive("navigation: Never, meshopt: true, mesh_lods: true", Likeness::Reordered);
    site.assert_models_survive("navigation: Never, packed_clips: true", Likeness::Reordered);
    site.assert_models_survive("navigation: Never, packed_clips: true, clip_error_mm: 0", Likeness::Exact);
}

#[test]
#[cfg_attr(not(corpus), ignore = "QUINTET_CORPUS is not set")]
fn every_model_of_the_corpus_survives() {
    let mut site = Site::new();
    for folder in ["gltf", "kits", "materials", "other-formats", "rigs"] {
        site.add_folder(&corpus().join(folder), folder, "");
    }
    assert!(site.assert_models_survive("clip_error_mm: 0", Likeness::Exact) > 340);
}

#[test]
#[cfg_attr(not(corpus), ignore = "QUINTET_CORPUS is not set")]
fn the_corpus_survives_import_settings_and_compression() {
    let mut site = Site::new();
    for folder in ["gltf", "other-formats", "rigs"] {
        site.add_folder(&corpus().join(folder), folder, "scale: 0.5, z_is_up: true");
    }
    assert!(site.assert_models_survive("meshopt: true, mesh_lods: true", Likeness::Reordered) > 60);
}

#[test]
fn import_settings_are_applied_for_any_reader() {
    let mut site = Site::new();
    let cuts = r#"cuts: [(clip: "walk", name: "stride", start: 0.25, end: 0.75), (clip: "run", end: 0.2)]"#;
    let settings = format!("scale: 2, z_is_up: true, collider: Some((shape: Sphere(), bounce: 0.5)), {cuts}");
    site.add_with("rig.gltf", &settings, fixtures::walker().to_string());
    site.assert_models_survive("", Likeness::Exact);

    let json = site.json_of("rig.gltf.glb");
    assert_eq!(json["scenes"][0]["nodes"], json!([3]));
    let root = Mat4::from_cols_array(&serde_json::from_value(json["nodes"][3]["matrix"].clone()).unwrap());
    assert_eq!(root.transform_point3(Vec3::Z), Vec3::Y * 2.0);
    let built = site.built_model("rig.gltf.glb");
    assert_eq!(built.collider.unwrap().bounce, 0.5);
    let durations: Vec<_> = built.clips.iter().map(|clip| (clip.name.as_str(), clip.duration)).collect();
    assert!(durations.contains(&("stride", 0.5)) && durations.contains(&("run", 0.2)), "{durations:?}");
}

#[test]
fn a_cut_keeps_each_step() {
    let mut site = Site::new();
    let times: Vec<f32> = (0..60_u8).map(|key| f32::from(key) / 30.0).collect();
    let values: Vec<f32> = (0..60_u8).flat_map(|key| [key.into(), 0.0, 0.0]).collect();
    let model = fixtures::rigged(&[("count", &[(0, "translation", "STEP", &times, &values)])]);
    site.add_with("rig.gltf", r#"cuts: [(clip: "count", start: 0.27)]"#, model.to_string());
    site.build("");
    let built = site.built_model("rig.gltf.glb");
    for key in 9..59_u8 {
        let mut pose = built.rest_pose();
        built.clips[0].apply((f32::from(key) + 0.5) / 30.0 - 0.27, &mut pose);
        assert_eq!(built.model_from_nodes(&pose)[0].translation.x, f32::from(key));
    }
}

#[test]
fn what_gltf_cannot_say_survives() {
    let mut model = square_with_variants();
    let drawn = model["meshes"][0]["primitives"][0].clone();
    let plain = json!({ "mode": 5, "attributes": { "POSITION": 0 } });
    model["meshes"] = json!([
        { "name": "Door", "primitives": [{ "attributes": {}, "material": 2 }, drawn, plain] },
        { "name": "Door", "primitives": [] },
        { "name": "Unused", "primitives": [plain] },
    ]);
    model["nodes"] = json!([
        { "name": "Door", "mesh": 0, "children": [2, 1], "extras": { "locked": true, "keys": [] } },
        { "name": "UCX_Door", "mesh": 0, "children": [3] },
        { "name": "Door", "mesh": 1, "extensions": { "KHR_node_visibility": { "visible": false } } },
        { "extensions": { "KHR_lights_punctual": { "light": 0 } } },
        { "name": "Outside the scene", "mesh": 0 },
    ]);
    model["extensions"]["KHR_lights_punctual"] = json!({ "lights": [{ "type": "point", "intensity": 5000.0 }] });
    model["accessors"].as_array_mut().unwrap().push(json!({ "componentType": 5126, "type": "SCALAR", "count": 1 }));
    model["animations"] = json!([{ "name": "Nothing", "samplers": [{ "input": 2, "output": 2 }] }]);
    // A skin that no node uses, which lists a node twice and has two roots.
    model["skins"] = json!([{ "joints": [1, 1, 4] }]);
    let mut site = Site::new();
    site.add_with("door.gltf", "collision_names: true", model.to_string());
    site.assert_models_survive("", Likeness::Exact);

    assert_eq!(site.built_model("door.gltf.glb").collision_meshes.len(), 1);
    let json = site.json_of("door.gltf.glb");
    assert_eq!(json["asset"]["extras"]["quintet_model"]["hidden_nodes"], json!([1, 2]));
    // Hiding the collider by the extension would switch off the light below it.
    let is_invisible = |node: usize| json["nodes"][node]["extensions"]["KHR_node_visibility"]["visible"] == false;
    assert_eq!((is_invisible(1), is_invisible(2)), (false, true));
}

#[test]
fn a_linked_material_file_is_in_the_model_and_leaves_its_uvs_alone() {
    let mut site = Site::new();
    site.add("textures/moss green.png", png([0, 200, 0, 255]));
    site.add("moss.material.ron", material(r#"base_color_texture: "@1", mapping: WorldTriplanar, roughness: 0.25"#));
    let link = format!(r#"materials: [(file: "{}", path: "moss.material.ron", name: "Paint")]"#, id(2));
    site.add_with("models/tile.gltf", &link, square([1.0, 0.0, 0.0]).to_string());
    site.assert_models_survive("", Likeness::Exact);
    let json = site.json_of("models/tile.gltf.glb");
    assert_eq!(json["materials"][0]["pbrMetallicRoughness"]["roughnessFactor"], 0.25);
    assert_eq!(json["images"], json!([{ "uri": "../textures/moss%20green.png" }]));
}

#[test]
fn each_image_is_written_once_with_its_own_bytes() {
    let red = png([255, 0, 0, 255]);
    let photo = fixtures::image(image::ImageFormat::Jpeg, 8, [0, 0, 255, 255]);
    let mut site = Site::new();
    site.add("red.png", &red);
    site.add("a/named.gltf", textured_square("../red.png").to_string());
    site.add("a/holds_red.gltf", textured_square(&data_uri(&red)).to_string());
    site.add("a/holds_photo.gltf", textured_square(&data_uri(&photo)).to_string());
    site.add("b/holds_photo.gltf", textured_square(&data_uri(&photo)).to_string());
    let manifest = site.build("");

    let images: Vec<_> = manifest.files.keys().filter(|path| path.ends_with("png") || path.ends_with("jpg")).collect();
    assert_eq!(images.iter().map(|path| site.read(path)).collect::<Vec<_>>(), [photo, red]);
    for (model, image) in [("a/named", 1), ("a/holds_red", 1), ("a/holds_photo", 0), ("b/holds_photo", 0)] {
        assert_eq!(site.json_of(&format!("{model}.gltf.glb"))["images"][0]["uri"], format!("../{}", images[image]));
    }
}

#[test]
fn a_copy_inside_a_model_does_not_take_a_textures_import_settings() {
    let mut site = Site::new();
    site.add_with("red.png", "size_limit: Some(2)", png([255, 0, 0, 255]));
    site.add("named.gltf", textured_square("red.png").to_string());
    site.add("holds.gltf", textured_square(&data_uri(&png([255, 0, 0, 255]))).to_string());
    site.build("");
    let width = |path| site.built_model(path).materials[0].base_color_map.as_ref().unwrap().image.width;
    assert_eq!((width("named.gltf.glb"), width("holds.gltf.glb")), (2, 4));
}

#[test]
fn a_built_model_takes_new_import_settings_on_top_of_its_own() {
    let mut site = Site::new();
    site.add_with("tile.gltf", "scale: 2", square([1.0; 3]).to_string());
    site.build("");
    site.add_with("again.glb", "scale: 3", site.read("tile.gltf.glb"));
    assert_eq!(site.source_model("again.glb").model_from_file, Affine3A::from_scale(Vec3::splat(6.0)));
    site.assert_models_survive("", Likeness::Exact);
}

/// Loads `json`, with the binary chunk of `glb`.
pub fn load_changed(folder: &Path, glb: &[u8], mut json: fixtures::Value) -> Result<Model, engine_core::Diagnostic> {
    json["buffers"][0]["uri"] = data_uri(engine_core::model::split_glb(glb).unwrap().1).into();
    Model::load(&fixtures::write(folder, "changed.gltf", json.to_string()), &Sources::default())
}

#[test]
fn damaged_notes_in_a_built_model_are_an_error() {
    let mut site = Site::new();
    site.add_with("rig.gltf", "scale: 2", fixtures::walker().to_string());
    site.build("");
    let glb = site.read("rig.gltf.glb");
    let damages = [
        ("root_node", json!(9)),
        ("scene_nodes", json!([0, 0, 1])),
        ("hidden_nodes", json!([3])),
        ("given_names", json!([[7, "x"]])),
        ("default_material", json!(5)),
        ("empty_primitives", json!([[0, 1]])),
        ("empty_meshes", json!([1])),
        ("collider", json!({ "shape": 4 })),
        ("rest_channels", json!([[9, "scale", [0]]])),
        ("rest_channels", json!([[0, "weights", [0]]])),
        ("rest_channels", json!([[0, "scale", [99]]])),
        ("node_count", json!("three")),
    ];
    for (field, value) in damages {
        let mut json = site.json_of("rig.gltf.glb");
        json["asset"]["extras"]["quintet_model"][field] = value;
        assert!(load_changed(site.folder.path(), &glb, json).is_err(), "{field}");
    }
    for count in 0..6 {
        let mut json = site.json_of("rig.gltf.glb");
        json["asset"]["extras"]["quintet_model"]["node_count"] = count.into();
        let model = load_changed(site.folder.path(), &glb, json).unwrap();
        let mut pose = model.rest_pose();
        model.clips[0].apply(0.5, &mut pose);
        assert_eq!(model.posed(&pose).triangles(), if count < 3 { 0 } else { 2 });
    }
}

#[test]
fn a_model_that_lacks_an_image_or_a_material_file_fails_the_build() {
    let lost_link = format!(r#"materials: [(file: "{}", path: "gone.material.ron", name: "Paint")]"#, id(9));
    let cut_off = &png([0; 4])[..40];
    let cases = [
        (textured_square(&data_uri(cut_off)), "", "damaged"),
        (textured_square("gone.png"), "", "gone.png"),
        (square([1.0; 3]), lost_link.as_str(), "gone.material.ron"),
    ];
    for (model, settings, cause) in cases {
        let mut site = Site::new();
        site.add("good.png", png([0; 4]));
        site.build("");
        site.add_with("tile.gltf", settings, model.to_string());
        let errors = authoring::build::build(&site.root(), &site.out()).unwrap_err();
        let error = errors[0].to_string();
        assert!(error.contains("tile.gltf") && error.contains(cause), "{error}");
    }
}
