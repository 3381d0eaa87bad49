//! A game's string tables, as translators and their tools save them.

mod entry;
mod escapes;
mod formats;
pub mod language;
pub mod message;
mod placeholders;
mod table;

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Component, Path};

use engine_core::files::{Disk, FileReader, PathKind};
use engine_core::{Diagnostic, Severity, text};

pub use self::entry::Entry;
pub use self::table::{ENDINGS, Table};
use crate::paths::{joined, name_of};

const MAX_TABLES: usize = 20_000;
const MAX_FOLDER_DEPTH: usize = 16;
const MAX_TABLE_BYTES: u64 = 128 << 20;
/// Text files that lie among tables and are none.
const NOTICES: [&str; 5] = ["readme", "license", "licence", "copying", "cmakelists"];

/// The tables that a font names.
#[derive(Default)]
pub struct Tables {
    /// In the order of their paths.
    pub tables: Vec<Table>,
    /// A table with an error is left out.
    pub problems: Vec<Diagnostic>,
}

impl Tables {
    /// `paths` are files and folders, from the project's root.
    pub fn read(root: &Path, paths: &[String]) -> Self {
        Self::read_from(&Disk, root, paths)
    }

    pub fn read_from(files: &dyn FileReader, root: &Path, paths: &[String]) -> Self {
        let mut search = Search::run(files, root, paths);
        let mut tables = Vec::new();
        for path in search.found {
            match read_table(files, root, &path) {
                Ok(mut table) => {
                    search.problems.append(&mut table.warnings);
                    tables.push(table);
                }
                Err(problem) => search.problems.push(problem),
            }
        }
        Self { tables, problems: search.problems }
    }

    pub fn first_error(&self) -> Option<&Diagnostic> {
        self.problems.iter().find(|problem| problem.severity == Severity::Error)
    }

    pub fn entries(&self) -> impl Iterator<Item = &Entry> {
        self.tables.iter().flat_map(|table| &table.entries)
    }

    /// Each line that the game can show, once, after its language. Digits stand where the placeholders were.
    pub fn needed(&self) -> Vec<(String, String)> {
        let mut needed = BTreeSet::new();
        for entry in self.entries() {
            for line in message::shown(&entry.text) {
                needed.insert((entry.language.clone(), line));
            }
        }
        needed.into_iter().collect()
    }

    /// A hash of [`Self::needed`], so keys, comments, order and file names do not change it. Empty if nothing is needed.
    pub fn fingerprint(&self) -> String {
        let mut all = String::new();
        for (language, line) in self.needed() {
            all.extend([language.as_str(), "\t", line.as_str(), "\n"]);
        }
        if all.is_empty() { all } else { format!("{:016x}", text::content_hash(all.as_bytes())) }
    }
}

/// See [`Tables::fingerprint`].
pub fn fingerprint(root: &Path, paths: &[String]) -> String {
    Tables::read(root, paths).fingerprint()
}

/// The paths of the tables that `paths` name or hold, without reading them.
pub fn files(root: &Path, paths: &[String]) -> Vec<String> {
    Search::run(&Disk, root, paths).found
}

fn read_table(files: &dyn FileReader, root: &Path, path: &str) -> Result<Table, Diagnostic> {
    let file = root.join(path);
    let bytes = match files.kind(&file) {
        // A translation that has yet to be begun.
        Ok(PathKind::File { size: 0 }) => Vec::new(),
        Ok(PathKind::File { size }) if size > MAX_TABLE_BYTES => {
            return Err(Diagnostic::error(file, "the table is larger than the limit of 128 MiB"));
        }
        _ => text::read_file_from(files, &file)?,
    };
    Table::parse(&bytes, root, path)
}

struct Search<'a> {
    files: &'a dyn FileReader,
    root: &'a Path,
    found: Vec<String>,
    /// By their real paths, since links can lead in a circle.
    folders: BTreeSet<std::path::PathBuf>,
    problems: Vec<Diagnostic>,
}

impl<'a> Search<'a> {
    fn run(files: &'a dyn FileReader, root: &'a Path, paths: &[String]) -> Self {
        let mut search = Self { files, root, found: Vec::new(), folders: BTreeSet::new(), problems: Vec::new() };
        for path in paths.iter().filter(|path| !path.is_empty()) {
            search.add_named(&path.replace('\\', "/"));
        }
        search.found.sort();
        search.found.dedup();
        if search.found.len() > MAX_TABLES {
            let cause = format!("a font has a limit of {}", text::counted(MAX_TABLES, "string table"));
            search.problems.push(Diagnostic::error(root.join(&search.found[MAX_TABLES]), cause));
            search.found.clear();
        }
        search
    }

    fn add_named(&mut self, path: &str) {
        let path = path.trim_start_matches("./").trim_end_matches('/');
        let file = self.root.join(path);
        if !Path::new(path).components().all(|part| matches!(part, Component::Normal(_))) {
            return self.problems.push(Diagnostic::error(file, "a string table has to be in the project"));
        }
        match self.files.kind(&file) {
            Ok(PathKind::Folder) => {
                let is_new = self.add_folder(path, 0);
                if is_new && !self.found.iter().any(|table| crate::paths::is_within(table, path)) {
                    self.problems.push(Diagnostic::warning(file, "the folder holds no string tables"));
                }
            }
            Ok(_) => self.found.push(path.to_owned()),
            Err(_) => self.problems.push(Diagnostic::error(file, "the font's string table is missing")),
        }
    }

    /// Returns whether it had not been searched before.
    fn add_folder(&mut self, path: &str, depth: usize) -> bool {
        let folder = self.root.join(path);
        if depth > MAX_FOLDER_DEPTH || !self.folders.insert(self.files.real_path(&folder).unwrap_or_default()) {
            return false;
        }
        let mut inside = BTreeMap::new();
        for name in self.files.names_in(&folder) {
            // Office programs keep a lock file beside what they have open.
            if let Some(name) = name.to_str().filter(|name| !name.starts_with(['.', '~'])) {
                inside.insert(joined(path, name), self.files.kind(&folder.join(name)));
            }
        }
        for (path, kind) in inside {
            match kind {
                Ok(PathKind::Folder) => _ = self.add_folder(&path, depth + 1),
                Ok(PathKind::File { .. }) if is_table(&path) => self.found.push(path),
                _ => {}
            }
        }
        true
    }
}

fn is_table(path: &str) -> bool {
    let name = name_of(path).to_lowercase();
    let is_notice = name.strip_suffix(".txt").is_some_and(|stem| NOTICES.contains(&stem));
    !is_notice && ENDINGS.iter().any(|ending| name.ends_with(ending))
}
