//! Turns a document into a [`Graph`]: its parameters, layers, states and transitions.

mod borrowing;
mod checks;
mod following;
mod load;
mod modifiers;
mod pickers;
mod timelines;
mod tree;

use std::path::Path;
use std::sync::Arc;

use glam::Vec4;
use rustc_hash::FxHashMap;

use self::borrowing::BuiltClips;
use self::timelines::Cues;
use super::appearance::Appearance;
use super::clips::lanes::PoseLayout;
use super::components::{
    Character, Condition, Layer, Machine, Mask, Parameter, ParameterKind, State, Timeline, Transition,
};
use super::graph::{Amount, Check, Graph, LayerPlan, ParameterPlan, PathStep, StatePlan, TransitionPlan};
use super::reuse::Translation;
use crate::assets::{AssetId, AssetRef};
use crate::document::{Component, Document, RecordId};
use crate::hierarchy::Hierarchy;
use crate::model::Model;
use crate::model::rig::Rig;
use crate::{Diagnostic, Severity};

/// How deeply machines, and the nodes of a tree, may nest.
const MAX_DEPTH: usize = 32;
/// An animator remembers each event name for each layer, so their number needs a limit.
const MAX_LAYERS: usize = 1000;

/// Gives a model, why it cannot be had, or `None` while it loads.
pub type Models<'a> = &'a mut dyn FnMut(AssetId) -> Option<Result<Arc<Model>, Diagnostic>>;

struct Compiler<'a> {
    graph: Graph,
    document: &'a Document,
    hierarchy: Hierarchy,
    models: Models<'a>,
    /// An earlier version of the graph, whose baked clips are used again.
    previous: Option<&'a Graph>,
    /// The timelines of the clips that have not been compiled yet, each with its record.
    timelines: FxHashMap<AssetRef, (RecordId, Timeline)>,
    /// The timelines of the clips that have been compiled.
    cues: FxHashMap<AssetRef, Cues>,
    event_numbers: FxHashMap<String, usize>,
    parameter_numbers: FxHashMap<RecordId, usize>,
    /// The transitions of the layer that is being compiled, each with its machine. They wait for all of its states.
    waiting_transitions: Vec<(RecordId, Transition, usize)>,
    /// That of the character's model, once a modifier has needed it.
    rig: Option<Arc<Rig>>,
    path: &'a Path,
    /// What it is to animate in place of its own model.
    skeleton: Option<Arc<Model>>,
    built_clips: BuiltClips,
}

impl Graph {
    /// Compiles a document that is in memory. `path` names the file in problems. Clips that `previous` has baked are
    /// used again.
    #[doc(hidden)]
    pub fn compile(document: &Document, path: &Path, models: Models, previous: Option<&Self>) -> Self {
        Self::compile_for(None, BuiltClips::default(), document, path, models, previous)
    }

    /// The same graph for another skeleton, such as a game's own. Its clips are retargeted to that.
    #[must_use]
    pub fn for_skeleton(&self, skeleton: Arc<Model>) -> Self {
        let Some((document, path)) = &self.source else { return Self::default() };
        let mut models = |id: AssetId| {
            let holder = self.clips().find(|(clip, _)| clip.id == id).map(|(_, model)| model.clone());
            Some(holder.ok_or_else(|| Diagnostic::error(path, "a model of its clips could not be used")))
        };
        let translated = Translation::of(document, &self.model, &skeleton).applied_to(document);
        Self::compile_for(Some(skeleton), BuiltClips::default(), &translated, path, &mut models, None)
    }

    fn compile_for(
        skeleton: Option<Arc<Model>>,
        built_clips: BuiltClips,
        document: &Document,
        path: &Path,
        models: Models,
        previous: Option<&Self>,
    ) -> Self {
        let mut compiler = Compiler {
            graph: Self { source: Some((document.clone(), path.to_owned())), ..Self::default() },
            skeleton,
            built_clips,
            document,
            hierarchy: Hierarchy::new(document),
            models,
            previous,
            timelines: FxHashMap::default(),
            cues: FxHashMap::default(),
            event_numbers: FxHashMap::default(),
            parameter_numbers: FxHashMap::default(),
            waiting_transitions: Vec::new(),
            rig: None,
            path,
        };
        compiler.character();
        compiler.read_timelines();
        compiler.parameters();
        compiler.layers();
        compiler.final_modifiers();
        compiler.graph.trace_paths();
        compiler.check();
        compiler.graph.problems.dedup();
        compiler.graph
    }

    /// Fills in each state's [`StatePlan::path`].
    fn trace_paths(&mut self) {
        // A machine ends in a state that no transition leaves. If it has none, it can end in any state.
        let mut has_end = vec![false; self.states.len()];
        for state in self.states.iter().filter(|state| state.exits.is_empty()) {
            if let Some(machine) = state.parent {
                has_end[machine] = true;
            }
        }
        for index in 0..self.states.len() {
            let mut path = Vec::new();
            let mut is_at_end = true;
            for state in self.lineage(index) {
                path.push(PathStep { state, is_at_end });
                let plan = &self.states[state];
                is_at_end &= plan.exits.is_empty() || plan.parent.is_none_or(|machine| !has_end[machine]);
            }
            path.reverse();
            self.states[index].path = path;
        }
    }
}

