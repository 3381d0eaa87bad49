use authoring::font::kern;
use egui::{Event, Key, Pos2, pos2, vec2};
use engine_core::font::{Area, FontData, Glyph};
use shell::keys::*;
use shell::testing::{Driver, Sandbox};

use crate::FontEditor;

type Window = Driver<FontEditor>;

const BLOCKS: [[u32; 4]; 3] = [[4, 6, 10, 20], [24, 6, 6, 20], [44, 6, 12, 20]];

fn on_sheet() -> (Sandbox, Window) {
    let sandbox = Sandbox::default();
    let window = Driver::start(&sandbox, Some(&sandbox.write("sheet.png", fixtures::blocks([64, 32], &BLOCKS))));
    (sandbox, window)
}

fn sliced() -> (Sandbox, Window) {
    let (sandbox, mut window) = on_sheet();
    window.click("Characters");
    window.type_text("AVT");
    window.click("Apply");
    (sandbox, window)
}

fn data(window: &mut Window) -> FontData {
    FontData::of(&window.workspace().tab.document)
}

fn glyph(window: &mut Window, character: char) -> Glyph {
    data(window).glyph(&character.into()).unwrap().1.clone()
}

fn at(window: &mut Window, x: f32, y: f32) -> Pos2 {
    window.app().editor.atlas.canvas.to_window(pos2(x, y))
}

fn drag(window: &mut Window, from: Pos2, by: [f32; 2]) {
    let zoom = window.app().editor.atlas.canvas.zoom();
    window.drag(from, from + vec2(by[0], by[1]) * zoom);
    window.release();
}

fn order(window: &mut Window) -> String {
    let mut boxed = data(window).glyphs;
    boxed.retain(|(_, it)| it.width > 0);
    boxed.sort_by_key(|(_, it)| it.x);
    boxed.iter().map(|(_, it)| it.character.0.chars().next().unwrap_or('_')).collect()
}

#[test]
fn a_slicing_is_previewed_then_applied_and_the_image_is_never_altered() {
    let (sandbox, mut window) = on_sheet();
    assert!(
        window.shows("Found 3 glyphs") && window.steps().is_empty() && window.app().title().starts_with("sheet.png - ")
    );
    window.click("Apply");
    window.press(PLAIN, Key::T);
    for key in ["é", "€", "😀"] {
        window.type_text(key);
    }
    assert_eq!(order(&mut window), "é€😀");
    window.press(CTRL, Key::S);
    assert_eq!(FontData::read(&sandbox.project().join("sheet.font.ron")).unwrap().0, data(&mut window));
    assert_eq!(std::fs::read(sandbox.project().join("sheet.png")).unwrap(), fixtures::blocks([64, 32], &BLOCKS));
    assert!(window.clashing_actions().is_empty() && window.problems().is_empty());
}

#[test]
fn a_slip_is_mended_by_skipping_and_pasting() {
    let (_sandbox, mut window) = sliced();
    let second = at(&mut window, 27.0, 16.0);
    window.click_at(second);
    window.press(PLAIN, Key::CloseBracket);
    assert_eq!(order(&mut window), "A_V");
    window.press(PLAIN, Key::OpenBracket);
    assert_eq!(order(&mut window), "AV_");
    window.send([Event::Paste("xy".into())]);
    assert_eq!(order(&mut window), "Axy");
}

#[test]
fn boxes_and_guides_are_dragged_and_one_letter_changes_alone() {
    let (_sandbox, mut window) = sliced();
    let before = data(&mut window);
    let text = window.workspace().tab.document.to_ron();
    let middle = at(&mut window, 27.0, 16.0);
    let edge = at(&mut window, 24.0, 16.0);
    let old = glyph(&mut window, 'V');
    window.click_at(middle);
    drag(&mut window, edge, [-3.0, 0.0]);
    for (guide, by) in
        [("Advance guide", [4.0, 0.0]), ("Baseline guide", [0.0, -2.0]), ("Line height guide", [0.0, 3.0])]
    {
        let tag = window.place_of(guide);
        drag(&mut window, tag, by);
    }
    let new = glyph(&mut window, 'V');
    assert_eq!(
        (new.area(), new.advance, new.offset),
        (Area::new(21, 6, 9, 20), old.advance + 4.0, old.offset + glam::vec2(-3.0, 2.0))
    );
    let after = data(&mut window);
    assert_eq!(
        (after.glyphs.iter().filter(|it| !before.glyphs.contains(it)).count(), after.font.line_height),
        (1, before.font.line_height + 3.0)
    );
    window.press(PLAIN, Key::S);
    window.press(PLAIN, Key::ArrowDown);
    assert_eq!(glyph(&mut window, 'V').area(), Area::new(24, 7, 6, 20));
    for _ in 0..6 {
        window.press(CTRL, Key::Z);
    }
    assert_eq!(window.workspace().tab.document.to_ron(), text);
}

#[test]
fn a_letter_is_kerned_by_dragging_and_many_rows_are_edited_at_once() {
    let (_sandbox, mut window) = sliced();
    let cell = window.app().editor.sample.cells()[1].1;
    window.drag(cell.center(), cell.center() - vec2(12.0, 0.0));
    window.release();
    let kerned = data(&mut window);
    assert!(kern::amount(&kerned, [65, 86]) < -2.0 && kerned.pairs.len() == 1);
    window.press(CTRL, Key::A);
    window.click("Advance of glyph T");
    window.enter("30");
    assert_eq!(['A', 'V', 'T'].map(|it| glyph(&mut window, it).advance), [30.0; 3]);
}

