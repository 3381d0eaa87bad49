//! Pictures that are projected onto what is near them.

use glam::Vec3;

use crate::assets::AssetRef;
use crate::document::Component;
use crate::{Bounds, Reflect};

/// Projects a material along −Z onto the surfaces in a box, as for a sign, a stain or a crack.
#[derive(Clone, Debug, PartialEq, Reflect)]
#[reflect(icon = "sticker")]
pub struct Decal {
    /// A material or a texture. Where its picture is clear, the surface shows through.
    #[reflect(asset = Material, or_texture)]
    pub material: AssetRef,
    /// The picture's width and height, and the depth of the box, in metres. The entity is at its centre.
    #[reflect(range = 0.01.., step = 0.02)]
    pub size: Vec3,
    /// Multiplies the material's colour.
    #[reflect(color)]
    pub tint: Vec3,
    /// How much it covers, from 0 to 1.
    #[reflect(range = 0.0..=1.0)]
    pub opacity: f32,
    /// Surfaces that are turned further away than this are left bare.
    #[reflect(range = 1.0..=90.0, step = 0.5, unit = "°")]
    pub angle_limit: f32,
    /// It fades out over this many degrees before the limit.
    #[reflect(range = 0.0..=90.0, step = 0.5, unit = "°")]
    pub angle_fade: f32,
    /// The share of the depth over which it fades out, towards the front and the back of the box.
    #[reflect(range = 0.0..=1.0)]
    pub depth_fade: f32,
    /// Where decals overlap, the one with the higher order lies on top.
    #[reflect(range = -16.0..=16.0, step = 0.1)]
    pub order: i32,
}

/// Keeps decals off this entity and all below it.
#[derive(Clone, Debug, Default, PartialEq, Reflect)]
#[reflect(icon = "prohibit")]
pub struct NoDecals {}

crate::reflect::defaults!(Decal {
    size: Vec3::new(1.0, 1.0, 0.5),
    tint: Vec3::ONE,
    opacity: 1.0,
    angle_limit: 80.0,
    angle_fade: 15.0,
    depth_fade: 0.25;
    material,
    order
});
crate::document::components!(Decal NoDecals);

impl Decal {
    /// The most triangles that one decal has.
    pub const MAX_TRIANGLES: usize = 100_000;
    /// How far `order` goes on either side of zero.
    pub const MAX_ORDER: i32 = 16;

    /// Its order, within [`Self::MAX_ORDER`] of zero.
    pub fn held_order(&self) -> i32 {
        self.order.clamp(-Self::MAX_ORDER, Self::MAX_ORDER)
    }

    /// Its box, in the entity's space.
    pub fn bounds(&self) -> Bounds {
        Bounds::around(Vec3::ZERO, self.size.abs() * 0.5)
    }
}
