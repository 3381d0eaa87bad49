//! The user's own marks on a level.

use std::collections::BTreeSet;

use engine_core::document::{Document, RecordId};
use engine_core::level::Hierarchy;
use serde::{Deserialize, Serialize};

use super::layers::Layers;

/// Per user, and never in the level. Hiding or locking an entity does the same to all below it.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Marks {
    pub hidden: BTreeSet<RecordId>,
    pub locked: BTreeSet<RecordId>,
    pub hidden_layers: BTreeSet<String>,
    pub locked_layers: BTreeSet<String>,
    pub expanded: BTreeSet<RecordId>,
    /// If there are any, all else but lights is hidden.
    #[serde(skip)]
    pub isolated: BTreeSet<RecordId>,
    pub bookmarks: [Option<viewport::OrbitCamera>; 4],
    /// Where the section was last, in metres.
    pub section_height: Option<f32>,
    pub has_section: bool,
    /// The name of the agent whose navigation mesh is shown. Empty stands for the first.
    pub navigation_agent: String,
}

impl Marks {
    /// Without the marks on what is gone.
    pub fn existing_in(&self, document: &Document, layers: &Layers) -> Self {
        let mut kept = self.clone();
        for ids in [&mut kept.hidden, &mut kept.locked, &mut kept.expanded] {
            ids.retain(|id| document.record(*id).is_some());
        }
        for names in [&mut kept.hidden_layers, &mut kept.locked_layers] {
            names.retain(|name| layers.count(name) > 0);
        }
        kept
    }

    /// The height above which the level is cut off.
    pub fn section(&self) -> Option<f32> {
        if self.has_section { self.section_height } else { None }
    }

    pub fn hides_anything(&self) -> bool {
        !self.hidden.is_empty() || !self.hidden_layers.is_empty() || !self.isolated.is_empty()
    }

    pub fn locks_anything(&self) -> bool {
        !self.locked.is_empty() || !self.locked_layers.is_empty()
    }

    pub(super) fn hides(
        &self,
        hierarchy: &Hierarchy,
        layers: &Layers,
        lights: &BTreeSet<RecordId>,
        id: RecordId,
    ) -> bool {
        let is_left_out =
            !self.isolated.is_empty() && !is_marked(&self.isolated, hierarchy, id) && !lights.contains(&id);
        is_left_out || is_marked(&self.hidden, hierarchy, id) || layers.is_in_any(&self.hidden_layers, hierarchy, id)
    }

    pub(super) fn locks(&self, hierarchy: &Hierarchy, layers: &Layers, id: RecordId) -> bool {
        is_marked(&self.locked, hierarchy, id) || layers.is_in_any(&self.locked_layers, hierarchy, id)
    }
}

/// Whether `id` or an entity above it is marked.
fn is_marked(marked: &BTreeSet<RecordId>, hierarchy: &Hierarchy, id: RecordId) -> bool {
    !marked.is_empty() && hierarchy.lineage(id).any(|id| marked.contains(&id))
}
