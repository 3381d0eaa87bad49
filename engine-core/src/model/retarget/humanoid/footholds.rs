//! Finds when the source's feet are planted, and how far the target's must be moved to be so too.

use std::ops::Range;

use glam::Vec3;

use super::body::Body;
use crate::model::retarget::actor::Frame;
use crate::model::retarget::geometry::fade_out;

/// In leg lengths: the height under which a foot touches the floor, and that above which the floor does not matter.
const TOUCHING: f32 = 0.08;
const CLEAR: f32 = 0.3;
/// In leg lengths. Of feet whose heights differ by less than this, neither is the lower.
const LEVEL: f32 = 0.005;
/// In leg lengths a second. A foot that touches the floor and is slower than this is planted.
const STILL: f32 = 0.45;
/// In leg lengths, the most that a foot is moved over the floor.
const MAX_SHIFT: f32 = 0.3;
/// In seconds: the time on each side of a frame over which speed is measured, and that in which a foot is let go.
const WINDOW: f32 = 0.03;
const RELEASE: f32 = 0.25;

/// What one foot should do in one frame.
#[derive(Clone, Copy, Default)]
pub struct Foothold {
    /// From where it is to where it should be.
    pub shift: Vec3,
    /// 1 on the floor, and 0 well clear of it.
    pub contact: f32,
}

impl Foothold {
    /// Adds to `shift` what brings the sole as near to the floor as the source's is. Each list has the source first.
    pub fn of(bodies: &[Body; 2], frames: [&Frame; 2], side: usize, shift: Vec3) -> Self {
        let given = bodies[0].sole_height(frames[0], side) / bodies[0].leg_length;
        let contact = fade_out(given.abs(), TOUCHING, CLEAR);
        let own = bodies[1].sole_height(frames[1], side);
        // A little under the floor is noise. Far under it is a ladder or a swim.
        let wanted = if given < 0.0 { given * (1.0 - contact) } else { given } * bodies[1].leg_length;
        let lift = contact * (wanted - own);
        Self { shift: shift.with_y(if given < 0.0 { lift } else { lift.max(-own) }), contact }
    }
}

/// How far each foot is moved over the floor, at two or more times.
pub struct Steps {
    pub times: Vec<f32>,
    pub shifts: [Vec<Vec3>; 2],
}

impl Steps {
    pub fn shift(&self, side: usize, time: f32) -> Vec3 {
        let times = &self.times;
        let next = times.partition_point(|own| *own <= time).clamp(1, times.len() - 1);
        let share = (time - times[next - 1]) / (times[next] - times[next - 1]).max(f32::MIN_POSITIVE);
        self.shifts[side][next - 1].lerp(self.shifts[side][next], share.clamp(0.0, 1.0))
    }
}

