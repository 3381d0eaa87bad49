//! Telling who has moved an entity that physics moves too.

use glam::{Affine3A, Vec3};
use physics::Motion;

use crate::document::{Record, RecordId};
use crate::level::{Animator, Attachment, Character, Movable, Script, Transform};
use crate::runtime::world::World;

/// What moves farther than this in one tick has been put there: it carries and strikes nothing.
pub(super) const MAX_TRAVEL: f32 = 3.0;

/// Where an entity was when the simulation last agreed with it.
#[derive(Clone, Copy)]
pub(super) struct Placement {
    pub world_from_local: Affine3A,
    pub local: Transform,
    parent: Option<RecordId>,
}

/// What has happened to an entity's place since then.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Change {
    None,
    /// An entity above it is on its way. Physics still says where this one is.
    Dragged,
    /// The game has put it, or the group that it is in, somewhere else.
    Put,
}

impl Placement {
    pub fn of(id: RecordId, level: &World) -> Self {
        Self {
            world_from_local: level.hierarchy.world_from_local(id),
            local: level.document.component(id).unwrap_or_default(),
            parent: level.hierarchy.parent(id),
        }
    }

    pub fn position(&self) -> Vec3 {
        self.world_from_local.translation.into()
    }

    /// A character may be turned and scaled freely, so for one, `counts_turns` is false.
    pub fn change(&self, now: &Self, counts_turns: bool, level: &World) -> Change {
        let distance = self.position().distance(now.position());
        let rounding = 2e-5_f32.max(self.position().abs().max_element() * 2.0 * f32::EPSILON);
        let has_turned = counts_turns && self.world_from_local.matrix3 != now.world_from_local.matrix3;
        if distance <= rounding && !has_turned {
            return Change::None;
        }
        let is_same_locally = self.parent == now.parent
            && self.local.position == now.local.position
            && (!counts_turns || self.local.rotation == now.local.rotation);
        let has_mover_above = now.parent.and_then(|parent| mover(parent, level)).is_some();
        if is_same_locally && has_mover_above && distance < MAX_TRAVEL { Change::Dragged } else { Change::Put }
    }
}

/// The nearest entity at or above `id` that is made to move.
pub(super) fn mover(id: RecordId, level: &World) -> Option<RecordId> {
    let is_marked = |record: &Record| {
        let is_played = record.has::<Script>() || record.has::<Animator>() || record.has::<Attachment>();
        is_played || record.has::<Movable>() || record.has::<Character>()
    };
    let colliders = level.colliders.borrow();
    let is_body =
        |id| colliders.get(id).is_some_and(|collider| collider.motion == Motion::Dynamic && collider.body == id);
    level.hierarchy.lineage(id).find(|&id| is_body(id) || level.document.record(id).is_some_and(is_marked))
}
