//! A metallic-roughness surface with its images loaded, ready for any renderer.

use std::sync::Arc;

use glam::{Affine2, Vec3, Vec4};

use super::distance::DistanceEdge;
use crate::Reflect;
use crate::image::{Image, ImageUse};

/// The colour under the grid of metres, unless another is chosen.
pub(crate) const GRID_COLOR: Vec3 = Vec3::new(0.42, 0.45, 0.5);
/// The limits of lengths inside a volume, which keep a shader's quotients finite.
const MIN_DISTANCE: f32 = 1e-4;
const MAX_DISTANCE: f32 = 1e9;
const MAX_SPECULAR_COLOR: f32 = 1e6;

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
    /// How much of the light that enters passes through instead of scattering, from 0 to 1.
    pub transmission: f32,
    /// Multiplies `transmission` by one of its channels.
    pub transmission_map: Option<Map>,
    /// How far light travels inside, in the geometry's own space. 0 is a thin wall, with no volume.
    pub thickness: f32,
    /// Multiplies `thickness` by one of its channels.
    pub thickness_map: Option<Map>,
    /// What is left of white light after `attenuation_distance` inside.
    pub attenuation_color: Vec3,
    /// In metres of the world. It is finite and above zero.
    pub attenuation_distance: f32,
    /// The index of refraction, from 1 to [`Self::MAX_IOR`].
    pub ior: f32,
    /// Scales all that a dielectric reflects, from 0 to 1.
    pub specular: f32,
    /// Multiplies `specular` by one of its channels.
    pub specular_map: Option<Map>,
    /// Multiplies what a dielectric reflects head on. It may exceed 1.
    pub specular_color: Vec3,
    /// Multiplies `specular_color`. It is in sRGB.
    pub specular_color_map: Option<Map>,
    /// The strength of a clear layer on top, from 0 to 1.
    pub clearcoat: f32,
    /// Multiplies `clearcoat` by one of its channels.
    pub clearcoat_map: Option<Map>,
    /// The clear layer's perceptual roughness.
    pub clearcoat_roughness: f32,
    /// Multiplies `clearcoat_roughness` by one of its channels.
    pub clearcoat_roughness_map: Option<Map>,
    /// The clear layer's normals. Without it, the layer has the geometry's.
    pub clearcoat_normal_map: Option<Map>,
    /// Scales that map's X and Y.
    pub clearcoat_normal_strength: f32,
    /// The colour of a layer of fibres. Black means that there is none.
    pub sheen_color: Vec3,
    /// Multiplies `sheen_color`. It is in sRGB.
    pub sheen_color_map: Option<Map>,
    /// The fibres' perceptual roughness.
    pub sheen_roughness: f32,
    /// Multiplies `sheen_roughness` by one of its channels.
    pub sheen_roughness_map: Option<Map>,
    /// Heights for parallax, in one of its channels: 1 on the surface, and 0 at `parallax_depth` below it.
    pub height_map: Option<Map>,
    /// In the height map's own UVs, where 1 is a whole repeat.
    pub parallax_depth: f32,
    /// In sRGB. The base colour is multiplied by it, and divided by [`Self::NEUTRAL_DETAIL`].
    pub detail_color_map: Option<Map>,
    /// How much of the detail colour applies, from 0 to 1.
    pub detail_color_strength: f32,
    /// Normals in tangent space, whose slopes add to those of `normal_map`.
    pub detail_normal_map: Option<Map>,
    /// Scales that map's X and Y.
    pub detail_normal_strength: f32,
    /// What the maps' transforms start from: UVs, or positions in metres.
    pub mapping: Mapping,
    /// The power of the normal's components that weighs the three sides of triplanar mapping.
    pub triplanar_sharpness: f32,
    /// What opacity does.
    pub alpha: Alpha,
    /// Back faces are drawn too.
    pub double_sided: bool,
    /// The base colour is shown as it is, whatever the light.
    pub unlit: bool,
    /// Set if the base colour map is a signed distance field, as for text: the field's range, in the map's pixels.
    /// The median of red, green and blue is the distance, and gives alpha.
    pub distance_range: Option<f32>,
    /// Set if it is a text's outline, glow or shadow.
    pub distance_edge: Option<DistanceEdge>,
    /// It is a text's, whose parts are to be drawn in their order, and not by their depth.
    pub is_text: bool,
    /// A grid is drawn on it, with a line at each whole metre of the world.
    pub has_grid: bool,
    /// It only marks, in the level editor, something that a game does not draw.
    #[doc(hidden)]
    pub is_editing_aid: bool,
    /// Set if it is a decal's, which lies just above another surface and casts no shadow. Draw decals before other
    /// blended surfaces, and the higher order later.
    pub decal_order: Option<i32>,
    /// The custom properties that it has in its model.
    pub extras: Extras,
}

