//! The lists that are merged item by item. Any other list counts as one value.

use std::collections::{BTreeMap, BTreeSet};

use engine_core::document::{Component, Conflicts, value_to_ron};
use engine_core::reflect::Value;

use super::timelines::{self, time};

pub const OVERRIDES: &str = "Prefab.overrides";

/// What tells an item from the others in its list.
type Key = [String; 2];

/// The items of one list, by key. Several may share one, as a clip's footsteps do.
type Groups<'a> = BTreeMap<Key, Vec<&'a Value>>;

#[derive(Clone, Copy, PartialEq)]
pub enum KeyedList {
    /// By entity and field.
    Overrides,
    /// By all that they say, so that none is dropped before it is settled.
    Conflicts,
    /// A clip's events or markers, by name and then by time.
    Cues,
    /// A clip's curves by name, and then their keys by time.
    Curves,
    /// A set of names, such as those of hidden meshes.
    Names,
}

fn field<'a>(item: &'a Value, name: &str) -> Option<&'a Value> {
    item.as_fields()?.get(name)
}

fn text(item: &Value, name: &str) -> String {
    field(item, name).and_then(Value::as_text).unwrap_or_default().to_owned()
}

/// Whether the sides have given one cue two new names. By name alone, that would look like two new cues.
fn is_renamed_apart(lists: [&[Value]; 3]) -> bool {
    let names_by_time = |cues: &[Value]| {
        let mut names = BTreeMap::<u32, BTreeSet<String>>::new();
        for cue in cues {
            names.entry(time(cue).to_bits()).or_default().insert(text(cue, "name"));
        }
        names
    };
    let [base, ours, theirs] = lists.map(names_by_time);
    base.iter().any(|(time, old)| {
        let Some((ours, theirs)) = ours.get(time).zip(theirs.get(time)) else { return false };
        let is_gone_from_both = old.iter().any(|name| !ours.contains(name) && !theirs.contains(name));
        is_gone_from_both && !ours.is_subset(old) && !theirs.is_subset(old) && ours != theirs
    })
}

impl KeyedList {
    /// For the dotted path of a field.
    pub fn at(path: &str) -> Option<Self> {
        match path {
            OVERRIDES => Some(Self::Overrides),
            Conflicts::NAME => Some(Self::Conflicts),
            "Timeline.events" | "Timeline.markers" => Some(Self::Cues),
            "Timeline.curves" => Some(Self::Curves),
            "Mesh.hidden_meshes" | "Appearance.hidden_meshes" => Some(Self::Names),
            _ => None,
        }
    }

    pub fn key(self, item: &Value) -> Key {
        match self {
            Self::Overrides => [text(item, "entity"), text(item, "field")],
            Self::Conflicts => [text(item, "field"), value_to_ron(item, None)],
            Self::Cues | Self::Curves => [text(item, "name"), String::new()],
            Self::Names => [item.as_text().unwrap_or_default().to_owned(), String::new()],
        }
    }

    fn groups(self, list: &[Value]) -> Groups<'_> {
        let mut groups = Groups::new();
        for item in list {
            groups.entry(self.key(item)).or_default().push(item);
        }
        groups
    }

    /// Also returns whether there was a clash. Ours is taken there.
    pub fn merge(self, lists: [&[Value]; 3]) -> (Value, bool) {
        if self == Self::Cues && is_renamed_apart(lists) {
            return (Value::List(lists[1].into()), true);
        }
        let [base, ours, theirs] = lists.map(|list| self.groups(list));
        let keys: BTreeSet<_> = ours.keys().chain(theirs.keys()).collect();
        let differs = |key: &&Key| ours.get(*key) != theirs.get(*key);
        let our_changes: BTreeSet<_> =
            keys.iter().copied().filter(differs).filter(|key| ours.get(*key) != base.get(*key)).collect();
        let mut items = Vec::new();
        let mut has_clash = false;
        for key in keys {
            let is_their_change = differs(&key) && theirs.get(key) != base.get(key);
            let is_contested = is_their_change && self.overlaps_any(key, &our_changes);
            if is_contested && let Some(merged) = self.merge_group([&base, &ours, &theirs], key) {
                items.extend(merged);
                continue;
            }
            let takes_theirs = if self == Self::Overrides && key[1] == "order" && our_changes.contains(key) {
                // A place among siblings is no clash. It goes with the parent, as a record's does.
                let parent = [key[0].clone(), "parent".to_owned()];
                is_their_change && ours.get(&parent) == base.get(&parent) && theirs.get(&parent) != base.get(&parent)
            } else {
                has_clash |= is_contested;
                is_their_change && !is_contested
            };
            let side = if takes_theirs { &theirs } else { &ours };
            items.extend(side.get(key).into_iter().flatten().copied().cloned());
        }
        if self == Self::Cues {
            items.sort_by(|a, b| time(a).total_cmp(&time(b)));
        }
        (Value::List(items.into()), has_clash)
    }

    /// The items of one key, which both sides have changed. `None` if they clash.
    fn merge_group(self, sides: [&Groups; 3], key: &Key) -> Option<Vec<Value>> {
        let groups = sides.map(|side| side.get(key).map_or(&[][..], Vec::as_slice));
        match self {
            Self::Cues => timelines::merge_cues(groups),
            Self::Curves => timelines::merge_curve(groups),
            Self::Overrides | Self::Conflicts | Self::Names => None,
        }
    }

    /// An override of a whole component overlaps those of its fields, and a removal all those of its entity.
    fn overlaps_any(self, key: &Key, others: &BTreeSet<&Key>) -> bool {
        if self != Self::Overrides {
            return others.contains(key);
        }
        let lies_in = |inner: &str, outer: &str| {
            outer.is_empty() || inner.strip_prefix(outer).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
        };
        let first_of_entity = [key[0].clone(), String::new()];
        let mut of_entity = others.range::<&Key, _>(&first_of_entity..).take_while(|other| other[0] == key[0]);
        of_entity.any(|other| lies_in(&key[1], &other[1]) || lies_in(&other[1], &key[1]))
    }
}
