//! Turns a document into a [`Graph`]: its parameters, layers, states and transitions.

mod checks;
mod load;
mod tree;

use std::path::Path;
use std::sync::Arc;

use glam::Vec4;
use rustc_hash::FxHashMap;

use self::tree::Cues;
use super::clips::lanes::Layout;
use super::components::{Character, Layer, Machine, Mask, Parameter, State, Timeline, Transition};
use super::graph::{Amount, Check, Graph, LayerPlan, ParameterPlan, StatePlan, TransitionPlan};
use crate::assets::{AssetId, AssetRef};
use crate::document::{Component, Document, RecordId};
use crate::hierarchy::Hierarchy;
use crate::model::Model;
use crate::{Diagnostic, Severity};

/// For machines within machines, and for trees.
const DEEPEST: usize = 32;
/// An animator remembers each name of event for each layer.
const MAX_LAYERS: usize = 1000;

/// Gives a model, why it cannot be had, or `None` while it loads.
pub type Models<'a> = &'a mut dyn FnMut(AssetId) -> Option<Result<Arc<Model>, Diagnostic>>;

struct Compiler<'a> {
    pub graph: Graph,
    pub document: &'a Document,
    pub hierarchy: Hierarchy,
    pub models: Models<'a>,
    pub previous: Option<&'a Graph>,
    pub timelines: FxHashMap<AssetRef, Timeline>,
    /// The timelines of the clips that have been compiled.
    pub cues: FxHashMap<AssetRef, Cues>,
    pub event_numbers: FxHashMap<String, usize>,
    parameter_numbers: FxHashMap<RecordId, usize>,
    path: &'a Path,
}

impl Graph {
    /// `path` names the file in problems. Clips that `previous` has prepared are used again.
    pub fn compile(document: &Document, path: &Path, models: Models, previous: Option<&Self>) -> Self {
        let mut compiler = Compiler {
            graph: Self::default(),
            document,
            hierarchy: Hierarchy::new(document),
            models,
            previous,
            timelines: FxHashMap::default(),
            cues: FxHashMap::default(),
            event_numbers: FxHashMap::default(),
            parameter_numbers: FxHashMap::default(),
            path,
        };
        compiler.character();
        for (_, timeline) in compiler.children::<Timeline>(None) {
            compiler.timelines.entry(timeline.clip.clone()).or_default().absorb(timeline);
        }
        compiler.parameters();
        compiler.layers();
        compiler.graph.trace_paths();
        compiler.check();
        compiler.graph.problems.dedup();
        compiler.graph
    }

    /// Fills in each state's [`StatePlan::path`].
    fn trace_paths(&mut self) {
        // A machine's exit time is that of a state that nothing inside leads on from, if it has one.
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
                path.push((state, is_at_end));
                let plan = &self.states[state];
                is_at_end &= plan.exits.is_empty() || plan.parent.is_none_or(|machine| !has_end[machine]);
            }
            path.reverse();
            self.states[index].path = path;
        }
    }
}

