//! Turns a cube map into a panorama, which is what a sky is made of.

use std::f32::consts::{PI, TAU};

use glam::{Vec2, Vec3, Vec4, vec2};

use crate::image::limits::MAX_SIDE;
use crate::image::{Image, Pixels, to_bytes};

/// Four faces go round the horizon.
pub fn panorama_size(side: u32) -> (u32, u32) {
    let width = (side * 4).min(MAX_SIDE);
    (width, width / 2)
}

/// The face that a direction meets, and where, from −1 to 1. Both formats have +X right, +Y up and +Z forward.
fn place_of(direction: Vec3) -> (usize, Vec2) {
    let axis = direction.abs().max_position();
    let Vec3 { x, y, z } = direction / direction[axis].abs();
    let face = axis * 2 + usize::from(direction[axis] < 0.0);
    let places = [vec2(-z, -y), vec2(z, -y), vec2(x, z), vec2(x, -z), vec2(x, -y), vec2(-x, -y)];
    (face, places[face])
}

fn sample(face: &Image, place: Vec2) -> Vec4 {
    let last = face.width - 1;
    let at = ((place * 0.5 + 0.5) * face.width as f32 - 0.5).clamp(Vec2::ZERO, Vec2::splat(last as f32));
    let low = at.as_uvec2();
    let high = (low + 1).min(glam::UVec2::splat(last));
    let row = |y| face.texel(low.x, y, false).lerp(face.texel(high.x, y, false), at.x.fract());
    row(low.y).lerp(row(high.y), at.y.fract())
}

/// The six faces come in the order +X, −X, +Y, −Y, +Z, −Z. The front one is in the middle of the panorama.
pub fn panorama(faces: &[Image]) -> Image {
    let (width, height) = panorama_size(faces[0].width);
    let turns: Vec<_> = (0..width).map(|x| (((x as f32 + 0.5) / width as f32 - 0.5) * TAU).sin_cos()).collect();
    let lights = (0..height).flat_map(|y| {
        let (level, up) = ((y as f32 + 0.5) / height as f32 * PI).sin_cos();
        turns.iter().map(move |(right, forward)| {
            let (face, place) = place_of(Vec3::new(right * level, up, forward * level));
            sample(&faces[face], place)
        })
    });
    let pixels = match faces[0].pixels {
        Pixels::Bytes(_) => Pixels::Bytes(lights.flat_map(|light| to_bytes(light, false)).collect()),
        Pixels::Floats(_) => Pixels::Floats(lights.flat_map(|light| light.to_array()).collect()),
    };
    Image::new(width, height, pixels)
}
