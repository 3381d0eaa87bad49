//! JSON: flat, nested, by language, as a list of records, ARB, and Chrome's messages.

use std::fmt;
use std::ops::Range;

use engine_core::Diagnostic;
use serde::de::{Deserialize, Deserializer, MapAccess, SeqAccess, Visitor};

use super::{Heading, Source};
use crate::strings::language;

/// The field that holds the text in Chrome's and FormatJS's messages, and the others that those have.
const MESSAGE_FIELDS: [&str; 2] = ["message", "defaultMessage"];
const BESIDE_MESSAGE: [&str; 4] = ["description", "placeholders", "meaning", "id"];

/// Unlike `serde_json::Value` it keeps a key that comes twice, so its strings can be paired with the file's in order.
enum Node {
    Text(String),
    List(Vec<Node>),
    Object(Vec<(String, Node)>),
    Other,
}

pub fn read(source: &mut Source) -> Result<(), Diagnostic> {
    let root: Node = serde_json::from_str(source.text).map_err(|error| {
        let cause = if error.is_eof() { "the file is cut off".into() } else { format!("the JSON is damaged: {error}") };
        Diagnostic::error(source.file, cause).at_line(error.line())
    })?;
    let stated = root.field("@@locale").and_then(language::of_heading);
    let language = stated.unwrap_or(source.language.clone());
    let mut walk = Walk { spans: string_spans(source.text).into_iter(), source };
    walk.visit(&root, "", Some(&language));
    Ok(())
}

pub fn spelled(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}

/// Where each string of valid JSON is, keys among them.
fn string_spans(json: &str) -> Vec<Range<usize>> {
    let mut spans = Vec::new();
    let mut start = None;
    let mut bytes = json.bytes().enumerate();
    while let Some((at, byte)) = bytes.next() {
        match (byte, start) {
            (b'\\', _) => _ = bytes.next(),
            (b'"', None) => start = Some(at),
            (b'"', Some(opening)) => {
                spans.push(opening..at + 1);
                start = None;
            }
            _ => {}
        }
    }
    spans
}

struct Walk<'a, 'b> {
    source: &'a mut Source<'b>,
    spans: std::vec::IntoIter<Range<usize>>,
}

impl Walk<'_, '_> {
    /// `language` is `None` within a key or a comment, whose strings are only counted.
    fn visit(&mut self, node: &Node, key: &str, language: Option<&str>) {
        match node {
            Node::Text(text) => {
                if let (Some(span), Some(language)) = (self.spans.next(), language) {
                    self.source.add(key, language, text, span);
                }
            }
            Node::List(items) => {
                for (index, item) in items.iter().enumerate() {
                    let name = item.field("key").or(item.field("id"));
                    let own = name.map_or_else(|| format!("{key}[{index}]"), |name| within(key, name));
                    match item {
                        Node::Object(fields) => self.visit_fields(fields, &own, language, true),
                        _ => self.visit(item, &own, language),
                    }
                }
            }
            Node::Object(fields) => self.visit_fields(fields, key, language, false),
            Node::Other => {}
        }
    }

    /// `is_record` is for an item of a list, which holds its own key.
    fn visit_fields(&mut self, fields: &[(String, Node)], key: &str, language: Option<&str>, is_record: bool) {
        let is_message = !key.is_empty() && is_message(fields);
        // In a file for one language, an object of languages is a list of their names, unless it wraps the whole.
        let is_wrapper =
            |(name, value): &(String, Node)| value.is_nested() && language::of_heading(name).as_deref() == language;
        let may_be_languages = language == Some("") || (key.is_empty() && fields.iter().any(is_wrapper));
        let is_by_language = may_be_languages && is_by_language(fields, is_record);
        for (name, value) in fields {
            self.spans.next();
            let is_own_key = is_record && ["key", "id"].contains(&name.as_str());
            if language.is_none() || is_own_key || is_remark(name) {
                self.visit(value, key, None);
            } else if is_by_language {
                self.visit(value, key, language::of_heading(name).as_deref());
            } else if is_message {
                self.visit(value, key, if MESSAGE_FIELDS.contains(&name.as_str()) { language } else { None });
            } else {
                self.visit(value, &within(key, name), language);
            }
        }
    }
}

fn within(outer: &str, name: &str) -> String {
    if outer.is_empty() { name.to_owned() } else { format!("{outer}.{name}") }
}

/// ARB's attributes, and the ways in which people write comments into JSON.
fn is_remark(name: &str) -> bool {
    name.starts_with('@') || name.starts_with("//") || name == "$schema" || {
        name.starts_with(['_', '$']) && name.trim_start_matches(['_', '$']).starts_with("comment")
    }
}

fn is_message(fields: &[(String, Node)]) -> bool {
    let is_text = |name: &String| MESSAGE_FIELDS.contains(&name.as_str());
    fields.iter().any(|(name, _)| is_text(name))
        && fields.iter().all(|(name, _)| is_text(name) || BESIDE_MESSAGE.contains(&name.as_str()))
}

fn is_by_language(fields: &[(String, Node)], is_record: bool) -> bool {
    let mut languages = Vec::new();
    for (name, value) in fields {
        match Heading::of(name) {
            // A message under such a key as "hi" is no table of Hindi.
            _ if matches!(value, Node::Object(inner) if is_message(inner)) => return false,
            Heading::Language(language) => languages.push((language, value)),
            Heading::Key | Heading::Comment => {}
            Heading::Text | Heading::Unknown => return false,
        }
    }
    // One string under such a key as "no" says nothing of its language.
    match &languages[..] {
        [] => false,
        [(language, value)] => is_record || value.is_nested() || language == "en",
        _ => true,
    }
}

impl Node {
    fn is_nested(&self) -> bool {
        matches!(self, Self::List(_) | Self::Object(_))
    }

    fn field(&self, wanted: &str) -> Option<&str> {
        let Self::Object(fields) = self else { return None };
        match fields.iter().find(|(name, _)| name == wanted)? {
            (_, Self::Text(text)) => Some(text),
            _ => None,
        }
    }
}

impl<'de> Deserialize<'de> for Node {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(NodeVisitor)
    }
}

struct NodeVisitor;

impl<'de> Visitor<'de> for NodeVisitor {
    type Value = Node;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("any JSON")
    }

    fn visit_str<E>(self, text: &str) -> Result<Node, E> {
        Ok(Node::Text(text.to_owned()))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<Node, A::Error> {
        let mut items = Vec::new();
        while let Some(item) = list.next_element()? {
            items.push(item);
        }
        Ok(Node::List(items))
    }

    fn visit_map<A: MapAccess<'de>>(self, mut object: A) -> Result<Node, A::Error> {
        let mut fields = Vec::new();
        while let Some(field) = object.next_entry()? {
            fields.push(field);
        }
        Ok(Node::Object(fields))
    }

    fn visit_bool<E>(self, _: bool) -> Result<Node, E> {
        Ok(Node::Other)
    }

    fn visit_i64<E>(self, _: i64) -> Result<Node, E> {
        Ok(Node::Other)
    }

    fn visit_u64<E>(self, _: u64) -> Result<Node, E> {
        Ok(Node::Other)
    }

    fn visit_f64<E>(self, _: f64) -> Result<Node, E> {
        Ok(Node::Other)
    }

    fn visit_unit<E>(self) -> Result<Node, E> {
        Ok(Node::Other)
    }
}
