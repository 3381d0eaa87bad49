//! What a shaped font keeps of each typeface that it was baked from.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;

use crate::Reflect;
use crate::document::RecordId;

/// The limit for a face's tables, once inflated. Those of the largest typefaces take a few megabytes.
const MAX_TABLES_SIZE: usize = 64 << 20;

/// One typeface in one style, without its outlines. Baking writes it, and layout shapes with it.
#[derive(Clone, Debug, Default, PartialEq, Reflect)]
#[reflect(icon = "bezier-curve")]
pub struct Face {
    /// The style that it belongs to, if not the font's plain one.
    #[reflect(hidden)]
    pub style: String,
    /// Its place among the faces of its style: 0 for the typeface, and then the fallbacks.
    #[reflect(hidden)]
    pub number: u16,
    /// The name of its typeface.
    #[reflect(hidden)]
    pub name: String,
    /// The font's pixels for each unit of the typeface.
    #[reflect(hidden)]
    pub scale: f32,
    /// Where it lies on the axes of a variable typeface.
    #[reflect(hidden)]
    pub axes: Vec<Axis>,
    /// The features to shape with, as HarfBuzz spells them: `smcp,-liga,salt=2`.
    #[reflect(hidden)]
    pub features: String,
    /// The language to shape in, as a BCP 47 tag. It may be empty.
    #[reflect(hidden)]
    pub language: String,
    /// An OpenType file of the tables that shaping needs, as zlib in base64. It maps only what was baked.
    #[reflect(hidden)]
    pub tables: String,
}

/// A place on one axis of a variable typeface.
#[derive(Clone, Debug, Default, PartialEq, Reflect)]
#[reflect(one_line)]
pub struct Axis {
    /// Its four letters, such as wght.
    #[reflect(placeholder = "wght")]
    pub tag: String,
    /// In the axis's own units, such as 700 for bold.
    pub value: f32,
}

impl Face {
    /// The OpenType file that [`Self::tables`] holds, or why it cannot be read.
    pub fn sfnt(&self) -> Result<Vec<u8>, String> {
        let damaged = || format!("the shaping tables of {} are damaged; bake the font again", self.name);
        let deflated = STANDARD.decode(&self.tables).map_err(|_| damaged())?;
        miniz_oxide::inflate::decompress_to_vec_zlib_with_limit(&deflated, MAX_TABLES_SIZE).map_err(|_| damaged())
    }

    /// Stores an OpenType file in [`Self::tables`].
    #[doc(hidden)]
    pub fn set_sfnt(&mut self, file: &[u8]) {
        self.tables = STANDARD.encode(miniz_oxide::deflate::compress_to_vec_zlib(file, 7));
    }

    /// Pairs it with an id that is the same for whoever bakes it, so that their files merge.
    #[doc(hidden)]
    pub fn with_id(self) -> (RecordId, Self) {
        (RecordId::derived(format!("face {} in {}", self.number, self.style).as_bytes()), self)
    }
}
