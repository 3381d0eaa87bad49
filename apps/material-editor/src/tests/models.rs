//! Extracting a model's materials, and previewing on its slots.

use egui::Key;
use fixtures::{json, material, square_with_variants, write_asset};
use shell::keys::*;
use shell::testing::Sandbox;

use super::{Window, type_into};

/// Two squares, of the materials Wood and Iron, whose roughness is 0.25 and 0.5.
fn start() -> (Sandbox, Window) {
    let sandbox = Sandbox::default();
    let mut model = fixtures::square([1.0; 3]);
    let mut second = model["meshes"][0].clone();
    second["primitives"][0]["material"] = json!(1);
    model["meshes"].as_array_mut().unwrap().push(second);
    let paint = |name, roughness| json!({ "name": name, "pbrMetallicRoughness": { "roughnessFactor": roughness } });
    model["materials"] = json!([paint("Wood", 0.25), paint("Iron", 0.5)]);
    model["nodes"] = json!([{ "mesh": 0 }, { "mesh": 1, "translation": [1, 0, 0] }]);
    model["scenes"][0]["nodes"] = json!([0, 1]);
    write_asset(&sandbox.project(), "chest.gltf", 7, "Model", model.to_string());
    write_asset(&sandbox.project(), "crate.gltf", 8, "Model", model.to_string());
    write_asset(&sandbox.project(), "sofa.gltf", 9, "Model", square_with_variants().to_string());
    let file = write_asset(&sandbox.project(), "gold.material.ron", 1, "Material", material("roughness: 0.125"));
    let window = Window::start(&sandbox, Some(&file));
    (sandbox, window)
}

/// Of each slot in the preview.
fn roughness(window: &mut Window) -> Vec<f32> {
    window.settle();
    let look = window.app().editor.view.edited.look.clone().unwrap();
    look.surfaces().iter().map(|surface| surface.roughness).collect()
}

fn files_of(window: &mut Window, model: &str) -> Vec<String> {
    let links = window.workspace().project.index().material_links(model);
    links.into_iter().map(|(_, link)| format!("{}: {}", link.name, link.path)).collect()
}

#[test]
fn extraction_opens_the_first_material_on_its_slot_and_tabs_show_each_others_edits() {
    let (_sandbox, mut window) = start();
    window.click("chest");
    window.command("Extract the model's materials");
    assert!(window.app().title().starts_with("Wood.material.ron -"));
    type_into(&mut window, "Roughness", "0.75");
    assert_eq!(roughness(&mut window), [0.75, 0.5]);

    window.double_click("Iron");
    type_into(&mut window, "Roughness", "1");
    assert_eq!(roughness(&mut window), [0.75, 1.0]);
    window.click("Slot: Iron");
    window.click("Every slot");
    assert_eq!(roughness(&mut window), [1.0, 1.0]);

    window.command("Make a variant");
    type_into(&mut window, "Roughness", "0");
    assert_eq!(roughness(&mut window), [0.75, 0.0]);
    window.click("Tab gold");
    assert_eq!(roughness(&mut window), [0.125]);
}

#[test]
fn a_material_is_tried_on_one_slot_and_then_used_for_it() {
    let (_sandbox, mut window) = start();
    window.double_click("chest");
    assert_eq!(roughness(&mut window), [0.125, 0.125]);
    window.click("Slot: Every slot");
    window.click("Iron");
    assert_eq!(roughness(&mut window), [0.25, 0.125]);
    window.press(SHIFT, Key::F);
    let target = window.app().editor.stage.camera.unwrap().target;
    assert!((target.x - 1.0).abs() < (target.x - 0.5).abs(), "{target} is nearer the model's middle than the slot's");
    window.click("Use for Iron wherever the model is placed");
    assert_eq!(files_of(&mut window, "chest.gltf"), ["Iron: gold.material.ron"]);
    window.press(CTRL, Key::Z);
    assert!(files_of(&mut window, "chest.gltf").is_empty());
}

#[test]
fn a_material_of_a_variant_is_previewed_in_that_variant() {
    let (_sandbox, mut window) = start();
    let sofa = fixtures::id(9).parse().unwrap();
    window.workspace().edit_model_material(sofa, "Blue".to_owned());
    window.settle();
    type_into(&mut window, "Roughness", "0.5");
    assert_eq!(roughness(&mut window), [0.5]);
    assert_eq!(window.app().editor.view.edited.look.as_ref().unwrap().figure().slots[0].name, "Blue");
}

#[test]
fn a_models_details_set_share_and_clear_its_files() {
    let (_sandbox, mut window) = start();
    window.click("chest");
    window.click_tab("Preview");
    type_into(&mut window, "Wood", "gold");
    window.click("Wood menu");
    window.click("Use for Wood in 1 more model of this folder");
    assert_eq!(files_of(&mut window, "crate.gltf"), ["Wood: gold.material.ron"]);
    window.click("Wood menu");
    window.click("Use the model's own");
    assert!(files_of(&mut window, "chest.gltf").is_empty());
    window.press(CTRL, Key::Z);
    assert_eq!(files_of(&mut window, "chest.gltf"), ["Wood: gold.material.ron"]);
}

#[test]
fn extracting_in_a_models_details_brings_the_inspector_back() {
    let (sandbox, mut window) = start();
    window.click("chest");
    window.click_tab("Preview");
    window.click("Extract to files");
    assert!(window.shows("Base colour") && window.shows("Slot: Wood"));
    window.press(CTRL, Key::Z);
    assert!(files_of(&mut window, "chest.gltf").is_empty() && !sandbox.project().join("materials").exists());
}

#[test]
fn an_extraction_is_in_history_and_its_undoing_closes_its_tab() {
    for is_only_tab in [false, true] {
        let (_sandbox, mut window) = start();
        window.click("chest");
        window.command("Extract the model's materials");
        if is_only_tab {
            window.click("Tab gold");
            window.press(CTRL, Key::W);
        }
        window.click_tab("History");
        assert!(window.shows("Extract materials"));
        window.click_tab("Assets");
        window.press(CTRL, Key::Z);
        assert!(!window.app().title().starts_with("Wood") && !window.shows("Tab Wood"));
        assert!(window.problems().is_empty() && files_of(&mut window, "chest.gltf").is_empty());
        window.click("Extract materials");
        assert_eq!(files_of(&mut window, "chest.gltf").len(), 2);
    }
}
