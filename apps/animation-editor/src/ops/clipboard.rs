//! Copying and pasting states, nodes, samples, choices and modifiers.

use std::cell::RefCell;
use std::mem::discriminant;

use authoring::tree::copy;
use authoring::{EditError, Transaction};
use engine_core::animation::components::*;
use engine_core::assets::Catalog;
use engine_core::document::{Component, Document, Record, RecordId};
use engine_core::level::Hierarchy;
use glam::{Vec2, vec2};
use rustc_hash::{FxHashMap, FxHashSet};

use super::clips::free_sample_place;
use super::nodes::NodeKind;
use super::transitions::layer_of;
use super::wires::{Port, inputs, set_input};
use super::{Holder, Made, add, places_in};

/// How far a copy lies from its original, where no pointer says otherwise.
const STAGGER: Vec2 = vec2(40.0, 60.0);

/// Where pasted records go.
#[derive(Clone, Copy)]
pub struct Destination {
    /// What they go into. With none, they are layers, or modifiers of the whole character.
    pub parent: Option<RecordId>,
    /// Where their middle goes, in the canvas's units. With none, they go beside where they were.
    pub at: Option<Vec2>,
}

/// The clipboard text for `selected`, with the transitions between its states and the parameters that it uses.
pub fn to_text(document: &Document, hierarchy: &Hierarchy, catalog: &Catalog, selected: &[RecordId]) -> String {
    let things: Vec<_> =
        selected.iter().copied().filter(|id| document.component::<Transition>(*id).is_none()).collect();
    let all: FxHashSet<_> = hierarchy.with_descendants(&things).into_iter().collect();
    let between = document.all::<Transition>().filter(|(_, it)| all.contains(&it.from) && all.contains(&it.to));
    let tops = hierarchy.tops(things.into_iter().chain(between.map(|(id, _)| id)));
    let used = RefCell::new(tops.clone());
    let note = |id| {
        if document.component::<Parameter>(RecordId(id)).is_some() {
            used.borrow_mut().push(RecordId(id));
        }
        None
    };
    for id in hierarchy.with_descendants(&tops) {
        if let Some(record) = document.record(id) {
            _ = record.with_ids(&note);
        }
    }
    copy::to_text(document, &Default::default(), hierarchy, catalog, &hierarchy.tops(used.into_inner()))
}

/// Returns what was made, apart from transitions.
///
/// Parameters are matched by name and kind, and added where there is none. What does not belong is left out.
pub fn paste(
    tx: &mut Transaction,
    catalog: &Catalog,
    mut copied: Document,
    destination: Destination,
) -> Result<Vec<RecordId>, EditError> {
    let Destination { parent, at } = destination;
    let holder = parent.and_then(|parent| Holder::of(tx.document(), parent));
    let inside = Hierarchy::new(&copied);
    let tops: Vec<_> = inside.children(None).filter_map(|id| Some((id, copied.record(id)?.clone()))).collect();
    let mut parameters = FxHashMap::default();
    for (id, record) in tops {
        if record.has::<Parameter>() {
            parameters.insert(id.0, find_or_add_parameter(tx, &record)?.0);
        }
        match adapted(&record, holder) {
            Some(record) => _ = copied.replace(id, Some(record)),
            None => {
                for left_out in inside.with_descendants(&[id]) {
                    copied.replace(left_out, None);
                }
            }
        }
    }
    if copied.is_empty() {
        return Err("Nothing on the clipboard belongs here".into());
    }
    for id in copied.ids().collect::<Vec<_>>() {
        copied.replace(id, copied.record(id).map(|record| record.with_ids(&|id| parameters.get(&id).copied())));
    }
    let mut made = copy::paste(tx, &Hierarchy::new(tx.document()), catalog, &copied, parent)?;
    cut_loose_ends(tx, &made)?;
    made.retain(|id| tx.document().record(*id).is_some_and(|record| !record.has::<Transition>()));
    match parent.zip(holder) {
        Some((space, Holder::Blendspace)) => place_samples(tx, space, &made, at)?,
        Some((machine, Holder::Machine)) => place(tx, machine, &made, at)?,
        Some((state, Holder::Tree)) => {
            place(tx, state, &made, at)?;
            give_root(tx, state, &made)?;
        }
        _ => {}
    }
    Ok(made)
}

