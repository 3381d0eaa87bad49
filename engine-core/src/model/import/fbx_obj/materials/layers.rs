//! Glass, coats and sheen, where a file clearly means them.
//!
//! Most exporters write an index of refraction, a transmission colour and a specular colour into every material,
//! whatever it is. So those count only beside something that says that they are meant.

use glam::{Vec3, Vec4};

use super::{Reader, amount, as_normal_map, number, texture, value};
use crate::material::{Alpha, MapKind, Surface};

fn tint(slot: &ufbx::MaterialMap) -> Vec3 {
    value(slot).map_or(Vec3::ONE, Vec4::truncate)
}

impl<'a> Reader<'a> {
    /// Whether its shader is one of those that have weighted layers, as glTF's has.
    pub(super) fn is_layered(&self) -> bool {
        use ufbx::ShaderType::{
            ArnoldStandardSurface, E3DsMaxPhysicalMaterial, GltfMaterial, OpenpbrMaterial, OslStandardSurface,
        };
        matches!(
            self.given.shader_type,
            OslStandardSurface | ArnoldStandardSurface | E3DsMaxPhysicalMaterial | GltfMaterial | OpenpbrMaterial
        )
    }

    /// The textures of the layers that are on.
    pub(super) fn layer_textures(&self) -> Vec<(MapKind, &'a ufbx::Texture)> {
        let ufbx::Material { pbr, features, .. } = self.given;
        let mut textures = Vec::new();
        if features.coat.enabled {
            textures.push((MapKind::Clearcoat, texture(&pbr.coat_factor)));
            textures.push((MapKind::ClearcoatRoughness, texture(&pbr.coat_roughness)));
            textures.push((MapKind::ClearcoatNormal, texture(&pbr.coat_normal)));
        }
        if features.sheen.enabled {
            textures.push((MapKind::SheenColor, texture(&pbr.sheen_color).or(texture(&pbr.sheen_factor))));
            textures.push((MapKind::SheenRoughness, texture(&pbr.sheen_roughness)));
        }
        if self.is_layered() && features.transmission.enabled {
            textures.push((MapKind::Transmission, texture(&pbr.transmission_factor)));
        }
        if self.is_layered() && features.specular.enabled {
            textures.push((MapKind::Specular, texture(&pbr.specular_factor)));
            textures.push((MapKind::SpecularColor, texture(&pbr.specular_color)));
        }
        textures.into_iter().filter_map(|(kind, texture)| Some((kind, texture?))).collect()
    }

    pub(super) fn add_layers(&self, surface: &mut Surface) {
        let ufbx::Material { pbr, features, .. } = self.given;
        if features.coat.enabled {
            surface.clearcoat = amount(&pbr.coat_factor).unwrap_or(0.0);
            surface.clearcoat_roughness = amount(&pbr.coat_roughness).unwrap_or(0.0);
        }
        if self.source.obj.is_some() {
            surface.sheen_color = value(&pbr.sheen_color).map_or(Vec3::ZERO, Vec4::truncate);
            self.add_mtl_glass(surface);
        } else if self.is_layered() {
            self.add_weighted_layers(surface);
        }
        for (kind, texture) in self.layer_textures() {
            self.add_layer_map(surface, kind, texture);
        }
    }

    fn add_weighted_layers(&self, surface: &mut Surface) {
        let ufbx::Material { pbr, features, .. } = self.given;
        surface.ior = amount(&pbr.specular_ior).filter(|ior| *ior >= 1.0).unwrap_or(surface.ior);
        if features.specular.enabled {
            surface.specular = amount(&pbr.specular_factor).unwrap_or(1.0);
            surface.specular_color = tint(&pbr.specular_color);
        }
        if features.sheen.enabled {
            // A glTF material has only the colour.
            let stated = if pbr.sheen_color.has_value { 1.0 } else { 0.0 };
            surface.sheen_color = tint(&pbr.sheen_color) * amount(&pbr.sheen_factor).unwrap_or(stated);
            surface.sheen_roughness = amount(&pbr.sheen_roughness).unwrap_or(surface.sheen_roughness);
        }
        if features.transmission.enabled {
            surface.transmission = amount(&pbr.transmission_factor).unwrap_or(0.0).min(1.0);
            if self.given.shader_type != ufbx::ShaderType::GltfMaterial {
                // These shaders tint what passes through by a colour of its own, and ours by the base colour.
                let passing = tint(&pbr.transmission_color).extend(surface.base_color.w);
                surface.base_color = surface.base_color.lerp(passing, surface.transmission);
            }
        }
    }

    fn add_mtl_glass(&self, surface: &mut Surface) {
        let element = &self.given.element;
        let Some(filter) = value(&self.given.pbr.transmission_color) else { return };
        let ior = number(element, "Ni").filter(|ior| *ior > 1.0);
        if self.source.is_from_blender {
            // Blender writes its transmission weight there, and only if it has one.
            surface.transmission = filter.truncate().element_sum() / 3.0;
        } else if matches!(number(element, "illum"), Some(6.0 | 7.0))
            && ior.is_some()
            && filter.truncate() != Vec3::ZERO
        {
            // These two illumination models refract. Their `d` is for programs that cannot.
            surface.transmission = 1.0;
            if surface.base_color.w < 1.0 {
                surface.alpha = Alpha::Opaque;
            }
            surface.base_color = filter.with_w(1.0);
        }
        if surface.transmission > 0.0 {
            surface.ior = ior.unwrap_or(surface.ior);
        }
    }

    /// A texture takes the place of its number or colour.
    fn add_layer_map(&self, surface: &mut Surface, kind: MapKind, texture: &ufbx::Texture) {
        let Some(map) = self.map(kind, Some(texture), Alpha::Opaque) else { return };
        *surface.map_mut(kind) = Some(if kind.is_normal() { as_normal_map(map) } else { map });
        let pbr = &self.given.pbr;
        match kind {
            MapKind::Clearcoat => surface.clearcoat = 1.0,
            MapKind::ClearcoatRoughness => surface.clearcoat_roughness = 1.0,
            MapKind::SheenColor if pbr.sheen_color.texture.is_none() => surface.sheen_color = tint(&pbr.sheen_color),
            MapKind::SheenColor => surface.sheen_color = Vec3::splat(amount(&pbr.sheen_factor).unwrap_or(1.0)),
            MapKind::SheenRoughness => surface.sheen_roughness = 1.0,
            MapKind::Transmission => surface.transmission = 1.0,
            MapKind::Specular => surface.specular = 1.0,
            MapKind::SpecularColor => surface.specular_color = Vec3::ONE,
            _ => {}
        }
    }
}
