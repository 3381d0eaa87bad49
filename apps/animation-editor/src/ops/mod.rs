//! Edits of a graph, as functions over a transaction.

mod arrange;
mod clipboard;
mod clips;
mod nesting;
mod nodes;
mod timelines;
mod transitions;
mod wires;

use authoring::tree::{Names, Spot};
use authoring::{EditError, Transaction};
use engine_core::animation::components::*;
use engine_core::document::{Component, Document, Record, RecordId};
use engine_core::level::Hierarchy;
use glam::{Vec2, vec2};
use rustc_hash::{FxHashMap, FxHashSet};

pub use self::arrange::arrange;
pub use self::clipboard::{Destination, paste, to_text};
pub use self::clips::{NamedClip, add_clips, replace_clip, replace_motion};
pub use self::nesting::{entry_of, group_states, move_states};
pub use self::nodes::{NodeKind, add_modifier, add_node_of_kind, add_parameter};
pub use self::timelines::*;
pub use self::transitions::{Start, connect, holder_in, layer_of, set_start, set_target, transitions_around};
pub use self::wires::{Input, Port, inputs, set_input};

type Made = Result<RecordId, EditError>;

/// A record that can be opened on the canvas, by what is inside it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Holder {
    /// States and transitions.
    Machine,
    /// The nodes of a state.
    Tree,
    /// Samples.
    Blendspace,
    /// Choices.
    Picker,
}

impl Holder {
    pub fn of(document: &Document, id: RecordId) -> Option<Self> {
        let record = document.record(id)?;
        if record.has::<Machine>() || record.has::<Layer>() {
            Some(Self::Machine)
        } else if record.has::<State>() {
            Some(Self::Tree)
        } else {
            NodeKind::of(record)?.holder()
        }
    }
}

/// Adds `record` after the other children of `parent`, with a name that none of them has.
pub fn add(tx: &mut Transaction, parent: Option<RecordId>, record: Record) -> Made {
    let id = RecordId::random();
    let hierarchy = Hierarchy::new(tx.document());
    let key = Spot::Inside(parent).keys(tx, &hierarchy, 1)?.remove(0);
    let name = Names::default().fresh(tx.document(), &hierarchy, parent, record.name());
    tx.insert(id, record.with_name(&name).with_place(parent, &key));
    Ok(id)
}

/// A record that holds only `component`.
pub fn with<T: Component>(component: &T) -> Record {
    Record::default().with_component(component)
}

pub fn placed(record: Record, at: Vec2) -> Record {
    record.with_component(&Place { at: at.round() })
}

/// A state that plays `motion`, if there is one.
pub fn add_state(tx: &mut Transaction, machine: RecordId, name: &str, at: Vec2, motion: Option<Record>) -> Made {
    let state = add(tx, Some(machine), placed(with(&State::default()).with_name(name), at))?;
    if let Some(motion) = motion {
        add_node(tx, state, Vec2::ZERO, motion)?;
    }
    Ok(state)
}

/// The first node of a tree becomes its root.
pub fn add_node(tx: &mut Transaction, state: RecordId, at: Vec2, node: Record) -> Made {
    let id = add(tx, Some(state), placed(node, at))?;
    let is_bare =
        tx.document().component::<State>(state).is_some_and(|settings| tx.document().record(settings.motion).is_none());
    if is_bare {
        tx.update(state, |settings: &mut State| settings.motion = id)?;
    }
    Ok(id)
}

/// Makes records the last children of `parent`, in this order.
fn move_to_end(tx: &mut Transaction, ids: &[RecordId], parent: RecordId) -> Result<(), EditError> {
    let hierarchy = Hierarchy::new(tx.document());
    let keys = Spot::Inside(Some(parent)).keys(tx, &hierarchy, ids.len())?;
    for (id, key) in ids.iter().zip(keys) {
        tx.change(*id, |record| record.with_place(Some(parent), &key))?;
    }
    Ok(())
}

