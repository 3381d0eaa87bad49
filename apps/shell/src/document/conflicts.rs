//! The conflicts that a merge left in a document.

use std::collections::BTreeSet;

use authoring::OpenDocument;
use engine_core::document::{self, Conflict, RecordId};

#[derive(Default)]
pub struct Conflicts {
    holders: BTreeSet<RecordId>,
    pub listed: Vec<(RecordId, Conflict)>,
}

impl Conflicts {
    /// Returns whether there are conflicts now, and were none before.
    pub fn update(&mut self, document: &OpenDocument, changed: &[RecordId]) -> bool {
        let holds = |id: &RecordId| {
            document
                .record(*id)
                .is_some_and(|record| record.has::<document::Conflicts>() && record.instance().is_none())
        };
        let was_clear = self.holders.is_empty();
        self.holders.extend(changed.iter().copied().filter(holds));
        if !changed.is_empty() && !self.holders.is_empty() {
            self.holders.retain(holds);
            self.listed.clear();
            for &id in &self.holders {
                let conflicts = document.component::<document::Conflicts>(id).unwrap_or_default();
                self.listed.extend(conflicts.0.into_iter().map(|conflict| (id, conflict)));
            }
        }
        was_clear && !self.holders.is_empty()
    }
}
