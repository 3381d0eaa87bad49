//! Shares of a state as seconds: starting a state part of the way through, and how long it takes to play.

use super::Clocks;
use super::pickers::first_time;
use crate::animation::graph::{Graph, PickOrder};

/// A state that takes longer than this to get somewhere counts as standing still.
const MAX_SECONDS: f64 = 3600.0;

impl Clocks {
    /// Moves a state that has just started on to `share` of its length. It gives no events and no root motion.
    pub fn skip_to(&mut self, graph: &Graph, state: usize, share: f64) {
        let share_left = self.skip_whole_clips(graph, state, share);
        if let Some(lead) = self.lead(graph, state) {
            let source = &graph.sources[lead];
            let time = share_left / source.pass_share * source.pass_length();
            let speed = f64::from(self.sources[lead].speed);
            let seconds = if speed > 0.0 { time / speed } else { 0.0 };
            let phase = match &source.timing {
                Some(timing) => timing.phase_at(time),
                None => self.phase_after(graph, state, seconds),
            };
            for index in graph.states[state].sources.clone() {
                self.sources[index].time = self.time_after(graph, index, seconds, phase);
            }
            // This holds even if it stands still, so an offset can choose a pose.
            self.sources[lead].time = time;
            self.states[state].phase = phase;
        }
        self.states[state].progress = share;
    }

    /// If a sequence leads the state, passes over its clips that end before `share`. Returns the share that is left.
    fn skip_whole_clips(&mut self, graph: &Graph, state: usize, mut share: f64) -> f64 {
        let Some(lead) = self.lead(graph, state) else { return share };
        for picker in graph.states[state].pickers.clone() {
            let plan = &graph.pickers[picker];
            if !plan.continues || !matches!(plan.order, PickOrder::Sequence { .. }) || plan.sources.start != lead {
                continue;
            }
            for source in &graph.sources[plan.sources.start..plan.sources.end - 1] {
                if share < source.pass_share {
                    break;
                }
                share -= source.pass_share;
                self.pickers[picker].current += 1;
            }
            self.weigh_picker_fades(graph, state, 0.0);
            self.start(graph, state, None);
        }
        share
    }

    /// How long a state takes to play on by `passes`, at its present weights. `None` if it stands still.
    pub fn seconds_for(&self, graph: &Graph, state: usize, passes: f64) -> Option<f64> {
        let goal = self.states[state].progress + passes;
        let is_reached =
            |seconds: f64| self.progress_after(graph, state, seconds, self.phase_after(graph, state, seconds)) >= goal;
        let mut enough = 1.0;
        while !is_reached(enough) {
            enough *= 2.0;
            if enough > MAX_SECONDS {
                return None;
            }
        }
        Some(first_time(enough, is_reached))
    }
}
