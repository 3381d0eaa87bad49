//! Holds the shaders to the GLSL 3.30 specification, of which each driver forgives different breaches.

mod variants;

use std::collections::BTreeSet;
use std::process::Command;
use std::sync::LazyLock;

use rayon::prelude::*;

use super::{Shader, ShaderKey, source};
use crate::gl::{Gl, Program, Stage};

static COMBINED: LazyLock<Vec<ShaderKey>> = LazyLock::new(variants::combined);

/// Compiles and links both stages of a shader. Returns a list of its uniforms, or its faults.
fn glslang(glsl: &str) -> Result<String, String> {
    let folder = tempfile::tempdir().unwrap();
    let files = [(Stage::Vertex, "shader.vert"), (Stage::Fragment, "shader.frag")];
    let mut command = Command::new("glslangValidator");
    command.current_dir(&folder).args(["-l", "-q"]);
    for (stage, name) in files {
        std::fs::write(folder.path().join(name), stage.text(glsl)).unwrap();
        command.arg(name);
    }
    let output = command.output().unwrap();
    let report = String::from_utf8_lossy(&output.stdout);
    if output.status.success() && !report.contains("WARNING") {
        return Ok(report.into_owned());
    }
    // Line numbers count through all of a shader's files, so the line itself says more.
    let text = Stage::Fragment.text(glsl);
    let number: Option<usize> = report.split(':').nth(2).and_then(|number| number.parse().ok());
    let line = number.and_then(|number| text.lines().nth(number.checked_sub(1)?));
    let faults = report.split("Uniform reflection").next().unwrap_or_default();
    Err(format!("{faults}{}", line.unwrap_or_default()))
}

/// How many of the listed uniforms are textures that the fragment stage reads, and not a material's images.
fn lighting_textures(uniforms: &str) -> usize {
    let types = [glow::SAMPLER_2D, glow::SAMPLER_2D_SHADOW, glow::SAMPLER_CUBE, glow::UNSIGNED_INT_SAMPLER_2D];
    let others = ["u_image_", "u_deformation:", "u_pose:"];
    let textures = uniforms.lines().filter(|line| types.iter().any(|kind| line.contains(&format!("type {kind:x},"))));
    textures.filter(|line| !others.iter().any(|name| line.starts_with(name))).count()
}

fn check(key: &ShaderKey) -> Result<(), String> {
    let uniforms = glslang(&source(key))?;
    // Mesa has textures to spare, so no picture would show that they were miscounted.
    if key.shader == Shader::Surface && lighting_textures(&uniforms) > key.lighting_textures() {
        return Err(format!("it reads more textures than `ShaderKey::lighting_textures` counts:\n{uniforms}"));
    }
    Ok(())
}

/// Fails with the faults of the variants that have the fewest features.
fn assert_none(mut faults: Vec<(ShaderKey, String)>) {
    faults.sort_by_key(|(key, _)| key.defines().len());
    let shown =
        faults.iter().take(3).map(|(key, fault)| format!("{:?} with {:?}:\n{fault}\n\n", key.shader, key.defines()));
    assert!(faults.is_empty(), "{} variants fail, such as\n{}", faults.len(), shown.collect::<String>());
}

#[test]
#[cfg_attr(not(glslang), ignore = "glslangValidator is not installed")]
fn glslang_accepts_every_variant() {
    let too_new = "void main() { int bit = findLSB(1); }";
    assert!(glslang(too_new).is_err());

    let keys = [variants::alone(), COMBINED.clone()].concat();
    assert_none(keys.into_par_iter().filter_map(|key| Some((key, check(&key).err()?))).collect());
}

/// glslang does not notice an input of the fragment stage that the vertex stage never writes.
#[test]
fn the_driver_links_every_combination() {
    let gl = Gl::headless().unwrap();
    let fault = |key: &ShaderKey| Program::new(&gl, &source(key)).err().map(|error| (*key, error.to_string()));
    assert_none(COMBINED.iter().filter_map(fault).collect());
}

#[test]
fn every_name_that_a_shader_tests_is_defined_in_some_variant() {
    let sources: Vec<String> = COMBINED.iter().map(source).collect();
    let mut defined = BTreeSet::from([Stage::Vertex.define(), Stage::Fragment.define()]);
    defined.extend(sources.iter().flat_map(|glsl| variants::defined_names(glsl)));
    let tested: BTreeSet<&str> = sources.iter().flat_map(|glsl| variants::tested_names(glsl)).collect();
    assert!(tested.contains("CUT_OUT"));
    assert_eq!(Vec::from_iter(tested.difference(&defined)), Vec::<&&str>::new());
}
