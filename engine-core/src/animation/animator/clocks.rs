//! Where each state's tree is in time, and how much each of its clips counts.

use glam::Vec2;
use serde::{Deserialize, Serialize};

use crate::animation::clips::baked::RootMotion;
use crate::animation::clips::timing::{self, Timing};
use crate::animation::graph::{Graph, Node, Source, Way};

/// What a clip of no length counts as, so that it can be played through.
const SHORTEST: f64 = 1e-3;
/// Far above rounding errors, and far below a tick.
pub const SLACK: f64 = 1e-7;

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct StateClock {
    pub phase: f64,
    /// How many times its heaviest clip has played through.
    pub progress: f64,
    /// Of a machine: the state it was last in.
    pub last: Option<usize>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct SourceClock {
    /// It goes on counting past the clip's end.
    pub time: f64,
    /// Within its blendspace, and within its whole state.
    pub weight: f32,
    pub influence: f32,
    pub speed: f32,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Clocks {
    pub states: Vec<StateClock>,
    pub sources: Vec<SourceClock>,
    /// A blendspace's smoothed point, or in X a mix's weight.
    pub nodes: Vec<Vec2>,
}

impl Clocks {
    pub fn new(graph: &Graph) -> Self {
        Self {
            states: vec![Default::default(); graph.states.len()],
            sources: vec![Default::default(); graph.sources.len()],
            nodes: vec![Vec2::ZERO; graph.nodes.len()],
        }
    }

    pub fn copy_state(&mut self, other: &Self, graph: &Graph, state: usize) {
        let plan = &graph.states[state];
        self.states[state] = other.states[state];
        self.sources[plan.sources.clone()].copy_from_slice(&other.sources[plan.sources.clone()]);
        self.nodes[plan.nodes.clone()].copy_from_slice(&other.nodes[plan.nodes.clone()]);
    }

    /// Works out the weights for the next `seconds`. With `None`, smoothing starts over at its target.
    pub fn weigh(&mut self, graph: &Graph, state: usize, values: &[f32], seconds: Option<f32>) {
        self.weigh_node(graph, graph.states[state].root, values, seconds, (1.0, graph.states[state].speed));
    }

    fn weigh_node(
        &mut self,
        graph: &Graph,
        node: Option<usize>,
        values: &[f32],
        seconds: Option<f32>,
        (influence, speed): (f32, f32),
    ) {
        let Some(node) = node else { return };
        match &graph.nodes[node] {
            Node::Speed { input, speed: own } => {
                self.weigh_node(graph, *input, values, seconds, (influence, (speed * own.of(values)).min(1e6)))
            }
            Node::Mix { inputs: [base, other], weight, way } => {
                let weight = weight.of(values).min(1.0);
                self.nodes[node].x = weight;
                self.weigh_node(
                    graph,
                    *base,
                    values,
                    seconds,
                    (influence * if matches!(way, Way::Blend) { 1.0 - weight } else { 1.0 }, speed),
                );
                self.weigh_node(graph, *other, values, seconds, (influence * weight, speed));
            }
            Node::Space { space, axes, sources, .. } => {
                // The mean over the tick, so that the distance covered does not depend on its length.
                let mean = Vec2::from_array(std::array::from_fn(|axis| {
                    let (target, smoothing) = (axes[axis].0.map_or(0.0, |parameter| values[parameter]), axes[axis].1);
                    let (gap, lags) = (
                        self.nodes[node][axis] - target,
                        seconds.filter(|_| smoothing > 0.0).map_or(f32::INFINITY, |it| it / smoothing),
                    );
                    self.nodes[node][axis] = target + gap * (-lags).exp();
                    target + gap * if lags > 0.0 { -(-lags).exp_m1() / lags } else { 1.0 }
                }));
                let clocks = &mut self.sources[sources.clone()];
                for (clock, source) in clocks.iter_mut().zip(&graph.sources[sources.clone()]) {
                    (clock.weight, clock.influence, clock.speed) = (0.0, 0.0, speed * source.speed);
                }
                space.weigh(mean, |sample, weight| {
                    (clocks[sample].weight, clocks[sample].influence) = (weight, weight * influence)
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
    ) -> impl Iterator<Item = (&'a Timing, f32, f32)> + Clone {
        let sources = graph.states[state].sources.clone();
        sources.filter_map(move |at| {
            Some((graph.sources[at].timing.as_deref()?, self.sources[at].influence * scale, self.sources[at].speed))
        })
    }

    pub fn heaviest(&self, graph: &Graph, state: usize, counts: impl Fn(&Source) -> bool) -> Option<usize> {
        let sources = graph.states[state].sources.clone().rev().filter(|at| counts(&graph.sources[*at]));
        sources.max_by(|a, b| self.sources[*a].influence.total_cmp(&self.sources[*b].influence))
    }

    pub fn lead(&self, graph: &Graph, state: usize) -> Option<usize> {
        self.heaviest(graph, state, |source| source.branch == 0)
    }

    /// Starts a state at `phase`, or else at the first frame of its heaviest loop.
    pub fn start(&mut self, graph: &Graph, state: usize, phase: Option<f64>) {
        let own = || {
            graph.sources[self.heaviest(graph, state, |source| source.timing.is_some())?]
                .timing
                .as_deref()
                .map(Timing::start)
        };
        let phase = phase.or_else(own).unwrap_or(0.0);
        for at in graph.states[state].sources.clone() {
            self.sources[at].time = graph.sources[at].timing.as_ref().map_or(0.0, |timing| timing.time_at(phase));
        }
        let passes = self
            .lead(graph, state)
            .map_or(0.0, |lead| self.sources[lead].time / graph.sources[lead].clip.duration.max(SHORTEST));
        (self.states[state].phase, self.states[state].progress) = (phase, (passes - (passes + SLACK).floor()).max(0.0));
    }

    pub fn phase_after(&self, graph: &Graph, state: usize, seconds: f64) -> f64 {
        timing::advanced(self.states[state].phase, seconds, self.loops(graph, state, 1.0))
    }

    fn time_after(&self, graph: &Graph, source: usize, seconds: f64, phase: f64) -> f64 {
        let clock = self.sources[source];
        graph.sources[source]
            .timing
            .as_ref()
            .map_or(clock.time + seconds * f64::from(clock.speed), |timing| timing.time_at(phase))
    }

    /// A state with no clip takes a second to play through.
    pub fn progress_after(&self, graph: &Graph, state: usize, seconds: f64, phase: f64) -> f64 {
        let passes = |lead: usize| {
            (self.time_after(graph, lead, seconds, phase) - self.sources[lead].time)
                / graph.sources[lead].clip.duration.max(SHORTEST)
        };
        self.states[state].progress + self.lead(graph, state).map_or(seconds, passes)
    }

    /// Moves a state on. `fire` gets each event passed by the heaviest clip of a branch: its source, name and delay.
    pub fn advance(
        &mut self,
        graph: &Graph,
        state: usize,
        seconds: f64,
        phase: f64,
        mut fire: impl FnMut(usize, usize, f64),
    ) -> RootMotion {
        let (mut motion, progress) = (RootMotion::default(), self.progress_after(graph, state, seconds, phase));
        for at in graph.states[state].sources.clone() {
            let (source, clock) = (&graph.sources[at], self.sources[at]);
            let (from, to) = (clock.time, self.time_after(graph, at, seconds, phase));
            self.sources[at].time = to;
            if clock.influence > 0.0 && source.branch == 0 {
                motion = motion.plus(source.clip.travel(from, to, source.loops), clock.influence);
            }
            if clock.influence > 0.0
                && !source.events.is_empty()
                && self.heaviest(graph, state, |other| other.branch == source.branch) == Some(at)
            {
                for &(time, name) in source.events.iter() {
                    // One on the first frame belongs to the pass that starts, and any other to the pass that ends.
                    let (length, slack) =
                        (source.clip.duration.max(SHORTEST), if time == 0.0 { -SLACK } else { SLACK });
                    let [before, after] = [from, to].map(|now| {
                        ((now - time + slack) / length).floor().min(if source.loops { f64::MAX } else { 0.0 }) as i64
                    });
                    for pass in (before + 1..=after).take(64) {
                        fire(at, name, ((time + pass as f64 * length - from) / (to - from)).clamp(0.0, 1.0) * seconds);
                    }
                }
            }
        }
        (self.states[state].phase, self.states[state].progress) = (phase, progress);
        motion
    }
}
