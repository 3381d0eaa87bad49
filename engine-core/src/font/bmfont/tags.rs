//! The text, XML and JSON variants, as tags with attributes.
//!
//! Real XML files hold `letter="""` and `letter="<"`, which no XML parser takes, so XML is scanned as text is.

use serde_json::Value;

/// One line of the text variant, or its like in the others. Names and keys match in any case.
#[derive(Default)]
pub struct Tag {
    pub name: String,
    pub line: Option<usize>,
    pub attributes: Vec<(String, String)>,
}

impl Tag {
    pub fn named(name: &str) -> Self {
        Self { name: name.to_owned(), ..Self::default() }
    }

    pub fn add(&mut self, key: &str, value: String) {
        self.attributes.push((key.to_owned(), value));
    }

    pub fn is(&self, name: &str) -> bool {
        self.name.eq_ignore_ascii_case(name)
    }

    pub fn text(&self, key: &str) -> Option<&str> {
        self.attributes.iter().find(|(name, _)| name.eq_ignore_ascii_case(key)).map(|(_, value)| value.as_str())
    }

    pub fn number(&self, key: &str) -> Option<f32> {
        let number: f32 = self.text(key)?.trim().parse().ok()?;
        // Adding zero turns −0 into 0.
        if number.abs() < 1e9 { Some(number + 0.0) } else { None }
    }

    /// A character's number. Some writers print −1 unsigned.
    pub fn code(&self, key: &str) -> Option<i32> {
        let code: f64 = self.text(key)?.trim().parse().ok()?;
        if code.fract() == 0.0 { Some((code as i64 as i32).max(-1)) } else { None }
    }

    /// A list with commas. What is missing or cannot be read is zero.
    pub fn numbers<const N: usize>(&self, key: &str) -> [f32; N] {
        let mut numbers = [0.0; N];
        for (number, part) in numbers.iter_mut().zip(self.text(key).unwrap_or_default().split(',')) {
            *number = part.trim().parse::<i16>().map_or(0.0, f32::from);
        }
        numbers
    }

    pub fn is_on(&self, key: &str) -> bool {
        self.text(key) == Some("true") || self.number(key).is_some_and(|number| number != 0.0)
    }
}

/// Splits `text` before the first character that passes `is_end`, or else at its end.
fn split_before(text: &str, is_end: impl Fn(char) -> bool) -> (&str, &str) {
    text.split_at(text.find(is_end).unwrap_or(text.len()))
}

/// The word that `text` starts with, and what follows it.
fn word(text: &str) -> (&str, &str) {
    split_before(text, |letter| !letter.is_ascii_alphabetic() && letter != '_')
}

/// The key that `text` starts with, and what follows its equals sign.
fn key(text: &str) -> Option<(&str, &str)> {
    let (name, rest) = word(text.trim_start());
    if name.is_empty() {
        return None;
    }
    Some((name, rest.strip_prefix('=')?))
}

/// The value that `text` starts with, and what follows it.
fn value(text: &str, is_xml: bool) -> (&str, &str) {
    if text.starts_with('"') {
        return quoted_value(text, '"', is_xml);
    }
    if is_xml && text.starts_with('\'') {
        return quoted_value(text, '\'', is_xml);
    }
    // Some writers leave out the space between a number and the next key.
    let (number, rest) = split_before(text, |letter| !letter.is_ascii_digit() && !"-.,".contains(letter));
    if !number.is_empty() && key(rest).is_some() {
        return (number, rest);
    }
    split_before(text, |letter| letter.is_whitespace() || (is_xml && letter == '>'))
}

/// Nothing is escaped, so a quote ends the value only if a key or the end of the tag follows. Failing that, the
/// first quote does.
fn quoted_value(text: &str, quote: char, is_xml: bool) -> (&str, &str) {
    const MAX_QUOTES: usize = 64;
    let inside = &text[1..];
    for (at, _) in inside.match_indices(quote).take(MAX_QUOTES) {
        let rest = &inside[at + 1..];
        let next = rest.trim_start();
        let ends_tag = next.is_empty() || (is_xml && next.starts_with(['>', '/', '?']));
        if ends_tag || key(rest).is_some() {
            return (&inside[..at], rest);
        }
    }
    inside.split_once(quote).unwrap_or((inside, ""))
}

