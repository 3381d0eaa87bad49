//! One layer's tick: takes its transitions, and moves its clocks and its fade on.

use super::clocks::{Passed, SLACK};
use super::events::EventSink;
use super::snapshot::{Fade, NEVER, Snapshot};
use super::verdict::Firing;
use super::{Animator, TakenTransition};
use crate::animation::clips::baked::RootMotion;
use crate::animation::clips::timing;
use crate::animation::components::Transition;

/// How many transitions a layer may take in one tick. Exit times can chain within a long one.
pub const MAX_TRANSITIONS: usize = 16;

impl Animator {
    /// Works out the weights in a layer's current state.
    ///
    /// A state that is fading out keeps its weights, or it would lurch as the parameter that ended it goes on changing.
    pub(super) fn weigh(&mut self, layer: usize, seconds: f32) {
        let Snapshot { clocks, values, layers, .. } = &mut self.state;
        clocks.weigh(&self.graph, layers[layer].state, values, Some(seconds));
    }

    /// The phase of a layer's current state, `seconds` from now. A synced fade moves both its states by one phase.
    pub(super) fn phase_after(&self, layer: usize, seconds: f64) -> f64 {
        let graph = &*self.graph;
        let Snapshot { clocks, leaving, layers, .. } = &self.state;
        let state = layers[layer].state;
        if let Some(Fade { transition, from: Some(from), elapsed }) = layers[layer].fade
            && graph.transitions[transition].settings.synced
        {
            let weight = graph.transitions[transition].settings.mean_weight(elapsed, seconds);
            let loops = clocks.loops(graph, state, weight).chain(leaving.loops(graph, from, 1.0 - weight));
            return timing::phase_after(clocks.states[state].phase, seconds, loops);
        }
        clocks.phase_after(graph, state, seconds)
    }

    /// Plays a layer up to each transition that fires, and then to the end of the tick. Returns its root motion.
    pub(super) fn tick_layer(&mut self, layer: usize, seconds: f64) -> RootMotion {
        self.weigh(layer, seconds as f32);
        let mut motion = RootMotion::default();
        let mut done = 0.0;
        for round in 0..MAX_TRANSITIONS {
            let Some(firing) = self.next_firing(layer, seconds - done, round == 0) else { break };
            motion = motion.then(self.advance(layer, done, firing.delay));
            done += firing.delay;
            self.take(layer, firing, done);
        }
        motion.then(self.advance(layer, done, (seconds - done).max(0.0)))
    }

    /// The first transition in order that fires within `seconds`.
    fn next_firing(&self, layer: usize, seconds: f64, is_first_in_tick: bool) -> Option<Firing> {
        let candidates = self.graph.candidates(self.state.layers[layer].state);
        let mut firings = candidates.filter_map(|candidate| self.judge(layer, candidate, seconds).ok());
        // After one transition, only time can bring another in the same tick.
        firings.find(|firing| is_first_in_tick || self.is_brought_by_time(*firing))
    }

    fn is_brought_by_time(&self, firing: Firing) -> bool {
        let plan = &self.graph.transitions[firing.transition];
        plan.settings.exit_time.is_some()
            && firing.delay > 0.0
            && !plan.alternatives[firing.alternative].iter().any(|check| self.graph.consumes(check))
    }

    /// Takes a transition, `done` seconds into the tick.
    fn take(&mut self, layer: usize, firing: Firing, done: f64) {
        let graph = &*self.graph;
        let state = &mut self.state;
        let transition = firing.transition;
        let plan = &graph.transitions[transition];
        let from = state.layers[layer].state;
        state.start_fade(layer, transition, &plan.settings);

        // Only clips that are seen together, or that keep in step, can echo each other's events.
        if !plan.settings.synced || plan.settings.fade <= 0.0 {
            let earliest = state.time + done - f64::from(plan.settings.fade);
            let names = graph.event_names.len();
            for (last_time, _) in &mut state.last_events[layer * names..][..names] {
                if *last_time <= earliest + SLACK {
                    *last_time = NEVER;
                }
            }
        }

        state.leaving.copy_state(&state.clocks, graph, from);
        let phase = plan.settings.synced.then_some(state.clocks.states[from].phase);
        let to = state.enter(graph, plan.to, phase);
        state.layers[layer].state = to;

        // A trigger that is used up stays set until the end of the tick, for the other layers to see.
        for check in &plan.alternatives[firing.alternative] {
            if let Some(trigger) = check.parameter
                && graph.consumes(check)
            {
                state.lives[trigger] = -1.0;
            }
        }
        self.taken.push(TakenTransition { transition, from, to, delay: done as f32 });
    }

    /// Moves a layer on by `seconds`, from `done` seconds into the tick. Returns its root motion.
    fn advance(&mut self, layer: usize, done: f64, seconds: f64) -> RootMotion {
        let phase = self.phase_after(layer, seconds);
        let graph = &*self.graph;
        let Snapshot { clocks, leaving, layers, last_events, values, time, .. } = &mut self.state;
        let playing = &mut layers[layer];
        let mut events = EventSink {
            graph,
            fired: &mut self.events,
            last_fired: &mut last_events[layer * graph.event_names.len()..],
            has_weight: graph.layers[layer].weight.value(values) > 0.0,
            tick_start: *time,
            step_start: done,
        };
        let mut motion = clocks.advance(graph, playing.state, seconds, phase, |event| events.fire(event));
        if let Some(fade) = playing.fade {
            let settings = &graph.transitions[fade.transition].settings;
            let duration = f64::from(settings.fade);
            let new_events = clocks.lead(graph, playing.state).map_or(&[][..], |lead| &*graph.sources[lead].events);
            // While it fades, the old state fires only those events that the new one lacks.
            let fire_old = |event: Passed| {
                if new_events.iter().all(|new| new.name != event.name) && fade.elapsed + event.delay <= duration {
                    events.fire(event);
                }
            };
            let old_motion = match fade.from {
                Some(from) => {
                    let phase = if settings.synced { phase } else { leaving.phase_after(graph, from, seconds) };
                    leaving.advance(graph, from, seconds, phase, fire_old)
                }
                None => playing.frozen_velocity.scaled(seconds as f32),
            };
            let weight = settings.mean_weight(fade.elapsed, seconds);
            motion = old_motion.scaled(1.0 - weight).plus(motion, weight);
            let elapsed = fade.elapsed + seconds;
            playing.fade = if elapsed < duration { Some(Fade { elapsed, ..fade }) } else { None };
        }
        if seconds > 1e-6 {
            playing.velocity = motion.scaled(1.0 / seconds as f32);
        }
        motion
    }
}

impl Snapshot {
    /// Fades out of a layer's current state. If that interrupts a fade, it is from the pose that is showing.
    fn start_fade(&mut self, layer: usize, transition: usize, settings: &Transition) {
        let playing = &mut self.layers[layer];
        let mut from = Some(playing.state);
        if playing.fade.is_some() {
            playing.frozen.copy_from_slice(&playing.visible);
            playing.frozen_velocity = playing.velocity;
            from = None;
        }
        playing.fade = if settings.fade > 0.0 { Some(Fade { transition, from, elapsed: 0.0 }) } else { None };
    }
}
