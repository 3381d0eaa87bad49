//! What a build holds.

use std::fs;

use authoring::project::{Operation, Scanner};
use engine_core::assets::{Catalog, Sources};
use engine_core::bake::{Bake, Fingerprint, PROBES};
use engine_core::level::ResolvedLevel;
use engine_core::model::Model;
use engine_core::runtime::ProjectSettings;
use engine_core::{assets::Load, text};
use fixtures::{Value as Json, id, json};

use crate::sample::{LEVEL, NONE, Sample, differences, items, main_level, texts, tree};

const LEVEL_JSON: &str = "levels/main.level.json";

fn record<'a>(level: &'a Json, name: &str) -> &'a Json {
    items(&level["records"]).iter().find(|record| record["name"] == name).unwrap()
}

#[test]
fn the_manifest_lists_every_file_with_its_hash_and_what_uses_what() {
    let sample = Sample::new();
    let project = tree(&sample.root);
    let report = sample.build();
    assert_eq!((report.assets, report.warnings), (10, vec![]));
    assert_eq!(differences(&project, &tree(&sample.root)), NONE);

    let mut on_disk = serde_json::Map::new();
    for (path, bytes) in
        tree(&sample.out).into_iter().filter(|(path, _)| !["manifest.json", ".quintet-files"].contains(&path.as_str()))
    {
        let Some(bytes) = bytes else { continue };
        on_disk.insert(path, json!({ "hash": format!("{:016x}", text::content_hash(&bytes)), "bytes": bytes.len() }));
    }
    assert_eq!(sample.json("manifest.json")["files"], Json::from(on_disk));
    let used = [
        "materials/wall.material.ron",
        "models/bulb.gltf",
        "models/sign.gltf",
        "models/walker.gltf",
        "prefabs/lamp.level.ron",
        "scripts/sign.rhai",
        "walker.anim.ron",
        "textures/paint.png",
    ];
    let level = sample.entry(LEVEL);
    assert_eq!((&level["id"], &level["kind"], &level["path"]), (&json!(id(18)), &json!("level"), &json!(LEVEL_JSON)));
    assert!(used.iter().all(|path| items(&level["uses"]).contains(&json!(path))), "{level}");
    assert_eq!(sample.entry("models/sign.gltf")["uses"], json!(["textures/paint.png"]));
}

