//! What a running game falls back on while a file that others are made from is broken.
//!
//! The store keeps the last good version of a whole asset. That does not help a level whose prefab is half written,
//! since the level itself still loads.

use std::fmt;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use rustc_hash::{FxHashMap, FxHashSet};

use crate::document::Document;
use crate::id::AssetId;

#[derive(Default)]
struct Versions {
    documents: FxHashMap<AssetId, Document>,
    /// The assets that have loaded with all that they are made from.
    whole: FxHashSet<AssetId>,
}

/// Its copies share what it holds.
#[derive(Clone, Default)]
pub(crate) struct LastGood(Arc<Mutex<Versions>>);

impl LastGood {
    fn versions(&self) -> MutexGuard<'_, Versions> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn keep_document(&self, id: AssetId, document: Document) {
        self.versions().documents.insert(id, document);
    }

    pub fn document(&self, id: AssetId) -> Option<Document> {
        self.versions().documents.get(&id).cloned()
    }

    pub fn note_whole(&self, id: AssetId) {
        self.versions().whole.insert(id);
    }

    pub fn was_whole(&self, id: AssetId) -> bool {
        self.versions().whole.contains(&id)
    }

    /// Forgets the assets that are not wanted.
    pub fn retain(&self, is_wanted: impl Fn(AssetId) -> bool) {
        let mut versions = self.versions();
        versions.documents.retain(|id, _| is_wanted(*id));
        versions.whole.retain(|id| is_wanted(*id));
    }
}

/// It makes no difference to what a catalog holds.
impl PartialEq for LastGood {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl fmt::Debug for LastGood {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("LastGood")
    }
}
