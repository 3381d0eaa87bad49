//! Undo steps that change files as well as the level.

use std::collections::BTreeMap;
use std::fs;
use std::path::PathBuf;

use egui::Key;
use engine_core::assets::entries_under;
use engine_core::level::{Light, Mesh, Prefab};
use fixtures::{level, square, write_asset};
use shell::testing::Sandbox;

use super::{Desk, YARD, id};

const CART: &str = "prefabs/Cart.level.ron";

impl Desk {
    /// Every folder, and every file with its bytes.
    fn on_disk(&self) -> BTreeMap<PathBuf, Option<Vec<u8>>> {
        let paths = entries_under(&self.sandbox.project()).map(|found| found.entry.into_path());
        paths.map(|path| (path.clone(), fs::read(path).ok())).collect()
    }

    fn text_of(&self, path: &str) -> String {
        fs::read_to_string(self.sandbox.project().join(path)).unwrap()
    }

    fn has_file(&self, path: &str) -> bool {
        self.sandbox.project().join(path).exists()
    }

    fn all_steps(&mut self) -> Vec<String> {
        self.workspace().tab.document.history().labels().map(str::to_owned).collect()
    }

    fn make_cart_a_prefab(&mut self) {
        self.select(&[1]);
        self.key(Key::P);
        assert_eq!(self.tree(), "Cart, -Cart, --Load, Well");
    }

    fn intensities(&mut self) -> Vec<f32> {
        self.workspace().tab.document.all::<Light>().map(|(_, light)| light.intensity).collect()
    }

    fn model(&mut self, number: u32) -> String {
        self.workspace().tab.document.component::<Mesh>(id(number)).unwrap().model.to_string()
    }

    /// Deletes `old.gltf` in favour of `new.gltf`.
    fn replace_the_old_model(&mut self) {
        self.click("old");
        self.key(Key::Delete);
        self.click("Use another model…");
        self.enter("new");
    }
}

