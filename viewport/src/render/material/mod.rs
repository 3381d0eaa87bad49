//! What a surface's material asks of the shader: its features, its maps and its factors.

mod maps;

use engine_core::material::{Alpha, Map, MapKind, Mapping, Surface};
use glam::{Vec3, vec4};
pub use maps::{ChosenMaps, uv_set};

use super::shaders::{AlphaMode, Glass, MaterialFeatures, Output, ShaderKey};
use crate::gl::Program;

/// A blended surface can be picked where it is at least this opaque.
const FAINTEST_PICKED: f32 = 0.02;
/// A click on the faint rim of a decal reaches the wall under it.
const FAINTEST_PICKED_DECAL: f32 = 0.1;
/// Up to this roughness, glass blurs what is behind it by about a pixel at most.
const CLEAREST_FROST: f32 = 0.06;
/// Where more of a surface than this is glass, it casts no shadow. `surface/fragment.glsl` has the same constant.
const MOSTLY_GLASS: f32 = 0.5;

/// Whether any of it does.
pub fn casts_shadow(surface: &Surface) -> bool {
    let is_glass_all_over = surface.transmits()
        && surface.transmission_map.is_none()
        && (surface.metallic_map.is_none() || surface.metallic == 0.0)
        && surface.transmission * (1.0 - surface.metallic) > MOSTLY_GLASS;
    !surface.alpha.blends() && !is_glass_all_over
}

/// Whether it is drawn as glass. Added light and decals leave what is behind them as it is.
pub fn is_glass(surface: &Surface) -> bool {
    surface.transmits() && surface.alpha != Alpha::Additive && surface.decal_order.is_none()
}

/// Whether it is glass that needs a copy of the picture: to bend or blur that, or to tell it from a clear backdrop.
pub fn refracts(surface: &Surface, has_clear_backdrop: bool) -> bool {
    let distorts = surface.ior > 1.0 && (surface.thickness > 0.0 || surface.roughness > CLEAREST_FROST);
    is_glass(surface) && (distorts || has_clear_backdrop)
}

/// Those that show in a picture of this kind, but for the mapping.
pub fn features(surface: &Surface, output: Output, glass: Glass) -> MaterialFeatures {
    let mut features = MaterialFeatures { glass, ..MaterialFeatures::default() };
    if output == Output::Lit {
        features.has_specular = surface.ior != 1.5 || surface.specular != 1.0 || surface.specular_color != Vec3::ONE;
        features.has_clearcoat = surface.clearcoat > 0.0;
        features.has_sheen = surface.sheen_color != Vec3::ZERO;
        features.has_volume = matches!(glass, Glass::Tinting | Glass::Refracting) && surface.thickness > 0.0;
    }
    features
}

/// Whether a map of this kind makes a difference to a variant.
pub fn is_read(kind: MapKind, key: &ShaderKey, surface: &Surface) -> bool {
    let features = key.material;
    let has_color = !matches!(key.output, Output::DepthOnly | Output::Ids);
    let has_shading = has_color && key.output != Output::Unlit;
    let has_cover = has_color || key.alpha == AlphaMode::CutOut;
    match kind {
        MapKind::Color | MapKind::Opacity => has_cover,
        // Parallax moves holes too, and picks must follow. A light has no line of sight to move them by.
        MapKind::Height => has_cover && key.output != Output::DepthOnly && surface.parallax_depth > 0.0,
        MapKind::DetailColor => has_color,
        MapKind::Normal | MapKind::DetailNormal => has_shading,
        MapKind::Roughness | MapKind::Emission | MapKind::Occlusion => has_shading,
        MapKind::Metallic => has_shading || features.glass != Glass::None,
        MapKind::Transmission => features.glass != Glass::None,
        MapKind::Thickness => features.has_volume,
        MapKind::Specular | MapKind::SpecularColor => key.output == Output::Lit,
        MapKind::Clearcoat | MapKind::ClearcoatRoughness | MapKind::ClearcoatNormal => features.has_clearcoat,
        MapKind::SheenColor | MapKind::SheenRoughness => features.has_sheen,
    }
}

/// The map whose UVs the tangents follow, if this variant has a use for tangents. All its normal maps share them.
pub fn tangent_space_map<'a>(key: &ShaderKey, surface: &'a Surface) -> Option<&'a Map> {
    if !key.vertices.has_normals || surface.mapping != Mapping::Uv {
        return None;
    }
    let kinds = [MapKind::Normal, MapKind::ClearcoatNormal, MapKind::DetailNormal];
    surface.map(kinds.into_iter().find(|kind| key.maps.contains(*kind))?)
}

/// All but the base colour, which some styles replace.
pub fn set_factors(program: &Program, surface: &Surface, key: &ShaderKey) {
    let cut_off = match surface.alpha {
        Alpha::CutOut(cut_off) => cut_off,
        _ if surface.decal_order.is_some() => FAINTEST_PICKED_DECAL,
        _ => FAINTEST_PICKED,
    };
    program.set("u_cut_off", cut_off);
    program.set("u_is_gloss", f32::from(surface.is_gloss));
    program.set("u_metallic", surface.metallic);
    program.set("u_roughness", surface.roughness);
    program.set("u_normal_strength", surface.normal_strength);
    program.set("u_emission", surface.emission);
    program.set("u_occlusion_strength", surface.occlusion_strength);
    if let Some(range) = surface.distance_range {
        let edge = surface.distance_edge.unwrap_or_default();
        program.set("u_distance_range", range);
        program
            .set("u_distance_edge", vec4(edge.outset, edge.softness, edge.is_hollow.into(), edge.is_in_alpha.into()));
    }
    let has_rare_maps = [MapKind::Height, MapKind::DetailColor, MapKind::DetailNormal].map(|it| key.maps.contains(it));
    if key.material != MaterialFeatures::default() || has_rare_maps.contains(&true) {
        set_rare_factors(program, surface);
    }
}

/// Plain materials are spared these, since most draws are of those.
fn set_rare_factors(program: &Program, surface: &Surface) {
    program.set("u_parallax_depth", surface.parallax_depth);
    program.set("u_detail_color_strength", surface.detail_color_strength);
    program.set("u_detail_normal_strength", surface.detail_normal_strength);
    program.set("u_triplanar_sharpness", surface.triplanar_sharpness);
    program.set("u_ior", surface.ior);
    program.set("u_specular", surface.specular);
    program.set("u_specular_color", surface.specular_color);
    program.set("u_transmission", surface.transmission);
    program.set("u_thickness", surface.thickness);
    program.set("u_absorption", absorption(surface));
    program.set("u_clearcoat", surface.clearcoat);
    program.set("u_clearcoat_roughness", surface.clearcoat_roughness);
    program.set("u_clearcoat_normal_strength", surface.clearcoat_normal_strength);
    program.set("u_sheen_color", surface.sheen_color);
    program.set("u_sheen_roughness", surface.sheen_roughness);
}

/// The coefficient of Beer's law, for each metre. It is finite even for black.
fn absorption(surface: &Surface) -> Vec3 {
    surface.attenuation_color.map(|share| -share.max(f32::MIN_POSITIVE).ln()) / surface.attenuation_distance
}
