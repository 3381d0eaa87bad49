//! One character playing a graph.

mod activity;
mod clocks;
mod evaluate;
mod events;
mod fade;
mod layer;
mod reload;
mod snapshot;
mod trace;
mod verdict;

use std::sync::Arc;

use glam::{Affine3A, Quat, Vec3, Vec4};

pub use self::activity::Activity;
use self::events::FiredEvent;
use self::layer::MAX_TRANSITIONS;
pub use self::snapshot::Snapshot;
pub use self::trace::Trace;
pub use self::verdict::{Outcome, Verdict};
use super::clips::baked::RootMotion;
use super::components::ParameterKind;
use super::graph::Graph;
use crate::document::RecordId;
use crate::model::Figure;

/// How many events one tick can report. Any more are dropped.
const MAX_EVENTS: usize = 256;

/// Plays a [`Graph`] for one character. The same inputs give the same outputs, and a tick allocates nothing.
#[derive(Debug)]
pub struct Animator {
    graph: Arc<Graph>,
    state: Snapshot,
    pose: Vec<Vec4>,
    /// Room for the poses that blending needs on the way.
    spare: Vec<Vec4>,
    joints: Vec<Affine3A>,
    events: Vec<FiredEvent>,
    taken: Vec<TakenTransition>,
    motion: RootMotion,
}

/// A [`Taken`], with indices into the graph.
#[derive(Clone, Copy, Debug)]
struct TakenTransition {
    transition: usize,
    from: usize,
    to: usize,
    delay: f32,
}

/// An event of a clip's timeline, which the last tick passed.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Event<'a> {
    /// As the timeline has it.
    pub name: &'a str,
    /// Its place in [`Graph::event_names`].
    pub number: usize,
    /// Seconds into the tick.
    pub delay: f32,
}

/// A transition that fired in the last tick.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Taken<'a> {
    /// Its record in the graph's document.
    pub transition: RecordId,
    /// The name of the state that played before it.
    pub from: &'a str,
    /// The name of the state that plays after it.
    pub to: &'a str,
    /// The place of `from` in [`Graph::state_names`].
    pub from_number: usize,
    /// That of `to`.
    pub to_number: usize,
    /// Seconds into the tick.
    pub delay: f32,
}

/// Ticks each animator, on all cores if there are enough of them to repay that. Otherwise it allocates nothing.
pub fn tick_all<'a>(animators: impl IntoIterator<Item = &'a mut Animator>, seconds: f32) {
    use rayon::prelude::*;
    const MIN_PER_THREAD: usize = 32;
    let animators = animators.into_iter();
    if animators.size_hint().1.is_some_and(|most| most < 2 * MIN_PER_THREAD) {
        for animator in animators {
            animator.tick(seconds);
        }
        return;
    }
    let all: Vec<_> = animators.collect();
    all.into_par_iter().with_min_len(MIN_PER_THREAD).for_each(|animator| animator.tick(seconds));
}

impl Clone for Animator {
    fn clone(&self) -> Self {
        let mut copy = Self::with_state(self.graph.clone(), self.state.clone());
        copy.events.extend(&self.events);
        copy.taken.extend(&self.taken);
        copy.motion = self.motion;
        copy
    }
}

