//! From clocks to the values of curves.

use super::Animator;
use super::snapshot::{Fade, Snapshot};
use super::timeline::curves::CurveEvaluator;
use crate::animation::clips::curves::CurveValue;

impl Animator {
    /// Blends each curve through the fades and the layers.
    pub(super) fn evaluate_curves(&mut self) {
        let graph = &*self.graph;
        let Snapshot { clocks, leaving, layers, values, .. } = &mut self.state;
        self.curves.fill(CurveValue::default());
        for ((layer, playing), is_muted) in graph.layers.iter().zip(layers).zip(&self.muted) {
            let weight = if *is_muted { 0.0 } else { layer.weight.value(values).min(1.0) };
            for (curve, total) in self.curves.iter_mut().enumerate() {
                let current = CurveEvaluator { graph, clocks, curve, below: layer.transparent_curve(*total) };
                let mut own = current.state(playing.state);
                if let Some(Fade { transition, from, elapsed }) = playing.fade {
                    let fading_out = CurveEvaluator { clocks: leaving, ..current };
                    let old = from.map_or(playing.frozen_curves[curve], |from| fading_out.state(from));
                    own = old.blended(own, graph.transitions[transition].settings.weight_at(elapsed));
                }
                playing.curves[curve] = own;
                *total = layer.lay_curve(*total, own, weight);
            }
        }
    }
}
