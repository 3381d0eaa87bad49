//! Works out in advance what surfaces reflect of a panorama.

use glam::{Vec3, Vec4, vec3};
use rayon::prelude::*;

use super::beam_tree::BeamTree;
use super::panorama::Panorama;

fn texels(directions: &[Vec3], texel_towards: impl Fn(Vec3) -> Vec4 + Sync) -> Vec<Vec4> {
    directions.par_iter().map(|direction| texel_towards(*direction)).collect()
}

/// For six faces of `side` by `side` texels, in OpenGL's order.
pub fn cube_directions(side: usize) -> Vec<Vec3> {
    (0..6 * side * side).map(|index| cube_direction(index, side)).collect()
}

fn cube_direction(index: usize, side: usize) -> Vec3 {
    let [u, v] = [index % side, index / side % side].map(|at| (at as f32 + 0.5) / side as f32 * 2.0 - 1.0);
    let on_faces = [
        vec3(1.0, -v, -u),
        vec3(-1.0, -v, u),
        vec3(u, 1.0, v),
        vec3(u, -1.0, -v),
        vec3(u, -v, 1.0),
        vec3(-u, -v, -1.0),
    ];
    on_faces[index / (side * side)].normalize()
}

/// The texels for a mirror.
pub fn sharp(panorama: &Panorama, directions: &[Vec3]) -> Vec<Vec4> {
    texels(directions, |direction| panorama.towards(direction).extend(1.0))
}

/// The texels for a GGX lobe that is seen head on. Each takes in all the light, so a small sun leaves no speckles.
pub fn blurred(beams: &BeamTree, directions: &[Vec3], roughness: f32) -> Vec<Vec4> {
    let alpha2 = roughness.powi(4);
    let weight = |distance2: f32| {
        // The half vector's squared sine is a quarter of the squared distance.
        let spread = alpha2 + (1.0 - alpha2) * distance2 * 0.25;
        let cosine = (1.0 - distance2 * 0.5).max(0.0);
        cosine / (spread * spread)
    };
    // A patch must be small against its distance, or against the lobe. Wide lobes have few texels, and can be finer.
    let share: f32 = if roughness < 0.4 { 0.45 } else { 0.2 };
    let lobe2 = (4.0 * alpha2).min(0.25);
    let largest = |distance2: f32| share * share * (distance2 + lobe2);
    texels(directions, |direction| beams.mean(direction, weight, largest).extend(1.0))
}
