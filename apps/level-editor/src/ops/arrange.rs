//! Changes to the tree. `tops` never holds an entity along with one above it.

use authoring::{EditError, Transaction, prefab};
use engine_core::document::{Component, Document, Record, RecordId};
use engine_core::level::{CutsOutside, Hierarchy, Prefab, Transform};
use glam::{Affine3A, Vec3};
use rustc_hash::FxHashSet;

use super::{Spot, create};

/// How many entities could not keep their shape or place in the world.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Distortion {
    pub sheared: usize,
    pub flattened: usize,
}

impl Distortion {
    pub fn warning(self) -> Option<&'static str> {
        match self {
            Self { flattened: 1.., .. } => {
                Some("The new parent has a scale of zero, so the place in the world could not be kept")
            }
            Self { sheared: 1.., .. } => Some(
                "Shear cannot be stored, so the shape changed a little. It comes from turning under an unevenly scaled parent",
            ),
            _ => None,
        }
    }

    /// Gives `id` the transform that puts it at `world_from_local` under a parent at `world_from_parent`.
    pub fn fit(
        &mut self,
        tx: &mut Transaction,
        id: RecordId,
        world_from_parent: Affine3A,
        world_from_local: Affine3A,
    ) -> Result<(), EditError> {
        let wanted = world_from_parent.inverse() * world_from_local;
        let old: Transform = tx.document().component(id).unwrap_or_default();
        let new = if wanted.is_finite() { old.fitted_to(&wanted) } else { old };
        self.flattened += usize::from(!wanted.is_finite());
        self.sheared += usize::from(!new.matches(&wanted));
        if new == old { Ok(()) } else { tx.update(id, |transform| *transform = new) }
    }
}

pub fn delete(tx: &mut Transaction, hierarchy: &Hierarchy, tops: &[RecordId]) {
    for id in prefab::with_dependants(tx.document(), hierarchy, tops) {
        tx.remove(id);
    }
}

/// An entity counts as lying below its instance even if it has been moved out, since it goes when that does.
pub fn would_cycle(document: &Document, hierarchy: &Hierarchy, tops: &[RecordId], spot: Spot) -> bool {
    let mut above = FxHashSet::default();
    let mut next = Vec::from_iter(spot.parent(hierarchy));
    while let Some(id) = next.pop() {
        if above.insert(id) {
            next.extend(hierarchy.parent(id));
            next.extend(document.record(id).and_then(Record::instance));
        }
    }
    tops.iter().any(|id| above.contains(id))
}

/// Reparents and reorders. Everything stays where it is in the world.
pub fn move_to(
    tx: &mut Transaction,
    hierarchy: &Hierarchy,
    tops: &[RecordId],
    spot: Spot,
) -> Result<Distortion, EditError> {
    if would_cycle(tx.document(), hierarchy, tops, spot) {
        return Err("An entity cannot go inside itself or its own child".into());
    }
    if let [only] = tops
        && spot.neighbours(hierarchy).contains(&Some(*only))
        && hierarchy.strays().all(|id| id != *only)
    {
        // It is there already.
        return Ok(Distortion::default());
    }
    let parent = spot.parent(hierarchy);
    let keys = spot.keys(tx, hierarchy, tops.len())?;
    let world_from_parent = parent.map_or(Affine3A::IDENTITY, |parent| hierarchy.world_from_local(parent));
    adopt(tx, hierarchy, tops.iter().copied().zip(keys), parent, world_from_parent)
}

fn adopt(
    tx: &mut Transaction,
    hierarchy: &Hierarchy,
    children: impl Iterator<Item = (RecordId, String)>,
    parent: Option<RecordId>,
    world_from_parent: Affine3A,
) -> Result<Distortion, EditError> {
    let mut distortion = Distortion::default();
    for (id, key) in children {
        tx.change(id, |record| record.with_place(parent, &key))?;
        if hierarchy.world_from_parent(id) != world_from_parent {
            distortion.fit(tx, id, world_from_parent, hierarchy.world_from_local(id))?;
        }
    }
    Ok(distortion)
}

/// Where in the tree a new parent of some entities goes.
#[derive(Clone, Copy, Debug)]
pub struct Seat {
    /// The one whose place it takes.
    pub member: RecordId,
    pub lets_cuts_out: bool,
}

/// Puts `tops` under a new entity at their middle. Without a `seat` it takes the place of the first.
pub fn group(
    tx: &mut Transaction,
    hierarchy: &Hierarchy,
    tops: &[RecordId],
    seat: Option<Seat>,
) -> Result<(RecordId, Distortion), EditError> {
    let first = *tops.first().ok_or("Nothing is selected")?;
    let seat = seat.unwrap_or(Seat { member: first, lets_cuts_out: false });
    let origins = tops.iter().map(|id| hierarchy.point_to_world(*id, Vec3::ZERO));
    let mean = origins.clone().sum::<Vec3>() / tops.len() as f32;
    // On a member, so that snapping the group keeps its members on the grid.
    let middle = origins.min_by(|a, b| a.distance(mean).total_cmp(&b.distance(mean))).unwrap_or(mean);
    let world_from_parent = hierarchy.world_from_parent(seat.member);
    let transform = Transform::at(world_from_parent.inverse().transform_point3(middle));
    let mut record = create::empty().with_name("Group").with_component(&transform);
    if seat.lets_cuts_out {
        record = record.with_component(&CutsOutside {});
    }
    let group = create::insert(tx, hierarchy, Spot::Before(seat.member), &[record])?[0];
    let children = tops.iter().copied().zip(authoring::order::sequence("V", tops.len()));
    Ok((group, adopt(tx, hierarchy, children, Some(group), world_from_parent * transform.parent_from_local())?))
}

/// Lifts the children of `groups` out beside them, and deletes each group that was nothing else. Returns the children.
pub fn ungroup(
    tx: &mut Transaction,
    hierarchy: &Hierarchy,
    groups: &[RecordId],
) -> Result<(Vec<RecordId>, Distortion), EditError> {
    if groups.iter().any(|id| tx.document().record(*id).is_some_and(Record::has::<Prefab>)) {
        return Err("An instance of a prefab is not a group. Unpack it first".into());
    }
    let mut freed = Vec::new();
    let mut emptied = Vec::new();
    let mut total = Distortion::default();
    for &group in groups.iter().filter(|id| hierarchy.has_children(**id)) {
        let children: Vec<_> = hierarchy.children(Some(group)).collect();
        let distortion = move_to(tx, hierarchy, &children, Spot::After(group))?;
        total.sheared += distortion.sheared;
        total.flattened += distortion.flattened;
        freed.extend(children);
        let document = tx.document();
        let mut names = document.record(group).into_iter().flat_map(|record| record.iter().map(|(name, _)| name));
        if names
            .all(|name| name == Transform::NAME || name == CutsOutside::NAME || !document.format().is_component(name))
        {
            emptied.push(group);
        }
    }
    for id in emptied {
        tx.remove(id);
    }
    Ok((freed, total))
}
