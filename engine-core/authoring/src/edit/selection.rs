use engine_core::document::RecordId;
use rustc_hash::FxHashSet;

/// The selected records. It lives outside the document, so selecting is never an undo step.
#[derive(Clone, Debug, Default)]
pub struct Selection {
    ids: FxHashSet<RecordId>,
    active: Option<RecordId>,
    revision: u64,
}

impl Selection {
    /// In no particular order.
    pub fn ids(&self) -> impl ExactSizeIterator<Item = RecordId> + Clone {
        self.ids.iter().copied()
    }

    pub fn len(&self) -> usize {
        self.ids.len()
    }

    pub fn is_empty(&self) -> bool {
        self.ids.is_empty()
    }

    pub fn contains(&self, id: RecordId) -> bool {
        self.ids.contains(&id)
    }

    /// The one selected last. There is one whenever anything is selected.
    pub fn active(&self) -> Option<RecordId> {
        self.active
    }

    /// Goes up with every change.
    pub fn revision(&self) -> u64 {
        self.revision
    }

    pub fn clear(&mut self) {
        self.set([]);
    }

    pub fn set(&mut self, ids: impl IntoIterator<Item = RecordId>) {
        self.ids = FxHashSet::default();
        self.active = None;
        self.add(ids);
    }

    pub fn add(&mut self, ids: impl IntoIterator<Item = RecordId>) {
        self.ids.extend(ids.into_iter().inspect(|id| self.active = Some(*id)));
        self.revision += 1;
    }

    pub fn remove(&mut self, ids: impl IntoIterator<Item = RecordId>) {
        for id in ids {
            if self.ids.remove(&id) {
                self.revision += 1;
            }
        }
        if self.active.is_some_and(|id| !self.ids.contains(&id)) {
            self.active = self.ids.iter().next().copied();
        }
    }

    pub fn toggle(&mut self, id: RecordId) {
        if self.contains(id) { self.remove([id]) } else { self.add([id]) }
    }
}
