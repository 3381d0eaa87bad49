//! Carries an animator over to an edited version of its graph.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::Animator;
use super::clocks::SLACK;
use super::timeline::spans::{EventIndex, LostSpan, OpenSpan};
use crate::animation::graph::Graph;

impl Animator {
    /// Carries on with an edited graph: what it shares with the old one keeps its value, state and time. Fades end.
    pub fn switch_graph(&mut self, graph: Arc<Graph>) {
        let mut new = Self::seeded(graph, self.state.seed);
        new.keep_parameters_of(self);
        new.keep_states_of(self);
        new.keep_picks_of(self);
        new.keep_spans_of(self);
        new.keep_muting_of(self);
        new.state.modifying.keep(&new.graph, &self.state.modifying, &self.graph);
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
            let state = self.state.enter(&graph, same, Some(old_clock.phase), 0.0);
            self.state.layers[layer].state = state;
            self.state.clocks.states[state].progress = old_clock.progress;
            self.keep_clip_times_of(old, playing.state, state);
        }
    }

    /// Each picker stays with its clip, and goes on from there.
    fn keep_picks_of(&mut self, old: &Self) {
        let graph = &*self.graph;
        let clocks = &mut self.state.clocks;
        let old_pickers: FxHashMap<_, _> = old
            .graph
            .pickers
            .iter()
            .zip(&old.state.clocks.pickers)
            .map(|(plan, clock)| (plan.id, (plan, clock)))
            .collect();
        for (plan, clock) in graph.pickers.iter().zip(&mut clocks.pickers) {
            let Some((old_plan, old_clock)) = old_pickers.get(&plan.id) else { continue };
            let clip = old.graph.sources[old_plan.sources.start + old_clock.current].id;
            if let Some(choice) = graph.sources[plan.sources.clone()].iter().position(|source| source.id == clip) {
                clock.current = choice;
                clock.picks = old_clock.picks;
            }
        }
        for playing in &self.state.layers {
            clocks.weigh_picker_fades(graph, playing.state, 0.0);
            clocks.schedule_picks(graph, playing.state);
        }
    }

    /// An active event goes on if its clip is still inside one of its name. Otherwise the next tick reports its end.
    fn keep_spans_of(&mut self, old: &Self) {
        self.state.lost_spans.clone_from(&old.state.lost_spans);
        for span in &old.state.spans {
            if let Some(same) = self.same_span(old, span) {
                self.state.spans.push(same);
                continue;
            }
            let event = span.origin.get(&old.graph);
            self.state.lost_spans.push(LostSpan {
                name: old.graph.event_names[event.name].clone(),
                duration: event.duration as f32,
                payload: old.graph.payloads[event.payload].clone(),
            });
        }
    }

    fn same_span(&self, old: &Self, span: &OpenSpan) -> Option<OpenSpan> {
        let graph = &*self.graph;
        let clip = old.graph.sources[span.carrier.source].id;
        let name = &old.graph.event_names[span.carrier.get(&old.graph).name];
        let (layer, index) = self.state.layers.iter().enumerate().find_map(|(layer, playing)| {
            let mut sources = graph.states[playing.state].sources.clone();
            Some((layer, sources.find(|index| graph.sources[*index].id == clip)?))
        })?;
        let source = &graph.sources[index];
        let time = self.state.clocks.sources[index].time + SLACK;
        for (number, event) in source.events.iter().enumerate() {
            let passes = if source.loops { ((time - event.time) / source.pass_length()).floor() } else { 0.0 };
            let start = event.time + passes * source.pass_length();
            let carrier = EventIndex { source: index, event: number };
            let is_inside = start <= time && time < start + event.duration;
            let is_kept = self.state.spans.iter().any(|kept| kept.carrier == carrier);
            if graph.event_names[event.name] == *name && is_inside && !is_kept {
                return Some(OpenSpan { layer, origin: carrier, carrier, start, began: span.began });
            }
        }
        None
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
