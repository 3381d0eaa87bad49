//! Getting a character out of what it is stuck in, when no push shows the way.

use std::collections::BTreeSet;
use std::f32::consts::TAU;

use glam::{DVec3, Vec3};

use super::footing::Terrain;
use super::settings::Character;
use crate::bodies::Bodies;
use crate::body::BodyId;
use crate::bounds::Bounds;
use crate::sweep::{Filter, Obstacles, SLOP, is_blocked};

/// How far a way out is looked for, in the character's heights: first without passing through anything else.
const NEAR: f32 = 2.5;
const FAR: f32 = 30.0;
const MAX_PUSHES: usize = 8;

impl Terrain<'_> {
    /// Pushes the character out of what it overlaps by more than `allowance` gives for that body, but never into one
    /// that `blocks` names. So a door cannot push it through a wall.
    pub fn push_out(&self, mut feet: Vec3, allowance: impl Fn(BodyId) -> f32, blocks: impl Fn(BodyId) -> bool) -> Vec3 {
        for _ in 0..MAX_PUSHES {
            let contacts = self.obstacles.contacts(self.character.capsule(), feet, 0.0);
            let overlaps = contacts.filter(|contact| !contact.is_pierced && -contact.gap > allowance(contact.body));
            let Some(deepest) = overlaps.min_by(|a, b| a.gap.total_cmp(&b.gap)) else { break };
            // Straight up out of the ground, so as not to slip down it.
            let is_ground = deepest.normal.y >= self.character.min_ground_normal();
            let way_out = if is_ground { Vec3::Y / deepest.normal.y } else { deepest.normal };
            let pushed = self.slide(feet, way_out * -deepest.gap, &blocks);
            if pushed == feet {
                break;
            }
            feet = pushed;
        }
        feet
    }
}

/// The bodies that a character at `feet` would be inside or pressed into.
pub(crate) fn overlapped(character: Character, bodies: &Bodies, feet: Vec3) -> BTreeSet<BodyId> {
    let character = &character.checked();
    let filter = Filter { layers: character.layers, ignore: None };
    Escape { character, bodies, filter }.stuck_in(feet.as_dvec3(), 5.0 * SLOP)
}

pub(super) struct Escape<'a> {
    pub character: &'a Character,
    pub bodies: &'a Bodies,
    pub filter: Filter,
}

impl Escape<'_> {
    /// The bodies that a character at `feet` is inside, or overlaps by more than `depth`.
    pub fn stuck_in(&self, feet: DVec3, depth: f32) -> BTreeSet<BodyId> {
        let capsule = self.character.capsule();
        let obstacles = self.obstacles(feet, capsule.bounds(Vec3::ZERO));
        let overlapped = obstacles.contacts(capsule, Vec3::ZERO, -depth).map(|contact| contact.body);
        let around = self.bodies.enclosing(capsule.centre(feet.as_vec3()));
        overlapped.chain(around.filter(|(id, body)| self.filter.takes(*id, body)).map(|(id, _)| id)).collect()
    }

    /// The nearest free place. Up is preferred, and down never taken: the floor may have nothing under it.
    pub fn find(&self, feet: DVec3) -> Option<DVec3> {
        let stuck_in = self.stuck_in(feet, self.character.radius / 4.0);
        let centre = self.character.capsule().centre(feet.as_vec3());
        let is_other = |body| !stuck_in.contains(&body);
        let open = self.offsets(NEAR).filter(|&offset| !is_blocked(self.bodies, self.filter, centre, offset, is_other));
        open.chain(self.offsets(FAR)).find_map(|offset| self.free_place(feet + offset.as_dvec3(), offset.y))
    }

    fn offsets(&self, heights: f32) -> impl Iterator<Item = Vec3> {
        let Character { radius, height, .. } = *self.character;
        let distances = std::iter::successors(Some(radius / 2.0), |distance| Some(distance * 1.25));
        distances.take_while(move |distance| *distance < heights * height).flat_map(|distance| {
            let level =
                (0..8_u8).map(|turn| TAU * f32::from(turn) / 8.0).map(|yaw| Vec3::new(yaw.cos(), 0.0, yaw.sin()));
            let rising = level.clone().map(|direction| direction.with_y(0.5));
            std::iter::once(Vec3::Y * 1.5).chain(level).chain(rising).map(move |direction| direction * distance)
        })
    }

    fn obstacles(&self, origin: DVec3, region: Bounds) -> Obstacles {
        let region = region.shifted(origin.as_vec3()).grown(SLOP);
        Obstacles::gather(self.bodies, self.filter, origin, |bounds| bounds.touches(region))
    }

    /// A free place at or beside `feet`, lowered onto the ground if that is within `drop`.
    fn free_place(&self, feet: DVec3, drop: f32) -> Option<DVec3> {
        let capsule = self.character.capsule();
        let region = capsule.bounds(Vec3::ZERO).grown(2.0 * capsule.radius).swept(Vec3::NEG_Y * drop);
        let obstacles = self.obstacles(feet, region);
        if obstacles.contacts(capsule, Vec3::ZERO, 0.0).any(|contact| contact.is_pierced) {
            return None;
        }
        let terrain = Terrain { character: self.character, obstacles: &obstacles, footing: None, is_climbing: false };
        let pushed = terrain.push_out(Vec3::ZERO, |_| SLOP, |_| true);
        if !self.stuck_in(feet + pushed.as_dvec3(), 2.0 * SLOP).is_empty() {
            return None;
        }
        let descent = terrain.descend(pushed, drop);
        let place = if descent.footing.is_some() { descent.feet } else { pushed };
        Some(feet + place.as_dvec3())
    }
}
