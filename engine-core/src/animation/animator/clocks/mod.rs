//! Where each state's tree is in time, and how much each of its clips counts.

mod offset;
mod pickers;

use glam::Vec2;
use serde::{Deserialize, Serialize};

pub use self::pickers::{Pick, PickerClock};
use crate::animation::clips::baked::RootMotion;
use crate::animation::clips::timing::{self, WeightedLoop};
use crate::animation::graph::{AxisPlan, ClipEvent, Graph, MixMode, Node, Source};

/// A tolerance for comparing times: far above rounding errors, and far below a tick.
pub const SLACK: f64 = 1e-7;
/// How often one event of a clip can fire in one step.
pub const MAX_PASSES: usize = 64;

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct StateClock {
    /// The phase that its loops share; see [`timing`].
    pub phase: f64,
    /// How many times its heaviest clip has played through.
    pub progress: f64,
    /// For a machine, the state that it was last in.
    pub last: Option<usize>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct SourceClock {
    /// Seconds into the clip. It goes on counting past the clip's end.
    pub time: f64,
    /// Its weight within its blendspace.
    pub weight: f32,
    /// Its weight within its whole state.
    pub influence: f32,
    /// Its own speed, times that of its state and of the nodes above it.
    pub speed: f32,
    /// While a picker fades, its new clip counts for both in events and progress. This is added to the influence then.
    #[serde(default)]
    pub borrowed: f32,
}

impl SourceClock {
    /// How much it counts when the heaviest clip is chosen.
    pub fn rank(self) -> f32 {
        self.influence + self.borrowed
    }
}

/// One clock for each of a graph's states, sources and nodes.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Clocks {
    pub states: Vec<StateClock>,
    pub sources: Vec<SourceClock>,
    /// A blendspace's smoothed point. A mix keeps its weight in X.
    pub nodes: Vec<Vec2>,
    #[serde(default)]
    pub pickers: Vec<PickerClock>,
}

/// An event that a clip has passed.
#[derive(Clone, Copy)]
pub struct Passed {
    pub source: usize,
    pub event: ClipEvent,
    /// Seconds into the step.
    pub delay: f64,
}

/// What stays the same while one tree is weighed.
#[derive(Clone, Copy)]
struct Weighing<'a> {
    graph: &'a Graph,
    values: &'a [f32],
    seconds: Option<f32>,
}

impl Weighing<'_> {
    /// Moves a blendspace's point along one axis towards its parameter. Returns its mean position over the tick, so
    /// that the distance which the character covers does not depend on the tick's length.
    fn smooth(self, axis: AxisPlan, position: &mut f32) -> f32 {
        let target = axis.parameter.map_or(0.0, |parameter| self.values[parameter]);
        let gap = *position - target;
        let time_constants = match self.seconds {
            Some(seconds) if axis.smoothing > 0.0 && gap != 0.0 => seconds / axis.smoothing,
            _ => {
                *position = target;
                return target;
            }
        };
        *position = target + gap * (-time_constants).exp();
        let mean_decay = if time_constants > 0.0 { -(-time_constants).exp_m1() / time_constants } else { 1.0 };
        target + gap * mean_decay
    }
}

impl Clocks {
    pub fn new(graph: &Graph) -> Self {
        Self {
            states: vec![StateClock::default(); graph.states.len()],
            sources: vec![SourceClock::default(); graph.sources.len()],
            nodes: vec![Vec2::ZERO; graph.nodes.len()],
            pickers: vec![PickerClock::default(); graph.pickers.len()],
        }
    }

    pub fn fits(&self, graph: &Graph) -> bool {
        self.states.len() == graph.states.len()
            && self.sources.len() == graph.sources.len()
            && self.nodes.len() == graph.nodes.len()
            && self.pickers.len() == graph.pickers.len()
            && self.pickers.iter().zip(&graph.pickers).all(|(clock, plan)| clock.fits(plan))
    }

