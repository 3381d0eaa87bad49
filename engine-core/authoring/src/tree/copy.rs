//! Duplicating, and the clipboard. What is copied is a small document, so it pastes into any window or text editor.

use crate::{EditError, Transaction, order};
use engine_core::assets::{AssetId, Catalog};
use engine_core::document::{Document, Record, RecordId};
use engine_core::level::{Hierarchy, Transform};
use glam::Affine3A;
use rustc_hash::FxHashMap;

use super::Spot;
use super::names::Names;

/// New ids for some records. References among them follow; references to anything else stay.
struct Renumbering(FxHashMap<RecordId, RecordId>);

impl Renumbering {
    fn of(ids: impl IntoIterator<Item = RecordId>) -> Self {
        Self(ids.into_iter().map(|id| (id, RecordId::random())).collect())
    }

    fn apply(&self, record: &Record) -> Record {
        record.with_ids(&|id| self.0.get(&RecordId(id)).map(|new| new.0))
    }
}

/// Each copy goes right after its original. Returns the copies of `tops`.
pub fn duplicate(tx: &mut Transaction, hierarchy: &Hierarchy, tops: &[RecordId]) -> Result<Vec<RecordId>, EditError> {
    let (new, mut names) = (Renumbering::of(hierarchy.with_descendants(tops)), Names::default());
    for (old, id) in &new.0 {
        let record = new.apply(tx.document().record(*old).ok_or("It no longer exists")?);
        tx.insert(*id, record);
    }
    for old in tops {
        let (key, parent) = (Spot::After(*old).keys(tx, hierarchy, 1)?.remove(0), hierarchy.parent(*old));
        let name = names.fresh(tx.document(), hierarchy, parent, tx.document().record(*old).map_or("", Record::name));
        tx.change(new.0[old], |record| record.with_name(&name).with_place(parent, &key))?;
    }
    Ok(tops.iter().map(|old| new.0[old]).collect())
}

/// `tops` and all below them, standing where they stand in the world.
pub fn to_text(document: &Document, hierarchy: &Hierarchy, catalog: &Catalog, tops: &[RecordId]) -> String {
    let mut copy = Document::new(document.format().clone());
    for id in hierarchy.with_descendants(tops) {
        copy.replace(id, document.record(id).cloned());
    }
    for (&id, key) in tops.iter().zip(order::sequence("V", tops.len())) {
        let lifted = document.record(id).map(|record| match hierarchy.world_from_parent(id) == Affine3A::IDENTITY {
            true => record.clone(),
            false => record.updated(|own: &mut Transform| *own = own.fitted_to(&hierarchy.world_from_local(id))),
        });
        copy.replace(id, lifted.map(|record| record.with_place(None, &key)));
    }
    let path = |id: AssetId| catalog.entry(id).map(|entry| &entry.path).or(document.asset_paths.get(&id)).cloned();
    copy.asset_paths = copy.used_assets().into_iter().filter_map(|id| Some((id, path(id)?))).collect();
    copy.to_ron()
}

/// Adds what was copied after the children of `parent`. An asset from another project is looked for at the same path here.
pub fn paste(
    tx: &mut Transaction,
    hierarchy: &Hierarchy,
    catalog: &Catalog,
    copied: &Document,
    parent: Option<RecordId>,
) -> Result<Vec<RecordId>, EditError> {
    let (new, mut names) = (Renumbering::of(copied.ids()), Names::default());
    let same_path = |id: AssetId| catalog.at(copied.asset_paths.get(&id).filter(|_| catalog.entry(id).is_none())?);
    for (old, record) in copied.records() {
        tx.insert(new.0[&old], new.apply(record).with_ids(&|id| same_path(AssetId(id)).map(|entry| entry.id.0)));
    }
    let tops: Vec<_> = Hierarchy::new(copied).children(None).collect();
    for (old, key) in tops.iter().zip(Spot::Inside(parent).keys(tx, hierarchy, tops.len())?) {
        let name = names.fresh(tx.document(), hierarchy, parent, copied.record(*old).map_or("", Record::name));
        tx.change(new.0[old], |record| record.with_name(&name).with_place(parent, &key))?;
    }
    Ok(tops.iter().map(|old| new.0[old]).collect())
}
