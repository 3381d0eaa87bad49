//! Which commands this user has allowed which projects to run. It is kept outside every project.

use std::path::{Path, PathBuf};

use engine_core::{Diagnostic, safe_write, text};

/// One command of one project. Each has a file of its own, so that two windows never write over each other's answers.
pub struct Consent {
    file: PathBuf,
    /// It is compared in full, since a hash could be matched on purpose.
    contents: String,
}

impl Consent {
    pub fn new(user_data: &Path, project: &Path, command: &str) -> Self {
        let contents = format!("{project:?}\n{command:?}\n");
        let name = format!("{:016x}.txt", text::content_hash(contents.as_bytes()));
        Self { file: user_data.join("allowed-commands").join(name), contents }
    }

    pub fn is_given(&self) -> bool {
        std::fs::read(&self.file).is_ok_and(|kept| kept == self.contents.as_bytes())
    }

    pub fn give(&self) -> Result<(), Diagnostic> {
        safe_write::replace(&self.file, self.contents.as_bytes())
    }
}
