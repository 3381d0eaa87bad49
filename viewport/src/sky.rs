//! A panorama made ready to light a scene: its diffuse light, and a cube map blurred for each roughness.

use std::f32::consts::{PI, TAU};
use std::path::Path;
use std::sync::{Arc, LazyLock};

use engine_core::Diagnostic;
use engine_core::assets::{Load, Sources};
use engine_core::image::{Image, Pixels};
use glam::{Vec2, Vec3, Vec4, vec2, vec3};
use rayon::prelude::*;

pub(crate) const SIDE: usize = 256;
/// Level N is for a roughness of N / (LEVELS - 1).
pub(crate) const LEVELS: usize = 6;
/// What half floats hold.
const BRIGHTEST: f32 = 60_000.0;

#[derive(Debug)]
pub struct Sky {
    pub(crate) panorama: Arc<Image>,
    /// The light that a white surface reflects, as factors of 1, y, z, x, xy, yz, 3z²−1, xz and x²−y².
    pub(crate) diffuse: [Vec3; 9],
    /// Each level's six faces, in OpenGL's order.
    pub(crate) levels: Vec<Vec<Vec4>>,
}

impl Load for Sky {
    fn load(path: &Path, sources: &Sources) -> Result<Self, Diagnostic> {
        Arc::<Image>::load(path, sources).map(Self::new)
    }
}

/// The middle of a panorama lies along −Z.
fn direction_at(uv: Vec2) -> Vec3 {
    let ((sin, cos), (across, up)) = (((uv.x - 0.5) * TAU).sin_cos(), (uv.y * PI).sin_cos());
    vec3(sin * across, up, -cos * across)
}

struct Panorama {
    width: usize,
    height: usize,
    light: Vec<Vec3>,
}

impl Panorama {
    fn of(image: &Image) -> Self {
        let pixels = (0..image.height).flat_map(|y| (0..image.width).map(move |x| image.texel(x, y, true)));
        let light = pixels.map(|pixel| pixel.truncate().max(Vec3::ZERO).min(Vec3::splat(BRIGHTEST))).collect();
        Self { width: image.width as usize, height: image.height as usize, light }
    }

    fn at(&self, x: isize, y: isize) -> Vec3 {
        self.light
            [y.clamp(0, self.height as isize - 1) as usize * self.width + x.rem_euclid(self.width as isize) as usize]
    }

    fn halved(&self) -> Self {
        let (width, height) = (self.width.div_ceil(2), self.height.div_ceil(2));
        let mean = |index: usize| {
            let (x, y) = ((index % width * 2) as isize, (index / width * 2) as isize);
            (self.at(x, y) + self.at(x + 1, y) + self.at(x, y + 1) + self.at(x + 1, y + 1)) * 0.25
        };
        Self { width, height, light: (0..width * height).map(mean).collect() }
    }

    fn towards(&self, direction: Vec3) -> Vec3 {
        let uv = vec2(direction.x.atan2(-direction.z) / TAU + 0.5, direction.y.clamp(-1.0, 1.0).acos() / PI);
        let place = uv * vec2(self.width as f32, self.height as f32) - 0.5;
        let (x, y, share) = (place.x.floor() as isize, place.y.floor() as isize, place - place.floor());
        let row = |y| self.at(x, y).lerp(self.at(x + 1, y), share.x);
        row(y).lerp(row(y + 1), share.y)
    }

    /// Each pixel's direction and the light that comes through it, on a grid of `width`.
    fn beams(&self, width: usize) -> Vec<(Vec3, Vec3, f32)> {
        let beam = |index: usize| {
            let uv =
                (vec2((index % width) as f32, (index / width) as f32) + 0.5) / vec2(width as f32, (width / 2) as f32);
            (
                direction_at(uv),
                self.towards(direction_at(uv)),
                (uv.y * PI).sin() * TAU * PI / (width * width / 2) as f32,
            )
        };
        (0..width * width / 2).map(beam).collect()
    }
}

fn cube_direction(index: usize, side: usize) -> Vec3 {
    let [u, v] = [index % side, index / side % side].map(|at| (at as f32 + 0.5) / side as f32 * 2.0 - 1.0);
    [vec3(1.0, -v, -u), vec3(-1.0, -v, u), vec3(u, 1.0, v), vec3(u, -1.0, -v), vec3(u, -v, 1.0), vec3(-u, -v, -1.0)]
        [index / (side * side)]
        .normalize()
}

/// GGX's density for a half vector at this squared cosine, up to a factor.
fn density(cos2: f32, alpha2: f32) -> f32 {
    (cos2 * (alpha2 - 1.0) + 1.0).powi(-2)
}

