//! Which layers the preview leaves out. It is never saved, so it cannot reach a game.

use engine_core::animation::Animator;
use engine_core::document::RecordId;
use rustc_hash::FxHashSet;

#[derive(Clone, Copy, PartialEq)]
pub enum Switch {
    Solo,
    Mute,
}

#[derive(Default)]
pub struct Muting {
    soloed: FxHashSet<RecordId>,
    muted: FxHashSet<RecordId>,
}

impl Muting {
    pub fn is_on(&self, layer: RecordId, switch: Switch) -> bool {
        match switch {
            Switch::Solo => self.soloed.contains(&layer),
            Switch::Mute => self.muted.contains(&layer),
        }
    }

    /// Switching one on switches the layer's other one off.
    pub fn toggle(&mut self, layer: RecordId, switch: Switch) {
        let was_on = self.is_on(layer, switch);
        self.soloed.remove(&layer);
        self.muted.remove(&layer);
        if !was_on {
            let layers = if switch == Switch::Solo { &mut self.soloed } else { &mut self.muted };
            layers.insert(layer);
        }
    }

    /// The numbers of the layers that are muted, or that are not solo while another is.
    pub fn left_out(&self, animator: &Animator) -> Vec<usize> {
        let has_solo = animator.layer_ids().any(|layer| self.soloed.contains(&layer));
        let is_left_out = |layer: &RecordId| self.muted.contains(layer) || (has_solo && !self.soloed.contains(layer));
        animator.layer_ids().enumerate().filter(|(_, layer)| is_left_out(layer)).map(|(number, _)| number).collect()
    }

    pub fn apply(&self, animator: &mut Animator) {
        let left_out = self.left_out(animator);
        animator.mute_layers(&left_out);
    }
}
