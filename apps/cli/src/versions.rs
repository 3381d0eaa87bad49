//! The commands that compare and merge versions of a document, alone or for git.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use authoring::{diff, git, merge, project, safe_write};
use engine_core::assets::{self, Sources};
use engine_core::document::{Document, Format, Loaded};
use engine_core::{Diagnostic, text};

use crate::{Failure, report, say, warn};

/// `None` for a file that is empty, as git gives for a side that has none.
type Bytes = Option<Vec<u8>>;

fn bytes_of(file: &Path) -> Result<Bytes, Diagnostic> {
    if file == "/dev/null" || file.metadata().is_ok_and(|it| it.len() == 0) {
        Ok(None)
    } else {
        text::read_file(file).map(Some)
    }
}

/// Git's files have no names to go by, so the kind is the one that they state. `place` tells the project.
fn read<const N: usize>(files: [&Path; N], place: &Path) -> Result<([Document; N], [Bytes; N]), Diagnostic> {
    let mut all = [const { None }; N];
    for (bytes, file) in all.iter_mut().zip(files) {
        *bytes = bytes_of(file)?;
    }
    let (first, bytes) = files
        .iter()
        .zip(&all)
        .find_map(|(file, bytes)| Some((file, bytes.as_ref()?)))
        .ok_or_else(|| Diagnostic::error(files[N - 1], "the file is empty"))?;
    let catalog = if assets::find_root(place).is_some() { Sources::for_project(place).catalog } else { Arc::default() };
    let format: Arc<Format> = Document::kind_of(bytes, first)?
        .format_in(&catalog)
        .ok_or_else(|| Diagnostic::error(first, "this is not a document"))?;
    let mut documents = [(); N].map(|()| Document::new(format.clone()));
    for ((document, file), bytes) in documents.iter_mut().zip(files).zip(&all) {
        if let Some(Loaded { document: read, problems, is_newer, .. }) =
            bytes.as_ref().map(|bytes| Document::parse(bytes, file, &format)).transpose()?
        {
            if is_newer && N == 3 {
                return Err(Diagnostic::error(file, "it is from a newer Quintet, so merging could lose data"));
            }
            warn(&problems);
            *document = read;
        }
    }
    Ok((documents, all))
}

fn print_changes(old: &Path, new: &Path, place: &Path) -> Result<(), Failure> {
    let ([old, new], _) = read([old, new], place)?;
    diff::diff(&old, &new).iter().flat_map(|(id, change)| diff::lines(&old, &new, *id, change)).for_each(say);
    Ok(())
}

#[derive(clap::Args)]
pub struct Diff {
    old: PathBuf,
    new: PathBuf,
}

impl Diff {
    pub fn run(&self) -> Result<(), Failure> {
        print_changes(&self.old, &self.new, &self.new)
    }
}

/// `arguments` are those of git's external diff: the path, then each side's file, hash and mode.
pub fn git_diff(arguments: &[PathBuf]) -> Result<(), Failure> {
    arguments.first().into_iter().for_each(|path| say(format_args!("{}:", path.display())));
    // Git gives up on the whole diff if this fails.
    if let [path, old, _, _, new, ..] = arguments
        && let Err(Failure::Problem(problem)) = print_changes(old, new, path)
    {
        warn(&[Diagnostic { path: path.clone(), ..problem }]);
    }
    Ok(())
}

#[derive(clap::Args)]
pub struct Merge {
    base: PathBuf,
    ours: PathBuf,
    theirs: PathBuf,
    /// Without it, OURS is replaced
    #[arg(short, long, value_name = "OUT")]
    output: Option<PathBuf>,
    /// The file's real name, for messages and to find its project's components
    #[arg(long)]
    path: Option<PathBuf>,
}

impl Merge {
    /// The names of git's temporary files would tell the user nothing.
    fn named(&self, problem: Diagnostic) -> Diagnostic {
        let sides = [(&self.base, "the base"), (&self.ours, "ours"), (&self.theirs, "theirs")];
        match self.path.clone().zip(sides.into_iter().find(|(file, _)| **file == problem.path)) {
            Some((path, (_, side))) => {
                Diagnostic { path, message: format!("in {side}, {}; nothing was merged", problem.message), ..problem }
            }
            None => problem,
        }
    }

    pub fn run(&self) -> Result<(), Failure> {
        let output = self.output.as_ref().unwrap_or(&self.ours);
        let name = self.path.as_ref().unwrap_or(output);
        let ([base, ours, theirs], [was, mine, other]) =
            read([&self.base, &self.ours, &self.theirs], name).map_err(|problem| self.named(problem))?;
        // Only the base may be absent. A side that is empty has been cut off, and would read as deleting everything.
        let empty = |file: &Path| self.named(Diagnostic::error(file, "the file is empty"));
        let (mine, other) = (mine.ok_or_else(|| empty(&self.ours))?, other.ok_or_else(|| empty(&self.theirs))?);
        let (merged, conflicts) = merge::merge(&base, &ours, &theirs);
        let untouched = [(&other, &mine), (&mine, &other)]
            .into_iter()
            .find(|(same, _)| Some(*same) == was.as_ref())
            .map(|(_, changed)| changed.clone());
        safe_write::replace(output, &untouched.unwrap_or_else(|| merged.to_ron().into_bytes()))?;
        report(
            &conflicts
                .iter()
                .map(|(id, it)| Diagnostic::error(name, merge::describe(&merged, *id, it)))
                .collect::<Vec<_>>(),
        );
        if conflicts.is_empty() {
            Ok(())
        } else {
            Err(Diagnostic::error(name, "it holds both sides; open it in its editor to choose").into())
        }
    }
}

pub fn git_setup(folder: &Path) -> Result<(), Failure> {
    let program = std::env::current_exe().map_or("quintet".into(), |own| own.to_string_lossy().replace('\\', "/"));
    git::register(&project::root_of(folder)?, &program)?;
    say("Git now merges and compares this repository's documents with Quintet.");
    Ok(())
}
