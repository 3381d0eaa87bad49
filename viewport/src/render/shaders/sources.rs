//! The files that make up each shader. A file may use what those before it declare.

use super::key::Shader;

const COMMON: &str = include_str!("common.glsl");
const TONE: &str = include_str!("color/tone.glsl");
const PROBES: &str = include_str!("lighting/probes.glsl");
const QUAD: &str = include_str!("post/quad.glsl");

/// What a shader needs to write the colours of the scene.
const OUTPUT: &[&str] = &[TONE, include_str!("color/fog.glsl"), include_str!("color/output.glsl")];

/// What a pass over the whole picture needs to read them.
const SCENE_READER: &[&str] = &[QUAD, TONE, include_str!("post/scene.glsl")];

const MATERIAL: &[&str] = &[
    include_str!("surface/deform.glsl"),
    include_str!("surface/vertex.glsl"),
    include_str!("surface/maps.glsl"),
    include_str!("surface/parallax.glsl"),
    include_str!("surface/material.glsl"),
];

const LIGHTING: &[&str] = &[
    include_str!("lighting/lobes.glsl"),
    include_str!("lighting/brdf.glsl"),
    include_str!("lighting/sky_light.glsl"),
    PROBES,
    include_str!("lighting/ambient.glsl"),
    include_str!("lighting/suns.glsl"),
    include_str!("lighting/local_shadows.glsl"),
    include_str!("lighting/local_lights.glsl"),
    include_str!("lighting/lit.glsl"),
    include_str!("lighting/screen_occlusion.glsl"),
];

const FRAGMENT: &[&str] =
    &[include_str!("surface/aids.glsl"), include_str!("surface/glass.glsl"), include_str!("surface/fragment.glsl")];

/// The text of a shader, without its defines.
pub fn of(shader: Shader) -> String {
    let groups: &[&[&str]] = match shader {
        Shader::Surface => &[MATERIAL, LIGHTING, OUTPUT, FRAGMENT],
        Shader::Sky => &[OUTPUT, &[include_str!("sky.glsl")]],
        Shader::Sprites => &[OUTPUT, &[include_str!("sprites.glsl")]],
        Shader::Grid => &[&[include_str!("grid.glsl")]],
        Shader::Diagram => &[&[include_str!("diagram.glsl")]],
        Shader::Edges => &[&[include_str!("edges.glsl")]],
        Shader::Outline => &[&[include_str!("outline.glsl")]],
        Shader::ProbeBall => &[&[TONE, PROBES, include_str!("lighting/probe_ball.glsl")]],
        Shader::ToneMapping => &[SCENE_READER, &[include_str!("post/tone_mapping.glsl")]],
        Shader::SceneCopy => &[SCENE_READER, &[include_str!("post/scene_copy.glsl")]],
        Shader::BloomSource => &[SCENE_READER, &[include_str!("post/bloom_source.glsl")]],
        Shader::BloomBlur => &[&[QUAD, include_str!("post/bloom_blur.glsl")]],
        Shader::Occlusion => &[&[QUAD, include_str!("post/occlusion.glsl")]],
        Shader::OcclusionBlur => &[&[QUAD, include_str!("post/occlusion_blur.glsl")]],
    };
    [COMMON, &groups.concat().concat()].concat()
}
