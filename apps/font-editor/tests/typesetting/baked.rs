//! What belongs to the bake, and is kept out of the user's way.

use egui::Key;
use engine_core::font::{Outline, Presets};
use shell::keys::CTRL;

use crate::setup::{data, noto, on_arabic, on_round, on_typeface, rebake, settings};

#[test]
fn the_inspector_leaves_out_what_the_bake_sets() {
    let (_sandbox, window) = on_round();
    assert!(window.shows("Size and mode are set in Bake") && window.shows("Capitals stand in"));
    assert!(!window.shows("Pixels") && !window.shows("Smooth"));
}

#[test]
fn undo_and_redo_select_a_deleted_glyph_but_not_what_a_bake_wrote() {
    let (_sandbox, mut window) = on_round();
    rebake(&mut window, |bake| {
        bake.presets = Presets::empty();
        bake.characters = "AB".into();
    });
    rebake(&mut window, |bake| bake.characters = "AV".into());
    window.press(CTRL, Key::Z);
    assert!(data(&mut window).glyph(&'B'.into()).is_some());
    assert_eq!(window.workspace().tab.selection.len(), 0);
    window.command("Redo");
    let id = data(&mut window).glyph(&'V'.into()).unwrap().0;
    assert_eq!(window.workspace().tab.selection.len(), 0);

    window.click("glyph V");
    window.press(egui::Modifiers::NONE, Key::Delete);
    assert!(data(&mut window).glyph(&'V'.into()).is_none());
    window.press(CTRL, Key::Z);
    assert!(window.workspace().tab.selection.contains(id));
}

#[test]
fn a_dropped_table_is_added_once_and_only_from_the_project() {
    let (sandbox, mut window) = on_typeface("sans.ttf", noto("NotoSans-Regular.ttf"));
    let outside = sandbox.outside("far.csv");
    std::fs::write(&outside, "key,en\nYES,Yes\n").unwrap();
    window.drop_files(&[outside]);
    assert!(window.shows("must lie in the project"));
    let table = [sandbox.write("strings.csv", "key,en\nYES,Yes\n")];
    window.drop_files(&table);
    window.drop_files(&table);
    assert_eq!(settings(&mut window).strings, ["strings.csv"]);
}

#[test]
fn a_table_is_dragged_from_assets_onto_strings() {
    let (sandbox, mut window) = on_round();
    sandbox.write("words.csv", "key,en\nYES,Yes\n");
    window.wait_until("the table is seen", |window| window.workspace().project.index().files.contains_key("words.csv"));
    window.workspace().window.show_panel("panel.strings");
    window.settle();
    window.workspace().reveal("words.csv");
    window.settle();
    window.drag(window.place_of("words.csv"), window.place_of("Add a table or a folder: Add") + egui::vec2(60.0, 80.0));
    window.release();
    assert_eq!(settings(&mut window).strings, ["words.csv"]);
}

#[test]
fn a_shaped_export_warns_that_outlines_cut_the_joins() {
    let (sandbox, mut window) = on_arabic("سلام");
    sandbox.write("strings.csv", "key,ar\nHI,سلام\n");
    rebake(&mut window, |bake| bake.strings.push("strings.csv".into()));
    for (name, outline) in [("plain.fnt", None), ("outlined.fnt", Some(Outline::default()))] {
        rebake(&mut window, |bake| bake.outline = outline);
        window.command("Export shaped strings");
        window.enter(sandbox.outside(name).to_str().unwrap());
        window.wait_until("it is exported", |_| sandbox.outside(name).exists());
        window.settle();
        assert_eq!(window.shows("cut across the joins"), outline.is_some());
    }
}
