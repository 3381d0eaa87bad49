//! Phase: the time that loops share. It goes up by one for each stride, and evenly from marker to marker.

use crate::animation::components::Cue;

/// Keeps a phase that lies on a marker from being taken for one just before it.
const NUDGE: f64 = 1e-9;
/// How many markers one step can pass.
const MAX_SPANS: usize = 10_000;

/// Maps phase to the time of one looping clip.
#[derive(Clone, Debug)]
pub struct Timing {
    /// The markers' times over one pass. It starts at the marker whose name sorts first, and ends at that one again.
    knots: Vec<f64>,
    /// How much phase lies between two markers.
    step: f64,
}

/// The part of a loop between two markers.
struct Span {
    /// In the clip's time, which goes on counting from pass to pass.
    start: f64,
    length: f64,
    /// How many spans come before it, from phase zero.
    number: f64,
}

/// A loop that is playing in phase with others.
#[derive(Clone, Copy)]
pub struct WeightedLoop<'a> {
    pub timing: &'a Timing,
    pub weight: f32,
    pub speed: f32,
}

/// As `f64::floor`, which is a call into the C library on x86 processors before SSE 4.1, and so in a default build.
fn floor(number: f64) -> i64 {
    let towards_zero = number as i64;
    towards_zero.saturating_sub(i64::from(towards_zero as f64 > number))
}

/// How far into its pass a loop is. `f64::rem_euclid` gives the same, but takes longer the more passes have gone by.
pub fn time_in_pass(time: f64, duration: f64) -> f64 {
    let remainder = time - floor(time / duration) as f64 * duration;
    if remainder < 0.0 { remainder + duration } else { remainder }
}

impl Timing {
    pub fn new(markers: &[Cue], duration: f64) -> Self {
        let mut markers: Vec<_> = markers
            .iter()
            .filter(|marker| marker.time.is_finite())
            .map(|marker| (f64::from(marker.time).rem_euclid(duration), &marker.name))
            .collect();
        markers.sort_by(|(a, _), (b, _)| a.total_cmp(b));
        markers.dedup_by(|(later, _), (earlier, _)| *later - *earlier < 1e-6);
        let Some((first, (_, first_name))) = markers.iter().enumerate().min_by_key(|(_, (_, name))| *name) else {
            return Self { knots: vec![0.0, duration], step: 1.0 };
        };
        let count = markers.len();
        let knot = |index: usize| markers[index % count].0 + (index / count) as f64 * duration;
        let strides = markers.iter().filter(|(_, name)| name == first_name).count();
        Self { knots: (first..=first + count).map(knot).collect(), step: strides as f64 / count as f64 }
    }

    pub fn knots(&self) -> &[f64] {
        &self.knots
    }

    pub fn step(&self) -> f64 {
        self.step
    }

    fn span_at(&self, phase: f64) -> Span {
        let number = floor(phase / self.step + NUDGE);
        let count = self.knots.len() - 1;
        let passes = number.div_euclid(count as i64) as f64;
        let index = number.rem_euclid(count as i64) as usize;
        let duration = self.knots[count] - self.knots[0];
        Span {
            start: self.knots[index] + passes * duration,
            length: self.knots[index + 1] - self.knots[index],
            number: number as f64,
        }
    }

    pub fn time_at(&self, phase: f64) -> f64 {
        let span = self.span_at(phase);
        span.start + span.length * (phase / self.step - span.number)
    }

    /// The phase at a time of the clip. It is the inverse of [`Self::time_at`].
    pub fn phase_at(&self, time: f64) -> f64 {
        let count = self.knots.len() - 1;
        let duration = self.knots[count] - self.knots[0];
        let passes = ((time - self.knots[0]) / duration).floor();
        let within = time - passes * duration;
        let index = self.knots.partition_point(|knot| *knot <= within).clamp(1, count) - 1;
        let share = (within - self.knots[index]) / (self.knots[index + 1] - self.knots[index]);
        (passes * count as f64 + index as f64 + share) * self.step
    }

    /// The phase at the clip's first frame.
    pub fn start(&self) -> f64 {
        for back in 0..self.knots.len() {
            let span = self.span_at(-(back as f64) * self.step);
            if span.start <= 0.0 {
                return (span.number - span.start / span.length) * self.step;
            }
        }
        0.0
    }
}

/// The phase `seconds` later. Each span takes the weighted mean of the times that the loops would take for it alone.
pub fn phase_after<'a>(mut phase: f64, mut seconds: f64, loops: impl Iterator<Item = WeightedLoop<'a>> + Clone) -> f64 {
    for _ in 0..MAX_SPANS {
        let mut total_weight = 0.0;
        // The seconds for one unit of phase, times the total weight.
        let mut pace = 0.0;
        let mut next_marker = f64::MAX;
        for WeightedLoop { timing, weight, speed } in loops.clone().filter(|playing| playing.weight > 0.0) {
            let span = timing.span_at(phase);
            total_weight += f64::from(weight);
            pace += f64::from(weight) * span.length / timing.step / f64::from(speed);
            next_marker = next_marker.min((span.number + 1.0) * timing.step);
        }
        if total_weight == 0.0 {
            break;
        }
        let seconds_to_marker = (next_marker - phase) * pace / total_weight;
        if seconds_to_marker >= seconds {
            return phase + seconds * total_weight / pace;
        }
        phase = next_marker;
        seconds -= seconds_to_marker;
    }
    phase
}