#[test]
fn assignments_survive_a_repaint() {
    let (sandbox, mut window) = sliced();
    let revision = window.app().editor.model.revision;
    sandbox.write("sheet.png", fixtures::blocks([64, 32], &[[2, 4, 14, 22], BLOCKS[1], BLOCKS[2]]));
    window.wait_until("the page is loaded again", |it| {
        it.app().editor.model.revision > revision && it.app().editor.model.with_ink(|ink| ink.at([2, 4].into())) > 0
    });
    window.press(CTRL, Key::A);
    window.press(SHIFT, Key::S);
    assert_eq!((order(&mut window), glyph(&mut window, 'A').area()), ("AVT".into(), Area::new(2, 4, 14, 22)));
}

#[test]
fn a_bake_reaches_the_disk_only_with_a_save_and_can_be_undone_after_it() {
    let sandbox = Sandbox::default();
    let mut window: Window = Driver::start(&sandbox, Some(&sandbox.write("round.ttf", fixtures::typeface())));
    let page = || std::fs::read(sandbox.project().join("round_0.png")).ok();
    assert!(data(&mut window).glyphs.len() == 95 && page().is_none() && window.problems().is_empty());
    window.press(CTRL, Key::S);
    let first = page().unwrap();
    window.wait_until("the page is in the project", |it| it.workspace().catalog().at("round_0.png").is_some());
    let id = data(&mut window).id;
    window.workspace().edit("Pad", |tx| tx.update(id, |bake: &mut engine_core::font::Bake| bake.padding = 6));
    window.press(PLAIN, Key::F5);
    assert_eq!(page().unwrap(), first);
    window.press(CTRL, Key::S);
    assert_ne!(page().unwrap(), first);
    assert_eq!(window.steps(), ["Bake", "Pad"]);
    window.press(CTRL, Key::Z);
    assert!(window.shows("Up to date"));
    window.press(CTRL, Key::S);
    assert!(page().unwrap() == first && !sandbox.project().join("round_1.png").exists());
}

#[test]
fn saving_bakes_a_font_whose_settings_have_changed() {
    let sandbox = Sandbox::default();
    let mut window: Window = Driver::start(&sandbox, Some(&sandbox.write("round.ttf", fixtures::typeface())));
    let before = glyph(&mut window, 'A').height;
    let id = data(&mut window).id;
    window.workspace().edit("Size", |tx| tx.update(id, |bake: &mut engine_core::font::Bake| bake.size = 64.0));
    window.press(CTRL, Key::S);
    let saved = FontData::read(&sandbox.project().join("round.font.ron")).unwrap().0;
    assert!(saved.font.size == 64.0 && saved.glyph(&'A'.into()).unwrap().1.height > before * 3 / 2);
    assert!(window.shows("Up to date") && !window.workspace().tab.document.is_dirty());
}

#[test]
fn slicing_again_keeps_a_box_that_was_mended_unless_told_to_start_afresh() {
    let (_sandbox, mut window) = sliced();
    let middle = at(&mut window, 27.0, 16.0);
    window.click_at(middle);
    window.press(PLAIN, Key::ArrowDown);
    window.click("Preview a slicing");
    assert!(window.shows("Your changes to 1 glyph are kept"));
    window.click("Apply");
    assert_eq!(glyph(&mut window, 'V').area(), Area::new(24, 7, 6, 20));
    window.click("Start afresh");
    assert!(window.shows("will be dropped"));
    window.click("Apply");
    assert_eq!(glyph(&mut window, 'V').area(), Area::new(24, 6, 6, 20));
}

#[test]
fn removing_a_page_asks_before_its_glyphs_go() {
    let (_sandbox, mut window) = sliced();
    window.command("Remove the page");
    assert!(window.shows("the 3 glyphs on it") && order(&mut window) == "AVT");
    window.click("Remove");
    assert!(data(&mut window).font.pages.is_empty() && order(&mut window).is_empty());
}

#[test]
fn a_save_never_changes_the_page_of_a_copy_that_was_made_after_the_bake() {
    let sandbox = Sandbox::default();
    let mut window: Window = Driver::start(&sandbox, Some(&sandbox.write("round.ttf", fixtures::typeface())));
    let read = |name: &str| std::fs::read(sandbox.project().join(name)).unwrap();
    window.press(CTRL, Key::S);
    window.wait_until("the page is in the project", |it| it.workspace().catalog().at("round_0.png").is_some());
    let id = data(&mut window).id;
    let page = read("round_0.png");
    window.workspace().edit("Size", |tx| tx.update(id, |bake: &mut engine_core::font::Bake| bake.size = 64.0));
    window.press(PLAIN, Key::F5);
    sandbox.write("copy.font.ron", read("round.font.ron"));
    window.wait_until("the copy is in the project", |it| it.workspace().catalog().at("copy.font.ron").is_some());
    window.press(CTRL, Key::S);
    assert!(read("round_0.png") == page && read("round_1.png") != page);
}
