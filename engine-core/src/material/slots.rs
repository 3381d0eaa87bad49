//! A material's textures, by the kind of map that each gives.

use glam::Vec2;

use super::{Channel, MapKind, MapPlacing, Material, UvSet, Wrap};
use crate::assets::AssetRef;

impl MapKind {
    /// The name of the field of [`Material`] that holds its texture.
    pub fn texture_field(self) -> &'static str {
        match self {
            Self::Color => "base_color_texture",
            Self::Normal => "normal_texture",
            Self::Roughness => "roughness_texture",
            Self::Metallic => "metallic_texture",
            Self::Emission => "emission_texture",
            Self::Opacity => "opacity_texture",
            Self::Occlusion => "occlusion_texture",
            Self::Height => "height_texture",
            Self::Transmission => "transmission_texture",
            Self::Thickness => "thickness_texture",
            Self::Specular => "specular_texture",
            Self::SpecularColor => "specular_color_texture",
            Self::Clearcoat => "clearcoat_texture",
            Self::ClearcoatRoughness => "clearcoat_roughness_texture",
            Self::ClearcoatNormal => "clearcoat_normal_texture",
            Self::SheenColor => "sheen_color_texture",
            Self::SheenRoughness => "sheen_roughness_texture",
            Self::DetailColor => "detail_color_texture",
            Self::DetailNormal => "detail_normal_texture",
        }
    }
}

impl Material {
    /// The texture for one kind of map. It may be unset.
    pub fn texture(&self, kind: MapKind) -> &AssetRef {
        match kind {
            MapKind::Color => &self.base_color_texture,
            MapKind::Normal => &self.normal_texture,
            MapKind::Roughness => &self.roughness_texture,
            MapKind::Metallic => &self.metallic_texture,
            MapKind::Emission => &self.emission_texture,
            MapKind::Opacity => &self.opacity_texture,
            MapKind::Occlusion => &self.occlusion_texture,
            MapKind::Height => &self.height_texture,
            MapKind::Transmission => &self.transmission_texture,
            MapKind::Thickness => &self.thickness_texture,
            MapKind::Specular => &self.specular_texture,
            MapKind::SpecularColor => &self.specular_color_texture,
            MapKind::Clearcoat => &self.clearcoat_texture,
            MapKind::ClearcoatRoughness => &self.clearcoat_roughness_texture,
            MapKind::ClearcoatNormal => &self.clearcoat_normal_texture,
            MapKind::SheenColor => &self.sheen_color_texture,
            MapKind::SheenRoughness => &self.sheen_roughness_texture,
            MapKind::DetailColor => &self.detail_color_texture,
            MapKind::DetailNormal => &self.detail_normal_texture,
        }
    }

    /// The place for the texture of one kind of map.
    pub fn texture_mut(&mut self, kind: MapKind) -> &mut AssetRef {
        match kind {
            MapKind::Color => &mut self.base_color_texture,
            MapKind::Normal => &mut self.normal_texture,
            MapKind::Roughness => &mut self.roughness_texture,
            MapKind::Metallic => &mut self.metallic_texture,
            MapKind::Emission => &mut self.emission_texture,
            MapKind::Opacity => &mut self.opacity_texture,
            MapKind::Occlusion => &mut self.occlusion_texture,
            MapKind::Height => &mut self.height_texture,
            MapKind::Transmission => &mut self.transmission_texture,
            MapKind::Thickness => &mut self.thickness_texture,
            MapKind::Specular => &mut self.specular_texture,
            MapKind::SpecularColor => &mut self.specular_color_texture,
            MapKind::Clearcoat => &mut self.clearcoat_texture,
            MapKind::ClearcoatRoughness => &mut self.clearcoat_roughness_texture,
            MapKind::ClearcoatNormal => &mut self.clearcoat_normal_texture,
            MapKind::SheenColor => &mut self.sheen_color_texture,
            MapKind::SheenRoughness => &mut self.sheen_roughness_texture,
            MapKind::DetailColor => &mut self.detail_color_texture,
            MapKind::DetailNormal => &mut self.detail_normal_texture,
        }
    }

    /// The channel that a map is read from. `None` for colours and normals, which take several.
    pub fn channel(&self, kind: MapKind) -> Option<Channel> {
        match kind {
            MapKind::Roughness => Some(self.roughness_channel),
            MapKind::Metallic => Some(self.metallic_channel),
            MapKind::Opacity => Some(self.opacity_channel),
            MapKind::Occlusion => Some(self.occlusion_channel),
            MapKind::Height => Some(self.height_channel),
            MapKind::Transmission => Some(self.transmission_channel),
            MapKind::Thickness => Some(self.thickness_channel),
            MapKind::Specular => Some(self.specular_channel),
            MapKind::Clearcoat => Some(self.clearcoat_channel),
            MapKind::ClearcoatRoughness => Some(self.clearcoat_roughness_channel),
            MapKind::SheenRoughness => Some(self.sheen_roughness_channel),
            _ => None,
        }
    }

    /// Chooses the channel that a map is read from, if it is read from one.
    pub fn set_channel(&mut self, kind: MapKind, channel: Channel) {
        match kind {
            MapKind::Roughness => self.roughness_channel = channel,
            MapKind::Metallic => self.metallic_channel = channel,
            MapKind::Opacity => self.opacity_channel = channel,
            MapKind::Occlusion => self.occlusion_channel = channel,
            MapKind::Height => self.height_channel = channel,
            MapKind::Transmission => self.transmission_channel = channel,
            MapKind::Thickness => self.thickness_channel = channel,
            MapKind::Specular => self.specular_channel = channel,
            MapKind::Clearcoat => self.clearcoat_channel = channel,
            MapKind::ClearcoatRoughness => self.clearcoat_roughness_channel = channel,
            MapKind::SheenRoughness => self.sheen_roughness_channel = channel,
            _ => {}
        }
    }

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
        if map.is_detail() {
            return MapPlacing {
                tiling: shared.tiling * self.detail_tiling,
                offset: shared.offset * self.detail_tiling,
                wrap_u: Wrap::Repeat,
                wrap_v: Wrap::Repeat,
                ..shared
            };
        }
        shared
    }
}
