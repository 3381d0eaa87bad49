//! Parallax, detail maps, triplanar mapping, added light, and many maps at once.

use engine_core::material::{Alpha, Map, MapKind, Mapping, Surface};
use engine_core::model::Shape;
use glam::{Affine2, Vec2, Vec3, vec3, vec4};
use viewport::{Sky, ViewMode};

use super::{assert_near, clear_glass, map, unlit, white};
use crate::darkroom::made_of;
use crate::stage::{Stage, flat_view_from};

/// Black in its first half, and white in its second.
fn halves() -> Map {
    map(&[[[0, 0, 0, 255]; 32], [[255; 4]; 32]].concat())
}

fn normal_at(stage: &mut Stage, point: [f32; 3]) -> Vec3 {
    stage.settings.mode = ViewMode::Normals;
    Vec3::from(stage.color_at(point).map(f32::from)) / 127.5 - 1.0
}

/// The X at which the middle row turns from black to white, near the middle of the picture.
fn edge(stage: &mut Stage) -> f32 {
    (stage.middle_row()[30..].iter().position(|light| light.x > 0.5).unwrap() + 30) as f32 / 10.0 - 5.0
}

#[test]
fn parallax_shows_a_pattern_as_deep_as_its_height_map_says() {
    let mut stage = Stage::dark();
    for (height, degrees) in [(255, 40.0_f32), (0, 40.0), (128, 40.0), (0, -25.0), (0, 0.0)] {
        let surface = Surface {
            base_color_map: Some(halves()),
            height_map: Some(map(&[[height; 4]])),
            parallax_depth: 0.2,
            ..unlit(Vec3::ONE)
        };
        let sheet = stage.tilted_sheet(surface, 0.0, 10.0, degrees);
        let depth = 2.0 * (1.0 - f32::from(height) / 255.0);
        let found = edge(&mut stage);
        assert!((found - depth * degrees.to_radians().sin()).abs() < 0.11, "{height} {degrees}: {found}");
        stage.clear(sheet);
    }
}

#[test]
fn a_ridge_hides_the_hollow_behind_it() {
    let mut stage = Stage::dark();
    // The white half is high. Seen from its side, its edge stays put. From the other, its wall shows.
    let step = Surface {
        base_color_map: Some(Map { transform: Affine2::from_translation(Vec2::X * 0.02), ..halves() }),
        height_map: Some(halves()),
        parallax_depth: 0.2,
        ..unlit(Vec3::ONE)
    };
    let sheet = stage.tilted_sheet(step.clone(), 0.0, 10.0, 40.0);
    assert!(edge(&mut stage).abs() < 0.16, "{}", edge(&mut stage));
    stage.clear(sheet);
    stage.tilted_sheet(step, 0.0, 10.0, -40.0);
    let foot = -2.0 * 40_f32.to_radians().sin() - 0.2 * 40_f32.to_radians().cos();
    assert!((edge(&mut stage) - foot).abs() < 0.11, "{}", edge(&mut stage));
}

#[test]
fn a_detail_colour_scales_about_middle_grey_and_detail_slopes_add_up() {
    let mut stage = Stage::dark();
    let detail = Surface { detail_color_map: Some(map(&[[128, 0, 188, 255]])), ..unlit(Vec3::splat(0.2)) };
    let sheet = stage.sheet(Surface { detail_color_strength: 0.5, ..detail }, 0.0, 8.0);
    assert_near(stage.radiance_at(Vec3::ZERO), vec3(0.2, 0.1, 0.333), 0.003);
    stage.clear(sheet);
    let bumps = Surface {
        normal_map: Some(map(&[[178, 128, 228, 255]])),
        detail_normal_map: Some(map(&[[153, 178, 228, 255]])),
        detail_normal_strength: 2.0,
        ..white()
    };
    stage.sheet(bumps, 0.0, 8.0);
    assert_near(normal_at(&mut stage, [0.0; 3]), vec3(1.0, 1.0, -1.0).normalize(), 0.01);
}

