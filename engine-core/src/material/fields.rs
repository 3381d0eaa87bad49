//! A material's fields. Their doc comments are the inspector's tooltips.

use std::sync::Arc;

use glam::{Vec2, Vec3, Vec4};

use super::{Alpha, Channel, Filter, Map, MapKind, MapPlacing, Surface, UvSet, Wrap};
use crate::Reflect;
use crate::assets::AssetRef;
use crate::document::Component;
use crate::image::{Image, ImageUse};

/// A metallic-roughness material, as in glTF. Each texture multiplies its number or colour.
#[derive(Clone, Debug, PartialEq, Reflect)]
#[reflect(icon = "sphere")]
pub struct Material {
    /// A material that gives this one every field that it does not set itself.
    #[reflect(asset = Material)]
    pub inherits: AssetRef,

    /// The colour, and in alpha the opacity.
    #[reflect(color, label = "Base colour")]
    pub base_color: Vec4,
    /// Read as sRGB.
    #[reflect(asset = Texture, label = "Colour map")]
    pub base_color_texture: AssetRef,

    /// 0 for paint, wood or stone, and 1 for bare metal.
    #[reflect(range = 0.0..=1.0)]
    pub metallic: f32,
    /// Bright where it is metal. It multiplies Metallic.
    #[reflect(asset = Texture, label = "Metallic map")]
    pub metallic_texture: AssetRef,
    /// Packed maps, such as ARM and ORM, have it in blue.
    #[reflect(label = "Metallic in")]
    pub metallic_channel: Channel,

    /// 0 is a mirror, and 1 is matt.
    #[reflect(range = 0.0..=1.0)]
    pub roughness: f32,
    /// Bright where it is matt. It multiplies Roughness.
    #[reflect(asset = Texture, label = "Roughness map")]
    pub roughness_texture: AssetRef,
    /// Packed maps, such as ARM and ORM, have it in green.
    #[reflect(label = "Roughness in")]
    pub roughness_channel: Channel,
    /// The map holds gloss or smoothness, which is the opposite of roughness.
    #[reflect(label = "Is gloss")]
    pub roughness_is_gloss: bool,

    /// In tangent space.
    #[reflect(asset = Texture, label = "Normal map")]
    pub normal_texture: AssetRef,
    /// How steep the bumps are.
    #[reflect(label = "Bump strength", step = 0.01)]
    pub normal_strength: f32,

    /// Darkens the light of the sky in creases.
    #[reflect(asset = Texture, label = "Occlusion map")]
    pub occlusion_texture: AssetRef,
    /// Packed maps, such as ARM and ORM, have it in red.
    #[reflect(label = "Occlusion in")]
    pub occlusion_channel: Channel,
    /// How much the occlusion map darkens. 0 turns it off.
    #[reflect(range = 0.0..=1.0, label = "Darkening")]
    pub occlusion_strength: f32,
    /// For occlusion baked on the model's second UV set. It is then not tiled.
    #[reflect(label = "On UV set 2")]
    pub occlusion_is_baked: bool,

    /// The colour that it glows in. It lights nothing else.
    #[reflect(color)]
    pub emission: Vec3,
    /// Multiplies the emission colour.
    #[reflect(range = 0.0.., step = 0.05, label = "Glow strength")]
    pub emission_strength: f32,
    /// Read as sRGB.
    #[reflect(asset = Texture, label = "Emission map")]
    pub emission_texture: AssetRef,

    /// Whether it is solid, has holes, or is see-through.
    #[reflect(label = "Alpha")]
    pub alpha_mode: AlphaMode,
    /// Where opacity is below this, there is a hole.
    #[reflect(range = 0.0..=1.0, label = "Cut-off")]
    pub alpha_cut_off: f32,
    /// For opacity that is not in the colour map's alpha.
    #[reflect(asset = Texture, label = "Opacity map")]
    pub opacity_texture: AssetRef,
    /// The channel of the opacity map that is read. Red suits a grey image.
    #[reflect(label = "Opacity in")]
    pub opacity_channel: Channel,
    /// Shows the back of each face too.
    #[reflect(label = "Double-sided")]
    pub double_sided: bool,
    /// Shows the base colour as it is, whatever the light.
    pub unlit: bool,

    /// How many times the textures repeat.
    #[reflect(label = "Tiling", step = 0.02)]
    pub uv_tiling: Vec2,
    /// Slides the textures. 1 is a whole repeat.
    #[reflect(label = "Offset", step = 0.005)]
    pub uv_offset: Vec2,
    /// Counter-clockwise, about the UV origin.
    #[reflect(label = "Rotation", unit = "°", step = 0.5)]
    pub uv_rotation: f32,
    /// A model with only one set uses that.
    #[reflect(label = "UV set")]
    pub uv_set: UvSet,
    /// Whether the textures look smooth, or show their pixels.
    pub filter: Filter,
    /// What lies beyond a texture's left and right edges.
    #[reflect(label = "Wrap U")]
    pub wrap_u: Wrap,
    /// What lies beyond a texture's top and bottom edges.
    #[reflect(label = "Wrap V")]
    pub wrap_v: Wrap,
    /// Maps that lie otherwise than the rest, as a fine normal map over a coarse colour map does.
    #[reflect(label = "Placed apart")]
    pub own_placings: Vec<MapPlacing>,
}

