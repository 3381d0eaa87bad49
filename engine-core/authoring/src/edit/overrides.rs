//! Editing prefab instances.
//!
//! An open level holds the entities that its prefabs supply like any others, so every tool works on them. At the end of
//! a transaction, what was done to them is turned into overrides on their instances.

use engine_core::assets::AssetId;
use engine_core::document::{Component, Document, Format, Record, RecordId};
use engine_core::level::{Instances, Override, Overrides, Prefab, Transform};

use rustc_hash::FxHashSet;

use crate::{EditError, Transaction};

/// Takes back what `tx` did to supplied entities, and writes it as overrides on their instances.
///
/// `containers` are the levels that may not be placed.
pub(crate) fn absorb(tx: &mut Transaction, containers: &FxHashSet<AssetId>) -> Result<(), EditError> {
    absorb_stand_ins(tx)?;
    let instances = tx.instances;
    let supplied = tx.originals.extract_if(|_, old| old.as_ref().is_some_and(|old| old.instance().is_some()));
    let edits: Vec<_> =
        supplied.filter_map(|(id, old)| Some((id, tx.document.replace(id, old.clone()), old?))).collect();
    for (id, old) in tx.originals.iter() {
        let Some(record) = tx.document.record(*id) else { continue };
        let level = |record: &Record| record.component::<Prefab>().map(|it| it.level.id);
        if level(record).is_some_and(|new| containers.contains(&new) && old.as_ref().and_then(level) != Some(new)) {
            return Err("That would make a cycle: this level would contain itself".into());
        }
        if record.instance().is_some() {
            // A copy of a supplied entity is the level's own.
            tx.document.replace(*id, Some(record.with_instance(None)));
        }
    }
    let format = tx.document.format().clone();
    let removed: FxHashSet<_> = edits.iter().filter(|(_, new, _)| new.is_none()).map(|(id, ..)| *id).collect();
    for (id, new, old) in edits {
        let still_placed =
            |(instance, _): &(RecordId, RecordId)| tx.document.record(*instance).is_some_and(Record::has::<Prefab>);
        let Some((instance, source)) = instances.origin(id).filter(still_placed) else { continue };
        let Some(pristine) = instances.pristine(id) else { continue };
        match new {
            None if goes_with_another(&pristine, &old, &removed) => {}
            None => tx.update(instance, |prefab: &mut Prefab| {
                record_removal(&mut prefab.overrides, Override::removal(source, pristine.name()));
            })?,
            Some(new) if new.get(Prefab::NAME) != old.get(Prefab::NAME) => {
                return Err(
                    "Which prefabs a prefab holds is changed in the prefab. Open it, or unpack this instance".into()
                );
            }
            Some(new) => tx.update(instance, |prefab: &mut Prefab| {
                record_overrides(&mut prefab.overrides.0, &format, source, [&pristine, &old, &new]);
                prefab.overrides.sort();
            })?,
        }
    }
    Ok(())
}

/// A new instance supplies nothing until the transaction ends. So that a copy of a moved-out entity can be placed meanwhile,
/// a record stands in for it. This takes those out again, and keeps where they were put.
fn absorb_stand_ins(tx: &mut Transaction) -> Result<(), EditError> {
    let instance_of = |id: &RecordId| tx.document.record(*id)?.instance().filter(|it| it.half() == id.halves().0);
    let stand_ins: Vec<_> = tx.originals.extract_if(|id, old| old.is_none() && instance_of(id).is_some()).collect();
    for (id, _) in stand_ins {
        let Some(record) = tx.document.replace(id, None) else { continue };
        let Some(instance) = record.instance() else { continue };
        let value = tx.document.format().field_ron(&record, Transform::NAME);
        tx.update(instance, |prefab: &mut Prefab| {
            let moved = prefab.overrides.0.iter().find(|own| own.is_move() && own.target(instance) == Some(id));
            let placed = moved.map(|own| Override { field: Transform::NAME.into(), value, ..own.clone() });
            prefab.overrides.set(placed);
        })?;
    }
    Ok(())
}

/// Whether an entity needs no removal of its own, as the one that the prefab has it under is removed too.
fn goes_with_another(pristine: &Record, old: &Record, removed: &FxHashSet<RecordId>) -> bool {
    old.parent() == pristine.parent() && old.parent().is_some_and(|parent| removed.contains(&parent))
}

/// The entity's other overrides stay, for when it comes back. A move does not, as its new parent may be gone by then.
pub(crate) fn record_removal(overrides: &mut Overrides, removal: Override) {
    if overrides.0.iter().any(|own| own.entity == removal.entity && own.is_move()) {
        overrides.0.retain(|own| own.entity != removal.entity || !own.is_placing());
    }
    overrides.set([removal]);
}

fn record_overrides(
    overrides: &mut Vec<Override>,
    format: &Format,
    source: RecordId,
    [pristine, old, new]: [&Record; 3],
) {
    let entity = source.to_string();
    for field in format.differing_fields(old, new) {
        let changed = Override { field, ..Override::default() };
        let field = overrides
            .iter()
            .find(|own| own.entity == entity && changed.lies_in(&own.field))
            .unwrap_or(&changed)
            .field
            .clone();
        overrides.retain(|own| own.entity != entity || !own.lies_in(&field));
        let value = format.field_ron(new, &field);
        if value != format.field_ron(pristine, &field) {
            overrides.push(Override { entity: entity.clone(), name: pristine.name().to_owned(), field, value });
        }
    }
}

/// The instance that holds `id` or is it, and its overrides: all of them for itself, or those of the one entity.
pub fn overrides_of(document: &Document, instances: &Instances, id: RecordId) -> Option<(RecordId, Vec<Override>)> {
    let Some((instance, source)) = instances.origin(id) else {
        return Some((id, document.component::<Prefab>(id)?.overrides.0));
    };
    let source = source.to_string();
    let mut overrides = document.component::<Prefab>(instance)?.overrides.0;
    overrides.retain(|own| own.entity == source);
    Some((instance, overrides))
}

pub fn revert(tx: &mut Transaction, instance: RecordId, overrides: &[Override]) -> Result<(), EditError> {
    tx.update(instance, |prefab: &mut Prefab| prefab.overrides.0.retain(|it| !overrides.contains(it)))
}
