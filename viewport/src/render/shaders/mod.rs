//! Shaders, compiled when first needed with just the features that a draw uses.

mod color_features;
mod key;
mod maps;
mod sources;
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

fn source(key: &ShaderKey) -> String {
    let defines: String = key.defines().iter().map(|name| format!("#define {name}\n")).collect();
    [defines, key.maps.declarations(), sources::of(key.shader)].concat()
}
