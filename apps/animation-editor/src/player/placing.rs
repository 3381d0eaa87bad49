//! Where the character is in the preview's world, and the targets in that.

use engine_core::animation::RootMotion;
use engine_core::document::RecordId;
use engine_core::model::rig::Rig;
use glam::{Affine3A, Vec3};

use super::tick::Tick;
use super::{Player, number_of};
use crate::ground::{Ground, GroundShape};

impl Player {
    fn shown_tick(&self) -> Option<&Tick> {
        self.past.get(self.cursor()?)
    }

    /// Where the character's pose was worked out for.
    pub fn place(&self) -> Affine3A {
        self.shown_tick().map_or(Affine3A::IDENTITY, |tick| tick.place)
    }

    /// How far the character has come, and so where its next tick begins.
    pub fn travel(&self) -> RootMotion {
        self.shown_tick().map(|tick| tick.travel).unwrap_or_default()
    }

    pub fn ground(&self) -> Ground {
        match self.shown_tick() {
            Some(tick) if self.is_rewound() => tick.ground,
            _ => self.ground,
        }
    }

    /// Lays the ground through the character's feet. A new slope rises the way that the character faces.
    pub fn set_ground(&mut self, mut ground: Ground) {
        let old = self.ground();
        let travel = self.travel();
        let mut uphill = old.uphill();
        if old.shape == GroundShape::Flat {
            uphill = travel.to_affine().transform_vector3(Rig::of(&self.live.graph().model).forward());
        }
        let axes = RootMotion { translation: old.ramp_at(travel.translation), turn: uphill.x.atan2(uphill.z) };
        ground.world_from_ground = axes.to_affine();
        self.steer(|player| player.ground = ground);
    }

    /// Begins the next tick there, and not where root motion has led.
    pub fn put_at(&mut self, travel: RootMotion) {
        self.steer(|player| player.put_at = Some(travel));
    }

    /// Zero unless the parameter is a vector.
    pub fn vector(&self, parameter: RecordId) -> Vec3 {
        let animator = self.shown();
        number_of(animator, parameter).and_then(|number| animator.vector(number)).unwrap_or_default()
    }

    /// Tells the live animator where it stands and what is under its feet. Returns the travel that has led there.
    pub(super) fn stand_on_ground(&mut self) -> RootMotion {
        let travel = self.put_at.take().unwrap_or(self.travel());
        let ground = self.ground;
        self.live.set_place(ground.place_after(travel));
        self.live.find_ground(|ray| ground.hit(ray));
        travel
    }
}
