//! Takes in a new version of the level that is playing.

use std::sync::Arc;

use crate::document::{Format, Record};
use crate::reflect::Value;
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
    filled(now).patched(&filled(&was), &filled(saved))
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
        document.set_format(format.clone());
        let mut changed = Vec::new();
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
        self.refresh(changed);
    }
}
