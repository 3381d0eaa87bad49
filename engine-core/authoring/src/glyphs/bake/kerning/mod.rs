//! Kerning pairs, found by shaping each with harfrust.

mod classes;

use std::collections::BTreeMap;

use harfrust::{
    Direction, Feature, Script, ShapeOptions, ShapePlan, Shaper, ShaperData, ShaperInstance, Tag, UnicodeBuffer, script,
};
use rayon::prelude::*;
use skrifa::instance::LocationRef;
use skrifa::{FontRef, GlyphId};

use self::classes::Classes;

/// A bake has one glyph for each character, so nothing may be put in a glyph's place.
const SUBSTITUTIONS: [&[u8; 4]; 12] =
    [b"liga", b"clig", b"rlig", b"calt", b"rclt", b"ccmp", b"locl", b"rvrn", b"isol", b"init", b"medi", b"fina"];

/// A character, as it is shaped on its own.
#[derive(Clone, Copy)]
pub struct Letter {
    pub character: char,
    pub glyph: GlyphId,
    /// `None` for one that goes with any script, as a digit does.
    pub script: Option<Script>,
    offset: i32,
    advance: i32,
}

struct Shaping<'a> {
    shaper: Shaper<'a>,
    plans: BTreeMap<Option<Script>, ShapePlan>,
}

fn script_of(character: char) -> Option<Script> {
    let mut buffer = UnicodeBuffer::new();
    buffer.add(character, 0);
    buffer.guess_segment_properties();
    Some(buffer.script()).filter(|script| *script != script::UNKNOWN)
}

impl<'a> Shaping<'a> {
    fn new(shaper: Shaper<'a>, characters: impl Iterator<Item = char>) -> Self {
        let features = SUBSTITUTIONS.map(|tag| Feature::new(Tag::new(tag), 0, ..));
        let mut plans = BTreeMap::new();
        for script in characters.map(script_of) {
            plans
                .entry(script)
                .or_insert_with(|| ShapePlan::new(&shaper, Direction::LeftToRight, script, None, &features));
        }
        Self { shaper, plans }
    }

    /// Each glyph's offset and advance. `None` if shaping gives other glyphs than the letters' own.
    fn shape<const N: usize>(&self, letters: [&Letter; N], reused: &mut UnicodeBuffer) -> Option<[(i32, i32); N]> {
        let mut buffer = std::mem::take(reused);
        for (cluster, letter) in (0..).zip(letters) {
            buffer.add(letter.character, cluster);
        }
        buffer.set_direction(Direction::LeftToRight);
        let script = letters.iter().find_map(|letter| letter.script);
        if let Some(script) = script {
            buffer.set_script(script);
        }
        let shaped = self.shaper.shape(buffer, ShapeOptions::new().plan(self.plans.get(&script)));
        let glyphs = shaped.glyph_infos().iter().map(|info| GlyphId::new(info.glyph_id));
        let place = |at: usize| (shaped.glyph_positions()[at].x_offset, shaped.glyph_positions()[at].x_advance);
        let places = glyphs.eq(letters.map(|letter| letter.glyph)).then(|| std::array::from_fn(place));
        *reused = shaped.clear();
        places
    }

    /// `None` for a mark, or for anything else that does not stand in a line by itself.
    fn letter(&self, character: char, glyph: GlyphId) -> Option<Letter> {
        let letter = Letter { character, glyph, script: script_of(character), offset: 0, advance: 0 };
        let [(offset, advance)] = self.shape([&letter], &mut UnicodeBuffer::new())?;
        (advance != 0).then_some(Letter { offset, advance, ..letter })
    }

    /// How much further the second lies from the first than it would if neither knew of the other.
    fn kerning(&self, first: &Letter, second: &Letter, buffer: &mut UnicodeBuffer) -> i32 {
        let Some([(first_offset, advance), (second_offset, _)]) = self.shape([first, second], buffer) else { return 0 };
        (advance - first.advance) + (second_offset - second.offset) - (first_offset - first.offset)
    }
}

/// In font units.
pub fn pairs(font: &FontRef, location: LocationRef, characters: &[(char, GlyphId)]) -> Vec<([char; 2], i32)> {
    let data = ShaperData::new(font);
    let instance = ShaperInstance::from_coords(font, location.coords().iter().copied());
    let shaper = data.shaper(font).instance(Some(&instance)).build();
    let shaping = Shaping::new(shaper, characters.iter().map(|(character, _)| *character));
    let letters: Vec<_> =
        characters.par_iter().filter_map(|(character, glyph)| shaping.letter(*character, *glyph)).collect();
    let classes = Classes::of(font, &letters);
    let row = |firsts: &Vec<Letter>| {
        let mut buffer = UnicodeBuffer::new();
        let mut pairs = Vec::new();
        for seconds in &classes.seconds {
            let amount = shaping.kerning(&firsts[0], &seconds[0], &mut buffer);
            if amount != 0 {
                for first in firsts {
                    pairs.extend(seconds.iter().map(|second| ([first.character, second.character], amount)));
                }
            }
        }
        pairs
    };
    let mut pairs: Vec<_> = classes.firsts.par_iter().flat_map_iter(row).collect();
    pairs.par_sort_unstable();
    pairs
}
