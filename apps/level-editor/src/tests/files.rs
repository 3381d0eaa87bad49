use std::fs;
use std::path::{Path, PathBuf};

use egui::{Event, Key, Modifiers};
use engine_core::assets::AssetRef;
use engine_core::{Reflect, declared};
use shell::testing::{Driver, Sandbox};

use super::{Desk, YARD};
use crate::LevelEditor;

fn with_unsaved_change() -> Desk {
    let mut desk = Desk::with(YARD);
    desk.select(&[3]);
    desk.key(Key::Delete);
    desk
}

#[test]
fn idle_frames_change_and_draw_nothing_and_saving_then_changes_no_byte() {
    let mut desk = Desk::with(YARD);
    desk.select(&[1, 2]);
    desk.harness.run_steps(30);
    let before = (desk.workspace().tab.document.revision(), desk.workspace().services.renderer.stats());
    desk.harness.run_steps(30);
    assert_eq!((desk.workspace().tab.document.revision(), desk.workspace().services.renderer.stats()), before);
    assert!(!desk.harness.ctx.has_requested_repaint());
    assert_eq!(desk.saved(), fixtures::level(YARD));
}

#[test]
fn unsaved_work_is_dropped_only_when_the_user_says_so() {
    let mut desk = with_unsaved_change();
    assert!(desk.app().title().starts_with("yard.level.ron*"));
    desk.ctrl(Key::Q);
    desk.click("Cancel");
    desk.ctrl(Key::W);
    desk.key(Key::Escape);
    assert_eq!(desk.tree(), "Cart, -Load");

    desk.ctrl(Key::N);
    assert!(desk.app().title().starts_with("Untitled -") && desk.tree() == "Sun, Environment");
    desk.command("Cube");
    desk.ctrl(Key::O);
    desk.enter("yard.level.ron");
    assert_eq!((desk.tree().as_str(), desk.steps().len()), ("Cart, -Load", 1));

    let other = Sandbox::default();
    desk.workspace().open(other.project());
    desk.settle();
    desk.click("Save");
    assert!(desk.tree() == "Sun, Environment, Cube" && !fs::read_to_string(&desk.path).unwrap().contains("Well"));
    desk.click("Don't save");
    assert!(desk.app().title().starts_with("Untitled -") && !desk.shows("Tab yard"));
}

#[test]
fn save_as_completes_the_name_gives_a_handle_and_asks_before_replacing() {
    let mut desk = with_unsaved_change();
    desk.press(Modifiers::COMMAND | Modifiers::SHIFT, Key::S);
    desk.enter("levels/Höhle");
    assert!(
        desk.app().title().starts_with("Höhle.level.ron -")
            && desk.sandbox.project().join("levels/Höhle.level.ron.handle").exists()
    );
    desk.command("Save as");
    desk.enter("../yard");
    desk.key(Key::Enter);
    assert!(desk.shows("Replace yard.level.ron?") && fs::read_to_string(&desk.path).unwrap() == fixtures::level(YARD));
}

#[test]
fn a_change_on_disk_is_merged_and_a_conflict_is_settled_by_field() {
    let mut desk = with_unsaved_change();
    fs::write(&desk.path, fixtures::level(YARD).replace("Load", "Hay")).unwrap();
    let saved = desk.saved();
    assert!(saved.contains("Hay") && !saved.contains("Well") && desk.steps() == ["Delete Well", "Change on disk"]);

    desk.select(&[1]);
    desk.key(Key::F2);
    desk.enter("Wagon");
    let theirs = saved.replace("Cart", "Barrow");
    fs::write(&desk.path, &theirs).unwrap();
    desk.wait_until("the conflict is listed", |desk| desk.shows("Barrow"));
    assert_eq!((desk.tree(), fs::read_to_string(&desk.path).unwrap()), ("Wagon, -Hay".into(), theirs.clone()));
    desk.click("Take all theirs");
    assert_eq!(desk.saved(), theirs);
}

#[test]
fn a_change_on_disk_that_cannot_be_read_is_not_overwritten_unasked() {
    let mut desk = with_unsaved_change();
    fs::write(&desk.path, "(kind: Level, rec").unwrap();
    assert_eq!(desk.saved(), "(kind: Level, rec");
    desk.click("Overwrite");
    assert!(fs::read_to_string(&desk.path).unwrap().contains("Load"));
}

