//! Duplicating, and the clipboard. What is copied is a small document, so it pastes into any window or text editor.

use std::path::PathBuf;

use crate::{EditError, Transaction, order};
use engine_core::assets::{AssetId, Catalog};
use engine_core::document::{Document, Record, RecordId};
use engine_core::level::{Hierarchy, Instances, Transform};
use glam::Affine3A;
use rustc_hash::{FxHashMap, FxHashSet};

use super::Spot;
use super::names::Names;
use crate::edit::moved::with_dependants;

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

    fn id_for(&self, old: RecordId) -> Option<RecordId> {
        let in_instance = || Some(old.moved_to(*self.instances.get(&old.halves().0)?));
        self.ids.get(&old).copied().or_else(in_instance)
    }

    fn apply(&self, record: &Record) -> Record {
        record.with_ids(&|id| Some(self.id_for(RecordId(id))?.0))
    }
}

/// What is copied of a document: all that deleting the same tops would take, but for what the instances among that will
/// supply again.
struct Originals<'a> {
    document: &'a Document,
    instances: &'a Instances,
    ids: FxHashSet<RecordId>,
}

impl<'a> Originals<'a> {
    fn of(document: &'a Document, instances: &'a Instances, hierarchy: &Hierarchy, tops: &[RecordId]) -> Self {
        let all = with_dependants(document, hierarchy, tops);
        let is_supplied_again = |id: RecordId| document.suppliers(id).any(|supplier| all.contains(&supplier));
        let ids = all.iter().copied().filter(|id| !is_supplied_again(*id)).collect();
        Self { document, instances, ids }
    }

    /// The copied instance that supplies `id`, and the id that this would have if that instance were the level's own.
    fn holder_of(&self, id: RecordId) -> Option<(RecordId, RecordId)> {
        let holder = self.document.suppliers(id).find(|supplier| self.ids.contains(supplier))?;
        Some((holder, self.instances.id_in_nested(id, holder).unwrap_or(id)))
    }

    /// The record of `id` as the level's own. The copy of a nested instance is that too, so references into it change.
    fn record(&self, id: RecordId) -> Option<Record> {
        let record = self.document.record(id)?.with_instance(None);
        Some(record.with_ids(&|other| Some(self.holder_of(RecordId(other))?.1.0)))
    }

    fn records(&self) -> Vec<(RecordId, Record)> {
        self.ids.iter().filter_map(|id| Some((*id, self.record(*id)?))).collect()
    }
}

/// Originals, each with its copy.
pub type Copies = Vec<(RecordId, RecordId)>;

/// Each copy goes right after its original.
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
    let originals = Originals::of(tx.document(), tx.instances, hierarchy, tops);
    let records = originals.records();
    let own_tops: Vec<_> = tops.iter().copied().filter(|id| originals.ids.contains(id)).collect();
    let moved_out: Vec<_> =
        tops.iter().filter_map(|id| Some((*id, originals.holder_of(*id)?, originals.record(*id)?))).collect();
    let sets: Vec<_> = (0..times).map(|_| Renumbering::of(records.iter().map(|(id, _)| *id))).collect();
    let mut all_copies = Vec::new();
    for new in &sets {
        for (old, record) in &records {
            tx.insert(new.ids[old], new.apply(record));
        }
        let mut copies: Copies = own_tops.iter().map(|old| (*old, new.ids[old])).collect();
        for (old, (holder, id_as_own), record) in &moved_out {
            let copy = id_as_own.moved_to(new.ids[holder]);
            tx.insert(copy, new.apply(record).with_instance(Some(new.ids[holder])));
            copies.push((*old, copy));
        }
        all_copies.push(copies);
    }
    let mut names = Names::default();
    for old in &own_tops {
        let parent = hierarchy.parent(*old);
        for (new, key) in sets.iter().zip(Spot::After(*old).keys(tx, hierarchy, times)?) {
            let old_name = tx.document().record(*old).map_or("", Record::name);
            let name = names.fresh(tx.document(), hierarchy, parent, old_name);
            tx.change(new.ids[old], |record| record.with_name(&name).with_place(parent, &key))?;
        }
    }
    Ok(all_copies)
}

/// `tops` and all below them, standing where they stand in the world.
pub fn to_text(
    document: &Document,
    instances: &Instances,
    hierarchy: &Hierarchy,
    catalog: &Catalog,
    tops: &[RecordId],
) -> String {
    let mut copy = Document::new(document.format().clone());
    for (id, record) in Originals::of(document, instances, hierarchy, tops).records() {
        copy.replace(id, Some(record));
    }
    for (&id, key) in tops.iter().zip(order::sequence("V", tops.len())) {
        let Some(mut record) = copy.record(id).cloned() else { continue };
        if hierarchy.world_from_parent(id) != Affine3A::IDENTITY {
            record = record.updated(|own: &mut Transform| *own = own.fitted_to(&hierarchy.world_from_local(id)));
        }
        copy.replace(id, Some(record.with_place(None, &key)));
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
