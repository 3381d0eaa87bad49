//! A project's rules for git, and a clone's settings for the drivers.

use std::path::Path;

use engine_core::Diagnostic;
use engine_core::assets::AssetKind;
use engine_core::safe_write::Batch;

use super::{git, listed};

const DRIVER: &str = "merge.quintet.driver";

/// What follows the program in the driver's line. Git takes a failure for a conflict and keeps ours, so if the program
/// has been moved or is killed, the shell puts both sides between markers. The base's file serves as scratch.
const DRIVER_ARGUMENTS: &str = " merge --path=%P -- %O %A %B || { [ $? = 1 ] || { \
    { echo '<<<<<<< ours'; cat %A; echo; echo =======; cat %B; echo; echo '>>>>>>> theirs'; } >%O; cat %O >%A; \
    }; exit 1; }";

/// As version 0.1 registered it.
const FIRST_DRIVER_ARGUMENTS: &str = " merge %O %A %B --path %P";

/// For the folder of bakes. A merge keeps our side of each file, which is then stale if it no longer fits.
pub const BAKE_ATTRIBUTES: &str = "*/** -text merge=quintet-bake\n*.hdr -diff\n";

/// Adds to a project's `.gitattributes` and `.gitignore` whatever they lack.
pub fn write_rules(root: &Path) -> Result<(), Diagnostic> {
    let documents = AssetKind::ALL.iter().filter(|kind| kind.format().is_some());
    let attributes =
        documents.map(|kind| format!("*{} text=auto eol=lf merge=quintet diff=quintet", kind.suffixes()[0]));
    let rules = [
        (".gitattributes", attributes.chain(["*.handle text=auto eol=lf merge=quintet".to_owned()]).collect()),
        (".gitignore", vec![".quintet/".to_owned(), ".quintet-*.tmp".to_owned()]),
    ];
    let mut batch = Batch::default();
    for (name, wanted) in rules {
        let file = root.join(name);
        let old = if file.exists() { std::fs::read(&file).map_err(Diagnostic::io(&file, "read"))? } else { Vec::new() };
        let text = String::from_utf8_lossy(&old);
        let lacking: String = wanted
            .iter()
            .filter(|rule| text.lines().all(|line| line.trim() != *rule))
            .map(|rule| format!("{rule}\n"))
            .collect();
        let gap = if old.is_empty() || old.ends_with(b"\n") { "" } else { "\n" };
        if !lacking.is_empty() {
            batch.replace(&file, &[&old, gap.as_bytes(), lacking.as_bytes()].concat())?;
        }
    }
    batch.commit()
}

/// Makes the repository that holds a project merge and compare its documents with `program`.
pub fn register(root: &Path, program: &str) -> Result<(), Diagnostic> {
    // Git gives these lines to a shell.
    let program = format!("'{}'", program.replace('\'', r"'\''"));
    let settings = [
        ("merge.quintet.name", "Quintet documents, by record and field".to_owned()),
        (DRIVER, format!("{}{DRIVER_ARGUMENTS}", program.replace('%', "%%"))),
        ("merge.quintet-bake.name", "Quintet bakes, which are never merged".to_owned()),
        ("merge.quintet-bake.driver", "true".to_owned()),
        ("diff.quintet.command", format!("{program} git-diff")),
    ];
    for (key, value) in &settings {
        git(root, &["config", "--local", key, value])?;
    }
    write_rules(root)
}

/// The program of a driver that has the first version's arguments.
fn outdated_program(folder: &Path) -> Option<String> {
    let driver = listed(folder, &["config", "--local", "--get", DRIVER]).pop()?;
    driver.strip_suffix(FIRST_DRIVER_ARGUMENTS).map(str::to_owned)
}

/// Brings the driver of the clone that holds `folder` up to date. Returns whether it was out of date.
pub fn renew_driver(folder: &Path) -> Result<bool, Diagnostic> {
    let Some(program) = outdated_program(folder) else { return Ok(false) };
    git(folder, &["config", "--local", DRIVER, &format!("{program}{DRIVER_ARGUMENTS}")])?;
    Ok(true)
}

/// A warning, if the clone that holds a project has a driver that is out of date.
pub fn driver_problem(root: &Path) -> Option<Diagnostic> {
    let cause = "this clone's merge driver is from an earlier Quintet; run `quintet git-setup` again";
    outdated_program(root).map(|_| Diagnostic::warning(root.join(".gitattributes"), cause))
}
