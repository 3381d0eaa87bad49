//! What kind of shaping a character needs.

use unicode_normalization::char::is_combining_mark;

/// Whether it is of a script that joins, reorders, stacks or runs from right to left.
///
/// Presentation forms are not: text that holds them has been shaped already.
pub fn is_complex(character: char) -> bool {
    const BAHT_SIGN: char = '\u{e3f}';
    let is_in_blocks = matches!(character,
        '\u{590}'..='\u{109f}' | '\u{1100}'..='\u{11ff}' | '\u{1700}'..='\u{18af}' | '\u{1900}'..='\u{1aaf}'
        | '\u{1b00}'..='\u{1c4f}' | '\u{1cc0}'..='\u{1cff}' | '\u{2d30}'..='\u{2d7f}' | '\u{a800}'..='\u{aaff}'
        | '\u{abc0}'..='\u{abff}' | '\u{d7b0}'..='\u{d7ff}' | '\u{10800}'..='\u{11fff}' | '\u{16100}'..='\u{1613f}'
        | '\u{16b00}'..='\u{16fdf}' | '\u{1bc00}'..='\u{1bcaf}' | '\u{1e100}'..='\u{1efff}');
    is_in_blocks && character != BAHT_SIGN
}

pub fn is_hebrew(character: char) -> bool {
    matches!(character, '\u{590}'..='\u{5ff}')
}

pub fn is_arabic(character: char) -> bool {
    matches!(character, '\u{600}'..='\u{6ff}')
}

pub fn is_variation_selector(character: char) -> bool {
    matches!(character, '\u{180b}'..='\u{180d}' | '\u{180f}' | '\u{fe00}'..='\u{fe0f}' | '\u{e0100}'..='\u{e01ef}')
}

/// A mark that may stand on a letter of any script.
pub fn is_general_mark(character: char) -> bool {
    matches!(character, '\u{300}'..='\u{36f}' | '\u{1ab0}'..='\u{1aff}' | '\u{1dc0}'..='\u{1dff}' | '\u{20d0}'..='\u{20ff}')
}

/// Whether it belongs to the cluster of the character before it: a mark, a joiner, a skin tone or an emoji tag.
pub fn is_dependent(character: char) -> bool {
    is_combining_mark(character)
        || matches!(character, '\u{200c}' | '\u{200d}' | '\u{1f3fb}'..='\u{1f3ff}' | '\u{e0020}'..='\u{e007f}')
}

/// Whether text that holds it comes out wrong with one glyph for each character.
pub fn needs_shaping(character: char) -> bool {
    // The Kana preset holds marks that Japanese text hardly ever does.
    let is_in_kana_preset = matches!(character, '\u{3000}'..='\u{30ff}');
    let is_half_a_flag = matches!(character, '\u{1f1e6}'..='\u{1f1ff}');
    is_complex(character) || is_half_a_flag || (is_dependent(character) && !is_in_kana_preset)
}
