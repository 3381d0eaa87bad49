//! Which entities have each name and each component, so that a search costs what it finds.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::document::{Record, RecordId};
use crate::reflect::Name;

#[derive(Default)]
pub struct Listing(FxHashMap<Name, FxHashSet<RecordId>>);

impl Listing {
    pub fn under(&self, key: &str) -> impl Iterator<Item = RecordId> + use<'_> {
        self.0.get(key).into_iter().flatten().copied()
    }

    fn insert(&mut self, key: &str, id: RecordId) {
        self.0.entry(key.into()).or_default().insert(id);
    }

    fn remove(&mut self, key: &str, id: RecordId) {
        let Some(ids) = self.0.get_mut(key) else { return };
        ids.remove(&id);
        if ids.is_empty() {
            self.0.remove(key);
        }
    }
}

fn component_names(record: &Record) -> impl Iterator<Item = &str> {
    record.iter().map(|(name, _)| name.as_str()).filter(|name| !["name", "parent", "order"].contains(name))
}

#[derive(Default)]
pub struct Directory {
    listed: FxHashMap<RecordId, Record>,
    pub names: Listing,
    pub components: Listing,
}

impl Directory {
    /// As it was last listed.
    pub fn record(&self, id: RecordId) -> Option<&Record> {
        self.listed.get(&id)
    }

    pub fn set(&mut self, id: RecordId, record: Option<&Record>) {
        if let Some(old) = self.listed.remove(&id) {
            self.names.remove(old.name(), id);
            for component in component_names(&old) {
                self.components.remove(component, id);
            }
        }
        if let Some(record) = record {
            self.names.insert(record.name(), id);
            for component in component_names(record) {
                self.components.insert(component, id);
            }
            self.listed.insert(id, record.clone());
        }
    }
}