/// The tag that `text` starts with, and what follows it.
fn tag(text: &str, line: usize, is_xml: bool) -> (Tag, &str) {
    let (name, mut rest) = word(text);
    let mut tag = Tag { line: Some(line), ..Tag::named(name) };
    while let Some((name, after_key)) = key(rest) {
        let (found, after_value) = value(after_key, is_xml);
        tag.add(name, if is_xml { unescaped(found) } else { found.to_owned() });
        rest = if is_xml { after_value } else { skip_to_key(after_value) };
    }
    (tag, rest)
}

/// Passes over words that are not keys, such as the rest of an unquoted name.
fn skip_to_key(mut text: &str) -> &str {
    while key(text).is_none()
        && let Some((_, next)) = text.trim_start().split_once(char::is_whitespace)
    {
        text = next;
    }
    text
}

pub fn from_text(text: &str) -> Vec<Tag> {
    text.lines()
        .zip(1..)
        .map(|(line, number)| tag(line.trim(), number, false).0)
        .filter(|tag| !tag.attributes.is_empty())
        .collect()
}

pub fn from_xml(text: &str) -> Vec<Tag> {
    let mut tags = Vec::new();
    let mut rest = text;
    let mut line = 1;
    while let Some((before, inside)) = rest.split_once('<') {
        line += before.matches('\n').count();
        if let Some(comment) = inside.strip_prefix("!--") {
            rest = comment.split_once("-->").map_or("", |(_, after)| after);
        } else {
            let (found, after) = tag(inside.trim_start_matches('?'), line, true);
            if !found.attributes.is_empty() {
                tags.push(found);
            }
            rest = after;
        }
        let consumed = &inside[..inside.len() - rest.len()];
        line += consumed.matches('\n').count();
    }
    tags
}

/// With XML's entities replaced. An ampersand that starts none stays as it is.
fn unescaped(text: &str) -> String {
    let mut pieces = text.split('&');
    let mut plain = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        if let Some((name, rest)) = piece.split_once(';')
            && let Some(letter) = entity(name)
        {
            plain.push(letter);
            plain.push_str(rest);
        } else {
            plain.push('&');
            plain.push_str(piece);
        }
    }
    plain
}

fn entity(name: &str) -> Option<char> {
    match name {
        "amp" => Some('&'),
        "lt" => Some('<'),
        "gt" => Some('>'),
        "quot" => Some('"'),
        "apos" => Some('\''),
        _ => {
            let number = name.strip_prefix('#')?;
            let code = match number.strip_prefix('x') {
                Some(hex) => u32::from_str_radix(hex, 16),
                None => number.parse(),
            };
            char::from_u32(code.ok()?)
        }
    }
}

/// Each key of the JSON variant, with the name of the tags that it holds.
const JSON_KEYS: [(&str, &str); 6] = [
    ("info", "info"),
    ("common", "common"),
    ("distanceField", "distanceField"),
    ("pages", "page"),
    ("chars", "char"),
    ("kernings", "kerning"),
];

pub fn from_json(json: &Value) -> Vec<Tag> {
    let font = json.get("font").unwrap_or(json);
    let mut tags = Vec::new();
    for (key, name) in JSON_KEYS {
        let Some(value) = font.get(key) else { continue };
        // Files converted from XML keep its extra level.
        let value = value.get(name).unwrap_or(value);
        let items = value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice);
        for item in items {
            let attributes = match item {
                Value::Object(fields) => fields.iter().map(|(key, value)| (key.clone(), as_text(value))).collect(),
                other => vec![("file".to_owned(), as_text(other))],
            };
            tags.push(Tag { attributes, ..Tag::named(name) });
        }
    }
    tags
}

/// A JSON value as the text variant writes it.
fn as_text(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        Value::Array(items) => items.iter().map(as_text).collect::<Vec<_>>().join(","),
        other => other.to_string(),
    }
}
