//! Whether a transition fires, and if not, why. The animator and its debugger ask the same function.

use super::Animator;
use super::clocks::SLACK;
use crate::animation::components::Test;
use crate::document::RecordId;

#[derive(Clone, Debug, PartialEq)]
pub struct Verdict {
    pub transition: RecordId,
    pub outcome: Outcome,
}

#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Outcome {
    Taken,
    /// It would fire, but an earlier one does.
    Outranked,
    /// For each alternative, the first condition that fails: its parameter, test and value, and the parameter's value.
    Conditions(Vec<(RecordId, Test, f32, f32)>),
    /// The exit time, and how far the state has played.
    ExitTime(f32, f32),
    /// Its exit time counts only in the last state of the machine that it leaves.
    MachineNotEnded,
    FadeIsLocked,
    /// It comes from any state, and leads to the one that is playing.
    AlreadyThere,
}

/// As [`Outcome`], without allocating.
pub(super) enum Hold {
    Conditions,
    ExitTime(f32),
    MachineNotEnded,
    FadeIsLocked,
    AlreadyThere,
}

impl Animator {
    /// How far into the next `seconds` a transition fires, and by which of its alternatives.
    pub(super) fn judge(
        &self,
        layer: usize,
        (transition, is_at_end): (usize, bool),
        seconds: f64,
    ) -> Result<(f64, usize), Hold> {
        let (graph, playing, plan) = (&*self.graph, &self.state.layers[layer], &self.graph.transitions[transition]);
        let (state, clocks) = (playing.state, &self.state.clocks);
        if plan.from.is_none() && !plan.settings.restarts && graph.lineage(state).any(|it| it == plan.to) {
            return Err(Hold::AlreadyThere);
        }
        let alternative = plan
            .alternatives
            .iter()
            .position(|checks| checks.iter().all(|check| check.holds(&self.state.values)))
            .ok_or(Hold::Conditions)?;
        let locked_for = playing.fade.filter(|fade| graph.transitions[fade.transition].settings.locked);
        let locked_for =
            locked_for.map_or(0.0, |fade| f64::from(graph.transitions[fade.transition].settings.fade) - fade.elapsed);
        if locked_for > seconds {
            return Err(Hold::FadeIsLocked);
        }
        let Some(exit) = plan.settings.exit_time else { return Ok((locked_for, alternative)) };
        if !is_at_end {
            return Err(Hold::MachineNotEnded);
        }
        let (before, after) = (
            clocks.states[state].progress,
            clocks.progress_after(graph, state, seconds, self.phase_after(layer, seconds)),
        );
        let recurs = exit <= 1.0 && clocks.lead(graph, state).is_some_and(|lead| graph.sources[lead].loops);
        let next = f64::from(exit) + if recurs { (before - f64::from(exit) - SLACK).ceil().max(0.0) } else { 0.0 };
        match (next - before) / (after - before) {
            _ if next > after + SLACK => Err(Hold::ExitTime(exit)),
            share if share > 0.0 => Ok(((share.min(1.0) * seconds).max(locked_for), alternative)),
            _ => Ok((locked_for, alternative)),
        }
    }

    /// What a tick of `seconds` would do with each transition that it would try first, layer by layer and in order.
    pub fn explain(&self, seconds: f32) -> Vec<Verdict> {
        let (mut ahead, graph, mut verdicts) = (self.clone(), &self.graph, Vec::new());
        for (layer, playing) in self.state.layers.iter().enumerate() {
            ahead.weigh(layer, seconds);
            let (mut is_settled, progress) = (false, self.state.clocks.states[playing.state].progress);
            for candidate in graph.candidates(playing.state) {
                let plan = &graph.transitions[candidate.0];
                let outcome = match ahead.judge(layer, candidate, seconds.into()) {
                    Ok(_) if std::mem::replace(&mut is_settled, true) => Outcome::Outranked,
                    Ok(_) => Outcome::Taken,
                    Err(Hold::ExitTime(exit)) => Outcome::ExitTime(exit, progress as f32),
                    Err(Hold::MachineNotEnded) => Outcome::MachineNotEnded,
                    Err(Hold::FadeIsLocked) => Outcome::FadeIsLocked,
                    Err(Hold::AlreadyThere) => Outcome::AlreadyThere,
                    Err(Hold::Conditions) => {
                        let failing = plan
                            .alternatives
                            .iter()
                            .filter_map(|checks| checks.iter().find(|check| !check.holds(&self.state.values)));
                        let (id, value) = (|it: usize| graph.parameters[it].id, |it: usize| self.state.values[it]);
                        Outcome::Conditions(
                            failing
                                .map(|it| {
                                    (
                                        it.parameter.map(id).unwrap_or_default(),
                                        it.test,
                                        it.value,
                                        it.parameter.map_or(0.0, value),
                                    )
                                })
                                .collect(),
                        )
                    }
                };
                verdicts.push(Verdict { transition: plan.id, outcome });
            }
        }
        verdicts
    }
}
