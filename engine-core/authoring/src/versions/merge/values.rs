//! Merging one value, part by part.

use std::collections::BTreeSet;

use engine_core::document::{Component, Conflicts, opened};
use engine_core::reflect::{Fields, Name, Value};

use super::lists::KeyedList;
use super::named_items::{self, NamedItems};

/// The base, ours and theirs.
type Sides<'a, T> = [Option<&'a T>; 3];

fn is_same(a: Option<&Value>, b: Option<&Value>) -> bool {
    a.zip(b).map_or(a.is_none() && b.is_none(), |(a, b)| a.is_like(b))
}

/// Where both sides differ and cannot be combined, ours stays and `path` is added to `clashes`.
fn value(sides @ [base, ours, theirs]: Sides<Value>, path: &str, clashes: &mut Vec<String>) -> Option<Value> {
    if is_same(base, theirs) || is_same(ours, theirs) {
        return ours.cloned();
    }
    if is_same(base, ours) {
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
        [Value::List(base), Value::List(ours), Value::List(theirs)] if let Some(list) = KeyedList::at(path) => {
            let (merged, has_clash) = list.merge([base, ours, theirs]);
            if has_clash {
                clashes.push(path.to_owned());
            }
            Some(merged)
        }
        [Value::List(base), Value::List(ours), Value::List(theirs)] => named_list([base, ours, theirs], path, clashes),
        _ => None,
    };
    let Some(combined) = combined else {
        clashes.push(path.to_owned());
        return ours.cloned();
    };
    let is_left_out = may_be_absent && combined == nothing;
    if is_left_out { None } else { Some(combined) }
}

/// `None` if the list at `path` is not one whose items are known by name.
fn named_list(lists: [&[Value]; 3], path: &str, clashes: &mut Vec<String>) -> Option<Value> {
    let key_fields = named_items::key_fields(path)?;
    let [base, ours, theirs] = lists.map(|list| NamedItems::new(list, key_fields));
    let sides = [base?, ours?, theirs?];
    let mut items = Vec::new();
    for key in named_items::merged_order(&sides) {
        let versions @ [base, ours, theirs] = sides.each_ref().map(|side| side.get(key));
        let inner = format!("{path}.{key}");
        let is_removed = ours.is_none() || theirs.is_none();
        if base.is_some() && is_removed && !is_same(base, ours.or(theirs)) {
            clashes.push(inner);
            items.extend(ours.cloned());
        } else {
            items.extend(value(versions, &inner, clashes));
        }
    }
    Some(Value::List(items.into()))
}

pub fn fields(sides: [&Fields; 3], path: &str, clashes: &mut Vec<String>) -> Fields {
    let names: BTreeSet<&Name> = sides.iter().flat_map(|side| side.iter()).map(|(name, _)| name).collect();
    let field = |name: &Name| {
        let inner = if path.is_empty() { name.to_string() } else { format!("{path}.{name}") };
        Some((name.clone(), value(sides.map(|side| side.get(name)), &inner, clashes)?))
    };
    names.into_iter().filter_map(field).collect()
}
