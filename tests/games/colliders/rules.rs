//! Which shape and which motion an entity gets, and what `check` says of it.

use engine_core::collision::{Layers, Motion, Source};
use fixtures::brush;
use serde_json::json;

use super::{assert_spans, collider, kinds, volume};
use crate::common::quintet;
use crate::{LEVEL, Project};

const WALL: [[f64; 3]; 2] = [[0.0, 0.0, 0.0], [4.0, 3.0, 1.0]];

#[test]
fn geometry_collides_with_no_set_up() {
    let game = Project::new().with_arch("").with_walker_at(91).game_of(&[
        (1, r#"name: "Arch", Mesh: (model: "@90", hidden: true)"#),
        (2, r#"name: "Cube", Mesh: ()"#),
        (3, r#"name: "Ball", Mesh: (shape: Sphere)"#),
        (4, r#"name: "Stairs", Blockout: (shape: Stairs(rise: 0.25), size: (2, 1, 4))"#),
        (5, r#"name: "Ramp", Blockout: (shape: Ramp, size: (2, 1, 4))"#),
        (6, r#"name: "Skinned", Mesh: (model: "@91")"#),
        (12, r#"name: "Animated", Mesh: (model: "@90"), Animator: ()"#),
        (7, r#"name: "Lost", Mesh: (model: "@92")"#),
        (8, r#"name: "Grass", Mesh: (model: "@90"), Collider: (shape: None)"#),
        (9, r#"name: "Guard", Character: ()"#),
        (10, r#"name: "Torso", parent: "@9", Mesh: (shape: Cylinder)"#),
        (11, r#"name: "Flat", Mesh: (), Transform: (scale: (1, 0, 1))"#),
    ]);
    let all = ["Arch", "Cube", "Ball", "Stairs", "Ramp"].map(|name| kinds(&game, name));
    assert_eq!(all, ["mesh", "box", "sphere", "box box box box", "hull"]);
    assert_eq!(
        ["Skinned", "Animated", "Lost", "Grass", "Guard", "Torso", "Flat"].map(|name| kinds(&game, name)),
        [""; 7]
    );
    assert_eq!((volume(&collider(&game, "Stairs")), volume(&collider(&game, "Ramp")).round()), (5.0, 4.0));
    assert_spans(&game, "Ramp", [-1.0, 0.0, -2.0], [1.0, 1.0, 2.0]);
    let top_step = collider(&game, "Stairs").parts()[3].transform.translation;
    assert_eq!(top_step.to_array(), [0.0, 0.5, -1.5]);
    let arch = collider(&game, "Arch");
    assert!(arch.blocks_navigation() && arch.source == Source::Mesh && arch.parts()[0].shape.is_closed());
}

impl Project {
    fn with_walker_at(self, number: u32) -> Self {
        let mut model = fixtures::walker();
        model["skins"] = json!([{ "joints": [1] }]);
        self.asset("walker.gltf", number, model.to_string());
        self
    }
}

#[test]
fn each_shape_follows_the_mesh() {
    let with = |name: &str, shape: &str| format!(r#"name: "{name}", Mesh: (model: "@90"), Collider: (shape: {shape})"#);
    let game = Project::new().with_arch("").game_of(&[
        (1, &with("Box", "Box()")),
        (2, &with("Sphere", "Sphere()")),
        (3, &with("Capsule", "Capsule()")),
        (4, &with("Hull", "ConvexHull")),
        (5, &with("Pieces", "ConvexDecomposition(max_hulls: 4)")),
        (6, &with("Own", "Box(custom: Some((offset: (0, 5, 0), rotation: (0, 90, 0), size: (4, 2, 1))))")),
        (7, &with("Nothing", "Sphere(custom: Some((radius: 0)))")),
    ]);
    assert_eq!(
        ["Box", "Sphere", "Capsule", "Nothing"].map(|name| kinds(&game, name)),
        ["box", "sphere", "capsule", ""]
    );
    for name in ["Box", "Hull", "Pieces"] {
        assert_spans(&game, name, [-1.5, 0.0, 0.0], [1.5, 2.5, 0.5]);
    }
    assert_spans(&game, "Sphere", [-1.5, -0.25, -1.25], [1.5, 2.75, 1.75]);
    assert_spans(&game, "Capsule", [-1.5, 0.0, -1.0], [1.5, 2.5, 1.5]);
    assert_spans(&game, "Own", [-0.5, 4.0, -2.0], [0.5, 6.0, 2.0]);
    // The arch itself has 1.6 m³, and its box 3.75.
    let pieces = collider(&game, "Pieces");
    assert!(pieces.parts().len() <= 4 && (1.55..2.0).contains(&volume(&pieces)), "{}", volume(&pieces));
    assert!((volume(&collider(&game, "Hull")) - 3.75).abs() < 1e-4);
}

#[test]
fn a_brush_is_convex_until_it_is_carved() {
    let named = |name: &str, order: &str, corners, fields| {
        format!(r#"name: "{name}", order: "{order}", {}"#, brush(corners, fields, ""))
    };
    let mut game = Project::new().game_of(&[
        (1, &named("Wall", "A", WALL, "")),
        (2, &named("Clip", "B", [[4.0, 0.0, 0.0], [5.0, 3.0, 1.0]], "role: Undrawn,")),
        (3, &named("Water", "C", WALL, "role: Passable,")),
        (4, &named("Zone", "D", WALL, "role: Trigger,")),
        (5, &named("Door", "E", [[1.0, -1.0, -1.0], [2.0, 2.0, 2.0]], "role: Cut,")),
    ]);
    assert_eq!(
        ["Wall", "Clip", "Water", "Zone", "Door"].map(|name| kinds(&game, name)),
        ["mesh", "box", "", "box", ""]
    );
    let wall = collider(&game, "Wall");
    assert!(wall.parts()[0].shape.is_closed() && (volume(&wall) - 10.0).abs() < 1e-4);
    assert!(collider(&game, "Zone").trigger && !collider(&game, "Zone").blocks_navigation());
    game.set_position(game.find("Door").unwrap(), glam::Vec3::Y * 50.0);
    assert_eq!((kinds(&game, "Wall"), volume(&collider(&game, "Wall"))), ("box".into(), 12.0));
}

#[test]
fn motion_comes_from_above_unless_a_collider_says_otherwise() {
    let game = Project::new().with_arch("").game_of(&[
        (1, r#"name: "Lift", Movable: ()"#),
        (2, r#"name: "Deck", parent: "@1", Mesh: ()"#),
        (3, r#"name: "Shaft", parent: "@1", Mesh: (), Collider: (motion: Static)"#),
        (4, r#"name: "Cart", Transform: (position: (9, 0, 0)), Collider: (motion: Dynamic, mass: Some(40), friction: 0.1)"#),
        (5, r#"name: "Load", parent: "@4", Transform: (position: (0, 1, 0)), Mesh: (model: "@90")"#),
        (6, r#"name: "Bell", parent: "@5", Collider: (shape: Sphere(), trigger: true)"#),
        (7, r#"name: "Loose", parent: "@4", Mesh: (), Collider: (motion: Dynamic)"#),
    ]);
    let motions = ["Deck", "Shaft", "Load", "Bell", "Loose"].map(|name| collider(&game, name).motion);
    assert_eq!(motions, [Motion::Moved, Motion::Static, Motion::Dynamic, Motion::Moved, Motion::Dynamic]);
    let [lift, cart, load] = ["Lift", "Cart", "Load"].map(|name| game.find(name).unwrap().id());
    assert_eq!((collider(&game, "Deck").mover, game.colliders().members(cart)), (Some(lift), vec![cart, load]));
    assert_eq!((kinds(&game, "Load"), collider(&game, "Load").friction), ("box".into(), 0.1));
    let body = game.colliders().body(cart).unwrap();
    assert_eq!((body.mass, body.pose.position.x, body.parts[0].transform.translation.y), (Some(40.0), 9.0, 2.25));
    assert!(game.colliders().body(load).is_none());
}

#[test]
fn a_group_stands_for_what_is_below_it() {
    let game = Project::new().game_of(&[
        (1, r#"name: "Shelf", Collider: (shape: Box())"#),
        (2, r#"name: "Low", parent: "@1", Mesh: ()"#),
        (3, r#"name: "High", parent: "@1", Transform: (position: (0, 2, 0)), Mesh: ()"#),
        (4, r#"name: "Lawn", Collider: (shape: None)"#),
        (5, r#"name: "Tuft", parent: "@4", Mesh: ()"#),
        (6, r#"name: "Stone", parent: "@4", Mesh: (), Collider: ()"#),
        (7, r#"name: "Zone", Collider: (shape: Box(), trigger: true)"#),
        (8, r#"name: "Gate", parent: "@7", Mesh: ()"#),
    ]);
    assert_eq!(["Shelf", "Low", "Tuft", "Stone", "Gate"].map(|name| kinds(&game, name)), ["box", "", "", "box", "box"]);
    assert_spans(&game, "Shelf", [-0.5; 3], [0.5, 2.5, 0.5]);
    assert!(!collider(&game, "Gate").trigger);
}

#[test]
fn layers_are_bits_in_the_order_of_the_project() {
    let project = Project::new();
    project.set_settings(r#"collision_layers: ["Shots", "Default", "Debris"]"#);
    let game = project.game_of(&[
        (1, r#"name: "Fence", Mesh: (), Collider: (layer: "Debris", ignores: ["Shots"])"#),
        (2, r#"name: "Shield", Mesh: (), Collider: (layer: "Gone", ignores: ["Default"])"#),
    ]);
    assert_eq!(collider(&game, "Fence").layers, Layers { member_of: 4, collides_with: !2 });
    assert_eq!(collider(&game, "Shield").layers, Layers { member_of: 1, collides_with: !1 });
    assert_eq!(["Fence", "Shield"].map(|name| collider(&game, name).blocks_navigation()), [true, false]);
}

#[test]
fn check_names_what_cannot_work_and_info_counts() {
    let project = Project::new().with_arch(r#"collider: Some((layer: "Props"))"#);
    project.level(&[
        (1, r#"name: "Rock", Mesh: (model: "@90"), Collider: (shape: TriangleMesh, motion: Dynamic)"#),
        (2, r#"name: "Air", Collider: (shape: ConvexHull)"#),
        (3, r#"name: "Fence", Mesh: (), Collider: (ignores: ["Shots"])"#),
        (4, r#"name: "Zone", Collider: (shape: Box(), trigger: true, motion: Dynamic)"#),
        (5, r#"name: "Door", Blockout: (), Movable: ()"#),
    ]);
    let messages = || {
        let problems = quintet(project.root(), &["check", "--json"]).json();
        Vec::from_iter(problems.as_array().unwrap().iter().map(|it| it["message"].as_str().unwrap().to_owned()))
    };
    let all = messages();
    let wanted = ["\"Props\"", "cannot be a triangle mesh", "no geometry", "\"Shots\"", "a trigger cannot be dynamic"];
    assert!(all.len() == 5 && wanted.iter().all(|words| all.iter().any(|it| it.contains(words))), "{all:#?}");
    project.set_settings(r#"collision_layers: ["Shots", "Props"]"#);
    assert_eq!(messages().len(), 3);
    project.set_settings(&format!("collision_layers: {:?}", Vec::from_iter((0..32).map(|it| it.to_string()))));
    assert!(messages().iter().any(|it| it.contains("31 collision layers")));

    let counts = &quintet(project.root(), &["info", LEVEL, "--json"]).json()["colliders"];
    assert_eq!(counts, &json!({ "static": 1, "moved": 1, "dynamic": 1, "trigger": 1 }));
}
