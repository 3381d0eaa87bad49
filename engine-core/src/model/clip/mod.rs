//! A model's animations, as its file has them.

mod retarget;

use std::sync::Arc;

use glam::{Quat, Vec3, Vec4};

use super::{Model, Pose};
use crate::{Diagnostic, Reflect};

#[derive(Clone, Debug)]
pub struct Clip {
    /// Unique within its model.
    pub name: String,
    /// The name in the file.
    pub given_name: Option<String>,
    /// In seconds: the time of the last key, or the length that an FBX take states.
    pub duration: f32,
    /// Where in its channels it starts, if it was cut from a longer one.
    pub(super) start: f32,
    pub(super) channels: Arc<[Channel]>,
}

/// A part of a clip, as a clip of its own.
#[derive(Clone, Debug, Default, PartialEq, Reflect)]
pub struct ClipCut {
    /// The name of the clip in the file.
    pub clip: String,
    /// The name of the part. Left empty, the clip itself is trimmed.
    pub name: String,
    #[reflect(range = 0.0.., step = 0.01, unit = "s")]
    pub start: f32,
    /// Zero is the clip's own end.
    #[reflect(range = 0.0.., step = 0.01, unit = "s")]
    pub end: f32,
}

impl Model {
    pub(super) fn cut_clips(&mut self, cuts: &[ClipCut], path: &std::path::Path) {
        let whole = self.clips.clone();
        for cut in cuts.iter().filter(|cut| !cut.clip.is_empty()) {
            let Some(source) = whole.iter().find(|clip| clip.name == cut.clip) else {
                self.warnings.push(Diagnostic::warning(path, format!("it has no clip named \"{}\" to cut", cut.clip)));
                continue;
            };
            let (name, end) = (
                if cut.name.is_empty() { &cut.clip } else { &cut.name },
                if cut.end > 0.0 { cut.end.min(source.duration) } else { source.duration },
            );
            let start = cut.start.max(0.0).min(end);
            let part = Clip {
                name: name.clone(),
                given_name: Some(name.clone()),
                start,
                duration: end - start,
                channels: source.channels.clone(),
            };
            match self.clips.iter_mut().find(|clip| clip.name == *name) {
                Some(old) => *old = part,
                None => self.clips.push(part),
            }
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Property {
    Translation,
    Rotation,
    Scale,
    Weights,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Interpolation {
    Step,
    Linear,
    /// Each key is an incoming tangent, a value and an outgoing tangent.
    Cubic,
}

/// There is at least one key, and `values` holds `width` numbers for each (three times that if cubic).
#[derive(Clone, Debug)]
pub struct Channel {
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
        let time = self.start + time.max(0.0).min(self.duration);
        for channel in self.channels.iter() {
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

impl Clip {
    /// The nodes that it animates. One may come several times.
    pub fn moved_nodes(&self) -> impl Iterator<Item = usize> {
        self.channels.iter().map(|channel| channel.node)
    }

    /// Its channels from its own start to its own end, with rising times and rotations of unit length.
    #[doc(hidden)]
    pub fn trimmed_channels(&self) -> impl Iterator<Item = Channel> {
        self.channels.iter().map(|channel| {
            let is_whole = self.start == 0.0 && channel.times.iter().all(|time| (0.0..=self.duration).contains(time));
            if is_whole
                && channel.interpolation == Interpolation::Cubic
                && channel.times.len() > 1
                && channel.times.is_sorted_by(|a, b| a < b)
            {
                return channel.clone();
            }
            let is_cubic = channel.interpolation == Interpolation::Cubic;
            let mut times = if is_cubic {
                self.frame_times()
            } else {
                // The last key keeps a closing hold.
                let own = channel.times.iter().map(|time| (time - self.start).clamp(0.0, self.duration));
                own.chain([self.duration]).collect()
            };
            times.sort_by(f32::total_cmp);
            times.dedup();
            let values =
                times.iter().map(|time| channel.span(self.start + time)).flat_map(|span| match channel.property {
                    Property::Rotation => channel.rotation(span).to_array().to_vec(),
                    _ => (0..channel.width).map(|index| channel.number(span, index)).collect(),
                });
            let interpolation = if is_cubic { Interpolation::Linear } else { channel.interpolation };
            Channel { values: values.collect(), times, interpolation, ..*channel }
        })
    }

    pub fn is_empty(&self) -> bool {
        self.channels.is_empty()
    }

    /// Ascending times from 0 to the end, between which blending the poses linearly is as good as sampling the clip.
    pub(crate) fn frame_times(&self) -> Vec<f32> {
        let mut times = vec![0.0, self.duration];
        for channel in self.channels.iter() {
            for (key, pair) in channel.times.windows(2).enumerate() {
                let pieces = match (channel.interpolation, channel.property) {
                    (Interpolation::Cubic, _) => ((pair[1] - pair[0]) * 120.0).min(32.0),
                    (Interpolation::Linear, Property::Rotation) => {
                        channel.rotation((key, key, 0.0)).angle_between(channel.rotation((key + 1, key + 1, 0.0)))
                            / 0.25
                    }
                    _ => 1.0,
                };
                // Powers of two, so that channels with the same keys share their frames.
                let pieces = (pieces.ceil() as u32).next_power_of_two();
                times.extend(
                    (0..pieces).map(|piece| pair[0] + (pair[1] - pair[0]) * piece as f32 / pieces as f32 - self.start),
                );
                times.push(pair[1] - self.start);
                times.extend((channel.interpolation == Interpolation::Step).then_some(pair[1] - self.start - 1e-4));
            }
        }
        times.retain(|time| (0.0..=self.duration).contains(time));
        times.sort_by(f32::total_cmp);
        times.dedup();
        times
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
