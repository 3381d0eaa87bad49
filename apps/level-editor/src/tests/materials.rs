use egui::Key;
use engine_core::level::{Blockout, Environment, Mesh};
use fixtures::{json, material, png, square, write_asset};
use glam::vec3;
use shell::testing::Sandbox;

use super::{Desk, id};

/// A model of two squares side by side, with a material each. The second has an embedded texture.
fn with_pair() -> Desk {
    let (sandbox, mut model) = (Sandbox::default(), square([1.0, 0.0, 0.0]));
    let (mut mesh, mut paint) = (model["meshes"][0].clone(), model["materials"][0].clone());
    (mesh["primitives"][0]["material"], paint["name"]) = (json!(1), json!("Moss/old"));
    paint["pbrMetallicRoughness"] = json!({ "baseColorTexture": { "index": 0 } });
    model["meshes"].as_array_mut().unwrap().push(mesh);
    model["materials"].as_array_mut().unwrap().push(paint);
    (model["images"], model["textures"]) =
        (json!([{ "uri": fixtures::data_uri(&png([0, 150, 0, 255])) }]), json!([{ "source": 0 }]));
    (model["nodes"], model["scenes"][0]["nodes"]) =
        (json!([{ "mesh": 0 }, { "mesh": 1, "translation": [1, 0, 0] }]), json!([0, 1]));
    write_asset(&sandbox.project(), "kit/pair.gltf", 7, "Model", model.to_string());
    write_asset(
        &sandbox.project(),
        "blue.material.ron",
        8,
        "Material",
        material("base_color: (0, 0, 1, 1), unlit: true"),
    );
    Desk::in_sandbox(
        sandbox,
        &fixtures::level(&[(1, r#"name: "Pair", Transform: (scale: (3, 3, 3)), Mesh: (model: "@7")"#)]),
    )
}

fn colors(desk: &mut Desk) -> [[u8; 4]; 2] {
    let shell::testing::App { editor, workspace, .. } = desk.app();
    let picture = workspace
        .services
        .renderer
        .image(&editor.world.level.scene, &editor.view.camera_view(), &Default::default())
        .unwrap();
    [0.0, 3.0]
        .map(|x| editor.view.camera_view().project(vec3(x, 0.5, 0.0)).unwrap())
        .map(|at| picture.get_pixel(at.x as u32, at.y as u32).0)
}

#[test]
fn a_dropped_material_takes_the_slot_under_the_pointer_and_follows_its_file() {
    let mut desk = with_pair();
    let (from, left, right) =
        (desk.place_of("blue"), desk.on_screen(vec3(0.0, 0.5, 0.0)), desk.on_screen(vec3(3.0, 0.5, 0.0)));
    desk.drag(from, left);
    assert_eq!(colors(&mut desk), [[0, 0, 255, 255], [0, 150, 0, 255]]);
    desk.move_to(right);
    desk.release();
    assert_eq!((colors(&mut desk), desk.steps().len()), ([[255, 0, 0, 255], [0, 0, 255, 255]], 1));
    desk.sandbox.write("blue.material.ron", material("unlit: true"));
    desk.wait_until("the saved change shows", |driver| {
        driver.app().editor.world.level.look(id(1)).unwrap().surfaces()[1].base_color.x == 1.0
    });
    assert_eq!(colors(&mut desk)[1], [255; 4]);
}

#[test]
fn extracted_materials_look_the_same_and_are_not_made_twice() {
    let mut desk = with_pair();
    let before = colors(&mut desk);
    for _ in 0..2 {
        desk.select(&[1]);
        desk.command("Extract materials");
        let index = desk.workspace().project.index();
        let files: Vec<_> = index.material_links("kit/pair.gltf").into_iter().map(|(_, link)| link.path).collect();
        assert_eq!(files, ["materials/pair/Moss_old.material.ron", "materials/pair/Paint.material.ron"]);
        assert_eq!((index.under("materials/pair").count(), colors(&mut desk)), (3, before));
        assert_eq!(desk.steps(), ["Extract materials"]);
        desk.ctrl(Key::Z);
    }
}

#[test]
fn a_tinted_extracted_material_shows_on_the_model_unless_the_entity_has_its_own() {
    let mut desk = with_pair();
    desk.select(&[1]);
    desk.command("Extract materials");
    assert!(desk.shows("Edit material 1") && !desk.shows("Extract and edit"));
    desk.sandbox.write("materials/pair/Paint.material.ron", material("unlit: true"));
    desk.wait_until("the saved change shows", |driver| {
        driver.app().editor.world.level.look(id(1)).unwrap().surfaces()[0].base_color.y == 1.0
    });
    assert_eq!(colors(&mut desk), [[255; 4], [0, 150, 0, 255]]);
    let blue = fixtures::id(8).parse::<engine_core::assets::AssetId>().unwrap();
    desk.workspace().edit("Paint", |tx| tx.update(id(1), |mesh: &mut Mesh| mesh.materials.set(0, blue.into())));
    desk.settle();
    assert_eq!(colors(&mut desk)[0], [0, 0, 255, 255]);
}

#[test]
fn an_environment_comes_with_a_sun_and_is_made_once() {
    let mut desk = Desk::with(&[]);
    desk.command("Environment");
    desk.key(Key::Escape);
    desk.command("Environment");
    let active = desk.workspace().tab.selection.active().unwrap();
    assert!(
        desk.tree() == "Sun, Environment" && desk.workspace().tab.document.component::<Environment>(active).is_some()
    );
}

#[test]
fn a_material_dropped_on_one_of_the_selection_goes_to_all_of_it() {
    let sandbox = Sandbox::default();
    write_asset(&sandbox.project(), "blue.material.ron", 8, "Material", material("unlit: true"));
    let mut desk = Desk::in_sandbox(sandbox, &fixtures::level(super::YARD));
    desk.select(&[2, 3]);
    let (from, to) = (desk.place_of("blue"), desk.on_screen(vec3(3.0, 0.5, 0.0)));
    desk.drag(from, to);
    desk.release();
    let slots =
        [1, 2, 3].map(|number| desk.workspace().tab.document.component::<Mesh>(id(number)).unwrap().materials.0.len());
    assert_eq!((slots, desk.selected()), ([0, 1, 1], "Load, Well".into()));
}

#[test]
fn an_extracted_material_keeps_how_each_map_lies() {
    let sandbox = Sandbox::default();
    let mut model = fixtures::textured_square(&fixtures::data_uri(&png([128, 128, 255, 255])));
    let finer = json!({ "KHR_texture_transform": { "scale": [8, 8] } });
    model["materials"][0]["normalTexture"] = json!({ "index": 0, "extensions": finer });
    write_asset(&sandbox.project(), "wall.gltf", 7, "Model", model.to_string());
    let mut desk = Desk::in_sandbox(sandbox, &fixtures::level(&[(1, r#"Mesh: (model: "@7")"#)]));
    desk.select(&[1]);
    desk.command("Extract materials");
    assert_eq!(desk.workspace().project.index().material_links("wall.gltf").len(), 1);
    let surface = desk.app().editor.world.level.look(id(1)).unwrap().surfaces()[0].clone();
    assert_eq!(surface.maps().map(|(_, map)| map.transform.matrix2.x_axis.x).collect::<Vec<_>>(), [1.0, 8.0]);
}

#[test]
fn a_new_light_suits_the_levels_exposure() {
    let intensity = |exposure: &str| {
        let mut desk = Desk::with(&[(1, &format!("Environment: (exposure: {exposure})"))]);
        desk.command("Point light");
        desk.workspace().tab.document.all::<engine_core::level::Light>().next().unwrap().1.intensity
    };
    assert_eq!(intensity("-3"), intensity("0") * 8.0);
}

#[test]
fn the_engine_to_export_for_is_kept_in_the_project() {
    let mut desk = Desk::with(&[]);
    desk.command("Engine to export for");
    desk.enter("Godot");
    let settings = engine_core::runtime::ProjectSettings::read(&desk.sandbox.project()).unwrap();
    assert_eq!(settings.engine, engine_core::runtime::Engine::Godot);
}

#[test]
fn a_placed_model_is_unpacked_into_its_nodes_and_looks_the_same() {
    let mut desk = with_pair();
    let before = (colors(&mut desk), desk.workspace().tab.document.to_ron());
    desk.select(&[1]);
    desk.command("Unpack");
    let parts: Vec<_> =
        desk.workspace().tab.document.all::<Mesh>().map(|(_, mesh)| mesh.model.part.is_some()).collect();
    assert_eq!((parts, colors(&mut desk)), (vec![true, true], before.0));
    desk.ctrl(Key::Z);
    assert_eq!(desk.workspace().tab.document.to_ron(), before.1);
}

fn with_wall(components: &str) -> Desk {
    let sandbox = Sandbox::default();
    write_asset(
        &sandbox.project(),
        "blue.material.ron",
        8,
        "Material",
        material("base_color: (0, 0, 1, 1), unlit: true"),
    );
    let wall = format!(r#"name: "Wall", Transform: (), Blockout: (size: (8, 2, 0.2)), {components}"#);
    Desk::in_sandbox(sandbox, &fixtures::level(&[(1, &wall)]))
}

#[test]
fn a_material_dropped_on_blockout_goes_to_that_and_not_to_the_entitys_mesh() {
    for mesh in ["", "Mesh: ()", "Mesh: (hidden: true)"] {
        let mut desk = with_wall(mesh);
        let (from, to) = (desk.place_of("blue"), desk.on_screen(vec3(3.0, 0.5, 0.0)));
        desk.drag(from, to);
        desk.release();
        assert_eq!((colors(&mut desk)[1], desk.steps().len()), ([0, 0, 255, 255], 1), "{mesh}");
        assert!(!desk.saved().contains("materials"), "{mesh}");
    }
}

#[test]
fn a_material_that_is_used_from_the_assets_goes_to_selected_blockout() {
    let mut desk = with_wall("");
    desk.select(&[1]);
    let material = fixtures::id(8).parse().unwrap();
    let shell::testing::App { editor, workspace, .. } = desk.app();
    shell::Editor::use_asset(editor, workspace, &material);
    assert_eq!(workspace.tab.document.component::<Blockout>(id(1)).unwrap().material, material);
}

/// Two of a model whose nodes are a sword and a shield, and a cube.
fn with_knights(first: &str) -> Desk {
    let (sandbox, mut model) = (Sandbox::default(), square([1.0, 0.0, 0.0]));
    model["nodes"] = json!([{ "name": "Sword", "mesh": 0 }, { "name": "Shield", "mesh": 0, "translation": [1, 0, 0] }]);
    model["scenes"][0]["nodes"] = json!([0, 1]);
    write_asset(&sandbox.project(), "knight.gltf", 7, "Model", model.to_string());
    let first = format!(r#"Mesh: (model: "@7", hidden_meshes: [{first}])"#);
    Desk::in_sandbox(sandbox, &fixtures::level(&[(1, &first), (2, r#"Mesh: (model: "@7")"#), (3, "Mesh: ()")]))
}

fn hidden_meshes(desk: &mut Desk) -> [String; 3] {
    [1, 2, 3]
        .map(|number| desk.workspace().tab.document.component::<Mesh>(id(number)).unwrap().hidden_meshes.0.join(" "))
}

#[test]
fn a_tick_box_hides_a_mesh_of_each_selected_entity_that_has_the_model() {
    let mut desk = with_knights(r#""Shield""#);
    desk.select(&[3, 1, 2]);
    desk.click("Sword");
    assert_eq!(hidden_meshes(&mut desk), ["Shield Sword", "Sword", ""]);
    // It is mixed, so the first click shows it in all.
    desk.click("Shield");
    assert_eq!(hidden_meshes(&mut desk), ["Sword", "Sword", ""]);
    desk.click("Show the listed meshes");
    assert_eq!(hidden_meshes(&mut desk), ["", "", ""]);
    assert_eq!(desk.steps(), ["Hide Sword", "Show Shield", "Show meshes"]);
}

#[test]
fn a_variant_is_chosen_for_each_selected_entity_whose_model_has_it() {
    let sandbox = Sandbox::default();
    write_asset(&sandbox.project(), "shoe.gltf", 7, "Model", fixtures::square_with_variants().to_string());
    write_asset(&sandbox.project(), "plain.gltf", 8, "Model", square([1.0; 3]).to_string());
    let shoe = r#"Mesh: (model: "@7")"#;
    let mut desk = Desk::in_sandbox(sandbox, &fixtures::level(&[(1, shoe), (2, shoe), (3, r#"Mesh: (model: "@8")"#)]));
    desk.select(&[3]);
    assert!(!desk.shows("Material variant"));
    desk.select(&[3, 1, 2]);
    desk.click("Material variant");
    desk.click("Sea");
    let variants =
        [1, 2, 3].map(|number| desk.workspace().tab.document.component::<Mesh>(id(number)).unwrap().variant.0);
    assert_eq!(variants, ["Sea", "Sea", ""]);
    assert_eq!(desk.steps(), ["Change variant"]);
}

#[test]
fn a_hidden_mesh_that_the_model_has_lost_is_kept_until_it_is_ticked() {
    let mut desk = with_knights(r#""Axe""#);
    desk.select(&[1]);
    desk.click("Sword");
    assert_eq!(hidden_meshes(&mut desk)[0], "Axe Sword");
    desk.click("Axe (not in the model)");
    assert_eq!(hidden_meshes(&mut desk)[0], "Sword");
}

#[test]
fn unpacking_a_model_leaves_its_hidden_meshes_out() {
    let mut desk = with_knights(r#""Sword""#);
    desk.select(&[1]);
    desk.command("Unpack");
    let has_mesh = ["Sword", "Shield"].map(|name| {
        let part = desk.named(name)[0];
        desk.workspace().tab.document.component::<Mesh>(part).is_some()
    });
    assert_eq!(has_mesh, [false, true]);
}
