//! Finds the glyphs on a painted sheet, and works out how they stand in a line.

mod apply;
mod ink;
mod loose;
mod metrics;

use std::collections::BTreeSet;

use engine_core::Reflect;
use engine_core::document::{value_from_ron, value_to_ron};
use engine_core::font::{Area, Font, FontData, Glyph, Letter, Page, color_of};
use engine_core::image::Image;
use glam::{IVec2, Vec2};

pub use self::apply::changed_by_hand;
pub use self::ink::Ink;
pub use self::loose::rows;

/// Above this, a grid has been set too fine.
const MAX_CELLS: usize = 70_000;

#[derive(Clone, Debug, Default, PartialEq, Reflect)]
pub struct Slicing {
    pub layout: Layout,
    /// In reading order. Knowing how many to expect helps to find them. Leave it empty to keep those already assigned.
    #[reflect(multiline)]
    pub characters: String,
    /// Every glyph advances as far as the widest.
    pub monospace: bool,
    /// Gives the font a space, if the sheet has none.
    #[reflect(label = "Add a space")]
    pub adds_space: bool,
    /// Drops what has been changed by hand since the page was last sliced.
    #[reflect(label = "Start afresh")]
    pub starts_afresh: bool,
}

impl Slicing {
    /// The settings that a font keeps, if it has any.
    pub fn kept_in(font: &Font) -> Option<Self> {
        Self::from_value(&value_from_ron(&font.slicing, &Self::schema())?)
    }

