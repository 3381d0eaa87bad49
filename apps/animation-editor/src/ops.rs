//! Edits of a graph, as functions over a transaction.

use authoring::tree::{Names, Spot, copy};
use authoring::{EditError, Transaction};
use engine_core::animation::components::*;
use engine_core::assets::{AssetRef, Catalog};
use engine_core::document::{Component, Document, Record, RecordId};
use engine_core::level::Hierarchy;
use engine_core::reflect::{Step, Value};
use glam::{Vec2, vec2};
use rustc_hash::{FxHashMap, FxHashSet};

type Made = Result<RecordId, EditError>;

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

/// A clip node, which loops or plays once as the clip's name suggests.
pub fn clip(asset: &AssetRef, name: &str) -> Clip {
    let has = |words: &str| words.split(' ').any(|word| name.to_lowercase().contains(word));
    let is_still = has("idle");
    let loops = is_still
        || has("loop fall")
        || !has("jump land attack hit death die throw dodge shoot reload start stop pick wave");
    Clip { clip: asset.clone(), loops, synced: !is_still, ..Clip::default() }
}

/// A blendspace whose axes are bound to the graph's first float parameters. Missing ones are added.
pub fn blendspace(tx: &mut Transaction, kind: SpaceKind) -> Result<Record, EditError> {
    let hierarchy = Hierarchy::new(tx.document());
    let is_float =
        |id: &RecordId| matches!(crate::rig::parameter_kind(tx.document(), *id), Some(ParameterKind::Float { .. }));
    let mut floats: Vec<_> = hierarchy.children(None).filter(is_float).collect();
    let wanted: &[&str] = if kind == SpaceKind::Line { &["speed"] } else { &["right", "forward"] };
    for name in wanted.iter().skip(floats.len()) {
        floats.push(add(tx, None, with(&Parameter::default()).with_name(name))?);
    }
    if kind != SpaceKind::Line {
        // "forward" belongs on the second axis.
        floats.sort_by_key(|id| tx.document().record(*id).is_some_and(|record| record.name() == "forward"));
    }
    floats.truncate(wanted.len());
    let axis = |index: usize| Axis {
        parameter: floats.get(index).copied().unwrap_or_default(),
        min: if kind == SpaceKind::Line { 0.0 } else { -4.0 },
        max: 4.0,
        ..Axis::default()
    };
    Ok(with(&Blendspace { kind, x: axis(0), y: axis(1) }))
}

/// Adds a transition, from any state if `from` is unset. It waits for the state's end, since with no condition it would
/// fire at once.
pub fn connect(tx: &mut Transaction, machine: RecordId, from: RecordId, to: RecordId) -> Made {
    add(tx, Some(machine), with(&Transition { from, to, exit_time: Some(1.0), ..Transition::default() }))
}

/// The inputs of a tree's node: each field's component and name, and what it is connected to.
pub fn inputs(record: &Record) -> Vec<(&'static str, &'static str, RecordId)> {
    let fields: [(&str, &[&str]); 6] = [
        (State::NAME, &["motion"]),
        (Blend::NAME, &["base", "other", "parameter"]),
        (Additive::NAME, &["base", "other", "parameter"]),
        (MaskedBlend::NAME, &["base", "other", "parameter"]),
        (Speed::NAME, &["base", "parameter"]),
        (Blendspace::NAME, &["x", "y"]),
    ];
    let Some((component, names, values)) =
        fields.into_iter().find_map(|(component, names)| Some((component, names, record.get(component)?.as_fields()?)))
    else {
        return Vec::new();
    };
    let read =
        |name: &str| values.read(name).or_else(|| Some(values.read::<Axis>(name)?.parameter)).unwrap_or_default();
    let is_line = values.read("kind") == Some(SpaceKind::Line);
    names.iter().filter(|name| !(is_line && **name == "y")).map(|name| (component, *name, read(name))).collect()
}

/// Wires `source` to an input of `node`. An unset `source` disconnects it.
pub fn set_input(
    tx: &mut Transaction,
    node: RecordId,
    (component, field): (&str, &str),
    source: RecordId,
) -> Result<(), EditError> {
    if component != State::NAME && depends_on(tx.document(), source, node) {
        return Err("A tree cannot feed into itself".into());
    }
    let mut path = vec![Step::Field(component.into()), Step::Field(field.into())];
    if component == Blendspace::NAME {
        path.push(Step::Field("parameter".into()));
    }
    tx.edit(node, &path, &|_| Value::Record(source));
    Ok(())
}

