//! What glTF cannot say of a material: kept in its extras, with the closest stand-in for other programs.

use std::sync::{Arc, LazyLock};

use engine_core::image::Image;
use engine_core::material::{Alpha, Channel, Map, Mapping, Surface};
use glam::Vec3;
use image::RgbaImage;
use serde_json::{Value, json};

use crate::export::gltf::Exporter;
use crate::export::gltf::pictures::Packing;
use crate::export::gltf::writer::pruned;
use crate::export::numbers::{number, numbers};

static FLAT_NORMALS: LazyLock<Arc<Image>> =
    LazyLock::new(|| Arc::new(RgbaImage::from_pixel(1, 1, [128, 128, 255, 255].into()).into()));

fn triplanar(surface: &Surface) -> Option<Value> {
    let space = match surface.mapping {
        Mapping::Uv => return None,
        Mapping::WorldTriplanar => "world",
        Mapping::ObjectTriplanar => "object",
    };
    Some(json!({ "space": space, "sharpness": number(surface.triplanar_sharpness) }))
}

impl Exporter {
    pub(super) fn add_own_extras(&mut self, material: &mut Value, surface: &Surface) {
        let mut own = json!({
            "heightTexture": self.channel_texture(surface, &surface.height_map, Channel::Red),
            "parallaxDepth": surface.height_map.is_some().then(|| number(surface.parallax_depth)),
            "detailColorTexture": self.detail_color(surface),
            "detailNormalTexture": self.normal_texture(&surface.detail_normal_map, surface.detail_normal_strength),
            "triplanar": triplanar(surface),
        });
        if let Some(stand_in) = self.stand_in_normals(surface) {
            material["normalTexture"] = stand_in;
            own["normalTextureIsStandIn"] = true.into();
        }
        if surface.alpha == Alpha::Additive {
            own["additive"] = self.blend_instead_of_adding(&mut material["pbrMetallicRoughness"], surface);
        }
        let own = pruned(own);
        if own != json!({}) {
            material["extras"][Surface::OWN_EXTRAS] = own;
        }
    }

    fn detail_color(&mut self, surface: &Surface) -> Option<Value> {
        let mut texture = self.color_texture(&surface.detail_color_map)?;
        texture["strength"] = number(surface.detail_color_strength);
        Some(texture)
    }

    /// For a surface without a normal map: its detail normals, or else flat ones if its coat has bumps.
    ///
    /// glTF makes tangents for a coat only from the material's own normal texture.
    fn stand_in_normals(&mut self, surface: &Surface) -> Option<Value> {
        if surface.normal_map.is_some() || surface.unlit {
            return None;
        }
        if surface.detail_normal_map.is_some() {
            return self.normal_texture(&surface.detail_normal_map, surface.detail_normal_strength);
        }
        let coat = surface.clearcoat_normal_map.as_ref()?;
        self.normal_texture(&Some(Map { image: FLAT_NORMALS.clone(), ..coat.clone() }), 0.0)
    }

    /// Makes the base colour in `pbr` as see-through as its light is dark. Returns the base colour as it was.
    fn blend_instead_of_adding(&mut self, pbr: &mut Value, surface: &Surface) -> Value {
        let original =
            json!({ "baseColorFactor": pbr["baseColorFactor"], "baseColorTexture": pbr["baseColorTexture"] });
        let color = surface.base_color.truncate().clamp(Vec3::ZERO, Vec3::ONE);
        let glows = surface.emission != Vec3::ZERO && !surface.unlit;
        let (light_map, tint, brightness) = if glows {
            (surface.emission_map.as_ref().or(surface.base_color_map.as_ref()), color, 1.0)
        } else {
            let brightness = color.max_element();
            (surface.base_color_map.as_ref(), color / brightness.max(f32::MIN_POSITIVE), brightness)
        };
        let opacity = (brightness * surface.base_color.w).clamp(0.0, 1.0);
        pbr["baseColorFactor"] = numbers(tint.extend(opacity).to_array());
        let maps = [&light_map.cloned(), &surface.opacity_map];
        pbr["baseColorTexture"] = self.packed_texture(surface, maps, Packing::BrightnessAsOpacity);
        original
    }
}
