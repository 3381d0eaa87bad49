//! Turns a string into one rectangle for each glyph.

use std::sync::Arc;

use glam::{Affine3A, Vec2, vec2};

use super::LoadedFont;
use super::lines::Item;
use super::load::Placed;
use super::text::{Justify, Text};
use crate::material::{Alpha, Map, Sampler, Surface, Wrap};
use crate::model::{Facing, Figure, Geometry, Part};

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

impl LoadedFont {
    /// Metres to one of the font's pixels.
    pub fn scale(&self, text: &Text) -> f32 {
        text.size / self.font.size.max(1.0)
    }

    pub fn layout(&self, text: &Text) -> Layout {
        let room = text.wrap.map_or(f32::INFINITY, |metres| metres / self.scale(text));
        let lines = self.lines(text.shown(), room, text.character_spacing * self.font.size);
        let width = |line: &Vec<Item>| line.last().map_or(0.0, |last| last.pen + last.glyph.advance);
        let (widest, step) = (lines.iter().map(width).fold(0.0, f32::max), self.font.line_height * text.line_spacing);
        let mut layout =
            Layout { quads: Vec::new(), size: vec2(widest, (lines.len() - 1) as f32 * step + self.font.line_height) };
        for (number, line) in lines.iter().enumerate() {
            let start = vec2(((widest - width(line)) * text.justify.share()).floor(), number as f32 * step);
            for item in line {
                let Placed { sheet, uvs, offset, size, advance } = item.glyph;
                let pen = start + vec2(item.pen, 0.0);
                let corners = [pen + offset, pen + offset + size];
                layout.quads.push(Quad { character: item.character, line: number, pen, advance, corners, uvs, sheet });
            }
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