/// One clip as the source plays it, and as the target does before its feet are planted.
pub struct Playing<'a> {
    pub bodies: [&'a Body; 2],
    pub frames: [&'a [Frame]; 2],
    pub times: &'a [f32],
}

impl Playing<'_> {
    /// How far the left foot and the right must be moved over the floor in each frame.
    pub fn shifts(&self) -> [Vec<Vec3>; 2] {
        let belt = self.belt_velocity();
        [0, 1].map(|side| self.of_foot(side, belt))
    }

    fn scale(&self) -> f32 {
        self.bodies[1].leg_length / self.bodies[0].leg_length
    }

    /// Of the source's sole, in leg lengths.
    fn height(&self, frame: usize, side: usize) -> f32 {
        self.bodies[0].sole_height(&self.frames[0][frame], side) / self.bodies[0].leg_length
    }

    /// Of the source's heel and ball, in leg lengths a second.
    fn velocities(&self, frame: usize, side: usize) -> [Vec3; 2] {
        let times = self.times;
        let from = times.partition_point(|time| *time <= times[frame] - WINDOW).saturating_sub(1);
        let to = times.partition_point(|time| *time < times[frame] + WINDOW).min(times.len() - 1);
        let [before, after] = [from, to].map(|frame| self.bodies[0].sole(&self.frames[0][frame], side));
        let unit = (times[to] - times[from]).max(f32::MIN_POSITIVE) * self.bodies[0].leg_length;
        [0, 1].map(|point| (after[point] - before[point]).with_y(0.0) / unit)
    }

    /// How fast the ground goes by, under a clip that walks in place.
    fn belt_velocity(&self) -> Vec3 {
        let mut velocities = Vec::new();
        for frame in 0..self.times.len() {
            let heights = [0, 1].map(|side| self.height(frame, side));
            for side in 0..2 {
                if heights[side].abs() < TOUCHING && heights[side] < heights[1 - side] + LEVEL {
                    velocities.push(self.velocities(frame, side)[1]);
                }
            }
        }
        // A median would leap between two feet that slide apart.
        let usual = Vec3::from_array([0, 1, 2].map(|axis| {
            velocities.sort_by(|a, b| a[axis].total_cmp(&b[axis]));
            let third = velocities.len() / 3;
            let middle = &velocities[third..velocities.len() - third];
            middle.iter().map(|velocity| velocity[axis]).sum::<f32>() / middle.len().max(1) as f32
        }));
        if usual.length() < STILL / 2.0 { Vec3::ZERO } else { usual }
    }

    fn of_foot(&self, side: usize, belt: Vec3) -> Vec<Vec3> {
        let count = self.times.len();
        let pivots: Vec<_> = (0..count).map(|frame| self.pivot(frame, side, belt)).collect();
        let mut steps = Vec::new();
        let mut start = 0;
        for run in pivots.chunk_by(|a, b| a.is_some() == b.is_some()) {
            if run[0].is_some() && run.len() > 1 {
                steps.push(start..start + run.len());
            }
            start += run.len();
        }
        let mut shifts = vec![Vec3::ZERO; count];
        for step in &steps {
            self.hold(side, step.clone(), &pivots, &mut shifts);
        }
        self.release(&steps, &mut shifts);
        self.close_loop(&pivots, &mut shifts);
        shifts
    }

    /// The point that a planted foot stands on: 0 for its heel, or 1 for its ball.
    fn pivot(&self, frame: usize, side: usize, belt: Vec3) -> Option<usize> {
        let speeds = self.velocities(frame, side).map(|velocity| velocity.distance(belt));
        let point = usize::from(speeds[1] < speeds[0]);
        (self.height(frame, side).abs() < TOUCHING && speeds[point] < STILL).then_some(point)
    }

    /// Takes out all that the target's foot slides in one step, beyond what the source's does.
    fn hold(&self, side: usize, step: Range<usize>, pivots: &[Option<usize>], shifts: &mut [Vec3]) {
        for frame in step.start + 1..step.end {
            let point = pivots[frame].unwrap_or(0);
            let [given, own] = [0, 1].map(|actor| {
                let at = |frame: usize| self.bodies[actor].sole(&self.frames[actor][frame], side)[point];
                at(frame) - at(frame - 1)
            });
            shifts[frame] = shifts[frame - 1] + (given * self.scale() - own).with_y(0.0);
        }
        let mean = shifts[step.clone()].iter().sum::<Vec3>() / step.len() as f32;
        for shift in &mut shifts[step] {
            *shift = (*shift - mean).clamp_length_max(MAX_SHIFT * self.bodies[1].leg_length);
        }
    }

    /// Between steps, a foot eases from the shift of one to that of the next.
    fn release(&self, steps: &[Range<usize>], shifts: &mut [Vec3]) {
        for gap in 0..=steps.len() {
            let before = gap.checked_sub(1).map(|step| steps[step].end - 1);
            let after = steps.get(gap).map(|step| step.start);
            let duration =
                before.zip(after).map_or(RELEASE, |(from, to)| RELEASE.min(self.times[to] - self.times[from]));
            for frame in before.map_or(0, |edge| edge + 1)..after.unwrap_or(shifts.len()) {
                for edge in before.into_iter().chain(after) {
                    let share = fade_out((self.times[frame] - self.times[edge]).abs(), 0.0, duration);
                    shifts[frame] += shifts[edge] * share;
                }
            }
        }
    }

    /// A clip that ends as it began must still do so. The foot makes up the difference while it is lifted, if it ever is.
    fn close_loop(&self, pivots: &[Option<usize>], shifts: &mut [Vec3]) {
        let last = shifts.len() - 1;
        let body = self.bodies[0];
        let stance = |frame: &Frame| body.legs.map(|[.., foot]| frame.positions[foot] - body.pelvis(frame));
        let [start, end] = [0, last].map(|frame| stance(&self.frames[0][frame]));
        if last == 0 || start.iter().zip(end).any(|(a, b)| a.distance(b) > 0.03 * body.leg_length) {
            return;
        }
        let gap = shifts[last] - shifts[0];
        let mut clock = vec![0.0];
        for frame in 1..=last {
            let pace = if pivots[frame].is_some() { 1e-3 } else { 1.0 };
            clock.push(clock[frame - 1] + (self.times[frame] - self.times[frame - 1]) * pace);
        }
        for (shift, time) in shifts.iter_mut().zip(&clock) {
            *shift += gap * (0.5 - time / clock[last].max(f32::MIN_POSITIVE));
        }
    }
}
