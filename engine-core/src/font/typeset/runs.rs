//! Cuts a paragraph into runs that each have one style, face, script and direction.

use std::ops::Range;

use unicode_bidi::{BidiClass, Level, ParagraphBidiInfo};
use unicode_script::Script;

use super::characters::Traits;
use super::fallback::{Fallback, Letter};
use super::markup::{Marked, OBJECT};
use super::table::GlyphTable;
use crate::font::text::Direction;

pub struct Run {
    /// Its bytes in the text.
    pub range: Range<usize>,
    pub style: u16,
    /// `None` if it is set one character at a time.
    pub face: Option<u16>,
    pub script: Option<Script>,
    /// Its bidirectional embedding level, which is odd if it reads from right to left.
    pub level: u8,
}

/// The runs of a paragraph, and whether it reads from right to left.
pub fn runs_of<'a>(
    table: &GlyphTable,
    marked: &'a Marked,
    range: Range<usize>,
    direction: Direction,
    fallback: &mut Fallback<'a>,
) -> (Vec<Run>, bool) {
    let paragraph = &marked.text[range.clone()];
    let mut letters = Vec::with_capacity(paragraph.len());
    letters.extend(paragraph.char_indices().map(|(offset, it)| letter(table, marked, range.start + offset, it)));
    let mut is_rtl = direction == Direction::RightToLeft;
    if table.is_shaped() {
        fallback.choose_faces(paragraph, &mut letters);
        is_rtl = set_levels(&mut letters, direction);
    }
    (join(&letters), is_rtl)
}

#[inline]
fn letter(table: &GlyphTable, marked: &Marked, offset: usize, character: char) -> Letter {
    let style = marked.styles.at(offset).unwrap_or(0);
    let is_icon = character == OBJECT && marked.icon_at(offset).is_some();
    let entry = if is_icon { None } else { table.entry(style, character) };
    let face = if character.is_control() { None } else { entry.and_then(|entry| entry.face) };
    let mut traits = entry.map_or_else(|| Traits::of(character), |entry| entry.traits);
    // Unicode takes private-use characters for Latin letters, but an icon should go with the words around it.
    if entry.is_some() && face.is_none() && is_private(character) {
        traits.bidi = BidiClass::ON;
    }
    Letter { offset, character, traits, style, face, is_known: is_icon || entry.is_some(), level: 0 }
}

/// Returns whether the paragraph reads from right to left. One that goes one way throughout needs no bidi pass.
fn set_levels(letters: &mut [Letter], direction: Direction) -> bool {
    use BidiClass::*;
    let mut has_ltr = false;
    let mut has_rtl = false;
    let mut is_complex = false;
    for letter in letters.iter() {
        match letter.traits.bidi {
            L | EN => has_ltr = true,
            R | AL => has_rtl = true,
            AN | LRE | RLE | LRO | RLO | LRI | RLI | FSI => is_complex = true,
            _ => {}
        }
    }
    let is_rtl = direction == Direction::RightToLeft || (direction == Direction::Auto && has_rtl);
    let is_mixed = if is_rtl { has_ltr } else { has_rtl };
    if is_mixed || is_complex {
        return set_mixed_levels(letters, direction);
    }
    if is_rtl {
        for letter in letters {
            letter.level = 1;
        }
    }
    is_rtl
}

fn set_mixed_levels(letters: &mut [Letter], direction: Direction) -> bool {
    let base = match direction {
        Direction::Auto => None,
        Direction::LeftToRight => Some(Level::ltr()),
        Direction::RightToLeft => Some(Level::rtl()),
    };
    let (short, places) = abridged(letters);
    let bidi = ParagraphBidiInfo::new(&short, base);
    let levels = bidi.reordered_levels(0..short.len());
    for (letter, place) in letters.iter_mut().zip(places) {
        letter.level = levels[place].number();
    }
    bidi.paragraph_level.is_rtl()
}

/// A short text that has the same levels, and the byte of it that stands for each letter.
///
/// Words of one direction, with the marks, spaces and commas between them, all have the level of their first letter.
fn abridged(letters: &[Letter]) -> (String, Vec<usize>) {
    use BidiClass::*;
    let mut short = String::new();
    let mut places = Vec::with_capacity(letters.len());
    while let [first, ..] = letters[places.len()..] {
        let class = first.traits.bidi;
        let mut length = 1;
        if matches!(class, L | R | AL) {
            for (at, letter) in letters[places.len()..].iter().enumerate() {
                if letter.traits.bidi == class {
                    length = at + 1;
                } else if !matches!(letter.traits.bidi, NSM | WS | CS) {
                    break;
                }
            }
        }
        places.resize(places.len() + length, short.len());
        short.push(if class == ON && is_private(first.character) { OBJECT } else { first.character });
    }
    (short, places)
}

fn is_private(character: char) -> bool {
    matches!(character, '\u{e000}'..='\u{f8ff}' | '\u{f0000}'..)
}

/// Spaces, digits and signs take the script before them, or else the one after them in their direction.
fn join(letters: &[Letter]) -> Vec<Run> {
    let mut runs = Vec::<Run>::new();
    let mut script = None;
    for stretch in letters.chunk_by(|first, second| first.level == second.level) {
        script = stretch.iter().find_map(|letter| letter.traits.script).or(script);
        for &Letter { offset, character, traits, style, face, level, .. } in stretch {
            script = traits.script.or(script);
            let end = offset + character.len_utf8();
            match runs.last_mut() {
                Some(run) if run.style == style && run.face == face && run.script == script && run.level == level => {
                    run.range.end = end;
                }
                _ => runs.push(Run { range: offset..end, style, face, script, level }),
            }
        }
    }
    runs
}
