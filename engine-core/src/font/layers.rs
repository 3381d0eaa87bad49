//! Parts a glyph's picture into the letter and what lies behind it, so that joined letters can be drawn layer by layer.

use image::{Rgba, RgbaImage};

/// The most layers that lie behind a letter.
pub const MAX_BACKS: usize = 3;

/// A glyph's layers, from the letter backwards. Each of `fronts` holds one more of them, and `whole` holds them all.
pub fn split(whole: RgbaImage, mut fronts: Vec<RgbaImage>) -> Vec<RgbaImage> {
    fronts.retain(|front| front.dimensions() == whole.dimensions());
    let mut layers = fronts;
    layers.push(whole);
    for number in (1..layers.len()).rev() {
        let (nearer, further) = layers.split_at_mut(number);
        for (pixel, front) in further[0].pixels_mut().zip(nearer[number - 1].pixels()) {
            *pixel = behind(*pixel, *front);
        }
    }
    layers
}

/// The pixel that gives `whole` when `front` is laid over it.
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
