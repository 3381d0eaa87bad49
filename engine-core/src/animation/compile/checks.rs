//! Faults in a graph's logic, found without playing it.

use std::cell::RefCell;

use rustc_hash::{FxHashMap, FxHashSet};

use super::Compiler;
use crate::Severity;
use crate::animation::components::ParameterKind;
use crate::animation::graph::{Check, Graph, TransitionPlan};
use crate::document::RecordId;

/// Each transition is compared with at most this many others, since all pairs would grow by the square.
const MAX_COMPARISONS: usize = 100;
/// A transition with more conditions than this is taken to be sound. Reasoning about them grows by the cube.
const MAX_CONDITIONS: usize = 32;

impl TransitionPlan {
    fn is_analysed(&self) -> bool {
        self.settings.conditions.0.len() <= MAX_CONDITIONS
    }

    /// Whether it fires as soon as its conditions hold, and lets another follow at once.
    fn is_instant(&self) -> bool {
        let locks = self.settings.locked && self.settings.fade > 0.0;
        self.settings.exit_time.is_none() && !locks
    }

    fn can_leave(&self, state: usize) -> bool {
        match self.from {
            Some(from) => from == state,
            None => self.to != state || self.settings.restarts,
        }
    }
}

impl Graph {
    /// Whether some values of the parameters pass all of `checks` and fail `failing`.
    fn is_possible(&self, checks: &[Check], failing: Option<Check>) -> bool {
        let has_value = |parameter: usize| self.has_passing_value(parameter, checks, failing);
        checks.iter().chain(&failing).all(|check| check.parameter.is_some_and(has_value))
    }

    /// As [`Self::is_possible`], for one parameter. It is enough to try the values at and beside each threshold.
    fn has_passing_value(&self, parameter: usize, checks: &[Check], failing: Option<Check>) -> bool {
        let applies = |check: &&Check| check.parameter == Some(parameter);
        let thresholds = checks.iter().chain(&failing).filter(applies).map(|check| check.value).chain([0.0]);
        let mut values = thresholds.flat_map(|value| match self.parameters[parameter].kind {
            ParameterKind::Float { .. } => [value.next_down(), value, value.next_up()],
            ParameterKind::Int { .. } => [value.ceil() - 1.0, value.round(), value.floor() + 1.0],
            _ => [0.0, 1.0, 1.0],
        });
        values.any(|value| {
            let passes = |check: &Check| check.test.holds(value, check.value);
            checks.iter().filter(applies).all(passes) && !failing.iter().filter(applies).any(passes)
        })
    }

    fn can_fire(&self, transition: &TransitionPlan) -> bool {
        transition.alternatives.iter().any(|checks| self.is_possible(checks, None))
    }

    /// Whether `earlier` fires whenever `later` could.
    fn shadows(&self, earlier: &TransitionPlan, later: &TransitionPlan) -> bool {
        let is_no_later = earlier.settings.exit_time.is_none()
            || (earlier.from == later.from && earlier.settings.exit_time == later.settings.exit_time);
        let implies = |checks: &[Check], others: &Vec<Check>| {
            others.iter().all(|other| other.parameter.is_some() && !self.is_possible(checks, Some(*other)))
        };
        is_no_later
            && later.alternatives.iter().all(|checks| earlier.alternatives.iter().any(|others| implies(checks, others)))
    }

    /// Whether two transitions can hold at once, and so would swap their states every tick.
    fn bounces(&self, there: &TransitionPlan, back: &TransitionPlan) -> bool {
        crate::work::count(1);
        there.is_analysed()
            && back.is_analysed()
            && there.is_instant()
            && back.is_instant()
            && back.can_leave(there.to)
            && there.can_leave(back.to)
            && self.can_keep_holding(there, back)
    }

    /// Whether the conditions of both can hold without a trigger, which would be used up.
    fn can_keep_holding(&self, first: &TransitionPlan, second: &TransitionPlan) -> bool {
        for first_checks in &first.alternatives {
            for second_checks in &second.alternatives {
                let both = [&first_checks[..], second_checks].concat();
                if !both.iter().any(|check| self.consumes(check)) && self.is_possible(&both, None) {
                    return true;
                }
            }
        }
        false
    }

