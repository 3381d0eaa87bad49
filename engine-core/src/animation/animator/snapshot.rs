//! All that changes as a graph plays. Traces hold these types, so their fields' names are part of a file format.

use glam::Vec4;
use serde::{Deserialize, Serialize};

use super::blending::inertia::Inertia;
use super::clocks::Clocks;
use super::modifying::state::Modifying;
use super::timeline::spans::{LostSpan, MAX_SPANS, OpenSpan};
use crate::animation::clips::baked::RootMotion;
use crate::animation::clips::curves::CurveValue;
use crate::animation::components::ParameterKind;
use crate::animation::graph::{Graph, LayerPlan};

/// Stands for the time of an event that has not fired, or that can have no echo any more.
pub const NEVER: f64 = -1e9;

/// All that an animator remembers, for saved games and rewinding. It fits only the graph that it was taken with.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Snapshot {
    /// The seconds ticked so far.
    pub(super) time: f64,
    /// The value of each parameter.
    pub(super) values: Vec<f32>,
    /// For each parameter that is a trigger, how many more seconds it stays set.
    pub(super) lives: Vec<f32>,
    pub(super) clocks: Clocks,
    /// The clocks of states that are fading out. Such a state may be playing anew at the same time.
    pub(super) leaving: Clocks,
    pub(super) layers: Vec<Playing>,
    #[serde(default)]
    pub(super) modifying: Modifying,
    /// For each layer and event name, when it last fired and from which source.
    pub(super) last_events: Vec<(f64, usize)>,
    /// The character's own part of each random pick.
    #[serde(default)]
    pub(super) seed: u64,
    /// The events with a duration that are active, the oldest first.
    #[serde(default)]
    pub(super) spans: Vec<OpenSpan>,
    #[serde(default)]
    pub(super) lost_spans: Vec<LostSpan>,
}

/// What one layer is playing.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Playing {
    pub state: usize,
    pub fade: Option<Fade>,
    /// The layer's pose after the last tick.
    pub visible: Vec<Vec4>,
    /// The layer's pose when a fade was last interrupted.
    pub frozen: Vec<Vec4>,
    /// Root motion per second, in the last tick.
    pub velocity: RootMotion,
    /// Root motion per second, when a fade was last interrupted.
    pub frozen_velocity: RootMotion,
    /// The layer's value of each curve after the last tick.
    #[serde(default)]
    pub curves: Vec<CurveValue>,
    /// Those when a fade was last interrupted, or an inertialised one began.
    #[serde(default)]
    pub frozen_curves: Vec<CurveValue>,
    #[serde(default)]
    pub inertia: Inertia,
}

/// A cross-fade in progress.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Fade {
    pub transition: usize,
    /// The state that fades out, or `None` for the frozen pose, and in an inertialised transition.
    pub from: Option<usize>,
    pub elapsed: f64,
}

fn initial_value(kind: ParameterKind) -> f32 {
    match kind {
        ParameterKind::Float { initial } if initial.is_finite() => initial,
        ParameterKind::Int { initial } => initial as f32,
        ParameterKind::Bool { initial } => f32::from(initial),
        _ => 0.0,
    }
}

impl Snapshot {
    /// With every layer at the start of its entry state.
    pub(super) fn new(graph: &Graph, seed: u64) -> Self {
        let mut snapshot = Self {
            time: 0.0,
            values: graph.parameters.iter().map(|parameter| initial_value(parameter.kind)).collect(),
            lives: vec![0.0; graph.parameters.len()],
            clocks: Clocks::new(graph),
            leaving: Clocks::new(graph),
            layers: Vec::new(),
            modifying: Modifying::new(graph),
            last_events: vec![(NEVER, 0); graph.layers.len() * graph.event_names.len()],
            seed,
            spans: Vec::new(),
            lost_spans: Vec::new(),
        };
        for layer in &graph.layers {
            let state = snapshot.enter(graph, layer.machine, None, 0.0);
            snapshot.layers.push(Playing {
                state,
                fade: None,
                visible: graph.rest.clone(),
                frozen: graph.rest.clone(),
                velocity: RootMotion::default(),
                frozen_velocity: RootMotion::default(),
                curves: vec![CurveValue::default(); graph.curve_names.len()],
                frozen_curves: vec![CurveValue::default(); graph.curve_names.len()],
                inertia: Inertia::new(inertia_rows(graph, layer)),
            });
        }
        snapshot
    }

    /// Goes down through nested machines to a state that plays, and returns it. It starts at `phase` if given, and
    /// otherwise with the share `offset` played.
    pub(super) fn enter(&mut self, graph: &Graph, mut state: usize, phase: Option<f64>, offset: f32) -> usize {
        let mut is_resumed = false;
        while let Some(entry) = graph.states[state].entry {
            let resumed = if graph.states[state].resumes { self.clocks.states[state].last } else { None };
            is_resumed = resumed.is_some();
            state = resumed.unwrap_or(entry);
        }
        for inner in graph.lineage(state) {
            if let Some(machine) = graph.states[inner].parent {
                self.clocks.states[machine].last = Some(inner);
            }
        }
        if !is_resumed {
            self.clocks.pick_on_entry(graph, state, self.seed);
        }
        self.clocks.weigh(graph, state, &self.values, None);
        if !is_resumed || phase.is_some() {
            self.clocks.start(graph, state, phase);
        }
        if !is_resumed && phase.is_none() && offset > 0.0 {
            self.clocks.skip_to(graph, state, offset.min(1.0).into());
        }
        state
    }

    /// Whether every list has the length that `graph` needs, and every index is valid in it.
    pub(super) fn fits(&self, graph: &Graph) -> bool {
        self.values.len() == graph.parameters.len()
            && self.lives.len() == graph.parameters.len()
            && self.last_events.len() == graph.layers.len() * graph.event_names.len()
            && self.clocks.fits(graph)
            && self.leaving.fits(graph)
            && self.modifying.fits(graph)
            && self.layers.len() == graph.layers.len()
            && self.layers.iter().zip(&graph.layers).all(|(playing, layer)| playing.fits(graph, layer))
            && self.spans.len() <= MAX_SPANS
            && self.spans.iter().all(|span| span.fits(graph))
            && self.resumes_inside_machines(graph)
    }

    /// Whether the state that each machine was last in is one of its own.
    fn resumes_inside_machines(&self, graph: &Graph) -> bool {
        let parent_of = |state: usize| graph.states.get(state).and_then(|state| state.parent);
        let mut machines = self.clocks.states.iter().enumerate();
        machines.all(|(machine, clock)| clock.last.is_none_or(|last| parent_of(last) == Some(machine)))
    }
}

fn inertia_rows(graph: &Graph, layer: &LayerPlan) -> usize {
    if layer.has_inertia { graph.rest.len() } else { 0 }
}

impl Playing {
    fn fits(&self, graph: &Graph, layer: &LayerPlan) -> bool {
        let is_state = |state: usize| state < graph.states.len();
        self.visible.len() == graph.rest.len()
            && self.frozen.len() == graph.rest.len()
            && self.curves.len() == graph.curve_names.len()
            && self.frozen_curves.len() == graph.curve_names.len()
            && self.inertia.has_rows(inertia_rows(graph, layer))
            && is_state(self.state)
            && self.fade.is_none_or(|fade| fade.transition < graph.transitions.len() && fade.from.is_none_or(is_state))
    }
}
