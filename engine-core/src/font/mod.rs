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
//!     let texture = &font.sheets[quad.sheet];
//!     // Draw `quad.corners` with `quad.uvs` of that texture.
//! }
//! # Ok::<(), engine_core::Diagnostic>(())
//! ```

mod area;
#[doc(hidden)]
pub mod bmfont;
mod components;
mod effects;
#[doc(hidden)]
pub mod layers;
mod layout;
mod load;
#[doc(hidden)]
pub mod pack;
mod pages;
mod sheets;
mod text;
mod typeset;
mod underlay;

use std::sync::{Arc, LazyLock};

pub use area::Area;
pub use components::*;
pub use effects::{EffectKind, GlyphEffect, GradientSpan};
pub use load::LoadedFont;
#[doc(hidden)]
pub use pages::{color_of, srgb_of};
pub use text::{Direction, Justify, Text, TextGlow, TextOutline};
#[doc(hidden)]
pub use typeset::lacking_characters;
pub use typeset::{Absent, Layout, Quad};

use crate::Reflect;
use crate::assets::AssetKind;
use crate::document::{Document, Format, Record, RecordId};

/// The format of `.font.ron` files.
pub fn format() -> Arc<Format> {
    static FORMAT: LazyLock<Arc<Format>> = LazyLock::new(|| {
        let format = Format::new(AssetKind::Font, 1)
            .with_component(Font::schema())
            .with_component(Bake::schema())
            .with_component(Face::schema())
            .with_component(Glyph::schema())
            .with_component(Kerning::schema());
        Arc::new(format)
    });
    FORMAT.clone()
}

/// All that a font's document holds, as typed values.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct FontData {
    /// The record that holds `font`.
    pub id: RecordId,
    /// The name of that record, or a BMFont file's `face`.
    pub name: String,
    /// The metrics and pages that all its glyphs share.
    pub font: Font,
    /// Sorted by character, with the plain style first. Those that have no character come last.
    pub glyphs: Vec<(RecordId, Glyph)>,
    /// The kerning pairs, sorted by their characters.
    pub pairs: Vec<(RecordId, Kerning)>,
    /// What it is shaped with, sorted by style and number. A font that is not shaped has none.
    pub faces: Vec<(RecordId, Face)>,
}

impl FontData {
    /// Reads the records of a `.font.ron` document.
    pub fn of(document: &Document) -> Self {
        let mut data = Self { id: RecordId::ONLY, ..Self::default() };
        let fonts = document.records().filter(|(_, record)| record.has::<Font>());
        if let Some((id, record)) = fonts.min_by_key(|(id, _)| *id) {
            data.id = id;
            data.name = record.name().to_owned();
            data.font = record.component().unwrap_or_default();
        }
        data.glyphs = document.all::<Glyph>().collect();
        data.glyphs.sort_by_cached_key(|(id, glyph)| {
            let code = glyph.character.code().unwrap_or(i32::MAX);
            (code, glyph.style.clone(), glyph.face, glyph.index, glyph.page, glyph.y, glyph.x, *id)
        });
        data.pairs = document.all::<Kerning>().collect();
        data.pairs.sort_by_cached_key(|(id, pair)| (pair.first.code(), pair.second.code(), *id));
        data.faces = document.all::<Face>().collect();
        data.faces.sort_by_cached_key(|(id, face)| (face.style.clone(), face.number, *id));
        data
    }

    /// A new `.font.ron` document that holds it.
    pub fn to_document(&self) -> Document {
        let mut document = Document::new(format());
        let font = Record::default().with_name(&self.name).with_component(&self.font);
        document.replace(self.id.some().unwrap_or(RecordId::ONLY), Some(font));
        for (id, glyph) in &self.glyphs {
            document.replace(*id, Some(Record::default().with_component(glyph)));
        }
        for (id, pair) in &self.pairs {
            document.replace(*id, Some(Record::default().with_component(pair)));
        }
        for (id, face) in &self.faces {
            document.replace(*id, Some(Record::default().with_component(face)));
        }
        document
    }

    /// Whether it was baked by glyph, to be laid out by its typefaces' own rules.
    pub fn is_shaped(&self) -> bool {
        !self.faces.is_empty()
    }

    /// The first glyph for a character, in the plain style. It relies on the order of [`Self::glyphs`].
    pub fn glyph(&self, character: &Letter) -> Option<&(RecordId, Glyph)> {
        let code = character.code()?;
        let first = self.glyphs.partition_point(|(_, glyph)| glyph.character.code().is_some_and(|other| other < code));
        self.glyphs.get(first).filter(|(_, glyph)| glyph.character.code() == Some(code) && glyph.style.is_empty())
    }
}

/// Counts characters and lists the first few, for a message.
#[doc(hidden)]
pub fn listed(characters: impl ExactSizeIterator<Item = char>) -> String {
    const MAX_LISTED: usize = 24;
    let count = characters.len();
    let labels: Vec<_> = characters.take(MAX_LISTED).map(label_for_message).collect();
    let more = if count > MAX_LISTED { " …" } else { "" };
    format!("{}: {}{more}", crate::text::counted(count, "character"), labels.join(" "))
}

fn label_for_message(character: char) -> String {
    let label = Letter::from(character).label();
    // Beyond Cyrillic, the window's own font may lack the character too.
    if character > '\u{52f}' && !label.is_ascii() { format!("{label} (U+{:04X})", character as u32) } else { label }
}
