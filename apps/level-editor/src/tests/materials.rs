use egui::Key;
use engine_core::level::{Environment, Mesh};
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
    let picture = workspace.renderer.image(&editor.world.level.scene, &editor.view.eye(), &Default::default()).unwrap();
    [0.0, 3.0]
        .map(|x| editor.view.eye().project(vec3(x, 0.5, 0.0)).unwrap())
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
        let mesh: Mesh = desk.workspace().document.component(id(1)).unwrap();
        let names: Vec<_> = mesh.materials.0.iter().map(|slot| desk.workspace().asset_name(slot)).collect();
        assert_eq!((names, colors(&mut desk)), (vec!["Paint".to_owned(), "Moss_old".to_owned()], before));
        assert_eq!(desk.workspace().index().under("materials").count(), 3);
        desk.ctrl(Key::Z);
    }
}

#[test]
fn an_environment_comes_with_a_sun_and_is_made_once() {
    let mut desk = Desk::with(&[]);
    desk.command("Environment");
    desk.key(Key::Escape);
    desk.command("Environment");
    let active = desk.workspace().selection.active().unwrap();
    assert!(desk.tree() == "Sun, Environment" && desk.workspace().document.component::<Environment>(active).is_some());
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
        [1, 2, 3].map(|number| desk.workspace().document.component::<Mesh>(id(number)).unwrap().materials.0.len());
    assert_eq!((slots, desk.selected()), ([0, 1, 1], "Load, Well".into()));
}
