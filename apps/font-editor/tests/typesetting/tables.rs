//! The atlas and the tables, with thousands of glyphs and with glyphs that have no character.

use egui::{Event, MouseWheelUnit, TouchPhase, vec2};
use engine_core::font::{FontData, Glyph, Kerning, Page};
use glam::Vec3;
use shell::testing::Sandbox;

use crate::setup::{Window, data, on_arabic, rebake, set};

/// A font of this many ideographs, and as many pairs, on one page.
fn on_many(count: u32) -> (Sandbox, Window) {
    let sandbox = Sandbox::default();
    sandbox.write("page.png", fixtures::blocks([720, 720], &[]));
    let mut font = FontData::default();
    font.font.size = 8.0;
    font.font.pages.push(Page { file: "page.png".into(), ..Page::default() });
    for number in 0..count {
        let character = char::from_u32(0x4e00 + number).unwrap();
        let [x, y] = [number % 90, number / 90].map(|cell| cell as i32 * 8);
        let baked = Some(Vec3::ZERO);
        font.glyphs.push(
            Glyph { character: character.into(), x, y, width: 6, height: 6, baked, ..Glyph::default() }.with_id(),
        );
        font.pairs.push(Kerning { first: character.into(), second: '一'.into(), amount: 1.0, baked: None }.with_id());
    }
    let window = Window::start(&sandbox, Some(&sandbox.write("many.font.ron", font.to_document().to_ron())));
    (sandbox, window)
}

/// How many glyphs and pairs one frame of scrolling visits, with this panel in front.
fn visits_of_a_scroll(window: &mut Window, panel: &'static str, over: &str) -> usize {
    window.workspace().window.show_panel(panel);
    window.settle();
    window.move_to(window.place_of(over));
    let delta = vec2(0.0, -260.0);
    let wheel = Event::MouseWheel {
        unit: MouseWheelUnit::Point,
        delta,
        phase: TouchPhase::Move,
        modifiers: Default::default(),
    };
    window.app().editor.take_visits();
    window.harness.input_mut().events.push(wheel);
    window.harness.step();
    let visits = window.app().editor.take_visits();
    // egui spreads a turn of the wheel over several frames.
    window.harness.run_steps(25);
    visits
}

#[test]
fn scrolling_seven_thousand_glyphs_is_the_work_of_two_hundred() {
    let work = |count: u32| {
        let (_sandbox, mut window) = on_many(count);
        let glyphs = visits_of_a_scroll(&mut window, "panel.glyphs", "glyph 丁");
        let pairs = visits_of_a_scroll(&mut window, "panel.kerning", "pair \u{200e}丁\u{200e} 一\u{200e}");
        [glyphs, pairs, visits_of_a_scroll(&mut window, "panel.kerning", "Page")]
    };
    let few = work(200);
    assert!(few.iter().all(|visits| (1..60).contains(visits)), "{few:?}");
    assert_eq!(work(7000), few);
}

#[test]
fn a_hand_fix_does_not_read_the_font_again() {
    let (_sandbox, mut window) = on_many(1000);
    let id = data(&mut window).glyphs[500].0;
    window.app().editor.take_visits();
    window.workspace().edit("Widen", |tx| tx.update(id, |glyph: &mut Glyph| glyph.advance = 9.0));
    let shell::testing::App { editor, workspace, .. } = window.app();
    shell::Editor::sync(editor, workspace);
    assert_eq!(editor.take_visits(), 0);
}

#[test]
fn a_joining_form_is_named_after_its_letter_and_keeps_a_hand_fix() {
    let (_sandbox, mut window) = on_arabic("عم");
    set(&mut window, "Search characters, or U+00E9", "ع");
    assert!(window.shows("glyph ع final") && !window.shows("glyph م final"));
    set(&mut window, "Advance of glyph ع initial", "+=3");
    rebake(&mut window, |bake| bake.padding = 2);
    let glyphs = data(&mut window).glyphs;
    let fixed: Vec<_> = glyphs.iter().filter(|(_, glyph)| glyph.hand_fix().z > 2.99).collect();
    assert!(fixed.len() == 1 && fixed[0].1.character.0.is_empty(), "{fixed:?}");
}
