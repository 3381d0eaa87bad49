//! Materials and the images they use.

use std::cell::{Cell, RefCell};
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use glam::{Affine2, Vec2, Vec3, Vec4};
use rayon::prelude::*;

use super::data::Data;
use super::json::{self, TextureUse};
use super::layers::{self, Maps, strength};
use crate::image::{Image, ImageUse};
use crate::material::{Alpha, Channel, Map, MapKind, Mipmaps, Sampler, SpecularGlossiness, Surface, Wrap};
use crate::model::material_links::mark_of_image_file;
use crate::model::{Geometry, unique_names};
use crate::text::content_hash;

// A sampler's wrapping and filters, by OpenGL's numbers.
const CLAMP_TO_EDGE: u32 = 33071;
const MIRRORED_REPEAT: u32 = 33648;
const NEAREST: u32 = 9728;
const LINEAR: u32 = 9729;
const NEAREST_MIPMAP_NEAREST: u32 = 9984;
const LINEAR_MIPMAP_NEAREST: u32 = 9985;
const NEAREST_MIPMAP_LINEAR: u32 = 9986;

/// Gives the image of an index, for a use.
type Images<'a> = &'a dyn Fn(usize, ImageUse) -> Option<Arc<Image>>;

/// A material whose image cannot be read goes without it, with a warning.
pub fn read(data: &Data) -> Vec<Arc<Surface>> {
    let root = data.root;
    // A first pass finds which images are wanted, so that they can be decoded side by side.
    let wanted = RefCell::new(BTreeSet::new());
    for material in &root.materials {
        surface(root, material, &|index, usage| {
            wanted.borrow_mut().insert((index, usage));
            None
        });
    }
    let decoded = |(index, usage)| Some(((index, usage), decode(data, index, usage)?));
    let images: BTreeMap<_, _> = wanted.into_inner().into_par_iter().filter_map(decoded).collect();
    let image = |index, usage| images.get(&(index, usage)).cloned();
    let names = unique_names(root.materials.iter().map(|material| material.name.as_deref()), "Material");
    let named = |(material, name)| Arc::new(Surface { name, ..surface(root, material, &image) });
    root.materials.iter().zip(names).map(named).collect()
}

/// For each material, a hash of the images that it names.
pub fn texture_marks(data: &Data) -> Vec<u64> {
    let images: Vec<_> = data.root.images.iter().map(|image| mark_of_image(data, image)).collect();
    let mark_of_material = |material| {
        let sum = Cell::new(0_u64);
        surface(data.root, material, &|index, _| {
            sum.set(sum.get().wrapping_add(*images.get(index)?));
            None
        });
        sum.get()
    };
    data.root.materials.iter().map(mark_of_material).collect()
}

fn mark_of_image(data: &Data, image: &json::Image) -> u64 {
    match (image.buffer_view, &image.uri) {
        (Some(view), _) => data.view(view).map_or(0, content_hash),
        (None, Some(uri)) if uri.starts_with("data:") => content_hash(uri.as_bytes()),
        (None, Some(uri)) => mark_of_image_file(uri),
        (None, None) => 0,
    }
}

fn decode(data: &Data, index: usize, usage: ImageUse) -> Option<Arc<Image>> {
    let image = data.root.images.get(index)?;
    if let (Some(uri), None) = (&image.uri, image.buffer_view) {
        return data.links.image(uri, usage);
    }
    let name = format!("image {index}");
    let bytes = match image.buffer_view {
        Some(view) => data.view(view),
        None => Err("it has no data".to_owned()),
    };
    match bytes {
        Ok(bytes) => data.links.embedded_image(bytes, &name, usage),
        Err(cause) => {
            data.links.warn_of_unread(format!("{name}: {cause}"));
            None
        }
    }
}

fn surface(root: &json::Root, material: &json::Material, images: Images) -> Surface {
    let alpha = match material.alpha_mode.as_str() {
        "MASK" => Alpha::CutOut(material.alpha_cutoff.unwrap_or(0.5)),
        "BLEND" => Alpha::Blend,
        _ => Alpha::Opaque,
    };
    let map = |kind: MapKind, used: &Option<TextureUse>| map(root, used.as_ref()?, kind, alpha, images);
    let surface = layers::with_extensions(metallic_roughness(material, alpha, &map), &material.extensions, &map);
    layers::with_own_extras(surface, &map).clamped()
}

