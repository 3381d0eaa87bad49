//! Joins Arabic in a typeface that has no GSUB table and holds the forms as characters, as many pixel fonts do.
//!
//! HarfBuzz makes up the lookups for such a typeface when it shapes. harfrust does not, so the bake does.

use std::collections::BTreeMap;

use skrifa::{FontRef, MetadataProvider, Tag};
use unicode_normalization::UnicodeNormalization;

use super::writer::{self, Field, Substitution};

/// In the order in which Unicode lists the presentation forms of a letter.
const FEATURES: [&[u8; 4]; 4] = [b"isol", b"fina", b"init", b"medi"];
/// The initial and the medial lam. Each joins a final alef, into an isolated and a final ligature.
const LAMS: [u32; 2] = [0xFEDF, 0xFEE0];
/// Each final alef, and its isolated ligature. The final ligature comes next in Unicode.
const ALEFS: [(u32, u32); 4] = [(0xFE82, 0xFEF5), (0xFE84, 0xFEF7), (0xFE88, 0xFEF9), (0xFE8E, 0xFEFB)];

/// Each letter's presentation forms, in the order of [`FEATURES`].
fn presentation_forms() -> BTreeMap<char, Vec<char>> {
    let mut forms = BTreeMap::<char, Vec<char>>::new();
    // Alef maksura has its first two forms in the later block.
    for form in ('\u{fe80}'..='\u{fef4}').chain('\u{fb50}'..='\u{fbff}') {
        let letters: Vec<_> = std::iter::once(form).nfkc().collect();
        if let [letter] = letters[..]
            && letter != form
        {
            forms.entry(letter).or_default().push(form);
        }
    }
    forms
}

/// `None` if the typeface has no presentation forms.
pub fn made_up_gsub(font: &FontRef) -> Option<Vec<u8>> {
    let map = font.charmap();
    let glyph = |code: u32| Some(map.map(code)?.to_u32() as usize);
    let forms = presentation_forms();
    let mut substitutions = Vec::new();
    for (number, feature) in FEATURES.into_iter().enumerate() {
        let pair = |(letter, forms): (&char, &Vec<char>)| {
            Some((glyph((*letter).into())?, glyph((*forms.get(number)?).into())?))
        };
        let pairs: BTreeMap<_, _> = forms.iter().filter_map(pair).collect();
        if !pairs.is_empty() {
            let subtable = writer::single_substitution(&pairs);
            substitutions.push(Substitution {
                feature: Tag::new(feature),
                kind: writer::SINGLE,
                subtable,
                language: None,
            });
        }
    }
    if substitutions.is_empty() {
        return None;
    }

    let mut sets = BTreeMap::new();
    for (step, lam) in (0..).zip(LAMS) {
        let ligature = |(alef, joined): (u32, u32)| Some(writer::words([glyph(joined + step)?, 2, glyph(alef)?]));
        if let Some(lam) = glyph(lam) {
            sets.insert(lam, writer::list([], ALEFS.into_iter().filter_map(ligature).collect()));
        }
    }
    let head = [Field::Word(1), writer::coverage(sets.keys().copied())];
    let subtable = writer::list(head, sets.into_values().collect());
    substitutions.push(Substitution { feature: Tag::new(b"rlig"), kind: writer::LIGATURE, subtable, language: None });
    Some(writer::gsub(Tag::new(b"arab"), substitutions))
}
