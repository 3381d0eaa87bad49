//! Copies a font's glyphs from its pages onto sheets for drawing.

use std::sync::Arc;

use glam::{IVec2, UVec2, ivec2, uvec2};
use image::{Rgba, RgbaImage};

use super::typeset::{Picture, Placed};
use super::{Area, Field, Font, FontData, Glyph, layers, pack};
use crate::image::Image;

/// Each glyph's edge is repeated this far, and cells are aligned to twice this, so two mipmap levels stay clean.
const GUTTER: u32 = 2;
const MAX_SHEET_SIZE: u32 = 4096;
/// The limit for all glyphs together. Overlapping rectangles could otherwise ask for any amount of memory.
const MAX_PIXELS: u64 = 1 << 27;

impl Glyph {
    /// The pixels of its [`Self::fronts`].
    #[doc(hidden)]
    pub fn cut_fronts(&self, page: &RgbaImage, font: &Font) -> Vec<RgbaImage> {
        let cut = |corner: &glam::Vec2| {
            let (_, pixels) = Self { x: corner.x as i32, y: corner.y as i32, ..self.clone() }.cut_from(page, font);
            pixels
        };
        self.fronts.iter().take(layers::MAX_BACKS).map(cut).collect()
    }

    /// The part of its rectangle that lies on a cleaned page, and the pixels there.
    #[doc(hidden)]
    pub fn cut_from(&self, page: &RgbaImage, font: &Font) -> (Area, RgbaImage) {
        let area = self.area().intersection(Area::new(0, 0, page.width() as i32, page.height() as i32));
        // BMFont's bits for red, green, blue and alpha.
        let channel = if font.notes.packed { [4, 2, 1, 8].iter().position(|bit| *bit == self.channel) } else { None };
        let pixel = |x: u32, y: u32| {
            let pixel = page[(area.min.x as u32 + x, area.min.y as u32 + y)];
            channel.map_or(pixel, |channel| Rgba([255, 255, 255, pixel[channel]]))
        };
        (area, RgbaImage::from_fn(area.size().x as u32, area.size().y as u32, pixel))
    }
}

/// Gives a transparent pixel the colour of the ink beside it, which filtering would otherwise darken or stain.
fn filterable(glyph: &RgbaImage, at: IVec2, field: Field) -> Rgba<u8> {
    let last = ivec2(glyph.width() as i32, glyph.height() as i32) - 1;
    let pixel = |at: IVec2| glyph[at.clamp(IVec2::ZERO, last).as_uvec2().into()];
    match (field, pixel(at)) {
        (Field::Sdf { .. }, Rgba([.., distance])) => Rgba([distance, distance, distance, 255]),
        (Field::Bitmap, Rgba([.., 0])) => {
            let neighbours = Area::new(at.x - 1, at.y - 1, 3, 3).pixels().map(pixel);
            match neighbours.max_by_key(|neighbour| neighbour[3]) {
                Some(Rgba([red, green, blue, alpha])) if alpha > 0 => Rgba([red, green, blue, 0]),
                _ => Rgba([255, 255, 255, 0]),
            }
        }
        (_, own) => own,
    }
}

/// The pixels of one layer of a glyph.
struct Cut {
    /// Its glyph's place in the font's table.
    glyph: usize,
    /// 0 for the letter, and more for what lies behind it.
    depth: usize,
    pixels: RgbaImage,
}

impl Cut {
    /// The room that it takes on a sheet, with its gutter.
    fn cell_size(&self) -> UVec2 {
        uvec2(self.pixels.width(), self.pixels.height()).map(|side| (side + 2 * GUTTER).next_multiple_of(2 * GUTTER))
    }

    fn copy_to(&self, sheet: &mut RgbaImage, corner: UVec2, field: Field) {
        let cell = Area { min: IVec2::ZERO, max: self.cell_size().as_ivec2() };
        for at in cell.pixels() {
            sheet[(corner + at.as_uvec2()).into()] = filterable(&self.pixels, at - GUTTER as i32, field);
        }
    }
}

