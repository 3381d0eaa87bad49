//! Materials
//!
//! They are glTF's metallic-roughness materials, with its extensions. Each map multiplies its factor.

use std::ffi::c_char;

use engine_core::material::{Alpha, Map, MapKind, Mapping, Mipmaps, Surface, Wrap};

use self::quintet_alpha::*;
use self::quintet_mapping::*;
use self::quintet_mipmaps::*;
use self::quintet_wrap::*;
use crate::api::basics::{quintet_game, quintet_image, quintet_material};
use crate::boundary::calls::{answer, text};
use crate::boundary::failure::Failure;
use crate::boundary::names::interned;
use crate::boundary::pointers::Out;
use crate::math::{quintet_vec3, quintet_vec4};
use crate::objects::session::GAMES;
use crate::status::quintet_status;

/// What a map does in a material.
#[repr(C)]
pub enum quintet_map_kind {
    QUINTET_MAP_COLOR = 0,
    /// In tangent space, with green pointing up.
    QUINTET_MAP_NORMAL = 1,
    QUINTET_MAP_ROUGHNESS = 2,
    QUINTET_MAP_METALLIC = 3,
    QUINTET_MAP_EMISSION = 4,
    /// Multiplies the base colour's alpha.
    QUINTET_MAP_OPACITY = 5,
    QUINTET_MAP_OCCLUSION = 6,
    /// For parallax: 1 on the surface, and 0 at `parallax_depth` below it.
    QUINTET_MAP_HEIGHT = 7,
    QUINTET_MAP_TRANSMISSION = 8,
    QUINTET_MAP_THICKNESS = 9,
    QUINTET_MAP_SPECULAR = 10,
    QUINTET_MAP_SPECULAR_COLOR = 11,
    QUINTET_MAP_CLEARCOAT = 12,
    QUINTET_MAP_CLEARCOAT_ROUGHNESS = 13,
    QUINTET_MAP_CLEARCOAT_NORMAL = 14,
    QUINTET_MAP_SHEEN_COLOR = 15,
    QUINTET_MAP_SHEEN_ROUGHNESS = 16,
    /// Multiplies the base colour, and changes nothing where it is middle grey.
    QUINTET_MAP_DETAIL_COLOR = 17,
    /// Its slopes add to those of the normal map.
    QUINTET_MAP_DETAIL_NORMAL = 18,
}

// A new kind of map needs a value above.
const _: () = assert!(quintet_map_kind::QUINTET_MAP_DETAIL_NORMAL as usize + 1 == MapKind::ALL.len());

/// What opacity does.
#[repr(C)]
pub enum quintet_alpha {
    QUINTET_ALPHA_OPAQUE = 0,
    /// There are holes where it is below `alpha_cutoff`.
    QUINTET_ALPHA_CUT_OUT = 1,
    QUINTET_ALPHA_BLEND = 2,
    QUINTET_ALPHA_ADDITIVE = 3,
}

/// What the maps' transforms start from.
#[repr(C)]
pub enum quintet_mapping {
    QUINTET_MAPPING_UV = 0,
    /// Positions in the world, in metres, cast along each of its axes.
    QUINTET_MAPPING_WORLD_TRIPLANAR = 1,
    /// The same in the entity's own axes.
    QUINTET_MAPPING_OBJECT_TRIPLANAR = 2,
}

/// What lies beyond a texture's edge.
#[repr(C)]
pub enum quintet_wrap {
    QUINTET_WRAP_REPEAT = 0,
    QUINTET_WRAP_MIRROR = 1,
    QUINTET_WRAP_CLAMP = 2,
}

/// How a sampler chooses among mipmap levels.
#[repr(C)]
pub enum quintet_mipmaps {
    QUINTET_MIPMAPS_BLENDED = 0,
    QUINTET_MIPMAPS_NEAREST = 1,
    QUINTET_MIPMAPS_UNUSED = 2,
}

