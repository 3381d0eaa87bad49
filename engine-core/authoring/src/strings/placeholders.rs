//! Finds what a game replaces or obeys in a string: arguments, tags and escapes.

use std::ops::Range;

use super::escapes;

/// The longest that a placeholder or a tag may be, unless it chooses among texts.
const MAX_LENGTH: usize = 256;
const CONVERSIONS: &str = "diuoxXfFeEgGscpq@";

#[derive(Clone, Debug, PartialEq)]
pub enum Token {
    /// A character of the text. One that is written twice to escape it, as `{{` is, counts once.
    Text(char),
    /// A line end or a tab, as itself, as `\n` or as `<br>`.
    Break,
    /// The bar between vue-i18n's plural forms, with the spaces around it.
    Bar,
    /// A character that the game spells out, such as `%%`, `''` or `\u00a0`.
    Escape(char),
    /// An argument between apostrophes, which ICU shows as it is spelled.
    Quoted,
    Argument(Argument),
    /// A tag, with its name.
    Open(String),
    /// The name is empty for a tag that closes the last one, as libGDX's `[]` does.
    Close(String),
    /// It may be a picture or a key's name for the game, or else plain text such as `[E]` and `$5`.
    Unsure,
    /// A tag that stands for a picture.
    Picture,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Argument {
    /// It takes the next of the game's values, as `%s` and `{}` do.
    pub is_unnumbered: bool,
    /// It is a link such as `@:key`, whose key runs on to the next space.
    pub is_open_link: bool,
    /// It may have a sign, a point and separators.
    pub is_number: bool,
    /// The texts that it chooses among, such as a plural's forms, as parts of its own spelling.
    pub branches: Vec<Range<usize>>,
}

/// The token that `rest` starts with, and its length. `in_branch` is for the text of a choice, where `#` is its number.
pub fn token(rest: &str, in_branch: bool) -> Option<(Token, usize)> {
    let first = rest.chars().next()?;
    let near = &rest[..rest.floor_char_boundary(MAX_LENGTH)];
    let special = match first {
        '\n' | '\t' | '\u{2028}' | '\u{2029}' => Some((Token::Break, first.len_utf8())),
        '\\' if rest[1..].starts_with(['n', 'r', 't']) => Some((Token::Break, 2)),
        '\\' if rest[1..].starts_with(['\\', '"', '\'']) => Some((Token::Unsure, 2)),
        '\\' => backslash(near),
        '\'' if rest.starts_with("''") => Some((Token::Escape('\''), 2)),
        '\'' => escapes::quoted(near).map(|length| (Token::Quoted, length)),
        ' ' | '|' if !in_branch => bar(near),
        '@' => link(near),
        '#' if in_branch => Some((plain_argument(), 1)),
        '%' => percent(near),
        '$' => dollar(near),
        '&' => entity(near),
        '{' => choice(rest).or_else(|| literal(near)).or_else(|| braces(near)),
        '}' if rest.starts_with("}}") => Some((Token::Text('}'), 2)),
        '[' if rest.starts_with("[[") => Some((Token::Text('['), 2)),
        '[' => tag(near, ']'),
        '<' => tag(near, '>'),
        _ => None,
    };
    special.or(Some((Token::Text(first), first.len_utf8())))
}

fn plain_argument() -> Token {
    Token::Argument(Argument::default())
}

fn is_in_name(letter: char) -> bool {
    letter.is_ascii_alphanumeric() || letter == '_'
}

fn backslash(near: &str) -> Option<(Token, usize)> {
    let Some((letter, length)) = escapes::by_code(near) else {
        return escapes::byte(near).map(|length| (Token::Unsure, length));
    };
    let is_break = letter.is_control() || ['\u{2028}', '\u{2029}'].contains(&letter);
    Some((if is_break { Token::Break } else { Token::Escape(letter) }, length))
}

fn literal(near: &str) -> Option<(Token, usize)> {
    escapes::literal(near).map(|(sign, length)| (Token::Escape(sign), length))
}

fn bar(near: &str) -> Option<(Token, usize)> {
    let rest = near.trim_start_matches(' ').strip_prefix('|')?.trim_start_matches(' ');
    Some((Token::Bar, near.len() - rest.len()))
}

/// vue-i18n's `@:key`, `@.upper:key`, `@:(key)` and `@:{'key'}`.
fn link(near: &str) -> Option<(Token, usize)> {
    let past_modifier = near[1..].strip_prefix('.').map(|modifier| modifier.trim_start_matches(is_in_name));
    let key = past_modifier.unwrap_or(&near[1..]).strip_prefix(':')?;
    let start = near.len() - key.len();
    let first = key.chars().next()?;
    if first == '(' || first == '{' {
        let closing = if first == '(' { ')' } else { '}' };
        return Some((plain_argument(), start + key.find(closing)? + 1));
    }
    // Words of another script may follow a Latin key without a space.
    let is_in_key =
        |letter: char| is_in_name(letter) || ".-/".contains(letter) || (!first.is_ascii() && letter.is_alphanumeric());
    let end = key.find(|letter| !is_in_key(letter)).unwrap_or(key.len());
    let length = key[..end].trim_end_matches('.').len();
    let argument = Argument { is_open_link: true, ..Argument::default() };
    if length > 0 { Some((Token::Argument(argument), start + length)) } else { None }
}

/// printf's, with `%1$s`, Python's `%(name)s`, Ruby's `%{name}` and Qt's `%1`. A space is no flag, for "50% off".
fn percent(near: &str) -> Option<(Token, usize)> {
    let after = &near[1..];
    if after.starts_with('%') {
        return Some((Token::Escape('%'), 2));
    }
    if after.starts_with('{') {
        return Some((plain_argument(), 1 + braces(after)?.1));
    }
    let past_digits = after.trim_start_matches(|letter: char| letter.is_ascii_digit());
    let past_name = after.strip_prefix('(').and_then(|name| name.trim_start_matches(is_in_name).strip_prefix(')'));
    let past_position = past_digits.strip_prefix('$').or(past_name);
    let rest = past_position.unwrap_or(after).trim_start_matches(|letter| "-+#0123456789.*".contains(letter));
    // The I is glibc's flag for a language's own digits.
    let rest = rest.trim_start_matches(['I', 'h', 'l', 'z']);
    match rest.chars().next() {
        Some(conversion) if CONVERSIONS.contains(conversion) => {
            let is_number = "difFeEgG".contains(conversion);
            let argument = Argument { is_unnumbered: past_position.is_none(), is_number, ..Argument::default() };
            Some((Token::Argument(argument), near.len() - rest.len() + 1))
        }
        // Python's conversions, or strftime's fields.
        Some('r' | 'a') => Some((Token::Unsure, near.len() - rest.len() + 1)),
        _ if past_digits.len() < after.len() => Some((Token::Unsure, near.len() - past_digits.len())),
        _ => date_field(near),
    }
}

/// strftime's `%H`, `%-m` and `%Oy`.
fn date_field(near: &str) -> Option<(Token, usize)> {
    let rest = near[1..].trim_start_matches(['-', '_', '^', 'O']);
    let rest = rest.strip_prefix(|letter: char| letter.is_ascii_alphabetic())?;
    Some((Token::Unsure, near.len() - rest.len()))
}

/// `$NAME`, Chrome's `$NAME$` and `$1`, `${name}`, and i18next's `$t(key)`.
fn dollar(near: &str) -> Option<(Token, usize)> {
    let after = &near[1..];
    if after.starts_with('{') {
        return Some((plain_argument(), 1 + braces(after)?.1));
    }
    if after.starts_with("t(") {
        return Some((plain_argument(), near.find(')')? + 1));
    }
    let rest = after.trim_start_matches(is_in_name);
    if rest.len() == after.len() {
        return None;
    }
    if after.starts_with(|first: char| first.is_ascii_digit()) {
        return Some((Token::Unsure, near.len() - rest.len()));
    }
    Some((plain_argument(), near.len() - rest.strip_prefix('$').unwrap_or(rest).len()))
}

fn entity(near: &str) -> Option<(Token, usize)> {
    let rest = near[1..].trim_start_matches('#').trim_start_matches(is_in_name).strip_prefix(';')?;
    let length = near.len() - rest.len();
    if length > 3 { Some((Token::Unsure, length)) } else { None }
}

/// `{0}`, `{name}`, `{0:N2}`, `{}` and `{{name}}`.
fn braces(near: &str) -> Option<(Token, usize)> {
    let is_doubled = near.starts_with("{{");
    let closing = if is_doubled { "}}" } else { "}" };
    let inside = near[closing.len()..].split_once(closing).map(|(inside, _)| inside);
    let name = inside.map(|inside| inside.split([':', ',']).next().unwrap_or_default());
    // Words of another script between braces are text. One such word may well be a variable.
    let is_name = |name: &str| !name.contains(['{', '\n']) && (name.is_ascii() || !name.trim().contains(' '));
    let (Some(inside), Some(name)) = (inside, name.filter(|name| is_name(name))) else {
        return if is_doubled { Some((Token::Text('{'), 2)) } else { None };
    };
    let is_unnumbered = name.is_empty() && !is_doubled;
    let argument = Argument { is_unnumbered, is_number: name != inside, ..Argument::default() };
    Some((Token::Argument(argument), inside.len() + 2 * closing.len()))
}

/// ICU's `{n, plural, one {…} other {…}}` and `select`, and Unity's `{n:plural:…|…}`.
fn choice(rest: &str) -> Option<(Token, usize)> {
    let past_name = rest[1..].trim_start_matches(|letter| is_in_name(letter) || letter == ' ' || letter == '.');
    let kind = past_name.strip_prefix([',', ':'])?.trim_start();
    let is_icu = past_name.starts_with(',');
    let kinds: &[&str] = if is_icu { &["plural", "select"] } else { &["plural", "p:", "choose", "cond"] };
    if !kinds.iter().any(|known| kind.starts_with(known)) {
        return None;
    }
    let body = rest.len() - kind.len() + kind.find(if is_icu { ',' } else { ':' })? + 1;
    let mut branches = Vec::new();
    let mut start = body;
    let mut depth = 0;
    let mut quote_end = 0;
    for (at, byte) in rest.bytes().enumerate().skip(body) {
        if is_icu && byte == b'\'' && at >= quote_end {
            let length = if rest[at..].starts_with("''") { Some(2) } else { escapes::quoted(&rest[at..]) };
            quote_end = at + length.unwrap_or(0);
        }
        if at < quote_end {
            continue;
        }
        match (byte, depth) {
            (b'|' | b'}', 0) if !is_icu => {
                branches.push(start..at);
                start = at + 1;
            }
            (b'{', 0) if is_icu => start = at + 1,
            (b'}', 1) if is_icu => branches.push(start..at),
            _ => {}
        }
        depth += i32::from(byte == b'{') - i32::from(byte == b'}');
        if depth < 0 {
            return Some((Token::Argument(Argument { branches, ..Argument::default() }), at + 1));
        }
    }
    None
}

/// `<b>`, `</b>`, `[color=red]`, `<0>`, and libGDX's `[#ff0000]` and `[]`.
fn tag(near: &str, closing: char) -> Option<(Token, usize)> {
    let (inside, _) = near[1..].split_once(closing)?;
    let length = inside.len() + 2;
    let body = inside.trim_start_matches('/');
    let name = body.split(['=', ' ', '/']).next().unwrap_or_default().to_ascii_lowercase();
    let is_name = !name.is_empty() && name.chars().all(|letter| is_in_name(letter) || "#-:.".contains(letter));
    let is_words = body.trim_end_matches([' ', '/']).contains(' ') && !body.contains('=');
    if body.is_empty() && (closing == ']' || !inside.is_empty()) {
        return Some((Token::Close(String::new()), length));
    }
    if !is_name || is_words || inside.contains(['\n', '<', '[']) {
        return None;
    }
    Some(match name.as_str() {
        "br" => (Token::Break, length),
        _ if inside.starts_with('/') => (Token::Close(name), length),
        _ if inside.ends_with('/') && !inside.contains("://") => (Token::Picture, length),
        // What BBCode's tag holds is a path.
        "img" if near.contains("[/img]") => (Token::Picture, near.find("[/img]")? + "[/img]".len()),
        _ => (Token::Open(name), length),
    })
}