// A light grey that is neither shiny nor metal.
crate::reflect::defaults! {
    Surface {
        base_color: Vec4::new(0.6, 0.6, 0.6, 1.0),
        roughness: 0.7,
        normal_strength: 1.0,
        occlusion_strength: 1.0,
        attenuation_color: Vec3::ONE,
        attenuation_distance: 1.0,
        ior: 1.5,
        specular: 1.0,
        specular_color: Vec3::ONE,
        clearcoat_normal_strength: 1.0,
        sheen_roughness: 0.5,
        parallax_depth: 0.03,
        detail_color_strength: 1.0,
        detail_normal_strength: 1.0,
        triplanar_sharpness: 4.0,
        alpha: Alpha::Opaque;
        name, base_color_map, metallic, metallic_map, roughness_map, is_gloss, opacity_map, normal_map, occlusion_map,
        emission, emission_map, transmission, transmission_map, thickness, thickness_map, specular_map,
        specular_color_map, clearcoat, clearcoat_map, clearcoat_roughness, clearcoat_roughness_map,
        clearcoat_normal_map, sheen_color, sheen_color_map, sheen_roughness_map, height_map, detail_color_map,
        detail_normal_map, mapping, double_sided, unlit, distance_range, distance_edge, has_grid, is_editing_aid,
        is_text, decal_order, extras
    }
}

impl Surface {
    /// The highest index of refraction. It reflects nearly everything, and stands for glTF's infinite one.
    pub const MAX_IOR: f32 = 1000.0;
    /// The key in a glTF material's extras under which an export keeps what glTF cannot say.
    #[doc(hidden)]
    pub const OWN_EXTRAS: &str = "quintet";
    /// The linear value of middle grey in sRGB, at which a detail colour map changes nothing.
    pub const NEUTRAL_DETAIL: f32 = 0.215_860_5;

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
            MapKind::Height => self.height_map.as_ref(),
            MapKind::Transmission => self.transmission_map.as_ref(),
            MapKind::Thickness => self.thickness_map.as_ref(),
            MapKind::Specular => self.specular_map.as_ref(),
            MapKind::SpecularColor => self.specular_color_map.as_ref(),
            MapKind::Clearcoat => self.clearcoat_map.as_ref(),
            MapKind::ClearcoatRoughness => self.clearcoat_roughness_map.as_ref(),
            MapKind::ClearcoatNormal => self.clearcoat_normal_map.as_ref(),
            MapKind::SheenColor => self.sheen_color_map.as_ref(),
            MapKind::SheenRoughness => self.sheen_roughness_map.as_ref(),
            MapKind::DetailColor => self.detail_color_map.as_ref(),
            MapKind::DetailNormal => self.detail_normal_map.as_ref(),
        }
    }

    /// The place for its map of one kind.
    pub fn map_mut(&mut self, kind: MapKind) -> &mut Option<Map> {
        match kind {
            MapKind::Color => &mut self.base_color_map,
            MapKind::Normal => &mut self.normal_map,
            MapKind::Roughness => &mut self.roughness_map,
            MapKind::Metallic => &mut self.metallic_map,
            MapKind::Emission => &mut self.emission_map,
            MapKind::Opacity => &mut self.opacity_map,
            MapKind::Occlusion => &mut self.occlusion_map,
            MapKind::Height => &mut self.height_map,
            MapKind::Transmission => &mut self.transmission_map,
            MapKind::Thickness => &mut self.thickness_map,
            MapKind::Specular => &mut self.specular_map,
            MapKind::SpecularColor => &mut self.specular_color_map,
            MapKind::Clearcoat => &mut self.clearcoat_map,
            MapKind::ClearcoatRoughness => &mut self.clearcoat_roughness_map,
            MapKind::ClearcoatNormal => &mut self.clearcoat_normal_map,
            MapKind::SheenColor => &mut self.sheen_color_map,
            MapKind::SheenRoughness => &mut self.sheen_roughness_map,
            MapKind::DetailColor => &mut self.detail_color_map,
            MapKind::DetailNormal => &mut self.detail_normal_map,
        }
    }

    /// All the maps that it has.
    pub fn maps(&self) -> impl Iterator<Item = (MapKind, &Map)> {
        MapKind::ALL.into_iter().filter_map(|kind| Some((kind, self.map(kind)?)))
    }

    /// Whether what lies behind it shows through it, by blending or by transmission.
    pub fn is_see_through(&self) -> bool {
        self.alpha.blends() || self.transmits()
    }

    /// Whether light passes through it as through glass.
    pub fn transmits(&self) -> bool {
        self.transmission > 0.0 && !self.unlit
    }

    /// The same with each number within its limits.
    pub(crate) fn clamped(self) -> Self {
        let share = |value: f32| value.clamp(0.0, 1.0);
        Self {
            metallic: share(self.metallic),
            roughness: share(self.roughness),
            transmission: share(self.transmission),
            thickness: self.thickness.clamp(0.0, MAX_DISTANCE),
            attenuation_color: self.attenuation_color.map(share),
            attenuation_distance: self.attenuation_distance.clamp(MIN_DISTANCE, MAX_DISTANCE),
            ior: self.ior.clamp(1.0, Self::MAX_IOR),
            specular: share(self.specular),
            specular_color: self.specular_color.clamp(Vec3::ZERO, Vec3::splat(MAX_SPECULAR_COLOR)),
            clearcoat: share(self.clearcoat),
            clearcoat_roughness: share(self.clearcoat_roughness),
            sheen_color: self.sheen_color.map(share),
            sheen_roughness: share(self.sheen_roughness),
            parallax_depth: share(self.parallax_depth),
            detail_color_strength: share(self.detail_color_strength),
            triplanar_sharpness: self.triplanar_sharpness.clamp(1.0, 32.0),
            ..self
        }
    }
}

