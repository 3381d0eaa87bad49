//! What differs between two versions of a document, by record and field.

use engine_core::animation::components::Transition;
use engine_core::assets::{AssetId, AssetKind};
use engine_core::document::{Document, RecordId};
use engine_core::font::{Face, Font, Glyph, Kerning};
use engine_core::level::Override;
use engine_core::reflect::Ron;
use rustc_hash::FxHashSet;

#[derive(Clone, Debug, PartialEq)]
pub enum Change {
    Added,
    Removed,
    /// The fields that differ.
    Changed(Vec<String>),
}

/// In the order of their titles. What prefabs supply is left out.
pub fn diff(old: &Document, new: &Document) -> Vec<(RecordId, Change)> {
    let mut all = Vec::new();
    for (id, record) in old.records() {
        if record.instance().is_none() && new.record(id).is_none() {
            all.push((id, Change::Removed));
        }
    }
    for (id, record) in new.records().filter(|(_, record)| record.instance().is_none()) {
        match old.record(id) {
            None => all.push((id, Change::Added)),
            Some(was) if was == record => {}
            Some(was) => {
                let fields = new.format().differing_fields(was, record);
                if !fields.is_empty() {
                    all.push((id, Change::Changed(fields)));
                }
            }
        }
    }
    all.sort_by_cached_key(|(id, change)| {
        (title(if *change == Change::Removed { old } else { new }, *id).replace('"', ""), *id)
    });
    all
}

/// What to call a record, even if it has no name.
pub fn title(document: &Document, id: RecordId) -> String {
    let Some(record) = document.record(id) else { return id.to_string() };
    if !record.name().is_empty() {
        return format!("\"{}\"", record.name());
    }
    if let Some(glyph) = record.component::<Glyph>() {
        return format!("glyph {}", glyph.label());
    }
    if let Some(face) = record.component::<Face>() {
        let style = if face.style.is_empty() { String::new() } else { format!(" ({})", face.style) };
        return format!("face {}{style}", face.name);
    }
    if let Some(pair) = record.component::<Kerning>() {
        return format!("pair {} {}", pair.first.label(), pair.second.label());
    }
    if document.format().kind() == AssetKind::Material {
        return "the material".to_owned();
    }
    if record.has::<Font>() {
        return "the font".to_owned();
    }
    let name_of = |id: RecordId| Some(document.record(id)?.name()).filter(|name| !name.is_empty());
    if let Some(Transition { from, to, .. }) = record.component() {
        return format!("transition {} → {}", name_of(from).unwrap_or("any state"), name_of(to).unwrap_or("none"));
    }
    let first_component = document.format().components().find(|field| record.get(&field.about.name).is_some());
    let kind = first_component.map_or("record".to_owned(), |field| field.about.label.to_lowercase());
    let holder = record.parent().and_then(name_of).map(|name| format!(" in \"{name}\"")).unwrap_or_default();
    format!("{kind} {}{holder}", &id.to_string()[..8])
}

/// Nobody reads a longer string in a message. A font's shaping tables are tens of kilobytes.
const MAX_SHOWN: usize = 500;
/// How much of such a string is shown.
const EXCERPT: usize = 40;

fn shortened(string: &str) -> String {
    let length = string.chars().count();
    if length <= MAX_SHOWN {
        return string.to_owned();
    }
    let start: String = string.chars().take(EXCERPT).collect();
    format!("{start}… ({length} characters)")
}

/// A value on one line, with names in place of ids, and very long strings cut short.
pub fn worded(value: &Ron, documents: &[&Document]) -> String {
    let line = value
        .0
        .lines()
        .map(str::trim)
        .collect::<Vec<_>>()
        .join(" ")
        .replace("( ", "(")
        .replace("[ ", "[")
        .replace(", )", ")")
        .replace(", ]", "]");
    let named = |piece: &str| {
        let id = uuid::Uuid::try_parse(piece.get(..36)?).ok()?;
        let name = documents.iter().find_map(|document| {
            let of_record = document.record(RecordId(id)).map(|record| record.name());
            of_record.or(document.asset_paths.get(&AssetId(id)).map(String::as_str))
        })?;
        Some(format!("{name}{}", &piece[36..])).filter(|it| !it.is_empty())
    };
    if line.is_empty() || line == "\"\"" {
        return "none".into();
    }
    let mut pieces = Vec::new();
    for (number, piece) in line.split('"').enumerate() {
        let is_quoted = number % 2 == 1;
        let plain = || if is_quoted { shortened(piece) } else { piece.to_owned() };
        pieces.push(named(piece).unwrap_or_else(plain));
    }
    pieces.join("\"")
}

/// What an override has done to its entity, such as "removed". `None` if it only sets a field.
pub fn restructuring_in_words(own: &Override, document: &Document) -> Option<String> {
    if own.is_removal() {
        return Some("removed".to_owned());
    }
    if !own.is_move() {
        return own.is_reordering().then(|| "reordered".to_owned());
    }
    let Some(parent) = own.new_parent() else { return Some("moved to the top of the level".to_owned()) };
    let name = document.record(parent).map(|record| record.name()).filter(|name| !name.is_empty());
    Some(format!("moved under {}", name.unwrap_or("another entity")))
}

/// Lists with an item a line, of which only the items that differ are worth reading.
const LONG_LISTS: [&str; 2] = ["Brush.faces", "Patch.points"];

fn lines_not_in(list: &Ron, other: &Ron) -> Ron {
    let others: FxHashSet<_> = other.0.lines().collect();
    let own: Vec<_> = list.0.lines().filter(|line| !others.contains(line)).collect();
    Ron(own.join("\n").trim_end_matches(',').into())
}

/// One line for each field that changed, or one for the whole record.
pub fn lines(old: &Document, new: &Document, id: RecordId, change: &Change) -> Vec<String> {
    let ron = |document: &Document, field: &str| {
        document.record(id).map(|record| new.format().field_ron(record, field)).unwrap_or_default()
    };
    let said = |document: &Document, other: &Document, field: &str| {
        let mut value = ron(document, field);
        if LONG_LISTS.contains(&field) {
            value = lines_not_in(&value, &ron(other, field));
        }
        worded(&value, &[new, old])
    };
    let under = |document: &Document| {
        document
            .record(id)
            .filter(|it| !it.name().is_empty())
            .and_then(|it| it.parent())
            .map(|parent| format!(" under {}", title(document, parent)))
            .unwrap_or_default()
    };
    match change {
        Change::Added => vec![format!("added {}{}", title(new, id), under(new))],
        Change::Removed => vec![format!("removed {}{}", title(old, id), under(old))],
        Change::Changed(fields) => {
            let line = |field: &String| match field.as_str() {
                "order" => fields.iter().all(|it| it != "parent").then(|| format!("reordered {}", title(new, id))),
                _ => Some(format!(
                    "changed {}, {field}: {} → {}",
                    title(new, id),
                    said(old, new, field),
                    said(new, old, field)
                )),
            };
            fields.iter().filter_map(line).collect()
        }
    }
}
