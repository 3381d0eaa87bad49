//! The bake follows each change, as part of its undo step.

use egui::{Key, vec2};
use engine_core::font::{Bake, FontData, Glyph};
use shell::BakeState;
use shell::keys::CTRL;
use shell::testing::{Sandbox, chord, click};

use crate::setup::{Window, change_settings, data, glyph, in_bake_form, noto, on_round, rebake, settings};

fn text_of(window: &mut Window) -> String {
    window.workspace().tab.document.to_ron()
}

/// Runs the one frame that starts a bake. It needs two more to land.
fn start_bake(window: &mut Window, change: impl FnOnce(&mut Bake)) {
    change_settings(window, "Change", change);
    window.harness.step();
    assert_eq!(window.workspace().bake_state(), BakeState::Following);
}

fn redo(window: &mut Window) {
    window.workspace().window.run("redo");
    window.settle();
}

fn saved(sandbox: &Sandbox) -> FontData {
    FontData::read(&sandbox.project().join("round.font.ron")).unwrap().0
}

#[test]
fn a_typed_size_and_its_bake_are_one_step_and_undo_brings_the_pages_back() {
    let (sandbox, mut window) = on_round();
    let page = || std::fs::read(sandbox.project().join("round_0.png")).unwrap();
    window.press(CTRL, Key::S);
    let small_page = page();
    let small = text_of(&mut window);
    window.click_at(in_bake_form(&window, "Size"));
    window.enter("64");
    assert_eq!(data(&mut window).font.size, 64.0);
    assert_eq!(window.steps(), ["Bake", "Change size"]);
    let large = text_of(&mut window);
    window.press(CTRL, Key::S);
    assert_ne!(page(), small_page);
    window.press(CTRL, Key::Z);
    assert_eq!(text_of(&mut window), small);
    window.press(CTRL, Key::S);
    assert_eq!(page(), small_page);
    redo(&mut window);
    assert_eq!(text_of(&mut window), large);
    assert_eq!(window.problems(), [""; 0]);
}

#[test]
fn the_latest_change_wins_and_a_step_that_was_passed_over_is_baked_on_undo() {
    let (_sandbox, mut window) = on_round();
    start_bake(&mut window, |bake| bake.size = 48.0);
    rebake(&mut window, |bake| bake.size = 20.0);
    assert_eq!(data(&mut window).font.size, 20.0);
    let last = text_of(&mut window);
    window.press(CTRL, Key::Z);
    assert_eq!((data(&mut window).font.size, window.steps().len()), (48.0, 2));
    redo(&mut window);
    assert_eq!(text_of(&mut window), last);
    window.press(CTRL, Key::Z);
    window.press(CTRL, Key::Z);
    assert_eq!(data(&mut window).font.size, 32.0);
}

#[test]
fn a_hand_edit_during_a_bake_is_kept_and_is_undone_alone() {
    let (_sandbox, mut window) = on_round();
    let id = data(&mut window).glyph(&'A'.into()).unwrap().0;
    let width = glyph(&mut window, 'A').width;
    start_bake(&mut window, |bake| bake.padding = 5);
    window.harness.step();
    window.workspace().edit("Widen", |tx| tx.update(id, |glyph: &mut Glyph| glyph.advance += 3.0));
    window.settle();
    let state = |window: &mut Window| (glyph(window, 'A').hand_fix().z, glyph(window, 'A').width);
    assert_eq!(state(&mut window), (3.0, width + 10));
    window.press(CTRL, Key::Z);
    assert_eq!(state(&mut window), (0.0, width + 10));
    redo(&mut window);
    assert_eq!(state(&mut window), (3.0, width + 10));
    assert_eq!(window.problems(), [""; 0]);
}

#[test]
fn a_save_waits_for_the_bake_that_is_under_way() {
    let (sandbox, mut window) = on_round();
    start_bake(&mut window, |bake| bake.size = 50.0);
    window.send(chord(CTRL, Key::S));
    assert_eq!(saved(&sandbox).font.size, 50.0);
    assert_eq!(saved(&sandbox), data(&mut window));
    assert!(!window.workspace().tab.document.is_dirty());
}

#[test]
fn a_cancelled_bake_does_not_start_again_until_the_font_is_saved() {
    let (sandbox, mut window) = on_round();
    start_bake(&mut window, |bake| bake.size = 50.0);
    window.send(click(window.place_of("Cancel: Baking")));
    assert!(window.shows("Settings changed"));
    assert_eq!(data(&mut window).font.size, 32.0);
    window.press(CTRL, Key::S);
    assert_eq!(saved(&sandbox).font.size, 50.0);
}

#[test]
fn settings_that_cannot_be_baked_say_why_and_leave_the_glyphs() {
    let (_sandbox, mut window) = on_round();
    let before = data(&mut window);
    rebake(&mut window, |bake| bake.ranges = "zz".into());
    assert!(window.shows("Not baked: \"zz\" is not a range"));
    assert_eq!(data(&mut window), before);
    window.press(CTRL, Key::Z);
    assert!(window.shows("Up to date"));
}

#[test]
fn a_typeface_that_changes_on_disk_is_baked_again() {
    let (sandbox, mut window) = on_round();
    let before = data(&mut window).glyphs.len();
    sandbox.write("round.ttf", noto("NotoSans-Regular.ttf"));
    window.wait_until("the font has the new glyphs", |window| data(window).glyphs.len() > before);
    assert_eq!(window.steps(), ["Bake", "Bake"]);
    window.press(CTRL, Key::Z);
    assert_eq!(data(&mut window).glyphs.len(), before);
}

#[test]
fn the_sample_follows_a_drag_before_the_whole_font_does() {
    let (_sandbox, mut window) = on_round();
    let line_height = |window: &mut Window| window.app().editor.sample_letters()[0].1.height();
    window.click("Actual pixels");
    let before = line_height(&mut window);
    let field = in_bake_form(&window, "Size");
    window.drag(field, field + vec2(90.0, 0.0));
    window.wait_until("the sample has grown", |window| line_height(window) > before + 5.0);
    assert_eq!(data(&mut window).font.size, 32.0);
    window.release();
    assert_eq!(data(&mut window).font.size, settings(&mut window).size);
    assert_eq!(window.steps(), ["Bake", "Change size"]);
}

#[test]
fn a_fresh_bake_is_no_missing_asset() {
    let (_sandbox, mut window) = on_round();
    assert!(window.shows("Written when the font is saved"));
    assert_eq!(window.problems(), [""; 0]);
}
