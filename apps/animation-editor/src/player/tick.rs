//! What the preview keeps of each tick that it has played.

use std::sync::Arc;

use engine_core::animation::{Animator, Graph, RootMotion, Snapshot, TriggerFate};
use engine_core::document::RecordId;
use glam::Affine3A;

use crate::ground::Ground;

/// One tick of the past.
pub struct Tick {
    pub(super) graph: Arc<Graph>,
    /// The animator's state before the tick, with the tick's inputs set.
    pub(super) before: Snapshot,
    pub(super) seconds: f32,
    pub time: f64,
    /// Where the character stood for it.
    pub place: Affine3A,
    /// How far the character had come afterwards.
    pub travel: RootMotion,
    pub(super) ground: Ground,
    /// The state of each layer afterwards.
    pub states: Vec<String>,
    pub events: Vec<String>,
    pub has_transition: bool,
    pub triggers: Vec<TriggerMark>,
}

/// A trigger that was set, taken or dropped in a tick.
pub struct TriggerMark {
    pub parameter: RecordId,
    pub name: String,
    /// It was set just before the tick, and did not wait in its buffer.
    pub is_new: bool,
    pub fate: TriggerFate,
}

/// Ticks `animator`, and returns what happened for the past. `travel` has led to where it stands.
pub fn record(animator: &mut Animator, seconds: f32, travel: RootMotion, ground: Ground) -> Tick {
    let before = animator.snapshot().clone();
    animator.tick(seconds);
    Tick {
        graph: animator.graph().clone(),
        before,
        seconds,
        time: animator.time(),
        place: animator.place(),
        travel: travel.then(animator.root_motion()),
        ground,
        states: animator.states().map(str::to_owned).collect(),
        events: animator.events().map(|event| event.name.to_owned()).collect(),
        has_transition: animator.transitions().next().is_some(),
        triggers: trigger_marks(animator),
    }
}

/// As [`record`], for a tick of a trace. If the game did not say where the character was, root motion does.
pub fn record_traced(animator: &mut Animator, seconds: f32, last: Option<&Tick>) -> Tick {
    let place = animator.place();
    if place == Affine3A::IDENTITY {
        let travel = last.map(|tick| tick.travel).unwrap_or_default();
        return Tick { place: travel.to_affine(), ..record(animator, seconds, travel, Ground::default()) };
    }
    let forward = place.matrix3.z_axis;
    let travel = RootMotion { translation: place.translation.with_y(0.0).into(), turn: forward.x.atan2(forward.z) };
    record(animator, seconds, travel, Ground::default())
}

/// A trigger that only goes on waiting in its buffer has none.
fn trigger_marks(animator: &Animator) -> Vec<TriggerMark> {
    let notable = animator.triggers().filter(|it| it.is_new || it.fate != TriggerFate::Waiting);
    notable
        .map(|it| TriggerMark { parameter: it.parameter, name: it.name.to_owned(), is_new: it.is_new, fate: it.fate })
        .collect()
}
