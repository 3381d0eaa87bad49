//! Merging one value, part by part.

use std::collections::BTreeSet;

use engine_core::document::{Component, Conflicts, opened};
use engine_core::reflect::{Fields, Name, Value};
use rustc_hash::FxHashMap;

/// The base, ours and theirs.
type Sides<'a, T> = [Option<&'a T>; 3];

fn is_same(a: Option<&Value>, b: Option<&Value>) -> bool {
    a.zip(b).map_or(a.is_none() && b.is_none(), |(a, b)| a.is_like(b))
}

pub const OVERRIDES: &str = "Prefab.overrides";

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

pub fn fields(sides: [&Fields; 3], path: &str, clashes: &mut Vec<String>) -> Fields {
    let names: BTreeSet<&Name> = sides.iter().flat_map(|side| side.iter()).map(|(name, _)| name).collect();
    let field = |name: &Name| {
        let inner = if path.is_empty() { name.to_string() } else { format!("{path}.{name}") };
        Some((name.clone(), value(sides.map(|side| side.get(name)), &inner, clashes)?))
    };
    names.into_iter().filter_map(field).collect()
}
