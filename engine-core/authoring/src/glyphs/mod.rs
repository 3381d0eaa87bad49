//! Work on a font's glyphs and pages that needs neither a project nor an open document.

pub mod assign;
pub mod bake;
pub mod check;
pub mod coverage;
pub mod kern;
pub mod packing;
pub mod slice;

use std::collections::BTreeSet;
use std::path::{Component as PathPart, Path};

use engine_core::{Diagnostic, text};

/// The characters of a text file in the project that are not controls.
fn characters_in(root: &Path, path: &str) -> Result<BTreeSet<char>, Diagnostic> {
    let file = root.join(path);
    if !Path::new(path).components().all(|part| matches!(part, PathPart::Normal(_))) {
        return Err(Diagnostic::error(file, "the text file has to be in the project"));
    }
    let file = engine_core::model::link::any_spelling(root, path).unwrap_or(file);
    Ok(text::decode(&text::read_file(&file)?, &file)?.chars().filter(|it| !it.is_control()).collect())
}
