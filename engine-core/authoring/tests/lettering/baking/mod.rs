//! Baking by glyph, from every kind of typeface.

mod closure;
mod containers;
mod fixes;
mod outputs;
mod settings;
mod styles;

use std::collections::BTreeSet;

use authoring::project::{self, Scanner};
use engine_core::font::{Face, FontData, Glyph};
use harfrust::{Feature, FontRef, Language, ShapeOptions, ShaperData, ShaperInstance, UnicodeBuffer};

use crate::studio::Studio;

const LATIN: &str = "NotoSans-Regular.ttf";
const ARABIC: &str = "NotoSansArabic-Regular.ttf";
const INTER: &[u8] = damascene_fonts_inter::INTER_VARIABLE;

/// Each text's glyphs, with their advances and offsets, as `file` shapes it under the settings of `face`.
fn shape_all(file: &[u8], face: &Face, texts: &[String]) -> Vec<Vec<(u16, [i32; 3])>> {
    let font = FontRef::new(file).unwrap();
    let data = ShaperData::new(&font);
    let variations = face.axes.iter().map(|axis| (axis.tag.as_str(), axis.value));
    let instance = ShaperInstance::from_variations(&font, variations);
    let shaper = data.shaper(&font).instance(Some(&instance)).build();
    let features: Vec<Feature> = face.features.split_terminator(',').map(|word| word.parse().unwrap()).collect();
    let shape = |text: &String| {
        let mut buffer = UnicodeBuffer::new();
        buffer.push_str(text);
        if let Some(language) = Language::new(&face.language) {
            buffer.set_language(language);
        }
        buffer.guess_segment_properties();
        let shaped = shaper.shape(buffer, ShapeOptions::new().features(&features));
        let glyphs = shaped.glyph_infos().iter().zip(shaped.glyph_positions());
        glyphs.map(|(glyph, at)| (glyph.glyph_id as u16, [at.x_advance, at.x_offset, at.y_offset])).collect()
    };
    texts.iter().map(shape).collect()
}

/// The glyphs that the font's first face shapes a text into.
fn shape(data: &FontData, text: &str) -> Vec<u16> {
    let face = &data.faces[0].1;
    shape_all(&face.sfnt().unwrap(), face, &[text.to_owned()])[0].iter().map(|(glyph, _)| *glyph).collect()
}

fn indices(data: &FontData) -> BTreeSet<u16> {
    data.glyphs.iter().filter_map(|(_, glyph)| glyph.index).collect()
}

fn glyph(data: &FontData, character: char) -> &Glyph {
    &data.glyph(&character.into()).unwrap().1
}

/// What `check` says of the project.
fn problems(studio: &Studio) -> Vec<String> {
    project::check(&mut Scanner::new(studio.root())).1.into_iter().map(|problem| problem.message).collect()
}
