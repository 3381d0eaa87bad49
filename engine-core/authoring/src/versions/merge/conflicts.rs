//! Listing, wording and settling what a merge could not decide.

use std::path::Path;

use engine_core::declared;
use engine_core::document::{Component, Conflict, Conflicts, Document, Record, RecordId, Side, value_from_ron};
use engine_core::font::Face;
use engine_core::level::{Override, Overrides};
use engine_core::reflect::Ron;
use engine_core::{Diagnostic, Reflect, text};

use super::children_in;
use super::lists::OVERRIDES;
use super::sequences::{self, ORDER};
use crate::diff::{restructuring_in_words, worded};
use crate::{EditError, Transaction};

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

/// A warning, if a document has conflicts from a merge that have not been settled.
pub fn unsettled(document: &Document, file: &Path) -> Option<Diagnostic> {
    let count = conflicts(document).len();
    let cause =
        format!("it has {} from a merge, and is exported with our side", text::counted(count, "unsettled conflict"));
    (count > 0).then(|| Diagnostic::warning(file, cause))
}

fn order_conflict(document: &Document, id: RecordId) -> Option<Conflict> {
    document.component::<Conflicts>(id)?.0.into_iter().find(|conflict| conflict.field == ORDER)
}

/// In a longer sequence, counting out the place of each record would take too long.
const MAX_COUNTED: usize = 64;

/// Where `side` has a record in its sequence.
fn place_in_words(document: &Document, id: RecordId, side: Side) -> String {
    let key = |id: RecordId| {
        let record = document.record(id).cloned().unwrap_or_default();
        let theirs =
            order_conflict(document, id).and_then(|it| document.format().with_field(&record, ORDER, &it.theirs));
        match theirs {
            Some(theirs) if side == Side::Theirs => (theirs.order().to_owned(), id),
            _ => (record.order().to_owned(), id),
        }
    };
    let members: Vec<_> = sequences::members(document, id).take(MAX_COUNTED + 1).collect();
    if members.len() > MAX_COUNTED {
        return format!("the place with the key {}", key(id).0);
    }
    let before = members.iter().filter(|other| key(**other) < key(id)).count();
    format!("place {} of {}", before + 1, members.len())
}

/// What each side has, in words.
pub fn sides(document: &Document, id: RecordId, conflict: &Conflict) -> [String; 2] {
    match conflict.deleted_in {
        Some(Side::Mine) => ["deleted", "changed or used"].map(str::to_owned),
        Some(Side::Theirs) => ["changed or used", "deleted"].map(str::to_owned),
        None if conflict.field == ORDER => [Side::Mine, Side::Theirs].map(|side| place_in_words(document, id, side)),
        None if conflict.field == OVERRIDES => {
            let read = |list: &Ron| Overrides::from_value(&value_from_ron(&list.0, &Overrides::schema())?);
            let [mine, theirs] = [&conflict.mine, &conflict.theirs].map(|list| read(list).unwrap_or_default().0);
            let said = |it: &Override| {
                if let Some(words) = restructuring_in_words(it, document) {
                    return format!("\"{}\" {words}", it.name);
                }
                let value = if it.value.0.is_empty() { "removed".to_owned() } else { worded(&it.value, &[document]) };
                format!("{} of \"{}\" {value}", it.field, it.name)
            };
            [(&mine, &theirs), (&theirs, &mine)].map(|(own, other)| {
                let differing: Vec<_> = own.iter().filter(|it| !other.contains(it)).map(said).collect();
                if differing.is_empty() { "as in the prefab".to_owned() } else { differing.join(", ") }
            })
        }
        None => [&conflict.mine, &conflict.theirs].map(|value| worded(value, &[document])),
    }
}

pub fn describe(document: &Document, id: RecordId, conflict: &Conflict) -> String {
    let [mine, theirs] = sides(document, id, conflict);
    let field = if conflict.field.is_empty() { String::new() } else { format!(", {}", conflict.field) };
    let is_baked = document.record(id).is_some_and(|record| record.has::<Face>());
    let advice = if is_baked { "; keep either, and bake the font again" } else { "" };
    format!("conflict in {}{field}: ours is {mine}, theirs is {theirs}{advice}", crate::diff::title(document, id))
}

