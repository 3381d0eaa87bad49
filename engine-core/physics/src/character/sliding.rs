//! Sweep and slide: moving a capsule as far as it can go, along whatever it meets.

use glam::Vec3;
use smallvec::SmallVec;

use super::footing::{Footing, Terrain};
use crate::body::BodyId;
use crate::sweep::{Contact, EPSILON, SLOP};

/// The surfaces that one move may meet.
const MAX_SLIDES: usize = 6;

/// Only a step that meets very many allocates.
pub(super) type Walls = SmallVec<[Contact; 16]>;

/// The end of a level move.
pub(super) struct Slid {
    pub feet: Vec3,
    /// What was in the way, each with a level normal.
    pub walls: Walls,
}

/// The end of a move downwards.
pub(super) struct Descent {
    pub feet: Vec3,
    pub footing: Option<Footing>,
    /// Whether the footing is only that steep surfaces hold it up between them.
    pub is_wedged: bool,
}

/// What is left of a motion that may not go into any of some planes.
pub(super) fn clip(motion: Vec3, normals: &[Vec3]) -> Vec3 {
    let is_free = |clipped: &Vec3| normals.iter().all(|normal| normal.dot(*clipped) >= -5e-5 * clipped.length());
    let along_planes = normals.iter().filter(|normal| normal.dot(motion) < 0.0);
    let along_planes = along_planes.map(|&normal| motion.reject_from_normalized(normal).reject_from_normalized(normal));
    let pairs = normals.iter().enumerate().flat_map(|(index, a)| normals[..index].iter().map(move |b| a.cross(*b)));
    let along_creases = pairs.filter(|crease| crease.length() > 1e-3).map(|crease| motion.project_onto(crease));
    std::iter::once(motion).chain(along_planes).chain(along_creases).find(is_free).unwrap_or(Vec3::ZERO)
}

/// The planes that a moving capsule is up against.
#[derive(Default)]
struct Planes(SmallVec<[Vec3; 2 * MAX_SLIDES]>);

impl Planes {
    fn add(&mut self, normal: Vec3, travelled: Vec3) {
        // Those that it met before may be behind it by now.
        if travelled.length() > SLOP {
            self.0.clear();
        }
        self.0.push(normal);
    }
}

impl Terrain<'_> {
    fn sweep(&self, feet: Vec3, motion: Vec3) -> Option<(f32, Contact)> {
        self.obstacles.sweep(self.character.capsule(), feet, motion, |_| true)
    }

    /// Goes straight up, as far as there is room.
    pub fn lift(&self, feet: Vec3, height: f32) -> Vec3 {
        let share = self.sweep(feet, Vec3::Y * height).map_or(1.0, |(share, _)| share);
        feet + Vec3::Y * (height * share)
    }

    /// Moves in any direction, along the bodies that `blocks` names.
    pub fn slide(&self, mut feet: Vec3, mut wanted: Vec3, blocks: impl Fn(BodyId) -> bool) -> Vec3 {
        let mut planes = Planes::default();
        for _ in 0..MAX_SLIDES {
            let motion = clip(wanted, &planes.0);
            let Some((share, contact)) = self.obstacles.sweep(self.character.capsule(), feet, motion, &blocks) else {
                return feet + motion;
            };
            feet += motion * share;
            wanted *= 1.0 - share;
            planes.add(contact.normal, motion * share);
        }
        feet
    }

    /// Moves level, and up gentle slopes with no loss of pace. All else acts as an upright wall, so it gives no height.
    pub fn slide_level(&self, mut feet: Vec3, mut wanted: Vec3) -> Slid {
        let mut walls = Walls::new();
        let mut planes = Planes::default();
        // The rise of the slope underfoot, for each metre along X and Z.
        let mut gradient = Vec3::ZERO;
        for _ in 0..2 * MAX_SLIDES {
            let level = clip(wanted, &planes.0);
            if level.length() < EPSILON {
                break;
            }
            let motion = level.with_y(gradient.dot(level));
            let Some((share, contact)) = self.sweep(feet, motion) else {
                feet += motion;
                break;
            };
            feet += motion * share;
            wanted *= 1.0 - share;
            if self.is_walkable(&contact) {
                gradient = -contact.normal.with_y(0.0) / contact.normal.y;
                continue;
            }
            // The wall runs along the line where the surface meets the slope. That also stops it under a ceiling.
            let normal = (contact.normal.with_y(0.0) + gradient * contact.normal.y).normalize_or(-level.normalize());
            planes.add(normal, motion * share);
            walls.push(Contact { normal, ..contact });
        }
        Slid { feet, walls }
    }

    /// Whether the only way down between some planes is gentle enough to stand on.
    fn is_gully(&self, planes: &Planes) -> bool {
        let steepest = 1.0 - self.character.min_ground_normal().powi(2);
        planes.0.len() > 1 && -clip(Vec3::NEG_Y, &planes.0).y < steepest
    }

    /// Moves down until something gives a footing, and slides off all that does not.
    pub fn descend(&self, mut feet: Vec3, mut drop: f32) -> Descent {
        let start = feet;
        let mut last_below = None;
        let mut planes = Planes::default();
        for _ in 0..MAX_SLIDES {
            let motion = clip(Vec3::NEG_Y * drop, &planes.0);
            let Some((share, contact)) = self.sweep(feet, motion) else {
                return Descent { feet: feet + motion, footing: None, is_wedged: false };
            };
            // Standing still must not creep by rounding.
            if drop * share > 10.0 * EPSILON {
                feet += motion * share;
            }
            if let Some((footing, depth)) = self.support(feet) {
                let feet = if depth > 10.0 * EPSILON { self.lift(feet, depth) } else { feet };
                return Descent { feet, footing: Some(footing), is_wedged: false };
            }
            drop *= 1.0 - share;
            planes.add(contact.normal, motion * share);
            if contact.normal.y > 0.0 {
                last_below = Some(Footing { body: contact.body, point: contact.point, normal: Vec3::Y });
            }
            if self.is_gully(&planes) {
                break;
            }
        }
        // Wedged between steep surfaces, it must be able to stand, and to jump out.
        let is_wedged = self.is_gully(&planes) || start.y - feet.y < EPSILON;
        Descent { feet, footing: last_below.filter(|_| is_wedged), is_wedged }
    }
}
