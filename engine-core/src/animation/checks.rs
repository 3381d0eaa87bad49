//! Faults in a graph's logic, found without playing it.

use super::compile::Compiler;
use super::components::ParameterKind;
use super::graph::{Check, Graph, TransitionPlan};
use crate::Severity;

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
        let is_instant =
            |it: &TransitionPlan| it.settings.exit_time.is_none() && !(it.settings.locked && it.settings.fade > 0.0);
        let leaves = |it: &TransitionPlan, state: usize| {
            it.from.map_or(it.to != state || it.settings.restarts, |from| from == state)
        };
        let both = there.alternatives.iter().flat_map(|a| back.alternatives.iter().map(move |b| [&a[..], b].concat()));
        let mut lasting = both.filter(|checks| !checks.iter().any(|check| self.consumes(check)));
        there.machine == back.machine
            && is_instant(there)
            && is_instant(back)
            && leaves(back, there.to)
            && leaves(there, back.to)
            && lasting.any(|checks| self.is_possible(&checks, None))
    }

    /// Whether a check that holds uses up its parameter.
    pub(super) fn consumes(&self, check: &Check) -> bool {
        check.parameter.is_some_and(|it| matches!(self.parameters[it].kind, ParameterKind::Trigger { .. }))
            && !check.test.holds(0.0, check.value)
    }
}

impl Compiler<'_> {
    pub fn check(&mut self) {
        let (graph, mut found) = (&self.graph, Vec::new());
        let mut live = Vec::new();
        for (index, transition) in graph.transitions.iter().enumerate() {
            let rivals = |from: usize| {
                graph.states[from].candidates.iter().map(|it| it.0).take_while(move |rival| *rival != index)
            };
            let rivals: Vec<_> =
                rivals(transition.from.unwrap_or(transition.machine)).map(|rival| &graph.transitions[rival]).collect();
            // One from any state is passed over in the state that it leads to.
            let applies = |rival: &TransitionPlan| {
                rival.from.is_some()
                    || rival.settings.restarts
                    || transition.from.is_some_and(|from| graph.lineage(from).all(|it| it != rival.to))
            };
            let is_twin = |rival: &TransitionPlan| rival.from.is_none() && transition.from.is_none();
            if !graph.can_fire(transition) {
                found.push((transition.id, "its conditions contradict each other, so it never fires".to_owned()));
            } else if let Some(rival) =
                rivals.iter().find(|rival| (applies(rival) || is_twin(rival)) && graph.shadows(rival, transition))
            {
                found.push((
                    transition.id,
                    format!("{} is tried first, and holds whenever this does", self.name(rival.id)),
                ));
            } else {
                live.push(transition);
            }
        }
        for (index, there) in live.iter().enumerate() {
            if let Some(back) = live[index..].iter().find(|back| graph.bounces(there, back)) {
                found.push((
                    there.id,
                    format!("it and {} can hold at once, and would swap states every tick", self.name(back.id)),
                ));
            }
        }
        let mut reached = vec![false; graph.states.len()];
        let mut next: Vec<_> = graph.layers.iter().map(|layer| layer.machine).collect();
        while let Some(state) = next.pop() {
            if !std::mem::replace(&mut reached[state], true) {
                let onward = live.iter().filter(|it| it.from.unwrap_or(it.machine) == state).map(|it| it.to);
                next.extend(onward.chain(graph.states[state].entry));
            }
        }
        let lost = graph
            .states
            .iter()
            .zip(&reached)
            .filter(|(state, is_reached)| !**is_reached && state.parent.is_some_and(|parent| reached[parent]));
        found.extend(lost.map(|(state, _)| (state.id, "no transition leads to this state".to_owned())));
        for parameter in &graph.parameters {
            let is_used = std::cell::Cell::new(false);
            let note = |id| {
                is_used.set(is_used.get() || id == parameter.id.0);
                None
            };
            self.document.records().for_each(|(_, record)| _ = record.with_ids(&note));
            found.extend((!is_used.get()).then(|| (parameter.id, "nothing uses this parameter".to_owned())));
        }
        found.into_iter().for_each(|(id, cause)| self.report(Severity::Warning, id, cause));
    }
}
