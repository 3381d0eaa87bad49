//! Merges a level whose sides were saved under different declarations of the project's components.
//!
//! Each side is read as it was meant, and is brought to the merged declarations before any value is compared.

use std::path::Path;
use std::sync::Arc;

use engine_core::declared::{self, Declarations};
use engine_core::document::{Conflict, Document, Format, Record, RecordId};
use engine_core::level;
use engine_core::reflect::{Fields, Value};
use rustc_hash::FxHashSet;

/// The declarations of the base, ours and theirs, and what they merge to.
pub struct Declared {
    sides: [Document; 3],
    merged: Document,
}

fn format_of(declarations: &Document) -> Arc<Format> {
    Arc::new(Declarations::new(declarations, Path::new("")).added_to(Format::clone(&level::format())))
}

/// The format of `declarations` with each record changed.
fn format_with(declarations: &Document, change: impl Fn(RecordId, &Record) -> Record) -> Arc<Format> {
    let mut changed = declarations.clone();
    for (id, record) in declarations.records() {
        changed.replace(id, Some(change(id, record)));
    }
    format_of(&changed)
}

/// A name that nothing else has, so that two names can be swapped.
fn interim_name(id: RecordId) -> String {
    format!("_{}", id.0.simple())
}

impl Declared {
    /// `None` if the sides agree.
    pub fn new(sides: [Document; 3]) -> Option<Self> {
        let [base, ours, theirs] = &sides;
        if crate::diff::diff(base, ours).is_empty() && crate::diff::diff(base, theirs).is_empty() {
            return None;
        }
        let merged = super::merge(base, ours, theirs).0;
        Some(Self { sides, merged })
    }

    /// What to read the base, ours and theirs with. Each knows the names of the others as former ones.
    pub fn formats(&self) -> [Arc<Format>; 3] {
        self.sides.each_ref().map(|side| {
            format_with(side, |id, record| {
                let others = self.sides.iter().filter_map(|other| other.record(id)).map(|it| it.name().to_owned());
                let mut names = declared::former_names(record);
                names.extend(others.filter(|name| name != record.name()));
                declared::with_former_names(record, names)
            })
        })
    }

    /// Gives a side's data the names that the merged declarations have. Its types and defaults stay its own.
    fn rename(&self, level: &mut Document, own: &Document) {
        let taken: FxHashSet<_> = self.merged.records().map(|(_, record)| (record.parent(), record.name())).collect();
        let new_name = |id: RecordId, record: &Record| match self.merged.record(id) {
            Some(merged) => merged.name().to_owned(),
            None if taken.contains(&(record.parent(), record.name())) => format!("{}_removed", record.name()),
            None => record.name().to_owned(),
        };
        let stage = |name: &dyn Fn(RecordId, &Record) -> String| {
            format_with(own, |id, record| {
                if new_name(id, record) == record.name() {
                    return declared::with_former_names(record, Vec::new());
                }
                let former = vec![interim_name(id), record.name().to_owned()];
                declared::with_former_names(&record.with_name(&name(id, record)), former)
            })
        };
        level.set_format(stage(&|id, _| interim_name(id)));
        level.set_format(stage(&new_name));
    }

    /// As [`super::merge`], for levels that were read with [`Self::formats`].
    pub fn merge(&self, mut levels: [Document; 3]) -> (Document, Vec<(RecordId, Conflict)>) {
        for (level, own) in levels.iter_mut().zip(&self.sides) {
            self.rename(level, own);
        }
        let format = format_of(&self.merged);
        let [mut base, ours, theirs] = levels;
        let mut disputed = Vec::new();
        let ours = carried_over(&ours, &base, &format, &mut disputed);
        let theirs = carried_over(&theirs, &base, &format, &mut disputed);
        base.set_format(format);
        super::merge_disputing([&base, &ours, &theirs], &disputed)
    }
}

/// `side` in the merged format. What it has changed keeps its meaning there, or else is added to `disputed`.
fn carried_over(
    side: &Document,
    base: &Document,
    format: &Arc<Format>,
    disputed: &mut Vec<(RecordId, String)>,
) -> Document {
    let own = side.format();
    let mut carried = side.clone();
    carried.set_format(format.clone());
    for (id, record) in side.sorted().into_iter().filter(|(id, record)| base.record(*id) != Some(record)) {
        let was = base.record(id).cloned().unwrap_or_default();
        let mut now = carried.record(id).cloned().unwrap_or_default();
        let mut misfits = Vec::new();
        find_misfits(record, &now, "", &mut misfits);
        misfits.retain(|path| own.field_ron(record, path) != own.field_ron(&was, path));
        disputed.extend(misfits.into_iter().map(|path| (id, path)));
        for path in own.differing_fields(&was, record) {
            // A value that was changed to its default stays, though the other side has changed that default.
            let value = own.field_ron(record, &path);
            let is_declared = format.field(&now, &path).and_then(|(field, _)| field).is_some_and(|it| it.is_declared);
            if is_declared && format.field_ron(&now, &path) != value {
                now = format.with_field(&now, &path, &value).unwrap_or(now);
            }
        }
        carried.replace(id, Some(now));
    }
    carried
}

/// The paths of the values that meant something `before`, and are mere text `after`.
fn find_misfits(before: &Fields, after: &Fields, path: &str, found: &mut Vec<String>) {
    for (name, old) in before.iter() {
        let inner = if path.is_empty() { name.to_string() } else { format!("{path}.{name}") };
        match (old, after.get(name)) {
            (Value::Raw(_), _) => {}
            (_, Some(Value::Raw(_))) => found.push(inner),
            (Value::Struct(old) | Value::Variant(_, old), Some(Value::Struct(new) | Value::Variant(_, new))) => {
                find_misfits(old, new, &inner, found);
            }
            _ => {}
        }
    }
}
