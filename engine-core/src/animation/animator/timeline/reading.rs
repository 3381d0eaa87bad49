//! What a game reads of the timelines after a tick: events, active spans and curves.

use super::spans::LostSpan;
use crate::animation::animator::Animator;
use crate::animation::animator::events::{EventPhase, FiredEvent};
use crate::animation::graph::Payload;

/// An event of a clip's timeline, which the last tick passed.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Event<'a> {
    /// As the timeline has it.
    pub name: &'a str,
    /// Its place in [`crate::animation::Graph::event_names`]. It is past the end of those if an edit took the name away.
    pub number: usize,
    /// Seconds into the tick.
    pub delay: f32,
    /// Whether it is a moment, a beginning or an end.
    pub phase: EventPhase,
    /// In seconds of its clip. It is zero for a moment.
    pub duration: f32,
    /// The text of its payload.
    pub text: &'a str,
    /// The numbers of its payload.
    pub numbers: &'a [f32],
}

/// An event with a duration, which has begun and not yet ended.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct ActiveEvent<'a> {
    /// As the timeline has it.
    pub name: &'a str,
    /// Its place in [`crate::animation::Graph::event_names`].
    pub number: usize,
    /// The share of it that has played, from 0 to 1.
    pub progress: f32,
    /// In seconds of its clip.
    pub duration: f32,
    /// The text of its payload.
    pub text: &'a str,
    /// The numbers of its payload.
    pub numbers: &'a [f32],
}

impl Animator {
    /// The events that the last tick passed or began, in order of time. Each is listed once, whatever its duration.
    pub fn events(&self) -> impl Iterator<Item = Event<'_>> {
        self.events.iter().filter(|fired| !fired.phase.is_end()).map(|fired| self.fired_event(fired))
    }

    /// As [`Self::events`], with the ends of those that have a duration.
    pub fn events_and_ends(&self) -> impl Iterator<Item = Event<'_>> {
        let lost = self.lost_spans.iter().map(|span| self.lost_event(span));
        lost.chain(self.events.iter().map(|fired| self.fired_event(fired)))
    }

    fn fired_event(&self, &FiredEvent { event, phase, delay, .. }: &FiredEvent) -> Event<'_> {
        let Payload { text, numbers } = &self.graph.payloads[event.payload];
        let name = &self.graph.event_names[event.name];
        Event { name, number: event.name, delay, phase, duration: event.duration as f32, text, numbers }
    }

    fn lost_event<'a>(&self, span: &'a LostSpan) -> Event<'a> {
        let LostSpan { name, duration, payload: Payload { text, numbers } } = span;
        let names = &self.graph.event_names;
        let number = names.iter().position(|other| other == name).unwrap_or(names.len());
        Event { name, number, delay: 0.0, phase: EventPhase::Interrupted, duration: *duration, text, numbers }
    }

    /// The events that have begun and not yet ended, the oldest first.
    pub fn active_events(&self) -> impl Iterator<Item = ActiveEvent<'_>> {
        let graph = &*self.graph;
        self.state.spans.iter().map(move |span| {
            let event = span.origin.get(graph);
            let Payload { text, numbers } = &graph.payloads[event.payload];
            ActiveEvent {
                name: &graph.event_names[event.name],
                number: event.name,
                progress: span.progress(graph, &self.state.clocks),
                duration: event.duration as f32,
                text,
                numbers,
            }
        })
    }

    /// The share of an event that has played, if one of this name is active.
    pub fn event_progress(&self, name: &str) -> Option<f32> {
        self.active_events().find(|event| event.name == name).map(|event| event.progress)
    }

    /// A curve's value, blended as the poses are. A clip that lacks the curve counts as zero. `None` if no timeline has it.
    pub fn curve(&self, name: &str) -> Option<f32> {
        self.curve_by_number(self.graph.curve_number(name)?)
    }

    /// As [`Self::curve`], by place in [`crate::animation::Graph::curve_names`].
    pub fn curve_by_number(&self, number: usize) -> Option<f32> {
        self.curves.get(number).map(|value| value.sum)
    }

    /// Each curve's name and value, by their numbers.
    pub fn curves(&self) -> impl Iterator<Item = (&str, f32)> {
        self.graph.curve_names.iter().zip(&self.curves).map(|(name, value)| (name.as_str(), value.sum))
    }
}
