//! The commands that look after a project's files.

use std::path::{Path, PathBuf};

use authoring::project::{self, Operation, Scanner, joined, name_of};
use authoring::search::Query;
use engine_core::assets::{AssetKind, Catalog};
use engine_core::text::counted;
use engine_core::{Diagnostic, Severity};
use serde_json::{Value, json};

use crate::{Failure, report, say, warn};

fn root_of(folder: &Path) -> Result<PathBuf, Diagnostic> {
    folder.metadata().map_err(Diagnostic::io(folder, "open"))?;
    project::root_of(folder)
}

#[derive(clap::Args)]
pub struct Scan {
    #[arg(default_value = ".")]
    dir: PathBuf,
    /// Where it is unclear which file an old asset has become, take none of them to be it
    #[arg(long)]
    as_new: bool,
}

impl Scan {
    pub fn run(&self) -> Result<(), Failure> {
        let mut scanner = Scanner::new(&root_of(&self.dir)?);
        let (mut index, notes) = scanner.repair_documents_too();
        for note in notes {
            say(note);
        }
        if authoring::git::renew_driver(index.root()) == Ok(true) {
            say("brought git's merge driver up to date");
        }
        if self.as_new {
            for choice in index.choices.clone() {
                index = scanner.settle(&choice, None)?;
            }
        }
        for choice in &index.choices {
            let advice = "say which with `quintet move OLD NEW`, or run `quintet scan --as-new`";
            index.problems.push(Diagnostic::error(
                index.catalog.root().join(&choice.old_path),
                format!("{}; {advice}", choice.question()),
            ));
        }
        report(&index.problems);
        fail_on_errors(&index.problems)
    }
}

fn fail_on_errors(problems: &[Diagnostic]) -> Result<(), Failure> {
    if problems.iter().any(|problem| problem.severity == Severity::Error) { Err(Failure::Reported) } else { Ok(()) }
}

#[derive(clap::Args)]
pub struct List {
    /// A project, or a folder in one
    #[arg(default_value = ".")]
    dir: PathBuf,
    /// Only what matches, best first
    #[arg(long, value_name = "TEXT")]
    search: Option<String>,
    /// Only one kind, such as model or texture
    #[arg(long, value_parser = kind)]
    kind: Option<AssetKind>,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

fn kind(text: &str) -> Result<AssetKind, String> {
    let found = AssetKind::ALL.iter().copied().find(|kind| kind.noun().eq_ignore_ascii_case(text));
    found.ok_or_else(|| {
        format!("expected one of {}", AssetKind::ALL.iter().map(|kind| kind.noun()).collect::<Vec<_>>().join(", "))
    })
}

impl List {
    pub fn run(&self) -> Result<(), Failure> {
        let query = Query::new(self.search.as_deref().unwrap_or_default());
        let rank = |path: &str| query.rank_in(AssetKind::title(path), path);
        let (catalog, problems) = Catalog::read_some(&root_of(&self.dir)?, |path| rank(path).is_some());
        warn(&problems);
        let folder = catalog.relative(&project::resolved(&self.dir)).unwrap_or_default();
        let wanted = catalog.entries().filter(|entry| {
            project::is_within(&entry.path, &folder) && self.kind.is_none_or(|kind| kind == entry.kind)
        });
        let found = Query::best(wanted, |entry| rank(&entry.path));
        if self.json {
            let entries =
                found.iter().map(|entry| json!({ "path": entry.path, "id": entry.id, "kind": entry.kind.noun() }));
            say(format_args!("{:#}", entries.collect::<Value>()));
        } else if !found.is_empty() {
            let lines: Vec<_> =
                found.iter().map(|entry| format!("{}  {:<8}  {}", entry.id, entry.kind.noun(), entry.path)).collect();
            say(lines.join("\n"));
        }
        Ok(())
    }
}

#[derive(clap::Args)]
pub struct Move {
    from: PathBuf,
    /// The new path, or a folder to move into
    to: PathBuf,
}

impl Move {
    pub fn run(&self) -> Result<(), Failure> {
        let mut scanner = Scanner::new(&project::root_of(&self.from)?);
        let index = scanner.repair().0;
        let inside = |path: &Path| {
            index
                .catalog
                .relative(&project::resolved(path))
                .ok_or_else(|| Diagnostic::error(path, "it is outside the project"))
        };
        let from = inside(&self.from)?;
        let to = inside(&self.to)?;
        if scanner.settle_folder(&from, &to)? > 0 {
            say(format_args!("moved {from} to {to}"));
            return Ok(());
        }
        let is_folder = to.is_empty()
            || index.files.get(&to).is_some_and(|file| file.is_folder)
            || self.to.to_string_lossy().ends_with(['/', '\\']);
        let to = if is_folder { joined(&to, name_of(&from)) } else { to };
        Operation::rename(&index, &from, &to)?.run(&mut scanner)?;
        say(format_args!("moved {from} to {to}"));
        Ok(())
    }
}

#[derive(clap::Args)]
pub struct Check {
    #[arg(default_value = ".")]
    dir: PathBuf,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

impl Check {
    pub fn run(&self) -> Result<(), Failure> {
        let (index, mut problems) = project::check(&mut Scanner::new(&root_of(&self.dir)?));
        for problem in &mut problems {
            if let Some(path) = index.catalog.relative(&problem.path) {
                problem.path = path.into();
            }
        }
        if self.json {
            let listed = problems.iter().map(|problem| {
                json!({
                    "path": problem.path.to_string_lossy(),
                    "line": problem.line,
                    "severity": problem.severity.to_string(),
                    "message": problem.message,
                })
            });
            say(format_args!("{:#}", listed.collect::<Value>()));
        } else {
            for problem in &problems {
                say(format_args!("{}: {problem}", problem.severity));
            }
            say(format_args!(
                "{} in {}",
                counted(problems.len(), "problem"),
                counted(index.catalog.entries().len(), "asset")
            ));
        }
        fail_on_errors(&problems)
    }
}
