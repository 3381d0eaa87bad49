//! Putting entities in line, in a row, or in each other's place.

use authoring::{EditError, Transaction};
use engine_core::Bounds;
use engine_core::document::{Component, Record, RecordId};
use engine_core::level::{Animator, Blockout, Brush, Decal, Hierarchy, Mesh, Patch, Prefab, Transform};
use glam::{Affine3A, Vec3};
use rustc_hash::FxHashMap;

use super::arrange::Distortion;
use super::copy;

pub fn shift(tx: &mut Transaction, hierarchy: &Hierarchy, id: RecordId, by: Vec3) -> Result<(), EditError> {
    let own = hierarchy.world_from_parent(id).inverse().transform_vector3(by);
    tx.update(id, |transform: &mut Transform| *transform = transform.moved_to(transform.position + own))
}

/// `share` is 0 for their least sides, 0.5 for their middles and 1 for their greatest.
pub fn align(
    tx: &mut Transaction,
    hierarchy: &Hierarchy,
    all: &[(RecordId, Bounds)],
    axis: usize,
    share: f32,
) -> Result<(), EditError> {
    let side = |bounds: &Bounds| bounds.min.lerp(bounds.max, share)[axis];
    let whole: Bounds = all.iter().map(|(_, bounds)| *bounds).collect();
    for (id, own) in all {
        shift(tx, hierarchy, *id, Vec3::AXES[axis] * (side(&whole) - side(own)))?;
    }
    Ok(())
}

/// Makes the gaps between them equal. The first and the last stay.
pub fn distribute(
    tx: &mut Transaction,
    hierarchy: &Hierarchy,
    all: &[(RecordId, Bounds)],
    axis: usize,
) -> Result<(), EditError> {
    let mut all = all.to_vec();
    all.sort_by(|a, b| a.1.center()[axis].total_cmp(&b.1.center()[axis]));
    let [(_, first), _, .., (_, last)] = all[..] else { return Err("Select at least three entities".into()) };
    let filled: f32 = all.iter().map(|(_, bounds)| bounds.size()[axis]).sum();
    let gap = (last.max[axis] - first.min[axis] - filled) / (all.len() - 1) as f32;
    let mut start = first.min[axis];
    for (id, own) in &all {
        shift(tx, hierarchy, *id, Vec3::AXES[axis] * (start - own.min[axis]))?;
        start = start + own.size()[axis] + gap;
    }
    Ok(())
}

/// Each pair is an original and its copy. Adds a copy of each copy that is as far on again, and returns those.
pub fn repeat(
    tx: &mut Transaction,
    hierarchy: &Hierarchy,
    pairs: &[(RecordId, RecordId)],
) -> Result<copy::Copies, EditError> {
    let originals: FxHashMap<_, _> = pairs.iter().map(|(original, copy)| (*copy, *original)).collect();
    let new = copy::duplicate(tx, hierarchy, &pairs.iter().map(|(_, copy)| *copy).collect::<Vec<_>>())?;
    for (copy, id) in &new {
        let [from, to]: [Affine3A; 2] = [originals[copy], *copy].map(|id| hierarchy.world_from_local(id));
        Distortion::default().fit(tx, *id, hierarchy.world_from_parent(*copy), to * from.inverse() * to)?;
    }
    Ok(new)
}

/// Gives entities what `like` shows, in place of what they show. One that was named after its asset is renamed.
pub fn replace(
    tx: &mut Transaction,
    ids: &[RecordId],
    like: &Record,
    old_name: impl Fn(&Record) -> Option<String>,
) -> Result<(), EditError> {
    lift_out_of_instances(tx, ids)?;
    for id in ids {
        tx.change(*id, |old| {
            let mut new = old.clone();
            for name in
                [Mesh::NAME, Prefab::NAME, Blockout::NAME, Brush::NAME, Patch::NAME, Decal::NAME, Animator::NAME]
            {
                new = new.with(name, like.get(name).cloned());
            }
            match old_name(old).and_then(|name| old.name().strip_prefix(&name)) {
                Some(number) if number.trim().chars().all(|letter| letter.is_ascii_digit()) => {
                    new.with_name(&format!("{}{number}", like.name()))
                }
                _ => new,
            }
        })?;
    }
    Ok(())
}

/// What the level has hung inside one of these instances would lose its parent, so it moves up to the instance.
fn lift_out_of_instances(tx: &mut Transaction, ids: &[RecordId]) -> Result<(), EditError> {
    let hierarchy = Hierarchy::new(tx.document());
    let instances: FxHashMap<_, _> = ids.iter().map(|id| (id.half(), *id)).collect();
    let others = tx.document().records().filter(|(id, _)| !instances.contains_key(&id.halves().0));
    let hung: Vec<_> =
        others.filter_map(|(id, record)| Some((id, *instances.get(&record.parent()?.halves().0)?))).collect();
    for (id, instance) in hung {
        tx.change(id, |record| record.with_place(Some(instance), record.order()))?;
        Distortion::default().fit(tx, id, hierarchy.world_from_local(instance), hierarchy.world_from_local(id))?;
    }
    Ok(())
}
