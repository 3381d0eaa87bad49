//! Turns a height map into a normal map.

use glam::{Vec3, Vec4};
use image::RgbaImage;

use crate::image::Image;

/// The height from black to white, as a share of the image's width.
const RELIEF: f32 = 0.01;
/// JPEG leaves a little colour in a grey image.
const GREY_TOLERANCE: f32 = 8.5 / 255.0;

/// The normal map for a grey height map. `None` if the image has colour, and so holds normals already.
pub fn normals_from_heights(image: &Image) -> Option<Image> {
    let Image { width, height, .. } = *image;
    let is_grey = |texel: Vec4| (texel.x - texel.y).abs().max((texel.x - texel.z).abs()) <= GREY_TOLERANCE;
    if !(0..height).all(|y| (0..width).all(|x| is_grey(image.texel(x, y, false)))) {
        return None;
    }
    let height_at = |x: u32, y: u32| image.texel(x % width, y % height, false).x * RELIEF * width as f32;
    let normals = RgbaImage::from_fn(width, height, |x, y| {
        let rightwards = (height_at(x + 1, y) - height_at(x + width - 1, y)) / 2.0;
        let upwards = (height_at(x, y + height - 1) - height_at(x, y + 1)) / 2.0;
        let normal = Vec3::new(-rightwards, -upwards, 1.0).normalize();
        let [red, green, blue] = (normal * 127.0 + 128.0).round().as_u8vec3().to_array();
        [red, green, blue, u8::MAX].into()
    });
    Some(normals.into())
}
