//! A glyph's finished pixels.

use engine_core::font::Area;
use glam::{IVec2, Vec2, ivec2};
use image::{Rgba, RgbaImage};

/// The longest side that a loaded font's sheets can take.
pub const MAX_SIDE: i32 = 4000;

pub fn too_large(max_side: i32) -> String {
    format!("it is over {max_side} pixels wide or high; lower the size or raise the page size")
}

#[derive(Clone, Default)]
pub struct Picture {
    /// From the pen on the baseline to its top left corner.
    pub corner: Vec2,
    pub pixels: RgbaImage,
    /// If its layers are drawn apart: the letter alone, and then with more of what lies around it.
    pub fronts: Vec<RgbaImage>,
}

impl Picture {
    /// Crops to the ink and a clear border of at least a pixel. `corner` is that of `pixels`.
    pub fn cropped(corner: IVec2, pixels: &RgbaImage, fronts: &[RgbaImage], padding: u8) -> Self {
        let inked = pixels.enumerate_pixels().filter(|(.., pixel)| pixel[3] > 0);
        let Some(ink) = Area::around(inked.map(|(x, y, _)| ivec2(x as i32, y as i32))) else {
            return Self::default();
        };
        let kept = ink.grown(padding.max(1).into());
        Self {
            corner: (corner + kept.min).as_vec2(),
            pixels: with_bleed(pixels, kept),
            fronts: fronts.iter().map(|front| with_bleed(front, kept)).collect(),
        }
    }
}

/// A part of `pixels`, whose clear pixels have the colour of the ink beside them, so that filtering leaves no fringe.
fn with_bleed(pixels: &RgbaImage, part: Area) -> RgbaImage {
    const CLEAR: Rgba<u8> = Rgba([255, 255, 255, 0]);
    let pixel = |at: IVec2| pixels.get_pixel_checked(at.x as u32, at.y as u32).copied().unwrap_or(CLEAR);
    RgbaImage::from_fn(part.size().x as u32, part.size().y as u32, |x, y| {
        let at = part.min + ivec2(x as i32, y as i32);
        let own = pixel(at);
        if own[3] > 0 {
            return own;
        }
        let mut most_opaque = CLEAR;
        for neighbour in Area::new(at.x - 1, at.y - 1, 3, 3).pixels().map(pixel) {
            if neighbour[3] > most_opaque[3] {
                most_opaque = neighbour;
            }
        }
        Rgba([most_opaque[0], most_opaque[1], most_opaque[2], 0])
    })
}
