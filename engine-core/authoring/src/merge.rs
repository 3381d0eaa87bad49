//! Three-way merge, by record and field. Git's driver, a change on disk and crash recovery all use it.

use std::cell::RefCell;
use std::collections::BTreeSet;

use engine_core::Reflect;
use engine_core::document::{Component, Conflict, Conflicts, Document, Record, RecordId, Side, opened, value_from_ron};
use engine_core::level::{Override, Overrides};
use engine_core::reflect::{Fields, Name, Ron, Value};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::diff::worded;
use crate::{EditError, Transaction};

/// The base, ours and theirs.
type Sides<'a, T> = [Option<&'a T>; 3];

fn is_same(a: Option<&Value>, b: Option<&Value>) -> bool {
    a.zip(b).map_or(a.is_none() && b.is_none(), |(a, b)| a.is_like(b))
}

const OVERRIDES: &str = "Prefab.overrides";

/// What tells an override or a conflict from the others in its list.
fn key(item: &Value) -> [Option<&str>; 2] {
    ["entity", "field"].map(|name| item.as_fields()?.get(name)?.as_text())
}

/// Overrides and conflicts are merged one by one. Any other list counts as one value.
fn keyed_list(lists: [&[Value]; 3], path: &str, clashes: &mut Vec<String>) -> Option<Value> {
    let by_key = lists.map(|list| list.iter().map(|item| (key(item), item)).collect::<FxHashMap<_, _>>());
    if ![OVERRIDES, Conflicts::NAME].contains(&path) || (0..3).any(|side| by_key[side].len() < lists[side].len()) {
        return None;
    }
    let (keys, mut has_clash) = (by_key.iter().flat_map(FxHashMap::keys).collect::<BTreeSet<_>>(), false);
    let item = |wanted| {
        let [base, ours, theirs] = by_key.each_ref().map(|side| side.get(wanted).copied());
        has_clash |= base != ours && base != theirs && ours != theirs;
        if base == ours { theirs } else { ours }.cloned()
    };
    let items = keys.into_iter().filter_map(item).collect();
    clashes.extend(has_clash.then(|| path.to_owned()));
    Some(Value::List(items))
}

/// Where both sides differ and cannot be combined, ours stays and `path` is added to `clashes`.
fn value(sides @ [base, ours, theirs]: Sides<Value>, path: &str, clashes: &mut Vec<String>) -> Option<Value> {
    if is_same(base, theirs) || is_same(ours, theirs) {
        return ours.cloned();
    } else if is_same(base, ours) {
        return theirs.cloned();
    }
    // A struct or a list at its default is left out, but a missing component has been removed.
    let may_be_absent = path.contains('.') || path == Conflicts::NAME;
    let nothing = match ours.or(theirs).map(opened) {
        Some(Value::List(_)) => Value::List([].into()),
        _ => Value::Struct(Fields::default()),
    };
    let is_whole = may_be_absent || ours.and(theirs).is_some();
    let combined = match &sides.map(|side| side.map_or(nothing.clone(), opened)) {
        [Value::Struct(base), Value::Struct(ours), Value::Struct(theirs)] if is_whole => {
            Some(Value::Struct(fields([base, ours, theirs], path, clashes)))
        }
        [Value::Variant(was, base), Value::Variant(name, ours), Value::Variant(other, theirs)]
            if name == other && name == was =>
        {
            Some(Value::Variant(name.clone(), fields([base, ours, theirs], path, clashes)))
        }
        [Value::List(base), Value::List(ours), Value::List(theirs)] => keyed_list([base, ours, theirs], path, clashes),
        _ => None,
    };
    combined.map_or_else(
        || {
            clashes.push(path.to_owned());
            ours.cloned()
        },
        |combined| Some(combined).filter(|combined| !may_be_absent || *combined != nothing),
    )
}

fn fields(sides: [&Fields; 3], path: &str, clashes: &mut Vec<String>) -> Fields {
    let names: BTreeSet<&Name> = sides.iter().flat_map(|side| side.iter()).map(|(name, _)| name).collect();
    let field = |name: &Name| {
        let inner = if path.is_empty() { name.to_string() } else { format!("{path}.{name}") };
        Some((name.clone(), value(sides.map(|side| side.get(name)), &inner, clashes)?))
    };
    names.into_iter().filter_map(field).collect()
}

