//! A metallic-roughness surface with its images loaded, ready for any renderer.

use std::sync::Arc;

use glam::{Affine2, Vec3, Vec4};

use crate::Reflect;
use crate::image::{Image, ImageUse};

/// The colour under the grid of metres, unless another is chosen.
pub(crate) const GRID_COLOR: Vec3 = Vec3::new(0.42, 0.45, 0.5);

/// Custom properties, which glTF calls extras.
pub type Extras = serde_json::Map<String, serde_json::Value>;

/// A PBR material, ready to draw: metallic-roughness factors and decoded textures, as in glTF.
///
/// It comes from a model or from a [`Material`](super::Material). Colours are linear. Each map multiplies its factor.
#[derive(Clone, Debug)]
pub struct Surface {
    /// The material's name in its model, or that of its file.
    pub name: String,
    /// The albedo, and in alpha the opacity.
    pub base_color: Vec4,
    /// The albedo texture, in sRGB.
    pub base_color_map: Option<Map>,
    /// From 0 for a dielectric to 1 for bare metal.
    pub metallic: f32,
    /// Perceptual roughness, from 0 for a mirror to 1 for matt.
    pub roughness: f32,
    /// Multiplies `metallic` by one of its channels.
    pub metallic_map: Option<Map>,
    /// Multiplies `roughness` by one of its channels.
    pub roughness_map: Option<Map>,
    /// The roughness map holds one minus roughness.
    pub is_gloss: bool,
    /// Multiplies the base colour's alpha by one of its channels.
    pub opacity_map: Option<Map>,
    /// Normals in tangent space, with green pointing up.
    pub normal_map: Option<Map>,
    /// Scales the normal map's X and Y.
    pub normal_strength: f32,
    /// Ambient occlusion, in one of its channels.
    pub occlusion_map: Option<Map>,
    /// How much of the occlusion map applies, from 0 to 1.
    pub occlusion_strength: f32,
    /// The light that it gives off, which may exceed 1.
    pub emission: Vec3,
    /// Multiplies `emission`. It is in sRGB.
    pub emission_map: Option<Map>,
    /// What opacity does.
    pub alpha: Alpha,
    /// Back faces are drawn too.
    pub double_sided: bool,
    /// The base colour is shown as it is, whatever the light.
    pub unlit: bool,
    /// Set if the base colour map is a signed distance field, as for text: the field's range, in the map's pixels.
    /// The median of red, green and blue is the distance, and gives alpha.
    pub distance_range: Option<f32>,
    /// A grid is drawn on it, with a line at each whole metre of the world.
    pub has_grid: bool,
    /// It only marks, in the level editor, something that a game does not draw.
    #[doc(hidden)]
    pub is_editing_aid: bool,
    /// The custom properties that it has in its model.
    pub extras: Extras,
}

/// A light grey that is neither shiny nor metal.
impl Default for Surface {
    fn default() -> Self {
        Self {
            name: String::new(),
            base_color: Vec4::new(0.6, 0.6, 0.6, 1.0),
            base_color_map: None,
            metallic: 0.0,
            roughness: 0.7,
            metallic_map: None,
            roughness_map: None,
            is_gloss: false,
            opacity_map: None,
            normal_map: None,
            normal_strength: 1.0,
            occlusion_map: None,
            occlusion_strength: 1.0,
            emission: Vec3::ZERO,
            emission_map: None,
            alpha: Alpha::Opaque,
            double_sided: false,
            unlit: false,
            distance_range: None,
            has_grid: false,
            is_editing_aid: false,
            extras: Extras::new(),
        }
    }
}

impl Surface {
    /// Its map of one kind, if it has that.
    pub fn map(&self, kind: MapKind) -> Option<&Map> {
        match kind {
            MapKind::Color => self.base_color_map.as_ref(),
            MapKind::Normal => self.normal_map.as_ref(),
            MapKind::Roughness => self.roughness_map.as_ref(),
            MapKind::Metallic => self.metallic_map.as_ref(),
            MapKind::Emission => self.emission_map.as_ref(),
            MapKind::Opacity => self.opacity_map.as_ref(),
            MapKind::Occlusion => self.occlusion_map.as_ref(),
        }
    }

