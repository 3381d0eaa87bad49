//! A graph compiled for playing. Everything refers to everything else by index.

mod nodes;
mod sources;

use std::ops::Range;
use std::path::PathBuf;
use std::sync::Arc;

use glam::Vec4;
use rustc_hash::FxHashMap;

pub use self::nodes::{AimPlan, AxisPlan, GroundProbe, MixMode, ModifierPlan, Node, PickOrder, PickerPlan};
pub use self::sources::{ClipEvent, Payload, Source};
use super::appearance::Appearance;
use super::clips::baked::BakedClip;
use super::clips::lanes::PoseLayout;
use super::components::{Character, ParameterKind, Test, Transition};
use crate::Diagnostic;
use crate::assets::AssetRef;
use crate::document::{Document, RecordId};
use crate::model::Model;

/// An `.anim.ron` file, compiled for playing. All the characters that play it share one.
#[derive(Debug, Default)]
pub struct Graph {
    /// Its choice of model and of root motion.
    pub character: Character,
    /// The meshes that its preview leaves out. A level's entity has a list of its own.
    pub appearance: Appearance,
    /// The model that it animates. It is empty if none is chosen, or if that could not be loaded.
    pub model: Arc<Model>,
    /// What is wrong with it. It plays all the same, without the faulty parts.
    pub problems: Vec<Diagnostic>,
    /// The problem of loops that travel in the pose, with the root joint that would mend it.
    pub(super) travel_fault: Option<(Diagnostic, String)>,
    pub(super) layout: PoseLayout,
    /// The model's rest pose.
    pub(super) rest: Vec<Vec4>,
    pub(super) parameters: Vec<ParameterPlan>,
    /// The first parameter of each name.
    pub(super) parameter_numbers: FxHashMap<String, usize>,
    pub(super) layers: Vec<LayerPlan>,
    /// Each machine before its states. A layer's own machine counts as a state.
    pub(super) states: Vec<StatePlan>,
    pub(super) transitions: Vec<TransitionPlan>,
    pub(super) nodes: Vec<Node>,
    pub(super) sources: Vec<Source>,
    pub(super) pickers: Vec<PickerPlan>,
    pub(super) modifiers: Vec<ModifierPlan>,
    /// The last of them, which act after all layers.
    pub(super) final_modifiers: Range<usize>,
    /// One for each ground ray.
    pub(super) ground_probes: Vec<GroundProbe>,
    /// How far the joints reach from the origin at rest. It is measured only for modifiers.
    pub(super) size: f32,
    pub(super) event_names: Vec<String>,
    /// The first is empty, and is that of all events that have none.
    pub(super) payloads: Vec<Payload>,
    pub(super) curve_names: Vec<String>,
    pub(super) curve_numbers: FxHashMap<String, usize>,
    /// How a pose differs from itself.
    pub(super) no_difference: Vec<Vec4>,
    /// How many spare poses the deepest tree needs.
    pub(super) depth: usize,
    /// Each clip that it plays, with the model that the clip came from.
    pub(super) baked: FxHashMap<AssetRef, (Arc<Model>, Arc<BakedClip>)>,
    /// What it was compiled from, and the file that problems name.
    pub(super) source: Option<(Document, PathBuf)>,
}

#[derive(Debug)]
pub struct ParameterPlan {
    pub id: RecordId,
    pub name: String,
    pub kind: ParameterKind,
}

/// A number, times a parameter if there is one.
#[derive(Clone, Copy, Debug)]
pub struct Amount {
    pub factor: f32,
    pub parameter: Option<usize>,
}

impl Amount {
    /// `values` are those of the parameters. The result is never negative.
    pub fn value(self, values: &[f32]) -> f32 {
        let multiplier = self.parameter.map_or(1.0, |parameter| values[parameter]);
        (self.factor * multiplier).clamp(0.0, 1e6)
    }
}

#[derive(Debug)]
pub struct LayerPlan {
    pub machine: usize,
    pub weight: Amount,
    pub is_additive: bool,
    /// Whether one of its transitions is inertialised, so that it must follow its pose's velocity.
    pub has_inertia: bool,
    pub mask: Option<Vec<Vec4>>,
}

/// A state: either a machine, or a blend tree.
#[derive(Debug, Default)]
pub struct StatePlan {
    pub id: RecordId,
    pub name: String,
    /// The machine that it is in.
    pub parent: Option<usize>,
    /// Its own speed, times those of the machines around it.
    pub speed: f32,
    /// The state in which a machine starts. `None` for a tree, and for a machine with no states.
    pub entry: Option<usize>,
    pub resumes: bool,
    /// The root node of its tree.
    pub root: Option<usize>,
    pub nodes: Range<usize>,
    pub sources: Range<usize>,
    pub pickers: Range<usize>,
    pub modifiers: Range<usize>,
    /// The transitions that leave it, in order.
    pub exits: Vec<usize>,
    /// A machine's transitions from any state, in order.
    pub any_state_exits: Vec<usize>,
    /// The machines around it from the outside in, and then itself.
    pub path: Vec<PathStep>,
}

