//! The smaller sizes of an image. Colours are averaged in linear light, normals keep their length, and holes their share.

use engine_core::image::{Image, Pixels, to_bytes};
use glam::Vec3;

use crate::build::texture_use::{CutOut, TextureUse};

/// Each level after the first, down to one pixel.
pub fn smaller_levels(image: &Image, usage: TextureUse) -> Vec<Image> {
    let mut levels = Vec::<Image>::new();
    loop {
        let larger = levels.last().unwrap_or(image);
        if larger.width.max(larger.height) == 1 {
            break;
        }
        levels.push(larger.resized(larger.width / 2, larger.height / 2, usage.image_use()));
    }
    // Each was made from the plain mean before it, so the corrections do not add up.
    let solid_share = usage.cut_out().map(|cut_out| (cut_out, solid_share(image.byte_pixels(), cut_out)));
    for level in &mut levels {
        let Pixels::Bytes(bytes) = &mut level.pixels else { continue };
        let pixels = bytes.as_chunks_mut().0;
        if usage.is_only_normals() {
            for pixel in pixels.iter_mut() {
                *pixel = unit_normal(*pixel);
            }
        }
        if let Some((cut_out, share)) = solid_share {
            keep_solid_share(pixels, cut_out, share);
        }
    }
    levels
}

/// A pixel of a normal map, with its vector at unit length.
pub fn unit_normal([red, green, blue, alpha]: [u8; 4]) -> [u8; 4] {
    let normal = Vec3::new(red.into(), green.into(), blue.into()) / 127.5 - 1.0;
    let [red, green, blue, _] = to_bytes((normal.normalize_or(Vec3::Z) * 0.5 + 0.5).extend(1.0), false);
    [red, green, blue, alpha]
}

fn solid_share(pixels: &[[u8; 4]], CutOut { channel, threshold }: CutOut) -> f64 {
    pixels.iter().filter(|pixel| pixel[channel] >= threshold).count() as f64 / pixels.len() as f64
}

/// Scales opacity so that about `share` of the pixels pass the test. Otherwise leaves and fences fade with distance.
fn keep_solid_share(pixels: &mut [[u8; 4]], CutOut { channel, threshold }: CutOut, share: f64) {
    if threshold == 0 {
        return;
    }
    let mut at_least = [0_usize; 256];
    for pixel in pixels.iter() {
        at_least[usize::from(pixel[channel])] += 1;
    }
    for value in (0..255).rev() {
        at_least[value] += at_least[value + 1];
    }
    let wanted = (share * pixels.len() as f64).round() as usize;
    // Of equally good ones, that which changes least.
    let misfit = |value: &u8| (at_least[usize::from(*value)].abs_diff(wanted), value.abs_diff(threshold));
    let Some(least_solid) = (1..=u8::MAX).min_by_key(misfit) else { return };
    for pixel in pixels {
        let scaled = u32::from(pixel[channel]) * u32::from(threshold) / u32::from(least_solid);
        pixel[channel] = scaled.min(u8::MAX.into()) as u8;
    }
}