/// A narrow lobe is sampled, each sample from a panorama as coarse as the gap to the next.
fn sampled(chain: &[Panorama], side: usize, alpha2: f32) -> Vec<Vec4> {
    const COUNT: u32 = 64;
    let sample = |index: u32| {
        let share = (index as f32 + 0.5) / COUNT as f32;
        let cos2 = (1.0 - share) / (1.0 + (alpha2 - 1.0) * share);
        let (up, gap) = (2.0 * cos2 - 1.0, (4.0 * PI / (alpha2 * density(cos2, alpha2) * COUNT as f32)).sqrt());
        let source = chain.iter().rfind(|it| TAU / (it.width as f32) <= gap * 1.5).unwrap_or(&chain[0]);
        ((Vec2::from_angle(index as f32 * 2.399_963) * (1.0 - up * up).sqrt()).extend(up), source)
    };
    let samples: Vec<_> = (0..COUNT).map(sample).filter(|(local, _)| local.z > 0.0).collect();
    let total: f32 = samples.iter().map(|(local, _)| local.z).sum();
    let blurred = |index: usize| {
        let normal = cube_direction(index, side);
        let (x, y) = normal.any_orthonormal_pair();
        let light = samples
            .iter()
            .map(|(local, source)| source.towards(x * local.x + y * local.y + normal * local.z) * local.z);
        (light.sum::<Vec3>() / total).extend(1.0)
    };
    (0..6 * side * side).into_par_iter().map(blurred).collect()
}

/// A wide lobe takes in every beam, so that a small bright sun leaves no speckles.
fn summed(beams: &[(Vec3, Vec3, f32)], side: usize, alpha2: f32) -> Vec<Vec4> {
    let blurred = |index: usize| {
        let normal = cube_direction(index, side);
        let weighted = beams.iter().map(|(direction, light, size)| {
            let up = normal.dot(*direction).max(0.0);
            light.extend(1.0) * (density((1.0 + up) * 0.5, alpha2) * up * size)
        });
        let total: Vec4 = weighted.sum();
        total / total.w
    };
    (0..6 * side * side).into_par_iter().map(blurred).collect()
}

fn harmonics(beams: &[(Vec3, Vec3, f32)]) -> [Vec3; 9] {
    // The square of each basis function's constant, times the cosine lobe's factor for its band.
    let scales = [1.0, 2.0, 2.0, 2.0, 15.0 / 4.0, 15.0 / 4.0, 5.0 / 16.0, 15.0 / 4.0, 15.0 / 16.0];
    let (mut sums, sphere) = ([Vec3::ZERO; 9], beams.iter().map(|beam| beam.2).sum::<f32>());
    for &(Vec3 { x, y, z }, light, size) in beams {
        let basis = [1.0, y, z, x, x * y, y * z, 3.0 * z * z - 1.0, x * z, x * x - y * y];
        (0..9).for_each(|at| sums[at] += light * (basis[at] * scales[at] * size / sphere));
    }
    sums
}

impl Sky {
    pub fn new(image: Arc<Image>) -> Self {
        let halves = std::iter::successors(Some(Panorama::of(&image)), |last| (last.width > 16).then(|| last.halved()));
        let mut chain: Vec<_> = halves.collect();
        chain.drain(..chain.iter().rposition(|it| it.width >= SIDE * 4).unwrap_or(0));
        let beams = |width: usize| chain.iter().rfind(|it| it.width >= width).unwrap_or(&chain[0]).beams(width);
        let (fine, coarse) = (beams(128), beams(64));
        let level = |level: usize| match (level, SIDE >> level, (level as f32 / (LEVELS - 1) as f32).powi(4)) {
            (0, side, _) => (0..6 * side * side)
                .into_par_iter()
                .map(|index| chain[0].towards(cube_direction(index, side)).extend(1.0))
                .collect(),
            (1 | 2, side, alpha2) => sampled(&chain, side, alpha2),
            (_, side, alpha2) => summed(&coarse, side, alpha2),
        };
        Self { diffuse: harmonics(&fine), levels: (0..LEVELS).map(level).collect(), panorama: image }
    }

    pub fn from_fn(light: impl Fn(Vec3) -> Vec3) -> Self {
        let (width, height) = (512, 256);
        let direction = |index: u32| {
            direction_at(
                (vec2((index % width) as f32, (index / width) as f32) + 0.5) / vec2(width as f32, height as f32),
            )
        };
        let floats = (0..width * height).flat_map(|index| light(direction(index)).extend(1.0).to_array()).collect();
        Self::new(Arc::new(Image::new(width, height, Pixels::Floats(floats))))
    }

    /// A grey room with a key, a fill and a rim light, all white.
    pub fn studio() -> &'static Arc<Self> {
        static STUDIO: LazyLock<Arc<Sky>> = LazyLock::new(|| {
            let lamps = [
                (vec3(-0.35, 0.65, 0.8), vec2(0.36, 0.26), 11.0),
                (vec3(1.0, 0.15, 0.2), vec2(0.14, 0.55), 3.5),
                (vec3(-0.5, 0.4, -1.0), vec2(0.5, 0.1), 9.0),
            ];
            let glow = |direction: Vec3, (center, size, power): (Vec3, Vec2, f32)| {
                let (center, across) = (center.normalize(), center.cross(Vec3::Y).normalize());
                let away = vec2(direction.dot(across), direction.dot(across.cross(center))).abs()
                    / direction.dot(center).max(1e-3);
                power * ((size - away).min_element() / 0.04).clamp(0.0, 1.0)
            };
            let room = |direction: Vec3| 0.2 + 0.12 * (direction.y * 3.0).tanh();
            Arc::new(Sky::from_fn(|direction| {
                Vec3::splat(room(direction) + lamps.map(|lamp| glow(direction, lamp)).iter().sum::<f32>())
            }))
        });
        &STUDIO
    }
}
