//! Which files use which, in a project or outside one. Files go by their real paths, so a link hides nothing.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use engine_core::assets::{self, AssetKind, Catalog, Load, Sources};
use engine_core::font::{FontData, bmfont};
use engine_core::model::{Model, link};
use rayon::prelude::*;

use super::{Index, Scanner, folder_of, real_path};
use crate::kinds;

/// What has been looked at so far. Looking writes nothing.
#[derive(Default)]
pub struct Usage {
    roots: BTreeSet<PathBuf>,
    uses: BTreeMap<PathBuf, BTreeSet<PathBuf>>,
}

impl Usage {
    /// Of all the assets in one project.
    pub fn of(index: &Index) -> Self {
        let mut usage = Self::default();
        usage.learn_index(index);
        usage
    }

    /// Reads the project that `file` lies in, or else the file alone.
    pub fn learn(&mut self, file: &Path) {
        self.learn_projects_of(file);
        self.uses.entry(real_path(file)).or_insert_with(|| real_paths(files_named_by(file)));
    }

    /// Reads whatever might use `file`: its project, or else the files in its folder and in the one above.
    pub fn learn_around(&mut self, file: &Path) {
        if self.learn_projects_of(file) {
            return;
        }
        let can_be_used = AssetKind::of(file) == Some(AssetKind::Texture) || link::is_buffer_or_library(file);
        if !can_be_used {
            return;
        }
        let real = real_path(file);
        let entries = real.ancestors().skip(1).take(2).flat_map(std::fs::read_dir).flatten().flatten();
        for neighbour in entries.map(|entry| entry.path()) {
            self.uses.entry(real_path(&neighbour)).or_insert_with(|| real_paths(files_named_by(&neighbour)));
        }
    }

    /// A link may lie in one project and lead to another. Returns whether there is any.
    fn learn_projects_of(&mut self, file: &Path) -> bool {
        let roots = [super::resolved(file), real_path(file)].map(|path| assets::find_root(path.parent()?));
        for root in roots.iter().flatten() {
            if !self.roots.contains(root) {
                self.learn_index(&Scanner::new(root).survey());
            }
        }
        roots.iter().any(Option::is_some)
    }

    fn learn_index(&mut self, index: &Index) {
        self.roots.insert(index.root().to_owned());
        let of_asset = |path: &String| (real_path(&index.file(path)), real_paths(files_used_by(index, path)));
        let all: Vec<_> = index.facts.par_iter().map(|(path, _)| of_asset(path)).collect();
        for (user, used) in all {
            self.uses.entry(user).or_default().extend(used);
        }
    }

    /// Whether `file` is an asset of a project that has been read.
    pub fn is_asset(&self, file: &Path) -> bool {
        let real = real_path(file);
        self.uses.contains_key(&real) && self.roots.iter().any(|root| super::resolved(file).starts_with(root))
    }

    /// The files that use `file` directly.
    pub fn users_of(&self, file: &Path) -> Vec<&Path> {
        let real = real_path(file);
        self.uses.iter().filter(|(_, used)| used.contains(&real)).map(|(user, _)| user.as_path()).collect()
    }

    /// Whether `file` is one of `sources`, or is used by them at any depth.
    pub fn is_needed_by(&self, file: &Path, sources: &[PathBuf]) -> bool {
        let mut next: Vec<_> = sources.iter().map(|source| real_path(source)).collect();
        let mut reached: BTreeSet<_> = next.iter().cloned().collect();
        while let Some(user) = next.pop() {
            for used in self.uses.get(&user).into_iter().flatten() {
                if reached.insert(used.clone()) {
                    next.push(used.clone());
                }
            }
        }
        reached.contains(&real_path(file))
    }
}

fn real_paths(files: Vec<PathBuf>) -> BTreeSet<PathBuf> {
    files.iter().map(|file| real_path(file)).collect()
}

/// What the asset at `path` uses directly, whether it has a handle yet or not.
fn files_used_by(index: &Index, path: &str) -> Vec<PathBuf> {
    let Some(facts) = index.facts.get(path) else { return Vec::new() };
    let links = index.handles.get(path).into_iter().flat_map(|handle| handle.links.values());
    let mut ids: Vec<_> = facts.uses.iter().map(|asset| asset.id).chain(facts.mentions.iter().copied()).collect();
    let mut files = Vec::new();
    for link in links {
        match link.parse() {
            Ok(id) => ids.push(id),
            Err(_) => files.push(index.file(link)),
        }
    }
    for id in ids {
        let last_seen = || facts.last_paths.get(&id).map(|path| index.file(path));
        files.extend(index.catalog.file(id).or_else(last_seen));
    }
    let folder = index.file(folder_of(path));
    files.extend(facts.uris.iter().filter_map(|uri| link::resolve(&folder, uri)));
    if let Some(kind) = AssetKind::of(path) {
        files.extend((kinds::of(kind).unindexed_files)(&index.file(path), &index.catalog));
    }
    files
}

/// What a model or a font names by path.
fn files_named_by(file: &Path) -> Vec<PathBuf> {
    match AssetKind::of(file) {
        Some(AssetKind::Model) => {
            let model = Model::load(file, &Sources::default());
            model.map(|model| model.files.into_values().collect()).unwrap_or_default()
        }
        Some(kind) => (kinds::of(kind).unindexed_files)(file, &Catalog::default()),
        None if bmfont::claims(file) => pages_of_bmfont(file),
        None => Vec::new(),
    }
}

/// The pages that a BMFont file names and that are there.
pub fn pages_of_bmfont(file: &Path) -> Vec<PathBuf> {
    let Ok((data, _)) = FontData::read(file) else { return Vec::new() };
    data.font.pages.iter().filter_map(|page| page.find(file, &Catalog::default())).collect()
}
