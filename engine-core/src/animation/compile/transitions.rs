//! Compiles transitions and their conditions.

use rustc_hash::FxHashMap;

use super::Compiler;
use crate::Severity;
use crate::animation::components::{Condition, Transition};
use crate::animation::graph::{Check, TransitionPlan};
use crate::document::RecordId;

impl Compiler<'_> {
    /// Compiles the transitions of the last layer, whose own machine is `layer`. Each may join any two of its states.
    pub(super) fn transitions(&mut self, layer: usize) {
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
