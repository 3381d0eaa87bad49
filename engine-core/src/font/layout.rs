//! Lays a text out in a font, and makes a mesh of it.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use glam::{Affine3A, Vec2, Vec4, vec2};
use image::RgbaImage;
use rustc_hash::FxHashSet;

use super::text::Text;
use super::typeset::{self, Layout, Quad};
use super::{FontData, LoadedFont, Underlay};
use crate::material::{Alpha, Map, Sampler, Surface, Wrap};
use crate::model::{Facing, Figure, Geometry, Part};

/// Between one underlay and the next, in ems. It keeps their order in a program that sorts by depth.
const UNDERLAY_STEP: f32 = 0.001;

impl LoadedFont {
    /// Has the pixels of just the glyphs of one text, so it is quick to make from a font of any size.
    #[doc(hidden)]
    pub fn for_text(data: &FontData, pages: &[Option<Arc<RgbaImage>>], text: &Text) -> Self {
        let font = Self::without_pages(data);
        let used: FxHashSet<_> = font.layout(text).quads.iter().map(|quad| quad.record).collect();
        font.with_sheets(data, pages, |glyph| used.contains(&glyph.record))
    }

    /// How many metres one of the font's pixels measures in this text.
    pub fn scale(&self, text: &Text) -> f32 {
        text.size / self.font.size.max(1.0)
    }

    /// Shapes a text, breaks it into lines, and places each of its glyphs.
    pub fn layout(&self, text: &Text) -> Layout {
        let room = text.wrap.map_or(f32::INFINITY, |metres| metres / self.scale(text));
        typeset::layout(&self.font, &self.table, text, room)
    }

    /// The characters of a text that it has no glyph for.
    pub fn lacking(&self, text: &Text) -> BTreeSet<char> {
        self.layout(text).lacking()
    }

    /// The point of a layout that lies at the entity's origin.
    pub fn origin(text: &Text, layout: &Layout) -> Vec2 {
        let share_down = if let Facing::Screen { anchor } = text.facing { anchor.y } else { 0.5 };
        layout.size * vec2(text.justify.share(layout.is_rtl), share_down)
    }

    /// The text as a mesh in metres, with two triangles for each glyph and one part for each sheet and colour.
    pub fn figure(&self, text: &Text) -> Figure {
        self.figure_of(text, &self.layout(text))
    }

    /// As [`Self::figure`], for a text that has been laid out.
    pub fn figure_of(&self, text: &Text, layout: &Layout) -> Figure {
        let origin = Self::origin(text, layout);
        let mut figure = Figure::default();
        let underlays = self.font.underlays_of(text);
        for (number, underlay) in underlays.iter().enumerate() {
            let depth = (underlays.len() - number) as f32 * UNDERLAY_STEP * text.size;
            self.add_underlay(&mut figure, text, layout, underlay, depth);
        }
        for layer in [&layout.backs, &layout.quads] {
            for quads in self.by_surface(layer) {
                let surface = self.surface(text, quads[0].sheet, quads[0].color);
                add_part(&mut figure, self.geometry(text, &quads, origin), surface, text.facing);
            }
        }
        figure
    }

    /// It lies `depth` metres behind the letters.
    fn add_underlay(&self, figure: &mut Figure, text: &Text, layout: &Layout, underlay: &Underlay, depth: f32) {
        let mut quads = Vec::new();
        for quad in &layout.quads {
            if self.distance_range(quad.sheet).is_some() && self.font.has_underlay(quad.style.into(), underlay) {
                quads.push(Quad { color: underlay.color.with_w(underlay.color.w * quad.color.w), ..*quad });
            }
        }
        for quads in self.by_surface(&quads) {
            let mut geometry = self.geometry(text, &quads, Self::origin(text, layout) - underlay.offset);
            for position in &mut geometry.positions {
                position.z = -depth;
            }
            let distance_edge = Some(underlay.edge(self.font.field));
            let surface = Surface { distance_edge, ..self.surface(text, quads[0].sheet, quads[0].color) };
            add_part(figure, geometry, surface, text.facing);
        }
    }

    /// The quads that have ink, in groups of one sheet and one colour.
    fn by_surface<'a>(&self, quads: &'a [Quad]) -> Vec<Vec<&'a Quad>> {
        let mut groups = BTreeMap::<_, Vec<_>>::new();
        for quad in quads.iter().filter(|quad| quad.has_ink() && quad.sheet < self.sheets.len()) {
            groups.entry((quad.sheet, quad.color.to_array().map(f32::to_bits))).or_default().push(quad);
        }
        groups.into_values().collect()
    }

    /// `origin` is the point of the layout that lies at the entity's origin.
    fn geometry(&self, text: &Text, quads: &[&Quad], origin: Vec2) -> Geometry {
        let scale = vec2(1.0, -1.0) * self.scale(text);
        let mut geometry = Geometry::default();
        for quad in quads {
            let positions = four_corners(quad.corners).map(|corner| ((corner - origin) * scale).extend(0.0));
            let uvs = four_corners(quad.uvs);
            geometry.add_face(&[0, 1, 2, 3].map(|corner| (positions[corner], uvs[corner])));
        }
        geometry
    }

    fn surface(&self, text: &Text, sheet: usize, color: Vec4) -> Surface {
        let distance_range = self.distance_range(sheet);
        let nearest_when_magnified = !self.font.smooth && distance_range.is_none();
        let sampler = Sampler { wrap: [Wrap::Clamp; 2], nearest_when_magnified, ..Sampler::default() };
        Surface {
            name: "Text".into(),
            base_color: color,
            base_color_map: Some(Map { sampler, ..Map::new(self.sheets[sheet].clone()) }),
            alpha: Alpha::Blend,
            double_sided: true,
            unlit: !text.lit,
            distance_range,
            is_text: true,
            ..Surface::default()
        }
    }
}

fn add_part(figure: &mut Figure, geometry: Geometry, surface: Surface, facing: Facing) {
    figure.parts.push(Part {
        geometry: Arc::new(geometry),
        figure_from_part: Affine3A::IDENTITY,
        slot: figure.slots.len(),
        deform: None,
        facing,
    });
    figure.slots.push(Arc::new(surface));
}

/// Anticlockwise, from the bottom left.
fn four_corners([top_left, bottom_right]: [Vec2; 2]) -> [Vec2; 4] {
    [vec2(top_left.x, bottom_right.y), bottom_right, vec2(bottom_right.x, top_left.y), top_left]
}
