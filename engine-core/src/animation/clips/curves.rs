//! A clip's float curves, prepared for sampling, and how their values are blended.

use serde::{Deserialize, Serialize};

use crate::animation::components::{CurveKey, Interpolation};

/// A curve's keys in order of time, each with the slope at which a smooth stretch meets it.
#[derive(Clone, Debug, Default)]
pub struct BakedCurve {
    keys: Vec<CurveKey>,
    slopes: Vec<f32>,
}

impl BakedCurve {
    /// Keys that are not finite are left out. Of those at one time, the last counts from then on.
    pub fn new(keys: &[CurveKey]) -> Self {
        let mut keys: Vec<_> = keys.iter().copied().filter(CurveKey::is_finite).collect();
        keys.sort_by(|a, b| a.time.total_cmp(&b.time));
        let mut slopes = vec![0.0; keys.len()];
        for (index, three) in keys.windows(3).enumerate() {
            slopes[index + 1] = slope_between(slope(three[0], three[1]), slope(three[1], three[2]));
        }
        Self { keys, slopes }
    }

    /// In order of time.
    pub fn keys(&self) -> &[CurveKey] {
        &self.keys
    }

    /// The slope at each key, in units a second.
    pub fn slopes(&self) -> &[f32] {
        &self.slopes
    }

    /// Its value at a time of the clip. With no keys, that is zero.
    pub fn value_at(&self, time: f32) -> f32 {
        let next = self.keys.partition_point(|key| key.time <= time);
        let Some(from) = self.keys.get(next.saturating_sub(1)) else { return 0.0 };
        if next == 0 || next == self.keys.len() {
            return from.value;
        }
        let to = self.keys[next];
        let seconds = to.time - from.time;
        let share = (time - from.time) / seconds;
        let rest = 1.0 - share;
        match from.interpolation {
            Interpolation::Step => from.value,
            Interpolation::Linear => from.value + (to.value - from.value) * share,
            Interpolation::Smooth => {
                let rise = (to.value - from.value) * (share * share * (3.0 - 2.0 * share));
                let bend = share * rest * (self.slopes[next - 1] * rest - self.slopes[next] * share);
                from.value + rise + bend * seconds
            }
        }
    }
}

fn slope(from: CurveKey, to: CurveKey) -> f32 {
    (to.value - from.value) / (to.time - from.time)
}

/// The harmonic mean, and zero at a peak. It is under twice the lesser slope, so the cubic cannot overshoot.
fn slope_between(before: f32, after: f32) -> f32 {
    let mean = 2.0 / (before.recip() + after.recip());
    if before * after > 0.0 && mean.is_finite() { mean } else { 0.0 }
}

/// A curve's value in a blend of clips, of which only some may have the curve.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct CurveValue {
    /// The clips' values, times their weights.
    pub sum: f32,
    /// The weight of the clips that have the curve.
    pub coverage: f32,
}

impl CurveValue {
    /// That of one clip which has the curve.
    pub fn whole(value: f32) -> Self {
        Self { sum: value, coverage: 1.0 }
    }

    /// The value, with clips that lack the curve counted as `fallback`.
    pub fn or(self, fallback: f32) -> f32 {
        self.sum + fallback * (1.0 - self.coverage).max(0.0)
    }

    /// Adds one clip of a weighted mean.
    #[must_use]
    pub fn plus(self, other: Self, weight: f32) -> Self {
        Self { sum: self.sum + other.sum * weight, coverage: self.coverage + other.coverage * weight }
    }

    #[must_use]
    pub fn blended(self, other: Self, weight: f32) -> Self {
        Self::default().plus(self, 1.0 - weight).plus(other, weight)
    }

    /// Blends to `other` only as far as that has the curve. So a swing of the arms leaves the curves of the legs alone.
    #[must_use]
    pub fn overlaid(self, other: Self, weight: f32) -> Self {
        Self::default().plus(self, 1.0 - weight * other.coverage).plus(other, weight)
    }

    /// Adds the curve of an additive pose.
    #[must_use]
    pub fn added(self, other: Self, weight: f32) -> Self {
        Self { sum: self.sum + other.sum * weight, ..self.overlaid(other, weight) }
    }
}
