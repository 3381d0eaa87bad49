//! Plays a graph through timed settings, as `quintet simulate` does.

use std::sync::Arc;

use engine_core::animation::{Animator, Graph, RootMotion, Trace};
use serde_json::{Value, json};

/// Of transitions and events together.
const MAX_REPORTED: usize = 1_000_000;

pub struct Simulation {
    pub seconds: f64,
    /// Ticks a second.
    pub rate: f64,
    /// Each is a time, a parameter's name and its value from then on.
    pub settings: Vec<(f64, String, f64)>,
    pub is_traced: bool,
}

/// What happened while a graph played.
#[derive(Default)]
pub struct Playback {
    pub transitions: Vec<Value>,
    pub events: Vec<Value>,
    pub travel: RootMotion,
    pub trace: Option<Trace>,
}

impl Playback {
    pub fn to_json(&self) -> Value {
        let root_motion = self.travel.translation.to_array();
        json!({ "transitions": self.transitions, "events": self.events, "root_motion": root_motion })
    }
}

impl Simulation {
    pub fn play(mut self, graph: Arc<Graph>) -> Result<Playback, String> {
        let mut animator = Animator::new(graph);
        self.settings.sort_by(|a, b| a.0.total_cmp(&b.0));
        let mut settings = self.settings.into_iter().peekable();
        let mut played = Playback::default();
        if self.is_traced {
            played.trace = Some(Trace::starting_at(&animator));
        }
        for tick in 0..(self.seconds * self.rate - 1e-6).ceil() as u64 {
            let start = tick as f64 / self.rate;
            while let Some((_, name, value)) = settings.next_if(|(time, ..)| *time <= start + 1e-9) {
                animator.set(&name, value);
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
            for event in animator.events() {
                played.events.push(json!({ "time": time(event.delay), "name": event.name }));
            }
            if played.transitions.len() + played.events.len() > MAX_REPORTED {
                return Err(format!("after {start:.0} s it passes the limit of {MAX_REPORTED} transitions and events"));
            }
            played.travel = played.travel.then(animator.root_motion());
        }
        Ok(played)
    }
}
