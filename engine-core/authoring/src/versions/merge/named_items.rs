//! The lists in import settings whose items are known by name, and whose order may matter.

use engine_core::document::value_to_ron;
use engine_core::reflect::Value;
use rustc_hash::FxHashMap;

/// The fields that tell the items of the list at `path` apart, if it is such a list.
pub fn key_fields(path: &str) -> Option<&'static [&'static str]> {
    match path {
        "settings.cuts" | "settings.clip_edits" => Some(&["clip", "name"]),
        "settings.rig.bones" => Some(&["bone"]),
        "settings.rig.chains" | "settings.materials" => Some(&["name"]),
        _ => None,
    }
}

/// One side's list.
pub struct NamedItems<'a> {
    items: &'a [Value],
    keys: Vec<String>,
    places: FxHashMap<String, usize>,
}

impl<'a> NamedItems<'a> {
    /// `None` if two items have one key.
    pub fn new(items: &'a [Value], key_fields: &[&str]) -> Option<Self> {
        let key = |item: &Value| {
            let parts = key_fields.iter().filter_map(|name| item.as_fields()?.get(name));
            parts.map(|part| value_to_ron(part, None)).collect::<Vec<_>>().join(" as ")
        };
        let keys: Vec<_> = items.iter().map(key).collect();
        let places: FxHashMap<_, _> = keys.iter().cloned().zip(0..).collect();
        (places.len() == keys.len()).then_some(Self { items, keys, places })
    }

    pub fn get(&self, key: &str) -> Option<&'a Value> {
        self.places.get(key).map(|place| &self.items[*place])
    }

    fn keeps_order_of(&self, base: &Self) -> bool {
        self.keys.iter().filter_map(|key| base.places.get(key)).is_sorted()
    }
}

/// The keys of both sides, in the order of the one that has changed it. The other's own follow what they followed there.
pub fn merged_order<'a>([base, ours, theirs]: &'a [NamedItems; 3]) -> Vec<&'a str> {
    let takes_theirs = ours.keeps_order_of(base) && !theirs.keeps_order_of(base);
    let [leader, follower] = if takes_theirs { [theirs, ours] } else { [ours, theirs] };
    let mut ranked: Vec<_> = leader.keys.iter().enumerate().map(|(place, key)| (Some(place), key.as_str())).collect();
    let mut last_shared = None;
    for key in &follower.keys {
        match leader.places.get(key) {
            Some(place) => last_shared = Some(*place),
            None => ranked.push((last_shared, key)),
        }
    }
    ranked.sort_by_key(|(rank, _)| *rank);
    ranked.into_iter().map(|(_, key)| key).collect()
}
