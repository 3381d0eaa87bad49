//! A metallic-roughness surface with its images loaded, ready for any renderer.

use std::sync::Arc;

use glam::{Affine2, Vec3, Vec4};

use crate::image::Image;

/// Colours are linear. Channels follow glTF: roughness in green, metalness in blue, occlusion in red.
#[derive(Clone, Debug)]
pub struct Surface {
    pub name: String,
    pub base_color: Vec4,
    pub base_color_map: Option<Map>,
    pub metallic: f32,
    pub roughness: f32,
    pub metallic_roughness_map: Option<Map>,
    pub normal_map: Option<Map>,
    pub normal_strength: f32,
    pub occlusion_map: Option<Map>,
    pub occlusion_strength: f32,
    pub emission: Vec3,
    pub emission_map: Option<Map>,
    pub alpha: Alpha,
    pub double_sided: bool,
    pub unlit: bool,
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
            metallic_roughness_map: None,
            normal_map: None,
            normal_strength: 1.0,
            occlusion_map: None,
            occlusion_strength: 1.0,
            emission: Vec3::ZERO,
            emission_map: None,
            alpha: Alpha::Opaque,
            double_sided: false,
            unlit: false,
        }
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
    pub uv_set: usize,
    pub transform: Affine2,
    pub sampler: Sampler,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Sampler {
    pub wrap: [Wrap; 2],
    pub nearest_when_magnified: bool,
    pub nearest_when_minified: bool,
    pub mipmaps: Mipmaps,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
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
