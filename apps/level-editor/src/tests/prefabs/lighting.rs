//! The sun and the environment of a level that places prefabs.

use egui::{Key, Modifiers};
use shell::testing::Sandbox;

use crate::tests::Desk;

fn yard(prefab: String, own: &str) -> Desk {
    let sandbox = Sandbox::default();
    fixtures::write_asset(&sandbox.project(), "hut.level.ron", 50, "Level", prefab);
    let level = fixtures::level(&[(11, r#"name: "Hut", Transform: (), Prefab: (level: "@50")"#), (12, own)]);
    Desk::in_sandbox(sandbox, &level.replace(&fixtures::id(12), "ffffffff-ffff-4fff-bfff-ffffffffffff"))
}

#[test]
fn the_levels_own_environment_shows_until_it_is_deleted() {
    let hut = fixtures::level(&[(1, "Environment: (exposure: 1)")]);
    let mut desk = yard(hut, r#"name: "Noon", Environment: (exposure: 2)"#);
    let exposure = |desk: &mut Desk| desk.editor().world.level.scene.environment().settings.exposure;
    assert_eq!(exposure(&mut desk), 2.0);
    desk.command("Environment");
    assert_eq!(desk.selected(), "Noon");
    desk.key(Key::Delete);
    assert_eq!(exposure(&mut desk), 1.0);
}

#[test]
fn a_new_levels_sun_lights_neither_its_instance_nor_its_editing_in_place() {
    let mut desk = yard(engine_core::level::blank().to_ron(), "Light: (kind: Sun)");
    assert_eq!(desk.editor().world.level.scene.lights(), 1);
    desk.select(&[11]);
    desk.press(Modifiers::SHIFT, Key::O);
    assert_eq!((desk.tree().as_str(), desk.editor().world.level.scene.lights()), ("Sun, Environment", 1));
}

#[test]
fn a_sun_that_is_made_into_a_prefab_goes_on_shining() {
    let mut desk = Desk::with(&[(1, r#"name: "Sun", Transform: (), Light: (kind: Sun), NotInInstances: ()"#)]);
    desk.select(&[1]);
    desk.key(Key::P);
    assert_eq!((desk.steps().len(), desk.editor().world.level.scene.lights()), (1, 1));
}
