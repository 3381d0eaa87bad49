//! Walking: along the ground, up steps and down them.

use glam::Vec3;

use super::footing::{Footing, STEP_TOLERANCE, Terrain};
use super::sliding::{Slid, Walls};
use crate::body::BodyId;
use crate::sweep::{EPSILON, SLOP};

/// The longest stride, in radii. A longer one could span two steps.
const STRIDE: f32 = 0.25;
const MAX_STRIDES: f32 = 64.0;
/// The shares of the step height by which to try lifting. The lower ones fit under a lintel.
const LIFTS: [f32; 4] = [1.0, 0.6, 0.3, 0.12];

/// The end of a walk.
pub(super) struct Walked {
    pub feet: Vec3,
    /// `None` if it has walked off an edge.
    pub footing: Option<Footing>,
    pub walls: Walls,
}

impl Terrain<'_> {
    /// Makes a level motion over the ground. It steps only onto the bodies that `is_firm` names.
    pub fn walk(mut self, mut feet: Vec3, motion: Vec3, is_firm: &dyn Fn(BodyId) -> bool) -> Walked {
        let strides = (motion.length() / (STRIDE * self.character.radius)).ceil().clamp(1.0, MAX_STRIDES);
        let mut walls = Walls::new();
        for _ in 0..strides as usize {
            let mut stride = self.stride(feet, motion / strides, is_firm);
            feet = stride.feet;
            self.footing = stride.footing;
            walls.append(&mut stride.walls);
        }
        Walked { feet, footing: self.footing, walls }
    }

    fn stride(&self, from: Vec3, motion: Vec3, is_firm: &dyn Fn(BodyId) -> bool) -> Walked {
        let mut best = self.stride_lifted(from, motion, 0.0);
        if self.footing.is_none() || !best.walls.iter().any(|wall| is_firm(wall.body)) {
            return best;
        }
        let length = motion.length();
        let progress = |walked: &Walked| (walked.feet - from).dot(motion) / length;
        let climbing = Self { is_climbing: true, ..*self };
        for share in LIFTS {
            let lifted = climbing.stride_lifted(from, motion, share * (self.character.step_height + STEP_TOLERANCE));
            let is_held = lifted.footing.is_some_and(|footing| is_firm(footing.body) || lifted.feet.y <= from.y + SLOP);
            if is_held && progress(&lifted) > progress(&best) + EPSILON.max(0.01 * length) {
                best = lifted;
            }
            if best.walls.is_empty() {
                break;
            }
        }
        best
    }

    /// Goes up by `lift`, forward, and down to the ground, if that is near enough.
    fn stride_lifted(&self, from: Vec3, motion: Vec3, lift: f32) -> Walked {
        let slid = self.slide_level(self.lift(from, lift), motion);
        let airborne = |slid: Slid| Walked { feet: slid.feet, footing: None, walls: slid.walls };
        let Some(before) = self.footing else { return airborne(slid) };
        let slope = self.character.min_ground_normal().acos();
        let step = self.character.step_height + 2.0 * STEP_TOLERANCE;
        // On a slope the capsule touches with its side, which is above its feet.
        let reach = step.max(self.character.radius * (1.0 - slope.cos())) + motion.length() * slope.tan();
        let descent = self.descend(slid.feet, (slid.feet.y - from.y).max(0.0) + reach);
        // Being wedged is no way to climb.
        match descent.footing.filter(|_| lift == 0.0 || !descent.is_wedged) {
            Some(footing) if footing.point.y >= before.point.y - reach => {
                Walked { feet: descent.feet, footing: Some(footing), walls: slid.walls }
            }
            _ => airborne(slid),
        }
    }
}
