//! How a material's map lies on a surface.

use glam::{Affine2, Mat2, Vec2};

use super::{Map, MapKind, Mipmaps, Sampler, Wrap};
use crate::Reflect;

/// How one of a material's maps lies on the surface.
#[derive(Clone, Copy, Debug, PartialEq, Reflect)]
pub struct MapPlacing {
    /// The map that this places. Only the first item for a map counts.
    pub map: MapKind,
    /// How many times the texture repeats.
    #[reflect(step = 0.02)]
    pub tiling: Vec2,
    /// Slides the texture. 1 is a whole repeat.
    #[reflect(step = 0.005)]
    pub offset: Vec2,
    /// Counter-clockwise, about the UV origin.
    #[reflect(unit = "°", step = 0.5)]
    pub rotation: f32,
    /// Which of the model's sets of texture coordinates it follows.
    #[reflect(label = "UV set")]
    pub uv_set: UvSet,
    /// Whether the texture looks smooth, or shows its pixels.
    pub filter: Filter,
    /// What lies beyond the texture's left and right edges.
    #[reflect(label = "Wrap U")]
    pub wrap_u: Wrap,
    /// What lies beyond the texture's top and bottom edges.
    #[reflect(label = "Wrap V")]
    pub wrap_v: Wrap,
}

crate::reflect::defaults! {
    MapPlacing { tiling: Vec2::ONE; map, offset, rotation, uv_set, filter, wrap_u, wrap_v }
}

/// One of a model's sets of texture coordinates.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Reflect)]
pub enum UvSet {
    /// The set that most textures use.
    #[default]
    First,
    /// Often laid out for baked light or occlusion.
    Second,
    /// For a model with three sets or more.
    Third,
    /// For a model with four sets.
    Fourth,
}

/// How a texture's pixels are blended.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Reflect)]
pub enum Filter {
    /// Blends the pixels at any distance.
    #[default]
    Smooth,
    /// Sharp pixels close up, smooth from afar.
    Pixelated,
    /// Sharp pixels at any distance, with no mipmaps.
    Nearest,
    /// Any other mix, as a model's file may ask for.
    Custom {
        /// Shows the pixels close up.
        #[reflect(label = "Sharp near")]
        nearest_when_magnified: bool,
        /// Takes one pixel from afar, instead of a blend of four.
        #[reflect(label = "Sharp far")]
        nearest_when_minified: bool,
        /// How smaller copies of the texture are used from afar.
        mipmaps: Mipmaps,
    },
}

impl Filter {
    fn of(sampler: Sampler) -> Self {
        let Sampler { nearest_when_magnified, nearest_when_minified, mipmaps, wrap } = sampler;
        let named = [Self::Smooth, Self::Pixelated, Self::Nearest].into_iter().find(|it| it.sampler(wrap) == sampler);
        named.unwrap_or(Self::Custom { nearest_when_magnified, nearest_when_minified, mipmaps })
    }

    fn sampler(self, wrap: [Wrap; 2]) -> Sampler {
        let smooth = Sampler { wrap, ..Sampler::default() };
        let pixelated = Sampler { nearest_when_magnified: true, ..smooth };
        match self {
            Self::Smooth => smooth,
            Self::Pixelated => pixelated,
            Self::Nearest => Sampler { nearest_when_minified: true, mipmaps: Mipmaps::Unused, ..pixelated },
            Self::Custom { nearest_when_magnified, nearest_when_minified, mipmaps } => {
                Sampler { wrap, nearest_when_magnified, nearest_when_minified, mipmaps }
            }
        }
    }
}

fn matrix_of(tiling: Vec2, rotation: f32) -> Mat2 {
    Mat2::from_scale_angle(tiling, -rotation.to_radians())
}

/// The tiling and the rotation that give `matrix` most nearly. Of several, round numbers are preferred.
fn tiling_and_rotation(matrix: Mat2) -> (Vec2, f32) {
    if matrix.x_axis.y == 0.0 && matrix.y_axis.x == 0.0 {
        return (Vec2::new(matrix.x_axis.x, matrix.y_axis.y), 0.0);
    }
    let (scale, angle, _) = Affine2::from_mat2(matrix).to_scale_angle_translation();
    let degrees = -angle.to_degrees();
    let tilings = [(scale * 1e5).round() / 1e5, scale];
    let rotations = [(degrees * 1e3).round() / 1e3, degrees, degrees.next_up(), degrees.next_down()];
    let error = |(tiling, rotation): &(Vec2, f32)| {
        let difference = matrix_of(*tiling, *rotation) - matrix;
        difference.x_axis.length_squared() + difference.y_axis.length_squared()
    };
    let pairs = tilings.into_iter().flat_map(|tiling| rotations.map(|rotation| (tiling, rotation)));
    pairs.min_by(|a, b| error(a).total_cmp(&error(b))).unwrap_or((scale, degrees))
}

impl MapPlacing {
    /// The placing that describes `map`.
    #[doc(hidden)]
    pub fn of(kind: MapKind, map: &Map) -> Self {
        let (tiling, rotation) = tiling_and_rotation(map.transform.matrix2);
        let sets = [UvSet::First, UvSet::Second, UvSet::Third, UvSet::Fourth];
        Self {
            map: kind,
            tiling,
            // Adding zero turns −0 into 0.
            offset: map.transform.translation + 0.0,
            rotation: rotation + 0.0,
            uv_set: sets.get(map.uv_set).copied().unwrap_or_default(),
            filter: Filter::of(map.sampler),
            wrap_u: map.sampler.wrap[0],
            wrap_v: map.sampler.wrap[1],
        }
    }

    /// From the geometry's UVs to the image's.
    pub(super) fn transform(&self) -> Affine2 {
        Affine2::from_mat2_translation(matrix_of(self.tiling, self.rotation), self.offset)
    }

    /// Its wrapping and filtering, as a renderer takes them.
    pub fn sampler(&self) -> Sampler {
        self.filter.sampler([self.wrap_u, self.wrap_v])
    }
}
