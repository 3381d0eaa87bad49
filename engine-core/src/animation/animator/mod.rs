//! One character playing a graph.

mod activity;
mod blending;
mod clocks;
mod curves;
mod evaluate;
mod events;
mod fade;
mod inspect;
mod layer;
mod modifying;
mod reload;
mod snapshot;
mod surroundings;
mod timeline;
mod trace;
mod verdict;

use std::sync::Arc;

use glam::{Affine3A, Quat, Vec3, Vec4};

pub use self::activity::Activity;
pub use self::events::EventPhase;
use self::events::{FiredEvent, MAX_EVENTS};
pub use self::inspect::preview::TransitionPreview;
use self::inspect::triggers::SetTrigger;
pub use self::inspect::triggers::{TriggerFate, TriggerUse};
use self::layer::{MAX_TRANSITIONS, Transitions};
pub use self::snapshot::Snapshot;
pub use self::surroundings::Guide;
pub use self::timeline::reading::{ActiveEvent, Event};
use self::timeline::spans::{LostSpan, MAX_SPANS};
pub use self::trace::Trace;
pub use self::verdict::{Outcome, Verdict};
use super::clips::baked::RootMotion;
use super::clips::curves::CurveValue;
use super::components::ParameterKind;
use super::graph::Graph;
use crate::document::RecordId;
use crate::model::Figure;

/// Plays a [`Graph`] for one character. The same inputs give the same outputs, and a tick allocates nothing.
#[derive(Debug)]
pub struct Animator {
    graph: Arc<Graph>,
    state: Snapshot,
    pose: Vec<Vec4>,
    /// Room for the poses that blending needs on the way.
    spare: Vec<Vec4>,
    joints: Vec<Affine3A>,
    /// Room for a layer's pose of the tick before. It is empty unless a layer has inertia.
    pose_before: Vec<Vec4>,
    curves: Vec<CurveValue>,
    events: Vec<FiredEvent>,
    /// The spans whose loss the last tick reported.
    lost_spans: Vec<LostSpan>,
    triggers: Vec<SetTrigger>,
    /// For each layer, whether an editor's preview leaves it out.
    muted: Vec<bool>,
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
        copy.muted.clone_from(&self.muted);
        copy.evaluate_in_place();
        copy.lost_spans.clone_from(&self.lost_spans);
        copy.triggers.extend(&self.triggers);
        copy.events.extend(&self.events);
        copy.taken.extend(&self.taken);
        copy.motion = self.motion;
        copy
    }
}

impl Animator {
    /// Starts each layer at its entry state, with the parameters at their initial values.
    pub fn new(graph: Arc<Graph>) -> Self {
        Self::seeded(graph, 0)
    }

    /// As [`Self::new`], with a seed for its random pickers. Give each character of a crowd another one.
    pub fn seeded(graph: Arc<Graph>, seed: u64) -> Self {
        let state = Snapshot::new(&graph, seed);
        let mut animator = Self::with_state(graph, state);
        animator.evaluate();
        animator
    }

    /// Changes the seed of the picks to come. Before the first tick, it also picks the first clips anew.
    pub fn set_seed(&mut self, seed: u64) {
        if seed == self.state.seed {
            return;
        }
        self.state.seed = seed;
        if self.state.time == 0.0 && !self.graph.pickers.is_empty() {
            let fresh = Snapshot::new(&self.graph, seed);
            if fresh.layers.iter().map(|layer| layer.state).eq(self.state_numbers()) {
                self.state.clocks = fresh.clocks;
                self.evaluate();
            }
        }
    }

    /// The seed of its random pickers.
    pub fn seed(&self) -> u64 {
        self.state.seed
    }

    /// It has no pose until it is evaluated.
    fn with_state(graph: Arc<Graph>, mut state: Snapshot) -> Self {
        let has_spans = graph.sources.iter().any(|source| source.has_spans);
        let most_spans = if has_spans { MAX_SPANS } else { 0 };
        let most_events = if graph.event_names.is_empty() { 0 } else { MAX_EVENTS + most_spans };
        let has_inertia = graph.layers.iter().any(|layer| layer.has_inertia);
        state.spans.reserve(most_spans);
        Self {
            pose: graph.rest.clone(),
            spare: vec![Vec4::ZERO; graph.layout.rows * (graph.depth + 2)],
            joints: vec![Affine3A::IDENTITY; graph.model.nodes.len()],
            pose_before: if has_inertia { graph.rest.clone() } else { Vec::new() },
            curves: vec![CurveValue::default(); graph.curve_names.len()],
            events: Vec::with_capacity(most_events),
            lost_spans: Vec::new(),
            triggers: Vec::with_capacity(graph.parameters.len()),
            muted: vec![false; graph.layers.len()],
            taken: Vec::with_capacity(MAX_TRANSITIONS * graph.layers.len()),
            motion: RootMotion::default(),
            graph,
            state,
        }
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
            ParameterKind::Vector { .. } => 0.0,
        };
        self.state.lives[number] = match parameter.kind {
            ParameterKind::Trigger { buffer } => buffer,
            _ => 0.0,
        };
    }

    /// The parameters' values, in the order of [`Graph::parameters`]. That of a vector is zero; see [`Self::vector`].
    pub fn values(&self) -> &[f32] {
        &self.state.values
    }

    /// Plays on by `seconds`, and updates the pose. A time that is negative or not finite counts as zero.
    pub fn tick(&mut self, seconds: f32) {
        self.play(seconds, Transitions::Taken);
    }

    fn play(&mut self, seconds: f32, transitions: Transitions) {
        let seconds = if seconds.is_finite() { seconds.max(0.0) } else { 0.0 };
        self.events.clear();
        self.taken.clear();
        self.lost_spans = std::mem::take(&mut self.state.lost_spans);
        self.note_triggers();
        for layer in 0..self.graph.layers.len() {
            let motion = self.tick_layer(layer, seconds.into(), transitions);
            if layer == 0 {
                self.motion = if self.muted[0] { RootMotion::default() } else { motion };
            }
        }
        FiredEvent::sort(&mut self.events);
        // This comes after the layers, so that all of them have seen the triggers.
        self.expire_triggers(seconds);
        self.state.time += f64::from(seconds);
        self.state.modifying.start_tick();
        self.evaluate_after(Some(seconds));
        self.state.modifying.end_tick(&self.graph, &self.joints, seconds);
    }

    /// The seconds ticked so far.
    pub fn time(&self) -> f64 {
        self.state.time
    }

    /// How far the first layer moved the character in the last tick.
    pub fn root_motion(&self) -> RootMotion {
        self.motion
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
        let mut animator = Self::with_state(graph, snapshot.clone());
        animator.evaluate_in_place();
        Some(animator)
    }
}
