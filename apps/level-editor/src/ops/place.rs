//! Putting entities in line, in a row, or in each other's place.

use authoring::{EditError, Transaction};
use engine_core::Bounds;
use engine_core::document::{Component, Record, RecordId};
use engine_core::level::{Animator, Blockout, Hierarchy, Mesh, Prefab, Transform};
use glam::{Affine3A, Vec3};
use rustc_hash::FxHashMap;

use super::arrange::Distortion;
use super::copy;

pub fn shift(tx: &mut Transaction, hierarchy: &Hierarchy, id: RecordId, by: Vec3) -> Result<(), EditError> {
    let own = hierarchy.world_from_parent(id).inverse().transform_vector3(by);
    tx.update(id, |it: &mut Transform| *it = it.moved_to(it.position + own))
}

/// `share` is 0 for their least sides, 0.5 for their middles and 1 for their greatest.
pub fn align(
    tx: &mut Transaction,
    hierarchy: &Hierarchy,
    all: &[(RecordId, Bounds)],
    axis: usize,
    share: f32,
) -> Result<(), EditError> {
    let (side, whole) = (|it: &Bounds| it.min.lerp(it.max, share)[axis], all.iter().map(|(_, it)| *it).collect());
    all.iter().try_for_each(|(id, own)| shift(tx, hierarchy, *id, Vec3::AXES[axis] * (side(&whole) - side(own))))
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
    let gap = (last.max[axis] - first.min[axis] - all.iter().map(|(_, it)| it.size()[axis]).sum::<f32>())
        / (all.len() - 1) as f32;
    all.iter()
        .try_fold(first.min[axis], |start, (id, own)| {
            shift(tx, hierarchy, *id, Vec3::AXES[axis] * (start - own.min[axis]))
                .map(|()| start + own.size()[axis] + gap)
        })
        .map(drop)
}

/// Each pair is an original and its copy. Adds a copy of each copy that is as far on again, and returns those.
pub fn repeat(
    tx: &mut Transaction,
    hierarchy: &Hierarchy,
    pairs: &[(RecordId, RecordId)],
) -> Result<Vec<RecordId>, EditError> {
    let new = copy::duplicate(tx, hierarchy, &pairs.iter().map(|(_, copy)| *copy).collect::<Vec<_>>())?;
    for (id, (original, copy)) in new.iter().zip(pairs) {
        let [from, to]: [Affine3A; 2] = [original, copy].map(|id| hierarchy.world_from_local(*id));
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
    // What the level has hung inside an instance would lose its parent, so it moves up to the instance.
    let (hierarchy, instances) =
        (Hierarchy::new(tx.document()), ids.iter().map(|id| (id.half(), *id)).collect::<FxHashMap<_, _>>());
    let hung = |(id, record): (RecordId, &Record)| {
        Some((id, *instances.get(&record.parent()?.halves().0).filter(|_| record.instance().is_none())?))
    };
    for (id, instance) in tx.document().records().filter_map(hung).collect::<Vec<_>>() {
        tx.change(id, |it| it.with_place(Some(instance), it.order()))?;
        Distortion::default().fit(tx, id, hierarchy.world_from_local(instance), hierarchy.world_from_local(id))?;
    }
    ids.iter().try_for_each(|id| {
        tx.change(*id, |old| {
            let shown = [Mesh::NAME, Prefab::NAME, Blockout::NAME, Animator::NAME]
                .iter()
                .fold(old.clone(), |record, name| record.with(name, like.get(name).cloned()));
            let number = old_name(old)
                .and_then(|name| old.name().strip_prefix(&name))
                .filter(|rest| rest.trim().chars().all(|it| it.is_ascii_digit()));
            number.map_or(shown.clone(), |number| shown.with_name(&format!("{}{number}", like.name())))
        })
    })
}
