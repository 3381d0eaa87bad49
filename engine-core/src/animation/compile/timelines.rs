//! Compiles the clips' timelines: their events, markers and curves.

use std::sync::Arc;

use super::Compiler;
use crate::Severity;
use crate::animation::clips::curves::BakedCurve;
use crate::animation::clips::timing::Timing;
use crate::animation::components::{CurveKey, EventCue, FloatCurve, Timeline};
use crate::animation::graph::{ClipEvent, Payload};
use crate::assets::AssetRef;
use crate::document::RecordId;

/// Of different names, in one graph. Each is worked out in every tick.
const MAX_CURVES: usize = 1024;
const MAX_NUMBERS: usize = EventCue::MAX_NUMBERS;
/// The shortest span, in seconds. It is far above the tolerance with which times are compared.
const MIN_SPAN: f64 = 1e-4;
/// A time that is typed to the millisecond may lie this far past its clip's end without being a mistake.
const ROUNDING: f32 = 1e-3;

/// A clip's timeline, shared by all the nodes that play the clip.
#[derive(Clone)]
pub struct Cues {
    /// As a loop has them. A span may run on over its end.
    pub events_of_loop: Arc<[ClipEvent]>,
    /// With each span cut off at the clip's end.
    pub events: Arc<[ClipEvent]>,
    pub timing: Arc<Timing>,
    pub curves: Arc<[(usize, BakedCurve)]>,
}

impl Compiler<'_> {
    /// Gathers each clip's timeline, and numbers the curves, so that any node can name one.
    pub(super) fn read_timelines(&mut self) {
        self.graph.payloads.push(Payload::default());
        for (id, timeline) in self.children::<Timeline>(None) {
            self.number_curves(id, &timeline);
            let entry = self.timelines.entry(timeline.clip.clone());
            let (_, whole) =
                entry.or_insert_with(|| (id, Timeline { clip: timeline.clip.clone(), ..Timeline::default() }));
            whole.absorb(timeline);
        }
    }

    fn number_curves(&mut self, id: RecordId, timeline: &Timeline) {
        let mut seen = rustc_hash::FxHashSet::default();
        for FloatCurve { name, .. } in &timeline.curves {
            if name.is_empty() {
                self.report_timeline(
                    Severity::Warning,
                    id,
                    timeline,
                    "a curve has no name, so nothing can read it".into(),
                );
                continue;
            }
            if !seen.insert(name) {
                let cause = format!("two curves are named \"{name}\", so their keys play as one curve");
                self.report_timeline(Severity::Warning, id, timeline, cause);
            }
            if self.graph.curve_numbers.contains_key(name) {
                continue;
            }
            if self.graph.curve_names.len() == MAX_CURVES {
                let cause = format!("the curve \"{name}\" passes the limit of {MAX_CURVES} curves in a graph");
                self.report_timeline(Severity::Error, id, timeline, cause);
                return;
            }
            self.graph.curve_numbers.insert(name.clone(), self.graph.curve_names.len());
            self.graph.curve_names.push(name.clone());
        }
    }

    /// The number of the curve that a node names, or `None` if it names none.
    pub(super) fn curve(&mut self, user: RecordId, name: &str) -> Option<usize> {
        let number = self.graph.curve_number(name);
        if number.is_none() && !name.is_empty() {
            self.report(Severity::Warning, user, format!("no clip has a curve named \"{name}\""));
        }
        number
    }

    /// A timeline has no name of its own, so its problems are named by its clip.
    fn report_timeline(&mut self, severity: Severity, id: RecordId, timeline: &Timeline, cause: String) {
        let clip = timeline.clip.split_part().map_or("", |(_, name)| name);
        let problem = crate::Diagnostic::error(self.path, format!("The timeline of {clip}: {cause}")).about(id);
        self.graph.problems.push(crate::Diagnostic { severity, ..problem });
    }

    pub(super) fn cues_of(&mut self, clip: &AssetRef, duration: f64) -> Cues {
        if let Some(known) = self.cues.get(clip) {
            return known.clone();
        }
        let (id, timeline) = self.timelines.remove(clip).unwrap_or_default();
        for (severity, cause) in faults_of(&timeline, duration as f32) {
            self.report_timeline(severity, id, &timeline, cause);
        }
        let events_of_loop: Arc<[_]> = timeline.events.iter().map(|cue| self.event(cue, duration)).collect();
        let cues = Cues {
            events: events_of_loop.iter().map(|event| cut_off(*event, duration)).collect(),
            events_of_loop,
            timing: Timing::new(&timeline.markers, duration).into(),
            curves: self.baked_curves(&timeline.curves).into(),
        };
        self.cues.insert(clip.clone(), cues.clone());
        cues
    }

    fn event(&mut self, cue: &EventCue, clip_duration: f64) -> ClipEvent {
        let name = *self.event_numbers.entry(cue.name.clone()).or_insert_with_key(|name| {
            self.graph.event_names.push(name.clone());
            self.graph.event_names.len() - 1
        });
        let mut payload = 0;
        if !cue.text.is_empty() || !cue.numbers.is_empty() {
            payload = self.graph.payloads.len();
            let numbers = cue.numbers.iter().take(MAX_NUMBERS);
            let numbers = numbers.map(|number| if number.is_finite() { *number } else { 0.0 }).collect();
            self.graph.payloads.push(Payload { text: cue.text.clone(), numbers });
        }
        let duration = if cue.duration > 0.0 { f64::from(cue.duration).min(clip_duration).max(MIN_SPAN) } else { 0.0 };
        // One that is left past the end of a shortened clip comes at that end, and must not run on into a loop's start.
        if duration > 0.0 && f64::from(cue.time - ROUNDING) > clip_duration {
            return ClipEvent { time: (clip_duration - 2.0 * MIN_SPAN).max(0.0), name, duration: MIN_SPAN, payload };
        }
        ClipEvent { time: f64::from(cue.time).max(0.0).min(clip_duration), name, duration, payload }
    }

    fn baked_curves(&self, curves: &[FloatCurve]) -> Vec<(usize, BakedCurve)> {
        let mut baked = Vec::new();
        for curve in curves {
            if let Some(number) = self.graph.curve_number(&curve.name)
                && curve.keys.iter().any(CurveKey::is_finite)
            {
                baked.push((number, BakedCurve::new(&curve.keys)));
            }
        }
        baked.sort_by_key(|(number, _)| *number);
        baked
    }
}

