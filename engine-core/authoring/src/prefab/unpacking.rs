//! Makes the entities of an instance the level's own.

use std::sync::Arc;

use engine_core::document::{Component, RecordId};
use engine_core::level::{Override, Prefab, ResolvedLevel};
use rustc_hash::FxHashMap;

use crate::{EditError, OpenDocument, Transaction};

/// The ids that unpacked entities get.
#[derive(Default)]
struct NewIds {
    entities: FxHashMap<RecordId, RecordId>,
    /// Those of nested instances, by the half of the old id with which their overrides name their entities.
    instances: FxHashMap<u64, RecordId>,
}

impl NewIds {
    fn of(&self, id: RecordId) -> Option<RecordId> {
        self.entities.get(&id).copied().or_else(|| Some(id.moved_to(*self.instances.get(&id.halves().0)?)))
    }
}

/// The edit that unpacks `instances`. Instances nested in them stay instances.
pub fn unpack(
    document: &OpenDocument,
    instances: &[RecordId],
) -> impl FnOnce(&mut Transaction) -> Result<(), EditError> + use<> {
    let prefabs: Option<Vec<(RecordId, Arc<ResolvedLevel>)>> =
        instances.iter().map(|id| Some((*id, document.instances().prefab_of(*id)?.clone()))).collect();
    move |tx| {
        let prefabs = prefabs.ok_or("Only an instance that is the level's own, and has loaded, can be unpacked")?;
        let mut new_ids = NewIds::default();
        for (instance, prefab) in &prefabs {
            copy_entities(tx, *instance, prefab, &mut new_ids);
            renumber_nested(tx, *instance, prefab, &mut new_ids)?;
            tx.change(*instance, |record| record.with(Prefab::NAME, None))?;
        }
        if !prefabs.is_empty() {
            tx.replace_ids(&|id| Some(new_ids.of(RecordId(id))?.0));
        }
        Ok(())
    }
}

/// Copies the prefab's own entities as the instance has them.
fn copy_entities(tx: &mut Transaction, instance: RecordId, prefab: &ResolvedLevel, new_ids: &mut NewIds) {
    for (source, _) in prefab.document.records().filter(|(_, record)| record.instance().is_none()) {
        let old = source.within(instance);
        let Some(record) = tx.document().record(old).map(|record| record.with_instance(None)) else { continue };
        let new = RecordId::random();
        new_ids.entities.insert(old, new);
        if record.has::<Prefab>() {
            new_ids.instances.insert(old.half(), new);
        }
        tx.insert(new, record);
    }
}

/// What lies in a nested instance stays supplied, now by the copy of that.
fn renumber_nested(
    tx: &mut Transaction,
    instance: RecordId,
    prefab: &ResolvedLevel,
    new_ids: &mut NewIds,
) -> Result<(), EditError> {
    for (source, record) in prefab.document.records() {
        let Some((nested, inner)) = prefab.instances.origin(source) else { continue };
        let Some(&copy) = new_ids.entities.get(&nested.within(instance)) else { continue };
        new_ids.entities.insert(source.within(instance), source.moved_to(copy));
        // One that went with a parent outside the nested instance needs a removal of its own from now on.
        let parent_is_outside = record.parent().is_none_or(|parent| parent.halves().0 != nested.half());
        if parent_is_outside && tx.document().record(source.within(instance)).is_none() {
            let removal = Override::removal(inner, record.name());
            tx.update(copy, |it: &mut Prefab| crate::edit::overrides::record_removal(&mut it.overrides, removal))?;
        }
    }
    Ok(())
}
