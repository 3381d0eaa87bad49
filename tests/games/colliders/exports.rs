//! Colliders in glTF and in JSON, and back from glTF.

use engine_core::collision::Motion;
use engine_core::runtime::Game;
use fixtures::brush;
use serde_json::{Value, json};

use super::{ARCH, assert_spans, boxes, collider, kind_of, kinds, part_bounds};
use crate::common::quintet;
use crate::{LEVEL, Project};

const LAYERS: &str = r#"collision_layers: ["Shots"]"#;

fn yard() -> Project {
    let project = Project::new().with_arch("");
    project.set_settings(LAYERS);
    let capsule = "Capsule(custom: Some((offset: (0, 1, 0), radius: 0.25, height: 2)))";
    project.level(&[
        (1, r#"name: "Arch", Transform: (position: (0, 0, 9), rotation: (0, 90, 0)), Mesh: (model: "@90")"#),
        (2, r#"name: "Twin", Transform: (scale: (-1, 2, 1)), Mesh: (model: "@90")"#),
        (3, &format!(r#"name: "Post", Mesh: (), Collider: (shape: {capsule}, ignores: ["Shots"], bounce: 0.25)"#)),
        (4, r#"name: "Cart", Transform: (position: (5, 0, 0)), Collider: (motion: Dynamic)"#),
        (5, r#"name: "Bed", parent: "@4", Blockout: (size: (2, 1, 1))"#),
        (6, r#"name: "Load", parent: "@4", Transform: (position: (0, 2, 0)), Mesh: ()"#),
        (7, r#"name: "Zone", Collider: (shape: Sphere(), trigger: true, layer: "Shots")"#),
        (8, r#"name: "Lift", Transform: (position: (0, 7, 0)), Movable: ()"#),
        (9, &format!(r#"name: "Deck", parent: "@8", {}"#, brush([[0.0; 3], [2.0, 0.5, 2.0]], "", ""))),
        (10, &format!(r#"name: "Floor", {}"#, brush([[-9.0, -1.0, -9.0], [9.0, 0.0, 9.0]], "", ""))),
        (11, r#"name: "Grass", Mesh: (model: "@90"), Collider: (shape: None)"#),
        (12, r#"name: "Ramp", Blockout: (shape: Ramp)"#),
    ]);
    project
}

fn exported(project: &Project, name: &str) -> Value {
    let out = format!(".out/{name}");
    assert_eq!(quintet(project.root(), &["export", LEVEL, "-o", &out]).ok().err, "");
    serde_json::from_slice(&std::fs::read(project.root().join(out)).unwrap()).unwrap()
}

fn at<'a>(list: &'a Value, index: &Value) -> &'a Value {
    &list[index.as_u64().unwrap() as usize]
}

fn node<'a>(file: &'a Value, name: &str) -> &'a Value {
    file["nodes"].as_array().unwrap().iter().find(|node| node["name"] == name).unwrap()
}

fn body<'a>(file: &'a Value, name: &str) -> &'a Value {
    &node(file, name)["extensions"]["OMI_physics_body"]
}

fn shape<'a>(file: &'a Value, name: &str, role: &str) -> &'a Value {
    at(&file["extensions"]["OMI_physics_shape"]["shapes"], &body(file, name)[role]["shape"])
}

#[test]
fn gltf_has_bodies_and_shapes_that_nothing_draws_or_requires() {
    let project = yard();
    let file = exported(&project, "yard.gltf");
    assert_eq!(
        (&file["extensionsUsed"], &file["extensionsRequired"]),
        (&json!(["OMI_physics_body", "OMI_physics_shape"]), &Value::Null)
    );
    assert_eq!(
        shape(&file, "Arch", "collider"),
        &json!({ "type": "trimesh", "trimesh": { "mesh": node(&file, "Arch")["mesh"] } })
    );
    assert_eq!(body(&file, "Arch"), body(&file, "Twin"));
    assert_eq!(
        shape(&file, "Post collider", "collider")["capsule"],
        json!({ "height": 1.5, "radiusBottom": 0.25, "radiusTop": 0.25 })
    );
    let lists = &file["extensions"]["OMI_physics_body"];
    let post = &body(&file, "Post collider")["collider"];
    assert_eq!(at(&lists["physicsMaterials"], &post["physicsMaterial"])["restitution"], 0.25);
    let filter = json!({ "collisionSystems": ["Default"], "notCollideWithSystems": ["Shots"] });
    assert_eq!(at(&lists["collisionFilters"], &post["collisionFilter"]), &filter);
    let extras = &node(&file, "Post collider")["extras"]["quintet_collider"];
    assert_eq!(
        (&extras["type"], &extras["height"], &extras["motion"]),
        (&json!("Capsule"), &json!(2.0), &json!("Static"))
    );
    // Three cubic metres of wood: two at a height of 0.5, and one at 2.
    assert_eq!(
        body(&file, "Cart")["motion"],
        json!({ "type": "dynamic", "mass": 1500.0, "centerOfMass": [0.0, 1.0, 0.0] })
    );
    assert_eq!(body(&file, "Lift")["motion"], json!({ "type": "kinematic" }));
    assert_eq!(at(&file["nodes"], &node(&file, "Lift")["children"][0]), node(&file, "Deck collider"));
    assert_eq!(shape(&file, "Zone trigger shape", "trigger")["type"], "sphere");
    assert_eq!((body(&file, "Grass"), &node(&file, "Ramp collider")["mesh"]), (&Value::Null, &Value::Null));

    let triangles = |name| quintet(project.root(), &["info", name, "--json"]).json()["triangles"].clone();
    assert_eq!(triangles(".out/yard.gltf"), triangles(LEVEL));
}

/// Each shape with its place in the world and its settings.
fn all_shapes(game: &Game) -> Vec<String> {
    let mut all = Vec::new();
    for (_, it) in game.colliders().iter() {
        for part in it.parts() {
            let bounds = part_bounds(&part, &it.world_from_local);
            let corners = [bounds.min, bounds.max].map(|corner| (corner * 1000.0).round().as_ivec3());
            all.push(format!("{:?}", (kind_of(&part), corners, it.motion, it.trigger, it.layers, it.bounce)));
        }
    }
    all.sort();
    all
}

#[test]
fn a_level_comes_back_from_gltf_with_the_same_shapes() {
    let project = yard();
    exported(&project, "yard.gltf");
    let other = Project::new();
    other.set_settings(LAYERS);
    let file = project.root().join(".out/yard.gltf");
    quintet(other.root(), &["import", file.to_str().unwrap(), "--into", ".", "--level"]).ok();
    assert_eq!(quintet(other.root(), &["check", "--json"]).json(), json!([]));
    let back = other.play("yard.level.ron").game;
    assert_eq!(all_shapes(&back), all_shapes(&project.play(LEVEL).game));
    assert_eq!(back.colliders().body(back.find("Cart").unwrap().id()).unwrap().mass, Some(1500.0));
}

#[test]
fn the_khronos_extensions_are_read_and_nonsense_in_them_is_passed_over() {
    let mut model = fixtures::square([1.0; 3]);
    model["extensionsUsed"] = json!(["KHR_implicit_shapes", "KHR_physics_rigid_bodies"]);
    let shapes = json!([{ "type": "capsule" }, { "type": "cylinder", "cylinder": { "height": 3 } }, { "type": 7 }]);
    model["extensions"] = json!({ "KHR_implicit_shapes": { "shapes": shapes } });
    let with = |name: &str, body: Value| json!({ "name": name, "mesh": 0, "extensions": { "KHR_physics_rigid_bodies": body } });
    model["nodes"] = json!([
        with("Pin", json!({ "motion": { "mass": 2 }, "collider": { "geometry": { "shape": 0 } } })),
        with("Drum", json!({ "motion": { "isKinematic": true }, "collider": { "geometry": { "shape": 1 } } })),
        with("Slab", json!({ "collider": { "geometry": { "node": 2, "convexHull": true } } })),
        with(
            "Odd",
            json!({ "collider": { "geometry": { "shape": 2 } }, "trigger": { "geometry": { "mesh": 99 } }, "motion": 3 })
        ),
    ]);
    model["scenes"][0]["nodes"] = json!([0, 1, 2, 3]);
    let project = Project::new();
    let outside = tempfile::tempdir().unwrap();
    let source = fixtures::write(outside.path(), "lane.gltf", model.to_string());
    quintet(project.root(), &["import", source.to_str().unwrap(), "--into", ".", "--level"]).ok();
    let game = project.play("lane.level.ron").game;
    assert_eq!(
        ["Pin", "Drum", "Drum collider", "Slab", "Odd"].map(|name| kinds(&game, name)),
        ["capsule", "", "hull", "box", ""]
    );
    assert_eq!((collider(&game, "Pin").mass, collider(&game, "Drum collider").motion), (Some(2.0), Motion::Moved));
    assert_spans(&game, "Pin", [-0.25, -0.5, -0.25], [0.25, 0.5, 0.25]);
    assert_spans(&game, "Drum collider", [-0.25, -1.5, -0.25], [0.25, 1.5, 0.25]);
}

#[test]
fn meshes_that_are_only_for_collision_are_exported_as_shapes_alone() {
    let project = Project::new();
    let marked = [boxes("Arch", &ARCH), boxes("UCX_Arch", &ARCH[..1]), boxes("Fence-colonly", &ARCH[1..2])];
    project.model("arch.obj", 90, &marked.concat(), "collision_names: true");
    project.level(&[
        (1, r#"name: "Whole", Mesh: (model: "@90")"#),
        (2, r#"name: "Part", Mesh: (model: "@90#mesh/Fence-colonly", hidden: true)"#),
    ]);
    let file = exported(&project, "arch.gltf");
    let drawn = file["nodes"].as_array().unwrap().iter().filter(|node| node.get("mesh").is_some());
    assert_eq!(Vec::from_iter(drawn.map(|node| &node["name"])), ["Arch"]);
    assert_eq!(
        ["Whole collider", "Part collider"].map(|name| &shape(&file, name, "collider")["type"]),
        ["box", "trimesh"]
    );
}

#[test]
fn json_has_each_shape_once() {
    let file = exported(&yard(), "yard.json");
    let of =
        |number| file["colliders"].as_array().unwrap().iter().find(|it| it["entity"] == fixtures::id(number)).unwrap();
    let first_shape = |number| at(&file["collider_shapes"], &of(number)["parts"][0]["shape"]);
    assert_eq!((&of(1)["parts"], first_shape(1)["indices"].as_array().unwrap().len()), (&of(2)["parts"], 108));
    assert_eq!(first_shape(3), &json!({ "type": "Capsule", "radius": 0.25, "height": 2.0 }));
    assert_eq!((&of(3)["parts"][0]["matrix"][13], &of(3)["ignores"]), (&json!(1.0), &json!(["Shots"])));
    assert_eq!(
        (&of(4)["mass"], &of(6)["body"], &of(6)["motion"]),
        (&json!(1500.0), &json!(fixtures::id(4)), &json!("Dynamic"))
    );
    assert_eq!((&of(7)["layer"], &file["collision_layers"]), (&json!("Shots"), &json!(["Default", "Shots"])));
    assert_eq!(file["colliders"].as_array().unwrap().len(), 10);
}

#[test]
fn the_project_chooses_what_is_exported() {
    let project = yard();
    project.set_settings(&format!("{LAYERS}, exported_colliders: Chosen, engine: Godot"));
    let file = exported(&project, "chosen.gltf");
    assert_eq!(
        (body(&file, "Arch"), &shape(&file, "Post collider", "collider")["type"]),
        (&Value::Null, &json!("convex"))
    );
    project.set_settings(&format!("{LAYERS}, exported_colliders: None"));
    let file = exported(&project, "none.gltf");
    assert_eq!(
        (&file["extensionsUsed"], &node(&file, "Post")["extras"]["Collider"]["bounce"]),
        (&Value::Null, &json!(0.25))
    );
    assert_eq!(exported(&project, "none.json").get("colliders"), None);
}
