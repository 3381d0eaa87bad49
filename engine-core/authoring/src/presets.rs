//! Materials to start from.

use std::f32::consts::TAU;

use engine_core::Diagnostic;
use engine_core::assets::{AssetRef, Entry};
use engine_core::image::to_bytes;
use engine_core::material::{AlphaMode, MapKind, Mapping, Material};
use glam::{Vec2, Vec3, vec2, vec3, vec4};
use image::RgbaImage;

use crate::glyphs::packing::png;
use crate::project::{Index, Operation, joined, name_of};

/// A kind of stuff, as the numbers that make a material look like it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Preset {
    Plain,
    Glass,
    Water,
    CarPaint,
    Cloth,
}

impl Preset {
    pub const ALL: [Self; 5] = [Self::Plain, Self::Glass, Self::Water, Self::CarPaint, Self::Cloth];

    pub fn label(self) -> &'static str {
        match self {
            Self::Plain => "Plain",
            Self::Glass => "Glass",
            Self::Water => "Water",
            Self::CarPaint => "Car paint",
            Self::Cloth => "Cloth",
        }
    }

    /// A tooltip.
    pub fn about(self) -> &'static str {
        match self {
            Self::Plain => "White, solid and fairly matt.",
            Self::Glass => "Clear and polished. Raise its roughness to frost it, and set its colour to stain it.",
            Self::Water => "Clear and rippled, and blue-green where it is thick.",
            Self::CarPaint => "Metallic paint under a polished coat.",
            Self::Cloth => "Matt, with a soft sheen toward its edges.",
        }
    }

    /// The preset alone, with no textures.
    pub fn material(self) -> Material {
        let plain = Material::default();
        match self {
            Self::Plain => plain,
            Self::Glass => Material {
                roughness: 0.0,
                transmission: 1.0,
                thickness: 0.1,
                attenuation_color: vec3(0.8, 0.95, 0.88),
                attenuation_distance: 0.5,
                ..plain
            },
            Self::Water => Material {
                roughness: 0.03,
                transmission: 1.0,
                ior: 1.33,
                thickness: 0.5,
                attenuation_color: vec3(0.3, 0.72, 0.8),
                attenuation_distance: 1.0,
                ..plain
            },
            Self::CarPaint => Material {
                base_color: vec4(0.5, 0.015, 0.02, 1.0),
                metallic: 0.7,
                roughness: 0.4,
                clearcoat: 1.0,
                clearcoat_roughness: 0.03,
                ..plain
            },
            Self::Cloth => Material {
                base_color: vec4(0.04, 0.07, 0.22, 1.0),
                roughness: 0.9,
                specular: 0.3,
                sheen_color: vec3(0.35, 0.45, 0.75),
                sheen_roughness: 0.5,
                ..plain
            },
        }
    }

    /// Gives `material` this look. It keeps its parent, its glow, its textures and how they lie.
    ///
    /// A colour, roughness or metalness that multiplies a texture stays too, so that the texture shows as it did.
    pub fn apply(self, material: &mut Material) {
        let preset = self.material();
        if !material.base_color_texture.is_set() {
            material.base_color = preset.base_color;
        }
        if !material.roughness_texture.is_set() {
            material.roughness = preset.roughness;
        }
        if !material.metallic_texture.is_set() {
            material.metallic = preset.metallic;
        }
        // Holes belong to the texture, but fading would dim the preset's reflections.
        if material.alpha_mode != AlphaMode::CutOut {
            material.alpha_mode = preset.alpha_mode;
        }
        material.unlit = preset.unlit;
        material.transmission = preset.transmission;
        material.thickness = preset.thickness;
        material.attenuation_color = preset.attenuation_color;
        material.attenuation_distance = preset.attenuation_distance;
        material.ior = preset.ior;
        material.specular = preset.specular;
        material.specular_color = preset.specular_color;
        material.clearcoat = preset.clearcoat;
        material.clearcoat_roughness = preset.clearcoat_roughness;
        material.sheen_color = preset.sheen_color;
        material.sheen_roughness = preset.sheen_roughness;
    }

    /// Gives water its ripples, unless `material` has a normal map. Returns the textures that it now uses.
    ///
    /// They are written into `folder`, unless the project has them already. Any other preset takes them off again.
    pub fn add_textures(
        self,
        operation: &mut Operation,
        index: &Index,
        folder: &str,
        material: &mut Material,
    ) -> Result<Vec<Entry>, Diagnostic> {
        if self != Self::Water {
            remove_ripples(material, index);
            return Ok(Vec::new());
        }
        if material.normal_texture.is_set() {
            return Ok(Vec::new());
        }
        if is_untextured(material) {
            // The ripples then have one size on a pond of any size.
            material.mapping = Mapping::WorldTriplanar;
            material.uv_tiling = Vec2::splat(0.5);
        }
        let entry = operation.add_asset(index, &joined(folder, RIPPLES_FILE), &png(&ripples()))?;
        material.normal_texture = entry.id.into();
        Ok(vec![entry])
    }
}

fn is_untextured(material: &Material) -> bool {
    MapKind::ALL.iter().all(|kind| !material.texture(*kind).is_set())
}

fn remove_ripples(material: &mut Material, index: &Index) {
    let normal_map = index.catalog.entry(material.normal_texture.id);
    if normal_map.is_none_or(|entry| name_of(&entry.path) != RIPPLES_FILE) {
        return;
    }
    material.normal_texture = AssetRef::default();
    if is_untextured(material) {
        material.mapping = Mapping::Uv;
        material.uv_tiling = Vec2::ONE;
    }
}

const RIPPLES_FILE: &str = "ripples_normal.png";
/// The side of the ripples' normal map, in pixels.
const RIPPLES_SIDE: u32 = 256;
const WAVES: u32 = 40;
/// The greatest slope of the longest wave.
const STEEPNESS: f32 = 0.03;

/// A wave that fits the texture a whole number of times, so that it tiles.
struct Wave {
    /// How many times it fits along U and along V.
    cycles: Vec2,
    phase: f32,
}

impl Wave {
    /// Each is shorter than the last, and turned from it by the golden angle, so that no two line up.
    fn numbered(number: u32) -> Self {
        let number = number as f32;
        let cycles = Vec2::from_angle(number * 2.399_963) * 2.5 * 1.05_f32.powf(number);
        Self { cycles: cycles.round(), phase: (number * number * 0.618_034).fract() }
    }

    fn slope_at(&self, uv: Vec2) -> Vec2 {
        let steepness = STEEPNESS * (2.5 / self.cycles.length()).sqrt();
        self.cycles.normalize() * steepness * (TAU * (self.cycles.dot(uv) + self.phase)).cos()
    }
}

/// A normal map of calm water, which tiles.
fn ripples() -> RgbaImage {
    let waves: Vec<_> = (0..WAVES).map(Wave::numbered).collect();
    RgbaImage::from_fn(RIPPLES_SIDE, RIPPLES_SIDE, |x, y| {
        let uv = vec2(x as f32, y as f32) / RIPPLES_SIDE as f32;
        let slope: Vec2 = waves.iter().map(|wave| wave.slope_at(uv)).sum();
        // V runs down the image, and green points up it.
        let normal = Vec3::new(-slope.x, slope.y, 1.0).normalize();
        to_bytes((normal * 0.5 + 0.5).extend(1.0), false).into()
    })
}
