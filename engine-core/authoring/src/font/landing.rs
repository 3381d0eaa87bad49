//! Puts a bake into an open font in two steps, so that the slow one can run on another thread.

use std::path::PathBuf;
use std::sync::Arc;

use engine_core::document::{Document, Record, RecordId};
use engine_core::font::{FontData, Page};
use engine_core::image::Image;
use image::RgbaImage;

use crate::glyphs::bake::Baked;
use crate::project::Index;
use crate::{EditError, Generated, OpenDocument};

/// An open font as it was at one moment.
pub struct Snapshot {
    document: Document,
    path: Option<PathBuf>,
    generated: Generated,
}

/// What a bake changes in the font that a [`Snapshot`] was taken of.
pub struct Landing {
    changes: Vec<(RecordId, Option<Record>)>,
    generated: Generated,
}

impl Snapshot {
    pub fn of(font: &OpenDocument) -> Self {
        Self {
            document: Document::clone(font),
            path: font.path().map(PathBuf::from),
            generated: font.generated.clone(),
        }
    }

    pub fn landing_of(self, baked: &Baked, index: &Index) -> Result<Landing, EditError> {
        let mut font = match self.path {
            Some(path) => OpenDocument::begun(path, self.document),
            None => OpenDocument::untitled(self.document),
        };
        font.generated = self.generated;
        let before = Document::clone(&font);
        baked.apply(&mut font, index)?;
        let added = font.ids().filter(|id| before.record(*id).is_none());
        let changed = before.ids().filter(|id| before.record(*id) != font.record(*id));
        let changes = added.chain(changed).map(|id| (id, font.record(id).cloned())).collect();
        Ok(Landing { changes, generated: font.generated })
    }
}

impl Landing {
    /// The font must be as it was in the snapshot. With `joins_last_step`, one Undo takes back both.
    pub fn apply(self, font: &mut OpenDocument, joins_last_step: bool) -> Result<(), EditError> {
        font.generated.take_in(self.generated);
        if joins_last_step {
            font.amend(self.changes);
            return Ok(());
        }
        font.transact("Bake", |tx| {
            tx.replay(&self.changes);
            Ok(())
        })
    }
}

impl Baked {
    /// The font as it would be with this bake, and the new pages' pixels, for a look that changes no document.
    pub fn preview(&self, mut data: FontData) -> (FontData, Vec<Option<Arc<RgbaImage>>>) {
        let page = Page::default();
        self.merge_into(&mut data, vec![page.clone(); self.pages.len()]);
        let pixels = |file: &Vec<u8>| Some(Arc::new(page.cleaned(&Image::decode(file).ok()?, &data.font)));
        let pages = self.pages.iter().map(pixels).collect();
        (data, pages)
    }
}
