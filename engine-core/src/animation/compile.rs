//! Turns a document into a [`Graph`]: its parameters, layers, states and transitions.

use std::path::Path;
use std::sync::Arc;

use glam::Vec4;
use rustc_hash::FxHashMap;

use super::components::{Character, Layer, Machine, Mask, Parameter, State, Timeline, Transition};
use super::graph::{Amount, Check, Graph, LayerPlan, ParameterPlan, StatePlan, TransitionPlan};
use super::lanes::Layout;
use crate::assets::{AssetId, AssetRef};
use crate::document::{Component, Document, RecordId};
use crate::level::Hierarchy;
use crate::model::Model;
use crate::{Diagnostic, Severity};

/// For machines within machines, and for trees.
pub(super) const DEEPEST: usize = 32;

/// Gives a model, why it cannot be had, or `None` while it loads.
pub type Models<'a> = &'a mut dyn FnMut(AssetId) -> Option<Result<Arc<Model>, Diagnostic>>;

pub(super) struct Compiler<'a> {
    pub graph: Graph,
    pub document: &'a Document,
    pub hierarchy: Hierarchy,
    pub models: Models<'a>,
    pub previous: Option<&'a Graph>,
    pub timelines: FxHashMap<AssetRef, Timeline>,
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
            path,
        };
        compiler.character();
        compiler.timelines =
            compiler.children::<Timeline>(None).into_iter().rev().map(|(_, it)| (it.clip.clone(), it)).collect();
        for (id, Parameter { kind }) in compiler.children(None) {
            let name = compiler.name(id);
            if compiler.graph.parameters.iter().any(|other| other.name == name) {
                compiler.report(Severity::Error, id, "another parameter has this name");
            }
            compiler.graph.parameters.push(ParameterPlan { id, name, kind });
        }
        for (id, layer) in compiler.children::<Layer>(None) {
            let (machine, mask, weight) = (
                compiler.state(id, None),
                compiler.mask(id, &layer.mask),
                compiler.amount(id, layer.weight, layer.parameter),
            );
            compiler.graph.layers.push(LayerPlan { machine, weight, is_additive: layer.additive, mask });
        }
        compiler.order_candidates();
        compiler.check();
        compiler.graph.problems.dedup();
        compiler.graph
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
        let found = self.graph.parameters.iter().position(|it| it.id == id);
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
        let find = |id: RecordId| states.iter().find(|(known, _)| *known == id).map(|(_, index)| *index);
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
            self.graph.transitions.push(TransitionPlan { id, machine: index, from, to, alternatives, settings });
        }
    }

    /// Any-state transitions first, then those of enclosing machines from the outside in, then the state's own.
    fn order_candidates(&mut self) {
        let graph = &mut self.graph;
        let is_left = |state: usize| graph.transitions.iter().any(|it| it.from == Some(state));
        let has_end = |machine: usize| {
            (0..graph.states.len()).any(|state| graph.states[state].parent == Some(machine) && !is_left(state))
        };
        let candidates = |state: usize| {
            let (inside_out, all): (Vec<_>, _) = (graph.lineage(state).collect(), graph.transitions.iter().enumerate());
            let any = inside_out
                .iter()
                .rev()
                .flat_map(|machine| all.clone().filter(move |(_, it)| it.from.is_none() && it.machine == *machine));
            // A machine's exit time is that of a state that nothing inside leads on from, if it has one.
            let is_at_end =
                |depth: usize| (0..depth).all(|at| !is_left(inside_out[at]) || !has_end(inside_out[at + 1]));
            let own = inside_out.iter().enumerate().rev().flat_map(|(depth, from)| {
                all.clone()
                    .filter(move |(_, it)| it.from == Some(*from))
                    .map(move |(index, _)| (index, is_at_end(depth)))
            });
            any.map(|(index, _)| (index, true)).chain(own).collect::<Vec<_>>()
        };
        let all: Vec<_> = (0..graph.states.len()).map(candidates).collect();
        graph.states.iter_mut().zip(all).for_each(|(state, candidates)| state.candidates = candidates);
    }
}

impl Mask {
    /// One for each of the model's nodes.
    pub fn weights(&self, model: &Model) -> Vec<f32> {
        let mut weights = vec![f32::from(self.0.is_empty()); model.nodes.len()];
        for &index in &model.node_order {
            let (node, inherited) =
                (&model.nodes[index], model.nodes[index].parent.map_or(weights[index], |parent| weights[parent]));
            weights[index] = self
                .0
                .iter()
                .find(|entry| entry.joint == node.name)
                .map_or(inherited, |entry| entry.weight.clamp(0.0, 1.0));
        }
        weights
    }
}
