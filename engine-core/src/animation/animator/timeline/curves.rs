//! Blends the clips' float curves, by the weights with which their poses are blended.

use std::ops::Range;

use crate::animation::animator::clocks::Clocks;
use crate::animation::clips::curves::CurveValue;
use crate::animation::graph::{Graph, LayerPlan, MixMode, Node};

/// Evaluates one curve in blend trees.
#[derive(Clone, Copy)]
pub struct CurveEvaluator<'a> {
    pub graph: &'a Graph,
    pub clocks: &'a Clocks,
    /// The curve's number.
    pub curve: usize,
    /// What stands for the layers before, where a state lets them show.
    pub below: CurveValue,
}

impl LayerPlan {
    /// Whether it takes the place of the layers before, curves and all.
    fn overrides_all(&self) -> bool {
        !self.is_additive && self.mask.is_none()
    }

    /// The value with which this layer leaves a curve at `total`.
    pub fn transparent_curve(&self, total: CurveValue) -> CurveValue {
        if self.overrides_all() { total } else { CurveValue::default() }
    }

    /// Lays this layer's value of a curve over that of the layers before.
    pub fn lay_curve(&self, total: CurveValue, own: CurveValue, weight: f32) -> CurveValue {
        if self.overrides_all() {
            total.blended(own, weight)
        } else if self.is_additive {
            total.added(own, weight)
        } else {
            total.overlaid(own, weight)
        }
    }
}

impl CurveEvaluator<'_> {
    pub fn state(self, state: usize) -> CurveValue {
        let root = self.graph.states[state].root;
        if root.is_some() { self.node(root) } else { self.below }
    }

    fn node(self, node: Option<usize>) -> CurveValue {
        let Some(node) = node else { return CurveValue::default() };
        match &self.graph.nodes[node] {
            Node::Speed { input, .. } | Node::Modify { input, .. } => self.node(*input),
            Node::Space { sources, .. } => self.clips(sources.clone()),
            Node::Pick(picker) => self.clips(self.graph.pickers[*picker].sources.clone()),
            Node::Mix { inputs: [base, other], mode, .. } => {
                let weight = self.clocks.nodes[node].x;
                match mode {
                    MixMode::Blend | MixMode::Masked(None) => self.node(*base).blended(self.node(*other), weight),
                    MixMode::Masked(Some(_)) => self.node(*base).overlaid(self.node(*other), weight),
                    MixMode::Aim(_) if base.is_none() => self.below.added(self.node(*other), weight),
                    MixMode::Add | MixMode::Aim(_) => self.node(*base).added(self.node(*other), weight),
                }
            }
        }
    }

    fn clips(self, sources: Range<usize>) -> CurveValue {
        let mut mean = CurveValue::default();
        for index in sources {
            let source = &self.graph.sources[index];
            let clock = &self.clocks.sources[index];
            if clock.weight > 0.0
                && let Ok(place) = source.curves.binary_search_by_key(&self.curve, |(number, _)| *number)
            {
                let (_, curve) = &source.curves[place];
                mean = mean.plus(CurveValue::whole(curve.value_at(source.clip_time(clock.time) as f32)), clock.weight);
            }
        }
        mean
    }
}