    /// All the maps that it has.
    pub fn maps(&self) -> impl Iterator<Item = (MapKind, &Map)> {
        use MapKind::{Color, Emission, Metallic, Normal, Occlusion, Opacity, Roughness};
        let kinds = [Color, Normal, Roughness, Metallic, Emission, Opacity, Occlusion];
        kinds.into_iter().filter_map(|kind| Some((kind, self.map(kind)?)))
    }
}

/// What a texture does in a material.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Reflect)]
pub enum MapKind {
    /// Gives the base colour.
    #[reflect(label = "Colour")]
    Color,
    /// Adds bumps.
    #[default]
    Normal,
    /// Says where it is matt and where it is shiny.
    Roughness,
    /// Says where it is metal.
    Metallic,
    /// Says where it glows.
    Emission,
    /// Says where it is see-through.
    Opacity,
    /// Darkens creases.
    Occlusion,
}

impl MapKind {
    /// What the image of such a map is for, on a surface with this `alpha`.
    pub fn image_use(self, alpha: Alpha, sampler: Sampler) -> ImageUse {
        let usage = match self {
            Self::Color if alpha != Alpha::Opaque => ImageUse::PICTURE,
            Self::Color | Self::Emission => ImageUse::COLOR,
            _ => ImageUse::DATA,
        };
        ImageUse { is_nearest: sampler.nearest_when_minified, ..usage }
    }
}

/// How a surface's opacity is drawn.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Alpha {
    /// Opacity is ignored.
    Opaque,
    /// Alpha testing: there are holes where alpha is below this cut-off.
    CutOut(f32),
    /// Alpha blending with what is behind.
    Blend,
}

/// A texture as a surface uses it: an image, and how it is placed and sampled.
#[derive(Clone, Debug)]
pub struct Map {
    /// The pixels, shared with other maps of the same image.
    pub image: Arc<Image>,
    /// The channel to read, where one number is wanted.
    pub channel: Channel,
    /// An index into the geometry's `uvs`.
    pub uv_set: usize,
    /// From the geometry's UVs to the image's.
    pub transform: Affine2,
    /// How it wraps and is filtered.
    pub sampler: Sampler,
}

impl Map {
    /// A map that repeats `image` over the first UV set, with no transform and smooth filtering.
    pub fn new(image: Arc<Image>) -> Self {
        Self { image, channel: Channel::Red, uv_set: 0, transform: Affine2::IDENTITY, sampler: Sampler::default() }
    }
}

/// One of an image's four channels.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Reflect)]
pub enum Channel {
    /// The first channel. It also suits a grey image.
    #[default]
    Red,
    /// The second channel, where packed maps have roughness.
    Green,
    /// The third channel, where packed maps have metalness.
    Blue,
    /// The fourth channel, which usually holds opacity.
    Alpha,
}

/// A texture's wrapping and filtering. The default repeats, with trilinear filtering.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Sampler {
    /// Along U and along V.
    pub wrap: [Wrap; 2],
    /// Close up, the nearest texel is taken instead of a blend of four.
    pub nearest_when_magnified: bool,
    /// From afar, the nearest texel is taken instead of a blend of four.
    pub nearest_when_minified: bool,
    /// How smaller copies of the image are used from afar.
    pub mipmaps: Mipmaps,
}

/// What lies beyond a texture's edge.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Reflect)]
pub enum Wrap {
    /// The texture starts again.
    #[default]
    Repeat,
    /// The texture repeats, with every other copy flipped.
    Mirror,
    /// The pixels at the edge stretch outward.
    Clamp,
}

/// How a sampler chooses among mipmap levels.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Mipmaps {
    /// It blends the two nearest levels.
    #[default]
    Blended,
    /// It takes the nearest level.
    Nearest,
    /// It always reads the full-size image.
    Unused,
}
