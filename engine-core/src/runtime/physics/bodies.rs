//! The bodies that stand for a level's colliders.

use std::collections::BTreeSet;
use std::sync::Arc;

use physics::{Body, BodyId, Motion, Pose};
use rustc_hash::FxHashMap;

use super::placement::{Change, MAX_TRAVEL, Placement};
use crate::collision::{Colliders, EntityCollider, Feed};
use crate::document::RecordId;
use crate::level::{Character, Transform};
use crate::runtime::world::World;

/// One entity's body, which may hold the colliders of entities below it too.
pub(super) struct Tracked {
    pub body: BodyId,
    pub placement: Placement,
    motion: Motion,
    /// The tick before which the game last moved it.
    moved_at: Option<u64>,
}

#[derive(Default)]
pub(super) struct Bodies {
    feed: Feed,
    /// The colliders as they were last taken in.
    known: FxHashMap<RecordId, Arc<EntityCollider>>,
    pub tracked: FxHashMap<RecordId, Tracked>,
    /// Entities to look at again though their colliders have not changed.
    pub stale: Vec<RecordId>,
    /// The bodies made since this was last emptied.
    pub added: Vec<(BodyId, RecordId)>,
    /// Those removed since then.
    pub removed: Vec<BodyId>,
    /// The dynamic entities that an entity above has dragged from their bodies.
    pub dragged: Vec<RecordId>,
    pub tick: u64,
}

/// A character's capsule stands for it and for all that it carries. Only triggers there count.
fn is_carried(id: RecordId, collider: &EntityCollider, level: &World) -> bool {
    let is_character = |id| level.document.record(id).is_some_and(|record| record.has::<Character>());
    is_character(id) || (!collider.trigger && level.hierarchy.lineage(id).any(is_character))
}

impl Bodies {
    /// The entity whose body holds this one's collider.
    pub fn owner(&self, id: RecordId) -> Option<RecordId> {
        Some(self.known.get(&id)?.body)
    }

    /// Takes in the colliders that have come, gone, moved or changed.
    pub fn follow(&mut self, level: &World, colliders: &Colliders, physics: &mut physics::World) {
        let mut changed = colliders.take_changes(&mut self.feed);
        changed.append(&mut self.stale);
        let mut reshaped = BTreeSet::new();
        let mut moved = BTreeSet::new();
        for id in changed {
            let new = colliders.get(id).filter(|collider| !is_carried(id, collider, level));
            let old = match new {
                Some(new) => self.known.insert(id, new.clone()),
                None => self.known.remove(&id),
            };
            match (&old, new) {
                (Some(old), Some(new)) if new.differs_only_in_place(old) => {
                    moved.extend((new.body == id).then_some(id))
                }
                _ => reshaped.extend(old.iter().chain(new).map(|collider| collider.body)),
            }
        }
        for &id in moved.difference(&reshaped) {
            self.follow_place(id, level, physics);
        }
        for id in reshaped {
            self.rebuild(id, level, colliders, physics);
        }
    }

    fn rebuild(&mut self, id: RecordId, level: &World, colliders: &Colliders, physics: &mut physics::World) {
        let Some(body) = self.known.get(&id).and_then(|_| colliders.body(id)) else {
            if let Some(gone) = self.tracked.remove(&id) {
                physics.remove(gone.body);
                self.removed.push(gone.body);
            }
            return;
        };
        let motion = body.motion;
        let placement = Placement::of(id, level);
        let body = match self.tracked.get(&id) {
            Some(tracked) => {
                physics.replace(tracked.body, body);
                tracked.body
            }
            None => {
                let added = physics.add(body);
                self.added.push((added, id));
                added
            }
        };
        self.tracked.insert(id, Tracked { body, placement, motion, moved_at: None });
    }

    fn follow_place(&mut self, id: RecordId, level: &World, physics: &mut physics::World) {
        let (Some(tracked), Some(collider)) = (self.tracked.get_mut(&id), self.known.get(&id)) else { return };
        let now = Placement::of(id, level);
        let before = std::mem::replace(&mut tracked.placement, now);
        let (pose, _) = Pose::split(now.world_from_local);
        if collider.motion == Motion::Dynamic {
            match before.change(&now, true, level) {
                Change::None => {}
                Change::Dragged => self.dragged.push(id),
                Change::Put => physics.teleport(tracked.body, pose),
            }
            return;
        }
        if before.world_from_local == now.world_from_local {
            return;
        }
        let is_on_its_way = tracked.moved_at.replace(self.tick).is_some_and(|tick| tick + 1 == self.tick);
        if tracked.motion == Motion::Static && is_on_its_way {
            // Another entity's script may move a door or a lift that nothing marks as moving. It must still carry.
            tracked.motion = Motion::Moved;
            let pose = physics.pose(tracked.body).unwrap_or(pose);
            physics.replace(tracked.body, Body { pose, motion: Motion::Moved, ..collider.to_body() });
        }
        if before.position().distance(now.position()) < MAX_TRAVEL {
            physics.move_to(tracked.body, pose);
        } else {
            physics.teleport(tracked.body, pose);
        }
    }

    /// The transform that puts a dynamic entity where its body is.
    pub fn transform(&self, id: RecordId, level: &World, physics: &physics::World) -> Option<Transform> {
        let tracked = self.tracked.get(&id)?;
        let (_, scale) = Pose::split(tracked.placement.world_from_local);
        let local = level.hierarchy.world_from_parent(id).inverse() * physics.pose(tracked.body)?.to_affine() * scale;
        let old = tracked.placement.local;
        local.is_finite().then(|| Transform { scale: old.scale, ..old.fitted_to(&local) })
    }
}
