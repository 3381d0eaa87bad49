//! Collects the events that clips pass in a tick, and drops echoes.
//!
//! When another clip becomes the heaviest in a blend, it may come to a footstep that the last one has just given. That
//! second footstep is an echo.

use super::clocks::Passed;
use crate::animation::graph::Graph;

/// An event is an echo if another clip gave it within this share of the usual gap between two of them.
const ECHO_WINDOW: f64 = 0.4;

#[derive(Clone, Copy, Debug)]
pub struct FiredEvent {
    /// An index into the graph's event names.
    pub name: usize,
    /// Seconds into the tick.
    pub delay: f32,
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
    pub fn fire(&mut self, event: Passed) {
        if !self.has_weight || self.fired.len() == self.fired.capacity() {
            return;
        }
        let now = self.tick_start + self.step_start + event.delay;
        if !self.is_echo(event, now) {
            self.fired.push(FiredEvent { name: event.name, delay: (self.step_start + event.delay) as f32 });
            self.last_fired[event.name] = (now, event.source);
        }
    }

    fn is_echo(&self, event: Passed, now: f64) -> bool {
        let (last_time, last_source) = self.last_fired[event.name];
        let source = &self.graph.sources[event.source];
        if last_source == event.source || !source.loops {
            return false;
        }
        let per_pass = source.events.iter().filter(|other| other.name == event.name).count();
        let mean_gap = source.clip.duration / per_pass as f64;
        now - last_time < mean_gap * ECHO_WINDOW
    }
}
