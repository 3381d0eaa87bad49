//! Puts the pictures of glyphs on pages.

use engine_core::font::{Glyph, pack};
use glam::UVec2;
use image::{Rgba, RgbaImage};
use rayon::prelude::*;

/// Clear pixels between glyphs.
const GAP: u32 = 2;
/// Taken instead if that saves a page. Filtering still never reaches a neighbour.
const NARROW_GAP: u32 = 1;

/// The picture to pack for a glyph that has [`Glyph::fronts`]. Those lie below the whole glyph.
pub fn with_fronts(whole: RgbaImage, fronts: &[RgbaImage]) -> RgbaImage {
    if fronts.is_empty() {
        return whole;
    }
    let step = whole.height() + GAP;
    let mut all = RgbaImage::new(whole.width(), whole.height() + step * fronts.len() as u32);
    for (number, picture) in std::iter::once(&whole).chain(fronts).enumerate() {
        image::imageops::replace(&mut all, picture, 0, i64::from(step) * number as i64);
    }
    all
}

/// Packs `pictures`, and tells each glyph where its own went. Returns PNG files; `None` if one is too large.
pub fn onto_pages<'a>(
    glyphs: impl Iterator<Item = &'a mut Glyph>,
    pictures: &[RgbaImage],
    limit: u32,
    ground: Rgba<u8>,
) -> Option<Vec<Vec<u8>>> {
    let mut gap = GAP;
    let mut packing = pack_apart(pictures, GAP, limit)?;
    if packing.pages > 1
        && let Some(tighter) = pack_apart(pictures, NARROW_GAP, limit)
        && tighter.pages < packing.pages
    {
        gap = NARROW_GAP;
        packing = tighter;
    }
    let mut pages = vec![RgbaImage::from_pixel(packing.size.x, packing.size.y, ground); packing.pages];
    for ((glyph, picture), (page, corner)) in glyphs.zip(pictures).zip(packing.places) {
        let corner = (corner + if picture.is_empty() { 0 } else { gap / 2 }).as_ivec2();
        copy_to(&mut pages[page], picture, corner.as_uvec2());
        glyph.page = page as u16;
        glyph.channel = 0;
        glyph.x = corner.x;
        glyph.y = corner.y;
        glyph.width = picture.width() as i32;
        let step = ((picture.height() + GAP) as usize / (glyph.fronts.len() + 1)) as i32;
        glyph.height = (step - GAP as i32).max(0);
        for (front, number) in glyph.fronts.iter_mut().zip(1..) {
            *front = corner.with_y(corner.y + step * number).as_vec2();
        }
    }
    Some(pages.par_iter().map(png).collect())
}

fn pack_apart(pictures: &[RgbaImage], gap: u32, limit: u32) -> Option<pack::Packing> {
    let cell =
        |picture: &RgbaImage| if picture.is_empty() { UVec2::ZERO } else { UVec2::from(picture.dimensions()) + gap };
    pack::pack(&pictures.iter().map(cell).collect::<Vec<_>>(), limit)
}

/// It goes by whole rows, which is many times quicker than the `image` crate's way.
fn copy_to(page: &mut RgbaImage, picture: &RgbaImage, corner: UVec2) {
    let stride = page.width() as usize * 4;
    let row_length = picture.width() as usize * 4;
    let samples: &mut [u8] = page;
    for (number, row) in picture.as_raw().chunks(row_length.max(1)).enumerate() {
        let start = (corner.y as usize + number) * stride + corner.x as usize * 4;
        samples[start..start + row_length].copy_from_slice(row);
    }
}

pub(crate) fn png(image: &image::RgbaImage) -> Vec<u8> {
    let mut bytes = std::io::Cursor::new(Vec::new());
    // Only an empty image can fail, and no page is empty.
    _ = image.write_to(&mut bytes, image::ImageFormat::Png);
    bytes.into_inner()
}
