//! What Quintet asks of git. Arguments never pass through a shell.

use std::path::Path;
use std::process::{Command, Stdio};

use engine_core::Diagnostic;
use engine_core::assets::AssetKind;

use crate::safe_write;

fn git(folder: &Path, arguments: &[&str]) -> Result<Vec<u8>, Diagnostic> {
    let output = Command::new("git")
        .current_dir(folder)
        .args(arguments)
        .stdin(Stdio::null())
        .output()
        .map_err(Diagnostic::io(folder, "run git"))?;
    let cause = String::from_utf8_lossy(&output.stderr)
        .lines()
        .next()
        .unwrap_or_default()
        .trim_start_matches("fatal: ")
        .to_owned();
    if output.status.success() {
        Ok(output.stdout)
    } else {
        Err(Diagnostic::error(folder, format!("git says: {cause}")))
    }
}

/// Adds to a project's `.gitattributes` and `.gitignore` whatever they lack.
pub fn write_rules(root: &Path) -> Result<(), Diagnostic> {
    let documents = AssetKind::ALL.iter().filter(|kind| kind.format().is_some());
    let attributes =
        documents.map(|kind| format!("*{} text=auto eol=lf merge=quintet diff=quintet", kind.suffixes()[0]));
    let rules = [
        (".gitattributes", attributes.chain(["*.handle text=auto eol=lf".to_owned()]).collect()),
        (".gitignore", vec![".quintet/".to_owned(), ".quintet-*.tmp".to_owned()]),
    ];
    for (name, wanted) in rules {
        let old = std::fs::read(root.join(name)).unwrap_or_default();
        let text = String::from_utf8_lossy(&old);
        let lacking: String = wanted
            .iter()
            .filter(|rule| text.lines().all(|line| line.trim() != *rule))
            .map(|rule| format!("{rule}\n"))
            .collect();
        let gap = if old.is_empty() || old.ends_with(b"\n") { "" } else { "\n" };
        if !lacking.is_empty() {
            safe_write::replace(&root.join(name), &[&old, gap.as_bytes(), lacking.as_bytes()].concat())?;
        }
    }
    Ok(())
}

/// Makes the repository that holds a project merge and compare its documents with `program`.
pub fn register(root: &Path, program: &str) -> Result<(), Diagnostic> {
    // Git gives these lines to a shell.
    let program = format!("'{}'", program.replace('\'', r"'\''"));
    let settings = [
        ("merge.quintet.name", "Quintet documents, by record and field".to_owned()),
        ("merge.quintet.driver", format!("{} merge %O %A %B --path %P", program.replace('%', "%%"))),
        ("diff.quintet.command", format!("{program} git-diff")),
    ];
    settings.iter().try_for_each(|(key, value)| git(root, &["config", "--local", key, value]).map(drop))?;
    write_rules(root)
}

fn split(file: &Path) -> (&Path, String) {
    (file.parent().unwrap_or(file), format!("./{}", file.file_name().unwrap_or_default().display()))
}

/// The latest commits, on any branch, that changed a file: each one's hash, subject, and age and author.
pub fn revisions(file: &Path) -> Result<Vec<[String; 3]>, Diagnostic> {
    let (folder, name) = split(file);
    let log = git(
        folder,
        &[
            "--literal-pathspecs",
            "log",
            "--all",
            "--no-show-signature",
            "-n",
            "200",
            "--format=%h%x00%s%x00%ar, %an",
            "--",
            &name,
        ],
    )?;
    Ok(String::from_utf8_lossy(&log)
        .lines()
        .filter_map(|line| line.split('\0').map(str::to_owned).collect::<Vec<_>>().try_into().ok())
        .collect())
}

pub fn contents(file: &Path, revision: &str) -> Result<Vec<u8>, Diagnostic> {
    let (folder, name) = split(file);
    git(folder, &["cat-file", "blob", &format!("{revision}:{name}")])
}
