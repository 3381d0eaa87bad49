//! A clip's channels as one stream of bits, which `docs/built-models.md` describes.
//!
//! It loses nothing. It is small if the values were rounded to whole steps of a power of two.

mod bits;
mod series;

use glam::{Quat, Vec4};

use self::bits::{BitReader, BitWriter, DAMAGED};
pub use self::series::FixedPoint;
use self::series::Plan;
use super::channel::{Channel, Interpolation, Property};

/// The glTF extension that gives an animation's stream, as a `bufferView`.
pub const EXTENSION: &str = "QUINTET_packed_clips";

/// The low bits of the code for counts and nodes.
const COUNT_BITS: u32 = 6;
/// By their numbers in the stream.
const PROPERTIES: [Property; 4] = [Property::Translation, Property::Rotation, Property::Scale, Property::Weights];
const INTERPOLATIONS: [Interpolation; 3] = [Interpolation::Step, Interpolation::Linear, Interpolation::Cubic];

/// Is asked for room for a number of things of a size, before that is allocated.
pub type Budget<'a> = &'a dyn Fn(usize, usize) -> Result<(), String>;

/// One series for each of the numbers of a value.
fn plans_of(channel: &Channel) -> impl Iterator<Item = Plan> {
    (0..channel.width).map(|first| {
        let numbers: Vec<_> = channel.values.iter().copied().skip(first).step_by(channel.width).collect();
        Plan::of(&numbers)
    })
}

/// About how many bytes a channel's values take.
pub fn size_of_values(channel: &Channel) -> usize {
    plans_of(channel).map(|plan| plan.length).sum::<u64>().div_ceil(8) as usize
}

/// Each channel must have rising times, and just as many values as its keys need.
pub fn write(channels: &[Channel]) -> Vec<u8> {
    let mut times: Vec<_> = channels.iter().flat_map(|channel| &channel.times).copied().collect();
    times.sort_by(f32::total_cmp);
    times.dedup();
    let mut out = BitWriter::default();
    out.number(times.len() as u32, COUNT_BITS);
    if times.is_empty() {
        return out.finish();
    }
    Plan::of(&times).write(&mut out);
    out.number(channels.len() as u32, COUNT_BITS);
    for channel in channels {
        out.number(channel.node as u32, COUNT_BITS);
        out.bits(channel.property as u32, 2);
        out.bits(channel.interpolation as u32, 2);
        if channel.property == Property::Weights {
            out.number(channel.width as u32, COUNT_BITS);
        }
        write_keys(&mut out, &channel.times, &times);
        for plan in plans_of(channel) {
            plan.write(&mut out);
        }
    }
    out.finish()
}

/// Says which of all the clip's times a channel has keys at.
fn write_keys(out: &mut BitWriter, own: &[f32], all: &[f32]) {
    if own.len() == all.len() {
        out.number(0, 0);
        return;
    }
    out.number(own.len() as u32, 0);
    let mut next = 0;
    for time in own {
        let skipped = all[next..].partition_point(|earlier| earlier < time);
        out.number(skipped as u32, 0);
        next += skipped + 1;
    }
}

/// An error is its cause.
pub fn read(bytes: &[u8], budget: Budget) -> Result<Vec<Channel>, String> {
    let input = &mut BitReader::new(bytes);
    let time_count = input.number(COUNT_BITS)? as usize;
    if time_count == 0 {
        return Ok(Vec::new());
    }
    budget(time_count, size_of::<f32>())?;
    let times = series::read(input, time_count)?;
    if !times.is_sorted_by(|a, b| a < b) {
        return Err(DAMAGED.into());
    }
    let mut channels = Vec::new();
    for _ in 0..input.number(COUNT_BITS)? {
        channels.push(read_channel(input, &times, budget)?);
    }
    Ok(channels)
}

fn read_channel(input: &mut BitReader, all_times: &[f32], budget: Budget) -> Result<Channel, String> {
    let node = input.number(COUNT_BITS)? as usize;
    let property = PROPERTIES[input.bits(2)? as usize];
    let interpolation = *INTERPOLATIONS.get(input.bits(2)? as usize).ok_or(DAMAGED)?;
    let width = match property {
        Property::Translation | Property::Scale => 3,
        Property::Rotation => 4,
        Property::Weights => input.number(COUNT_BITS)? as usize,
    };
    if width == 0 {
        return Err(DAMAGED.into());
    }
    let times = read_keys(input, all_times)?;
    let count = if interpolation == Interpolation::Cubic { times.len() * 3 } else { times.len() };
    budget(count.saturating_mul(width.saturating_add(1)), size_of::<f32>())?;
    let mut values = vec![0.0; count * width];
    for first in 0..width {
        for (value, number) in values[first..].iter_mut().step_by(width).zip(series::read(input, count)?) {
            *value = number;
        }
    }
    if property == Property::Rotation && interpolation != Interpolation::Cubic {
        normalize_rotations(&mut values);
    }
    Ok(Channel { node, property, interpolation, width, times, values })
}

fn read_keys(input: &mut BitReader, all: &[f32]) -> Result<Vec<f32>, &'static str> {
    let count = input.number(0)?;
    if count == 0 {
        return Ok(all.to_vec());
    }
    let mut remaining = all.iter();
    let mut times = Vec::new();
    for _ in 0..count {
        times.push(*remaining.nth(input.number(0)? as usize).ok_or(DAMAGED)?);
    }
    Ok(times)
}

/// A writer may scale a quaternion so that one of its numbers is always 1, which then takes no room.
fn normalize_rotations(values: &mut [f32]) {
    for numbers in values.as_chunks_mut().0 {
        if !Quat::from_array(*numbers).is_normalized() {
            *numbers = Vec4::from_array(*numbers).normalize_or(Vec4::W).to_array();
        }
    }
}
