use glam::{Quat, Vec3, Vec4};

use super::Pose;

#[derive(Debug)]
pub struct Clip {
    /// Unique within its model.
    pub name: String,
    /// The name in the file.
    pub given_name: Option<String>,
    /// The time of the last key, in seconds.
    pub duration: f32,
    pub(super) channels: Vec<Channel>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Property {
    Translation,
    Rotation,
    Scale,
    Weights,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Interpolation {
    Step,
    Linear,
    /// Each key is an incoming tangent, a value and an outgoing tangent.
    Cubic,
}

/// There is at least one key, and `values` holds `width` numbers for each (three times that if cubic).
#[derive(Debug)]
pub(super) struct Channel {
    pub node: usize,
    pub property: Property,
    pub interpolation: Interpolation,
    pub width: usize,
    pub times: Vec<f32>,
    pub values: Vec<f32>,
}

impl Clip {
    /// Sets what this clip animates to its value at `time`, which is clamped. The rest of `pose` is left alone.
    pub fn apply(&self, time: f32, pose: &mut Pose) {
        for channel in &self.channels {
            let Some(node) = pose.nodes.get_mut(channel.node) else { continue };
            let span = channel.span(time);
            let number = |index: usize| channel.number(span, index);
            match channel.property {
                Property::Translation => node.translation = Vec3::from_array(std::array::from_fn(number)),
                Property::Scale => node.scale = Vec3::from_array(std::array::from_fn(number)),
                Property::Weights => node.weights = (0..channel.width).map(number).collect(),
                Property::Rotation => node.rotation = channel.rotation(span),
            }
        }
    }
}

/// Two keys, and how far from the first to the second.
type Span = (usize, usize, f32);

impl Channel {
    fn span(&self, time: f32) -> Span {
        let next = self.times.partition_point(|key| *key <= time);
        let (from, to) = (next.saturating_sub(1), next.min(self.times.len() - 1));
        let share = (time - self.times[from]) / (self.times[to] - self.times[from]);
        (from, to, if share.is_finite() && self.interpolation != Interpolation::Step { share } else { 0.0 })
    }

    fn number(&self, (from, to, share): Span, index: usize) -> f32 {
        let at = |element: usize| self.values[element * self.width + index];
        if self.interpolation != Interpolation::Cubic {
            return at(from) + (at(to) - at(from)) * share;
        }
        let (length, rest) = (self.times[to] - self.times[from], 1.0 - share);
        let eased = share * share * (3.0 - 2.0 * share);
        let bend = length * share * rest * (rest * at(from * 3 + 2) - share * at(to * 3));
        at(from * 3 + 1) * (1.0 - eased) + at(to * 3 + 1) * eased + bend
    }

    fn rotation(&self, span @ (from, to, share): Span) -> Quat {
        let unit = |span: Span| {
            let numbers = Vec4::from_array(std::array::from_fn(|index| self.number(span, index)));
            numbers.try_normalize().map_or(Quat::IDENTITY, Quat::from_vec4)
        };
        match self.interpolation {
            Interpolation::Linear => unit((from, from, 0.0)).slerp(unit((to, to, 0.0)), share).normalize(),
            _ => unit(span),
        }
    }
}
