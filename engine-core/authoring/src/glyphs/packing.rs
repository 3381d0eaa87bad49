//! Puts the pictures of glyphs on pages.

use engine_core::font::{Glyph, pack};
use glam::UVec2;
use image::{Rgba, RgbaImage};
use rayon::prelude::*;

/// Clear pixels between glyphs.
const GAP: u32 = 2;

/// Packs `pictures`, and tells each glyph where its own went. Returns PNG files; `None` if one is too large.
pub fn onto_pages<'a>(
    glyphs: impl Iterator<Item = &'a mut Glyph>,
    pictures: &[RgbaImage],
    limit: u32,
    ground: Rgba<u8>,
) -> Option<Vec<Vec<u8>>> {
    let cell =
        |picture: &RgbaImage| if picture.is_empty() { UVec2::ZERO } else { UVec2::from(picture.dimensions()) + GAP };
    let packing = pack::pack(&pictures.iter().map(cell).collect::<Vec<_>>(), limit)?;
    let mut pages = vec![RgbaImage::from_pixel(packing.size.x, packing.size.y, ground); packing.pages];
    for ((glyph, picture), (page, corner)) in glyphs.zip(pictures).zip(packing.places) {
        let corner = (corner + if picture.is_empty() { 0 } else { GAP / 2 }).as_ivec2();
        image::imageops::replace(&mut pages[page], picture, corner.x.into(), corner.y.into());
        glyph.page = page as u16;
        glyph.channel = 0;
        glyph.x = corner.x;
        glyph.y = corner.y;
        glyph.width = picture.width() as i32;
        glyph.height = picture.height() as i32;
    }
    Some(pages.par_iter().map(png).collect())
}

pub(crate) fn png(image: &image::RgbaImage) -> Vec<u8> {
    let mut bytes = std::io::Cursor::new(Vec::new());
    // Only an empty image can fail, and no page is empty.
    _ = image.write_to(&mut bytes, image::ImageFormat::Png);
    bytes.into_inner()
}
