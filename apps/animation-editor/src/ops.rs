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

/// After the other children of `parent`, with a name that none of them has.
pub fn add(tx: &mut Transaction, parent: Option<RecordId>, record: Record) -> Made {
    let (id, hierarchy) = (RecordId::random(), Hierarchy::new(tx.document()));
    let (key, name) = (
        Spot::Inside(parent).keys(tx, &hierarchy, 1)?.remove(0),
        Names::default().fresh(tx.document(), &hierarchy, parent, record.name()),
    );
    tx.insert(id, record.with_name(&name).with_place(parent, &key));
    Ok(id)
}

pub fn with<T: Component>(component: &T) -> Record {
    Record::default().with_component(component)
}

pub fn placed(record: Record, at: Vec2) -> Record {
    record.with_component(&Place { at: at.round() })
}

/// A state that plays `motion`, if there is one.
pub fn add_state(tx: &mut Transaction, machine: RecordId, name: &str, at: Vec2, motion: Option<Record>) -> Made {
    let state = add(tx, Some(machine), placed(with(&State::default()).with_name(name), at))?;
    motion.map(|motion| add_node(tx, state, Vec2::ZERO, motion)).transpose().map(|_| state)
}

/// The first node of a tree becomes its root.
pub fn add_node(tx: &mut Transaction, state: RecordId, at: Vec2, node: Record) -> Made {
    let id = add(tx, Some(state), placed(node, at))?;
    let is_bare = tx.document().component::<State>(state).is_some_and(|it| tx.document().record(it.motion).is_none());
    if is_bare { tx.update(state, |it: &mut State| it.motion = id).map(|()| id) } else { Ok(id) }
}

/// Loops or not, as its name suggests.
pub fn clip(asset: &AssetRef, name: &str) -> Clip {
    let has = |words: &str| words.split(' ').any(|word| name.to_lowercase().contains(word));
    let is_still = has("idle");
    let loops = is_still
        || has("loop fall")
        || !has("jump land attack hit death die throw dodge shoot reload start stop pick wave");
    Clip { clip: asset.clone(), loops, synced: !is_still, ..Clip::default() }
}

/// Bound to the graph's first float parameters, which are made if need be.
pub fn blendspace(tx: &mut Transaction, kind: SpaceKind) -> Result<Record, EditError> {
    let hierarchy = Hierarchy::new(tx.document());
    let is_float =
        |id: &RecordId| matches!(crate::rig::parameter_kind(tx.document(), *id), Some(ParameterKind::Float { .. }));
    let mut floats: Vec<_> = hierarchy.children(None).filter(is_float).collect();
    let wanted: &[&str] = if kind == SpaceKind::Line { &["speed"] } else { &["right", "forward"] };
    for name in wanted.iter().skip(floats.len()) {
        floats.push(add(tx, None, with(&Parameter::default()).with_name(name))?);
    }
    floats.sort_by_key(|id| {
        tx.document().record(*id).is_some_and(|it| it.name() == "forward") && kind != SpaceKind::Line
    });
    let axis = |at: usize| Axis {
        parameter: floats.get(at).copied().filter(|_| at < wanted.len()).unwrap_or_default(),
        min: if kind == SpaceKind::Line { 0.0 } else { -4.0 },
        max: 4.0,
        ..Axis::default()
    };
    Ok(with(&Blendspace { kind, x: axis(0), y: axis(1) }))
}

/// `from` is unset for any state. With no condition yet it waits for the state's end, as it would otherwise fire at once.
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
        fields.into_iter().find_map(|(it, names)| Some((it, names, record.get(it)?.as_fields()?)))
    else {
        return Vec::new();
    };
    let read =
        |name: &str| values.read(name).or_else(|| Some(values.read::<Axis>(name)?.parameter)).unwrap_or_default();
    let is_line = values.read("kind") == Some(SpaceKind::Line);
    names.iter().filter(|name| !(is_line && **name == "y")).map(|name| (component, *name, read(name))).collect()
}

pub fn set_input(
    tx: &mut Transaction,
    node: RecordId,
    (component, field): (&str, &str),
    source: RecordId,
) -> Result<(), EditError> {
    let (mut upstream, mut seen) = (vec![source], FxHashSet::default());
    while let Some(next) = upstream.pop().filter(|_| component != State::NAME) {
        if next == node {
            return Err("A tree cannot feed into itself".into());
        }
        upstream.extend(
            tx.document()
                .record(next)
                .filter(|_| seen.insert(next))
                .map(inputs)
                .unwrap_or_default()
                .into_iter()
                .map(|input| input.2),
        );
    }
    let path = [component, field]
        .into_iter()
        .chain((component == Blendspace::NAME).then_some("parameter"))
        .map(|name| Step::Field(name.into()));
    tx.edit(node, &path.collect::<Vec<_>>(), &|_| Value::Record(source));
    Ok(())
}

/// Whether a record goes along with those in `gone`: it is one of them, or a transition that touches one.
pub fn goes_with(gone: &FxHashSet<RecordId>, id: RecordId, record: &Record) -> bool {
    gone.contains(&id)
        || record.component::<Transition>().is_some_and(|it| gone.contains(&it.from) || gone.contains(&it.to))
}

