//! Where each asset's files lie in a build. No two have names that any file system takes for one.

use std::collections::{BTreeMap, BTreeSet};

use engine_core::text::folded;

/// The folder of the images that are named by their hashes.
const SHARED_FOLDER: &str = "images";
/// The fewest digits that such a name has.
const HASH_DIGITS: usize = 16;

#[derive(Default)]
pub struct Names {
    /// Each asset's main file, by the path of its source.
    main: BTreeMap<String, String>,
    /// Those files and the folders that hold them, folded.
    taken: BTreeSet<String>,
}

/// The folders above a path, from the top down.
pub fn folders_above(path: &str) -> impl Iterator<Item = &str> {
    path.match_indices('/').map(|(at, _)| &path[..at])
}

/// `path` without its last extension, and that extension with its dot.
pub fn split_extension(path: &str) -> (&str, &str) {
    path.split_at(path.rfind('.').unwrap_or(path.len()))
}

/// `stem` and `ending`, and then the same with `~2`, `~3` and so on between them.
pub fn candidates<'a>(stem: &'a str, ending: &'a str) -> impl Iterator<Item = String> + 'a {
    let numbered = (2_usize..).map(move |number| format!("{stem}~{number}{ending}"));
    std::iter::once(format!("{stem}{ending}")).chain(numbered)
}

fn is_like_shared(folded_path: &str) -> bool {
    let Some((SHARED_FOLDER, name)) = folded_path.split_once('/') else { return false };
    let (stem, _) = split_extension(name);
    stem.len() >= HASH_DIGITS && stem.bytes().all(|letter| letter.is_ascii_hexdigit())
}

impl Names {
    /// `wanted` has the path of each source, with the path that its kind would give its main file.
    ///
    /// Of those that clash, one whose name is its source's keeps it. Otherwise the first by path does.
    pub fn settle(mut wanted: Vec<(String, String)>) -> Self {
        let mut names = Self::default();
        names.taken.extend(wanted.iter().flat_map(|(_, path)| folders_above(path)).map(folded));
        wanted.sort_by(|a, b| (a.0 != a.1, &a.0).cmp(&(b.0 != b.1, &b.0)));
        let mut clashing = Vec::new();
        for (source, path) in wanted {
            if names.is_taken(&path) {
                clashing.push((source, path));
            } else {
                names.give(source, path);
            }
        }
        for (source, path) in clashing {
            let (stem, ending) = split_extension(&path);
            let free = candidates(stem, ending).find(|path| !names.is_taken(path)).unwrap_or_default();
            names.give(source, free);
        }
        names
    }

    fn give(&mut self, source: String, path: String) {
        self.taken.insert(folded(&path));
        self.main.insert(source, path);
    }

    pub fn is_taken(&self, path: &str) -> bool {
        let path = folded(path);
        self.taken.contains(&path) || is_like_shared(&path)
    }

    pub fn main_of(&self, source: &str) -> Option<&str> {
        self.main.get(source).map(String::as_str)
    }
}
