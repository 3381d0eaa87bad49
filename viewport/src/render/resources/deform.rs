//! Packs skins and morph targets into the textures that `shaders/deform.glsl` reads.

use engine_core::model::{Deform, Deformation};
use glam::{Mat4, Vec4, uvec2};

use crate::gl::{Format, Gl, GlError, Texture};

/// Arrays of one texel a vertex: joints and weights for each set of influences, then the offsets that morphs have.
pub fn upload_vertex_data(gl: &Gl, deformation: &Deformation, vertices: usize) -> Result<Texture, GlError> {
    let mut texels = Vec::new();
    for set in &deformation.influences {
        push_array(&mut texels, vertices, set.iter().map(|(joints, _)| joints.map(f32::from).into()));
        push_array(&mut texels, vertices, set.iter().map(|(_, weights)| Vec4::from(*weights)));
    }
    for offsets in deformation.morphs.iter().flatten().filter(|offsets| !offsets.is_empty()) {
        push_array(&mut texels, vertices, offsets.iter().map(|offset| offset.extend(0.0)));
    }
    upload_table(gl, texels)
}

/// Cut or padded to one texel a vertex.
fn push_array(texels: &mut Vec<Vec4>, vertices: usize, array: impl Iterator<Item = Vec4>) {
    texels.extend(array.chain(std::iter::repeat(Vec4::ZERO)).take(vertices));
}

/// A texel for each morph that has any weight: the array of its positions, their weight, and the same for its normals.
pub fn active_morphs(deform: &Deform) -> Vec<Vec4> {
    let mut next_array = deform.deformation.influences.len() * 2;
    let mut active = Vec::new();
    for (morph, weight) in deform.deformation.morphs.iter().zip(&deform.morph_weights) {
        let mut texel = Vec4::ZERO;
        for (attribute, offsets) in morph.iter().enumerate() {
            if !offsets.is_empty() {
                texel[attribute * 2] = next_array as f32;
                texel[attribute * 2 + 1] = *weight;
                next_array += 1;
            }
        }
        if *weight != 0.0 {
            active.push(texel);
        }
    }
    active
}

/// The active morphs, then four columns for each joint.
pub fn upload_pose(gl: &Gl, morphs: &[Vec4], joints: &[Mat4]) -> Result<Texture, GlError> {
    let columns = joints.iter().flat_map(|joint| joint.to_cols_array_2d().map(Vec4::from));
    upload_table(gl, morphs.iter().copied().chain(columns).collect())
}

/// A texture whose texels are fetched by index. It grows wider where it would be too high.
fn upload_table(gl: &Gl, mut texels: Vec<Vec4>) -> Result<Texture, GlError> {
    let width = texels.len().div_ceil(gl.max_side() as usize).next_power_of_two().max(1024);
    texels.resize(texels.len().max(1).next_multiple_of(width), Vec4::ZERO);
    let size = uvec2(width as u32, (texels.len() / width) as u32);
    Texture::new(gl, Format::Floats, size, Some(bytemuck::cast_slice(&texels)))
}
