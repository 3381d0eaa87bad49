//! Linear light, tone mapping, and what has to keep its screen colour through them.

use std::sync::Arc;

use engine_core::document::RecordId;
use engine_core::image::srgb;
use engine_core::level::{Background, Blending, Environment, ParticleEmitter, ToneMapping};
use engine_core::material::{Alpha, Surface};
use engine_core::model::Shape;
use engine_core::particles::Particles;
use glam::{Affine3A, Vec3, Vec4, vec3, vec4};
use viewport::{Backdrop, Grid, Look, SceneEnvironment};

use crate::darkroom::made_of;
use crate::stage::Stage;

const CURVES: [ToneMapping; 5] =
    [ToneMapping::Neutral, ToneMapping::Aces, ToneMapping::AgX, ToneMapping::Reinhard, ToneMapping::Off];

impl Stage {
    pub fn change_environment(&mut self, change: impl FnOnce(&mut Environment)) {
        let mut settings = self.scene.environment().settings.clone();
        change(&mut settings);
        self.scene.set_environment(SceneEnvironment { settings, is_complete: true, sky: None });
    }

    /// A flat square of this half width about the Y axis, at a height.
    pub fn put_square(&mut self, look: &Arc<Look>, half: f32, height: f32) -> RecordId {
        self.place(look, Affine3A::from_translation(Vec3::Y * height) * Affine3A::from_scale(Vec3::splat(half * 2.0)))
    }

    /// A cloud of particles that stands still at the origin.
    pub fn put_particles(&mut self, settings: ParticleEmitter) {
        let still = ParticleEmitter { size: 4.0, velocity: Vec3::ZERO, velocity_spread: Vec3::ZERO, ..settings };
        let mut particles = Particles::new(still);
        particles.step(0.05, &Affine3A::IDENTITY);
        self.scene.set_particles(RecordId::default(), Some(&particles), None);
    }
}

pub fn glowing(emission: Vec3) -> Arc<Look> {
    made_of(Shape::Plane, Surface { base_color: Vec4::W, emission, ..Surface::default() })
}

pub fn unlit(base_color: Vec4) -> Arc<Look> {
    let alpha = if base_color.w < 1.0 { Alpha::Blend } else { Alpha::Opaque };
    made_of(Shape::Plane, Surface { base_color, alpha, unlit: true, ..Surface::default() })
}

fn veil(emission: Vec3, opacity: f32) -> Arc<Look> {
    made_of(
        Shape::Plane,
        Surface { base_color: Vec4::W * opacity, emission, alpha: Alpha::Blend, ..Surface::default() },
    )
}

#[test]
fn radiance_comes_before_exposure_effects_and_tone_mapping() {
    let mut stage = Stage::dark();
    stage.settings.antialiasing = true;
    let light = vec3(1.0, 1e-7, 3e6);
    stage.put_square(&glowing(light), 1.0, 0.0);
    for exposure in [-24.0, 0.0, 24.0] {
        stage.change_environment(|it| *it = Environment { exposure, intensity: 0.0, ..Environment::with_effects() });
        assert_eq!(stage.radiance_at(Vec3::ZERO), light);
        assert_eq!(stage.radiance_at(Vec3::X * 1.2), Vec3::ZERO);
    }
}

#[test]
fn a_level_in_physical_units_looks_the_same_at_its_exposure() {
    let color = vec3(0.7, 0.2, 0.01);
    let shown = [-24.0, 0.0, 24.0].map(|exposure: f32| {
        let mut stage = Stage::dark();
        stage.change_environment(|it| it.exposure = exposure);
        stage.put_square(&glowing(color / exposure.exp2()), 1.0, 0.0);
        stage.color_at([0.0; 3])
    });
    assert_eq!(shown, [color.to_array().map(srgb::from_linear); 3]);
}

#[test]
fn surfaces_blend_before_they_are_tone_mapped() {
    let mut stage = Stage::dark();
    stage.change_environment(|it| it.tone_mapping = ToneMapping::Reinhard);
    stage.put_square(&glowing(Vec3::splat(8.0)), 2.0, 0.0);
    stage.put_square(&veil(Vec3::ZERO, 0.5), 1.0, 1.0);
    // Half of 8 passes, and the curve takes 4 to 4 / 5.
    assert_eq!(stage.color_at([0.0; 3]), [srgb::from_linear(0.8); 3]);
}

#[test]
fn unlit_colours_and_flat_backgrounds_skip_exposure_and_every_curve() {
    let mut stage = Stage::dark();
    stage.settings.antialiasing = true;
    stage.put_square(&unlit(vec4(1.0, 0.0, 0.02, 1.0)), 1.0, 0.0);
    let background = Background::Color { color: vec3(0.01, 0.9, 1.0) };
    for tone_mapping in CURVES {
        let new = Environment { tone_mapping, background, exposure: -7.0, ..Environment::with_effects() };
        stage.change_environment(|it| *it = new);
        stage.settings.backdrop = Backdrop::Sky;
        assert_eq!(stage.color_at([0.0; 3]), [255, 0, 39]);
        assert_eq!(stage.color_at([3.0, 0.0, 0.0]), [25, 243, 255]);
        stage.settings.backdrop = Backdrop::Color(vec4(0.2, 0.4, 1.0, 1.0));
        assert_eq!(stage.color_at([3.0, 0.0, 0.0]), [51, 102, 255]);
    }
}

