//! How far apart two values of a channel are.

use engine_core::model::{Channel, Interpolation, Node, Property};
use glam::{Vec3, Vec4};

use crate::export::gltf::nodes::unit;

/// Times the channel's lever, this is at least how far a point moves between the two values.
pub fn distance(property: Property, a: &[f32], b: &[f32]) -> f32 {
    match property {
        Property::Translation => Vec3::from_slice(a).distance(Vec3::from_slice(b)),
        Property::Scale => (Vec3::from_slice(a) - Vec3::from_slice(b)).abs().max_element(),
        Property::Weights => a.iter().zip(b).map(|(a, b)| (a - b).abs()).sum(),
        Property::Rotation => {
            let a = quaternion(a);
            2.0 * a.distance(on_side_of(a, quaternion(b)))
        }
    }
}

/// Of unit length.
pub fn quaternion(numbers: &[f32]) -> Vec4 {
    Vec4::from_slice(numbers).normalize_or(Vec4::W)
}

/// A quaternion and its negative are the same rotation. This is the one that is nearer to `near`.
pub fn on_side_of(near: Vec4, quaternion: Vec4) -> Vec4 {
    if near.dot(quaternion) < 0.0 { -quaternion } else { quaternion }
}

pub fn rest_value(node: &Node, property: Property) -> Vec<f32> {
    match property {
        Property::Translation => node.translation.to_array().into(),
        Property::Rotation => unit(node.rotation).to_array().into(),
        Property::Scale => node.scale.to_array().into(),
        Property::Weights => node.weights.clone(),
    }
}

/// How far the keys of a straight or stepped channel get from `value`.
pub fn spread(channel: &Channel, value: &[f32]) -> f32 {
    channel.values.chunks(channel.width).map(|key| distance(channel.property, key, value)).fold(0.0, f32::max)
}

/// At least the largest `size` that a channel's value ever has.
pub fn peak(channel: &Channel, size: impl Fn(&[f32]) -> f32) -> f32 {
    let sizes = channel.values.chunks(channel.width).map(size);
    if channel.interpolation != Interpolation::Cubic {
        return sizes.fold(0.0, f32::max);
    }
    let mut of_values = 0.0_f32;
    let mut of_tangents = 0.0_f32;
    for (index, size) in sizes.enumerate() {
        let largest = if index % 3 == 1 { &mut of_values } else { &mut of_tangents };
        *largest = largest.max(size);
    }
    let longest_gap = channel.times.array_windows().map(|[from, to]| to - from).fold(0.0, f32::max);
    // In a Hermite spline, the weights of the two tangents add up to at most a quarter.
    of_values + of_tangents * longest_gap / 4.0
}
