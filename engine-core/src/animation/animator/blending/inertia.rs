//! Inertialised transitions. Only the new state plays, with an offset that starts at the old pose and dies away.
//!
//! The offset starts at the velocity with which the two poses part, so each joint keeps its pose and its velocity. That
//! velocity is measured, not worked out: the old pose coasts on for two ticks, and is compared with the new state in each.
//! So it is right for any tree, and for a transition that interrupts another.

use glam::Vec4;
use serde::{Deserialize, Serialize};

use crate::animation::graph::Graph;

/// In a longer tick, a straight line is no guess at where a pose would have gone, so no velocity is carried.
const MAX_COAST: f32 = 0.051;
/// A velocity of more than this many times that of the tick before comes from a cut, and is held to that.
const MAX_SPEEDUP: f32 = 2.0;

/// What is left of the offset when `share` of the time has passed. It starts level, and ends with no acceleration.
pub fn offset_left(share: f32) -> f32 {
    let rest = 1.0 - share;
    rest * rest * rest * (1.0 + 3.0 * share)
}

/// How far a velocity of one has carried by then. It starts with a slope of one, and ends as the offset does.
fn drift_left(share: f32) -> f32 {
    let rest = 1.0 - share;
    rest * rest * rest * share
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
enum Stage {
    /// The transition has been taken, and the new state has not been seen yet.
    Taken,
    /// The offset is known, and the next tick gives its velocity.
    Measuring,
    #[default]
    Decaying,
}

/// One layer's momentum. Its lists are empty unless the layer has an inertialised transition.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Inertia {
    /// How fast each number of the layer's pose changed in the last tick.
    change: Vec<Vec4>,
    /// The same without cuts.
    velocity: Vec<Vec4>,
    /// How the old pose differed from the new state's, `since` seconds into the transition.
    offset: Vec<Vec4>,
    /// How fast that changed.
    drift: Vec<Vec4>,
    since: f32,
    stage: Stage,
}

/// How far a transition has come, in seconds.
#[derive(Clone, Copy)]
pub struct Progress {
    pub elapsed: f32,
    pub duration: f32,
}

impl Inertia {
    pub fn new(rows: usize) -> Self {
        let zeros = vec![Vec4::ZERO; rows];
        Self { change: zeros.clone(), velocity: zeros.clone(), offset: zeros.clone(), drift: zeros, ..Self::default() }
    }

    pub fn has_rows(&self, rows: usize) -> bool {
        [&self.change, &self.velocity, &self.offset, &self.drift].iter().all(|list| list.len() == rows)
    }

    pub fn start(&mut self) {
        self.stage = Stage::Taken;
    }

    /// Compares the new state's `pose` with where the pose of `seconds` ago, `before`, would have coasted to.
    pub fn measure(
        &mut self,
        graph: &Graph,
        progress: Progress,
        seconds: f32,
        [before, pose]: [&[Vec4]; 2],
        spare: &mut [Vec4],
    ) {
        let is_short = seconds <= MAX_COAST;
        match self.stage {
            Stage::Taken => {
                let coasts = is_short && progress.elapsed <= progress.duration * 0.5;
                let offset = &mut spare[..pose.len()];
                self.coast(graph, before, if coasts { seconds } else { 0.0 }, pose, offset);
                graph.layout.align(offset, &graph.no_difference);
                self.offset.copy_from_slice(offset);
                self.drift.fill(Vec4::ZERO);
                self.since = if coasts { progress.elapsed } else { 0.0 };
                self.stage = if coasts { Stage::Measuring } else { Stage::Decaying };
            }
            Stage::Measuring if seconds > 1e-6 => {
                self.stage = Stage::Decaying;
                if is_short {
                    let later = &mut spare[..pose.len()];
                    self.coast(graph, before, seconds, pose, later);
                    graph.layout.align(later, &self.offset);
                    for ((drift, later), offset) in self.drift.iter_mut().zip(later).zip(&self.offset) {
                        *drift = (*later - *offset) / seconds;
                    }
                }
            }
            Stage::Measuring | Stage::Decaying => {}
        }
    }

    /// Writes how `before`, moved on by `seconds`, differs from `pose`.
    fn coast(&self, graph: &Graph, before: &[Vec4], seconds: f32, pose: &[Vec4], difference: &mut [Vec4]) {
        for ((row, before), velocity) in difference.iter_mut().zip(before).zip(&self.velocity) {
            *row = *before + *velocity * seconds;
        }
        graph.layout.normalize(difference);
        graph.layout.subtract(difference, pose);
    }

    /// Adds what is left of the offset to the new state's `pose`.
    pub fn apply(&self, graph: &Graph, progress: Progress, pose: &mut [Vec4], spare: &mut [Vec4]) {
        let seconds = progress.duration - self.since;
        let share = ((progress.elapsed - self.since) / seconds).clamp(0.0, 1.0);
        let offset_weight = offset_left(share);
        let drift_weight = drift_left(share) * seconds;
        let difference = &mut spare[..pose.len()];
        for (index, row) in difference.iter_mut().enumerate() {
            let none = graph.no_difference[index];
            *row = none + (self.offset[index] - none) * offset_weight + self.drift[index] * drift_weight;
        }
        graph.layout.add(pose, difference, 1.0, None);
    }

    /// Notes the velocity of a layer that went from `before` to `pose` in a tick.
    pub fn follow(&mut self, graph: &Graph, before: &mut [Vec4], pose: &[Vec4], seconds: f32) {
        if seconds <= 1e-6 {
            return;
        }
        graph.layout.align(before, pose);
        for (index, change) in self.change.iter_mut().enumerate() {
            let limit = change.abs() * MAX_SPEEDUP;
            *change = (pose[index] - before[index]) / seconds;
            self.velocity[index] = change.min(limit).max(-limit);
        }
    }
}
