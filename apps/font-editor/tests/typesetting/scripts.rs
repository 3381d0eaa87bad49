//! The window's own text, in scripts that its own font lacks. The shell does this for every editor.

use std::sync::Arc;

use egui::{Galley, Key, Shape, vec2};
use shell::keys::{CTRL, PLAIN};

use crate::setup::{Window, data, on_round};

fn font_names(window: &Window) -> Vec<String> {
    window.harness.ctx.fonts(|fonts| fonts.definitions().font_data.keys().cloned().collect())
}

fn drawn(window: &Window, text: &str) -> Arc<Galley> {
    let galley = |shape: &Shape| match shape {
        Shape::Text(shape) if shape.galley.text() == text => Some(shape.galley.clone()),
        _ => None,
    };
    window.harness.output().shapes.iter().find_map(|clipped| galley(&clipped.shape)).expect("the text on screen")
}

/// The characters of its first row, in the order in which their pictures lie from the left.
fn from_the_left(galley: &Galley) -> String {
    let row = &galley.rows[0];
    let mut glyphs: Vec<_> =
        row.glyphs.iter().filter(|it| it.advance_width != 0.0 && !it.uv_rect.is_nothing()).collect();
    glyphs.sort_by_key(|glyph| row.visuals.mesh.vertices[glyph.first_vertex as usize].pos.x as i32);
    glyphs.iter().map(|glyph| glyph.chr).collect()
}

#[test]
fn an_installed_font_is_loaded_only_once_a_character_needs_it() {
    let (_sandbox, mut window) = on_round();
    let own = font_names(&window);
    assert!(own.iter().all(|name| !name.contains('/')), "{own:?}");
    window.workspace().window.warn("مرحبا नमस्ते สวัสดี");
    window.settle();
    window.settle();
    assert_eq!(font_names(&window).len(), own.len() + 3);
    let has_all = |fonts: &mut egui::epaint::text::FontsView| fonts.has_glyphs(&shell::theme::text_font(), "مनส");
    assert!(window.harness.ctx.fonts_mut(has_all));
}

#[test]
fn right_to_left_words_and_their_numbers_are_put_in_order() {
    let (_sandbox, mut window) = on_round();
    for (text, order) in [("אב גד 12", "12דגבא"), ("x: אב גד, y", "x:דגבא,y"), ("دار ١٢", "١٢راد")]
    {
        window.workspace().window.warn(text);
        window.settle();
        window.settle();
        assert_eq!(from_the_left(&drawn(&window, text)), order);
    }
}

#[test]
fn the_caret_and_clicks_follow_right_to_left_text() {
    let (_sandbox, mut window) = on_round();
    let text = "سلام عليكم";
    window.click("Name");
    window.press(CTRL, Key::A);
    for letter in text.chars() {
        window.type_text(&letter.to_string());
    }
    window.settle();
    let galley = drawn(&window, text);
    assert_eq!(galley.rows[0].text(), text);
    let caret = |index: usize| galley.pos_from_cursor(egui::text::CCursor::new(index)).left();
    assert!(caret(0) > caret(5) && caret(5) > caret(10) && caret(10).abs() < 1.0, "{:?}", [0, 5, 10].map(caret));
    let field = window.rect_of("Name");
    window.click_at(field.left_center() + vec2(6.0 + caret(5), 0.0));
    window.type_text("و");
    window.press(PLAIN, Key::Enter);
    assert_eq!(data(&mut window).name, "سلام وعليكم");
}
