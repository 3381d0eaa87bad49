//! Assets that are used in place of lost ids, because they lie at the paths that documents recorded for those.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use engine_core::assets::{AssetId, Entry, stand_in_warning};

use super::Index;
use super::matching::LastSeen;
use super::references::with_references;
use crate::paths::name_of;

/// The new bytes of documents, by path.
pub(in crate::project) type Rewrites = Vec<(String, Vec<u8>)>;

/// The ids that the document at `path` refers to and no asset has, each with the path that it recorded.
fn lost_ids<'a>(index: &'a Index, path: &str) -> impl Iterator<Item = (AssetId, &'a String)> + use<'a> {
    let mut lost = BTreeMap::new();
    if let Some(facts) = index.facts.get(path) {
        for asset in facts.uses.iter().filter(|asset| !index.catalog.has(asset.id)) {
            lost.extend(facts.last_paths.get(&asset.id).map(|recorded| (asset.id, recorded)));
        }
    }
    lost.into_iter()
}

/// Whether the lost asset is known to have held other bytes than the one that stands in for it.
fn is_known_to_differ(index: &Index, last_seen: &LastSeen, lost: AssetId, stand_in: &Entry) -> bool {
    last_seen.get(&lost).is_some_and(|(_, hash)| *hash != index.facts[&stand_in.path].hash)
}

/// Where the file of a stray handle is, if another branch gave it a handle of its own and moved it.
fn moved_twin<'a>(index: &'a Index, lost: AssetId, path: &str) -> Option<&'a String> {
    let stray = index.handles.get(path).filter(|handle| handle.id == lost)?;
    let is_twin = |other: &&String| name_of(other) == name_of(path) && index.facts[*other].hash == stray.hash;
    let mut twins = index.facts.keys().filter(is_twin).filter(|twin| index.catalog.at(twin).is_some());
    let only = twins.next()?;
    twins.next().is_none().then_some(only)
}

/// Enters the stand-ins in the catalog, with a warning for each document that relies on one.
pub(in crate::project) fn enter(index: &mut Index, last_seen: &LastSeen) {
    let mut candidates = BTreeMap::<AssetId, BTreeSet<String>>::new();
    let mut warnings = Vec::new();
    for document in index.facts.keys() {
        for (lost, path) in lost_ids(index, document) {
            let at_path = index.catalog.at(path).map(|entry| &entry.path);
            if let Some(path) = at_path.or_else(|| moved_twin(index, lost, path)) {
                candidates.entry(lost).or_default().insert(path.clone());
                warnings.push(stand_in_warning(&index.file(document), path));
            }
        }
    }
    // Unsaved work may be all that refers to a file whose handle a merge has just replaced.
    for (lost, (path, _)) in last_seen.iter().filter(|(id, _)| !index.catalog.has(**id)) {
        if index.catalog.at(path).is_some_and(|entry| !is_known_to_differ(index, last_seen, *lost, entry)) {
            candidates.entry(*lost).or_insert_with(|| BTreeSet::from([path.clone()]));
        }
    }
    index.problems.extend(warnings);
    for (lost, mut paths) in candidates {
        // Where documents disagree, nothing is guessed.
        if let Some(path) = paths.pop_first()
            && paths.is_empty()
        {
            Arc::make_mut(&mut index.catalog).add_stand_in(lost, path);
        }
    }
}

impl Index {
    /// Each lost id that the document at `path` refers to, with the asset that stands in for it.
    pub fn stand_ins_of(&self, path: &str) -> BTreeMap<AssetId, &Entry> {
        lost_ids(self, path).filter_map(|(lost, _)| Some((lost, self.catalog.entry(lost)?))).collect()
    }
}

/// The document at `path` with the ids of `stand_ins` in place of the lost ones. `None` if that changes nothing.
pub(in crate::project) fn with_ids_of(
    index: &Index,
    path: &str,
    stand_ins: &BTreeMap<AssetId, &Entry>,
) -> Option<Vec<u8>> {
    let ids = stand_ins.iter().map(|(lost, entry)| (*lost, entry.id)).collect();
    let paths = stand_ins.values().map(|entry| (entry.id, entry.path.clone())).collect();
    with_references(index, path, &ids, &paths)
}

/// Documents with the ids of their stand-ins in place of the lost ones, except where the two are known to differ.
pub(in crate::project) fn made_permanent(index: &Index, last_seen: &LastSeen) -> Rewrites {
    let mut rewrites = Rewrites::new();
    for document in index.facts.keys() {
        let mut stand_ins = index.stand_ins_of(document);
        stand_ins.retain(|lost, entry| {
            !is_known_to_differ(index, last_seen, *lost, entry) && index.choices.iter().all(|it| it.id != *lost)
        });
        rewrites.extend(with_ids_of(index, document, &stand_ins).map(|bytes| (document.clone(), bytes)));
    }
    rewrites
}

/// Documents whose recorded paths would mislead, put right. `moves` holds the old and new paths of moved assets.
pub(in crate::project) fn with_paths_mended(
    index: &Index,
    last_seen: &LastSeen,
    moves: &BTreeMap<String, String>,
) -> Rewrites {
    let mended = |lost: AssetId, recorded: &String| match index.catalog.at(recorded) {
        // Its stand-in may have moved.
        None => moves.get(recorded),
        // The lost asset may have moved on before it went, and left its path to an unrelated one.
        Some(entry) => {
            let (last, _) = last_seen.get(&lost)?;
            (last != recorded && is_known_to_differ(index, last_seen, lost, entry)).then_some(last)
        }
    };
    let mut rewrites = Rewrites::new();
    for document in index.facts.keys() {
        let paths: BTreeMap<_, _> =
            lost_ids(index, document).filter_map(|(lost, old)| Some((lost, mended(lost, old)?.clone()))).collect();
        let same_ids = paths.keys().map(|id| (*id, *id)).collect();
        rewrites.extend(with_references(index, document, &same_ids, &paths).map(|bytes| (document.clone(), bytes)));
    }
    rewrites
}
