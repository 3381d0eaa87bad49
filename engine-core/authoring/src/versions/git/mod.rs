//! What Quintet asks of git, and what it gives git's drivers. Arguments never pass through a shell.

mod history;
mod merging;
mod patch;
mod setup;

use std::ffi::OsStr;
use std::path::Path;
use std::process::{Command, Output, Stdio};

use engine_core::Diagnostic;

pub use self::history::{contents, revisions};
pub use self::merging::{declarations_of_merge, with_markers};
pub use self::patch::FileChange;
pub use self::setup::{BAKE_ATTRIBUTES, driver_problem, register, renew_driver, write_rules};

fn run(folder: &Path, arguments: &[impl AsRef<OsStr>]) -> Result<Output, Diagnostic> {
    let mut command = Command::new("git");
    command.current_dir(folder).args(arguments).stdin(Stdio::null());
    command.output().map_err(Diagnostic::io(folder, "run git"))
}

fn git(folder: &Path, arguments: &[impl AsRef<OsStr>]) -> Result<Vec<u8>, Diagnostic> {
    let output = run(folder, arguments)?;
    if output.status.success() {
        return Ok(output.stdout);
    }
    let said = String::from_utf8_lossy(&output.stderr);
    let cause = said.lines().next().unwrap_or_default().trim_start_matches("fatal: ");
    Err(Diagnostic::error(folder, format!("git says: {cause}")))
}

/// The lines that git prints, or the fields of `-z`. None if it fails.
fn listed(folder: &Path, arguments: &[&str]) -> Vec<String> {
    let output = git(folder, arguments).unwrap_or_default();
    String::from_utf8_lossy(&output).split(['\n', '\0']).filter(|item| !item.is_empty()).map(str::to_owned).collect()
}
