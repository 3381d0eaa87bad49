use egui::Key;
use engine_core::font::FontData;
use font_editor::FontEditor;
use shell::keys::CTRL;
use shell::testing::{Driver, Sandbox, keystrokes};

use crate::start;

fn on_sheet() -> (Sandbox, Driver<FontEditor>) {
    let sandbox = Sandbox::default();
    let blocks = [[4, 6, 10, 20], [22, 6, 10, 20], [40, 6, 10, 20]];
    let window = start(&sandbox, &sandbox.write("sheet.png", fixtures::blocks([64, 32], &blocks)));
    (sandbox, window)
}

#[test]
fn a_tab_keeps_the_characters_of_its_slicing() {
    let (_sandbox, mut window) = on_sheet();
    window.click("Characters");
    window.type_text("AVT");
    window.press(CTRL, Key::N);
    assert!(!window.shows("Found 3 glyphs"));
    window.press(CTRL, Key::PageUp);
    assert_eq!(window.value_of("Characters"), "AVT");
    assert!(window.shows("Found 3 glyphs, one for each character"));
}

#[test]
fn characters_typed_straight_after_t_go_to_the_boxes() {
    let (_sandbox, mut window) = on_sheet();
    window.click("Apply");
    window.rush(keystrokes("tsdg"));
    let font = FontData::of(&window.workspace().tab.document);
    let left_edges = ['s', 'd', 'g'].map(|letter| font.glyph(&letter.into()).map(|(_, glyph)| glyph.x));
    assert_eq!(left_edges, [Some(4), Some(22), Some(40)]);
}

#[test]
fn the_characters_of_a_slicing_are_saved_before_it_is_applied() {
    let (sandbox, mut window) = on_sheet();
    window.click("Characters");
    window.type_text("AVT");
    window.press(CTRL, Key::S);
    assert_eq!(window.steps(), ["Set up the slicing"]);
    window.stop();
    let window: Driver<FontEditor> = start(&sandbox, &sandbox.project().join("sheet.font.ron"));
    assert_eq!(window.value_of("Characters"), "AVT");
    assert!(window.shows("Found 3 glyphs, one for each character"));
}
