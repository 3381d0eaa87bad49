//! Turns a height map into a normal map.

use glam::Vec3;
use image::RgbaImage;

use crate::image::Image;

/// The height from black to white, as a share of the image's width.
const RELIEF: f32 = 0.01;
/// JPEG leaves a little colour in a grey image.
const GREY_TOLERANCE: u8 = 8;

/// The normal map for a grey height map. `None` if the image has colour, and so holds normals already.
pub fn normals_from_heights(image: &Image) -> Option<Image> {
    let pixels = image.byte_pixels();
    let is_grey = |&[red, green, blue, _]: &[u8; 4]| red.abs_diff(green).max(red.abs_diff(blue)) <= GREY_TOLERANCE;
    if pixels.is_empty() || !pixels.iter().all(is_grey) {
        return None;
    }
    let Image { width, height, .. } = *image;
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
