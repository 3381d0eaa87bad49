//! Works out which files without a handle are lost assets, and which of several files with one id is the original.

use std::collections::{BTreeMap, BTreeSet};

use engine_core::assets::{AssetId, AssetKind, HandleFile};

use super::{Choice, Index};
use crate::paths::name_of;

/// An id whose file is gone.
pub struct Lost {
    pub handle: HandleFile,
    pub path: String,
    /// What it is known to have held.
    hashes: Vec<String>,
    /// If not, it was deleted with its handle, and a name alone proves nothing.
    pub left_its_handle: bool,
}

#[derive(Default)]
pub struct Findings {
    /// A lost asset, and where it is now.
    pub found: Vec<(Lost, String)>,
    pub new: Vec<String>,
    /// An original's path, and a copy's.
    pub copies: Vec<(String, String)>,
    pub choices: Vec<Choice>,
}

/// Each asset's path and hash at the last repair.
pub type LastSeen = BTreeMap<AssetId, (String, String)>;

/// From handles left behind, then from the cache, then from the paths that documents remember.
fn lost_assets(index: &Index, last_seen: &LastSeen) -> Vec<Lost> {
    let left_behind = index
        .handles
        .iter()
        .filter(|(path, _)| !index.files.contains_key(*path))
        .map(|(path, handle)| (handle.clone(), path.clone()));
    let named = index.facts.values().flat_map(|facts| &facts.last_paths);
    let remembered = last_seen.iter().map(|(id, (path, _))| (id, path)).chain(named);
    let remembered = remembered.filter(|(id, _)| !index.catalog.has(**id));
    let remembered = remembered
        .filter_map(|(id, path)| Some((HandleFile::new(*id, path.clone(), AssetKind::of(path)?), path.clone())));
    let mut ids = BTreeSet::new();
    let lost =
        left_behind.chain(remembered).filter(|(handle, _)| !index.catalog.has(handle.id) && ids.insert(handle.id));
    let with_hashes = |(handle, path): (HandleFile, String)| {
        let hashes = last_seen
            .get(&handle.id)
            .map(|(_, hash)| hash)
            .into_iter()
            .chain([&handle.hash])
            .filter(|hash| !hash.is_empty());
        Lost { hashes: hashes.cloned().collect(), left_its_handle: index.handles.contains_key(&path), handle, path }
    };
    lost.map(with_hashes).collect()
}

/// How many of their last names two paths share.
pub fn shared_tail(a: &str, b: &str) -> usize {
    a.rsplit('/').zip(b.rsplit('/')).take_while(|(a, b)| a == b).count()
}

/// What a file has in common with a lost asset, from the weakest reason to the strongest.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Evidence {
    Name,
    /// With how many of their last names the paths share.
    Content(usize),
    Place,
}

fn evidence(lost: &Lost, path: &str, hash: &String) -> Option<Evidence> {
    if lost.path == path {
        return Some(Evidence::Place);
    }
    if AssetKind::of(path) != AssetKind::of(&lost.path) {
        return None;
    }
    let tail = shared_tail(&lost.path, path);
    if lost.hashes.contains(hash) {
        return Some(Evidence::Content(tail));
    }
    (tail > 0 && lost.left_its_handle).then_some(Evidence::Name)
}

/// A lost asset's number, and the path of a file that it may be.
type Pairs<'a> = BTreeSet<(usize, &'a String)>;

/// `bare` are the files that have no handle.
fn pairs_by_evidence<'a>(
    index: &Index,
    lost: &BTreeMap<usize, Lost>,
    bare: &BTreeSet<&'a String>,
) -> BTreeMap<Evidence, Pairs<'a>> {
    let mut by_clue: BTreeMap<&str, Vec<&'a String>> = BTreeMap::new();
    for &path in bare {
        for clue in [name_of(path), &index.facts[path].hash] {
            by_clue.entry(clue).or_default().push(path);
        }
    }
    let mut pairs: BTreeMap<Evidence, Pairs> = BTreeMap::new();
    for (number, asset) in lost {
        let clues = asset.hashes.iter().map(String::as_str).chain([name_of(&asset.path)]);
        for &path in clues.filter_map(|clue| by_clue.get(clue)).flatten() {
            if let Some(evidence) = evidence(asset, path, &index.facts[path].hash) {
                pairs.entry(evidence).or_default().insert((*number, path));
            }
        }
    }
    pairs
}

pub fn examine(index: &Index, last_seen: &LastSeen) -> Findings {
    let is_unreadable =
        |path: &str| index.problems.iter().any(|it| it.path == engine_core::assets::handle_path(&index.file(path)));
    let mut bare: BTreeSet<&String> =
        index.facts.keys().filter(|path| !index.handles.contains_key(*path) && !is_unreadable(path)).collect();
    let mut findings = Findings::default();
    let mut lost = BTreeMap::new();
    if !bare.is_empty() {
        lost.extend(lost_assets(index, last_seen).into_iter().enumerate());
    }
    for pairs in pairs_by_evidence(index, &lost, &bare).into_values().rev() {
        let mut candidates = BTreeMap::<usize, Vec<&String>>::new();
        let mut claims = BTreeMap::<&String, usize>::new();
        for (number, path) in
            pairs.into_iter().filter(|(number, path)| lost.contains_key(number) && bare.contains(path))
        {
            candidates.entry(number).or_default().push(path);
            *claims.entry(path).or_default() += 1;
        }
        for (asset, paths) in candidates.into_iter().filter_map(|(number, paths)| Some((lost.remove(&number)?, paths)))
        {
            for path in &paths {
                bare.remove(path);
            }
            match paths[..] {
                [only] if claims[only] == 1 => findings.found.push((asset, only.clone())),
                _ => findings.choices.push(Choice {
                    id: asset.handle.id,
                    old_path: asset.path,
                    candidates: paths.into_iter().cloned().collect(),
                }),
            }
        }
    }
    findings.new = bare.into_iter().cloned().collect();
    find_copies(index, last_seen, &mut findings);
    findings
}

fn find_copies(index: &Index, last_seen: &LastSeen, findings: &mut Findings) {
    let mut holders: BTreeMap<AssetId, Vec<&String>> = BTreeMap::new();
    for (path, handle) in index.handles.iter().filter(|(path, _)| index.facts.contains_key(*path)) {
        holders.entry(handle.id).or_default().push(path);
    }
    for (id, paths) in holders.into_iter().filter(|(_, paths)| paths.len() > 1) {
        let at_home: Vec<_> = paths.iter().filter(|path| index.handles[**path].path == ***path).collect();
        let seen = || paths.iter().find(|path| last_seen.get(&id).is_some_and(|(seen, _)| seen == **path));
        // Both are at home when git brings back a file that was moved. Documents know which they mean.
        let is_named =
            |path: &str| index.facts.values().any(|facts| facts.last_paths.get(&id).is_some_and(|last| last == path));
        let named: Vec<_> = at_home.iter().copied().filter(|path| is_named(path)).collect();
        let original = match (&at_home[..], &named[..]) {
            ([only], _) | (_, [only]) => Some(*only),
            _ => seen(),
        };
        match original {
            Some(original) => findings.copies.extend(
                paths.iter().filter(|path| *path != original).map(|copy| ((*original).clone(), (*copy).clone())),
            ),
            None => findings.choices.push(Choice {
                id,
                old_path: index.handles[paths[0]].path.clone(),
                candidates: paths.into_iter().cloned().collect(),
            }),
        }
    }
}
