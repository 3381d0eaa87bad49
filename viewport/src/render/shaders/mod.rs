//! Shaders, compiled when first needed with just the features that a draw uses.

mod color_features;
mod key;
mod maps;
#[cfg(test)]
mod tests;

use std::collections::hash_map::Entry;

pub use color_features::{ColorFeatures, Encoding};
pub use key::{AlphaMode, EnvironmentFeatures, Glass, LightFeatures, MaterialFeatures, Output, Shader, ShaderKey};
pub use maps::{IMAGE_UNIFORMS, MapSet, MapSource};
use rustc_hash::FxHashMap;

use crate::gl::{Gl, GlError, Program};

/// Which texture goes on which unit. OpenGL 3.3 promises 48 units, of which one shader stage may read sixteen.
pub mod units {
    /// Making any texture replaces what is bound here.
    pub const SCRATCH: u32 = 0;
    /// A surface's images take one unit each, from here up.
    pub const FIRST_MAP: u32 = 1;
    pub const SUN_SHADOW: u32 = FIRST_MAP + super::IMAGE_UNIFORMS.len() as u32;
    pub const LIGHTS: u32 = SUN_SHADOW + 1;
    pub const TILES: u32 = LIGHTS + 1;
    pub const SHADOW_ATLAS: u32 = TILES + 1;
    pub const SKY: u32 = SHADOW_ATLAS + 1;
    pub const DEFORMATION: u32 = SKY + 1;
    pub const POSE: u32 = DEFORMATION + 1;
    pub const PROBES: u32 = POSE + 1;
    pub const OCCLUSION: u32 = PROBES + 1;
    pub const BEHIND: u32 = OCCLUSION + 1;
    pub const BEHIND_DEPTH: u32 = BEHIND + 1;
}

pub struct Programs {
    gl: Gl,
    compiled: FxHashMap<ShaderKey, Program>,
}

impl Programs {
    pub fn new(gl: &Gl) -> Self {
        Self { gl: gl.clone(), compiled: FxHashMap::default() }
    }

    /// Makes a variant the one that draws, compiling it if this is its first use.
    pub fn bind(&mut self, key: ShaderKey) -> Result<&Program, GlError> {
        let program = match self.compiled.entry(key) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(place) => place.insert(Program::new(&self.gl, &source(&key))?),
        };
        program.bind();
        Ok(program)
    }
}

// TEMPORARY: reads shaders from the folder that QUINTET_SHADERS names.
macro_rules! glsl {
    ($file:literal) => {
        match std::env::var("QUINTET_SHADERS") {
            Ok(folder) => std::fs::read_to_string(format!("{folder}/{}", $file)).unwrap(),
            Err(_) => include_str!($file).to_owned(),
        }
    };
}

fn source(key: &ShaderKey) -> String {
    let body = match key.shader {
        Shader::Surface => surface_source(),
        Shader::Sky => [output_source(), glsl!("sky.glsl")].concat(),
        Shader::Sprites => [output_source(), glsl!("sprites.glsl")].concat(),
        Shader::Grid => glsl!("grid.glsl"),
        Shader::Edges => glsl!("edges.glsl"),
        Shader::Outline => glsl!("outline.glsl"),
        Shader::ProbeBall => [glsl!("color/tone.glsl"), glsl!("lighting/probes.glsl"), glsl!("lighting/probe_ball.glsl")].concat(),
        Shader::ToneMapping => [scene_reader_source(), glsl!("post/tone_mapping.glsl")].concat(),
        Shader::SceneCopy => [scene_reader_source(), glsl!("post/scene_copy.glsl")].concat(),
        Shader::BloomSource => [scene_reader_source(), glsl!("post/bloom_source.glsl")].concat(),
        Shader::BloomBlur => [glsl!("post/quad.glsl"), glsl!("post/bloom_blur.glsl")].concat(),
        Shader::Occlusion => [glsl!("post/quad.glsl"), glsl!("post/occlusion.glsl")].concat(),
        Shader::OcclusionBlur => [glsl!("post/quad.glsl"), glsl!("post/occlusion_blur.glsl")].concat(),
    };
    let defines: String = key.defines().iter().map(|name| format!("#define {name}\n")).collect();
    [defines, key.maps.declarations(), glsl!("common.glsl"), body].concat()
}

/// What a shader needs to write the colours of the scene.
fn output_source() -> String {
    [glsl!("color/tone.glsl"), glsl!("color/fog.glsl"), glsl!("color/output.glsl")].concat()
}

/// What a pass over the whole picture needs to read them.
fn scene_reader_source() -> String {
    [glsl!("post/quad.glsl"), glsl!("color/tone.glsl"), glsl!("post/scene.glsl")].concat()
}

/// Each file may use what those before it declare.
fn surface_source() -> String {
    [
        glsl!("surface/deform.glsl"),
        glsl!("surface/vertex.glsl"),
        glsl!("surface/maps.glsl"),
        glsl!("surface/parallax.glsl"),
        glsl!("surface/material.glsl"),
        glsl!("lighting/lobes.glsl"),
        glsl!("lighting/brdf.glsl"),
        glsl!("lighting/sky_light.glsl"),
        glsl!("lighting/probes.glsl"),
        glsl!("lighting/ambient.glsl"),
        glsl!("lighting/suns.glsl"),
        glsl!("lighting/local_shadows.glsl"),
        glsl!("lighting/local_lights.glsl"),
        glsl!("lighting/lit.glsl"),
        glsl!("surface/aids.glsl"),
        glsl!("lighting/screen_occlusion.glsl"),
        output_source(),
        glsl!("surface/glass.glsl"),
        glsl!("surface/fragment.glsl"),
    ]
    .concat()
}
