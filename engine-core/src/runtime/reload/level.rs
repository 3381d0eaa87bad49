//! Takes in a new version of the level that is playing.

use std::sync::Arc;

use crate::document::{Document, Format, Record, RecordId};
use crate::reflect::{Field, Fields, Value};
use crate::runtime::Game;

/// Applies to the game's record, `now`, the edit that took the file's record from `was` to `saved`.
fn with_saved_edit(now: &Record, was: &Record, saved: &Record, format: &Format) -> Record {
    let mut was = was.clone();
    for component in format.components() {
        let name = &component.about.name;
        // A component that both the game and the file have added began, for both, at its defaults.
        if was.get(name).is_none() && now.get(name).is_some() && saved.get(name).is_some() {
            was = was.with(name, Some(component.default.clone()));
        }
    }
    let filled = |record: &Record| {
        format.record().filled(&Value::Struct(record.clone())).as_fields().cloned().unwrap_or_default()
    };
    let edited = filled(now).patched(&filled(&was), &filled(saved));
    without_unset_defaults(&edited, format.record().fields(), [now, &was, saved])
}

/// Leaves out again each default that neither the game nor the file has set, so that it follows its declaration.
fn without_unset_defaults(edited: &Fields, known: &[Field], versions: [&Fields; 3]) -> Fields {
    let none = Fields::default();
    let mut result = edited.clone();
    for field in known {
        let name = &field.about.name;
        let Some(value) = edited.get(name) else { continue };
        let [now, was, saved] = versions.map(|fields| fields.get(name));
        let is_set = saved.is_some() || (now.is_some() && now != was);
        if !is_set && !field.optional && *value == field.schema.filled(&field.default) {
            result = result.with(name, None);
        } else if let Value::Struct(inner) = value {
            let versions = [now, was, saved].map(|value| value.and_then(Value::as_fields).unwrap_or(&none));
            let inner = without_unset_defaults(inner, field.schema.fields(), versions);
            result = result.with(name, Some(Value::Struct(inner)));
        }
    }
    result
}

/// Gives `document` another format, and returns the records that this changes.
fn reformat(document: &mut Document, format: &Arc<Format>) -> Vec<RecordId> {
    if document.format() == format {
        return Vec::new();
    }
    let before = document.clone();
    document.set_format(format.clone());
    document.records().filter(|(id, record)| before.record(*id) != Some(record)).map(|(id, _)| id).collect()
}

impl Game {
    /// Takes in the latest version of the level's file, and keeps what the game has changed.
    pub(super) fn follow_level(&mut self) {
        let Some(source) = &mut self.world.source else { return };
        let Some(new) = source.asset.get().filter(|new| !Arc::ptr_eq(new, &source.level)) else { return };
        let mut old = std::mem::replace(&mut source.level, new.clone()).document.clone();
        let document = &mut self.world.document;
        let format = new.document.format();
        old.set_format(format.clone());
        let mut changed = reformat(document, format);
        for (id, saved) in new.document.records().filter(|(id, record)| old.record(*id) != Some(record)) {
            let edited = match old.record(id) {
                Some(was) => document.record(id).map(|now| with_saved_edit(now, was, saved, format)),
                None => Some(saved.clone()),
            };
            document.replace(id, edited);
            changed.push(id);
        }
        let gone: Vec<_> = old.ids().filter(|id| new.document.record(*id).is_none()).collect();
        for id in
            self.world.hierarchy.with_descendants(&gone).into_iter().filter(|id| new.document.record(*id).is_none())
        {
            document.replace(id, None);
            changed.push(id);
        }
        changed.sort_unstable();
        changed.dedup();
        self.refresh(changed);
    }
}
