//! The materials of FBX and MTL files, as metallic-roughness surfaces.

mod layers;

use std::sync::Arc;

use glam::{Vec3, Vec4};

use super::textures::{file_name, file_texture, stated_channel};
use super::{Source, color, name_of, nodes, number, property};
use crate::image::Image;
use crate::material::{Alpha, Channel, Map, MapKind, Sampler, Surface, normals_from_heights};
use crate::text::UniqueNames;

/// The greatest specular exponent of an MTL file, which stands for a mirror.
const MTL_SHININESS: f32 = 1000.0;

pub fn read(source: &Source) -> Vec<Arc<Surface>> {
    let materials = &source.scene.materials;
    let mut names = UniqueNames::default();
    let mut surfaces = Vec::new();
    for given in materials {
        let name = names.next(&name_of(&given.element), "Material");
        surfaces.push(Arc::new(Reader { source, given }.surface(name)));
    }
    surfaces
}

/// Reads one material.
struct Reader<'a> {
    source: &'a Source<'a>,
    given: &'a ufbx::Material,
}

/// The texture that a material has for each of our maps.
struct Textures<'a> {
    color: Option<&'a ufbx::Texture>,
    opacity: Option<&'a ufbx::Texture>,
    roughness: Option<&'a ufbx::Texture>,
    gloss: Option<&'a ufbx::Texture>,
    metallic: Option<&'a ufbx::Texture>,
    bump: Option<&'a ufbx::Texture>,
    occlusion: Option<&'a ufbx::Texture>,
    emission: Option<&'a ufbx::Texture>,
}

/// A slot's colour or numbers. `None` if the file gives none.
fn value(slot: &ufbx::MaterialMap) -> Option<Vec4> {
    Some(color(slot.value_vec4)).filter(|value| slot.has_value && value.is_finite())
}

/// A slot's one number, and no less than zero.
fn amount(slot: &ufbx::MaterialMap) -> Option<f32> {
    value(slot).map(|value| value.x.max(0.0))
}

fn texture(slot: &ufbx::MaterialMap) -> Option<&ufbx::Texture> {
    slot.texture.as_deref()
}

fn is_same_file(a: Option<&ufbx::Texture>, b: Option<&ufbx::Texture>) -> bool {
    a.zip(b).is_some_and(|(a, b)| file_name(a) == file_name(b))
}

/// Whether opacity is mostly all or nothing, as it is for leaves and not for glass.
fn is_stencil(image: &Image, channel: Channel) -> bool {
    let pixels = image.byte_pixels();
    let in_between = pixels.iter().filter(|pixel| (16..240).contains(&pixel[channel as usize])).count();
    in_between * 4 <= pixels.len()
}

impl<'a> Reader<'a> {
    /// Whether it has only the old Lambert or Phong properties.
    fn is_classic(&self) -> bool {
        use ufbx::ShaderType::{BlenderPhong, FbxLambert, FbxPhong, Unknown};
        matches!(self.given.shader_type, Unknown | FbxLambert | FbxPhong | BlenderPhong)
    }

