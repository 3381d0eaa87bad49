//! How much light each layer reflects.

use std::f32::consts::{PI, TAU};

use engine_core::level::{Light, LightKind};
use engine_core::material::Surface;
use engine_core::model::Shape;
use glam::{Vec3, Vec4, vec3};
use viewport::{Backdrop, Sky};

use super::{assert_near, clear_glass, map, white};
use crate::darkroom::made_of;
use crate::stage::Stage;

fn furnace() -> Stage {
    let mut stage = Stage::under(Sky::from_fn(|_| Vec3::ONE));
    stage.settings.backdrop = Backdrop::Sky;
    stage
}

fn black(roughness: f32) -> Surface {
    Surface { base_color: Vec4::W, roughness, ..Surface::default() }
}

/// Of a sheet that is tilted away from the eye by this angle.
fn radiance(stage: &mut Stage, surface: Surface, degrees: f32) -> Vec3 {
    let sheet = stage.tilted_sheet(surface, 0.0, 8.0, degrees);
    let radiance = stage.radiance_at(Vec3::ZERO);
    stage.clear(sheet);
    radiance
}

/// Integrates a function of the direction to the light over the upper half of the sphere.
fn over_all_lights(value: impl Fn(Vec3) -> f32) -> f32 {
    const STEPS: usize = 400;
    let mut sum = 0.0;
    for index in 0..STEPS * STEPS {
        let polar = ((index / STEPS) as f32 + 0.5) / STEPS as f32 * PI / 2.0;
        let around = ((index % STEPS) as f32 + 0.5) / STEPS as f32 * TAU;
        let light = vec3(polar.sin() * around.cos(), polar.sin() * around.sin(), polar.cos());
        sum += f64::from(value(light) * polar.sin());
    }
    sum as f32 * PI * PI / (STEPS * STEPS) as f32
}

/// glTF's specular BRDF for a dielectric, times the cosine. Z is the normal.
fn dielectric_lobe(eye: Vec3, light: Vec3, roughness: f32) -> f32 {
    let alpha2 = roughness.powi(4);
    let halfway = (eye + light).normalize();
    let density = alpha2 / (PI * (halfway.z * halfway.z * (alpha2 - 1.0) + 1.0).powi(2));
    let masked = |a: f32, b: f32| a * (b * b * (1.0 - alpha2) + alpha2).sqrt();
    let visibility = 0.5 / (masked(light.z, eye.z) + masked(eye.z, light.z));
    (0.04 + 0.96 * (1.0 - halfway.dot(eye)).powi(5)) * density * visibility * light.z
}

#[test]
fn what_absorbs_nothing_vanishes_in_a_white_furnace() {
    let mut stage = furnace();
    for roughness in [0.0, 0.15, 0.3, 0.5, 0.75, 1.0] {
        let kinds = [
            ("metal", Surface { metallic: 1.0, ..white() }),
            ("half metal", Surface { metallic: 0.5, ..white() }),
            ("dielectric", white()),
            ("diamond", Surface { ior: 2.42, specular: 0.7, ..white() }),
            ("coated", Surface { clearcoat: 1.0, clearcoat_roughness: roughness, ..white() }),
            ("cloth", Surface { sheen_color: Vec3::ONE, sheen_roughness: roughness, ..white() }),
            ("pane", clear_glass()),
            ("solid glass", Surface { thickness: 1.0, ..clear_glass() }),
            ("all", Surface { transmission: 0.5, clearcoat: 1.0, sheen_color: Vec3::splat(0.5), ..white() }),
        ];
        for (name, surface) in kinds {
            let ball = stage.put(&made_of(Shape::Sphere, Surface { roughness, ..surface }), [-4.5; 3], [4.5; 3]);
            for found in stage.middle_row() {
                assert!(found.abs_diff_eq(Vec3::ONE, 0.005), "{name} at roughness {roughness} gives {found}");
            }
            stage.clear(ball);
        }
    }
}

#[test]
fn a_black_dielectric_reflects_the_integral_of_its_lobe() {
    let mut stage = furnace();
    for roughness in [0.3, 0.6, 1.0] {
        for degrees in [0.0_f32, 45.0, 70.0] {
            let eye = vec3(degrees.to_radians().sin(), 0.0, degrees.to_radians().cos());
            let expected = over_all_lights(|light| dielectric_lobe(eye, light, roughness));
            assert_near(radiance(&mut stage, black(roughness), degrees), Vec3::splat(expected), 0.006);
        }
    }
}

