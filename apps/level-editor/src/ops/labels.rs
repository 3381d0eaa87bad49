//! The names of undo steps.

use engine_core::document::{Document, Record, RecordId};
use engine_core::text::counted;

/// "Move Crate" or "Move 3 entities".
pub fn step_label(verb: &str, document: &Document, ids: &[RecordId]) -> String {
    match ids {
        [only] => format!("{verb} {}", document.record(*only).map_or("", shown_name)),
        _ => format!("{verb} {}", counted(ids.len(), "entity")),
    }
}

pub fn add_label(records: &[Record]) -> String {
    match records {
        [only] => format!("Add {}", only.name()),
        _ => format!("Add {}", counted(records.len(), "entity")),
    }
}

pub fn shown_name(record: &Record) -> &str {
    if record.name().is_empty() { "Unnamed" } else { record.name() }
}
