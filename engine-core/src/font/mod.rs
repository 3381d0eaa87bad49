//! Bitmap and distance-field fonts: what a `.font.ron` file holds, BMFont files, and laying text out.
//!
//! ```no_run
//! use engine_core::assets::{Load, Sources};
//! use engine_core::font::LoadedFont;
//! use engine_core::level::Text;
//!
//! let file = "game/fonts/painted.font.ron".as_ref();
//! let font = LoadedFont::load(file, &Sources::for_project(file))?;
//! for quad in font.layout(&Text { text: "Hello".into(), ..Text::default() }).quads {
//!     let (texture, corners, uvs) = (&font.sheets[quad.sheet], quad.corners, quad.uvs);
//! }
//! # Ok::<(), engine_core::Diagnostic>(())
//! ```

mod area;
#[doc(hidden)]
pub mod bmfont;
mod components;
mod layout;
mod lines;
mod load;
#[doc(hidden)]
pub mod pack;
mod pages;
mod text;

use std::sync::{Arc, LazyLock};

pub use area::Area;
pub use components::*;
pub use layout::{Layout, Quad};
#[doc(hidden)]
pub use lines::lacking_characters;
pub use load::LoadedFont;
#[doc(hidden)]
pub use pages::{color_of, srgb_of};
pub use text::{Justify, Text};

use crate::Reflect;
use crate::assets::AssetKind;
use crate::document::{Document, Format, Record, RecordId};

/// The format of `.font.ron` files.
pub fn format() -> Arc<Format> {
    static FORMAT: LazyLock<Arc<Format>> = LazyLock::new(|| {
        let components = [Font::schema(), Bake::schema(), Glyph::schema(), Kerning::schema()];
        Arc::new(components.into_iter().fold(Format::new(AssetKind::Font, 1), Format::with_component))
    });
    FORMAT.clone()
}

/// All that a font's document holds, as typed values.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct FontData {
    /// The record that holds `font`.
    pub id: RecordId,
    pub name: String,
    pub font: Font,
    /// By character, the unassigned last.
    pub glyphs: Vec<(RecordId, Glyph)>,
    pub pairs: Vec<(RecordId, Kerning)>,
}

impl FontData {
    pub fn of(document: &Document) -> Self {
        let own = document.records().filter(|(_, record)| record.has::<Font>()).min_by_key(|(id, _)| *id);
        let (id, record) = own.map_or((RecordId::ONLY, Record::default()), |(id, record)| (id, record.clone()));
        let (mut glyphs, mut pairs) =
            (document.all::<Glyph>().collect::<Vec<_>>(), document.all::<Kerning>().collect::<Vec<_>>());
        glyphs.sort_by_cached_key(|(id, it)| (it.character.code().unwrap_or(i32::MAX), it.page, it.y, it.x, *id));
        pairs.sort_by_cached_key(|(id, it)| (it.first.code(), it.second.code(), *id));
        Self { id, name: record.name().to_owned(), font: record.component().unwrap_or_default(), glyphs, pairs }
    }

    pub fn to_document(&self) -> Document {
        let mut document = Document::new(format());
        let own = Record::default().with_name(&self.name).with_component(&self.font);
        document.replace(self.id.some().unwrap_or(RecordId::ONLY), Some(own));
        self.glyphs.iter().for_each(|(id, it)| _ = document.replace(*id, Some(Record::default().with_component(it))));
        self.pairs.iter().for_each(|(id, it)| _ = document.replace(*id, Some(Record::default().with_component(it))));
        document
    }

    pub fn glyph(&self, character: &Letter) -> Option<&(RecordId, Glyph)> {
        let code = character.code()?;
        let first = self.glyphs.partition_point(|(_, it)| it.character.code().is_some_and(|other| other < code));
        self.glyphs.get(first).filter(|(_, it)| it.character.code() == Some(code))
    }
}

/// The first few, for a message.
#[doc(hidden)]
pub fn listed(characters: impl ExactSizeIterator<Item = char>) -> String {
    // The window's own font may lack it too.
    let label = |character: char| match Letter::from(character).label() {
        own if character > '\u{52f}' && !own.is_ascii() => format!("{own} (U+{:04X})", character as u32),
        own => own,
    };
    let count = characters.len();
    let first = characters.take(24).map(label);
    format!(
        "{}: {}{}",
        crate::text::counted(count, "character"),
        first.collect::<Vec<_>>().join(" "),
        if count > 24 { " …" } else { "" }
    )
}
