//! Which entities are in which layer.

use std::collections::{BTreeMap, BTreeSet};

use engine_core::document::RecordId;
use engine_core::level::Hierarchy;
use rustc_hash::{FxHashMap, FxHashSet};

#[derive(Default)]
pub struct Layers {
    name_of: FxHashMap<RecordId, String>,
    /// The entities that name each layer themselves. Those below them belong to it too.
    members: BTreeMap<String, FxHashSet<RecordId>>,
}

impl Layers {
    /// Returns whether that is a change.
    pub(super) fn set(&mut self, id: RecordId, name: Option<String>) -> bool {
        if self.name_of.get(&id) == name.as_ref() {
            return false;
        }
        if let Some(old) = self.name_of.remove(&id)
            && let Some(members) = self.members.get_mut(&old)
        {
            members.remove(&id);
            if members.is_empty() {
                self.members.remove(&old);
            }
        }
        if let Some(name) = name {
            self.members.entry(name.clone()).or_default().insert(id);
            self.name_of.insert(id, name);
        }
        true
    }

    /// In the order of the alphabet.
    pub fn names(&self) -> impl Iterator<Item = &String> {
        self.members.keys()
    }

    pub fn members(&self, name: &str) -> impl Iterator<Item = RecordId> {
        self.members.get(name).into_iter().flatten().copied()
    }

    pub fn count(&self, name: &str) -> usize {
        self.members.get(name).map_or(0, FxHashSet::len)
    }

    /// Whether `id` or an entity above it is in one of the layers called `names`.
    pub(super) fn is_in_any(&self, names: &BTreeSet<String>, hierarchy: &Hierarchy, id: RecordId) -> bool {
        !names.is_empty() && hierarchy.lineage(id).any(|id| self.name_of.get(&id).is_some_and(|it| names.contains(it)))
    }
}
