//! Changes a setting in `project.ron`, and leaves the rest of its text as it was typed.

use engine_core::assets::PROJECT_FILE;
use engine_core::runtime::{Engine, ProjectSettings};
use engine_core::{Diagnostic, text};

use super::Operation;
use crate::project::Index;

fn with_engine(settings: &str, engine: Engine) -> Option<String> {
    let line = format!("    engine: {engine:?},");
    let mut lines: Vec<_> = settings.lines().collect();
    match lines.iter().position(|line| line.trim_start().starts_with("engine:")) {
        Some(at) => lines[at] = &line,
        None if lines.is_empty() => lines = vec!["(", &line, ")"],
        None => {
            let version =
                lines.iter().position(|line| line.trim_start().starts_with("version:") && line.ends_with(','));
            lines.insert(version.or(lines.iter().position(|line| line.trim() == "("))? + 1, &line);
        }
    }
    Some(lines.join("\n") + "\n")
}

impl Operation {
    pub fn set_engine(index: &Index, engine: Engine) -> Result<Self, Diagnostic> {
        let file = index.file(PROJECT_FILE);
        let mut wanted = ProjectSettings::read(index.root())?;
        wanted.engine = engine;
        let bytes = std::fs::read(&file).map_err(Diagnostic::io(&file, "read"))?;
        let is_right = |new: &String| text::parse_ron(new.as_bytes(), &file).as_ref() == Ok(&wanted);
        let new = with_engine(&text::decode(&bytes, &file)?, engine).filter(is_right);
        let cause = format!("it does not have one setting a line; write `engine: {engine:?}` in it by hand");
        let new = new.ok_or_else(|| Diagnostic::error(&file, cause))?;
        let mut operation = Self::named(format!("Export for {engine:?}"));
        operation.rewrite(file, new.into_bytes())?;
        Ok(operation)
    }
}
