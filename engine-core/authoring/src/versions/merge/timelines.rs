//! Merges the events of one name, or the keys of one curve, that both sides have changed. Each is known by its time.

use std::collections::{BTreeMap, BTreeSet};

use engine_core::reflect::{Fields, Name, Value};

/// Two new events of one name that lie closer than this are two tries at one event, such as the same footstep.
const SAME_EVENT_SECONDS: f32 = 0.1;

/// By the bits of their times, which sort as the times do unless they are negative.
type ByTime<'a> = BTreeMap<u32, &'a Value>;

fn number(item: &Value, name: &str) -> f32 {
    if let Some(Value::Float(number)) = item.as_fields().and_then(|fields| fields.get(name)) { *number } else { 0.0 }
}

pub fn time(item: &Value) -> f32 {
    number(item, "time")
}

/// `None` if two share a time.
fn by_time<'a>(items: &[&'a Value]) -> Option<ByTime<'a>> {
    let map: ByTime = items.iter().map(|item| (time(item).to_bits(), *item)).collect();
    (map.len() == items.len()).then_some(map)
}

/// The items at times where the base has none.
fn added<'a>(base: &ByTime, side: &ByTime<'a>) -> Vec<&'a Value> {
    side.iter().filter(|(time, _)| !base.contains_key(*time)).map(|(_, item)| *item).collect()
}

/// What one side has changed, or both alike. `None` if they have changed it differently.
fn agreed<T: PartialEq>([base, ours, theirs]: [T; 3]) -> Option<T> {
    if ours == base {
        return Some(theirs);
    }
    (theirs == base || theirs == ours).then_some(ours)
}

/// One item, of which each side has changed other fields.
fn merge_fields(sides: [Option<&Value>; 3]) -> Option<Value> {
    let sides = [sides[0]?.as_fields()?, sides[1]?.as_fields()?, sides[2]?.as_fields()?];
    let names: BTreeSet<&Name> = sides.iter().flat_map(|side| side.iter()).map(|(name, _)| name).collect();
    let mut merged = Fields::default();
    for name in names {
        merged = merged.with(name, agreed(sides.map(|side| side.get(name)))?.cloned());
    }
    Some(Value::Struct(merged))
}

fn merge_by_time([base, ours, theirs]: [&ByTime; 3]) -> Option<Vec<Value>> {
    // An item that is gone from both may have been moved to two places, which would look like two new ones.
    let is_gone_from_both = base.keys().any(|time| !ours.contains_key(time) && !theirs.contains_key(time));
    if is_gone_from_both && added(base, ours) != added(base, theirs) {
        return None;
    }
    let mut merged = Vec::new();
    for time in ours.keys().chain(theirs.keys()).collect::<BTreeSet<_>>() {
        let sides = [base, ours, theirs].map(|side| side.get(time).copied());
        match agreed(sides) {
            Some(item) => merged.extend(item.cloned()),
            None => merged.push(merge_fields(sides)?),
        }
    }
    Some(merged)
}

/// Whether an event of one list lies close to, or overlaps, a different one of the other. Both are in order of time.
fn crowd_each_other(ours: &[&Value], theirs: &[&Value]) -> bool {
    let reaches = |earlier: &[&Value], later: &[&Value]| {
        earlier.iter().any(|event| {
            let next = later.get(later.partition_point(|other| time(other) <= time(event)));
            next.is_some_and(|next| {
                let is_in_both = later.contains(event) && earlier.contains(next);
                time(next) < time(event) + number(event, "duration").max(SAME_EVENT_SECONDS) && !is_in_both
            })
        })
    };
    reaches(ours, theirs) || reaches(theirs, ours)
}

/// The events or markers of one name. `None` is a conflict.
pub fn merge_cues([base, ours, theirs]: [&[&Value]; 3]) -> Option<Vec<Value>> {
    let base = by_time(base)?;
    let ours = by_time(ours)?;
    let theirs = by_time(theirs)?;
    if crowd_each_other(&added(&base, &ours), &added(&base, &theirs)) {
        return None;
    }
    merge_by_time([&base, &ours, &theirs])
}

fn keys_of<'a>(curves: &[&'a Value]) -> Option<ByTime<'a>> {
    let [curve] = curves else { return None };
    let fields = curve.as_fields()?;
    // A base that is undecided has a field more, and settles nothing.
    if fields.iter().any(|(name, _)| name != "name" && name != "keys") {
        return None;
    }
    match fields.get("keys") {
        Some(Value::List(keys)) => by_time(&keys.iter().collect::<Vec<_>>()),
        Some(_) => None,
        None => Some(ByTime::new()),
    }
}

/// The curve of one name. Two curves that the sides have each drawn anew conflict, as does one that a side has deleted.
pub fn merge_curve([base, ours, theirs]: [&[&Value]; 3]) -> Option<Vec<Value>> {
    let keys = merge_by_time([&keys_of(base)?, &keys_of(ours)?, &keys_of(theirs)?])?;
    let keys = if keys.is_empty() { None } else { Some(Value::List(keys.into())) };
    Some(vec![Value::Struct(ours[0].as_fields()?.with("keys", keys))])
}
