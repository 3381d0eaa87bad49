//! Fields that the base cannot decide. If the sides differ in one, neither has merely left it alone, so they conflict.
//!
//! The base gets a value there that neither side can have, and the ordinary merge does the rest.

use engine_core::document::{Component, Conflict, Conflicts, Format, Record, opened, value_from_ron};
use engine_core::reflect::{Fields, Value};

use super::lists::KeyedList;

fn marker() -> Value {
    Value::Raw("@undecided".into())
}

fn with_part(fields: &Fields, path: &str, new: Value) -> Fields {
    let Some((name, rest)) = path.split_once('.') else { return fields.with(path, Some(new)) };
    let holder = match fields.get(name).map(opened) {
        Some(Value::Variant(variant, inner)) => Value::Variant(variant, with_part(&inner, rest, new)),
        Some(Value::Struct(inner)) => Value::Struct(with_part(&inner, rest, new)),
        _ => Value::Struct(with_part(&Fields::default(), rest, new)),
    };
    fields.with(name, Some(holder))
}

/// The base of a record that both sides have added. A field at its default is as much a choice as any other.
pub fn base_of_added(format: &Format, ours: &Record, theirs: &Record) -> Record {
    let mut base = Record::default();
    for path in format.differing_fields(ours, theirs) {
        if KeyedList::at(&path).is_none() {
            base = with_part(&base, &path, marker());
        }
    }
    // Where a node is drawn is no part of what it does.
    base.with("Place", theirs.get("Place").cloned())
}

/// The conflicts of the base that both sides have settled, perhaps in different ways.
///
/// After a criss-cross merge git makes the base by merging, so it holds the conflicts of that.
pub fn settled_apart(base: &Record, ours: &Record, theirs: &Record) -> Vec<Conflict> {
    let [mut settled, ours, theirs] = [base, ours, theirs].map(|it| it.component::<Conflicts>().unwrap_or_default().0);
    settled.retain(|conflict| !ours.contains(conflict) && !theirs.contains(conflict));
    settled
}

/// `base`, undecided wherever it has a conflict that the sides have [settled apart](settled_apart).
pub fn base_after_conflicts(format: &Format, base: &Record, ours: &Record, theirs: &Record) -> Record {
    let mut undecided = base.clone();
    if base.get(Conflicts::NAME).is_none() {
        return undecided;
    }
    for conflict in settled_apart(base, ours, theirs).iter().filter(|it| it.deleted_in.is_none()) {
        let value = undecided_items(format, &undecided, conflict).unwrap_or_else(marker);
        undecided = with_part(&undecided, &conflict.field, value);
    }
    undecided
}

/// In a list that merges item by item, only the items that were in dispute are undecided.
fn undecided_items(format: &Format, base: &Record, conflict: &Conflict) -> Option<Value> {
    let list = KeyedList::at(&conflict.field)?;
    let (field, Value::List(items)) = format.field(base, &conflict.field)? else { return None };
    let schema = &field?.schema;
    let Value::List(mine) = value_from_ron(&conflict.mine.0, schema)? else { return None };
    let Value::List(theirs) = value_from_ron(&conflict.theirs.0, schema)? else { return None };
    let only_mine = mine.iter().filter(|item| !theirs.contains(item));
    let only_theirs = theirs.iter().filter(|item| !mine.contains(item));
    let mut items = items.to_vec();
    for disputed in only_mine.chain(only_theirs) {
        items.retain(|item| list.key(item) != list.key(disputed));
        items.push(Value::Struct(disputed.as_fields()?.with("undecided", Some(marker()))));
    }
    Some(Value::List(items.into()))
}
