//! Finding a floor to stand on, from a point of view.

use std::f32::consts::TAU;

use engine_core::Bounds;
use engine_core::level::Character;
use engine_core::runtime::{Entity, Game, WalkerSettings};
use glam::{Quat, Vec3};

use super::viewpoint::{Viewpoint, drawn_boxes};

/// In metres.
pub const REACH: f32 = 1e4;
/// How far past a surface a ray goes on.
const SKIN: f32 = 0.005;
/// The most surfaces that one ray is followed through.
const MAX_SURFACES: usize = 32;
/// How many of the level's pieces are tried, when the view finds no floor.
const MAX_PIECES: usize = 64;
/// Where a point has no room, rings of these sizes around it are tried, in the walker's radii.
const RINGS: [f32; 3] = [1.5, 3.0, 6.0];
/// In the walker's heights. From nearer than this, a roof is taken to be where the designer wants to stand.
const CLOSE_UP: f32 = 2.0;

#[derive(Clone, Copy)]
struct Hit {
    point: Vec3,
    /// On the ray's side.
    normal: Vec3,
}

pub struct Landing<'a> {
    game: &'a Game,
    walker: WalkerSettings,
    /// The one who is to land.
    player: Option<Entity>,
}

impl<'a> Landing<'a> {
    pub fn new(game: &'a Game, player: Option<Entity>) -> Self {
        Self { game, walker: game.settings().walker, player }
    }

    /// The ground beneath a camera, or else the floor that it looks at, or else the floor nearest to its line of sight.
    pub fn find(&self, view: Viewpoint) -> Option<Vec3> {
        let camera = view.0.position;
        let feet = self.beneath(camera).or_else(|| self.in_sight(view)).or_else(|| self.near_sight(view))?;
        let is_meant = feet.distance(camera) < CLOSE_UP * self.walker.height;
        if is_meant { Some(feet) } else { self.under_roof(feet).or(Some(feet)) }
    }

    /// The floor of the room below, if these feet are on its roof.
    fn under_roof(&self, feet: Vec3) -> Option<Vec3> {
        if self.is_walled_in(feet) {
            return None;
        }
        let mut floors = self.hits(feet, Vec3::NEG_Y).filter_map(|hit| self.at_or_beside(hit));
        floors.find(|floor| floor.y < feet.y - self.walker.height).filter(|floor| self.is_walled_in(*floor))
    }

    /// Doors and windows may leave a few directions open.
    fn is_walled_in(&self, feet: Vec3) -> bool {
        let head = feet + Vec3::Y * (self.walker.height - self.walker.radius);
        ring(Vec3::ZERO, 1.0, 8).filter(|way| self.hits(head, *way).next().is_some()).count() >= 6
    }

    fn beneath(&self, point: Vec3) -> Option<Vec3> {
        self.hits(point, Vec3::NEG_Y).find_map(|hit| self.at_or_beside(hit))
    }

    /// A wall with no floor before it, such as the outside of a room, is looked through.
    fn in_sight(&self, view: Viewpoint) -> Option<Vec3> {
        self.hits(view.0.position, view.direction()).find_map(|hit| {
            let before_wall = || self.beneath(hit.point + hit.normal * self.walker.radius * RINGS[0]);
            if self.is_floor(hit) { self.at_or_beside(hit) } else { before_wall() }
        })
    }

    fn near_sight(&self, view: Viewpoint) -> Option<Vec3> {
        let origin = view.0.position;
        let direction = view.direction();
        let off_sight = |bounds: &Bounds| {
            let nearest = origin + direction * (bounds.center() - origin).dot(direction).max(0.0);
            nearest.distance(nearest.clamp(bounds.min, bounds.max))
        };
        let is_wide = |bounds: &Bounds| bounds.size().x.min(bounds.size().z) >= 2.0 * self.walker.radius;
        let mut pieces: Vec<_> = drawn_boxes(self.game).filter(is_wide).map(|it| (off_sight(&it), it)).collect();
        pieces.sort_by(|a, b| a.0.total_cmp(&b.0));
        let above = |bounds: &Bounds| bounds.center().with_y(bounds.max.y + 2.0 * SKIN);
        pieces.iter().take(MAX_PIECES).find_map(|(_, bounds)| self.beneath(above(bounds)))
    }

    fn is_own(&self, entity: Entity) -> bool {
        self.player.is_some_and(|player| self.game.is_within(entity, player))
    }

    /// The solid surfaces along a ray, but for those of characters.
    fn hits(&self, mut origin: Vec3, direction: Vec3) -> impl Iterator<Item = Hit> {
        let next = move || {
            let hit = self.game.cast_sphere(origin, direction, 0.0, REACH, self.player)?;
            let point = origin + direction * hit.distance;
            let is_scenery = !self.is_own(hit.entity) && self.game.get::<Character>(hit.entity).is_none();
            // A ray that starts in a character meets it at once.
            origin = point + direction * if is_scenery { SKIN } else { self.walker.radius };
            Some(is_scenery.then_some(Hit { point, normal: hit.normal }))
        };
        std::iter::from_fn(next).take(MAX_SURFACES).flatten()
    }

    fn is_floor(&self, hit: Hit) -> bool {
        hit.normal.y >= self.walker.max_slope.to_radians().cos() - 1e-3
    }

    /// The first surface under a point that is within `margin` of its height.
    fn floor_near(&self, point: Vec3, margin: f32) -> Option<Hit> {
        let hit = self.hits(point + Vec3::Y * margin, Vec3::NEG_Y).next()?;
        (hit.point.y >= point.y - margin).then_some(hit)
    }

    fn at_or_beside(&self, hit: Hit) -> Option<Vec3> {
        let margin = self.walker.height / 2.0;
        let around = RINGS.into_iter().flat_map(|size| ring(hit.point, size * self.walker.radius, 8));
        let beside = around.filter_map(|point| self.floor_near(point, margin));
        std::iter::once(hit).chain(beside).find_map(|hit| self.stand_on(hit))
    }

    /// Where the feet go, if the surface is a floor with room on it and not the top of a thin wall.
    fn stand_on(&self, hit: Hit) -> Option<Vec3> {
        let WalkerSettings { radius, step_height, height, .. } = self.walker;
        let is_held_up = |point| self.floor_near(point, height / 2.0).is_some();
        if !self.is_floor(hit) || !ring(hit.point, radius, 4).all(is_held_up) {
            return None;
        }
        // On a slope, a capsule touches the ground beside its lowest point.
        let feet = hit.point + Vec3::Y * radius * (1.0 / hit.normal.y - 1.0);
        let has_room = |feet: &Vec3| self.game.overlap_walker(*feet).into_iter().all(|entity| self.is_own(entity));
        [feet, feet + Vec3::Y * step_height / 2.0].into_iter().find(has_room)
    }
}

fn ring(center: Vec3, radius: f32, count: u8) -> impl Iterator<Item = Vec3> {
    (0..count)
        .map(move |turn| center + Quat::from_rotation_y(TAU * f32::from(turn) / f32::from(count)) * Vec3::X * radius)
}