/// `record` as a child of `holder`, if it can be one. A clip can be a node, a sample or a choice.
fn adapted(record: &Record, holder: Option<Holder>) -> Option<Record> {
    let kind = NodeKind::of(record);
    let clip = record.component::<Clip>().map(|clip| super::with(&clip));
    match holder {
        None if record.has::<Layer>() => Some(record.clone()),
        None if kind?.is_modifier() => {
            let name = if record.name().is_empty() { kind?.label() } else { record.name() };
            Some(record.with(Place::NAME, None).with_name(name))
        }
        None => None,
        Some(Holder::Machine) if record.has::<State>() || record.has::<Transition>() => Some(record.clone()),
        Some(Holder::Machine) => None,
        Some(Holder::Blendspace) if record.has::<Sample>() => Some(record.clone()),
        Some(Holder::Blendspace) => Some(clip?.with_component(&Sample::default())),
        Some(Holder::Picker) if record.has::<PickerClip>() => Some(record.clone()),
        Some(Holder::Picker) => Some(clip?.with_component(&PickerClip::default())),
        Some(Holder::Tree) if record.has::<Place>() && kind.is_some() => Some(record.clone()),
        Some(Holder::Tree) if kind?.is_modifier() => Some(record.with_component(&Place::default())),
        Some(Holder::Tree) => Some(clip?.with_component(&Place::default())),
    }
}

/// Drops the wires and transitions of `made` that lead to what was not copied, unless that is at hand here too.
fn cut_loose_ends(tx: &mut Transaction, made: &[RecordId]) -> Result<(), EditError> {
    let hierarchy = Hierarchy::new(tx.document());
    for id in hierarchy.with_descendants(made) {
        let Some(record) = tx.document().record(id).cloned() else { continue };
        if let Some(transition) = record.component::<Transition>() {
            if layer_of(&hierarchy, transition.to) != layer_of(&hierarchy, id) {
                tx.remove(id);
            }
        } else if NodeKind::of(&record).is_some() {
            for (input, source) in inputs(&record) {
                let is_at_hand = record.parent().is_some() && hierarchy.parent(source) == record.parent();
                if input.port == Port::Pose && source.some().is_some() && !is_at_hand {
                    set_input(tx, id, input, RecordId::default())?;
                }
            }
        }
    }
    Ok(())
}

/// Moves states or nodes together, and further on while one would lie exactly on another.
fn place(tx: &mut Transaction, parent: RecordId, made: &[RecordId], at: Option<Vec2>) -> Result<(), EditError> {
    let hierarchy = Hierarchy::new(tx.document());
    let others = places_in(tx.document(), hierarchy.children(Some(parent)).filter(|id| !made.contains(id)));
    let places = places_in(tx.document(), made.iter().copied());
    let start = at.map_or(STAGGER, |at| ((at - middle(&places)) / 10.0).round() * 10.0);
    let is_free =
        |offset: &Vec2| places.iter().all(|place| others.iter().all(|other| other.distance(*place + *offset) > 20.0));
    let offset = (0..100).map(|step| start + STAGGER * step as f32).find(is_free).unwrap_or(start);
    for id in made {
        tx.update(*id, |place: &mut Place| place.at += offset)?;
    }
    Ok(())
}

fn place_samples(tx: &mut Transaction, space: RecordId, made: &[RecordId], at: Option<Vec2>) -> Result<(), EditError> {
    let places: Vec<_> = made.iter().map(|id| tx.document().component::<Sample>(*id).unwrap_or_default().at).collect();
    let offset = at.map_or(Vec2::ZERO, |at| at - middle(&places));
    // They must not count as being in their own way.
    for id in made {
        tx.update(*id, |sample: &mut Sample| sample.at = Vec2::MAX)?;
    }
    for (id, place) in made.iter().zip(places) {
        let free = free_sample_place(tx.document(), space, place + offset, 0);
        tx.update(*id, |sample: &mut Sample| sample.at = free)?;
    }
    Ok(())
}

fn middle(places: &[Vec2]) -> Vec2 {
    let [min, max] = [Vec2::min, Vec2::max].map(|pick| places.iter().copied().reduce(pick).unwrap_or_default());
    (min + max) / 2.0
}

/// A tree that plays nothing takes the pasted node that feeds no other.
fn give_root(tx: &mut Transaction, state: RecordId, made: &[RecordId]) -> Result<(), EditError> {
    let document = tx.document();
    let has_root = document.component::<State>(state).is_some_and(|it| document.record(it.motion).is_some());
    let wires = made.iter().filter_map(|id| document.record(*id)).flat_map(inputs);
    let feeding: Vec<_> = wires.map(|(_, source)| source).collect();
    match made.iter().find(|id| !feeding.contains(id)) {
        Some(root) if !has_root => tx.update(state, |settings: &mut State| settings.motion = *root),
        _ => Ok(()),
    }
}

fn find_or_add_parameter(tx: &mut Transaction, parameter: &Record) -> Made {
    let kind = |record: &Record| record.component::<Parameter>().map(|it| discriminant(&it.kind));
    let is_same = |other: &Record| other.name() == parameter.name() && kind(other) == kind(parameter);
    let existing = tx.document().records().find(|(_, other)| is_same(other)).map(|(id, _)| id);
    match existing {
        Some(id) => Ok(id),
        None => add(tx, None, parameter.clone()),
    }
}
