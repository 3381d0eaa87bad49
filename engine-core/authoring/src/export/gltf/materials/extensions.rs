//! Khronos's material extensions. Each is written only where it changes the look.

use engine_core::material::{Channel, Surface};
use glam::Vec3;
use serde_json::{Value, json};

use crate::export::gltf::Exporter;
use crate::export::numbers::{number, numbers};

fn volume(exporter: &mut Exporter, surface: &Surface) -> Option<Value> {
    let absorbs = surface.attenuation_color != Vec3::ONE;
    (surface.transmits() && surface.thickness > 0.0).then(|| {
        json!({
            "thicknessFactor": number(surface.thickness),
            "thicknessTexture": exporter.channel_texture(surface, &surface.thickness_map, Channel::Green),
            "attenuationColor": absorbs.then(|| numbers(surface.attenuation_color.to_array())),
            "attenuationDistance": absorbs.then(|| number(surface.attenuation_distance)),
        })
    })
}

fn transmission(exporter: &mut Exporter, surface: &Surface) -> Option<Value> {
    surface.transmits().then(|| {
        json!({
            "transmissionFactor": number(surface.transmission),
            "transmissionTexture": exporter.channel_texture(surface, &surface.transmission_map, Channel::Red),
        })
    })
}

fn ior(surface: &Surface) -> Option<Value> {
    // Zero stands for an infinite index.
    let ior = if surface.ior >= Surface::MAX_IOR { 0.0 } else { surface.ior };
    (ior != 1.5).then(|| json!({ "ior": number(ior) }))
}

fn specular(exporter: &mut Exporter, surface: &Surface) -> Option<Value> {
    let has_maps = surface.specular_map.is_some() || surface.specular_color_map.is_some();
    (has_maps || surface.specular != 1.0 || surface.specular_color != Vec3::ONE).then(|| {
        json!({
            "specularFactor": number(surface.specular),
            "specularTexture": exporter.channel_texture(surface, &surface.specular_map, Channel::Alpha),
            "specularColorFactor": numbers(surface.specular_color.to_array()),
            "specularColorTexture": exporter.color_texture(&surface.specular_color_map),
        })
    })
}

fn clearcoat(exporter: &mut Exporter, surface: &Surface) -> Option<Value> {
    let Surface { clearcoat_roughness_map, clearcoat_normal_map, .. } = surface;
    (surface.clearcoat > 0.0).then(|| {
        json!({
            "clearcoatFactor": number(surface.clearcoat),
            "clearcoatTexture": exporter.channel_texture(surface, &surface.clearcoat_map, Channel::Red),
            "clearcoatRoughnessFactor": number(surface.clearcoat_roughness),
            "clearcoatRoughnessTexture": exporter.channel_texture(surface, clearcoat_roughness_map, Channel::Green),
            "clearcoatNormalTexture": exporter.normal_texture(clearcoat_normal_map, surface.clearcoat_normal_strength),
        })
    })
}

fn sheen(exporter: &mut Exporter, surface: &Surface) -> Option<Value> {
    (surface.sheen_color != Vec3::ZERO).then(|| {
        json!({
            "sheenColorFactor": numbers(surface.sheen_color.to_array()),
            "sheenColorTexture": exporter.color_texture(&surface.sheen_color_map),
            "sheenRoughnessFactor": number(surface.sheen_roughness),
            "sheenRoughnessTexture": exporter.channel_texture(surface, &surface.sheen_roughness_map, Channel::Alpha),
        })
    })
}

impl Exporter {
    /// Each by its name. `glow` is what the emissive factor has been divided by.
    pub(super) fn material_extensions(&mut self, surface: &Surface, glow: f32) -> Vec<(&'static str, Value)> {
        // glTF allows none of the others beside this one.
        if surface.unlit {
            return vec![("KHR_materials_unlit", json!({}))];
        }
        let all = [
            ("KHR_materials_emissive_strength", (glow > 1.0).then(|| json!({ "emissiveStrength": number(glow) }))),
            ("KHR_materials_transmission", transmission(self, surface)),
            ("KHR_materials_volume", volume(self, surface)),
            ("KHR_materials_ior", ior(surface)),
            ("KHR_materials_specular", specular(self, surface)),
            ("KHR_materials_clearcoat", clearcoat(self, surface)),
            ("KHR_materials_sheen", sheen(self, surface)),
        ];
        all.into_iter().filter_map(|(name, value)| Some((name, value?))).collect()
    }
}
