//! What is wrong with a text file.

use std::fmt;

/// An error or a warning about one line.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Problem {
    /// Counted from 1.
    pub line: usize,
    /// In lower case, to follow the file's name.
    pub cause: String,
}

impl Problem {
    pub fn new(line: usize, cause: impl Into<String>) -> Self {
        Self { line, cause: cause.into() }
    }

    /// `found` is empty at the end of the file.
    pub(crate) fn expected(line: usize, wanted: &str, found: &str) -> Self {
        const MAX_SHOWN: usize = 30;
        if found.is_empty() {
            return Self::new(line, "the file is cut off");
        }
        if ["<<<<<<<", "=======", ">>>>>>>"].iter().any(|marker| found.starts_with(marker)) {
            return Self::new(line, "the file holds git conflict markers");
        }
        let shown: String = found.chars().take(MAX_SHOWN).filter(|letter| !letter.is_control()).collect();
        Self::new(line, format!("expected {wanted}, but found `{shown}`"))
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "line {}: {}", self.line, self.cause)
    }
}

impl std::error::Error for Problem {}
