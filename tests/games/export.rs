use std::collections::BTreeSet;
use std::path::Path;

use authoring::project::DEMO_LEVEL;
use engine_core::assets::{Load, Sources};
use engine_core::model::Model;
use serde_json::{Value, json};

use crate::common::{corpus, quintet};
use crate::{LEVEL, Project};

fn read(file: &Path) -> Value {
    serde_json::from_slice(&std::fs::read(file).unwrap()).unwrap()
}

fn exported(project: &Project, file: &str, ending: &str) -> Value {
    let out = format!("out/export.{ending}");
    quintet(project.root(), &["export", file, "-o", &out]).ok();
    read(&project.root().join(out))
}

fn items(list: &Value) -> &[Value] {
    list.as_array().unwrap()
}

#[track_caller]
fn named<'a>(list: &'a Value, name: &str) -> &'a Value {
    items(list).iter().find(|it| it["name"] == name).unwrap()
}

fn at<'a>(list: &'a Value, index: &Value) -> &'a Value {
    &list[index.as_u64().unwrap() as usize]
}

#[track_caller]
fn assert_same_shape(folder: &Path, file: &str, wanted: &Value) {
    let found = quintet(folder, &["info", file, "--json"]).json();
    let [a, b] = [&found, wanted].map(|it| serde_json::from_value::<[glam::Vec3; 2]>(it["bounds"].clone()).unwrap());
    assert_eq!(found["triangles"], wanted["triangles"], "{file}");
    assert!((0..2).all(|end| a[end].abs_diff_eq(b[end], b[0].distance(b[1]) * 1e-4)), "{file}: {a:?} is not {b:?}");
}

/// The keywords of JSON Schema that exports use.
fn fits_schema(value: &Value, schema: &Value) -> bool {
    let is = |kind: &Value| match kind.as_str().unwrap() {
        "object" => value.is_object(),
        "array" => value.is_array(),
        "string" => value.is_string(),
        "number" => value.is_number(),
        "integer" => value.is_i64(),
        "boolean" => value.is_boolean(),
        _ => value.is_null(),
    };
    schema.as_object().unwrap().iter().all(|(keyword, rule)| match keyword.as_str() {
        "type" => rule.as_array().map_or_else(|| is(rule), |kinds| kinds.iter().any(is)),
        "const" => value == rule,
        "enum" => items(rule).contains(value),
        "oneOf" | "anyOf" => items(rule).iter().any(|it| fits_schema(value, it)),
        "required" => items(rule).iter().all(|name| value.get(name.as_str().unwrap()).is_some()),
        "properties" => {
            rule.as_object().unwrap().iter().all(|(name, it)| value.get(name).is_none_or(|own| fits_schema(own, it)))
        }
        "items" => value.as_array().is_some_and(|all| all.iter().all(|it| fits_schema(it, rule))),
        "minItems" | "maxItems" => value.as_array().is_some_and(|all| all.len() == *rule),
        "minimum" => value.as_f64() >= rule.as_f64(),
        "maximum" => value.as_f64() <= rule.as_f64(),
        _ => ["$schema", "title", "description", "format"].contains(&keyword.as_str()),
    })
}

