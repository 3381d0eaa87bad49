//! Laying out a machine's states.

use authoring::{EditError, Transaction};
use engine_core::animation::components::{Machine, Place, State, Transition};
use engine_core::document::{Document, RecordId};
use engine_core::level::Hierarchy;
use glam::vec2;

use super::nesting::entry_of;
use super::transitions::{holder_in, transitions_around};

/// Groups a machine's states by their distance from the entry, each group in the order that its states are reached.
fn columns_of(document: &Document, hierarchy: &Hierarchy, machine: RecordId) -> Vec<Vec<RecordId>> {
    let children = hierarchy.children(Some(machine));
    let mut left: Vec<_> = children.filter(|id| document.component::<State>(*id).is_some()).collect();
    // A nested machine stands for the states in it, and a state outside counts as any state does.
    let here = |id| holder_in(hierarchy, machine, id).unwrap_or_default();
    let mut transitions = Vec::new();
    for (id, transition) in transitions_around(document, hierarchy, machine) {
        let from = transition.from.some().or(hierarchy.parent(id)).unwrap_or_default();
        transitions.push(Transition { from: here(from), to: here(transition.to), ..transition });
    }
    let entry = entry_of(document, hierarchy, machine).map(here);
    left.sort_by_key(|id| Some(*id) != entry);
    let mut columns: Vec<Vec<RecordId>> = Vec::new();
    let mut depth = 0;
    let from_any_state = transitions.iter().filter(|it| it.from.some().is_none()).map(|it| it.to);
    let mut next: Vec<_> = left.first().copied().into_iter().chain(from_any_state).collect();
    while !left.is_empty() {
        let mut column = Vec::new();
        for id in &next {
            if let Some(index) = left.iter().position(|state| state == id) {
                column.push(left.remove(index));
            }
        }
        if column.is_empty() {
            // Nothing leads to the states that are left, so start again from one of them.
            next = vec![left[0]];
            depth = 0;
            continue;
        }
        next =
            column.iter().flat_map(|from| transitions.iter().filter(|it| it.from == *from).map(|it| it.to)).collect();
        columns.resize(columns.len().max(depth + 1), Vec::new());
        columns[depth].extend(column);
        depth += 1;
    }
    columns
}

/// Lays out a machine's states in columns, from the entry onwards.
pub fn arrange(tx: &mut Transaction, hierarchy: &Hierarchy, machine: RecordId) -> Result<(), EditError> {
    let columns = columns_of(tx.document(), hierarchy, machine);
    for (across, column) in columns.iter().enumerate() {
        // Every other column is shifted up, so that a transition back past one does not run through it.
        let place = |down: usize| vec2(across as f32 * 320.0, down as f32 * 120.0 + (across % 2) as f32 * -80.0);
        for (down, id) in column.iter().enumerate() {
            tx.update(*id, |state: &mut Place| state.at = place(down))?;
        }
    }
    let plain = Machine::default();
    tx.update(machine, |settings: &mut Machine| {
        settings.entry_at = plain.entry_at;
        settings.any_at = plain.any_at;
        settings.outside_at = vec2(columns.len() as f32 * 320.0, -200.0);
    })
}
