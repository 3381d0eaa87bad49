//! Which overrides can be taken back only together.

use engine_core::document::RecordId;
use engine_core::level::{Override, Prefab};
use rustc_hash::FxHashSet;

use crate::{EditError, OpenDocument};

/// `chosen`, and for each move among them the order and transform that `all` give its entity under the new parent.
pub fn with_companions(all: &[Override], chosen: &[Override]) -> Vec<Override> {
    let moved: FxHashSet<_> = chosen.iter().filter(|own| own.is_move()).map(|own| &own.entity).collect();
    let goes_along = |own: &&Override| own.is_placing() && moved.contains(&own.entity) && !chosen.contains(own);
    chosen.iter().chain(all.iter().filter(goes_along)).cloned().collect()
}

/// Refuses if reverting `overrides` would put an entity back under one that is removed, or that now lies below it.
pub fn check_revert(document: &OpenDocument, instance: RecordId, overrides: &[Override]) -> Result<(), EditError> {
    let all = document.component::<Prefab>(instance).unwrap_or_default().overrides.0;
    let removals: Vec<_> = all.iter().filter(|own| own.is_removal() && !overrides.contains(own)).collect();
    let moves = overrides.iter().filter(|own| own.is_move());
    let going_back: FxHashSet<_> = moves.filter_map(|own| own.target(instance)).collect();
    let parent_afterwards = |id: &RecordId| match document.record(*id) {
        Some(record) if !going_back.contains(id) => record.parent(),
        _ => document.instances().pristine(*id)?.parent(),
    };
    for id in &going_back {
        let Some(name) = document.record(*id).map(|record| record.name()) else { continue };
        let mut seen = FxHashSet::default();
        let lineage = std::iter::successors(parent_afterwards(id), parent_afterwards);
        for above in lineage.take_while(|above| seen.insert(*above)) {
            if above == *id {
                let cause = format!("The prefab has \"{name}\" under what now lies below it. Revert that move first");
                return Err(EditError(cause));
            }
            if let Some(removal) = removals.iter().find(|own| own.target(instance) == Some(above)) {
                let cause = format!("The prefab has \"{name}\" under \"{}\". Revert that removal first", removal.name);
                return Err(EditError(cause));
            }
        }
    }
    Ok(())
}