#[test]
fn the_demo_reads_back_with_its_shape_skin_and_clips_and_the_same_bytes_each_time() {
    let project = Project::demo();
    let level = quintet(project.root(), &["info", DEMO_LEVEL, "--json"]).json();
    let outside = tempfile::tempdir().unwrap();
    for name in ["a.glb", "b.glb", "with space.gltf"] {
        let out = outside.path().join(name);
        assert_eq!(quintet(project.root(), &["export", DEMO_LEVEL, "-o", out.to_str().unwrap()]).ok().err, "");
        assert_same_shape(outside.path(), name, &level);
    }
    let [a, b] = ["a.glb", "b.glb"].map(|name| outside.path().join(name));
    assert!(std::fs::read(&a).unwrap() == std::fs::read(b).unwrap());

    let whole = Model::load(&a, &Sources::for_file(&a)).unwrap();
    let hero = project.root().join("characters/hero.glb");
    let own = Model::load_untextured(&hero).unwrap();
    let clips = |model: &Model| model.clips.iter().map(|it| (it.name.clone(), it.duration)).collect::<Vec<_>>();
    assert_eq!((whole.joints, clips(&whole), &whole.warnings), (own.joints, clips(&own), &vec![]));

    let gltf = read(&outside.path().join("with space.gltf"));
    let nodes = &gltf["nodes"];
    assert_eq!(items(nodes).iter().filter(|it| it["extras"]["id"].is_string()).count(), level["entities"]);
    let door = &named(nodes, "Left leaf")["extras"]["Door"];
    assert_eq!(*door, json!({ "trigger": named(nodes, "Trigger")["extras"]["id"], "swing": 90.0, "speed": 150.0 }));
    assert_eq!(named(nodes, "Hero")["extras"]["Script"]["script"], "scripts/walker.rhai");
    assert!(named(nodes, "Title")["mesh"].is_u64());
    assert!(
        items(&named(nodes, "left_hand")["children"])
            .iter()
            .any(|it| at(nodes, it)["extras"]["Attachment"].is_object())
    );
}

