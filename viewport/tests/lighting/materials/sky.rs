//! Light from a panorama with a small, bright sun.

use std::f32::consts::{PI, TAU};

use engine_core::material::Surface;
use glam::{Vec3, vec3};
use viewport::Sky;

use super::{assert_near, white};
use crate::stage::Stage;

/// The cosine of its radius.
const SUN_EDGE: f32 = 0.9995;
/// It gives a white surface that faces it a radiance of one.
const SUN_RADIANCE: f32 = PI / (TAU * (1.0 - SUN_EDGE));

/// That of a sheet which is tilted by this angle.
fn normal(degrees: f32) -> Vec3 {
    vec3(-degrees.to_radians().sin(), degrees.to_radians().cos(), 0.0)
}

fn sunny(towards_sun: Vec3) -> Stage {
    Stage::under(Sky::from_fn(|towards| {
        Vec3::splat(if towards.dot(towards_sun) > SUN_EDGE { SUN_RADIANCE } else { 0.0 })
    }))
}

fn radiance(stage: &mut Stage, surface: &Surface, degrees: f32) -> Vec3 {
    let sheet = stage.tilted_sheet(surface.clone(), 0.0, 8.0, degrees);
    let radiance = stage.radiance_at(Vec3::ZERO);
    stage.clear(sheet);
    radiance
}

/// GGX's density times the cosine, up to a factor, for an eye along the normal and light at this angle to it.
fn lobe(angle: f32, roughness: f32) -> f32 {
    angle.cos() / ((angle / 2.0).cos().powi(2) * (roughness.powi(4) - 1.0) + 1.0).powi(2)
}

/// Its integral. White metal reflects all the light, so its lobe is scaled by this.
fn whole_lobe(roughness: f32) -> f32 {
    let step = PI / 2000.0;
    let angles = (0..1000).map(|index| (index as f32 + 0.5) * step);
    angles.map(|angle| lobe(angle, roughness) * TAU * angle.sin() * step).sum()
}

#[test]
fn a_sun_in_the_sky_lights_by_the_cosine_and_leaves_its_far_side_dark() {
    let towards_sun = normal(100.0);
    let mut stage = sunny(towards_sun);
    let matt = Surface { specular: 0.0, ..white() };
    for degrees in [-80.0, -40.0, 0.0, 10.0, 40.0, 80.0] {
        let expected = normal(degrees).dot(towards_sun).max(0.0);
        assert_near(radiance(&mut stage, &matt, degrees), Vec3::splat(expected), expected * 0.04 + 0.005);
    }
}

#[test]
fn the_highlight_of_a_sun_in_the_sky_falls_off_as_ggx_does() {
    for degrees in [0.0_f32, 10.0, 30.0] {
        let mut stage = sunny(normal(degrees));
        // The panorama's pixels make the sun larger or smaller from place to place.
        let strength = radiance(&mut stage, &Surface { specular: 0.0, ..white() }, degrees).x;
        for roughness in [0.28_f32, 0.47] {
            let expected = strength * PI * lobe(degrees.to_radians(), roughness) / whole_lobe(roughness);
            let found = radiance(&mut stage, &Surface { metallic: 1.0, roughness, ..white() }, 0.0).x;
            // The formula is for a sun with no size.
            assert!((found / expected - 1.0).abs() < 0.15, "{roughness} {degrees}: {found}, not {expected}");
        }
    }
}

#[test]
fn a_sky_past_the_range_of_half_floats_keeps_its_light_and_hue() {
    let light = vec3(4e6, 1e6, 2e5);
    let mut stage = Stage::under(Sky::from_fn(|_| light));
    stage.settings.backdrop = viewport::Backdrop::Sky;
    assert_near(stage.radiance_at(Vec3::ZERO) / light, Vec3::ONE, 0.01);
    for surface in [Surface { specular: 0.0, ..white() }, Surface { metallic: 1.0, roughness: 0.3, ..white() }] {
        assert_near(radiance(&mut stage, &surface, 0.0) / light, Vec3::ONE, 0.01);
    }
}
