//! The animations of a glTF file, as clips.

use super::data::Data;
use super::json::{self, item};
use crate::model::clip::{Channel, Interpolation, Property, packed};
use crate::model::{Clip, unique_names};

/// A channel that cannot be played is left out, with a warning.
pub fn read(data: &Data) -> Result<Vec<Clip>, String> {
    let animations = &data.root.animations;
    let names = unique_names(animations.iter().map(|animation| animation.name.as_deref()), "Clip");
    animations.iter().zip(names).map(|(animation, name)| clip(data, animation, name)).collect()
}

fn clip(data: &Data, animation: &json::Animation, name: String) -> Result<Clip, String> {
    let times = animation.samplers.iter().map(|keys| floats(data, keys.input)).collect::<Result<Vec<_>, _>>()?;
    let mut channels = packed_channels(data, animation).map_err(|cause| format!("clip \"{name}\": {cause}"))?;
    for given in &animation.channels {
        match channel(data, animation, &times, given) {
            Ok(Some(channel)) => channels.push(channel),
            Ok(None) => {}
            Err(cause) => data.links.warn(format!("clip \"{name}\": {cause}")),
        }
    }
    let duration = times.iter().flatten().copied().fold(0.0, f32::max);
    let is_additive = animation.extras[Clip::GLTF_EXTRAS]["additive"] == true;
    Ok(Clip { given_name: animation.name.clone(), is_additive, ..Clip::new(name, duration, channels) })
}

/// Those that a build has packed. Most files have none.
fn packed_channels(data: &Data, animation: &json::Animation) -> Result<Vec<Channel>, String> {
    let Some(extension) = animation.extensions.get(packed::EXTENSION) else { return Ok(Vec::new()) };
    let view = extension["bufferView"].as_u64().ok_or("its packed keys name no buffer view")?;
    packed::read(data.view(view as usize)?, &|count, size| data.spend(count, size))
}

fn floats(data: &Data, accessor: usize) -> Result<Vec<f32>, String> {
    Ok(data.accessor(accessor)?.values.into_iter().map(|value| value as f32).collect())
}

/// The node that a channel animates, and the name of the property.
fn target_of(target: &json::Target) -> (Option<usize>, &str) {
    let pointer = &target.extensions.pointer.pointer;
    match pointer.strip_prefix("/nodes/").and_then(|rest| rest.split_once('/')) {
        Some((node, path)) => (node.parse().ok(), path),
        None if pointer.is_empty() => (target.node, &target.path),
        None => (None, pointer),
    }
}

/// `times` has the key times of each sampler. `None` for a channel that animates something other than a node's pose.
fn channel(
    data: &Data,
    animation: &json::Animation,
    times: &[Vec<f32>],
    given: &json::Channel,
) -> Result<Option<Channel>, String> {
    let (node, property, least_width) = match target_of(&given.target) {
        (Some(node), "translation") => (node, Property::Translation, 3),
        (Some(node), "rotation") => (node, Property::Rotation, 4),
        (Some(node), "scale") => (node, Property::Scale, 3),
        (Some(node), "weights") => (node, Property::Weights, 1),
        (_, path) => {
            if given.target.path == "pointer" {
                let property = path.rsplit('/').next().unwrap_or_default();
                data.links.left_out.note(format!("the animation of {property} by KHR_animation_pointer"));
            }
            return Ok(None);
        }
    };
    let keys = item(&animation.samplers, given.sampler, "sampler")?;
    let (interpolation, per_key) = match keys.interpolation.as_str() {
        "STEP" => (Interpolation::Step, 1),
        "CUBICSPLINE" => (Interpolation::Cubic, 3),
        _ => (Interpolation::Linear, 1),
    };
    let times = times[given.sampler].clone();
    let values = floats(data, keys.output)?;
    let given_width = values.len().checked_div(times.len() * per_key).unwrap_or(0);
    if given_width < least_width {
        return Err("a channel has fewer values than keys".into());
    }
    let width = if property == Property::Weights { given_width } else { least_width };
    Ok(Some(Channel { node, property, interpolation, width, times, values }))
}
