//! Which entities are in which triggers.

use std::collections::BTreeSet;

use super::placement::mover;
use crate::document::RecordId;
use crate::runtime::world::{Entity, World};

/// A character, or a moved or dynamic collider, has entered or left a trigger.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct TriggerEvent {
    /// The entity of a trigger collider or a trigger brush.
    pub trigger: Entity,
    /// What has entered or left.
    pub other: Entity,
    /// False if it has left. That is also so when either has been destroyed.
    pub entered: bool,
}

/// Each trigger with each entity that is in it.
#[derive(Default)]
pub(super) struct Visits(BTreeSet<(RecordId, RecordId)>);

impl Visits {
    pub fn iter(&self) -> impl Iterator<Item = (RecordId, RecordId)> {
        self.0.iter().copied()
    }

    /// Returns the event to report, if any.
    pub fn record(&mut self, trigger: RecordId, other: RecordId, entered: bool, level: &World) -> Option<TriggerEvent> {
        let is_news = if entered {
            !are_one_thing(trigger, other, level) && self.0.insert((trigger, other))
        } else {
            self.0.remove(&(trigger, other))
        };
        let handle = |id| Entity { id, epoch: level.epoch() };
        is_news.then(|| TriggerEvent { trigger: handle(trigger), other: handle(other), entered })
    }
}

/// Whether they are parts of one thing, as a door's leaf and the trigger that opens it are.
fn are_one_thing(trigger: RecordId, other: RecordId, level: &World) -> bool {
    let carries_trigger = level.hierarchy.lineage(trigger).any(|above| above == other);
    carries_trigger || mover(other, level).is_some_and(|moving| mover(trigger, level) == Some(moving))
}
