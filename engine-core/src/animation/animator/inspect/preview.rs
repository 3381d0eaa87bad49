//! One transition at any time before, in or after its fade, whatever its conditions. It is played, not imitated.

use crate::animation::animator::Animator;
use crate::animation::animator::layer::Transitions;
use crate::document::RecordId;

const TICK: f32 = 1.0 / 60.0;
/// Only the last ticks before and after the transition are played one by one. The time before them is one step.
const TICKS_BEFORE: usize = 4;
const MAX_TICKS_AFTER: usize = 300;
/// The length that is shown for a state that stands still.
const STILL_SECONDS: f32 = 1.0;

/// A transition that is ready to be shown at any time, with the parameters that an animator has.
#[derive(Clone, Debug)]
pub struct TransitionPreview {
    /// The state that it leaves. It is never a machine.
    pub from: RecordId,
    /// The state that it enters. It is never a machine.
    pub to: RecordId,
    /// How long one pass of the old state takes.
    pub from_seconds: f32,
    /// How long one pass of the new state takes.
    pub to_seconds: f32,
    /// Whether the old state goes round and round.
    pub from_loops: bool,
    /// Whether the new state does.
    pub to_loops: bool,
    /// Seconds into the old state at which the fade begins: at the exit time, or else after one pass. It may be changed.
    pub start: f32,
    /// At the start of the old state.
    first: Animator,
    layer: usize,
    transition: usize,
}

impl TransitionPreview {
    /// `leaving` names the old state, where the transition leaves a machine or any state. `None` if the transition is
    /// not part of the animator's graph.
    pub fn new(animator: &Animator, transition: RecordId, leaving: Option<RecordId>) -> Option<Self> {
        let graph = animator.graph.clone();
        let transition = graph.transitions.iter().position(|plan| plan.id == transition)?;
        let plan = &graph.transitions[transition];
        let outermost = graph.states[plan.to].path.first()?.state;
        let layer = graph.layers.iter().position(|layer| layer.machine == outermost)?;

        let around = plan.from.unwrap_or(plan.machine);
        let is_within = |state: usize, outer: usize| graph.lineage(state).any(|enclosing| enclosing == outer);
        let can_leave =
            |state: &usize| is_within(*state, around) && (plan.from.is_some() || !is_within(*state, plan.to));
        let named = graph.states.iter().position(|state| Some(state.id) == leaving && state.path[0].state == outermost);
        let playing = Some(animator.state.layers[layer].state);
        let other = (0..graph.states.len()).find(|state| *state != around && can_leave(state));
        let left = named.or(playing.filter(can_leave)).or(other).unwrap_or(around);

        let mut first = animator.clone();
        let from = first.start_over_in(layer, left);

        let mut entered = first.state.clone();
        let to = entered.enter(&graph, plan.to, None, 0.0);
        let clocks = &first.state.clocks;
        let as_seconds = |seconds: Option<f64>| seconds.map_or(STILL_SECONDS, |seconds| seconds as f32);
        let exit_time = plan.settings.exit_time.unwrap_or(1.0).max(0.0);
        Some(Self {
            from: graph.states[from].id,
            to: graph.states[to].id,
            from_seconds: as_seconds(clocks.seconds_for(&graph, from, 1.0)),
            to_seconds: as_seconds(entered.clocks.seconds_for(&graph, to, 1.0)),
            from_loops: clocks.lead_loops(&graph, from),
            to_loops: entered.clocks.lead_loops(&graph, to),
            start: as_seconds(clocks.seconds_for(&graph, from, exit_time.into())),
            first,
            layer,
            transition,
        })
    }

    /// Seconds into the new state at which it starts: by the transition's offset, or by the old state's phase.
    pub fn offset_seconds(&self) -> f32 {
        let mut animator = self.before(self.start);
        animator.force(self.layer, self.transition);
        let state = animator.state.layers[self.layer].state;
        animator.state.clocks.states[state].progress as f32 * self.to_seconds
    }

    /// The character `seconds` after the fade begins. Before that, the old state plays alone.
    pub fn at(&self, seconds: f32) -> Animator {
        if seconds < 0.0 {
            return self.before(self.start + seconds);
        }
        let mut animator = self.before(self.start);
        animator.force(self.layer, self.transition);
        let ticks = ((seconds / TICK) as usize).min(MAX_TICKS_AFTER);
        for _ in 0..ticks {
            animator.play(TICK, Transitions::Held);
        }
        animator.play(seconds - ticks as f32 * TICK, Transitions::Held);
        animator
    }

    /// The character `seconds` into the old state.
    fn before(&self, seconds: f32) -> Animator {
        let mut animator = self.first.clone();
        let tick = TICK.min(seconds / TICKS_BEFORE as f32);
        animator.play(seconds - tick * TICKS_BEFORE as f32, Transitions::Held);
        for _ in 0..TICKS_BEFORE {
            animator.play(tick, Transitions::Held);
        }
        animator
    }
}
