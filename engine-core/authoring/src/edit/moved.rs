//! Finds the entities that overrides have moved out from under their instances.

use std::collections::BTreeSet;

use engine_core::document::{Document, Record, RecordId};
use engine_core::level::{Hierarchy, Prefab};
use rustc_hash::FxHashSet;

/// The entities that instances among `ids` supply, but that are not among them.
pub(crate) fn supplied_elsewhere(
    document: &Document,
    hierarchy: &Hierarchy,
    ids: &FxHashSet<RecordId>,
) -> Vec<RecordId> {
    let instances = ids.iter().filter(|id| document.record(**id).is_some_and(Record::has::<Prefab>));
    let owners: BTreeSet<_> = instances.map(|id| document.suppliers(*id).last().unwrap_or(*id)).collect();
    let mut roots = Vec::new();
    for owner in owners {
        let overrides = document.component::<Prefab>(owner).unwrap_or_default().overrides.0;
        roots.extend(overrides.iter().filter(|own| own.is_move()).filter_map(|own| own.target(owner)));
        // The prefab itself may have moved the entities of an instance that is nested in it.
        if !ids.contains(&owner) {
            roots.push(owner);
        }
    }
    let mut found = hierarchy.with_descendants(&roots);
    found.retain(|id| !ids.contains(id) && document.suppliers(*id).any(|supplier| ids.contains(&supplier)));
    found
}

/// All that goes when `tops` are deleted: what lies below them, and what the instances there supply elsewhere.
pub fn with_dependants(document: &Document, hierarchy: &Hierarchy, tops: &[RecordId]) -> FxHashSet<RecordId> {
    let mut all = FxHashSet::default();
    let mut next = tops.to_vec();
    while !next.is_empty() {
        all.extend(hierarchy.with_descendants(&next));
        next = supplied_elsewhere(document, hierarchy, &all);
    }
    all
}
