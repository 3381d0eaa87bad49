//! Plays a graph through timed settings, as `quintet simulate` does.

use std::collections::BTreeMap;
use std::sync::Arc;

use engine_core::animation::{Animator, Event, EventPhase, Graph, RootMotion, Trace};
use glam::Vec3;
use serde_json::{Value, json};

/// Of transitions, events and values of curves together.
const MAX_REPORTED: usize = 1_000_000;

#[derive(Default)]
pub struct Simulation {
    pub seconds: f64,
    /// Ticks a second.
    pub rate: f64,
    /// Each is a time, a parameter's name and its value from then on.
    pub settings: Vec<(f64, String, Setting)>,
    pub is_traced: bool,
    /// For its random pickers.
    pub seed: u64,
    /// The names of the curves whose values are wanted, after each tick.
    pub curves: Vec<String>,
}

/// A parameter's value.
#[derive(Clone, Copy)]
pub enum Setting {
    Number(f64),
    Vector(Vec3),
}

/// What happened while a graph played.
#[derive(Default)]
pub struct Playback {
    pub transitions: Vec<Value>,
    pub events: Vec<Value>,
    /// The ends of events with a duration.
    pub ends: Vec<Value>,
    /// Each wanted curve's name, with the time and the value after each tick.
    pub curves: BTreeMap<String, Vec<(f64, f32)>>,
    pub travel: RootMotion,
    pub trace: Option<Trace>,
}

impl Playback {
    pub fn to_json(&self) -> Value {
        let root_motion = self.travel.translation.to_array();
        let mut all = json!({ "transitions": self.transitions, "events": self.events, "root_motion": root_motion });
        if !self.ends.is_empty() {
            all["ends"] = json!(self.ends);
        }
        for (name, samples) in &self.curves {
            let samples = samples.iter().map(|(time, value)| json!({ "time": time, "value": shortest(*value) }));
            all["curves"][name] = samples.collect();
        }
        all
    }

    fn note(&mut self, event: Event, time: f64) {
        let mut entry = json!({ "time": time, "name": event.name });
        if event.phase.is_end() {
            entry["interrupted"] = json!(event.phase == EventPhase::Interrupted);
            self.ends.push(entry);
            return;
        }
        if event.phase == EventPhase::Begin {
            entry["duration"] = json!(shortest(event.duration));
        }
        if !event.text.is_empty() {
            entry["text"] = json!(event.text);
        }
        if !event.numbers.is_empty() {
            entry["numbers"] = event.numbers.iter().map(|number| shortest(*number)).collect();
        }
        self.events.push(entry);
    }

    fn count(&self) -> usize {
        let samples: usize = self.curves.values().map(Vec::len).sum();
        self.transitions.len() + self.events.len() + self.ends.len() + samples
    }
}

/// The number as it was typed: 0.4, and not 0.4000000059604645.
fn shortest(number: f32) -> f64 {
    number.to_string().parse().unwrap_or_default()
}

impl Simulation {
    pub fn play(mut self, graph: Arc<Graph>) -> Result<Playback, String> {
        let mut animator = Animator::seeded(graph, self.seed);
        self.settings.sort_by(|a, b| a.0.total_cmp(&b.0));
        let mut settings = self.settings.into_iter().peekable();
        let mut played = Playback::default();
        for name in self.curves {
            if animator.curve(&name).is_none() {
                let names = animator.graph().curve_names().join(", ");
                return Err(format!("it has no curve \"{name}\"; it has: {names}"));
            }
            played.curves.insert(name, Vec::new());
        }
        if self.is_traced {
            played.trace = Some(Trace::starting_at(&animator));
        }
        for tick in 0..(self.seconds * self.rate - 1e-6).ceil() as u64 {
            let start = tick as f64 / self.rate;
            while let Some((_, name, value)) = settings.next_if(|(time, ..)| *time <= start + 1e-9) {
                match value {
                    Setting::Number(number) => animator.set(&name, number),
                    Setting::Vector(vector) => animator.set_vector(&name, vector),
                };
            }
            // As in a game. Otherwise a trace would hold a place for each tick, which nothing reads.
            if animator.graph().needs_place() {
                animator.set_place(played.travel.to_affine());
            }
            let length = (self.seconds - start).min(1.0 / self.rate) as f32;
            match &mut played.trace {
                Some(trace) => trace.tick(&mut animator, length),
                None => animator.tick(length),
            }
            let time = |delay: f32| ((start + f64::from(delay)) * 1e6).round() / 1e6;
            for taken in animator.transitions() {
                played.transitions.push(json!({ "time": time(taken.delay), "from": taken.from, "to": taken.to }));
            }
            for event in animator.events_and_ends() {
                played.note(event, time(event.delay));
            }
            for (name, samples) in &mut played.curves {
                samples.push((time(length), animator.curve(name).unwrap_or_default()));
            }
            if played.count() > MAX_REPORTED {
                let what = if played.curves.is_empty() { "transitions and events" } else { "events and values" };
                return Err(format!("after {start:.0} s it passes the limit of {MAX_REPORTED} {what}"));
            }
            played.travel = played.travel.then(animator.root_motion());
        }
        Ok(played)
    }
}
