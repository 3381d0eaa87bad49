//! The six views from a probe, and the panorama that they make.

use std::f32::consts::{FRAC_PI_2, PI};

use engine_core::Bounds;
use engine_core::image::{Image, Pixels};
use engine_core::level::{Camera, Projection};
use glam::{Quat, Vec2, Vec3, Vec4, vec2};
use image::Rgba32FImage;
use rayon::prelude::*;

use super::placed::PlacedProbe;
use crate::camera::CameraView;
use crate::scene::sky::{direction_at, pixel_uv};

pub const FACES: usize = 6;
/// In metres.
const NEAR: f32 = 0.02;
/// In metres. The sun's shadows reach about three times as far, and past them all is sunlit.
const MIN_FOCUS: f32 = 16.0;

/// They look along +X, −X, +Y, −Y, +Z and −Z.
fn orientations() -> [Quat; FACES] {
    [
        Quat::from_rotation_y(-FRAC_PI_2),
        Quat::from_rotation_y(FRAC_PI_2),
        Quat::from_rotation_x(FRAC_PI_2),
        Quat::from_rotation_x(-FRAC_PI_2),
        Quat::from_rotation_y(PI),
        Quat::IDENTITY,
    ]
}

/// A view of `side` by `side` pixels, which takes in all within `scene`.
pub fn face_view(probe: &PlacedProbe, face: usize, side: u32, scene: &Bounds) -> CameraView {
    let all = scene.union(probe.reach());
    let far = all.center().distance(probe.capture_point) + all.radius() + 1.0;
    CameraView {
        position: probe.capture_point,
        orientation: orientations()[face],
        lens: Camera { projection: Projection::Perspective { field_of_view: 90.0 }, near: NEAR, far },
        size: Vec2::splat(side as f32),
        focus: probe.half_size.length().max(MIN_FOCUS),
        section: None,
    }
}

/// From the pictures of all six views. It is four times as wide as they are.
pub fn panorama(faces: &[Rgba32FImage]) -> Image {
    let width = faces[0].width() as usize * 4;
    let height = width / 2;
    let face_from_world = orientations().map(Quat::inverse);
    let pixel = |index: usize| {
        let direction = direction_at(pixel_uv(index, width, height));
        let axis = direction.abs().max_position();
        let face = axis * 2 + usize::from(direction[axis] < 0.0);
        seen_in(&faces[face], face_from_world[face] * direction).extend(1.0).to_array()
    };
    let pixels: Vec<_> = (0..width * height).into_par_iter().map(pixel).collect();
    Image::new(width as u32, height as u32, Pixels::Floats(pixels.into_flattened()))
}

/// The light along a direction in the view's own space, filtered bilinearly.
fn seen_in(face: &Rgba32FImage, direction: Vec3) -> Vec3 {
    let side = face.width() as f32;
    let uv = direction.truncate() / direction.z * vec2(-0.5, 0.5) + 0.5;
    let position = (uv * side - 0.5).clamp(Vec2::ZERO, Vec2::splat(side - 1.0));
    let low = position.floor().as_uvec2();
    let high = position.ceil().as_uvec2();
    let share = position.fract();
    let at = |x, y| Vec4::from(face.get_pixel(x, y).0).truncate();
    let row = |y| at(low.x, y).lerp(at(high.x, y), share.x);
    row(low.y).lerp(row(high.y), share.y)
}