    /// Starting afresh is asked for anew each time, so it is not kept.
    pub fn keep_in(&self, font: &mut Font) {
        let kept = Self { starts_afresh: false, ..self.clone() };
        font.slicing = value_to_ron(&kept.to_value(), Some(&Self::schema())).lines().map(str::trim).collect();
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Reflect)]
pub enum Layout {
    /// Framed if it looks so, and else free.
    #[default]
    Automatic,
    Grid {
        #[reflect(default = Vec2::splat(16.0), range = 1.0.., step = 1.0, unit = "px")]
        cell: Vec2,
        /// The corner of the first cell.
        #[reflect(range = 0.0.., step = 1.0, unit = "px")]
        start: Vec2,
        #[reflect(range = 0.0.., step = 1.0, unit = "px")]
        gap: Vec2,
    },
    /// Boxes or a strip, framed in the colour of the top left pixel.
    Framed,
    /// Anywhere, at any size, on a transparent or solid background.
    Free,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Sliced {
    /// In reading order.
    pub glyphs: Vec<Glyph>,
    pub boxes: usize,
    /// How many boxes the characters call for.
    pub expected: usize,
    page: Page,
    /// The size, line height and baseline.
    font: Font,
    starts_afresh: bool,
}

/// The boxes that the top left pixel's colour frames, if it looks like a frame.
fn framed(image: &image::RgbaImage, is_certain: bool) -> Option<Vec<Area>> {
    let key = *image.get_pixel_checked(0, 0).filter(|key| key[3] == 255)?;
    let mask = image.pixels().map(|pixel| if *pixel == key { 0 } else { 255 }).collect();
    let whole = Area::new(0, 0, image.width() as i32, image.height() as i32);
    let blobs = Ink { values: mask, whole }.blobs(255);
    let is_box = |(area, count): &&(Area, usize)| *count * 10 >= area.size().element_product() as usize * 9;
    let is_plain =
        |area: &Area| area.pixels().all(|at| image[at.as_uvec2().into()] == image[area.min.as_uvec2().into()]);
    let holding = blobs.iter().filter(is_box).filter(|(area, _)| !is_plain(area)).count();
    let is_leftover = |area: &Area| area.max.x == whole.max.x && area.size().y == whole.max.y && is_plain(area);
    (is_certain || holding * 2 > blobs.len())
        .then(|| blobs.iter().map(|(area, _)| *area).filter(|area| !is_leftover(area)).collect())
}

/// The commonest colour, if the sheet is opaque.
fn background(image: &image::RgbaImage, key: Option<[u8; 4]>) -> Option<[u8; 3]> {
    let mut counts = rustc_hash::FxHashMap::<[u8; 4], usize>::default();
    for pixel in image.pixels().filter(|pixel| Some(pixel.0) != key) {
        *counts.entry(pixel.0).or_default() += 1;
    }
    let is_opaque = counts.keys().all(|color| color[3] > 200);
    if !is_opaque {
        return None;
    }
    let ([r, g, b, _], _) = counts.into_iter().max_by_key(|(color, count)| (*count, *color))?;
    Some([r, g, b])
}

fn grid(ink: &Ink, [cell, start, gap]: [IVec2; 3], expected: usize) -> Vec<Vec<Area>> {
    let cell = cell.max(IVec2::ONE);
    let step = cell.saturating_add(gap.max(IVec2::ZERO));
    let counts = Area {
        min: IVec2::ZERO,
        max: ink.whole.max.saturating_sub(start.max(IVec2::ZERO)).saturating_add(step - cell) / step,
    };
    let mut cells: Vec<_> = counts
        .pixels()
        .take(MAX_CELLS)
        .map(|at| Area { min: start + at * step, max: start + at * step + cell })
        .collect();
    cells.truncate(if expected > 0 {
        expected
    } else {
        cells.iter().rposition(|cell| ink.extent(*cell, ink::FAINT).is_some()).map_or(0, |last| last + 1)
    });
    cells.chunk_by(|a, b| a.min.y == b.min.y).map(<[Area]>::to_vec).collect()
}

/// The characters of a pasted string, without its line breaks.
pub fn letters(text: &str) -> impl Iterator<Item = char> {
    text.chars().filter(|it| !matches!(it, '\n' | '\r'))
}

pub fn slice(image: &Image, how: &Slicing) -> Sliced {
    let raw = image.to_srgb();
    let all: Vec<_> = letters(&how.characters).collect();
    let frames = if how.layout == Layout::Free { None } else { framed(&raw, how.layout == Layout::Framed) };
    let key = frames.as_ref().map(|_| raw[(0, 0)].0);
    let page = Page {
        key: key.map(|[r, g, b, _]| color_of([r, g, b])),
        background: background(&raw, key).map(color_of),
        ..Page::default()
    };
    let ink = Ink::of(&page.cleaned(image, &Font::default()));
    let is_loose = frames.is_none() && !matches!(how.layout, Layout::Grid { .. });
    // Where nothing marks out a cell, a space has no box.
    let boxed: Vec<_> = all.iter().copied().filter(|it| !is_loose || !it.is_whitespace()).collect();
    let found = match (how.layout, frames) {
        (Layout::Grid { cell, start, gap }, _) => {
            grid(&ink, [cell, start, gap].map(|it| it.round().as_ivec2()), boxed.len())
        }
        (_, Some(frames)) => rows(frames),
        _ => loose::glyphs(&ink, boxed.len()),
    };
    let boxes = found.iter().map(Vec::len).sum();
    let mut characters = boxed.iter().copied().map(Letter::from);
    let mut glyph = |area: &Area| {
        let mut glyph = Glyph { character: characters.next().unwrap_or_default(), ..Glyph::default() };
        glyph.set_area(*area);
        glyph
    };
    let mut lines: Vec<Vec<_>> = found.iter().map(|row| row.iter().map(&mut glyph).collect()).collect();
    let frame = if is_loose {
        metrics::Frame::None
    } else if key.is_some() && !matches!(how.layout, Layout::Grid { .. }) {
        metrics::Frame::Box
    } else {
        metrics::Frame::Cell
    };
    let (font, space) = metrics::estimate(&mut lines, &ink, frame, how.monospace);
    let mut glyphs = lines.concat();
    let mut blanks: BTreeSet<_> = all.into_iter().filter(|letter| letter.is_whitespace()).collect();
    if how.adds_space {
        blanks.insert(' ');
    }
    for blank in blanks.into_iter().filter(|blank| !boxed.contains(blank)) {
        glyphs.push(Glyph { character: blank.into(), advance: space, ..Glyph::default() });
    }
    Sliced { glyphs, boxes, expected: boxed.len(), page, font, starts_afresh: how.starts_afresh }
}

/// The glyphs that would be found with no frame and no count to go by.
pub fn loose_boxes(ink: &Ink) -> Vec<Area> {
    loose::glyphs(ink, 0).concat()
}

/// Gives a box that was drawn by hand an offset and an advance that suit its character.
pub fn stand(glyph: &mut Glyph, ink: &Ink, data: &FontData) {
    let capitals = data.glyphs.iter().filter(|(_, it)| it.character.0.starts_with(char::is_uppercase));
    let capital = metrics::middle(capitals.map(|(_, it)| it.height)).unwrap_or((data.font.size * 0.7) as i32);
    let solid = ink.solid_extent(glyph.area()).unwrap_or(glyph.area());
    metrics::space_out(glyph, solid, metrics::spacing(capital));
    glyph.offset.y = data.font.base + (glyph.y - metrics::baseline_under(glyph, solid, capital)) as f32;
}