#[test]
fn a_level_has_its_prefabs_filled_in_and_its_own_geometry_shares_its_images() {
    let sample = Sample::new();
    let more = [
        (5, r#"name: "Step", Transform: (position: (0, 0, 3)), Blockout: (), Mesh: (model: "@17")"#),
        (6, r#"name: "Stain", Transform: (rotation: (-90, 0, 0)), Decal: (material: "@13")"#),
    ];
    sample.write(LEVEL, main_level(&more));
    sample.build();
    let level = sample.json(LEVEL_JSON);
    assert_eq!(record(&level, "Bulb")["components"]["Mesh"]["model"], "models/bulb.gltf");
    assert_eq!(record(&level, "Bulb")["parent"], id(3));
    assert_eq!(level["$schema"], "../level.schema.json");

    let geometry = sample.json(level["geometry"].as_str().unwrap());
    let extras: Vec<_> = items(&geometry["nodes"]).iter().filter_map(|node| node.get("extras")).collect();
    assert_eq!(extras.len(), 3, "{extras:?}");
    assert!(extras.contains(&&json!({ "kind": "Brushes", "entity": null, "role": "Solid" })));
    assert!(extras.contains(&&json!({ "kind": "Blockout", "entity": id(5) })));
    assert!(extras.contains(&&json!({ "kind": "Decal", "entity": id(6), "order": 0 })));
    assert_eq!(texts(&geometry["images"], "uri"), ["../textures/paint.png"]);

    // The bulb's model is placed twice, and the sign's has the same corners in another file.
    let meshes = items(&level["collider_shapes"]).iter().filter(|shape| shape["type"] == "TriangleMesh").count();
    sample.write(LEVEL, main_level(&[more[0], (7, r#"Mesh: (model: "@17")"#), (8, r#"Mesh: (model: "@17")"#)]));
    sample.build();
    let fuller = sample.json(LEVEL_JSON);
    assert_eq!(items(&fuller["colliders"]).len(), items(&level["colliders"]).len() + 2);
    assert_eq!(items(&fuller["collider_shapes"]).iter().filter(|it| it["type"] == "TriangleMesh").count(), meshes);
}

#[test]
fn the_schema_describes_every_field_of_a_level() {
    let sample = Sample::new();
    sample.set_settings("build: (merge_static: true)");
    sample.build();
    let level = sample.json(LEVEL_JSON);
    let schema = sample.json("level.schema.json");
    let keys = |object: &Json| -> Vec<String> {
        let mut keys: Vec<_> = object.as_object().unwrap().keys().filter(|key| *key != "$schema").cloned().collect();
        keys.sort();
        keys
    };
    assert_eq!(keys(&schema["properties"]), keys(&level));
    assert_eq!(keys(&schema["properties"]["records"]["items"]["properties"]), keys(record(&level, "Bulb")));
    assert!(items(&schema["required"]).iter().all(|name| level.get(name.as_str().unwrap()).is_some()));
}

#[test]
fn a_material_has_what_it_inherits_and_a_graph_refers_by_index() {
    let sample = Sample::new();
    sample.build();
    let material = &sample.json("materials/wall.material.json")["records"][0]["components"]["Material"];
    let fields = ["roughness", "metallic", "base_color_texture"].map(|field| &material[field]);
    assert_eq!(fields, [&json!(0.25), &json!(1.0), &json!("textures/paint.png")]);

    let graph = &sample.json("walker.anim.json")["compiled"];
    let at = |list: &str, index: &Json| &graph[list][index.as_u64().unwrap() as usize];
    let idle = at("states", &at("states", &graph["layers"][0]["machine"])["entry"]);
    let transition = at("transitions", &idle["candidates"][0]["transition"]);
    let check = &transition["alternatives"][0][0];
    assert_eq!(at("parameters", &check["parameter"])["name"], "go");
    assert_eq!((&check["test"], &check["consumes"]), (&json!("IsSet"), &json!(true)));
    let fall = at("states", &transition["to"]);
    let clip = at("clips", &at("nodes", &fall["root"])["clips"][0]);
    assert_eq!((&idle["name"], &fall["name"]), (&json!("Idle"), &json!("Fall")));
    assert_eq!((&clip["clip"], &clip["duration"]), (&json!("models/walker.gltf#clip/down"), &json!(1.0)));
}

#[test]
fn merging_takes_only_what_nothing_may_move_and_keeps_every_triangle_in_its_place() {
    let sample = Sample::new();
    sample.add("models/twin.gltf", 20, fixtures::square([0.0, 1.0, 0.0]).to_string());
    let records = [
        (1, r#"name: "A", Transform: (position: (1, 1, 1)), Mesh: (model: "@17")"#),
        (2, r#"name: "Twin", Transform: (position: (3, 1, 1), scale: (-1, 1, 1)), Mesh: (model: "@20")"#),
        (3, r#"name: "Far", Transform: (position: (101, 1, 1)), Mesh: (model: "@17")"#),
        (4, r#"name: "Lift", Movable: ()"#),
        (5, r#"name: "On the lift", parent: "@4", Mesh: (model: "@17")"#),
        (6, r#"name: "Door", Mesh: (model: "@17"), Door: (opens: "@7")"#),
        (7, r#"name: "Opened", Mesh: (model: "@17")"#),
        (8, r#"name: "Hidden", Mesh: (model: "@17", hidden: true)"#),
    ];
    sample.write(LEVEL, fixtures::level(&records));
    sample.set_settings("build: (merge_static: true, merge_cell: 10)");
    sample.build();
    let level = sample.json(LEVEL_JSON);
    let merged = items(&level["records"]).iter().filter(|record| record["merged"] == true);
    assert_eq!(texts(&merged.cloned().collect(), "name"), ["A", "Twin", "Far"]);

    let file = sample.out.join(level["geometry"].as_str().unwrap());
    let scene = Model::load(&file, &Sources::default()).unwrap().scene;
    let triangles: Vec<_> = scene.parts.iter().map(|part| part.geometry.triangles()).collect();
    assert_eq!(triangles, [4, 2]);
    let bounds = scene.exact_bounds(&Default::default());
    assert_eq!((bounds.min.to_array(), bounds.max.to_array()), ([0.5, 0.5, 1.0], [101.5, 1.5, 1.0]));
}

#[test]
fn navigation_is_built_for_played_levels_of_a_project_that_uses_it() {
    let sample = Sample::new();
    let floor = r#"Blockout: (size: (6, 1, 6))"#;
    let link = format!("{floor}, NavigationLink: ()");
    sample.add("plain.level.ron", 20, fixtures::level(&[(1, floor), (2, "PlayerStart: ()")]));
    sample.add("linked.level.ron", 21, fixtures::level(&[(1, &link), (2, "Environment: ()")]));
    sample.add("prefab.level.ron", 22, fixtures::level(&[(1, &link)]));
    let only = r#"only: ["plain.level.ron", "linked.level.ron", "prefab.level.ron"]"#;
    let agents = r#"agents: [(name: "rat"), (name: "big ogre", radius: 0.6)]"#;
    for (settings, expected) in [
        (format!("build: ({only})"), [0, 2, 0]),
        (format!("build: ({only}), {agents}"), [3, 3, 0]),
        (format!("build: ({only}, navigation: Always)"), [2, 2, 2]),
        (format!("build: ({only}, navigation: Never), {agents}"), [0, 0, 0]),
    ] {
        sample.set_settings(&settings);
        sample.build();
        let count = |name| items(&sample.json(&format!("{name}.level.json"))["navigation"]).len();
        assert_eq!(["plain", "linked", "prefab"].map(count), expected, "{settings}");
    }
    sample.set_settings(&format!("build: ({only}), {agents}"));
    sample.build();
    let paths = ["plain.level.nav.json", "plain.level.navmesh", "plain.level.big_ogre.navmesh"];
    assert_eq!(sample.entry("plain.level.ron")["navigation"], json!(paths));
    let exported = sample.outside("plain.nav.json");
    let catalog = Catalog::read(&sample.root).0.into();
    authoring::export::export(&sample.root.join("plain.level.ron"), &exported, None, catalog).unwrap();
    assert!(fs::read(exported).unwrap() == fs::read(sample.out.join(paths[0])).unwrap());
}

#[test]
fn a_fresh_bake_is_copied_and_a_stale_one_is_left_out_with_a_warning() {
    let sample = Sample::new();
    sample.write(LEVEL, main_level(&[(5, "ReflectionProbe: ()")]));
    sample.build();
    let file = sample.root.join(LEVEL);
    let sources = Sources::for_project(&file);
    let level = ResolvedLevel::load(&file, &sources).unwrap().document;
    let bake = Bake::of(&PROBES, &file, &sources.catalog).unwrap();
    let name = format!("{}.hdr", id(5));
    let panorama = fixtures::image(image::ImageFormat::Hdr, 2, [9, 9, 9, 255]);
    let stamp = Fingerprint::of(&level, PROBES.inputs).stamp(&sources.catalog);
    fixtures::write(&bake.folder, Bake::MANIFEST, bake.manifest(stamp, &[(name.clone(), panorama.clone())].into()));
    fixtures::write(&bake.folder, &name, &panorama);

    assert_eq!(sample.build().built, [LEVEL]);
    let path = sample.json(LEVEL_JSON)["probes"][id(5)].as_str().unwrap().to_owned();
    assert_eq!(fs::read(sample.out.join(&path)).unwrap(), panorama);
    sample.write("textures/paint.png", fixtures::png([0, 0, 255, 255]));
    let report = sample.build();
    assert_eq!(report.removed, [path]);
    assert!(report.warnings[0].message.contains("run `quintet bake`"));
}

#[test]
fn only_what_the_chosen_levels_reach_is_built_and_the_choice_follows_a_rename() {
    let sample = Sample::new();
    let everything = sample.build().assets;
    let level = |fields| fixtures::level(&[(1, fields)]);
    sample.add("levels/next.level.ron", 20, level(""));
    sample.add("prefabs/spark.level.ron", 21, level(""));
    sample.add("prefabs/unused.level.ron", 22, level(""));
    sample.add("textures/unused.png", 23, "not even an image");
    sample.write(LEVEL, main_level(&[(5, r#"Text: (text: "levels/next.level.ron")"#)]));
    let script = r#"fn start() { let quote = '"'; // "prefabs/unused.level.ron"
        print("prefabs/spark.level.ron"); print("prefabs/" + quote + ".level.ron"); }"#;
    sample.write("scripts/sign.rhai", script);
    sample.set_settings(&format!("\n    build: (only: [\"\", \"./{LEVEL}\"]), // Shipped.\n"));
    let report = sample.build();
    assert_eq!(report.assets, everything + 2);
    assert!(sample.built_sources().iter().all(|source| !source.contains("unused")));
    assert!(matches!(&report.warnings[..], [only] if only.line == Some(2) && only.message.contains("build.only")));

    let mut scanner = Scanner::new(&sample.root);
    Operation::rename(&scanner.survey(), "levels", "maps").unwrap().run(&mut scanner).unwrap();
    assert_eq!(ProjectSettings::read(&sample.root).unwrap().build.only, ["", "maps/main.level.ron"]);
    assert!(fs::read_to_string(sample.root.join("project.ron")).unwrap().contains("// Shipped."));
    assert!(sample.build().removed.contains(&LEVEL_JSON.to_owned()));

    sample.set_settings(&format!("\n    build: (only: [\"{LEVEL}\"]),\n"));
    let cause = r#"names "levels/main.level.ron", where there is no asset; did you mean "maps/main.level.ron"?"#;
    assert_eq!(sample.errors(), [format!("project.ron:2: `build.only` {cause}")]);
    let (_, problems) = authoring::project::check(&mut scanner);
    assert!(problems.contains(&sample.try_build().unwrap_err()[0]), "{problems:?}");
}

#[test]
fn names_that_would_clash_on_any_file_system_are_kept_apart() {
    let sample = Sample::empty();
    let square = fixtures::square([1.0; 3]).to_string();
    sample.add("a.gltf", 1, &square);
    sample.add("a.gltf.glb", 2, &square);
    sample.add("b.level.ron", 3, fixtures::level(&[(1, "Blockout: ()")]));
    sample.add("b.level.glb", 4, &square);
    sample.add("c.gltf", 5, &square);
    sample.add("C.gltf.GLB", 6, &square);
    sample.add("d.material.ron", 7, fixtures::material(""));
    sample.add("d.material.json/e #1%.png", 8, fixtures::png([1; 4]));
    sample.build();
    let path = |source| sample.entry(source)["path"].clone();
    assert_eq!(["a.gltf", "a.gltf.glb", "c.gltf"].map(path), ["a.gltf~2.glb", "a.gltf.glb", "c.gltf~2.glb"]);
    assert_eq!(["b.level.glb", "d.material.ron"].map(path), ["b.level.glb", "d.material~2.json"]);
    assert_eq!(sample.entry("b.level.ron")["geometry"], "b.level~2.glb");

    for source in ["a.gltf.glb", "b.level.glb", "d.material.json/e #1%.png"] {
        sample.delete(source);
    }
    sample.build();
    sample.assert_as_if_clean();
    assert_eq!(path("d.material.ron"), "d.material.json");
}

#[test]
fn a_file_with_no_handle_is_built_with_a_warning() {
    let sample = Sample::new();
    sample.write("models/new.gltf", fixtures::textured_square("new.png").to_string());
    sample.write("models/new.png", fixtures::png([7; 4]));
    let project = tree(&sample.root);
    let report = sample.build();
    assert_eq!(sample.entry("models/new.gltf")["uses"], json!(["models/new.png"]));
    assert!(report.warnings.len() == 2 && report.warnings.iter().all(|it| it.message.contains("quintet scan")));
    assert_eq!(differences(&project, &tree(&sample.root)), NONE);
    assert_eq!(sample.build().warnings, report.warnings);

    Scanner::new(&sample.root).repair();
    let report = sample.build();
    assert_eq!((report.written, report.warnings), (vec!["manifest.json".to_owned()], vec![]));
}

#[test]
fn the_demo_builds_to_the_same_bytes_from_any_copy_and_on_any_number_of_threads() {
    let build_on = |threads| {
        let sample = Sample::empty();
        let root = sample.outside(&format!("demo {threads}"));
        authoring::project::create_demo(&root).unwrap();
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        let report = pool.install(|| authoring::build::build(&root, &sample.out)).unwrap();
        assert_eq!(report.warnings, []);
        assert_eq!(sample.entry("fonts/rounded.font.ron")["pages"], json!(["fonts/rounded.font.0.png"]));
        assert!(!sample.built_sources().contains(&"fonts/rounded.ttf".to_owned()));
        tree(&sample.out)
    };
    assert_eq!(differences(&build_on(1), &build_on(5)), NONE);
}
