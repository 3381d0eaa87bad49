//! Compiles layers, with the machines and states in them.

use super::{Compiler, MAX_DEPTH};
use crate::Severity;
use crate::animation::components::{Layer, Machine, State, Transition};
use crate::animation::graph::{Graph, LayerPlan, PathStep, StatePlan};
use crate::document::RecordId;

/// An animator remembers each event name for each layer, so their number needs a limit.
const MAX_LAYERS: usize = 1000;

impl Compiler<'_> {
    pub(super) fn layers(&mut self) {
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
}

impl Graph {
    /// Fills in each state's [`StatePlan::path`].
    pub(super) fn trace_paths(&mut self) {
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