    /// A transition that is tried before this one, and fires whenever it could.
    fn shadower_of(&self, index: usize) -> Option<&TransitionPlan> {
        let transition = &self.transitions[index];
        // One from any state is passed over in the state that it leads to.
        let applies = |rival: &TransitionPlan| {
            rival.from.is_some()
                || rival.settings.restarts
                || transition.from.is_none_or(|from| self.lineage(from).all(|state| state != rival.to))
        };
        self.candidates(transition.from.unwrap_or(transition.machine))
            .take_while(|rival| rival.transition != index)
            .take(MAX_COMPARISONS)
            .map(|rival| &self.transitions[rival.transition])
            .find(|rival| rival.is_analysed() && applies(rival) && self.shadows(rival, transition))
    }

    /// The pairs among the `live` transitions that would swap states every tick.
    fn bouncing_pairs(&self, live: &[usize]) -> Vec<[&TransitionPlan; 2]> {
        // The transitions by their machine, source and target, each list in order. `None` stands for every state.
        let mut by_ends = FxHashMap::<(usize, Option<usize>, Option<usize>), Vec<usize>>::default();
        for &index in live {
            let plan = &self.transitions[index];
            for to in [Some(plan.to), None] {
                by_ends.entry((plan.machine, plan.from, to)).or_default().push(index);
            }
        }
        let mut pairs = Vec::new();
        for &index in live {
            let there = &self.transitions[index];
            let mut returning = Vec::new();
            let machine = self.states[there.to].parent.unwrap_or(there.machine);
            for from in [Some(there.to), None] {
                let all = by_ends.get(&(machine, from, there.from)).map_or(&[][..], Vec::as_slice);
                // A pair is reported on its earlier transition.
                let first_later = all.partition_point(|other| *other < index);
                returning.extend(all[first_later..].iter().take(MAX_COMPARISONS));
            }
            returning.sort_unstable();
            let mut returning = returning.into_iter().take(MAX_COMPARISONS).map(|back: usize| &self.transitions[back]);
            if let Some(back) = returning.find(|back| self.bounces(there, back)) {
                pairs.push([there, back]);
            }
        }
        pairs
    }

    /// The states that none of the `live` transitions leads to, in machines that are reached.
    fn unreached_states(&self, live: &[usize]) -> Vec<RecordId> {
        let mut onward = vec![Vec::new(); self.states.len()];
        for plan in live.iter().map(|index| &self.transitions[*index]) {
            onward[plan.from.unwrap_or(plan.machine)].push(plan.to);
        }
        let mut reached = vec![false; self.states.len()];
        let mut next: Vec<_> = self.layers.iter().map(|layer| layer.machine).collect();
        while let Some(state) = next.pop() {
            if let Some(entry) = self.states[state].entry {
                next.push(entry);
                continue;
            }
            // A transition can lead past the entries of the machines around a state.
            for around in self.lineage(state) {
                if !reached[around] {
                    reached[around] = true;
                    next.extend(&onward[around]);
                }
            }
        }
        let mut unreached = Vec::new();
        for (index, state) in self.states.iter().enumerate() {
            if !reached[index] && state.parent.is_some_and(|machine| reached[machine]) {
                unreached.push(state.id);
            }
        }
        unreached
    }
}

impl Compiler<'_> {
    /// Warns of each fault.
    pub(super) fn check(&mut self) {
        let graph = &self.graph;
        let mut found = Vec::new();
        // The transitions that can fire.
        let mut live = Vec::new();
        for (index, transition) in graph.transitions.iter().enumerate() {
            if !transition.is_analysed() {
                live.push(index);
            } else if !graph.can_fire(transition) {
                found.push((transition.id, "its conditions contradict each other, so it never fires".to_owned()));
            } else if let Some(rival) = graph.shadower_of(index) {
                let rival = self.name(rival.id);
                found.push((transition.id, format!("{rival} is tried first, and holds whenever this does")));
            } else {
                live.push(index);
            }
        }
        for [there, back] in graph.bouncing_pairs(&live) {
            let back = self.name(back.id);
            found.push((there.id, format!("it and {back} can hold at once, and would swap states every tick")));
        }
        for state in graph.unreached_states(&live) {
            found.push((state, "no transition leads to this state".to_owned()));
        }
        for parameter in self.unused_parameters() {
            found.push((parameter, "nothing uses this parameter".to_owned()));
        }
        for (id, cause) in found {
            self.report(Severity::Warning, id, cause);
        }
    }

    fn unused_parameters(&self) -> Vec<RecordId> {
        let used = RefCell::new(FxHashSet::default());
        let note = |id| {
            used.borrow_mut().insert(RecordId(id));
            None
        };
        for (_, record) in self.document.records() {
            _ = record.with_ids(&note);
        }
        let used = used.into_inner();
        self.graph.parameters.iter().map(|parameter| parameter.id).filter(|id| !used.contains(id)).collect()
    }
}
