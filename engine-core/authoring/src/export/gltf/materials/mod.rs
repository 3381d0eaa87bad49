//! Materials, with their maps in glTF's channels.

mod extensions;
mod extras;

use std::sync::Arc;

use engine_core::material::{Alignment, Alpha, Channel, Map, Mipmaps, Sampler, Surface};
use glam::{Affine2, Vec2, Vec3, Vec4};
use serde_json::{Value, json};

use super::Exporter;
use super::pictures::{Encoding, Packing, Picture};
use crate::export::numbers::{number, numbers};

/// As `KHR_texture_basisu`, which allows only Basis Universal, but for plain pixels and BCn.
const KTX2_EXTENSION: &str = "QUINTET_texture_ktx2";

/// The numbers are OpenGL's.
fn sampler(own: &Sampler) -> Value {
    let [wrap_s, wrap_t] = own.wrap.map(|wrap| [10497, 33648, 33071][wrap as usize]);
    let nearest = match own.mipmaps {
        Mipmaps::Unused => 9728,
        Mipmaps::Nearest => 9984,
        Mipmaps::Blended => 9986,
    };
    json!({
        "wrapS": wrap_s,
        "wrapT": wrap_t,
        "magFilter": 9729 - u32::from(own.nearest_when_magnified),
        "minFilter": nearest + u32::from(!own.nearest_when_minified),
    })
}

fn texture_transform(transform: &Affine2) -> Value {
    let across = transform.matrix2.x_axis;
    let down = transform.matrix2.y_axis;
    let direction = across.try_normalize().unwrap_or(-down.perp().normalize_or(Vec2::NEG_X));
    json!({
        "offset": numbers(transform.translation.to_array()),
        "rotation": number(-direction.to_angle()),
        "scale": numbers([across.length(), down.dot(direction.perp())]),
    })
}

impl Exporter {
    /// `picture`, lying as `map` does.
    fn texture(&mut self, map: &Map, picture: Picture) -> Value {
        let source = self.pictures.share(picture);
        let sampler = self.out.share("samplers", sampler(&map.sampler));
        let texture = if self.has_ktx2_images {
            self.out.require(KTX2_EXTENSION);
            json!({ "sampler": sampler, "extensions": { KTX2_EXTENSION: { "source": source } } })
        } else {
            json!({ "source": source, "sampler": sampler })
        };
        let mut used = json!({ "index": self.out.share("textures", texture), "texCoord": map.uv_set });
        if !map.transform.abs_diff_eq(Affine2::IDENTITY, 1e-7) {
            used["extensions"] = json!({ "KHR_texture_transform": texture_transform(&map.transform) });
            self.out.extensions.insert("KHR_texture_transform");
        }
        used
    }

    fn whole_texture(&mut self, map: &Map, encoding: Encoding) -> Value {
        self.texture(map, Picture::Whole(map.image.clone(), encoding))
    }

    /// One texture for up to two maps. Null if there is neither.
    fn packed_texture(&mut self, surface: &Surface, maps: [&Option<Map>; 2], packing: Packing) -> Value {
        let Some(alignment) = Alignment::of(maps.into_iter().flatten()) else { return Value::Null };
        if !alignment.is_exact {
            let name = &surface.name;
            let cause =
                format!("the maps of \"{name}\" that glTF keeps in one image lie differently, so one may be misplaced");
            self.warnings.insert(cause);
        }
        let carrier = alignment.carrier.clone();
        self.texture(&carrier, Picture::Packed { alignment, has_maps: maps.map(Option::is_some), packing })
    }

    /// The texture and its factor. As much of an HDR image's light above 1 as fits goes into the factor.
    fn base_color(&mut self, surface: &Surface) -> (Value, Vec4) {
        let headroom = surface.base_color.truncate().max_element().recip();
        let scale = surface.base_color_map.as_ref().map_or(1.0, |map| map.image.peak().min(headroom).max(1.0));
        let encoding = Encoding::Color { scale };
        let texture = match (&surface.base_color_map, surface.distance_range) {
            (Some(map), Some(range)) => self.whole_texture(map, Encoding::Field { range, edge: surface.distance_edge }),
            (Some(map), None) if surface.opacity_map.is_none() => self.whole_texture(map, encoding),
            (color, _) => {
                self.packed_texture(surface, [color, &surface.opacity_map], Packing::ColorAndOpacity { scale })
            }
        };
        (texture, (surface.base_color.truncate() * scale).extend(surface.base_color.w))
    }

    fn emission(&mut self, surface: &Surface) -> (Value, Vec3) {
        let factor = surface.emission.max(Vec3::ZERO) * self.brightness.glow;
        let Some(map) = &surface.emission_map else { return (Value::Null, factor) };
        let scale = map.image.peak();
        (self.whole_texture(map, Encoding::Color { scale }), factor * scale)
    }

