//! Events with a duration. Each span that has begun is remembered until its end has been reported.
//!
//! A span begins when the heaviest clip of its branch is inside it, however the clip got there. It ends at its own end,
//! or is interrupted when its state is left or its clip has no weight any more. If another clip becomes the heaviest
//! inside a span of the same name, that carries it on, and the game hears nothing.

use serde::{Deserialize, Serialize};

use crate::animation::animator::clocks::{Clocks, MAX_PASSES, SLACK};
use crate::animation::animator::events::{EventPhase, FiredEvent, MAX_EVENTS};
use crate::animation::graph::{ClipEvent, Graph, Payload};

/// How many spans can be active at once. Any more wait for room, and are missed if they end first.
pub const MAX_SPANS: usize = 64;

/// One event of one source.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct EventIndex {
    pub source: usize,
    pub event: usize,
}

impl EventIndex {
    pub fn get(self, graph: &Graph) -> ClipEvent {
        graph.sources[self.source].events[self.event]
    }

    fn fits(self, graph: &Graph) -> bool {
        graph.sources.get(self.source).is_some_and(|source| self.event < source.events.len())
    }
}

/// A span that has begun and not yet ended.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct OpenSpan {
    pub layer: usize,
    /// The event that began it, whose payload it keeps.
    pub origin: EventIndex,
    /// The event that carries it on now.
    pub carrier: EventIndex,
    /// The carrier's start on its source's clock.
    pub start: f64,
    /// The animator's time when it began.
    pub began: f64,
}

/// A span that an edit of the graph has taken away. The next tick reports it as interrupted.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct LostSpan {
    pub name: String,
    pub duration: f32,
    pub payload: Payload,
}

impl OpenSpan {
    pub fn fits(&self, graph: &Graph) -> bool {
        self.layer < graph.layers.len() && self.origin.fits(graph) && self.carrier.fits(graph)
    }

    /// The share of it that has played.
    pub fn progress(&self, graph: &Graph, clocks: &Clocks) -> f32 {
        let played = clocks.sources[self.carrier.source].time - self.start;
        ((played / self.carrier.get(graph).duration) as f32).clamp(0.0, 1.0)
    }
}

/// One layer's spans, at the start of a step.
pub struct Spans<'a> {
    pub graph: &'a Graph,
    pub layer: usize,
    /// Those of all layers. Neither list is grown, because a tick allocates nothing.
    pub open: &'a mut Vec<OpenSpan>,
    pub fired: &'a mut Vec<FiredEvent>,
    /// The animator's time at the start of the tick.
    pub tick_start: f64,
    /// Seconds from the start of the tick to the start of the step.
    pub step_start: f64,
}

/// The step that a layer's state is about to take.
#[derive(Clone, Copy)]
pub struct Step<'a> {
    pub clocks: &'a Clocks,
    pub state: usize,
    pub seconds: f64,
    /// The state's phase after it.
    pub phase: f64,
}

/// The stretch of one source's clock that a step passes over.
#[derive(Clone, Copy)]
struct Sweep {
    from: f64,
    to: f64,
    seconds: f64,
}

impl Sweep {
    /// Seconds into the step at which the clock shows `time`.
    fn delay_of(self, time: f64) -> f64 {
        if time <= self.from || self.to <= self.from {
            return 0.0;
        }
        ((time - self.from) / (self.to - self.from)).min(1.0) * self.seconds
    }
}

impl Step<'_> {
    fn sweep(self, graph: &Graph, source: usize) -> Sweep {
        let to = self.clocks.time_after(graph, source, self.seconds, self.phase);
        Sweep { from: self.clocks.sources[source].time, to, seconds: self.seconds }
    }

    /// When and how a span ends in this step, if it does.
    fn end_of(self, graph: &Graph, span: &OpenSpan) -> Option<(f64, EventPhase)> {
        let source = span.carrier.source;
        let clock = self.clocks.sources[source];
        let sweep = self.sweep(graph, source);
        let has_weight = clock.influence > 0.0 || clock.rank() > 0.0;
        let has_started_over = sweep.to < span.start - 2.0 * SLACK;
        if !has_weight || has_started_over || !graph.states[self.state].sources.contains(&source) {
            return Some((0.0, EventPhase::Interrupted));
        }
        let end = span.start + span.carrier.get(graph).duration;
        (end <= sweep.to + SLACK).then_some((sweep.delay_of(end), EventPhase::End))
    }
}