impl Compiler<'_> {
    pub fn children<T: Component>(&self, parent: Option<RecordId>) -> Vec<(RecordId, T)> {
        self.hierarchy.children(parent).filter_map(|id| Some((id, self.document.component(id)?))).collect()
    }

    /// A transition is named by its ends, and a node by its state.
    pub fn name(&self, id: RecordId) -> String {
        let own = |id: RecordId| self.document.record(id).map(|record| record.name()).filter(|name| !name.is_empty());
        match self.document.component::<Transition>(id) {
            Some(it) => format!("{} → {}", own(it.from).unwrap_or("Any state"), own(it.to).unwrap_or("?")),
            None => self.hierarchy.lineage(id).find_map(own).unwrap_or_default().to_owned(),
        }
    }

    pub fn report(&mut self, severity: Severity, id: RecordId, cause: impl std::fmt::Display) {
        self.graph.problems.push(Diagnostic {
            severity,
            ..Diagnostic::error(self.path, format!("{}: {cause}", self.name(id))).about(id)
        });
    }

    pub fn model(&mut self, user: RecordId, id: AssetId) -> Option<Arc<Model>> {
        let describe = |problem: Diagnostic| {
            format!("{}: {}", problem.path.file_name().unwrap_or_default().display(), problem.message)
        };
        (self.models)(id)?.map_err(|problem| self.report(Severity::Error, user, describe(problem))).ok()
    }

    fn character(&mut self) {
        let (id, character) = self.children::<Character>(None).into_iter().next().unwrap_or_default();
        self.graph.model =
            character.model.is_set().then(|| self.model(id, character.model.id)).flatten().unwrap_or_default();
        let rest = self.graph.model.rest_pose();
        self.graph.layout = Layout::of(&rest);
        self.graph.rest = self.graph.layout.pack(&rest);
        if !character.root_joint.0.is_empty() {
            self.joint(id, &character.root_joint.0);
        }
        self.graph.character = character;
        self.previous = self
            .previous
            .filter(|old| Arc::ptr_eq(&old.model, &self.graph.model) && old.character == self.graph.character);
    }

    fn parameters(&mut self) {
        for (number, (id, Parameter { kind })) in self.children(None).into_iter().enumerate() {
            let name = self.name(id);
            if *self.graph.parameter_numbers.entry(name.clone()).or_insert(number) != number {
                self.report(Severity::Error, id, "another parameter has this name");
            }
            self.parameter_numbers.insert(id, number);
            self.graph.parameters.push(ParameterPlan { id, name, kind });
        }
    }

    fn layers(&mut self) {
        for (id, layer) in self.children::<Layer>(None) {
            if self.graph.layers.len() == MAX_LAYERS {
                self.report(
                    Severity::Error,
                    id,
                    format!("it and those after it pass the limit of {MAX_LAYERS} layers"),
                );
                break;
            }
            let machine = self.state(id, None);
            let mask = self.mask(id, &layer.mask);
            let weight = self.amount(id, layer.weight, layer.parameter);
            self.graph.layers.push(LayerPlan { machine, weight, is_additive: layer.additive, mask });
        }
    }

    fn joint(&mut self, user: RecordId, name: &str) -> Option<usize> {
        let found = self.graph.model.nodes.iter().position(|node| node.name == name);
        if found.is_none() && !self.graph.model.nodes.is_empty() {
            self.report(Severity::Error, user, format!("the model has no joint named \"{name}\""));
        }
        found
    }

    pub fn mask(&mut self, user: RecordId, mask: &Mask) -> Option<Vec<Vec4>> {
        mask.0.iter().for_each(|entry| _ = self.joint(user, &entry.joint));
        (!mask.0.is_empty()).then(|| self.graph.layout.mask(&mask.weights(&self.graph.model)))
    }

    pub fn parameter(&mut self, user: RecordId, id: RecordId) -> Option<usize> {
        let found = self.parameter_numbers.get(&id).copied();
        if found.is_none() && id.some().is_some() {
            self.report(Severity::Error, user, "it uses a parameter that has been deleted");
        }
        found
    }

    pub fn amount(&mut self, user: RecordId, number: f32, parameter: RecordId) -> Amount {
        Amount(if number.is_finite() { number } else { 0.0 }, self.parameter(user, parameter))
    }

    fn state(&mut self, id: RecordId, parent: Option<usize>) -> usize {
        let (index, state) = (self.graph.states.len(), self.document.component::<State>(id).unwrap_or_default());
        let speed = state.speed.clamp(0.0, 1e6) * parent.map_or(1.0, |parent| self.graph.states[parent].speed);
        self.graph.states.push(StatePlan { id, name: self.name(id), parent, speed, ..StatePlan::default() });
        match self.document.component::<Machine>(id).or(parent.is_none().then(Machine::default)) {
            Some(_) if self.graph.lineage(index).count() > DEEPEST => {
                self.report(Severity::Error, id, format!("machines nest no more than {DEEPEST} deep"))
            }
            Some(machine) => self.machine(index, &machine),
            None => self.tree(index, state.motion),
        }
        index
    }

    fn machine(&mut self, index: usize, machine: &Machine) {
        let id = self.graph.states[index].id;
        let states: Vec<_> = self
            .children::<State>(Some(id))
            .into_iter()
            .map(|(child, _)| (child, self.state(child, Some(index))))
            .collect();
        let indices: FxHashMap<_, _> = states.iter().copied().collect();
        let find = |id: RecordId| indices.get(&id).copied();
        (self.graph.states[index].entry, self.graph.states[index].resumes) =
            (find(machine.entry).or(states.first().map(|it| it.1)), machine.resumes);
        for (id, settings) in self.children::<Transition>(Some(id)) {
            let (Some(to), from) = (
                find(settings.to).filter(|_| settings.from.some().is_none() || find(settings.from).is_some()),
                find(settings.from),
            ) else {
                self.report(Severity::Error, id, "one of its states is not in its machine");
                continue;
            };
            let mut alternatives = vec![Vec::new()];
            for (number, condition) in settings.conditions.0.iter().enumerate() {
                let check = Check {
                    parameter: self.parameter(id, condition.parameter),
                    test: condition.test,
                    value: condition.value,
                };
                match alternatives.last_mut().filter(|_| number == 0 || !condition.or) {
                    Some(last) => last.push(check),
                    None => alternatives.push(vec![check]),
                }
            }
            let number = self.graph.transitions.len();
            match from {
                Some(from) => self.graph.states[from].exits.push(number),
                None => self.graph.states[index].any_state_exits.push(number),
            }
            self.graph.transitions.push(TransitionPlan { id, machine: index, from, to, alternatives, settings });
        }
    }
}

impl Mask {
    /// One for each of the model's nodes.
    pub fn weights(&self, model: &Model) -> Vec<f32> {
        let mut weights = vec![f32::from(self.0.is_empty()); model.nodes.len()];
        // Reversed, so that the first entry for a joint counts.
        let entries: FxHashMap<&str, f32> = self.0.iter().rev().map(|it| (it.joint.as_str(), it.weight)).collect();
        for &index in &model.node_order {
            let node = &model.nodes[index];
            let inherited = weights[node.parent.unwrap_or(index)];
            weights[index] = entries.get(node.name.as_str()).map_or(inherited, |weight| weight.clamp(0.0, 1.0));
        }
        weights
    }
}
