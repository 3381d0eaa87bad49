//! Turns a string into one rectangle for each glyph.

use std::sync::Arc;

use glam::{Affine3A, Vec2, vec2};

use super::LoadedFont;
use super::load::Placed;
use crate::level::{Facing, Justify, Text};
use crate::material::{Alpha, Map, Sampler, Surface, Wrap};
use crate::model::{Figure, Geometry, Part};

/// In the font's pixels, from the top left of the block of text, with Y down.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Layout {
    /// In reading order. One with no ink has no area.
    pub quads: Vec<Quad>,
    pub size: Vec2,
}

#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Quad {
    pub character: char,
    pub line: usize,
    /// Where the pen stood, at the top of the line.
    pub pen: Vec2,
    pub advance: f32,
    /// Top left and bottom right.
    pub corners: [Vec2; 2],
    pub uvs: [Vec2; 2],
    pub sheet: usize,
}

fn is_gap(character: char) -> bool {
    character.is_whitespace() && !matches!(character, '\u{a0}' | '\u{202f}')
}

/// Whether a line may end after it. Chinese and Japanese have no spaces to wait for.
fn allows_break(character: char) -> bool {
    is_gap(character) || matches!(character, '-' | '–' | '—' | '\u{3000}'..='\u{9fff}')
}

impl LoadedFont {
    fn shown_for(&self, character: char) -> Option<(i32, Placed)> {
        let own = |code: i32| Some((code, *self.glyphs.get(&code)?));
        own(character as i32).or_else(|| match character {
            '\t' => own(32).map(|(code, space)| (code, Placed { advance: space.advance * 4.0, ..space })),
            _ if character.is_control() => None,
            _ => own(self.font.fallback.code()?),
        })
    }

    /// Metres to one of the font's pixels.
    pub fn scale(&self, text: &Text) -> f32 {
        text.size / self.font.size.max(1.0)
    }

    pub fn layout(&self, text: &Text) -> Layout {
        let (spacing, room) =
            (text.character_spacing * self.font.size, text.wrap.map_or(f32::INFINITY, |it| it / self.scale(text)));
        let mut lines: Vec<Vec<(char, f32, Placed)>> = Vec::new();
        for paragraph in text.shown().split('\n') {
            let shown: Vec<_> =
                paragraph.trim_end_matches('\r').chars().filter_map(|it| Some((it, self.shown_for(it)?))).collect();
            let (mut rest, mut is_first) = (&shown[..], true);
            while std::mem::take(&mut is_first) || !rest.is_empty() {
                let (mut line, mut pen, mut last) = (Vec::<(char, f32, Placed)>::new(), 0.0, None);
                for &(character, (code, glyph)) in rest {
                    pen += last
                        .replace(code)
                        .map_or(0.0, |last| spacing + self.kerning.get(&[last, code]).unwrap_or(&0.0));
                    if pen + glyph.advance > room + 1e-3 && !is_gap(character) && !line.is_empty() {
                        let end = line.iter().rposition(|(it, ..)| allows_break(*it));
                        line.truncate(end.map_or(line.len(), |end| end + 1));
                        break;
                    }
                    line.push((character, pen, glyph));
                    pen += glyph.advance;
                }
                rest = &rest[line.len()..];
                while !rest.is_empty() && line.pop_if(|(it, ..)| is_gap(*it)).is_some() {}
                lines.push(line);
            }
        }
        let width = |line: &Vec<(char, f32, Placed)>| line.last().map_or(0.0, |(_, pen, glyph)| pen + glyph.advance);
        let (widest, step) = (lines.iter().map(width).fold(0.0, f32::max), self.font.line_height * text.line_spacing);
        let mut layout =
            Layout { quads: Vec::new(), size: vec2(widest, (lines.len() - 1) as f32 * step + self.font.line_height) };
        for (number, line) in lines.iter().enumerate() {
            let start = vec2(((widest - width(line)) * text.justify.share()).floor(), number as f32 * step);
            layout.quads.extend(line.iter().map(
                |&(character, along, Placed { sheet, uvs, offset, size, advance })| {
                    let pen = start + vec2(along, 0.0);
                    Quad {
                        character,
                        line: number,
                        pen,
                        advance,
                        corners: [pen + offset, pen + offset + size],
                        uvs,
                        sheet,
                    }
                },
            ));
        }
        layout
    }

    /// The point of a layout that lies at the entity's origin.
    pub fn origin(text: &Text, layout: &Layout) -> Vec2 {
        layout.size
            * vec2(text.justify.share(), if let Facing::Screen { anchor } = text.facing { anchor.y } else { 0.5 })
    }

    /// Two triangles for each glyph, in metres.
    pub fn figure(&self, text: &Text) -> Figure {
        let (layout, mut figure) = (self.layout(text), Figure::default());
        let (origin, scale) = (Self::origin(text, &layout), vec2(1.0, -1.0) * self.scale(text));
        for (sheet, image) in self.sheets.iter().enumerate() {
            let mut geometry = Geometry::default();
            for quad in layout.quads.iter().filter(|it| it.sheet == sheet && it.corners[0].cmplt(it.corners[1]).all()) {
                geometry.add_face(&[(0, 1), (1, 1), (1, 0), (0, 0)].map(|(across, down)| {
                    let pick = |ends: [Vec2; 2]| vec2(ends[across].x, ends[down].y);
                    (((pick(quad.corners) - origin) * scale).extend(0.0), pick(quad.uvs))
                }));
            }
            if geometry.indices.is_empty() {
                continue;
            }
            let distance_range = self.font.field.range();
            let nearest_when_magnified = !self.font.smooth && distance_range.is_none();
            let sampler = Sampler { wrap: [Wrap::Clamp; 2], nearest_when_magnified, ..Sampler::default() };
            figure.parts.push(Part {
                geometry: Arc::new(geometry),
                figure_from_part: Affine3A::IDENTITY,
                slot: figure.slots.len(),
                deform: None,
                facing: text.facing,
            });
            figure.slots.push(Arc::new(Surface {
                name: "Text".into(),
                base_color: text.color,
                base_color_map: Some(Map { sampler, ..Map::new(image.clone()) }),
                alpha: Alpha::Blend,
                double_sided: true,
                unlit: !text.lit,
                distance_range,
                ..Surface::default()
            }));
        }
        figure
    }
}

impl Justify {
    fn share(self) -> f32 {
        self as u8 as f32 * 0.5
    }
}