/// An event as a clip that does not loop has it.
fn cut_off(event: ClipEvent, clip_duration: f64) -> ClipEvent {
    let left = (clip_duration - event.time).max(MIN_SPAN);
    ClipEvent { duration: event.duration.min(left), ..event }
}

fn faults_of(timeline: &Timeline, duration: f32) -> Vec<(Severity, String)> {
    let mut faults = Vec::new();
    for EventCue { name, time, duration: span, numbers, .. } in &timeline.events {
        if *time > duration + ROUNDING {
            let cause = format!("the event \"{name}\" is at {time} s, so it comes at the clip's end at {duration} s");
            faults.push((Severity::Warning, cause));
        }
        if *span > duration + ROUNDING {
            let cause = format!("the event \"{name}\" lasts {span} s, which is cut to the clip's {duration} s");
            faults.push((Severity::Warning, cause));
        } else if *span < 0.0 || span.is_nan() {
            faults.push((Severity::Warning, format!("the event \"{name}\" lasts {span} s, which counts as zero")));
        }
        if numbers.len() > MAX_NUMBERS {
            let cause = format!("the event \"{name}\" has {} numbers, over the limit of {MAX_NUMBERS}", numbers.len());
            faults.push((Severity::Error, cause));
        } else if numbers.iter().any(|number| !number.is_finite()) {
            faults.push((Severity::Error, format!("the event \"{name}\" has a number that is not finite")));
        }
    }
    for FloatCurve { name, keys } in &timeline.curves {
        if !keys.iter().all(CurveKey::is_finite) {
            faults.push((Severity::Error, format!("the curve \"{name}\" has a key that is not finite")));
        } else if keys.iter().any(|key| key.time > duration + ROUNDING) {
            let cause = format!("the curve \"{name}\" has a key past the clip's end at {duration} s");
            faults.push((Severity::Warning, cause));
        }
    }
    faults
}
