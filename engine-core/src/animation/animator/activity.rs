//! What each of a graph's records is doing, for a debugger to show.

use glam::Vec2;

use super::Animator;
use super::clocks::Clocks;
use crate::animation::graph::{Graph, Node};
use crate::document::RecordId;

/// What a record is doing: a state, a transition, a clip or a blendspace.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Activity {
    /// How much it counts, from 0 to 1: a clip within its state, and anything else within its layer.
    pub weight: f32,
    /// The share of a state, a fade or a clip that has played.
    pub progress: f32,
    /// A blendspace's point, after smoothing. It is zero for states, transitions and clips.
    pub point: Vec2,
}

impl Animator {
    /// Everything that is playing. A state that fades into itself is listed twice, the new one last.
    pub fn activity(&self) -> Vec<(RecordId, Activity)> {
        let graph = &*self.graph;
        let mut all = Vec::new();
        for playing in &self.state.layers {
            let mut weight = 1.0;
            if let Some(fade) = playing.fade {
                let transition = &graph.transitions[fade.transition];
                weight = transition.settings.weight_at(fade.elapsed);
                let progress = fade.elapsed as f32 / transition.settings.fade;
                all.push((transition.id, Activity { weight, progress, point: Vec2::ZERO }));
                if let Some(from) = fade.from {
                    list_state(graph, &self.state.leaving, from, 1.0 - weight, &mut all);
                }
            }
            list_state(graph, &self.state.clocks, playing.state, weight, &mut all);
        }
        all
    }
}

/// Adds a state, the machines around it, its blendspaces, its pickers and its clips.
fn list_state(graph: &Graph, clocks: &Clocks, state: usize, weight: f32, all: &mut Vec<(RecordId, Activity)>) {
    let progress = share_played(clocks.states[state].progress, clocks.lead_loops(graph, state));
    for enclosing in graph.lineage(state) {
        all.push((graph.states[enclosing].id, Activity { weight, progress, point: Vec2::ZERO }));
    }
    for node in graph.states[state].nodes.clone() {
        if let Node::Space { id, .. } = graph.nodes[node] {
            all.push((id, Activity { weight, progress, point: clocks.nodes[node] }));
        }
    }
    for picker in &graph.pickers[graph.states[state].pickers.clone()] {
        all.push((picker.id, Activity { weight, progress, point: Vec2::ZERO }));
    }
    for index in graph.states[state].sources.clone() {
        let source = &graph.sources[index];
        let clock = clocks.sources[index];
        let progress = share_played(clock.time / source.clip.duration, source.loops);
        all.push((source.id, Activity { weight: clock.influence, progress, point: Vec2::ZERO }));
    }
}

fn share_played(passes: f64, loops: bool) -> f32 {
    let share = if loops { passes.rem_euclid(1.0) } else { passes.min(1.0) };
    share as f32
}
