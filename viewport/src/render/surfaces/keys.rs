//! The shader features that a batch needs, for its colours or for its outline alone.

use engine_core::material::Alpha;
use engine_core::model::Topology;

use crate::camera::CameraView;
use crate::gl::Program;
use crate::render::batches::{Batch, BatchKind};
use crate::render::effects::Effects;
use crate::render::frame::Frame;
use crate::render::lights::Lights;
use crate::render::material;
use crate::render::settings::ViewMode;
use crate::render::shaders::{AlphaMode, ColorFeatures, Glass, Output, Shader, ShaderKey, units};
use crate::scene::Emphasis;

/// How surfaces get their colours in a picture.
pub struct Shading<'a> {
    pub(super) view: &'a CameraView,
    lights: &'a Lights,
    effects: &'a Effects,
    mode: ViewMode,
    has_work_light: bool,
    has_clear_backdrop: bool,
    /// Near the middle of the picture. An orthographic view has that of the perspective which frames its focus alike.
    pixels_per_radian: f32,
}

impl<'a> Shading<'a> {
    pub fn of(frame: &'a Frame) -> Self {
        let settings = frame.settings;
        let focus = frame.view.focus.max(1e-6);
        let pixels_per_radian = frame.pixels.y as f32 * focus / (2.0 * frame.view.half_extent(focus).y);
        Self {
            view: frame.view,
            lights: &frame.lights,
            effects: &frame.effects,
            mode: settings.mode,
            has_work_light: settings.work_light,
            has_clear_backdrop: frame.has_clear_backdrop(),
            pixels_per_radian,
        }
    }

    pub(super) fn set_uniforms(&self, program: &Program) {
        self.lights.set_uniforms(program);
        self.effects.set_uniforms(program);
        program.set_unit("u_behind", units::BEHIND);
        program.set_unit("u_behind_depth", units::BEHIND_DEPTH);
        program.set("u_pixels_per_radian", self.pixels_per_radian);
    }
}

/// The features that give a surface its base colour and alpha.
fn base_color_key(Batch { geometry, surface, .. }: &Batch) -> ShaderKey {
    let mut key = ShaderKey::new(Shader::Surface);
    key.vertices.has_colors = !geometry.colors.is_empty();
    key.is_distance_field = surface.distance_range.is_some();
    key
}

/// The features that decide which pixels a surface covers.
pub fn silhouette_key(batch: &Batch) -> ShaderKey {
    match batch.surface.alpha {
        Alpha::Opaque => ShaderKey::new(Shader::Surface),
        Alpha::CutOut(_) | Alpha::Blend | Alpha::Additive => {
            ShaderKey { alpha: AlphaMode::CutOut, ..base_color_key(batch) }
        }
    }
}

pub fn shaded_key(batch: &Batch, shading: &Shading) -> ShaderKey {
    let mut key = base_color_key(batch);
    key.output = shaded_output(batch, shading);
    key.color = color_features(batch, key.output, shading.effects);
    key.emphasis = batch.emphasis;
    key.has_metre_grid = batch.surface.has_grid;
    key.alpha = match batch.surface.alpha {
        Alpha::Opaque => AlphaMode::Opaque,
        Alpha::CutOut(_) => AlphaMode::CutOut,
        Alpha::Blend => AlphaMode::Blend,
        Alpha::Additive => AlphaMode::Additive,
    };
    key.material = material::features(batch.surface, key.output, glass(batch, key.output, shading));
    if key.output == Output::Lit {
        key.lights = shading.lights.features();
        key.environment = shading.lights.environment_features();
    }
    key
}

fn color_features(batch: &Batch, output: Output, effects: &Effects) -> ColorFeatures {
    if batch.is_drawn_after_tone_mapping() {
        effects.aid_on_screen()
    } else if batch.is_aid() {
        effects.aid_in_scene()
    } else {
        ColorFeatures { has_occlusion: output == Output::Lit && effects.occlusion.is_some(), ..effects.in_scene() }
    }
}

fn glass(batch: &Batch, output: Output, shading: &Shading) -> Glass {
    if !material::is_glass(batch.surface) || batch.emphasis == Emphasis::Ghost {
        return Glass::None;
    }
    match output {
        Output::Lit if batch.is_aid() => Glass::Veil,
        Output::Lit if material::refracts(batch.surface, shading.has_clear_backdrop) => Glass::Refracting,
        Output::Lit => Glass::Tinting,
        Output::WorkLit | Output::Unlit => Glass::Veil,
        // The views of normals, roughness and UVs are there to show the surface itself.
        _ => Glass::None,
    }
}

fn shaded_output(batch: &Batch, shading: &Shading) -> Output {
    // Points and lines have no face to take a normal from.
    let lacks_normals = batch.geometry.normals.is_empty() && batch.geometry.topology != Topology::Triangles;
    if lacks_normals || batch.kind == BatchKind::Cap {
        return Output::Unlit;
    }
    // A ghost has to be seen in the dark too.
    let has_work_light = shading.has_work_light || batch.emphasis == Emphasis::Ghost;
    match shading.mode {
        ViewMode::Lit if batch.surface.unlit => Output::Unlit,
        ViewMode::Lit | ViewMode::Wireframe if has_work_light => Output::WorkLit,
        ViewMode::Lit | ViewMode::Wireframe => Output::Lit,
        ViewMode::Unlit => Output::Unlit,
        ViewMode::Normals => Output::Normals,
        ViewMode::Roughness => Output::Roughness,
        ViewMode::UvChecker => Output::UvChecker,
    }
}
