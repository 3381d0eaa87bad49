//! Quake 3's curved surfaces.

use glam::{DVec2, DVec3};
use solids::Error;
use solids::patch::{ControlPoint, Mesh, tessellate};

use crate::Reflect;
use crate::assets::AssetRef;
use crate::document::Component;
use crate::reflect::Name;

/// A curved surface through a grid of control points, as in Quake 3. Cuts do not carve it, and it hides nothing.
#[derive(Clone, Debug, Default, PartialEq, Reflect)]
#[reflect(icon = "bezier-curve")]
pub struct Patch {
    /// A material or a texture.
    #[reflect(asset = Material, or_texture)]
    pub material: AssetRef,
    /// It is solid, but not drawn.
    pub undrawn: bool,
    /// What the map that it came from calls its texture.
    pub texture: Name,
    /// Quake 3's content flags.
    #[reflect(hidden)]
    pub contents: i64,
    /// Its surface flags.
    #[reflect(hidden)]
    pub flags: i64,
    /// Its surface value.
    #[reflect(hidden)]
    pub value: i64,
    /// How many points a row has. This and the number of rows are odd, from 3 to 129.
    pub columns: u32,
    /// Row after row. The front is where (along a row) × (from row to row) points.
    pub points: Vec<PatchPoint>,
}

/// A control point of a patch.
#[derive(Clone, Copy, Debug, Default, PartialEq, Reflect)]
#[reflect(one_line)]
pub struct PatchPoint {
    /// In the entity's space.
    pub position: DVec3,
    /// In repeats of the texture.
    pub uv: DVec2,
}

crate::document::components!(Patch);

impl Patch {
    /// How far its triangles may stray from the curve, in metres.
    const FLATNESS: f64 = 0.01;

    /// Its triangles, in the entity's space.
    pub fn mesh(&self) -> Result<Mesh, Error> {
        let control = |point: &PatchPoint| ControlPoint { position: point.position, uv: point.uv };
        let points: Vec<_> = self.points.iter().map(control).collect();
        tessellate(&points, self.columns as usize, Self::FLATNESS)
    }
}
