//! One character playing a graph.

mod clocks;
mod evaluate;
mod layer;
mod trace;
mod verdict;

use std::sync::Arc;

use glam::{Affine3A, Vec2, Vec4};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use self::clocks::Clocks;
use self::layer::{MAX_TRANSITIONS, NEVER, Playing};
pub use self::trace::Trace;
pub use self::verdict::{Outcome, Verdict};
use super::clips::baked::RootMotion;
use super::components::ParameterKind;
use super::graph::{Graph, Node};
use crate::document::RecordId;
use crate::model::Figure;

/// In one tick. Any more are dropped.
const MAX_EVENTS: usize = 256;

/// All that an animator remembers. It fits the graph it was taken with.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Snapshot {
    time: f64,
    values: Vec<f32>,
    /// How much longer each trigger stays set.
    lives: Vec<f32>,
    clocks: Clocks,
    /// Those of states that are fading out, which may be playing anew at the same time.
    leaving: Clocks,
    layers: Vec<Playing>,
    /// For each layer and name of event, when it last fired and from which source.
    last_events: Vec<(f64, usize)>,
}

/// The same inputs give the same outputs, and a tick allocates nothing.
#[derive(Debug)]
pub struct Animator {
    graph: Arc<Graph>,
    state: Snapshot,
    pose: Vec<Vec4>,
    spare: Vec<Vec4>,
    joints: Vec<Affine3A>,
    events: Vec<(usize, f32)>,
    taken: Vec<(usize, [usize; 2], f32)>,
    motion: RootMotion,
}

#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Event<'a> {
    pub name: &'a str,
    /// Seconds into the tick.
    pub delay: f32,
}

/// A transition that has fired, with the names of the states that played before and after it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Taken<'a> {
    pub transition: RecordId,
    pub from: &'a str,
    pub to: &'a str,
    pub delay: f32,
}

/// What a record is doing: a state, a transition, a clip or a blendspace.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Activity {
    pub weight: f32,
    /// The share of a state, a fade or a clip that has played.
    pub progress: f32,
    /// Of a blendspace, after smoothing.
    pub point: Vec2,
}

/// Ticks each animator, on all cores if there are enough of them to repay that.
pub fn tick_all<'a>(animators: impl IntoIterator<Item = &'a mut Animator>, seconds: f32) {
    use rayon::prelude::*;
    const FEWEST_FOR_A_THREAD: usize = 32;
    let all: Vec<_> = animators.into_iter().collect();
    all.into_par_iter().with_min_len(FEWEST_FOR_A_THREAD).for_each(|animator| animator.tick(seconds));
}

impl Clone for Animator {
    fn clone(&self) -> Self {
        let mut copy = Self::with_state(self.graph.clone(), self.state.clone());
        copy.events.extend(&self.events);
        copy.taken.extend(&self.taken);
        Self { motion: self.motion, ..copy }
    }
}

impl Animator {
    pub fn new(graph: Arc<Graph>) -> Self {
        let initial = |kind| match kind {
            ParameterKind::Float { initial } if f32::is_finite(initial) => initial,
            ParameterKind::Int { initial } => initial as f32,
            ParameterKind::Bool { initial } => f32::from(initial),
            _ => 0.0,
        };
        let mut state = Snapshot {
            time: 0.0,
            values: graph.parameters.iter().map(|it| initial(it.kind)).collect(),
            lives: vec![0.0; graph.parameters.len()],
            clocks: Clocks::new(&graph),
            leaving: Clocks::new(&graph),
            layers: Vec::new(),
            last_events: vec![(NEVER, 0); graph.layers.len() * graph.event_names.len()],
        };
        for layer in &graph.layers {
            let (first, (velocity, frozen_velocity)) = (state.enter(&graph, layer.machine, None), Default::default());
            state.layers.push(Playing {
                state: first,
                fade: None,
                visible: graph.rest.clone(),
                frozen: graph.rest.clone(),
                velocity,
                frozen_velocity,
            });
        }
        Self::with_state(graph, state)
    }

    fn with_state(graph: Arc<Graph>, state: Snapshot) -> Self {
        let mut animator = Self {
            pose: graph.rest.clone(),
            spare: vec![Vec4::ZERO; graph.layout.rows * (graph.depth + 2)],
            joints: vec![Affine3A::IDENTITY; graph.model.nodes.len()],
            events: Vec::with_capacity(MAX_EVENTS),
            taken: Vec::with_capacity(MAX_TRANSITIONS * graph.layers.len()),
            motion: RootMotion::default(),
            graph,
            state,
        };
        animator.evaluate();
        animator
    }

