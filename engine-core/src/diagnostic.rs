//! Errors and warnings about files.

use std::fmt;
use std::path::{Path, PathBuf};

use crate::id::RecordId;

/// How bad a problem is. Errors sort first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Severity {
    /// Something cannot be read, written or used.
    Error,
    /// It works, but perhaps not as was meant.
    Warning,
}

impl fmt::Display for Severity {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(if *self == Self::Error { "error" } else { "warning" })
    }
}

/// Something wrong with a file, in words for the person who has to mend it.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Diagnostic {
    /// Whether it is an error or a warning.
    pub severity: Severity,
    /// The file that it is about.
    pub path: PathBuf,
    /// Counted from 1, where it is known.
    pub line: Option<usize>,
    /// The cause, in lower case, to follow the path and a colon.
    pub message: String,
    /// The record to select when the problem is clicked.
    pub record: Option<RecordId>,
}

impl Diagnostic {
    /// An error about the whole file.
    pub fn error(path: impl AsRef<Path>, message: impl ToString) -> Self {
        let path = path.as_ref().to_owned();
        Self { severity: Severity::Error, path, line: None, message: message.to_string(), record: None }
    }

    /// A warning about the whole file.
    pub fn warning(path: impl AsRef<Path>, message: impl ToString) -> Self {
        Self { severity: Severity::Warning, ..Self::error(path, message) }
    }

    /// With the line that it is about, counted from 1.
    pub fn at_line(self, line: usize) -> Self {
        Self { line: Some(line), ..self }
    }

    /// With the record that it is about.
    pub fn about(self, record: RecordId) -> Self {
        Self { record: Some(record), ..self }
    }

    /// For `map_err` on file operations; `doing` completes "cannot …".
    pub fn io<'a>(path: &'a Path, doing: &'a str) -> impl Fn(std::io::Error) -> Self + 'a {
        move |error| {
            let cause = error.to_string();
            let cause = cause.split(" (os error").next().unwrap_or_default().to_lowercase();
            Self::error(path, format!("cannot {doing}: {cause}"))
        }
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self.line {
            Some(line) => write!(f, "{}:{line}: {}", self.path.display(), self.message),
            None => write!(f, "{}: {}", self.path.display(), self.message),
        }
    }
}

impl std::error::Error for Diagnostic {}