#[test]
fn the_reflection_head_on_follows_the_index_and_the_specular_factors() {
    let mut stage = furnace();
    for ior in [1.0_f32, 1.33, 1.5, 2.42] {
        let expected = ((ior - 1.0) / (ior + 1.0)).powi(2);
        assert_near(radiance(&mut stage, Surface { ior, ..black(0.0) }, 0.0), Vec3::splat(expected), 0.0005);
    }
    let tinted = Surface { specular: 0.5, specular_color: vec3(1.0, 0.25, 100.0), ..black(0.0) };
    assert_near(radiance(&mut stage, tinted, 0.0), vec3(0.02, 0.005, 0.5), 0.001);
    assert_near(radiance(&mut stage, Surface { specular: 0.0, ..black(0.0) }, 75.0), Vec3::ZERO, 0.0001);
    let schlick = 0.04 + 0.96 * (1.0 - 75_f32.to_radians().cos()).powi(5);
    assert_near(radiance(&mut stage, black(0.0), 75.0), Vec3::splat(schlick), 0.003);
}

#[test]
fn a_steep_bump_does_not_mirror_what_lies_under_the_surface() {
    let mut stage = Stage::under(Sky::from_fn(|direction| if direction.y > 0.0 { Vec3::ONE } else { Vec3::ZERO }));
    let leaning_60_degrees = Some(map(&[[238, 128, 192, 255]]));
    let mirror = Surface { metallic: 1.0, roughness: 0.0, normal_map: leaning_60_degrees.clone(), ..white() };
    assert_near(radiance(&mut stage, mirror, 0.0), Vec3::ONE, 0.01);
    let coated = Surface { clearcoat: 1.0, clearcoat_normal_map: leaning_60_degrees, specular: 0.0, ..black(1.0) };
    assert_near(radiance(&mut stage, coated, 0.0), Vec3::splat(0.041), 0.002);
}

#[test]
fn a_coat_dims_emission_and_shines_about_its_own_normal() {
    let mut stage = Stage::dark();
    let coated = Surface { clearcoat: 1.0, clearcoat_roughness: 0.2, specular: 0.0, ..black(1.0) };
    let glowing = Surface { emission: Vec3::ONE, ..coated.clone() };
    assert_near(radiance(&mut stage, glowing, 0.0), Vec3::splat(0.96), 0.002);

    stage.light(Light { kind: LightKind::Sun, intensity: 1.0, shadows: false, ..Light::default() }, [0.0; 3], -Vec3::Y);
    let peak = Vec3::splat(dielectric_lobe(Vec3::Z, Vec3::Z, 0.2));
    let bump = Some(map(&[[200, 128, 230, 255]]));
    assert_near(radiance(&mut stage, Surface { normal_map: bump.clone(), ..coated.clone() }, 0.0), peak, 0.02);
    assert_near(radiance(&mut stage, Surface { clearcoat_normal_map: bump, ..coated }, 0.0), Vec3::ZERO, 0.001);
}

#[test]
fn sheen_takes_as_much_of_a_sky_as_of_suns_all_over_it() {
    let cloth = || Surface { sheen_color: Vec3::ONE, sheen_roughness: 0.6, specular: 0.0, ..black(1.0) };
    let from_sky = radiance(&mut furnace(), cloth(), 0.0);
    // Seen head on, the lobe is the same all around the normal.
    const RINGS: usize = 16;
    let mut stage = Stage::dark();
    let mut from_suns = Vec3::ZERO;
    for ring in 0..RINGS {
        let up = (ring as f32 + 0.5) / RINGS as f32;
        let sun = Light { kind: LightKind::Sun, intensity: TAU / RINGS as f32, shadows: false, ..Light::default() };
        let sun = stage.light(sun, [0.0; 3], -vec3((1.0 - up * up).sqrt(), up, 0.0));
        from_suns += radiance(&mut stage, cloth(), 0.0);
        stage.clear(sun);
    }
    assert!(from_sky.x > 0.04);
    assert_near(from_suns, from_sky, 0.01);
}
