//! A project's own presets. Each is one file of `looks/`, so that two people's presets never conflict.

use std::path::{Path, PathBuf};

use engine_core::document::{value_from_ron, value_to_ron};
use engine_core::font::GlyphEffect;
use engine_core::reflect::Value;
use engine_core::{Diagnostic, Reflect, safe_write, text};

use super::presets::Preset;

const FOLDER: &str = "looks";
const ENDING: &str = ".look.ron";
const MAX_BYTES: u64 = 1 << 20;
const MAX_NAME_LENGTH: usize = 60;

/// The files of a project's presets, by name.
pub fn files(root: &Path) -> Vec<PathBuf> {
    let entries = std::fs::read_dir(root.join(FOLDER)).into_iter().flatten().flatten();
    let mut files: Vec<_> = entries.map(|entry| entry.path()).filter(|file| name_of(file).is_some()).collect();
    files.sort();
    files
}

fn name_of(file: &Path) -> Option<&str> {
    file.file_name()?.to_str()?.strip_suffix(ENDING).filter(|name| !name.starts_with('.'))
}

/// Where the preset of this name is kept, or why it cannot be a file's name.
pub fn file_for(root: &Path, name: &str) -> Result<PathBuf, String> {
    let is_refused = |letter: char| letter.is_control() || r#"/\:*?"<>|"#.contains(letter);
    if name.is_empty() || name.chars().count() > MAX_NAME_LENGTH {
        Err(format!("A preset's name has 1 to {MAX_NAME_LENGTH} characters"))
    } else if name.starts_with('.') || name.contains(is_refused) {
        Err(r#"A preset's name cannot start with a dot or hold any of / \ : * ? " < > |"#.into())
    } else {
        // Two names that differ only in case would be one file for some of the team.
        let is_same = |file: &PathBuf| name_of(file).is_some_and(|known| text::folded(known) == text::folded(name));
        let known = files(root).into_iter().find(is_same);
        Ok(known.unwrap_or_else(|| root.join(FOLDER).join(format!("{name}{ENDING}"))))
    }
}

pub fn read(file: &Path) -> Result<Preset, Diagnostic> {
    if file.metadata().is_ok_and(|about| about.len() > MAX_BYTES) {
        return Err(Diagnostic::error(file, format!("a preset can be at most {}", text::size_text(MAX_BYTES))));
    }
    let bytes = text::read_file(file)?;
    let malformed = || Diagnostic::error(file, "it should be RON of the form (effects: [...])");
    let value = value_from_ron(&text::decode(&bytes, file)?, &Preset::schema()).ok_or_else(malformed)?;
    if let Some(misfit) = first_misfit(&value) {
        let start: String = misfit.chars().take(60).collect();
        return Err(Diagnostic::error(file, format!("`{}` is not part of a look", text::visible(&start))));
    }
    let preset = Preset::from_value(&value).ok_or_else(malformed)?;
    if preset.effects.len() > GlyphEffect::MAX_COUNT {
        return Err(Diagnostic::error(file, format!("a look can have at most {} effects", GlyphEffect::MAX_COUNT)));
    }
    Ok(Preset { name: name_of(file).unwrap_or_default().into(), ..preset })
}

/// The first field or value that the schema did not explain.
fn first_misfit(value: &Value) -> Option<String> {
    match value {
        Value::Raw(text) => Some(text.to_string()),
        Value::List(items) => items.iter().find_map(first_misfit),
        Value::Struct(fields) | Value::Variant(_, fields) => fields.iter().find_map(|(name, value)| match value {
            Value::Raw(text) => Some(format!("{name}: {text}")),
            _ => first_misfit(value),
        }),
        _ => None,
    }
}

/// Writes one setting a line, so that git can merge two changes of one preset.
pub fn write(file: &Path, effects: &[GlyphEffect]) -> Result<(), Diagnostic> {
    if let Some(folder) = file.parent() {
        std::fs::create_dir_all(folder)
            .map_err(|cause| Diagnostic::error(folder, format!("cannot make it: {cause}")))?;
    }
    let preset = Preset { name: String::new(), effects: effects.to_vec() };
    let ron = value_to_ron(&preset.to_value(), Some(&Preset::schema()));
    safe_write::replace(file, format!("{ron}\n").as_bytes())
}