    fn metallic_roughness(&mut self, surface: &Surface) -> Value {
        let Surface { metallic_map, roughness_map, is_gloss, .. } = surface;
        // Both factors read this texture, so an image will do as it is only if it has both, or the other is zero.
        if let Some(map) = roughness_map.as_ref().or(metallic_map.as_ref()) {
            let lies_in = |own: &Map, channel: Channel| {
                let is_alike = own.transform == map.transform && own.uv_set == map.uv_set;
                Arc::ptr_eq(&own.image, &map.image) && own.channel == channel && is_alike
            };
            let has_metallic = metallic_map.as_ref().map_or(surface.metallic == 0.0, |own| lies_in(own, Channel::Blue));
            let has_roughness = roughness_map
                .as_ref()
                .map_or(surface.roughness == 0.0, |own| lies_in(own, Channel::Green) && !is_gloss);
            if has_metallic && has_roughness {
                return self.whole_texture(map, Encoding::Data);
            }
        }
        self.packed_texture(
            surface,
            [roughness_map, metallic_map],
            Packing::RoughnessAndMetallic { is_gloss: *is_gloss },
        )
    }

    fn normal_texture(&mut self, map: &Option<Map>, strength: f32) -> Option<Value> {
        let mut texture = self.whole_texture(map.as_ref()?, Encoding::Data);
        texture["scale"] = number(strength);
        Some(texture)
    }

    fn color_texture(&mut self, map: &Option<Map>) -> Option<Value> {
        Some(self.whole_texture(map.as_ref()?, Encoding::Color { scale: 1.0 }))
    }

    /// A texture that has the map's numbers in `channel`.
    fn channel_texture(&mut self, surface: &Surface, map: &Option<Map>, channel: Channel) -> Option<Value> {
        let own = map.as_ref()?;
        if own.channel == channel {
            return Some(self.whole_texture(own, Encoding::Data));
        }
        let packing = if channel == Channel::Alpha { Packing::Alpha } else { Packing::Grey };
        Some(self.packed_texture(surface, [map, &None], packing))
    }

    fn occlusion(&mut self, surface: &Surface) -> Option<Value> {
        let mut texture = self.channel_texture(surface, &surface.occlusion_map, Channel::Red)?;
        texture["strength"] = number(surface.occlusion_strength.clamp(0.0, 1.0));
        Some(texture)
    }

    /// Its index, and how many UV sets it needs.
    pub(super) fn material(&mut self, surface: &Arc<Surface>) -> (usize, usize) {
        if let Some((_, known)) = self.materials.get(&Arc::as_ptr(surface).addr()) {
            return *known;
        }
        let mut material = self.core_material(surface);
        self.add_own_extras(&mut material, surface);
        let uv_sets = surface.maps().map(|(_, map)| map.uv_set + 1).max().unwrap_or(0);
        let made = (self.out.share("materials", material), uv_sets);
        self.materials.insert(Arc::as_ptr(surface).addr(), (surface.clone(), made));
        made
    }

    /// All that glTF and its extensions can say.
    fn core_material(&mut self, surface: &Surface) -> Value {
        let (base_texture, base_color) = self.base_color(surface);
        let (emission_texture, emission) = self.emission(surface);
        let strength = emission.max_element().max(1.0);
        let (mode, cut_off) = match surface.alpha {
            Alpha::Opaque => (None, None),
            Alpha::CutOut(cut_off) => (Some("MASK"), Some(number(cut_off.max(0.0)))),
            Alpha::Blend | Alpha::Additive => (Some("BLEND"), None),
        };
        let mut material = json!({
            "name": surface.name,
            "pbrMetallicRoughness": {
                "baseColorFactor": numbers(base_color.clamp(Vec4::ZERO, Vec4::ONE).to_array()),
                "baseColorTexture": base_texture,
                "metallicFactor": number(surface.metallic.clamp(0.0, 1.0)),
                "roughnessFactor": number(surface.roughness.clamp(0.0, 1.0)),
                "metallicRoughnessTexture": self.metallic_roughness(surface),
            },
            "normalTexture": self.normal_texture(&surface.normal_map, surface.normal_strength),
            "occlusionTexture": self.occlusion(surface),
            "emissiveTexture": emission_texture,
            "emissiveFactor": (emission != Vec3::ZERO).then(|| numbers((emission / strength).to_array())),
            "alphaMode": mode,
            "alphaCutoff": cut_off,
            "doubleSided": surface.double_sided.then_some(true),
            "extras": surface.extras,
        });
        for (name, value) in self.material_extensions(surface, strength) {
            material["extensions"][name] = value;
            self.out.extensions.insert(name);
        }
        material
    }
}
