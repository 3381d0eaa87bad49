//! All that changes as a graph plays. Traces hold these types, so their fields' names are part of a file format.

use glam::Vec4;
use serde::{Deserialize, Serialize};

use super::clocks::Clocks;
use crate::animation::clips::baked::RootMotion;
use crate::animation::components::ParameterKind;
use crate::animation::graph::Graph;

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
    /// For each layer and event name, when it last fired and from which source.
    pub(super) last_events: Vec<(f64, usize)>,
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
}

/// A cross-fade in progress.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Fade {
    pub transition: usize,
    /// The state that fades out, or `None` for the frozen pose.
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
    pub(super) fn new(graph: &Graph) -> Self {
        let mut snapshot = Self {
            time: 0.0,
            values: graph.parameters.iter().map(|parameter| initial_value(parameter.kind)).collect(),
            lives: vec![0.0; graph.parameters.len()],
            clocks: Clocks::new(graph),
            leaving: Clocks::new(graph),
            layers: Vec::new(),
            last_events: vec![(NEVER, 0); graph.layers.len() * graph.event_names.len()],
        };
        for layer in &graph.layers {
            let state = snapshot.enter(graph, layer.machine, None);
            snapshot.layers.push(Playing {
                state,
                fade: None,
                visible: graph.rest.clone(),
                frozen: graph.rest.clone(),
                velocity: RootMotion::default(),
                frozen_velocity: RootMotion::default(),
            });
        }
        snapshot
    }

    /// Goes down through nested machines to a state that plays, and starts that, at `phase` if given. Returns it.
    pub(super) fn enter(&mut self, graph: &Graph, mut state: usize, phase: Option<f64>) -> usize {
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
        self.clocks.weigh(graph, state, &self.values, None);
        if !is_resumed || phase.is_some() {
            self.clocks.start(graph, state, phase);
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
            && self.layers.len() == graph.layers.len()
            && self.layers.iter().all(|playing| playing.fits(graph))
            && self.resumes_inside_machines(graph)
    }

    /// Whether the state that each machine was last in is one of its own.
    fn resumes_inside_machines(&self, graph: &Graph) -> bool {
        let parent_of = |state: usize| graph.states.get(state).and_then(|state| state.parent);
        let mut machines = self.clocks.states.iter().enumerate();
        machines.all(|(machine, clock)| clock.last.is_none_or(|last| parent_of(last) == Some(machine)))
    }
}

impl Playing {
    fn fits(&self, graph: &Graph) -> bool {
        let is_state = |state: usize| state < graph.states.len();
        self.visible.len() == graph.rest.len()
            && self.frozen.len() == graph.rest.len()
            && is_state(self.state)
            && self.fade.is_none_or(|fade| fade.transition < graph.transitions.len() && fade.from.is_none_or(is_state))
    }
}
