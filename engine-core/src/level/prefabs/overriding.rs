//! Applies an instance's overrides to the records that its prefab supplies.

use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::document::{Document, Format, Override, Record, RecordId};

/// What one instance supplies, by id.
pub(super) type Records = FxHashMap<RecordId, Record>;

/// An override that has given an entity another parent.
struct Move<'a> {
    change: &'a Override,
    parent_in_prefab: Option<RecordId>,
}

type Moves<'a> = BTreeMap<RecordId, Move<'a>>;

/// `record` with an override applied. `None` if it has no place for that field.
fn overridden(format: &Format, record: &Record, change: &Override) -> Option<Record> {
    if change.field.is_empty() {
        return None;
    }
    // A field that its component no longer has would only be kept as unknown text.
    if let Some((holder, _)) = change.field.rsplit_once('.')
        && let Some((Some(_known), _)) = format.field(record, holder)
        && format.field(record, &change.field).is_none()
    {
        return None;
    }
    format.with_field(record, &change.field, &change.value)
}

/// Returns the overrides that found no place.
pub(super) fn apply(
    format: &Format,
    instance: RecordId,
    overrides: &[Override],
    records: &mut Records,
) -> Vec<Override> {
    let mut orphans = Vec::new();
    let mut removed = Vec::new();
    let mut moves = Moves::new();
    for change in overrides {
        let Some((id, record)) = change.target(instance).and_then(|id| Some((id, records.get_mut(&id)?))) else {
            orphans.push(change.clone());
            continue;
        };
        if change.is_removal() {
            removed.push(id);
        } else if let Some(new) = overridden(format, record, change) {
            if change.is_move() {
                moves.entry(id).or_insert(Move { change, parent_in_prefab: record.parent() });
            }
            *record = new;
        } else {
            orphans.push(change.clone());
        }
    }
    if !removed.is_empty() || !moves.is_empty() {
        orphans.extend(restructure(instance, &removed, moves, records));
    }
    orphans
}

/// Takes the `removed` entities out, and takes back each move that cannot hold. Returns those moves.
fn restructure(instance: RecordId, removed: &[RecordId], mut moves: Moves, records: &mut Records) -> Vec<Override> {
    let mut orphans = Vec::new();
    // An entity that goes back to its parent in the prefab may break another move in turn.
    loop {
        let gone = with_dependants(removed, &moves, records.iter().map(|(id, record)| (*id, record)));
        let broken: Vec<_> = moves.extract_if(.., |id, _| !has_place(*id, instance, &gone, records)).collect();
        if broken.is_empty() {
            records.retain(|id, _| !gone.contains(id));
            return orphans;
        }
        for (id, Move { change, parent_in_prefab }) in broken {
            records.entry(id).and_modify(|record| *record = record.with_place(parent_in_prefab, record.order()));
            orphans.push(change.clone());
        }
    }
}

/// The `tops`, with what lies below them in `document` and what they supply.
pub(super) fn with_all_below(tops: &[RecordId], document: &Document) -> FxHashSet<RecordId> {
    with_dependants(tops, &Moves::new(), document.records())
}

/// The `removed` entities, with what the prefab has below them and what they supply themselves.
fn with_dependants<'a>(
    removed: &[RecordId],
    moves: &Moves,
    records: impl Iterator<Item = (RecordId, &'a Record)>,
) -> FxHashSet<RecordId> {
    let mut gone = FxHashSet::default();
    if removed.is_empty() {
        return gone;
    }
    let mut dependants = FxHashMap::<_, Vec<_>>::default();
    for (id, record) in records {
        let parent = record.parent().filter(|_| !moves.contains_key(&id));
        for holder in parent.into_iter().chain(record.instance()) {
            dependants.entry(holder).or_default().push(id);
        }
    }
    let mut next = removed.to_vec();
    while let Some(id) = next.pop() {
        gone.insert(id);
        next.extend(dependants.remove(&id).unwrap_or_default());
    }
    gone
}

/// Whether a moved entity's parent is there, and is not below it. One outside the instance is the hierarchy's concern.
fn has_place(id: RecordId, instance: RecordId, gone: &FxHashSet<RecordId>, records: &Records) -> bool {
    let parent_of = |id: &RecordId| records.get(id)?.parent();
    let Some(parent) = parent_of(&id).filter(|parent| parent.halves().0 == instance.half()) else { return true };
    let mut lineage = std::iter::successors(Some(parent), parent_of).take(records.len());
    records.contains_key(&parent) && !gone.contains(&parent) && lineage.all(|above| above != id)
}
