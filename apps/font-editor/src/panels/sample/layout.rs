//! The sample's text, laid out and made into a mesh as a game's would be.

use std::sync::Arc;

use engine_core::document::RecordId;
use engine_core::font::{FontData, Layout, LoadedFont, Text};
use glam::{Affine3A, Vec2, Vec3};
use image::RgbaImage;
use viewport::{Look, Scene};

use super::preview::Preview;
use crate::model::Model;

/// The room that one cluster takes in its line: a letter with its marks, or a ligature. It is in the font's pixels.
#[derive(Clone, Copy, Debug)]
pub struct Cell {
    pub character: char,
    /// The record of its first glyph that moves the pen on.
    pub record: RecordId,
    pub line: usize,
    pub is_rtl: bool,
    /// Its top left corner.
    pub pen: Vec2,
    pub size: Vec2,
    cluster: usize,
}

pub struct TextLayout {
    /// The revisions of the model and the preview, and the text, that it was made from.
    pub key: (u64, u64, Text),
    pub layout: Layout,
    /// Line by line, from left to right.
    pub cells: Vec<Cell>,
    pub line_height: f32,
    /// Metres to a pixel of the font.
    pub scale: f32,
    /// The share of the room beside the text that lies to its left.
    pub share_left: f32,
    /// The text's top left corner is at its origin.
    pub scene: Scene,
}

impl TextLayout {
    /// A proposed slicing shows as if it were applied.
    pub fn new(model: &Model, preview: &Preview, text: Text) -> Self {
        let key = (model.revision, preview.revision, text);
        if let Some(font) = &preview.font {
            return Self::of(&font.data, &font.pages, key);
        }
        let mut pages = model.cleaned();
        let Some((proposal, sheet)) = model.proposal.as_ref().zip(model.shown()) else {
            return Self::of(&model.data, &pages, key);
        };
        let mut data = model.data.clone();
        proposal.apply(&mut data, model.page);
        let page = usize::from(model.page);
        pages[page] = Some(data.font.pages[page].cleaned(&sheet.image, &data.font).into());
        Self::of(&data, &pages, key)
    }

    fn of(data: &FontData, pages: &[Option<Arc<RgbaImage>>], key: (u64, u64, Text)) -> Self {
        let text = &key.2;
        let font = LoadedFont::for_text(data, pages, text);
        let layout = font.layout(text);
        let scale = font.scale(text);
        let origin = LoadedFont::origin(text, &layout);
        let transform = Affine3A::from_translation(Vec3::new(origin.x, -origin.y, 0.0) * scale);
        let look = Look::new(&Arc::new(font.figure(text)), |_| None);
        let mut scene = Scene::default();
        scene.set(Default::default(), transform, Some(look), None);
        let line_height = data.font.line_height;
        let share_left = origin.x / layout.size.x.max(1.0);
        Self { key, cells: cells(&layout, line_height), layout, line_height, scale, share_left, scene }
    }
}

fn cells(layout: &Layout, line_height: f32) -> Vec<Cell> {
    let mut cells = Vec::<Cell>::new();
    for quad in layout.quads.iter().filter(|quad| quad.advance != 0.0) {
        match cells.last_mut() {
            Some(last) if last.cluster == quad.cluster && last.line == quad.line => {
                last.size.x = quad.pen.x + quad.advance - last.pen.x;
            }
            _ => cells.push(Cell {
                character: quad.character,
                record: quad.record,
                line: quad.line,
                is_rtl: quad.is_rtl,
                pen: quad.pen,
                size: Vec2::new(quad.advance, line_height),
                cluster: quad.cluster,
            }),
        }
    }
    cells
}
