//! A compiled graph as plain data, for an engine that plays it with code of its own. `docs/building.md` describes it.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use glam::Vec4;
use serde::Serialize;

use super::components::ParameterKind;
use super::graph::{Amount, Graph, MixMode, Node, ParameterPlan, Source, StatePlan, TransitionPlan};
use super::space::FlatSpace;
use crate::assets::Catalog;
use crate::document::RecordId;

/// The weight of each node of the model that has one, by its name.
type FlatMask<'a> = BTreeMap<&'a str, f32>;

#[derive(Serialize)]
struct FlatGraph<'a> {
    model: Option<String>,
    root_joint: Option<&'a str>,
    root_turns: bool,
    parameters: Vec<FlatParameter<'a>>,
    events: &'a [String],
    layers: Vec<FlatLayer<'a>>,
    states: Vec<FlatState<'a>>,
    transitions: Vec<FlatTransition>,
    nodes: Vec<FlatNode<'a>>,
    clips: Vec<FlatClip<'a>>,
}

#[derive(Serialize)]
struct FlatParameter<'a> {
    name: &'a str,
    kind: &'static str,
    initial: f32,
    buffer: f32,
}

#[derive(Serialize)]
struct FlatAmount {
    factor: f32,
    parameter: Option<usize>,
}

#[derive(Serialize)]
struct FlatLayer<'a> {
    machine: usize,
    weight: FlatAmount,
    additive: bool,
    mask: Option<FlatMask<'a>>,
}

#[derive(Serialize)]
struct FlatState<'a> {
    id: RecordId,
    name: &'a str,
    parent: Option<usize>,
    speed: f32,
    entry: Option<usize>,
    resumes: bool,
    root: Option<usize>,
    candidates: Vec<FlatCandidate>,
}

#[derive(Serialize)]
struct FlatCandidate {
    transition: usize,
    at_end: bool,
}

#[derive(Serialize)]
struct FlatTransition {
    id: RecordId,
    machine: usize,
    from: Option<usize>,
    to: usize,
    alternatives: Vec<Vec<FlatCheck>>,
    exit_time: Option<f32>,
    fade: f32,
    curve: String,
    synced: bool,
    locked: bool,
    restarts: bool,
}

#[derive(Serialize)]
struct FlatCheck {
    parameter: Option<usize>,
    test: String,
    value: f32,
    consumes: bool,
}

#[derive(Serialize)]
#[serde(tag = "type")]
enum FlatNode<'a> {
    Space {
        clips: Vec<usize>,
        axes: [FlatAxis; 2],
        #[serde(flatten)]
        space: FlatSpace<'a>,
    },
    Blend {
        inputs: [Option<usize>; 2],
        weight: FlatAmount,
        additive: bool,
        mask: Option<FlatMask<'a>>,
    },
    Speed {
        input: Option<usize>,
        speed: FlatAmount,
    },
}

#[derive(Serialize)]
struct FlatAxis {
    parameter: Option<usize>,
    smoothing: f32,
}

#[derive(Serialize)]
struct FlatClip<'a> {
    clip: Option<String>,
    duration: f32,
    speed: f32,
    loops: bool,
    branch: usize,
    phase: Option<FlatPhase<'a>>,
    events: Vec<FlatEvent>,
}

#[derive(Serialize)]
struct FlatPhase<'a> {
    knots: &'a [f64],
    step: f64,
}

#[derive(Serialize)]
struct FlatEvent {
    time: f32,
    event: usize,
}

impl From<Amount> for FlatAmount {
    fn from(Amount { factor, parameter }: Amount) -> Self {
        Self { factor, parameter }
    }
}

fn flat_parameter(plan: &ParameterPlan) -> FlatParameter<'_> {
    let (kind, initial, buffer) = match plan.kind {
        ParameterKind::Float { initial } => ("Float", initial, 0.0),
        ParameterKind::Int { initial } => ("Int", initial as f32, 0.0),
        ParameterKind::Bool { initial } => ("Bool", f32::from(initial), 0.0),
        ParameterKind::Trigger { buffer } => ("Trigger", 0.0, buffer),
    };
    FlatParameter { name: &plan.name, kind, initial, buffer }
}

fn indices(range: &Range<usize>) -> Vec<usize> {
    range.clone().collect()
}

