//! The material variants of glTF models.

use engine_core::assets::AssetRef;
use engine_core::input::Input;
use engine_core::level::MaterialVariant;
use engine_core::model::Model;
use engine_core::runtime::Game;
use engine_core::script::Scripts;
use serde_json::{Value, json};

use crate::{Studio, warnings};

fn studio() -> Studio {
    let studio = Studio::new();
    studio.asset("shoe.gltf", 50, fixtures::square_with_variants().to_string());
    studio
}

fn worn(model: &Model, variant: &str) -> Vec<String> {
    let figure = model.variant_figure(&AssetRef::default(), &MaterialVariant(variant.into())).unwrap();
    figure.slots.iter().map(|surface| surface.name.clone()).collect()
}

#[test]
fn a_model_keeps_all_its_variants_through_an_export() {
    let studio = studio();
    let export = studio.export("game/shoe.gltf");
    assert_eq!(export.warnings, "");
    assert_eq!(export.model.variants, ["Rust", "Sea", "Ruby"]);
    let materials = ["", "Rust", "Sea", "Ruby", "Other"].map(|variant| worn(&export.model, variant).concat());
    assert_eq!(materials, ["White", "Red", "Blue", "Red", "White"]);
    assert!(studio.run(&["info", "game/shoe.gltf"]).ok().out.contains("variants: Rust, Sea, Ruby\n"));
}

#[test]
fn slots_follow_the_scene_when_nodes_share_meshes() {
    let mut model = fixtures::square_with_variants();
    let plain = fixtures::square([1.0; 3])["meshes"][0].clone();
    model["meshes"].as_array_mut().unwrap().push(plain);
    model["nodes"] = json!([{ "mesh": 1 }, { "mesh": 1 }, { "mesh": 0 }]);
    model["scenes"][0]["nodes"] = json!([0, 1, 2]);
    assert_eq!(worn(&Studio::new().model("a.gltf", model.to_string()), "Sea"), ["White", "Blue"]);
}

#[test]
fn a_level_is_exported_with_what_each_placement_chose() {
    let studio = studio();
    studio.asset("gold.material.ron", 51, fixtures::material(""));
    let export = studio.export_level(&[
        (1, r#"name: "Whole", Mesh: (model: "@50", variant: "Sea")"#),
        (2, r#"name: "Part", Mesh: (model: "@50#mesh/Square", variant: "Ruby")"#),
        (3, r#"name: "Plain", Mesh: (model: "@50")"#),
        (4, r#"name: "Repainted", Mesh: (model: "@50", variant: "Sea", materials: ["@51"])"#),
    ]);
    let item = |list: &str, index: &Value| &export.json[list][index.as_u64().unwrap() as usize];
    let material =
        |name| &item("materials", &item("meshes", &export.node(name)["mesh"])["primitives"][0]["material"])["name"];
    assert_eq!(["Whole", "Part", "Plain", "Repainted"].map(material), ["Blue", "Red", "White", "gold"]);
    assert!(export.model.variants.is_empty());
}

#[test]
fn a_game_draws_the_variant_and_a_script_can_change_it() {
    let studio = studio();
    studio.asset("dye.rhai", 60, r#"fn update(seconds) { this.entity.set("Mesh.variant", "Rust"); }"#);
    let shoe = r#"name: "Shoe", Mesh: (model: "@50", variant: "Sea"), Script: (script: "@60")"#;
    studio.asset("main.level.ron", 70, fixtures::level(&[(1, shoe)]));
    let mut game = Game::open(studio.path("game")).unwrap();
    game.load_level("main.level.ron").unwrap();
    let shoe = game.find("Shoe").unwrap();
    assert_eq!(game.look(shoe).unwrap().surfaces()[0].name, "Blue");
    assert_eq!(Scripts::default().update(&mut game, &Input::default(), 0.1), []);
    game.tick(0.1);
    assert_eq!(game.look(shoe).unwrap().surfaces()[0].name, "Red");
}

#[test]
fn check_names_a_variant_that_the_model_lacks() {
    let studio = studio();
    studio.asset(
        "shoe.level.ron",
        71,
        fixtures::level(&[(1, r#"name: "Inner", Mesh: (model: "@50", variant: "Sea")"#)]),
    );
    let overriding = r#"Prefab: (level: "@71", overrides: [(entity: "@1", field: "Mesh.variant", value: "Moss")])"#;
    let records = [(2, r#"name: "Shoe", Mesh: (model: "@50", variant: "Sky")"#), (3, overriding)];
    studio.asset("main.level.ron", 70, fixtures::level(&records));
    let ran = studio.run(&["check", "game"]);
    let said = [ran.out, ran.err].concat();
    assert_eq!(said.matches("no material variant").count(), 2, "{said}");
    assert!(said.contains(r#""Shoe": its model has no material variant named "Sky""#), "{said}");
    assert!(said.contains(r#""Inner": its model has no material variant named "Moss""#), "{said}");
}

#[test]
fn a_mapping_that_leads_nowhere_is_a_warning() {
    let mut model = fixtures::square_with_variants();
    let mappings = &mut model["meshes"][0]["primitives"][0]["extensions"]["KHR_materials_variants"]["mappings"];
    mappings[0]["material"] = 9.into();
    mappings[1]["variants"] = json!([1, 7]);
    let model = Studio::new().model("a.gltf", model.to_string());
    let wanted = ["material 9 is used but does not exist", "material variant 7 is used but does not exist"];
    assert_eq!(warnings(&model), wanted);
    assert_eq!([worn(&model, "Rust").concat(), worn(&model, "Sea").concat()], ["White", "Blue"]);
}
