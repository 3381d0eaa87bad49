//! Reads a font and its pages, and copies its glyphs onto sheets for drawing.

use std::path::Path;
use std::sync::Arc;

use glam::{IVec2, UVec2, Vec2, ivec2};
use image::{Rgba, RgbaImage};
use rustc_hash::FxHashMap;

use super::{Area, Field, Font, FontData, Glyph, bmfont, pack};
use crate::assets::{AssetKind, Catalog, Load, Sources};
use crate::document::Document;
use crate::image::Image;
use crate::{Diagnostic, text};

/// Each glyph's edge is repeated this far, and cells are aligned to twice this, so two mipmap levels stay clean.
const GUTTER: u32 = 2;
const MAX_SHEET_SIZE: u32 = 4096;
/// The limit for all glyphs together. Overlapping rectangles could otherwise ask for any amount of memory.
const MAX_PIXELS: u64 = 1 << 27;

/// A font that is ready to lay text out.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct LoadedFont {
    /// Its metrics and settings.
    pub font: Font,
    /// The textures to draw with. Glyphs are copied apart on them, so that filtering never shows a neighbour. A
    /// distance field is the median of RGB.
    pub sheets: Vec<Arc<Image>>,
    /// Faults that did not stop it from loading, such as a missing page.
    pub warnings: Vec<Diagnostic>,
    pub(super) glyphs: FxHashMap<i32, Placed>,
    pub(super) kerning: FxHashMap<[i32; 2], f32>,
}

/// A glyph on a sheet.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Placed {
    pub sheet: usize,
    pub uvs: [Vec2; 2],
    pub offset: Vec2,
    pub size: Vec2,
    pub advance: f32,
}

impl Glyph {
    /// The part of its rectangle that lies on a cleaned page, and the pixels there.
    #[doc(hidden)]
    pub fn cut_from(&self, page: &RgbaImage, font: &Font) -> (Area, RgbaImage) {
        let area = self.area().intersection(Area::new(0, 0, page.width() as i32, page.height() as i32));
        // BMFont's bits for red, green, blue and alpha.
        let channel = if font.notes.packed { [4, 2, 1, 8].iter().position(|bit| *bit == self.channel) } else { None };
        let pixel = |x: u32, y: u32| {
            let pixel = page[(area.min.x as u32 + x, area.min.y as u32 + y)];
            channel.map_or(pixel, |channel| Rgba([255, 255, 255, pixel[channel]]))
        };
        (area, RgbaImage::from_fn(area.size().x as u32, area.size().y as u32, pixel))
    }
}

/// Gives a transparent pixel the colour of the ink beside it, which filtering would otherwise darken or stain.
fn filterable(glyph: &RgbaImage, at: IVec2, field: Field) -> Rgba<u8> {
    let last = ivec2(glyph.width() as i32, glyph.height() as i32) - 1;
    let pixel = |at: IVec2| glyph[at.clamp(IVec2::ZERO, last).as_uvec2().into()];
    match (field, pixel(at)) {
        (Field::Sdf { .. }, Rgba([.., distance])) => Rgba([distance, distance, distance, 255]),
        (Field::Bitmap, Rgba([.., 0])) => {
            let neighbours = Area::new(at.x - 1, at.y - 1, 3, 3).pixels().map(pixel);
            match neighbours.max_by_key(|neighbour| neighbour[3]) {
                Some(Rgba([red, green, blue, alpha])) if alpha > 0 => Rgba([red, green, blue, 0]),
                _ => Rgba([255, 255, 255, 0]),
            }
        }
        (_, own) => own,
    }
}

/// A glyph with its pixels. One that has no ink, or whose page is missing, has an empty area.
struct CutGlyph<'a> {
    code: i32,
    glyph: &'a Glyph,
    /// The part of its rectangle that lies on its page.
    area: Area,
    pixels: RgbaImage,
}