struct Merge<'a> {
    sides: [&'a Document; 3],
    merged: Document,
    found: Vec<(RecordId, Conflict)>,
}

/// The records that a record names, as its parent or in any field.
fn references(record: &Record) -> Vec<RecordId> {
    let found = RefCell::new(Vec::new());
    _ = record.with_ids(&|id| {
        found.borrow_mut().push(RecordId(id));
        None
    });
    found.into_inner()
}

fn children_in(document: &Document) -> FxHashMap<RecordId, Vec<RecordId>> {
    let mut children = FxHashMap::<_, Vec<_>>::default();
    for (id, parent) in document.records().filter_map(|(id, record)| Some((id, record.parent()?))) {
        children.entry(parent).or_default().push(id);
    }
    children
}

impl Merge<'_> {
    fn differ(&mut self, id: RecordId, field: String, records: [&Record; 2]) {
        let [mine, theirs] = records.map(|record| self.merged.format().field_ron(record, &field));
        self.found.push((id, Conflict { field, mine, theirs, deleted_in: None }));
    }

    /// Leaves a record where ours has it, and offers the parent that theirs gives it.
    fn differ_in_parent(&mut self, id: RecordId) -> Option<()> {
        let (now, ours, theirs) = (self.merged.record(id)?, self.sides[1].record(id)?, self.sides[2].record(id)?);
        self.merged.replace(id, Some(now.with_place(ours.parent(), ours.order())));
        self.differ(id, "parent".into(), [ours, theirs]);
        Some(())
    }

    /// Brings back a record that one side deleted, since the other still needs it.
    fn keep(&mut self, id: RecordId) -> Option<()> {
        let (record, side) = self.sides[1]
            .record(id)
            .map(|it| (it, Side::Theirs))
            .or_else(|| Some((self.sides[2].record(id)?, Side::Mine)))?;
        self.merged.replace(id, Some(record.clone()));
        self.found.push((id, Conflict { deleted_in: Some(side), ..Conflict::default() }));
        Some(())
    }

    fn record(&mut self, id: RecordId) {
        let (format, nothing) = (self.merged.format().clone(), Record::default());
        match self.sides.map(|side| side.record(id)) {
            [base, ours, theirs] if base == ours => _ = self.merged.replace(id, theirs.cloned()),
            [base, Some(ours), Some(theirs)] => {
                let (base, mut clashes) = (base.unwrap_or(&nothing), Vec::new());
                let merged = fields([base, ours, theirs], "", &mut clashes);
                // A place among siblings goes with the parent, and is not worth a conflict.
                let order = if ours.parent() == theirs.parent() {
                    merged.order()
                } else if merged.parent() == ours.parent() {
                    ours.order()
                } else {
                    theirs.order()
                };
                self.merged.replace(id, Some(merged.with_place(merged.parent(), order)));
                for field in clashes.into_iter().filter(|field| field != "order" && field != Conflicts::NAME) {
                    // Either choice keeps the parts of the field that did merge.
                    self.differ(id, field, [&merged, &fields([base, theirs, ours], "", &mut Vec::new())]);
                }
            }
            [Some(base), ours, theirs]
                if ours.or(theirs).is_some_and(|kept| !format.differing_fields(base, kept).is_empty()) =>
            {
                _ = self.keep(id)
            }
            _ => _ = self.merged.replace(id, None),
        }
    }

    /// One side may have begun to refer to what the other deleted, as a new transition does to its state.
    fn restore_targets(&mut self) {
        let (base, mut wanted) = (self.sides[0], BTreeSet::new());
        for side in [self.sides[1], self.sides[2]] {
            for (id, record) in side.records().filter(|(id, record)| base.record(*id) != Some(record)) {
                let old: FxHashSet<_> = base.record(id).into_iter().flat_map(references).collect();
                wanted.extend(
                    references(record).into_iter().filter(|it| !old.contains(it) && side.record(*it).is_some()),
                );
            }
        }
        wanted.retain(|id| self.merged.record(*id).is_none());
        wanted.into_iter().for_each(|id| _ = self.keep(id));
    }

    fn restore_parents(&mut self) {
        let mut lacking: Vec<_> = self
            .merged
            .records()
            .filter_map(|(_, record)| record.parent())
            .filter(|id| self.merged.record(*id).is_none())
            .collect();
        while let Some(id) = lacking.pop() {
            // One that a side had lost already is that side's own fault.
            if self.merged.record(id).is_none() && self.keep(id).is_some() {
                lacking.extend(self.merged.record(id).and_then(Record::parent));
            }
        }
    }

    /// What was deleted along with a record comes back with it, so that choosing to keep it keeps it whole.
    /// What was moved into it is a conflict too, so that choosing to delete it does not take that along.
    fn restore_descendants(&mut self) {
        for (side, keeper, deleter) in [(Side::Mine, 2, 1), (Side::Theirs, 1, 2)] {
            let kept = self.found.iter().filter(|(_, it)| it.deleted_in == Some(side));
            let mut next: Vec<_> = kept.map(|(id, _)| *id).collect();
            let mut children = if next.is_empty() { FxHashMap::default() } else { children_in(self.sides[keeper]) };
            while let Some(parent) = next.pop() {
                for id in children.remove(&parent).unwrap_or_default() {
                    let is_disputed = || self.found.iter().any(|(own, it)| *own == id && it.field == "parent");
                    match (self.merged.record(id), self.sides[deleter].record(id)) {
                        (Some(now), Some(other)) => {
                            if now.parent() == Some(parent) && other.parent() != Some(parent) && !is_disputed() {
                                self.differ_in_parent(id);
                            }
                        }
                        (now, _) => {
                            self.merged.replace(id, now.or(self.sides[keeper].record(id)).cloned());
                            next.push(id);
                        }
                    }
                }
            }
        }
    }

    /// Two reparentings can close a cycle that neither side had. Theirs is then left out.
    fn break_cycles(&mut self, changed: &[RecordId]) {
        let ours = self.sides[1];
        let mut rooted = FxHashSet::default();
        for &id in changed {
            let Some((now, _)) =
                self.merged.record(id).zip(ours.record(id)).filter(|(now, own)| now.parent() != own.parent())
            else {
                continue;
            };
            let mut seen = FxHashSet::default();
            let above = std::iter::successors(now.parent(), |id| self.merged.record(*id)?.parent());
            if above.take_while(|above| !rooted.contains(above) && seen.insert(*above)).any(|above| above == id) {
                self.differ_in_parent(id);
            } else if seen
                .iter()
                .any(|id| self.merged.record(*id).and_then(Record::parent).is_none_or(|above| rooted.contains(&above)))
            {
                rooted.extend(seen);
            }
        }
    }
}

