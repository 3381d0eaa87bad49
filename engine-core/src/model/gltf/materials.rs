//! Materials and the images they use.

use std::borrow::Cow;
use std::sync::Arc;

use glam::{Affine2, Vec2, Vec4};
use rayon::prelude::*;

use super::data::Data;
use super::json::{self, TextureUse};
use super::unique_names;
use crate::image::{Image, ImageCache};
use crate::material::{Alpha, Map, Mipmaps, Sampler, Surface, Wrap};
use crate::model::link;

/// A material whose image cannot be read goes without it, and `warnings` says why.
pub fn read(data: &Data, cache: Option<&ImageCache>, warnings: &mut Vec<String>) -> Vec<Arc<Surface>> {
    let root = data.root;
    let mut is_used = vec![false; root.images.len()];
    for index in root.textures.iter().filter_map(source) {
        is_used.get_mut(index).into_iter().for_each(|used| *used = true);
    }
    let decode = |(index, image)| cache.filter(|_| is_used[index]).map(|cache| decode(data, index, image, cache));
    let decoded: Vec<_> = root.images.par_iter().enumerate().map(decode).collect();
    let images: Vec<_> = decoded.into_iter().map(|image| image?.map_err(|cause| warnings.push(cause)).ok()).collect();
    let names = unique_names(root.materials.iter().map(|material| material.name.as_deref()), "Material");
    root.materials.iter().zip(names).map(|(material, name)| Arc::new(surface(root, &images, material, name))).collect()
}

fn source(texture: &json::Texture) -> Option<usize> {
    texture.extensions.webp.source.or(texture.source)
}

fn decode(data: &Data, index: usize, image: &json::Image, cache: &ImageCache) -> Result<Arc<Image>, String> {
    let bytes = match (&image.uri, image.buffer_view) {
        (_, Some(view)) => Cow::Borrowed(data.view(view)?),
        (Some(uri), None) => Cow::Owned(link::read(data.folder, uri)?),
        (None, None) => return Err(format!("image {index} has no data")),
    };
    let name = image.uri.clone().filter(|uri| !uri.starts_with("data:")).unwrap_or_else(|| format!("image {index}"));
    cache.decode(&bytes).map_err(|cause| format!("{name}: {cause}"))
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
        metallic_roughness_map: map(&pbr.metallic_roughness_texture),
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
