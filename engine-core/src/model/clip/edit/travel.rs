//! A way over the ground, with a place and a heading for each frame.

use glam::{Affine3A, DVec4, Quat, Vec3, Vec4};

use super::body::{Body, Track};

/// In seconds. About one stride, so that the mean over it has none of the hips' sway.
const STRIDE: f32 = 1.0;
/// Hips that stay this near to a steady way only sway about it: as a share of their height, and in radians.
const MAX_SWAY: f32 = 0.15;
pub const MAX_TWIST: f32 = 0.3;

/// How fast a body goes between two frames.
#[derive(Clone, Copy, Default)]
pub struct Pace {
    /// In its own axes.
    pub velocity: Vec3,
    /// In radians a second.
    pub turn_rate: f32,
}

pub struct Travel {
    /// Where it starts, which is what it turns about.
    pub start: Vec3,
    /// For each frame, how far it has come, and in W how far it has turned.
    pub frames: Vec<Vec4>,
}

impl Travel {
    /// All that a node does along the ground.
    pub fn of(track: &Track, turns: bool) -> Self {
        let start = track.positions[0];
        let frame = |(position, heading): (&Vec3, &f32)| {
            (*position - start).with_y(0.0).extend(if turns { *heading } else { 0.0 })
        };
        Self { start, frames: track.positions.iter().zip(&track.headings).map(frame).collect() }
    }

    /// The straight and even way to `end`.
    pub fn steady(start: Vec3, end: Vec4, times: &[f32]) -> Self {
        let duration = times[times.len() - 1].max(f32::MIN_POSITIVE);
        Self { start, frames: times.iter().map(|time| end * (time / duration)).collect() }
    }

    /// Where these paces lead. There is one for each gap between two of `times`.
    pub fn at_paces(start: Vec3, paces: impl Iterator<Item = Pace>, times: &[f32]) -> Self {
        let mut reached = DVec4::ZERO;
        let mut frames = vec![Vec4::ZERO];
        for (pace, [from, to]) in paces.zip(times.array_windows()) {
            let half_turn = pace.turn_rate * (to - from) / 2.0;
            // The chord of an arc points halfway through its turn, and is a little shorter than the arc.
            let shortening = if half_turn == 0.0 { 1.0 } else { half_turn.sin() / half_turn };
            let chord = Quat::from_rotation_y(reached.w as f32 + half_turn) * pace.velocity * (to - from) * shortening;
            reached += chord.extend(half_turn * 2.0).as_dvec4();
            frames.push(reached.as_vec4());
        }
        Self { start, frames }
    }

    pub fn end(&self) -> Vec4 {
        self.frames[self.frames.len() - 1]
    }

    /// The same way without the sway of the hips that took it. It starts and ends where they do.
    pub fn without_sway(&self, body: &Body) -> Self {
        let mut steady = Self::steady(self.start, self.end(), &body.times);
        let strays: Vec<_> = self.frames.iter().zip(&steady.frames).map(|(own, steady)| *own - *steady).collect();
        // A clip may start at one end of its sway, so this is measured from the middle.
        let most = strays.iter().copied().fold(Vec4::ZERO, Vec4::max);
        let least = strays.iter().copied().fold(Vec4::ZERO, Vec4::min);
        let sway = (most - least) / 2.0;
        let wanders = sway.truncate().length() > body.height * MAX_SWAY;
        // Hips that come back round within a stride or two have only twisted, however far.
        let is_cycle = self.end().w.abs() < MAX_TWIST && body.times[body.times.len() - 1] < 2.0 * STRIDE;
        let veers = sway.w > MAX_TWIST && !is_cycle;
        let followed = Vec3::splat(wanders.into()).extend(veers.into());
        for (frame, stray) in steady.frames.iter_mut().zip(running_means(&strays, &body.times)) {
            *frame += stray * followed;
        }
        steady
    }

    /// For each frame, what carries a body from the start to there.
    pub fn moves(&self) -> Vec<Affine3A> {
        let to = |frame: &Vec4| {
            let place =
                Affine3A::from_rotation_translation(Quat::from_rotation_y(frame.w), self.start + frame.truncate());
            place * Affine3A::from_translation(-self.start)
        };
        self.frames.iter().map(to).collect()
    }

    /// For each frame, what carries a body from there back to the start.
    pub fn moves_back(&self) -> Vec<Affine3A> {
        self.moves().iter().map(Affine3A::inverse).collect()
    }
}

/// The mean over a stride around each frame. `values` start and end at zero, and past each end they go on as their own
/// negatives, so the means start and end at zero too.
fn running_means(values: &[Vec4], times: &[f32]) -> Vec<Vec4> {
    let duration = times[times.len() - 1];
    if times.len() < 3 {
        return values.to_vec();
    }
    let mut sums = vec![DVec4::ZERO];
    for (frame, [from, to]) in times.array_windows().enumerate() {
        sums.push(sums[frame] + ((values[frame] + values[frame + 1]) * ((to - from) / 2.0)).as_dvec4());
    }
    let sum_until = |time: f32| {
        let time = duration - (duration - time.abs()).abs();
        let next = times.partition_point(|frame| *frame <= time).clamp(1, times.len() - 1);
        let share = (time - times[next - 1]) / (times[next] - times[next - 1]);
        sums[next - 1].lerp(sums[next], share.into())
    };
    let reach = STRIDE.min(duration) / 2.0;
    let mean = |time: &f32| (sum_until(time + reach) - sum_until(time - reach)).as_vec4() / (2.0 * reach);
    times.iter().map(mean).collect()
}