/// A material's factors.
#[repr(C)]
pub struct quintet_material_info {
    pub name: *const c_char,
    /// It has the map of a kind if the bit (1 << kind) is set.
    pub maps: u32,
    /// Its alpha is the opacity.
    pub base_color: quintet_vec4,
    pub metallic: f32,
    pub roughness: f32,
    /// It may exceed 1.
    pub emission: quintet_vec3,
    pub alpha: quintet_alpha,
    pub alpha_cutoff: f32,
    pub normal_strength: f32,
    pub occlusion_strength: f32,
    pub transmission: f32,
    /// In the mesh's own space. 0 is a thin wall.
    pub thickness: f32,
    pub attenuation_color: quintet_vec3,
    pub attenuation_distance: f32,
    pub ior: f32,
    pub specular: f32,
    pub specular_color: quintet_vec3,
    pub clearcoat: f32,
    pub clearcoat_roughness: f32,
    pub clearcoat_normal_strength: f32,
    pub sheen_color: quintet_vec3,
    pub sheen_roughness: f32,
    /// In the height map's own UVs.
    pub parallax_depth: f32,
    pub detail_color_strength: f32,
    pub detail_normal_strength: f32,
    pub mapping: quintet_mapping,
    /// The power of the normal's components that weighs the three sides.
    pub triplanar_sharpness: f32,
    /// If it is not 0, the colour map is a signed distance field, as for text, and this is its range in pixels. The
    /// median of red, green and blue is the distance, with the edge at 0.5. Do not read it as sRGB.
    pub distance_range: f32,
    /// Draw decals before other blended parts, and the higher order later.
    pub decal_order: i32,
    /// It lies just above another surface, and casts no shadow.
    pub is_decal: bool,
    pub is_double_sided: bool,
    pub is_unlit: bool,
    /// The roughness map holds one minus roughness.
    pub is_gloss: bool,
    /// The editor draws a line on it at each whole metre of the world, as on bare blockout.
    pub has_grid: bool,
    /// For a text's outline or glow: leave the glyph itself clear.
    pub is_distance_hollow: bool,
    /// For the outline, glow or shadow of an MTSDF text: the distance is the map's alpha, and not the median.
    pub is_distance_in_alpha: bool,
    /// A text's outline, glow and shadow are parts of their own, which come before its letters: draw them in that order.
    /// Such a part is half opaque this many of the map's pixels outside the glyph, and fades over `distance_softness`.
    pub distance_outset: f32,
    pub distance_softness: f32,
    pub reserved: [u64; 15],
}

/// An image, as a material uses it.
#[repr(C)]
pub struct quintet_map {
    /// QUINTET_NONE if the material has no such map. The game owns it.
    pub image: quintet_image,
    /// From 0 for red to 3 for alpha, where one number is wanted.
    pub channel: u32,
    /// An index into the mesh's `uvs`.
    pub uv_set: u32,
    /// The image's u is t[0] u + t[2] v + t[4], and its v is t[1] u + t[3] v + t[5].
    pub transform: [f32; 6],
    pub wrap_u: quintet_wrap,
    pub wrap_v: quintet_wrap,
    pub mipmaps: quintet_mipmaps,
    pub is_nearest_when_magnified: bool,
    pub is_nearest_when_minified: bool,
    /// The image's bytes are sRGB colours, and not plain numbers.
    pub is_srgb: bool,
    pub reserved: [u64; 2],
}

fn alpha_of(surface: &Surface) -> (quintet_alpha, f32) {
    match surface.alpha {
        Alpha::Opaque => (QUINTET_ALPHA_OPAQUE, 0.0),
        Alpha::CutOut(cutoff) => (QUINTET_ALPHA_CUT_OUT, cutoff),
        Alpha::Blend => (QUINTET_ALPHA_BLEND, 0.0),
        Alpha::Additive => (QUINTET_ALPHA_ADDITIVE, 0.0),
    }
}

