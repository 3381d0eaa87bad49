//! Shaders, compiled when first needed with just the features that a draw uses.

use std::collections::hash_map::Entry;

use rustc_hash::FxHashMap;

use crate::gl::{Gl, GlError, Program};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Shader {
    Surface,
    Sky,
    Grid,
    Outline,
    Sprites,
}

bitflags::bitflags! {
    /// Each becomes a `#define`.
    #[derive(Clone, Copy, PartialEq, Eq, Hash)]
    pub struct Features: u32 {
        const BASE_COLOR_MAP = 1;
        const METALLIC_MAP = 1 << 1;
        const NORMAL_MAP = 1 << 2;
        const OCCLUSION_MAP = 1 << 3;
        const EMISSION_MAP = 1 << 4;
        const CUT_OUT = 1 << 5;
        const BLEND = 1 << 6;
        const UNLIT = 1 << 7;
        const NORMALS = 1 << 8;
        const TANGENTS = 1 << 9;
        const COLORS = 1 << 10;
        const SUN_SHADOW = 1 << 11;
        const LOCAL_LIGHTS = 1 << 12;
        const SHADED = 1 << 13;
        const IDS = 1 << 14;
        const ROUGHNESS_MAP = 1 << 15;
        const OPACITY_MAP = 1 << 16;
        const SPOT_SHADOWS = 1 << 17;
        const SKY_MAP = 1 << 18;
        const PANORAMA = 1 << 19;
        const TONE_ACES = 1 << 20;
        const TONE_REINHARD = 1 << 21;
        const TONE_OFF = 1 << 22;
        const SHOW_NORMALS = 1 << 23;
        const SHOW_ROUGHNESS = 1 << 24;
        const SHOW_UVS = 1 << 25;
        const DEFORMED = 1 << 26;
        const DISTANCE_FIELD = 1 << 27;
        const METRE_GRID = 1 << 28;
        const MORE_UVS = 1 << 29;
    }
}

pub struct Programs {
    gl: Gl,
    compiled: FxHashMap<(Shader, Features), Program>,
}

impl Programs {
    pub fn new(gl: &Gl) -> Self {
        Self { gl: gl.clone(), compiled: FxHashMap::default() }
    }

    pub fn bind(&mut self, shader: Shader, features: Features) -> Result<&Program, GlError> {
        let program = match self.compiled.entry((shader, features)) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(place) => place.insert(Program::new(&self.gl, &source(shader, features))?),
        };
        program.bind();
        Ok(program)
    }
}

fn source(shader: Shader, features: Features) -> String {
    let body = match shader {
        Shader::Surface => concat!(
            include_str!("shaders/lighting.glsl"),
            include_str!("shaders/deform.glsl"),
            include_str!("shaders/surface.glsl")
        ),
        Shader::Sky => include_str!("shaders/sky.glsl"),
        Shader::Sprites => include_str!("shaders/sprites.glsl"),
        Shader::Grid => include_str!("shaders/grid.glsl"),
        Shader::Outline => include_str!("shaders/outline.glsl"),
    };
    let defines: String = features.iter_names().map(|(name, _)| format!("#define {name}\n")).collect();
    [&defines, include_str!("shaders/common.glsl"), body].concat()
}
