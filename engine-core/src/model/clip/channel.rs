//! The keyframes of one property of one node, and how they are sampled.

use glam::{Quat, Vec4};

/// A cubic curve is cut into this many straight pieces a second, up to the limit between two keys.
const CUBIC_PIECES_PER_SECOND: f32 = 120.0;
const MAX_CUBIC_PIECES: f32 = 32.0;
/// In radians, the most that a rotation turns within one straight piece.
const MAX_TURN_PER_PIECE: f32 = 0.25;

/// What a channel animates.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Property {
    /// The node's position relative to its parent: three numbers.
    Translation,
    /// A quaternion: four numbers.
    Rotation,
    /// Three numbers.
    Scale,
    /// The weights of all the morph targets of the node's mesh.
    Weights,
}

impl Property {
    /// What glTF calls it.
    pub fn gltf_path(self) -> &'static str {
        ["translation", "rotation", "scale", "weights"][self as usize]
    }
}

/// How a channel gets from one key to the next.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Interpolation {
    /// Each key's value holds until the next key.
    Step,
    /// A straight line, or for a rotation the shortest arc.
    Linear,
    /// Each key is an incoming tangent, a value and an outgoing tangent.
    Cubic,
}

/// The keyframes of one property of one node. There is at least one key.
#[derive(Clone, Debug)]
pub struct Channel {
    /// An index into the model's nodes.
    pub node: usize,
    /// What it animates.
    pub property: Property,
    /// How it gets from one key to the next.
    pub interpolation: Interpolation,
    /// How many numbers make one value.
    pub width: usize,
    /// The time of each key, in seconds.
    pub times: Vec<f32>,
    /// `width` numbers for each key, or three times that if cubic.
    pub values: Vec<f32>,
}

/// A moment between two keys.
#[derive(Clone, Copy)]
pub(super) struct Span {
    from: usize,
    to: usize,
    /// How far it is from the first key to the second, from 0 to 1.
    share: f32,
}

impl Span {
    fn at_key(key: usize) -> Self {
        Self { from: key, to: key, share: 0.0 }
    }
}

impl Channel {
    /// One that holds `value` through a clip. It has a key at each end, as some loaders pass over a lone key.
    pub fn constant(node: usize, property: Property, value: &[f32], duration: f32) -> Self {
        let times = if duration > 0.0 { vec![0.0, duration] } else { vec![0.0] };
        let values = value.repeat(times.len());
        Self { node, property, interpolation: Interpolation::Linear, width: value.len(), times, values }
    }

    /// The keys on either side of `time`. Outside the keys, both are the nearest one.
    pub(super) fn span(&self, time: f32) -> Span {
        let next = self.times.partition_point(|key| *key <= time);
        let from = next.saturating_sub(1);
        let to = next.min(self.times.len() - 1);
        let share = (time - self.times[from]) / (self.times[to] - self.times[from]);
        let is_blended = share.is_finite() && self.interpolation != Interpolation::Step;
        Span { from, to, share: if is_blended { share } else { 0.0 } }
    }

    /// One of the `width` numbers of the value at `span`.
    pub(super) fn number(&self, span: Span, index: usize) -> f32 {
        let Span { from, to, share } = span;
        let at = |element: usize| self.values[element * self.width + index];
        if self.interpolation != Interpolation::Cubic {
            return at(from) + (at(to) - at(from)) * share;
        }
        // A cubic Hermite spline.
        let from_value = at(from * 3 + 1);
        let out_tangent = at(from * 3 + 2);
        let in_tangent = at(to * 3);
        let to_value = at(to * 3 + 1);
        let length = self.times[to] - self.times[from];
        let rest = 1.0 - share;
        let eased = share * share * (3.0 - 2.0 * share);
        let bend = length * share * rest * (rest * out_tangent - share * in_tangent);
        from_value * (1.0 - eased) + to_value * eased + bend
    }

    /// The value of a rotation channel at `span`, of unit length.
    pub(super) fn rotation(&self, span: Span) -> Quat {
        let normalized = |span: Span| {
            let numbers = Vec4::from_array(std::array::from_fn(|index| self.number(span, index)));
            numbers.try_normalize().map_or(Quat::IDENTITY, Quat::from_vec4)
        };
        if self.interpolation != Interpolation::Linear {
            return normalized(span);
        }
        let from = normalized(Span::at_key(span.from));
        let to = normalized(Span::at_key(span.to));
        from.slerp(to, span.share).normalize()
    }

    /// Whether it is straight or stepped, with rising times from 0 to `duration` and rotations of unit length.
    pub(super) fn is_valid_within(&self, duration: f32) -> bool {
        let is_unit = |rotation: &[f32; 4]| Quat::from_array(*rotation).is_normalized();
        self.interpolation != Interpolation::Cubic
            && self.values.len() == self.times.len() * self.width
            && self.times.is_sorted_by(|a, b| a < b)
            && self.times.iter().all(|time| (0.0..=duration).contains(time))
            && (self.property != Property::Rotation || self.values.as_chunks().0.iter().all(is_unit))
    }

    /// A channel with a key at each of `times`, which count from `start` in this one.
    pub(super) fn resampled(&self, start: f32, times: Vec<f32>, interpolation: Interpolation) -> Self {
        let mut values = Vec::new();
        for time in &times {
            let span = self.span(start + time);
            match self.property {
                Property::Rotation => values.extend(self.rotation(span).to_array()),
                _ => values.extend((0..self.width).map(|index| self.number(span, index))),
            }
        }
        Self { times, values, interpolation, ..*self }
    }

    /// How many straight pieces it takes to follow the curve from `key` to the next.
    pub(super) fn linear_pieces_after(&self, key: usize) -> u32 {
        let pieces = match (self.interpolation, self.property) {
            (Interpolation::Cubic, _) => {
                ((self.times[key + 1] - self.times[key]) * CUBIC_PIECES_PER_SECOND).min(MAX_CUBIC_PIECES)
            }
            (Interpolation::Linear, Property::Rotation) => {
                let turn = self.rotation(Span::at_key(key)).angle_between(self.rotation(Span::at_key(key + 1)));
                turn / MAX_TURN_PER_PIECE
            }
            _ => 1.0,
        };
        // Powers of two, so that channels with the same keys share their frames.
        (pieces.ceil() as u32).next_power_of_two()
    }
}