    /// Copies the clocks of one state and its tree from `other`.
    pub fn copy_state(&mut self, other: &Self, graph: &Graph, state: usize) {
        let plan = &graph.states[state];
        self.states[state] = other.states[state];
        self.sources[plan.sources.clone()].copy_from_slice(&other.sources[plan.sources.clone()]);
        self.nodes[plan.nodes.clone()].copy_from_slice(&other.nodes[plan.nodes.clone()]);
        self.pickers[plan.pickers.clone()].copy_from_slice(&other.pickers[plan.pickers.clone()]);
    }

    /// Works out the weights for the next `seconds`. With `None`, smoothing starts over at its target.
    pub fn weigh(&mut self, graph: &Graph, state: usize, values: &[f32], seconds: Option<f32>) {
        let plan = &graph.states[state];
        self.weigh_node(Weighing { graph, values, seconds }, plan.root, 1.0, plan.speed);
    }

    /// `influence` and `speed` are the products of those of the nodes above.
    fn weigh_node(&mut self, weighing: Weighing, node: Option<usize>, influence: f32, speed: f32) {
        let Some(node) = node else { return };
        let Weighing { graph, values, .. } = weighing;
        match &graph.nodes[node] {
            Node::Speed { input, speed: factor } => {
                self.weigh_node(weighing, *input, influence, (speed * factor.value(values)).min(1e6));
            }
            Node::Modify { input, .. } => self.weigh_node(weighing, *input, influence, speed),
            Node::Pick(picker) => self.weigh_picker(graph, *picker, influence, speed),
            Node::Mix { inputs: [base, other], weight, mode } => {
                let weight = weight.value(values).min(1.0);
                let base_weight = if matches!(mode, MixMode::Blend) { 1.0 - weight } else { 1.0 };
                self.nodes[node].x = weight;
                self.weigh_node(weighing, *base, influence * base_weight, speed);
                self.weigh_node(weighing, *other, influence * weight, speed);
            }
            Node::Space { space, axes, sources, .. } => {
                let point = &mut self.nodes[node];
                let mean = Vec2::new(weighing.smooth(axes[0], &mut point.x), weighing.smooth(axes[1], &mut point.y));
                let clocks = &mut self.sources[sources.clone()];
                for (clock, source) in clocks.iter_mut().zip(&graph.sources[sources.clone()]) {
                    clock.weight = 0.0;
                    clock.influence = 0.0;
                    clock.speed = speed * source.speed;
                }
                space.weigh(mean, |sample, weight| {
                    clocks[sample].weight = weight;
                    clocks[sample].influence = weight * influence;
                });
            }
        }
    }

