//! The commands that compare versions of a document, alone or for git.

use std::io::{IsTerminal, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use authoring::git::{self, FileChange};
use authoring::{diff, project};
use engine_core::assets::{self, AssetKind, Catalog, Sources};
use engine_core::document::{Document, Format};
use engine_core::{Diagnostic, text};

use crate::{Failure, say, warn};

/// One version of a document, not yet parsed.
pub struct Version<'a> {
    pub file: &'a Path,
    /// `None` for a file that is empty, as git gives for a side that has none.
    pub bytes: Option<Vec<u8>>,
}

impl<'a> Version<'a> {
    pub fn read(file: &'a Path) -> Result<Self, Diagnostic> {
        let is_empty = file == "/dev/null" || file.metadata().is_ok_and(|it| it.len() == 0);
        Ok(Self { file, bytes: if is_empty { None } else { Some(text::read_file(file)?) } })
    }

    /// Also returns whether it is from a newer Quintet.
    pub fn parse(&self, format: &Arc<Format>) -> Result<(Document, bool), Diagnostic> {
        let Some(bytes) = &self.bytes else { return Ok((Document::new(format.clone()), false)) };
        let loaded = Document::parse(bytes, self.file, format)?;
        if !loaded.is_newer {
            warn(&loaded.problems);
        }
        Ok((loaded.document, loaded.is_newer))
    }
}

/// The assets of the project that `place` lies in, if any.
pub fn catalog_at(place: &Path) -> Arc<Catalog> {
    if assets::find_root(place).is_some() { Sources::for_project(place).catalog } else { Arc::default() }
}

/// Git's files have no names to go by, so the kind is the one that they state.
pub fn format_of(versions: &[Version], catalog: &Catalog) -> Result<Arc<Format>, Diagnostic> {
    let Some((file, bytes)) = versions.iter().find_map(|version| Some((version.file, version.bytes.as_ref()?))) else {
        return Err(Diagnostic::error(versions[versions.len() - 1].file, "the file is empty"));
    };
    let kind: AssetKind = Document::kind_of(bytes, file)?;
    kind.format_in(catalog).ok_or_else(|| Diagnostic::error(file, "this is not a document"))
}

/// Keeps a name that holds a line break from starting a line of its own, which might pass for part of a patch.
fn say_on_one_line(line: &str) {
    say(line.replace(char::is_control, " "));
}

/// `place` tells the project.
fn print_changes(old: &Path, new: &Path, place: &Path) -> Result<(), Diagnostic> {
    let versions = [Version::read(old)?, Version::read(new)?];
    let format = format_of(&versions, &catalog_at(place))?;
    let (old, _) = versions[0].parse(&format)?;
    let (new, _) = versions[1].parse(&format)?;
    for (id, change) in diff::diff(&old, &new) {
        for line in diff::lines(&old, &new, id, &change) {
            say_on_one_line(&line);
        }
    }
    Ok(())
}

#[derive(clap::Args)]
pub struct Diff {
    old: PathBuf,
    new: PathBuf,
}

impl Diff {
    pub fn run(&self) -> Result<(), Failure> {
        Ok(print_changes(&self.old, &self.new, &self.new)?)
    }
}

/// `arguments` are those of git's external diff.
///
/// Output that no person is watching may be kept as a patch, so there the lines follow. `git apply` skips the words.
pub fn git_diff(arguments: &[PathBuf]) -> Result<(), Failure> {
    let change = FileChange::from_arguments(arguments);
    let Some(path) = change.as_ref().map(|change| change.new.path).or(arguments.first().map(PathBuf::as_path)) else {
        return Ok(());
    };
    say_on_one_line(&format!("{}:", path.display()));
    let Some(change) = change else { return Ok(()) };
    // Git gives up on the whole diff if this fails.
    if let Err(problem) = print_changes(change.old.file, change.new.file, path) {
        warn(&[Diagnostic { path: path.to_owned(), ..problem }]);
    }
    let is_watched = std::io::stdout().is_terminal() || std::env::var_os("GIT_PAGER_IN_USE").is_some();
    if !is_watched {
        _ = std::io::stdout().write_all(&change.patch()?);
    }
    Ok(())
}

pub fn git_setup(folder: &Path) -> Result<(), Failure> {
    let program = std::env::current_exe().map_or("quintet".into(), |own| own.to_string_lossy().replace('\\', "/"));
    git::register(&project::root_of(folder)?, &program)?;
    say("Git now merges and compares this repository's documents with Quintet.");
    Ok(())
}
