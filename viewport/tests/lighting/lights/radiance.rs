//! A lit plane against the formulas of KHR_lights_punctual, and colour temperature against the CIE's tables.

use std::f32::consts::PI;

use engine_core::level::{Light, LightKind};
use engine_core::material::Surface;
use engine_core::model::Shape;
use glam::{Affine3A, Vec3, vec3};

use super::{bulb, hang};
use crate::darkroom::made_of;
use crate::stage::Stage;

const ALBEDO: Vec3 = vec3(0.8, 0.5, 0.2);
const LUMINANCE: Vec3 = vec3(0.2126, 0.7152, 0.0722);

/// A plane with no specular reflection, so that its radiance is albedo × irradiance / π.
fn lambert_plane() -> Stage {
    let mut stage = Stage::dark();
    let surface = Surface { base_color: ALBEDO.extend(1.0), specular: 0.0, roughness: 1.0, ..Surface::default() };
    stage.place(&made_of(Shape::Plane, surface), Affine3A::from_scale(Vec3::splat(20.0)));
    stage
}

/// Checks every pixel, at its centre.
fn assert_irradiance(stage: &mut Stage, irradiance: impl Fn(Vec3) -> Vec3) {
    let picture = stage.renderer.radiance(&stage.scene, &stage.view, &stage.settings).unwrap();
    for (x, y, pixel) in picture.enumerate_pixels() {
        let point = vec3(x as f32 - 49.5, 0.0, y as f32 - 49.5) * 0.1;
        let expected = ALBEDO * irradiance(point) / PI;
        let found = Vec3::from_slice(&pixel.0);
        assert!(
            found.abs_diff_eq(expected, expected.max_element() * 0.003 + 1e-4),
            "{found} for {expected} at {point}"
        );
    }
}

/// From one candela at `source`.
fn inverse_square(source: Vec3, point: Vec3, range: f32) -> f32 {
    let distance = source.distance(point);
    let window = (1.0 - (distance / range).powi(4)).max(0.0);
    window / (distance * distance) * (source.y / distance)
}

#[test]
fn a_sun_gives_its_lux_times_the_cosine() {
    let mut stage = lambert_plane();
    let color = vec3(1.0, 0.5, 0.25);
    stage.light(Light { kind: LightKind::Sun, color, ..bulb(1.0, 7.0) }, [0.0; 3], vec3(3.0, -4.0, 0.0));
    assert_irradiance(&mut stage, |_| color * 7.0 * 0.8);
}

#[test]
fn a_point_light_fades_by_the_square_of_the_distance_and_ends_at_its_range() {
    let mut stage = lambert_plane();
    let source = vec3(1.0, 2.0, -0.5);
    hang(&mut stage, bulb(5.0, 40.0), source.into());
    assert_irradiance(&mut stage, |point| Vec3::splat(40.0 * inverse_square(source, point, 5.0)));
}

#[test]
fn a_spot_light_fades_between_its_cones() {
    let mut stage = lambert_plane();
    let source = vec3(-1.0, 3.0, 0.0);
    let axis = vec3(0.4, -1.0, 0.1).normalize();
    let kind = LightKind::Spot { range: 9.0, inner_angle: 20.0, outer_angle: 40.0 };
    stage.light(Light { kind, ..bulb(1.0, 60.0) }, source.into(), axis);
    let [inner, outer] = [20_f32, 40.0].map(|degrees| degrees.to_radians().cos());
    assert_irradiance(&mut stage, |point| {
        let cone = (((point - source).normalize().dot(axis) - outer) / (inner - outer)).clamp(0.0, 1.0);
        Vec3::splat(60.0 * cone * cone * inverse_square(source, point, 9.0))
    });
}

#[test]
fn a_temperature_tints_a_light_and_keeps_its_luminance() {
    // Illuminant A is a black body at 2856 K, and one at 6500 K counts as white. Both are in linear sRGB.
    let tungsten = vec3(1.845, 0.826, 0.233) / vec3(1.043, 0.984, 1.035);
    let sun = Light { kind: LightKind::Sun, temperature: 2856.0, ..bulb(1.0, 1.0) };
    assert!(sun.emitted_color().abs_diff_eq(tungsten / tungsten.dot(LUMINANCE), 0.01), "{}", sun.emitted_color());
    let mut stage = lambert_plane();
    hang(&mut stage, sun, [0.0; 3]);
    assert_irradiance(&mut stage, |_| sun.emitted_color());

    for color in [Vec3::ONE, Vec3::Z, vec3(1.0, 0.5, 0.1), Vec3::ZERO] {
        assert_eq!(Light { color, ..Light::default() }.emitted_color(), color);
        for temperature in [-5.0, 1000.0, 1900.0, 6499.0, 15_000.0, f32::MAX] {
            let emitted = Light { color, temperature, ..Light::default() }.emitted_color();
            assert!((emitted - color).dot(LUMINANCE).abs() < 1e-5 && emitted.min_element() >= 0.0, "{emitted}");
        }
    }
}