#[test]
fn agx_has_the_reference_values_and_never_turns_back() {
    let shown = |light: f32| {
        let mut stage = Stage::dark();
        stage.change_environment(|it| it.tone_mapping = ToneMapping::AgX);
        stage.put_square(&glowing(Vec3::splat(light)), 1.0, 0.0);
        stage.color_at([0.0; 3])[1]
    };
    // The curve is made to put middle grey at a half.
    assert!(shown(0.18).abs_diff(128) <= 1);
    let ramp = [0.0, 0.01, 0.18, 1.0, 4.0, 1e4].map(shown);
    assert!(ramp[0] == 0 && ramp[5] >= 254 && ramp.is_sorted_by(|a, b| a < b), "{ramp:?}");
}

#[test]
fn the_edge_of_something_very_bright_is_still_smoothed() {
    let mut stage = Stage::dark();
    stage.settings.antialiasing = true;
    // Its edge runs down the middle of a column of pixels.
    stage.put_square(&glowing(Vec3::splat(5000.0)), 1.05, 0.0);
    assert!(stage.color_at([1.05, 0.0, 0.0])[0].abs_diff(128) <= 1);
}

#[test]
fn light_that_no_float_can_hold_stays_where_it_is() {
    for light in [1e30, f32::INFINITY, f32::NAN] {
        let mut stage = Stage::dark();
        stage.change_environment(|it| *it = Environment { intensity: 0.0, ..Environment::with_effects() });
        stage.put_square(&unlit(vec4(0.2, 0.2, 0.2, 1.0)), 5.0, 0.0);
        stage.put_square(&glowing(Vec3::splat(light)), 0.1, 1.0);
        assert!(stage.color_at([4.5, 0.0, 4.5])[0].abs_diff(srgb::from_linear(0.2)) <= 1, "{light}");
        assert!(light.is_nan() || stage.color_at([0.0; 3]) == [255; 3], "{light}");
    }
}

#[test]
fn a_clear_backdrop_gives_premultiplied_alpha() {
    for antialiasing in [false, true] {
        let mut stage = Stage::dark();
        stage.settings.antialiasing = antialiasing;
        stage.settings.backdrop = Backdrop::Color(Vec4::ZERO);
        stage.put_square(&unlit(vec4(0.0, 1.0, 0.0, 1.0)), 1.0, 1.0);
        stage.put_square(&veil(Vec3::X, 0.4), 3.0, 0.0);
        let picture = stage.picture();
        assert_eq!([50, 70, 90].map(|x| picture.get_pixel(x, 50).0), [[0, 255, 0, 255], [102, 0, 0, 102], [0; 4]]);
    }
}

#[test]
fn plain_particles_keep_their_colours_and_glowing_ones_are_light() {
    let emitter = ParticleEmitter { blending: Blending::Additive, opacity: 0.25, ..ParticleEmitter::default() };
    let shown = |glow: f32, exposure: f32| {
        let mut stage = Stage::dark();
        stage.change_environment(|it| it.exposure = exposure);
        stage.put_particles(ParticleEmitter { glow, ..emitter.clone() });
        stage.color_at([0.0; 3])[0]
    };
    assert!(shown(0.0, 0.0) > 50 && shown(0.0, -4.0) == shown(0.0, 0.0));
    assert!(shown(1.0, 0.0) > shown(1.0, -1.0) + 20 && shown(2.0, -1.0) == shown(1.0, 0.0));
}

#[test]
fn walls_hide_particles_and_the_grid_and_solid_letters_do_too() {
    for antialiasing in [false, true] {
        let mut stage = Stage::dark();
        stage.settings.antialiasing = antialiasing;
        stage.put_square(&unlit(vec4(0.0, 0.0, 1.0, 1.0)), 1.0, 3.0);
        stage.put_particles(ParticleEmitter::default());
        assert_eq!(stage.color_at([0.0; 3]), [0, 0, 255]);
        assert!(stage.color_at([1.3, 0.0, 0.0])[0] > 20);

        stage.settings.grid = Some(Grid { spacing: 1.0, axis: 1 });
        assert_eq!(stage.color_at([0.0; 3]), [0, 0, 255]);
        assert!(stage.color_at([4.0, 0.0, 0.0])[0] > 20);
        stage.put_square(&veil(Vec3::ZERO, 1.0), 5.0, 2.0);
        assert_eq!(stage.color_at([4.0, 0.0, 0.0]), [0; 3]);
    }
}
