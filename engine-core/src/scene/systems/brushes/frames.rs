//! Which body each brush belongs to, and where in that body it is.
//!
//! A body is an entity that the game moves. Its brushes are worked out in its own space, so moving it changes none of
//! them. All other brushes are worked out in the world.

use glam::{Affine3A, DAffine3};
use rustc_hash::FxHashMap;

use crate::document::{Record, RecordId};
use crate::level::{
    Animator, Attachment, Character, Collider, ColliderMotion, Movable, Script, Transform, lets_cuts_out,
};
use crate::scene::LevelContext;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Frame {
    /// The nearest body at or above the entity. `None` if it is static.
    pub body: Option<RecordId>,
    pub body_from_local: DAffine3,
    pub world_from_body: DAffine3,
}

impl Frame {
    const WORLD: Self = Self { body: None, body_from_local: DAffine3::IDENTITY, world_from_body: DAffine3::IDENTITY };

    /// Whether both have the same place in the same body, wherever that is.
    pub fn is_alike(&self, other: &Self) -> bool {
        self.body == other.body && self.body_from_local == other.body_from_local
    }

    /// Places geometry that is in the body's space, for a look that is in the entity's.
    pub fn figure_from_part(&self) -> Affine3A {
        self.body_from_local.inverse().as_affine3a()
    }
}

/// What an entity means to the brushes below it, apart from its place.
#[derive(Clone, Copy, PartialEq)]
struct Traits {
    is_body: bool,
    lets_cuts_out: bool,
}

impl Traits {
    fn of(record: &Record) -> Self {
        let is_moved =
            record.has::<Movable>() || record.has::<Script>() || record.has::<Animator>() || record.has::<Attachment>();
        let motion = record.component::<Collider>().map(|collider| collider.motion);
        let is_simulated = matches!(motion, Some(ColliderMotion::Moved | ColliderMotion::Dynamic));
        let is_body = is_moved || is_simulated || record.has::<Character>();
        Self { is_body, lets_cuts_out: lets_cuts_out(record) }
    }
}

#[derive(Default)]
pub struct Frames {
    /// Of each entity that has been above a brush or a patch.
    traits: FxHashMap<RecordId, Traits>,
}

impl Frames {
    /// The entities below those of `stale` whose traits have changed. They have not moved, so nobody else lists them.
    pub fn unsettled(&mut self, level: &LevelContext, stale: &[RecordId]) -> Vec<RecordId> {
        let mut changed = Vec::new();
        for &id in stale {
            let Some(&known) = self.traits.get(&id) else { continue };
            if level.document.record(id).map(Traits::of) != Some(known) {
                self.traits.remove(&id);
                changed.push(id);
            }
        }
        level.hierarchy.with_descendants(&changed)
    }

    /// The frame of each of `ids`. It visits each of their ancestors once.
    pub fn of(&mut self, level: &LevelContext, ids: &[RecordId]) -> Vec<Frame> {
        let mut known = FxHashMap::default();
        let mut frames = Vec::with_capacity(ids.len());
        for &id in ids {
            let ancestors = level.hierarchy.lineage(id).skip(1);
            let unknown: Vec<_> = ancestors.take_while(|above| !known.contains_key(above)).collect();
            for above in unknown.into_iter().rev() {
                self.traits.extend(level.document.record(above).map(|record| (above, Traits::of(record))));
                known.insert(above, frame_of(level, above, &known));
            }
            frames.push(frame_of(level, id, &known));
        }
        frames
    }
}

/// `known` holds the frame of its parent.
fn frame_of(level: &LevelContext, id: RecordId, known: &FxHashMap<RecordId, Frame>) -> Frame {
    let Some(record) = level.document.record(id) else { return Frame::WORLD };
    if Traits::of(record).is_body {
        let world_from_body = level.hierarchy.exact_world_from_local(level.document, id);
        return Frame { body: Some(id), body_from_local: DAffine3::IDENTITY, world_from_body };
    }
    let above = level.hierarchy.parent(id).and_then(|parent| known.get(&parent)).unwrap_or(&Frame::WORLD);
    let parent_from_local = record.component::<Transform>().unwrap_or_default().exact_parent_from_local();
    Frame { body_from_local: above.body_from_local * parent_from_local, ..*above }
}
