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

    fn set(&mut self, key: &str, id: RecordId, is_listed: bool) {
        if is_listed {
            self.0.entry(key.into()).or_default().insert(id);
        } else if self.0.get_mut(key).is_some_and(|ids| ids.remove(&id) && ids.is_empty()) {
            self.0.remove(key);
        }
    }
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
        let old = self.listed.remove(&id);
        for (record, is_listed) in old.iter().map(|it| (it, false)).chain(record.map(|it| (it, true))) {
            self.names.set(record.name(), id, is_listed);
            let components = record.iter().filter(|(name, _)| !["name", "parent", "order"].contains(&name.as_str()));
            components.for_each(|(name, _)| self.components.set(name, id, is_listed));
        }
        self.listed.extend(record.map(|record| (id, record.clone())));
    }
}
