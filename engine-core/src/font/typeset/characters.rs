//! What layout needs to know of a character, whatever the font.

use std::collections::BTreeSet;

use unicode_bidi::BidiClass;
use unicode_normalization::UnicodeNormalization;
use unicode_script::{Script, UnicodeScript};

pub const SOFT_HYPHEN: char = '\u{ad}';

/// The properties that runs are cut by.
#[derive(Clone, Copy, Debug)]
pub struct Traits {
    /// `None` for one that many scripts share.
    pub script: Option<Script>,
    pub bidi: BidiClass,
}

impl Traits {
    pub fn of(character: char) -> Self {
        let script = match character.script() {
            Script::Common | Script::Inherited | Script::Unknown => None,
            script => Some(script),
        };
        Self { script, bidi: unicode_bidi::bidi_class(character) }
    }

    pub fn is_rtl(self) -> bool {
        matches!(self.bidi, BidiClass::R | BidiClass::AL)
    }
}

/// Whether it takes no room: a control, or one of Unicode's default ignorable characters that real text holds.
pub fn is_invisible(character: char) -> bool {
    let is_ignorable = matches!(character,
        SOFT_HYPHEN | '\u{34f}' | '\u{61c}' | '\u{180b}'..='\u{180f}' | '\u{200b}'..='\u{200f}' | '\u{2028}'..='\u{202e}'
        | '\u{2060}'..='\u{206f}' | '\u{fe00}'..='\u{fe0f}' | '\u{feff}' | '\u{e0000}'..='\u{e0fff}');
    is_ignorable || (character.is_control() && character != '\t')
}

/// Whether a font should have a glyph for it.
pub fn needs_glyph(character: char) -> bool {
    !is_invisible(character) && !character.is_whitespace()
}

/// A space that is dropped at the end of a line.
pub fn is_gap(character: char) -> bool {
    character.is_whitespace() && !matches!(character, '\u{a0}' | '\u{2007}' | '\u{202f}')
}

pub fn ends_line(character: char) -> bool {
    matches!(character, '\n' | '\r' | '\u{b}' | '\u{c}' | '\u{85}' | '\u{2028}' | '\u{2029}')
}

/// Whether its letters touch, so that space between them would tear a word.
pub fn is_joined(script: Script) -> bool {
    use Script::*;
    let is_cursive = matches!(script, Arabic | Syriac | Nko | Mandaic | Mongolian | Phags_Pa | Adlam | Hanifi_Rohingya);
    is_cursive || matches!(script, Devanagari | Bengali | Gurmukhi | Syloti_Nagri)
}

/// Whether a Thai or Lao vowel or sign ties two clusters into one syllable.
pub fn are_one_syllable(first: char, second: char) -> bool {
    let leads = matches!(first, '\u{e40}'..='\u{e44}' | '\u{ec0}'..='\u{ec4}');
    leads
        || matches!(
            second,
            '\u{e2f}' | '\u{e30}' | '\u{e32}' | '\u{e45}' | '\u{e46}' | '\u{eb0}' | '\u{eb2}' | '\u{ec6}'
        )
}

/// Whether joining accents to their letters leaves fewer characters that a font lacks.
pub fn gains_by_composing(text: &str, has: &impl Fn(char) -> bool) -> bool {
    if text.is_ascii() || unicode_normalization::is_nfc(text) {
        return false;
    }
    let lacks = |character: &char| !has(*character);
    text.nfc().filter(lacks).count() < text.chars().filter(lacks).count()
}

/// The characters of `text` that need a glyph, and that a font does not have.
pub fn lacking_characters(text: &str, has: impl Fn(char) -> bool) -> BTreeSet<char> {
    let is_lacking = |character: &char| needs_glyph(*character) && !has(*character);
    if gains_by_composing(text, &has) {
        text.nfc().filter(is_lacking).collect()
    } else {
        text.chars().filter(is_lacking).collect()
    }
}