#[test]
fn meshes_and_textures_are_shared_and_materials_lights_and_cameras_are_as_edited() {
    let project = Project::new();
    project.asset("square.gltf", 50, fixtures::textured_square("paint.png").to_string());
    project.asset("paint.png", 52, fixtures::png([255, 0, 0, 255]));
    let edited = r#"base_color: (0, 1, 0, 0.5), base_color_texture: "@52", alpha_mode: Blend, uv_tiling: (2, 3)"#;
    project.asset("glass.material.ron", 51, fixtures::material(edited));
    project.level(&[
        (1, r#"name: "A", Mesh: (model: "@50")"#),
        (2, r#"name: "B", parent: "@1", Transform: (position: (1, 2, 3)), Mesh: (model: "@50"), Loot: (gold: 3)"#),
        (3, r#"name: "C", Mesh: (model: "@50", materials: ["@51"])"#),
        (4, r#"name: "Lamp", Light: (kind: Spot(range: 4), intensity: 8), Camera: (near: 0.5)"#),
    ]);
    let gltf = exported(&project, LEVEL, "gltf");
    let [a, b, c, lamp] = ["A", "B", "C", "Lamp"].map(|name| named(&gltf["nodes"], name));
    assert_eq!((at(&gltf["nodes"], &a["children"][0]), &b["translation"]), (b, &json!([1.0, 2.0, 3.0])));
    assert_eq!(b["extras"], json!({ "Loot": { "gold": 3 }, "id": fixtures::id(2) }));
    assert_eq!((&a["mesh"], items(&gltf["images"]).len()), (&b["mesh"], 1));

    let [plain, glass] = [a, c].map(|node| &at(&gltf["meshes"], &node["mesh"])["primitives"][0]);
    assert_eq!(plain["attributes"], glass["attributes"]);
    let material = at(&gltf["materials"], &glass["material"]);
    let color = &material["pbrMetallicRoughness"];
    assert_eq!((&material["alphaMode"], &color["baseColorFactor"]), (&json!("BLEND"), &json!([0.0, 1.0, 0.0, 0.5])));
    assert_eq!(color["baseColorTexture"]["extensions"]["KHR_texture_transform"]["scale"], json!([2.0, 3.0]));

    let lights = &gltf["extensions"]["KHR_lights_punctual"]["lights"];
    let bulb = at(&gltf["nodes"], &lamp["children"][0]);
    let light = at(lights, &bulb["extensions"]["KHR_lights_punctual"]["light"]);
    assert_eq!([&light["type"], &light["range"]], [&json!("spot"), &json!(4.0)]);
    assert_eq!(light["intensity"], 8.0 * 683.0);
    assert_eq!(at(&gltf["cameras"], &lamp["camera"])["perspective"]["znear"], 0.5);
}

#[test]
fn a_light_is_exported_in_the_colour_of_its_temperature_with_its_size() {
    use engine_core::glam::Vec3;

    let project = Project::new();
    project.level(&[(1, "Light: (temperature: 1900, intensity: 2, size: Some(0.25), shadows: false)")]);
    let gltf = exported(&project, LEVEL, "gltf");
    let light = &gltf["extensions"]["KHR_lights_punctual"]["lights"][0];
    let color = Vec3::from([0, 1, 2].map(|channel| light["color"][channel].as_f64().unwrap() as f32));
    assert!(color.x == 1.0 && (0.2..0.3).contains(&color.y) && color.z < 0.01, "{color}");
    let luminance = color.dot(Vec3::new(0.2126, 0.7152, 0.0722)) * light["intensity"].as_f64().unwrap() as f32;
    assert!((luminance - 2.0 * 683.0).abs() < 0.5, "{luminance}");
    assert_eq!(light["extras"]["quintet_light"], json!({ "shadows": false, "size": 0.25 }));
}

#[test]
fn json_has_paths_and_every_default_and_fits_its_schema() {
    let project = Project::demo();
    let [level, graph, material] =
        [DEMO_LEVEL, "characters/hero.anim.ron", "materials/wood.material.ron"].map(|file| {
            let mut data = exported(&project, file, "json");
            let schema = read(&project.root().join("out").join(data["$schema"].as_str().unwrap()));
            let whole = data.clone();
            assert!(fits_schema(&data, &schema), "{file}");
            let components = data["records"][0]["components"].as_object_mut().unwrap();
            *components.values_mut().next().unwrap() = json!({});
            assert!(!fits_schema(&data, &schema), "{file}");
            whole["records"].clone()
        });
    let hero = &named(&level, "Hero")["components"];
    assert_eq!(
        [&hero["Mesh"]["model"], &hero["Transform"]["scale"]],
        [&json!("characters/hero.glb"), &json!([1.0, 1.0, 1.0])]
    );
    assert_eq!(hero["Walker"]["camera"], named(&level, "Camera")["id"]);
    let mut seen = BTreeSet::new();
    for record in items(&level) {
        assert!(record["parent"].as_str().is_none_or(|parent| seen.contains(parent)));
        seen.insert(record["id"].as_str().unwrap());
    }
    assert!(items(&graph).iter().any(|it| it["components"]["Clip"]["clip"] == "characters/hero.glb#clip/Jump"));
    assert_eq!(material[0]["components"]["Material"]["base_color_texture"], "textures/wood_color.png");
}

#[test]
fn bad_requests_write_nothing_and_a_missing_model_is_a_warning() {
    let project = Project::new();
    let model = project.asset("square.gltf", 50, fixtures::square([1.0; 3]).to_string());
    project.level(&[(1, r#"name: "A", Mesh: (model: "@50")"#), (2, r#"name: "Lost", Mesh: (model: "@51")"#)]);
    let before = std::fs::read(&model).unwrap();
    quintet(project.root(), &["export", LEVEL, "-o", "square.gltf"]).fails_saying(&["square.gltf", "would replace"]);
    quintet(project.root(), &["export", LEVEL, "-o", "out.fbx"]).fails_saying(&["out.fbx", ".glb"]);
    quintet(project.root(), &["export", "absent.level.ron", "-o", "out.glb"]).fails_saying(&["absent.level.ron"]);
    assert!(std::fs::read(&model).unwrap() == before && !project.root().join("out.glb").exists());

    assert!(quintet(project.root(), &["export", LEVEL, "-o", "out.gltf"]).ok().err.contains(&fixtures::id(51)));
    assert_eq!(named(&read(&project.root().join("out.gltf"))["nodes"], "Lost").get("mesh"), None);
}

#[test]
#[cfg_attr(not(corpus), ignore = "QUINTET_CORPUS is not set")]
fn every_conformance_model_keeps_its_shape_through_a_level_and_an_export() {
    for (name, wanted) in read(&corpus().join("gltf/expected.json")).as_object().unwrap() {
        let project = Project::new();
        let source = corpus().join("gltf").join(name);
        quintet(project.root(), &["import", source.to_str().unwrap(), "--into", ".", "--level"]).ok();
        let stem = source.file_stem().unwrap().display();
        let out = format!("out/{stem}.glb");
        quintet(project.root(), &["export", &format!("{stem}.level.ron"), "-o", &out]).ok();
        assert_same_shape(project.root(), &out, wanted);
    }
}
