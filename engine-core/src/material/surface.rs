//! A metallic-roughness surface with its images loaded, ready for any renderer.

use std::sync::Arc;

use glam::{Affine2, Vec3, Vec4};

use crate::Reflect;
use crate::image::{Image, ImageUse};

/// Custom properties, which glTF calls extras.
pub type Extras = serde_json::Map<String, serde_json::Value>;

/// Colours are linear. Each map multiplies its factor.
#[derive(Clone, Debug)]
pub struct Surface {
    pub name: String,
    pub base_color: Vec4,
    pub base_color_map: Option<Map>,
    pub metallic: f32,
    pub roughness: f32,
    pub metallic_map: Option<Map>,
    pub roughness_map: Option<Map>,
    /// The roughness map holds one minus roughness.
    pub is_gloss: bool,
    /// Multiplies the base colour's alpha.
    pub opacity_map: Option<Map>,
    pub normal_map: Option<Map>,
    pub normal_strength: f32,
    pub occlusion_map: Option<Map>,
    pub occlusion_strength: f32,
    pub emission: Vec3,
    pub emission_map: Option<Map>,
    pub alpha: Alpha,
    pub double_sided: bool,
    pub unlit: bool,
    /// The base colour map is a distance field: the median of its colours spans this many of its pixels, and gives alpha.
    pub distance_range: Option<f32>,
    /// It is ruled at the world's whole metres.
    pub has_grid: bool,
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
            extras: Extras::new(),
        }
    }
}

impl Surface {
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

    pub fn maps(&self) -> impl Iterator<Item = (MapKind, &Map)> {
        use MapKind::{Color, Emission, Metallic, Normal, Occlusion, Opacity, Roughness};
        let kinds = [Color, Normal, Roughness, Metallic, Emission, Opacity, Occlusion];
        kinds.into_iter().filter_map(|kind| Some((kind, self.map(kind)?)))
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Reflect)]
pub enum MapKind {
    #[reflect(label = "Colour")]
    Color,
    #[default]
    Normal,
    Roughness,
    Metallic,
    Emission,
    Opacity,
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

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Alpha {
    Opaque,
    /// Holes where alpha is below the cut-off.
    CutOut(f32),
    Blend,
}

/// An image and how it lies on a surface.
#[derive(Clone, Debug)]
pub struct Map {
    pub image: Arc<Image>,
    /// What is read from it, where one number is wanted.
    pub channel: Channel,
    pub uv_set: usize,
    pub transform: Affine2,
    pub sampler: Sampler,
}

impl Map {
    pub fn new(image: Arc<Image>) -> Self {
        Self { image, channel: Channel::Red, uv_set: 0, transform: Affine2::IDENTITY, sampler: Sampler::default() }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Reflect)]
pub enum Channel {
    #[default]
    Red,
    Green,
    Blue,
    Alpha,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Sampler {
    pub wrap: [Wrap; 2],
    pub nearest_when_magnified: bool,
    pub nearest_when_minified: bool,
    pub mipmaps: Mipmaps,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Reflect)]
pub enum Wrap {
    #[default]
    Repeat,
    Mirror,
    Clamp,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Mipmaps {
    #[default]
    Blended,
    Nearest,
    Unused,
}
