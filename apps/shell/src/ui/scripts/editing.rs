//! A text field whose caret and clicks follow right-to-left text.

use std::iter::Peekable;
use std::str::Chars;
use std::sync::Arc;

use egui::epaint::text::{Glyph, Row};
use egui::text::{CCursor, CCursorRange, LayoutJob};
use egui::{Galley, Response, TextBuffer, TextEdit, TextStyle, Ui, Vec2};

use super::direction::{is_right_to_left, put_in_order};

/// Shows the field that `build` makes of a plain one. `is_multiline` is whether Enter starts a new line.
pub fn text_field(
    ui: &mut Ui,
    text: &mut String,
    is_multiline: bool,
    build: impl for<'t> FnOnce(TextEdit<'t>) -> TextEdit<'t>,
) -> Response {
    let has_right_to_left = text.chars().any(is_right_to_left);
    let mut layouter = |ui: &Ui, text: &dyn TextBuffer, width: f32| lay_out(ui, text.as_str(), width, is_multiline);
    let edit = build(if is_multiline { TextEdit::multiline(text) } else { TextEdit::singleline(text) });
    if !has_right_to_left {
        return ui.add(edit);
    }
    let mut shown = edit.layouter(&mut layouter).show(ui);
    let response = shown.response.response.clone();
    // egui looks for the place of a press from left to right.
    let (press, is_selecting) = ui.input(|input| (input.pointer.press_origin(), input.modifiers.shift));
    if let Some(press) = press
        && let Some(pointer) = response.interact_pointer_pos()
        && response.is_pointer_button_down_on()
        && !is_selecting
    {
        let [from, to] = [press, pointer].map(|place| caret_at(&shown.galley, place - shown.galley_pos));
        shown.state.cursor.set_char_range(Some(CCursorRange::two(from, to)));
        shown.state.store(ui.ctx(), response.id);
    }
    response
}

fn lay_out(ui: &Ui, text: &str, width: f32, is_multiline: bool) -> Arc<Galley> {
    let font = TextStyle::Body.resolve(ui.style());
    let color = ui.visuals().widgets.inactive.text_color();
    let mut job = if is_multiline {
        LayoutJob::simple(text.to_owned(), font, color, width)
    } else {
        LayoutJob::simple_singleline(text.to_owned(), font, color)
    };
    job.keep_trailing_whitespace = true;
    let mut galley = ui.painter().layout_job(job);
    if !text.chars().any(is_right_to_left) {
        return galley;
    }
    put_in_order(&mut galley);
    let mut characters = text.chars().peekable();
    let rows = &mut Arc::make_mut(&mut galley).rows;
    let last = rows.len().saturating_sub(1);
    for (number, placed) in rows.iter_mut().enumerate() {
        let ends_paragraph = placed.ends_with_newline || number == last;
        match_characters(Arc::make_mut(&mut placed.row), &mut characters, ends_paragraph);
        if placed.ends_with_newline {
            characters.next();
        }
    }
    galley
}

/// Gives a row one glyph for each of its characters, which is how egui counts the caret's place.
///
/// A mark, or the second letter of a ligature, gets an empty one. The picture is in the row's mesh, and stays as it is.
fn match_characters(row: &mut Row, characters: &mut Peekable<Chars>, ends_paragraph: bool) {
    let mut matched = Vec::<Glyph>::new();
    let after = |glyph: &Glyph, character: char| {
        let mut empty = *glyph;
        empty.chr = character;
        empty.pos.x += glyph.advance_width;
        empty.advance_width = 0.0;
        empty
    };
    for glyph in row.glyphs.iter().filter(|glyph| glyph.advance_width != 0.0) {
        // A further glyph of a cluster has the character of the first, which has been taken.
        let Some(skipped) = place_in_word(characters.clone(), glyph.chr) else { continue };
        for character in characters.by_ref().take(skipped) {
            let empty = after(matched.last().unwrap_or(glyph), character);
            matched.push(empty);
        }
        characters.next();
        matched.push(*glyph);
    }
    if ends_paragraph && let Some(last) = matched.last().or(row.glyphs.last()).copied() {
        while let Some(character) = characters.next_if(|character| *character != '\n') {
            matched.push(after(&last, character));
        }
    }
    if let Some(last) = matched.last() {
        // That is where egui puts the caret at the end of a row.
        row.size.x = last.pos.x + last.advance_width;
    }
    row.glyphs = matched;
}

/// How many characters come before `wanted`, unless a space or a line's end comes first.
fn place_in_word(characters: Peekable<Chars>, wanted: char) -> Option<usize> {
    let (place, found) = characters.enumerate().find(|(_, character)| [wanted, ' ', '\n'].contains(character))?;
    (found == wanted).then_some(place)
}

/// The place between characters that is nearest to a point of the galley.
fn caret_at(galley: &Galley, point: Vec2) -> CCursor {
    let mut before = 0;
    for (number, placed) in galley.rows.iter().enumerate() {
        if point.y <= placed.max_y() || number + 1 == galley.rows.len() {
            let edges = placed.glyphs.iter().map(|glyph| glyph.pos.x).chain([placed.size.x]);
            let distances = edges.map(|edge| (placed.pos.x + edge - point.x).abs()).enumerate();
            let nearest = distances.min_by(|(_, a), (_, b)| a.total_cmp(b)).map_or(0, |(column, _)| column);
            return CCursor::new(before + nearest);
        }
        before += placed.glyphs.len() + usize::from(placed.ends_with_newline);
    }
    CCursor::new(before)
}
