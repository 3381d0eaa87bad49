//! The edits that give an open font new pages: baking and repacking.

use std::sync::Arc;

use engine_core::font::{FontData, Glyph};
use image::{Rgba, RgbaImage};

use crate::glyphs::bake::Baked;
use crate::glyphs::packing::{onto_pages, with_fronts};
use crate::project::Index;
use crate::{EditError, OpenDocument};

impl Baked {
    /// Replaces what the last bake made, as one undo step. What was changed or added by hand stays.
    pub fn apply(&self, document: &mut OpenDocument, index: &Index) -> Result<(), EditError> {
        let pages = document.pages_for(&self.pages, index);
        document.transact("Bake", |tx| super::edit(tx, |data| self.merge_into(data, pages)))
    }
}

impl OpenDocument {
    /// Copies the glyphs onto new pages, with gaps between them. The old images are left as they are.
    pub fn repack(&mut self, pages: &[Option<Arc<RgbaImage>>], index: &Index) -> Result<(), EditError> {
        let mut data = FontData::of(self);
        let cut = |(_, glyph): &mut (_, Glyph)| {
            let page = pages.get(usize::from(glyph.page)).cloned().flatten().ok_or("A page is missing")?;
            let (area, pixels) = glyph.cut_from(&page, &data.font);
            let fronts = glyph.cut_fronts(&page, &data.font);
            glyph.fronts.truncate(fronts.len());
            glyph.crop_to(area);
            Ok(with_fronts(pixels, &fronts))
        };
        let pictures = data.glyphs.iter_mut().map(cut).collect::<Result<Vec<_>, EditError>>()?;
        let ground = if data.font.field.range().is_some() { [0; 4] } else { [255, 255, 255, 0] };
        let files = onto_pages(data.glyphs.iter_mut().map(|(_, it)| it), &pictures, 4096, Rgba(ground))
            .ok_or("A glyph is too large for a page")?;
        data.font.pages = self.pages_for(&files, index);
        data.font.notes.packed = false;
        self.transact("Repack the glyphs", |tx| super::edit(tx, |old| *old = data))
    }
}
