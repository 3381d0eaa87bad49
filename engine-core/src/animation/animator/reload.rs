//! Carries an animator over to an edited version of its graph.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::Animator;
use crate::animation::graph::Graph;

impl Animator {
    /// Carries on with an edited graph: what it shares with the old one keeps its value, state and time. Fades end.
    pub fn switch_graph(&mut self, graph: Arc<Graph>) {
        let mut new = Self::new(graph);
        new.keep_parameters_of(self);
        new.keep_states_of(self);
        new.state.time = self.state.time;
        new.evaluate();
        *self = new;
    }

    fn keep_parameters_of(&mut self, old: &Self) {
        let mut old_values = FxHashMap::default();
        for (parameter, value) in old.graph.parameters.iter().zip(&old.state.values) {
            old_values.insert(parameter.id, (parameter.kind, *value));
        }
        let graph = self.graph.clone();
        for (number, parameter) in graph.parameters.iter().enumerate() {
            if let Some(&(kind, value)) = old_values.get(&parameter.id)
                && kind == parameter.kind
            {
                self.set_by_number(number, value);
            }
        }
    }

    fn keep_states_of(&mut self, old: &Self) {
        let graph = self.graph.clone();
        let indices: FxHashMap<_, _> =
            graph.states.iter().enumerate().map(|(index, state)| (state.id, index)).collect();
        for playing in &old.state.layers {
            let Some(&same) = indices.get(&old.graph.states[playing.state].id) else { continue };
            let outermost = graph.states[same].path[0].state;
            let Some(layer) = graph.layers.iter().position(|layer| layer.machine == outermost) else { continue };
            let old_clock = old.state.clocks.states[playing.state];
            let state = self.state.enter(&graph, same, Some(old_clock.phase));
            self.state.layers[layer].state = state;
            self.state.clocks.states[state].progress = old_clock.progress;
            self.keep_clip_times_of(old, playing.state, state);
        }
    }

    /// Clips that keep in phase are left alone, since the phase gives their time.
    fn keep_clip_times_of(&mut self, old: &Self, old_state: usize, state: usize) {
        for index in self.graph.states[state].sources.clone() {
            let source = &self.graph.sources[index];
            if source.timing.is_none() {
                let mut old_sources = old.graph.states[old_state].sources.clone();
                let same = old_sources.find(|other| old.graph.sources[*other].id == source.id);
                self.state.clocks.sources[index].time = same.map_or(0.0, |same| old.state.clocks.sources[same].time);
            }
        }
    }
}
