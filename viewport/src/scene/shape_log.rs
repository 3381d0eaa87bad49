//! Where the objects that cast shadows have lately changed.

use std::collections::VecDeque;

use engine_core::Bounds;

const MAX_CHANGES: usize = 1024;

#[derive(Debug, Default)]
pub struct ShapeLog {
    /// The scene's revision after each change, and the box that it touched. The oldest comes first.
    changes: VecDeque<(u64, Bounds)>,
    /// The revision of the last change that was dropped.
    forgotten: u64,
}

impl ShapeLog {
    pub fn note(&mut self, revision: u64, bounds: Bounds) {
        if self.changes.len() == MAX_CHANGES
            && let Some((oldest, _)) = self.changes.pop_front()
        {
            self.forgotten = oldest;
        }
        self.changes.push_back((revision, bounds));
    }

    /// False only if nothing that touches `region` has changed after the revision `since`.
    pub fn may_have_changed(&self, since: u64, region: &Bounds) -> bool {
        let mut later = self.changes.iter().rev().take_while(|(revision, _)| *revision > since);
        since < self.forgotten || later.any(|(_, bounds)| bounds.touches(region))
    }
}
