use egui::{Key, Modifiers};
use engine_core::level::{Layer, Transform};
use glam::{Vec3, vec3};
use shell::testing::{Driver, Sandbox};

use crate::tests::{Desk, id};

const HUT: &[(u32, &str)] = &[
    (1, r#"name: "Roof", order: "a", Transform: (position: (0, 3, 0)), Blockout: (size: (8, 0.2, 8))"#),
    (2, r#"name: "Vane", parent: "@1", Transform: (position: (3, 1, 3)), Mesh: ()"#),
    (3, r#"name: "Chest", order: "b", Transform: (position: (-2, 0.5, -2)), Mesh: ()"#),
];
const ABOVE_CHEST: Vec3 = vec3(-2.0, 0.0, -2.0);

#[test]
fn a_section_lets_clicks_through_the_roof_and_is_no_edit() {
    let mut desk = Desk::with(HUT);
    desk.keys(&[Key::Num7, Key::C, Key::K]);
    desk.click_world(ABOVE_CHEST);
    assert_eq!(desk.selected(), "Chest");
    desk.key(Key::Escape);
    desk.press(Modifiers::SHIFT, Key::PageUp);
    desk.click_world(ABOVE_CHEST);
    assert_eq!(
        (desk.selected(), desk.editor().world.marks.section(), desk.steps().len()),
        ("Roof".into(), Some(3.5), 0)
    );
}

#[test]
fn a_layer_is_saved_in_the_level_and_hides_and_locks_all_below_its_members() {
    let mut desk = Desk::with(HUT);
    desk.key(Key::Num7);
    desk.select(&[1]);
    desk.command("New layer");
    desk.enter("Roofs");
    assert_eq!(desk.steps(), ["Move Roof to Roofs"]);
    assert!(desk.saved().contains(r#"name: "Roofs""#));
    desk.select(&[]);
    desk.click("Lock the layer Roofs");
    desk.click_world(ABOVE_CHEST);
    assert_eq!(desk.selected(), "Chest");
    desk.select(&[2]);
    desk.key(Key::Delete);
    assert_eq!(desk.tree(), "Roof, -Vane, Chest");
    desk.click("Hide the layer Roofs");
    assert_eq!(desk.editor().world.level.scene.triangles(), 12);

    let Desk { driver, sandbox, path } = desk;
    driver.stop();
    let mut desk = Desk { driver: Driver::start(&sandbox, Some(&path)), sandbox, path };
    assert_eq!(desk.editor().world.level.scene.triangles(), 12);
    desk.workspace().edit("Leave", |tx| tx.update(id(1), |layer: &mut Layer| layer.name = "Other".into()));
    desk.settle();
    assert_eq!(desk.editor().world.level.scene.triangles(), 36);
    desk.ctrl(Key::Z);
    assert_eq!(desk.editor().world.level.scene.triangles(), 12);
}

#[test]
fn renaming_a_layer_is_one_step_and_it_stays_hidden() {
    let in_layer = r#"Transform: (), Mesh: (), Layer: (name: "Props")"#;
    let mut desk = Desk::with(&[(1, in_layer), (2, in_layer), (3, "Transform: (), Mesh: ()")]);
    desk.click_tab("Layers");
    desk.click("Hide the layer Props");
    desk.double_click("Props");
    desk.enter("Clutter");
    desk.select(&[3]);
    desk.click("Move the selection to Clutter");
    let names: Vec<_> = desk.workspace().tab.document.all::<Layer>().map(|(_, layer)| layer.name).collect();
    assert_eq!((names, desk.steps().len()), (vec!["Clutter".to_owned(); 3], 2));
    assert_eq!(desk.editor().world.level.scene.triangles(), 0);
}

#[test]
fn a_prefab_is_edited_where_it_stands_and_the_level_around_it_is_only_a_picture() {
    let sandbox = Sandbox::default();
    let lamp = fixtures::level(&[(1, r#"name: "Post", Transform: (position: (1, 0.5, 0)), Mesh: ()"#)]);
    let file = fixtures::write_asset(&sandbox.project(), "lamp.level.ron", 50, "Level", lamp);
    let records = [
        (11, r#"name: "Lamp", Transform: (position: (3, 0, 0), rotation: (0, 90, 0)), Prefab: (level: "@50")"#),
        (12, r#"name: "Well", Transform: (position: (-3, 0.5, 0)), Mesh: ()"#),
    ];
    let mut desk = Desk::in_sandbox(sandbox, &fixtures::level(&records));
    let [post, well] = [vec3(3.0, 0.5, -1.0), vec3(-3.0, 0.5, 0.0)].map(|point| desk.on_screen(point));
    desk.select(&[11]);
    desk.press(Modifiers::SHIFT, Key::O);
    desk.wait_until("the prefab is open", |desk| desk.workspace().tab.document.len() == 1);
    assert_eq!(desk.editor().world.level.scene.triangles(), 24);
    desk.click_at(well);
    assert_eq!(desk.selected(), "");
    desk.click_at(post);
    assert_eq!(desk.selected(), "Post");
    desk.key(Key::PageUp);
    desk.press(Modifiers::SHIFT, Key::Escape);
    let supplied = id(1).within(id(11));
    desk.wait_until("the level shows the change", |desk| {
        desk.workspace().tab.document.component::<Transform>(supplied).is_some_and(|it| it.position.y == 1.5)
    });
    assert!(std::fs::read_to_string(file).unwrap().matches("Mesh").count() == 1 && desk.steps().is_empty());
    assert_eq!(desk.editor().world.level.scene.triangles(), 24);
}

#[test]
fn what_is_made_during_an_isolation_can_be_seen() {
    let mut desk = Desk::with(crate::tests::YARD);
    desk.select(&[1]);
    desk.key(Key::I);
    desk.ctrl(Key::D);
    let copy = desk.workspace().tab.selection.active().unwrap();
    let well = desk.named("Well")[0];
    assert!(!desk.editor().world.is_hidden(copy) && desk.editor().world.is_hidden(well));
}
