//! One face of a brush, and how files hold it.

use glam::{DAffine3, DVec2, DVec3, DVec4};
use solids::Plane;

use super::tidy::{DIRECTION_NOISE, LENGTH_NOISE, tidy, tidy_direction};
use super::uv::UvMapping;
use crate::Reflect;
use crate::assets::AssetRef;
use crate::reflect::{Name, Schema, Value};

/// A plane that bounds a brush, and what is shown on it.
#[derive(Clone, Debug, PartialEq)]
pub struct BrushFace {
    /// Its normal points out of the brush. In a [`Solid`](solids::Solid), the solid's own plane is the one that counts.
    pub plane: Plane,
    /// A material or a texture. Without one it shows a placeholder named `texture`, or else a grid of metres.
    pub material: AssetRef,
    /// How the material lies on it.
    pub uv: UvMapping,
    /// It is solid, but not drawn.
    pub undrawn: bool,
    /// What the map that it came from calls its texture.
    pub texture: Name,
    /// Quake 2's and Quake 3's content flags.
    pub contents: i64,
    /// Their surface flags.
    pub flags: i64,
    /// Their surface value.
    pub value: i64,
}

impl Default for BrushFace {
    fn default() -> Self {
        Self::on(Plane { normal: DVec3::Y, distance: 0.0 })
    }
}

impl BrushFace {
    /// A face with no material, and an [aligned](UvMapping::aligned) mapping.
    pub fn on(plane: Plane) -> Self {
        Self {
            plane,
            material: AssetRef::default(),
            uv: UvMapping::aligned(plane.normal),
            undrawn: false,
            texture: Name::default(),
            contents: 0,
            flags: 0,
            value: 0,
        }
    }

    /// Moved with its texture. A matrix that flattens space changes nothing.
    #[must_use]
    pub fn transformed(&self, matrix: DAffine3) -> Self {
        let plane = self.plane.transformed(matrix).unwrap_or(self.plane);
        Self { plane, uv: self.uv.transformed(matrix), ..self.clone() }
    }

    /// Its plane with a normal of length one, which a typed one may lack.
    pub(super) fn unit_plane(&self) -> Option<Plane> {
        let is_unit = (self.plane.normal.length() - 1.0).abs() <= 4.0 * DIRECTION_NOISE;
        if is_unit { Some(self.plane) } else { Plane::new(self.plane.normal, self.plane.distance) }
    }

    /// On `plane`, and cleared of rounding noise. What one of `earlier` has but for rounding, it takes to the last digit.
    pub(super) fn settled(&self, plane: Plane, earlier: &[Self]) -> Self {
        let is_on_plane = |face: &&Self| {
            face.plane.normal.abs_diff_eq(plane.normal, DIRECTION_NOISE)
                && (face.plane.distance - plane.distance).abs() <= LENGTH_NOISE
        };
        let same = earlier.iter().find(is_on_plane);
        let plane = match same {
            Some(face) => face.plane,
            None => Plane { normal: tidy_direction(plane.normal), distance: tidy(plane.distance, LENGTH_NOISE) },
        };
        let uv = same.map(|face| face.uv).filter(|uv| uv.matches(&self.uv)).unwrap_or_else(|| self.uv.tidied());
        Self { plane, uv, ..self.clone() }
    }
}

/// A plane that bounds a brush, and what is shown on it.
#[derive(Default, Reflect)]
#[reflect(one_line, label = "Face")]
struct StoredFace {
    /// The normal, which points out of the brush, and the distance from the origin along it.
    plane: DVec4,
    /// A material or a texture.
    #[reflect(asset = Material, or_texture)]
    material: AssetRef,
    /// How much U grows in a metre along each axis. With U and V at zero, a texture stands upright and repeats every metre.
    u: DVec3,
    /// How much V grows in a metre along each axis.
    v: DVec3,
    /// The UV of the origin.
    offset: DVec2,
    /// U and V count texels, as in a Quake map, and not repeats.
    texels: bool,
    /// It is solid, but not drawn.
    undrawn: bool,
    /// What the map that it came from calls its texture.
    texture: Name,
    /// Quake 2's and Quake 3's content flags.
    contents: i64,
    /// Their surface flags.
    flags: i64,
    /// Their surface value.
    value: i64,
}

/// Files leave out the axes of an aligned mapping.
impl Reflect for BrushFace {
    fn schema() -> Schema {
        let mut schema = StoredFace::schema();
        schema.about.name = "BrushFace".into();
        schema.default = Self::default().to_value();
        schema
    }

    fn to_value(&self) -> Value {
        let aligned = UvMapping { offset: self.uv.offset, ..UvMapping::aligned(self.plane.normal) };
        let has_own_axes = !aligned.matches(&self.uv);
        let stored = StoredFace {
            plane: self.plane.normal.extend(self.plane.distance),
            material: self.material.clone(),
            u: if has_own_axes { self.uv.u } else { DVec3::ZERO },
            v: if has_own_axes { self.uv.v } else { DVec3::ZERO },
            offset: self.uv.offset,
            texels: self.uv.counts_texels,
            undrawn: self.undrawn,
            texture: self.texture.clone(),
            contents: self.contents,
            flags: self.flags,
            value: self.value,
        };
        stored.to_value()
    }

    fn from_value(value: &Value) -> Option<Self> {
        let StoredFace { plane, material, u, v, offset, texels, undrawn, texture, contents, flags, value } =
            StoredFace::from_value(value)?;
        let plane = Plane { normal: plane.truncate(), distance: plane.w };
        let mut uv = UvMapping { u, v, offset, counts_texels: texels };
        if u == DVec3::ZERO && v == DVec3::ZERO {
            uv = UvMapping { offset, counts_texels: texels, ..UvMapping::aligned(plane.normal) };
        }
        Some(Self { plane, material, uv, undrawn, texture, contents, flags, value })
    }
}
