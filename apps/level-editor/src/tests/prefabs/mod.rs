mod lighting;
mod properties;
mod restructuring;

use egui::{Key, Modifiers};
use engine_core::document::RecordId;
use engine_core::level::{Light, Prefab};
use glam::vec3;
use shell::testing::Sandbox;

use super::{Desk, YARD, id};

const LAMP: &[(u32, &str)] = &[
    (1, r#"name: "Post", order: "a", Transform: (position: (0, 0.5, 0)), Mesh: ()"#),
    (2, r#"name: "Bulb", parent: "@1", Transform: (position: (0, 2, 0)), Light: (intensity: 5)"#),
];

/// Two lamps, at X = −3 and 3.
fn street() -> Desk {
    let sandbox = Sandbox::default();
    fixtures::write_asset(&sandbox.project(), "lamp.level.ron", 50, "Level", fixtures::level(LAMP));
    let records = [
        (11, r#"name: "Left", order: "a", Transform: (position: (-3, 0, 0)), Prefab: (level: "@50")"#),
        (12, r#"name: "Right", order: "b", Transform: (position: (3, 0, 0)), Prefab: (level: "@50")"#),
    ];
    Desk::in_sandbox(sandbox, &fixtures::level(&records))
}

impl Desk {
    fn brightness(&mut self, name: &str) -> Vec<f32> {
        self.named(name)
            .into_iter()
            .map(|id| self.workspace().tab.document.component::<Light>(id).unwrap().intensity)
            .collect()
    }

    fn brighten_left_bulb(&mut self) {
        self.select_ids(&[id(2).within(id(11))]);
        self.click("Intensity");
        self.enter("*=2");
    }
}

#[test]
fn a_prefab_made_from_a_selection_and_unpacked_moves_nothing() {
    let mut desk = Desk::with(YARD);
    let (before, original) = (desk.origin(2), desk.workspace().tab.document.to_ron());
    desk.select(&[1]);
    desk.key(Key::P);
    desk.wait_until("it is filled in", |desk| desk.workspace().tab.document.len() == 4);
    let load = desk.named("Load")[0];
    assert_eq!((desk.tree(), desk.editor().world.origin(load)), ("Cart, -Cart, --Load, Well".into(), before));
    assert!(desk.sandbox.project().join("prefabs/Cart.level.ron").exists() && !desk.saved().contains("Load"));
    desk.press(Modifiers::SHIFT, Key::P);
    let load = desk.named("Load")[0];
    assert!(desk.editor().world.origin(load) == before && desk.saved().contains("Load"));
    desk.workspace().tab.document.go_to(0);
    assert_eq!(desk.workspace().tab.document.to_ron(), original);
}

#[test]
fn a_click_takes_the_instance_and_the_next_what_is_inside() {
    let mut desk = street();
    let place = desk.on_screen(vec3(-3.0, 0.8, 0.4));
    desk.click_at(place);
    assert_eq!(desk.selected(), "Left");
    desk.click_at(place);
    assert_eq!(desk.selected(), "Post");
    desk.key(Key::Delete);
    assert_eq!(desk.tree(), "Left, Right, -Post, --Bulb");
}

#[test]
fn an_override_is_one_instances_until_it_is_applied_and_can_be_reverted() {
    let mut desk = street();
    desk.brighten_left_bulb();
    assert!(
        desk.brightness("Bulb") == [10.0, 5.0] && desk.shows("1 override") && desk.saved().contains("Light.intensity")
    );
    desk.click("Revert Light.intensity");
    assert_eq!(desk.brightness("Bulb"), [5.0, 5.0]);
    desk.ctrl(Key::Z);
    desk.click("Apply Light.intensity");
    desk.wait_until("both follow", |desk| {
        desk.workspace().tab.document.all::<Light>().all(|(_, it)| it.intensity == 10.0)
    });
    assert!(!desk.saved().contains("overrides"));
}

#[test]
fn no_field_moves_as_overrides_come_and_go() {
    let mut desk = street();
    desk.select_ids(&[id(2).within(id(11))]);
    let place = desk.rect_of("Intensity");
    desk.brighten_left_bulb();
    assert!(desk.shows("1 override") && desk.rect_of("Intensity") == place);
    desk.click("Revert Light.intensity");
    assert!(desk.shows("As in its prefab") && desk.rect_of("Intensity") == place);
}

#[test]
fn an_override_outlives_renaming_and_reparenting_and_is_kept_as_an_orphan() {
    let mut desk = street();
    desk.brighten_left_bulb();
    desk.sandbox.write("lamp.level.ron", fixtures::level(&[LAMP[0], (2, r#"name: "Flame", Light: (intensity: 1)"#)]));
    desk.wait_until("the prefab is followed", |desk| {
        desk.workspace().tab.document.records().any(|(_, it)| it.name() == "Flame")
    });
    assert_eq!(desk.brightness("Flame"), [10.0, 1.0]);
    desk.sandbox.write("lamp.level.ron", fixtures::level(&LAMP[..1]));
    desk.wait_until("it is an orphan", |desk| desk.problems().iter().any(|it| it.contains("orphaned")));
    desk.select(&[11]);
    assert!(desk.shows("Bulb › Light.intensity") && desk.saved().contains("Light.intensity"));
    desk.sandbox.write("lamp.level.ron", fixtures::level(LAMP));
    desk.wait_until("it is back", |desk| desk.workspace().tab.document.len() == 6);
    assert_eq!(desk.brightness("Bulb"), [10.0, 5.0]);
}

#[test]
fn a_nested_prefab_is_overridden_from_outside_and_cannot_take_what_holds_it() {
    let mut desk = street();
    desk.brighten_left_bulb();
    desk.select(&[11, 12]);
    desk.key(Key::P);
    desk.wait_until("it is filled in", |desk| desk.workspace().tab.document.len() == 7);
    assert_eq!(desk.brightness("Bulb"), [10.0, 5.0]);
    let right = desk.named("Bulb")[1];
    desk.select_ids(&[right]);
    desk.click("Intensity");
    desk.enter("7");
    desk.saved();
    assert_eq!(desk.brightness("Bulb"), [10.0, 7.0]);

    let outer = desk.workspace().document_id().unwrap();
    desk.key(Key::O);
    assert_eq!(desk.tree(), "Post, -Bulb");
    desk.wait_until("the index knows", |desk| desk.workspace().tab.document.containers.contains(&outer));
    let place = |tx: &mut authoring::Transaction| tx.update(id(1), |it: &mut Prefab| it.level = outer.into());
    assert!(desk.workspace().edit("Place", place).is_none());
    desk.settle();
    assert!(desk.shows("cycle"));
}

#[test]
fn a_reference_into_an_instance_follows_its_duplicate() {
    let mut desk = street();
    let switch = |target: RecordId| engine_core::reflect::Value::Raw(format!("(lamp: \"{target}\")").into());
    desk.workspace().edit("Link", |tx| tx.change(id(11), |it| it.with("Switch", Some(switch(id(2).within(id(11)))))));
    desk.select(&[11]);
    desk.ctrl(Key::D);
    let copy = desk.workspace().tab.selection.active().unwrap();
    let document = &desk.workspace().tab.document;
    assert_eq!(document.record(copy).unwrap().get("Switch"), Some(&switch(id(2).within(copy))));
    assert_eq!(document.record(id(2).within(copy)).unwrap().name(), "Bulb");
}

#[test]
fn save_as_never_replaces_a_prefab_that_the_level_uses() {
    let mut desk = street();
    desk.command("Save as");
    desk.enter("lamp");
    desk.click("Replace");
    assert!(desk.shows("This document uses that file"));
    let lamp = std::fs::read_to_string(desk.sandbox.project().join("lamp.level.ron")).unwrap();
    assert_eq!(lamp, fixtures::level(LAMP));
}

#[test]
fn save_as_spares_what_another_level_uses_and_keeps_any_other_file_in_the_trash() {
    let mut desk = street();
    desk.sandbox.write("old.level.ron", fixtures::level(LAMP));
    desk.press(Modifiers::COMMAND, Key::N);
    desk.command("Save as");
    desk.enter("lamp");
    desk.click("Replace");
    assert!(desk.shows("yard.level.ron uses this file"));
    desk.command("Save as");
    desk.enter("old");
    desk.click("Replace");
    let trashed = authoring::project::trashed(&desk.workspace().project.index());
    assert!(desk.app().title().starts_with("old.level.ron -") && trashed[0].paths == ["old.level.ron"]);
}

#[test]
fn cancelling_an_export_saves_nothing() {
    let mut desk = street();
    desk.brighten_left_bulb();
    desk.command("Export as GLB");
    desk.key(Key::Escape);
    assert!(desk.workspace().tab.document.is_dirty());
}
