//! Naming and selecting parts of an entity.

use std::collections::BTreeSet;

use engine_core::document::RecordId;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Part {
    /// By its index among the entity's handles.
    Handle(usize),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct RecordPart {
    pub record: RecordId,
    pub part: Part,
}

/// The selected parts of selected entities. All panes of the viewport share it.
pub type PartSelection = BTreeSet<RecordPart>;
