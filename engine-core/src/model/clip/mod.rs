//! A model's animations, as its file has them.

mod channel;
mod edit;
mod held;
mod label;
#[doc(hidden)]
pub mod packed;
mod retarget;

use std::path::Path;
use std::sync::Arc;

use glam::Vec3;

pub use self::channel::{Channel, Interpolation, Property};
pub use self::edit::{AdditiveBase, ClipEdit, ClipName, RootMotionEdit};
use super::{Model, Pose};
use crate::{Diagnostic, Reflect};

/// An animation clip: keyframes for the transforms and morph weights of a model's nodes.
#[derive(Clone, Debug)]
pub struct Clip {
    /// Unique within its model.
    pub name: String,
    /// The name in the file.
    pub given_name: Option<String>,
    /// In seconds: the time of the last key, or the length that an FBX take states.
    pub duration: f32,
    /// Its difference from the rest pose is what additive nodes and layers add. Other clips differ from their first frame.
    pub is_additive: bool,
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
    /// Where the part begins, from the start of the clip.
    #[reflect(range = 0.0.., step = 0.01, unit = "s")]
    pub start: f32,
    /// Where the part ends, from the start of the clip. Zero is the clip's own end.
    #[reflect(range = 0.0.., step = 0.01, unit = "s")]
    pub end: f32,
}

impl ClipCut {
    /// The part of `whole` that this describes.
    fn applied_to(&self, whole: &Clip) -> Clip {
        let name = if self.name.is_empty() { &self.clip } else { &self.name };
        let end = if self.end > 0.0 { self.end.min(whole.duration) } else { whole.duration };
        let start = self.start.max(0.0).min(end);
        Clip {
            name: name.clone(),
            given_name: Some(name.clone()),
            start,
            duration: end - start,
            is_additive: whole.is_additive,
            channels: whole.channels.clone(),
        }
    }
}

impl Model {
    /// What its clips make of `rest` at `count` moments, spread evenly over them.
    pub(super) fn sampled_from<'a>(&'a self, rest: &Pose, count: usize) -> impl Iterator<Item = Pose> + use<'a> {
        let rest = rest.clone();
        (0..count).filter_map(move |sample| {
            let progress = (sample * self.clips.len()) as f32 / count as f32;
            let clip = self.clips.get(progress as usize)?;
            let mut pose = rest.clone();
            clip.apply(progress.fract() * clip.duration, &mut pose);
            Some(pose)
        })
    }

    /// Adds a clip for each cut, in place of any that has its name. `path` is the model's, for warnings.
    pub(super) fn cut_clips(&mut self, cuts: &[ClipCut], path: &Path) {
        let uncut = self.clips.clone();
        for cut in cuts.iter().filter(|cut| !cut.clip.is_empty()) {
            let Some(whole) = uncut.iter().find(|clip| clip.name == cut.clip) else {
                self.warnings.push(Diagnostic::warning(path, format!("it has no clip named \"{}\" to cut", cut.clip)));
                continue;
            };
            let part = cut.applied_to(whole);
            match self.clips.iter_mut().find(|clip| clip.name == part.name) {
                Some(old) => *old = part,
                None => self.clips.push(part),
            }
        }
    }
}

impl Clip {
    /// The key among a glTF animation's extras for what glTF cannot say of a clip.
    #[doc(hidden)]
    pub const GLTF_EXTRAS: &str = "quintet";

    /// A clip of these channels, whose times count from its start.
    pub(crate) fn new(name: String, duration: f32, channels: Vec<Channel>) -> Self {
        Self {
            given_name: Some(name.clone()),
            name,
            duration,
            is_additive: false,
            start: 0.0,
            channels: channels.into(),
        }
    }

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

    /// The nodes that it animates. One may come several times.
    pub fn moved_nodes(&self) -> impl Iterator<Item = usize> {
        self.channels.iter().map(|channel| channel.node)
    }

    /// Its channels from its own start to its own end, with rising times and rotations of unit length.
    #[doc(hidden)]
    pub fn trimmed_channels(&self) -> impl Iterator<Item = Channel> {
        self.channels.iter().map(|channel| self.trimmed(channel))
    }

    /// As [`Self::trimmed_channels`], but a channel that is fit for glTF as it is keeps its very keys.
    #[doc(hidden)]
    pub fn exact_channels(&self) -> impl Iterator<Item = Channel> {
        let ends_with_a_key = self.channels.iter().any(|channel| channel.times.last() == Some(&self.duration));
        let is_whole = self.start == 0.0 && ends_with_a_key;
        self.channels.iter().map(move |channel| {
            if is_whole && channel.is_valid_within(self.duration) { channel.clone() } else { self.trimmed(channel) }
        })
    }

    fn trimmed(&self, channel: &Channel) -> Channel {
        if channel.interpolation != Interpolation::Cubic {
            let own_times = channel.times.iter().map(|time| (time - self.start).clamp(0.0, self.duration));
            // A key at the very end keeps the clip's length, if it closes with a hold.
            let times = sorted_and_distinct(own_times.chain([self.duration]).collect());
            // Taking the start from a key's time and adding it again can land just before that key.
            let is_cut_step = channel.interpolation == Interpolation::Step && self.start > 0.0;
            let margin = if is_cut_step { (self.start + self.duration) * 4.0 * f32::EPSILON } else { 0.0 };
            return channel.resampled(self.start + margin, times, channel.interpolation);
        }
        let is_whole = self.start == 0.0 && channel.times.iter().all(|time| (0.0..=self.duration).contains(time));
        if is_whole && channel.times.len() > 1 && channel.times.is_sorted_by(|a, b| a < b) {
            return channel.clone();
        }
        channel.resampled(self.start, self.frame_times(), Interpolation::Linear)
    }

    /// Whether it animates nothing.
    pub fn is_empty(&self) -> bool {
        self.channels.is_empty()
    }

    /// Ascending times from 0 to the end, between which blending the poses linearly is as good as sampling the clip.
    pub(crate) fn frame_times(&self) -> Vec<f32> {
        let mut times = vec![0.0, self.duration];
        for channel in self.channels.iter() {
            for (key, &[from, to]) in channel.times.array_windows().enumerate() {
                let pieces = channel.linear_pieces_after(key);
                times.extend((0..pieces).map(|piece| from + (to - from) * piece as f32 / pieces as f32 - self.start));
                times.push(to - self.start);
                if channel.interpolation == Interpolation::Step {
                    // The old value holds until just before the step.
                    times.push(to - self.start - 1e-4);
                }
            }
        }
        times.retain(|time| (0.0..=self.duration).contains(time));
        sorted_and_distinct(times)
    }
}

fn sorted_and_distinct(mut times: Vec<f32>) -> Vec<f32> {
    times.sort_by(f32::total_cmp);
    times.dedup();
    times
}
