//! Fonts, through the real command and then through what a game links.

mod again;
mod baking;
mod bmfont;
#[path = "../common/mod.rs"]
mod common;
mod kerning;
mod slicing;
mod text;
mod underlays;

use std::path::Path;

use engine_core::assets::{Load, Sources};
use engine_core::font::{FontData, Glyph, LoadedFont};

fn data(path: &Path) -> FontData {
    FontData::read(path).unwrap().0
}

fn loaded(path: &Path) -> LoadedFont {
    LoadedFont::load(path, &Sources::for_project(path)).unwrap()
}

fn glyph(data: &FontData, character: char) -> &Glyph {
    &data.glyph(&character.into()).unwrap().1
}
