//! Which clip each picker plays, and when it takes the next.

use serde::{Deserialize, Serialize};

use super::{Clocks, SLACK};
use crate::animation::graph::{Graph, PickOrder, PickerPlan};

/// Halving a tick this often finds a time in it as exactly as an `f64` can.
const BISECTIONS: usize = 52;

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct PickerClock {
    /// The choice that plays, counted from the picker's first.
    pub current: usize,
    /// The choice that fades out. If it is the current one, it is that clip's last frame.
    pub previous: Option<usize>,
    /// Seconds since the fade began.
    pub faded: f64,
    /// The time of the current clip at which the next is picked.
    pub ends_at: Option<f64>,
    /// How often it has picked.
    pub picks: u64,
    /// The picker's weight within its state.
    pub influence: f32,
}

/// A picker whose clip is about to end.
#[derive(Clone, Copy)]
pub struct Pick {
    pub picker: usize,
    /// Seconds from now.
    pub delay: f64,
}

/// SplitMix64's mixing step.
fn scrambled(number: u64) -> u64 {
    let number = number.wrapping_add(0x9e37_79b9_7f4a_7c15);
    let number = (number ^ (number >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let number = (number ^ (number >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    number ^ (number >> 31)
}

/// The choice that `roll`, from 0 to 1, lands on. `barred` is taken only if no other can be.
fn weighted_choice(weights: &[f32], barred: Option<usize>, roll: f64) -> usize {
    let open = weights.iter().enumerate().filter(|(choice, weight)| **weight > 0.0 && Some(*choice) != barred);
    let mut left = roll * open.clone().map(|(_, weight)| f64::from(*weight)).sum::<f64>();
    let mut chosen = barred.unwrap_or(0);
    for (choice, weight) in open {
        chosen = choice;
        left -= f64::from(*weight);
        if left < 0.0 {
            break;
        }
    }
    chosen
}

impl PickerClock {
    pub fn fits(&self, plan: &PickerPlan) -> bool {
        self.current < plan.sources.len() && self.previous.is_none_or(|previous| previous < plan.sources.len())
    }

    /// Moves on to the next choice, with no fade. `character_seed` is the animator's.
    fn pick(&mut self, plan: &PickerPlan, character_seed: u64) {
        let last_pick = (self.picks > 0).then_some(self.current);
        self.current = match &plan.order {
            PickOrder::Random { weights, repeats, seed } => {
                let bits = scrambled(scrambled(scrambled(character_seed) ^ seed) ^ self.picks);
                let roll = (bits >> 11) as f64 / (1_u64 << 53) as f64;
                weighted_choice(weights, if *repeats { None } else { last_pick }, roll)
            }
            PickOrder::Sequence { wraps: true } => last_pick.map_or(0, |last| (last + 1) % plan.sources.len()),
            PickOrder::Sequence { wraps: false } => last_pick.map_or(0, |last| (last + 1).min(plan.sources.len() - 1)),
        };
        self.previous = None;
        self.picks = self.picks.wrapping_add(1);
    }

    /// Whether another clip follows when the current one ends.
    fn goes_on(&self, plan: &PickerPlan) -> bool {
        let stops_at_last = matches!(plan.order, PickOrder::Sequence { wraps: false });
        plan.continues && !(stops_at_last && self.current + 1 == plan.sources.len())
    }
}

impl Clocks {
    /// Picks the clips with which a state starts.
    pub fn pick_on_entry(&mut self, graph: &Graph, state: usize, seed: u64) {
        for picker in graph.states[state].pickers.clone() {
            let plan = &graph.pickers[picker];
            if plan.continues && matches!(plan.order, PickOrder::Sequence { .. }) {
                self.pickers[picker].picks = 0;
            }
            self.pickers[picker].pick(plan, seed);
        }
    }

    /// Has each of a state's pickers that goes on do so at the end of its clip's present pass.
    pub fn schedule_picks(&mut self, graph: &Graph, state: usize) {
        for picker in graph.states[state].pickers.clone() {
            let plan = &graph.pickers[picker];
            let clock = &mut self.pickers[picker];
            let index = plan.sources.start + clock.current;
            let source = &graph.sources[index];
            let length = source.pass_length();
            let passes = if source.loops { (self.sources[index].time / length + SLACK).floor() } else { 0.0 };
            clock.ends_at = clock.goes_on(plan).then_some((passes + 1.0) * length);
        }
    }

    pub(super) fn weigh_picker(&mut self, graph: &Graph, picker: usize, influence: f32, speed: f32) {
        for index in graph.pickers[picker].sources.clone() {
            self.sources[index].speed = speed * graph.sources[index].speed;
        }
        self.pickers[picker].influence = influence;
        self.weigh_choices(graph, picker, 0.0);
    }

    /// Gives the clips of a state's pickers their mean weights over the next `seconds`, as root motion needs them.
    pub fn weigh_picker_fades(&mut self, graph: &Graph, state: usize, seconds: f64) {
        for picker in graph.states[state].pickers.clone() {
            self.weigh_choices(graph, picker, seconds);
        }
    }

    /// Moves the fades of a state's pickers on.
    pub fn advance_picker_fades(&mut self, graph: &Graph, state: usize, seconds: f64) {
        for picker in graph.states[state].pickers.clone() {
            let clock = &mut self.pickers[picker];
            if clock.previous.is_some() {
                clock.faded += seconds;
                if clock.faded >= f64::from(graph.pickers[picker].fading.fade) {
                    clock.previous = None;
                }
                self.weigh_choices(graph, picker, 0.0);
            }
        }
    }

    fn weigh_choices(&mut self, graph: &Graph, picker: usize, seconds: f64) {
        let plan = &graph.pickers[picker];
        let PickerClock { current, previous, faded, influence, .. } = self.pickers[picker];
        let choices = &mut self.sources[plan.sources.clone()];
        for choice in choices.iter_mut() {
            choice.weight = 0.0;
            choice.influence = 0.0;
            choice.borrowed = 0.0;
        }
        let mut weight = 1.0;
        if let Some(previous) = previous
            && previous != current
        {
            weight = plan.fading.mean_weight(faded, seconds);
            let old_influence = (1.0 - weight) * influence;
            choices[previous].weight = 1.0 - weight;
            choices[previous].influence = old_influence;
            choices[previous].borrowed = -old_influence;
            choices[current].borrowed = old_influence;
        }
        choices[current].weight = weight;
        choices[current].influence = weight * influence;
    }

    /// The first of a state's pickers whose clip ends within `seconds`. `phase_after` gives the phase at a later time.
    pub fn next_pick(
        &self,
        graph: &Graph,
        state: usize,
        seconds: f64,
        phase_after: impl Fn(f64) -> f64,
    ) -> Option<Pick> {
        let mut first: Option<Pick> = None;
        for picker in graph.states[state].pickers.clone() {
            let PickerClock { current, ends_at: Some(ends_at), .. } = self.pickers[picker] else { continue };
            let source = graph.pickers[picker].sources.start + current;
            let time_after = |delay: f64| self.time_after(graph, source, delay, phase_after(delay));
            if time_after(seconds) < ends_at - SLACK {
                continue;
            }
            let delay = first_time(seconds, |delay| time_after(delay) >= ends_at);
            if first.is_none_or(|first| delay < first.delay) {
                first = Some(Pick { picker, delay });
            }
        }
        first
    }

    /// Fades to a picker's next clip. The state's phase may be set anew only if `is_phase_own`.
    pub fn pick_next(&mut self, graph: &Graph, state: usize, picker: usize, seed: u64, is_phase_own: bool) {
        let plan = &graph.pickers[picker];
        self.pickers[picker].previous = None;
        self.weigh_choices(graph, picker, 0.0);
        let is_phase_in_use = !is_phase_own || self.loops(graph, state, 1.0).any(|playing| playing.weight > 0.0);

        let old = self.pickers[picker].current;
        self.pickers[picker].pick(plan, seed);
        let current = self.pickers[picker].current;
        let index = plan.sources.start + current;
        let source = &graph.sources[index];
        let loops_on = current == old && source.loops;
        match &source.timing {
            _ if loops_on => {}
            Some(_) if is_phase_in_use => {}
            Some(timing) => self.set_phase(graph, state, timing.start()),
            None => self.sources[index].time = 0.0,
        }

        let clock = &mut self.pickers[picker];
        clock.ends_at = clock.goes_on(plan).then_some(self.sources[index].time + source.pass_length());
        if !loops_on && plan.fading.fade > 0.0 {
            clock.previous = Some(old);
            clock.faded = 0.0;
        }
        self.weigh_choices(graph, picker, 0.0);
    }

    /// Puts a state at a phase, with all of its loops that keep in phase.
    pub(super) fn set_phase(&mut self, graph: &Graph, state: usize, phase: f64) {
        self.states[state].phase = phase;
        for index in graph.states[state].sources.clone() {
            if let Some(timing) = &graph.sources[index].timing {
                self.sources[index].time = timing.time_at(phase);
            }
        }
    }
}

/// The first time up to `seconds` at which `is_reached` holds, or else `seconds`.
pub fn first_time(seconds: f64, is_reached: impl Fn(f64) -> bool) -> f64 {
    let mut early = 0.0;
    let mut late = seconds;
    for _ in 0..BISECTIONS {
        let middle = (early + late) * 0.5;
        if is_reached(middle) {
            late = middle;
        } else {
            early = middle;
        }
    }
    late
}
