//! Hiding, locking and isolating: what the marks mean for each entity, and changing them.

use std::collections::BTreeSet;

use authoring::prefab::with_dependants;
use engine_core::document::{Document, RecordId};

use super::world::{World, set_member};

fn set_layer_mark(marked: &mut BTreeSet<String>, name: &str, is_marked: bool) {
    if is_marked {
        marked.insert(name.to_owned());
    } else {
        marked.remove(name);
    }
}

impl World {
    pub fn is_hidden(&self, id: RecordId) -> bool {
        self.marks.hides(&self.hierarchy, &self.layers, &self.lights, id)
    }

    /// The level around a prefab that is edited in place counts as locked.
    pub fn is_locked(&self, id: RecordId) -> bool {
        self.marks.locks(&self.hierarchy, &self.layers, id) || self.surroundings.contains(id)
    }

    /// Whether the viewport may pick and move it.
    pub fn is_touchable(&self, id: RecordId) -> bool {
        !self.is_hidden(id) && !self.is_locked(id)
    }

    /// Those of `tops` that are neither hidden nor locked.
    pub fn movable(&self) -> impl Iterator<Item = RecordId> {
        self.tops.iter().copied().filter(|id| self.is_touchable(*id))
    }

    /// A locked entity that would go if `tops` were deleted.
    pub fn locked_among(&self, document: &Document, tops: &[RecordId]) -> Option<RecordId> {
        if !self.marks.locks_anything() {
            return None;
        }
        with_dependants(document, &self.hierarchy, tops).into_iter().filter(|id| self.is_locked(*id)).min()
    }

    /// With none, everything is shown again.
    pub fn isolate(&mut self, ids: &[RecordId]) {
        self.marks.isolated = ids.iter().copied().collect();
        self.toggled.extend(self.hierarchy.children(None));
    }

    pub fn set_hidden(&mut self, id: RecordId, is_hidden: bool) {
        set_member(&mut self.marks.hidden, id, is_hidden);
        self.toggled.push(id);
    }

    pub fn set_locked(&mut self, id: RecordId, is_locked: bool) {
        set_member(&mut self.marks.locked, id, is_locked);
        self.revision += 1;
    }

    pub fn set_layer_hidden(&mut self, name: &str, is_hidden: bool) {
        set_layer_mark(&mut self.marks.hidden_layers, name, is_hidden);
        self.toggled.extend(self.layers.members(name));
    }

    pub fn set_layer_locked(&mut self, name: &str, is_locked: bool) {
        set_layer_mark(&mut self.marks.locked_layers, name, is_locked);
        self.revision += 1;
    }
}
