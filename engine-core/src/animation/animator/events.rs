//! Collects the events that clips pass in a tick, and drops echoes.
//!
//! When another clip becomes the heaviest in a blend, it may come to a footstep that the last one has just given. That
//! second footstep is an echo.

use super::clocks::Passed;
use crate::animation::graph::{ClipEvent, Graph};

/// How many moments and beginnings one tick can report. Any more are dropped.
pub const MAX_EVENTS: usize = 256;
/// An event is an echo if another clip gave it within this share of the usual gap between two of them.
const ECHO_WINDOW: f64 = 0.4;

/// What has happened to an event.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum EventPhase {
    /// An event with no duration has been passed.
    Moment,
    /// An event with a duration has begun. Exactly one `End` or `Interrupted` follows, in this tick or a later one.
    Begin,
    /// It has played to its end.
    End,
    /// It has ended early: its state was left, its clip or its layer lost all weight, or an edit took it away.
    Interrupted,
}

impl EventPhase {
    /// Whether it is `End` or `Interrupted`.
    pub fn is_end(self) -> bool {
        matches!(self, Self::End | Self::Interrupted)
    }

    /// `"moment"`, `"begin"`, `"end"` or `"interrupted"`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Moment => "moment",
            Self::Begin => "begin",
            Self::End => "end",
            Self::Interrupted => "interrupted",
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct FiredEvent {
    pub event: ClipEvent,
    pub phase: EventPhase,
    /// Seconds into the tick.
    pub delay: f32,
    /// An end goes before what begins at the same time, unless that is its own beginning.
    pub goes_first: bool,
    /// How many were fired before it.
    pub order: usize,
}

impl FiredEvent {
    /// Puts a tick's events in order of time.
    pub fn sort(events: &mut [Self]) {
        let tie_break = |fired: &Self| (!fired.goes_first, fired.event.name, fired.order);
        events.sort_unstable_by(|a, b| a.delay.total_cmp(&b.delay).then(tie_break(a).cmp(&tie_break(b))));
    }
}

/// Takes one layer's events during one step, which is the part of a tick between two transitions.
pub struct EventSink<'a> {
    pub graph: &'a Graph,
    /// It is never grown, because a tick allocates nothing.
    pub fired: &'a mut Vec<FiredEvent>,
    /// For each event name, when this layer last fired it and from which source.
    pub last_fired: &'a mut [(f64, usize)],
    /// A layer that has no weight fires nothing.
    pub has_weight: bool,
    /// The animator's time at the start of the tick.
    pub tick_start: f64,
    /// Seconds from the start of the tick to the start of the step.
    pub step_start: f64,
}

impl EventSink<'_> {
    pub fn fire(&mut self, passed: Passed) {
        if !self.has_weight || self.fired.len() >= MAX_EVENTS {
            return;
        }
        let now = self.tick_start + self.step_start + passed.delay;
        if !self.is_echo(passed, now) {
            self.fired.push(FiredEvent {
                event: passed.event,
                phase: EventPhase::Moment,
                delay: (self.step_start + passed.delay) as f32,
                goes_first: false,
                order: self.fired.len(),
            });
            self.last_fired[passed.event.name] = (now, passed.source);
        }
    }

    fn is_echo(&self, passed: Passed, now: f64) -> bool {
        let name = passed.event.name;
        let (last_time, last_source) = self.last_fired[name];
        let source = &self.graph.sources[passed.source];
        if last_source == passed.source || !source.loops {
            return false;
        }
        let per_pass = source.events.iter().filter(|other| other.name == name).count();
        let mean_gap = source.clip.duration / per_pass as f64;
        now - last_time < mean_gap * ECHO_WINDOW
    }
}
