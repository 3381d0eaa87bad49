//! Changes to a project's files that can be undone. Nothing is ever deleted or overwritten; it is only moved.

mod adding;
pub(super) mod bringing;
mod copying;
mod deleting;
mod moving;
mod rewriting;
mod settings;

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use engine_core::Diagnostic;
use engine_core::assets::{AssetKind, Entry, PROJECT_FILE, handle_path};

use super::steps::{self, Step};
use super::{Index, Scanner};
use crate::paths::{folder_of, is_within, joined, name_of};

#[derive(Clone, Debug)]
pub struct Operation {
    pub label: String,
    /// The paths that it brings about.
    pub results: Vec<String>,
    /// The paths that it takes away. In a move, each goes to the result with the same index.
    sources: Vec<String>,
    steps: Vec<Step>,
    /// The assets that it adds, with the hashes of their bytes.
    added: Vec<(Entry, u64)>,
}

/// Those of `paths` that are not inside another of them, with the companions that nothing else needs.
fn with_companions(index: &Index, paths: &[String]) -> Vec<String> {
    let own =
        paths.iter().flat_map(|path| index.companions(path).filter(move |file| folder_of(file) == folder_of(path)));
    let own = own.filter(|file| {
        index.files.contains_key(*file)
            && index.dependents(&[(*file).clone()]).iter().all(|user| paths.iter().any(|path| is_within(user, path)))
    });
    let all: BTreeSet<&String> = paths.iter().chain(own).collect();
    let is_inside_another = |path: &str| {
        std::iter::successors(Some(folder_of(path)), |folder| (!folder.is_empty()).then(|| folder_of(folder)))
            .any(|above| all.contains(&above.to_owned()))
    };
    all.iter().filter(|path| !is_inside_another(path)).map(|path| (*path).clone()).collect()
}

/// `wanted`, or with " 2", " 3" and so on before its ending if that is taken.
fn free_path(index: &Index, wanted: &str, taken: &[String]) -> String {
    let name = name_of(wanted);
    let stem = if AssetKind::of(name).is_some() {
        AssetKind::title(name)
    } else {
        name.rsplit_once('.').map_or(name, |(stem, _)| stem)
    };
    let numbered = (2..).map(|number| joined(folder_of(wanted), &format!("{stem} {number}{}", &name[stem.len()..])));
    let is_free = |path: &String| {
        let file = index.file(path);
        !taken.contains(path) && !steps::is_taken(&file) && !steps::is_taken(&handle_path(&file))
    };
    std::iter::once(wanted.to_owned()).chain(numbered).find(is_free).unwrap_or_default()
}

impl Operation {
    fn new(verb: &str, paths: &[String]) -> Self {
        let what =
            if let [only] = paths { name_of(only).to_owned() } else { engine_core::text::counted(paths.len(), "item") };
        Self::named(format!("{verb} {what}"))
    }

    fn rename_with_handle(&mut self, from: PathBuf, to: PathBuf) {
        let has_handle = AssetKind::of(&from).is_some() && !from.is_dir();
        let handle_step = Step::Rename { from: handle_path(&from), to: handle_path(&to) };
        self.steps.push(Step::Rename { from, to });
        if has_handle {
            self.steps.push(handle_step);
        }
    }

    pub fn named(label: impl ToString) -> Self {
        Self {
            label: label.to_string(),
            results: Vec::new(),
            sources: Vec::new(),
            steps: Vec::new(),
            added: Vec::new(),
        }
    }

    fn bring_in(&mut self, index: &Index, bin: &Path, path: String) {
        self.rename_with_handle(bin.join(&path), index.file(&path));
        self.results.push(path);
    }

    /// Where `path` is afterwards, if this moves it.
    pub fn destination_of(&self, path: &str) -> Option<String> {
        let (from, to) = self.sources.iter().zip(&self.results).find(|(from, _)| is_within(path, from))?;
        Some(format!("{to}{}", &path[from.len()..]))
    }

    pub fn is_empty(&self) -> bool {
        self.steps.is_empty()
    }

    #[must_use]
    pub fn reversed(&self) -> Self {
        let steps = self.steps.iter().rev().map(Step::reversed).collect();
        Self { results: self.sources.clone(), sources: self.results.clone(), steps, ..Self::named(&self.label) }
    }

    /// Adds an operation that has run after this one, so that the two are undone together. Neither may be a move.
    pub fn append(&mut self, later: Self) {
        self.results.extend(later.results);
        self.sources.extend(later.sources);
        self.steps.extend(later.steps);
        self.added.extend(later.added);
    }

    fn files(&self) -> impl Iterator<Item = &PathBuf> {
        self.steps.iter().flat_map(|step| match step {
            Step::Rename { from, to } => vec![from, to],
            Step::Rewrite { file, .. } | Step::Retarget { link: file, .. } => vec![file],
            Step::MakeFolder(_) | Step::RemoveFolder(_) => Vec::new(),
        })
    }

    /// Whether this acts on a file that `earlier` does, or on a folder that holds one.
    pub fn builds_on(&self, earlier: &Self) -> bool {
        let own: BTreeSet<&Path> = self.files().map(PathBuf::as_path).collect();
        earlier.files().any(|file| file.ancestors().any(|path| own.contains(path)))
    }

    /// The paths that it takes away.
    pub fn sources(&self) -> &[String] {
        &self.sources
    }

    /// Does all of it or, as far as the disk allows, none of it. Returns the project as it is afterwards.
    pub fn run(&self, scanner: &mut Scanner) -> Result<Index, Diagnostic> {
        let _lock = scanner.lock();
        steps::take(&self.steps, &scanner.root)?;
        let mut moves = BTreeMap::new();
        for (path, _) in scanner.cache.last_seen.values() {
            moves.extend(self.destination_of(path).map(|new| (path.clone(), new)));
        }
        Ok(scanner.repair_after(moves).0)
    }
}

fn refuse_project_file(index: &Index, path: &str) -> Result<(), Diagnostic> {
    match path {
        "" | PROJECT_FILE => Err(Diagnostic::error(index.file(path), "this marks the project, so it has to stay")),
        _ if !index.files.contains_key(path) => {
            Err(Diagnostic::error(index.file(path), "there is no such asset, file or folder"))
        }
        _ => Ok(()),
    }
}