impl CutGlyph<'_> {
    /// The room that it takes on a sheet, with its gutter.
    fn cell_size(&self) -> UVec2 {
        let with_gutter = |side: u32| if side == 0 { 0 } else { (side + 2 * GUTTER).next_multiple_of(2 * GUTTER) };
        self.area.size().as_uvec2().map(with_gutter)
    }

    fn copy_to(&self, sheet: &mut RgbaImage, corner: UVec2, field: Field) {
        let cell = Area { min: IVec2::ZERO, max: self.cell_size().as_ivec2() };
        for at in cell.pixels() {
            sheet[(corner + at.as_uvec2()).into()] = filterable(&self.pixels, at - GUTTER as i32, field);
        }
    }

    fn placed(&self, sheet: usize, corner: UVec2, sheet_size: UVec2) -> Placed {
        let start = (corner + UVec2::splat(GUTTER)).as_vec2();
        let size = self.area.size().as_vec2();
        let uvs = [start, start + size].map(|corner| corner / sheet_size.as_vec2());
        let offset = self.glyph.offset + self.area.min.as_vec2() - self.glyph.area().min.as_vec2();
        Placed { sheet, uvs, offset, size, advance: self.glyph.advance }
    }
}

/// The first glyph of each character that `wants` picks.
fn cut_glyphs<'a>(
    data: &'a FontData,
    pages: &[Option<Arc<RgbaImage>>],
    wants: impl Fn(i32) -> bool,
) -> Vec<CutGlyph<'a>> {
    let mut cuts = Vec::<CutGlyph>::new();
    let mut pixels_left = MAX_PIXELS;
    for (_, glyph) in &data.glyphs {
        let Some(code) = glyph.character.code() else { continue };
        if !wants(code) || cuts.last().is_some_and(|last| last.code == code) {
            continue;
        }
        let mut cut = CutGlyph { code, glyph, area: Area::default(), pixels: RgbaImage::default() };
        let size = glyph.area().size().as_uvec2();
        let pixel_count = size.as_u64vec2().element_product();
        if pixel_count <= pixels_left && size.max_element() <= MAX_SHEET_SIZE - 2 * GUTTER {
            pixels_left -= pixel_count;
            if let Some(Some(page)) = pages.get(usize::from(glyph.page)) {
                let (area, pixels) = glyph.cut_from(page, &data.font);
                if !area.is_empty() {
                    cut.area = area;
                    cut.pixels = pixels;
                }
            }
        }
        cuts.push(cut);
    }
    cuts
}

impl LoadedFont {
    /// Holds only the characters whose codes `wants` picks. `pages` come from [`super::Page::cleaned`].
    #[doc(hidden)]
    pub fn new(data: &FontData, pages: &[Option<Arc<RgbaImage>>], wants: impl Fn(i32) -> bool) -> Self {
        let mut loaded = Self { font: data.font.clone(), ..Self::default() };
        let cuts = cut_glyphs(data, pages, wants);
        let cells: Vec<_> = cuts.iter().map(CutGlyph::cell_size).collect();
        let Some(packing) = pack::pack(&cells, MAX_SHEET_SIZE) else { return loaded };
        let mut sheets = vec![RgbaImage::new(packing.size.x, packing.size.y); packing.pages];
        for (cut, &(sheet, corner)) in cuts.iter().zip(&packing.places) {
            cut.copy_to(&mut sheets[sheet], corner, data.font.field);
            loaded.glyphs.insert(cut.code, cut.placed(sheet, corner, packing.size));
        }
        loaded.sheets = sheets.into_iter().map(|sheet| Arc::new(sheet.into())).collect();
        loaded.kerning = data.pairs.iter().filter_map(|(_, pair)| Some((pair.codes()?, pair.amount))).collect();
        loaded
    }

    /// Whether it has a glyph of its own for a character.
    pub fn has(&self, character: char) -> bool {
        self.glyphs.contains_key(&(character as i32))
    }

