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
const LARGEST_SHEET: u32 = 4096;
/// Overlapping rectangles could otherwise ask for any amount of memory.
const MAX_PIXELS: u64 = 1 << 27;

/// A font that is ready to lay text out.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct LoadedFont {
    pub font: Font,
    /// The glyphs, copied apart so that filtering never shows a neighbour. A distance field is the median of RGB.
    pub sheets: Vec<Arc<Image>>,
    /// Faults that did not stop it from loading, such as a missing page.
    pub warnings: Vec<Diagnostic>,
    pub(super) glyphs: FxHashMap<i32, Placed>,
    pub(super) kerning: FxHashMap<[i32; 2], f32>,
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Placed {
    pub sheet: usize,
    pub uvs: [Vec2; 2],
    pub offset: Vec2,
    pub size: Vec2,
    pub advance: f32,
}

impl Glyph {
    /// Its pixels on a cleaned page, as far as it lies on that, and where they are.
    #[doc(hidden)]
    pub fn cut_from(&self, page: &RgbaImage, font: &Font) -> (Area, RgbaImage) {
        let area = self.area().intersection(Area::new(0, 0, page.width() as i32, page.height() as i32));
        let channel = [4, 2, 1, 8].iter().position(|bit| font.notes.packed && *bit == self.channel);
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
            let strongest = Area::new(at.x - 1, at.y - 1, 3, 3).pixels().map(pixel).max_by_key(|it| it[3]);
            strongest.filter(|it| it[3] > 0).map_or(Rgba([255, 255, 255, 0]), |it| Rgba([it[0], it[1], it[2], 0]))
        }
        (_, own) => own,
    }
}

impl LoadedFont {
    /// With the characters that `wants` picks. `pages` have been cleaned.
    #[doc(hidden)]
    pub fn new(data: &FontData, pages: &[Option<Arc<RgbaImage>>], wants: impl Fn(i32) -> bool) -> Self {
        let (mut loaded, mut budget) = (Self { font: data.font.clone(), ..Self::default() }, MAX_PIXELS);
        let mut chosen: Vec<_> = data
            .glyphs
            .iter()
            .filter_map(|(_, it)| Some((it.character.code().filter(|code| wants(*code))?, it)))
            .collect();
        chosen.dedup_by_key(|(code, _)| *code);
        let mut cut = |glyph: &Glyph| {
            let size = glyph.area().size().as_uvec2();
            budget = budget
                .checked_sub(size.as_u64vec2().element_product())
                .filter(|_| size.max_element() <= LARGEST_SHEET - 2 * GUTTER)?;
            Some(glyph.cut_from(pages.get(usize::from(glyph.page))?.as_ref()?, &data.font))
                .filter(|(area, _)| !area.is_empty())
        };
        let cuts: Vec<_> = chosen.iter().map(|(_, glyph)| cut(glyph).unwrap_or_default()).collect();
        let cell = |side: u32| if side == 0 { 0 } else { (side + 2 * GUTTER).next_multiple_of(2 * GUTTER) };
        let cells: Vec<_> = cuts.iter().map(|(area, _)| area.size().as_uvec2().map(cell)).collect();
        let Some(packing) = pack::pack(&cells, LARGEST_SHEET) else { return loaded };
        let mut sheets = vec![RgbaImage::new(packing.size.x, packing.size.y); packing.pages];
        for (index, (code, glyph)) in chosen.into_iter().enumerate() {
            let ((area, pixels), (sheet, corner)) = (&cuts[index], packing.places[index]);
            for at in (Area { min: IVec2::ZERO, max: cells[index].as_ivec2() }).pixels() {
                sheets[sheet][(corner + at.as_uvec2()).into()] =
                    filterable(pixels, at - GUTTER as i32, data.font.field);
            }
            let (start, size) = ((corner + UVec2::splat(GUTTER)).as_vec2(), area.size().as_vec2());
            let offset = glyph.offset + area.min.as_vec2() - glyph.area().min.as_vec2();
            let uvs = [start, start + size].map(|corner| corner / packing.size.as_vec2());
            loaded.glyphs.insert(code, Placed { sheet, uvs, offset, size, advance: glyph.advance });
        }
        loaded.sheets = sheets.into_iter().map(|sheet| Arc::new(sheet.into())).collect();
        loaded.kerning = data.pairs.iter().filter_map(|(_, pair)| Some((pair.codes()?, pair.amount))).collect();
        loaded
    }

    pub fn has(&self, character: char) -> bool {
        self.glyphs.contains_key(&(character as i32))
    }

    /// Those that it defines, in order.
    pub fn characters(&self) -> Vec<char> {
        let mut all: Vec<_> = self.glyphs.keys().filter_map(|code| char::from_u32(*code as u32)).collect();
        all.sort_unstable();
        all
    }
}

impl super::Font {
    /// Names the characters that lost their colours in baking.
    pub fn color_warning(&self, path: &Path) -> Option<Diagnostic> {
        if self.uncolored.is_empty() {
            return None;
        }
        let characters: Vec<_> = self.uncolored.chars().collect();
        let listed = super::listed(characters.into_iter());
        Some(Diagnostic::warning(
            path,
            format!("colour glyphs are not supported, so it is blank or plain for {listed}"),
        ))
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
            Document::read_in(path, &super::format(), catalog)
                .map(|loaded| (Self::of(&loaded.document), loaded.problems))
        } else {
            bmfont::parse(&text::read_file_from(catalog.files(), path)?, path)
        }
    }

    /// Each page, cleaned, or why it cannot be had.
    #[doc(hidden)]
    pub fn load_pages(&self, path: &Path, sources: &Sources) -> Vec<Result<Arc<RgbaImage>, Diagnostic>> {
        let load = |(number, page): (usize, &super::Page)| {
            let name = if page.file.is_empty() { String::new() } else { format!(", {},", page.file) };
            let missing = || Diagnostic::warning(path, format!("the image of page {number}{name} is missing"));
            let file = page.find(path, &sources.catalog).ok_or_else(missing)?;
            let bytes = text::read_file_from(sources.files(), &file)?;
            let image = Image::decode(&bytes).map_err(|cause| Diagnostic::warning(&file, cause))?;
            Ok(Arc::new(page.cleaned(&image, &self.font)))
        };
        self.font.pages.iter().enumerate().map(load).collect()
    }

    /// What it cannot draw as it should, whatever its pages hold.
    pub fn warnings(&self, path: &Path) -> Vec<Diagnostic> {
        let cause = "it has no glyphs yet; open it, and apply a slicing or bake";
        let is_empty = self.glyphs.is_empty().then(|| Diagnostic::warning(path, cause));
        is_empty.into_iter().chain(self.font.color_warning(path)).collect()
    }
}

impl Load for LoadedFont {
    fn load(path: &Path, sources: &Sources) -> Result<Self, Diagnostic> {
        let (data, mut warnings) = FontData::read_in(path, &sources.catalog)?;
        let pages: Vec<_> =
            data.load_pages(path, sources).into_iter().map(|page| page.map_err(|it| warnings.push(it)).ok()).collect();
        warnings.extend(data.warnings(path));
        Ok(Self { warnings, ..Self::new(&data, &pages, |_| true) })
    }
}