/// Two lamps, of which the first overrides its intensity, and that override applied.
fn with_applied_override() -> (Desk, String) {
    let sandbox = Sandbox::default();
    let lamp = level(&[(1, r#"name: "Bulb", Light: (intensity: 5)"#)]);
    write_asset(&sandbox.project(), "lamp.level.ron", 50, "Level", &lamp);
    let mut desk =
        Desk::in_sandbox(sandbox, &level(&[(11, r#"Prefab: (level: "@50")"#), (12, r#"Prefab: (level: "@50")"#)]));
    desk.select_ids(&[id(1).within(id(11))]);
    desk.click("Intensity");
    desk.enter("8");
    desk.click("Apply Light.intensity");
    assert_eq!(desk.intensities(), [8.0, 8.0]);
    (desk, lamp)
}

fn with_two_models() -> Desk {
    let sandbox = Sandbox::default();
    for (name, number, color) in [("old.gltf", 7, 0.25), ("new.gltf", 8, 0.5)] {
        write_asset(&sandbox.project(), name, number, "Model", square([color; 3]).to_string());
    }
    write_asset(&sandbox.project(), "other.level.ron", 9, "Level", level(&[(1, r#"Mesh: (model: "@7")"#)]));
    Desk::in_sandbox(sandbox, &level(&[(1, r#"Mesh: (model: "@7")"#), (2, r#"Mesh: (model: "@8")"#), YARD[2]]))
}

#[test]
fn applying_an_override_is_undone_in_the_prefab_and_every_instance() {
    let (mut desk, lamp) = with_applied_override();
    let applied = desk.text_of("lamp.level.ron");
    desk.ctrl(Key::Z);
    assert!(desk.text_of("lamp.level.ron") == lamp && desk.intensities().iter().sum::<f32>() == 13.0);
    desk.ctrl(Key::Y);
    assert_eq!((desk.text_of("lamp.level.ron"), desk.intensities()), (applied, vec![8.0, 8.0]));
    desk.click("History");
    desk.click("As opened");
    assert_eq!((desk.text_of("lamp.level.ron"), desk.intensities()), (lamp, vec![5.0, 5.0]));
    assert!(!desk.workspace().tab.document.is_dirty() && desk.all_steps().len() == 2);
}

#[test]
fn a_step_whose_file_has_changed_is_refused_and_can_be_passed_by() {
    let (mut desk, _) = with_applied_override();
    let theirs = desk.text_of("lamp.level.ron").replace("Bulb", "Flame");
    desk.sandbox.write("lamp.level.ron", &theirs);
    desk.ctrl(Key::Z);
    assert!(desk.shows("lamp.level.ron: it has been changed since"));
    desk.click("Cancel");
    assert_eq!(desk.steps().len(), 2);
    desk.ctrl(Key::Z);
    desk.click("Leave the files, and undo the rest");
    desk.ctrl(Key::Z);
    assert!(desk.steps().is_empty() && desk.text_of("lamp.level.ron") == theirs);
}

#[test]
fn undoing_a_new_prefab_takes_its_file_away_and_redo_brings_back_its_id() {
    let mut desk = Desk::with(YARD);
    let before = desk.on_disk();
    desk.make_cart_a_prefab();
    let after = desk.on_disk();
    for _ in 0..2 {
        desk.ctrl(Key::Z);
        assert!(desk.on_disk() == before && desk.tree() == "Cart, -Load, Well");
        desk.ctrl(Key::Y);
        assert!(desk.on_disk() == after && desk.tree() == "Cart, -Cart, --Load, Well");
    }
    assert_eq!(desk.problems(), [""; 0]);
}

#[test]
fn a_prefab_that_the_saved_level_needs_goes_only_with_the_next_save() {
    let mut desk = Desk::with(YARD);
    desk.make_cart_a_prefab();
    desk.saved();
    desk.ctrl(Key::Z);
    assert!(desk.has_file(CART) && desk.tree() == "Cart, -Load, Well");
    desk.ctrl(Key::Y);
    desk.ctrl(Key::Z);
    assert!(desk.saved().contains("Load") && !desk.has_file(CART));
    desk.ctrl(Key::Y);
    assert!(desk.has_file(CART) && desk.tree() == "Cart, -Cart, --Load, Well");
}

#[test]
fn a_prefab_that_was_edited_or_has_come_into_use_stays() {
    let mut desk = Desk::with(YARD);
    desk.make_cart_a_prefab();
    let made = desk.text_of(CART);
    desk.sandbox.write(CART, made.replace("Load", "Hay"));
    desk.ctrl(Key::Z);
    assert!(desk.shows("changed since") && desk.has_file(CART) && desk.steps().len() == 1);
    desk.click("Cancel");

    desk.sandbox.write(CART, made);
    let prefab = desk.workspace().tab.document.all::<Prefab>().next().unwrap().1.level;
    write_asset(
        &desk.sandbox.project(),
        "barn.level.ron",
        9,
        "Level",
        level(&[(1, &format!("Prefab: (level: \"{prefab}\")"))]),
    );
    desk.ctrl(Key::Z);
    assert!(desk.shows("barn.level.ron has come to use it") && desk.has_file(CART) && desk.steps().len() == 1);
}

#[test]
fn a_later_change_to_a_steps_file_is_undone_first() {
    let mut desk = Desk::with(YARD);
    let before = desk.on_disk();
    desk.make_cart_a_prefab();
    desk.workspace()
        .operate(|index| authoring::project::Operation::rename(index, CART, "prefabs/Wagon.level.ron"), |_, _| ());
    desk.settle();
    desk.ctrl(Key::Z);
    assert!(desk.has_file(CART) && desk.steps().len() == 1);
    desk.ctrl(Key::Z);
    assert!(desk.on_disk() == before && desk.steps().is_empty());
}

#[test]
fn deleting_with_a_replacement_is_one_step_and_no_change_on_disk() {
    let mut desk = with_two_models();
    let before = desk.on_disk();
    desk.replace_the_old_model();
    let after = desk.on_disk();
    assert!(!desk.has_file("old.gltf") && desk.text_of("other.level.ron").contains(&fixtures::id(8)));
    for (key, files, model) in [(Key::Z, &before, 7), (Key::Y, &after, 8), (Key::Z, &before, 7)] {
        desk.ctrl(key);
        assert!(desk.on_disk() == *files && !desk.workspace().tab.document.is_dirty());
        assert_eq!((desk.model(1), desk.model(2)), (fixtures::id(model), fixtures::id(8)));
        assert_eq!((desk.all_steps(), desk.problems()), (vec!["Delete old.gltf".to_owned()], vec![]));
    }
}

#[test]
fn deleting_with_a_replacement_keeps_unsaved_work_and_is_undone_after_a_save() {
    let mut desk = with_two_models();
    desk.select(&[3]);
    desk.key(Key::Delete);
    desk.replace_the_old_model();
    assert!(desk.workspace().tab.document.is_dirty() && desk.text_of("yard.level.ron").contains("Well"));
    assert!(!desk.saved().contains("Well"));
    desk.ctrl(Key::Z);
    assert!(desk.has_file("old.gltf") && desk.saved().contains(&fixtures::id(7)));
    assert_eq!(desk.all_steps(), ["Delete Well", "Delete old.gltf"]);
}

#[test]
fn materials_extracted_from_several_models_go_in_one_step() {
    let mut desk = with_two_models();
    let before = desk.on_disk();
    desk.select(&[1, 2]);
    desk.command("Extract materials");
    let after = desk.on_disk();
    let index = desk.workspace().project.index();
    assert_eq!((index.under("materials").filter(|(_, file)| !file.is_folder).count(), desk.steps().len()), (2, 1));
    desk.ctrl(Key::Z);
    assert!(desk.on_disk() == before && !desk.workspace().tab.document.is_dirty());
    desk.ctrl(Key::Y);
    assert!(desk.on_disk() == after && desk.problems().is_empty());
}

#[test]
fn renaming_a_field_is_undone_in_every_level_and_in_unsaved_work() {
    let sandbox = Sandbox::default();
    let declared =
        level(&[(1, r#"name: "Door", Declaration: ()"#), (2, r#"name: "speed", parent: "@1", Property: ()"#)]);
    let declared = declared.replace("kind: Level", "kind: Components");
    let file = write_asset(&sandbox.project(), "game.components.ron", 60, "Components", declared);
    let mut desk = Desk::in_sandbox(sandbox, &level(&[(1, "Door: (speed: 4)")]));
    desk.select(&[1]);
    desk.click("Speed");
    desk.enter("9");
    desk.workspace().rename_declared(file, id(2), "pace".into());
    desk.settle();
    desk.click("Rename");
    write_asset(&desk.sandbox.project(), "later.level.ron", 61, "Level", level(&[(1, "Door: (pace: 2)")]));
    for (key, name) in [(Key::Z, "speed"), (Key::Y, "pace"), (Key::Z, "speed")] {
        desk.ctrl(key);
        assert!(desk.workspace().tab.document.to_ron().contains(&format!("{name}: 9.0")));
        assert!(desk.text_of("yard.level.ron").contains(&format!("{name}: 4.0")));
        assert!(desk.text_of("later.level.ron").contains(&format!("{name}: 2.0")));
        assert!(desk.text_of("game.components.ron").contains(name) && desk.workspace().tab.document.is_dirty());
        assert_eq!((desk.all_steps().len(), desk.problems()), (2, vec![]));
    }
}

#[test]
fn a_model_whose_handle_a_merge_replaced_is_still_shown_and_is_kept_only_when_the_user_says_so() {
    let mut desk = with_two_models();
    let triangles = desk.editor().world.level.scene.triangles();
    desk.sandbox.write("old.gltf.handle", desk.text_of("old.gltf.handle").replace(&fixtures::id(7), &fixtures::id(17)));
    desk.wait_until("the new id is known", |desk| desk.workspace().catalog().has(fixtures::id(17).parse().unwrap()));
    desk.select(&[3]);
    assert_eq!((desk.editor().world.level.scene.triangles(), desk.model(1)), (triangles, fixtures::id(7)));
    desk.key(Key::Delete);
    assert!(desk.saved().contains(&format!("\"{}\": \"old.gltf\"", fixtures::id(7))));
    desk.wait_until("it is a warning", |desk| {
        desk.problems().iter().any(|it| it.contains("no asset has, so the file"))
    });
    desk.click("Problems");
    desk.click(
        "yard.level.ron: it refers to old.gltf by an id that no asset has, so the file now at that path is used",
    );
    desk.click("Keep them");
    assert!(desk.model(1) == fixtures::id(17) && desk.text_of("yard.level.ron").contains(&fixtures::id(17)));
    assert!(!desk.workspace().tab.document.is_dirty() && desk.steps().len() == 2);
}