impl Spans<'_> {
    /// Reports the spans that begin and end in a step. The clocks have not moved yet.
    pub fn play(&mut self, step: Step) {
        let graph = self.graph;
        for index in graph.states[step.state].sources.clone() {
            let source = &graph.sources[index];
            if source.has_spans
                && step.clocks.sources[index].rank() > 0.0
                && step.clocks.heaviest(graph, step.state, |other| other.branch == source.branch) == Some(index)
            {
                self.begin_those_of(index, step);
            }
        }
        self.end_where(|span| step.end_of(graph, span));
    }

    /// Ends all of the layer's spans now.
    pub fn interrupt(&mut self) {
        self.end_where(|_| Some((0.0, EventPhase::Interrupted)));
    }

    fn begin_those_of(&mut self, index: usize, step: Step) {
        let source = &self.graph.sources[index];
        let sweep = step.sweep(self.graph, index);
        let length = source.pass_length();
        for (number, event) in source.events.iter().enumerate().filter(|(_, event)| event.duration > 0.0) {
            // As with a moment, one on the first frame belongs to the pass that starts.
            let latest_start = if event.time == 0.0 { sweep.to - SLACK } else { sweep.to + SLACK };
            let first_pass = if source.loops { ((sweep.from - event.time) / length).floor() } else { 0.0 };
            let passes = if source.loops { MAX_PASSES } else { 1 };
            for pass in 0..passes {
                let start = event.time + (first_pass + pass as f64) * length;
                if start > latest_start {
                    break;
                }
                if start + event.duration > sweep.from + SLACK {
                    self.begin(EventIndex { source: index, event: number }, start, sweep.delay_of(start), step);
                }
            }
        }
    }

    /// Begins a span `delay` seconds into the step, unless it is open, or another clip's is open for it to carry on.
    fn begin(&mut self, carrier: EventIndex, start: f64, delay: f64, step: Step) {
        let Self { graph, layer, .. } = *self;
        if self.open.iter().any(|span| span.carrier == carrier && (span.start - start).abs() < SLACK) {
            return;
        }
        let event = carrier.get(graph);
        let lasts_until_then = |span: &OpenSpan| match step.end_of(graph, span) {
            Some((end, EventPhase::End)) => end > delay,
            Some(_) => delay == 0.0,
            None => true,
        };
        let is_of_other_clip = |span: &OpenSpan| {
            span.layer == layer
                && span.carrier.source != carrier.source
                && span.carrier.get(graph).name == event.name
                && graph.sources[span.carrier.source].branch == graph.sources[carrier.source].branch
        };
        if let Some(span) = self.open.iter_mut().find(|span| is_of_other_clip(span) && lasts_until_then(span)) {
            span.carrier = carrier;
            span.start = start;
        } else if self.open.len() < MAX_SPANS && self.fired.len() < MAX_EVENTS {
            let began = self.tick_start + self.step_start + delay;
            self.open.push(OpenSpan { layer, origin: carrier, carrier, start, began });
            self.fire(event, EventPhase::Begin, delay, false);
        }
    }

    /// There is always room for an end, since the list of events has a place to spare for each open span.
    fn end_where(&mut self, end_of: impl Fn(&OpenSpan) -> Option<(f64, EventPhase)>) {
        let mut index = 0;
        while let Some(&span) = self.open.get(index) {
            let end = if span.layer == self.layer { end_of(&span) } else { None };
            let Some((delay, phase)) = end else {
                index += 1;
                continue;
            };
            self.open.remove(index);
            let has_lasted = self.tick_start + self.step_start + delay > span.began + 1e-6;
            self.fire(span.origin.get(self.graph), phase, delay, has_lasted);
        }
    }

    fn fire(&mut self, event: ClipEvent, phase: EventPhase, delay: f64, goes_first: bool) {
        let order = self.fired.len();
        self.fired.push(FiredEvent { event, phase, delay: (self.step_start + delay) as f32, goes_first, order });
    }
}
