//! Changes settings in `project.ron`, and leaves the rest of its text as it was typed.

use std::path::Path;

use engine_core::assets::PROJECT_FILE;
use engine_core::reflect::{Kind, Schema, Value};
use engine_core::runtime::{Engine, ProjectSettings};
use engine_core::{Diagnostic, Reflect, text};

use super::Operation;
use crate::project::Index;
use crate::project::steps::Step;
use crate::ron_editing;

/// What an empty file becomes before a setting is put in it.
const BLANK: &str = "(\n    kind: Project,\n    version: 1,\n)\n";

impl Operation {
    /// Makes the changes from `old` to `new` in the file as it is now. One that the file has changed too is refused.
    pub fn change_settings(index: &Index, old: &ProjectSettings, new: &ProjectSettings) -> Result<Self, Diagnostic> {
        let file = index.file(PROJECT_FILE);
        let before = std::fs::read(&file).map_err(Diagnostic::io(&file, "read"))?;
        let saved = ProjectSettings::parse(&before, &file)?.to_value();
        let schema = ProjectSettings::schema();
        let mut changed = Vec::new();
        let wanted =
            merged("", &schema, [&old.to_value(), &new.to_value(), &saved], &mut changed).map_err(|label| {
                Diagnostic::error(&file, format!("its {label} was changed elsewhere meanwhile, so nothing was done"))
            })?;
        let mut operation = Self::named(format!("Change the project's {}", text::listed(&changed)));
        if !changed.is_empty() {
            let after = rewritten(&before, &file, &saved, &wanted)?;
            operation.steps.push(Step::Rewrite { file, before, after });
        }
        Ok(operation)
    }

    pub fn set_engine(index: &Index, engine: Engine) -> Result<Self, Diagnostic> {
        let old = ProjectSettings::read(index.root())?;
        let mut new = old.clone();
        new.engine = engine;
        Ok(Self { label: format!("Export for {engine:?}"), ..Self::change_settings(index, &old, &new)? })
    }
}

/// `saved` with the changes from `old` to `new`, whose labels are added to `changed`. The error is the label of a clash.
fn merged(label: &str, schema: &Schema, values: [&Value; 3], changed: &mut Vec<String>) -> Result<Value, String> {
    match (&schema.kind, values) {
        (_, [old, new, saved]) if old == new || saved == new => Ok(saved.clone()),
        (Kind::Struct(fields), [Value::Struct(old), Value::Struct(new), Value::Struct(saved)]) => {
            let mut result = saved.clone();
            for field in fields {
                let label = format!("{label} {}", field.about.label.to_lowercase());
                let values = [old, new, saved].map(|fields| field.value_in(fields));
                let value = merged(label.trim_start(), &field.schema, values, changed)?;
                result = result.with(&field.about.name, (value != field.default).then_some(value));
            }
            Ok(Value::Struct(result))
        }
        (_, [old, new, saved]) if saved == old => {
            changed.push(label.to_owned());
            Ok(new.clone())
        }
        _ => Err(label.to_owned()),
    }
}

/// The file's bytes with other settings. They are read back, so a text that the edit has misjudged is never written.
fn rewritten(before: &[u8], file: &Path, saved: &Value, wanted: &Value) -> Result<Vec<u8>, Diagnostic> {
    let by_hand = || Diagnostic::error(file, "it is laid out in a way that cannot be changed safely; edit it by hand");
    let before = if before.is_empty() { BLANK.as_bytes() } else { before };
    let edit = |text: &str| ron_editing::patched(text, &ProjectSettings::schema(), saved, wanted);
    let after = text::edit_in_own_encoding(before, edit).ok_or_else(by_hand)?;
    if ProjectSettings::parse(&after, file)?.to_value() == *wanted { Ok(after) } else { Err(by_hand()) }
}