/// The textures that a font is drawn with.
pub struct Sheets {
    pub images: Vec<Arc<Image>>,
    /// How many of them, at the end, hold pictures in colour among the sheets of a distance field.
    pub pictures: usize,
}

/// Gives the glyphs that `wants` picks their places on new sheets. The others, and those with no page, get no area.
pub fn draw(
    glyphs: &mut [Placed],
    data: &FontData,
    pages: &[Option<Arc<RgbaImage>>],
    wants: impl Fn(&Placed) -> bool,
) -> Sheets {
    let field = data.font.field;
    let cuts = cut_glyphs(glyphs, data, pages, wants);
    let is_apart = |cut: &Cut| field != Field::Bitmap && glyphs[cut.glyph].is_colored;
    let (pictures, plain): (Vec<_>, Vec<_>) = cuts.into_iter().partition(is_apart);
    let mut images = Vec::new();
    add_sheets(&plain, field, glyphs, &mut images);
    let first_picture = images.len();
    if !pictures.is_empty() {
        add_sheets(&pictures, Field::Bitmap, glyphs, &mut images);
    }
    Sheets { pictures: images.len() - first_picture, images }
}

fn cut_glyphs(
    glyphs: &mut [Placed],
    data: &FontData,
    pages: &[Option<Arc<RgbaImage>>],
    wants: impl Fn(&Placed) -> bool,
) -> Vec<Cut> {
    let mut cuts = Vec::new();
    let mut pixels_left = MAX_PIXELS;
    for (number, placed) in glyphs.iter_mut().enumerate() {
        let (_, glyph) = &data.glyphs[placed.source];
        placed.size = glam::Vec2::ZERO;
        let size = glyph.area().size().as_uvec2();
        let pixel_count = size.as_u64vec2().element_product() * (1 + glyph.fronts.len().min(layers::MAX_BACKS) as u64);
        if !wants(placed) || pixel_count > pixels_left || size.max_element() > MAX_SHEET_SIZE - 2 * GUTTER {
            continue;
        }
        pixels_left -= pixel_count;
        let Some(Some(page)) = pages.get(usize::from(glyph.page)) else { continue };
        let (area, whole) = glyph.cut_from(page, &data.font);
        if area.is_empty() {
            continue;
        }
        placed.size = area.size().as_vec2();
        placed.offset = glyph.offset + area.min.as_vec2() - glyph.area().min.as_vec2();
        let layers = layers::split(whole, glyph.cut_fronts(page, &data.font)).into_iter().enumerate();
        cuts.extend(layers.map(|(depth, pixels)| Cut { glyph: number, depth, pixels }));
    }
    cuts
}

fn add_sheets(cuts: &[Cut], field: Field, glyphs: &mut [Placed], images: &mut Vec<Arc<Image>>) {
    let cells: Vec<_> = cuts.iter().map(Cut::cell_size).collect();
    let Some(packing) = pack::pack(&cells, MAX_SHEET_SIZE) else { return };
    let mut sheets = vec![RgbaImage::new(packing.size.x, packing.size.y); packing.pages];
    for (cut, &(sheet, corner)) in cuts.iter().zip(&packing.places) {
        cut.copy_to(&mut sheets[sheet], corner, field);
        let glyph = &mut glyphs[cut.glyph];
        let start = (corner + UVec2::splat(GUTTER)).as_vec2();
        let uvs = [start, start + glyph.size].map(|corner| corner / packing.size.as_vec2());
        let picture = Picture { sheet: images.len() + sheet, uvs };
        match cut.depth {
            0 => glyph.picture = picture,
            depth => glyph.backs[depth - 1] = Some(picture),
        }
    }
    images.extend(sheets.into_iter().map(|sheet| Arc::new(sheet.into())));
}
