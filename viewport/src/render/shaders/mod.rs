//! Shaders, compiled when first needed with just the features that a draw uses.

mod key;
mod maps;

use std::collections::hash_map::Entry;

pub use key::{AlphaMode, EnvironmentFeatures, LightFeatures, Output, Shader, ShaderKey, ToneCurve};
pub use maps::MapSet;
use rustc_hash::FxHashMap;

use crate::gl::{Gl, GlError, Program};

/// Which texture goes on which unit. OpenGL 3.3 promises 48 units, of which one shader stage may read sixteen.
pub mod units {
    /// Making any texture replaces what is bound here.
    pub const SCRATCH: u32 = 0;
    /// A surface's maps take one unit each, from here up.
    pub const FIRST_MAP: u32 = 1;
    pub const SUN_SHADOW: u32 = FIRST_MAP + 16;
    pub const LIGHTS: u32 = SUN_SHADOW + 1;
    pub const TILES: u32 = LIGHTS + 1;
    pub const SPOT_SHADOWS: u32 = TILES + 1;
    pub const SKY: u32 = SPOT_SHADOWS + 1;
    pub const DEFORMATION: u32 = SKY + 1;
    pub const POSE: u32 = DEFORMATION + 1;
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
        Shader::Sky => glsl!("sky.glsl"),
        Shader::Sprites => glsl!("sprites.glsl"),
        Shader::Grid => glsl!("grid.glsl"),
        Shader::Edges => glsl!("edges.glsl"),
        Shader::Outline => glsl!("outline.glsl"),
    };
    let defines: String = key.defines().iter().map(|name| format!("#define {name}\n")).collect();
    [defines, glsl!("common.glsl"), body].concat()
}

/// Each file may use what those before it declare.
fn surface_source() -> String {
    [
        glsl!("surface/deform.glsl"),
        glsl!("surface/vertex.glsl"),
        glsl!("surface/material.glsl"),
        glsl!("lighting/brdf.glsl"),
        glsl!("lighting/ambient.glsl"),
        glsl!("lighting/suns.glsl"),
        glsl!("lighting/local_lights.glsl"),
        glsl!("lighting/lit.glsl"),
        glsl!("surface/aids.glsl"),
        glsl!("surface/output.glsl"),
        glsl!("surface/fragment.glsl"),
    ]
    .concat()
}
