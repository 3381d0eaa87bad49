//! Whether a transition fires, and if not, why. The animator and its debugger ask the same function.

use super::Animator;
use super::clocks::SLACK;
use crate::animation::components::Test;
use crate::animation::graph::{Candidate, TransitionPlan};
use crate::document::RecordId;

/// What the next tick would do with one transition. See [`Animator::explain`].
#[derive(Clone, Debug, PartialEq)]
pub struct Verdict {
    /// Its record in the graph's document.
    pub transition: RecordId,
    /// Whether it would fire.
    pub outcome: Outcome,
}

/// That a transition fires, or the reason why it does not.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Outcome {
    /// It fires.
    Taken,
    /// It would fire, but an earlier one does.
    Outranked,
    /// For each alternative, the first condition that fails: its parameter, test and value, and the parameter's value.
    Conditions(Vec<(RecordId, Test, f32, f32)>),
    /// Its exit time is not reached. Holds that time, and how far the state has played.
    ExitTime(f32, f32),
    /// Its exit time counts only in the last state of the machine that it leaves.
    MachineNotEnded,
    /// A fade that cannot be interrupted is still running.
    FadeIsLocked,
    /// It comes from any state, and leads to the one that is playing.
    AlreadyThere,
}

/// Why a transition does not fire. It is an [`Outcome`] without the details, which would allocate.
pub(super) enum Obstacle {
    Conditions,
    ExitTime(f32),
    MachineNotEnded,
    FadeIsLocked,
    AlreadyThere,
}

/// A transition that is about to fire.
#[derive(Clone, Copy)]
pub(super) struct Firing {
    pub transition: usize,
    /// Which of its alternatives holds.
    pub alternative: usize,
    /// Seconds from now.
    pub delay: f64,
}

impl Animator {
    /// Whether a transition fires within the next `seconds`, and when.
    pub(super) fn judge(&self, layer: usize, candidate: Candidate, seconds: f64) -> Result<Firing, Obstacle> {
        let Candidate { transition, is_at_end } = candidate;
        let plan = &self.graph.transitions[transition];
        let current = self.state.layers[layer].state;
        if plan.from.is_none() && !plan.settings.restarts && self.graph.lineage(current).any(|state| state == plan.to) {
            return Err(Obstacle::AlreadyThere);
        }
        let alternative = plan
            .alternatives
            .iter()
            .position(|checks| checks.iter().all(|check| check.holds(&self.state.values)))
            .ok_or(Obstacle::Conditions)?;
        let mut delay = self.seconds_locked(layer);
        if delay > seconds {
            return Err(Obstacle::FadeIsLocked);
        }
        if let Some(exit_time) = plan.settings.exit_time {
            if !is_at_end {
                return Err(Obstacle::MachineNotEnded);
            }
            let share = self.share_until_exit(layer, exit_time, seconds)?;
            if share > 0.0 {
                delay = (share.min(1.0) * seconds).max(delay);
            }
        }
        Ok(Firing { transition, alternative, delay })
    }

    /// How long a layer's fade has still to run, if it is locked. Otherwise zero.
    fn seconds_locked(&self, layer: usize) -> f64 {
        let Some(fade) = self.state.layers[layer].fade else { return 0.0 };
        let settings = &self.graph.transitions[fade.transition].settings;
        if settings.locked { f64::from(settings.fade) - fade.elapsed } else { 0.0 }
    }

    /// The share of the next `seconds` that passes before a layer's state reaches an exit time. If it is there already,
    /// that is zero, negative or NaN.
    fn share_until_exit(&self, layer: usize, exit_time: f32, seconds: f64) -> Result<f64, Obstacle> {
        let graph = &*self.graph;
        let clocks = &self.state.clocks;
        let state = self.state.layers[layer].state;
        let before = clocks.states[state].progress;
        let after = clocks.progress_after(graph, state, seconds, self.phase_after(layer, seconds));
        // In a loop, the exit time comes round again with each pass.
        let recurs = exit_time <= 1.0 && clocks.lead_loops(graph, state);
        let passes = if recurs { (before - f64::from(exit_time) - SLACK).ceil().max(0.0) } else { 0.0 };
        let next_exit = f64::from(exit_time) + passes;
        if next_exit > after + SLACK {
            return Err(Obstacle::ExitTime(exit_time));
        }
        Ok((next_exit - before) / (after - before))
    }

    /// What a tick of `seconds` would do with each transition out of the current states, layer by layer and in order.
    pub fn explain(&self, seconds: f32) -> Vec<Verdict> {
        let mut ahead = self.clone();
        let mut verdicts = Vec::new();
        for (layer, playing) in self.state.layers.iter().enumerate() {
            ahead.weigh(layer, seconds);
            let progress = self.state.clocks.states[playing.state].progress;
            let mut is_settled = false;
            for candidate in self.graph.candidates(playing.state) {
                let plan = &self.graph.transitions[candidate.transition];
                let outcome = match ahead.judge(layer, candidate, seconds.into()) {
                    Ok(_) if is_settled => Outcome::Outranked,
                    Ok(_) => Outcome::Taken,
                    Err(Obstacle::ExitTime(exit_time)) => Outcome::ExitTime(exit_time, progress as f32),
                    Err(Obstacle::MachineNotEnded) => Outcome::MachineNotEnded,
                    Err(Obstacle::FadeIsLocked) => Outcome::FadeIsLocked,
                    Err(Obstacle::AlreadyThere) => Outcome::AlreadyThere,
                    Err(Obstacle::Conditions) => self.failing_conditions(plan),
                };
                is_settled |= outcome == Outcome::Taken;
                verdicts.push(Verdict { transition: plan.id, outcome });
            }
        }
        verdicts
    }

    fn failing_conditions(&self, plan: &TransitionPlan) -> Outcome {
        let values = &self.state.values;
        let mut failing = Vec::new();
        for checks in &plan.alternatives {
            let Some(check) = checks.iter().find(|check| !check.holds(values)) else { continue };
            let parameter = check.parameter.map(|number| self.graph.parameters[number].id).unwrap_or_default();
            let actual = check.parameter.map_or(0.0, |number| values[number]);
            failing.push((parameter, check.test, check.value, actual));
        }
        Outcome::Conditions(failing)
    }
}
