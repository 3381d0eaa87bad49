//! Three-way merge, by record and field. Git's driver, a change on disk and crash recovery all use it.

use std::collections::BTreeSet;

use engine_core::Reflect;
use engine_core::document::{Component, Conflict, Conflicts, Document, Record, RecordId, Side, opened};
use engine_core::reflect::{Fields, Name, Ron, Value};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::{EditError, Transaction};

/// The base, ours and theirs.
type Sides<'a, T> = [Option<&'a T>; 3];

fn is_same(a: Option<&Value>, b: Option<&Value>) -> bool {
    a.zip(b).map_or(a.is_none() && b.is_none(), |(a, b)| a.is_like(b))
}

/// What tells an override or a conflict from the others in its list.
fn key(item: &Value) -> Option<[Option<&str>; 2]> {
    let fields = item.as_fields()?;
    fields
        .get("field")
        .or(fields.get("deleted_in"))
        .map(|_| ["entity", "field"].map(|name| fields.get(name).and_then(Value::as_text)))
}

fn keyed_list(lists: [&[Value]; 3]) -> Option<Value> {
    let keys: BTreeSet<_> = lists.iter().flat_map(|list| list.iter()).map(key).collect::<Option<_>>()?;
    let mut clashes = Vec::new();
    let item = |wanted| value(lists.map(|list| list.iter().find(|item| key(item) == Some(wanted))), "", &mut clashes);
    let items = keys.into_iter().filter_map(item).collect();
    clashes.is_empty().then_some(Value::List(items))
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
        [Value::List(base), Value::List(ours), Value::List(theirs)] => keyed_list([base, ours, theirs]),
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

impl Merge<'_> {
    fn differ(&mut self, id: RecordId, field: String) {
        let [mine, theirs] = [1, 2].map(|side| {
            self.sides[side].record(id).map(|record| self.merged.format().field_ron(record, &field)).unwrap_or_default()
        });
        self.found.push((id, Conflict { field, mine, theirs, deleted_in: None }));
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
                let mut clashes = Vec::new();
                let merged = fields([base.unwrap_or(&nothing), ours, theirs], "", &mut clashes);
                // A place among siblings goes with the parent, and is not worth a conflict.
                let order = if ours.parent() == theirs.parent() {
                    merged.order()
                } else if merged.parent() == ours.parent() {
                    ours.order()
                } else {
                    theirs.order()
                };
                self.merged.replace(id, Some(merged.with_place(merged.parent(), order)));
                clashes
                    .into_iter()
                    .filter(|field| field != "order" && field != Conflicts::NAME)
                    .for_each(|field| self.differ(id, field));
            }
            [Some(base), ours, theirs]
                if ours.or(theirs).is_some_and(|kept| !format.differing_fields(base, kept).is_empty()) =>
            {
                _ = self.keep(id)
            }
            _ => _ = self.merged.replace(id, None),
        }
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

    /// Two reparentings can close a cycle that neither side had. Theirs is then left out.
    fn break_cycles(&mut self, changed: &[RecordId]) -> bool {
        let (ours, before) = (self.sides[1], self.found.len());
        let mut rooted = FxHashSet::default();
        for &id in changed {
            let Some((now, own)) =
                self.merged.record(id).zip(ours.record(id)).filter(|(now, own)| now.parent() != own.parent())
            else {
                continue;
            };
            let mut seen = FxHashSet::default();
            let above = std::iter::successors(now.parent(), |id| self.merged.record(*id)?.parent());
            if above.take_while(|above| !rooted.contains(above) && seen.insert(*above)).any(|above| above == id) {
                self.merged.replace(id, Some(now.with_place(own.parent(), own.order())));
                self.differ(id, "parent".into());
            } else if seen
                .iter()
                .any(|id| self.merged.record(*id).and_then(Record::parent).is_none_or(|above| rooted.contains(&above)))
            {
                rooted.extend(seen);
            }
        }
        self.found.len() > before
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
    merge.restore_parents();
    while merge.break_cycles(&changed) {
        merge.restore_parents();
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
        Some(Side::Mine) => ["deleted", "changed"].map(str::to_owned),
        Some(Side::Theirs) => ["changed", "deleted"].map(str::to_owned),
        None => [&conflict.mine, &conflict.theirs].map(|value: &Ron| crate::diff::worded(value, &[document])),
    }
}

pub fn describe(document: &Document, id: RecordId, conflict: &Conflict) -> String {
    let ([mine, theirs], field) = (
        sides(document, conflict),
        if conflict.field.is_empty() { String::new() } else { format!(", {}", conflict.field) },
    );
    format!("conflict in {}{field}: ours is {mine}, theirs is {theirs}", crate::diff::title(document, id))
}

pub fn settle(tx: &mut Transaction, id: RecordId, conflict: &Conflict, side: Side) -> Result<(), EditError> {
    let Some(record) = tx.document().record(id) else { return Ok(()) };
    let rest = Conflicts(
        record.component::<Conflicts>().unwrap_or_default().0.into_iter().filter(|it| it != conflict).collect(),
    );
    let mut record = record.with(Conflicts::NAME, (!rest.0.is_empty()).then(|| rest.to_value()));
    if conflict.deleted_in == Some(side) {
        let mut children = FxHashMap::<_, Vec<_>>::default();
        tx.document().records().for_each(|(id, record)| children.entry(record.parent()).or_default().push(id));
        let mut going = vec![id];
        while let Some(id) = going.pop() {
            going.extend(children.remove(&Some(id)).unwrap_or_default());
            tx.remove(id);
        }
        return Ok(());
    } else if conflict.deleted_in.is_none() && side == Side::Theirs {
        let former = record.parent();
        record = tx
            .document()
            .format()
            .with_field(&record, &conflict.field, &conflict.theirs)
            .ok_or("That field is gone, so only your side can be kept")?;
        let above =
            std::iter::successors(record.parent(), |id| tx.document().record(*id)?.parent()).take(tx.document().len());
        // The reparenting of ours that made the cycle gives way.
        if let Some(closing) = above
            .take_while(|above| *above != id)
            .find(|above| tx.document().record(*above).and_then(Record::parent) == Some(id))
        {
            tx.change(closing, |it| it.with_place(former, it.order()))?;
        }
    }
    tx.insert(id, record);
    Ok(())
}
