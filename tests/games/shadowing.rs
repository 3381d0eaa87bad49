//! A project that declares a component with a built-in's name.

use authoring::project::Scanner;
use authoring::rename::Rename;
use engine_core::{Reflect, level};
use serde_json::{Value, json};

use crate::common::quintet;
use crate::{LEVEL, Project};

const DECLARATIONS: &str = "game.components.ron";

#[derive(Default, Reflect)]
struct Light {
    fuel: f32,
}

fn with_own_light() -> Project {
    let project = Project::new();
    let declared = fixtures::level(&[
        (1, r#"name: "Light", Declaration: ()"#),
        (2, r#"name: "fuel", parent: "@1", Property: ()"#),
    ]);
    project.asset(DECLARATIONS, 60, declared.replace("kind: Level", "kind: Components"));
    project.level(&[(1, r#"name: "Torch", Transform: (), Light: (fuel: 7), Script: (script: "@61")"#)]);
    project.asset(
        "torch.rhai",
        61,
        r#"fn update(seconds) { this.entity.set("Light.fuel", this.entity.get("Light.fuel") - 1.0); }"#,
    );
    project
}

fn exported(project: &Project, name: &str) -> Value {
    quintet(project.root(), &["export", LEVEL, "-o", name]).ok();
    serde_json::from_slice(&std::fs::read(project.root().join(name)).unwrap()).unwrap()
}

#[test]
fn exports_and_a_game_get_the_projects_component_and_no_light() {
    let project = with_own_light();
    assert_eq!(exported(&project, "out/a.json")["records"][0]["components"]["Light"], json!({ "fuel": 7.0 }));
    let gltf = exported(&project, "out/a.gltf");
    assert_eq!((&gltf["nodes"][0]["extras"]["Light"], &gltf["extensions"]), (&json!({ "fuel": 7.0 }), &Value::Null));

    let mut play = project.play(LEVEL);
    assert_eq!(play.step(), []);
    assert_eq!(play.game.having("Light").count(), 1);
    assert_eq!(play.game.all::<level::Light>().count(), 0);
    assert_eq!(play.game.all::<Light>().map(|(_, light)| light.fuel).collect::<Vec<_>>(), [6.0]);
}

#[test]
fn the_rename_that_check_offers_carries_the_values_over_and_can_be_taken_back() {
    let project = with_own_light();
    let problems = || quintet(project.root(), &["check", "--json"]).json();
    assert!(problems()[0]["message"].as_str().unwrap().contains("rename"));

    let mut scanner = Scanner::new(project.root());
    let index = scanner.survey();
    let planned = Rename::plan(&index, &index.file(DECLARATIONS), fixtures::id(1).parse().unwrap(), "Lantern").unwrap();
    planned.operation.run(&mut scanner).unwrap();
    assert_eq!(exported(&project, "out/a.json")["records"][0]["components"]["Lantern"], json!({ "fuel": 7.0 }));
    assert_eq!(problems(), json!([]));

    planned.rename.reversed().plan_again(&scanner.survey()).unwrap().operation.run(&mut scanner).unwrap();
    assert_eq!(exported(&project, "out/a.json")["records"][0]["components"]["Light"], json!({ "fuel": 7.0 }));
}
