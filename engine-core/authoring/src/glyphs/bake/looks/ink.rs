//! Colours as effects blend them: in sRGB, as painting programs do, and multiplied by their alpha.

use engine_core::image::srgb;
use glam::{IVec2, Vec4};
use image::{Rgba, RgbaImage};

/// From a linear colour with straight alpha, as files hold it.
pub fn from_linear(color: Vec4) -> Vec4 {
    let color = color.clamp(Vec4::ZERO, Vec4::ONE);
    color.truncate().map(srgb::encoded).extend(1.0) * color.w
}

pub fn from_pixel(pixel: Rgba<u8>) -> Vec4 {
    let straight = Vec4::from(pixel.0.map(f32::from)) / 255.0;
    straight.with_w(1.0) * straight.w
}

pub fn over(front: Vec4, back: Vec4) -> Vec4 {
    front + back * (1.0 - front.w)
}

pub fn to_pixel(ink: Vec4) -> Rgba<u8> {
    if ink.w <= 0.0 {
        return Rgba([255, 255, 255, 0]);
    }
    let straight = (ink / ink.w).with_w(ink.w);
    Rgba((straight * 255.0 + 0.5).to_array().map(|channel| channel as u8))
}

pub fn to_image(inks: &[Vec4], size: IVec2) -> RgbaImage {
    let mut image = RgbaImage::new(size.x as u32, size.y as u32);
    for (pixel, ink) in image.pixels_mut().zip(inks) {
        *pixel = to_pixel(*ink);
    }
    image
}
