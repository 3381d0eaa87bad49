use super::data::Data;
use super::json::{self, item};
use crate::model::clip::{Channel, Interpolation, Property};
use crate::model::{Clip, unique_names};

/// A channel that cannot be played is left out, with a warning.
pub fn read(data: &Data) -> Result<Vec<Clip>, String> {
    let animations = &data.root.animations;
    let names = unique_names(animations.iter().map(|animation| animation.name.as_deref()), "Clip");
    let clip = |(animation, name): (&json::Animation, String)| {
        let times = animation.samplers.iter().map(|keys| floats(data, keys.input)).collect::<Result<Vec<_>, _>>()?;
        let warn = |cause: String| data.links.warn(format!("clip \"{name}\": {cause}"));
        let read = animation.channels.iter().map(|given| channel(data, animation, &times, given));
        let channels = read.filter_map(|channel| channel.map_err(warn).ok()?).collect();
        let duration = times.iter().flatten().copied().fold(0.0, f32::max);
        Ok(Clip { name, given_name: animation.name.clone(), duration, start: 0.0, channels })
    };
    animations.iter().zip(names).map(clip).collect()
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

/// `None` for one that animates something other than a node.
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
    let (times, values) = (times[given.sampler].clone(), floats(data, keys.output)?);
    let fitting = values.len().checked_div(times.len() * per_key).filter(|width| *width >= least_width);
    let fitting = fitting.ok_or("a channel has fewer values than keys")?;
    let width = if property == Property::Weights { fitting } else { least_width };
    Ok(Some(Channel { node, property, interpolation, width, times, values }))
}