/// Also returns the new conflicts, which the merged records hold too.
pub fn merge(base: &Document, ours: &Document, theirs: &Document) -> (Document, Vec<(RecordId, Conflict)>) {
    let mut merge = Merge { sides: [base, ours, theirs], merged: ours.clone(), found: Vec::new() };
    merge.merged.merge_margins(base, theirs);
    let gone = base.ids().filter(|id| theirs.record(*id).is_none());
    let mut changed: Vec<_> = theirs
        .records()
        .filter(|(id, record)| base.record(*id) != Some(record))
        .map(|(id, _)| id)
        .chain(gone)
        .collect();
    changed.sort_unstable();
    changed.iter().for_each(|id| merge.record(*id));
    merge.restore_targets();
    loop {
        let before = merge.found.len();
        merge.restore_parents();
        merge.restore_descendants();
        merge.break_cycles(&changed);
        if merge.found.len() == before {
            break;
        }
    }
    for (id, conflict) in &merge.found {
        let noted = |it: &mut Conflicts| {
            it.0.retain(|old| old.field != conflict.field);
            it.0.push(conflict.clone());
        };
        merge.merged.replace(*id, merge.merged.record(*id).map(|record| record.updated(noted)));
    }
    merge.found.sort_by(|a, b| (a.0, &a.1.field).cmp(&(b.0, &b.1.field)));
    (merge.merged, merge.found)
}

/// Those that a document's own records hold, in a fixed order.
pub fn conflicts(document: &Document) -> Vec<(RecordId, Conflict)> {
    let own = document.records().filter(|(_, record)| record.has::<Conflicts>() && record.instance().is_none());
    let mut all: Vec<_> = own
        .flat_map(|(id, record)| {
            record.component::<Conflicts>().unwrap_or_default().0.into_iter().map(move |it| (id, it))
        })
        .collect();
    all.sort_by_key(|(id, _)| *id);
    all
}

