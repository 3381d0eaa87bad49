//! Glyphs that a typeface holds as pictures of a few fixed sizes: CBDT and sbix.

use engine_core::image::{Image, ImageUse};
use glam::{IVec2, Vec2, vec2};
use image::{Rgba, RgbaImage};
use skrifa::bitmap::{BitmapData, BitmapFormat, BitmapGlyph, BitmapStrikes, Origin};
use skrifa::instance::Size;
use skrifa::{FontRef, GlyphId};

use super::super::looks::too_large;

/// Of a picture in a typeface. Those in use have 320 pixels or fewer.
const MAX_STORED_SIDE: u32 = 2048;

pub fn strikes<'a>(font: &FontRef<'a>) -> Option<BitmapStrikes<'a>> {
    [BitmapFormat::Sbix, BitmapFormat::Cbdt].into_iter().find_map(|format| BitmapStrikes::with_format(font, format))
}

/// The picture from the smallest strike that is at least `size`, or else from the largest.
pub fn find<'a>(font: &FontRef<'a>, id: GlyphId, size: f32) -> Option<BitmapGlyph<'a>> {
    let glyph = strikes(font)?.glyph_for_size(Size::new(size), id)?;
    if matches!(glyph.data, BitmapData::Mask(_)) { None } else { Some(glyph) }
}

/// Its corner from the pen, and its pixels, for an em of `size` pixels in which a font unit is `unit` pixels.
pub fn paint(glyph: &BitmapGlyph, size: f32, unit: f32, max_side: i32) -> Result<(IVec2, RgbaImage), String> {
    let image = decoded(glyph)?;
    let scale = size / vec2(glyph.ppem_x, glyph.ppem_y).max(Vec2::ONE);
    let extent = (vec2(image.width as f32, image.height as f32) * scale).round();
    if extent.max_element() > max_side as f32 {
        return Err(too_large(max_side));
    }
    let outer = vec2(glyph.bearing_x, -glyph.bearing_y) * unit;
    let mut corner = outer + vec2(glyph.inner_bearing_x, -glyph.inner_bearing_y) * scale;
    if glyph.placement_origin == Origin::BottomLeft {
        corner.y -= extent.y;
    }
    let pixels = image.resized(extent.x as u32, extent.y as u32, ImageUse::PICTURE).to_srgb();
    Ok((corner.round().as_ivec2(), pixels))
}

fn decoded(glyph: &BitmapGlyph) -> Result<Image, String> {
    let damaged = |cause: String| format!("its picture cannot be read: {cause}");
    match glyph.data {
        BitmapData::Png(bytes) => {
            let (width, height) = Image::size_of(bytes).map_err(damaged)?;
            if width.max(height) > MAX_STORED_SIDE {
                return Err(format!("its picture is over {MAX_STORED_SIDE} pixels wide or high"));
            }
            Image::decode(bytes).map_err(damaged)
        }
        BitmapData::Bgra(bytes) => {
            let mut image = RgbaImage::new(glyph.width.max(1), glyph.height.max(1));
            for (pixel, [blue, green, red, alpha]) in image.pixels_mut().zip(bytes.as_chunks().0) {
                // The colours are stored multiplied by their alpha.
                let straight = |channel: &u8| (u32::from(*channel) * 255 / u32::from(*alpha).max(1)).min(255) as u8;
                *pixel = Rgba([straight(red), straight(green), straight(blue), *alpha]);
            }
            Ok(image.into())
        }
        BitmapData::Mask(_) => Err("its picture has no colours".into()),
    }
}
