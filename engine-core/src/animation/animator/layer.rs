//! One layer's tick: its transitions, its fade, its events and its pose.

use glam::Vec4;
use serde::{Deserialize, Serialize};

use super::clocks::SLACK;
use super::evaluate::Evaluator;
use super::{Animator, Snapshot};
use crate::animation::clips::baked::RootMotion;
use crate::animation::clips::timing;
use crate::animation::components::{Curve, Transition};
use crate::animation::graph::Graph;

/// Exit times may chain within a long tick.
pub const MAX_TRANSITIONS: usize = 16;
/// When an event last fired, if nothing is to be taken for its echo.
pub const NEVER: f64 = -1e9;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Playing {
    pub state: usize,
    pub fade: Option<Fade>,
    /// The layer's pose after the last tick, and as it was when a fade was last interrupted.
    pub visible: Vec<Vec4>,
    pub frozen: Vec<Vec4>,
    /// Root motion a second, at those same moments.
    pub velocity: RootMotion,
    pub frozen_velocity: RootMotion,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Fade {
    pub transition: usize,
    /// `None` for the frozen pose.
    pub from: Option<usize>,
    pub elapsed: f64,
}

impl Transition {
    /// The weight of the new state this long into the fade.
    pub(super) fn weight_at(&self, elapsed: f64) -> f32 {
        let x = (elapsed as f32 / self.fade).min(1.0);
        match self.curve {
            Curve::Smooth => x * x * (3.0 - 2.0 * x),
            Curve::Linear => x,
            Curve::EaseIn => x * x,
            Curve::EaseOut => x * (2.0 - x),
        }
    }

    /// Exact for these curves, by Simpson's rule.
    fn mean_weight(&self, elapsed: f64, seconds: f64) -> f32 {
        let within = seconds.min(f64::from(self.fade) - elapsed);
        let mean =
            (self.weight_at(elapsed) + 4.0 * self.weight_at(elapsed + within * 0.5) + self.weight_at(elapsed + within))
                / 6.0;
        if seconds > 0.0 { 1.0 - (1.0 - mean) * (within / seconds) as f32 } else { mean }
    }
}

impl Snapshot {
    /// Goes down through machines to a state that plays, and starts that. Returns it.
    pub(super) fn enter(&mut self, graph: &Graph, mut state: usize, phase: Option<f64>) -> usize {
        let mut resumes = false;
        while let Some(entry) = graph.states[state].entry {
            let last = self.clocks.states[state].last.filter(|_| graph.states[state].resumes);
            (resumes, state) = (last.is_some(), last.unwrap_or(entry));
        }
        graph.lineage(state).for_each(|inner| {
            graph.states[inner].parent.into_iter().for_each(|outer| self.clocks.states[outer].last = Some(inner))
        });
        self.clocks.weigh(graph, state, &self.values, None);
        if !resumes || phase.is_some() {
            self.clocks.start(graph, state, phase);
        }
        state
    }
}

impl Animator {
    /// A state on its way out keeps its weights, or it would lurch as the parameter that ended it goes on changing.
    pub(super) fn weigh(&mut self, layer: usize, seconds: f32) {
        let Snapshot { clocks, values, layers, .. } = &mut self.state;
        clocks.weigh(&self.graph, layers[layer].state, values, Some(seconds));
    }

    /// A fade in phase moves both its states by one phase.
    pub(super) fn phase_after(&self, layer: usize, seconds: f64) -> f64 {
        let (graph, Snapshot { clocks, leaving, layers, .. }) = (&*self.graph, &self.state);
        let (state, settings) = (layers[layer].state, |fade: Fade| &graph.transitions[fade.transition].settings);
        match layers[layer].fade.filter(|fade| settings(*fade).synced).and_then(|fade| Some((fade, fade.from?))) {
            Some((fade, from)) => {
                let weight = settings(fade).mean_weight(fade.elapsed, seconds);
                timing::advanced(
                    clocks.states[state].phase,
                    seconds,
                    clocks.loops(graph, state, weight).chain(leaving.loops(graph, from, 1.0 - weight)),
                )
            }
            None => clocks.phase_after(graph, state, seconds),
        }
    }

    pub(super) fn tick_layer(&mut self, layer: usize, seconds: f64) -> RootMotion {
        self.weigh(layer, seconds as f32);
        let (mut motion, mut done) = (RootMotion::default(), 0.0);
        for round in 0..MAX_TRANSITIONS {
            let fires = |candidate: (usize, bool)| {
                let (plan, (delay, alternative)) =
                    (&self.graph.transitions[candidate.0], self.judge(layer, candidate, seconds - done).ok()?);
                // After one transition, only time can bring another in the same tick.
                let is_timed = plan.settings.exit_time.is_some()
                    && delay > 0.0
                    && !plan.alternatives[alternative].iter().any(|check| self.graph.consumes(check));
                (round == 0 || is_timed).then_some((candidate.0, delay, alternative))
            };
            let Some((transition, delay, alternative)) =
                self.graph.candidates(self.state.layers[layer].state).find_map(fires)
            else {
                break;
            };
            motion = motion.then(self.advance(layer, done, delay));
            done += delay;
            self.take(layer, transition, alternative, done);
        }
        motion.then(self.advance(layer, done, (seconds - done).max(0.0)))
    }

    fn take(&mut self, layer: usize, transition: usize, alternative: usize, delay: f64) {
        let (graph, state) = (&*self.graph, &mut self.state);
        let (plan, playing) = (&graph.transitions[transition], &mut state.layers[layer]);
        let (old, is_interrupted) = (playing.state, playing.fade.is_some());
        if is_interrupted {
            playing.frozen.copy_from_slice(&playing.visible);
            playing.frozen_velocity = playing.velocity;
        }
        playing.fade = (plan.settings.fade > 0.0).then_some(Fade {
            transition,
            from: (!is_interrupted).then_some(old),
            elapsed: 0.0,
        });
        // Only clips that are seen together, or that keep in step, can echo each other's events.
        if !plan.settings.synced || plan.settings.fade <= 0.0 {
            let earliest = state.time + delay - f64::from(plan.settings.fade);
            let names = graph.event_names.len();
            for (last, _) in
                state.last_events[layer * names..][..names].iter_mut().filter(|(last, _)| *last <= earliest + SLACK)
            {
                *last = NEVER;
            }
        }
        state.leaving.copy_state(&state.clocks, graph, old);
        state.layers[layer].state =
            state.enter(graph, plan.to, plan.settings.synced.then_some(state.clocks.states[old].phase));
        plan.alternatives[alternative]
            .iter()
            .filter(|check| graph.consumes(check))
            .filter_map(|check| check.parameter)
            .for_each(|it| state.lives[it] = -1.0);
        self.taken.push((transition, [old, state.layers[layer].state], delay as f32));
    }

    /// Moves on by `seconds`, from `done` seconds into the tick.
    fn advance(&mut self, layer: usize, done: f64, seconds: f64) -> RootMotion {
        let (phase, graph) = (self.phase_after(layer, seconds), &*self.graph);
        let (Snapshot { clocks, leaving, layers, last_events, values, time, .. }, events) =
            (&mut self.state, &mut self.events);
        let (playing, is_heard) = (&mut layers[layer], graph.layers[layer].weight.of(values) > 0.0);
        let last_events = &mut last_events[layer * graph.event_names.len()..];
        let mut fire = |source: usize, name: usize, delay: f64| {
            if !is_heard || events.len() == events.capacity() {
                return;
            }
            // When another clip becomes the heaviest, it may come to a footstep that the last has just given.
            let now = *time + done + delay;
            let (last, by) = last_events[name];
            let clip = &graph.sources[source];
            let mean_gap = || clip.clip.duration / clip.events.iter().filter(|event| event.1 == name).count() as f64;
            let is_echo = by != source && clip.loops && now - last < mean_gap() * 0.4;
            if !is_echo {
                events.push((name, (done + delay) as f32));
                last_events[name] = (now, source);
            }
        };
        let mut motion = clocks.advance(graph, playing.state, seconds, phase, &mut fire);
        if let Some(fade) = playing.fade {
            let settings = &graph.transitions[fade.transition].settings;
            let own = clocks.lead(graph, playing.state).map_or(&[][..], |lead| &*graph.sources[lead].events);
            let before =
                fade.from.map_or(RootMotion::default().plus(playing.frozen_velocity, seconds as f32), |from| {
                    let phase = if settings.synced { phase } else { leaving.phase_after(graph, from, seconds) };
                    leaving.advance(graph, from, seconds, phase, |source, name, delay| {
                        if own.iter().all(|event| event.1 != name) && fade.elapsed + delay <= f64::from(settings.fade) {
                            fire(source, name, delay);
                        }
                    })
                });
            let weight = settings.mean_weight(fade.elapsed, seconds);
            motion = RootMotion::default().plus(before, 1.0 - weight).plus(motion, weight);
            playing.fade = Some(Fade { elapsed: fade.elapsed + seconds, ..fade })
                .filter(|fade| fade.elapsed < f64::from(settings.fade));
        }
        if seconds > 1e-6 {
            playing.velocity = RootMotion::default().plus(motion, 1.0 / seconds as f32);
        }
        motion
    }

    /// Lays every layer over those before it.
    pub(super) fn evaluate(&mut self) {
        let (graph, Snapshot { clocks, leaving, layers, values, .. }, layout) =
            (&*self.graph, &mut self.state, &self.graph.layout);
        self.pose.copy_from_slice(&graph.rest);
        let (other, spare) = self.spare.split_at_mut(layout.rows);
        for (plan, playing) in graph.layers.iter().zip(layers) {
            let mut state_pose = |clocks, state: usize, pose: &mut [Vec4]| match (
                Evaluator { graph, clocks, is_reference: false },
                graph.states[state].root,
            ) {
                (evaluator, root) if plan.is_additive => evaluator.difference(root, pose, spare),
                (_, None) => pose.copy_from_slice(&self.pose),
                (evaluator, root) => evaluator.pose(root, pose, spare),
            };
            state_pose(clocks, playing.state, &mut playing.visible);
            if let Some(fade) = playing.fade {
                fade.from.into_iter().for_each(|from| state_pose(leaving, from, other));
                let weight = graph.transitions[fade.transition].settings.weight_at(fade.elapsed);
                layout.blend(
                    &mut playing.visible,
                    if fade.from.is_some() { other } else { &playing.frozen },
                    1.0 - weight,
                    None,
                );
            }
            match (plan.weight.of(values).min(1.0), plan.mask.as_deref()) {
                (0.0, _) => {}
                (weight, mask) if plan.is_additive => layout.add(&mut self.pose, &playing.visible, weight, mask),
                (1.0, None) => self.pose.copy_from_slice(&playing.visible),
                (weight, mask) => layout.blend(&mut self.pose, &playing.visible, weight, mask),
            }
        }
        layout.to_model_space(&self.pose, &graph.model, &mut self.joints);
    }
}
