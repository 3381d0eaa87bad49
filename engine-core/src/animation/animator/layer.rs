//! One layer's tick: takes its transitions, and moves its clocks and its fade on.

use super::clocks::{Clocks, Passed, Pick, SLACK};
use super::events::EventSink;
use super::snapshot::{Fade, NEVER, Snapshot};
use super::timeline::spans::{Spans, Step};
use super::verdict::Firing;
use super::{Animator, TakenTransition};
use crate::animation::clips::baked::RootMotion;
use crate::animation::clips::timing;
use crate::animation::components::Transition;

/// How many transitions a layer may take in one tick. Exit times can chain within a long one.
pub const MAX_TRANSITIONS: usize = 16;
/// How often a layer's pickers may go on to their next clips in one tick.
const MAX_PICKS: usize = 64;

/// Whether a tick takes the transitions whose conditions hold.
#[derive(Clone, Copy, PartialEq)]
pub enum Transitions {
    Taken,
    /// For showing one chosen transition.
    Held,
}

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

    /// Plays a layer up to each transition that fires and each pick, and then to the end of the tick. Returns its root
    /// motion.
    pub(super) fn tick_layer(&mut self, layer: usize, seconds: f64, transitions: Transitions) -> RootMotion {
        self.weigh(layer, seconds as f32);
        let mut motion = RootMotion::default();
        let mut done = 0.0;
        let mut taken = 0;
        let mut picks = 0;
        loop {
            let left = (seconds - done).max(0.0);
            let pick = if picks < MAX_PICKS { self.next_pick(layer, left) } else { None };
            let until_pick = pick.map_or(left, |pick| pick.delay);
            if transitions == Transitions::Taken
                && taken < MAX_TRANSITIONS
                && let Some(firing) = self.next_firing(layer, until_pick, taken == 0)
            {
                motion = motion.then(self.advance(layer, done, firing.delay));
                done += firing.delay;
                self.take(layer, firing, done);
                taken += 1;
                continue;
            }
            motion = motion.then(self.advance(layer, done, until_pick));
            done += until_pick;
            let Some(Pick { picker, .. }) = pick else { return motion };
            self.pick_next(layer, picker);
            picks += 1;
        }
    }

    fn next_pick(&self, layer: usize, seconds: f64) -> Option<Pick> {
        let state = self.state.layers[layer].state;
        self.state.clocks.next_pick(&self.graph, state, seconds, |delay| self.phase_after(layer, delay))
    }

    fn pick_next(&mut self, layer: usize, picker: usize) {
        let Snapshot { clocks, layers, seed, .. } = &mut self.state;
        let playing = &layers[layer];
        let is_synced = |fade: Fade| fade.from.is_some() && self.graph.transitions[fade.transition].settings.synced;
        clocks.pick_next(&self.graph, playing.state, picker, *seed, !playing.fade.is_some_and(is_synced));
    }

    /// Takes a transition now, whatever its conditions.
    pub(super) fn force(&mut self, layer: usize, transition: usize) {
        self.take(layer, Firing { transition, alternative: 0, delay: 0.0 }, 0.0);
    }

    /// A layer's events with a duration, `done` seconds into the tick. Also gives the clocks that they go by.
    fn spans(&mut self, layer: usize, done: f64) -> (Spans<'_>, &Clocks) {
        let Snapshot { spans, clocks, time, .. } = &mut self.state;
        let fired = &mut self.events;
        (Spans { graph: &self.graph, layer, open: spans, fired, tick_start: *time, step_start: done }, clocks)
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
        let (mut spans, _) = self.spans(layer, done);
        spans.interrupt();
        let graph = &*self.graph.clone();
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
        state.modifying.leave(graph.states[from].modifiers.clone());
        let phase = plan.settings.synced.then_some(state.clocks.states[from].phase);
        let to = state.enter(graph, plan.to, phase, plan.settings.offset);
        state.layers[layer].state = to;

        for check in &plan.alternatives[firing.alternative] {
            if let Some(trigger) = check.parameter
                && graph.consumes(check)
            {
                self.use_trigger(trigger, plan.id);
            }
        }
        self.taken.push(TakenTransition { transition, from, to, delay: done as f32 });
    }

    /// Moves a layer on by `seconds`, from `done` seconds into the tick. Returns its root motion.
    fn advance(&mut self, layer: usize, done: f64, seconds: f64) -> RootMotion {
        let state = self.state.layers[layer].state;
        self.state.clocks.weigh_picker_fades(&self.graph, state, seconds);
        let phase = self.phase_after(layer, seconds);
        let has_weight = self.graph.layers[layer].weight.value(&self.state.values) > 0.0;
        let (mut spans, clocks) = self.spans(layer, done);
        if has_weight {
            spans.play(Step { clocks, state, seconds, phase });
        } else {
            spans.interrupt();
        }

        let graph = &*self.graph;
        let Snapshot { clocks, leaving, layers, last_events, time, .. } = &mut self.state;
        let playing = &mut layers[layer];
        let mut events = EventSink {
            graph,
            fired: &mut self.events,
            last_fired: &mut last_events[layer * graph.event_names.len()..],
            has_weight,
            tick_start: *time,
            step_start: done,
        };
        let mut motion = clocks.advance(graph, playing.state, seconds, phase, |event| events.fire(event));
        clocks.advance_picker_fades(graph, state, seconds);
        if let Some(fade) = playing.fade {
            let settings = &graph.transitions[fade.transition].settings;
            let duration = f64::from(settings.fade);
            let new_events = clocks.lead(graph, playing.state).map_or(&[][..], |lead| &*graph.sources[lead].events);
            // While it fades, the old state fires only those events that the new one lacks.
            let fire_old = |passed: Passed| {
                let is_lacking = new_events.iter().all(|new| new.name != passed.event.name);
                if is_lacking && fade.elapsed + passed.delay <= duration {
                    events.fire(passed);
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
    /// Fades out of a layer's current state. If that interrupts a fade, or is inertialised, it is from the pose that
    /// is showing.
    fn start_fade(&mut self, layer: usize, transition: usize, settings: &Transition) {
        let playing = &mut self.layers[layer];
        let mut from = Some(playing.state);
        if settings.inertial {
            playing.inertia.start();
        }
        if playing.fade.is_some() || settings.inertial {
            playing.frozen.copy_from_slice(&playing.visible);
            playing.frozen_curves.copy_from_slice(&playing.curves);
            playing.frozen_velocity = playing.velocity;
            from = None;
        }
        playing.fade = if settings.fade > 0.0 { Some(Fade { transition, from, elapsed: 0.0 }) } else { None };
    }
}
