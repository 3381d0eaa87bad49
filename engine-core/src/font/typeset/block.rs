//! Stacks lines into a block, with a rectangle for each glyph.

use std::collections::BTreeSet;

use glam::{Vec2, Vec3, Vec4, vec2};

use super::lines::Line;
use super::markup::Marked;
use super::shaping::Item;
use super::table::{GlyphTable, Placed};
use crate::document::RecordId;
use crate::font::components::Font;
use crate::font::text::Text;

/// A text that has been laid out. It is in the font's pixels, from the top left of the block, with Y down.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Layout {
    /// One for each glyph, line by line and from left to right. That of a glyph with no ink has no area.
    pub quads: Vec<Quad>,
    /// Outlines and shadows that are apart from their glyphs. Draw these first, so that none covers a joined letter.
    pub backs: Vec<Quad>,
    /// The width of the longest line, and the height of all the lines.
    pub size: Vec2,
    /// Whether the first paragraph reads from right to left.
    pub is_rtl: bool,
    /// The characters that the font has no glyph for.
    pub absent: Vec<Absent>,
    /// What is wrong with the markup. Such tags are shown as text.
    pub problems: Vec<String>,
}

/// One glyph's rectangle in a [`Layout`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Quad {
    /// The first character of its cluster, even where another's glyph stands in. It is U+FFFC for an icon's tag.
    pub character: char,
    /// The byte of the text at which its cluster starts. A ligature has one cluster, as has a letter with its marks.
    pub cluster: usize,
    /// The number of its line, counting from 0.
    pub line: usize,
    /// Where the pen stood, at the top of the line.
    pub pen: Vec2,
    /// The glyph's origin: the pen on the baseline, moved as shaping says.
    pub origin: Vec2,
    /// How far the pen moved on, before spacing and the font's own pairs. A typeface's kerning is part of it, if shaped.
    pub advance: f32,
    /// Top left and bottom right.
    pub corners: [Vec2; 2],
    /// The texture coordinates of those corners.
    pub uvs: [Vec2; 2],
    /// Its texture, as an index into the font's `sheets`.
    pub sheet: usize,
    /// What multiplies that texture, as linear RGBA: the text's colour, or the markup's.
    pub color: Vec4,
    /// The record of its glyph. It is the default id for a space that has none.
    pub record: RecordId,
    /// The number of the face that it is from, in a shaped font.
    pub face: Option<u16>,
    /// Its glyph id in that face's typeface.
    pub index: Option<u16>,
    /// 0 for the plain style, and then those of the font in order.
    pub style: u16,
    /// It is part of a run that reads from right to left.
    pub is_rtl: bool,
    /// The font lacks the right glyph, so this is its fallback or is blank.
    pub is_absent: bool,
}

/// A character that a font has no glyph for.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Absent {
    /// The character.
    pub character: char,
    /// The byte of the text at which it starts.
    pub cluster: usize,
    /// The number of its line, counting from 0.
    pub line: usize,
    /// Where it is missing, at the top of the line.
    pub pen: Vec2,
}

impl Layout {
    /// Each character that the font has no glyph for.
    pub fn lacking(&self) -> BTreeSet<char> {
        self.absent.iter().map(|absent| absent.character).collect()
    }
}

impl Quad {
    /// Whether it has an area.
    pub fn has_ink(&self) -> bool {
        self.corners[0].cmplt(self.corners[1]).all()
    }
}

struct Block<'a> {
    font: &'a Font,
    table: &'a GlyphTable,
    text: &'a Text,
    marked: &'a Marked<'a>,
    /// For what has no glyph.
    blank: Placed,
    /// What lies behind the letters, by layer from the nearest.
    backs: [Vec<Quad>; crate::font::layers::MAX_BACKS],
    layout: Layout,
}