impl Animator {
    /// Starts each layer at its entry state, with the parameters at their initial values.
    pub fn new(graph: Arc<Graph>) -> Self {
        let state = Snapshot::new(&graph);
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

    /// The graph that it plays.
    pub fn graph(&self) -> &Arc<Graph> {
        &self.graph
    }

    /// Sets a parameter, and returns whether the graph has one of this name. For a bool or a trigger, any number but
    /// zero is `true`.
    pub fn set(&mut self, name: &str, value: impl Into<f64>) -> bool {
        let Some(number) = self.graph.parameter_number(name) else { return false };
        self.set_by_number(number, value.into() as f32);
        true
    }

    /// As [`Self::set`], by place in [`Graph::parameters`]. An unknown number or a value that is not finite is ignored.
    pub fn set_by_number(&mut self, number: usize, value: f32) {
        let Some(parameter) = self.graph.parameters.get(number) else { return };
        if !value.is_finite() {
            return;
        }
        self.state.values[number] = match parameter.kind {
            ParameterKind::Float { .. } => value,
            ParameterKind::Int { .. } => value.round(),
            ParameterKind::Bool { .. } | ParameterKind::Trigger { .. } => f32::from(value != 0.0),
        };
        self.state.lives[number] = match parameter.kind {
            ParameterKind::Trigger { buffer } => buffer,
            _ => 0.0,
        };
    }

    /// The parameters' values, in the order of [`Graph::parameters`].
    pub fn values(&self) -> &[f32] {
        &self.state.values
    }

    /// Plays on by `seconds`, and updates the pose. A time that is negative or not finite counts as zero.
    pub fn tick(&mut self, seconds: f32) {
        let seconds = if seconds.is_finite() { seconds.max(0.0) } else { 0.0 };
        self.events.clear();
        self.taken.clear();
        for layer in 0..self.graph.layers.len() {
            let motion = self.tick_layer(layer, seconds.into());
            if layer == 0 {
                self.motion = motion;
            }
        }
        self.events.sort_unstable_by(|a, b| a.delay.total_cmp(&b.delay).then(a.name.cmp(&b.name)));
        // This comes after the layers, so that all of them have seen the triggers.
        self.expire_triggers(seconds);
        self.state.time += f64::from(seconds);
        self.evaluate();
    }

    fn expire_triggers(&mut self, seconds: f32) {
        for (number, parameter) in self.graph.parameters.iter().enumerate() {
            if matches!(parameter.kind, ParameterKind::Trigger { .. }) {
                let life = (self.state.lives[number] - seconds).max(0.0);
                self.state.lives[number] = life;
                self.state.values[number] *= f32::from(life > 1e-6);
            }
        }
    }

    /// The seconds ticked so far.
    pub fn time(&self) -> f64 {
        self.state.time
    }

    /// How far the first layer moved the character in the last tick.
    pub fn root_motion(&self) -> RootMotion {
        self.motion
    }

    /// The events of the last tick, in order of time.
    pub fn events(&self) -> impl Iterator<Item = Event<'_>> {
        let names = &self.graph.event_names;
        self.events.iter().map(|&FiredEvent { name: number, delay }| Event { name: &names[number], number, delay })
    }

    /// The transitions of the last tick, layer by layer.
    pub fn transitions(&self) -> impl Iterator<Item = Taken<'_>> {
        let name = |state: usize| self.graph.states[state].name.as_str();
        self.taken.iter().map(move |taken| Taken {
            transition: self.graph.transitions[taken.transition].id,
            from: name(taken.from),
            to: name(taken.to),
            from_number: taken.from,
            to_number: taken.to,
            delay: taken.delay,
        })
    }

    /// The name of the state that each layer is in.
    pub fn states(&self) -> impl Iterator<Item = &str> {
        self.state.layers.iter().map(|layer| self.graph.states[layer.state].name.as_str())
    }

    /// The same states, by their places in [`Graph::state_names`].
    pub fn state_numbers(&self) -> impl Iterator<Item = usize> {
        self.state.layers.iter().map(|layer| layer.state)
    }

    /// The translation, rotation and scale of each of the model's nodes, relative to its parent.
    pub fn local_pose(&self) -> impl Iterator<Item = (Vec3, Quat, Vec3)> {
        (0..self.joints.len()).map(|node| self.graph.layout.local_transform(&self.pose, node))
    }

    /// Where each of the model's nodes is, in the model's space.
    pub fn joints(&self) -> &[Affine3A] {
        &self.joints
    }

    /// The weight of each morph target of one of the model's nodes. It is empty if the node has none.
    pub fn morph_weights(&self, node: usize) -> &[f32] {
        self.graph.layout.morph_weights(&self.pose, node)
    }

    /// The character in this pose, for a renderer that skins and morphs.
    pub fn figure(&self) -> Figure {
        self.graph.model.for_renderer(&self.joints, |node| self.morph_weights(node))
    }

    /// All that [`Self::restored`] needs to carry on from here.
    pub fn snapshot(&self) -> &Snapshot {
        &self.state
    }

    /// Carries on from a snapshot. Returns `None` if that was taken with a graph of another shape.
    pub fn restored(graph: Arc<Graph>, snapshot: &Snapshot) -> Option<Self> {
        if !snapshot.fits(&graph) {
            return None;
        }
        Some(Self::with_state(graph, snapshot.clone()))
    }
}
