//! Which fields each section of the inspector holds, and which of them have an effect just now.

use engine_core::material::{AlphaMode, MapKind, Mapping, Material};
use glam::Vec3;
use shell::icons;

/// The row for the alpha of the base colour.
pub const OPACITY: &str = engine_core::material::ColorParts::OPACITY;

/// Each field's name, and whether it has an effect.
pub type Rows = Vec<(&'static str, bool)>;

pub struct Section {
    pub title: &'static str,
    pub icon: &'static str,
    /// It is folded until one of its fields is used.
    pub is_optional: bool,
    pub rows: Rows,
}

/// In the order that they are shown. One that has no effect has no rows.
pub fn of(material: &Material) -> Vec<Section> {
    let is_lit = !material.unlit;
    let is_all_metal = material.metallic >= 1.0 && !material.metallic_texture.is_set();
    let has_maps = MapKind::ALL.iter().any(|kind| material.texture(*kind).is_set());
    let section = |title, icon, is_optional, applies: bool, mut rows: Rows| {
        for (_, has_effect) in &mut rows {
            *has_effect &= applies;
        }
        Section { title, icon, is_optional, rows }
    };
    let basic = |title, icon, applies, rows| section(title, icon, false, applies, rows);
    let optional = |title, icon, applies, rows| section(title, icon, true, applies, rows);
    vec![
        basic("Colour", icons::PALETTE, true, always(&["base_color", "base_color_texture", "double_sided", "unlit"])),
        basic("Surface", icons::SPARKLE, is_lit, surface(material)),
        basic("Relief", icons::MOUNTAINS, is_lit, relief(material)),
        optional("Transparency", icons::DROP_HALF, true, transparency(material)),
        optional("Glass", icons::WINE, is_lit, glass(material)),
        optional("Glow", icons::LIGHTBULB, is_lit, glow(material)),
        optional("Clear coat", icons::CAR, is_lit, clearcoat(material)),
        optional("Cloth", icons::T_SHIRT, is_lit, sheen(material)),
        optional("Reflections", icons::SUN_HORIZON, is_lit && !is_all_metal, reflections(material)),
        optional("Detail", icons::GRAINS, true, detail(material)),
        optional("Placing", icons::GRID_FOUR, has_maps, placing(material)),
    ]
}

fn always(names: &[&'static str]) -> Rows {
    names.iter().map(|name| (*name, true)).collect()
}

fn surface(material: &Material) -> Rows {
    let has_roughness_map = material.roughness_texture.is_set();
    vec![
        ("roughness", true),
        ("roughness_texture", true),
        ("roughness_channel", has_roughness_map),
        ("roughness_is_gloss", has_roughness_map),
        ("metallic", true),
        ("metallic_texture", true),
        ("metallic_channel", material.metallic_texture.is_set()),
    ]
}

fn relief(material: &Material) -> Rows {
    let has_heights = material.height_texture.is_set();
    let is_occluded = material.occlusion_texture.is_set();
    vec![
        ("normal_texture", true),
        ("normal_strength", material.normal_texture.is_set()),
        ("height_texture", true),
        ("height_channel", has_heights),
        ("parallax_depth", has_heights),
        ("occlusion_texture", true),
        ("occlusion_channel", is_occluded),
        ("occlusion_strength", is_occluded),
        ("occlusion_is_baked", is_occluded),
    ]
}

fn transparency(material: &Material) -> Rows {
    let has_alpha = material.alpha_mode != AlphaMode::Opaque;
    vec![
        ("alpha_mode", true),
        (OPACITY, has_alpha && (material.alpha_mode != AlphaMode::CutOut || material.base_color.w < 1.0)),
        ("alpha_cut_off", material.alpha_mode == AlphaMode::CutOut),
        ("opacity_texture", has_alpha),
        ("opacity_channel", has_alpha && material.opacity_texture.is_set()),
    ]
}

fn glass(material: &Material) -> Rows {
    let transmits = material.transmission > 0.0;
    let is_solid = transmits && material.thickness > 0.0;
    let mut rows = vec![
        ("transmission", true),
        ("transmission_texture", transmits),
        ("transmission_channel", transmits && material.transmission_texture.is_set()),
        ("thickness", transmits),
        ("thickness_texture", is_solid),
        ("thickness_channel", is_solid && material.thickness_texture.is_set()),
        ("attenuation_color", is_solid),
        ("attenuation_distance", is_solid && material.attenuation_color != Vec3::ONE),
    ];
    if transmits {
        rows.insert(3, ("ior", true));
    }
    rows
}

fn glow(material: &Material) -> Rows {
    vec![("emission", true), ("emission_strength", material.emission != Vec3::ZERO), ("emission_texture", true)]
}

fn clearcoat(material: &Material) -> Rows {
    let is_coated = material.clearcoat > 0.0;
    vec![
        ("clearcoat", true),
        ("clearcoat_texture", is_coated),
        ("clearcoat_channel", is_coated && material.clearcoat_texture.is_set()),
        ("clearcoat_roughness", is_coated),
        ("clearcoat_roughness_texture", is_coated),
        ("clearcoat_roughness_channel", is_coated && material.clearcoat_roughness_texture.is_set()),
        ("clearcoat_normal_texture", is_coated),
        ("clearcoat_normal_strength", is_coated && material.clearcoat_normal_texture.is_set()),
    ]
}

fn sheen(material: &Material) -> Rows {
    let has_sheen = material.sheen_color != Vec3::ZERO;
    vec![
        ("sheen_color", true),
        ("sheen_color_texture", has_sheen),
        ("sheen_roughness", has_sheen),
        ("sheen_roughness_texture", has_sheen),
        ("sheen_roughness_channel", has_sheen && material.sheen_roughness_texture.is_set()),
    ]
}

fn reflections(material: &Material) -> Rows {
    let reflects = material.specular > 0.0;
    let mut rows = vec![
        ("specular", true),
        ("specular_texture", reflects),
        ("specular_channel", reflects && material.specular_texture.is_set()),
        ("specular_color", reflects),
        ("specular_color_texture", reflects),
    ];
    // That of glass is with the other fields of glass.
    if material.transmission <= 0.0 {
        rows.push(("ior", reflects));
    }
    rows
}

fn detail(material: &Material) -> Rows {
    let has_color = material.detail_color_texture.is_set();
    let has_bumps = material.detail_normal_texture.is_set() && !material.unlit;
    vec![
        ("detail_color_texture", true),
        ("detail_color_strength", has_color),
        ("detail_normal_texture", !material.unlit),
        ("detail_normal_strength", has_bumps),
        ("detail_tiling", has_color || has_bumps),
    ]
}

fn placing(material: &Material) -> Rows {
    let follows_uvs = material.mapping == Mapping::Uv;
    let mut rows = vec![("mapping", true), ("triplanar_sharpness", !follows_uvs)];
    rows.extend(always(&["uv_tiling", "uv_offset", "uv_rotation"]));
    rows.push(("uv_set", follows_uvs));
    rows.extend(always(&["filter", "wrap_u", "wrap_v", "own_placings"]));
    rows
}
