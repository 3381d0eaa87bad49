use crate::{EditError, Transaction, order};
use engine_core::document::{Record, RecordId};
use engine_core::level::Hierarchy;

/// A place in the outliner.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Spot {
    /// After the last child of an entity, or of the level.
    Inside(Option<RecordId>),
    Before(RecordId),
    After(RecordId),
}

impl Spot {
    pub fn parent(self, hierarchy: &Hierarchy) -> Option<RecordId> {
        match self {
            Self::Inside(parent) => parent,
            Self::Before(sibling) | Self::After(sibling) => hierarchy.parent(sibling),
        }
    }

    pub fn neighbours(self, hierarchy: &Hierarchy) -> [Option<RecordId>; 2] {
        match self {
            Self::Inside(parent) => [hierarchy.children(parent).next_back(), None],
            Self::Before(next) => [hierarchy.siblings_around(next).0.next(), Some(next)],
            Self::After(previous) => [Some(previous), hierarchy.siblings_around(previous).1.next()],
        }
    }

    /// Order keys for `count` entities here. Siblings change only if a hand-written or merged file left no room.
    pub fn keys(self, tx: &mut Transaction, hierarchy: &Hierarchy, count: usize) -> Result<Vec<String>, EditError> {
        let between = |tx: &Transaction| {
            let [low, high] = self.neighbours(hierarchy).map(|id| tx.document().record(id?).map(Record::order));
            order::between(low, high, count)
        };
        if let Some(keys) = between(tx) {
            return Ok(keys);
        }
        let siblings: Vec<_> = hierarchy.children(self.parent(hierarchy)).collect();
        for (id, key) in siblings.iter().zip(order::sequence("V", siblings.len())) {
            tx.change(*id, |record| record.with_place(record.parent(), &key))?;
        }
        between(tx).ok_or_else(|| "There is no room for an entity at this place".into())
    }
}
