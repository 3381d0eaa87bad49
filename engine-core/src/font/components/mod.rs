//! What a font's records hold. Their doc comments are the inspector's tooltips.

mod bake;
mod face;
mod font;
mod glyph;
mod letter;

pub use bake::*;
pub use face::*;
pub use font::*;
pub use glyph::*;
pub use letter::*;

use crate::document::Component;

crate::document::components!(Font Glyph Kerning Bake Face);