fn factors_of(surface: &Surface) -> quintet_material_info {
    let (alpha, alpha_cutoff) = alpha_of(surface);
    let edge = surface.distance_edge.unwrap_or_default();
    quintet_material_info {
        name: interned(&surface.name),
        maps: surface.maps().map(|(kind, _)| 1 << kind as u32).sum(),
        base_color: surface.base_color.into(),
        metallic: surface.metallic,
        roughness: surface.roughness,
        emission: surface.emission.into(),
        alpha,
        alpha_cutoff,
        normal_strength: surface.normal_strength,
        occlusion_strength: surface.occlusion_strength,
        transmission: surface.transmission,
        thickness: surface.thickness,
        attenuation_color: surface.attenuation_color.into(),
        attenuation_distance: surface.attenuation_distance,
        ior: surface.ior,
        specular: surface.specular,
        specular_color: surface.specular_color.into(),
        clearcoat: surface.clearcoat,
        clearcoat_roughness: surface.clearcoat_roughness,
        clearcoat_normal_strength: surface.clearcoat_normal_strength,
        sheen_color: surface.sheen_color.into(),
        sheen_roughness: surface.sheen_roughness,
        parallax_depth: surface.parallax_depth,
        detail_color_strength: surface.detail_color_strength,
        detail_normal_strength: surface.detail_normal_strength,
        mapping: match surface.mapping {
            Mapping::Uv => QUINTET_MAPPING_UV,
            Mapping::WorldTriplanar => QUINTET_MAPPING_WORLD_TRIPLANAR,
            Mapping::ObjectTriplanar => QUINTET_MAPPING_OBJECT_TRIPLANAR,
        },
        triplanar_sharpness: surface.triplanar_sharpness,
        distance_range: surface.distance_range.unwrap_or(0.0),
        decal_order: surface.decal_order.unwrap_or(0),
        is_decal: surface.decal_order.is_some(),
        is_double_sided: surface.double_sided,
        is_unlit: surface.unlit,
        is_gloss: surface.is_gloss,
        has_grid: surface.has_grid,
        is_distance_hollow: edge.is_hollow,
        is_distance_in_alpha: edge.is_in_alpha,
        distance_outset: edge.outset,
        distance_softness: edge.softness,
        reserved: [0; _],
    }
}

/// Without a map, it has the defaults.
fn map_of(map: Option<&Map>, image: quintet_image, is_srgb: bool) -> quintet_map {
    let sampler = map.map(|map| map.sampler).unwrap_or_default();
    let [wrap_u, wrap_v] = sampler.wrap.map(|wrap| match wrap {
        Wrap::Repeat => QUINTET_WRAP_REPEAT,
        Wrap::Mirror => QUINTET_WRAP_MIRROR,
        Wrap::Clamp => QUINTET_WRAP_CLAMP,
    });
    quintet_map {
        image,
        channel: map.map_or(0, |map| map.channel as u32),
        uv_set: map.map_or(0, |map| map.uv_set.min(3) as u32),
        transform: map.map(|map| map.transform).unwrap_or_default().to_cols_array(),
        wrap_u,
        wrap_v,
        mipmaps: match sampler.mipmaps {
            Mipmaps::Blended => QUINTET_MIPMAPS_BLENDED,
            Mipmaps::Nearest => QUINTET_MIPMAPS_NEAREST,
            Mipmaps::Unused => QUINTET_MIPMAPS_UNUSED,
        },
        is_nearest_when_magnified: sampler.nearest_when_magnified,
        is_nearest_when_minified: sampler.nearest_when_minified,
        is_srgb,
        reserved: [0; _],
    }
}

/// Gives a material's factors.
#[unsafe(no_mangle)]
pub extern "C" fn quintet_describe_material(
    game: quintet_game,
    material: quintet_material,
    out: Out<quintet_material_info>,
) -> quintet_status {
    answer(out, || Ok(factors_of(&*GAMES.take(game)?.resources.get_material(material)?)))
}

/// Gives one of a material's maps. `kind` is a quintet_map_kind.
#[unsafe(no_mangle)]
pub extern "C" fn quintet_material_map(
    game: quintet_game,
    material: quintet_material,
    kind: u32,
    out: Out<quintet_map>,
) -> quintet_status {
    answer(out, || {
        let unknown = || Failure::bad_argument(format!("{kind} is not a quintet_map_kind"));
        let kind = *MapKind::ALL.get(kind as usize).ok_or_else(unknown)?;
        let mut session = GAMES.take(game)?;
        let surface = session.resources.get_material(material)?;
        let map = surface.map(kind);
        let image = session.resources.optional_image(map.map(|map| &map.image))?;
        Ok(map_of(map, image, kind.is_color() && surface.distance_range.is_none()))
    })
}

/// Gives the custom properties that a material has in its model, as a JSON object.
#[unsafe(no_mangle)]
pub extern "C" fn quintet_material_extras(
    game: quintet_game,
    material: quintet_material,
    out: Out<c_char>,
    capacity: usize,
    length: Out<usize>,
) -> quintet_status {
    text(out, capacity, length, |write| {
        let surface = GAMES.take(game)?.resources.get_material(material)?;
        write(&serde_json::Value::Object(surface.extras.clone()).to_string());
        Ok(())
    })
}
