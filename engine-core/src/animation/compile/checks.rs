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
}

impl Graph {
    /// Whether some values pass all of `checks` and fail `failing`. Trying those at and beside each threshold is enough.
    fn is_possible(&self, checks: &[Check], failing: Option<Check>) -> bool {
        checks.iter().chain(&failing).all(|first| {
            let Some(parameter) = first.parameter else { return false };
            let same = |check: &&Check| check.parameter == Some(parameter);
            let thresholds = checks.iter().chain(&failing).filter(same).map(|check| check.value).chain([0.0]);
            let mut values = thresholds.flat_map(|value| match self.parameters[parameter].kind {
                ParameterKind::Float { .. } => [value.next_down(), value, value.next_up()],
                ParameterKind::Int { .. } => [value.ceil() - 1.0, value.round(), value.floor() + 1.0],
                _ => [0.0, 1.0, 1.0],
            });
            let passes = |check: &Check, value: f32| check.test.holds(value, check.value);
            values.any(|value| {
                checks.iter().filter(same).all(|it| passes(it, value))
                    && failing.iter().filter(same).all(|it| !passes(it, value))
            })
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

    fn bounces(&self, there: &TransitionPlan, back: &TransitionPlan) -> bool {
        crate::work::count(1);
        let is_instant =
            |it: &TransitionPlan| it.settings.exit_time.is_none() && !(it.settings.locked && it.settings.fade > 0.0);
        let leaves = |it: &TransitionPlan, state: usize| {
            it.from.map_or(it.to != state || it.settings.restarts, |from| from == state)
        };
        let both = there.alternatives.iter().flat_map(|a| back.alternatives.iter().map(move |b| [&a[..], b].concat()));
        let mut lasting = both.filter(|checks| !checks.iter().any(|check| self.consumes(check)));
        there.is_analysed()
            && back.is_analysed()
            && is_instant(there)
            && is_instant(back)
            && leaves(back, there.to)
            && leaves(there, back.to)
            && lasting.any(|checks| self.is_possible(&checks, None))
    }

    /// A transition that is tried before this one, and fires whenever it could.
    fn shadower_of(&self, index: usize) -> Option<&TransitionPlan> {
        let transition = &self.transitions[index];
        // One from any state is passed over in the state that it leads to.
        let applies = |rival: &TransitionPlan| {
            rival.from.is_some()
                || rival.settings.restarts
                || transition.from.is_none_or(|from| self.lineage(from).all(|it| it != rival.to))
        };
        self.candidates(transition.from.unwrap_or(transition.machine))
            .take_while(|(rival, _)| *rival != index)
            .take(MAX_COMPARISONS)
            .map(|(rival, _)| &self.transitions[rival])
            .find(|rival| rival.is_analysed() && applies(rival) && self.shadows(rival, transition))
    }

    /// The pairs among the `live` transitions that would swap states every tick.
    fn bouncing_pairs(&self, live: &[usize]) -> Vec<[&TransitionPlan; 2]> {
        // Each list is in order. An end that is `None` stands for every state.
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
            for from in [Some(there.to), None] {
                let all = by_ends.get(&(there.machine, from, there.from)).map_or(&[][..], Vec::as_slice);
                returning.extend(all[all.partition_point(|other| *other < index)..].iter().take(MAX_COMPARISONS));
            }
            returning.sort_unstable();
            let mut returning = returning.into_iter().take(MAX_COMPARISONS).map(|back: usize| &self.transitions[back]);
            pairs.extend(returning.find(|back| self.bounces(there, back)).map(|back| [there, back]));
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
            if !std::mem::replace(&mut reached[state], true) {
                next.extend(onward[state].iter().chain(&self.states[state].entry));
            }
        }
        let unreached =
            self.states.iter().zip(&reached).filter(|(_, is_reached)| !**is_reached).map(|(state, _)| state);
        unreached.filter(|state| state.parent.is_some_and(|parent| reached[parent])).map(|state| state.id).collect()
    }
}

impl Compiler<'_> {
    pub fn check(&mut self) {
        let graph = &self.graph;
        let mut found = Vec::new();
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