/// Where a surface's textures get their coordinates.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Reflect)]
pub enum Mapping {
    /// From the model's UVs.
    #[default]
    #[reflect(label = "UV")]
    Uv,
    /// Cast along the world's three axes, so that neighbours line up. It needs no UVs.
    #[reflect(label = "Triplanar, world")]
    WorldTriplanar,
    /// Cast along the object's own three axes, so that the textures move with it. It needs no UVs.
    #[reflect(label = "Triplanar, object")]
    ObjectTriplanar,
}

/// What a texture does in a material.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Reflect)]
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
    /// Gives depth, by parallax.
    Height,
    /// Says where light passes through.
    Transmission,
    /// Says how thick the volume is.
    Thickness,
    /// Says how strongly a non-metal reflects.
    Specular,
    /// Tints what a non-metal reflects.
    #[reflect(label = "Specular tint")]
    SpecularColor,
    /// Says where it is coated.
    Clearcoat,
    /// Says where the coat is matt.
    #[reflect(label = "Coat roughness")]
    ClearcoatRoughness,
    /// Adds bumps to the coat.
    #[reflect(label = "Coat normals")]
    ClearcoatNormal,
    /// Colours the sheen.
    #[reflect(label = "Sheen")]
    SheenColor,
    /// Says where the sheen spreads.
    SheenRoughness,
    /// Adds fine grain to the base colour.
    #[reflect(label = "Detail colour")]
    DetailColor,
    /// Adds fine bumps.
    #[reflect(label = "Detail normals")]
    DetailNormal,
}

impl MapKind {
    /// Every kind, in the order of their declaration.
    pub const ALL: [Self; 19] = [
        Self::Color,
        Self::Normal,
        Self::Roughness,
        Self::Metallic,
        Self::Emission,
        Self::Opacity,
        Self::Occlusion,
        Self::Height,
        Self::Transmission,
        Self::Thickness,
        Self::Specular,
        Self::SpecularColor,
        Self::Clearcoat,
        Self::ClearcoatRoughness,
        Self::ClearcoatNormal,
        Self::SheenColor,
        Self::SheenRoughness,
        Self::DetailColor,
        Self::DetailNormal,
    ];

    /// Whether it holds colours, in sRGB, rather than numbers.
    pub fn is_color(self) -> bool {
        matches!(self, Self::Color | Self::Emission | Self::SpecularColor | Self::SheenColor | Self::DetailColor)
    }

    /// Whether it holds normals in tangent space.
    pub fn is_normal(self) -> bool {
        matches!(self, Self::Normal | Self::ClearcoatNormal | Self::DetailNormal)
    }

    /// Whether it is one of the two maps that repeat more finely than the rest.
    pub fn is_detail(self) -> bool {
        matches!(self, Self::DetailColor | Self::DetailNormal)
    }

    /// What the image of such a map is for, on a surface with this `alpha`.
    pub fn image_use(self, alpha: Alpha, sampler: Sampler) -> ImageUse {
        let usage = match self {
            Self::Color if alpha != Alpha::Opaque => ImageUse::PICTURE,
            _ if self.is_color() => ImageUse::COLOR,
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
    /// Its light, times its opacity, is added to what is behind.
    Additive,
}

impl Alpha {
    /// Whether it is mixed with what is behind, and so has to be drawn after that.
    pub fn blends(self) -> bool {
        matches!(self, Self::Blend | Self::Additive)
    }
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
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Reflect)]
pub enum Mipmaps {
    /// It blends the two nearest levels.
    #[default]
    Blended,
    /// It takes the nearest level.
    Nearest,
    /// It always reads the full-size image.
    Unused,
}