/// With what is inside them, the transitions that touch them, and the wires to them.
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
    let ((mut before, mut after), is_peer) =
        (hierarchy.siblings_around(id), |other: &RecordId| group(*other) == group(id));
    let spot = if is_earlier { before.find(is_peer).map(Spot::Before) } else { after.find(is_peer).map(Spot::After) };
    let Some(key) = spot.map(|spot| spot.keys(tx, hierarchy, 1)).transpose()? else { return Ok(()) };
    tx.change(id, |record| record.with_place(record.parent(), &key[0]))
}

/// The transitions between the states come along, and the parameters that any of it uses.
pub fn to_text(document: &Document, hierarchy: &Hierarchy, catalog: &Catalog, selected: &[RecordId]) -> String {
    let is_between = |id: &RecordId| {
        document.component::<Transition>(*id).is_some_and(|it| selected.contains(&it.to) && selected.contains(&it.from))
    };
    let things = selected.iter().copied().filter(|id| document.component::<Transition>(*id).is_none());
    let tops = hierarchy.tops(things.chain(document.ids().filter(is_between)));
    let used = std::cell::RefCell::new(tops.clone());
    let note = |id| {
        used.borrow_mut().extend(Some(RecordId(id)).filter(|id| document.component::<Parameter>(*id).is_some()));
        None
    };
    hierarchy
        .with_descendants(&tops)
        .into_iter()
        .filter_map(|id| document.record(id))
        .for_each(|record| _ = record.with_ids(&note));
    copy::to_text(document, hierarchy, catalog, &hierarchy.tops(used.into_inner()))
}

/// Parameters are matched by name, and added where there is none. What does not belong in `parent` is left out.
pub fn paste(
    tx: &mut Transaction,
    catalog: &Catalog,
    mut copied: Document,
    parent: RecordId,
) -> Result<Vec<RecordId>, EditError> {
    let (inside, mut parameters) = (Hierarchy::new(&copied), FxHashMap::default());
    let kind = |record: &Record| {
        [
            record.has::<State>() || record.has::<Transition>(),
            record.has::<Sample>(),
            record.has::<Place>() && !record.has::<State>(),
        ]
    };
    let wanted = tx
        .document()
        .record(parent)
        .map(|it| [it.has::<Machine>(), it.has::<Blendspace>(), it.has::<State>() && !it.has::<Machine>()]);
    for (id, record) in
        inside.children(None).filter_map(|id| Some((id, copied.record(id)?.clone()))).collect::<Vec<_>>()
    {
        if record.has::<Parameter>() {
            let same = tx
                .document()
                .records()
                .find(|(_, other)| other.has::<Parameter>() && other.name() == record.name())
                .map(|(id, _)| id);
            parameters.insert(id.0, same.map_or_else(|| add(tx, None, record.clone()), Ok)?.0);
        }
        match Some(kind(&record)) == wanted {
            true if record.has::<Place>() => {
                _ = copied.replace(id, Some(record.updated(|place: &mut Place| place.at += 40.0)))
            }
            true => {}
            false => inside.with_descendants(&[id]).into_iter().for_each(|id| _ = copied.replace(id, None)),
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

/// In columns by distance from the entry, each ordered by where its states are reached from.
pub fn arrange(tx: &mut Transaction, hierarchy: &Hierarchy, machine: RecordId) -> Result<(), EditError> {
    let (document, children) = (tx.document(), || hierarchy.children(Some(machine)));
    let mut left: Vec<_> = children().filter(|id| document.component::<State>(*id).is_some()).collect();
    let transitions: Vec<Transition> = children().filter_map(|id| document.component(id)).collect();
    let entry = document.component::<Machine>(machine).unwrap_or_default().entry;
    left.sort_by_key(|id| *id != entry);
    let (mut columns, mut depth): (Vec<Vec<RecordId>>, _) = (Vec::new(), 0);
    let mut next: Vec<_> = left
        .iter()
        .take(1)
        .copied()
        .chain(transitions.iter().filter(|it| it.from.some().is_none()).map(|it| it.to))
        .collect();
    while !left.is_empty() {
        let column: Vec<_> =
            next.iter().filter_map(|id| Some(left.remove(left.iter().position(|it| it == id)?))).collect();
        if column.is_empty() {
            (next, depth) = (vec![left[0]], 0);
            continue;
        }
        next =
            column.iter().flat_map(|from| transitions.iter().filter(|it| it.from == *from).map(|it| it.to)).collect();
        columns.resize(columns.len().max(depth + 1), Vec::new());
        columns[depth].extend(column);
        depth += 1;
    }
    for (across, column) in columns.iter().enumerate() {
        // Every other column is half a row lower, so that a transition back past one does not run through it.
        let place = |down: usize| vec2(across as f32 * 260.0, down as f32 * 120.0 + (across % 2) as f32 * -80.0);
        column.iter().enumerate().try_for_each(|(down, id)| tx.update(*id, |it: &mut Place| it.at = place(down)))?;
    }
    let plain = Machine::default();
    tx.update(machine, |it: &mut Machine| (it.entry_at, it.any_at) = (plain.entry_at, plain.any_at))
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