/// Whether `node` is `target`, or is fed by it through any number of wires.
fn depends_on(document: &Document, node: RecordId, target: RecordId) -> bool {
    let mut upstream = vec![node];
    let mut seen = FxHashSet::default();
    while let Some(next) = upstream.pop() {
        if next == target {
            return true;
        }
        if let Some(record) = document.record(next)
            && seen.insert(next)
        {
            upstream.extend(inputs(record).into_iter().map(|(_, _, source)| source));
        }
    }
    false
}

/// Whether a record goes along with those in `gone`: it is one of them, or a transition that touches one.
pub fn goes_with(gone: &FxHashSet<RecordId>, id: RecordId, record: &Record) -> bool {
    gone.contains(&id)
        || record
            .component::<Transition>()
            .is_some_and(|transition| gone.contains(&transition.from) || gone.contains(&transition.to))
}

/// Deletes records with what is inside them, the transitions that touch them, and the wires to them.
///
/// What uses a deleted parameter goes on naming it. A condition on it then never holds, and each use is a problem to
/// mend. Dropping the condition would let its transition fire at once.
pub fn delete(tx: &mut Transaction, hierarchy: &Hierarchy, ids: &[RecordId]) -> Result<(), EditError> {
    let gone: FxHashSet<_> = hierarchy.with_descendants(ids).into_iter().collect();
    let mut unwired = gone.clone();
    unwired.retain(|id| tx.document().component::<Parameter>(*id).is_none());
    for (id, record) in tx.document().records().map(|(id, record)| (id, record.clone())).collect::<Vec<_>>() {
        if goes_with(&gone, id, &record) {
            tx.remove(id);
        } else {
            tx.insert(id, record.with_ids(&|id| unwired.contains(&RecordId(id)).then_some(RecordId::default().0)));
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

/// Swaps a transition with the one tried before or after it, or a layer with its neighbour.
pub fn reorder(tx: &mut Transaction, hierarchy: &Hierarchy, id: RecordId, is_earlier: bool) -> Result<(), EditError> {
    let group = |id: RecordId| {
        (
            tx.document().component::<Transition>(id).map(|it| it.from),
            tx.document().component::<Layer>(id).is_some(),
            tx.document().component::<Parameter>(id).is_some(),
        )
    };
    let (mut before, mut after) = hierarchy.siblings_around(id);
    let is_peer = |other: &RecordId| group(*other) == group(id);
    let spot = if is_earlier { before.find(is_peer).map(Spot::Before) } else { after.find(is_peer).map(Spot::After) };
    let Some(spot) = spot else { return Ok(()) };
    let key = spot.keys(tx, hierarchy, 1)?;
    tx.change(id, |record| record.with_place(record.parent(), &key[0]))
}

/// The clipboard text for `selected`, with the transitions between its states and the parameters that it uses.
pub fn to_text(document: &Document, hierarchy: &Hierarchy, catalog: &Catalog, selected: &[RecordId]) -> String {
    let is_between = |id: &RecordId| {
        document
            .component::<Transition>(*id)
            .is_some_and(|transition| selected.contains(&transition.to) && selected.contains(&transition.from))
    };
    let things = selected.iter().copied().filter(|id| document.component::<Transition>(*id).is_none());
    let tops = hierarchy.tops(things.chain(document.ids().filter(is_between)));
    let used = std::cell::RefCell::new(tops.clone());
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

/// Parameters are matched by name, and added where there is none. What does not belong in `parent` is left out.
pub fn paste(
    tx: &mut Transaction,
    catalog: &Catalog,
    mut copied: Document,
    parent: RecordId,
) -> Result<Vec<RecordId>, EditError> {
    let inside = Hierarchy::new(&copied);
    let holder = tx.document().record(parent).cloned();
    let tops: Vec<_> = inside.children(None).filter_map(|id| Some((id, copied.record(id)?.clone()))).collect();
    let mut parameters = FxHashMap::default();
    for (id, record) in tops {
        if record.has::<Parameter>() {
            parameters.insert(id.0, find_or_add_parameter(tx, &record)?.0);
        }
        if !holder.as_ref().is_some_and(|holder| belongs_in(&record, holder)) {
            for left_out in inside.with_descendants(&[id]) {
                copied.replace(left_out, None);
            }
        } else if record.has::<Place>() {
            copied.replace(id, Some(record.updated(|place: &mut Place| place.at += 40.0)));
        }
    }
    if copied.is_empty() {
        return Err("Nothing on the clipboard belongs here".into());
    }
    for id in copied.ids().collect::<Vec<_>>() {
        copied.replace(id, copied.record(id).map(|record| record.with_ids(&|id| parameters.get(&id).copied())));
    }
    copy::paste(tx, &Hierarchy::new(tx.document()), catalog, &copied, Some(parent))
}

/// States and transitions belong in a machine, samples in a blendspace, and nodes in a state's tree.
fn belongs_in(record: &Record, holder: &Record) -> bool {
    let needs_machine = record.has::<State>() || record.has::<Transition>();
    let needs_tree = record.has::<Place>() && !record.has::<State>();
    let is_tree = holder.has::<State>() && !holder.has::<Machine>();
    needs_machine == holder.has::<Machine>()
        && record.has::<Sample>() == holder.has::<Blendspace>()
        && needs_tree == is_tree
}

fn find_or_add_parameter(tx: &mut Transaction, parameter: &Record) -> Made {
    let is_namesake = |other: &Record| other.has::<Parameter>() && other.name() == parameter.name();
    let existing = tx.document().records().find(|(_, other)| is_namesake(other)).map(|(id, _)| id);
    match existing {
        Some(id) => Ok(id),
        None => add(tx, None, parameter.clone()),
    }
}

/// Groups a machine's states by their distance from the entry, each group in the order that its states are reached.
fn columns_of(document: &Document, hierarchy: &Hierarchy, machine: RecordId) -> Vec<Vec<RecordId>> {
    let children = || hierarchy.children(Some(machine));
    let mut left: Vec<_> = children().filter(|id| document.component::<State>(*id).is_some()).collect();
    let transitions: Vec<Transition> = children().filter_map(|id| document.component(id)).collect();
    let entry = document.component::<Machine>(machine).unwrap_or_default().entry;
    left.sort_by_key(|id| *id != entry);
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
        let place = |down: usize| vec2(across as f32 * 260.0, down as f32 * 120.0 + (across % 2) as f32 * -80.0);
        for (down, id) in column.iter().enumerate() {
            tx.update(*id, |state: &mut Place| state.at = place(down))?;
        }
    }
    let plain = Machine::default();
    tx.update(machine, |settings: &mut Machine| {
        settings.entry_at = plain.entry_at;
        settings.any_at = plain.any_at;
    })
}

/// Changes the timeline of `clip`, which is made if there is none. Several become one.
pub fn edit_timeline(tx: &mut Transaction, clip: &AssetRef, edit: impl FnOnce(&mut Timeline)) -> Result<(), EditError> {
    let Some((id, whole)) = timeline_of(tx.document(), clip) else {
        let id = add(tx, None, with(&Timeline { clip: clip.clone(), ..Timeline::default() }))?;
        return tx.update(id, edit);
    };
    for (spare, _) in timelines_of(tx.document(), clip).into_iter().skip(1) {
        tx.remove(spare);
    }
    tx.update(id, |timeline: &mut Timeline| {
        *timeline = whole;
        edit(timeline);
    })
}

/// The first timeline of `clip`, with the cues of all its timelines.
pub fn timeline_of(document: &Document, clip: &AssetRef) -> Option<(RecordId, Timeline)> {
    timelines_of(document, clip).into_iter().reduce(|(id, mut whole), (_, other)| {
        whole.absorb(other);
        (id, whole)
    })
}

fn timelines_of(document: &Document, clip: &AssetRef) -> Vec<(RecordId, Timeline)> {
    let mut timelines: Vec<_> = document.all::<Timeline>().filter(|(_, timeline)| timeline.clip == *clip).collect();
    timelines.sort_by_key(|(id, _)| (document.record(*id).map(|record| record.order()), *id));
    timelines
}
