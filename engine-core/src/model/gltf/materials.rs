//! Materials and the images they use.

use std::sync::Arc;

use glam::{Affine2, Vec2, Vec4};
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::data::Data;
use super::json::{self, TextureUse};
use crate::image::Image;
use crate::material::{Alpha, Channel, Map, Mipmaps, Sampler, Surface, Wrap};
use crate::model::unique_names;

/// A material whose image cannot be read goes without it, and `warnings` says why.
pub fn read(data: &Data, warnings: &mut Vec<String>) -> Vec<Arc<Surface>> {
    let root = data.root;
    let used: FxHashSet<usize> = root.textures.iter().filter_map(source).collect();
    let wanted = root.images.par_iter().enumerate();
    let decoded: Vec<_> =
        wanted.map(|(index, image)| used.contains(&index).then(|| decode(data, index, image))?).collect();
    let images: Vec<_> = decoded.into_iter().map(|image| image?.map_err(|cause| warnings.push(cause)).ok()).collect();
    let names = unique_names(root.materials.iter().map(|material| material.name.as_deref()), "Material");
    root.materials.iter().zip(names).map(|(material, name)| Arc::new(surface(root, &images, material, name))).collect()
}

fn source(texture: &json::Texture) -> Option<usize> {
    texture.extensions.webp.source.or(texture.source)
}

/// `None` if textures are not wanted.
fn decode(data: &Data, index: usize, image: &json::Image) -> Option<Result<Arc<Image>, String>> {
    if let (Some(uri), None) = (&image.uri, image.buffer_view) {
        return data.links.image(uri);
    }
    let cache = data.links.sources.images.as_ref()?;
    let bytes = image.buffer_view.ok_or_else(|| "it has no data".to_owned()).and_then(|view| data.view(view));
    Some(bytes.and_then(|bytes| cache.decode(bytes)).map_err(|cause| format!("image {index}: {cause}")))
}

fn surface(root: &json::Root, images: &[Option<Arc<Image>>], material: &json::Material, name: String) -> Surface {
    let map = |used: &Option<TextureUse>| map(root, images, used.as_ref()?);
    let strength = |used: &Option<TextureUse>| used.as_ref().and_then(|used| used.strength).unwrap_or(1.0);
    let (pbr, extensions) = (&material.pbr_metallic_roughness, &material.extensions);
    let surface = Surface {
        name,
        base_color: pbr.base_color_factor.unwrap_or(Vec4::ONE),
        base_color_map: map(&pbr.base_color_texture),
        metallic: pbr.metallic_factor.unwrap_or(1.0),
        roughness: pbr.roughness_factor.unwrap_or(1.0),
        metallic_map: map(&pbr.metallic_roughness_texture).map(|map| Map { channel: Channel::Blue, ..map }),
        roughness_map: map(&pbr.metallic_roughness_texture).map(|map| Map { channel: Channel::Green, ..map }),
        is_gloss: false,
        opacity_map: None,
        normal_map: map(&material.normal_texture),
        normal_strength: strength(&material.normal_texture),
        occlusion_map: map(&material.occlusion_texture),
        occlusion_strength: strength(&material.occlusion_texture),
        emission: material.emissive_factor * extensions.emission.emissive_strength.unwrap_or(1.0),
        emission_map: map(&material.emissive_texture),
        alpha: match material.alpha_mode.as_str() {
            "MASK" => Alpha::CutOut(material.alpha_cutoff.unwrap_or(0.5)),
            "BLEND" => Alpha::Blend,
            _ => Alpha::Opaque,
        },
        double_sided: material.double_sided,
        distance_range: None,
        has_grid: false,
        unlit: extensions.unlit.is_some(),
    };
    match &extensions.glossy {
        // The retired specular-glossiness model, as near as a non-metal comes.
        Some(glossy) if pbr.base_color_texture.is_none() => Surface {
            base_color: glossy.diffuse_factor.unwrap_or(Vec4::ONE),
            base_color_map: map(&glossy.diffuse_texture),
            metallic: 0.0,
            roughness: (1.0 - glossy.glossiness_factor.unwrap_or(1.0)).max(0.4),
            ..surface
        },
        _ => surface,
    }
}

fn map(root: &json::Root, images: &[Option<Arc<Image>>], used: &TextureUse) -> Option<Map> {
    let texture = root.textures.get(used.index)?;
    let uv = &used.extensions.transform;
    Some(Map {
        image: images.get(source(texture)?)?.clone()?,
        channel: Channel::Red,
        uv_set: uv.tex_coord.unwrap_or(used.tex_coord).min(1),
        // V points down, so glTF's counter-clockwise turn is a negative angle.
        transform: Affine2::from_scale_angle_translation(uv.scale.unwrap_or(Vec2::ONE), -uv.rotation, uv.offset),
        sampler: texture.sampler.and_then(|index| root.samplers.get(index)).map(sampler).unwrap_or_default(),
    })
}

/// The numbers are OpenGL's.
fn sampler(given: &json::Sampler) -> Sampler {
    Sampler {
        wrap: [given.wrap_s, given.wrap_t].map(|wrap| match wrap {
            33071 => Wrap::Clamp,
            33648 => Wrap::Mirror,
            _ => Wrap::Repeat,
        }),
        nearest_when_magnified: given.mag_filter == 9728,
        nearest_when_minified: matches!(given.min_filter, 9728 | 9984 | 9986),
        mipmaps: match given.min_filter {
            9728 | 9729 => Mipmaps::Unused,
            9984 | 9985 => Mipmaps::Nearest,
            _ => Mipmaps::Blended,
        },
    }
}
