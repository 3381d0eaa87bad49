//! Glyphs that have colours of their own, as emoji do.

mod brush;
mod colr;
mod strike;

use engine_core::font::{Bake, BakeMode};
use skrifa::instance::LocationRef;
use skrifa::raw::TableProvider;
use skrifa::{FontRef, GlyphId, MetadataProvider};

use super::looks::{MAX_SIDE, Picture};

/// Whether a typeface has colour bitmaps, which can be baked even if it has no outlines.
pub fn has_pictures(font: &FontRef) -> bool {
    strike::strikes(font).is_some()
}

/// Whether a glyph has colours only as an SVG drawing, which is not baked.
pub fn is_lost(font: &FontRef, id: GlyphId) -> bool {
    let has_drawing = font.svg().is_ok_and(|svg| svg.glyph_data(id).is_ok_and(|data| data.is_some()));
    has_drawing && font.color_glyphs().get(id).is_none() && strike::find(font, id, 1.0).is_none()
}

/// `None` if the glyph has no colours. An error says what is wrong with it.
pub fn paint(font: &FontRef, id: GlyphId, location: LocationRef, settings: &Bake) -> Result<Option<Picture>, String> {
    let units_per_em = font.head().map_or(1000, |head| head.units_per_em().max(16));
    let unit = settings.size / f32::from(units_per_em);
    let max_side = i32::from(settings.page_size).min(MAX_SIDE);
    let painted = if let Some(layers) = font.color_glyphs().get(id) {
        colr::paint(font, &layers, location, unit, max_side)
    } else if let Some(bitmap) = strike::find(font, id, settings.size) {
        strike::paint(&bitmap, settings.size, unit, max_side)
    } else {
        return Ok(None);
    };
    let (corner, mut pixels) = painted.map_err(|cause| format!("glyph {} cannot be baked: {cause}", id.to_u32()))?;
    if settings.mode == BakeMode::Mono {
        for pixel in pixels.pixels_mut() {
            pixel[3] = if pixel[3] >= 128 { 255 } else { 0 };
        }
    }
    Ok(Some(Picture::cropped(corner, &pixels, &[], settings.padding)))
}
