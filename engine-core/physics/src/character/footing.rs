//! What a character can stand on.
//!
//! A capsule meets the edge of a step at a steep angle, just as it meets a slope that it must not climb. They are
//! told apart by looking to either side of the contact: a step has level ground on both, within the step height.

use glam::Vec3;
use smallvec::SmallVec;

use super::settings::Character;
use crate::body::BodyId;
use crate::sweep::{Contact, Obstacles, SLOP};

/// How far to either side of an edge the ground is looked for, in radii. The far ones see past bevels and gaps.
const PROBES: [f32; 6] = [0.015, 0.08, 0.2, 0.4, 0.7, 1.1];
/// A step that is built at the very limit counts.
pub(super) const STEP_TOLERANCE: f32 = 0.003;

/// Where a character stands.
#[derive(Clone, Copy, Debug)]
pub(super) struct Footing {
    pub body: BodyId,
    pub point: Vec3,
    /// The ground's own normal, which is straight up on an edge.
    pub normal: Vec3,
}

impl Footing {
    /// The ground's height, if it went on to under a point. Ground that falls away counts as level.
    fn height_under(&self, point: Vec3) -> f32 {
        let rise = -self.normal.dot((point - self.point).with_y(0.0)) / self.normal.y;
        self.point.y + rise.max(0.0)
    }
}

/// The surroundings of a character, as its feet judge them.
#[derive(Clone, Copy)]
pub(super) struct Terrain<'a> {
    pub character: &'a Character,
    pub obstacles: &'a Obstacles,
    /// Where it stood last, unless it is in the air.
    pub footing: Option<Footing>,
    /// Whether it is trying to step up.
    pub is_climbing: bool,
}

impl Terrain<'_> {
    /// Whether a contact is gentle enough to be walked over like a slope.
    pub fn is_walkable(&self, contact: &Contact) -> bool {
        // The round foot would roll over an edge that is a little higher than a very low step height.
        let is_too_high = |footing: Footing| {
            contact.point.y > footing.height_under(contact.point) + self.character.step_height + STEP_TOLERANCE
        };
        contact.normal.y >= self.character.min_ground_normal()
            && !(contact.is_on_edge && self.footing.is_some_and(is_too_high))
    }

    /// What holds up a character at `feet`, and how far it has sunk into that.
    pub fn support(&self, feet: Vec3) -> Option<(Footing, f32)> {
        let touching = self.obstacles.contacts(self.character.capsule(), feet, SLOP);
        let mut below: SmallVec<[Contact; 32]> = touching.filter(|contact| contact.normal.y > 0.02).collect();
        below.sort_by(|a, b| (a.gap / a.normal.y).total_cmp(&(b.gap / b.normal.y)));
        if let Some(contact) = below.iter().find(|contact| self.is_walkable(contact)) {
            let normal = if contact.is_on_edge { Vec3::Y } else { contact.normal };
            let depth = (-contact.gap / contact.normal.y).max(0.0);
            return Some((Footing { body: contact.body, point: contact.point, normal }, depth));
        }
        let step = below.iter().find(|contact| self.is_step(contact))?;
        Some((Footing { body: step.body, point: step.point, normal: Vec3::Y }, 0.0))
    }

    fn is_step(&self, contact: &Contact) -> bool {
        let Some(outwards) = contact.normal.with_y(0.0).try_normalize() else { return false };
        let Some((top, is_level)) = self.top(contact.point, -outwards) else { return false };
        let lowest = top - self.character.step_height - STEP_TOLERANCE;
        // Out of a narrow gap, or a hole in a grate, there is no ground before the step.
        if self.is_climbing && is_level && self.footing.is_some_and(|footing| footing.point.y >= lowest) {
            return true;
        }
        PROBES.iter().any(|probe| {
            let place = contact.point + outwards * (probe * self.character.radius);
            self.surface(place, top + SLOP, lowest).is_some_and(|(_, is_level)| is_level)
        })
    }

    /// The height at which what was touched at `point` levels out, or falls away again as a rail does, and whether
    /// it levels out.
    fn top(&self, point: Vec3, inwards: Vec3) -> Option<(f32, bool)> {
        let highest = point.y + self.character.step_height + STEP_TOLERANCE;
        let mut top = point.y;
        for probe in PROBES {
            let place = point + inwards * (probe * self.character.radius);
            let Some((height, is_level)) = self.surface(place, point.y + self.character.height, top - SLOP) else {
                return Some((top, false));
            };
            if height > highest {
                return None;
            }
            // A slope above a step is no part of its height.
            if is_level {
                return Some((if probe == PROBES[0] { top } else { top.max(height) }, true));
            }
            top = top.max(height);
        }
        None
    }

    /// The height of the first surface at a place from `high` down to `low`, and whether it can be stood on.
    fn surface(&self, place: Vec3, high: f32, low: f32) -> Option<(f32, bool)> {
        let hit = self.obstacles.cast_ray(place.with_y(high), Vec3::NEG_Y, high - low, |_| true)?;
        Some((high - hit.distance, hit.normal.y >= self.character.min_ground_normal()))
    }
}