/// What each side has, in words.
pub fn sides(document: &Document, conflict: &Conflict) -> [String; 2] {
    match conflict.deleted_in {
        Some(Side::Mine) => ["deleted", "changed or used"].map(str::to_owned),
        Some(Side::Theirs) => ["changed or used", "deleted"].map(str::to_owned),
        None if conflict.field == OVERRIDES => {
            let read = |list: &Ron| Overrides::from_value(&value_from_ron(&list.0, &Overrides::schema())?);
            let [mine, theirs] = [&conflict.mine, &conflict.theirs].map(|list| read(list).unwrap_or_default().0);
            let said = |it: &Override| format!("{} of \"{}\" {}", it.field, it.name, worded(&it.value, &[document]));
            [(&mine, &theirs), (&theirs, &mine)].map(|(own, other)| {
                let differing: Vec<_> = own.iter().filter(|it| !other.contains(it)).map(said).collect();
                if differing.is_empty() { "as in the prefab".to_owned() } else { differing.join(", ") }
            })
        }
        None => [&conflict.mine, &conflict.theirs].map(|value| worded(value, &[document])),
    }
}

pub fn describe(document: &Document, id: RecordId, conflict: &Conflict) -> String {
    let ([mine, theirs], field) = (
        sides(document, conflict),
        if conflict.field.is_empty() { String::new() } else { format!(", {}", conflict.field) },
    );
    format!("conflict in {}{field}: ours is {mine}, theirs is {theirs}", crate::diff::title(document, id))
}

fn without(record: &Record, is_settled: impl Fn(&Conflict) -> bool) -> Record {
    let mut rest = record.component::<Conflicts>().unwrap_or_default();
    rest.0.retain(|it| !is_settled(it));
    record.with(Conflicts::NAME, (!rest.0.is_empty()).then(|| rest.to_value()))
}

/// Deletes a record as `side` did, with all below it but what that side has elsewhere.
fn delete(tx: &mut Transaction, id: RecordId, side: Side) -> Result<(), EditError> {
    let (mut children, mut below) = (children_in(tx.document()), vec![id]);
    while let Some(id) = below.pop() {
        below.extend(children.remove(&id).unwrap_or_default());
        let own = tx.document().component::<Conflicts>(id).unwrap_or_default().0;
        own.iter().filter(|it| it.field == "parent").try_for_each(|place| settle(tx, id, place, side))?;
    }
    let (mut children, mut going) = (children_in(tx.document()), vec![id]);
    while let Some(id) = going.pop() {
        going.extend(children.remove(&id).unwrap_or_default());
        tx.remove(id);
    }
    Ok(())
}

/// Does nothing if the conflict has gone, as it may when another is settled.
pub fn settle(tx: &mut Transaction, id: RecordId, conflict: &Conflict, side: Side) -> Result<(), EditError> {
    let is_open = |record: &&Record| record.component::<Conflicts>().is_some_and(|it| it.0.contains(conflict));
    let Some(old) = tx.document().record(id).filter(is_open).cloned() else { return Ok(()) };
    let mut record = without(&old, |it| it == conflict);
    if conflict.deleted_in == Some(side) {
        return delete(tx, id, side);
    } else if conflict.deleted_in.is_none() && side == Side::Theirs {
        let changed = tx.document().format().with_field(&record, &conflict.field, &conflict.theirs);
        record = changed.ok_or("That field is gone, so only your side can be kept")?;
    }
    if record.parent() != old.parent() {
        if record.parent().is_some_and(|parent| tx.document().record(parent).is_none()) {
            return Err("Their parent has been deleted, so only your side can be kept".into());
        }
        let parent_of = |id: &RecordId| tx.document().record(*id)?.parent();
        let above = std::iter::successors(record.parent(), parent_of).take(tx.document().len());
        // The reparenting of ours that made the cycle gives way, and goes above whatever may yet be deleted.
        if let Some(closing) = above.take_while(|above| *above != id).find(|above| parent_of(above) == Some(id)) {
            let lineage = std::iter::successors(old.parent(), parent_of).take(tx.document().len());
            let is_in_doubt = |id: &RecordId| {
                tx.document()
                    .component::<Conflicts>(*id)
                    .is_some_and(|all| all.0.iter().any(|it| it.deleted_in.is_some()))
            };
            let parent = lineage.filter(is_in_doubt).last().map_or(old.parent(), |highest| parent_of(&highest));
            tx.change(closing, |it| it.with_place(parent, it.order()))?;
        }
    }
    tx.insert(id, record);
    Ok(())
}
