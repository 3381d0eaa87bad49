//! Shares out the error that a point may have among the channels that move it.
//!
//! The shares along any way from a root to a leaf add up to no more than the whole. So the bound holds even if all the
//! channels err in one direction at once, and each may come from another clip.

use engine_core::model::{Channel, Interpolation, Model, Property};

use super::levers::{ByProperty, levers};
use super::measure::{rest_value, spread};

const WEIGHTS: usize = Property::Weights as usize;
/// The part of the error that goes to morph weights, if any of them move.
const FOR_MORPHS: f32 = 0.25;
/// The part that is left for the rounding errors of whoever plays the clips.
const FOR_ARITHMETIC: f32 = 0.05;
/// A channel that never moves a point by this part of the error claims less than others.
const NEARLY_STILL: f32 = 1.0 / 32.0;

/// How far each property of each node may be from its source, by [`distance`](super::measure::distance).
/// `error` is in metres.
pub fn tolerances(model: &Model, clips: &[Vec<Channel>], error: f32) -> ByProperty {
    let levers = levers(model, clips.iter().flatten());
    let claims = claims(model, clips, &levers, error);
    let has_morphs = claims.iter().any(|claims| claims[WEIGHTS] > 0.0);
    let for_morphs = if has_morphs { error * FOR_MORPHS } else { 0.0 };
    let for_joints = error * (1.0 - FOR_ARITHMETIC) - for_morphs;

    let own_claim = |node: usize| claims[node][..WEIGHTS].iter().sum::<f32>();
    let mut claims_below = vec![0.0_f32; model.nodes.len()];
    for &node in model.node_order.iter().rev() {
        if let Some(parent) = model.nodes[node].parent {
            claims_below[parent] = claims_below[parent].max(own_claim(node) + claims_below[node]);
        }
    }

    let mut left_over = vec![0.0; model.nodes.len()];
    let mut tolerances = vec![[0.0; 4]; model.nodes.len()];
    for &node in &model.node_order {
        let available = model.nodes[node].parent.map_or(for_joints, |parent| left_over[parent]);
        let for_each_claim = available / (own_claim(node) + claims_below[node]).max(1.0);
        left_over[node] = (available - for_each_claim * own_claim(node)).max(0.0);
        let mut metres = claims[node].map(|claim| claim * for_each_claim);
        metres[WEIGHTS] = for_morphs;
        for (property, tolerance) in tolerances[node].iter_mut().enumerate() {
            let quotient = metres[property] / levers[node][property];
            *tolerance = if quotient.is_finite() { quotient } else { 0.0 };
        }
    }
    tolerances
}

/// One for each property that some clip moves. One that has only an exporter's noise claims enough to be stilled.
fn claims(model: &Model, clips: &[Vec<Channel>], levers: &ByProperty, error: f32) -> ByProperty {
    let mut claims = vec![[0.0_f32; 4]; model.nodes.len()];
    for channel in clips.iter().flatten().filter(|channel| channel.interpolation != Interpolation::Cubic) {
        let property = channel.property as usize;
        let claim = &mut claims[channel.node][property];
        if *claim < 1.0 {
            let rest = rest_value(&model.nodes[channel.node], channel.property);
            let metres = spread(channel, &rest) * levers[channel.node][property];
            *claim = claim.max((metres / (error * NEARLY_STILL)).min(1.0));
        }
    }
    claims
}
