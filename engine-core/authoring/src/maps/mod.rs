//! Converts between levels and the `.map` files of TrenchBroom and Radiant. Import, export and the clipboard build on it.

mod clipboard;
pub(crate) mod definitions;
pub(crate) mod from_level;
mod keys;
mod space;
pub(crate) mod texture_names;
pub(crate) mod to_level;
mod tools;

use std::path::Path;

use engine_core::Diagnostic;
use quake_formats::Problem;

pub use self::clipboard::{Pasted, Written, copy, paste};
pub use self::space::Units;

/// How the files end that an import converts: maps, and entity definitions.
pub const ENDINGS: [&str; 2] = [".map", ".fgd"];

/// Whether a file's name says that it is a map or an FGD file.
pub fn claims(file: &Path) -> bool {
    ENDINGS.iter().any(|ending| has_ending(file, ending))
}

pub(crate) fn has_ending(file: &Path, ending: &str) -> bool {
    file.extension().is_some_and(|own| own.eq_ignore_ascii_case(ending.trim_start_matches('.')))
}

pub(crate) fn error_in(file: &Path, problem: Problem) -> Diagnostic {
    Diagnostic::error(file, problem.cause).at_line(problem.line)
}

/// By line. A long list is cut short.
pub(crate) fn warnings_in(file: &Path, mut problems: Vec<Problem>) -> Vec<Diagnostic> {
    const MAX_LISTED: usize = 200;
    problems.sort_by_key(|problem| problem.line);
    if problems.len() > MAX_LISTED {
        let rest = problems.split_off(MAX_LISTED - 1);
        problems.push(Problem::new(rest[0].line, format!("{} more warnings begin here", rest.len())));
    }
    problems.into_iter().map(|problem| Diagnostic::warning(file, problem.cause).at_line(problem.line)).collect()
}