/// What a material's opacity does.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Reflect)]
pub enum AlphaMode {
    /// Solid, whatever its opacity.
    #[default]
    Opaque,
    /// Solid or a hole, as for leaves and fences.
    #[reflect(label = "Cut-out")]
    CutOut,
    /// See-through, as for glass and water.
    Blend,
}

impl Component for Material {
    const NAME: &'static str = "Material";
}

impl Default for Material {
    fn default() -> Self {
        let none = AssetRef::default;
        Self {
            inherits: none(),
            base_color: Vec4::ONE,
            base_color_texture: none(),
            metallic: 0.0,
            metallic_texture: none(),
            metallic_channel: Channel::Blue,
            roughness: 0.7,
            roughness_texture: none(),
            roughness_channel: Channel::Green,
            roughness_is_gloss: false,
            normal_texture: none(),
            normal_strength: 1.0,
            occlusion_texture: none(),
            occlusion_channel: Channel::Red,
            occlusion_strength: 1.0,
            occlusion_is_baked: false,
            emission: Vec3::ZERO,
            emission_strength: 1.0,
            emission_texture: none(),
            alpha_mode: AlphaMode::Opaque,
            alpha_cut_off: 0.5,
            opacity_texture: none(),
            opacity_channel: Channel::Red,
            double_sided: false,
            unlit: false,
            uv_tiling: Vec2::ONE,
            uv_offset: Vec2::ZERO,
            uv_rotation: 0.0,
            uv_set: UvSet::First,
            filter: Filter::Smooth,
            wrap_u: Wrap::Repeat,
            wrap_v: Wrap::Repeat,
            own_placings: Vec::new(),
        }
    }
}

impl Material {
    /// How one of its maps is placed: by its item in `own_placings`, or else as the rest are.
    pub fn placing(&self, map: MapKind) -> MapPlacing {
        if let Some(own) = self.own_placings.iter().find(|own| own.map == map) {
            return *own;
        }
        let shared = MapPlacing {
            map,
            tiling: self.uv_tiling,
            offset: self.uv_offset,
            rotation: self.uv_rotation,
            uv_set: self.uv_set,
            filter: self.filter,
            wrap_u: self.wrap_u,
            wrap_v: self.wrap_v,
        };
        if map == MapKind::Occlusion && self.occlusion_is_baked {
            return MapPlacing {
                tiling: Vec2::ONE,
                offset: Vec2::ZERO,
                rotation: 0.0,
                uv_set: UvSet::Second,
                ..shared
            };
        }
        shared
    }

    /// The surface that draws this material.
    ///
    /// `image` is asked for each texture that is set. One that it does not give is left out.
    pub fn surface(&self, name: &str, mut image: impl FnMut(&AssetRef, ImageUse) -> Option<Arc<Image>>) -> Surface {
        let alpha = match self.alpha_mode {
            AlphaMode::Opaque => Alpha::Opaque,
            AlphaMode::CutOut => Alpha::CutOut(self.alpha_cut_off),
            AlphaMode::Blend => Alpha::Blend,
        };
        let mut map = |kind: MapKind, texture: &AssetRef, channel: Channel| {
            if !texture.is_set() {
                return None;
            }
            let placing = self.placing(kind);
            let sampler = placing.sampler();
            let image = image(texture, kind.image_use(alpha, sampler))?;
            Some(Map { image, channel, uv_set: placing.uv_set as usize, transform: placing.transform(), sampler })
        };
        Surface {
            name: name.to_owned(),
            base_color: self.base_color,
            base_color_map: map(MapKind::Color, &self.base_color_texture, Channel::Red),
            metallic: self.metallic.clamp(0.0, 1.0),
            metallic_map: map(MapKind::Metallic, &self.metallic_texture, self.metallic_channel),
            roughness: self.roughness.clamp(0.0, 1.0),
            roughness_map: map(MapKind::Roughness, &self.roughness_texture, self.roughness_channel),
            is_gloss: self.roughness_is_gloss,
            opacity_map: map(MapKind::Opacity, &self.opacity_texture, self.opacity_channel),
            normal_map: map(MapKind::Normal, &self.normal_texture, Channel::Red),
            normal_strength: self.normal_strength,
            occlusion_map: map(MapKind::Occlusion, &self.occlusion_texture, self.occlusion_channel),
            occlusion_strength: self.occlusion_strength,
            emission: self.emission * self.emission_strength,
            emission_map: map(MapKind::Emission, &self.emission_texture, Channel::Red),
            alpha,
            double_sided: self.double_sided,
            unlit: self.unlit,
            ..Surface::default()
        }
    }
}
