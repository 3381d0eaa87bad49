//! Signed distance fields, after Viktor Chlumský's method for several channels.

mod nearest;
mod specks;
mod underlays;

use engine_core::font::BakeMode;
use glam::{IVec2, Vec3, Vec4};
use image::{Rgba, RgbaImage};

use self::nearest::Nearest;
pub use self::underlays::{FADE_OF_A_BLUR, underlays, widened_mode};
use super::shape::{Shape, crossing};

/// For each pixel, the three channels' distances and then the true one. They are in pixels, and positive inside.
pub struct Distances {
    pub values: Vec<Vec4>,
}

impl Distances {
    /// `shape` has been united. Distances beyond `reach` are given as that.
    pub fn of(shape: &Shape, size: IVec2, reach: f32) -> Self {
        let nearest = Nearest::of(shape, size, reach);
        let flips = flips(shape, size);
        let mut values = Vec::with_capacity(flips.len());
        for (y, row) in flips.chunks(size.x.max(1) as usize).enumerate() {
            let mut is_inside = false;
            for (x, flips) in row.iter().enumerate() {
                is_inside ^= flips;
                let sign = if is_inside { 1.0 } else { -1.0 };
                let (channels, distance) = nearest.at(x, y, reach * sign);
                let true_distance = distance * sign;
                let is_on_wrong_side = specks::median(channels) * sign < 0.0;
                let channels = if is_on_wrong_side { Vec3::splat(true_distance) } else { channels };
                values.push(channels.extend(true_distance));
            }
        }
        Self { values }
    }
}

/// For each pixel, whether the outline parts its centre from that of the pixel to its left.
fn flips(shape: &Shape, size: IVec2) -> Vec<bool> {
    let mut flips = vec![false; size.element_product() as usize];
    for [start, end] in shape.lines() {
        let top = (start.y.min(end.y) as i32).max(0);
        let bottom = (start.y.max(end.y) as i32).min(size.y - 1);
        for y in top..=bottom {
            let Some(place) = crossing([start, end], y as f32 + 0.5) else { continue };
            let x = (place as i32).max(0);
            let x = x + i32::from(place >= x as f32 + 0.5);
            if x < size.x {
                flips[(y * size.x + x) as usize] ^= true;
            }
        }
    }
    flips
}

/// What lies between the glyphs: all that a field of this mode can say of being outside.
pub fn ground(mode: BakeMode) -> Rgba<u8> {
    match mode {
        BakeMode::Msdf { .. } => Rgba([0, 0, 0, 255]),
        BakeMode::Mtsdf { .. } => Rgba([0; 4]),
        _ => Rgba([255, 255, 255, 0]),
    }
}

/// The pixels of a united shape, in the channels that `mode` has them in.
pub fn picture(shape: &Shape, size: IVec2, range: f32, mode: BakeMode) -> RgbaImage {
    let mut values = Distances::of(shape, size, range / 2.0 + 1.5).values;
    if mode.field().has_channels() {
        specks::remove(&mut values, size, shape, range / 2.0);
    }
    let mut picture = RgbaImage::new(size.x as u32, size.y as u32);
    for (pixel, value) in picture.pixels_mut().zip(values) {
        let levels = ((value / range + 0.5) * 255.0).round().clamp(Vec4::ZERO, Vec4::splat(255.0));
        let [red, green, blue, alpha] = levels.as_u8vec4().to_array();
        pixel.0 = match mode {
            BakeMode::Mtsdf { .. } => [red, green, blue, alpha],
            BakeMode::Msdf { .. } => [red, green, blue, 255],
            _ => [255, 255, 255, alpha],
        };
    }
    picture
}
