//! Works out how fast a body should go from how its planted feet slide.

use glam::Vec3;

use super::body::{Body, Track};
use super::travel::Pace;
use crate::model::Clip;

/// A foot is planted while it is within this share of its lift from its lowest.
const PLANTED: f32 = 0.15;
/// The least and the most that this comes to, as shares of the hips' height.
const MIN_MARGIN: f32 = 0.004;
const MAX_MARGIN: f32 = 0.04;

/// The pace that would hold one foot still over one gap between frames, and how long that gap is.
#[derive(Clone, Copy)]
struct Reading {
    pace: Pace,
    seconds: f32,
}

/// A pace for each gap between two of the body's frames. The body turns about `pivot`.
pub fn paces(body: &Body, clip: &Clip, pivot: Vec3, is_steady: bool, turns: bool) -> Result<Vec<Pace>, String> {
    let feet = body.feet();
    if feet.is_empty() {
        return Err("the skeleton has no feet".to_owned());
    }
    let mut readings = vec![Vec::new(); body.times.len() - 1];
    for foot in feet {
        read_foot(body, &body.track(clip, foot), pivot, turns, &mut readings);
    }
    let all = readings.concat();
    if all.is_empty() {
        return Err("no foot is planted in it".to_owned());
    }
    let velocity = Vec3::from_array([0, 1, 2].map(|axis| median(&all, |pace| pace.velocity[axis])));
    let usual = Pace { velocity, turn_rate: median(&all, |pace| pace.turn_rate) };
    if is_steady {
        return Ok(vec![usual; readings.len()]);
    }
    // A foot that is low may still be swinging. In the air, the body keeps the pace that it had.
    let mut pace = usual;
    let mut paces = Vec::new();
    for of_gap in &readings {
        let oddness = |reading: &&Reading| reading.pace.velocity.distance(usual.velocity);
        if let Some(reading) = of_gap.iter().min_by(|a, b| oddness(a).total_cmp(&oddness(b))) {
            pace = reading.pace;
        }
        paces.push(pace);
    }
    Ok(paces)
}

/// Adds a reading to each gap over which the foot is planted.
fn read_foot(body: &Body, foot: &Track, pivot: Vec3, turns: bool, readings: &mut [Vec<Reading>]) {
    let heights = foot.positions.iter().map(|position| position.y);
    let lowest = heights.clone().fold(f32::INFINITY, f32::min);
    let lift = heights.fold(f32::NEG_INFINITY, f32::max) - lowest;
    let margin = (lift * PLANTED).max(body.height * MIN_MARGIN).min(body.height * MAX_MARGIN);
    for (gap, [from, to]) in foot.positions.array_windows().enumerate() {
        let seconds = body.times[gap + 1] - body.times[gap];
        // Over a shorter gap, rounding would pass for speed.
        if from.y.max(to.y) > lowest + margin || seconds < 1e-3 {
            continue;
        }
        let turn_rate = if turns { (foot.headings[gap] - foot.headings[gap + 1]) / seconds } else { 0.0 };
        let swept = Vec3::Y.cross(from.midpoint(*to) - pivot) * turn_rate;
        let velocity = ((*from - *to) / seconds - swept).with_y(0.0);
        readings[gap].push(Reading { pace: Pace { velocity, turn_rate }, seconds });
    }
}

/// The value that is passed for half of the time.
fn median(readings: &[Reading], value_of: impl Fn(Pace) -> f32) -> f32 {
    let mut sorted: Vec<_> = readings.iter().map(|reading| (value_of(reading.pace), reading.seconds)).collect();
    sorted.sort_by(|(a, _), (b, _)| a.total_cmp(b));
    let mut left = sorted.iter().map(|(_, seconds)| seconds).sum::<f32>() / 2.0;
    for (value, seconds) in sorted {
        left -= seconds;
        if left <= 0.0 {
            return value;
        }
    }
    0.0
}
