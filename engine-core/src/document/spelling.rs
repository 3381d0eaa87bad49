//! Finds unknown names that are nearly known ones, and fields that a declared component lacks. Other unknown names are
//! a game's own, and are no fault.

use std::path::Path;

use rayon::prelude::*;

use super::{Document, Record, RecordId};
use crate::Diagnostic;
use crate::reflect::{Field, Fields, Value};

/// The one of `known` that `name` is but for letter case or, if it is long enough, one slip.
pub fn near_name<'a>(name: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let allowed_slips = usize::from(name.len() > 4);
    let is_near = |known: &&str| strsim::osa_distance(&name.to_lowercase(), &known.to_lowercase()) <= allowed_slips;
    known.into_iter().find(is_near)
}

/// The warning for a name that has a [`near_name`].
pub(crate) fn suggestion<'a>(name: &str, known: impl IntoIterator<Item = &'a str>) -> Option<String> {
    let meant = near_name(name, known)?;
    Some(format!("`{name}` is not known, so it has no effect; is `{meant}` meant?"))
}

fn look_through(known: &[Field], values: &Fields, report: &mut impl FnMut(String)) {
    for (name, value) in values.iter() {
        match value {
            Value::Raw(_) if Field::find(known, name).is_none() => {
                if let Some(message) = suggestion(name, known.iter().map(|field| field.about.name.as_str())) {
                    report(message);
                } else if known.iter().any(|field| field.is_declared) {
                    report(format!("`{name}` is not declared, so it has no effect; was it renamed or removed?"));
                }
            }
            Value::Struct(inner) => {
                if let Some(field) = Field::find(known, name) {
                    look_through(field.schema.fields(), inner, report);
                }
            }
            Value::Variant(variant, inner) => {
                let variant = Field::find(known, name).and_then(|field| field.schema.variant(variant));
                if let Some(variant) = variant {
                    look_through(&variant.fields, inner, report);
                }
            }
            _ => {}
        }
    }
}

impl Document {
    pub(super) fn misspellings(&self, path: &Path) -> Vec<Diagnostic> {
        let top = self.unknown.iter().filter_map(|(name, _)| suggestion(name, ["version", "assets", "records"]));
        let mut found: Vec<_> = top.map(|message| Diagnostic::warning(path, message)).collect();
        let in_record = |(id, record): &(RecordId, &Record)| {
            let mut found = Vec::new();
            look_through(self.format.record.fields(), record, &mut |message| {
                found.push(Diagnostic::warning(path, message).about(*id))
            });
            found
        };
        found.extend(self.sorted().par_iter().with_min_len(4096).flat_map_iter(in_record).collect::<Vec<_>>());
        found.sort();
        found
    }
}
