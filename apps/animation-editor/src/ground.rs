//! The preview's ground. It has no end.

use engine_core::animation::{GroundHit, GroundRay, RootMotion};
use glam::{Affine3A, Vec3};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum GroundShape {
    #[default]
    Flat,
    Slope,
    Stairs,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ground {
    pub shape: GroundShape,
    /// The slope's angle. Below zero it falls.
    pub degrees: f32,
    /// The height of each stair, in metres. Below zero they lead down.
    pub rise: f32,
    /// The depth of each stair, in metres.
    pub tread: f32,
    /// The ground passes through the origin of these upright axes, and rises along their Z.
    pub world_from_ground: Affine3A,
}

impl Default for Ground {
    fn default() -> Self {
        Self { shape: GroundShape::Flat, degrees: 20.0, rise: 0.16, tread: 0.36, world_from_ground: Affine3A::IDENTITY }
    }
}

impl Ground {
    /// How much it rises in a metre, on average.
    pub fn gradient(&self) -> f32 {
        match self.shape {
            GroundShape::Flat => 0.0,
            GroundShape::Slope => self.degrees.to_radians().tan(),
            GroundShape::Stairs => self.rise / self.tread,
        }
    }

    /// Whether it is the plane that the viewport's grid shows.
    pub fn is_grid(&self) -> bool {
        self.shape == GroundShape::Flat && self.world_from_ground.translation.y == 0.0
    }

    /// The level direction in which it rises.
    pub fn uphill(&self) -> Vec3 {
        self.world_from_ground.matrix3.z_axis.into()
    }

    /// How far uphill of its origin a point is.
    fn distance_to(&self, point: Vec3) -> f32 {
        (point - Vec3::from(self.world_from_ground.translation)).dot(self.uphill())
    }

    /// The point of the surface that is above or below `point`.
    pub fn surface_at(&self, point: Vec3) -> Vec3 {
        if self.shape != GroundShape::Stairs {
            return self.ramp_at(point);
        }
        let step = (self.distance_to(point) / self.tread).round();
        point.with_y(self.world_from_ground.translation.y + step * self.rise)
    }

    /// As [`Self::surface_at`], but on stairs it is on a ramp through the middle of each tread.
    pub fn ramp_at(&self, point: Vec3) -> Vec3 {
        point.with_y(self.world_from_ground.translation.y + self.distance_to(point) * self.gradient())
    }

    pub fn ramp_normal(&self) -> Vec3 {
        (Vec3::Y - self.uphill() * self.gradient()).normalize()
    }

    /// Where a character stands after `travel`. It glides up stairs, as a game's controller does.
    pub fn place_after(&self, travel: RootMotion) -> Affine3A {
        RootMotion { translation: self.ramp_at(travel.translation), ..travel }.to_affine()
    }

    /// The character is always upright here, so its rays go straight down.
    pub fn hit(&self, ray: GroundRay) -> Option<GroundHit> {
        let point = self.surface_at(ray.origin);
        let normal = if self.shape == GroundShape::Stairs { Vec3::Y } else { self.ramp_normal() };
        (0.0..=ray.length).contains(&(ray.origin.y - point.y)).then_some(GroundHit { point, normal })
    }
}
