//! The text, XML and JSON variants, as tags with attributes.
//!
//! Real XML files hold `letter="""` and `letter="<"`, which no XML parser takes, so XML is scanned as text is.

use serde_json::Value;

#[derive(Default)]
pub struct Tag {
    pub name: String,
    pub line: Option<usize>,
    pub attributes: Vec<(String, String)>,
}

impl Tag {
    pub fn is(&self, name: &str) -> bool {
        self.name.eq_ignore_ascii_case(name)
    }

    pub fn text(&self, key: &str) -> Option<&str> {
        self.attributes.iter().find(|(name, _)| name.eq_ignore_ascii_case(key)).map(|(_, value)| value.as_str())
    }

    pub fn number(&self, key: &str) -> Option<f32> {
        self.text(key)?.trim().parse::<f32>().ok().filter(|number| number.abs() < 1e9).map(|number| number + 0.0)
    }

    /// A character's number. Some writers print −1 unsigned.
    pub fn code(&self, key: &str) -> Option<i32> {
        Some((self.text(key)?.trim().parse::<f64>().ok().filter(|code| code.fract() == 0.0)? as i64 as i32).max(-1))
    }

    pub fn numbers<const N: usize>(&self, key: &str) -> [f32; N] {
        let mut parts = self.text(key).unwrap_or_default().split(',');
        [(); N].map(|()| parts.next().and_then(|part| part.trim().parse::<i16>().ok()).map_or(0.0, f32::from))
    }

    pub fn is_on(&self, key: &str) -> bool {
        self.text(key) == Some("true") || self.number(key).is_some_and(|number| number != 0.0)
    }
}

fn word(text: &str) -> (&str, &str) {
    text.split_at(text.find(|letter: char| !letter.is_ascii_alphabetic() && letter != '_').unwrap_or(text.len()))
}

/// The key that `text` starts with, and what follows its equals sign.
fn key(text: &str) -> Option<(&str, &str)> {
    let (name, rest) = word(text.trim_start());
    Some((name, rest.strip_prefix('=')?)).filter(|_| !name.is_empty())
}

fn value(text: &str, is_xml: bool) -> (&str, &str) {
    let is_end =
        |rest: &str| rest.trim_start().is_empty() || (is_xml && rest.trim_start().starts_with(['>', '/', '?']));
    if let Some(quote) = text.chars().next().filter(|first| *first == '"' || (is_xml && *first == '\'')) {
        // Nothing is escaped, so a quote ends the value only if something sensible follows.
        let mut quotes = text.match_indices(quote).skip(1).take(64).map(|(at, _)| (&text[1..at], &text[at + 1..]));
        let first = quotes.clone().next().unwrap_or((&text[1..], ""));
        return quotes.find(|(_, rest)| is_end(rest) || key(rest).is_some()).unwrap_or(first);
    }
    let number = text.find(|letter: char| !letter.is_ascii_digit() && !"-.,".contains(letter)).unwrap_or(text.len());
    let runs_on = number > 0 && key(&text[number..]).is_some();
    text.split_at(if runs_on {
        number
    } else {
        text.find(|it: char| it.is_whitespace() || (is_xml && it == '>')).unwrap_or(text.len())
    })
}

/// Returns what follows the tag too.
fn tag(text: &str, line: usize, is_xml: bool) -> (Tag, &str) {
    let ((name, mut rest), mut attributes) = (word(text), Vec::new());
    while let Some((name, after)) = key(rest) {
        let (found, after) = value(after, is_xml);
        attributes.push((name.to_owned(), if is_xml { unescaped(found) } else { found.to_owned() }));
        // What is neither a key nor the end is passed over, such as the rest of an unquoted name.
        rest = after;
        while !is_xml
            && key(rest).is_none()
            && let Some((_, next)) = rest.trim_start().split_once(char::is_whitespace)
        {
            rest = next;
        }
    }
    (Tag { name: name.to_owned(), line: Some(line), attributes }, rest)
}

pub fn from_text(text: &str) -> Vec<Tag> {
    text.lines()
        .zip(1..)
        .map(|(line, number)| tag(line.trim(), number, false).0)
        .filter(|tag| !tag.attributes.is_empty())
        .collect()
}

pub fn from_xml(text: &str) -> Vec<Tag> {
    let (mut rest, mut line, mut tags) = (text, 1, Vec::new());
    while let Some((before, inside)) = rest.split_once('<') {
        line += before.matches('\n').count();
        rest = match inside.strip_prefix("!--") {
            Some(comment) => comment.split_once("-->").map_or("", |(_, after)| after),
            None => {
                let (found, after) = tag(inside.trim_start_matches('?'), line, true);
                tags.extend(Some(found).filter(|tag| !tag.attributes.is_empty()));
                after
            }
        };
        line += inside[..inside.len() - rest.len()].matches('\n').count();
    }
    tags
}

fn unescaped(text: &str) -> String {
    let entity = |name: &str| match name {
        "amp" => Some('&'),
        "lt" => Some('<'),
        "gt" => Some('>'),
        "quot" => Some('"'),
        "apos" => Some('\''),
        _ => char::from_u32(
            name.strip_prefix("#x")
                .map_or(name.strip_prefix('#')?.parse().ok(), |hex| u32::from_str_radix(hex, 16).ok())?,
        ),
    };
    let mut pieces = text.split('&');
    let first = pieces.next().unwrap_or_default().to_owned();
    pieces.fold(first, |all, piece| match piece.split_once(';').and_then(|(name, rest)| Some((entity(name)?, rest))) {
        Some((letter, rest)) => all + &*letter.encode_utf8(&mut [0; 4]) + rest,
        None => all + "&" + piece,
    })
}

pub fn from_json(json: &Value) -> Vec<Tag> {
    fn spelled(value: &Value) -> String {
        match value {
            Value::String(text) => text.clone(),
            Value::Array(items) => items.iter().map(spelled).collect::<Vec<_>>().join(","),
            other => other.to_string(),
        }
    }
    let (json, mut tags) = (json.get("font").unwrap_or(json), Vec::new());
    for (key, name) in [
        ("info", "info"),
        ("common", "common"),
        ("distanceField", "distanceField"),
        ("pages", "page"),
        ("chars", "char"),
        ("kernings", "kerning"),
    ] {
        // Files converted from XML keep its extra level.
        let Some(value) = json.get(key).map(|value| value.get(name).unwrap_or(value)) else { continue };
        for item in value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice) {
            let attributes = match item {
                Value::Object(fields) => fields.iter().map(|(key, value)| (key.clone(), spelled(value))).collect(),
                other => vec![("file".to_owned(), spelled(other))],
            };
            tags.push(Tag { name: name.to_owned(), line: None, attributes });
        }
    }
    tags
}