/// Where the states and nodes among `ids` are drawn.
fn places_in(document: &Document, ids: impl Iterator<Item = RecordId>) -> Vec<Vec2> {
    let is_drawn = |record: &&Record| record.has::<Place>() || record.has::<State>();
    let drawn = ids.filter_map(|id| document.record(id)).filter(is_drawn);
    drawn.map(|record| record.component::<Place>().unwrap_or_default().at).collect()
}

/// The first place, in columns from `start`, where a state or a node would cover no other child of `parent`.
pub fn free_place(document: &Document, parent: RecordId, start: Vec2) -> Vec2 {
    const ROWS: usize = 4;
    let taken = places_in(document, Hierarchy::new(document).children(Some(parent)));
    let is_free = |at: &Vec2| taken.iter().all(|other| (*other - *at).abs().cmpgt(vec2(165.0, 50.0)).any());
    let place = |step: usize| start + vec2((step / ROWS) as f32 * 280.0, (step % ROWS) as f32 * 110.0);
    // Each child can be in the way of two places at most.
    (0..=taken.len() * 2).map(place).find(is_free).unwrap_or(start)
}

/// Whether a record goes along with those in `gone`: it is one of them, or a transition that touches one.
pub fn goes_with(gone: &FxHashSet<RecordId>, id: RecordId, record: &Record) -> bool {
    gone.contains(&id)
        || record
            .component::<Transition>()
            .is_some_and(|transition| gone.contains(&transition.from) || gone.contains(&transition.to))
}

/// Deletes records with what is inside them and the transitions that touch them. A wire from a deleted node then
/// comes from the pose that the node started from.
///
/// What uses a deleted parameter goes on naming it. A condition on it then never holds, and each use is a problem to
/// mend. Dropping the condition would let its transition fire at once.
pub fn delete(tx: &mut Transaction, hierarchy: &Hierarchy, ids: &[RecordId]) -> Result<(), EditError> {
    let gone: FxHashSet<_> = hierarchy.with_descendants(ids).into_iter().collect();
    let document = tx.document();
    let unwired = gone.iter().filter(|id| document.component::<Parameter>(**id).is_none());
    let stand_ins: FxHashMap<_, _> = unwired.map(|id| (id.0, wires::bypass(document, &gone, *id).0)).collect();
    for (id, record) in tx.document().records().map(|(id, record)| (id, record.clone())).collect::<Vec<_>>() {
        if goes_with(&gone, id, &record) {
            tx.remove(id);
        } else {
            tx.insert(id, record.with_ids(&|id| stand_ins.get(&id).copied()));
        }
    }
    Ok(())
}

/// Makes all that uses the parameter `old` use `new`, and deletes `old`.
pub fn replace_parameter(tx: &mut Transaction, old: RecordId, new: RecordId) {
    tx.remove(old);
    for (id, record) in tx.document().records().map(|(id, record)| (id, record.clone())).collect::<Vec<_>>() {
        tx.insert(id, record.with_ids(&|id| (id == old.0).then_some(new.0)));
    }
}

/// Swaps a transition with the one tried before or after it, or anything else with its neighbour of the same sort.
pub fn reorder(tx: &mut Transaction, hierarchy: &Hierarchy, id: RecordId, is_earlier: bool) -> Result<(), EditError> {
    let group = |id: RecordId| {
        (
            tx.document().component::<Transition>(id).map(|it| it.from),
            tx.document().component::<Layer>(id).is_some(),
            tx.document().component::<Parameter>(id).is_some(),
            tx.document().record(id).and_then(NodeKind::of).is_some(),
        )
    };
    let (mut before, mut after) = hierarchy.siblings_around(id);
    let is_peer = |other: &RecordId| group(*other) == group(id);
    let spot = if is_earlier { before.find(is_peer).map(Spot::Before) } else { after.find(is_peer).map(Spot::After) };
    let Some(spot) = spot else { return Ok(()) };
    let key = spot.keys(tx, hierarchy, 1)?;
    tx.change(id, |record| record.with_place(record.parent(), &key[0]))
}
