//! The light that a white matt surface reflects of a panorama, for any normal.

use std::f32::consts::PI;

use glam::Vec3;

use super::panorama::Beam;

/// The cosine of the angle, about 11°, within which light counts as part of the sun.
const SUN_REACH: f32 = 0.98;
/// What is up to this many times as bright as the mean is left to the harmonics.
const SUN_THRESHOLD: f32 = 2.0;

/// Harmonics alone would ring around a bright sun, and light the side that is turned away. So that has its own term.
#[derive(Debug)]
pub struct Diffuse {
    /// Factors of 1, y, z, x, xy, yz, 3z²−1, xz and x²−y².
    pub harmonics: [Vec3; 9],
    pub towards_sun: Vec3,
    /// What the sun adds to a surface that faces it.
    pub sun_color: Vec3,
}

impl Diffuse {
    pub fn of(mut beams: Vec<Beam>) -> Self {
        let sphere: f32 = beams.iter().map(|beam| beam.solid_angle).sum();
        let mean = beams.iter().map(|beam| beam.light * beam.solid_angle).sum::<Vec3>() / sphere;
        let brightest = beams.iter().max_by(|a, b| a.light.element_sum().total_cmp(&b.light.element_sum()));
        let peak = brightest.map_or(Vec3::Y, |beam| beam.direction);
        let mut sun_color = Vec3::ZERO;
        let mut towards_sun = Vec3::ZERO;
        for beam in beams.iter_mut().filter(|beam| beam.direction.dot(peak) > SUN_REACH) {
            let excess = (beam.light - mean * SUN_THRESHOLD).max(Vec3::ZERO);
            beam.light -= excess;
            sun_color += excess * beam.solid_angle / PI;
            towards_sun += beam.direction * excess.element_sum() * beam.solid_angle;
        }
        Self { harmonics: harmonics(&beams, sphere), towards_sun: towards_sun.normalize_or(peak), sun_color }
    }
}

fn harmonics(beams: &[Beam], sphere: f32) -> [Vec3; 9] {
    // The square of each basis function's constant, times the cosine lobe's factor for its band.
    let scales = [1.0, 2.0, 2.0, 2.0, 15.0 / 4.0, 15.0 / 4.0, 5.0 / 16.0, 15.0 / 4.0, 15.0 / 16.0];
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