impl Graph {
    /// Its lists, to be written as JSON. Assets are named by their paths in `catalog`.
    #[doc(hidden)]
    pub fn flat<'a>(&'a self, catalog: &Catalog) -> impl Serialize + use<'a> {
        let layers = self.layers.iter().map(|layer| FlatLayer {
            machine: layer.machine,
            weight: layer.weight.into(),
            additive: layer.is_additive,
            mask: layer.mask.as_deref().map(|mask| self.flat_mask(mask)),
        });
        FlatGraph {
            model: catalog.path_of(&self.character.model),
            root_joint: Some(self.character.root_joint.0.as_str()).filter(|name| !name.is_empty()),
            root_turns: self.character.root_turns,
            parameters: self.parameters.iter().map(flat_parameter).collect(),
            events: &self.event_names,
            layers: layers.collect(),
            states: self.states.iter().enumerate().map(|(index, state)| self.flat_state(index, state)).collect(),
            transitions: self.transitions.iter().map(|plan| self.flat_transition(plan)).collect(),
            nodes: self.nodes.iter().map(|node| self.flat_node(node)).collect(),
            clips: self.sources.iter().map(|source| self.flat_clip(source, catalog)).collect(),
        }
    }

    /// A mask's first rows hold the weights of the nodes, four to a row.
    fn flat_mask(&self, rows: &[Vec4]) -> FlatMask<'_> {
        let names = self.model.nodes.iter().map(|node| node.name.as_str());
        names.zip(rows.iter().flat_map(Vec4::to_array)).filter(|(_, weight)| *weight > 0.0).collect()
    }

    fn flat_state<'a>(&self, index: usize, state: &'a StatePlan) -> FlatState<'a> {
        let mut candidates = Vec::new();
        // A machine never plays by itself.
        if state.entry.is_none() {
            for candidate in self.candidates(index) {
                candidates.push(FlatCandidate { transition: candidate.transition, at_end: candidate.is_at_end });
            }
        }
        let StatePlan { id, parent, speed, entry, resumes, root, .. } = *state;
        FlatState { id, name: &state.name, parent, speed, entry, resumes, root, candidates }
    }

    fn flat_transition(&self, plan: &TransitionPlan) -> FlatTransition {
        let mut alternatives = Vec::new();
        for checks in &plan.alternatives {
            let flat = checks.iter().map(|check| FlatCheck {
                parameter: check.parameter,
                test: format!("{:?}", check.test),
                value: check.value,
                consumes: self.consumes(check),
            });
            alternatives.push(flat.collect());
        }
        let settings = &plan.settings;
        FlatTransition {
            id: plan.id,
            machine: plan.machine,
            from: plan.from,
            to: plan.to,
            alternatives,
            exit_time: settings.exit_time,
            fade: settings.fade,
            curve: format!("{:?}", settings.curve),
            synced: settings.synced,
            locked: settings.locked,
            restarts: settings.restarts,
        }
    }

    fn flat_node<'a>(&'a self, node: &'a Node) -> FlatNode<'a> {
        match node {
            Node::Space { space, axes, sources, .. } => FlatNode::Space {
                clips: indices(sources),
                axes: axes.map(|axis| FlatAxis { parameter: axis.parameter, smoothing: axis.smoothing }),
                space: space.flat(),
            },
            Node::Mix { inputs, weight, mode } => FlatNode::Blend {
                inputs: *inputs,
                weight: (*weight).into(),
                additive: matches!(mode, MixMode::Add),
                mask: match mode {
                    MixMode::Masked(Some(mask)) => Some(self.flat_mask(mask)),
                    _ => None,
                },
            },
            Node::Speed { input, speed } => FlatNode::Speed { input: *input, speed: (*speed).into() },
        }
    }

    fn flat_clip<'a>(&self, source: &'a Source, catalog: &Catalog) -> FlatClip<'a> {
        let played = self.baked.iter().find(|(_, (_, baked))| Arc::ptr_eq(baked, &source.clip));
        let phase = source.timing.as_deref().map(|timing| FlatPhase { knots: timing.knots(), step: timing.step() });
        FlatClip {
            clip: played.and_then(|(reference, _)| catalog.path_of(reference)),
            duration: source.clip.duration as f32,
            speed: source.speed,
            loops: source.loops,
            branch: source.branch,
            phase,
            events: source
                .events
                .iter()
                .map(|event| FlatEvent { time: event.time as f32, event: event.name })
                .collect(),
        }
    }
}