fn without(record: &Record, is_settled: impl Fn(&Conflict) -> bool) -> Record {
    let mut rest = record.component::<Conflicts>().unwrap_or_default();
    rest.0.retain(|it| !is_settled(it));
    record.with(Conflicts::NAME, (!rest.0.is_empty()).then(|| rest.to_value()))
}

/// Deletes a record as `side` did, with all below it but what that side has elsewhere.
fn delete(tx: &mut Transaction, id: RecordId, side: Side) -> Result<(), EditError> {
    let mut children = children_in(tx.document());
    let mut below = vec![id];
    while let Some(id) = below.pop() {
        below.extend(children.remove(&id).unwrap_or_default());
        let own = tx.document().component::<Conflicts>(id).unwrap_or_default().0;
        for place in own.iter().filter(|conflict| conflict.field == "parent") {
            settle(tx, id, place, side)?;
        }
    }
    let mut children = children_in(tx.document());
    let mut going = vec![id];
    while let Some(id) = going.pop() {
        going.extend(children.remove(&id).unwrap_or_default());
        tx.remove(id);
    }
    Ok(())
}

/// Does nothing if the conflict has gone, as it may when another is settled.
pub fn settle(tx: &mut Transaction, id: RecordId, conflict: &Conflict, side: Side) -> Result<(), EditError> {
    if conflict.field != ORDER || order_conflict(tx.document(), id).is_none() {
        return settle_one(tx, id, conflict, side);
    }
    // Half of one order and half of the other would be neither side's.
    let members: Vec<_> = sequences::members(tx.document(), id).collect();
    for member in members {
        if let Some(own) = order_conflict(tx.document(), member) {
            settle_one(tx, member, &own, side)?;
        }
    }
    Ok(())
}

fn settle_one(tx: &mut Transaction, id: RecordId, conflict: &Conflict, side: Side) -> Result<(), EditError> {
    let is_open = |record: &&Record| record.component::<Conflicts>().is_some_and(|it| it.0.contains(conflict));
    let Some(old) = tx.document().record(id).filter(is_open).cloned() else { return Ok(()) };
    let mut record = without(&old, |it| it == conflict);
    if conflict.deleted_in == Some(side) {
        return delete(tx, id, side);
    }
    if conflict.deleted_in.is_none() && side == Side::Theirs {
        let changed = tx.document().format().with_field(&record, &conflict.field, &conflict.theirs);
        record = changed.ok_or("That field is gone, so only your side can be kept")?;
    }
    if record.name() != old.name() {
        // Levels were merged under our name for a declaration.
        record = declared::renamed(&record.with_name(old.name()), record.name());
    }
    if record.parent() != old.parent() {
        make_way(tx, id, old.parent(), record.parent())?;
    }
    tx.insert(id, record);
    Ok(())
}

/// Makes sure that `id` can move from `old_parent` to `new_parent` without closing a cycle.
fn make_way(
    tx: &mut Transaction,
    id: RecordId,
    old_parent: Option<RecordId>,
    new_parent: Option<RecordId>,
) -> Result<(), EditError> {
    let document = tx.document();
    if new_parent.is_some_and(|parent| document.record(parent).is_none()) {
        return Err("Their parent has been deleted, so only your side can be kept".into());
    }
    let parent_of = |id: &RecordId| document.record(*id)?.parent();
    let lineage = |first| std::iter::successors(first, parent_of).take(document.len());
    let closing = lineage(new_parent).take_while(|above| *above != id).find(|above| parent_of(above) == Some(id));
    let Some(closing) = closing else { return Ok(()) };
    // The reparenting of ours that made the cycle gives way, and goes above whatever may yet be deleted.
    let may_be_deleted = |id: &RecordId| {
        let conflicts = document.component::<Conflicts>(*id).unwrap_or_default();
        conflicts.0.iter().any(|conflict| conflict.deleted_in.is_some())
    };
    let parent = lineage(old_parent).filter(may_be_deleted).last().map_or(old_parent, |highest| parent_of(&highest));
    tx.change(closing, |record| record.with_place(parent, record.order()))
}
