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
    /// Returns whether the first has just come.
    pub fn update(&mut self, document: &OpenDocument, changed: &[RecordId]) -> bool {
        let holds = |id: &RecordId| {
            document.record(*id).is_some_and(|it| it.has::<document::Conflicts>() && it.instance().is_none())
        };
        let was_clear = self.holders.is_empty();
        self.holders.extend(changed.iter().copied().filter(holds));
        if !changed.is_empty() && !self.holders.is_empty() {
            self.holders.retain(holds);
            self.listed = self
                .holders
                .iter()
                .flat_map(|id| {
                    document.component::<document::Conflicts>(*id).unwrap_or_default().0.into_iter().map(|it| (*id, it))
                })
                .collect();
        }
        was_clear && !self.holders.is_empty()
    }
}
