//! How the light of one picture becomes screen colours: its exposure, its tone curve and the effects that are on.

use engine_core::level::{AmbientOcclusion, Bloom, ColorGrading, Environment, Fog, ToneMapping};
use glam::{UVec2, Vec3, vec3};

use super::settings::{Backdrop, Settings};
use super::shaders::{ColorFeatures, Encoding, units};
use super::targets::half_size;
use crate::camera::CameraView;
use crate::gl::{Format, Layout, Program};

/// `color/output.glsl` has the same constant.
const BRIGHTEST_EXPOSED: f32 = 16_000.0;

/// An effect is `None` if the level, the settings or its own strength turn it off.
pub struct Effects {
    /// What the scene's passes write.
    pub encoding: Encoding,
    pub layout: Layout,
    /// What light is multiplied by as it is written.
    pub exposure: f32,
    pub bloom: Option<Bloom>,
    pub occlusion: Option<AmbientOcclusion>,
    fog: Option<Fog>,
    grading: Option<ColorGrading>,
    tone_mapping: ToneMapping,
    view: CameraView,
    pixels: UVec2,
}

impl Effects {
    pub fn new(environment: &Environment, view: &CameraView, settings: &Settings, pixels: UVec2) -> Self {
        let plain = Environment::default();
        let environment = if settings.work_light { &plain } else { environment };
        let encoding = encoding(settings);
        let effects = if settings.effects && encoding == Encoding::Exposed { environment } else { &plain };
        let is_see_through = matches!(settings.backdrop, Backdrop::Color(color) if color.w < 1.0);
        let layout = Layout {
            format: if encoding == Encoding::Radiance { Format::Floats } else { Format::HalfFloats },
            is_multisampled: settings.antialiasing,
            has_coverage: is_see_through && encoding == Encoding::Exposed,
        };
        // An editor's flat view sees behind itself too, so it has no distance to measure fog by.
        let has_distances = view.lens.near >= 0.0;
        let fog = if has_distances { effects.fog } else { None };
        let occlusion = if settings.ambient_occlusion { effects.ambient_occlusion } else { None };
        Self {
            encoding,
            layout,
            exposure: if encoding == Encoding::Radiance { 1.0 } else { environment.exposure_factor() },
            bloom: effects.bloom.filter(|bloom| bloom.strength > 0.0),
            occlusion: occlusion.filter(|occlusion| occlusion.strength > 0.0 && occlusion.radius > 0.0),
            fog: fog.filter(|fog| fog.density > 0.0 || fog.height_density > 0.0),
            grading: effects.color_grading,
            tone_mapping: environment.tone_mapping,
            view: *view,
            pixels,
        }
    }

    /// For what belongs to the level, drawn into the scene.
    pub fn in_scene(&self) -> ColorFeatures {
        if self.encoding == Encoding::Screen {
            return self.aid_on_screen();
        }
        ColorFeatures {
            encoding: self.encoding,
            has_coverage: self.layout.has_coverage,
            has_fog: self.fog.is_some(),
            ..ColorFeatures::default()
        }
    }

    /// For what belongs to the level, drawn after tone mapping.
    pub fn on_screen(&self) -> ColorFeatures {
        ColorFeatures { has_fog: self.fog.is_some(), has_grading: self.grading.is_some(), ..self.aid_on_screen() }
    }

    /// For what no effect may touch, drawn into the scene.
    pub fn aid_in_scene(&self) -> ColorFeatures {
        ColorFeatures { is_aid: true, has_fog: false, tone_mapping: self.tone_mapping, ..self.in_scene() }
    }

    /// For what no effect may touch, drawn after tone mapping.
    pub fn aid_on_screen(&self) -> ColorFeatures {
        ColorFeatures { tone_mapping: self.tone_mapping, ..ColorFeatures::default() }
    }

    /// For the pass that turns the scene into screen colours.
    pub fn tone_mapping(&self) -> ColorFeatures {
        ColorFeatures {
            is_multisampled: self.layout.is_multisampled,
            has_coverage: self.layout.has_coverage,
            has_bloom: self.bloom.is_some(),
            has_grading: self.grading.is_some(),
            ..self.aid_on_screen()
        }
    }

    pub fn set_uniforms(&self, program: &Program) {
        program.set("u_exposure", self.exposure);
        if let Some(bloom) = &self.bloom {
            program.set("u_bloom_strength", bloom.strength.min(1.0));
            program.set("u_bloom_threshold", bloom.threshold.clamp(0.0, BRIGHTEST_EXPOSED));
        }
        if let Some(occlusion) = &self.occlusion {
            program.set_unit("u_occlusion_buffer", units::OCCLUSION);
            program.set("u_occlusion_power", occlusion.strength);
            program.set("u_occlusion_scale", half_size(self.pixels).as_vec2() / self.pixels.as_vec2());
        }
        if let Some(fog) = &self.fog {
            set_fog_uniforms(program, fog, &self.view);
        }
        if let Some(grading) = &self.grading {
            set_grading_uniforms(program, grading);
        }
    }
}

fn encoding(settings: &Settings) -> Encoding {
    if !settings.shows_light() {
        Encoding::Screen
    } else if settings.linear {
        Encoding::Radiance
    } else {
        Encoding::Exposed
    }
}

/// A file may hold any number, so each is brought to where the shader's sums stay finite.
fn set_fog_uniforms(program: &Program, fog: &Fog, view: &CameraView) {
    program.set("u_fog_eye", view.position);
    program.set("u_fog_axis", if view.is_orthographic() { view.forward() } else { Vec3::ZERO });
    program.set("u_fog_color", fog.color.clamp(Vec3::ZERO, Vec3::splat(BRIGHTEST_EXPOSED)));
    program.set("u_fog_density", fog.density.clamp(0.0, 1e6));
    program.set("u_fog_start", fog.start.clamp(0.0, 1e9));
    program.set("u_fog_sky", fog.sky.clamp(0.0, 1.0));
    program.set("u_mist_density", fog.height_density.clamp(0.0, 1e6));
    program.set("u_mist_height", fog.height.clamp(-1e5, 1e5));
    program.set("u_mist_decay", std::f32::consts::LN_2 / fog.falloff.clamp(0.01, 1e4));
}

fn set_grading_uniforms(program: &Program, grading: &ColorGrading) {
    program.set("u_white_balance", white_balance(grading));
    program.set("u_contrast", grading.contrast.clamp(0.0, 2.0));
    program.set("u_saturation", grading.saturation.clamp(0.0, 2.0));
    program.set("u_lift", grading.lift);
    program.set("u_inverse_gamma", grading.gamma.clamp(Vec3::splat(0.1), Vec3::splat(10.0)).recip());
    program.set("u_gain", grading.gain);
}

/// Factors for red, green and blue, under which a grey keeps its luminance.
fn white_balance(grading: &ColorGrading) -> Vec3 {
    const WARM_STOPS: Vec3 = vec3(0.6, 0.0, -0.9);
    const MAGENTA_STOPS: Vec3 = vec3(0.0, -0.6, 0.0);
    const LUMINANCE: Vec3 = vec3(0.2126, 0.7152, 0.0722);
    let stops = WARM_STOPS * grading.temperature.clamp(-1.0, 1.0) + MAGENTA_STOPS * grading.tint.clamp(-1.0, 1.0);
    let factors = stops.map(f32::exp2);
    factors / factors.dot(LUMINANCE)
}