/// There is at least one of `lines`.
pub fn stack(font: &Font, table: &GlyphTable, text: &Text, marked: &Marked, lines: &[Line]) -> Layout {
    let quads = Vec::with_capacity(lines.iter().map(|line| line.items.len()).sum());
    let layout = Layout { quads, is_rtl: lines[0].is_rtl, problems: marked.problems.clone(), ..Layout::default() };
    let mut block = Block { font, table, text, marked, blank: Placed::default(), backs: Default::default(), layout };
    let widest = lines.iter().map(|line| line.width).fold(0.0, f32::max);
    let line_step = font.line_height * text.line_spacing;
    // What larger styles have added to the lines so far.
    let mut excess = 0.0;
    for (number, line) in lines.iter().enumerate() {
        let [above, below] = block.excess_of(line);
        let indent = ((widest - line.width) * text.justify.share(line.is_rtl)).floor();
        let start = vec2(indent, number as f32 * line_step + excess + above);
        for item in &line.items {
            block.add_glyph(item, number, start);
        }
        block.add_skipped(line, number, start);
        excess += above + below;
    }
    block.layout.size = vec2(widest, (lines.len() - 1) as f32 * line_step + font.line_height + excess);
    block.layout.backs = block.backs.into_iter().rev().flatten().collect();
    block.layout
}

impl Block<'_> {
    /// How much further than a plain line this one reaches, above and below.
    fn excess_of(&self, line: &Line) -> [f32; 2] {
        if self.table.styles.len() <= 1 {
            return [0.0; 2];
        }
        let each = line.items.iter().map(|item| Vec2::from(self.table.styles[usize::from(item.style)].excess));
        each.fold(Vec2::ZERO, Vec2::max).into()
    }

    /// Markup replaces the text's colour, but keeps its opacity, so that the whole can fade.
    fn color_of(&self, item: &Item, glyph: &Placed) -> Vec4 {
        let own = self.text.color;
        let marked = self.marked.colors.at(item.cluster as usize).flatten();
        let color = marked.map_or(own, |color| color.with_w(color.w * own.w));
        if glyph.is_colored { Vec3::ONE.extend(color.w) } else { color }
    }

    #[inline]
    fn add_glyph(&mut self, item: &Item, line: usize, start: Vec2) {
        let table = self.table;
        let glyph = item.glyph.map_or(&self.blank, |glyph| &table.glyphs[glyph as usize]);
        let pen = start + vec2(item.pen, 0.0);
        let corner = pen + item.shift + glyph.offset;
        let quad = Quad {
            character: item.character,
            cluster: self.marked.source_of(item.cluster as usize),
            line,
            pen,
            origin: pen + item.shift + vec2(0.0, self.font.base),
            advance: item.advance,
            corners: [corner, corner + glyph.size],
            uvs: glyph.picture.uvs,
            sheet: glyph.picture.sheet,
            color: self.color_of(item, glyph),
            record: glyph.record,
            face: item.in_face.map(|(slot, _)| table.faces[usize::from(slot)].number),
            index: item.in_face.map(|(_, index)| index),
            style: glyph.style,
            is_rtl: item.is_rtl(),
            is_absent: item.is_absent,
        };
        if item.is_absent {
            self.layout.absent.push(Absent { character: quad.character, cluster: quad.cluster, line, pen });
        }
        for (back, layer) in glyph.backs.iter().map_while(Option::as_ref).zip(&mut self.backs) {
            layer.push(Quad { uvs: back.uvs, sheet: back.sheet, ..quad });
        }
        self.layout.quads.push(quad);
    }

    /// Each lies where the cluster that is read before it ends.
    fn add_skipped(&mut self, line: &Line, number: usize, start: Vec2) {
        if line.skipped.is_empty() {
            return;
        }
        let mut read: Vec<&Item> = line.items.iter().collect();
        read.sort_by_key(|item| item.cluster);
        for &(cluster, character) in &line.skipped {
            let before = &read[..read.partition_point(|item| item.cluster < cluster)];
            let along = match before.last() {
                Some(item) if item.is_rtl() => item.pen,
                Some(item) => item.pen + item.advance,
                None if line.is_rtl => line.width,
                None => 0.0,
            };
            let cluster = self.marked.source_of(cluster as usize);
            self.layout.absent.push(Absent { character, cluster, line: number, pen: start + vec2(along, 0.0) });
        }
    }
}
