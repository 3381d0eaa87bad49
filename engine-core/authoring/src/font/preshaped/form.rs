//! Forms: a glyph at one offset and with one advance, which is all that a BMFont character can say.

use engine_core::font::{Glyph, Letter, Quad};
use glam::{IVec2, ivec2};

/// In whole pixels.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Form {
    /// Its place among the font's glyphs.
    pub glyph: usize,
    /// From the glyph's own offset.
    pub shift: IVec2,
    pub advance: i32,
}

/// A glyph as layout placed it.
#[derive(Clone, Copy)]
pub struct Placed<'a> {
    pub quad: &'a Quad,
    /// Its place among the font's glyphs.
    pub number: usize,
    pub glyph: &'a Glyph,
    /// How far the pen moves on, with kerning.
    pub step: f32,
}

impl Form {
    /// The forms of one cluster's glyphs, left to right.
    ///
    /// Each cluster is rounded by itself. So marks keep their place on a letter, and a letter needs few forms.
    pub fn of_cluster(cluster: &[Placed]) -> Vec<Self> {
        let Some(first) = cluster.first() else { return Vec::new() };
        let drawn = cluster.iter().filter(|placed| !placed.glyph.area().is_empty() || placed.step != 0.0);
        let drawn: Vec<_> = drawn.collect();
        let mut forms = Vec::new();
        let mut pen = 0;
        for (placed, advance) in drawn.iter().zip(advances(&drawn)) {
            let shift = if placed.glyph.area().is_empty() {
                IVec2::ZERO
            } else {
                let offset = placed.quad.corners[0] - first.quad.pen;
                (offset - placed.glyph.offset.round()).round().as_ivec2() - ivec2(pen, 0)
            };
            forms.push(Self { glyph: placed.number, shift, advance });
            pen += advance;
        }
        forms
    }

    /// What tells it from all others, from one bake to the next.
    pub fn name(&self, glyph: &Glyph) -> String {
        let own = match glyph.index {
            Some(index) => format!("face {} glyph {index}", glyph.face),
            None => format!("character {}", glyph.character.code().unwrap_or(-1)),
        };
        format!("{own} at {},{} advance {}", self.shift.x, self.shift.y, self.advance)
    }

    pub fn as_character(&self, glyph: &Glyph, character: char) -> Glyph {
        Glyph {
            character: Letter::from(character),
            offset: glyph.offset.round() + self.shift.as_vec2(),
            advance: self.advance as f32,
            ..glyph.clone()
        }
    }
}

/// None is zero, which raylib takes to mean the glyph's width. A mark borrows a pixel from the widest glyph.
fn advances(cluster: &[&Placed]) -> Vec<i32> {
    let mut advances = Vec::new();
    let mut exact = 0.0_f32;
    let mut whole = 0;
    let mut borrowed = 0;
    for placed in cluster {
        exact += placed.step;
        let advance = exact.round() as i32 - whole;
        whole += advance;
        borrowed += i32::from(advance == 0);
        advances.push(if advance == 0 { 1 } else { advance });
    }
    if let Some(widest) = advances.iter_mut().max()
        && *widest > 0
    {
        *widest = (*widest - borrowed).max(1);
    }
    advances
}
