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
    for (offset, character) in paragraph.char_indices() {
        letters.push(letter(table, marked, range.start + offset, character));
    }
    let mut is_rtl = direction == Direction::RightToLeft;
    if table.is_shaped() {
        fallback.choose_faces(paragraph, &mut letters);
        is_rtl = set_levels(paragraph, &mut letters, direction);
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
    if entry.is_some() && face.is_none() && matches!(character, '\u{e000}'..='\u{f8ff}') {
        traits.bidi = BidiClass::ON;
    }
    Letter { offset, character, traits, style, face, is_known: is_icon || entry.is_some(), level: 0 }
}

/// Returns whether the paragraph reads from right to left. One that goes one way throughout needs no bidi pass.
fn set_levels(paragraph: &str, letters: &mut [Letter], direction: Direction) -> bool {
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
        return set_mixed_levels(paragraph, letters, direction);
    }
    if is_rtl {
        for letter in letters {
            letter.level = 1;
        }
    }
    is_rtl
}

fn set_mixed_levels(paragraph: &str, letters: &mut [Letter], direction: Direction) -> bool {
    let base = match direction {
        Direction::Auto => None,
        Direction::LeftToRight => Some(Level::ltr()),
        Direction::RightToLeft => Some(Level::rtl()),
    };
    // The algorithm takes time for each byte, so it is given the shortest character of each class.
    let mut stand_ins = String::with_capacity(paragraph.len());
    stand_ins.extend(letters.iter().map(short_stand_in));
    let bidi = ParagraphBidiInfo::new_with_data_source(&StandIns, &stand_ins, base);
    let levels = bidi.reordered_levels(0..stand_ins.len());
    for (letter, (offset, _)) in letters.iter_mut().zip(stand_ins.char_indices()) {
        letter.level = levels[offset].number();
    }
    bidi.paragraph_level.is_rtl()
}

/// The classes that most text is made of, each with an ASCII letter that [`StandIns`] takes to have it.
const STAND_INS: [(BidiClass, char); 6] = [
    (BidiClass::L, 'a'),
    (BidiClass::R, 'b'),
    (BidiClass::AL, 'c'),
    (BidiClass::NSM, 'd'),
    (BidiClass::WS, 'e'),
    (BidiClass::AN, 'f'),
];

fn short_stand_in(letter: &Letter) -> char {
    match STAND_INS.iter().find(|(class, _)| *class == letter.traits.bidi) {
        Some((_, stand_in)) => *stand_in,
        None if letter.face.is_none() && letter.character >= '\u{e000}' && letter.traits.bidi == BidiClass::ON => {
            OBJECT
        }
        None => letter.character,
    }
}

struct StandIns;

impl unicode_bidi::BidiDataSource for StandIns {
    fn bidi_class(&self, character: char) -> BidiClass {
        let found = STAND_INS.iter().find(|(_, stand_in)| *stand_in == character);
        found.map_or_else(|| unicode_bidi::bidi_class(character), |(class, _)| *class)
    }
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
