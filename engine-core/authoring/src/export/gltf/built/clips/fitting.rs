//! Makes one channel smaller within a tolerance: stills it, or rounds its values and leaves out keys.

use engine_core::model::{Channel, Interpolation, Property, packed};
use glam::Vec4;

use super::measure::{distance, on_side_of, quaternion, spread};

/// The coarsest step that values are rounded to. It keeps a rotation's length near enough to one for any loader.
const MAX_STEP: f32 = 1.0 / (1 << 12) as f32;
/// How many ever finer steps are tried, before the values are left as they are.
const MAX_ROUNDINGS: usize = 12;
/// In radians, the most that a rotation turns over keys that are left out. An animator would add frames to a longer turn.
const MAX_TURN: f32 = 0.24;
/// A normalised straight blend of two rotations strays from their arc by at most this times the cube of its angle.
const BLEND_ERROR: f32 = 0.0042;
/// Two keys whose quaternions have a smaller dot product are about half a turn apart.
const HALF_TURN: f32 = 0.01;
/// About the JSON of one more accessor of times.
const ACCESSOR_BYTES: usize = 110;

/// How a file holds keys.
#[derive(Clone, Copy, PartialEq)]
pub enum Storage {
    Floats,
    Meshopt,
    Packed,
}

/// `source` within `tolerance`, at its keys and between them. `rest` is its node's value at rest.
pub fn fitted(source: &Channel, rest: &[f32], tolerance: f32, duration: f32, storage: Storage) -> Channel {
    // A curve has few keys to begin with, and its tangents hold it between them.
    if source.interpolation == Interpolation::Cubic {
        return source.clone();
    }
    for value in [rest, key(source, 0)] {
        if spread(source, value) <= tolerance {
            return Channel::constant(source.node, source.property, value, duration);
        }
    }
    let Some(tolerance) = tolerance_at_keys(source, tolerance) else { return source.clone() };
    let whole = match storage {
        Storage::Floats => source.clone(),
        Storage::Meshopt | Storage::Packed => rounded(source, tolerance, storage),
    };
    let thinned = with_keys(&whole, &needed_keys(source, &whole, tolerance));
    if is_smaller(&thinned, &whole, storage) { thinned } else { whole }
}

fn key(channel: &Channel, index: usize) -> &[f32] {
    &channel.values[index * channel.width..][..channel.width]
}

/// Two arcs can be farther apart in their middles than at their ends.
///
/// `None` if the channel makes half a turn between two keys. Any change could send that round the other way.
fn tolerance_at_keys(source: &Channel, tolerance: f32) -> Option<f32> {
    if (source.property, source.interpolation) != (Property::Rotation, Interpolation::Linear) {
        return Some(tolerance);
    }
    let dots = (1..source.times.len()).map(|to| quaternion(key(source, to - 1)).dot(quaternion(key(source, to))));
    let least = dots.map(f32::abs).fold(1.0, f32::min);
    if least < HALF_TURN { None } else { Some(tolerance * ((1.0 + least) / 2.0).sqrt()) }
}

/// With each value a whole multiple of the largest power of two that the tolerance allows.
fn rounded(source: &Channel, tolerance: f32, storage: Storage) -> Channel {
    let exact = match source.property {
        Property::Rotation => smooth_quaternions(source, storage),
        _ => source.values.clone(),
    };
    let mut step = without_mantissa((tolerance * 2.0).min(MAX_STEP));
    for _ in 0..MAX_ROUNDINGS {
        let values: Vec<_> = exact.iter().map(|value| (value / step).round() * step).collect();
        let mut keys = values.chunks(source.width).zip(source.values.chunks(source.width));
        if values.iter().all(|value| value.is_finite())
            && keys.all(|(own, given)| distance(source.property, own, given) <= tolerance)
        {
            return Channel { values, ..source.clone() };
        }
        step /= 2.0;
    }
    source.clone()
}

