//! Gives the glyphs of a paragraph, in reading order.

use std::ops::Range;

use glam::{Vec2, vec2};
use harfrust::{GlyphBuffer, UnicodeBuffer};
use smol_str::SmolStr;

use super::characters::{is_invisible, is_joined, needs_glyph};
use super::face::{Setting, ShapingFace};
use super::fallback::Fallback;
use super::markup::{Marked, OBJECT};
use super::runs::{Run, runs_of};
use super::table::GlyphTable;
use crate::font::text::{Direction, Text};

/// No real language tag is longer.
const MAX_LANGUAGE_BYTES: usize = 64;

/// Whether a line may end after a glyph.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Ending {
    #[default]
    Never,
    IfFull,
    /// As `IfFull`, but a hyphen is added.
    IfFullAtSoftHyphen,
}

/// One glyph of a text.
#[derive(Clone, Copy, Default)]
pub struct Item {
    /// Its place in the font's table. A space needs none.
    pub glyph: Option<u32>,
    /// The face that shaped it, and its id there.
    pub in_face: Option<(u16, u16)>,
    /// The byte at which its cluster starts, and the character there.
    pub cluster: u32,
    pub character: char,
    /// The code that it is kerned as.
    pub code: i32,
    pub run: u32,
    pub style: u16,
    pub level: u8,
    pub advance: f32,
    /// How far shaping moves it from the pen.
    pub shift: Vec2,
    /// Where it starts along its line.
    pub pen: f32,
    pub ending: Ending,
    /// If a line were to start with it, the glyphs on both sides would have to be shaped again.
    pub is_unsafe: bool,
    pub is_absent: bool,
    /// It is of a script whose letters touch.
    pub is_joined: bool,
}

impl Item {
    pub fn is_rtl(&self) -> bool {
        self.level % 2 == 1
    }
}

pub struct Paragraph {
    /// Its bytes in the text.
    pub range: Range<usize>,
    pub is_rtl: bool,
    pub runs: Vec<Run>,
    pub items: Vec<Item>,
    /// The absent characters that nothing stands in for, with their bytes.
    pub skipped: Vec<(u32, char)>,
}

pub struct Shaping<'a> {
    pub table: &'a GlyphTable,
    pub marked: &'a Marked<'a>,
    direction: Direction,
    language: SmolStr,
    is_spaced: bool,
    fallback: Fallback<'a>,
    /// Kept for its memory.
    buffer: Option<UnicodeBuffer>,
}

impl<'a> Shaping<'a> {
    pub fn new(table: &'a GlyphTable, marked: &'a Marked<'a>, text: &Text) -> Self {
        let language = text.language.trim();
        Self {
            table,
            marked,
            direction: text.direction,
            language: if language.len() <= MAX_LANGUAGE_BYTES { language.into() } else { SmolStr::default() },
            is_spaced: text.character_spacing != 0.0,
            fallback: Fallback::new(table),
            buffer: None,
        }
    }

    pub fn paragraph(&mut self, range: Range<usize>) -> Paragraph {
        let (runs, is_rtl) = runs_of(self.table, self.marked, range.clone(), self.direction, &mut self.fallback);
        let mut items = Vec::with_capacity(self.marked.text[range.clone()].chars().count());
        let mut paragraph = Paragraph { range, is_rtl, runs, items: Vec::new(), skipped: Vec::new() };
        let mut skipped = Vec::new();
        for (number, run) in paragraph.runs.iter().enumerate() {
            if self.shape(&paragraph, number, run.range.clone(), &mut items).is_some() {
                continue;
            }
            for (offset, character) in self.marked.text[run.range.clone()].char_indices() {
                let cluster = (run.range.start + offset) as u32;
                let bare = Item { cluster, run: number as u32, style: run.style, level: run.level, ..Item::default() };
                match self.unshaped(character, bare) {
                    Some(item) => items.push(item),
                    None if needs_glyph(character) => skipped.push((cluster, character)),
                    None => {}
                }
            }
        }
        paragraph.items = items;
        paragraph.skipped = skipped;
        paragraph
    }

    /// The hyphen that a line gets if it ends at a soft one.
    pub fn hyphen_after(&self, last: &Item) -> Option<Item> {
        let bare =
            Item { cluster: last.cluster, run: last.run, style: last.style, level: last.level, ..Item::default() };
        let mut hyphen = Item { is_absent: false, ..self.unshaped('-', bare)? };
        // A glyph's own advance is in whole pixels.
        if let Some(((slot, _), glyph)) = hyphen.in_face.zip(hyphen.glyph) {
            let face = &self.table.faces[usize::from(slot)];
            if let Some((_, advance)) = face.shape_alone(char::from_u32(hyphen.code as u32)?) {
                hyphen.advance = advance + self.table.glyphs[glyph as usize].advance_fix;
            }
        }
        Some(hyphen)
    }

