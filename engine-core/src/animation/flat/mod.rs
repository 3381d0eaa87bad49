//! A compiled graph as plain data, for an engine that plays it with code of its own. `docs/building.md` describes it.

mod clips;

use std::collections::BTreeMap;
use std::ops::Range;

use glam::{Vec3, Vec4};
use serde::Serialize;

use self::clips::FlatClip;
use super::components::ParameterKind;
use super::graph::{
    Amount, Graph, MixMode, ModifierPlan, Node, ParameterPlan, PickOrder, PickerPlan, StatePlan, TransitionPlan,
};
use super::modifiers::Modifier;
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
    curves: &'a [String],
    layers: Vec<FlatLayer<'a>>,
    states: Vec<FlatState<'a>>,
    transitions: Vec<FlatTransition>,
    nodes: Vec<FlatNode<'a>>,
    clips: Vec<FlatClip<'a>>,
    modifiers: Vec<FlatModifier<'a>>,
    final_modifiers: Vec<usize>,
}

#[derive(Serialize)]
struct FlatParameter<'a> {
    name: &'a str,
    kind: &'static str,
    initial: f32,
    buffer: f32,
    #[serde(flatten)]
    vector: Option<FlatVector>,
}

#[derive(Serialize)]
struct FlatVector {
    vector: Vec3,
    space: String,
}

#[derive(Serialize)]
struct FlatModifier<'a> {
    weight: FlatAmount,
    fade: f32,
    curve: Option<usize>,
    #[serde(flatten)]
    modifier: &'a Modifier,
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
    inertial: bool,
    curve: String,
    offset: f32,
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
    Modify {
        input: Option<usize>,
        modifier: Option<usize>,
    },
    Aim {
        inputs: [Option<usize>; 2],
        weight: FlatAmount,
        centre: Option<String>,
        mask: Option<FlatMask<'a>>,
    },
    Random {
        clips: Vec<usize>,
        continues: bool,
        fade: f32,
        weights: &'a [f32],
        repeats: bool,
    },
    Sequence {
        clips: Vec<usize>,
        continues: bool,
        fade: f32,
        wraps: bool,
    },
}

#[derive(Serialize)]
struct FlatAxis {
    parameter: Option<usize>,
    smoothing: f32,
}

fn flat_picker(plan: &PickerPlan) -> FlatNode<'_> {
    let clips = indices(&plan.sources);
    let continues = plan.continues;
    let fade = plan.fading.fade;
    match &plan.order {
        PickOrder::Random { weights, repeats, .. } => {
            FlatNode::Random { clips, continues, fade, weights, repeats: *repeats }
        }
        PickOrder::Sequence { wraps } => FlatNode::Sequence { clips, continues, fade, wraps: *wraps },
    }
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
        ParameterKind::Vector { .. } => ("Vector", 0.0, 0.0),
    };
    let vector = match plan.kind {
        ParameterKind::Vector { initial, space } => Some(FlatVector { vector: initial, space: format!("{space:?}") }),
        _ => None,
    };
    FlatParameter { name: &plan.name, kind, initial, buffer, vector }
}

fn flat_modifier(plan: &ModifierPlan) -> FlatModifier<'_> {
    FlatModifier { weight: plan.weight.into(), fade: plan.fade, curve: plan.curve, modifier: &plan.modifier }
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
            modifiers: self.modifiers.iter().map(flat_modifier).collect(),
            final_modifiers: indices(&self.final_modifiers),
            curves: &self.curve_names,
            layers: layers.collect(),
            states: self.states.iter().enumerate().map(|(index, state)| self.flat_state(index, state)).collect(),
            transitions: self.transitions.iter().map(|plan| self.flat_transition(plan)).collect(),
            nodes: self.nodes.iter().map(|node| self.flat_node(node, catalog)).collect(),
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
            inertial: settings.inertial,
            curve: format!("{:?}", settings.curve),
            offset: settings.offset,
            synced: settings.synced,
            locked: settings.locked,
            restarts: settings.restarts,
        }
    }

    fn flat_node<'a>(&'a self, node: &'a Node, catalog: &Catalog) -> FlatNode<'a> {
        match node {
            Node::Space { space, axes, sources, .. } => FlatNode::Space {
                clips: indices(sources),
                axes: axes.map(|axis| FlatAxis { parameter: axis.parameter, smoothing: axis.smoothing }),
                space: space.flat(),
            },
            Node::Pick(picker) => flat_picker(&self.pickers[*picker]),
            Node::Mix { inputs, weight, mode: MixMode::Aim(aim) } => FlatNode::Aim {
                inputs: *inputs,
                weight: (*weight).into(),
                centre: aim.centre.as_ref().and_then(|centre| self.path_of_clip(centre, catalog)),
                mask: aim.mask.as_deref().map(|mask| self.flat_mask(mask)),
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
            Node::Modify { input, modifier } => FlatNode::Modify { input: *input, modifier: *modifier },
            Node::Speed { input, speed } => FlatNode::Speed { input: *input, speed: (*speed).into() },
        }
    }
}
