//! Rows and rings of copies.

use authoring::{EditError, Transaction};
use engine_core::document::RecordId;
use engine_core::level::Hierarchy;
use glam::Affine3A;

use super::arrange::Distortion;
use super::copy;

/// Of the entities that one array adds.
pub const MAX_ENTITIES: usize = 100_000;

/// Adds a copy of `tops` for each of `motions`, which are in the world's space. Returns the new tops.
pub fn add_copies(
    tx: &mut Transaction,
    hierarchy: &Hierarchy,
    tops: &[RecordId],
    motions: &[Affine3A],
) -> Result<(Vec<RecordId>, Distortion), EditError> {
    let count = hierarchy.with_descendants(tops).len() * motions.len();
    if count > MAX_ENTITIES {
        let [asked, most] = [count, MAX_ENTITIES].map(|count| engine_core::text::counted(count, "entity"));
        return Err(EditError(format!("That array would add {asked}, and one can add at most {most}")));
    }
    let sets = copy::duplicate_times(tx, hierarchy, tops, motions.len())?;
    let mut distortion = Distortion::default();
    for (copies, motion) in sets.iter().zip(motions) {
        for (original, copy) in copies {
            let wanted = *motion * hierarchy.world_from_local(*original);
            distortion.fit(tx, *copy, hierarchy.world_from_parent(*original), wanted)?;
        }
    }
    Ok((sets.into_iter().flatten().map(|(_, copy)| copy).collect(), distortion))
}