    /// Gives a `bare` item the glyph for a character. `None` for one that is skipped.
    fn unshaped(&self, character: char, bare: Item) -> Option<Item> {
        let with_glyph = |code: i32, glyph: u32| {
            let placed = &self.table.glyphs[glyph as usize];
            Item { glyph: Some(glyph), in_face: placed.in_face, character, code, advance: placed.advance, ..bare }
        };
        if character == OBJECT
            && let Some(icon) = self.marked.icon_at(bare.cluster as usize)
        {
            return Some(with_glyph(OBJECT as i32, icon));
        }
        let own = self.table.entry(bare.style, character).map(|entry| with_glyph(entry.shown as i32, entry.glyph));
        if is_invisible(character) {
            // Icons are often given the codes of controls.
            let may_be_icon = character.is_control() && !character.is_whitespace();
            return if may_be_icon { own } else { None };
        }
        if own.is_some() {
            return own;
        }
        if character.is_whitespace() {
            let advance = self.table.space_width(bare.style, character);
            return Some(Item { character, code: ' ' as i32, advance, ..bare });
        }
        let (code, glyph) = self.table.fallback_glyph(bare.style)?;
        Some(Item { is_absent: true, ..with_glyph(code, glyph) })
    }

    /// Adds the glyphs for some bytes of a run. `None` if the run cannot be shaped.
    pub fn shape(
        &mut self,
        paragraph: &Paragraph,
        run: usize,
        bytes: Range<usize>,
        items: &mut Vec<Item>,
    ) -> Option<()> {
        let Run { style, face: slot, script, level, .. } = paragraph.runs[run];
        let face = &self.table.faces[usize::from(slot?)];
        let joins = script.is_some_and(is_joined);
        let is_rtl = level % 2 == 1;
        let setting = Setting { script, is_rtl, is_spaced: self.is_spaced && !joins, language: self.language.clone() };
        let shaped = face.shape(self.filled_buffer(paragraph, style, bytes), &setting)?;
        let first = items.len();
        let bare = Item { run: run as u32, style, level, is_joined: joins, ..Item::default() };
        self.add_items(&shaped, slot?, face, bare, items);
        self.buffer = Some(shaped.clear());
        let added = &mut items[first..];
        if self.table.has_advance_fixes {
            self.fix_advances(added);
        }
        if is_rtl {
            added.reverse();
        }
        if let Some(first) = added.first_mut() {
            first.is_unsafe = false;
        }
        Some(())
    }

    fn shown(&self, style: u16, character: char) -> char {
        if !self.table.capitals {
            return character;
        }
        self.table.entry(style, character).map_or(character, |entry| entry.shown)
    }

    /// The text around is given too, so that letters join across a change of style.
    fn filled_buffer(&mut self, paragraph: &Paragraph, style: u16, bytes: Range<usize>) -> UnicodeBuffer {
        let text: &str = &self.marked.text;
        let mut buffer = self.buffer.take().unwrap_or_default();
        buffer.reserve(text[bytes.clone()].chars().count());
        for (offset, character) in text[bytes.clone()].char_indices() {
            buffer.add(self.shown(style, character), (bytes.start + offset) as u32);
        }
        buffer.set_pre_context(&text[paragraph.range.start..bytes.start]);
        buffer.set_post_context(&text[bytes.end..paragraph.range.end]);
        buffer
    }

    fn add_items(&self, shaped: &GlyphBuffer, slot: u16, face: &ShapingFace, bare: Item, items: &mut Vec<Item>) {
        let text: &str = &self.marked.text;
        for (info, position) in shaped.glyph_infos().iter().zip(shaped.glyph_positions()) {
            let character = text[info.cluster as usize..].chars().next().unwrap_or(' ');
            let mut item = Item {
                glyph: face.glyph(info.glyph_id),
                in_face: Some((slot, info.glyph_id as u16)),
                cluster: info.cluster,
                character,
                code: self.shown(bare.style, character) as i32,
                advance: position.x_advance as f32 * face.scale,
                shift: vec2(position.x_offset as f32, -(position.y_offset as f32)) * face.scale,
                is_unsafe: info.unsafe_to_break(),
                is_joined: bare.is_joined && !character.is_whitespace(),
                ..bare
            };
            if item.glyph.is_none() && !face.can_draw(info.glyph_id) && needs_glyph(character) {
                item.is_absent = true;
                item.glyph = self.table.fallback_glyph(bare.style).map(|(_, glyph)| glyph);
            }
            items.push(item);
        }
    }

    /// `items` go from left to right. A fix takes effect after its glyph's marks, which would otherwise slide off.
    fn fix_advances(&self, items: &mut [Item]) {
        for with_marks in items.chunk_by_mut(|_, next| next.advance == 0.0) {
            let glyphs = with_marks.iter().filter(|item| !item.is_absent && !is_invisible(item.character));
            let fixes = glyphs.filter_map(|item| Some(self.table.glyphs[item.glyph? as usize].advance_fix));
            let fix: f32 = fixes.sum();
            with_marks[with_marks.len() - 1].advance += fix;
        }
    }
}
