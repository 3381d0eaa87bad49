//! Turns a string into one rectangle for each glyph.
//!
//! `markup` takes the tags out. Each paragraph is then cut into `runs`, `shaping` gives their glyphs, `lines` breaks and
//! reorders those, and `block` stacks the lines. A font with no faces takes the same way, one character at a time.

mod block;
mod characters;
mod face;
mod fallback;
mod lines;
mod markup;
mod runs;
mod shaping;
mod table;

use std::ops::Range;

pub use block::{Absent, Layout, Quad};
pub use characters::lacking_characters;
pub(super) use table::{GlyphTable, Picture, Placed};

use super::components::Font;
use super::text::Text;
use characters::ends_line;
use markup::Marked;
use shaping::Shaping;

/// `room` is the longest that a line may be, in the font's pixels.
pub(super) fn layout(font: &Font, table: &GlyphTable, text: &Text, room: f32) -> Layout {
    if table.styles.is_empty() {
        return Layout::default();
    }
    let marked = Marked::new(text, table);
    let mut shaping = Shaping::new(table, &marked, text);
    let spacing = text.character_spacing * font.size;
    let mut lines = Vec::new();
    for range in paragraphs(&marked.text) {
        let paragraph = shaping.paragraph(range);
        lines::Breaker { shaping: &mut shaping, room, spacing }.add_lines(paragraph, &mut lines);
    }
    block::stack(font, table, text, &marked, &lines)
}

/// What lies between a text's own line ends. There is at least one.
fn paragraphs(text: &str) -> Vec<Range<usize>> {
    let mut paragraphs = Vec::new();
    let mut start = 0;
    for (offset, ending) in text.match_indices(ends_line) {
        let completes_pair = ending == "\n" && text[..offset].ends_with('\r');
        if !completes_pair {
            paragraphs.push(start..offset);
        }
        start = offset + ending.len();
    }
    paragraphs.push(start..text.len());
    paragraphs
}
