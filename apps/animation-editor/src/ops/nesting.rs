//! Moving states between the machines of a layer. Each transition keeps both of its ends.

use authoring::tree::Names;
use authoring::{EditError, Transaction};
use engine_core::animation::components::{Machine, Place, State};
use engine_core::document::{Document, RecordId};
use engine_core::level::Hierarchy;
use glam::{Vec2, vec2};

use super::transitions::transitions_around;
use super::{Made, add_state, move_to_end, places_in};
use crate::rig;

/// The state that a machine starts in. It may lie in a machine inside that one.
pub fn entry_of(document: &Document, hierarchy: &Hierarchy, machine: RecordId) -> Option<RecordId> {
    let chosen = document.component::<Machine>(machine).unwrap_or_default().entry;
    if is_inside(hierarchy, chosen, machine) {
        return Some(chosen);
    }
    hierarchy.children(Some(machine)).find(|id| document.component::<State>(*id).is_some())
}

fn is_inside(hierarchy: &Hierarchy, id: RecordId, machine: RecordId) -> bool {
    hierarchy.lineage(id).skip(1).any(|above| above == machine)
}

/// Moves `states`, which are of one machine, into another. Returns a sentence for each thing that had to change too.
pub fn move_states(tx: &mut Transaction, states: &[RecordId], target: RecordId) -> Result<Vec<String>, EditError> {
    let hierarchy = Hierarchy::new(tx.document());
    let states = &hierarchy.in_tree_order(states.iter().copied());
    if hierarchy.lineage(target).any(|above| states.contains(&above)) {
        return Err("A machine cannot go into itself".into());
    }
    let Some(source) = states.first().and_then(|state| hierarchy.parent(*state)) else { return Ok(Vec::new()) };
    let machines = hierarchy.lineage(source).chain([target]);
    let entries: Vec<_> = machines.map(|machine| (machine, entry_of(tx.document(), &hierarchy, machine))).collect();
    let way_in = way_in(tx.document(), &hierarchy, source, states);
    let transitions = transitions_around(tx.document(), &hierarchy, source).into_iter();
    let exits = transitions.filter(|(_, transition)| states.contains(&transition.from)).map(|(id, _)| id);
    let moved: Vec<_> = states.iter().copied().chain(exits).collect();

    let mut notes = rename_clashes(tx, &hierarchy, states, target)?;
    place_below_others(tx, &hierarchy, states, target)?;
    move_to_end(tx, &moved, target)?;
    for (machine, entry) in entries {
        notes.extend(keep_entry(tx, machine, entry.unwrap_or(way_in))?);
    }
    Ok(notes)
}

/// Puts `states` in a new machine, which takes their place on the canvas.
pub fn group_states(tx: &mut Transaction, states: &[RecordId]) -> Made {
    let parent =
        states.first().and_then(|state| tx.document().record(*state)?.parent()).ok_or("Select states first")?;
    let places = places_in(tx.document(), states.iter().copied());
    let middle = places.iter().sum::<Vec2>() / places.len().max(1) as f32;
    let machine = add_state(tx, parent, "Machine", (middle / 10.0).round() * 10.0, None)?;
    tx.update(machine, |_: &mut Machine| ())?;
    move_states(tx, states, machine)?;
    Ok(machine)
}

/// The one of `states` that an empty machine should start in: their machine's entry, or one that is led to from outside.
fn way_in(document: &Document, hierarchy: &Hierarchy, machine: RecordId, states: &[RecordId]) -> RecordId {
    let transitions = transitions_around(document, hierarchy, machine).into_iter().map(|(_, it)| it);
    let entered = transitions.filter(|it| !states.contains(&it.from)).map(|it| it.to);
    let mut candidates = entry_of(document, hierarchy, machine).into_iter().chain(entered);
    candidates.find(|state| states.contains(state)).unwrap_or(states[0])
}

/// Has `machine` start in `wanted`, or in its first state if that has left it. Says so in the second case.
fn keep_entry(tx: &mut Transaction, machine: RecordId, wanted: RecordId) -> Result<Option<String>, EditError> {
    let hierarchy = Hierarchy::new(tx.document());
    let entry = entry_of(tx.document(), &hierarchy, machine);
    if entry == Some(wanted) {
        return Ok(None);
    }
    if is_inside(&hierarchy, wanted, machine) {
        tx.update(machine, |settings: &mut Machine| settings.entry = wanted)?;
        return Ok(None);
    }
    tx.update(machine, |settings: &mut Machine| settings.entry = entry.unwrap_or_default())?;
    let name = rig::name(tx.document(), machine);
    Ok(Some(match entry {
        Some(entry) => format!("{name} now starts in {}", rig::name(tx.document(), entry)),
        None => format!("{name} is now empty"),
    }))
}

/// A game knows a state by its name, so that changes only if the target has a state of the very same name.
fn rename_clashes(
    tx: &mut Transaction,
    hierarchy: &Hierarchy,
    states: &[RecordId],
    target: RecordId,
) -> Result<Vec<String>, EditError> {
    let taken: Vec<_> = hierarchy.children(Some(target)).map(|id| rig::name(tx.document(), id)).collect();
    let mut names = Names::default();
    let mut clashing = Vec::new();
    for &state in states {
        let name = rig::name(tx.document(), state);
        if taken.contains(&name) {
            clashing.push((state, name));
        } else {
            // No new name may be this one either.
            names.fresh(tx.document(), hierarchy, Some(target), &name);
        }
    }
    let mut notes = Vec::new();
    for (state, old) in clashing {
        let new = names.fresh(tx.document(), hierarchy, Some(target), &old);
        tx.change(state, |record| record.with_name(&new))?;
        notes.push(format!("{old} is now called {new}, as its name was taken"));
    }
    Ok(notes)
}

/// They keep their layout among themselves.
fn place_below_others(
    tx: &mut Transaction,
    hierarchy: &Hierarchy,
    states: &[RecordId],
    target: RecordId,
) -> Result<(), EditError> {
    let others = places_in(tx.document(), hierarchy.children(Some(target)));
    let lowest = others.iter().map(|at| at.y).reduce(f32::max);
    let corner = places_in(tx.document(), states.iter().copied()).into_iter().reduce(Vec2::min).unwrap_or_default();
    let offset = vec2(0.0, lowest.map_or(0.0, |y| y + 140.0)) - corner;
    for state in states {
        tx.update(*state, |place: &mut Place| place.at += offset)?;
    }
    Ok(())
}