#[test]
fn triplanar_maps_lie_upright_on_every_side_and_follow_the_world_or_the_object() {
    for (mapping, offset) in [(Mapping::WorldTriplanar, 0.0), (Mapping::ObjectTriplanar, 1.0)] {
        let mut stage = Stage::dark();
        let stripes = Map { transform: Affine2::from_scale(Vec2::splat(0.25)), ..halves() };
        let bump = map(&[[178, 228, 228, 255]]);
        let surface = Surface { mapping, base_color_map: Some(stripes), normal_map: Some(bump), ..white() };
        stage.put(&made_of(Shape::Cube, surface), [-3.0; 3], [5.0; 3]);
        for side in [Vec3::X, Vec3::NEG_X, Vec3::Y, Vec3::Z, Vec3::NEG_Z] {
            stage.view = flat_view_from(side);
            let right = stage.view.orientation * Vec3::X;
            let origin = Vec3::splat(offset);
            stage.settings.mode = ViewMode::Unlit;
            for (along, expected) in [(-1.7, 255), (-0.3, 255), (0.3, 0), (1.7, 0), (2.3, 255)] {
                assert_eq!(stage.color_at((origin + right * along).into())[0], expected, "{mapping:?} {side} {along}");
            }
            let expected = (side + right * 0.5 + stage.view.orientation * Vec3::Y).normalize();
            assert_near(normal_at(&mut stage, origin.into()), expected, 0.01);
        }
    }
}

#[test]
fn an_additive_surface_adds_its_light_times_its_opacity() {
    let mut stage = Stage::dark();
    stage.sheet(unlit(Vec3::splat(0.25)), -1.0, 8.0);
    let glow = Surface { base_color: vec4(0.0, 0.0, 0.0, 0.5), emission: vec3(4.0, 1.0, 0.0), ..Surface::default() };
    stage.sheet(Surface { alpha: Alpha::Additive, ..glow }, 0.0, 8.0);
    assert_near(stage.radiance_at(Vec3::ZERO), vec3(2.25, 0.75, 0.25), 0.002);
}

#[test]
fn each_layers_map_multiplies_its_factor_even_with_an_image_in_every_other_slot() {
    let mut stage = Stage::under(Sky::from_fn(|towards| towards * 0.5 + 0.5));
    stage.sheet(unlit(Vec3::splat(0.2)), -9.0, 40.0);
    let plain = Surface {
        transmission: 0.8,
        thickness: 1.0,
        attenuation_color: Vec3::splat(0.5),
        clearcoat: 1.0,
        clearcoat_roughness: 0.6,
        sheen_color: Vec3::ONE,
        sheen_roughness: 1.0,
        ..clear_glass()
    };
    let halved = [
        (MapKind::Transmission, Surface { transmission: 0.4, ..plain.clone() }),
        (MapKind::Thickness, Surface { thickness: 0.5, ..plain.clone() }),
        (MapKind::Specular, Surface { specular: 0.5, ..plain.clone() }),
        (MapKind::SpecularColor, Surface { specular_color: Vec3::splat(0.5), ..plain.clone() }),
        (MapKind::Clearcoat, Surface { clearcoat: 0.5, ..plain.clone() }),
        (MapKind::ClearcoatRoughness, Surface { clearcoat_roughness: 0.3, ..plain.clone() }),
        (MapKind::SheenColor, Surface { sheen_color: Vec3::splat(0.5), ..plain.clone() }),
        (MapKind::SheenRoughness, Surface { sheen_roughness: 0.5, ..plain.clone() }),
    ];
    let mut radiance = |surface: Surface| {
        let sheet = stage.tilted_sheet(surface, 0.0, 8.0, 60.0);
        let radiance = stage.radiance_at(Vec3::ZERO);
        stage.clear(sheet);
        radiance
    };
    let unchanged = radiance(plain.clone());
    for (kind, by_factor) in halved {
        let mut by_map = plain.clone();
        for other in MapKind::ALL {
            let neutral = match other {
                MapKind::DetailColor => [128; 4],
                _ if other.is_normal() => [128, 128, 255, 255],
                _ => [255; 4],
            };
            *by_map.map_mut(other) = Some(map(&[neutral]));
        }
        *by_map.map_mut(kind) = Some(map(&[[if kind.is_color() { 188 } else { 128 }; 4]]));
        // Shared, so that the layers have room within sixteen textures.
        by_map.opacity_map = by_map.roughness_map.clone();
        by_map.metallic_map = by_map.roughness_map.clone();
        by_map.occlusion_map = by_map.roughness_map.clone();
        let expected = radiance(by_factor);
        assert!(!expected.abs_diff_eq(unchanged, 0.002), "{kind:?} makes no difference");
        assert_near(radiance(by_map), expected, 0.0015);
    }
}
