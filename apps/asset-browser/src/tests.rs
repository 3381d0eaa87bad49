use std::fs;

use egui::{Event, Key};
use fixtures::{id, level, png, square, textured_square, write_asset};
use shell::keys::*;
use shell::testing::{Driver, Sandbox};

use crate::AssetBrowser;

type Window = Driver<AssetBrowser>;

fn start() -> (Sandbox, Window) {
    let sandbox = Sandbox::default();
    write_asset(&sandbox.project(), "kit/wall 10.gltf", 7, "Model", textured_square("paint.png").to_string());
    write_asset(&sandbox.project(), "kit/wall 2.gltf", 8, "Model", square([1.0; 3]).to_string());
    sandbox.write("kit/paint.png", png([9, 9, 200, 255]));
    sandbox.write("hall.level.ron", level(&[(1, r#"Mesh: (model: "@7")"#)]));
    sandbox.write("notes.txt", "not an asset");
    let window = Window::start(&sandbox, Some(&sandbox.project()));
    (sandbox, window)
}

fn find(window: &mut Window, text: &str) {
    window.press(CTRL, Key::F);
    window.enter(text);
}

fn thumbnails(sandbox: &Sandbox) -> Vec<image::RgbaImage> {
    let files = fs::read_dir(sandbox.project().join(".quintet/thumbnails-1")).into_iter().flatten().flatten();
    files.filter_map(|entry| Some(image::open(entry.path()).ok()?.into_rgba8())).collect()
}

#[test]
fn the_keyboard_alone_moves_through_the_project() {
    let (_sandbox, mut window) = start();
    assert!(window.app().title().starts_with("project - ") && window.clashing_actions().is_empty());
    assert_eq!(window.listed(), ["kit", "hall.level.ron", "notes.txt", "project.ron"]);
    window.press(PLAIN, Key::ArrowRight);
    window.press(PLAIN, Key::Enter);
    assert_eq!(window.listed(), ["kit/paint.png", "kit/wall 2.gltf", "kit/wall 10.gltf"]);
    window.press(PLAIN, Key::End);
    assert!(window.shows("Holds: 2 triangles") && window.shows("Size: 1 × 1 × 0 m"));
    window.press(PLAIN, Key::Backspace);
    assert_eq!(window.listed().len(), 4);
    window.press(ALT, Key::ArrowLeft);
    assert_eq!(window.listed().len(), 3);
    window.press(ALT, Key::ArrowRight);
    window.type_text("w");
    window.type_text("l1");
    assert_eq!(window.listed(), ["kit/wall 10.gltf"]);
}

#[test]
fn filters_sorting_and_favourites_narrow_the_list() {
    let (sandbox, mut window) = start();
    window.click("Filter");
    window.click("Unused");
    assert_eq!(window.listed(), ["kit/wall 2.gltf"]);
    window.click("Unused");
    window.click("Models");
    assert_eq!(window.listed(), ["kit/wall 2.gltf", "kit/wall 10.gltf"]);
    window.click("Broken");
    assert!(window.listed().is_empty());
    fs::remove_file(sandbox.project().join("kit/paint.png")).unwrap();
    window.wait_until("the model is broken", |window| window.listed() == ["kit/wall 10.gltf"]);
    assert!(window.problems()[0].contains("it needs paint.png"));
    window.click("Clear the filters");

    window.click("Table");
    window.click("Sort by size");
    assert_eq!(window.listed(), ["kit", "notes.txt", "hall.level.ron", "project.ron"]);
    window.click("hall");
    window.press(CTRL, Key::B);
    window.press(PLAIN, Key::F2);
    window.enter("great hall");
    window.stop();
    let mut window = Window::start(&sandbox, Some(&sandbox.project()));
    window.click("Favourites");
    assert_eq!(window.listed(), ["great hall.level.ron"]);
}

#[test]
fn creating_renaming_moving_and_duplicating_are_undone_one_by_one() {
    let (sandbox, mut window) = start();
    let all = |window: &mut Window| window.workspace().project.index().files.keys().cloned().collect::<Vec<_>>();
    let before = (all(&mut window), window.workspace().catalog().clone());
    window.double_click("kit");
    window.press(CTRL_SHIFT, Key::N);
    window.enter("Mauern é");
    window.click("wall 2");
    window.press(SHIFT, Key::ArrowRight);
    window.drag(window.place_of("wall 2"), window.place_of("Mauern é"));
    window.release();
    assert_eq!(window.listed(), ["kit/Mauern é", "kit/paint.png"]);
    assert_eq!(window.workspace().catalog().at("kit/Mauern é/wall 10.gltf").unwrap().id.to_string(), id(7));
    window.click("Mauern é");
    window.press(CTRL, Key::D);
    window.command("New level");
    window.enter("cellar");
    assert_eq!(window.listed(), ["kit/Mauern é", "kit/Mauern é 2", "kit/cellar.level.ron", "kit/paint.png"]);
    assert_eq!((window.workspace().catalog().entries().count(), window.problems()), (7, vec![]));
    let after = (all(&mut window), window.workspace().catalog().clone());

    for _ in 0..6 {
        window.press(CTRL, Key::Z);
    }
    assert_eq!((all(&mut window), window.workspace().catalog().clone()), before);
    for _ in 0..6 {
        window.press(CTRL, Key::Y);
    }
    assert_eq!((all(&mut window), window.workspace().catalog().clone()), after);
    assert!(sandbox.project().join("kit/cellar.level.ron.handle").exists());
}

#[test]
fn cut_and_paste_moves_and_a_bad_name_is_refused() {
    let (_sandbox, mut window) = start();
    window.click("notes.txt");
    let text = window.copy();
    window.send([Event::Cut]);
    window.double_click("kit");
    window.send([Event::Paste(text)]);
    assert!(window.listed().contains(&"kit/notes.txt".to_owned()));
    window.click("wall 2");
    window.press(PLAIN, Key::F2);
    window.enter("WALL 10");
    assert!(window.shows("already there") && window.listed().contains(&"kit/wall 2.gltf".to_owned()));
}

#[test]
fn deleting_says_what_would_break_and_can_point_it_elsewhere() {
    let (sandbox, mut window) = start();
    let level = || fs::read_to_string(sandbox.project().join("hall.level.ron")).unwrap();
    let before = level();
    find(&mut window, "wall 10");
    window.press(PLAIN, Key::Delete);
    assert!(window.shows("would break 1 asset") && window.shows("hall.level.ron"));
    window.click("Use another model…");
    window.enter("wall");
    assert!(level().contains(&id(8)) && !level().contains(&id(7)) && window.problems().is_empty());
    assert!(!sandbox.project().join("kit/wall 10.gltf").exists());
    window.press(CTRL, Key::Z);
    assert_eq!((level(), window.problems()), (before, vec![]));

    find(&mut window, "wall 2");
    window.press(PLAIN, Key::Delete);
    window.stop();
    let mut window = Window::start(&sandbox, Some(&sandbox.project()));
    assert!(window.workspace().catalog().at("kit/wall 2.gltf").is_none());
    window.command("Restore from the trash");
    window.enter("wall 2");
    assert_eq!(window.workspace().catalog().at("kit/wall 2.gltf").unwrap().id.to_string(), id(8));
}

#[test]
fn an_unclear_move_is_settled_from_the_problems_panel() {
    let (sandbox, window) = start();
    window.stop();
    let model = fs::read(sandbox.project().join("kit/wall 2.gltf")).unwrap();
    fs::remove_file(sandbox.project().join("kit/wall 2.gltf")).unwrap();
    for name in &["east.gltf", "west.gltf"] {
        sandbox.write(name, &model);
    }
    let mut window = Window::start(&sandbox, Some(&sandbox.project()));
    window.click("Problems");
    window.click("kit/wall 2.gltf: it could now be east.gltf or west.gltf. Click to choose");
    window.enter("west");
    assert_eq!(window.workspace().catalog().at("west.gltf").unwrap().id.to_string(), id(8));
    assert!(window.problems().is_empty() && window.workspace().catalog().at("east.gltf").is_some());
}

#[test]
fn import_settings_are_applied_and_undone() {
    let (_sandbox, mut window) = start();
    find(&mut window, "wall 2");
    window.click("Z is up");

    assert!(window.shows("Size: 1 × 0 × 1 m"));
    window.press(CTRL, Key::Z);
    assert!(window.shows("Size: 1 × 1 × 0 m"));
}

#[test]
fn a_thumbnail_follows_what_its_asset_uses() {
    let (sandbox, mut window) = start();
    let shows = |color: [u8; 4]| thumbnails(&sandbox).iter().any(|picture| picture.get_pixel(96, 96).0 == color);
    window.wait_until("the level has a thumbnail", |_| shows([9, 9, 200, 255]));
    sandbox.write("kit/paint.png", png([200, 9, 9, 255]));
    window.wait_until("it shows the new texture", |_| shows([200, 9, 9, 255]));
}

#[test]
#[cfg_attr(not(corpus), ignore = "QUINTET_CORPUS is not set")]
fn both_kits_import_and_every_piece_gets_a_thumbnail() {
    let sandbox = Sandbox::default();
    let kits = std::path::PathBuf::from(std::env::var_os("QUINTET_CORPUS").unwrap()).join("kits");
    let mut window = Window::start(&sandbox, Some(&sandbox.project()));
    window.drop_files(&[kits]);
    window.click("Filter");
    window.click("Models");
    let count = window.listed().len();
    assert!(count > 200 && window.problems().is_empty());
    window.click("Table");
    window.wait_until("those at the top are drawn", |_| thumbnails(&sandbox).len() > 200);
    window.press(PLAIN, Key::End);
    let index = window.workspace().project.index();
    let distinct = window
        .listed()
        .iter()
        .filter_map(|path| index.fingerprint(index.catalog.at(path)?.id))
        .collect::<std::collections::BTreeSet<_>>()
        .len();
    window.wait_until("all are drawn", |_| thumbnails(&sandbox).len() >= distinct);
    assert!(
        thumbnails(&sandbox).iter().all(|picture| picture
            .pixels()
            .filter(|pixel| *pixel != picture.get_pixel(0, 0))
            .count()
            > 200)
    );
}

#[test]
fn an_import_that_replaces_is_undone_and_a_duplicate_has_its_own_buffer() {
    let (sandbox, mut window) = start();
    let mut model = square([1.0; 3]);
    model["buffers"][0]["uri"] = "box.bin".into();
    fixtures::write(&sandbox.outside("kit"), "box.gltf", model.to_string());
    fixtures::write(&sandbox.outside("kit"), "box.bin", [0; 80]);
    fixtures::write(&sandbox.outside("kit"), "paint.png", png([1; 4]));
    let before = window.workspace().project.index();
    let read = |name| fs::read(sandbox.project().join(name)).unwrap();
    window.drop_files(&[sandbox.outside("kit")]);
    window.click("Replace");
    find(&mut window, "box");
    window.press(CTRL, Key::D);
    let index = window.workspace().project.index();
    assert!(index.companions("kit/box 2.gltf").eq(["kit/box 2.bin"]) && read("kit/paint.png") == png([1; 4]));
    for _ in 0..2 {
        window.press(CTRL, Key::Z);
    }
    assert!(
        window.workspace().project.index().files.keys().eq(before.files.keys())
            && read("kit/paint.png") == png([9, 9, 200, 255])
    );
}
