//! The clips of a built model, compressed to a stated error at its skin.

mod budget;
mod fitting;
mod levers;
mod measure;
mod pools;

use std::collections::BTreeMap;

use engine_core::model::{BuiltModel, Channel, Clip, Interpolation, Model, Property, packed};
use glam::Quat;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use serde_json::{Value, json};

pub use self::fitting::Storage;
use self::measure::rest_value;
use self::pools::Pools;
use crate::export::gltf::clips::extras_of;
use crate::export::gltf::nodes::unit;
use crate::export::gltf::writer::{Writer, pruned};

/// Writes each of a model's clips as an animation. `error` is in metres, and with none every key stays as it is.
pub fn write(out: &mut Writer, model: &Model, error: f32, storage: Storage, built: &mut BuiltModel) {
    if model.clips.is_empty() {
        return;
    }
    let mut clips: Vec<_> = model.clips.par_iter().map(|clip| channels_in_effect(clip, model)).collect();
    if error > 0.0 {
        compress(&mut clips, model, error, storage);
        leave_out_rest_channels(&mut clips, model, storage, built);
    }
    let mut pools = Pools::new(out, storage == Storage::Meshopt);
    for (clip, channels) in model.clips.iter().zip(&clips) {
        let animation = if storage == Storage::Packed {
            packed_animation(out, clip, channels, &mut pools)
        } else {
            plain_animation(clip, channels, &mut pools)
        };
        out.add("animations", animation);
    }
    pools.write(out);
}

/// Those that move something, in the order of their nodes, and fit for glTF.
fn channels_in_effect(clip: &Clip, model: &Model) -> Vec<Channel> {
    // Of two channels for one property, the last counts.
    let mut by_target = BTreeMap::new();
    for mut channel in clip.exact_channels() {
        let Some(node) = model.nodes.get(channel.node) else { continue };
        if channel.property == Property::Weights && channel.width != node.weights.len() {
            continue;
        }
        for value in channel.values.iter_mut().filter(|value| !value.is_finite()) {
            *value = 0.0;
        }
        if channel.interpolation == Interpolation::Cubic {
            tidy_curve(&mut channel);
        }
        by_target.insert((channel.node, channel.property as usize), channel);
    }
    by_target.into_values().collect()
}

fn tidy_curve(channel: &mut Channel) {
    channel.values.truncate(channel.times.len() * channel.width * 3);
    if channel.property == Property::Rotation {
        for rotation in channel.values.chunks_mut(4).skip(1).step_by(3) {
            unit(Quat::from_slice(rotation)).write_to_slice(rotation);
        }
    }
}

fn compress(clips: &mut Vec<Vec<Channel>>, model: &Model, error: f32, storage: Storage) {
    let tolerances = budget::tolerances(model, clips, error);
    let fitted = |channel: &Channel, clip: &Clip| {
        let rest = rest_value(&model.nodes[channel.node], channel.property);
        let tolerance = tolerances[channel.node][channel.property as usize];
        fitting::fitted(channel, &rest, tolerance, clip.duration, storage)
    };
    let of_clip = |(channels, clip): (&Vec<Channel>, &Clip)| channels.iter().map(|own| fitted(own, clip)).collect();
    *clips = clips.par_iter().zip(&model.clips).map(of_clip).collect();
}

/// Takes out the channels that only hold the rest pose, and notes them in `built`.
///
/// Many players leave alone what a clip has no channel for. So plain glTF keeps those that another clip moves.
fn leave_out_rest_channels(clips: &mut [Vec<Channel>], model: &Model, storage: Storage, built: &mut BuiltModel) {
    let target = |channel: &Channel| (channel.node, channel.property.gltf_path());
    let is_at_rest = |channel: &Channel| {
        let rest = rest_value(&model.nodes[channel.node], channel.property);
        channel.property != Property::Weights && channel.values.chunks(channel.width).all(|value| value == rest)
    };
    let is_still = |channel: &Channel| channel.interpolation != Interpolation::Cubic && is_at_rest(channel);
    let moved: FxHashSet<_> = clips.iter().flatten().filter(|channel| !is_still(channel)).map(target).collect();
    let mut left_out = BTreeMap::<_, Vec<usize>>::new();
    for (clip, channels) in clips.iter_mut().enumerate() {
        let is_needless = |channel: &mut Channel| match storage {
            Storage::Floats | Storage::Meshopt => !moved.contains(&target(channel)),
            Storage::Packed => is_still(channel),
        };
        for channel in channels.extract_if(.., is_needless) {
            left_out.entry(target(&channel)).or_default().push(clip);
        }
    }
    built.rest_channels = left_out.into_iter().map(|((node, path), clips)| (node, path.to_owned(), clips)).collect();
}

fn plain_animation(clip: &Clip, channels: &[Channel], pools: &mut Pools) -> Value {
    let mut written = Vec::new();
    let mut samplers = Vec::new();
    let mut sampler_numbers = FxHashMap::default();
    for channel in channels {
        let input = pools.times(&channel.times);
        let output =
            pools.values(&channel.values, if channel.property == Property::Weights { 1 } else { channel.width });
        let interpolation = [Some("STEP"), None, Some("CUBICSPLINE")][channel.interpolation as usize];
        let sampler = *sampler_numbers.entry((input, output, interpolation)).or_insert(samplers.len());
        if sampler == samplers.len() {
            samplers.push(pruned(json!({ "input": input, "output": output, "interpolation": interpolation })));
        }
        let target = json!({ "node": channel.node, "path": channel.property.gltf_path() });
        written.push(json!({ "sampler": sampler, "target": target }));
    }
    // A clip lasts until its last key, and must have a channel.
    if !channels.iter().any(|channel| channel.times.last() == Some(&clip.duration)) {
        samplers.push(json!({ "input": pools.times(&[clip.duration]), "output": pools.values(&[0.0; 3], 3) }));
    }
    if written.is_empty() {
        written.push(json!({ "sampler": 0, "target": { "path": "translation" } }));
    }
    json!({ "name": clip.name, "channels": written, "samplers": samplers, "extras": extras_of(clip) })
}

/// To plain glTF it is an animation of the right name and length that moves nothing.
fn packed_animation(out: &mut Writer, clip: &Clip, channels: &[Channel], pools: &mut Pools) -> Value {
    out.require(packed::EXTENSION);
    let view = out.view(&packed::write(channels), None);
    let mut animation = plain_animation(clip, &[], pools);
    animation["extensions"] = json!({ packed::EXTENSION: { "bufferView": view } });
    animation
}