#[test]
fn a_file_that_cannot_be_read_leaves_the_open_one_alone() {
    let mut desk = Desk::with(YARD);
    let broken = desk.sandbox.write("broken.level.ron", "(kind: Level,\nrecords: {5})");
    desk.workspace().open(broken);
    desk.settle();
    assert!(desk.shows("broken.level.ron:2:") && desk.tree() == "Cart, -Load, Well");
}

#[test]
fn the_start_page_opens_the_demo_and_closing_frees_its_assets() {
    let sandbox = Sandbox::default();
    let mut driver = Driver::<LevelEditor>::start(&sandbox, None);
    driver.click("Open the demo");
    assert!(driver.shows("No problems") && driver.workspace().services.renderer.stats().meshes > 20);
    driver.press(Modifiers::COMMAND, Key::W);
    assert!(driver.shows("courtyard") && driver.workspace().services.renderer.stats().meshes == 0);
}

#[test]
fn the_theme_layout_tools_and_marks_are_remembered() {
    let mut desk = Desk::with(YARD);
    desk.select(&[3]);
    desk.key(Key::H);
    desk.key(Key::Y);
    desk.command("Light theme");
    desk.click("Problems");
    let Desk { driver, sandbox, .. } = desk;
    driver.stop();
    let mut driver = Driver::<LevelEditor>::start(&sandbox, Some(&sandbox.project()));
    assert!(driver.shows("Show Well") && driver.shows("Nothing is wrong") && driver.app().editor.tools.snaps);
    assert_eq!(driver.harness.ctx.theme(), egui::Theme::Light);
}

#[test]
fn a_level_follows_its_file_through_a_change_a_break_and_a_move() {
    let mut desk = Desk::with(YARD);
    desk.sandbox.write("yard.level.ron", fixtures::level(&YARD[..2]));
    desk.wait_until("the change shows", |desk| desk.workspace().tab.document.len() == 2);
    assert!(!desk.workspace().tab.document.is_dirty() && desk.steps() == ["Change on disk"]);

    desk.sandbox.write("yard.level.ron", "(kind: Level, records: {");
    desk.wait_until("the break is a problem", |desk| desk.problems().len() == 1);
    assert_eq!(desk.tree(), "Cart, -Load");
    desk.sandbox.write("yard.level.ron", fixtures::level(YARD));
    desk.wait_until("it heals", |desk| desk.workspace().tab.document.len() == 3 && desk.problems().is_empty());

    let moved = desk.sandbox.project().join("Hof ä.level.ron");
    std::fs::rename(&desk.path, &moved).unwrap();
    desk.wait_until("it is followed", |desk| {
        desk.workspace().tab.document.path() == Some(&moved) && desk.problems().is_empty()
    });
}

