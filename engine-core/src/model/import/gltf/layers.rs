//! What a material has beyond metal and roughness: in Khronos's extensions, and in the extras that an export writes.

use glam::{Vec3, Vec4};
use serde::Deserialize;

use super::json::{self, TextureUse};
use crate::material::{Alpha, Channel, Map, MapKind, Mapping, Surface};

/// Gives the map of a kind for a texture, if there is one.
pub type Maps<'a> = &'a dyn Fn(MapKind, &Option<TextureUse>) -> Option<Map>;

/// A normal texture's scale, or another's strength.
pub fn strength(used: &Option<TextureUse>) -> f32 {
    used.as_ref().and_then(|used| used.strength).unwrap_or(1.0)
}

/// `surface`, with transmission, volume, IOR, specular, clearcoat and sheen.
pub fn with_extensions(surface: Surface, extensions: &json::MaterialExtensions, map: Maps) -> Surface {
    let json::MaterialExtensions { transmission, volume, specular, clearcoat, .. } = extensions;
    let in_channel = |kind, used, channel| map(kind, used).map(|map| Map { channel, ..map });
    let mut surface = Surface {
        transmission: transmission.transmission_factor,
        transmission_map: map(MapKind::Transmission, &transmission.transmission_texture),
        thickness: volume.thickness_factor,
        thickness_map: in_channel(MapKind::Thickness, &volume.thickness_texture, Channel::Green),
        // Zero stands for an infinite index.
        ior: extensions.ior.ior.map_or(surface.ior, |ior| if ior == 0.0 { Surface::MAX_IOR } else { ior }),
        specular: specular.specular_factor.unwrap_or(1.0),
        specular_map: in_channel(MapKind::Specular, &specular.specular_texture, Channel::Alpha),
        specular_color: specular.specular_color_factor.unwrap_or(Vec3::ONE),
        specular_color_map: map(MapKind::SpecularColor, &specular.specular_color_texture),
        clearcoat: clearcoat.clearcoat_factor,
        clearcoat_map: map(MapKind::Clearcoat, &clearcoat.clearcoat_texture),
        clearcoat_roughness: clearcoat.clearcoat_roughness_factor,
        clearcoat_roughness_map: in_channel(
            MapKind::ClearcoatRoughness,
            &clearcoat.clearcoat_roughness_texture,
            Channel::Green,
        ),
        clearcoat_normal_map: map(MapKind::ClearcoatNormal, &clearcoat.clearcoat_normal_texture),
        clearcoat_normal_strength: strength(&clearcoat.clearcoat_normal_texture),
        ..surface
    };
    // Without a distance the colour is reached only at infinity, so nothing is absorbed.
    if let Some(distance) = volume.attenuation_distance.filter(|distance| *distance > 0.0) {
        surface.attenuation_distance = distance;
        surface.attenuation_color = volume.attenuation_color.unwrap_or(Vec3::ONE);
    }
    if let Some(sheen) = &extensions.sheen {
        surface.sheen_color = sheen.sheen_color_factor;
        surface.sheen_color_map = map(MapKind::SheenColor, &sheen.sheen_color_texture);
        surface.sheen_roughness = sheen.sheen_roughness_factor;
        surface.sheen_roughness_map =
            in_channel(MapKind::SheenRoughness, &sheen.sheen_roughness_texture, Channel::Alpha);
    }
    surface
}

/// `surface`, with what glTF has no words for. Extras that do not have that form stay custom properties.
pub fn with_own_extras(mut surface: Surface, map: Maps) -> Surface {
    let given = surface.extras.get(Surface::OWN_EXTRAS).filter(|given| given.is_object());
    let Some(Ok(own)) = given.map(json::OwnExtras::deserialize) else { return surface };
    surface.extras.shift_remove(Surface::OWN_EXTRAS);
    surface.height_map = map(MapKind::Height, &own.height_texture);
    surface.parallax_depth = own.parallax_depth.unwrap_or(surface.parallax_depth);
    surface.detail_color_map = map(MapKind::DetailColor, &own.detail_color_texture);
    surface.detail_color_strength = strength(&own.detail_color_texture);
    surface.detail_normal_map = map(MapKind::DetailNormal, &own.detail_normal_texture);
    surface.detail_normal_strength = strength(&own.detail_normal_texture);
    if own.normal_texture_is_stand_in {
        surface.normal_map = None;
        surface.normal_strength = 1.0;
    }
    if let Some(added) = &own.additive {
        surface.alpha = Alpha::Additive;
        surface.base_color = added.base_color_factor.unwrap_or(Vec4::ONE);
        surface.base_color_map = map(MapKind::Color, &added.base_color_texture);
    }
    if let Some(triplanar) = &own.triplanar {
        surface.mapping = if triplanar.space == "object" { Mapping::ObjectTriplanar } else { Mapping::WorldTriplanar };
        surface.triplanar_sharpness = triplanar.sharpness.unwrap_or(surface.triplanar_sharpness);
    }
    surface
}