/// The largest power of two that is no more than `float`.
fn without_mantissa(float: f32) -> f32 {
    f32::from_bits(float.to_bits() >> 23 << 23)
}

/// The same rotations, with no jumps from a quaternion to its negative. If packed, one number is 1 in all, where it can be.
fn smooth_quaternions(source: &Channel, storage: Storage) -> Vec<f32> {
    let mut quaternions = Vec::<Vec4>::new();
    for numbers in source.values.chunks(4) {
        let own = quaternion(numbers);
        quaternions.push(quaternions.last().map_or(own, |previous| on_side_of(*previous, own)));
    }
    let least = quaternions.iter().fold(Vec4::ONE, |least, own| least.min(own.abs()));
    if storage == Storage::Packed && least.max_element() > 0.4 {
        let axis = least.max_position();
        for own in &mut quaternions {
            *own /= own[axis];
        }
    }
    quaternions.iter().flat_map(Vec4::to_array).collect()
}

/// Those keys of `whole` that it takes to follow `source`. The first and the last are among them.
fn needed_keys(source: &Channel, whole: &Channel, tolerance: f32) -> Vec<usize> {
    let last = source.times.len() - 1;
    let mut keys = vec![0];
    let mut from = 0;
    while from < last {
        let can_reach = |to: usize| to <= last && can_skip(source, whole, [from, to], tolerance);
        // Strides that double and then halve keep a long hold from taking quadratic time.
        let mut to = from + 1;
        let mut stride = 1;
        while can_reach(to + stride) {
            to += stride;
            stride *= 2;
        }
        while stride > 1 {
            stride /= 2;
            if can_reach(to + stride) {
                to += stride;
            }
        }
        keys.push(to);
        from = to;
    }
    keys
}

/// Whether going straight from one key of `whole` to another passes near all the keys of `source` between them.
fn can_skip(source: &Channel, whole: &Channel, [from, to]: [usize; 2], tolerance: f32) -> bool {
    let Channel { property, times, .. } = source;
    let start = key(whole, from);
    let end = key(whole, to);
    if source.interpolation == Interpolation::Step {
        return (from + 1..to).all(|index| distance(*property, start, key(source, index)) <= tolerance);
    }
    let share = |index: usize| (times[index] - times[from]) / (times[to] - times[from]);
    if *property == Property::Rotation {
        let turn = distance(*property, start, end);
        // It then holds both for players that follow the arc and for those that blend straight.
        let tolerance = tolerance - BLEND_ERROR * turn * turn * turn;
        let start = quaternion(start);
        let end = on_side_of(start, quaternion(end));
        let error = |index: usize| distance(*property, &start.lerp(end, share(index)).to_array(), key(source, index));
        return turn <= MAX_TURN && (from + 1..to).all(|index| error(index) <= tolerance);
    }
    let mut between = Vec::with_capacity(source.width);
    (from + 1..to).all(|index| {
        between.clear();
        between.extend(start.iter().zip(end).map(|(start, end)| start + (end - start) * share(index)));
        distance(*property, &between, key(source, index)) <= tolerance
    })
}

fn with_keys(channel: &Channel, keys: &[usize]) -> Channel {
    Channel {
        times: keys.iter().map(|index| channel.times[*index]).collect(),
        values: keys.iter().flat_map(|index| key(channel, *index)).copied().collect(),
        ..*channel
    }
}

/// Channels that keep all their keys share their times, so leaving out only a few takes more room than it saves.
fn is_smaller(thinned: &Channel, whole: &Channel, storage: Storage) -> bool {
    let keys = thinned.times.len();
    let values_left_out = whole.values.len() - thinned.values.len();
    match storage {
        Storage::Floats => keys == 2 || values_left_out * 4 > ACCESSOR_BYTES + keys * 4,
        Storage::Meshopt => keys == 2 || values_left_out * 2 > ACCESSOR_BYTES + keys * 3,
        Storage::Packed => packed::size_of_values(thinned) + keys / 3 < packed::size_of_values(whole),
    }
}