    pub fn graph(&self) -> &Arc<Graph> {
        &self.graph
    }

    /// Sets a parameter; for a bool or a trigger, `true` is any number but zero. Returns whether there is one of this name.
    pub fn set(&mut self, name: &str, value: impl Into<f64>) -> bool {
        let Some(&number) = self.graph.parameter_numbers.get(name) else { return false };
        self.set_by_number(number, value.into() as f32);
        true
    }

    pub fn set_by_number(&mut self, number: usize, value: f32) {
        let Some(parameter) = self.graph.parameters.get(number).filter(|_| value.is_finite()) else { return };
        (self.state.values[number], self.state.lives[number]) = match parameter.kind {
            ParameterKind::Float { .. } => (value, 0.0),
            ParameterKind::Int { .. } => (value.round(), 0.0),
            ParameterKind::Bool { .. } => (f32::from(value != 0.0), 0.0),
            ParameterKind::Trigger { buffer } => (f32::from(value != 0.0), buffer),
        };
    }

    /// In the order of [`Graph::parameters`].
    pub fn values(&self) -> &[f32] {
        &self.state.values
    }

    pub fn tick(&mut self, seconds: f32) {
        let seconds = if seconds.is_finite() { seconds.max(0.0) } else { 0.0 };
        self.events.clear();
        self.taken.clear();
        for layer in 0..self.graph.layers.len() {
            let motion = self.tick_layer(layer, seconds.into());
            self.motion = if layer == 0 { motion } else { self.motion };
        }
        self.events.sort_unstable_by(|a, b| a.1.total_cmp(&b.1).then(a.0.cmp(&b.0)));
        // Only now, so that every layer has seen them.
        for (number, _) in
            self.graph.parameters.iter().enumerate().filter(|(_, it)| matches!(it.kind, ParameterKind::Trigger { .. }))
        {
            self.state.lives[number] = (self.state.lives[number] - seconds).max(0.0);
            self.state.values[number] *= f32::from(self.state.lives[number] > 1e-6);
        }
        self.state.time += f64::from(seconds);
        self.evaluate();
    }

    /// The seconds ticked so far.
    pub fn time(&self) -> f64 {
        self.state.time
    }

    /// That of the first layer, in the last tick.
    pub fn root_motion(&self) -> RootMotion {
        self.motion
    }