fn metallic_roughness(material: &json::Material, alpha: Alpha, map: Maps) -> Surface {
    let pbr = &material.pbr_metallic_roughness;
    let extensions = &material.extensions;
    let packed = map(MapKind::Roughness, &pbr.metallic_roughness_texture);
    let surface = Surface {
        base_color: pbr.base_color_factor.unwrap_or(Vec4::ONE),
        base_color_map: map(MapKind::Color, &pbr.base_color_texture),
        metallic: pbr.metallic_factor.unwrap_or(1.0),
        roughness: pbr.roughness_factor.unwrap_or(1.0),
        metallic_map: packed.clone().map(|map| Map { channel: Channel::Blue, ..map }),
        roughness_map: packed.map(|map| Map { channel: Channel::Green, ..map }),
        normal_map: map(MapKind::Normal, &material.normal_texture),
        normal_strength: strength(&material.normal_texture),
        occlusion_map: map(MapKind::Occlusion, &material.occlusion_texture),
        occlusion_strength: strength(&material.occlusion_texture),
        emission: material.emissive_factor * extensions.emission.emissive_strength.unwrap_or(1.0),
        emission_map: map(MapKind::Emission, &material.emissive_texture),
        alpha,
        double_sided: material.double_sided,
        unlit: extensions.unlit.is_some(),
        extras: json::extras(&material.extras),
        ..Surface::default()
    };
    // A file with textures for metallic-roughness as well as specular-glossiness has done the conversion itself.
    if pbr.base_color_texture.is_some() && pbr.metallic_roughness_texture.is_some() {
        return surface;
    }
    let Some(glossy) = &extensions.glossy else { return surface };
    let specular_glossiness = SpecularGlossiness {
        diffuse: glossy.diffuse_factor.unwrap_or(Vec4::ONE),
        diffuse_map: map(MapKind::Color, &glossy.diffuse_texture),
        specular: glossy.specular_factor.unwrap_or(Vec3::ONE).extend(glossy.glossiness_factor.unwrap_or(1.0)),
        // Like an emission map, it is a colour whose alpha is not coverage.
        specular_map: map(MapKind::Emission, &glossy.specular_glossiness_texture),
    };
    specular_glossiness.applied_to(surface)
}

fn map(root: &json::Root, used: &TextureUse, kind: MapKind, alpha: Alpha, images: Images) -> Option<Map> {
    let texture = root.textures.get(used.index)?;
    let uv = &used.extensions.transform;
    let sampler = texture.sampler.and_then(|index| root.samplers.get(index)).map(sampler).unwrap_or_default();
    let json::TextureExtensions { webp, basis, dds, ktx2 } = &texture.extensions;
    let source = webp.source.or(basis.source).or(dds.source).or(ktx2.source).or(texture.source)?;
    let uv_set = uv.tex_coord.unwrap_or(used.tex_coord);
    Some(Map {
        image: images(source, kind.image_use(alpha, sampler))?,
        channel: Channel::Red,
        uv_set: if uv_set < Geometry::UV_SETS { uv_set } else { 0 },
        // V points down, so glTF's counter-clockwise turn is a negative angle.
        transform: Affine2::from_scale_angle_translation(uv.scale.unwrap_or(Vec2::ONE), -uv.rotation, uv.offset),
        sampler,
    })
}

fn sampler(given: &json::Sampler) -> Sampler {
    Sampler {
        wrap: [given.wrap_s, given.wrap_t].map(|wrap| match wrap {
            CLAMP_TO_EDGE => Wrap::Clamp,
            MIRRORED_REPEAT => Wrap::Mirror,
            _ => Wrap::Repeat,
        }),
        nearest_when_magnified: given.mag_filter == NEAREST,
        nearest_when_minified: matches!(given.min_filter, NEAREST | NEAREST_MIPMAP_NEAREST | NEAREST_MIPMAP_LINEAR),
        mipmaps: match given.min_filter {
            NEAREST | LINEAR => Mipmaps::Unused,
            NEAREST_MIPMAP_NEAREST | LINEAR_MIPMAP_NEAREST => Mipmaps::Nearest,
            _ => Mipmaps::Blended,
        },
    }
}
