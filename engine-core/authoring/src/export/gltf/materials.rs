use std::sync::Arc;

use engine_core::material::{Alpha, Map, Mipmaps, Sampler, Surface};
use glam::{Affine2, Vec2, Vec3, Vec4};
use serde_json::{Value, json};

use super::Exporter;
use super::pictures::Picture;
use crate::export::json::{number, numbers};

/// The numbers are OpenGL's.
fn sampler(own: &Sampler) -> Value {
    let [wrap_s, wrap_t] = own.wrap.map(|wrap| [10497, 33648, 33071][wrap as usize]);
    let nearest = match own.mipmaps {
        Mipmaps::Unused => 9728,
        Mipmaps::Nearest => 9984,
        Mipmaps::Blended => 9986,
    };
    json!({ "wrapS": wrap_s, "wrapT": wrap_t, "magFilter": 9729 - u32::from(own.nearest_when_magnified), "minFilter": nearest + u32::from(!own.nearest_when_minified) })
}

impl Exporter {
    /// `picture`, lying as `map` does.
    fn texture(&mut self, map: Option<&Map>, picture: impl FnOnce(&Map) -> Picture) -> Value {
        let Some((map, picture)) = map.map(|map| (map, picture(map))) else { return Value::Null };
        let source = self.pictures.share(picture);
        let texture = json!({ "source": source, "sampler": self.out.share("samplers", sampler(&map.sampler)) });
        let mut used = json!({ "index": self.out.share("textures", texture), "texCoord": map.uv_set });
        if map.transform != Affine2::IDENTITY {
            let (across, down) = (map.transform.matrix2.x_axis, map.transform.matrix2.y_axis);
            let direction = across.try_normalize().unwrap_or(-down.perp().normalize_or(Vec2::NEG_X));
            let scale = [across.length(), down.dot(direction.perp())];
            used["extensions"] = json!({ "KHR_texture_transform": { "offset": numbers(map.transform.translation.to_array()), "rotation": number(-direction.to_angle()), "scale": numbers(scale) } });
            self.out.extensions.insert("KHR_texture_transform");
        }
        used
    }

    /// Its index, and how many UV sets it needs.
    pub(super) fn material(&mut self, surface: &Arc<Surface>) -> (usize, usize) {
        if let Some((_, known)) = self.materials.get(&Arc::as_ptr(surface).addr()) {
            return *known;
        }
        let Surface {
            base_color_map: color,
            opacity_map: opacity,
            metallic_map: metal,
            roughness_map: rough,
            normal_map,
            occlusion_map,
            emission_map,
            ..
        } = &**surface;
        let one = |map: &Option<Map>, is_inverted| {
            map.iter().map(|it| (it.into(), it.channel as usize, is_inverted)).collect::<Vec<_>>()
        };
        let own = |channel: usize| color.iter().map(|it| (it.into(), channel, false)).collect::<Vec<_>>();
        let base = self.texture(color.as_ref().or(opacity.as_ref()), |map| match (surface.distance_range, opacity) {
            (Some(range), _) => Picture::Field(map.into(), range.to_bits()),
            (None, None) => Picture::Whole(map.into()),
            (None, Some(_)) => Picture::Packed([own(0), own(1), own(2), [own(3), one(opacity, false)].concat()]),
        });
        // Both factors read this texture, so it can be an image as it is only if both are mapped or the other is zero.
        let is_shared = (metal.is_some() || surface.metallic == 0.0) && (rough.is_some() || surface.roughness == 0.0);
        let pack = if is_shared { Picture::packed } else { Picture::Packed };
        let metal_rough = self.texture(rough.as_ref().or(metal.as_ref()), |_| {
            pack([vec![], one(rough, surface.is_gloss), one(metal, false), vec![]])
        });
        let mut occlusion = self
            .texture(occlusion_map.as_ref(), |_| Picture::packed([one(occlusion_map, false), vec![], vec![], vec![]]));
        let [mut normal, emission] =
            [normal_map, emission_map].map(|map| self.texture(map.as_ref(), |map| Picture::Whole(map.into())));
        normal.as_object_mut().map(|it| it.insert("scale".into(), number(surface.normal_strength)));
        occlusion
            .as_object_mut()
            .map(|it| it.insert("strength".into(), number(surface.occlusion_strength.clamp(0.0, 1.0))));

        let strength = surface.emission.max_element().max(1.0);
        let extensions = [
            ("KHR_materials_unlit", surface.unlit.then(|| json!({}))),
            (
                "KHR_materials_emissive_strength",
                (strength > 1.0 && !surface.unlit).then(|| json!({ "emissiveStrength": number(strength) })),
            ),
        ];
        let extensions: Vec<_> = extensions.into_iter().filter_map(|(name, value)| Some((name, value?))).collect();
        self.out.extensions.extend(extensions.iter().map(|(name, _)| name));
        let (mode, cut_off) = match surface.alpha {
            Alpha::Opaque => (None, None),
            Alpha::CutOut(cut_off) => (Some("MASK"), Some(number(cut_off.max(0.0)))),
            Alpha::Blend => (Some("BLEND"), None),
        };
        let material = json!({
            "name": surface.name,
            "pbrMetallicRoughness": {
                "baseColorFactor": numbers(surface.base_color.clamp(Vec4::ZERO, Vec4::ONE).to_array()),
                "baseColorTexture": base,
                "metallicFactor": number(surface.metallic.clamp(0.0, 1.0)),
                "roughnessFactor": number(surface.roughness.clamp(0.0, 1.0)),
                "metallicRoughnessTexture": metal_rough,
            },
            "normalTexture": normal,
            "occlusionTexture": occlusion,
            "emissiveTexture": emission,
            "emissiveFactor": (surface.emission != Vec3::ZERO).then(|| numbers((surface.emission.max(Vec3::ZERO) / strength).to_array())),
            "alphaMode": mode,
            "alphaCutoff": cut_off,
            "doubleSided": surface.double_sided.then_some(true),
            "extensions": extensions.into_iter().collect::<Value>(),
        });
        let uv_sets = [color, opacity, metal, rough, normal_map, occlusion_map, emission_map]
            .into_iter()
            .flatten()
            .map(|it| it.uv_set + 1)
            .max();
        let made = (self.out.share("materials", material), uv_sets.unwrap_or(0));
        self.materials.insert(Arc::as_ptr(surface).addr(), (surface.clone(), made));
        made
    }
}
