//! Draws one glyph or icon of a style.

use std::path::Path;

use engine_core::Diagnostic;
use engine_core::assets::AssetRef;
use engine_core::font::{Bake, BakeMode, Glyph, Icon};
use engine_core::image::Image;
use image::RgbaImage;

use super::color;
use super::files::Files;
use super::looks::{self, Look};
use super::paint::{self, Painted};
use super::shaping::Chosen;
use super::typeface::Typeface;
use crate::glyphs::packing;

/// A glyph that is on no page yet. Its offset is from the pen on the baseline.
pub struct Drawn {
    pub glyph: Glyph,
    pub picture: RgbaImage,
}

pub struct Painter<'a> {
    settings: &'a Bake,
    files: &'a Files<'a>,
    /// `None` for letters that have no stack of effects.
    look: Option<Look>,
    is_shaped: bool,
    /// What is added to each advance, to make room for an outline.
    widening: f32,
}

pub fn too_large(settings: &Bake, font: &Path) -> Diagnostic {
    let cause = format!("a glyph does not fit on a page of {} pixels", settings.page_size);
    Diagnostic::error(font, format!("{cause}; raise the page size"))
}

impl<'a> Painter<'a> {
    /// `settings` are the style's own.
    pub fn new(
        settings: &'a Bake,
        first: &Typeface,
        is_shaped: bool,
        files: &'a Files<'a>,
    ) -> Result<Self, Diagnostic> {
        let read = |image: &AssetRef| files.read(image);
        let look = Look::new(settings, first.line_metrics(), is_shaped, &read, files.font)?;
        let widening = match (&look, settings.outline) {
            (Some(look), _) => look.widening(),
            (None, Some(outline)) if paint::range_of(settings).is_none() => outline.width,
            _ => 0.0,
        };
        Ok(Self { settings, files, look, is_shaped, widening })
    }

    pub fn glyph(&self, face: &Typeface, chosen: &Chosen) -> Result<Drawn, Diagnostic> {
        let (shape, advance) = face.shape(chosen.id);
        let in_color = color::paint(&face.font, chosen.id, face.location(), self.settings);
        if let Some(picture) = in_color.map_err(|cause| Diagnostic::error(face.file, cause))? {
            let mut drawn = self.drawn(Some((picture.corner, picture.pixels)), advance)?;
            drawn.glyph.colored = true;
            return Ok(drawn);
        }
        let Some(look) = &self.look else { return self.drawn(paint::glyph(shape, self.settings), advance) };
        let may_join = self.is_shaped && chosen.character.map_or_else(|| looks::has_joins(&face.font), looks::can_join);
        let picture = look.paint(&shape, may_join.then_some(advance));
        let picture = picture.ok_or_else(|| too_large(self.settings, self.files.font))?;
        let mut drawn = self.drawn(Some((picture.corner, picture.pixels)), advance)?;
        drawn.picture = packing::with_fronts(drawn.picture, &picture.fronts);
        // Packing gives them their places.
        drawn.glyph.fronts.resize(picture.fronts.len(), Default::default());
        Ok(drawn)
    }

    pub fn icon(&self, icon: &Icon) -> Result<Drawn, Diagnostic> {
        let (file, bytes) = self.files.read(&icon.image)?;
        let image = Image::decode(&bytes).map_err(|cause| Diagnostic::error(file, cause))?;
        let size = self.settings.size;
        let width = (size * image.width as f32 / image.height as f32).round().max(1.0);
        let advance = width + size * 0.1;
        if self.settings.mode.range().is_none() || paint::is_silhouette(&image) {
            return self.drawn(paint::icon(&image, width, self.settings), advance);
        }
        let as_picture = Bake { mode: BakeMode::Bitmap, ..self.settings.clone() };
        let mut drawn = self.drawn(paint::icon(&image, width, &as_picture), advance)?;
        drawn.glyph.colored = true;
        Ok(drawn)
    }

    /// The characters that lose their colours.
    pub fn uncolored(&self, faces: &[Typeface], all: &[Chosen]) -> String {
        let in_color = all.iter().filter(|chosen| color::is_lost(&faces[chosen.face].font, chosen.id));
        in_color.filter_map(|chosen| chosen.character).collect()
    }

    fn drawn(&self, painted: Option<Painted>, advance: f32) -> Result<Drawn, Diagnostic> {
        let (offset, picture) = painted.ok_or_else(|| too_large(self.settings, self.files.font))?;
        let advance = (advance + self.widening).round();
        Ok(Drawn { glyph: Glyph { offset, advance, ..Glyph::default() }, picture })
    }
}
