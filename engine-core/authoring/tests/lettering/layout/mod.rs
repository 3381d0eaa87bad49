//! Laying text out in shaped fonts.

mod damage;
mod lines;
mod markup;
mod shaping;

use engine_core::font::{Bake, FontData, Justify, Layout, LoadedFont, Text};

use crate::studio::{Studio, shaped};

/// The em size that every font here is baked at.
const SIZE: f32 = 20.0;

/// For the first of Noto's typefaces with the others as fallbacks, named as in `Sans SansArabic`.
fn settings(studio: &Studio, typefaces: &str, characters: &str) -> Bake {
    let mut all = typefaces.split(' ').map(|name| studio.add_noto(&format!("Noto{name}-Regular.ttf")));
    let first = shaped(all.next().unwrap(), characters);
    Bake { size: SIZE, fallbacks: all.collect(), ..first }
}

fn baked(typefaces: &str, characters: &str) -> FontData {
    let studio = Studio::new();
    studio.bake(&settings(&studio, typefaces, characters))
}

fn font(typefaces: &str, characters: &str) -> LoadedFont {
    LoadedFont::without_pages(&baked(typefaces, characters))
}

/// Its metres are the font's pixels.
fn text(words: &str) -> Text {
    Text { text: words.into(), size: SIZE, justify: Justify::Left, ..Text::default() }
}

/// The first character of each cluster, from left to right, with a bar between lines.
fn on_page(layout: &Layout) -> String {
    let lines = layout.quads.chunk_by(|left, right| left.line == right.line).map(|line| {
        line.chunk_by(|left, right| left.cluster == right.cluster).map(|cluster| cluster[0].character).collect()
    });
    lines.collect::<Vec<String>>().join("|")
}

fn indices(layout: &Layout) -> Vec<Option<u16>> {
    layout.quads.iter().map(|quad| quad.index).collect()
}

#[track_caller]
fn assert_near(got: f32, expected: f32) {
    assert!((got - expected).abs() < 0.002, "{got} is not {expected}");
}
