//! Small operations on channels, which the edits share.

use glam::{Quat, Vec3};
use rustc_hash::FxHashSet;

use crate::model::clip::{Channel, Clip, Interpolation, Property};
use crate::model::pose::NodePose;

pub const PROPERTIES: [Property; 4] = [Property::Translation, Property::Rotation, Property::Scale, Property::Weights];

/// One property of a node, as a key holds it.
pub fn numbers_of(node: &NodePose, property: Property) -> Vec<f32> {
    match property {
        Property::Translation => node.translation.to_array().to_vec(),
        Property::Rotation => node.rotation.to_array().to_vec(),
        Property::Scale => node.scale.to_array().to_vec(),
        Property::Weights => node.weights.clone(),
    }
}

/// A straight channel with the same number of `values` for each of `times`.
pub fn linear(node: usize, property: Property, times: Vec<f32>, values: Vec<f32>) -> Channel {
    Channel { node, property, interpolation: Interpolation::Linear, width: values.len() / times.len(), times, values }
}

/// A channel that holds one property as `pose` has it.
pub fn holding(node: usize, property: Property, pose: &NodePose) -> Channel {
    linear(node, property, vec![0.0], numbers_of(pose, property))
}

/// The node and the property of each of a clip's channels.
pub fn animated(clip: &Clip) -> FxHashSet<(usize, usize)> {
    clip.channels.iter().map(|channel| (channel.node, channel.property as usize)).collect()
}

/// The same clip with other channels, whose times count from its start.
pub fn with_channels(clip: &Clip, channels: Vec<Channel>) -> Clip {
    Clip { start: 0.0, channels: channels.into(), ..clip.clone() }
}

/// Whether its keys differ.
pub fn varies(channel: &Channel) -> bool {
    let first = &channel.values[..channel.width];
    let differs = |key: &[f32]| key.iter().zip(first).any(|(a, b)| (a - b).abs() > 1e-5 * b.abs().max(1.0));
    channel.values.chunks_exact(channel.width).any(differs)
}

/// Changes each value, and each tangent of a cubic channel. `change` is told whether it has a tangent.
pub fn change_keys(channel: &mut Channel, change: impl Fn(&mut [f32], bool)) {
    let is_cubic = channel.interpolation == Interpolation::Cubic;
    for (number, key) in channel.values.chunks_exact_mut(channel.width).enumerate() {
        change(key, is_cubic && number % 3 != 1);
    }
}

/// Puts each vector through `linear`, and then adds `offset`.
pub fn change_vectors(channel: &mut Channel, linear: impl Fn(Vec3) -> Vec3, offset: Vec3) {
    change_keys(channel, |key, is_tangent| {
        let offset = if is_tangent { Vec3::ZERO } else { offset };
        (linear(Vec3::from_slice(key)) + offset).write_to_slice(key);
    });
}

/// Multiplies each rotation from both sides.
pub fn change_rotations(channel: &mut Channel, before: Quat, after: Quat) {
    change_keys(channel, |key, _| (before * Quat::from_slice(key) * after).write_to_slice(key));
}
