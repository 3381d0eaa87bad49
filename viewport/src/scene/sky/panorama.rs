//! An equirectangular picture of the light that arrives from every direction.

use std::f32::consts::{PI, TAU};

use engine_core::image::Image;
use glam::{Vec2, Vec3, vec2, vec3};

/// Far above the sun's disc in nits, and low enough for sums and squares to stay finite.
const BRIGHTEST: f32 = 1e12;

pub struct Panorama {
    pub width: usize,
    height: usize,
    light: Vec<Vec3>,
}

/// The light that comes through one cell of a grid over the sphere.
pub struct Beam {
    pub direction: Vec3,
    pub light: Vec3,
    pub solid_angle: f32,
}

/// The middle of a panorama lies along −Z.
pub fn direction_at(uv: Vec2) -> Vec3 {
    let (sin, cos) = ((uv.x - 0.5) * TAU).sin_cos();
    let (across, up) = (uv.y * PI).sin_cos();
    vec3(sin * across, up, -cos * across)
}

/// The middle of a pixel, counted row by row.
pub fn pixel_uv(index: usize, width: usize, height: usize) -> Vec2 {
    (vec2((index % width) as f32, (index / width) as f32) + 0.5) / vec2(width as f32, height as f32)
}

impl Panorama {
    pub fn of(image: &Image) -> Self {
        let pixels = (0..image.height).flat_map(|y| (0..image.width).map(move |x| image.texel(x, y, true)));
        let light = pixels.map(|pixel| pixel.truncate().max(Vec3::ZERO).min(Vec3::splat(BRIGHTEST))).collect();
        Self { width: image.width as usize, height: image.height as usize, light }
    }

    /// Columns wrap around, and rows stop at the poles.
    fn at(&self, x: isize, y: isize) -> Vec3 {
        let row = y.clamp(0, self.height as isize - 1) as usize;
        let column = x.rem_euclid(self.width as isize) as usize;
        self.light[row * self.width + column]
    }

    pub fn halved(&self) -> Self {
        let width = self.width.div_ceil(2);
        let height = self.height.div_ceil(2);
        // A row nearer to a pole covers less of the sphere.
        let share_of_lower = |row: usize| {
            let [upper, lower] = [0.5, 1.5].map(|down| ((row as f32 * 2.0 + down) / self.height as f32 * PI).sin());
            lower.max(0.0) / (upper + lower.max(0.0))
        };
        let shares: Vec<f32> = (0..height).map(share_of_lower).collect();
        let mean = |index: usize| {
            let x = (index % width * 2) as isize;
            let y = (index / width * 2) as isize;
            let row = |y| self.at(x, y).midpoint(self.at(x + 1, y));
            row(y).lerp(row(y + 1), shares[index / width])
        };
        Self { width, height, light: (0..width * height).map(mean).collect() }
    }

    /// The light seen in a direction, filtered bilinearly.
    pub fn towards(&self, direction: Vec3) -> Vec3 {
        let uv = vec2(direction.x.atan2(-direction.z) / TAU + 0.5, direction.y.clamp(-1.0, 1.0).acos() / PI);
        let position = uv * vec2(self.width as f32, self.height as f32) - 0.5;
        let corner = position.floor();
        let share = position - corner;
        let x = corner.x as isize;
        let y = corner.y as isize;
        let row = |y| self.at(x, y).lerp(self.at(x + 1, y), share.x);
        row(y).lerp(row(y + 1), share.y)
    }

    /// All its light, on a grid of `width` by half of that.
    pub fn beams(&self, width: usize) -> Vec<Beam> {
        let count = width * width / 2;
        let beam = |index: usize| {
            let uv = pixel_uv(index, width, width / 2);
            let direction = direction_at(uv);
            Beam { direction, light: self.towards(direction), solid_angle: (uv.y * PI).sin() * TAU * PI / count as f32 }
        };
        (0..count).map(beam).collect()
    }
}
