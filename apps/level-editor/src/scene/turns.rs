//! Where turned entities are before their transforms are rounded, so that turn after turn does not drift.

use std::cell::RefCell;
use std::rc::Rc;

use engine_core::document::RecordId;
use engine_core::level::{Transform, as_typed};
use glam::{DQuat, DVec3, EulerRot};
use rustc_hash::FxHashMap;

/// A transform, with the position and the orientation that it was rounded from.
#[derive(Clone, Copy, Debug)]
pub struct ExactPose {
    pub stored: Transform,
    pub position: DVec3,
    pub orientation: DQuat,
}

impl ExactPose {
    fn as_typed(stored: Transform) -> Self {
        let radians = as_typed(stored.rotation).map(f64::to_radians);
        let orientation = DQuat::from_euler(EulerRot::YXZ, radians.y, radians.x, radians.z);
        Self { stored, position: as_typed(stored.position), orientation }
    }

    pub fn turned_to(&self, position: DVec3, orientation: DQuat) -> Self {
        let stored = self.stored.turned_to(orientation.as_quat()).moved_to(position.as_vec3());
        Self { stored, position, orientation }
    }
}

/// Each turned entity's pose after its last turn and before it, since that turn may be cancelled or undone.
#[derive(Clone, Default)]
pub struct Turns(Rc<RefCell<FxHashMap<RecordId, [ExactPose; 2]>>>);

impl Turns {
    /// A transform that anything else has changed counts as typed.
    pub fn pose_of(&self, id: RecordId, stored: Transform) -> ExactPose {
        let known = self.0.borrow().get(&id).and_then(|poses| poses.iter().find(|pose| pose.stored == stored).copied());
        known.unwrap_or_else(|| ExactPose::as_typed(stored))
    }

    pub fn note(&self, id: RecordId, before: ExactPose, after: ExactPose) {
        self.0.borrow_mut().insert(id, [before, after]);
    }
}
