//! What tells one compiled variant of a shader from another.

use std::hash::{Hash, Hasher};

use engine_core::level::ToneMapping;

use super::maps::MapSet;
use crate::scene::Emphasis;

/// A shader and its features. Each feature becomes a `#define`, in [`Self::defines`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct ShaderKey {
    pub shader: Shader,
    pub output: Output,
    pub alpha: AlphaMode,
    pub maps: MapSet,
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
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Shader {
    #[default]
    Surface,
    Sky,
    Grid,
    Edges,
    Outline,
    Sprites,
}

/// What the surface shader writes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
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
pub enum AlphaMode {
    #[default]
    Opaque,
    CutOut,
    Blend,
}

/// What vertices bring, besides a position and two UV sets.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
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
pub struct LightFeatures {
    pub has_sun_shadow: bool,
    pub has_local_lights: bool,
    pub has_spot_shadows: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct EnvironmentFeatures {
    /// The sky is a cube map, and not the built-in formula.
    pub has_sky_map: bool,
    pub tone_curve: ToneCurve,
}

/// A tone mapping that can be hashed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct ToneCurve(pub ToneMapping);

impl Hash for ToneCurve {
    fn hash<H: Hasher>(&self, state: &mut H) {
        std::mem::discriminant(&self.0).hash(state);
    }
}

impl ShaderKey {
    /// With no features.
    pub fn new(shader: Shader) -> Self {
        Self { shader, ..Self::default() }
    }

    pub fn defines(&self) -> Vec<&'static str> {
        let tone_mapping = self.environment.tone_curve.0;
        let switches = [
            ("IDS", self.output == Output::Ids),
            ("SHADED", !matches!(self.output, Output::DepthOnly | Output::Ids)),
            ("WORK_LIGHT", self.output == Output::WorkLit),
            ("UNLIT", self.output == Output::Unlit),
            ("SHOW_NORMALS", self.output == Output::Normals),
            ("SHOW_ROUGHNESS", self.output == Output::Roughness),
            ("SHOW_UVS", self.output == Output::UvChecker),
            ("CUT_OUT", self.alpha == AlphaMode::CutOut),
            ("BLEND", self.alpha == AlphaMode::Blend),
            ("NORMALS", self.vertices.has_normals),
            ("TANGENTS", self.vertices.has_tangents),
            ("COLORS", self.vertices.has_colors),
            ("MORE_UVS", self.vertices.has_more_uvs),
            ("DEFORMED", self.vertices.is_deformed),
            ("SUN_SHADOW", self.lights.has_sun_shadow),
            ("LOCAL_LIGHTS", self.lights.has_local_lights),
            ("SPOT_SHADOWS", self.lights.has_spot_shadows),
            ("SKY_MAP", self.environment.has_sky_map),
            ("TONE_ACES", tone_mapping == ToneMapping::Aces),
            ("TONE_REINHARD", tone_mapping == ToneMapping::Reinhard),
            ("TONE_OFF", tone_mapping == ToneMapping::Off),
            ("GHOST", self.emphasis == Emphasis::Ghost),
            ("DIMMED", self.emphasis == Emphasis::Dimmed),
            ("SECTION", self.is_sectioned),
            ("DISTANCE_FIELD", self.is_distance_field),
            ("METRE_GRID", self.has_metre_grid),
            ("PANORAMA", self.shows_panorama),
        ];
        let switched_on = switches.into_iter().filter(|(_, is_on)| *is_on).map(|(name, _)| name);
        switched_on.chain(self.maps.slots().map(|(_, slot)| slot.define)).collect()
    }
}
