//! Making transitions and moving their ends. One may join any two states of a layer, and lies beside its start.

use authoring::{EditError, Transaction};
use engine_core::animation::components::Transition;
use engine_core::document::{Document, RecordId};
use engine_core::level::Hierarchy;

use super::{Made, add, move_to_end, with};

/// What a transition leaves.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Start {
    /// Any state of this machine.
    AnyState(RecordId),
    State(RecordId),
}

impl Start {
    /// `machine` holds the transition's record.
    pub fn of(transition: &Transition, machine: RecordId) -> Self {
        transition.from.some().map_or(Self::AnyState(machine), Self::State)
    }

    /// The machine that holds its transitions, and their `from`.
    fn stored(self, document: &Document) -> Result<(RecordId, RecordId), EditError> {
        match self {
            Self::AnyState(machine) => Ok((machine, RecordId::default())),
            Self::State(state) => {
                let machine = document.record(state).and_then(|record| record.parent());
                Ok((machine.ok_or("That state is gone")?, state))
            }
        }
    }
}

/// Adds a transition. It waits for the state's end, since with no condition it would fire at once.
pub fn connect(tx: &mut Transaction, start: Start, to: RecordId) -> Made {
    let (machine, from) = start.stored(tx.document())?;
    add(tx, Some(machine), with(&Transition { from, to, exit_time: Some(1.0), ..Transition::default() }))
}

/// Makes a transition leave something else. It is tried last there, so that it shadows nothing.
pub fn set_start(tx: &mut Transaction, id: RecordId, start: Start) -> Result<(), EditError> {
    let (machine, from) = start.stored(tx.document())?;
    let record = tx.document().record(id).ok_or("That transition is gone")?;
    let old_from = record.component::<Transition>().unwrap_or_default().from;
    if record.parent() == Some(machine) && old_from == from {
        return Ok(());
    }
    tx.update(id, |transition: &mut Transition| transition.from = from)?;
    move_to_end(tx, &[id], machine)
}

pub fn set_target(tx: &mut Transaction, id: RecordId, to: RecordId) -> Result<(), EditError> {
    tx.update(id, |transition: &mut Transition| transition.to = to)
}

pub fn layer_of(hierarchy: &Hierarchy, id: RecordId) -> RecordId {
    hierarchy.lineage(id).last().unwrap_or(id)
}

/// The state of `machine` that is `id` or holds it.
pub fn holder_in(hierarchy: &Hierarchy, machine: RecordId, id: RecordId) -> Option<RecordId> {
    hierarchy.lineage(id).find(|above| hierarchy.parent(*above) == Some(machine))
}

/// Every transition of the layer that `id` is in. Those of one start are in the order in which they are tried.
pub fn transitions_around(document: &Document, hierarchy: &Hierarchy, id: RecordId) -> Vec<(RecordId, Transition)> {
    let all = hierarchy.with_descendants(&[layer_of(hierarchy, id)]);
    all.into_iter().filter_map(|id| Some((id, document.component(id)?))).collect()
}