    /// Those of the last tick, in order.
    pub fn events(&self) -> impl Iterator<Item = Event<'_>> {
        self.events.iter().map(|&(name, delay)| Event { name: &self.graph.event_names[name], delay })
    }

    /// Those of the last tick, layer by layer.
    pub fn transitions(&self) -> impl Iterator<Item = Taken<'_>> {
        self.taken.iter().map(|&(transition, states, delay)| {
            let [from, to] = states.map(|state| self.graph.states[state].name.as_str());
            Taken { transition: self.graph.transitions[transition].id, from, to, delay }
        })
    }

    /// The name of the state that each layer is in.
    pub fn states(&self) -> impl Iterator<Item = &str> {
        self.state.layers.iter().map(|layer| self.graph.states[layer.state].name.as_str())
    }

    /// Where each of the model's nodes is, in the model's space.
    pub fn joints(&self) -> &[Affine3A] {
        &self.joints
    }

    pub fn morph_weights(&self, node: usize) -> &[f32] {
        self.graph.layout.morph_weights(&self.pose, node)
    }

    /// The character in this pose, for a renderer that skins and morphs.
    pub fn figure(&self) -> Figure {
        self.graph.model.for_renderer(&self.joints, |node| self.morph_weights(node))
    }

    /// Everything that is playing. A state that fades into itself is listed twice, the new one last.
    pub fn activity(&self) -> Vec<(RecordId, Activity)> {
        let (graph, mut all) = (&self.graph, Vec::new());
        for layer in &self.state.layers {
            let settings = layer.fade.map(|fade| (fade, &graph.transitions[fade.transition]));
            let weight = settings.map_or(1.0, |(fade, plan)| plan.settings.weight_at(fade.elapsed));
            all.extend(settings.map(|(fade, plan)| {
                (plan.id, Activity { weight, progress: fade.elapsed as f32 / plan.settings.fade, point: Vec2::ZERO })
            }));
            let leaving = layer.fade.and_then(|fade| Some((fade.from?, &self.state.leaving, 1.0 - weight)));
            for (state, clocks, weight) in leaving.into_iter().chain([(layer.state, &self.state.clocks, weight)]) {
                let share =
                    |passes: f64, loops: bool| if loops { passes.rem_euclid(1.0) } else { passes.min(1.0) } as f32;
                let progress = share(
                    clocks.states[state].progress,
                    clocks.lead(graph, state).is_some_and(|lead| graph.sources[lead].loops),
                );
                all.extend(
                    graph
                        .lineage(state)
                        .map(|state| (graph.states[state].id, Activity { weight, progress, point: Vec2::ZERO })),
                );
                for node in graph.states[state].nodes.clone() {
                    if let Node::Space { id, .. } = graph.nodes[node] {
                        all.push((id, Activity { weight, progress, point: clocks.nodes[node] }));
                    }
                }
                for (source, clock) in
                    graph.states[state].sources.clone().map(|at| (&graph.sources[at], clocks.sources[at]))
                {
                    all.push((
                        source.id,
                        Activity {
                            weight: clock.influence,
                            progress: share(clock.time / source.clip.duration, source.loops),
                            point: Vec2::ZERO,
                        },
                    ));
                }
            }
        }
        all
    }

    pub fn snapshot(&self) -> &Snapshot {
        &self.state
    }

    /// `None` if the snapshot was taken with a graph of another shape.
    pub fn restored(graph: Arc<Graph>, snapshot: &Snapshot) -> Option<Self> {
        let fresh = Self::new(graph.clone()).state;
        let shape = |it: &Snapshot| {
            let clocks =
                [&it.clocks, &it.leaving].map(|clocks| [clocks.states.len(), clocks.sources.len(), clocks.nodes.len()]);
            let poses: Vec<_> = it.layers.iter().map(|layer| [layer.visible.len(), layer.frozen.len()]).collect();
            (it.values.len(), it.lives.len(), it.last_events.len(), clocks, poses)
        };
        let fades = snapshot.layers.iter().filter_map(|layer| layer.fade);
        let mut states =
            snapshot.layers.iter().map(|layer| layer.state).chain(fades.clone().filter_map(|fade| fade.from));
        let is_inside = |(machine, clock): (usize, &self::clocks::StateClock)| {
            clock.last.is_none_or(|last| graph.states.get(last).is_some_and(|it| it.parent == Some(machine)))
        };
        let fits = shape(snapshot) == shape(&fresh)
            && states.all(|state| state < graph.states.len())
            && fades.clone().all(|fade| fade.transition < graph.transitions.len())
            && snapshot.clocks.states.iter().enumerate().all(is_inside);
        fits.then(|| Self::with_state(graph, snapshot.clone()))
    }

    /// Carries on with an edited graph: what it shares with the old one keeps its value, state and time. Fades end.
    pub fn switch_graph(&mut self, graph: Arc<Graph>) {
        let (old, mut new) = (&self.graph, Self::new(graph.clone()));
        let old_parameters: FxHashMap<_, _> =
            old.parameters.iter().zip(&self.state.values).map(|(it, value)| (it.id, (it.kind, *value))).collect();
        for (number, parameter) in graph.parameters.iter().enumerate() {
            if let Some(&(kind, value)) = old_parameters.get(&parameter.id)
                && kind == parameter.kind
            {
                new.set_by_number(number, value);
            }
        }
        let new_states: FxHashMap<_, _> = graph.states.iter().enumerate().map(|(index, it)| (it.id, index)).collect();
        for playing in &self.state.layers {
            let (before, clocks) = (&old.states[playing.state], &self.state.clocks);
            let Some(&same) = new_states.get(&before.id) else { continue };
            let Some(layer) = graph.layers.iter().position(|layer| layer.machine == graph.states[same].path[0].0)
            else {
                continue;
            };
            let state = new.state.enter(&graph, same, Some(clocks.states[playing.state].phase));
            (new.state.layers[layer].state, new.state.clocks.states[state].progress) =
                (state, clocks.states[playing.state].progress);
            for at in graph.states[state].sources.clone().filter(|at| graph.sources[*at].timing.is_none()) {
                let known = before.sources.clone().find(|known| old.sources[*known].id == graph.sources[at].id);
                new.state.clocks.sources[at].time = known.map_or(0.0, |known| clocks.sources[known].time);
            }
        }
        new.state.time = self.state.time;
        new.evaluate();
        *self = new;
    }
}
