//! From a material to the surface that draws it, and back.

use std::sync::Arc;

use glam::Vec3;

use super::{Alpha, AlphaMode, Map, MapKind, MapPlacing, Material, Surface, UvSet};
use crate::Reflect;
use crate::assets::AssetRef;
use crate::image::{Image, ImageUse};
use crate::reflect::Value;

impl Material {
    /// The surface that draws this material.
    ///
    /// `image` is asked for each texture that is set. One that it does not give is left out.
    pub fn surface(&self, name: &str, mut image: impl FnMut(&AssetRef, ImageUse) -> Option<Arc<Image>>) -> Surface {
        let mut surface = self.untextured_surface(name).clamped();
        for kind in MapKind::ALL.into_iter().filter(|kind| self.texture(*kind).is_set()) {
            let placing = self.placing(kind);
            let sampler = placing.sampler();
            let Some(image) = image(self.texture(kind), kind.image_use(surface.alpha, sampler)) else { continue };
            *surface.map_mut(kind) = Some(Map {
                image,
                channel: self.channel(kind).unwrap_or_default(),
                uv_set: placing.uv_set as usize,
                transform: placing.transform(),
                sampler,
            });
        }
        surface
    }

    fn untextured_surface(&self, name: &str) -> Surface {
        Surface {
            name: name.to_owned(),
            base_color: self.base_color,
            metallic: self.metallic,
            roughness: self.roughness,
            normal_strength: self.normal_strength,
            occlusion_strength: self.occlusion_strength,
            transmission: self.transmission,
            thickness: self.thickness,
            attenuation_color: self.attenuation_color,
            attenuation_distance: self.attenuation_distance,
            ior: self.ior,
            specular: self.specular,
            specular_color: self.specular_color,
            clearcoat: self.clearcoat,
            clearcoat_roughness: self.clearcoat_roughness,
            clearcoat_normal_strength: self.clearcoat_normal_strength,
            sheen_color: self.sheen_color,
            sheen_roughness: self.sheen_roughness,
            parallax_depth: self.parallax_depth,
            detail_color_strength: self.detail_color_strength,
            detail_normal_strength: self.detail_normal_strength,
            mapping: self.mapping,
            triplanar_sharpness: self.triplanar_sharpness,
            double_sided: self.double_sided,
            unlit: self.unlit,
            is_gloss: self.roughness_is_gloss,
            emission: self.emission * self.emission_strength,
            alpha: match self.alpha_mode {
                AlphaMode::Opaque => Alpha::Opaque,
                AlphaMode::CutOut => Alpha::CutOut(self.alpha_cut_off),
                AlphaMode::Blend => Alpha::Blend,
                AlphaMode::Additive => Alpha::Additive,
            },
            ..Surface::default()
        }
    }

    /// The material that looks like `surface`. `texture` is asked for the asset that holds each map's image.
    ///
    /// # Errors
    /// The first that `texture` returns.
    pub fn from_surface<E>(
        surface: &Surface,
        mut texture: impl FnMut(MapKind, &Map) -> Result<AssetRef, E>,
    ) -> Result<Self, E> {
        let mut material = Self::untextured(surface);
        for (kind, map) in surface.maps() {
            *material.texture_mut(kind) = texture(kind, map)?;
            material.set_channel(kind, map.channel);
        }
        material.place_maps(surface);
        Ok(material.within_ranges())
    }

    /// With each number in the range that a file allows. A model's may lie beyond that.
    fn within_ranges(&self) -> Self {
        let mut fields = self.to_value().as_fields().cloned().unwrap_or_default();
        for field in Self::schema().fields() {
            let Value::Float(number) = *field.value_in(&fields) else { continue };
            let least = field.hints.min.map_or(f32::MIN, |min| min as f32);
            let most = field.hints.max.map_or(f32::MAX, |max| max as f32);
            let fitted = (!number.is_nan()).then(|| Value::Float(number.clamp(least, most)));
            fields = fields.with(&field.about.name, fitted);
        }
        Self::from_value(&Value::Struct(fields)).unwrap_or_default()
    }

    fn untextured(surface: &Surface) -> Self {
        let emission = surface.emission.min(Vec3::MAX);
        let glow = emission.max_element().max(1.0);
        let mut material = Self {
            base_color: surface.base_color,
            metallic: surface.metallic,
            roughness: surface.roughness,
            normal_strength: surface.normal_strength,
            occlusion_strength: surface.occlusion_strength,
            transmission: surface.transmission,
            thickness: surface.thickness,
            attenuation_color: surface.attenuation_color,
            attenuation_distance: surface.attenuation_distance,
            ior: surface.ior,
            specular: surface.specular,
            specular_color: surface.specular_color,
            clearcoat: surface.clearcoat,
            clearcoat_roughness: surface.clearcoat_roughness,
            clearcoat_normal_strength: surface.clearcoat_normal_strength,
            sheen_color: surface.sheen_color,
            sheen_roughness: surface.sheen_roughness,
            parallax_depth: surface.parallax_depth,
            detail_color_strength: surface.detail_color_strength,
            detail_normal_strength: surface.detail_normal_strength,
            mapping: surface.mapping,
            triplanar_sharpness: surface.triplanar_sharpness,
            double_sided: surface.double_sided,
            unlit: surface.unlit,
            roughness_is_gloss: surface.is_gloss,
            emission: emission / glow,
            emission_strength: glow,
            ..Self::default()
        };
        match surface.alpha {
            Alpha::Opaque => {}
            Alpha::CutOut(cut_off) => {
                material.alpha_mode = AlphaMode::CutOut;
                // glTF allows a cut-off above 1. Scaling it and the opacity alike leaves the same holes.
                let scale = cut_off.max(1.0);
                material.alpha_cut_off = cut_off / scale;
                material.base_color.w /= scale;
            }
            Alpha::Blend => material.alpha_mode = AlphaMode::Blend,
            Alpha::Additive => material.alpha_mode = AlphaMode::Additive,
        }
        material
    }

    /// The first map gives the placing that all share. Any that lies otherwise keeps its own.
    fn place_maps(&mut self, surface: &Surface) {
        let placings: Vec<_> = surface.maps().map(|(kind, map)| MapPlacing::of(kind, map)).collect();
        let Some(shared) = placings.first() else { return };
        self.uv_tiling = shared.tiling;
        self.uv_offset = shared.offset;
        self.uv_rotation = shared.rotation;
        self.uv_set = shared.uv_set;
        self.filter = shared.filter;
        self.wrap_u = shared.wrap_u;
        self.wrap_v = shared.wrap_v;
        if let Some(detail) = placings.iter().find(|own| own.map.is_detail())
            && (detail.tiling / shared.tiling).is_finite()
        {
            self.detail_tiling = detail.tiling / shared.tiling;
        }
        let is_baked = |own: &MapPlacing| own.map == MapKind::Occlusion && own.uv_set == UvSet::Second;
        self.occlusion_is_baked = shared.uv_set == UvSet::First && placings.iter().any(is_baked);
        self.own_placings = placings.iter().copied().filter(|own| *own != self.placing(own.map)).collect();
    }
}
