//! A graph compiled for playing. Everything refers to everything else by index.

use std::ops::Range;
use std::sync::Arc;

use glam::Vec4;
use rustc_hash::FxHashMap;

use super::clips::baked::Baked;
use super::clips::lanes::Layout;
use super::clips::timing::Timing;
use super::components::{Character, ParameterKind, Test, Transition};
use super::space::Space;
use crate::Diagnostic;
use crate::assets::AssetRef;
use crate::document::RecordId;
use crate::model::Model;

/// Shared by all the characters that play it.
#[derive(Debug, Default)]
pub struct Graph {
    pub character: Character,
    pub model: Arc<Model>,
    /// What is wrong with it. It plays all the same, without the faulty parts.
    pub problems: Vec<Diagnostic>,
    pub(super) layout: Layout,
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
    pub(super) event_names: Vec<String>,
    /// How many spare poses the deepest tree needs.
    pub(super) depth: usize,
    pub(super) baked: FxHashMap<AssetRef, (Arc<Model>, Arc<Baked>)>,
}

#[derive(Debug)]
pub struct ParameterPlan {
    pub id: RecordId,
    pub name: String,
    pub kind: ParameterKind,
}

/// A number, times a parameter if there is one.
#[derive(Clone, Copy, Debug)]
pub struct Amount(pub f32, pub Option<usize>);

impl Amount {
    pub fn of(self, values: &[f32]) -> f32 {
        (self.0 * self.1.map_or(1.0, |parameter| values[parameter])).clamp(0.0, 1e6)
    }
}

#[derive(Debug)]
pub struct LayerPlan {
    pub machine: usize,
    pub weight: Amount,
    pub is_additive: bool,
    pub mask: Option<Vec<Vec4>>,
}

#[derive(Debug, Default)]
pub struct StatePlan {
    pub id: RecordId,
    pub name: String,
    pub parent: Option<usize>,
    pub speed: f32,
    /// Of a machine that has states.
    pub entry: Option<usize>,
    pub resumes: bool,
    pub root: Option<usize>,
    pub nodes: Range<usize>,
    pub sources: Range<usize>,
    /// The transitions that leave it, in order.
    pub exits: Vec<usize>,
    /// Of a machine: its transitions from any state, in order.
    pub any_state_exits: Vec<usize>,
    /// The machines around it from the outside in, and then itself. With each, whether its exit time can be reached from here.
    pub path: Vec<(usize, bool)>,
}

#[derive(Debug)]
pub struct TransitionPlan {
    pub id: RecordId,
    pub machine: usize,
    pub from: Option<usize>,
    pub to: usize,
    /// One of them must hold in full.
    pub alternatives: Vec<Vec<Check>>,
    pub settings: Transition,
}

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

#[derive(Debug)]
pub enum Node {
    /// A lone clip is a space with one sample. Each axis has a parameter and a smoothing time.
    Space {
        id: RecordId,
        space: Space,
        axes: [(Option<usize>, f32); 2],
        sources: Range<usize>,
    },
    Mix {
        inputs: [Option<usize>; 2],
        weight: Amount,
        way: Way,
    },
    Speed {
        input: Option<usize>,
        speed: Amount,
    },
}

#[derive(Debug)]
pub enum Way {
    Blend,
    Add,
    Masked(Option<Vec<Vec4>>),
}

/// One clip at one place in a tree.
#[derive(Debug)]
pub struct Source {
    pub id: RecordId,
    pub clip: Arc<Baked>,
    pub speed: f32,
    pub loops: bool,
    /// If it keeps in phase.
    pub timing: Option<Arc<Timing>>,
    /// Zero for those that move the whole body, and another number for each branch laid over that.
    pub branch: usize,
    /// Times, and indices of names.
    pub events: Arc<[(f64, usize)]>,
}

impl Graph {
    /// Each clip that it plays, with the model that holds it.
    #[doc(hidden)]
    pub fn clips(&self) -> impl Iterator<Item = (&AssetRef, &Arc<Model>)> {
        self.baked.iter().map(|(clip, (model, _))| (clip, model))
    }

    pub(super) fn lineage(&self, state: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(state), |state| self.states[*state].parent)
    }

    /// The transitions to try while a state plays, and for each whether its exit time can be reached from there.
    ///
    /// Any-state transitions come first, then those of enclosing machines from the outside in, then the state's own.
    pub(super) fn candidates(&self, state: usize) -> impl Iterator<Item = (usize, bool)> {
        let path = &self.states[state].path;
        let any = path.iter().flat_map(|(machine, _)| &self.states[*machine].any_state_exits).map(|exit| (*exit, true));
        let own = path
            .iter()
            .flat_map(|&(from, is_at_end)| self.states[from].exits.iter().map(move |exit| (*exit, is_at_end)));
        any.chain(own).inspect(|_| crate::work::count(1))
    }

    /// Whether a check that holds uses up its parameter.
    pub(super) fn consumes(&self, check: &Check) -> bool {
        check.parameter.is_some_and(|it| matches!(self.parameters[it].kind, ParameterKind::Trigger { .. }))
            && !check.test.holds(0.0, check.value)
    }

    /// Each parameter's record, name and kind. Its place here is its number.
    pub fn parameters(&self) -> impl Iterator<Item = (RecordId, &str, ParameterKind)> {
        self.parameters.iter().map(|it| (it.id, it.name.as_str(), it.kind))
    }
}
