//! How a material's map lies on a surface.

use glam::{Affine2, Vec2};

use super::{Map, MapKind, Mipmaps, Sampler, Wrap};
use crate::Reflect;

#[derive(Clone, Copy, Debug, PartialEq, Reflect)]
pub struct MapPlacing {
    /// Only the first item for a map counts.
    pub map: MapKind,
    #[reflect(step = 0.02)]
    pub tiling: Vec2,
    #[reflect(step = 0.005)]
    pub offset: Vec2,
    /// Counter-clockwise, about the UV origin.
    #[reflect(unit = "°", step = 0.5)]
    pub rotation: f32,
    #[reflect(label = "UV set")]
    pub uv_set: UvSet,
    pub filter: Filter,
    #[reflect(label = "Wrap U")]
    pub wrap_u: Wrap,
    #[reflect(label = "Wrap V")]
    pub wrap_v: Wrap,
}

crate::reflect::defaults! {
    MapPlacing { tiling: Vec2::ONE; map, offset, rotation, uv_set, filter, wrap_u, wrap_v }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Reflect)]
pub enum UvSet {
    #[default]
    First,
    Second,
    Third,
    Fourth,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Reflect)]
pub enum Filter {
    #[default]
    Smooth,
    /// Sharp pixels close up, smooth from afar.
    Pixelated,
    /// Sharp pixels at any distance, with no mipmaps.
    Nearest,
}

impl MapPlacing {
    /// As `map` lies, in numbers that are cleared of rounding noise.
    pub fn of(kind: MapKind, map: &Map) -> Self {
        let (scale, angle, offset) = map.transform.to_scale_angle_translation();
        let rounded = |vector: Vec2| (vector * 1e5).round() / 1e5 + 0.0;
        let filter = match map.sampler.nearest_when_magnified {
            true if map.sampler.mipmaps == Mipmaps::Unused => Filter::Nearest,
            true => Filter::Pixelated,
            false => Filter::Smooth,
        };
        let sets = [UvSet::First, UvSet::Second, UvSet::Third, UvSet::Fourth];
        Self {
            map: kind,
            tiling: rounded(scale),
            offset: rounded(offset),
            rotation: (-angle.to_degrees() * 1e3).round() / 1e3 + 0.0,
            uv_set: sets.get(map.uv_set).copied().unwrap_or_default(),
            filter,
            wrap_u: map.sampler.wrap[0],
            wrap_v: map.sampler.wrap[1],
        }
    }

    pub fn transform(&self) -> Affine2 {
        Affine2::from_scale_angle_translation(self.tiling, -self.rotation.to_radians(), self.offset)
    }

    pub fn sampler(&self) -> Sampler {
        Sampler {
            wrap: [self.wrap_u, self.wrap_v],
            nearest_when_magnified: self.filter != Filter::Smooth,
            nearest_when_minified: self.filter == Filter::Nearest,
            mipmaps: if self.filter == Filter::Nearest { Mipmaps::Unused } else { Mipmaps::Blended },
        }
    }
}
