//! The glyphs that some strings are drawn with. They are laid out as a game will, so the two cannot disagree.

use std::collections::{BTreeMap, BTreeSet};

use engine_core::font::{Face, FontData, Glyph, Letter, LoadedFont, Text};
use skrifa::GlyphId;

use super::Chosen;

/// Which of `glyphs` the strings need, as the number of a face and an id in it. Each string comes after its language.
pub fn needed(faces: &[Face], glyphs: &[Chosen], strings: &[(String, String)]) -> BTreeSet<(usize, GlyphId)> {
    let own_language = faces.first().map_or("", |face| face.language.as_str());
    let mut by_language = BTreeMap::<&str, BTreeSet<&str>>::new();
    for (language, text) in strings {
        for language in [language.as_str(), own_language] {
            let texts = by_language.entry(language).or_default();
            texts.insert(text);
            // A word may be shaped differently once a line ends beside it.
            texts.extend(text.split([' ', '-', '\u{ad}', '\u{200b}']));
        }
    }

    let mut data =
        FontData { glyphs: glyphs.iter().map(|chosen| record(chosen).with_id()).collect(), ..FontData::default() };
    data.glyphs.sort_by_key(|(_, glyph)| glyph.character.code().unwrap_or(i32::MAX));
    data.faces = faces.iter().map(|face| Face { style: String::new(), ..face.clone() }.with_id()).collect();
    let font = LoadedFont::without_pages(&data);
    let mut needed = BTreeSet::new();
    for (language, texts) in by_language {
        for text in texts {
            let text = Text { text: text.to_owned(), language: language.to_owned(), ..Text::default() };
            for quad in font.layout(&text).quads {
                if let Some((face, index)) = quad.face.zip(quad.index) {
                    needed.insert((usize::from(face), GlyphId::from(index)));
                }
            }
        }
    }
    needed
}

fn record(chosen: &Chosen) -> Glyph {
    Glyph {
        character: chosen.character.map(Letter::from).unwrap_or_default(),
        face: chosen.face as u16,
        index: Some(chosen.id.to_u32() as u16),
        ..Glyph::default()
    }
}