    /// The loops of a state that keep in phase, with their weights times `scale`.
    pub fn loops<'a>(
        &'a self,
        graph: &'a Graph,
        state: usize,
        scale: f32,
    ) -> impl Iterator<Item = WeightedLoop<'a>> + Clone {
        graph.states[state].sources.clone().filter_map(move |index| {
            let timing = graph.sources[index].timing.as_deref()?;
            let clock = &self.sources[index];
            Some(WeightedLoop { timing, weight: clock.influence * scale, speed: clock.speed })
        })
    }

    /// The source with the most influence among those of a state that pass `filter`. The first wins a tie.
    pub fn heaviest(&self, graph: &Graph, state: usize, filter: impl Fn(&Source) -> bool) -> Option<usize> {
        let sources = graph.states[state].sources.clone().rev().filter(|index| filter(&graph.sources[*index]));
        sources.max_by(|a, b| self.sources[*a].rank().total_cmp(&self.sources[*b].rank()))
    }

    /// The heaviest source that moves the whole body. A state's progress is measured by it.
    pub fn lead(&self, graph: &Graph, state: usize) -> Option<usize> {
        self.heaviest(graph, state, |source| source.branch == 0)
    }

    /// Whether a state goes round and round, so that its exit times come again.
    pub fn lead_loops(&self, graph: &Graph, state: usize) -> bool {
        self.lead(graph, state).is_some_and(|lead| graph.sources[lead].recurs)
    }

    /// The phase at the first frame of a state's heaviest loop.
    fn first_phase(&self, graph: &Graph, state: usize) -> Option<f64> {
        let heaviest = self.heaviest(graph, state, |source| source.timing.is_some())?;
        Some(graph.sources[heaviest].timing.as_ref()?.start())
    }

    /// Starts a state at `phase`, or else at the first frame of its heaviest loop.
    pub fn start(&mut self, graph: &Graph, state: usize, phase: Option<f64>) {
        let phase = phase.or_else(|| self.first_phase(graph, state)).unwrap_or(0.0);
        for index in graph.states[state].sources.clone() {
            self.sources[index].time = graph.sources[index].timing.as_ref().map_or(0.0, |timing| timing.time_at(phase));
        }
        self.states[state].phase = phase;
        self.states[state].progress = 0.0;
        if let Some(lead) = self.lead(graph, state) {
            let source = &graph.sources[lead];
            let passes = self.sources[lead].time / source.pass_length();
            self.states[state].progress = (passes - (passes + SLACK).floor()).max(0.0) * source.pass_share;
        }
        self.schedule_picks(graph, state);
    }

    pub fn phase_after(&self, graph: &Graph, state: usize, seconds: f64) -> f64 {
        timing::phase_after(self.states[state].phase, seconds, self.loops(graph, state, 1.0))
    }

    /// A source's time after `seconds`, by when its state has reached `phase`.
    pub fn time_after(&self, graph: &Graph, source: usize, seconds: f64, phase: f64) -> f64 {
        let clock = self.sources[source];
        match &graph.sources[source].timing {
            Some(timing) => timing.time_at(phase),
            None => clock.time + seconds * f64::from(clock.speed),
        }
    }

    /// A state's progress after `seconds`, by when it has reached `phase`.
    pub fn progress_after(&self, graph: &Graph, state: usize, seconds: f64, phase: f64) -> f64 {
        let passes = match self.lead(graph, state) {
            Some(lead) => {
                let played = self.time_after(graph, lead, seconds, phase) - self.sources[lead].time;
                played / graph.sources[lead].pass_length() * graph.sources[lead].pass_share
            }
            // A state with no clip takes a second to play through.
            None => seconds,
        };
        self.states[state].progress + passes
    }

    /// Moves a state on by `seconds`, to `phase`, and returns its root motion. `fire` gets each event that the heaviest
    /// clip of a branch passes.
    pub fn advance(
        &mut self,
        graph: &Graph,
        state: usize,
        seconds: f64,
        phase: f64,
        mut fire: impl FnMut(Passed),
    ) -> RootMotion {
        let progress = self.progress_after(graph, state, seconds, phase);
        let mut motion = RootMotion::default();
        for index in graph.states[state].sources.clone() {
            let source = &graph.sources[index];
            let SourceClock { time: from, influence, .. } = self.sources[index];
            let to = self.time_after(graph, index, seconds, phase);
            self.sources[index].time = to;
            if influence > 0.0 && source.branch == 0 {
                motion = motion.plus(source.clip.travel(from, to, source.loops), influence);
            }
            if self.sources[index].rank() > 0.0
                && !source.events.is_empty()
                && self.heaviest(graph, state, |other| other.branch == source.branch) == Some(index)
            {
                pass_events(source, from, to, |event, share| {
                    fire(Passed { source: index, event, delay: share * seconds })
                });
            }
        }
        self.states[state].phase = phase;
        self.states[state].progress = progress;
        motion
    }
}

/// Gives `visit` each moment's event between two times of a clip, and the share of the way at which it lies.
fn pass_events(source: &Source, from: f64, to: f64, mut visit: impl FnMut(ClipEvent, f64)) {
    let length = source.pass_length();
    let last_pass = if source.loops { f64::MAX } else { 0.0 };
    for event in source.events.iter().filter(|event| event.duration == 0.0) {
        // An event on the first frame belongs to the pass that starts, and any other to the pass that ends.
        let slack = if event.time == 0.0 { -SLACK } else { SLACK };
        let latest_pass_at = |time: f64| ((time - event.time + slack) / length).floor().min(last_pass) as i64;
        for pass in (latest_pass_at(from) + 1..=latest_pass_at(to)).take(MAX_PASSES) {
            let share = (event.time + pass as f64 * length - from) / (to - from);
            visit(*event, share.clamp(0.0, 1.0));
        }
    }
}
