//! Duplicating, and the clipboard. What is copied is a small document, so it pastes into any window or text editor.

use std::path::PathBuf;

use crate::{EditError, Transaction, order};
use engine_core::assets::{AssetId, Catalog};
use engine_core::document::{Document, Record, RecordId};
use engine_core::level::{Hierarchy, Transform};
use glam::Affine3A;
use rustc_hash::{FxHashMap, FxHashSet};

use super::Spot;
use super::names::Names;

/// Starts the comment that names the project, whose folder follows as a JSON string.
const ORIGIN: &str = "// Copied from the Quintet project ";

/// New ids for some records. References among them follow; references to anything else stay.
struct Renumbering {
    ids: FxHashMap<RecordId, RecordId>,
    /// The new ids, by the half of the old one that is part of the id of each entity that an instance supplies.
    instances: FxHashMap<u64, RecordId>,
}

impl Renumbering {
    fn of(ids: impl IntoIterator<Item = RecordId>) -> Self {
        let ids: FxHashMap<_, _> = ids.into_iter().map(|id| (id, RecordId::random())).collect();
        let instances = ids.iter().map(|(old, new)| (old.half(), *new)).collect();
        Self { ids, instances }
    }

    fn apply(&self, record: &Record) -> Record {
        let in_instance = |id: RecordId| self.instances.get(&id.halves().0).map(|instance| id.moved_to(*instance));
        record
            .with_ids(&|id| self.ids.get(&RecordId(id)).copied().or_else(|| in_instance(RecordId(id))).map(|new| new.0))
    }
}

/// `tops` and all below them, but for what the instances among those will supply again.
fn to_copy(document: &Document, hierarchy: &Hierarchy, tops: &[RecordId]) -> Vec<RecordId> {
    let all = hierarchy.with_descendants(tops);
    let among: FxHashSet<_> = all.iter().copied().collect();
    all.into_iter()
        .filter(|id| document.record(*id).and_then(Record::instance).is_none_or(|instance| !among.contains(&instance)))
        .collect()
}

/// Originals, each with its copy.
pub type Copies = Vec<(RecordId, RecordId)>;

/// Each copy goes right after its original. An entity that has been moved out of an instance among `tops` comes with the
/// copy of that, and is not listed.
pub fn duplicate(tx: &mut Transaction, hierarchy: &Hierarchy, tops: &[RecordId]) -> Result<Copies, EditError> {
    Ok(duplicate_times(tx, hierarchy, tops, 1)?.concat())
}

/// As [`duplicate`], with `times` copies of each.
pub fn duplicate_times(
    tx: &mut Transaction,
    hierarchy: &Hierarchy,
    tops: &[RecordId],
    times: usize,
) -> Result<Vec<Copies>, EditError> {
    let originals = to_copy(tx.document(), hierarchy, tops);
    let sets: Vec<_> = (0..times).map(|_| Renumbering::of(originals.iter().copied())).collect();
    for new in &sets {
        for (old, id) in &new.ids {
            let record = new.apply(tx.document().record(*old).ok_or("It no longer exists")?);
            tx.insert(*id, record);
        }
    }
    let tops: Vec<_> = tops.iter().filter(|id| sets.iter().all(|new| new.ids.contains_key(*id))).collect();
    let mut names = Names::default();
    for &old in &tops {
        let parent = hierarchy.parent(*old);
        for (new, key) in sets.iter().zip(Spot::After(*old).keys(tx, hierarchy, times)?) {
            let old_name = tx.document().record(*old).map_or("", Record::name);
            let name = names.fresh(tx.document(), hierarchy, parent, old_name);
            tx.change(new.ids[old], |record| record.with_name(&name).with_place(parent, &key))?;
        }
    }
    Ok(sets.iter().map(|new| tops.iter().map(|&old| (*old, new.ids[old])).collect()).collect())
}

/// `tops` and all below them, standing where they stand in the world.
pub fn to_text(document: &Document, hierarchy: &Hierarchy, catalog: &Catalog, tops: &[RecordId]) -> String {
    let mut copy = Document::new(document.format().clone());
    for id in to_copy(document, hierarchy, tops) {
        copy.replace(id, document.record(id).map(|record| record.with_instance(None)));
    }
    for (&id, key) in tops.iter().zip(order::sequence("V", tops.len())) {
        let Some(mut record) = copy.record(id).cloned() else { continue };
        if hierarchy.world_from_parent(id) != Affine3A::IDENTITY {
            record = record.updated(|own: &mut Transform| *own = own.fitted_to(&hierarchy.world_from_local(id)));
        }
        copy.replace(id, Some(record.with_place(None, &key).with_instance(None)));
    }
    let path = |id: AssetId| catalog.entry(id).map(|entry| &entry.path).or(document.asset_paths.get(&id)).cloned();
    copy.asset_paths = copy.used_assets().into_iter().filter_map(|id| Some((id, path(id)?))).collect();
    match catalog.root().to_str().filter(|root| !root.is_empty()) {
        Some(root) => format!("{ORIGIN}{}\n{}", serde_json::Value::from(root), copy.to_ron()),
        None => copy.to_ron(),
    }
}

/// The folder of the project that `text` says it was copied from. Any program could have written that.
pub fn project_of(text: &str) -> Option<PathBuf> {
    serde_json::from_str(text.trim_start().lines().next()?.strip_prefix(ORIGIN)?).ok()
}

/// Adds what was copied after the children of `parent`. An asset from another project is looked for at the same path here.
pub fn paste(
    tx: &mut Transaction,
    hierarchy: &Hierarchy,
    catalog: &Catalog,
    copied: &Document,
    parent: Option<RecordId>,
) -> Result<Vec<RecordId>, EditError> {
    let new = Renumbering::of(copied.ids());
    let mut names = Names::default();
    let same_path = |id: AssetId| {
        if catalog.entry(id).is_some() {
            return None;
        }
        catalog.at(copied.asset_paths.get(&id)?)
    };
    for (old, record) in copied.records() {
        tx.insert(new.ids[&old], new.apply(record).with_ids(&|id| same_path(AssetId(id)).map(|entry| entry.id.0)));
    }
    let is_in_instance = |id: &RecordId| {
        copied.record(*id).and_then(Record::parent).is_some_and(|parent| new.instances.contains_key(&parent.halves().0))
    };
    let tops: Vec<_> = Hierarchy::new(copied).children(None).filter(|id| !is_in_instance(id)).collect();
    for (old, key) in tops.iter().zip(Spot::Inside(parent).keys(tx, hierarchy, tops.len())?) {
        let name = names.fresh(tx.document(), hierarchy, parent, copied.record(*old).map_or("", Record::name));
        tx.change(new.ids[old], |record| record.with_name(&name).with_place(parent, &key))?;
    }
    Ok(tops.iter().map(|old| new.ids[old]).collect())
}
