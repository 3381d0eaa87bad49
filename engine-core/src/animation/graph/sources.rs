//! The clips of a compiled graph, with what their timelines add.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::animation::clips::baked::BakedClip;
use crate::animation::clips::curves::BakedCurve;
use crate::animation::clips::timing::{Timing, time_in_pass};
use crate::document::RecordId;

/// One clip at one place in a tree.
#[derive(Debug)]
pub struct Source {
    pub id: RecordId,
    pub clip: Arc<BakedClip>,
    pub speed: f32,
    pub loops: bool,
    /// `None` unless it is a loop that keeps in phase.
    pub timing: Option<Arc<Timing>>,
    /// Zero for clips that move the whole body. Each additive or masked branch laid over those has its own number.
    pub branch: usize,
    pub events: Arc<[ClipEvent]>,
    /// Whether one of its events has a duration.
    pub has_spans: bool,
    /// In the order of their numbers among the graph's curve names.
    pub curves: Arc<[(usize, BakedCurve)]>,
    /// Its weight where both axes of its blendspace are zero.
    pub centre_weight: f32,
    /// How much one pass adds to its state's progress. It is under one only for a part of a sequence.
    pub pass_share: f64,
    /// Whether exit times come round again while it leads: in a loop, or in a picker that goes on for ever.
    pub recurs: bool,
}

impl Source {
    /// The seconds of its clip's own time in one pass. A clip of no length counts as short, so that it can play through.
    pub fn pass_length(&self) -> f64 {
        self.clip.duration.max(1e-3)
    }

    /// Where in its clip it is, when its clock shows `time`.
    pub fn clip_time(&self, time: f64) -> f64 {
        if self.loops { time_in_pass(time, self.clip.duration) } else { time.min(self.clip.duration) }
    }
}

/// What an event hands to the game.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Payload {
    pub text: String,
    pub numbers: Vec<f32>,
}

#[derive(Clone, Copy, Debug)]
pub struct ClipEvent {
    /// Seconds into the clip.
    pub time: f64,
    /// An index into the graph's event names.
    pub name: usize,
    /// Seconds of the clip. Zero is a moment, and anything else is a span.
    pub duration: f64,
    /// An index into the graph's payloads.
    pub payload: usize,
}
