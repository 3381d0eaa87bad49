//! Which entities have each name and each component, so that a search costs what it finds.

use std::cell::OnceCell;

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
struct Listings {
    names: Listing,
    components: Listing,
}

impl Listings {
    fn insert(&mut self, id: RecordId, record: &Record) {
        self.names.insert(record.name(), id);
        for component in component_names(record) {
            self.components.insert(component, id);
        }
    }

    fn remove(&mut self, id: RecordId, record: &Record) {
        self.names.remove(record.name(), id);
        for component in component_names(record) {
            self.components.remove(component, id);
        }
    }
}

#[derive(Default)]
pub struct Directory {
    listed: FxHashMap<RecordId, Record>,
    /// Made by the first search.
    listings: OnceCell<Listings>,
}

impl Directory {
    pub fn reserve(&mut self, entities: usize) {
        self.listed.reserve(entities);
    }

    fn listings(&self) -> &Listings {
        self.listings.get_or_init(|| {
            let mut listings = Listings::default();
            for (id, record) in &self.listed {
                listings.insert(*id, record);
            }
            listings
        })
    }

    pub fn names(&self) -> &Listing {
        &self.listings().names
    }

    pub fn components(&self) -> &Listing {
        &self.listings().components
    }

    /// As it was last listed.
    pub fn record(&self, id: RecordId) -> Option<&Record> {
        self.listed.get(&id)
    }

    pub fn set(&mut self, id: RecordId, record: Option<&Record>) {
        let old = match record {
            Some(record) => self.listed.insert(id, record.clone()),
            None => self.listed.remove(&id),
        };
        let Some(listings) = self.listings.get_mut() else { return };
        if let Some(old) = old {
            listings.remove(id, &old);
        }
        if let Some(record) = record {
            listings.insert(id, record);
        }
    }
}
