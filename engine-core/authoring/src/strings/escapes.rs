//! The ways in which a string spells a character that it cannot hold as it is. Each comes with its length.

/// `\u00a0`, `\u{a0}`, `\U000000a0`, or the two halves of a UTF-16 pair.
pub fn by_code(text: &str) -> Option<(char, usize)> {
    if let Some(rest) = text.strip_prefix("\\u{") {
        let (digits, _) = rest.split_once('}')?;
        return Some((char::from_u32(hexadecimal(digits)?)?, "\\u{}".len() + digits.len()));
    }
    if let Some(rest) = text.strip_prefix("\\U") {
        return Some((char::from_u32(hexadecimal(rest.get(..8)?)?)?, 10));
    }
    let first = utf16_unit(text)?;
    let units = std::iter::once(first).chain(utf16_unit(&text[6..]));
    let letter = char::decode_utf16(units).next()?.ok()?;
    Some((letter, 6 * letter.len_utf16()))
}

/// The length of `\xa0`, which may be a character or one of its bytes.
pub fn byte(text: &str) -> Option<usize> {
    hexadecimal(text.strip_prefix("\\x")?.get(..2)?)?;
    Some(4)
}

/// vue-i18n's `{'@'}`.
pub fn literal(text: &str) -> Option<(char, usize)> {
    let rest = text.strip_prefix("{'")?;
    let sign = rest.chars().next().filter(char::is_ascii_punctuation)?;
    if rest[1..].starts_with("'}") { Some((sign, 5)) } else { None }
}

/// The length of ICU's `'{'` or `'{name}'`. Other formatters read the second as an argument between apostrophes.
pub fn quoted(text: &str) -> Option<usize> {
    let rest = text.strip_prefix('\'').filter(|rest| rest.starts_with(['{', '}', '<', '#', '|']))?;
    let (inside, _) = rest.split_once(|letter: char| letter == '\'' || !letter.is_ascii_graphic())?;
    // `{}` may need a number, so it has to be found as an argument.
    let is_unnumbered = inside.contains("{}") || inside.contains("{:");
    if rest[inside.len()..].starts_with('\'') && !is_unnumbered { Some(inside.len() + 2) } else { None }
}

fn utf16_unit(text: &str) -> Option<u16> {
    u16::try_from(hexadecimal(text.strip_prefix("\\u")?.get(..4)?)?).ok()
}

fn hexadecimal(digits: &str) -> Option<u32> {
    if digits.starts_with('+') { None } else { u32::from_str_radix(digits, 16).ok() }
}
