//! The weights of a cross-fade.

use super::blending::inertia::offset_left;
use crate::animation::components::{Curve, Transition};

impl Transition {
    /// The weight of the new state, `elapsed` seconds into the fade.
    pub fn weight_at(&self, elapsed: f64) -> f32 {
        let x = (elapsed as f32 / self.fade).min(1.0);
        match self.curve {
            _ if self.inertial => 1.0 - offset_left(x),
            Curve::Smooth => x * x * (3.0 - 2.0 * x),
            Curve::Linear => x,
            Curve::EaseIn => x * x,
            Curve::EaseOut => x * (2.0 - x),
        }
    }

    /// The new state's mean weight over the next `seconds`, by Simpson's rule, which is exact for a cubic.
    pub(super) fn mean_weight(&self, elapsed: f64, seconds: f64) -> f32 {
        let fading = seconds.min(f64::from(self.fade) - elapsed);
        let start = self.weight_at(elapsed);
        let middle = self.weight_at(elapsed + fading * 0.5);
        let end = self.weight_at(elapsed + fading);
        let mean = (start + 4.0 * middle + end) / 6.0;
        // Once the fade has ended, the weight is one.
        if seconds > 0.0 { 1.0 - (1.0 - mean) * (fading / seconds) as f32 } else { mean }
    }
}
