//! Parts a glyph's picture into the letter and what lies behind it, so that joined letters can be drawn in two passes.

use image::{Rgba, RgbaImage};

/// The picture that gives `whole` when `front` is laid over it. The two are of one size.
pub fn split(whole: &RgbaImage, front: &RgbaImage) -> RgbaImage {
    let mut back = whole.clone();
    for (pixel, front) in back.pixels_mut().zip(front.pixels()) {
        *pixel = behind(*pixel, *front);
    }
    back
}

fn behind(whole: Rgba<u8>, front: Rgba<u8>) -> Rgba<u8> {
    // What an opaque front hides cannot be told. Keeping it filled leaves no gap when the text is filtered.
    if front[3] == 0 || front[3] == u8::MAX {
        return whole;
    }
    let front_alpha = f32::from(front[3]) / 255.0;
    let whole_alpha = f32::from(whole[3]) / 255.0;
    let share = whole_alpha - front_alpha;
    if share <= 0.0 {
        return Rgba([whole[0], whole[1], whole[2], 0]);
    }
    let channel = |index: usize| {
        let rest = f32::from(whole[index]) * whole_alpha - f32::from(front[index]) * front_alpha;
        (rest / share).round() as u8
    };
    Rgba([channel(0), channel(1), channel(2), (share / (1.0 - front_alpha) * 255.0).round() as u8])
}
