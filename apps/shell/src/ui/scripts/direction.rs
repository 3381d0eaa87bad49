//! Puts right-to-left text in order.
//!
//! egui shapes each run of one font, so it joins a word of Arabic and turns it round. But it sets the words from left
//! to right, turns their digits round too, and adds an empty glyph for each of their letters.

use std::sync::Arc;

use egui::Galley;
use egui::epaint::text::{Glyph, Row};
use unicode_bidi::{BidiInfo, Direction, Level, ParagraphBidiInfo};

/// The corners of a glyph's rectangle in its row's mesh: the top two from the left, and then the bottom two.
const CORNERS: usize = 4;

/// Whether it belongs to a script that is written from right to left. That holds for its digits and marks too.
pub fn is_right_to_left(character: char) -> bool {
    matches!(character,
        '\u{590}'..='\u{8ff}' | '\u{fb1d}'..='\u{fdff}' | '\u{fe70}'..='\u{fefc}'
        | '\u{10800}'..='\u{10fff}' | '\u{1e800}'..='\u{1efff}')
}

fn is_joiner(character: char) -> bool {
    matches!(character, '\u{200c}' | '\u{200d}')
}

/// Does nothing to a galley that is in order already.
///
/// Afterwards each row's glyphs are in the order of reading. One that runs leftwards has its position at its right edge,
/// and a negative advance.
pub fn put_in_order(galley: &mut Arc<Galley>) {
    if !galley.text().chars().any(is_right_to_left) {
        return;
    }
    let mut glyphs = galley.rows.iter().flat_map(|row| &row.glyphs);
    if glyphs.any(|glyph| glyph.advance_width < 0.0) {
        return;
    }
    let galley = Arc::make_mut(galley);
    let job = galley.job.clone();
    let mut paragraphs = job.text.split('\n');
    let mut paragraph = paragraphs.next().unwrap_or_default();
    for placed in &mut galley.rows {
        let starts_at_right = unicode_bidi::get_base_direction(paragraph) == Direction::Rtl;
        let level = if starts_at_right { Level::rtl() } else { Level::ltr() };
        order_row(Arc::make_mut(&mut placed.row), level, galley.pixels_per_point);
        if placed.ends_with_newline {
            paragraph = paragraphs.next().unwrap_or_default();
        }
    }
}

/// The row's glyphs in the order of reading, each with how far the pen had come before it.
fn in_reading_order(row: &Row) -> Vec<(Glyph, f32)> {
    let mut glyphs = Vec::new();
    let mut pen = 0.0;
    for glyph in &row.glyphs {
        let is_empty = glyph.advance_width == 0.0 && glyph.uv_rect.is_nothing();
        if !(is_empty && (is_right_to_left(glyph.chr) || is_joiner(glyph.chr))) {
            glyphs.push((*glyph, pen));
        }
        pen += glyph.advance_width;
    }
    for run in glyphs.chunk_by_mut(|(a, _), (b, _)| is_right_to_left(a.chr) && is_right_to_left(b.chr)) {
        run.reverse();
    }
    glyphs
}

fn order_row(row: &mut Row, paragraph_level: Level, pixels_per_point: f32) {
    let mut glyphs = in_reading_order(row);
    let text: String = glyphs.iter().map(|(glyph, _)| glyph.chr).collect();
    if text.is_empty() {
        return;
    }
    let levels = ParagraphBidiInfo::new(&text, Some(paragraph_level)).reordered_levels_per_char(0..text.len());
    let mut pen = 0.0;
    for number in BidiInfo::reorder_visual(&levels) {
        let (glyph, old_pen) = &mut glyphs[number];
        let shift = ((pen - *old_pen) * pixels_per_point + 0.01).round() / pixels_per_point;
        let runs_leftwards = levels[number].is_rtl();
        glyph.pos.x = pen;
        pen += glyph.advance_width;
        move_picture(row, glyph, shift, runs_leftwards && "()[]{}<>«»‹›".contains(glyph.chr));
        if runs_leftwards {
            glyph.pos.x += glyph.advance_width;
            glyph.advance_width = -glyph.advance_width;
        }
    }
    row.glyphs = glyphs.into_iter().map(|(glyph, _)| glyph).collect();
    row.visuals.mesh_bounds = row.visuals.mesh.calc_bounds();
}

fn move_picture(row: &mut Row, glyph: &Glyph, shift: f32, is_mirrored: bool) {
    if glyph.uv_rect.is_nothing() {
        return;
    }
    let first = glyph.first_vertex as usize;
    let Some(corners) = row.visuals.mesh.vertices.get_mut(first..first + CORNERS) else { return };
    for corner in corners.iter_mut() {
        corner.pos.x += shift;
    }
    if is_mirrored {
        for edge in corners.chunks_exact_mut(2) {
            let left = edge[0].uv;
            edge[0].uv = edge[1].uv;
            edge[1].uv = left;
        }
    }
}
