//! The user's own marks on a level.

use std::collections::BTreeSet;

use engine_core::document::{Document, RecordId};
use engine_core::level::Hierarchy;
use serde::{Deserialize, Serialize};

/// Per user, and never in the level. Hiding or locking an entity does the same to all below it.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Marks {
    pub hidden: BTreeSet<RecordId>,
    pub locked: BTreeSet<RecordId>,
    pub expanded: BTreeSet<RecordId>,
    /// If there are any, all else but lights is hidden.
    #[serde(skip)]
    pub isolated: BTreeSet<RecordId>,
    pub bookmarks: [Option<viewport::OrbitCamera>; 4],
}

impl Marks {
    pub fn existing_in(&self, document: &Document) -> Self {
        let kept = |ids: &BTreeSet<RecordId>| ids.iter().copied().filter(|id| document.record(*id).is_some()).collect();
        Self {
            hidden: kept(&self.hidden),
            locked: kept(&self.locked),
            expanded: kept(&self.expanded),
            isolated: BTreeSet::new(),
            bookmarks: self.bookmarks,
        }
    }

    pub(super) fn hides(&self, hierarchy: &Hierarchy, lights: &BTreeSet<RecordId>, id: RecordId) -> bool {
        let is_left_out =
            !self.isolated.is_empty() && !is_marked(&self.isolated, hierarchy, id) && !lights.contains(&id);
        is_left_out || is_marked(&self.hidden, hierarchy, id)
    }
}

/// Whether `id` or an entity above it is marked.
pub(super) fn is_marked(marked: &BTreeSet<RecordId>, hierarchy: &Hierarchy, id: RecordId) -> bool {
    !marked.is_empty() && hierarchy.lineage(id).any(|id| marked.contains(&id))
}
