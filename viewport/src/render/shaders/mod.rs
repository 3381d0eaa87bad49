//! Shaders, compiled when first needed with just the features that a draw uses.

mod key;
mod maps;

use std::collections::hash_map::Entry;

pub use key::{AlphaMode, EnvironmentFeatures, LightFeatures, Output, Shader, ShaderKey, ToneCurve};
pub use maps::MapSet;
use rustc_hash::FxHashMap;

use crate::gl::{Gl, GlError, Program};

/// Which texture goes on which unit. OpenGL 3.3 promises a shader stage sixteen textures at once.
pub mod units {
    /// Making any texture replaces what is bound here.
    pub const SCRATCH: u32 = 0;
    /// A surface's maps take one unit each, from here up.
    pub const FIRST_MAP: u32 = 1;
    pub const SUN_SHADOW: u32 = FIRST_MAP + super::maps::MAP_SLOTS.len() as u32;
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

fn source(key: &ShaderKey) -> String {
    let body = match key.shader {
        Shader::Surface => {
            concat!(include_str!("lighting.glsl"), include_str!("deform.glsl"), include_str!("surface.glsl"))
        }
        Shader::Sky => include_str!("sky.glsl"),
        Shader::Sprites => include_str!("sprites.glsl"),
        Shader::Grid => include_str!("grid.glsl"),
        Shader::Edges => include_str!("edges.glsl"),
        Shader::Outline => include_str!("outline.glsl"),
    };
    let defines: String = key.defines().iter().map(|name| format!("#define {name}\n")).collect();
    [&defines, include_str!("common.glsl"), body].concat()
}
