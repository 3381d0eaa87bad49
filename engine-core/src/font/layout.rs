//! Turns a string into one rectangle for each glyph.

use std::sync::Arc;

use glam::{Affine3A, Vec2, vec2};

use super::LoadedFont;
use super::lines::Item;
use super::load::Placed;
use super::text::{Justify, Text};
use crate::image::Image;
use crate::material::{Alpha, Map, Sampler, Surface, Wrap};
use crate::model::{Facing, Figure, Geometry, Part};

/// A text that has been laid out. It is in the font's pixels, from the top left of the block, with Y down.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Layout {
    /// One for each glyph, in reading order. That of a glyph with no ink has no area.
    pub quads: Vec<Quad>,
    /// The width of the longest line, and the height of all the lines.
    pub size: Vec2,
}

/// One glyph's rectangle in a [`Layout`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Quad {
    /// The character of the text, even where the fallback glyph stands in for it.
    pub character: char,
    /// The number of its line, counting from 0.
    pub line: usize,
    /// Where the pen stood, at the top of the line.
    pub pen: Vec2,
    /// How far the pen moved on, before kerning and spacing.
    pub advance: f32,
    /// Top left and bottom right.
    pub corners: [Vec2; 2],
    /// The texture coordinates of those corners.
    pub uvs: [Vec2; 2],
    /// Its texture, as an index into [`LoadedFont::sheets`].
    pub sheet: usize,
}

impl LoadedFont {
    /// How many metres one of the font's pixels measures in this text.
    pub fn scale(&self, text: &Text) -> f32 {
        text.size / self.font.size.max(1.0)
    }

    /// Breaks a text into lines, and places each of its glyphs.
    pub fn layout(&self, text: &Text) -> Layout {
        let room = text.wrap.map_or(f32::INFINITY, |metres| metres / self.scale(text));
        let lines = self.lines(text.shown(), room, text.character_spacing * self.font.size);
        let widest = lines.iter().map(|line| width_of(line)).fold(0.0, f32::max);
        let line_step = self.font.line_height * text.line_spacing;
        let height = (lines.len() - 1) as f32 * line_step + self.font.line_height;
        let mut quads = Vec::new();
        for (number, line) in lines.iter().enumerate() {
            let indent = ((widest - width_of(line)) * text.justify.share()).floor();
            let start = vec2(indent, number as f32 * line_step);
            for item in line {
                let Placed { sheet, uvs, offset, size, advance } = item.glyph;
                let pen = start + vec2(item.pen, 0.0);
                let corners = [pen + offset, pen + offset + size];
                quads.push(Quad { character: item.character, line: number, pen, advance, corners, uvs, sheet });
            }
        }
        Layout { quads, size: vec2(widest, height) }
    }

    /// The point of a layout that lies at the entity's origin.
    pub fn origin(text: &Text, layout: &Layout) -> Vec2 {
        let share_down = if let Facing::Screen { anchor } = text.facing { anchor.y } else { 0.5 };
        layout.size * vec2(text.justify.share(), share_down)
    }

    /// The text as a mesh in metres, with two triangles for each glyph and one part for each sheet that it uses.
    pub fn figure(&self, text: &Text) -> Figure {
        let layout = self.layout(text);
        let origin = Self::origin(text, &layout);
        let scale = vec2(1.0, -1.0) * self.scale(text);
        let mut figure = Figure::default();
        for (sheet, image) in self.sheets.iter().enumerate() {
            let mut geometry = Geometry::default();
            for quad in layout.quads.iter().filter(|quad| quad.sheet == sheet && quad.has_ink()) {
                let positions = four_corners(quad.corners).map(|corner| ((corner - origin) * scale).extend(0.0));
                let uvs = four_corners(quad.uvs);
                geometry.add_face(&[0, 1, 2, 3].map(|corner| (positions[corner], uvs[corner])));
            }
            if geometry.indices.is_empty() {
                continue;
            }
            figure.parts.push(Part {
                geometry: Arc::new(geometry),
                figure_from_part: Affine3A::IDENTITY,
                slot: figure.slots.len(),
                deform: None,
                facing: text.facing,
            });
            figure.slots.push(Arc::new(self.surface(text, image)));
        }
        figure
    }

    fn surface(&self, text: &Text, sheet: &Arc<Image>) -> Surface {
        let distance_range = self.font.field.range();
        let nearest_when_magnified = !self.font.smooth && distance_range.is_none();
        let sampler = Sampler { wrap: [Wrap::Clamp; 2], nearest_when_magnified, ..Sampler::default() };
        Surface {
            name: "Text".into(),
            base_color: text.color,
            base_color_map: Some(Map { sampler, ..Map::new(sheet.clone()) }),
            alpha: Alpha::Blend,
            double_sided: true,
            unlit: !text.lit,
            distance_range,
            ..Surface::default()
        }
    }
}

fn width_of(line: &[Item]) -> f32 {
    line.last().map_or(0.0, |last| last.pen + last.glyph.advance)
}

/// Anticlockwise, from the bottom left.
fn four_corners([top_left, bottom_right]: [Vec2; 2]) -> [Vec2; 4] {
    [vec2(top_left.x, bottom_right.y), bottom_right, vec2(bottom_right.x, top_left.y), top_left]
}

impl Quad {
    fn has_ink(&self) -> bool {
        self.corners[0].cmplt(self.corners[1]).all()
    }
}

impl Justify {
    /// The share of a line that lies to the left of the origin.
    fn share(self) -> f32 {
        match self {
            Self::Left => 0.0,
            Self::Center => 0.5,
            Self::Right => 1.0,
        }
    }
}
