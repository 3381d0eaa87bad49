//! Colliders that come with a model: from its import settings, and from the names of its meshes.

use engine_core::collision::{Geometry, Motion, Source};
use serde_json::json;

use super::{ARCH, assert_spans, boxes, collider, kinds};
use crate::common::quintet;
use crate::{Project, assert_near};

const BY_NAME: &str = "collision_names: true";

fn kit() -> String {
    let far = |x: f32| [[[x, 0.0, 0.0], [x + 1.0, 1.0, 1.0]]];
    [
        boxes("Arch", &ARCH),
        boxes("UCX_Arch_01", &ARCH[..2]),
        boxes("UBX_Arch_02", &ARCH[2..]),
        boxes("Crate", &far(5.0)),
    ]
    .concat()
}

#[test]
fn every_placement_has_the_collider_of_its_model() {
    let project = Project::new();
    let settings = "collider: Some((shape: Box(custom: Some((size: (9, 9, 9)))), motion: Dynamic, bounce: 0.5))";
    project.model("kit.obj", 90, &kit(), settings);
    let game = project.game_of(&[
        (1, r#"name: "Whole", Mesh: (model: "@90")"#),
        (2, r#"name: "Crate", Mesh: (model: "@90#mesh/Crate")"#),
        (3, r#"name: "Fixed", Mesh: (model: "@90"), Collider: ()"#),
        (4, r#"name: "Round", Mesh: (model: "@90"), Collider: (shape: Sphere())"#),
    ]);
    let whole = collider(&game, "Whole");
    assert_eq!((whole.source, whole.motion, whole.bounce), (Source::Model, Motion::Dynamic, 0.5));
    assert_spans(&game, "Whole", [-4.5; 3], [4.5; 3]);
    assert_spans(&game, "Crate", [5.0, 0.0, 0.0], [6.0, 1.0, 1.0]);
    assert_eq!((kinds(&game, "Fixed"), collider(&game, "Fixed").motion), ("box".into(), Motion::Static));
    assert_eq!(kinds(&game, "Round"), "sphere");
}

#[test]
fn meshes_named_for_collision_collide_and_are_not_drawn() {
    let project = Project::new();
    project.model("kit.obj", 90, &kit(), &format!("{BY_NAME}, scale: 2"));
    let game = project.game_of(&[
        (1, r#"name: "Whole", Mesh: (model: "@90")"#),
        (2, r#"name: "Arch", Mesh: (model: "@90#mesh/Arch")"#),
        (3, r#"name: "Crate", Mesh: (model: "@90#mesh/Crate")"#),
        (4, r#"name: "Open", Mesh: (model: "@90", hidden_meshes: ["Arch"])"#),
    ]);
    assert_eq!(
        ["Whole", "Arch", "Crate", "Open"].map(|name| kinds(&game, name)),
        ["box box box", "box box box", "mesh", ""]
    );
    assert_spans(&game, "Arch", [-3.0, 0.0, 0.0], [3.0, 5.0, 1.0]);
    assert_eq!(game.look(game.find("Whole").unwrap()).unwrap().triangles(), 48);
}

#[test]
fn a_placed_mesh_keeps_its_collision_meshes_where_they_were_beside_it() {
    let mut model = fixtures::square([1.0; 3]);
    let mesh = model["meshes"][0].clone();
    model["meshes"] = json!([mesh, { "name": "Proxy", "primitives": mesh["primitives"] }]);
    model["nodes"] = json!([
        { "name": "Sign", "mesh": 0, "translation": [10, 0, 0], "children": [1] },
        { "name": "Back-colonly.001", "mesh": 1, "translation": [0, 0, -1] },
        { "name": "USP_Sign", "mesh": 1, "translation": [10, 3, 0] },
    ]);
    model["scenes"][0]["nodes"] = json!([0, 2]);
    let project = Project::new();
    project.model("sign.gltf", 90, &model.to_string(), BY_NAME);
    let game = project.game_of(&[(1, r#"name: "Sign", Mesh: (model: "@90#mesh/Square")"#)]);
    let parts = collider(&game, "Sign").parts();
    assert_eq!(parts[1].shape.geometry(), &Geometry::Sphere { radius: 0.5_f32.sqrt() });
    assert_near(parts[0].transform.translation.into(), [0.0, 0.0, -1.0]);
    assert_near(parts[1].transform.translation.into(), [0.0, 3.0, 0.0]);
}

#[test]
fn new_models_honour_names_and_saved_ones_stay_as_they_were() {
    let project = Project::new();
    let outside = tempfile::tempdir().unwrap();
    let source = fixtures::write(outside.path(), "imported.obj", kit());
    project.asset("saved.obj", 90, kit() + "# saved");
    fixtures::write(project.root(), "dropped.obj", kit() + "# dropped");
    quintet(project.root(), &["import", source.to_str().unwrap(), "--into", "."]).ok();
    quintet(project.root(), &["scan"]).ok();
    let counts = |name| {
        let facts = quintet(project.root(), &["info", name, "--json"]).json();
        json!([facts["triangles"], facts["collision_meshes"]])
    };
    assert_eq!(
        ["saved.obj", "imported.obj", "dropped.obj"].map(counts),
        [json!([84, 0]), json!([48, 2]), json!([48, 2])]
    );
}

#[test]
fn an_unpacked_scene_collides_as_it_was_marked() {
    let slab = |y: f32| [[[0.0, y, 0.0], [1.0, y + 1.0, 1.0]]];
    let marked = [boxes("Floor-col", &slab(0.0)), boxes("Ivy", &slab(2.0)), boxes("Fence-convcolonly", &slab(4.0))];
    let project = Project::new();
    let outside = tempfile::tempdir().unwrap();
    for (name, contents) in [("yard.obj", marked.concat()), ("kit.obj", kit())] {
        let source = fixtures::write(outside.path(), name, contents);
        quintet(project.root(), &["import", source.to_str().unwrap(), "--into", ".", "--level"]).ok();
    }
    let yard = project.play("yard.level.ron").game;
    assert_eq!(["Floor-col", "Ivy", "Fence-convcolonly"].map(|name| kinds(&yard, name)), ["mesh", "", "box"]);
    assert!(yard.look(yard.find("Fence-convcolonly").unwrap()).is_none());
    let kit = project.play("kit.level.ron").game;
    assert_eq!(
        (kit.entities().count(), kinds(&kit, "Arch"), kinds(&kit, "Crate")),
        (2, "box box box".into(), "mesh".into())
    );
}