/// A state, or one of the machines around it.
#[derive(Clone, Copy, Debug)]
pub struct PathStep {
    pub state: usize,
    /// Whether the exit times of its transitions count. Those of a machine count only in its last state.
    pub is_at_end: bool,
}

/// A transition to try.
#[derive(Clone, Copy)]
pub struct Candidate {
    pub transition: usize,
    /// See [`PathStep::is_at_end`].
    pub is_at_end: bool,
}

#[derive(Debug)]
pub struct TransitionPlan {
    pub id: RecordId,
    pub machine: usize,
    /// `None` for any state.
    pub from: Option<usize>,
    pub to: usize,
    /// It can fire when all the checks of any one of these hold.
    pub alternatives: Vec<Vec<Check>>,
    pub settings: Transition,
}

/// One condition of a transition.
#[derive(Clone, Copy, Debug)]
pub struct Check {
    /// A check on a parameter that is gone never holds.
    pub parameter: Option<usize>,
    pub test: Test,
    pub value: f32,
}

impl Check {
    pub fn holds(&self, values: &[f32]) -> bool {
        self.parameter.is_some_and(|parameter| self.test.holds(values[parameter], self.value))
    }
}

impl Graph {
    /// Each clip that it plays, with the model that holds it.
    #[doc(hidden)]
    pub fn clips(&self) -> impl Iterator<Item = (&AssetRef, &Arc<Model>)> {
        self.baked.iter().map(|(clip, (model, _))| (clip, model))
    }

    /// Keeps to the instructions that every processor of its kind has. It plays the same, and more slowly.
    #[doc(hidden)]
    pub fn use_baseline_instructions(&mut self) {
        self.layout.level = fearless_simd::Level::baseline();
    }

    /// A state, and then the machines around it from the inside out.
    pub(super) fn lineage(&self, state: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(state), |state| self.states[*state].parent)
    }

    /// The transitions to try while a state plays.
    ///
    /// Any-state transitions come first, then those of enclosing machines from the outside in, then the state's own.
    pub(super) fn candidates(&self, state: usize) -> impl Iterator<Item = Candidate> {
        let path = &self.states[state].path;
        let from_any_state = path
            .iter()
            .flat_map(|step| &self.states[step.state].any_state_exits)
            .map(|&transition| Candidate { transition, is_at_end: true });
        let from_path = path.iter().flat_map(|&PathStep { state, is_at_end }| {
            self.states[state].exits.iter().map(move |&transition| Candidate { transition, is_at_end })
        });
        from_any_state.chain(from_path).inspect(|_| crate::work::count(1))
    }

    /// Whether a check needs a trigger to be set, and so uses it up when its transition is taken.
    pub(super) fn consumes(&self, check: &Check) -> bool {
        let Some(parameter) = check.parameter else { return false };
        let is_trigger = matches!(self.parameters[parameter].kind, ParameterKind::Trigger { .. });
        is_trigger && !check.test.holds(0.0, check.value)
    }

    /// The name of each state, with each machine before the states in it. A layer counts as a machine.
    pub fn state_names(&self) -> impl Iterator<Item = &str> {
        self.states.iter().map(|state| state.name.as_str())
    }

    /// The names of the states that a transition leaves and leads to. That of any state is empty.
    pub fn transition_ends(&self, transition: RecordId) -> Option<[&str; 2]> {
        let plan = self.transitions.iter().find(|plan| plan.id == transition)?;
        Some([plan.from.map_or("", |from| self.states[from].name.as_str()), self.states[plan.to].name.as_str()])
    }

    /// Whether it has IK, feet, look-at or springs, and so needs [`Animator::set_place`](super::Animator::set_place).
    pub fn needs_place(&self) -> bool {
        !self.modifiers.is_empty()
    }

    /// Whether it has feet that follow the ground.
    pub fn needs_ground(&self) -> bool {
        !self.ground_probes.is_empty()
    }

    /// The name of each event that its clips can give.
    pub fn event_names(&self) -> &[String] {
        &self.event_names
    }

    /// The text of each event that has a payload.
    #[doc(hidden)]
    pub fn event_texts(&self) -> impl Iterator<Item = &str> {
        self.payloads.iter().map(|payload| payload.text.as_str())
    }

    /// The name of each curve of its timelines. Its place here is its number.
    pub fn curve_names(&self) -> &[String] {
        &self.curve_names
    }

    /// A curve's place in [`Self::curve_names`].
    pub fn curve_number(&self, name: &str) -> Option<usize> {
        self.curve_numbers.get(name).copied()
    }

    /// A parameter's place in [`Self::parameters`].
    #[inline]
    pub fn parameter_number(&self, name: &str) -> Option<usize> {
        self.parameter_numbers.get(name).copied()
    }

    /// Each parameter's record, name and kind. Its place here is its number.
    pub fn parameters(&self) -> impl Iterator<Item = (RecordId, &str, ParameterKind)> {
        self.parameters.iter().map(|parameter| (parameter.id, parameter.name.as_str(), parameter.kind))
    }
}
