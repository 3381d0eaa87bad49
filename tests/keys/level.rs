use egui::{Key, pos2};
use engine_core::Reflect;
use engine_core::level::{Light, Transform};
use level_editor::LevelEditor;
use material_editor::MaterialEditor;
use shell::keys::{CTRL, PLAIN};
use shell::testing::{Driver, Sandbox, chord, click, keystrokes};

use crate::{command, id, read, start};

type Window = Driver<LevelEditor>;

#[derive(Default, Reflect)]
struct Guard {
    sight: f32,
    spare: f32,
}

fn open() -> (Sandbox, Window) {
    let sandbox = Sandbox::default();
    let declared = engine_core::declared::document(&[Guard::schema()]).to_ron();
    fixtures::write_asset(&sandbox.project(), "game.components.ron", 60, "Components", declared);
    fixtures::write_asset(&sandbox.project(), "sign.gltf", 7, "Model", fixtures::square([1.0; 3]).to_string());
    let records =
        [(1, r#"name: "Tile", Transform: (), Mesh: (), Guard: (sight: 4)"#), (2, r#"name: "Lamp", Light: ()"#)];
    let file = sandbox.write("a.level.ron", fixtures::level(&records));
    let mut window = start(&sandbox, &file);
    window.click("Tile");
    (sandbox, window)
}

#[test]
fn delete_in_components_takes_the_field_and_asks_if_levels_have_values_for_it() {
    let (sandbox, mut window) = open();
    let declared = || read(&sandbox.project().join("game.components.ron"));
    window.click("Components");
    window.click("spare");
    window.press(PLAIN, Key::Delete);
    assert!(!declared().contains("spare") && window.steps().is_empty());
    window.press(CTRL, Key::Z);
    assert!(declared().contains("spare"));

    window.click("sight");
    window.press(PLAIN, Key::Delete);
    assert!(window.shows("a.level.ron: 1 entity") && declared().contains("sight"));
    window.click("Remove anyway");
    assert!(!declared().contains("sight") && window.workspace().tab.document.to_ron().contains("sight: 4"));
}

#[test]
fn what_is_typed_in_components_is_kept_when_another_panel_covers_it() {
    let (sandbox, mut window) = open();
    window.click("Components");
    window.click("spare");
    window.rush([chord(PLAIN, Key::F2), keystrokes("reach")].concat());
    window.click("Assets");
    window.click("Components");
    window.click("Unit");
    window.type_text("yards");
    window.click("Assets");
    let declared = read(&sandbox.project().join("game.components.ron"));
    assert!(declared.contains("\"reach\"") && declared.contains("yards"), "{declared}");
}

#[test]
fn a_file_is_not_deleted_unasked_beside_a_selected_entity_and_a_new_entity_takes_the_keys() {
    let (sandbox, mut window) = open();
    window.click("sign");
    window.move_to(pos2(600.0, 250.0));
    window.press(PLAIN, Key::Delete);
    assert!(window.shows("Move sign.gltf to the trash?"));
    window.press(PLAIN, Key::Escape);
    window.rush([command("Cube"), chord(PLAIN, Key::Delete)].concat());
    assert_eq!(window.steps(), ["Add Cube", "Delete Cube"]);
    assert!(sandbox.project().join("sign.gltf").exists());
}

#[test]
fn new_files_are_named_by_what_is_typed_while_they_are_made() {
    let (sandbox, mut window) = open();
    window.click("Components");
    for (label, name, file) in [
        ("New material", "bright pine", "bright pine.material.ron"),
        ("New level", "ship", "ship.level.ron"),
        ("New animation graph", "hero", "hero.anim.ron"),
        ("New font", "plain", "plain.font.ron"),
        ("New script", "lift", "lift.rhai"),
        ("New folder", "props", "props"),
    ] {
        window.rush([command(label), keystrokes(name), keystrokes("\n")].concat());
        assert!(sandbox.project().join(file).exists(), "{file} is not among {:?}", window.listed());
    }
    assert!(window.steps().is_empty());
}

#[test]
fn typing_straight_after_a_click_goes_to_the_field_and_survives_a_drag() {
    let (_sandbox, mut window) = open();
    window.rush([click(window.place_of("Position X")), keystrokes("175")].concat());
    window.drag(window.place_of("sign"), window.place_of("3D view"));
    window.release();
    assert_eq!(window.workspace().tab.document.component::<Transform>(id(1)).unwrap().position.x, 175.0);
    assert_eq!(window.steps(), ["Change position", "Add sign"]);

    window.rush([click(window.place_of("Add component")), keystrokes("light\n")].concat());
    assert_eq!(window.steps()[2..], ["Add Light"]);
}

#[test]
fn a_tab_keeps_its_search_and_its_isolation_and_sees_what_changed_meanwhile() {
    let (sandbox, mut window) = open();
    window.press(PLAIN, Key::I);
    window.rush([chord(CTRL, Key::F), keystrokes("til")].concat());
    window.press(CTRL, Key::N);
    assert_eq!(window.value_of("Search entities"), "");
    sandbox.write("a.level.ron", fixtures::level(&[(1, r#"name: "Tiles", Mesh: (model: "@7")"#)]));
    window.press(CTRL, Key::PageUp);
    assert_eq!(window.value_of("Search entities"), "til");
    window.wait_until("the new model shows", |window| window.shows("Tiles") && window.shows("2 triangles"));
}

#[test]
fn deleting_an_entity_that_another_refers_to_is_a_problem_at_once() {
    #[derive(Default, Reflect)]
    struct Door {
        switch: engine_core::document::RecordId,
    }
    let sandbox = Sandbox::default();
    let declared = engine_core::declared::document(&[Door::schema()]).to_ron();
    fixtures::write_asset(&sandbox.project(), "game.components.ron", 60, "Components", declared);
    let records = [(1, r#"name: "Gate", Door: (switch: "@2")"#), (2, r#"name: "Lever""#)];
    let mut window: Window = start(&sandbox, &sandbox.write("a.level.ron", fixtures::level(&records)));
    assert!(window.problems().is_empty());
    window.click("Lever");
    window.press(PLAIN, Key::Delete);
    assert!(window.problems()[0].contains("\"Gate\", Door.switch: the entity that it refers to is gone"));
}

fn srgb(linear: f32) -> u8 {
    egui::ecolor::gamma_u8_from_linear_f32(linear)
}

#[test]
fn a_typed_colour_is_exact_in_every_form() {
    let sandbox = Sandbox::default();
    let file = sandbox.write("a.material.ron", engine_core::material::Material::default().to_document().to_ron());
    let mut window = start::<MaterialEditor>(&sandbox, &file);
    for (typed, expected) in [
        ("#aaddff", [0xaa, 0xdd, 0xff, 0xff]),
        ("#aaddff20", [0xaa, 0xdd, 0xff, 0x20]),
        ("010203", [1, 2, 3, 0x20]),
        (" #FE80C000 ", [0xfe, 0x80, 0xc0, 0]),
        ("#1a28", [0x11, 0xaa, 0x22, 0x88]),
        ("#f0c", [0xff, 0, 0xcc, 0x88]),
        ("0x336699ff", [0x33, 0x66, 0x99, 0xff]),
        ("#12345", [0x33, 0x66, 0x99, 0xff]),
        ("#éé+1", [0x33, 0x66, 0x99, 0xff]),
    ] {
        window.click("Base colour");
        // One letter a frame, as the shorter forms on the way must leave no trace.
        for letter in typed.chars() {
            window.type_text(&letter.to_string());
        }
        window.click_tab("Viewport");
        let fields = engine_core::material::Material::own_fields(&window.workspace().tab.document).1;
        let color = engine_core::material::Material::from_fields(&fields).base_color;
        assert_eq!([srgb(color.x), srgb(color.y), srgb(color.z), (color.w * 255.0).round() as u8], expected, "{typed}");
    }
}

#[test]
fn a_colour_with_no_alpha_takes_the_rest_of_what_is_typed_exactly() {
    let (_sandbox, mut window) = open();
    window.click("Lamp");
    window.rush([click(window.place_of("Colour")), keystrokes("#aaddff20\n")].concat());
    let color = window.workspace().tab.document.component::<Light>(id(2)).unwrap().color;
    assert_eq!(color.to_array().map(srgb), [0xaa, 0xdd, 0xff]);
}