#[test]
fn a_missing_model_heals_when_it_returns() {
    let mut desk = Desk::with(&[(1, r#"Mesh: (model: "@7")"#)]);
    assert_eq!(desk.problems().len(), 1);
    fixtures::write_asset(&desk.sandbox.project(), "sign.gltf", 7, "Model", fixtures::square([1.0; 3]).to_string());
    desk.wait_until("it is shown", |desk| {
        desk.app().editor.world.level.scene.triangles() == 2 && desk.problems().is_empty()
    });
}

#[test]
fn a_misspelt_field_is_a_problem_and_every_comment_is_kept() {
    let fields =
        "name: \"a // b\", // beside\nTransform: (positon: (1, 2, 3) /* inside /* it */ */),\n// below\nMesh: ()";
    let mut desk = Desk::with(&[(1, fields), (2, "")]);
    assert!(desk.problems()[0].contains("is `position` meant?"));
    desk.select(&[2]);
    desk.key(Key::Delete);
    let text = desk.saved();
    let lines: Vec<_> = text.lines().map(str::trim).filter(|line| line.starts_with('/')).collect();
    assert_eq!(lines, ["// beside", "/* inside /* it */ */", "// below"]);
    assert!(text.contains("positon") && text.contains("\"a // b\""));
}

#[test]
fn a_level_whose_file_is_gone_counts_as_unsaved() {
    let mut desk = Desk::with(YARD);
    fs::remove_file(&desk.path).unwrap();
    desk.wait_until("it is unsaved", |desk| desk.app().title().contains('*'));
    assert!(desk.saved().contains("Well") && !desk.app().title().contains('*'));
}

/// Ends as a crash does, and starts again on `path`.
fn restarted(Desk { driver, sandbox, path }: Desk, opens: impl FnOnce(&Path) -> Option<PathBuf>) -> Desk {
    driver.stop();
    Desk { driver: Driver::start(&sandbox, opens(&path).as_deref()), sandbox, path }
}

#[test]
fn work_from_before_a_crash_comes_back_and_can_be_discarded() {
    let mut desk = restarted(with_unsaved_change(), |path| Some(path.to_owned()));
    assert!(desk.tree() == "Cart, -Load" && desk.app().title().contains('*'));
    desk.click("Discard it");
    assert!(desk.tree() == "Cart, -Load, Well" && !desk.app().title().contains('*'));
    let mut desk = restarted(desk, |path| Some(path.to_owned()));
    assert!(desk.steps().is_empty() && !desk.shows("Discard it"));
}

#[test]
fn the_start_page_recovers_an_untitled_level_and_one_whose_file_was_deleted() {
    let mut desk = with_unsaved_change();
    fs::remove_file(&desk.path).unwrap();
    desk.wait_until("it is missed", |desk| desk.workspace().tab.document.is_orphaned);
    desk.ctrl(Key::N);
    desk.command("Cube");
    let mut desk = restarted(desk, |_| None);
    desk.click("Tab Untitled");
    assert_eq!(desk.tree(), "Sun, Environment, Cube");
    desk.click("Tab yard");
    assert!(desk.tree() == "Cart, -Load" && desk.saved().contains("Load"));
}

#[test]
fn a_level_outside_any_project_follows_its_file_too() {
    let sandbox = Sandbox::default();
    let path = fixtures::write(&sandbox.outside("loose"), "a.level.ron", fixtures::level(YARD));
    let mut driver = Driver::<LevelEditor>::start(&sandbox, Some(&path));
    let changed = fixtures::write(&sandbox.outside("loose"), "new", fixtures::level(&YARD[..1]));
    fs::File::options().write(true).open(&changed).unwrap().set_modified(std::time::UNIX_EPOCH).unwrap();
    fs::rename(changed, &path).unwrap();
    driver.wait_until("the change shows", |driver| driver.workspace().tab.document.len() == 1);
    fs::remove_file(&path).unwrap();
    driver.wait_until("it is unsaved", |driver| driver.app().title().contains('*'));
}

#[test]
fn a_comparison_lists_changes_and_shows_what_was_removed_or_moved_where_it_was() {
    let mut desk = Desk::with(YARD);
    let older =
        fixtures::level(&[YARD[0], YARD[2], (4, r#"name: "Tree", Mesh: ()"#)]).replace("(3, 0.5, 0)", "(5, 0.5, 0)");
    desk.sandbox.write("old.level.ron", older);
    desk.command("Compare with a file");
    desk.enter("old.level.ron");
    for line in ["added \"Load\" under \"Cart\"", "removed \"Tree\"", "changed \"Well\", Transform.position"] {
        assert!(desk.shows(line), "{line}");
    }
    assert_eq!(desk.editor().world.level.scene.triangles(), (3 + 2) * 12);
    desk.command("Stop comparing");
    assert!(desk.editor().world.level.scene.triangles() == 3 * 12 && desk.steps().is_empty());
}

#[derive(Default, Reflect)]
struct Loot {
    gold: f32,
    icon: AssetRef,
}

#[derive(Default, Reflect)]
struct Trap {
    damage: f32,
}

#[derive(Default, Reflect)]
struct Unused {
    size: f32,
}

/// A room that places a chest, which uses something of every kind, and the clipboard's text for that room.
fn copied_room() -> (Sandbox, String) {
    let sandbox = Sandbox::default();
    let root = sandbox.project();
    let mut model = fixtures::textured_square("wood.png");
    model["buffers"][0]["uri"] = "chest.bin".into();
    sandbox.write("kit/chest.bin", [0; 80]);
    fixtures::write_asset(&root, "kit/chest.gltf", 50, "Model", model.to_string());
    fixtures::write_asset(&root, "kit/wood.png", 51, "Texture", fixtures::png([1; 4]));
    fixtures::write_asset(&root, "kit/gold.png", 52, "Texture", fixtures::png([2; 4]));
    fixtures::write_asset(&root, "kit/spare.png", 53, "Texture", fixtures::png([3; 4]));
    fixtures::write_asset(
        &root,
        "gold.material.ron",
        54,
        "Material",
        fixtures::material(r#"base_color_texture: "@52""#),
    );
    fixtures::write_asset(&root, "open.rhai", 55, "Script", "fn start() {}");
    let components = declared::document(&[Loot::schema(), Trap::schema(), Unused::schema()]);
    fixtures::write_asset(&root, "game.components.ron", 56, "Components", components.to_ron());
    let chest = r#"name: "Chest", Mesh: (model: "@50", materials: ["@54"]), Script: (script: "@55"), Trap: ()"#;
    fixtures::write_asset(&root, "props/chest.level.ron", 57, "Level", fixtures::level(&[(1, chest)]));
    let room = r#"name: "Room", Prefab: (level: "@57"), Loot: (gold: 3, icon: "@52")"#;
    let mut desk = Desk::in_sandbox(sandbox, &fixtures::level(&[(9, room)]));
    desk.select(&[9]);
    let text = desk.copy();
    (desk.sandbox, text)
}

/// Each file of a project that is not hidden, with its bytes.
fn contents(root: &Path) -> Vec<(PathBuf, Vec<u8>)> {
    let files = engine_core::assets::entries_under(root).map(|found| found.entry.path().to_owned());
    let mut all: Vec<_> = files.map(|file| (file.clone(), fs::read(file).unwrap_or_default())).collect();
    all.sort();
    all
}

fn declared_names(desk: &mut Desk) -> Vec<&'static str> {
    let format = desk.workspace().tab.document.format().clone();
    let is_declared = |name: &&str| format.components().any(|component| component.about.name == *name);
    ["Loot", "Trap", "Unused"].into_iter().filter(is_declared).collect()
}

#[test]
fn a_paste_from_another_project_brings_all_that_it_uses_as_one_step() {
    let (source, text) = copied_room();
    let source_before = contents(&source.project());
    let mut desk = Desk::with(YARD);
    let before = contents(&desk.sandbox.project());
    desk.send([Event::Paste(text.clone())]);
    assert!(desk.shows("Bring along 7 files (") && desk.shows("and 2 components?"));
    desk.click("Cancel");
    assert!(desk.steps().is_empty() && contents(&desk.sandbox.project()) == before);

    desk.send([Event::Paste(text.clone())]);
    desk.click("Bring them along");
    assert_eq!((desk.steps(), desk.named("Chest").len()), (vec!["Paste".to_owned()], 1));
    assert_eq!(declared_names(&mut desk), ["Loot", "Trap"]);
    assert_eq!(desk.problems(), [""; 0]);
    assert_eq!(desk.workspace().catalog().at("kit/chest.gltf").unwrap().id.0, super::id(50).0);
    let after = contents(&desk.sandbox.project());

    desk.send([Event::Paste(text)]);
    assert!(desk.named("Chest").len() == 2 && contents(&desk.sandbox.project()) == after);
    desk.ctrl(Key::Z);
    desk.ctrl(Key::Z);
    assert!(desk.named("Room").is_empty() && contents(&desk.sandbox.project()) == before);
    desk.ctrl(Key::Y);
    assert!(desk.named("Chest").len() == 1 && contents(&desk.sandbox.project()) == after);
    assert!(desk.saved().contains("gold: 3.0") && contents(&source.project()) == source_before);
}

#[test]
fn bringing_reuses_an_identical_file_and_never_replaces_a_different_one() {
    let (_source, text) = copied_room();
    let sandbox = Sandbox::default();
    let root = sandbox.project();
    fixtures::write_asset(&root, "mine/same.png", 70, "Texture", fixtures::png([2; 4]));
    fixtures::write_asset(&root, "kit/wood.png", 71, "Texture", fixtures::png([9; 4]));
    fixtures::write_asset(
        &root,
        "own.components.ron",
        72,
        "Components",
        declared::document(&[Trap::schema()]).to_ron(),
    );
    sandbox.write("kit/chest.bin", [7; 80]);
    let mut desk = Desk::in_sandbox(sandbox, &fixtures::level(YARD));
    let before = contents(&root);
    desk.send([Event::Paste(text.clone())]);
    assert!(desk.shows("Bring along 6 files (") && desk.shows("and 1 component?"));
    desk.click("Bring them along");
    let after = contents(&root);
    assert!(before.iter().all(|file| after.contains(file) || file.0.ends_with("own.components.ron")));
    let index = desk.workspace().project.index();
    let links: Vec<_> = index.handles["kit/chest.gltf"].links.values().cloned().collect();
    assert_eq!(links, ["kit/chest 2.bin".to_owned(), fixtures::id(51)]);
    assert_eq!(index.catalog.at("kit/wood 2.png").unwrap().id.0, super::id(51).0);
    assert!(fs::read_to_string(root.join("gold.material.ron")).unwrap().contains(&fixtures::id(70)));
    assert_eq!((declared_names(&mut desk), desk.problems()), (vec!["Loot", "Trap"], vec![]));

    // The reused picture has another id here, so this looks again, and finds nothing to bring.
    desk.send([Event::Paste(text)]);
    assert!(desk.named("Chest").len() == 2 && contents(&root) == after);
    assert_eq!(desk.problems(), [""; 0]);
    desk.ctrl(Key::Z);
    desk.ctrl(Key::Z);
    assert!(contents(&root) == before);
}

#[test]
fn a_paste_works_without_the_assets_and_without_their_project() {
    let (source, text) = copied_room();
    let mut desk = Desk::with(YARD);
    let before = contents(&desk.sandbox.project());
    desk.send([Event::Paste(text.clone())]);
    desk.click("Paste without them");
    // What is left is a folder of the same files, but no project.
    fs::remove_file(source.project().join("project.ron")).unwrap();
    desk.send([Event::Paste(text)]);
    assert!(desk.shows("is gone, or on another machine"));
    assert!(desk.steps() == ["Paste", "Paste"] && contents(&desk.sandbox.project()) == before);
}

#[test]
#[cfg(unix)]
fn a_paste_reaches_no_file_outside_the_two_projects() {
    use std::os::unix::fs::symlink;
    let (source, text) = copied_room();
    let private = fixtures::write(&source.outside("private"), "notes.rhai", "// Private");
    fs::remove_file(source.project().join("open.rhai")).unwrap();
    symlink(&private, source.project().join("open.rhai")).unwrap();
    let sandbox = Sandbox::default();
    let elsewhere = sandbox.outside("elsewhere");
    fs::create_dir(&elsewhere).unwrap();
    symlink(&elsewhere, sandbox.project().join("props")).unwrap();
    let mut desk = Desk::in_sandbox(sandbox, &fixtures::level(YARD));
    desk.send([Event::Paste(text.replace("kit/gold.png", "../private/notes.rhai"))]);
    assert!(desk.shows("open.rhai (it links to a place outside that project)"));
    desk.click("Bring them along");
    let root = desk.sandbox.project();
    assert!(root.join("chest.level.ron").is_file() && root.join("kit/gold.png").is_file());
    assert!(contents(&root).iter().all(|(_, bytes)| bytes != b"// Private"));
    assert!(elsewhere.read_dir().unwrap().next().is_none() && !desk.sandbox.outside("private").exists());
}

#[derive(Default, engine_core::Reflect)]
struct Light {
    fuel: f32,
}

#[test]
fn a_paste_keeps_built_in_components_built_in_where_one_project_declares_their_name() {
    let declaring = |text: &str| {
        let sandbox = Sandbox::default();
        let components = declared::document(&[Light::schema()]).to_ron();
        fixtures::write_asset(&sandbox.project(), "game.components.ron", 56, "Components", components);
        Desk::in_sandbox(sandbox, &fixtures::level(&[(1, text)]))
    };
    let shines = |desk: &mut Desk, name: &str| {
        let id = desk.named(name)[0];
        desk.workspace().tab.document.component::<engine_core::level::Light>(id).map(|light| light.intensity)
    };
    let mut plain = Desk::with(&[(1, r#"name: "Lamp", Light: (intensity: 7)"#)]);
    let mut game = declaring(r#"name: "Torch", Light: (fuel: 9), BuiltInLight: (intensity: 3)"#);
    let [lamp, torch] = [&mut plain, &mut game].map(|desk| {
        desk.select(&[1]);
        desk.copy()
    });
    game.send([Event::Paste(lamp)]);
    assert_eq!(shines(&mut game, "Lamp"), Some(7.0));
    plain.send([Event::Paste(torch)]);
    assert_eq!(shines(&mut plain, "Torch"), Some(3.0));
    assert!(plain.shows("a built-in component has that name here") && plain.saved().contains("fuel: 9"));
}

#[test]
fn navigation_is_exported_from_the_menu_and_the_next_export_is_named_after_it() {
    let mut desk = Desk::with(YARD);
    desk.command("Cube");
    let folder = desk.sandbox.outside("exports");
    fs::create_dir_all(&folder).unwrap();
    desk.command("Export navigation");
    desk.enter("Polygons");
    desk.enter(&folder.join("ways").to_string_lossy());
    desk.wait_until("it is written", |_| folder.join("ways.nav.json").exists());
    assert!(fs::read_to_string(folder.join("ways.nav.json")).unwrap().contains(r#""neighbours":["#));
    desk.command("Export navigation");
    desk.enter("Detour");
    desk.key(Key::Enter);
    desk.wait_until("it is written", |_| folder.join("ways.navmesh").exists());
}
