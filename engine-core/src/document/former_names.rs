//! Gives what a file calls by a former name its current one.
//!
//! A rename rewrites the levels that are there. One that was changed on another branch meanwhile still has the old name.
//! The reader sees to fields, variants and flags. This sees to the dotted paths of overrides and conflicts.

use super::{Conflicts, Format, Prefab, Record, value_from_ron, value_to_ron};
use crate::reflect::{Field, Kind, Ron, Schema};

fn has_former_names(field: &Field) -> bool {
    let mut schema = &field.schema;
    while let Kind::List(inner) | Kind::Option(inner) = &schema.kind {
        schema = inner;
    }
    let are_inside = match &schema.kind {
        Kind::Flags(flags) => flags.iter().any(|flag| !flag.about.formerly.is_empty()),
        Kind::Enum(variants) => variants
            .iter()
            .any(|variant| !variant.about.formerly.is_empty() || variant.fields.iter().any(has_former_names)),
        _ => schema.fields().iter().any(has_former_names),
    };
    are_inside || !field.about.formerly.is_empty()
}

/// A path does not say which variant it leads through, so any that has the field will do.
fn part_of<'a>(schema: &'a Schema, name: &str) -> Option<&'a Field> {
    let Kind::Enum(variants) = &schema.kind else { return Field::find_by_any_name(schema.fields(), name) };
    let current = variants.iter().find_map(|variant| Field::find(&variant.fields, name));
    current.or_else(|| variants.iter().find_map(|variant| Field::find_by_any_name(&variant.fields, name)))
}

impl Format {
    pub(super) fn has_former_names(&self) -> bool {
        self.components().any(has_former_names)
    }

    /// Renames a dotted path, and the names inside the values that belong at its end.
    fn bring_up_to_date<'a>(&self, path: &mut String, values: impl IntoIterator<Item = &'a mut Ron>) {
        let mut field = None;
        let mut names = Vec::new();
        for name in path.split('.') {
            let holder = if names.is_empty() { Some(&self.record) } else { field.map(|outer: &Field| &outer.schema) };
            field = holder.and_then(|holder| part_of(holder, name));
            names.push(field.map_or(name, |field| field.about.name.as_str()));
        }
        *path = names.join(".");
        let Some(field) = field.filter(|field| has_former_names(field)) else { return };
        for ron in values {
            if let Some(value) = value_from_ron(&ron.0, &field.schema) {
                *ron = Ron(value_to_ron(&value, Some(&field.schema)).into());
            }
        }
    }

    /// `record` with current names in its overrides and conflicts.
    pub(super) fn with_current_paths(&self, record: &Record) -> Record {
        let mut record = record.clone();
        if record.has::<Prefab>() {
            record = record.updated(|prefab: &mut Prefab| {
                for own in &mut prefab.overrides.0 {
                    self.bring_up_to_date(&mut own.field, [&mut own.value]);
                }
            });
        }
        if record.has::<Conflicts>() {
            record = record.updated(|conflicts: &mut Conflicts| {
                for conflict in &mut conflicts.0 {
                    self.bring_up_to_date(&mut conflict.field, [&mut conflict.mine, &mut conflict.theirs]);
                }
            });
        }
        record
    }
}
