//! Puts a layer in a state with no transition, so that an editor can show any state.

use crate::animation::animator::Animator;
use crate::document::RecordId;

impl Animator {
    /// Cuts to the start of a state, or of a machine's entry. A record that is no state is ignored.
    #[doc(hidden)]
    pub fn jump_to(&mut self, state: RecordId) {
        let graph = &self.graph;
        let Some(state) = graph.states.iter().position(|plan| plan.id == state) else { return };
        let outermost = graph.states[state].path[0].state;
        if let Some(layer) = graph.layers.iter().position(|layer| layer.machine == outermost) {
            self.start_over_in(layer, state);
        }
    }

    /// Returns the state that then plays, which is never a machine with states.
    pub(super) fn start_over_in(&mut self, layer: usize, state: usize) -> usize {
        self.state.spans.clear();
        self.state.layers[layer].fade = None;
        let playing = self.state.enter(&self.graph, state, None, 0.0);
        self.state.layers[layer].state = playing;
        self.state.clocks.start(&self.graph, playing, None);
        self.evaluate();
        playing
    }
}
