//! Leaves layers out of an editor's preview. No file, snapshot or trace holds this, so it cannot reach a game.

use crate::animation::animator::Animator;
use crate::document::RecordId;

impl Animator {
    /// The record of each layer, by its number.
    #[doc(hidden)]
    pub fn layer_ids(&self) -> impl Iterator<Item = RecordId> {
        self.graph.layers.iter().map(|layer| self.graph.states[layer.machine].id)
    }

    /// Leaves these layers out of the pose, the curves and root motion, and brings all others back. Their states and
    /// events go on.
    #[doc(hidden)]
    pub fn mute_layers(&mut self, layers: &[usize]) {
        let muted: Vec<_> = (0..self.graph.layers.len()).map(|layer| layers.contains(&layer)).collect();
        if muted != self.muted {
            self.muted = muted;
            self.evaluate_in_place();
        }
    }

    pub(in crate::animation::animator) fn keep_muting_of(&mut self, old: &Self) {
        let muted: Vec<_> =
            old.layer_ids().zip(&old.muted).filter(|(_, is_muted)| **is_muted).map(|(id, _)| id).collect();
        self.muted = self.layer_ids().map(|id| muted.contains(&id)).collect();
    }
}