    /// The characters that it has glyphs for, in order.
    pub fn characters(&self) -> Vec<char> {
        let mut all: Vec<_> = self.glyphs.keys().filter_map(|code| char::from_u32(*code as u32)).collect();
        all.sort_unstable();
        all
    }
}

impl Font {
    /// Names the characters that lost their colours in baking.
    #[doc(hidden)]
    pub fn color_warning(&self, path: &Path) -> Option<Diagnostic> {
        if self.uncolored.is_empty() {
            return None;
        }
        let characters: Vec<_> = self.uncolored.chars().collect();
        let listed = super::listed(characters.into_iter());
        let cause = format!("colour glyphs are not supported, so it is blank or plain for {listed}");
        Some(Diagnostic::warning(path, cause))
    }
}

impl FontData {
    /// Reads a `.font.ron` or any BMFont file. Also returns the faults that did not stop that.
    pub fn read(path: &Path) -> Result<(Self, Vec<Diagnostic>), Diagnostic> {
        Self::read_in(path, &Catalog::default())
    }

    /// As [`Self::read`], for a font whose pages are to be loaded from `catalog`.
    pub fn read_in(path: &Path, catalog: &Catalog) -> Result<(Self, Vec<Diagnostic>), Diagnostic> {
        if AssetKind::of(path) == Some(AssetKind::Font) {
            let loaded = Document::read_in(path, &super::format(), catalog)?;
            Ok((Self::of(&loaded.document), loaded.problems))
        } else {
            bmfont::parse(&text::read_file_from(catalog.files(), path)?, path)
        }
    }

    /// Each page, cleaned, or why it cannot be had.
    #[doc(hidden)]
    pub fn load_pages(&self, path: &Path, sources: &Sources) -> Vec<Result<Arc<RgbaImage>, Diagnostic>> {
        (0..self.font.pages.len()).map(|number| self.load_page(number, path, sources)).collect()
    }

    fn load_page(&self, number: usize, path: &Path, sources: &Sources) -> Result<Arc<RgbaImage>, Diagnostic> {
        let page = &self.font.pages[number];
        let catalog = &sources.catalog;
        let built = catalog.built_asset(path);
        let file = match built {
            Some(font) => font.pages.get(number).map(|file| catalog.root().join(file)),
            None => page.find(path, catalog),
        };
        let Some(file) = file else {
            let name = if page.file.is_empty() { String::new() } else { format!(", {},", page.file) };
            return Err(Diagnostic::warning(path, format!("the image of page {number}{name} is missing")));
        };
        let bytes = text::read_file_from(sources.files(), &file)?;
        let image = Image::decode(&bytes).map_err(|cause| Diagnostic::warning(&file, cause))?;
        // A build has cleaned its pages.
        Ok(Arc::new(if built.is_some() { image.to_srgb() } else { page.cleaned(&image, &self.font) }))
    }

    /// The faults that can be found without reading its pages.
    #[doc(hidden)]
    pub fn warnings(&self, path: &Path) -> Vec<Diagnostic> {
        let mut warnings = Vec::new();
        if self.glyphs.is_empty() {
            warnings.push(Diagnostic::warning(path, "it has no glyphs yet; open it, and apply a slicing or bake"));
        }
        warnings.extend(self.font.color_warning(path));
        warnings
    }
}

impl Load for LoadedFont {
    fn load(path: &Path, sources: &Sources) -> Result<Self, Diagnostic> {
        let (data, mut warnings) = FontData::read_in(path, &sources.catalog)?;
        let mut pages = Vec::new();
        for page in data.load_pages(path, sources) {
            match page {
                Ok(page) => pages.push(Some(page)),
                Err(problem) => {
                    warnings.push(problem);
                    pages.push(None);
                }
            }
        }
        warnings.extend(data.warnings(path));
        Ok(Self { warnings, ..Self::new(&data, &pages, |_| true) })
    }
}