    /// The texture of the first of these properties that has one.
    fn named(&self, properties: &[&str]) -> Option<&'a ufbx::Texture> {
        let slot_named =
            |name: &&str| self.given.textures.iter().find(|slot| slot.material_prop.eq_ignore_ascii_case(name));
        properties.iter().find_map(slot_named).map(|slot| &*slot.texture)
    }

    fn textures(&self) -> Textures<'a> {
        let pbr = &self.given.pbr;
        let shininess = self.named(&["Ns", "ShininessExponent", "Shininess"]);
        let roughness = texture(&pbr.roughness).filter(|texture| !is_same_file(Some(texture), shininess));
        let mut roughness = self.named(&["Pr"]).or(roughness);
        let mut metallic = texture(&pbr.metalness);
        if self.source.is_from_blender {
            // Blender puts roughness where others put its opposite, and metalness where they put a reflection.
            roughness = roughness.or(shininess);
            metallic = metallic.or(self.named(&["refl", "ReflectionFactor", "ReflectionColor"]));
        }
        Textures {
            color: texture(&pbr.base_color).or(self.named(&["Kd"])),
            opacity: texture(&pbr.opacity).or(self.named(&["d", "TransparentColor", "TransparencyFactor"])),
            roughness,
            gloss: texture(&pbr.glossiness).or(shininess),
            metallic,
            bump: self.named(&["norm", "Kn"]).or(texture(&pbr.normal_map)).or(self.named(&["bump"])),
            occlusion: texture(&pbr.ambient_occlusion).or(self.named(&["ao"])),
            emission: texture(&pbr.emission_color),
        }
    }

    fn map(&self, kind: MapKind, texture: Option<&ufbx::Texture>, alpha: Alpha) -> Option<Map> {
        self.source.map(self.given, texture?, kind.image_use(alpha, Sampler::default()))
    }

    /// In these formats a texture takes the place of its number or colour; it does not multiply it.
    fn surface(&self, name: String) -> Surface {
        let pbr = &self.given.pbr;
        let textures = self.textures();
        let data = |kind, texture| self.map(kind, texture, Alpha::Opaque);
        let emission_map = data(MapKind::Emission, textures.emission);
        let emission = if emission_map.is_some() { Some(Vec4::ONE) } else { value(&pbr.emission_color) };
        let mut surface = Surface {
            name,
            metallic_map: data(MapKind::Metallic, textures.metallic),
            roughness_map: data(MapKind::Roughness, textures.roughness.or(textures.gloss)),
            is_gloss: textures.roughness.is_none() && textures.gloss.is_some(),
            normal_map: data(MapKind::Normal, textures.bump).map(as_normal_map),
            normal_strength: self.bump_strength(textures.bump),
            occlusion_map: data(MapKind::Occlusion, textures.occlusion),
            emission: emission.unwrap_or_default().truncate() * amount(&pbr.emission_factor).unwrap_or(1.0),
            emission_map,
            double_sided: self.given.features.double_sided.enabled,
            unlit: self.given.features.unlit.enabled,
            extras: nodes::custom_properties(&self.given.element),
            ..Surface::default()
        };
        surface.metallic = if surface.metallic_map.is_some() { 1.0 } else { self.metallic() };
        surface.roughness = if surface.roughness_map.is_some() { 1.0 } else { self.roughness() };
        if let (Some(metallic), Some(roughness)) = (&mut surface.metallic_map, &mut surface.roughness_map)
            && is_same_file(textures.metallic, textures.roughness)
        {
            // One image for both is packed as glTF's is.
            metallic.channel = textures.metallic.and_then(stated_channel).unwrap_or(Channel::Blue);
            roughness.channel = textures.roughness.and_then(stated_channel).unwrap_or(Channel::Green);
        }
        self.add_color_and_opacity(&mut surface, &textures);
        self.add_layers(&mut surface);
        self.note_what_is_left_out(&textures);
        surface.clamped()
    }

    fn add_color_and_opacity(&self, surface: &mut Surface, textures: &Textures) {
        let opacity = if textures.opacity.is_some() { 1.0 } else { self.opacity().clamp(0.0, 1.0) };
        if textures.opacity.is_some() || opacity < 1.0 {
            surface.alpha = Alpha::Blend;
        }
        surface.base_color_map = self.map(MapKind::Color, textures.color, surface.alpha);
        let tint = if surface.base_color_map.is_some() { Some(Vec4::ONE) } else { value(&self.given.pbr.base_color) };
        let weight = if self.is_classic() { 1.0 } else { amount(&self.given.pbr.base_factor).unwrap_or(1.0) };
        surface.base_color = (tint.unwrap_or(surface.base_color) * weight).with_w(opacity);
        if textures.opacity.is_some() {
            self.add_opacity_map(surface, textures);
        }
    }

    /// Also chooses the alpha mode, by what the map holds.
    fn add_opacity_map(&self, surface: &mut Surface, textures: &Textures) {
        let is_in_color_map = is_same_file(textures.color, textures.opacity);
        let mask = self.map(MapKind::Opacity, textures.opacity, surface.alpha).map(|mask| {
            let has_alpha = is_in_color_map || mask.image.has_alpha();
            let usual = if has_alpha { Channel::Alpha } else { Channel::Red };
            Map { channel: textures.opacity.and_then(stated_channel).unwrap_or(usual), ..mask }
        });
        surface.alpha = match &mask {
            Some(mask) if is_in_color_map && !mask.image.has_alpha() => Alpha::Opaque,
            Some(mask) if !is_stencil(&mask.image, mask.channel) => Alpha::Blend,
            _ => Alpha::CutOut(0.5),
        };
        if !is_in_color_map {
            surface.opacity_map = mask;
        }
    }

    fn opacity(&self) -> f32 {
        let element = &self.given.element;
        if self.source.obj.is_some() {
            return number(element, "d").or(number(element, "Tr").map(|clearness| 1.0 - clearness)).unwrap_or(1.0);
        }
        if !self.is_classic() {
            return amount(&self.given.pbr.opacity).unwrap_or(1.0);
        }
        // Each program uses the three properties differently. A factor of 0 or 1 is often just left as it was.
        let factor = number(element, "TransparencyFactor").unwrap_or(0.0);
        if factor > 0.0 && factor < 1.0 {
            return 1.0 - factor;
        }
        let stated = element.props.props.iter().find(|property| property.name == "Opacity");
        if let Some(opacity) = stated.map(|property| property.value_vec4.x as f32)
            && opacity.is_finite()
        {
            return opacity;
        }
        let tint = property(element, "TransparentColor").map_or(Vec3::ZERO, Vec4::truncate);
        1.0 - factor * tint.element_sum() / 3.0
    }

    fn roughness(&self) -> f32 {
        let element = &self.given.element;
        let roughness = if self.source.obj.is_some() {
            // ufbx's own conversion takes the exponent to end at 100, as FBX's does.
            let from_exponent = |exponent: f32| 1.0 - (exponent.max(0.0) / MTL_SHININESS).sqrt();
            number(element, "Pr").or(number(element, "Ns").map(from_exponent))
        } else {
            amount(&self.given.pbr.roughness)
        };
        roughness.map_or(Surface::default().roughness, |roughness| roughness.clamp(0.0, 1.0))
    }

    fn metallic(&self) -> f32 {
        let element = &self.given.element;
        // Without its PBR extensions, Blender writes metalness as the ambient colour of a model that reflects.
        let reflects = self.source.is_from_blender && matches!(number(element, "illum"), Some(3.0 | 6.0));
        let ambient = if reflects { number(element, "Ka") } else { None };
        amount(&self.given.pbr.metalness).or(ambient).unwrap_or(0.0).clamp(0.0, 1.0)
    }

    fn bump_strength(&self, bump: Option<&ufbx::Texture>) -> f32 {
        let Some(bump) = bump else { return 1.0 };
        number(&file_texture(bump).element, "bm").or(amount(&self.given.fbx.bump_factor)).unwrap_or(1.0)
    }

    fn note_what_is_left_out(&self, textures: &Textures) {
        let left_out = &self.source.links.left_out;
        let Textures { color, opacity, roughness, gloss, metallic, bump, occlusion, emission } = *textures;
        let mut used = vec![color, opacity, roughness.or(gloss), metallic, bump, occlusion, emission];
        used.extend(self.layer_textures().into_iter().map(|(_, texture)| Some(texture)));
        for slot in &self.given.textures {
            if !used.iter().any(|used| is_same_file(*used, Some(&slot.texture))) {
                let prefix = if self.source.obj.is_some() { "map_" } else { "" };
                left_out.note(format!("{prefix}{} textures", slot.material_prop));
            }
        }
        if self.is_layered() && amount(&self.given.pbr.subsurface_factor).is_some_and(|weight| weight > 0.0) {
            left_out.note("subsurface scattering");
        }
    }
}

/// A bump map may hold heights or normals.
fn as_normal_map(map: Map) -> Map {
    match normals_from_heights(&map.image) {
        Some(normals) => Map { image: Arc::new(normals), ..map },
        None => map,
    }
}