impl Compiler<'_> {
    fn children<T: Component>(&self, parent: Option<RecordId>) -> Vec<(RecordId, T)> {
        self.hierarchy.children(parent).filter_map(|id| Some((id, self.document.component(id)?))).collect()
    }

    /// A record's name for a message. A transition is named by its ends, and a node by its state.
    fn name(&self, id: RecordId) -> String {
        let own = |id: RecordId| self.document.record(id).map(|record| record.name()).filter(|name| !name.is_empty());
        match self.document.component::<Transition>(id) {
            Some(Transition { from, to, .. }) => {
                format!("{} → {}", own(from).unwrap_or("Any state"), own(to).unwrap_or("?"))
            }
            None => self.hierarchy.lineage(id).find_map(own).unwrap_or_default().to_owned(),
        }
    }

    fn report(&mut self, severity: Severity, id: RecordId, cause: impl std::fmt::Display) {
        let problem = Diagnostic::error(self.path, format!("{}: {cause}", self.name(id))).about(id);
        self.graph.problems.push(Diagnostic { severity, ..problem });
    }

    /// `None` while it loads, or if it cannot be had. Here and below, a fault is reported on the record `user`.
    fn model(&mut self, user: RecordId, id: AssetId) -> Option<Arc<Model>> {
        match (self.models)(id)? {
            Ok(model) => Some(model),
            Err(problem) => {
                let file = problem.path.file_name().unwrap_or_default();
                self.report(Severity::Error, user, format!("{}: {}", file.display(), problem.message));
                None
            }
        }
    }

    fn character(&mut self) {
        let (id, character) = self.children::<Character>(None).into_iter().next().unwrap_or_default();
        let appearance = Appearance::of(self.document);
        if let Some(skeleton) = &self.skeleton {
            self.graph.model = skeleton.clone();
        } else if character.model.is_set()
            && let Some(model) = self.model(id, character.model.id)
        {
            for name in appearance.hidden_meshes.lacking_in(&model) {
                self.report(Severity::Warning, id, format!("its model has no mesh named \"{name}\" to hide"));
            }
            self.graph.model = model;
        }
        self.graph.appearance = appearance;
        let rest = self.graph.model.rest_pose();
        self.graph.layout = PoseLayout::of(&self.graph.model);
        self.graph.rest = self.graph.layout.pack(&rest);
        self.graph.no_difference = self.graph.rest.clone();
        self.graph.layout.subtract(&mut self.graph.no_difference, &self.graph.rest);
        if !character.root_joint.0.is_empty() {
            self.check_joint(id, &character.root_joint.0);
        }
        self.graph.character = character;
        // Clips are baked for one model and one choice of root motion.
        self.previous = self
            .previous
            .filter(|old| Arc::ptr_eq(&old.model, &self.graph.model) && old.character == self.graph.character);
    }

    fn parameters(&mut self) {
        for (number, (id, Parameter { kind })) in self.children(None).into_iter().enumerate() {
            let name = self.name(id);
            let first_of_name = *self.graph.parameter_numbers.entry(name.clone()).or_insert(number);
            if first_of_name != number {
                self.report(Severity::Error, id, "another parameter has this name");
            }
            self.parameter_numbers.insert(id, number);
            self.graph.parameters.push(ParameterPlan { id, name, kind });
        }
    }

    fn layers(&mut self) {
        for (id, layer) in self.children::<Layer>(None) {
            if self.graph.layers.len() == MAX_LAYERS {
                let cause = format!("it and those after it pass the limit of {MAX_LAYERS} layers");
                self.report(Severity::Error, id, cause);
                break;
            }
            let first_transition = self.graph.transitions.len();
            let machine = self.state(id, None);
            self.transitions(machine);
            let mask = self.mask(id, &layer.mask);
            let weight = self.amount(id, layer.weight, layer.parameter);
            let has_inertia = self.graph.transitions[first_transition..].iter().any(|plan| plan.settings.inertial);
            self.graph.layers.push(LayerPlan { machine, weight, is_additive: layer.additive, has_inertia, mask });
        }
    }

    fn check_joint(&mut self, user: RecordId, name: &str) {
        let nodes = &self.graph.model.nodes;
        if !nodes.is_empty() && nodes.iter().all(|node| node.name != name) {
            self.report(Severity::Error, user, format!("the model has no joint named \"{name}\""));
        }
    }

    /// `None` for a mask with no entries, which holds nothing back.
    fn mask(&mut self, user: RecordId, mask: &Mask) -> Option<Vec<Vec4>> {
        if mask.0.is_empty() {
            return None;
        }
        for entry in &mask.0 {
            self.check_joint(user, &entry.joint);
        }
        Some(self.graph.layout.mask(&mask.weights(&self.graph.model)))
    }

    fn parameter(&mut self, user: RecordId, id: RecordId) -> Option<usize> {
        let found = self.parameter_numbers.get(&id).copied();
        if found.is_none() && id.some().is_some() {
            self.report(Severity::Error, user, "it uses a parameter that has been deleted");
        }
        if let Some(ParameterPlan { name, kind: ParameterKind::Vector { .. }, .. }) =
            found.map(|number| &self.graph.parameters[number])
        {
            let cause = format!("it needs a number, and the parameter \"{name}\" is a vector");
            self.report(Severity::Error, user, cause);
            return None;
        }
        found
    }

    fn amount(&mut self, user: RecordId, factor: f32, parameter: RecordId) -> Amount {
        let factor = if factor.is_finite() { factor } else { 0.0 };
        Amount { factor, parameter: self.parameter(user, parameter) }
    }

    /// Compiles a state with all that is in it, and returns its index.
    fn state(&mut self, id: RecordId, parent: Option<usize>) -> usize {
        let index = self.graph.states.len();
        let state = self.document.component::<State>(id).unwrap_or_default();
        let speed = state.speed.clamp(0.0, 1e6) * parent.map_or(1.0, |parent| self.graph.states[parent].speed);
        self.graph.states.push(StatePlan { id, name: self.name(id), parent, speed, ..StatePlan::default() });
        let machine = self.document.component::<Machine>(id);
        // A layer is a machine even without that component.
        let is_layer = parent.is_none();
        if machine.is_none() && !is_layer {
            self.tree(index, state.motion);
        } else if self.graph.lineage(index).count() > MAX_DEPTH {
            self.report(Severity::Error, id, format!("machines nest no more than {MAX_DEPTH} deep"));
        } else {
            self.machine(index, &machine.unwrap_or_default());
        }
        index
    }

    fn machine(&mut self, index: usize, machine: &Machine) {
        let id = self.graph.states[index].id;
        for (child, _) in self.children::<State>(Some(id)) {
            self.state(child, Some(index));
        }
        let mut inside = index + 1..self.graph.states.len();
        let first_state = inside.clone().next();
        let entry = inside.find(|state| self.graph.states[*state].id == machine.entry);
        if entry.is_none() && self.document.component::<State>(machine.entry).is_some() {
            let cause =
                format!("its entry, {}, is not inside it, so it starts in its first state", self.name(machine.entry));
            self.report(Severity::Warning, id, cause);
        }
        self.graph.states[index].entry = entry.or(first_state);
        self.graph.states[index].resumes = machine.resumes;
        for (child, settings) in self.children::<Transition>(Some(id)) {
            self.waiting_transitions.push((child, settings, index));
        }
    }

    /// Compiles the transitions of the last layer, whose own machine is `layer`. Each may join any two of its states.
    fn transitions(&mut self, layer: usize) {
        let inside = self.graph.states.iter().enumerate().skip(layer + 1);
        let states: FxHashMap<_, _> = inside.map(|(index, state)| (state.id, index)).collect();
        for (id, settings, machine) in std::mem::take(&mut self.waiting_transitions) {
            self.transition(id, settings, machine, &states);
        }
    }

    /// `states` are those of its layer.
    fn transition(&mut self, id: RecordId, settings: Transition, machine: usize, states: &FxHashMap<RecordId, usize>) {
        let from = states.get(&settings.from).copied();
        let is_from_any_state = settings.from.some().is_none();
        let to = match states.get(&settings.to) {
            Some(&to) if is_from_any_state || from.is_some() => to,
            _ => {
                self.report(Severity::Error, id, "one of its states is not in its layer");
                return;
            }
        };
        let alternatives = self.alternatives(id, &settings.conditions.0);
        let index = self.graph.transitions.len();
        match from {
            Some(from) => self.graph.states[from].exits.push(index),
            None => self.graph.states[machine].any_state_exits.push(index),
        }
        self.graph.transitions.push(TransitionPlan { id, machine, from, to, alternatives, settings });
    }

    /// Splits conditions at each "or". With no conditions, there is one empty alternative, which always holds.
    fn alternatives(&mut self, user: RecordId, conditions: &[Condition]) -> Vec<Vec<Check>> {
        let mut alternatives = Vec::new();
        let mut checks = Vec::new();
        for condition in conditions {
            if condition.or && !checks.is_empty() {
                alternatives.push(std::mem::take(&mut checks));
            }
            let parameter = self.parameter(user, condition.parameter);
            checks.push(Check { parameter, test: condition.test, value: condition.value });
        }
        alternatives.push(checks);
        alternatives
    }
}

impl Mask {
    /// The weight of each of the model's nodes.
    #[doc(hidden)]
    pub fn weights(&self, model: &Model) -> Vec<f32> {
        let mut weights = vec![f32::from(self.0.is_empty()); model.nodes.len()];
        // Reversed, so that the first entry for a joint counts.
        let entries: FxHashMap<&str, f32> =
            self.0.iter().rev().map(|entry| (entry.joint.as_str(), entry.weight)).collect();
        for &index in &model.node_order {
            let node = &model.nodes[index];
            let inherited = weights[node.parent.unwrap_or(index)];
            weights[index] = entries.get(node.name.as_str()).map_or(inherited, |weight| weight.clamp(0.0, 1.0));
        }
        weights
    }
}
