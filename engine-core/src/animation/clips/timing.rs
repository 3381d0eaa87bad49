//! Phase: the time that loops share. It goes up by one for each stride, and evenly from marker to marker.

use crate::animation::components::Cue;

/// Keeps a phase that lies on a marker from being taken for one just before it.
const NUDGE: f64 = 1e-9;

#[derive(Clone, Debug)]
pub struct Timing {
    /// The markers' times from the one whose name sorts first, and then that one's in the next pass.
    knots: Vec<f64>,
    /// How much phase lies between two markers.
    step: f64,
}

impl Timing {
    pub fn new(markers: &[Cue], duration: f64) -> Self {
        let mut markers: Vec<_> = markers
            .iter()
            .filter(|it| it.time.is_finite())
            .map(|it| (f64::from(it.time).rem_euclid(duration), &it.name))
            .collect();
        markers.sort_by(|a, b| a.0.total_cmp(&b.0));
        markers.dedup_by(|a, b| a.0 - b.0 < 1e-6);
        let Some((first, (_, name))) = markers.iter().enumerate().min_by_key(|(_, marker)| marker.1) else {
            return Self { knots: vec![0.0, duration], step: 1.0 };
        };
        let knot = |at: usize| markers[at % markers.len()].0 + (at / markers.len()) as f64 * duration;
        let strides = markers.iter().filter(|marker| marker.1 == *name).count();
        Self { knots: (first..=first + markers.len()).map(knot).collect(), step: strides as f64 / markers.len() as f64 }
    }

    /// The time at which the span holding `phase` starts, its length, and its number.
    fn span(&self, phase: f64) -> (f64, f64, f64) {
        let (number, count) = ((phase / self.step + NUDGE).floor(), self.knots.len() - 1);
        let (passes, at) = (number.div_euclid(count as f64), (number.rem_euclid(count as f64) as usize).min(count - 1));
        (self.knots[at] + passes * (self.knots[count] - self.knots[0]), self.knots[at + 1] - self.knots[at], number)
    }

    pub fn time_at(&self, phase: f64) -> f64 {
        let (start, length, number) = self.span(phase);
        start + length * (phase / self.step - number)
    }

    /// The phase at the clip's first frame.
    pub fn start(&self) -> f64 {
        let mut spans = (0..self.knots.len()).map(|back| self.span(-(back as f64) * self.step));
        spans
            .find(|(start, ..)| *start <= 0.0)
            .map_or(0.0, |(start, length, number)| (number - start / length) * self.step)
    }
}

/// The phase `seconds` later, for loops given with their weight and speed. Each span takes their weighted mean time.
pub fn advanced<'a>(
    mut phase: f64,
    mut seconds: f64,
    loops: impl Iterator<Item = (&'a Timing, f32, f32)> + Clone,
) -> f64 {
    for _ in 0..10_000 {
        let (mut total, mut pace, mut next) = (0.0, 0.0, f64::MAX);
        for (timing, weight, speed) in loops.clone().filter(|(_, weight, _)| *weight > 0.0) {
            let (_, length, number) = timing.span(phase);
            (total, next) = (total + f64::from(weight), next.min((number + 1.0) * timing.step));
            pace += f64::from(weight) * length / timing.step / f64::from(speed);
        }
        if total == 0.0 {
            break;
        }
        let needed = (next - phase) * pace / total;
        if needed >= seconds {
            return phase + seconds * total / pace;
        }
        (phase, seconds) = (next, seconds - needed);
    }
    phase
}
