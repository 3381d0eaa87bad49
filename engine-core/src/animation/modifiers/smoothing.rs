//! Easing that does not depend on the length of a tick.

use glam::Vec3;
use serde::{Deserialize, Serialize};

/// How far three numbers are behind their goals. A critically damped spring closes the gap.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Lag {
    pub gap: Vec3,
    velocity: Vec3,
}

impl Lag {
    /// From rest, three fifths of the gap close in `smoothing` seconds, and nine tenths in twice that.
    pub fn close(&mut self, seconds: f32, smoothing: f32) {
        let rate = 2.0 / smoothing;
        let decay = (-rate * seconds).exp();
        let drift = (self.velocity + self.gap * rate) * seconds;
        self.gap = (self.gap + drift) * decay;
        self.velocity = (self.velocity - drift * rate) * decay;
        // With no smoothing, or a tick of ages, the sums above are not finite.
        let is_moving = self.gap.abs().max_element() > 1e-6 || self.velocity.abs().max_element() > 1e-5;
        if !(is_moving && self.gap.is_finite() && self.velocity.is_finite()) {
            *self = Self::default();
        }
    }
}
