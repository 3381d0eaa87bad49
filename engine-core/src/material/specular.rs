//! Converts the specular-glossiness model to metallic-roughness.

use glam::{Vec2, Vec3, Vec4};

use super::{Alignment, Channel, Map, Surface};
use crate::image::to_bytes;

/// What a non-metal reflects when seen head on.
const DIELECTRIC: f32 = 0.04;

/// A material of glTF's `KHR_materials_pbrSpecularGlossiness`. Each map multiplies its factor.
pub struct SpecularGlossiness {
    pub diffuse: Vec4,
    pub diffuse_map: Option<Map>,
    /// The specular colour, and in alpha the glossiness.
    pub specular: Vec4,
    pub specular_map: Option<Map>,
}

fn brightness(color: Vec3) -> f32 {
    (color * color).dot(Vec3::new(0.299, 0.587, 0.114)).sqrt()
}

/// The base colour and the metalness that reflect as much, both diffusely and specularly.
fn converted(diffuse: Vec4, specular: Vec3) -> (Vec4, f32) {
    let scattered = diffuse.truncate() * (1.0 - specular.max_element()) / (1.0 - DIELECTRIC);
    if brightness(specular) <= DIELECTRIC {
        return (diffuse, 0.0);
    }
    // With base colour B and metalness m: scattered = B·(1 − m), and specular = DIELECTRIC·(1 − m) + B·m.
    let linear = brightness(scattered) + brightness(specular) - 2.0 * DIELECTRIC;
    let constant = DIELECTRIC - brightness(specular);
    let root = (linear * linear - 4.0 * DIELECTRIC * constant).sqrt();
    let metallic = ((root - linear) / (2.0 * DIELECTRIC)).clamp(0.0, 1.0);
    let as_dielectric = scattered / (1.0 - metallic).max(1e-6);
    let as_metal = (specular - DIELECTRIC * (1.0 - metallic)) / metallic.max(1e-6);
    let base = as_dielectric.lerp(as_metal, metallic * metallic).clamp(Vec3::ZERO, Vec3::ONE);
    (base.extend(diffuse.w), metallic)
}

impl SpecularGlossiness {
    /// `surface`, with its base colour, metalness and roughness from this.
    pub fn applied_to(self, surface: Surface) -> Surface {
        let (base_color, metallic) = converted(self.diffuse, self.specular.truncate());
        // With no metal and no specular map, the diffuse map serves as it is.
        let is_plain = self.specular_map.is_none() && metallic == 0.0;
        match Alignment::of(self.diffuse_map.iter().chain(&self.specular_map)) {
            Some(alignment) if !is_plain => self.with_converted_maps(&alignment, surface),
            _ => Surface {
                base_color,
                base_color_map: self.diffuse_map,
                metallic,
                metallic_map: None,
                roughness: 1.0 - self.specular.w,
                roughness_map: None,
                ..surface
            },
        }
    }

    /// Converts each texel, into a base colour map and one that packs roughness and metalness as glTF does.
    fn with_converted_maps(&self, alignment: &Alignment, surface: Surface) -> Surface {
        let diffuse_layer = self.diffuse_map.as_ref().and(alignment.layers.first());
        let specular_layer = self.specular_map.as_ref().and(alignment.layers.last());
        let color_and_packed = |uv: Vec2| {
            let sample = |layer: Option<&Map>| layer.map_or(Vec4::ONE, |layer| layer.sample(uv, true));
            let specular = self.specular * sample(specular_layer);
            let (color, metallic) = converted(self.diffuse * sample(diffuse_layer), specular.truncate());
            (color, Vec4::new(1.0, 1.0 - specular.w, metallic, 1.0))
        };
        let packed = alignment.map(alignment.paint(|uv| to_bytes(color_and_packed(uv).1, false)));
        let color = alignment.map(alignment.paint(|uv| to_bytes(color_and_packed(uv).0, true)));
        Surface {
            base_color: Vec4::ONE,
            base_color_map: Some(color),
            metallic: 1.0,
            metallic_map: Some(Map { channel: Channel::Blue, ..packed.clone() }),
            roughness: 1.0,
            roughness_map: Some(Map { channel: Channel::Green, ..packed }),
            ..surface
        }
    }
}
