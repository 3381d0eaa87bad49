//! Which of a typeface's language systems a language is shaped with.
//!
//! harfrust keeps its table of languages to itself. So it is asked, by shaping one letter with a made-up font in which
//! each language system turns that letter into a glyph of its own.

use std::collections::BTreeMap;

use harfrust::{Direction, Language, ShapeOptions, ShaperData, UnicodeBuffer, script};
use skrifa::{FontRef, GlyphId, Tag};

use super::writer::{self, Substitution};

/// More would overflow the made-up font's offsets. OpenType has registered about 650.
const MAX_SYSTEMS: usize = 2000;
const LETTER: usize = 1;
const FIRST_ANSWER: usize = 2;

/// Reads a list of languages into BCP 47 tags. Locales such as `pt_BR` are taken too.
pub fn parse_languages(text: &str) -> Result<Vec<String>, String> {
    let mut tags = Vec::new();
    for word in text.split([',', ' ']).filter(|word| !word.is_empty()) {
        if !word.chars().all(|it| it.is_ascii_alphanumeric() || matches!(it, '-' | '_')) {
            return Err(format!("\"{word}\" is not a language's tag, such as sr, ur or zh-Hant"));
        }
        tags.push(word.replace('_', "-"));
    }
    Ok(tags)
}

/// Finds languages among some language systems.
pub struct Systems {
    tags: Vec<Tag>,
    font: Vec<u8>,
}

impl Systems {
    pub fn new(tags: impl Iterator<Item = Tag>) -> Self {
        let mut tags: Vec<_> = tags.take(MAX_SYSTEMS).collect();
        tags.sort();
        tags.dedup();
        let answer = |(number, tag): (usize, &Tag)| Substitution {
            feature: Tag::new(b"locl"),
            kind: writer::SINGLE,
            subtable: writer::single_substitution(&BTreeMap::from([(LETTER, FIRST_ANSWER + number)])),
            language: Some(*tag),
        };
        let gsub = writer::gsub(Tag::new(b"DFLT"), tags.iter().enumerate().map(answer).collect());
        let cmap = writer::cmap(&BTreeMap::from([('a', GlyphId::new(LETTER as u32))]), &BTreeMap::new());
        let maxp = writer::words([0, 0x5000, FIRST_ANSWER + tags.len()]);
        let tables = [(Tag::new(b"GSUB"), gsub), (Tag::new(b"cmap"), cmap), (Tag::new(b"maxp"), maxp)];
        Self { tags, font: writer::sfnt(&tables.into()) }
    }

    /// `None` if the language is shaped with the default system.
    pub fn of(&self, language: &str) -> Option<Tag> {
        let mut buffer = UnicodeBuffer::new();
        buffer.add('a', 0);
        buffer.set_direction(Direction::LeftToRight);
        buffer.set_script(script::LATIN);
        buffer.set_language(Language::new(language)?);
        let font = FontRef::new(&self.font).ok()?;
        let data = ShaperData::new(&font);
        let shaped = data.shaper(&font).build().shape(buffer, ShapeOptions::new());
        let glyph = shaped.glyph_infos().first()?.glyph_id as usize;
        self.tags.get(glyph.checked_sub(FIRST_ANSWER)?).copied()
    }
}
