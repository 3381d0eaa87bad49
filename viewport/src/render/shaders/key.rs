//! What tells one compiled variant of a shader from another.

use engine_core::material::Mapping;

use super::color_features::{ColorFeatures, Encoding};
use super::maps::MapSet;
use crate::scene::Emphasis;

/// A shader and its features. Each feature becomes a `#define`, in [`Self::defines`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(test, derive(arbitrary::Arbitrary))]
pub struct ShaderKey {
    pub shader: Shader,
    pub output: Output,
    pub color: ColorFeatures,
    pub alpha: AlphaMode,
    #[cfg_attr(test, arbitrary(default))]
    pub maps: MapSet,
    pub material: MaterialFeatures,
    pub vertices: VertexFeatures,
    pub lights: LightFeatures,
    pub environment: EnvironmentFeatures,
    pub emphasis: Emphasis,
    /// What is above a height is clipped.
    pub is_sectioned: bool,
    /// The colour map is a font's distance field.
    pub is_distance_field: bool,
    /// The surface is ruled in metres, as a blockout is.
    pub has_metre_grid: bool,
    /// The sky is read from its panorama, which is sharper than its cube map.
    pub shows_panorama: bool,
    /// One colour is shown in the sky's place.
    pub has_flat_background: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(test, derive(arbitrary::Arbitrary))]
pub enum Shader {
    #[default]
    Surface,
    Sky,
    Grid,
    Diagram,
    Edges,
    Outline,
    ProbeBall,
    Sprites,
    ToneMapping,
    SceneCopy,
    BloomSource,
    BloomBlur,
    Occlusion,
    OcclusionBlur,
}

/// What the surface shader writes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(test, derive(arbitrary::Arbitrary))]
pub enum Output {
    #[default]
    DepthOnly,
    /// The object, its slot, its depth and its normal, as integers.
    Ids,
    Lit,
    WorkLit,
    Unlit,
    Normals,
    Roughness,
    UvChecker,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(test, derive(arbitrary::Arbitrary))]
pub enum AlphaMode {
    #[default]
    Opaque,
    CutOut,
    Blend,
    Additive,
}

/// What a material has beyond glTF's core.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(test, derive(arbitrary::Arbitrary))]
pub struct MaterialFeatures {
    #[cfg_attr(test, arbitrary(default))]
    pub mapping: Mapping,
    /// Its dielectric reflects otherwise than one with an index of refraction of 1.5.
    pub has_specular: bool,
    pub has_clearcoat: bool,
    pub has_sheen: bool,
    pub glass: Glass,
    pub has_volume: bool,
}

/// How a surface that transmits light is drawn.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(test, derive(arbitrary::Arbitrary))]
pub enum Glass {
    /// As any other.
    #[default]
    None,
    /// With no light to reflect: as a veil, or in a shadow map as a hole.
    Veil,
    /// It multiplies the picture by its colour as it blends.
    Tinting,
    /// It reads what is behind it from a copy of the picture.
    Refracting,
}

/// What vertices bring, besides a position and two UV sets.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(test, derive(arbitrary::Arbitrary))]
pub struct VertexFeatures {
    pub has_normals: bool,
    pub has_tangents: bool,
    pub has_colors: bool,
    /// A map uses the third or fourth UV set.
    pub has_more_uvs: bool,
    /// By a skin or by morph targets.
    pub is_deformed: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(test, derive(arbitrary::Arbitrary))]
pub struct LightFeatures {
    pub has_sun_shadow: bool,
    pub has_local_lights: bool,
    pub has_local_shadows: bool,
    pub has_probes: bool,
    /// The depth that it writes is its distance from a point or spot light.
    pub writes_distance: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(test, derive(arbitrary::Arbitrary))]
pub struct EnvironmentFeatures {
    /// The sky is a cube map, and not the built-in formula.
    pub has_sky_map: bool,
}

impl ShaderKey {
    /// With no features.
    pub fn new(shader: Shader) -> Self {
        Self { shader, ..Self::default() }
    }

    /// Whether it draws into the scene's light what the tone curve is to leave alone.
    pub fn is_unlit_in_scene(&self) -> bool {
        self.output == Output::Unlit && self.color.encoding == Encoding::Exposed
    }

    pub fn defines(&self) -> Vec<&'static str> {
        let switches = [
            ("IDS", self.output == Output::Ids),
            ("SHADED", !matches!(self.output, Output::DepthOnly | Output::Ids)),
            ("WORK_LIGHT", self.output == Output::WorkLit),
            ("UNLIT", self.output == Output::Unlit),
            ("SHOW_NORMALS", self.output == Output::Normals),
            ("SHOW_ROUGHNESS", self.output == Output::Roughness),
            ("SHOW_UVS", self.output == Output::UvChecker),
            ("CUT_OUT", self.alpha == AlphaMode::CutOut),
            ("BLEND", matches!(self.alpha, AlphaMode::Blend | AlphaMode::Additive)),
            ("ADDITIVE", self.alpha == AlphaMode::Additive),
            ("TRIPLANAR", self.material.mapping != Mapping::Uv),
            ("OBJECT_TRIPLANAR", self.material.mapping == Mapping::ObjectTriplanar),
            ("SPECULAR", self.material.has_specular),
            ("CLEARCOAT", self.material.has_clearcoat),
            ("SHEEN", self.material.has_sheen),
            ("TRANSMISSION", self.material.glass != Glass::None),
            ("GLASS", matches!(self.material.glass, Glass::Tinting | Glass::Refracting)),
            ("TINTING", self.material.glass == Glass::Tinting),
            ("VOLUME", self.material.has_volume),
            ("REFRACTION", self.material.glass == Glass::Refracting),
            ("NORMALS", self.vertices.has_normals),
            ("TANGENTS", self.vertices.has_tangents),
            ("COLORS", self.vertices.has_colors),
            ("MORE_UVS", self.vertices.has_more_uvs),
            ("DEFORMED", self.vertices.is_deformed),
            ("SUN_SHADOW", self.lights.has_sun_shadow),
            ("PROBES", self.lights.has_probes || self.shader == Shader::ProbeBall),
            ("LOCAL_LIGHTS", self.lights.has_local_lights),
            ("LOCAL_SHADOWS", self.lights.has_local_shadows),
            ("LIGHT_DISTANCE", self.lights.writes_distance),
            ("SKY_MAP", self.environment.has_sky_map),
            ("GHOST", self.emphasis == Emphasis::Ghost),
            ("DIMMED", self.emphasis == Emphasis::Dimmed),
            ("SECTION", self.is_sectioned),
            ("DISTANCE_FIELD", self.is_distance_field),
            ("METRE_GRID", self.has_metre_grid),
            ("PANORAMA", self.shows_panorama),
            ("FLAT_BACKGROUND", self.has_flat_background),
        ];
        switches.into_iter().chain(self.color.switches()).filter(|(_, is_on)| *is_on).map(|(name, _)| name).collect()
    }

    /// How many textures the surface shader's fragment stage reads besides the material's.
    pub fn lighting_textures(&self) -> usize {
        let textures = [
            self.lights.has_sun_shadow,
            // Their table, and that of the tiles.
            self.lights.has_local_lights,
            self.lights.has_local_lights,
            self.lights.has_local_shadows,
            self.lights.has_probes,
            self.environment.has_sky_map,
            self.color.has_occlusion,
            // The copy of the picture, and that of its depth.
            self.material.glass == Glass::Refracting,
            self.material.glass == Glass::Refracting && self.material.has_volume,
        ];
        textures.into_iter().map(usize::from).sum()
    }
}
