//! Works out in advance what surfaces reflect of a panorama. `alpha2` is GGX's squared alpha: roughness to the fourth.

use std::f32::consts::{PI, TAU};

use glam::{Vec2, Vec3, Vec4, vec3};
use rayon::prelude::*;

use super::panorama::{Beam, Panorama};

const SAMPLES: u32 = 64;
/// In radians. Turning by it spreads points evenly over a disc.
const GOLDEN_ANGLE: f32 = 2.399_963;

/// Six faces of `side` by `side` texels, in OpenGL's order.
fn cube_map(side: usize, texel_towards: impl Fn(Vec3) -> Vec4 + Sync) -> Vec<Vec4> {
    (0..6 * side * side).into_par_iter().map(|index| texel_towards(cube_direction(index, side))).collect()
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

/// GGX's density for a half vector at this squared cosine, up to a factor.
fn density(cos2: f32, alpha2: f32) -> f32 {
    (cos2 * (alpha2 - 1.0) + 1.0).powi(-2)
}

/// The cube map for a mirror.
pub fn sharp(panorama: &Panorama, side: usize) -> Vec<Vec4> {
    cube_map(side, |direction| panorama.towards(direction).extend(1.0))
}

/// The cube map for a narrow lobe, by importance sampling. Each sample reads a mipmap as coarse as the gap to the next.
pub fn sampled(mipmaps: &[Panorama], side: usize, alpha2: f32) -> Vec<Vec4> {
    let sample = |index: u32| {
        let share = (index as f32 + 0.5) / SAMPLES as f32;
        let cos2 = (1.0 - share) / (1.0 + (alpha2 - 1.0) * share);
        let up = 2.0 * cos2 - 1.0;
        let local = (Vec2::from_angle(index as f32 * GOLDEN_ANGLE) * (1.0 - up * up).sqrt()).extend(up);
        let gap = (4.0 * PI / (alpha2 * density(cos2, alpha2) * SAMPLES as f32)).sqrt();
        let source = mipmaps.iter().rfind(|mipmap| TAU / (mipmap.width as f32) <= gap * 1.5).unwrap_or(&mipmaps[0]);
        (local, source)
    };
    let samples: Vec<_> = (0..SAMPLES).map(sample).filter(|(local, _)| local.z > 0.0).collect();
    let total_weight: f32 = samples.iter().map(|(local, _)| local.z).sum();
    cube_map(side, |normal| {
        let (x, y) = normal.any_orthonormal_pair();
        let mut light = Vec3::ZERO;
        for (local, source) in &samples {
            light += source.towards(x * local.x + y * local.y + normal * local.z) * local.z;
        }
        (light / total_weight).extend(1.0)
    })
}

/// The cube map for a wide lobe. It takes in every beam, so that a small bright sun leaves no speckles.
pub fn summed(beams: &[Beam], side: usize, alpha2: f32) -> Vec<Vec4> {
    cube_map(side, |normal| {
        // The last element adds up the weights.
        let mut total = Vec4::ZERO;
        for beam in beams {
            let up = normal.dot(beam.direction).max(0.0);
            total += beam.light.extend(1.0) * (density((1.0 + up) * 0.5, alpha2) * up * beam.solid_angle);
        }
        total / total.w
    })
}

/// Diffuse light, as spherical harmonics.
pub fn harmonics(beams: &[Beam]) -> [Vec3; 9] {
    // The square of each basis function's constant, times the cosine lobe's factor for its band.
    let scales = [1.0, 2.0, 2.0, 2.0, 15.0 / 4.0, 15.0 / 4.0, 5.0 / 16.0, 15.0 / 4.0, 15.0 / 16.0];
    let sphere: f32 = beams.iter().map(|beam| beam.solid_angle).sum();
    let mut sums = [Vec3::ZERO; 9];
    for beam in beams {
        let Vec3 { x, y, z } = beam.direction;
        let basis = [1.0, y, z, x, x * y, y * z, 3.0 * z * z - 1.0, x * z, x * x - y * y];
        for (term, sum) in sums.iter_mut().enumerate() {
            *sum += beam.light * (basis[term] * scales[term] * beam.solid_angle / sphere);
        }
    }
    sums
}
