//! Colours that fade into each other, over a particle's life or across a letter.

use glam::Vec4;

use crate::Reflect;

/// Colours in order, each fading into the next.
#[derive(Clone, Debug, Default, PartialEq, Reflect)]
pub struct Gradient(pub Vec<ColorStop>);

/// One colour of a gradient.
#[derive(Clone, Copy, Debug, Default, PartialEq, Reflect)]
pub struct ColorStop {
    /// Its place, from 0 at the start to 1 at the end.
    #[reflect(range = 0.0..=1.0)]
    pub at: f32,
    /// The colour and opacity there.
    #[reflect(color, label = "Colour")]
    pub color: Vec4,
}

/// The value at `share` on straight lines through sorted `keys`. It is level beyond the ends, and 1 with no keys.
pub(crate) fn interpolate<T>(keys: &[T], share: f32, share_and_value: impl Fn(&T) -> (f32, Vec4)) -> Vec4 {
    let next = keys.partition_point(|key| share_and_value(key).0 <= share);
    let before = keys[..next].last().map(&share_and_value);
    let after = keys.get(next).map(&share_and_value);
    match (before, after) {
        (Some((start, from)), Some((end, to))) if end > start => from.lerp(to, (share - start) / (end - start)),
        _ => before.or(after).map_or(Vec4::ONE, |(_, value)| value),
    }
}

impl Gradient {
    /// The colour at a share of the way, or white if it has no stops.
    pub fn at(&self, share: f32) -> Vec4 {
        interpolate(&self.0, share, |stop| (stop.at, stop.color))
    }
}
